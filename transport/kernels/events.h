/* The physics, as one function for each event. Each takes one particle, changes nothing else, and
 * returns the event that the particle waits for next.
 *
 * All results leave through hooks, which a schedule defines before it includes this file:
 *
 *   Sink                               a type of its own choosing
 *   sink_global(sink, which, amount)   adds to one of the GLOBAL_RESULTS
 *   sink_score(sink, result, amount)   adds to a tally's result
 *   sink_site(sink, bank, site)        takes a new particle, or says that there is no room now
 *   sink_splits(sink, history, added)  counts a history's copies, and returns the count before
 *   sink_lost(sink, lost)              reports a particle that cannot go on
 */
#ifndef TRANSPORT_KERNELS_EVENTS_H
#define TRANSPORT_KERNELS_EVENTS_H

#include "transport/kernels/births.h"
#include "transport/kernels/cascade.h"
#include "transport/kernels/clearance.h"
#include "transport/kernels/windows.h"

FN void count_cut_off(Sink *sink, const Particle *p, double weight)
{
    count_weight(sink, p->kind, GLOBAL_CUT_OFF, GLOBAL_PHOTON_CUT_OFF, weight);
}

FN Event lose_between(Sink *sink, const Particle *p, Loss loss, i32 cell, i32 other)
{
    LostParticle lost = {
        {p->position[0], p->position[1], p->position[2]}, p->history, cell, other, (i32)loss};

    count_cut_off(sink, p, p->weight);
    sink_lost(sink, &lost);
    return EVENT_NONE;
}

FN Event lose(Sink *sink, const Particle *p, Loss loss)
{
    bool knows_cell = p->level_count > 0 && loss <= LOST_ENDLESS;

    return lose_between(sink, p, loss, knows_cell ? p->levels[p->level_count - 1].cell : NONE,
                        NONE);
}

/* What follows a place where windows may act. */
FN Event flight_after(const Model *model, int check)
{
    return has(model, WINDOWS) && (model->facts.window_checks & check) ? EVENT_WINDOW
                                                                       : EVENT_FLIGHT;
}

FN Event start_from_site(Sink *sink, const Model *model, Particle *p, const Site *site)
{
    begin_particle(p, site);
    return locate(model, p) ? flight_after(model, AT_BIRTHS) : lose(sink, p, LOST_IN_GAP);
}

/* Starts one of a batch's histories; `banked` is read only if the batch comes from sites. */
FN Event start_history(Sink *sink, const Model *model, const Batch *batch, Particle *p,
                       GLOBAL const Site *banked, u32 history)
{
    Site site = {{0, 0, 0}, {0, 0, 1}, 0, 0, 0, 0, 0, NEUTRON, 1};
    Start start = {1, 1, NONE};

    if (batch->from_sites)
        site = *banked;
    /* A site may have been picked twice, so it gets the history's key in place of its own. */
    site.key = history_key(batch->seed, batch->number, history);
    site.history = history;
    if (!batch->from_sites)
        start = sample_source(model, p, site);
    else if (start_from_site(sink, model, p, &site) == EVENT_NONE)
        start.undirected = p->weight = 0;
    if (!batch->from_sites && start.source == NONE)
        return lose_between(sink, p, LOST_AT_SOURCE, NONE, NONE);
    count_weight(sink, p->kind, GLOBAL_SOURCE, GLOBAL_PHOTON_SOURCE, start.nominal);
    if (has(model, DETECTORS) && batch->tallies_on && start.undirected > 0) {
        Departure d =
            departure_of(p, emission_of(p->energy, 0, ANGLE_EVEN), p->kind, start.undirected);

        d.how = batch->from_sites ? LEAVES_BY_LAW : LEAVES_SOURCE;
        d.origin = start.source;
        score_detectors(sink, model, p, &d, 0);
    }
    if (p->kind == PHOTON && p->energy < model->facts.cut_offs[PHOTON])
        p->weight = 0;
    if (!batch->from_sites)
        count_cut_off(sink, p, start.nominal - p->weight);
    if (p->weight == 0)
        return EVENT_NONE;

    Event next = flight_after(model, AT_BIRTHS);

    p->window_scale = has(model, WINDOWS) && next == EVENT_FLIGHT ? (f32)birth_scale(model, p) : 1;
    return next;
}

FN Hit hit_of(HitKind kind, const Batch *batch, const Particle *p, double weight)
{
    Hit hit = {kind, weight, 0, p->energy, 0, 0, batch->k, NONE, NONE};

    return hit;
}

FN bool is_tallying(const Model *model, const Batch *batch, int estimator)
{
    return batch->tallies_on && model->facts.has_tallies[estimator];
}

LARGE_FN void score_surface(Sink *sink, const Model *model, const Batch *batch, const Particle *p,
                            i32 level, i32 surface)
{
    Hit hit = hit_of(HIT_SURFACE, batch, p, p->weight);
    double normal[3];

    world_normal(normal, model, p, &p->levels[level], surface);
    hit.surface = surface;
    hit.cosine = dot3(normal, p->direction);
    score_rarely(sink, model, p, p->responses, ON_SURFACES, hit);
}

/* A boundary that sends the particle back in is crossed twice. A crossing belongs to the cell that
 * it leads into, if there is one. */
FN Event cross_surface(Sink *sink, const Model *model, const Batch *batch, Particle *p, i32 level)
{
    i32 number = exit_surface(model, p, level);
    GLOBAL const Surface *surface = &model->surfaces[number];
    bool scores = is_tallying(model, batch, ON_SURFACES), found = true;

    if (scores && surface->boundary != BOUNDARY_OPEN)
        score_surface(sink, model, batch, p, level, number);
    if (surface->boundary == BOUNDARY_OPEN) {
        found = pass_surface(model, p, level);
    } else if (surface->boundary == BOUNDARY_VACUUM) {
        sink_global(sink, GLOBAL_LEAKAGE, p->weight);
        count_weight(sink, p->kind, GLOBAL_NEUTRON_LEAKAGE, GLOBAL_PHOTON_LEAKAGE, p->weight);
        return EVENT_NONE;
    } else if (surface->boundary == BOUNDARY_PERIODIC) {
        found = wrap_around(model, p, model->reals + surface->more);
        number = surface->partner;
        level = 0;
    } else {
        turn_back(model, p, &p->levels[level], number);
    }
    if (!found)
        return lose(sink, p, LOST_IN_GAP);
    if (scores)
        score_surface(sink, model, batch, p, level, number);
    return flight_after(model, AT_SURFACES);
}

/* A flight has no memory, so the rest of it can be drawn afresh. */
FN Event pause_flight(Particle *p)
{
    p->levels_measured = 0;
    p->depth_left = optical_depth(wide_word(draw(&p->random)));
    p->pauses = false;
    return EVENT_WINDOW;
}

/* To the next collision, or across the next boundary if that comes first. */
FN Event event_flight(Sink *sink, const Model *model, const Batch *batch, Particle *p)
{
    const Responses *responses = responses_of(model, p);

    double total = responses->of[SCORE_TOTAL];
    double to_collision = total > 0 ? p->depth_left * responses->free_path : FAR;
    Boundary boundary = boundary_within(model, p, to_collision, responses->free_path);
    bool collides = to_collision < boundary.distance;
    double length = not_negative(collides ? to_collision : boundary.distance);

    if (length > FAR / 2 || ++p->flights > MAX_FLIGHTS)
        return lose(sink, p, length > FAR / 2 ? LOST_IN_VOID : LOST_ENDLESS);
    if (model->facts.checks_overlaps && length > SLIVER) {
        /* Near both ends, where a neighbour that reaches too far shows, and between them. */
        for (int n = 0; n < 3; n++) {
            double ahead = SLIVER / 2 + n * (length - SLIVER) / 2;
            i32 own, other = find_overlap(&own, model, p, ahead);

            if (other != NONE) {
                advance(p, ahead);
                return lose_between(sink, p, LOST_IN_OVERLAP, own, other);
            }
        }
    }
    sink_global(sink, GLOBAL_K_TRACK, p->weight * length * responses->of[SCORE_NU_FISSION]);
    if (batch->tallies_on) {
        Hit hit = hit_of(HIT_FLUX, batch, p, p->weight * length);

        hit.length = length;
        score_hit(sink, model, p, responses, ON_TRACKS, &hit);
    }
    advance(p, length);
    p->clearance -= length;
    if (has(model, WINDOWS) && collides && p->pauses)
        return pause_flight(p);
    if (collides)
        return has(model, PHOTONS) && p->kind == PHOTON ? EVENT_PHOTON : EVENT_COLLISION;
    p->depth_left -= length * total;
    shorten_distances(p, length);
    if (boundary.rank % 2)
        return cross_surface(sink, model, batch, p, boundary.rank / 2);
    return cross_tile_edge(model, p, boundary.rank / 2) ? EVENT_FLIGHT : lose(sink, p, LOST_IN_GAP);
}

FN void score_collision(Sink *sink, const Model *model, const Batch *batch, const Particle *p,
                        const Responses *responses)
{
    if (is_tallying(model, batch, ON_COLLISIONS))
        score_rarely(sink, model, p, responses, ON_COLLISIONS,
                     hit_of(HIT_FLUX, batch, p, p->weight * responses->free_path));
    if (is_tallying(model, batch, ON_REACTIONS))
        score_rarely(sink, model, p, responses, ON_REACTIONS,
                     hit_of(HIT_COLLISION, batch, p, p->weight));
}

/* With a fixed source, fission neutrons have their parent's weight. */
LARGE_FN bool bank_offspring(Sink *sink, const Model *model, const Batch *batch, Particle *p,
                             Births births, Micro m, i32 neutrons, i32 photons)
{
    Dice dice = dice_of(&p->random);

    for (i32 n = 0; n < neutrons + photons; n++) {
        Birth birth = has(model, PHOTONS) && n >= neutrons
                          ? photon_birth(model, p, &m, batch->k, &dice)
                          : fission_birth(model, p, &m, batch->k > 0 ? 1 : p->weight, &dice);
        Hit hit = hit_of(HIT_BIRTH, batch, p, birth.weight / batch->site_yield);

        hit.energy_out = birth.e.energy;
        if ((birth.kind == NEUTRON || birth.e.energy >= model->facts.cut_offs[PHOTON]) &&
            give_birth(sink, model, batch, p, &births, &birth, &dice) && birth.kind == NEUTRON &&
            is_tallying(model, batch, ON_REACTIONS))
            score_rarely(sink, model, p, p->responses, ON_REACTIONS, hit);
    }
    return !must_wait(p, &births);
}

FN void absorb(Sink *sink, const Model *model, const Batch *batch, Particle *p,
               const Responses *responses, const Micro *m, double weight)
{
    double fissions = weight * m->fission / m->absorption;

    sink_global(sink, GLOBAL_K_ABSORPTION, weight * m->nu_fission / m->absorption);
    sink_global(sink, GLOBAL_FISSION, fissions);
    sink_global(sink, GLOBAL_CAPTURE, weight - fissions);
    if (is_tallying(model, batch, ON_REACTIONS))
        score_rarely(sink, model, p, responses, ON_REACTIONS,
                     hit_of(HIT_ABSORPTION, batch, p, weight));
    p->weight -= weight;
}

/* Every collision leaves its expected number of fission neutrons and photons. Then the neutron is
 * absorbed, or with survival biasing a share of it is, and what is left goes on to scatter. */
FN Event event_collision(Sink *sink, const Model *model, const Batch *batch, Particle *p)
{
    const Responses *responses = responses_of(model, p);
    Births births = begin_births(p);
    Draw x = draw(&p->random);
    Micro m = choose_target(model, p, responses, uniform(x.word[2]));
    double per_total = is_continuous(model) ? 1 / m.total : responses->free_path;
    double sites = m.nu_fission * per_total * (batch->k > 0 ? p->weight * batch->site_yield : 1);
    double photons = has(model, PHOTONS) ? photon_production(model, &m) * per_total : 0;
    double absorbed = m.absorption * per_total, fate = uniform(x.word[3]);

    if (sites + photons > 0) {
        /* With groups, choosing the target has not used its word. */
        Draw rounding = is_continuous(model) ? draw(&p->random) : x;

        sites += uniform(rounding.word[2]);
        photons += uniform(rounding.word[1]);
    }
    if (!(sites + photons < MAX_SITES_AT_ONCE))
        return lose(sink, p, LOST_TOO_HEAVY);
    if ((sites >= 1 || photons >= 1) &&
        !bank_offspring(sink, model, batch, p, births, m, (i32)sites, (i32)photons))
        return EVENT_COLLISION;
    sink_global(sink, GLOBAL_K_COLLISION,
                p->weight * responses->free_path * responses->of[SCORE_NU_FISSION]);
    score_collision(sink, model, batch, p, responses);
    if (model->facts.survivor_weight == 0) {
        /* What lies above the absorption picks the kind of scattering. */
        fate = (fate - absorbed) / (1 - absorbed);
        absorbed = !(fate >= 0) || absorbed >= 1;
    }
    if (absorbed > 0)
        absorb(sink, model, batch, p, responses, &m,
               absorbed < 1 ? absorbed * p->weight : p->weight);
    if (absorbed >= 1)
        return EVENT_NONE;
    p->depth_left = optical_depth(wide_word(x));
    if (is_continuous(model))
        choose_scattering(model, p, &m, fate);
    return EVENT_OUTGOING;
}

FN Event play_roulette(Sink *sink, Particle *p, double survivor)
{
    double weight = uniform(draw(&p->random).word[0]) * survivor < p->weight ? survivor : 0;

    count_cut_off(sink, p, p->weight - weight);
    p->weight = weight;
    return weight > 0 ? EVENT_FLIGHT : EVENT_NONE;
}

/* The roulette of survival biasing, for a particle that is in no window. */
FN Event cull_light(Sink *sink, const Model *model, Particle *p)
{
    return p->weight < model->facts.least_weight && p->kind == NEUTRON
               ? play_roulette(sink, p, model->facts.survivor_weight)
               : EVENT_FLIGHT;
}

FN Event leave_collision(Sink *sink, const Model *model, Particle *p)
{
    p->levels_measured = 0;
    if (p->energy < model->facts.cut_offs[p->kind] || !(p->weight > 0)) {
        count_cut_off(sink, p, p->weight);
        return EVENT_NONE;
    }
    return flight_after(model, AT_COLLISIONS) == EVENT_WINDOW ? EVENT_WINDOW
                                                              : cull_light(sink, model, p);
}

/* The energy, direction and weight after scattering. Extra neutrons are carried as weight. */
FN Event event_outgoing(Sink *sink, const Model *model, const Batch *batch, Particle *p)
{
    if (has(model, DETECTORS) && batch->tallies_on)
        score_scattered_neutron(sink, model, p);

    Hit hit = hit_of(HIT_SCATTER, batch, p, p->weight);
    double yield =
        is_continuous(model) ? scatter_continuous(model, p) : scatter_in_groups(model, p);

    if (is_tallying(model, batch, ON_REACTIONS)) {
        hit.energy_out = p->energy;
        hit.mt = is_continuous(model) && p->target.channel >= 0
                     ? model->channels[p->target.channel].mt
                     : MT_ELASTIC;
        score_rarely(sink, model, p, p->responses, ON_REACTIONS, hit);
    }
    if (yield != 1)
        sink_global(sink, GLOBAL_MULTIPLIED, p->weight * (yield - 1));
    p->weight *= yield;
    return leave_collision(sink, model, p);
}

/* Gives the energy that they carry off. */
FN double bank_cascade(Sink *sink, const Model *model, const Batch *batch, Particle *p,
                       Births *births, Cascade *cascade, Dice *dice)
{
    double energy = 0;

    for (Ejected e; next_photon(&e, cascade, model, dice); energy += e.energy) {
        Birth birth = {emission_of(e.energy, e.cosine, e.angle), p->weight, e.azimuth, PHOTON, 0};

        give_birth(sink, model, batch, p, births, &birth, dice);
    }
    return energy;
}

/* Of a photon that is still as it came in. What neither it nor the cascade carries off is heat. */
FN void score_photon(Sink *sink, const Model *model, const Batch *batch, const Particle *p,
                     const Responses *responses, const Impact *impact, double radiated)
{
    Hit hit = hit_of(impact->energy > 0 ? HIT_SCATTER : HIT_ABSORPTION, batch, p, p->weight);
    double kept = impact->energy >= model->facts.cut_offs[PHOTON] ? impact->energy : 0;

    hit.energy_out = impact->energy;
    hit.mt = impact->mt;
    score_collision(sink, model, batch, p, responses);
    if (is_tallying(model, batch, ON_REACTIONS))
        score_rarely(sink, model, p, responses, ON_REACTIONS, hit);
    for (int on = ON_COLLISIONS; model->facts.scores_heating && on <= ON_REACTIONS; on++)
        score_rarely(sink, model, p, responses, on,
                     hit_of(HIT_DEPOSIT, batch, p, p->weight * (p->energy - kept - radiated)));
    if (has(model, DETECTORS) && impact->energy > 0) {
        Departure d = departure_of(p, emission_of(p->energy, 0, ANGLE_DRAWN), PHOTON,
                                   p->weight * impact->turn.tries);

        d.how = impact->mt == MT_COHERENT ? LEAVES_COHERENTLY : LEAVES_INCOHERENTLY;
        d.origin = target_nuclide(model, p)->element;
        score_detectors(sink, model, p, &d, 0);
    }
}

FN Event event_photon(Sink *sink, const Model *model, const Batch *batch, Particle *p)
{
    const Responses *responses = responses_of(model, p);
    Births births = begin_births(p);
    Dice dice = dice_of(&p->random);
    Micro m = choose_target(model, p, responses, roll(&dice));
    Cascade cascade;
    Impact impact = strike_atom(&cascade, model, p, &m, &dice);
    double radiated = bank_cascade(sink, model, batch, p, &births, &cascade, &dice);

    if (must_wait(p, &births))
        return EVENT_PHOTON;
    if (batch->tallies_on)
        score_photon(sink, model, batch, p, responses, &impact, radiated);
    if (impact.energy == 0) {
        sink_global(sink, GLOBAL_PHOTONS_ABSORBED, p->weight);
        return EVENT_NONE;
    }
    deflect(p->direction, 1 - impact.turn.bend, impact.azimuth);
    if (impact.energy != p->energy)
        set_energy(p, impact.energy, roll_word(&dice));
    p->depth_left = optical_depth(roll_wide(&dice));
    return leave_collision(sink, model, p);
}

/* Copies share the particle's lot, which may already have shaped its flight. */
FN Event apply_window(Sink *sink, const Model *model, Particle *p)
{
    WindowPlace place = find_window(model, p);

    if (place.set == NONE)
        return cull_light(sink, model, p);
    Verdict verdict = judge_weight(model, p, place);

    if (verdict.copies == 1)
        return verdict.survivor > 0 ? play_roulette(sink, p, verdict.survivor) : EVENT_FLIGHT;
    if (p->sites_banked == 0 && sink_splits(sink, p->history, 0) >= model->facts.most_splits) {
        sink_global(sink, GLOBAL_UNSPLIT, 1);
        return EVENT_FLIGHT;
    }
    Births births = begin_births(p);
    Dice dice = dice_of(&p->random);
    Site site = site_of(p, 0);

    site.weight /= verdict.copies;
    for (i32 n = 1; n < verdict.copies; n++) {
        site.key = (u64)roll_word(&dice) << 32;
        site.key |= is_continuous(model) ? p->lot : roll_word(&dice);
        bank_site(sink, p, &births, BANK_SECONDARY, &site);
    }
    if (must_wait(p, &births))
        return EVENT_WINDOW;
    sink_splits(sink, p->history, verdict.copies - 1);
    p->weight = site.weight;
    return EVENT_FLIGHT;
}

/* The rare long flights carry much of what gets through a wall, so they must be split on the way.
 */
FN Event event_window(Sink *sink, const Model *model, Particle *p)
{
    Event next = apply_window(sink, model, p);

    if (next == EVENT_FLIGHT && (model->facts.window_checks & AT_PAUSES) &&
        p->depth_left > PAUSE_DEPTH) {
        p->depth_left = PAUSE_DEPTH;
        p->pauses = true;
    }
    return next;
}

FN Event run_event(Sink *sink, const Model *model, const Batch *batch, Particle *p, Event event)
{
    switch (event) {
    case EVENT_FLIGHT: return event_flight(sink, model, batch, p);
    case EVENT_COLLISION: return event_collision(sink, model, batch, p);
    case EVENT_OUTGOING: return event_outgoing(sink, model, batch, p);
    case EVENT_PHOTON: return event_photon(sink, model, batch, p);
    default: return event_window(sink, model, p);
    }
}

#endif

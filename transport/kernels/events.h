/* The physics, as one function for each event. Each takes one particle, changes nothing else, and
 * returns the event that the particle waits for next.
 *
 * All results leave through hooks, which a schedule defines before it includes this file:
 *
 *   Sink                               a type of its own choosing
 *   sink_global(sink, which, amount)   adds to one of the GLOBAL_RESULTS
 *   sink_score(sink, result, amount)   adds to a tally's result
 *   sink_make_room(sink, count)        whether it can take that many sites now
 *   sink_site(sink, site)              takes a fission neutron; a particle's come in birth order
 *   sink_lost(sink, lost)              reports a particle that cannot go on
 */
#ifndef TRANSPORT_KERNELS_EVENTS_H
#define TRANSPORT_KERNELS_EVENTS_H

#include "transport/kernels/source.h"
#include "transport/kernels/tally.h"

#define MAX_FLIGHTS 20000000U

FN Event lose_between(Sink *sink, const Particle *p, Loss loss, i32 cell, i32 other)
{
    LostParticle lost = {
        {p->position[0], p->position[1], p->position[2]}, p->history, cell, other, (i32)loss};

    sink_global(sink, GLOBAL_CUT_OFF, p->weight);
    sink_lost(sink, &lost);
    return EVENT_NONE;
}

FN Event lose(Sink *sink, const Particle *p, Loss loss)
{
    bool knows_cell = p->level_count > 0 && loss <= LOST_ENDLESS;

    return lose_between(sink, p, loss, knows_cell ? p->levels[p->level_count - 1].cell : NONE,
                        NONE);
}

/* `origin` is the global result that counts it. */
FN Event start_from_site(Sink *sink, const Model *model, Particle *p, const Site *site, int origin)
{
    begin_particle(p, site);
    sink_global(sink, origin, p->weight);
    return locate(model, p) ? EVENT_FLIGHT : lose(sink, p, LOST_IN_GAP);
}

/* Starts one of a batch's histories; `start` is read only if the batch comes from sites. */
FN Event start_history(Sink *sink, const Model *model, const Batch *batch, Particle *p,
                       GLOBAL const Site *start, u32 history)
{
    u64 key = history_key(batch->seed, batch->number, history);
    Site site = {{0, 0, 0}, {0, 0, 1}, 0, 0, 0, 0, 0};

    if (batch->from_sites)
        site = *start;
    /* A site may have been picked twice, so it gets the history's key in place of its own. */
    site.key = key;
    site.history = history;
    if (batch->from_sites)
        return start_from_site(sink, model, p, &site, GLOBAL_SOURCE);

    SourceOutcome outcome = sample_source(model, p, key, history);

    if (outcome == SOURCE_STARTED)
        sink_global(sink, GLOBAL_SOURCE, p->weight);
    if (outcome != SOURCE_EMPTY)
        return outcome == SOURCE_STARTED ? EVENT_FLIGHT : EVENT_NONE;
    begin_particle(p, &site);
    return lose_between(sink, p, LOST_AT_SOURCE, NONE, NONE);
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
    i32 number = model->terms[p->levels[level].exit_term].surface;
    GLOBAL const Surface *surface = &model->surfaces[number];
    bool scores = is_tallying(model, batch, ON_SURFACES), found = true;

    if (scores && surface->boundary != BOUNDARY_OPEN)
        score_surface(sink, model, batch, p, level, number);
    if (surface->boundary == BOUNDARY_OPEN) {
        found = pass_surface(model, p, level);
    } else if (surface->boundary == BOUNDARY_VACUUM) {
        sink_global(sink, GLOBAL_LEAKAGE, p->weight);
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
    return EVENT_FLIGHT;
}

/* To the next collision, or across the next boundary if that comes first. */
FN Event event_flight(Sink *sink, const Model *model, const Batch *batch, Particle *p)
{
    const Responses *responses = responses_of(model, p);
    Boundary boundary = next_boundary(model, p);
    double total = responses->of[SCORE_TOTAL];
    double to_collision = total > 0 ? p->depth_left * responses->free_path : FAR;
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
    if (collides)
        return EVENT_COLLISION;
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

FN void bank_site(Sink *sink, const Model *model, const Batch *batch, Particle *p,
                  const Responses *responses, const Micro *m)
{
    Site site = fission_site(model, p, *m);
    Hit hit = hit_of(HIT_BIRTH, batch, p, 1 / batch->site_yield);

    hit.energy_out = site.energy;
    if (is_tallying(model, batch, ON_REACTIONS))
        score_rarely(sink, model, p, responses, ON_REACTIONS, hit);
    sink_site(sink, &site);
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

/* Every collision leaves its expected number of fission neutrons. Then the neutron is absorbed, or
 * with survival biasing a share of it is, and what is left goes on to scatter. If the sink has no
 * room for the sites, the particle waits unchanged. */
FN Event event_collision(Sink *sink, const Model *model, const Batch *batch, Particle *p)
{
    const Responses *responses = responses_of(model, p);
    Stream before = p->random;
    Draw x = draw(&p->random);
    Micro m = choose_target(model, p, responses, uniform(x.word[2]));
    double per_total = is_continuous(model) ? 1 / m.total : responses->free_path;
    double sites = p->weight * m.nu_fission * per_total * batch->site_yield;
    double absorbed = m.absorption * per_total, fate = uniform(x.word[3]);

    /* With groups, choosing the target has not used its word. */
    if (sites > 0)
        sites += uniform((is_continuous(model) ? draw(&p->random) : x).word[2]);
    if (!(sites < MAX_SITES_AT_ONCE))
        return lose(sink, p, LOST_TOO_HEAVY);
    if (sites >= 1 && !sink_make_room(sink, (u32)sites)) {
        p->random = before;
        return EVENT_COLLISION;
    }
    sink_global(sink, GLOBAL_K_COLLISION,
                p->weight * responses->free_path * responses->of[SCORE_NU_FISSION]);
    score_collision(sink, model, batch, p, responses);
    for (i32 n = (i32)sites; n > 0; n--)
        bank_site(sink, model, batch, p, responses, &m);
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

/* Ends a particle that is too slow, and plays roulette with one that is too light. */
FN Event apply_cut_offs(Sink *sink, const Model *model, Particle *p)
{
    double weight = p->energy < model->facts.cut_off_energy ? 0 : p->weight;

    if (weight > 0 && weight >= model->facts.least_weight)
        return EVENT_FLIGHT;
    weight = uniform(draw(&p->random).word[0]) * model->facts.survivor_weight < weight
                 ? model->facts.survivor_weight
                 : 0;
    sink_global(sink, GLOBAL_CUT_OFF, p->weight - weight);
    p->weight = weight;
    return weight > 0 ? EVENT_FLIGHT : EVENT_NONE;
}

/* The energy, direction and weight after scattering. Extra neutrons are carried as weight. */
FN Event event_outgoing(Sink *sink, const Model *model, const Batch *batch, Particle *p)
{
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
    p->levels_measured = 0;
    return apply_cut_offs(sink, model, p);
}

#endif

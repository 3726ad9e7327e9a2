/* The physics, as one function for each event. Each takes one particle, changes nothing else, and
 * returns the event that the particle waits for next.
 *
 * All results leave through hooks, which a schedule defines before it includes this file:
 *
 *   Sink                                a type of its own choosing
 *   sink_global(sink, which, amount)    adds to one of the GLOBAL_RESULTS
 *   sink_score(sink, result, amount)    adds to a tally's result
 *   sink_make_room(sink, count)         whether it can take that many sites now
 *   sink_site(sink, site)               takes a fission neutron; a particle's come in order of
 * birth sink_lost(sink, lost)               reports a particle that cannot go on */
#ifndef TRANSPORT_KERNELS_EVENTS_H
#define TRANSPORT_KERNELS_EVENTS_H

#include "transport/kernels/tally.h"

#define MAX_FLIGHTS 20000000U
#define MAX_SOURCE_TRIES 1000000

FN GLOBAL const Medium *medium_of(const Model *model, const Particle *p)
{
    return &model->media[p->material * model->facts.group_count + p->group];
}

FN Event lose(Sink *sink, const Particle *p, Loss loss)
{
    LostParticle lost = {
        {p->position[0], p->position[1], p->position[2]},
        p->history,
        p->level_count > 0 && loss != LOST_TOO_HEAVY ? p->levels[p->level_count - 1].cell : NONE,
        (i32)loss};

    sink_lost(sink, &lost);
    return EVENT_NONE;
}

FN Event start_from_site(Sink *sink, const Model *model, Particle *p, const Site *site)
{
    begin_particle(p, site->key, site->history);
    UNROLL for (int a = 0; a < 3; a++) p->position[a] = site->position[a];
    p->group = site->group;
    return locate(model, p) ? EVENT_FLIGHT : lose(sink, p, LOST_IN_GAP);
}

/* A position outside the geometry, or one that breaks the source's constraint, is sampled again. */
FN Event start_from_source(Sink *sink, const Model *model, Particle *p, u64 key, u32 history)
{
    begin_particle(p, key, history);

    Draw x = draw(&p->random);
    GLOBAL const Source *source =
        &model->sources[choose(model, model->facts.source, x.word[0])->value];

    p->group = choose(model, source->group, x.word[1])->value;
    for (int a = 0; a < 3 && !source->isotropic; a++)
        p->direction[a] = source->direction[a];
    for (int attempt = 0; attempt < MAX_SOURCE_TRIES; attempt++) {
        x = draw(&p->random);
        UNROLL for (int a = 0; a < 3; a++) p->position[a] =
            source->lower[a] + uniform(x.word[a]) * (source->upper[a] - source->lower[a]);
        if (locate(model, p) && (!source->fissionable_only || medium_of(model, p)->fissionable))
            return EVENT_FLIGHT;
    }
    return lose(sink, p, LOST_AT_SOURCE);
}

/* Starts one of a batch's histories; `start` is read only if the batch comes from sites. */
FN Event start_history(Sink *sink, const Model *model, const Batch *batch, Particle *p,
                       GLOBAL const Site *start, u32 history)
{
    u64 key = history_key(batch->seed, batch->number, history);

    if (!batch->from_sites)
        return start_from_source(sink, model, p, key, history);
    /* A site may have been picked twice, so it gets the history's key in place of its own. */
    Site site = *start;

    site.key = key;
    site.history = history;
    return start_from_site(sink, model, p, &site);
}

/* To the next collision, or across the next boundary if that comes first. */
FN Event event_flight(Sink *sink, const Model *model, const Batch *batch, Particle *p)
{
    GLOBAL const Medium *medium = medium_of(model, p);
    Boundary boundary = next_boundary(model, p);
    double total = medium->response[SCORE_TOTAL];
    double to_collision = total > 0 ? p->depth_left * medium->free_path : FAR;
    bool collides = to_collision < boundary.distance;
    double length = not_negative(collides ? to_collision : boundary.distance);

    if (length > FAR / 2 || ++p->flights > MAX_FLIGHTS)
        return lose(sink, p, length > FAR / 2 ? LOST_IN_VOID : LOST_ENDLESS);
    sink_global(sink, GLOBAL_K_TRACK, p->weight * length * medium->response[SCORE_NU_FISSION]);
    if (batch->tallies_on)
        score_tallies(sink, model, p, medium, false, length, p->weight * length);
    advance(p, length);
    if (collides)
        return EVENT_COLLISION;
    p->depth_left -= length * total;
    shorten_distances(p, length);

    Crossing crossing = cross(model, p, boundary);

    if (crossing == CROSSED)
        return EVENT_FLIGHT;
    if (crossing == FELL_IN_GAP)
        return lose(sink, p, LOST_IN_GAP);
    sink_global(sink, GLOBAL_LEAKAGE, p->weight);
    return EVENT_NONE;
}

/* Every collision leaves its expected number of fission neutrons; then the neutron is absorbed or
 * goes on to scatter. If the sink has no room for them, the particle waits unchanged. */
FN Event event_collision(Sink *sink, const Model *model, const Batch *batch, Particle *p)
{
    GLOBAL const Medium *medium = medium_of(model, p);
    double flux = p->weight * medium->free_path, yield = flux * medium->response[SCORE_NU_FISSION];
    double absorption = medium->response[SCORE_ABSORPTION];
    Stream before = p->random;
    Draw x = draw(&p->random);
    double sites = yield * batch->site_yield + uniform(x.word[2]);

    if (!(sites < MAX_SITES_AT_ONCE))
        return lose(sink, p, LOST_TOO_HEAVY);
    if (sites >= 1 && !sink_make_room(sink, (u32)sites)) {
        p->random = before;
        return EVENT_COLLISION;
    }
    sink_global(sink, GLOBAL_K_COLLISION, yield);
    if (batch->tallies_on)
        score_tallies(sink, model, p, medium, true, 0, flux);
    for (i32 n = (i32)sites; n > 0; n--) {
        Draw y = draw(&p->random);
        Site site = {{p->position[0], p->position[1], p->position[2]},
                     wide_word(y),
                     p->history,
                     choose(model, medium->born, y.word[2])->value};

        sink_site(sink, &site);
    }
    if (uniform(x.word[3]) < absorption * medium->free_path) {
        sink_global(sink, GLOBAL_K_ABSORPTION,
                    p->weight * medium->response[SCORE_NU_FISSION] / absorption);
        return EVENT_NONE;
    }
    p->depth_left = optical_depth(wide_word(x));
    return EVENT_OUTGOING;
}

/* The group, direction and weight after scattering. */
FN Event event_outgoing(const Model *model, Particle *p)
{
    Draw x = draw(&p->random);
    GLOBAL const Outcome *outcome = choose(model, medium_of(model, p)->scattered, x.word[0]);

    p->group = outcome->value;
    p->weight *= outcome->weight;
    isotropic_direction(p->direction, x.word[1], x.word[2]);
    p->levels_measured = 0;
    return EVENT_FLIGHT;
}

#endif

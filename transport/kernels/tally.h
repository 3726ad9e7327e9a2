/* Scores the requested tallies. Needs the schedule's hooks, as events.h describes. */
#ifndef TRANSPORT_KERNELS_TALLY_H
#define TRANSPORT_KERNELS_TALLY_H

#include "transport/kernels/mesh_tally.h"
#include "transport/kernels/scores.h"

/* These give a filter's offset, or NONE. */

FN i32 energy_bin(const Model *model, EnergyBins bins, double energy)
{
    if (bins.stride == 0)
        return 0;
    GLOBAL const double *edges = model->reals + bins.edges.first;
    i32 index = lower_on_edge(edges, find_interval(model, bins.edges, energy), energy);

    return energy < edges[0] || energy > edges[bins.edges.count - 1] ? NONE : index * bins.stride;
}

FN i32 mapped_bin(const Model *model, i32 map, i32 key)
{
    return map == NONE ? 0 : model->bins[map + key];
}

FN i32 instance_bin(const Model *model, GLOBAL const Tally *tally, const Particle *p)
{
    if (tally->by_instance == NONE)
        return 0;
    for (i32 l = p->level_count - 1; l >= 0; l--) {
        u64 instance = level_instance(model, &p->levels[l]);

        if (instance != NO_INSTANCE && model->bins[tally->by_instance + instance] != NONE)
            return model->bins[tally->by_instance + instance];
    }
    return NONE;
}

FN void score_matched(Sink *sink, const Model *model, GLOBAL const Tally *tally, const Particle *p,
                      const Responses *responses, const Hit *hit, i32 bin)
{
    GLOBAL const Score *scores = model->scores + tally->scores.first;
    Amounts amounts;

    amounts.weight = hit->weight * energy_factor(model, tally->factor, hit->energy);

    for (i32 done = 0; done < tally->scores.count; done += amounts.count) {
        i32 left = tally->scores.count - done;

        amounts.count = left < AMOUNTS_AT_ONCE ? left : AMOUNTS_AT_ONCE;
        find_responses(amounts.of, model, p, responses, scores + done, amounts.count, hit);
        if (tally->mesh == NONE)
            score_bin(sink, &amounts, bin + done, 1);
        else if (model->meshes[tally->mesh].kind == MESH_REGULAR)
            score_regular_mesh(sink, &model->meshes[tally->mesh], tally->mesh_stride, &amounts,
                               bin + done, p, hit->length);
        else
            score_uneven_mesh(sink, model, &model->meshes[tally->mesh], tally->mesh_stride,
                              &amounts, bin + done, p, hit->length);
    }
}

/* Filters on cells and universes can match at several levels at once. */
FN void score_tally(Sink *sink, const Model *model, GLOBAL const Tally *tally, const Particle *p,
                    const Responses *responses, const Hit *hit, i32 bin)
{
    i32 energy = energy_bin(model, tally->energy, hit->energy);
    i32 instance = instance_bin(model, tally, p);
    i32 extra = hit->kind == HIT_SURFACE ? mapped_bin(model, tally->by_surface, hit->surface)
                : hit->kind >= HIT_BIRTH ? energy_bin(model, tally->energy_out, hit->energy_out)
                                         : 0;

    if ((energy | instance | extra) < 0)
        return;
    bin += (i32)(p->history >> tally->part_shift) * tally->size;
    for (i32 c = tally->by_cell == NONE ? 1 : p->level_count; c-- > 0;) {
        i32 cell = mapped_bin(model, tally->by_cell, p->levels[c].cell);

        for (i32 u = cell == NONE ? 0 : tally->by_universe == NONE ? 1 : p->level_count; u-- > 0;) {
            i32 universe = mapped_bin(model, tally->by_universe, p->levels[u].universe);

            if (universe != NONE)
                score_matched(sink, model, tally, p, responses, hit,
                              bin + energy + instance + extra + cell + universe);
        }
    }
}

FN void score_hit(Sink *sink, const Model *model, const Particle *p, const Responses *responses,
                  int estimator, const Hit *hit)
{
    Span list = model->mixtures[p->mixture].tallies[estimator];

    for (i32 n = 0; n < list.count; n++) {
        GLOBAL const i32 *entry = model->bins + list.first + 2 * n;

        score_tally(sink, model, &model->tallies[entry[0]], p, responses, hit, entry[1]);
    }
}

/* For all but tracks, which have a copy of their own. */
LARGE_FN void score_rarely(Sink *sink, const Model *model, const Particle *p,
                           const Responses *responses, int estimator, Hit hit)
{
    score_hit(sink, model, p, responses, estimator, &hit);
}

#endif

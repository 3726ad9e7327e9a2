/* Scores the requested tallies. Needs the schedule's hooks, as events.h describes. */
#ifndef TRANSPORT_KERNELS_TALLY_H
#define TRANSPORT_KERNELS_TALLY_H

#include "transport/kernels/geometry.h"

FN void score_bin(Sink *sink, GLOBAL const Tally *tally, GLOBAL const Medium *medium, i32 bin,
                  double flux)
{
    for (i32 s = 0; s < tally->score_count; s++)
        sink_score(sink, bin + s, flux * medium->response[tally->scores[s]]);
}

/* Shares the flux among the elements that a track of this length, which may be 0, passes through.
 */
FN void score_mesh(Sink *sink, GLOBAL const Mesh *mesh, GLOBAL const Tally *tally,
                   GLOBAL const Medium *medium, i32 bin, const Particle *p, double length,
                   double flux)
{
    /* In units of elements, the track is start + t span for t from 0 to 1. */
    double start[3], span[3], entry = 0, end = 1;
    i32 index[3], stride[3], next_stride = tally->mesh_stride;

    for (int a = 0; a < mesh->axes; a++) {
        double size = mesh->size[a];

        start[a] = (p->position[a] - mesh->lower[a]) / mesh->width[a];
        span[a] = length * p->direction[a] / mesh->width[a];
        stride[a] = next_stride;
        next_stride *= mesh->size[a];
        if (start[a] >= 0 && start[a] <= size)
            continue;
        if ((start[a] < 0 ? span[a] : -span[a]) <= 0)
            return;
        entry = fmax(entry, ((start[a] < 0 ? 0 : size) - start[a]) / span[a]);
    }
    if (entry >= end)
        return;
    for (int a = 0; a < mesh->axes; a++) {
        double coordinate = start[a] + entry * span[a];

        if (coordinate < -COINCIDENT || coordinate > mesh->size[a] + COINCIDENT)
            return;
        /* As in OpenMC, a plane between elements belongs to the lower one. */
        index[a] = (i32)coordinate - (coordinate > 0 && ((i32)coordinate == coordinate ||
                                                         (i32)coordinate == mesh->size[a]));
        bin += index[a] * stride[a];
    }
    for (;;) {
        double leaves = end;
        int axis = NONE;

        for (int a = 0; a < mesh->axes; a++) {
            double t = span[a] != 0 ? (index[a] + (span[a] > 0) - start[a]) / span[a] : end;

            axis = t < leaves ? a : axis;
            leaves = t < leaves ? t : leaves;
        }
        score_bin(sink, tally, medium, bin, flux * not_negative(leaves - entry));
        if (axis == NONE)
            return;
        i32 step = span[axis] > 0 ? 1 : -1;

        index[axis] += step;
        if ((u32)index[axis] >= (u32)mesh->size[axis])
            return;
        bin += step * stride[axis];
        entry = leaves;
    }
}

/* The offset that the filter on instances gives, or NONE. */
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

/* Scores a track that starts at the particle, or a collision there, with length 0. */
FN void score_tallies(Sink *sink, const Model *model, const Particle *p,
                      GLOBAL const Medium *medium, bool collision, double length, double flux)
{
    for (i32 t = 0; t < model->facts.tally_count; t++) {
        GLOBAL const Tally *tally = &model->tallies[t];
        i32 material = model->bins[tally->by_material + p->material];
        i32 group = model->bins[tally->by_group + p->group];

        if ((bool)tally->on_collisions != collision || material == NONE || group == NONE)
            continue;
        i32 instance = instance_bin(model, tally, p);
        /* A filter on cells can match at several levels at once. */
        i32 levels = instance == NONE ? 0 : tally->by_cell == NONE ? 1 : p->level_count;

        for (i32 l = 0; l < levels; l++) {
            i32 cell = tally->by_cell == NONE ? 0 : model->bins[tally->by_cell + p->levels[l].cell];
            i32 bin = tally->first_result + material + group + instance + cell;

            if (cell != NONE && tally->mesh == NONE)
                score_bin(sink, tally, medium, bin, flux);
            else if (cell != NONE)
                score_mesh(sink, &model->meshes[tally->mesh], tally, medium, bin, p, length, flux);
        }
    }
}

#endif

/* Weight windows: how many particles of what weight are to go on in place of one. */
#ifndef TRANSPORT_KERNELS_WINDOWS_H
#define TRANSPORT_KERNELS_WINDOWS_H

#include "transport/kernels/mesh.h"
#include "transport/kernels/particle.h"

/* Mean free paths that a particle may fly between checks, with AT_PAUSES. */
#define PAUSE_DEPTH 1.5

/* A particle's place in the first set that covers it. */
typedef struct {
    i32 set, index; /* the first is NONE if none does */
} WindowPlace;

FN WindowPlace find_window(const Model *model, const Particle *p)
{
    WindowPlace place = {0, 0};

    for (; place.set < model->facts.window_sets; place.set++) {
        GLOBAL const WindowSet *set = &model->windows[place.set];
        GLOBAL const Mesh *mesh = &model->meshes[set->mesh];

        if (set->kind != p->kind || !set->is_used)
            continue;
        i32 group = interval_of(model->reals + set->edges, set->groups, p->energy);
        i32 element = (u32)group < (u32)set->groups ? element_at(model, mesh, p->position) : NONE;

        place.index = group * mesh->size[0] * mesh->size[1] * mesh->size[2] + element;
        if (element != NONE)
            return place;
    }
    place.set = NONE;
    return place;
}

FN GLOBAL const double *window_bounds(const Model *model, WindowPlace place)
{
    return model->reals + model->windows[place.set].bounds + 2 * place.index;
}

/* As in OpenMC, a history's windows are scaled so that it starts in the middle of one. */
FN double birth_scale(const Model *model, const Particle *p)
{
    WindowPlace place = find_window(model, p);

    if (place.set == NONE || window_bounds(model, place)[0] <= 0)
        return p->weight;
    return 2 * p->weight / (window_bounds(model, place)[0] + window_bounds(model, place)[1]);
}

typedef struct {
    double survivor; /* the weight that roulette is played for, or 0 */
    i32 copies;
} Verdict;

/* A lower bound that is not positive turns the window off. */
FN Verdict judge_weight(const Model *model, Particle *p, WindowPlace place)
{
    GLOBAL const WindowSet *set = &model->windows[place.set];
    GLOBAL const double *bounds = window_bounds(model, place);
    Verdict verdict = {0, 1};

    if (bounds[0] <= 0)
        return verdict;
    double lower = bounds[0] * p->window_scale;

    if (p->window_shift == 1 && set->most_ratio > 1 && p->weight > lower * set->most_ratio)
        p->window_shift = (f32)(p->weight / (lower * set->most_ratio));
    lower = greater(lower * p->window_shift, set->least_weight);

    /* A survivor of roulette is often a whole multiple of a bound, but for rounding. */
    double excess = p->weight * bounds[0] / (lower * bounds[1]) - 1e-6;

    if (excess > 1)
        verdict.copies = excess < set->most_copies ? (i32)excess + 1 : set->most_copies;
    else if (p->weight < lower)
        verdict.survivor = lesser(p->weight * set->most_copies, lower * set->survival_ratio);
    return verdict;
}

#endif

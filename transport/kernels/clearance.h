/* How far a particle is at least from every boundary, whatever its direction. Deep inside a thick
 * cell, it can then make several flights without looking for one. That repays finding it only where
 * surfaces are dear. */
#ifndef TRANSPORT_KERNELS_CLEARANCE_H
#define TRANSPORT_KERNELS_CLEARANCE_H

#include "transport/kernels/geometry.h"

/* Cells of more half-spaces than this take too long to go through. */
#define MOST_CLEARED_TERMS 16

FN double surface_clearance(const Model *model, GLOBAL const Surface *surface, const double *point)
{
    GLOBAL const double *more = model->reals + surface->more;
    double gradient[3], d[3];

    if (surface->shape <= SHAPE_ROUND) {
        double value = surface_function(gradient, model, surface, point);

        return fabs(surface->shape == SHAPE_PLANE
                        ? value
                        : sqrt(dot3(gradient, gradient)) - surface->slope / 2);
    }
    UNROLL for (int a = 0; a < 3; a++)
        d[a] = point[a] - surface->vector[a];
    if (surface->shape == SHAPE_TORUS)
        return torus_clearance(surface, more, d);

    /* In a step t, the function changes by no more than slope t + curvature t^2. */
    double value = fabs(quadric_function(gradient, surface, more, d)),
           half_slope = sqrt(dot3(gradient, gradient)) / 2;
    double curvature =
        greater(fabs(surface->mask[0]), greater(fabs(surface->mask[1]), fabs(surface->mask[2]))) +
        (fabs(more[0]) + fabs(more[1]) + fabs(more[2])) / 2;

    return value / greater(half_slope + sqrt(half_slope * half_slope + curvature * value), 1e-300);
}

FN double tile_clearance(GLOBAL const Lattice *lattice, const double *point)
{
    double at[4], least = FAR;

    across_faces(at, lattice, point);
    for (int f = 0; f < 4; f++)
        if (has_face(lattice, f))
            least = lesser(least, lattice->pitch[f % 3] / 2 - fabs(at[f]) / lattice->pitch[f % 3]);
    return least;
}

LARGE_FN double find_clearance(const Model *model, const Particle *p)
{
    double least = FAR;

    for (const Level *level = p->levels; level < p->levels + p->level_count; level++) {
        GLOBAL const Cell *cell = &model->cells[level->cell];
        Ray ray = local_ray(p, level);

        if (cell->term_count > MOST_CLEARED_TERMS)
            return 0;
        for (i32 t = cell->first_term; t < cell->first_term + cell->term_count; t++)
            least = lesser(least, surface_clearance(
                                      model, &model->surfaces[model->terms[t].surface], ray.point));
        if (level->lattice != NONE)
            least = lesser(least, tile_clearance(&model->lattices[level->lattice], ray.point));
    }
    return least - SLIVER;
}

/* A boundary this many free paths ahead suggests that the others are far too. */
#define DEEP_INSIDE 6

/* As next_boundary, but none if the particle has just turned and is clear up to the horizon. */
FN Boundary boundary_within(const Model *model, Particle *p, double horizon, double free_path)
{
    Boundary boundary = {FAR, NONE};

    if (horizon < p->clearance)
        return boundary;
    boundary = next_boundary(model, p, horizon);
    if (model->cells[p->levels[p->level_count - 1].cell].has_dear_surface &&
        boundary.distance > DEEP_INSIDE * free_path + horizon)
        p->clearance = find_clearance(model, p);
    return boundary;
}

#endif

/* Surfaces, and the regions that they bound. Points are in the frame of the surface's universe.
 *
 * Nothing is nudged. A point closer to a surface than COINCIDENT is on the side that it is heading
 * for, and distances are worked out from the side that the particle is known to be on. */
#ifndef TRANSPORT_KERNELS_SURFACE_H
#define TRANSPORT_KERNELS_SURFACE_H

#include "transport/kernels/box_tree.h"

#define COINCIDENT 1e-9

/* Returns the surface's function, positive on its positive side, and a multiple of its gradient. */
FN double surface_function(double *normal, const Model *model, GLOBAL const Surface *surface,
                           const double *point)
{
    if (surface->shape == SHAPE_PLANE) {
        UNROLL for (int a = 0; a < 3; a++)
            normal[a] = surface->vector[a];
        return dot3(normal, point) - surface->target;
    }
    if (surface->shape != SHAPE_ROUND) {
        Slope slope = curved_function(surface, model->reals + surface->more, vector_of(point));

        UNROLL for (int a = 0; a < 3; a++)
            normal[a] = slope.normal[a];
        return slope.distance;
    }
    UNROLL for (int a = 0; a < 3; a++)
        normal[a] = surface->mask[a] * (point[a] - surface->vector[a]);
    return dot3(normal, normal) - surface->target;
}

/* Whether the point is on the positive side; *touching says if the direction had to decide. */
FN bool surface_side(bool *touching, const Model *model, GLOBAL const Surface *surface,
                     const double *point, const double *direction)
{
    double normal[3], value = surface_function(normal, model, surface, point);

    *touching = fabs(value) < COINCIDENT * surface->slope;
    return (*touching ? dot3(normal, direction) : value) > 0;
}

/* The distance at which a ray leaves the given side; 0 if rounding has it outside already. */
FN double surface_exit(const Model *model, GLOBAL const Surface *surface, bool positive,
                       const double *point, const double *direction, double horizon)
{
    double side = 2 * (i32)positive - 1;

    if (surface->shape > SHAPE_ROUND)
        return curved_exit(surface, model->reals + surface->more, side, vector_of(point),
                           vector_of(direction), horizon);
    double normal[3], value = surface_function(normal, model, surface, point);
    double rate = dot3(normal, direction);

    if (surface->shape == SHAPE_PLANE)
        return closing_distance(side * value, -side * rate);
    double across = 0;

    UNROLL for (int a = 0; a < 3; a++)
        across += surface->mask[a] * direction[a] * direction[a];
    double discriminant = rate * rate - across * value, root = sqrt(not_negative(discriminant));
    /* From outside, it must be approaching and not pass by. This division runs beside the root. */
    double closing = lesser(across, 1e200 * (positive ? lesser(discriminant, -rate) : across));

    return greater(-rate - side * root, 1e-24) * (1 / greater(closing, 1e-300));
}

FN void surface_unit_normal(double *normal, const Model *model, GLOBAL const Surface *surface,
                            const double *point)
{
    surface_function(normal, model, surface, point);
    if (surface->shape == SHAPE_PLANE)
        return;
    double length = sqrt(dot3(normal, normal));

    UNROLL for (int a = 0; a < 3; a++)
        normal[a] /= length;
}

/* Whether a point that touches a surface is in the half-space that is asked about. */
enum { TOUCH_BY_DIRECTION, TOUCH_IS_IN, TOUCH_IS_OUT };

/* What is known beyond the point and its direction. */
typedef struct {
    i32 surface; /* just crossed, or NONE */
    bool positive;
    i32 touch; /* for any other surface */
} Knowledge;

FN bool is_in_half_space(const Model *model, GLOBAL const Term *term, const double *point,
                         const double *direction, Knowledge known)
{
    bool touching = false, positive = known.positive;

    if (term->surface != known.surface)
        positive =
            surface_side(&touching, model, &model->surfaces[term->surface], point, direction);
    return touching && known.touch != TOUCH_BY_DIRECTION ? known.touch == TOUCH_IS_IN
                                                         : positive == (bool)term->positive;
}

LARGE_FN bool is_in_hole(const Model *model, Span holes, Vector point, Vector direction,
                         Knowledge known)
{
    for (i32 at = holes.first; (at = next_box_around(model, holes, at, point.of)) != NONE; at++)
        if (!is_in_half_space(model, &model->terms[model->boxes[at].item], point.of, direction.of,
                              known))
            return true;
    return false;
}

FN bool cell_contains(const Model *model, GLOBAL const Cell *cell, const double *point,
                      const double *direction, Knowledge known)
{
    i32 next = cell->term_count > 0 ? cell->first_term : REGION_INSIDE;

    while (next >= 0) {
        GLOBAL const Term *term = &model->terms[next];

        next = is_in_half_space(model, term, point, direction, known) ? term->if_in : term->if_out;
    }
    return next == REGION_INSIDE &&
           (cell->holes.count == 0 ||
            !is_in_hole(model, cell->holes, vector_of(point), vector_of(direction), known));
}

/* Of the half-spaces that a ray is leaving at this point, one with a boundary condition if there is
 * one. Returns `otherwise` if there are none. */
FN i32 term_being_left(const Model *model, GLOBAL const Cell *cell, const double *point,
                       const double *direction, i32 otherwise)
{
    for (i32 t = cell->first_term; t < cell->first_term + cell->term_count; t++) {
        GLOBAL const Surface *surface = &model->surfaces[model->terms[t].surface];
        bool touching;

        if (surface_side(&touching, model, surface, point, direction) ==
                (bool)model->terms[t].positive ||
            !touching)
            continue;
        if (surface->boundary != BOUNDARY_OPEN)
            return t;
        otherwise = t;
    }
    return otherwise;
}

/* A ray can leave one of a union's half-spaces and still be in it. It is inside at least until it
 * leaves one of those that the test of a point relied on, and is tested again there. */
FN double union_exit(i32 *exit_term, const Model *model, GLOBAL const Cell *cell,
                     const double *start, const double *direction)
{
    double point[3] = {start[0], start[1], start[2]}, travelled = 0;
    i32 left = NONE;

    for (;;) {
        double nearest = FAR;
        i32 next = cell->first_term, first = NONE;

        while (next >= 0) {
            GLOBAL const Term *term = &model->terms[next];
            GLOBAL const Surface *surface = &model->surfaces[term->surface];
            bool touching;

            if (surface_side(&touching, model, surface, point, direction) != (bool)term->positive) {
                next = term->if_out;
                continue;
            }
            double distance = surface_exit(model, surface, term->positive, point, direction, FAR);

            first = distance < nearest ? next : first;
            nearest = lesser(distance, nearest);
            next = term->if_in;
        }
        if (next == REGION_OUTSIDE)
            break;
        if (nearest > FAR / 2)
            return FAR;
        left = first;
        /* At least a step that rounding cannot swallow. */
        travelled += greater(nearest, greater(COINCIDENT / 16, travelled * 1e-15));
        UNROLL for (int a = 0; a < 3; a++)
            point[a] = start[a] + travelled * direction[a];
    }
    *exit_term =
        left == NONE || cell->has_boundary
            ? term_being_left(model, cell, point, direction, left == NONE ? cell->first_term : left)
            : left;
    return travelled;
}

/* The distance to the first hole that the ray enters, if that is below `nearest`. */
LARGE_FN double hole_entry(i32 *exit_term, const Model *model, Span holes, Vector point,
                           Vector direction, double nearest, double horizon)
{
    double slowness[3];

    UNROLL for (int a = 0; a < 3; a++)
        slowness[a] = 1 / (fabs(direction.of[a]) > 1e-30 ? direction.of[a] : 1e-30);
    for (i32 at = holes.first; (at = next_box_along(model, holes, at, point.of, slowness,
                                                    lesser(nearest, horizon))) != NONE;
         at++) {
        i32 t = model->boxes[at].item;
        double distance = surface_exit(model, &model->surfaces[model->terms[t].surface], true,
                                       point.of, direction.of, FAR);

        *exit_term = distance < nearest ? t : *exit_term;
        nearest = lesser(distance, nearest);
    }
    return nearest;
}

/* Surfaces that are dear to find may be missed beyond the horizon. */
FN double cell_exit(i32 *exit_term, const Model *model, GLOBAL const Cell *cell,
                    const double *point, const double *direction, double horizon)
{
    if (cell->has_union)
        return union_exit(exit_term, model, cell, point, direction);
    double nearest = FAR;
    i32 first = NONE;

    for (i32 n = 0; n < cell->slabs.count; n++) {
        GLOBAL const Slab *slab = &model->slabs[cell->slabs.first + n];
        double normal[3] = {slab->normal[0], slab->normal[1], slab->normal[2]};
        double rate = dot3(normal, direction);
        i32 ahead = rate > 0;
        double distance = closing_distance(
            (2 * ahead - 1) * (slab->bounds[ahead] - dot3(normal, point)), fabs(rate));

        first = distance < nearest ? slab->terms[ahead] : first;
        nearest = lesser(distance, nearest);
    }
    for (i32 n = 0; n < cell->curved.count; n++) {
        i32 t = model->bins[cell->curved.first + n];
        GLOBAL const Term *term = &model->terms[t];
        double distance = surface_exit(model, &model->surfaces[term->surface], term->positive,
                                       point, direction, horizon);

        first = distance < nearest ? t : first;
        nearest = distance < nearest ? distance : nearest;
    }
    *exit_term = first;
    return cell->holes.count == 0 ? nearest
                                  : hole_entry(exit_term, model, cell->holes, vector_of(point),
                                               vector_of(direction), nearest, horizon);
}

#endif

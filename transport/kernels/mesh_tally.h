/* Shares scores among the elements of a mesh that a track, whose length may be 0, passes through.
 * Needs the schedule's hooks, as events.h describes. */
#ifndef TRANSPORT_KERNELS_MESH_TALLY_H
#define TRANSPORT_KERNELS_MESH_TALLY_H

#include "transport/kernels/geometry.h"
#include "transport/kernels/mesh.h"

#define AMOUNTS_AT_ONCE 16

/* For consecutive results. */
typedef struct {
    double of[AMOUNTS_AT_ONCE], weight;
    i32 count;
} Amounts;

FN void score_bin(Sink *sink, const Amounts *amounts, i32 bin, double share)
{
    for (i32 s = 0; s < amounts->count; s++)
        sink_score(sink, bin + s, share * amounts->weight * amounts->of[s]);
}

FN void score_regular_mesh(Sink *sink, GLOBAL const Mesh *mesh, i32 next_stride,
                           const Amounts *amounts, i32 bin, const Particle *p, double length)
{
    /* In units of elements, the track is start + t span for t from 0 to 1. */
    double start[3], span[3], entry = 0, end = 1;
    i32 index[3], stride[3];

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
        index[a] = regular_index(coordinate, mesh->size[a]);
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
        score_bin(sink, amounts, bin, not_negative(leaves - entry));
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

/* Where the ray from x reaches the grid line of one axis, if that is beyond `after`. */
FN double reach_line(i32 kind, int axis, double line, const double *x, const double *u,
                     double after)
{
    double t = (line - x[axis]) / u[axis];

    if (kind == MESH_CYLINDRICAL && axis == 0) {
        double a = u[0] * u[0] + u[1] * u[1], k = x[0] * u[0] + x[1] * u[1];
        double root = sqrt(k * k - a * (x[0] * x[0] + x[1] * x[1] - line * line));

        t = (-k - root) / a > after ? (-k - root) / a : (root - k) / a;
    } else if (kind == MESH_CYLINDRICAL && axis == 1) {
        t = (x[1] * cos(line) - x[0] * sin(line)) / (u[0] * sin(line) - u[1] * cos(line));
    }
    return t > after ? t : FAR;
}

/* The element that holds the point this far along, or NONE, and where the ray may leave it. */
FN i32 find_element(double *leaves, const Model *model, GLOBAL const Mesh *mesh, const double *x,
                    const double *u, double t)
{
    double at[3] = {x[0] + t * u[0], x[1] + t * u[1], x[2] + t * u[2]};
    i32 element = 0;

    to_grid_coordinates(at, mesh);
    for (int a = 2; a >= 0; a--) {
        GLOBAL const double *lines = model->reals + mesh->grids[a];
        i32 size = mesh->size[a], index = interval_of(lines, size, at[a]);
        bool inside = index >= 0 && index < size;

        /* An angle outside the grid lies between its last line and its first. */
        *leaves = fmin(*leaves, reach_line(mesh->kind, a, lines[inside ? index : size], x, u, t));
        *leaves = fmin(*leaves, reach_line(mesh->kind, a, lines[inside ? index + 1 : 0], x, u, t));
        element = inside && element != NONE ? element * size + index : NONE;
    }
    return element;
}

LARGE_FN void score_uneven_mesh(Sink *sink, const Model *model, GLOBAL const Mesh *mesh, i32 stride,
                                const Amounts *amounts, i32 bin, const Particle *p, double length)
{
    double x[3], t = 0;

    for (int a = 0; a < 3; a++)
        x[a] = p->position[a] - mesh->lower[a];
    do {
        double leaves = length, inside = length > 0 ? t + COINCIDENT + 1e-14 * t : 0;
        i32 element = find_element(&leaves, model, mesh, x, p->direction, inside);

        if (element != NONE)
            score_bin(sink, amounts, bin + element * stride,
                      length > 0 ? (leaves - t) / length : 1);
        t = leaves;
    } while (t < length);
}

#endif

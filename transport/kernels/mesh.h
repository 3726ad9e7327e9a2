/* Where a point is in a mesh. A point between two elements is in the lower one, as in OpenMC. */
#ifndef TRANSPORT_KERNELS_MESH_H
#define TRANSPORT_KERNELS_MESH_H

#include "transport/kernels/functions.h"

/* Of a coordinate in units of elements, from 0 to `size`. */
FN i32 regular_index(double coordinate, i32 size)
{
    i32 whole = (i32)coordinate;

    return whole - (coordinate > 0 && (whole == coordinate || whole == size));
}

/* From an offset to the mesh's origin, to the coordinates of its grids. */
FN void to_grid_coordinates(double *at, GLOBAL const Mesh *mesh)
{
    if (mesh->kind != MESH_CYLINDRICAL)
        return;
    double angle = atan2(at[1], at[0]);

    at[0] = sqrt(at[0] * at[0] + at[1] * at[1]);
    at[1] = angle < 0 ? angle + 2 * PI : angle;
}

/* NONE outside the mesh. */
FN i32 element_at(const Model *model, GLOBAL const Mesh *mesh, const double *position)
{
    double at[3];
    i32 element = 0;

    UNROLL for (int a = 0; a < 3; a++)
        at[a] = position[a] - mesh->lower[a];
    to_grid_coordinates(at, mesh);
    for (int a = mesh->axes - 1; a >= 0; a--) {
        i32 size = mesh->size[a], index = NONE;

        if (mesh->kind != MESH_REGULAR)
            index = interval_of(model->reals + mesh->grids[a], size, at[a]);
        else if (at[a] >= 0 && at[a] <= size * mesh->width[a])
            index = regular_index(at[a] / mesh->width[a], size);
        if ((u32)index >= (u32)size)
            return NONE;
        element = element * size + index;
    }
    return element;
}

#endif

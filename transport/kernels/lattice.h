/* The tiles of rectangular and hexagonal lattices. Faces 0 to 2 lie across the lattice's steps, and
 * a hexagon's face 3 across the difference of the first two. */
#ifndef TRANSPORT_KERNELS_LATTICE_H
#define TRANSPORT_KERNELS_LATTICE_H

#include "transport/kernels/surface.h"

/* A filling may fall short of its cell's wall by this much, as rounded dimensions make it. */
#define SLIVER 1e-6
/* Keeps the tile numbers of a lattice's outer universe within an i32. */
#define FARTHEST_TILE 1e9

/* In the model's table, or NONE if it is beyond the lattice's own. */
FN i32 tile_number(const Model *model, GLOBAL const Lattice *lattice, const i32 *tile)
{
    if ((u32)tile[0] >= (u32)lattice->size[0] || (u32)tile[1] >= (u32)lattice->size[1] ||
        (u32)tile[2] >= (u32)lattice->size[2])
        return NONE;
    i32 number =
        lattice->first_tile + tile[0] + lattice->size[0] * (tile[1] + lattice->size[1] * tile[2]);

    return model->tiles[number].universe == NONE ? NONE : number;
}

/* A vector's component across a face, times the pitch. */
FN void across_faces(double *across, GLOBAL const Lattice *lattice, const double *x)
{
    across[0] = lattice->steps[0][0] * x[0] + lattice->steps[0][1] * x[1];
    across[1] = lattice->steps[1][0] * x[0] + lattice->steps[1][1] * x[1];
    across[2] = lattice->steps[2][2] * x[2];
    across[3] = across[1] - across[0];
}

FN void nearest_tile(i32 *tile, GLOBAL const Lattice *lattice, const double *from_first)
{
    double at[4], whole[3];

    across_faces(at, lattice, from_first);
    for (int a = 0; a < 3; a++)
        at[a] = a < lattice->axes ? at[a] / (lattice->pitch[a] * lattice->pitch[a]) : 0;
    if (lattice->is_hexagonal) {
        at[3] = (4 * at[0] - 2 * at[1]) / 3;
        at[1] = (4 * at[1] - 2 * at[0]) / 3;
        at[0] = at[3];
    }
    UNROLL for (int a = 0; a < 3; a++)
        whole[a] = floor(at[a] + 0.5);
    /* Of a hexagon's three coordinates, which sum to 0, the one that rounds worst is put right. */
    if (lattice->is_hexagonal) {
        double sum = floor(at[0] + at[1] + 0.5),
               errors[2] = {fabs(whole[0] - at[0]), fabs(whole[1] - at[1])};
        int worse = errors[1] > errors[0];

        if (errors[worse] > fabs(sum - at[0] - at[1]))
            whole[worse] = sum - whole[1 - worse];
    }
    UNROLL for (int a = 0; a < 3; a++)
        tile[a] = (i32)(whole[a] < -FARTHEST_TILE  ? -FARTHEST_TILE
                        : whole[a] > FARTHEST_TILE ? FARTHEST_TILE
                                                   : whole[a]);
}

/* A point just outside a lattice that has no outer universe is taken to be inside. */
FN void find_tile(i32 *tile, const Model *model, GLOBAL const Lattice *lattice, const double *point,
                  const double *direction)
{
    double from_first[3];

    UNROLL for (int a = 0; a < 3; a++)
        from_first[a] = point[a] - lattice->first_centre[a] + COINCIDENT * direction[a];
    for (int attempt = 0; attempt < 2; attempt++) {
        nearest_tile(tile, lattice, from_first);
        if (lattice->outer != NONE || tile_number(model, lattice, tile) != NONE)
            return;
        for (int a = 0; a < 3; a++) {
            double middle = 0;

            for (int step = 0; step < 3; step++)
                middle += (lattice->size[step] - 1) * lattice->steps[step][a] / 2;
            from_first[a] += copysign(SLIVER, middle - from_first[a]);
        }
    }
}

FN bool has_face(GLOBAL const Lattice *lattice, int face)
{
    return face == 2 ? lattice->axes == 3 : face != 3 || lattice->is_hexagonal;
}

/* The point is measured from its tile's centre. */
FN double tile_exit(i32 *face, GLOBAL const Lattice *lattice, const double *point,
                    const double *direction)
{
    double at[4], heading[4], nearest = FAR;
    i32 first = 0;

    across_faces(at, lattice, point);
    across_faces(heading, lattice, direction);
    UNROLL for (int f = 0; f < 4; f++) {
        if (!has_face(lattice, f))
            continue;
        double half_pitch = 0.5 * lattice->pitch[f % 3] * lattice->pitch[f % 3];
        double distance =
            closing_distance(half_pitch - copysign(1.0, heading[f]) * at[f], fabs(heading[f]));

        first = distance < nearest ? f : first;
        nearest = distance < nearest ? distance : nearest;
    }
    *face = first;
    return nearest;
}

/* Returns the cosine at which the face is met. */
FN double step_to_next_tile(i32 *tile, GLOBAL const Lattice *lattice, i32 face,
                            const double *direction)
{
    double heading[4];

    across_faces(heading, lattice, direction);

    i32 step = heading[face] < 0 ? -1 : 1;

    tile[0] += step * ((face == 0) - (face == 3));
    tile[1] += step * (face & 1);
    tile[2] += step * (face == 2);
    return heading[face] / lattice->pitch[face % 3];
}

#endif

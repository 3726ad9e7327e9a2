/* A worker's private arrays, and the factors in them. */
#ifndef ISING_KERNELS_WORKSPACE_H
#define ISING_KERNELS_WORKSPACE_H

#include "ising/kernels/program.h"
#include "ising/kernels/residue.h"

/* Element i of each array is at [i * stride], so that on a GPU neighbouring work items touch
 * neighbouring words. */
typedef struct {
    GLOBAL Residue *state;
    GLOBAL Factor *factors;
    u64 stride;
} Workspace;

#define STATE(work, address) (work).state[(address) * (work).stride]
#define FACTOR(work, number) (work).factors[(number) * (work).stride]

/* Before the first pass. Each of POINTS points has its COORDINATES in a row. */
FN void begin_points(Workspace work, const Modulus *modulus, GLOBAL const u64 *coordinates,
                     GLOBAL const Recipe *recipes, u32 factor_count)
{
    for (u32 seed = 0; seed < SEEDS; seed++) {
        u64 values[POINTS];

        for (u32 lane = 0; lane < POINTS; lane++)
            values[lane] = seed < COORDINATES         ? coordinates[lane * COORDINATES + seed]
                           : seed == FACTOR_MINUS_ONE ? modulus->prime - 1
                                                      : seed == FACTOR_ONE;
        FACTOR(work, seed) = factor_of(modulus, residue_of(values));
    }
    for (u32 f = SEEDS; f < factor_count; f++)
        FACTOR(work, f) =
            factor_of(modulus, residue_times(modulus, FACTOR(work, recipes[f].left).value,
                                             FACTOR(work, recipes[f].right)));
    work.state[0] = residue_splat(1);
}

#endif

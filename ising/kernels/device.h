/* The GPU's schedule. A round holds `count` points, and each pass over their arrays is one launch.
 */
#ifndef ISING_KERNELS_DEVICE_H
#define ISING_KERNELS_DEVICE_H

#include "ising/kernels/evaluate.h"

KERNEL ising_begin(GLOBAL Residue *state, GLOBAL Factor *factors, GLOBAL const u64 *coordinates,
                   GLOBAL const Recipe *recipes, u32 factor_count, u64 prime, u32 count)
{
    if (work_item() >= count)
        return;
    Workspace work = {state + work_item(), factors + work_item(), count};
    Modulus modulus = modulus_make(prime);

    begin_points(work, &modulus, coordinates + (u64)work_item() * COORDINATES, recipes,
                 factor_count);
}

/* Each subset of the bits of `sliced` has a work item of its own. */
KERNEL ising_pass(GLOBAL Residue *state, GLOBAL Factor *factors, GLOBAL const u32 *code, u64 prime,
                  Pass pass, u32 sliced, u32 count)
{
    u32 point = work_item() % count, slice = work_item() / count, index = 0;

    for (u32 bits = sliced; bits; bits &= bits - 1, slice >>= 1)
        index |= slice & 1 ? bits & (0 - bits) : 0;
    if (slice > 0)
        return;
    Workspace work = {state + point, factors + point, count};
    Modulus modulus = modulus_make(prime);

    run_pass(work, &modulus, pass, code, sliced, index);
}

#endif

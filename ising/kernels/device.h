/* The GPU's schedule. A round holds `count` points, starting at number `first`, and each pass over
 * their arrays is one launch. */
#ifndef ISING_KERNELS_DEVICE_H
#define ISING_KERNELS_DEVICE_H

#include "ising/kernels/evaluate.h"

KERNEL ising_begin(GLOBAL Residue *state, GLOBAL Factor *factors, GLOBAL const u32 *exponents,
                   GLOBAL const u64 *x_powers, GLOBAL const u64 *y_powers, Job job, u32 first,
                   u32 count)
{
    if (work_item() >= count)
        return;
    Workspace work = {state + work_item(), factors + work_item(), count};
    Tables tables = {exponents, x_powers, y_powers};
    Modulus modulus = modulus_make(job.prime);

    begin_points(work, &modulus, job, tables, first + work_item());
}

/* The bits of `sliced` have been taken out of pass.others: each subset has a work item of its own.
 */
KERNEL ising_pass(GLOBAL Residue *state, GLOBAL Factor *factors, GLOBAL const u32 *choices, Job job,
                  Pass pass, u32 sliced, u32 count)
{
    u32 point = work_item() % count, slice = work_item() / count, index = 0;

    for (u32 bits = sliced; bits; bits &= bits - 1, slice >>= 1)
        index |= slice & 1 ? bits & (0 - bits) : 0;
    if (slice > 0)
        return;
    Workspace work = {state + (u64)index * count + point, factors + point, count};
    Modulus modulus = modulus_make(job.prime);

    run_pass(work, &modulus, pass, choices);
}

KERNEL ising_finish(GLOBAL u64 *values, GLOBAL Residue *state, Job job, u32 first, u32 count)
{
    if (work_item() >= count)
        return;
    Workspace work = {state + work_item(), 0, count};
    Modulus modulus = modulus_make(job.prime);

    finish_points(values, work, &modulus, job, first + work_item());
}

#endif

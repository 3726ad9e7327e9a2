/* The steps that run a program at POINTS points at once, giving the generating polynomial at each.
 */
#ifndef ISING_KERNELS_EVALUATE_H
#define ISING_KERNELS_EVALUATE_H

#include "ising/kernels/program.h"
#include "ising/kernels/residue.h"

/* A worker's private arrays. Element i of each is at [i * stride], so that on a GPU neighbouring
 * work items touch neighbouring words. */
typedef struct {
    GLOBAL Residue *state;
    GLOBAL Factor *factors;
    u64 stride;
} Workspace;

typedef struct {
    GLOBAL const u32 *exponents; /* factor f is y x^exponents[f] */
    GLOBAL const u64 *x_powers, *y_powers;
} Tables;

/* Before the first pass, for point number `first` and those after it. */
FN void begin_points(Workspace work, const Modulus *modulus, Job job, Tables tables, u32 first)
{
    work.state[0] = residue_one();
    for (u32 f = 0; f < job.factor_count; f++) {
        u64 values[POINTS];

        for (u32 lane = 0; lane < POINTS; lane++) {
            u32 point = first + lane < job.point_count ? first + lane : first;
            u64 power = (u64)(point % job.x_order) * tables.exponents[f] % job.x_order;

            values[lane] = multiply_modulo(tables.x_powers[power],
                                           tables.y_powers[point / job.x_order], job.prime);
        }
        work.factors[f * work.stride] = factor_make(modulus, values);
    }
}

FN void run_add(Workspace work, Pass pass)
{
    FOR_SUBSETS (index, pass.others)
        work.state[(index | pass.bits[0]) * work.stride] = work.state[index * work.stride];
}

FN void run_remove(Workspace work, const Modulus *modulus, Pass pass, GLOBAL const u32 *choice)
{
    FOR_SUBSETS (control, pass.controls) {
        Factor factor = work.factors[*choice++ * work.stride];

        FOR_SUBSETS (other, pass.others) {
            GLOBAL Residue *down = work.state + (control | other) * work.stride;

            *down = residue_add_product(modulus, *down, down[pass.bits[0] * work.stride], factor);
        }
    }
}

/* `steps` is a constant at each call, so that the loops over corners unroll into registers. */
FN void run_replace(Workspace work, const Modulus *modulus, Pass pass, GLOBAL const u32 *choice,
                    const u32 steps)
{
    const u32 corners = 1U << steps;
    u64 offsets[1 << MAX_FUSED];
    Factor factors[MAX_FUSED << MAX_FUSED];
    Residue values[1 << MAX_FUSED];

    offsets[0] = 0;
    UNROLL for (u32 step = 0; step < steps; step++) UNROLL for (u32 c = 0; c < 1U << step; c++)
        offsets[c | 1U << step] = offsets[c] + pass.bits[step] * work.stride;
    FOR_SUBSETS (control, pass.controls) {
        UNROLL for (u32 f = 0; f < steps * corners; f++) factors[f] =
            work.factors[*choice++ * work.stride];
        FOR_SUBSETS (other, pass.others) {
            GLOBAL Residue *origin = work.state + (control | other) * work.stride;

            UNROLL for (u32 c = 0; c < corners; c++) values[c] = origin[offsets[c]];
            UNROLL for (u32 f = 0; f < steps * corners; f++)
            {
                u32 bit = 1U << f / corners, c = f % corners;

                if (c & bit)
                    continue;
                Residue down = values[c], up = values[c | bit];

                values[c] = residue_add_product(modulus, down, up, factors[f]);
                values[c | bit] = residue_add_product(modulus, down, up, factors[f | bit]);
            }
            UNROLL for (u32 c = 0; c < corners; c++) origin[offsets[c]] = values[c];
        }
    }
}

FN void run_pass(Workspace work, const Modulus *modulus, Pass pass, GLOBAL const u32 *choices)
{
    choices += pass.first_choice;
    if (pass.kind == STEP_ADD)
        run_add(work, pass);
    else if (pass.kind == STEP_REMOVE)
        run_remove(work, modulus, pass, choices);
    else if (pass.steps == 1)
        run_replace(work, modulus, pass, choices, 1);
    else if (pass.steps == 2)
        run_replace(work, modulus, pass, choices, 2);
    else
        run_replace(work, modulus, pass, choices, MAX_FUSED);
}

/* After the last pass: fills values[first], and up to POINTS - 1 after it. */
FN void finish_points(GLOBAL u64 *values, Workspace work, const Modulus *modulus, Job job,
                      u32 first)
{
    for (u32 lane = 0; lane < POINTS && first + lane < job.point_count; lane++)
        values[first + lane] = residue_lane(modulus, work.state[0], (int)lane);
}

#endif

/* The passes of a sweep, at POINTS points at once. */
#ifndef ISING_KERNELS_EVALUATE_H
#define ISING_KERNELS_EVALUATE_H

#include "ising/kernels/pfaffian.h"

/* Goes through the subsets of a pass's controls, with their rows of code. `row_bits` are those that
 * change in the number of a row. */
#define FOR_ROWS(control, row, pass, code, row_bits)                                               \
    for (GLOBAL const u32 *row = code; row; row = 0)                                               \
        for (u32 control = 0, number_ = 0, more_ = 1; more_;                                       \
             more_ = control = (control - (pass).controls) & (pass).controls,                      \
                 number_ = (number_ - (row_bits)) & (row_bits),                                    \
                 row = (code) + number_ * (pass).row_length)

/* The lowest bits of a mask whose subsets have evenly spaced addresses. */
FN u32 lowest_run(u32 mask)
{
    u32 low = mask & (0 - mask);

    return mask & ~(mask + low) &
           (low < 1U << GAP_BITS       ? (1U << GAP_BITS) - 1
            : low < 1U << 2 * GAP_BITS ? (1U << 2 * GAP_BITS) - 1
                                       : ~0U);
}

/* Goes through the elements at `index` plus each subset of `mask`, in ascending order. */
#define FOR_ELEMENTS(element, work, index, mask)                                                   \
    for (u64 run_ = lowest_run(mask), once_ = 1,                                                   \
             step_ = address_of(run_ ? run_ & (0 - run_) : 1) * (work).stride,                     \
             span_ = address_of(run_) * (work).stride;                                             \
         once_; once_ = 0)                                                                         \
        FOR_SUBSETS (outer_, (mask) & ~(u32)run_)                                                  \
            for (GLOBAL Residue *element = &STATE(work, address_of((index) | outer_)),             \
                                *last_ = element + span_;                                          \
                 element <= last_; element += step_)

/* The last two are constants at each call, so that the loops over corners unroll into registers. */
FN void run_replace(Workspace work, const Modulus *modulus, Pass pass, GLOBAL const u32 *code,
                    u32 row_bits, const u32 steps, const bool halved)
{
    const u32 corners = 1U << steps, factor_count = halved ? corners - 1 : steps * corners;
    u64 from[1 << MAX_FUSED], to[1 << MAX_FUSED];
    Factor factors[MAX_FUSED << MAX_FUSED];
    Residue values[1 << MAX_FUSED];

    from[0] = 0;
    UNROLL for (u32 step = 0; step < steps; step++) {
        UNROLL for (u32 c = 0; c < 1U << step; c++)
            from[c | 1U << step] = from[c] + address_of(pass.bits[step]) * work.stride;
    }
    FOR_ROWS (control, row, pass, code, row_bits) {
        UNROLL for (u32 f = 0; f < factor_count; f++)
            factors[f] = FACTOR(work, row[f]);
        UNROLL for (u32 c = 0; c < corners; c++)
            to[c] = halved ? row[factor_count + c] * work.stride : from[c];
        FOR_ELEMENTS (origin, work, control, pass.others) {

            UNROLL for (u32 c = 0; c < corners; c++)
                values[c] = origin[from[c]];
            UNROLL for (u32 n = 0; n < steps * corners; n++) {
                u32 bit = 1U << n / corners, c = n % corners;

                if (c & bit)
                    continue;
                Residue down = values[c], up = values[c | bit];
                u32 last = halved ? bit - 1 + (c & (bit - 1)) : n | bit;

                values[c] = halved ? down + up : residue_add_product(modulus, down, up, factors[n]);
                values[c | bit] = residue_add_product(modulus, down, up, factors[last]);
            }
            UNROLL for (u32 c = 0; c < corners; c++)
                origin[to[c]] = halved && c == 0 ? residue_reduce(modulus, values[c])
                                                 : residue_settle(modulus, values[c]);
        }
    }
}

FN void run_fused(Workspace work, const Modulus *modulus, Pass pass, GLOBAL const u32 *code,
                  u32 row_bits, const bool halved)
{
    if (pass.steps == 1)
        run_replace(work, modulus, pass, code, row_bits, 1, halved);
    else if (pass.steps == 2)
        run_replace(work, modulus, pass, code, row_bits, 2, halved);
    else
        run_replace(work, modulus, pass, code, row_bits, MAX_FUSED, halved);
}

FN void run_add(Workspace work, Pass pass)
{
    u64 up = address_of(pass.bits[0]) * work.stride;

    FOR_ELEMENTS (down, work, 0, pass.others)
        down[up] = *down;
}

FN void run_remove(Workspace work, const Modulus *modulus, Pass pass, GLOBAL const u32 *code,
                   u32 row_bits)
{
    u64 up = address_of(pass.bits[0]) * work.stride;

    FOR_ROWS (control, row, pass, code, row_bits) {
        Factor factor = FACTOR(work, *row);

        FOR_ELEMENTS (down, work, control, pass.others)
            *down = residue_settle(modulus, residue_add_product(modulus, *down, down[up], factor));
    }
}

/* Nearly all its bits are controls, so they make the inner loop. */
FN void run_scale(Workspace work, const Modulus *modulus, Pass pass, GLOBAL const u32 *code,
                  u32 row_bits)
{
    FOR_SUBSETS (other, pass.others) {
        u32 row = 0;

        FOR_ELEMENTS (element, work, other, pass.controls) {
            *element = residue_times(modulus, *element, FACTOR(work, code[row]));
            row = (row - row_bits) & row_bits;
        }
    }
}

/* Does the part of a pass in which the bits of `fixed` are as in `index`. */
FN void run_pass(Workspace work, const Modulus *modulus, Pass pass, GLOBAL const u32 *code,
                 u32 fixed, u32 index)
{
    u32 row_bits = compress(~fixed, pass.controls);

    code += pass.first_word + compress(index, pass.controls) * pass.row_length;
    work.state = &STATE(work, address_of(index));
    pass.controls &= ~fixed;
    pass.others &= ~fixed;
    switch (pass.kind) {
    case PASS_ADD: run_add(work, pass); break;
    case PASS_REMOVE: run_remove(work, modulus, pass, code, row_bits); break;
    case PASS_SCALE: run_scale(work, modulus, pass, code, row_bits); break;
    case PASS_REPLACE: run_fused(work, modulus, pass, code, row_bits, false); break;
    case PASS_HALVED: run_fused(work, modulus, pass, code, row_bits, true); break;
    default: run_pfaffian(work, modulus, code);
    }
}

#endif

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

/* The number of the butterfly that starts at this corner, among those of its step. */
FN u32 butterfly_at(u32 corner, u32 bit)
{
    return (corner & (bit - 1)) | (corner >> 1 & ~(bit - 1));
}

/* The last two are constants at each call, so that the loops over corners unroll into registers. */
FN void run_replace(Workspace work, const Modulus *modulus, Pass pass, GLOBAL const u32 *code,
                    u32 row_bits, const u32 steps, const bool halved)
{
    const u32 corners = 1U << steps, per_step = halved ? corners / 2 : corners;
    u64 from[1 << MAX_FUSED], to[1 << MAX_FUSED];
    Factor factors[MAX_FUSED << MAX_FUSED];
    Residue values[1 << MAX_FUSED];

    from[0] = 0;
    UNROLL for (u32 step = 0; step < steps; step++) UNROLL for (u32 c = 0; c < 1U << step; c++)
        from[c | 1U << step] = from[c] + address_of(pass.bits[step]) * work.stride;
    FOR_ROWS (control, row, pass, code, row_bits) {
        UNROLL for (u32 f = 0; f < steps * per_step; f++) factors[f] = FACTOR(work, row[f]);
        UNROLL for (u32 c = 0; c < corners; c++) to[c] =
            halved ? row[steps * per_step + c] * work.stride : from[c];
        FOR_SUBSETS (other, pass.others) {
            GLOBAL Residue *origin = &STATE(work, address_of(control | other));

            UNROLL for (u32 c = 0; c < corners; c++) values[c] = origin[from[c]];
            UNROLL for (u32 n = 0; n < steps * corners; n++)
            {
                u32 step = n / corners, bit = 1U << step, c = n % corners;

                if (c & bit)
                    continue;
                Residue down = values[c], up = values[c | bit];
                u32 last = halved ? step * per_step + butterfly_at(c, bit) : n | bit;

                values[c] = halved ? down + up : residue_add_product(modulus, down, up, factors[n]);
                values[c | bit] = residue_add_product(modulus, down, up, factors[last]);
            }
            UNROLL for (u32 c = 0; c < corners; c++) origin[to[c]] =
                halved && c == 0 ? residue_reduce(modulus, values[c])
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
    FOR_SUBSETS (index, pass.others)
        STATE(work, address_of(index | pass.bits[0])) = STATE(work, address_of(index));
}

FN void run_remove(Workspace work, const Modulus *modulus, Pass pass, GLOBAL const u32 *code,
                   u32 row_bits)
{
    u64 up = address_of(pass.bits[0]) * work.stride;

    FOR_ROWS (control, row, pass, code, row_bits) {
        Factor factor = FACTOR(work, *row);

        FOR_SUBSETS (other, pass.others) {
            GLOBAL Residue *down = &STATE(work, address_of(control | other));

            *down = residue_settle(modulus, residue_add_product(modulus, *down, down[up], factor));
        }
    }
}

/* Nearly all its bits are controls, so they make the inner loop. */
FN void run_scale(Workspace work, const Modulus *modulus, Pass pass, GLOBAL const u32 *code,
                  u32 row_bits)
{
    pass.row_length = 1;
    FOR_SUBSETS (other, pass.others) {
        FOR_ROWS (control, row, pass, code, row_bits) {
            GLOBAL Residue *element = &STATE(work, address_of(control | other));

            *element = residue_times(modulus, *element, FACTOR(work, *row));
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

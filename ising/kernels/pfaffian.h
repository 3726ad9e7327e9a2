/* The Pfaffian of a sparse matrix whose elimination has been planned. Its code is
 *
 *   the number of addresses in use, and of entries
 *   for each entry: its address and factors c, a and b; it starts as c (1 + a) (1 + b)
 *   rounds of independent pivots, which share one inversion, and then a 0
 *
 * A round is its number of pivots and their addresses, and then, for each from last to first:
 *
 *   the lengths of its two rows, and the addresses of the first
 *   for each entry of the second: its address, and an update for each entry of the first
 *
 * An update is twice an address, plus one if the product is to be subtracted there. Entries are
 * left as zero when they have been used, so that their addresses can be used again. */
#ifndef ISING_KERNELS_PFAFFIAN_H
#define ISING_KERNELS_PFAFFIAN_H

#include "ising/kernels/workspace.h"

/* By Euclid's method; 0 for 0. */
FN u64 invert_modulo(u64 a, u64 prime)
{
    i64 before = 0, now = 1;

    for (u64 b = prime; a != 0;) {
        u64 quotient = b / a, rest = b - quotient * a;
        i64 next = before - (i64)quotient * now;

        b = a;
        a = rest;
        before = now;
        now = next;
    }
    return (u64)before + (before < 0 ? prime : 0);
}

/* The lanes share one inversion too. */
FN Residue residue_invert(const Modulus *modulus, Residue a)
{
    u64 values[POINTS], inverses[POINTS], product = 1;

    for (int lane = 0; lane < POINTS; lane++) {
        values[lane] = residue_lane(modulus, a, lane);
        inverses[lane] = product;
        product = multiply_modulo(product, values[lane], modulus->prime);
    }
    product = invert_modulo(product, modulus->prime);
    for (int lane = POINTS; lane-- > 0;) {
        inverses[lane] = multiply_modulo(inverses[lane], product, modulus->prime);
        product = multiply_modulo(product, values[lane], modulus->prime);
    }
    return residue_of(inverses);
}

FN Residue take_entry(Workspace work, u32 address)
{
    Residue entry = STATE(work, address);

    STATE(work, address) = residue_splat(0);
    return entry;
}

FN GLOBAL const u32 *fill_matrix(Workspace work, const Modulus *modulus, GLOBAL const u32 *code)
{
    u32 addresses = *code++;

    for (u32 a = AT_NOWHERE; a < addresses; a++)
        STATE(work, a) = residue_splat(0);
    for (u32 left = *code++; left > 0; left--, code += 4) {
        Residue entry = FACTOR(work, code[1]).value;

        entry = residue_add_product(modulus, entry, entry, FACTOR(work, code[2]));
        entry = residue_add_product(modulus, entry, entry, FACTOR(work, code[3]));
        STATE(work, code[0]) = residue_settle(modulus, entry);
    }
    return code;
}

FN GLOBAL const u32 *eliminate(Workspace work, const Modulus *modulus, Factor inverse,
                               GLOBAL const u32 *code)
{
    u32 first_length = code[0], second_length = code[1];
    Factor negated =
        factor_of(modulus, residue_times(modulus, inverse.value, FACTOR(work, FACTOR_MINUS_ONE)));

    code += 2;
    for (u32 n = 0; n < first_length; n++) {
        Residue entry = take_entry(work, *code++);

        STATE(work, AT_ROW + 2 * n) = residue_times(modulus, entry, inverse);
        STATE(work, AT_ROW + 2 * n + 1) = residue_times(modulus, entry, negated);
    }
    for (u32 k = 0; k < second_length; k++) {
        Factor t = factor_of(modulus, take_entry(work, *code++));

        for (u64 n = 0; n < first_length; n++) {
            u64 update = *code++;
            Residue part = STATE(work, AT_ROW + 2 * n + (update & 1));

            STATE(work, update >> 1) = residue_settle(
                modulus, residue_add_product(modulus, STATE(work, update >> 1), part, t));
        }
    }
    return code;
}

/* The product of the pivots. If one is zero in any lane, so is the result in all. */
FN void run_pfaffian(Workspace work, const Modulus *modulus, GLOBAL const u32 *code)
{
    code = fill_matrix(work, modulus, code);
    for (u32 count = *code++; count > 0; count = *code++) {
        GLOBAL const u32 *pivots = code;
        Residue product = residue_splat(1);

        for (u32 n = 0; n < count; n++) {
            STATE(work, AT_PRODUCTS + n) = product;
            product = residue_times(modulus, product, factor_of(modulus, STATE(work, *code++)));
        }
        Factor inverse = factor_of(modulus, residue_invert(modulus, product));

        STATE(work, AT_RESULT) =
            residue_times(modulus, STATE(work, AT_RESULT), factor_of(modulus, product));
        for (u32 n = count; n-- > 0;) {
            Residue own = residue_times(modulus, STATE(work, AT_PRODUCTS + n), inverse);

            inverse =
                factor_of(modulus, residue_times(modulus, take_entry(work, pivots[n]), inverse));
            code = eliminate(work, modulus, factor_of(modulus, own), code);
        }
        /* This has come back to 1, unless the inversion failed. */
        STATE(work, AT_RESULT) = residue_times(modulus, STATE(work, AT_RESULT), inverse);
    }
}

#endif

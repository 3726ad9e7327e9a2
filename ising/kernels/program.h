/* The form in which devices compute a generating polynomial at a point: a list of factors, each the
 * product of two earlier ones, and then passes over an array. The result is its first element. */
#ifndef ISING_KERNELS_PROGRAM_H
#define ISING_KERNELS_PROGRAM_H

#include <skein/dialect.h>

/* Every subset of the bits of mask, in ascending order. Bit 31 must be clear. */
#define FOR_SUBSETS(subset, mask)                                                                  \
    for (u32 subset = 0, more_##subset = 1; more_##subset;                                         \
         more_##subset = subset = (subset - (mask)) & (mask))

/* The bits of `value` that the mask picks, moved together. */
FN u32 compress(u32 value, u32 mask)
{
    u32 packed = 0;

    for (u32 bit = 1; mask; mask &= mask - 1, bit <<= 1)
        packed |= value & mask & (0 - mask) ? bit : 0;
    return packed;
}

/* Where the array keeps a state of the frontier. The gaps keep elements that are a power of two
 * apart out of one set of the cache. Addresses of disjoint bits add up. */
#define GAP_BITS 6
FN u32 address_of(u32 index)
{
    return index + (index >> GAP_BITS) + (index >> 2 * GAP_BITS);
}

/* The factors that are given. The first three depend on the point. */
enum { FACTOR_X, FACTOR_OVER_X, FACTOR_Y, FACTOR_ZERO, FACTOR_ONE, FACTOR_MINUS_ONE, SEEDS };
#define COORDINATES FACTOR_ZERO

typedef struct {
    u32 left, right;
} Recipe;

/* With `down` and `up` the two elements that differ in a step's bit, and t and u factors: */
typedef enum {
    PASS_ADD,     /* up = down */
    PASS_REMOVE,  /* down + t up */
    PASS_REPLACE, /* down + t up, and down + u up */
    PASS_HALVED,  /* down + up, and down + t up */
    PASS_SCALE,   /* each element times t */
    PASS_PFAFFIAN /* as in pfaffian.h */
} PassKind;

/* Replacements that one pass over the array does together, in registers. */
#define MAX_FUSED 3

/* Each subset of `controls` has `row_length` words of the program's code: the factors of each step
 * in turn and, for PASS_HALVED, the address that each result belongs at. They hold for every subset
 * of `others`. */
typedef struct {
    u32 kind;
    u32 steps;
    u32 bits[MAX_FUSED];
    u32 controls, others;
    u32 first_word, row_length;
} Pass;

/* Of a Pfaffian: the pivots in a round, and the entries in a row. */
#define MAX_PIVOTS 256
#define MAX_ROW 512

/* The addresses before its matrix. Updates of the diagonal go to the second. */
enum {
    AT_RESULT,
    AT_NOWHERE,
    AT_PRODUCTS,
    AT_ROW = AT_PRODUCTS + MAX_PIVOTS,
    AT_MATRIX = AT_ROW + 2 * MAX_ROW
};

#endif

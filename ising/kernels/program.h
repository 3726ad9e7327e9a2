/* A sweep in the form that devices run. ising/sweep.h says what the steps compute. */
#ifndef ISING_KERNELS_PROGRAM_H
#define ISING_KERNELS_PROGRAM_H

#include <skein/dialect.h>

/* Every subset of the bits of mask, in ascending order. Bit 31 must be clear. */
#define FOR_SUBSETS(subset, mask)                                                                  \
    for (u32 subset = 0, more_##subset = 1; more_##subset;                                         \
         more_##subset = subset = (subset - (mask)) & (mask))

typedef enum {
    STEP_ADD,     /* a site joins the frontier: the array doubles */
    STEP_REPLACE, /* a site is summed out and a new neighbour takes its bit */
    STEP_REMOVE   /* a site is summed out: the array halves */
} StepKind;

/* Replacements that one pass over the array does together, in registers. */
#define MAX_FUSED 3

/* For each subset of `controls` in turn, a pass reads from the program's list of choices which
 * factor to use for each element that each of its steps writes, and applies them for every subset
 * of `others`. */
typedef struct {
    u32 kind;
    u32 steps;
    u32 bits[MAX_FUSED];
    u32 controls, others;
    u32 first_choice;
} Pass;

/* The points are x = w^i and y = z^j, for roots of unity w and z modulo one prime. */
typedef struct {
    u64 prime;
    u32 x_order, point_count; /* point number j * x_order + i */
    u32 pass_count, factor_count;
} Job;

#endif

/* The sum over all states as a list of steps on an array with one element per state of the
 * frontier, each frontier site owning one bit of the index.
 *
 * With n = (s + 1) / 2, the energy is E = base + unit * k, where
 * k = sum of a_u n_u + sum of b_uv n_u n_v. Summing out site u is
 *
 *     new[rest] = old[rest, n_u = 0] + y x^(a_u + sum of b_uv n_v) old[rest, n_u = 1]
 *
 * and after the last site the one element left is the sum of G(k, m) x^k y^m, m spins being up. */
#ifndef ISING_SWEEP_H
#define ISING_SWEEP_H

#include "ising/kernels/program.h"
#include "ising/order.h"

/* An index has this many bits at most. */
enum { SWEEP_MAX_WIDTH = 30 };

typedef struct {
    StepKind kind;
    u32 bit;                       /* of the site that joins or leaves, as a mask */
    u32 others;                    /* the other bits in use */
    u32 controls;                  /* those of them that belong to its neighbours */
    int64_t own;                   /* a_u */
    int64_t with[SWEEP_MAX_WIDTH]; /* b_uv by the bit of v; its own bit is its successor's */
} Step;

typedef struct {
    GArray *steps;
    int width;
    int64_t base, unit;
    /* With m spins up, k = m * offset modulo stride. A stride of 0 makes that an equality. */
    int64_t offset, stride;
} Sweep;

/* The order's width must be at most SWEEP_MAX_WIDTH. */
void sweep_init(Sweep *sweep, const Instance *instance, const Order *order);
void sweep_clear(Sweep *sweep);

/* The power of x that a step applies to reach element `index` of its result. */
int64_t step_exponent(const Step *step, u32 index);

/* The least and the greatest k of any state, from the same steps with (min, +) for (+, *). */
void sweep_bounds(int64_t *low, int64_t *high, const Sweep *sweep);

#endif

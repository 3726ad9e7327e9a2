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

typedef enum {
    STEP_ADD,     /* a site joins the frontier: the array doubles */
    STEP_REPLACE, /* a site is summed out and a new neighbour takes its bit */
    STEP_REMOVE   /* a site is summed out: the array halves */
} StepKind;

typedef struct {
    StepKind kind;
    int site;                      /* that is summed out */
    u32 bit;                       /* of the site that joins or leaves, as a mask */
    u32 others;                    /* the other bits in use */
    u32 controls;                  /* those of them that belong to its neighbours */
    int64_t own;                   /* a_u */
    int64_t with[SWEEP_MAX_WIDTH]; /* b_uv by the bit of v; its own bit is its successor's */
} Step;

typedef struct {
    int64_t base, unit;
    /* With m spins up, k = m * offset modulo stride. A stride of 0 makes that an equality. */
    int64_t offset, stride;
} Scale;

Scale scale_of(const IsingInstance *instance);

typedef struct {
    GArray *steps;
    int width;
    double cost; /* as in Order */
    Scale scale;
} Sweep;

#define STEP(sweep, number) (&g_array_index((sweep)->steps, Step, number))

/* `uses` is as for order_init. The sweep must be cleared even if the instance is too wide for
 * `element_bytes` for each state of the frontier. */
bool sweep_init(Sweep *sweep, const IsingInstance *instance, double uses, double element_bytes,
                GError **error);
void sweep_clear(Sweep *sweep);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sweep, sweep_clear)

/* The power of x that a step applies to reach element `index` of its result. */
int64_t step_exponent(const Step *step, u32 index);

/* The step's own bit, if its result has that bit. */
static inline u32 step_results(const Step *step)
{
    return step->kind == STEP_REMOVE ? 0 : step->bit;
}

#endif

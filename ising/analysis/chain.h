/* The Boltzmann distribution as a chain of choices. Going through a sweep backwards, the spin that
 * a step summed out depends only on the frontier after that step. */
#ifndef ISING_ANALYSIS_CHAIN_H
#define ISING_ANALYSIS_CHAIN_H

#include "ising/sweep.h"

typedef struct {
    const Sweep *sweep;
    double unit;  /* of k, as an energy */
    double **up;  /* the chance of up, by step, by its other bits and by any successor's */
    void *levels; /* room for the sweep */
} Chain;

/* How many chains fit, with this much besides for each; 0 with an error. */
int chains_that_fit(const Sweep *sweep, double extra_bytes, int wanted, GError **error);

void chain_init(Chain *chain, const Sweep *sweep, int decimals);
void chain_clear(Chain *chain);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Chain, chain_clear)

void chain_fill(Chain *chain, double temperature, double field);

void chain_sample(int8_t *state, const Chain *chain, GRand *random);

#endif

/* Upper bounds on the counts, which say where a table is zero and how many primes it needs
 * elsewhere. At any positive x and y, G(k, m) x^k y^m is at most the whole polynomial. */
#ifndef ISING_COUNT_BOUNDS_H
#define ISING_COUNT_BOUNDS_H

#include "ising/sweep.h"

/* log2 G(k, m) <= height - per_k k - per_up m */
typedef struct {
    double per_k, per_up, height;
} Plane;

/* About `count` planes with no height yet. If `symmetric`, they are for m of N / 2 or more. */
GArray *planes_new(const IsingInstance *instance, int count, bool energy_only, bool symmetric);

/* These give them heights. This one is no bound, but near the tight one and quick. */
void estimate_heights(GArray *planes, const IsingInstance *instance);

/* Looser, and only for G(E) without fields. */
void bound_by_forests(GArray *planes, const IsingInstance *instance);

/* Tight; each plane costs about as much as two points. False if there is no memory. */
bool bound_by_sweep(GArray *planes, const Sweep *sweep, const SkeinDevice *device);

#endif

/* The points and primes that determine the generating polynomial.
 *
 * x and y run over roots of unity, so powers wrap around: the polynomial is recovered modulo
 * x^x_order - 1, with x_order just large enough that no two energies at one M meet. */
#ifndef ISING_GRID_H
#define ISING_GRID_H

#include "ising/sweep.h"

/* Primes lie just below 2^PRIME_BITS, and are 1 modulo both orders. */
enum { PRIME_BITS = 50, GRID_MAX_POINTS = 1 << 30 };

typedef struct {
    int64_t low, high; /* of k */
    int64_t x_order;
    int y_order; /* spins + 1 */
    /* Without fields, flipping every spin maps y to 1/y, and about half the rows suffice. */
    bool symmetric;
    int rows;
    int prime_count;
} Grid;

/* Takes as long as one sweep at one point. */
void grid_init(Grid *grid, const Instance *instance, const Sweep *sweep);

/* A guess at grid_points that needs no sweep. */
double grid_guess_points(const Instance *instance);

/* Over all primes. */
double grid_points(const Grid *grid);

#endif

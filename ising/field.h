/* A prime field with the roots of unity of a grid, and the values of the polynomial in it. */
#ifndef ISING_FIELD_H
#define ISING_FIELD_H

#include "ising/grid.h"

typedef struct {
    u64 prime;
    u64 *x_powers, *y_powers; /* every power of each root */
    u64 *values;              /* [row][power of x] */
} Field;

/* One field for each of the grid's primes. The grid may have GRID_MAX_POINTS points at most. */
Field *fields_new(const Grid *grid);
void fields_free(Field *fields, const Grid *grid);

#endif

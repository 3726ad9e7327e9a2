#include "ising/grid.h"

#include <flint/ulong_extras.h>
#include <math.h>

/* No count exceeds C(N, N/2), and the search for primes stays above 2^(PRIME_BITS - 0.05). */
static int primes_needed(int spins)
{
    int half = spins / 2;
    double bits = (lgamma(spins + 1) - lgamma(half + 1) - lgamma(spins - half + 1)) / M_LN2;

    return (int)(bits / (PRIME_BITS - 0.05)) + 1;
}

void grid_init(Grid *grid, const Instance *instance, const Sweep *sweep)
{
    *grid = (Grid){.x_order = 1,
                   .y_order = instance->spins + 1,
                   .symmetric = true,
                   .prime_count = primes_needed(instance->spins)};
    sweep_bounds(&grid->low, &grid->high, sweep);
    if (sweep->stride != 0) {
        grid->x_order = (grid->high - grid->low) / sweep->stride + 1;
        while (n_gcd(grid->x_order, sweep->stride) != 1)
            grid->x_order++;
    }
    for (int site = 0; site < instance->spins; site++)
        grid->symmetric &= instance->fields[site] == 0;
    grid->rows = grid->symmetric ? grid->y_order / 2 + 1 : grid->y_order;
}

double grid_guess_points(const Instance *instance)
{
    double bond_ends = 0;

    for (int site = 0; site < instance->spins; site++)
        bond_ends += instance->neighbours[site]->len;
    return bond_ends / 2 * instance->spins / 2 * primes_needed(instance->spins);
}

double grid_points(const Grid *grid)
{
    return (double)grid->x_order * grid->rows * grid->prime_count;
}

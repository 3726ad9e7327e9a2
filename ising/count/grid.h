/* The primes, and for each the coefficients that it has to determine.
 *
 * A row holds the counts of one m, or all of them for G(E). The first prime's window in it is where
 * they may be above 0, and each later prime's is where they may reach the product of those before.
 * A prime needs as many points as its windows have coefficients. */
#ifndef ISING_COUNT_GRID_H
#define ISING_COUNT_GRID_H

#include "ising/count/bounds.h"

/* `length` values of k, a stride apart. */
typedef struct {
    int row;
    int64_t first, length;
} Window;

typedef struct {
    u64 prime;
    Window *windows; /* one for each row, the longest first */
    double points;
} Layer;

typedef struct {
    int spins, rows;
    Scale scale; /* with a stride above 0 */
    bool energy_only;
    /* Without fields, flipping every spin maps m to N - m, and row r stands for both r and N - r.
     */
    bool symmetric;
    /* If the graph is bipartite as well, G(E) = G(-E), and half of the points give the others. */
    bool mirrored;
    GArray *layers;
    double points, cells; /* over all layers; in the windows of the first */
} Grid;

#define LAYER(grid, number) (&g_array_index((grid)->layers, Layer, number))

/* With no layers. */
void grid_init(Grid *grid, const IsingInstance *instance, bool energy_only);
void grid_clear(Grid *grid);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Grid, grid_clear)

/* Replaces the layers. */
void grid_fit(Grid *grid, const IsingInstance *instance, const GArray *planes);

/* The points that a window needs. */
int64_t grid_row_points(const Grid *grid, const Window *window);

#endif

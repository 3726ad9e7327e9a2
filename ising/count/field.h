/* The points of one layer, and the values of the polynomial there.
 *
 * Point i of line j is x = rho^(2 i + 1) and y = zeta^(2 j), for arbitrary rho and zeta. Line j has
 * as many points as the layer's window number j needs. */
#ifndef ISING_COUNT_FIELD_H
#define ISING_COUNT_FIELD_H

#include "ising/count/grid.h"
#include "ising/count/modular.h"

typedef struct {
    nmod_t modulus;
    u64 rho, zeta;
    int lines;
    int64_t *starts;        /* the number of each line's first point, and then of all points */
    u64 *xs, *over_xs, *ys; /* by i and j */
    u64 *values;
} Field;

/* Each attempt has other points. */
void field_init(Field *field, const Grid *grid, const Layer *layer, int attempt);
void field_clear(Field *field);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Field, field_clear)

static inline int64_t field_points(const Field *field)
{
    return field->starts[field->lines];
}

/* A row of COORDINATES for each of these points. Those beyond the last repeat it. */
void field_coordinates(u64 *coordinates, const Field *field, int64_t first, int64_t count);

#endif

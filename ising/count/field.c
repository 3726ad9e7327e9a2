#include "ising/count/field.h"

void field_init(Field *field, const Grid *grid, const Layer *layer, int attempt)
{
    nmod_t modulus;

    nmod_init(&modulus, layer->prime);
    *field = (Field){.modulus = modulus,
                     .rho = 0x9E3779B97F4A + attempt,
                     .zeta = 0xB7E151628AED,
                     .starts = g_new0(int64_t, grid->rows + 1)};
    for (int j = 0; j < grid->rows && layer->windows[j].length > 0; j = ++field->lines)
        field->starts[j + 1] = field->starts[j] + grid_row_points(grid, &layer->windows[j]);
    field->xs = powers_new(field->rho, power_of(field->rho, 2, modulus), field->starts[1], modulus);
    field->over_xs = powers_new(power_of(field->rho, -1, modulus),
                                power_of(field->rho, -2, modulus), field->starts[1], modulus);
    field->ys = powers_new(1, power_of(field->zeta, 2, modulus), field->lines, modulus);
    field->values = g_new(u64, field_points(field));
}

void field_clear(Field *field)
{
    g_free(field->starts);
    g_free(field->xs);
    g_free(field->over_xs);
    g_free(field->ys);
    g_free(field->values);
}

void field_coordinates(u64 *coordinates, const Field *field, int64_t first, int64_t count)
{
    int line = 0;

    for (int step = 1 << g_bit_storage(field->lines); step > 0; step /= 2)
        if (line + step < field->lines && field->starts[line + step] <= first)
            line += step;
    for (int64_t n = first; n < first + count; n++, coordinates += COORDINATES) {
        int64_t point = MIN(n, field_points(field) - 1);

        line += point == field->starts[line + 1];
        coordinates[FACTOR_X] = field->xs[point - field->starts[line]];
        coordinates[FACTOR_OVER_X] = field->over_xs[point - field->starts[line]];
        coordinates[FACTOR_Y] = field->ys[line];
    }
}

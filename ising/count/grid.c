#include "ising/count/grid.h"

#include "ising/kernels/residue.h"

#include <flint/ulong_extras.h>

static void layer_clear(void *layer)
{
    g_free(((Layer *)layer)->windows);
}

void grid_init(Grid *grid, const IsingInstance *instance, bool energy_only)
{
    g_autofree int8_t *signs = g_new(int8_t, instance->spins);
    bool no_fields = !has_fields(instance);

    *grid = (Grid){.spins = instance->spins,
                   .rows = energy_only ? 1 : instance->spins / (1 + no_fields) + 1,
                   .scale = scale_of(instance),
                   .energy_only = energy_only,
                   .symmetric = no_fields && !energy_only,
                   .mirrored = no_fields && energy_only && find_sublattices(signs, instance),
                   .layers = g_array_new(FALSE, FALSE, sizeof(Layer))};
    g_array_set_clear_func(grid->layers, layer_clear);
    if (energy_only)
        grid->scale.stride = (int64_t)n_gcd(grid->scale.stride, ABS(grid->scale.offset));
    /* Any stride is right for rows of one k, and a long one keeps their windows short. */
    if (grid->scale.stride == 0)
        grid->scale.stride = 4 * instance->spins + 1;
}

void grid_clear(Grid *grid)
{
    g_clear_pointer(&grid->layers, g_array_unref);
}

/* Every number but 0, 1 and -1 has a huge order modulo a prime p whose (p - 1) / 2 is prime. */
static u64 safe_prime_below(u64 limit)
{
    u64 candidate = limit / 12 * 12 - 1;

    while (!n_is_probabprime(candidate / 2) || !n_is_prime(candidate))
        candidate -= 12;
    return candidate;
}

static double log2_row_total(const Grid *grid, int up)
{
    int n = grid->spins, sign;

    if (grid->energy_only)
        return n;
    return (lgamma_r(n + 1, &sign) - lgamma_r(up + 1, &sign) - lgamma_r(n - up + 1, &sign)) / M_LN2;
}

/* Where a row's counts may be 2^bits or more. No |E| exceeds `strength`. */
static Window find_window(const Grid *grid, const GArray *planes, double strength, int row,
                          double bits)
{
    Scale scale = grid->scale;
    int up = grid->symmetric ? grid->spins - row : row;
    double low = (-strength - (double)scale.base) / (double)scale.unit;
    double high = (strength - (double)scale.base) / (double)scale.unit;

    bits -= 1e-6;
    for (guint p = 0; p < planes->len; p++) {
        Plane plane = g_array_index(planes, Plane, p);
        double edge = (plane.height - plane.per_up * up - bits) / plane.per_k;

        if (plane.per_k > 0)
            high = fmin(high, edge);
        else if (plane.per_k < 0)
            low = fmax(low, edge);
    }
    if (log2_row_total(grid, up) < bits || low > high)
        return (Window){row, 0, 0};
    int64_t first = (int64_t)ceil(low), last = (int64_t)floor(high);

    first += ((up * scale.offset - first) % scale.stride + scale.stride) % scale.stride;
    return (Window){row, first, first > last ? 0 : (last - first) / scale.stride + 1};
}

static int compare_lengths(const void *left, const void *right)
{
    const Window *a = left, *b = right;

    return a->length != b->length ? (a->length < b->length ? 1 : -1) : a->row - b->row;
}

void grid_fit(Grid *grid, const IsingInstance *instance, const GArray *planes)
{
    Layer layer = {.prime = (u64)1 << PRIME_BITS};
    double strength = total_strength(instance) * (1 + 1e-12);

    g_array_set_size(grid->layers, 0);
    grid->points = grid->cells = 0;
    for (double bits = 0;; bits += log2((double)layer.prime)) {
        layer = (Layer){safe_prime_below(layer.prime), g_new(Window, grid->rows), 0};
        for (int row = 0; row < grid->rows; row++) {
            layer.windows[row] = find_window(grid, planes, strength, row, bits);
            layer.points += (double)grid_row_points(grid, &layer.windows[row]);
            grid->cells += bits == 0 ? (double)layer.windows[row].length : 0;
        }
        qsort(layer.windows, grid->rows, sizeof(Window), compare_lengths);
        if (layer.points == 0 && bits > 0) {
            layer_clear(&layer);
            return;
        }
        g_array_append_val(grid->layers, layer);
        grid->points += layer.points;
    }
}

int64_t grid_row_points(const Grid *grid, const Window *window)
{
    return grid->mirrored ? (window->length + 1) / 2 : window->length;
}

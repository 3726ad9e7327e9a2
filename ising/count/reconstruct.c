/* At one x, the values on the lines are sums over rows, each row with a node of its own raised to
 * the line's number. Taking out one node after another leaves a triangular system, in which sum j
 * holds only rows j and later. The last row has the shortest window, so its points determine it; it
 * can then be evaluated at every x and taken out of the sums of the longer rows. */
#include "ising/count/reconstruct.h"

#include <string.h>

void counts_init(Counts *counts, const Grid *grid)
{
    *counts = (Counts){.grid = grid, .rows = g_new0(CountRow, grid->rows)};
    mpz_init_set_ui(counts->product, 1);
    for (int r = 0; r < grid->rows; r++) {
        Window window = LAYER(grid, 0)->windows[r];
        CountRow *row = &counts->rows[window.row];

        *row = (CountRow){window, g_new(mpz_t, window.length)};
        for (int64_t t = 0; t < window.length; t++)
            mpz_init(row->counts[t]);
    }
}

void counts_clear(Counts *counts)
{
    for (CountRow *row = counts->rows; row < counts->rows + counts->grid->rows; row++) {
        for (int64_t t = 0; t < row->window.length; t++)
            mpz_clear(row->counts[t]);
        g_free(row->counts);
    }
    g_free(counts->rows);
    mpz_clear(counts->product);
}

/* Rows are numbered as the layer's windows are. */
typedef struct {
    Counts *counts;
    const Grid *grid;
    const Window *windows;
    const Field *field;
    nmod_t modulus;
    Progression progression;
    int64_t length, first_i; /* of the longest window; the i of its first point */
    u64 *nodes;
    u64 *sums;  /* [i][row]: the triangular system, and as rows are solved their values */
    u64 *known; /* [row][i]: the values of the counts so far */
} Solver;

/* With symmetry the values are scaled so that the two powers of a row are a^j + a^-j, and its node
 * is a + 1/a. */
static u64 node_of(const Solver *s, int row)
{
    int64_t exponent = 2 * row - (s->grid->symmetric ? s->grid->spins : 0);
    u64 node = power_of(s->field->zeta, exponent, s->modulus);

    return s->grid->symmetric ? nmod_add(node, power_of(node, -1, s->modulus), s->modulus) : node;
}

/* As [i][line]. */
static u64 *gather_values(const Solver *s)
{
    const Field *field = s->field;
    Scale scale = s->grid->scale;
    u64 *values = g_new0(u64, (s->length + 1) * field->lines);
    u64 per_line = power_of(field->zeta, s->grid->symmetric ? -s->grid->spins : 0, s->modulus);

    for (u64 j = 0, factor = 1; (int)j < field->lines; j++) {
        for (int64_t i = 0; i < field->starts[j + 1] - field->starts[j]; i++)
            values[(i - s->first_i) * field->lines + j] =
                nmod_mul(field->values[field->starts[j] + i], factor, s->modulus);
        factor = nmod_mul(factor, per_line, s->modulus);
    }
    /* Point -1 - i is the inverse of point i. */
    for (int64_t i = 0; i < -s->first_i; i++)
        values[-1 - i - s->first_i] =
            nmod_mul(field->values[i],
                     power_of(field->xs[i], 2 * scale.base / scale.unit, s->modulus), s->modulus);
    return values;
}

/* `weights` combine the lines into one sum; this makes them those of the next, which lacks `node`.
 */
static void remove_node(u64 *weights, int count, u64 node, const Solver *s)
{
    g_autofree u64 *next = g_new0(u64, count + 1);

    for (int j = 0; j < count; j++) {
        next[j] = nmod_sub(next[j], nmod_mul(weights[j], node, s->modulus), s->modulus);
        next[j + 1] = nmod_add(next[j + 1], weights[j], s->modulus);
        if (s->grid->symmetric)
            next[ABS(j - 1)] = nmod_add(next[ABS(j - 1)], weights[j], s->modulus);
    }
    memcpy(weights, next, (count + 1) * sizeof *weights);
}

/* Fills the sums, and returns the weight of each row in each, as [sum][row]. */
static u64 *triangulate(Solver *s)
{
    int rows = s->grid->rows, lines = s->field->lines;
    g_autofree u64 *values = gather_values(s), *weights = g_new(u64, lines + 1);
    u64 *shares = g_new(u64, (size_t)(lines + 1) * rows);

    weights[0] = 1;
    for (int r = 0; r < rows; r++)
        shares[r] = s->grid->symmetric && 2 * s->windows[r].row != s->grid->spins ? 2 : 1;
    for (int j = 0; j < lines; j++) {
        for (int64_t i = 0; i < s->windows[j].length; i++)
            s->sums[i * rows + j] = dot_product(weights, values + i * lines, 1, j + 1, s->modulus);
        remove_node(weights, j + 1, s->nodes[j], s);
        for (int r = j + 1; r < rows; r++)
            shares[(j + 1) * rows + r] = nmod_mul(
                shares[j * rows + r], nmod_sub(s->nodes[r], s->nodes[j], s->modulus), s->modulus);
    }
    return shares;
}

/* These two bring a window's coefficients and values to and from the form that Progression takes.
 * `way` is 1 in the direction of evaluation, and -1 in that of interpolation. */
static void twist_coefficients(u64 *coefficients, Window window, int way, const Solver *s)
{
    u64 start = power_of(s->field->rho, way * (2 * s->first_i + 1), s->modulus);

    twist(coefficients, window.length, power_of(start, window.first, s->modulus),
          power_of(start, s->grid->scale.stride, s->modulus), s->modulus);
}

static void twist_values(u64 *values, int64_t first, int64_t end, Window window, int way,
                         const Solver *s)
{
    u64 ratio = power_of(s->field->rho, 2 * way * window.first, s->modulus);

    twist(values + first, end - first, power_of(ratio, first, s->modulus), ratio, s->modulus);
}

static void evaluate_known(void *context, int64_t r, int worker)
{
    const Solver *s = context;
    const CountRow *row = &s->counts->rows[s->windows[r].row];
    g_autofree u64 *coefficients = g_new(u64, row->window.length + 1);

    (void)worker;
    for (int64_t t = 0; t < row->window.length; t++)
        coefficients[t] = mpz_fdiv_ui(row->counts[t], s->modulus.n);
    twist_coefficients(coefficients, row->window, 1, s);
    progression_evaluate(s->known + r * s->length, 0, s->length, coefficients, row->window.length,
                         &s->progression);
    twist_values(s->known + r * s->length, 0, s->length, row->window, 1, s);
}

/* Adds the multiples of the product so far that change the counts by this much. */
static void add_digits(const Solver *s, Window window, u64 *changes)
{
    const CountRow *row = &s->counts->rows[window.row];
    mpz_t *counts = row->counts + (window.first - row->window.first) / s->grid->scale.stride;
    u64 inverse = power_of(mpz_fdiv_ui(s->counts->product, s->modulus.n), -1, s->modulus);

    twist_coefficients(changes, window, -1, s);
    for (int64_t t = 0; t < window.length; t++)
        mpz_addmul_ui(counts[t], s->counts->product, nmod_mul(changes[t], inverse, s->modulus));
}

static void solve_row(Solver *s, int r, const u64 *shares)
{
    Window window = s->windows[r];
    int rows = s->grid->rows;
    nmod_t modulus = s->modulus;
    g_autofree u64 *unknown = g_new(u64, s->length), *changes = g_new(u64, window.length);
    const u64 *known = s->known + r * s->length;
    u64 inverse = power_of(shares[r], -1, modulus);

    for (int64_t i = 0; i < window.length; i++) {
        u64 *sum = s->sums + i * rows + r;
        u64 later = dot_product(shares + r + 1, sum + 1, 1, rows - r - 1, modulus);

        *sum = nmod_mul(nmod_sub(*sum, later, modulus), inverse, modulus);
        unknown[i] = nmod_sub(*sum, known[i], modulus);
    }
    twist_values(unknown, 0, window.length, window, -1, s);
    progression_interpolate(changes, unknown, window.length, &s->progression);
    progression_evaluate(unknown, window.length, s->length, changes, window.length,
                         &s->progression);
    twist_values(unknown, window.length, s->length, window, 1, s);
    for (int64_t i = window.length; i < s->length; i++)
        s->sums[i * rows + r] = nmod_add(known[i], unknown[i], modulus);
    add_digits(s, window, changes);
}

void counts_refine(Counts *counts, const Layer *layer, const Field *field,
                   const SkeinDevice *device)
{
    const Grid *grid = counts->grid;
    int64_t rows = grid->rows, length = layer->windows[0].length;
    g_autofree u64 *nodes = g_new(u64, rows), *sums = g_new(u64, rows * length),
                   *known = g_new0(u64, rows * length);
    Solver s = {.counts = counts,
                .grid = grid,
                .windows = layer->windows,
                .field = field,
                .modulus = field->modulus,
                .length = length,
                .first_i = grid->mirrored ? -field_points(field) : 0,
                .nodes = nodes,
                .sums = sums,
                .known = known};

    progression_init(&s.progression, power_of(field->rho, 2 * grid->scale.stride, s.modulus),
                     LAYER(grid, 0)->windows[0].length, s.modulus);
    for (int r = 0; r < rows; r++)
        nodes[r] = node_of(&s, layer->windows[r].row);
    if (layer != LAYER(grid, 0))
        skein_launch(device, evaluate_known, &s, rows);
    for (int r = field->lines; r < rows; r++)
        for (int64_t i = 0; i < length; i++)
            sums[i * rows + r] = known[r * length + i];

    g_autofree u64 *shares = triangulate(&s);

    for (int r = field->lines; r-- > 0;)
        solve_row(&s, r, shares + r * rows);
    mpz_mul_ui(counts->product, counts->product, layer->prime);
    progression_clear(&s.progression);
}

void counts_to_table(IsingTable *table, Counts *counts)
{
    const Grid *grid = counts->grid;

    for (int up = 0; up < grid->rows; up++) {
        const CountRow *row = &counts->rows[up];
        int m = grid->energy_only ? 0 : 2 * up - grid->spins;

        for (int64_t t = 0; t < row->window.length; t++) {
            int64_t k = row->window.first + t * grid->scale.stride;
            int64_t energy = grid->scale.base + grid->scale.unit * k;

            if (mpz_sgn(row->counts[t]) == 0)
                continue;
            if (grid->symmetric && m != 0)
                mpz_set(table_append(table, energy, -m)->count, row->counts[t]);
            mpz_swap(table_append(table, energy, m)->count, row->counts[t]);
        }
    }
    table_sort(table);
}

/* The points are roots of unity, so interpolation along each axis is an inverse Fourier transform.
 * Bluestein's identity i k = C(i + k, 2) - C(i, 2) - C(k, 2) makes that one polynomial product,
 * whatever the length. */
#include "ising/reconstruct.h"

#include <flint/nmod_poly.h>
#include <flint/ulong_extras.h>
/* FLINT 3 no longer includes this through the others, and 2.8 lacks it. */
#if __has_include(<flint/nmod.h>)
#include <flint/nmod.h>
#endif

typedef struct {
    slong length;
    nmod_t modulus;
    ulong *chirp;   /* w^-C(i, 2), for i below 2 length - 1 */
    ulong *unchirp; /* w^C(i, 2), for i below length */
    ulong scale;    /* 1 / length */
} Transform;

static void transform_init(Transform *transform, const u64 *powers, slong length, u64 prime)
{
    *transform = (Transform){.length = length,
                             .chirp = g_new(ulong, 2 * length),
                             .unchirp = g_new(ulong, length),
                             .scale = n_invmod(length, prime)};
    nmod_init(&transform->modulus, prime);
    for (slong i = 0, pairs = 0; i < 2 * length - 1; pairs = (pairs + i++) % length) {
        transform->chirp[i] = powers[(length - pairs) % length];
        if (i < length)
            transform->unchirp[i] = powers[pairs];
    }
}

static void transform_clear(Transform *transform)
{
    g_free(transform->chirp);
    g_free(transform->unchirp);
}

/* Replaces the values at w^0, w^1, ... by the coefficients of the polynomial through them. */
static void interpolate(u64 *values, const Transform *transform)
{
    slong n = transform->length;
    nmod_t modulus = transform->modulus;
    g_autofree ulong *reversed = g_new(ulong, 4 * n);
    ulong *product = reversed + n;

    for (slong i = 0; i < n; i++)
        reversed[n - 1 - i] = nmod_mul(values[i], transform->unchirp[i], modulus);
    _nmod_poly_mul(product, transform->chirp, 2 * n - 1, reversed, n, modulus);
    for (slong k = 0; k < n; k++)
        values[k] = nmod_mul(nmod_mul(product[n - 1 + k], transform->unchirp[k], modulus),
                             transform->scale, modulus);
}

typedef struct {
    Table *table;
    Field *fields;
    const Grid *grid;
    const Sweep *sweep;
    Transform *along_x, *along_y; /* by field */
    mpz_t *basis;                 /* by field: 1 modulo its prime and 0 modulo the others */
    mpz_t modulus;
} Reconstruction;

static void interpolate_row(void *context, int64_t item, int worker)
{
    const Reconstruction *job = context;
    int64_t f = item / job->grid->rows, row = item % job->grid->rows;

    (void)worker;
    interpolate(job->fields[f].values + row * job->grid->x_order, &job->along_x[f]);
}

static void interpolate_column(void *context, int64_t item, int worker)
{
    const Reconstruction *job = context;
    const Grid *grid = job->grid;
    const Field *field = &job->fields[item / grid->x_order];
    const Transform *transform = &job->along_y[item / grid->x_order];
    u64 *top = field->values + item % grid->x_order;
    g_autofree u64 *column = g_new0(u64, grid->y_order);

    (void)worker;
    for (int j = 0; j < grid->y_order; j++) {
        int mirror = grid->y_order - j;

        /* F(1/y) = F(y) / y^N by symmetry, and y^(N + 1) = 1. */
        column[j] = j < grid->rows ? top[j * grid->x_order]
                                   : nmod_mul(top[mirror * grid->x_order], field->y_powers[mirror],
                                              transform->modulus);
    }
    interpolate(column, transform);
    for (int j = 0; j < grid->rows; j++)
        top[j * grid->x_order] = column[j];
}

/* Where each field keeps the coefficient of x^k y^up. */
static int64_t coefficient_index(const Grid *grid, int64_t k, int up)
{
    int row = up < grid->rows ? up : grid->y_order - 1 - up;

    return row * grid->x_order + (k % grid->x_order + grid->x_order) % grid->x_order;
}

static int compare_rows(const void *left, const void *right)
{
    const Row *a = left, *b = right;

    return (a->energy > b->energy) - (a->energy < b->energy);
}

static void list_rows(const Reconstruction *job)
{
    const Grid *grid = job->grid;
    const Sweep *sweep = job->sweep;

    for (int up = 0; up < grid->y_order; up++) {
        int64_t k = up * sweep->offset, stride = sweep->stride;

        if (stride != 0)
            k = grid->low + ((k - grid->low) % stride + stride) % stride;
        for (int64_t n = 0; n < grid->x_order && k <= grid->high; n++, k += stride) {
            int64_t index = coefficient_index(grid, k, up);
            u64 any = 0;

            for (int f = 0; f < grid->prime_count; f++)
                any |= job->fields[f].values[index];
            if (any)
                table_append(job->table, sweep->base + sweep->unit * k,
                             2 * up - (grid->y_order - 1));
        }
    }
    g_array_sort(job->table->rows, compare_rows); /* stable, so M ascends too */
}

enum { ROWS_PER_TASK = 512 };

static void combine_rows(void *context, int64_t item, int worker)
{
    const Reconstruction *job = context;
    GArray *rows = job->table->rows;

    (void)worker;
    for (int64_t r = item * ROWS_PER_TASK; r < MIN((item + 1) * ROWS_PER_TASK, rows->len); r++) {
        Row *row = &g_array_index(rows, Row, r);
        int64_t index =
            coefficient_index(job->grid, (row->energy - job->sweep->base) / job->sweep->unit,
                              (row->magnetisation + job->grid->y_order - 1) / 2);

        for (int f = 0; f < job->grid->prime_count; f++)
            mpz_addmul_ui(row->count, job->basis[f], job->fields[f].values[index]);
        mpz_mod(row->count, row->count, job->modulus);
    }
}

void reconstruct(Table *table, Field *fields, const Grid *grid, const Sweep *sweep,
                 const SkeinDevice *device)
{
    int64_t primes = grid->prime_count;
    g_autofree Transform *along_x = g_new(Transform, primes);
    g_autofree Transform *along_y = g_new(Transform, primes);
    g_autofree mpz_t *basis = g_new(mpz_t, primes);
    Reconstruction job = {.table = table,
                          .fields = fields,
                          .grid = grid,
                          .sweep = sweep,
                          .along_x = along_x,
                          .along_y = along_y,
                          .basis = basis};

    mpz_init_set_ui(job.modulus, 1);
    for (int f = 0; f < primes; f++)
        mpz_mul_ui(job.modulus, job.modulus, fields[f].prime);
    for (int f = 0; f < primes; f++) {
        u64 prime = fields[f].prime;

        transform_init(&along_x[f], fields[f].x_powers, grid->x_order, prime);
        transform_init(&along_y[f], fields[f].y_powers, grid->y_order, prime);
        mpz_init(basis[f]);
        mpz_divexact_ui(basis[f], job.modulus, prime);
        mpz_mul_ui(basis[f], basis[f], n_invmod(mpz_fdiv_ui(basis[f], prime), prime));
    }
    skein_launch(device, interpolate_row, &job, primes * grid->rows);
    skein_launch(device, interpolate_column, &job, primes * grid->x_order);
    list_rows(&job);
    skein_launch(device, combine_rows, &job, table->rows->len / ROWS_PER_TASK + 1);
    for (int f = 0; f < primes; f++) {
        transform_clear(&along_x[f]);
        transform_clear(&along_y[f]);
        mpz_clear(basis[f]);
    }
    mpz_clear(job.modulus);
}

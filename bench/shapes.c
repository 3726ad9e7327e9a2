/* Loops of the shapes that the Goose guide forbids, on arrays behind pointers.
 *
 * Usage: shapes [NAME]    Without a name, lists them. With one, prints its best time in seconds.
 */
#include "best_time.h"

#include <string.h>

enum { BODIES = 3000, SIDE = 1000, SMALL_SIDE = 300, ROWS = 200000, NEIGHBOURS = 40, BINS = 100 };

typedef struct {
    double (*x)[3], (*f)[3], **rows, **row_sums;
    double *a, *b, *c;
    int *first, *column, *counts;
} Data;

static inline double squared_distance(const double *p, const double *q, double *d)
{
    for (int k = 0; k < 3; k++)
        d[k] = q[k] - p[k];
    return d[0] * d[0] + d[1] * d[1] + d[2] * d[2] + 1e-3;
}

static void reaction(Data data, int n)
{
#pragma goose parallel for
    for (int i = 0; i < n; i++) {
        for (int j = i + 1; j < n; j++) {
            double d[3], r2 = squared_distance(data.x[i], data.x[j], d), pull = 1 / (r2 * sqrt(r2));

            for (int k = 0; k < 3; k++) {
                data.f[i][k] += pull * d[k];
                data.f[j][k] -= pull * d[k];
            }
        }
    }
}

static void triangle(Data data, int n)
{
    double energy = 0;

#pragma goose parallel for
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < i; j++) {
            double d[3];

            energy += data.a[i] * data.a[j] / sqrt(squared_distance(data.x[i], data.x[j], d));
        }
    }
    data.c[0] = energy;
}

static void pointer_rows(Data data, int n)
{
#pragma goose parallel for
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
            double d[3], r2 = squared_distance(data.rows[i], data.rows[j], d);

            for (int k = 0; k < 3; k++)
                data.row_sums[i][k] += d[k] / (r2 * sqrt(r2));
        }
    }
}

static void neighbours(Data data, int n)
{
#pragma goose parallel for
    for (int i = 0; i < n; i++) {
        for (int m = 0; m < data.counts[i]; m++) {
            double d[3];
            double u = 1 / squared_distance(data.x[i], data.x[data.column[i * NEIGHBOURS + m]], d);

            for (int k = 0; k < 3; k++)
                data.f[i][k] += u * u * u * u * (u * u * u - 0.5) * d[k];
        }
    }
}

static void sparse(Data data, int n)
{
#pragma goose parallel for
    for (int i = 0; i < n; i++) {
        double sum = 0;

        for (int j = data.first[i]; j < data.first[i + 1]; j++)
            sum += data.a[j] * data.b[data.column[j]];
        data.c[i] = sum;
    }
}

static void matrix_vector(Data data, int n)
{
#pragma goose parallel for
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            data.c[i] += data.a[i * n + j] * data.b[j];
}

static void matrix_product(Data data, int n)
{
#pragma goose parallel for
    for (int i = 0; i < n; i++)
        for (int k = 0; k < n; k++)
            for (int j = 0; j < n; j++)
                data.c[i * n + j] += data.a[i * n + k] * data.b[k * n + j];
}

static void distances(Data data, int n)
{
#pragma goose parallel for
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
            double d[3];

            data.c[i * n + j] = sqrt(squared_distance(data.x[i], data.x[j], d));
        }
    }
}

static void histogram(Data data, int n)
{
    static int bins[BINS];

#pragma goose parallel for
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < i; j++) {
            double d[3], r = sqrt(squared_distance(data.x[i], data.x[j], d));

            if (r < 1)
                bins[(int)(r * BINS)]++;
        }
    }
    data.c[0] = bins[BINS >> 1];
}

static void closest_pair(Data data, int n)
{
    double least = 1e30;
    int one = 0, other = 0;

#pragma goose parallel for
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < i; j++) {
            double d[3], r2 = squared_distance(data.x[i], data.x[j], d);

            if (r2 < least)
                least = r2, one = i, other = j;
        }
    }
    data.c[0] = least + one + other;
}

/* A few probes in the field of very many bodies. */
static void probes(Data data, int n)
{
#pragma goose parallel for
    for (int i = 0; i < n; i++) {
        double sum = 0;

        for (int j = 0; j < ROWS; j++) {
            double d[3];

            sum += data.a[j] / sqrt(squared_distance(data.f[i], data.x[j], d));
        }
        data.c[i] = sum;
    }
}

static Data make_data(void)
{
    enum { LONGEST = ROWS * NEIGHBOURS };
    Data data = {(void *)uniform_numbers(3 * ROWS), (void *)uniform_numbers(3 * ROWS),
                 malloc(BODIES * sizeof(double *)), malloc(BODIES * sizeof(double *)),
                 uniform_numbers(LONGEST),          uniform_numbers(LONGEST),
                 uniform_numbers(LONGEST),          calloc(ROWS + 1, sizeof(int)),
                 malloc(LONGEST * sizeof(int)),     malloc(ROWS * sizeof(int))};

    for (int i = 0; i < BODIES; i++) {
        data.rows[i] = uniform_numbers(3);
        data.row_sums[i] = uniform_numbers(3);
    }
    for (int i = 0; i < ROWS; i++) {
        data.counts[i] = NEIGHBOURS - (int)(lrand48() % (NEIGHBOURS / 2));
        data.first[i + 1] = data.first[i] + data.counts[i];
    }
    for (int j = 0; j < LONGEST; j++)
        data.column[j] = (j / NEIGHBOURS + (int)(lrand48() % SIDE)) % ROWS;
    return data;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(Data, int);
        int n;
    } shapes[] = {{"reaction", reaction, BODIES},
                  {"triangle", triangle, BODIES},
                  {"closest_pair", closest_pair, BODIES},
                  {"histogram", histogram, BODIES},
                  {"pointer_rows", pointer_rows, BODIES},
                  {"neighbours", neighbours, ROWS},
                  {"sparse", sparse, ROWS},
                  {"matrix_vector", matrix_vector, SIDE},
                  {"matrix_product", matrix_product, SMALL_SIDE},
                  {"distances", distances, SIDE},
                  {"one_probe", probes, 1},
                  {"ten_probes", probes, 10}};

    for (size_t s = 0; s < sizeof shapes / sizeof *shapes; s++) {
        if (argc < 2)
            fprintf(stderr, "%s\n", shapes[s].name);
        if (argc < 2 || strcmp(argv[1], shapes[s].name) != 0)
            continue;
        Data data = make_data();

        PRINT_BEST_TIME(shapes[s].run(data, shapes[s].n));
    }
    return 0;
}

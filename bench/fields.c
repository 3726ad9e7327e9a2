/* Pair loops from six fields, none of which goosecc was tuned on. The first four have no cut-off,
 * and `acoustics` and `photons` have no symmetry.
 *
 * Usage: fields [NAME]    Without a name, lists them. With one, prints a checksum and its best
 * time.
 */
#include "best_time.h"

#include <string.h>

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#ifdef PEER_OPENMP
#define ROWS PRAGMA(omp parallel for)
#define SUMS(...) PRAGMA(omp simd reduction(+ : __VA_ARGS__))
#else
#define ROWS PRAGMA(goose parallel for)
#define SUMS(...)
#endif

enum { POINTS = 4096 };

#define PARAMETERS                                                                                 \
    int n, double (*restrict x)[3], double (*restrict y)[3], const double *restrict w,             \
        double size, double (*restrict out)[3]

/* X-ray scattering by Debye's formula, atom by atom. */
static void scattering(PARAMETERS)
{
    (void)y;
    ROWS for (int i = 0; i < n; i++)
    {
        double sum = 0;

        SUMS(sum)
        for (int j = 0; j < n; j++) {
            double dx = x[i][0] - x[j][0], dy = x[i][1] - x[j][1], dz = x[i][2] - x[j][2];
            double phase = sqrt(dx * dx + dy * dy + dz * dz) / size;

            sum += w[j] * (i == j ? 1 : sin(phase) / phase);
        }
        out[i][0] = w[i] * sum;
    }
}

/* The flow of regularised Stokeslets with forces y. */
static void stokeslets(PARAMETERS)
{
    ROWS for (int i = 0; i < n; i++)
    {
        double u = 0, v = 0, s = 0;

        SUMS(u, v, s)
        for (int j = 0; j < n; j++) {
            double dx = x[i][0] - x[j][0], dy = x[i][1] - x[j][1], dz = x[i][2] - x[j][2];
            double soft = dx * dx + dy * dy + dz * dz + size * size, cube = soft * sqrt(soft);
            double along = (y[j][0] * dx + y[j][1] * dy + y[j][2] * dz) / cube;
            double across = (soft + size * size) / cube;

            u += across * y[j][0] + along * dx;
            v += across * y[j][1] + along * dy;
            s += across * y[j][2] + along * dz;
        }
        out[i][0] = u / w[i], out[i][1] = v / w[i], out[i][2] = s / w[i];
    }
}

/* The repulsion between the points of a t-SNE map, and its normalisation. */
static void embedding(PARAMETERS)
{
    (void)y, (void)w, (void)size;
    ROWS for (int i = 0; i < n; i++)
    {
        double u = 0, v = 0, total = 0;

        SUMS(u, v, total)
        for (int j = 0; j < n; j++) {
            double dx = x[i][0] - x[j][0], dy = x[i][1] - x[j][1];
            double likeness = j != i ? 1 / (1 + dx * dx + dy * dy) : 0;

            u += likeness * likeness * dx;
            v += likeness * likeness * dy;
            total += likeness;
        }
        out[i][0] = u, out[i][1] = v, out[i][2] = total;
    }
}

/* The complex pressure at microphones x from monopoles at y. */
static void acoustics(PARAMETERS)
{
    ROWS for (int i = 0; i < n; i++)
    {
        double real = 0, imaginary = 0;

        SUMS(real, imaginary)
        for (int j = 0; j < n; j++) {
            double dx = x[i][0] - y[j][0], dy = x[i][1] - y[j][1], dz = x[i][2] - y[j][2];
            double r = sqrt(dx * dx + dy * dy + dz * dz), amplitude = w[j] / (4 * M_PI * r);

            real += amplitude * cos(2 * M_PI * r / size);
            imaginary += amplitude * sin(2 * M_PI * r / size);
        }
        out[i][0] = real, out[i][1] = imaginary;
    }
}

/* Vicsek's flocks: each bird takes the mean heading y of those in sight. */
static void flocking(PARAMETERS)
{
    (void)w;
    ROWS for (int i = 0; i < n; i++)
    {
        double u = 0, v = 0, seen = 0;

        SUMS(u, v, seen)
        for (int j = 0; j < n; j++) {
            double dx = x[i][0] - x[j][0], dy = x[i][1] - x[j][1];

            if (dx * dx + dy * dy < size * size)
                u += y[j][0], v += y[j][1], seen += 1;
        }
        out[i][0] = u / seen, out[i][1] = v / seen;
    }
}

/* The light at points x from a map of photons y, through a cone filter. */
static void photons(PARAMETERS)
{
    ROWS for (int i = 0; i < n; i++)
    {
        double light = 0;

        SUMS(light)
        for (int j = 0; j < n; j++) {
            double dx = x[i][0] - y[j][0], dy = x[i][1] - y[j][1], dz = x[i][2] - y[j][2];
            double r = sqrt(dx * dx + dy * dy + dz * dz);

            light += r < size ? w[j] * (1 - r / size) : 0;
        }
        out[i][0] = light;
    }
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(PARAMETERS);
    } fields[] = {{"scattering", scattering}, {"stokeslets", stokeslets}, {"embedding", embedding},
                  {"acoustics", acoustics},   {"flocking", flocking},     {"photons", photons}};

    for (size_t f = 0; f < sizeof fields / sizeof *fields; f++) {
        if (argc < 2)
            fprintf(stderr, "%s\n", fields[f].name);
        if (argc < 2 || strcmp(argv[1], fields[f].name) != 0)
            continue;
        double *x = uniform_numbers(3 * POINTS), *y = uniform_numbers(3 * POINTS);
        double *w = uniform_numbers(POINTS), *out = uniform_numbers(3 * POINTS), checksum = 0;

        PRINT_BEST_TIME(fields[f].run(POINTS, (void *)x, (void *)y, w, 0.1, (void *)out));
        for (int k = 0; k < 3 * POINTS; k++)
            checksum += fabs(out[k]);
        printf("%.12g\n", checksum);
    }
    return 0;
}

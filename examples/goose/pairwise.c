/*
 * The accuracy of the force between two particles in each precision. Separations from 1e-6 to 1
 * are tried at a distance of 1 from the origin, against the same formula in long double.
 *
 * Usage: pairwise [pairs]
 */
#include "plummer.h"

#define PRAGMA(text) _Pragma(#text)

#define DEFINE_FORCES(name, digits)                                                                \
    static void name(int n, double (*x)[2][3], double *force)                                      \
    {                                                                                              \
        PRAGMA(goose parallel for precision(digits))                                               \
        for (int i = 0; i < n; i++) {                                                              \
            double d[3], r2;                                                                       \
                                                                                                   \
            for (int k = 0; k < 3; k++)                                                            \
                d[k] = x[i][1][k] - x[i][0][k];                                                    \
            r2 = dot(d, d);                                                                        \
            force[i] = d[0] / (r2 * sqrt(r2));                                                     \
        }                                                                                          \
    }

DEFINE_FORCES(in_single, "single")
DEFINE_FORCES(in_double_single, "double-single")
DEFINE_FORCES(in_double, "double")
DEFINE_FORCES(in_quadruple, "quadruple")

/* The largest error of the x component, as a share of the force's size. */
static double largest_error(int n, double (*x)[2][3], const double *force)
{
    double largest = 0;

    for (int i = 0; i < n; i++) {
        long double d[3], r2 = 0;

        for (int k = 0; k < 3; k++) {
            d[k] = (long double)x[i][1][k] - x[i][0][k];
            r2 += d[k] * d[k];
        }
        largest = fmax(largest, (double)fabsl(force[i] * r2 - d[0] / sqrtl(r2)));
    }
    return largest;
}

int main(int argc, char **argv)
{
    const char *names[] = {"single", "double-single", "double", "quadruple"};
    void (*methods[])(int, double (*)[2][3], double *) = {in_single, in_double_single, in_double,
                                                          in_quadruple};
    int n = argc > 1 ? atoi(argv[1]) : 10000;

    if (n < 1) {
        fprintf(stderr, "usage: %s [pairs]\n", argv[0]);
        return 2;
    }
    double (*x)[2][3] = allocate(n, sizeof *x), *force = allocate(n, sizeof *force);

    for (int i = 0; i < n; i++) {
        random_vector(x[i][0], 1);
        random_vector(x[i][1], pow(10, -6 * uniform()));
        for (int k = 0; k < 3; k++)
            x[i][1][k] += x[i][0][k];
    }
    for (int p = 0; p < 4; p++) {
        methods[p](n, x, force);
        printf("%s %.3e\n", names[p], largest_error(n, x, force));
    }
    return 0;
}

/*
 * Times the gravity of nj sources at ni other points. The sources form a thin shell of unit mass
 * and radius, so the potential tends to -1 inside it and to -1 / r outside (Newton's theorem).
 *
 * Usage: gravperf [ni [nj [repeats]]]
 */
#include "plummer.h"

static void gravity(int ni, double (*xi)[3], int nj, double (*xj)[3], double m, double (*a)[3],
                    double *pot)
{
    double dx[3], rinv;
    int i, j, k;

#pragma goose parallel for ivar(xi[i][0..2]) jvar(xj[j][0..2]) cvar(m) result(a[i][0..2], pot[i])
    for (i = 0; i < ni; i++) {
        pot[i] = a[i][0] = a[i][1] = a[i][2] = 0;
        for (j = 0; j < nj; j++) {
            for (k = 0; k < 3; k++)
                dx[k] = xj[j][k] - xi[i][k];
            rinv = 1 / sqrt(dot(dx, dx));
            for (k = 0; k < 3; k++)
                a[i][k] += m * rinv * rinv * rinv * dx[k];
            pot[i] -= m * rinv;
        }
    }
}

/* Evenly, along a spiral that turns by the golden angle. */
static void cover_sphere(int n, double (*x)[3])
{
    for (int j = 0; j < n; j++) {
        double up = 1 - (2 * j + 1.0) / n, angle = j * M_PI * (3 - sqrt(5));

        x[j][0] = sqrt(1 - up * up) * cos(angle);
        x[j][1] = sqrt(1 - up * up) * sin(angle);
        x[j][2] = up;
    }
}

int main(int argc, char **argv)
{
    int ni = argc > 1 ? atoi(argv[1]) : 1024, nj = argc > 2 ? atoi(argv[2]) : 16384;
    int repeats = argc > 3 ? atoi(argv[3]) : 1;
    double best = INFINITY, pot_error = 0, force_error = 0;

    if (ni < 1 || nj < 1 || repeats < 1) {
        fprintf(stderr, "usage: %s [ni [nj [repeats]]]\n", argv[0]);
        return 2;
    }
    double (*xi)[3] = allocate(ni, sizeof *xi), (*xj)[3] = allocate(nj, sizeof *xj);
    double (*a)[3] = allocate(ni, sizeof *a), *pot = allocate(ni, sizeof *pot);

    cover_sphere(nj, xj);
    for (int i = 0; i < ni; i++)
        random_vector(xi[i], i % 2 ? 2 + uniform() : 0.5 * uniform());
    for (int r = 0; r < repeats; r++) {
        double start = now();

        gravity(ni, xi, nj, xj, 1.0 / nj, a, pot);
        best = fmin(best, now() - start);
    }
    for (int i = 0; i < ni; i++) {
        double r = sqrt(dot(xi[i], xi[i]));

        pot_error = fmax(pot_error, fabs(pot[i] + 1 / fmax(r, 1)));
        for (int k = 0; k < 3; k++)
            force_error = fmax(force_error, fabs(a[i][k] + (r > 1 ? xi[i][k] / (r * r * r) : 0)));
    }
    printf("potential_error %.3e\nforce_error %.3e\n", pot_error, force_error);
    fprintf(stderr, "pairs per second %.3e\nseconds %.9f\n", (double)ni * nj / best, best);
    return 0;
}

/*
 * A star cluster, followed with the leapfrog method and one time step for all.
 * It keeps its energy to second order in the step, and its momentum to rounding.
 *
 * Usage: s9 [n [end time [steps per unit of time]]]
 */
#include "plummer.h"

static const double EPS2 = 1.0 / 1024;

static void accelerations(const Cluster *c, double (*a)[3])
{
    double dx[3], r2, pull;
    int i, j, k;

#pragma goose parallel for loopcounter(i, j) result(a[i][0..2])
    for (i = 0; i < c->n; i++) {
        for (k = 0; k < 3; k++)
            a[i][k] = 0;
        for (j = 0; j < c->n; j++) {
            for (k = 0; k < 3; k++)
                dx[k] = c->x[j][k] - c->x[i][k];
            r2 = dot(dx, dx) + EPS2;
            pull = c->m[j] / (r2 * sqrt(r2));
            for (k = 0; k < 3; k++)
                a[i][k] += pull * dx[k];
        }
    }
}

int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 1024;
    double end = argc > 2 ? atof(argv[2]) : 1, dt = 1 / (argc > 3 ? atof(argv[3]) : 128);

    if (n < 2 || !(end > 0 && dt > 0 && end / dt < 1e9)) {
        fprintf(stderr, "usage: %s [n [end time [steps per unit of time]]]\n", argv[0]);
        return 2;
    }
    Cluster c = plummer(n);
    double (*a)[3] = allocate(n, sizeof *a);
    double energy = cluster_energy(&c, EPS2), start = now();

    accelerations(&c, a);
    for (long step = 0; step < lround(end / dt); step++) {
        advance(n, c.v, a, dt / 2);
        advance(n, c.x, c.v, dt);
        accelerations(&c, a);
        advance(n, c.v, a, dt / 2);
    }
    fprintf(stderr, "seconds %.9f\n", now() - start);
    report_conservation(&c, EPS2, energy);
    return 0;
}

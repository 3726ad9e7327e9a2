/* What the star-cluster examples share: Plummer's model, in units where G = M = 1 and E = -1/4. */
#ifndef PLUMMER_H
#define PLUMMER_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef struct {
    int n;
    double *m, (*x)[3], (*v)[3];
} Cluster;

/* Uniform in [0, 1), from a fixed 64-bit linear congruential generator. */
static inline double uniform(void)
{
    static unsigned long long state = 1;

    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (double)(state >> 11) / 9007199254740992.0;
}

static inline double now(void)
{
    struct timespec t;

    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec + 1e-9 * t.tv_nsec;
}

/* Zeroed, and kept until the program ends. */
static inline void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count, size);

    if (!memory) {
        perror("calloc");
        exit(1);
    }
    return memory;
}

static inline double dot(const double *p, const double *q)
{
    return p[0] * q[0] + p[1] * q[1] + p[2] * q[2];
}

static inline void random_vector(double *vector, double length)
{
    double up = 2 * uniform() - 1, angle = 2 * M_PI * uniform(), across = sqrt(1 - up * up);

    vector[0] = length * across * cos(angle);
    vector[1] = length * across * sin(angle);
    vector[2] = length * up;
}

/* By the method of Aarseth, Henon and Wielen (1974), without the outermost 1% of the mass. */
static inline Cluster plummer(int n)
{
    const double scale = 3 * M_PI / 16;
    Cluster c = {n, allocate(n, sizeof *c.m), allocate(n, sizeof *c.x), allocate(n, sizeof *c.v)};
    double drift[3] = {0, 0, 0};

    for (int i = 0; i < n; i++) {
        double radius = 1 / sqrt(pow(0.99 * uniform(), -2.0 / 3) - 1), share;

        do
            share = uniform();
        while (0.1 * uniform() > share * share * pow(1 - share * share, 3.5));
        c.m[i] = 1.0 / n;
        random_vector(c.x[i], scale * radius);
        random_vector(c.v[i], share * sqrt(2 / scale) * pow(1 + radius * radius, -0.25));
        for (int k = 0; k < 3; k++)
            drift[k] += c.m[i] * c.v[i][k];
    }
    for (int i = 0; i < n; i++)
        for (int k = 0; k < 3; k++)
            c.v[i][k] -= drift[k];
    return c;
}

static inline void advance(int n, double (*quantity)[3], double (*rate)[3], double time)
{
    for (int i = 0; i < n; i++)
        for (int k = 0; k < 3; k++)
            quantity[i][k] += time * rate[i][k];
}

/* Kinetic plus potential, by direct summation. */
static inline double cluster_energy(const Cluster *c, double eps2)
{
    double energy = 0;

#pragma goose parallel for result(energy)
    for (int i = 0; i < c->n; i++) {
        energy += 0.5 * c->m[i] * dot(c->v[i], c->v[i]);
        for (int j = 0; j < i; j++) {
            double d[3];

            for (int k = 0; k < 3; k++)
                d[k] = c->x[j][k] - c->x[i][k];
            energy -= c->m[i] * c->m[j] / sqrt(dot(d, d) + eps2);
        }
    }
    return energy;
}

/* Prints how well a run has kept the energy, and the momentum, which starts at zero. */
static inline void report_conservation(const Cluster *c, double eps2, double first_energy)
{
    double momentum[3] = {0, 0, 0};

    for (int i = 0; i < c->n; i++)
        for (int k = 0; k < 3; k++)
            momentum[k] += c->m[i] * c->v[i][k];
    printf("energy %.17g\n", first_energy);
    printf("energy_error %.3e\n", fabs(cluster_energy(c, eps2) / first_energy - 1));
    printf("momentum %.3e\n", sqrt(dot(momentum, momentum)));
}

#endif

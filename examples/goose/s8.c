/*
 * A star cluster, followed with the fourth-order Hermite method (Makino and Aarseth 1992). Each
 * star has a time step of its own, a power of two, and those that are due together form a block.
 * The marked loop therefore runs over few stars, found through an index, against all of them.
 *
 * Usage: s8 [n [end time, a multiple of 1/8 [accuracy]]]
 */
#include "plummer.h"

static const double EPS2 = 1.0 / 4096, LONGEST_STEP = 1.0 / 8;

typedef struct {
    double a[3], jerk[3];
} Force;

typedef struct {
    Cluster at_own_time, predicted;
    Force *force, *new_force; /* the second by position in the block */
    double *time, *step;
    int *block, block_size;
} Run;

static void block_forces(Run *run)
{
    const Cluster *c = &run->predicted;
    const int *index = run->block;
    Force *f = run->new_force;
    double dx[3], dv[3], rinv, pull, approach;
    int i, j, k;

#pragma goose parallel for ivar(c->x[index[i]][0..2], c->v[index[i]][0..2]) njp_write(c->n)        \
    nip_pack(2)
    for (i = 0; i < run->block_size; i++) {
        f[i] = (Force){{0, 0, 0}, {0, 0, 0}};
        for (j = 0; j < c->n; j++) {
            for (k = 0; k < 3; k++) {
                dx[k] = c->x[j][k] - c->x[index[i]][k];
                dv[k] = c->v[j][k] - c->v[index[i]][k];
            }
            rinv = 1 / sqrt(dot(dx, dx) + EPS2);
            pull = c->m[j] * rinv * rinv * rinv;
            approach = 3 * dot(dx, dv) * rinv * rinv;
            for (k = 0; k < 3; k++) {
                f[i].a[k] += pull * dx[k];
                f[i].jerk[k] += pull * (dv[k] - approach * dx[k]);
            }
        }
    }
}

/* Brings every star to the time by its Taylor series, and lists those that are due. */
static void predict(Run *run, double time)
{
    const Cluster *own = &run->at_own_time;

    run->block_size = 0;
    for (int i = 0; i < own->n; i++) {
        const Force *f = &run->force[i];
        double dt = time - run->time[i];

        for (int k = 0; k < 3; k++) {
            run->predicted.x[i][k] =
                own->x[i][k] + dt * (own->v[i][k] + dt / 2 * (f->a[k] + dt / 3 * f->jerk[k]));
            run->predicted.v[i][k] = own->v[i][k] + dt * (f->a[k] + dt / 2 * f->jerk[k]);
        }
        if (dt == run->step[i])
            run->block[run->block_size++] = i;
    }
}

/* The longest power of two that is no longer than wanted and divides the time. */
static double block_step(double wanted, double time)
{
    double step = LONGEST_STEP;

    while (step > 0x1p-40 && (step > wanted || fmod(time, step) != 0))
        step /= 2;
    return step;
}

/* Corrects a star with its new force, and gives it the step of Aarseth's criterion. */
static void correct(Run *run, int i, const Force *new, double accuracy)
{
    const Force *old = &run->force[i];
    double dt = run->step[i], snap[3], crackle[3];

    for (int k = 0; k < 3; k++) {
        double change = old->a[k] - new->a[k];

        snap[k] = (-6 * change - dt * (4 * old->jerk[k] + 2 * new->jerk[k])) / (dt * dt);
        crackle[k] = (12 * change + 6 * dt * (old->jerk[k] + new->jerk[k])) / (dt * dt * dt);
        run->at_own_time.x[i][k] =
            run->predicted.x[i][k] + dt * dt * dt * dt / 24 * (snap[k] + dt / 5 * crackle[k]);
        run->at_own_time.v[i][k] =
            run->predicted.v[i][k] + dt * dt * dt / 6 * (snap[k] + dt / 4 * crackle[k]);
        snap[k] += dt * crackle[k];
    }
    double a2 = dot(new->a, new->a), jerk2 = dot(new->jerk, new->jerk), snap2 = dot(snap, snap);
    double wanted =
        sqrt(accuracy * (sqrt(a2 * snap2) + jerk2) / (sqrt(jerk2 * dot(crackle, crackle)) + snap2));

    run->force[i] = *new;
    run->time[i] += dt;
    run->step[i] = block_step(fmin(wanted, 2 * dt), run->time[i]);
}

static double next_time(const Run *run)
{
    double time = INFINITY;

    for (int i = 0; i < run->at_own_time.n; i++)
        if (run->time[i] + run->step[i] < time)
            time = run->time[i] + run->step[i];
    return time;
}

static Run start_run(int n, double accuracy)
{
    Cluster c = plummer(n);
    Run run = {c,
               {n, c.m, allocate(n, sizeof *c.x), allocate(n, sizeof *c.v)},
               allocate(n, sizeof(Force)),
               allocate(n, sizeof(Force)),
               allocate(n, sizeof(double)),
               allocate(n, sizeof(double)),
               allocate(n, sizeof(int)),
               0};

    predict(&run, 0);
    block_forces(&run);
    for (int i = 0; i < n; i++) {
        Force f = run.force[i] = run.new_force[i];

        run.step[i] = block_step(accuracy * sqrt(dot(f.a, f.a) / dot(f.jerk, f.jerk)), 0);
    }
    return run;
}

int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 1024;
    double end = argc > 2 ? atof(argv[2]) : 0.25, accuracy = argc > 3 ? atof(argv[3]) : 0.01;
    long blocks = 0, steps = 0;

    if (n < 2 || !(end > 0 && fmod(end, LONGEST_STEP) == 0 && accuracy > 0)) {
        fprintf(stderr, "usage: %s [n [end time, a multiple of 1/8 [accuracy]]]\n", argv[0]);
        return 2;
    }
    Run run = start_run(n, accuracy);
    double energy = cluster_energy(&run.at_own_time, EPS2), start = now();

    for (; next_time(&run) <= end; blocks++, steps += run.block_size) {
        predict(&run, next_time(&run));
        block_forces(&run);
        for (int b = 0; b < run.block_size; b++)
            correct(&run, run.block[b], &run.new_force[b], accuracy);
    }
    fprintf(stderr, "seconds %.9f\n", now() - start);
    report_conservation(&run.at_own_time, EPS2, energy);
    printf("mean_block %.1f\n", (double)steps / blocks);
    return 0;
}

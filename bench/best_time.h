/* What the benchmarks' programs share. */
#ifndef BENCH_BEST_TIME_H
#define BENCH_BEST_TIME_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double *uniform_numbers(int count)
{
    double *numbers = malloc(count * sizeof *numbers);

    for (int n = 0; n < count; n++)
        numbers[n] = drand48();
    return numbers;
}

static double now(void)
{
    struct timespec t;

    clock_gettime(CLOCK_MONOTONIC, &t);
    return (double)t.tv_sec + 1e-9 * (double)t.tv_nsec;
}

#define PRINT_BEST_TIME(call)                                                                      \
    do {                                                                                           \
        double best = 1e30;                                                                        \
        for (int repeat = 0; repeat < 10; repeat++) {                                              \
            double start = now();                                                                  \
            call;                                                                                  \
            best = fmin(best, now() - start);                                                      \
        }                                                                                          \
        fprintf(stderr, "seconds %.9f\n", best);                                                   \
    } while (0)

#endif

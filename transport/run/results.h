/* What a run has found so far, and the statistics of it. */
#ifndef TRANSPORT_RUN_RESULTS_H
#define TRANSPORT_RUN_RESULTS_H

#include "transport/kernels/particle.h"
#include "transport/problem.h"

/* Over the active batches. */
typedef struct {
    double sum, squares;
} Moments;

typedef struct {
    double mean, sigma; /* of the mean; infinite if there are too few batches to say */
} Estimate;

typedef struct {
    int batches, active_batches;
    double (*globals)[GLOBAL_RESULTS]; /* by batch, per source particle */
    Moments *tallies;                  /* by result */
    Site *starts;                      /* the source of the next batch, in an eigenvalue run */
    long long lost_count;
    double inactive_seconds, active_seconds;
} Results;

Moments results_global_moments(const Results *results, int which);
/* The sum over the active batches of the product of two global results. */
double results_global_product(const Results *results, int a, int b);
Estimate results_global(const Results *results, int which);

/* The combination of the three estimators of k that has the least variance. */
Estimate results_combined_k(const Results *results);

#endif

/* What a run has found so far, and the statistics of it. */
#ifndef TRANSPORT_RUN_RESULTS_H
#define TRANSPORT_RUN_RESULTS_H

#include "transport/kernels/particle.h"
#include "transport/run/entropy.h"

/* Over the active batches. */
typedef struct {
    double sum, squares;
} Moments;

/* Sigmas are of the mean, and infinite if there are too few batches to say. */
typedef struct {
    double mean;
    double sigma;      /* as if the batches were independent */
    double correlated; /* allowing that they are not; only for global results */
} Estimate;

/* How a result is spread over the parts of the active batches. */
typedef struct {
    double largest, squares;
    double scoring; /* how many scored at all */
} Spread;

typedef struct {
    int batches, active_batches, generations;
    double (*globals)[GLOBAL_RESULTS]; /* by batch, per source particle */
    Moments *tallies;                  /* by result */
    Spread *spreads;                   /* of the results that quality.h watches */
                                       /* In an eigenvalue run: */
    double *k_by_generation;
    Entropy entropy;
    Site *starts; /* the source of the next generation */
    long long lost_count;
    double unsplit_count;
    double setup_seconds, window_seconds, inactive_seconds, active_seconds;
} Results;

Estimate estimate_of(Moments moments, int count);

Moments results_global_moments(const Results *results, int which);
/* The sum over the active batches of the product of two global results. */
double results_global_product(const Results *results, int a, int b);
Estimate results_global(const Results *results, int which);

/* The combination of the three estimators of k that has the least variance. */
Estimate results_combined_k(const Results *results);

/* The largest of the triggers' uncertainties, as a multiple of its threshold. */
double results_worst_trigger(const Results *results, const Problem *problem);

#endif

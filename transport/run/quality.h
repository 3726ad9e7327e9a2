/* How good each tally is: its figure of merit, and whether its error estimates can be trusted. */
#ifndef TRANSPORT_RUN_QUALITY_H
#define TRANSPORT_RUN_QUALITY_H

#include "transport/run/results.h"

enum { ENOUGH_HISTORIES = 50 };

typedef struct {
    int watched; /* all its results, or an even sample of very many; the next three count these */
    int scored, too_few, dominated;
    double relative_error; /* the median over those scored, or infinite */
    double merit;          /* 1 / (that^2 x the seconds of tallying and of choosing windows) */
} Quality;

Spread *spreads_new(const Problem *problem);
/* Takes in the scores of a batch, whose parts are still apart. */
void spreads_add(Spread *spreads, const Problem *problem, const double *scores, double scale);

/* By tally; the caller frees it. */
Quality *qualities_new(const Problem *problem, const Results *results);

#endif

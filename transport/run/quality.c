/* Scores by history would cost too much, so both tests work on the parts of a batch. Where few
 * histories score or one stands out, a part rarely holds two that matter. */
#include "transport/run/quality.h"

#include <stdlib.h>

enum { MOST_WATCHED = 1 << 16 };

static int watched_of(const Tally *tally)
{
    return MIN(tally->size, MOST_WATCHED);
}

static int watched_result(const Tally *tally, int n)
{
    return tally->size <= MOST_WATCHED ? n : (int)((u64)n * tally->size / MOST_WATCHED);
}

Spread *spreads_new(const Problem *problem)
{
    size_t count = 0;

    for (guint t = 0; t < problem->tallies->len; t++)
        count += watched_of(&problem->model.tallies[t]);
    return g_new0(Spread, count);
}

void spreads_add(Spread *spreads, const Problem *problem, const double *scores, double scale)
{
    for (guint t = 0; t < problem->tallies->len; t++) {
        const Tally *tally = &problem->model.tallies[t];

        for (int part = 0; part < parts_of(tally, problem->settings.particles); part++) {
            for (int n = 0; n < watched_of(tally); n++) {
                Spread *s = &spreads[n];
                double value =
                    scale *
                    scores[tally->first_score + part * tally->size + watched_result(tally, n)];

                s->largest = fabs(value) > fabs(s->largest) ? value : s->largest;
                s->squares += value * value;
                s->scoring += value != 0;
            }
        }
        spreads += watched_of(tally);
    }
}

/* If histories score at random, this many leave that share of the parts empty. */
static double scoring_histories(const Spread *s, double parts, double histories)
{
    return fmin(histories, -parts * log1p(-s->scoring / parts));
}

/* The largest part makes half the variance, and is too far from the rest for that to be chance. */
static bool is_dominated(const Spread *s, double sum, double parts)
{
    const double least_sigmas = 7, rounding = 1e-10;
    double others = parts - 1, mean = (sum - s->largest) / others;
    double scatter = s->squares - s->largest * s->largest - others * mean * mean;
    double excess = (s->largest - mean) * (s->largest - mean);

    return others >= 4 && fabs(s->largest) > 2 * fabs(mean) &&
           excess > rounding * s->squares +
                        scatter * fmax(1, least_sigmas * least_sigmas / (others - 1));
}

/* Other results may well be 0: those of a reaction, an energy, or an element off the geometry. */
static bool must_score(const Problem *problem, guint number, int result)
{
    const Tally *tally = &problem->model.tallies[number];
    Integers filters = AT(problem->tallies, TallyRecord, number)->filters;

    for (int f = 0; f < filters.count; f++) {
        const FilterRecord *filter = AT(problem->filters, FilterRecord, filters.of[f]);

        if (filter->type > BY_MATERIAL && filter->bin_count > 1)
            return false;
    }
    return problem->model.scores[tally->scores.first + result % tally->scores.count].kind ==
           SCORE_FLUX;
}

static int ascending(const void *first, const void *second)
{
    const double *a = first, *b = second;

    return (*a > *b) - (*a < *b);
}

static Quality judge(const Problem *problem, const Results *results, guint number,
                     const Spread *spreads)
{
    const Tally *tally = &problem->model.tallies[number];
    const Settings *settings = &problem->settings;
    double parts = (double)parts_of(tally, settings->particles) * results->active_batches;
    double histories =
        (double)settings->particles * settings->generations * results->active_batches;
    Quality q = {.watched = watched_of(tally)};
    g_autofree double *errors = g_new(double, q.watched);

    for (int n = 0; n < q.watched; n++) {
        Moments moments = results->tallies[tally->first_result + watched_result(tally, n)];
        Estimate estimate = estimate_of(moments, results->active_batches);

        if (estimate.mean == 0) {
            q.too_few += must_score(problem, number, watched_result(tally, n));
            continue;
        }
        errors[q.scored++] = estimate.sigma / fabs(estimate.mean);
        if (scoring_histories(&spreads[n], parts, histories) < ENOUGH_HISTORIES)
            q.too_few++;
        else
            q.dominated += is_dominated(&spreads[n], moments.sum, parts);
    }
    qsort(errors, q.scored, sizeof *errors, ascending);
    q.too_few = q.scored > 0 ? q.too_few : q.watched;
    q.relative_error = q.scored > 0 ? errors[q.scored / 2] : INFINITY;
    q.merit = 1 / (q.relative_error * q.relative_error *
                   (results->active_seconds + results->window_seconds));
    return q;
}

Quality *qualities_new(const Problem *problem, const Results *results)
{
    Quality *qualities = g_new(Quality, problem->tallies->len);
    const Spread *spreads = results->spreads;

    for (guint t = 0; t < problem->tallies->len; spreads += qualities[t++].watched)
        qualities[t] = judge(problem, results, t, spreads);
    return qualities;
}

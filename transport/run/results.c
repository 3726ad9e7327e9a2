#include "transport/run/results.h"

static double active_value(const Results *results, int batch, int which)
{
    return results->globals[results->batches - results->active_batches + batch][which];
}

double results_global_product(const Results *results, int a, int b)
{
    double sum = 0;

    for (int batch = 0; batch < results->active_batches; batch++)
        sum += active_value(results, batch, a) * active_value(results, batch, b);
    return sum;
}

Moments results_global_moments(const Results *results, int which)
{
    Moments moments = {0, results_global_product(results, which, which)};

    for (int batch = 0; batch < results->active_batches; batch++)
        moments.sum += active_value(results, batch, which);
    return moments;
}

Estimate estimate_of(Moments moments, int count)
{
    double n = count, mean = moments.sum / n;
    double sigma = n > 1 ? sqrt(fmax(moments.squares / n - mean * mean, 0) / (n - 1)) : INFINITY;

    return (Estimate){mean, sigma, sigma};
}

static double autocovariance(const double *deviations, int count, int lag)
{
    double sum = 0;

    for (int n = lag; n < count; n++)
        sum += deviations[n] * deviations[n - lag];
    return sum;
}

/* How much correlation widens the sigma of a weighted sum of the global results: Geyer's (1992) sum
 * of autocovariances, taken in pairs while they stay positive and fall. */
static double widening(const Results *results, const double *weights)
{
    int count = results->active_batches;
    g_autofree double *series = g_new0(double, count);
    double mean = 0, pair = INFINITY, sum = 0;

    for (int batch = 0; batch < count; batch++) {
        for (int which = 0; which < GLOBAL_RESULTS; which++)
            series[batch] += weights[which] * active_value(results, batch, which);
        mean += series[batch] / count;
    }
    for (int batch = 0; batch < count; batch++)
        series[batch] -= mean;
    for (int lag = 0; lag + 1 < count && pair > 0; lag += 2) {
        pair =
            fmin(pair, autocovariance(series, count, lag) + autocovariance(series, count, lag + 1));
        sum += fmax(pair, 0);
    }
    double variance = autocovariance(series, count, 0);

    return sum > variance ? sqrt(2 * sum / variance - 1) : 1;
}

Estimate results_global(const Results *results, int which)
{
    Estimate estimate =
        estimate_of(results_global_moments(results, which), results->active_batches);
    double weights[GLOBAL_RESULTS] = {0};

    weights[which] = 1;
    estimate.correlated *= results->starts ? widening(results, weights) : 1;
    return estimate;
}

/* The differences between estimators have mean 0, so regressing one estimator on them and reading
 * off the intercept removes the noise that they explain. This is the three-way combination of
 * Urbatsch et al. (LA-12658-MS), in a form that also serves where two estimators are the same. */
Estimate results_combined_k(const Results *results)
{
    enum { SERIES = 3, TARGET = SERIES - 1, LEAST_FREEDOM = 2 };
    /* A difference with less than this share of k^2 as its variance is rounding. */
    const double negligible = 1e-22;
    double n = results->active_batches, means[SERIES] = {0}, products[SERIES][SERIES] = {{0}};

    for (int batch = 0; batch < results->active_batches; batch++) {
        double k = active_value(results, batch, GLOBAL_K_COLLISION);
        double before[SERIES] = {active_value(results, batch, GLOBAL_K_ABSORPTION) - k - means[0],
                                 active_value(results, batch, GLOBAL_K_TRACK) - k - means[1],
                                 k - means[TARGET]};

        for (int i = 0; i < SERIES; i++) {
            means[i] += before[i] / (batch + 1);
            for (int j = 0; j < SERIES; j++)
                products[i][j] += before[i] * before[j] * batch / (batch + 1);
        }
    }
    double freedom = n - 1, leverage = 1 / n, scale = n * means[TARGET] * means[TARGET];
    double noise[TARGET] = {products[0][0] * 1e-12, products[1][1] * 1e-12};
    /* Of the three estimators, in each series. */
    double weights[SERIES][GLOBAL_RESULTS] = {{-1, 1, 0}, {-1, 0, 1}, {1, 0, 0}};

    for (int d = 0; d < TARGET && freedom > LEAST_FREEDOM; d++) {
        if (products[d][d] <= negligible * scale + noise[d])
            continue;
        for (int i = d + 1; i < SERIES; i++) {
            double slope = products[i][d] / products[d][d];

            means[i] -= slope * means[d];
            for (int which = 0; which < SERIES; which++)
                weights[i][which] -= slope * weights[d][which];
            for (int j = d + 1; j < SERIES; j++)
                products[i][j] -= slope * products[d][j];
        }
        leverage += means[d] * means[d] / products[d][d];
        freedom--;
    }
    double sigma =
        freedom > 0 ? sqrt(fmax(products[TARGET][TARGET], 0) / freedom * leverage) : INFINITY;

    return (Estimate){means[TARGET], sigma, sigma * widening(results, weights[TARGET])};
}

static double share_of_threshold(const Trigger *trigger, Estimate estimate)
{
    if (estimate.mean == 0)
        return trigger->ignores_zeros ? 0 : INFINITY;
    return (trigger->metric == METRIC_VARIANCE ? estimate.sigma * estimate.sigma
            : trigger->metric == METRIC_SIGMA  ? estimate.sigma
                                               : estimate.sigma / fabs(estimate.mean)) /
           trigger->threshold;
}

double results_worst_trigger(const Results *results, const Problem *problem)
{
    double worst = 0;

    for (guint n = 0; n < problem->triggers->len; n++) {
        const Trigger *trigger = AT(problem->triggers, Trigger, n);

        if (trigger->tally == NONE) {
            worst = fmax(worst, share_of_threshold(trigger, results_combined_k(results)));
            continue;
        }
        const Tally *tally = &problem->model.tallies[trigger->tally];
        const Moments *moments = results->tallies + tally->first_result + trigger->score;

        for (int bin = 0; bin < AT(problem->tallies, TallyRecord, trigger->tally)->bin_count; bin++)
            worst = fmax(worst,
                         share_of_threshold(trigger, estimate_of(moments[bin * tally->scores.count],
                                                                 results->active_batches)));
    }
    return worst;
}

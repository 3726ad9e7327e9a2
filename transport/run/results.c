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

Estimate results_global(const Results *results, int which)
{
    Moments moments = results_global_moments(results, which);
    double n = results->active_batches, mean = moments.sum / n;

    return (Estimate){mean, n > 1 ? sqrt(fmax(moments.squares / n - mean * mean, 0) / (n - 1))
                                  : INFINITY};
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

    for (int d = 0; d < TARGET && freedom > LEAST_FREEDOM; d++) {
        if (products[d][d] <= negligible * scale + noise[d])
            continue;
        for (int i = d + 1; i < SERIES; i++) {
            double slope = products[i][d] / products[d][d];

            means[i] -= slope * means[d];
            for (int j = d + 1; j < SERIES; j++)
                products[i][j] -= slope * products[d][j];
        }
        leverage += means[d] * means[d] / products[d][d];
        freedom--;
    }
    return (Estimate){means[TARGET],
                      freedom > 0 ? sqrt(fmax(products[TARGET][TARGET], 0) / freedom * leverage)
                                  : INFINITY};
}

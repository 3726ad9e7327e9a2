/* Boltzmann weights that neither overflow nor fail at T = 0. */
#ifndef ISING_ANALYSIS_BOLTZMANN_H
#define ISING_ANALYSIS_BOLTZMANN_H

#include "ising/instance.h"

#include <math.h>

/* 0 stays 0 at T = 0. */
static inline double over_temperature(double x, double temperature)
{
    return x == 0 ? 0 : x / fabs(temperature);
}

/* energy - zeeman, where levels that differ only by the rounding of a decimal field are equal. */
static inline double energy_gap(double energy, double zeeman)
{
    return fabs(energy - zeeman) <= 1e-14 * fabs(zeeman) ? 0 : energy - zeeman;
}

/* log(e^a + e^b) */
static inline double add_logarithms(double a, double b)
{
    return isinf(fmin(a, b)) ? fmax(a, b) : fmax(a, b) + log1p(exp(-fabs(a - b)));
}

static inline bool check_axes(IsingAxes axes, GError **error)
{
    constexpr double LARGEST = 1e100;

    for (int t = 0; t < axes.temperature_count; t++)
        if (!(axes.temperatures[t] >= 0 && axes.temperatures[t] <= LARGEST))
            return fail_usage(error, "a temperature is %g; it must be from 0 to %g",
                              axes.temperatures[t], LARGEST);
    for (int f = 0; f < axes.field_count; f++)
        if (!(fabs(axes.fields[f]) <= LARGEST))
            return fail_usage(error, "a field is %g; its size must be at most %g", axes.fields[f],
                              LARGEST);
    return true;
}

#endif

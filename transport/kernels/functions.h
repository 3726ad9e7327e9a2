/* Tabulated functions, and samplers of tables and of the common spectra. */
#ifndef TRANSPORT_KERNELS_FUNCTIONS_H
#define TRANSPORT_KERNELS_FUNCTIONS_H

#include "transport/kernels/curved.h"
#include "transport/kernels/random.h"

#define PI 3.141592653589793

/* How many of the ascending values after the first are at most x. */
FN i32 steps_up_to(GLOBAL const double *values, i32 count, double x)
{
    i32 low = 0;

    for (; count > 1; count -= count / 2)
        low += values[low + count / 2] <= x ? count / 2 : 0;
    return low;
}

/* The interval of a grid that holds x, and how far along it x is. Beyond the grid, its end. */
typedef struct {
    i32 index;
    double share;
} Between;

FN Between find_between(GLOBAL const double *grid, i32 count, double x)
{
    Between at = {steps_up_to(grid, count - 1, x), 0};

    if (count > 1 && x > grid[at.index])
        at.share = x >= grid[at.index + 1]
                       ? 1
                       : (x - grid[at.index]) / (grid[at.index + 1] - grid[at.index]);
    return at;
}

FN double mix_of(double a, double b, double share)
{
    return a + share * (b - a);
}

/* Beyond its table, a function keeps the value at the end. */
LARGE_FN double evaluate(const Model *model, Function f, double x)
{
    GLOBAL const double *xs = model->reals + f.points.first, *ys = xs + f.points.count;
    GLOBAL const i32 *region = model->bins + f.regions.first;
    double value = 0;

    for (i32 n = f.points.count; f.regions.count == 0 && n-- > 0;)
        value = value * x + xs[n];
    if (f.regions.count == 0)
        return value;
    Between at = find_between(xs, f.points.count, x);

    xs += at.index;
    ys += at.index;
    if (at.share == 0 || at.share == 1)
        return ys[at.share == 1];
    for (i32 left = f.regions.count; left > 1 && at.index + 1 >= region[0]; left--)
        region += 2;
    if (region[1] == HISTOGRAM)
        return ys[0];
    if (region[1] == LINEAR_LOG || region[1] == LOG_LOG)
        at.share = log(x / xs[0]) / log(xs[1] / xs[0]);
    if (region[1] >= LOG_LINEAR && ys[0] * ys[1] > 0)
        return ys[0] * exp(at.share * log(ys[1] / ys[0]));
    return mix_of(ys[0], ys[1], at.share);
}

typedef struct {
    double x;
    i32 index;
    double along; /* the share of its interval's probability that lies below it */
} Sample;

FN GLOBAL const double *column(const Model *model, GLOBAL const Table *table, i32 number)
{
    return model->reals + table->points.first + number * table->points.count;
}

FN Sample sample_table(const Model *model, GLOBAL const Table *table, double xi)
{
    GLOBAL const double *x = column(model, table, 0), *p = column(model, table, 1);
    GLOBAL const double *c = column(model, table, 2);
    i32 lines = table->lines, count = table->points.count;
    Sample s = {0, 0, 0};

    while (s.index < lines && xi >= c[s.index])
        s.index++;
    if (s.index < lines || count - lines < 2) {
        s.index = s.index < count ? s.index : count - 1;
        s.x = x[s.index];
        return s;
    }
    i32 k = s.index = lines + steps_up_to(c + lines, count - lines - 1, xi);
    double rest = not_negative(xi - c[k]), width = x[k + 1] - x[k];
    double slope = table->interpolation == HISTOGRAM || width <= 0 ? 0 : (p[k + 1] - p[k]) / width;
    double density = (p[k] + sqrt(not_negative(p[k] * p[k] + 2 * slope * rest))) / 2;

    s.x = x[k] + (rest < density * width ? rest / density : width);
    s.along = rest < c[k + 1] - c[k] ? rest / (c[k + 1] - c[k]) : 1;
    return s;
}

/* One of the two tables around the energy, the nearer more often. */
FN i32 pick_table(Between at, Dice *dice)
{
    return at.index + (at.share > roll(dice));
}

/* With density x^(-1/2) exp(-x). */
FN double half_gamma(Dice *dice)
{
    double point[2];

    point_on_circle(point, 1, roll_word(dice));
    return -log(roll(dice)) * point[0] * point[0];
}

FN double sample_maxwell(double temperature, Dice *dice)
{
    double half = half_gamma(dice);

    return temperature * (half - log(roll(dice)));
}

/* A Maxwellian in a frame that moves in a random direction. */
FN double sample_watt(double a, double b, Dice *dice)
{
    double energy = sample_maxwell(a, dice), moving = a * a * b / 4;

    return energy + moving + (4 * roll(dice) - 2) * sqrt(moving * energy);
}

#endif

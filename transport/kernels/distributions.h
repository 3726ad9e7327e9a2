/* The distributions of one variable that sources are made of. */
#ifndef TRANSPORT_KERNELS_DISTRIBUTIONS_H
#define TRANSPORT_KERNELS_DISTRIBUTIONS_H

#include "transport/kernels/functions.h"

/* Discrete and mixed ones have none, nor has one of no width. */
FN bool has_density(GLOBAL const Distribution *d)
{
    return d->kind <= DISTRIBUTION_POWER    ? d->numbers[0] < d->numbers[1]
           : d->kind == DISTRIBUTION_NORMAL ? d->numbers[1] > 0
                                            : d->kind < DISTRIBUTION_DISCRETE;
}

LARGE_FN double distribution_density(const Model *model, GLOBAL const Distribution *d, double x)
{
    double a = d->numbers[0], b = d->numbers[1], power = d->numbers[2] + 1;

    if (!has_density(d) ||
        (d->kind <= DISTRIBUTION_POWER ? x < a || x > b : d->kind <= DISTRIBUTION_WATT && x < 0))
        return 0;
    switch (d->kind) {
    case DISTRIBUTION_UNIFORM: return 1 / (b - a);
    case DISTRIBUTION_POWER:
        return pow(x, power - 1) /
               (power == 0 ? log(b / a) : (pow(b, power) - pow(a, power)) / power);
    case DISTRIBUTION_MAXWELL: return 2 * sqrt(x / (PI * a)) / a * exp(-x / a);
    case DISTRIBUTION_WATT:
        return 2 * sinh(sqrt(b * x)) * exp(-x / a - a * b / 4) / (a * sqrt(PI * a * b));
    case DISTRIBUTION_NORMAL: return exp(-(x - a) * (x - a) / (2 * b * b)) / (b * sqrt(2 * PI));
    default: return table_at(model, &model->tables[d->first], x).density;
    }
}

/* Of one that has a density, or would if it had a width. */
FN double sample_continuous(const Model *model, GLOBAL const Distribution *d, Dice *dice)
{
    GLOBAL const double *n = d->numbers;

    switch (d->kind) {
    case DISTRIBUTION_UNIFORM: return n[0] == n[1] ? n[0] : mix_of(n[0], n[1], roll(dice));
    case DISTRIBUTION_POWER:
        if (n[2] == -1)
            return n[0] * pow(n[1] / n[0], roll(dice));
        return pow(mix_of(pow(n[0], n[2] + 1), pow(n[1], n[2] + 1), roll(dice)), 1 / (n[2] + 1));
    case DISTRIBUTION_MAXWELL:
    case DISTRIBUTION_WATT: return sample_watt(n[0], n[1], dice);
    case DISTRIBUTION_NORMAL: {
        double size = n[1] * sqrt(2 * half_gamma(dice));

        return roll(dice) < 0.5 ? n[0] - size : n[0] + size;
    }
    default: return sample_table(model, &model->tables[d->first], roll(dice)).x;
    }
}

/* With a weight to correct, it follows the biases. */
LARGE_FN double sample_distribution(double *weight, const Model *model, i32 number, Dice *dice)
{
    GLOBAL const Distribution *d = &model->distributions[number];

    while (d->kind >= DISTRIBUTION_DISCRETE) {
        GLOBAL const Outcome *outcome =
            choose(model, weight ? d->biased_choice : d->choice, roll_word(dice));

        if (weight)
            *weight *= outcome->weight;
        if (d->kind == DISTRIBUTION_DISCRETE)
            return model->reals[d->first + outcome->value];
        d = &model->distributions[model->bins[d->first + outcome->value]];
    }
    GLOBAL const Distribution *used =
        weight && d->bias != NONE ? &model->distributions[d->bias] : d;
    double x = sample_continuous(model, used, dice);

    if (used != d) {
        double biased = distribution_density(model, used, x);

        *weight *= biased > 0 ? distribution_density(model, d, x) / biased : 0;
    }
    return x;
}

#endif

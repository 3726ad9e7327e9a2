/* Scattering off nuclei that move: those of a free gas, and those that S(a,b) data binds. */
#ifndef TRANSPORT_KERNELS_THERMAL_H
#define TRANSPORT_KERNELS_THERMAL_H

#include "transport/kernels/laws.h"

/* A target from a Maxwellian gas, weighted by its speed relative to the neutron's. Speeds are
 * square roots of a neutron's energy. */
FN void sample_target(double *velocity, const double *direction, double speed, double thermal_speed,
                      Dice *dice)
{
    double x = speed / thermal_speed, faster_share = 1 / (1 + 0.886226925452758 * x);
    double y, mu;

    do {
        double xi = roll(dice);

        y = sqrt(roll(dice) < faster_share ? -log(xi * roll(dice)) : half_gamma(dice) - log(xi));
        mu = 2 * roll(dice) - 1;
    } while (roll(dice) * (x + y) > sqrt(not_negative(x * x + y * y - 2 * x * y * mu)));
    UNROLL for (int a = 0; a < 3; a++)
        velocity[a] = direction[a];
    deflect(velocity, mu, roll_word(dice));
    UNROLL for (int a = 0; a < 3; a++)
        velocity[a] *= y * thermal_speed;
}

/* Gives the velocity of the centre of mass, and the neutron's direction and energy in it. */
FN double meet_in_gas(double *frame, double *direction, double energy, double mass, double kt,
                      Dice *dice)
{
    double speed = sqrt(energy);

    sample_target(frame, direction, speed, sqrt(kt / mass), dice);
    UNROLL for (int a = 0; a < 3; a++) {
        frame[a] = (speed * direction[a] + mass * frame[a]) * (1 / (mass + 1));
        direction[a] = speed * direction[a] - frame[a];
    }
    energy = dot3(direction, direction);
    UNROLL for (int a = 0; a < 3; a++)
        direction[a] *= 1 / sqrt(energy);
    return energy;
}

/* Changes the direction, and returns the energy. `cosine` is in the centre of mass. */
FN double scatter_in_gas(double *direction, double energy, double mass, double kt, double cosine,
                         Dice *dice)
{
    double frame[3], own[3] = {direction[0], direction[1], direction[2]};
    double own_speed = sqrt(meet_in_gas(frame, own, energy, mass, kt, dice));

    deflect(own, cosine, roll_word(dice));
    UNROLL for (int a = 0; a < 3; a++)
        own[a] = own_speed * own[a] + frame[a];
    energy = dot3(own, own);
    UNROLL for (int a = 0; a < 3; a++)
        direction[a] = own[a] * (1 / sqrt(energy));
    return energy;
}

/* One of `count` equally likely cosines, between two lists of them, and perhaps spread out towards
 * its neighbours. */
FN double pick_cosine(GLOBAL const f32 *low, GLOBAL const f32 *high, i32 count, double share,
                      bool spreads, Dice *dice)
{
    i32 k = (i32)(roll(dice) * count);
    double mu = mix_of(low[k], high[k], share);

    if (!spreads)
        return mu;
    double below = k == 0 ? 2 * (mu + 1) : mu - mix_of(low[k - 1], high[k - 1], share);
    double above = k == count - 1 ? 2 * (1 - mu) : mix_of(low[k + 1], high[k + 1], share) - mu;

    return mu + (below < above ? below : above) * (roll(dice) - 0.5);
}

FN double bragg_cosine(const Model *model, Span bragg, double energy, Dice *dice)
{
    GLOBAL const double *edges = model->reals + bragg.first, *sums = edges + bragg.count;
    i32 open = steps_up_to(edges, bragg.count, energy);
    double xi = roll(dice) * sums[open];

    return 1 - 2 * edges[xi < sums[0] ? 0 : 1 + steps_up_to(sums, open, xi)] / energy;
}

FN double bound_elastic_cosine(const Model *model, GLOBAL const Thermal *thermal, double energy,
                               double coherent_share, Dice *dice)
{
    i32 count = thermal->elastic_cosine_count;
    double c = 2 * energy * thermal->debye_waller;

    if (roll(dice) < coherent_share)
        return bragg_cosine(model, thermal->bragg, energy, dice);
    if (count == 0)
        return 1 + log1p(roll(dice) * expm1(-2 * c)) / c;

    Between at = find_between(model, thermal->incoherent.points, energy);
    GLOBAL const f32 *cosines = model->singles + thermal->elastic_cosines + at.index * count;

    return pick_cosine(cosines, cosines + count, count, at.share, true, dice);
}

/* The two lowest and two highest of skewed energies have a tenth and four tenths of the weight. */
FN i32 pick_discrete_energy(GLOBAL const Thermal *thermal, double xi)
{
    i32 count = thermal->energy_count;
    double r = xi * (count - 3);

    if (thermal->form == THERMAL_EQUAL)
        return (i32)(xi * count);
    if (r >= 1)
        return (i32)r + 1;
    return r < 0.1 ? 0 : r < 0.5 ? 1 : r < 0.9 ? count - 2 : count - 1;
}

FN Emission scatter_bound(const Model *model, GLOBAL const Thermal *thermal, double energy,
                          Dice *dice)
{
    i32 count = thermal->cosine_count, outgoing = thermal->energy_count;
    Emission e = emission_of(0, 0, ANGLE_DRAWN);

    if (thermal->form != THERMAL_CONTINUOUS) {
        Between at = find_between(model, thermal->inelastic.points, energy);
        i32 point = at.index * outgoing + pick_discrete_energy(thermal, roll(dice));
        GLOBAL const double *energies = model->reals + thermal->first_energy + point;
        GLOBAL const f32 *cosines = model->singles + thermal->first_cosine + point * count;

        e.energy = mix_of(energies[0], energies[outgoing], at.share);
        e.cosine = pick_cosine(cosines, cosines + outgoing * count, count, at.share, false, dice);
        return e;
    }
    Between at = find_between(model, thermal->spectra.energies, energy);
    i32 nearer = at.index + (at.share > 0.5);
    GLOBAL const Table *table = &model->tables[thermal->spectra.first_table + nearer];
    double tabulated = model->reals[thermal->spectra.energies.first + nearer];
    Sample s = sample_table(model, table, roll(dice));
    GLOBAL const f32 *cosines =
        model->singles + (i32)*added_column(model, table, 0) + s.index * count;

    /* The spectrum moves with the incident energy, and its lowest part is scaled to stay above 0.
     */
    e.energy = s.x < tabulated / 2 ? s.x * (2 * energy / tabulated - 1) : s.x + energy - tabulated;
    e.cosine = pick_cosine(cosines, cosines + count, count, s.along, true, dice);
    return e;
}

#endif

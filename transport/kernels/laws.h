/* The energy and direction of a reaction's secondary, by the laws of ENDF-6 and ACE. */
#ifndef TRANSPORT_KERNELS_LAWS_H
#define TRANSPORT_KERNELS_LAWS_H

#include "transport/kernels/functions.h"

/* Bounds a rejection loop whose data leaves it next to nothing to accept. */
#define MAX_REJECTIONS 1000

/* What a cosine was drawn from, if not from a Table. Of the last, only the draw is known. */
enum { ANGLE_EVEN = NONE, ANGLE_KALBACH = -2, ANGLE_DRAWN = -3 };

typedef struct {
    double energy, cosine;
    i32 angle;
    f32 slope, forward; /* Kalbach's a and r: the density is cosh(a mu) + r sinh(a mu) */
} Emission;

FN Emission emission_of(double energy, double cosine, i32 angle)
{
    Emission e = {energy, cosine, angle, 0, 0};

    return e;
}

FN i32 pick_angle(const Model *model, Family cosines, double energy, Dice *dice)
{
    if (cosines.energies.count == 0)
        return ANGLE_EVEN;
    i32 table =
        cosines.first_table + pick_table(find_between(model, cosines.energies, energy), dice);

    return model->tables[table].is_isotropic ? ANGLE_EVEN : table;
}

/* Of an even or tabulated angle. */
FN double sample_cosine(const Model *model, i32 angle, Dice *dice)
{
    double xi = roll(dice);

    return angle == ANGLE_EVEN ? 2 * xi - 1 : sample_table(model, &model->tables[angle], xi).x;
}

/* Where only the draw is known, this is the density's mean over a narrow range. */
FN double angle_density(const Model *model, const Emission *e, double cosine)
{
    double a = e->slope, reach = 0.003 + 0.04 * sqrt(1 - cosine * cosine);

    if (e->angle >= 0)
        return table_at(model, &model->tables[e->angle], cosine).density;
    if (e->angle == ANGLE_DRAWN)
        return (fabs(e->cosine - cosine) < reach) /
               (lesser(cosine + reach, 1) - greater(cosine - reach, -1));
    return a == 0 ? 0.5 : a / (2 * sinh(a)) * (cosh(a * cosine) + e->forward * sinh(a * cosine));
}

FN void sample_kalbach(Emission *e, const Model *model, GLOBAL const Table *table, Sample s,
                       Dice *dice)
{
    GLOBAL const Point *p = points_of(model, table) + s.index;
    GLOBAL const double *r = added_column(model, table, 0) + s.index,
                        *a = added_column(model, table, 1) + s.index;
    i32 next = table->interpolation != HISTOGRAM && s.x > p->x;
    double share = next ? (s.x - p->x) / (p[1].x - p->x) : 0, slope = mix_of(a[0], a[next], share);
    double xi = roll(dice);
    double cosine = fabs(slope) < 1e-9 ? 2 * xi - 1 : 1 + log1p(xi * expm1(-2 * slope)) / slope;

    e->angle = ANGLE_KALBACH;
    e->slope = (f32)slope;
    e->forward = (f32)mix_of(r[0], r[next], share);
    e->cosine = 2 * roll(dice) < 1 + e->forward ? cosine : -cosine;
}

/* The tables of the two nearest incident energies are stretched onto a range between theirs. */
FN double stretch(const Model *model, GLOBAL const Table *pair, i32 picked, double share,
                  double energy)
{
    double low[2], high[2];

    UNROLL for (int n = 0; n < 2; n++) {
        GLOBAL const Point *p = points_of(model, &pair[n]);

        high[n] = p[pair[n].points.count - 1].x;
        low[n] = pair[n].lines < pair[n].points.count ? p[pair[n].lines].x : high[n];
    }
    double along =
        high[picked] > low[picked] ? (energy - low[picked]) / (high[picked] - low[picked]) : 0;

    return mix_of(mix_of(low[0], low[1], share), mix_of(high[0], high[1], share), along);
}

FN Emission sample_tabular(const Model *model, GLOBAL const Law *law, double energy, Dice *dice)
{
    Between at = find_between(model, law->energies.energies, energy);
    GLOBAL const Table *pair = model->tables + law->energies.first_table + at.index;
    i32 picked = law->steps ? at.share == 1 : pick_table(at, dice) - at.index;
    Sample s = sample_table(model, &pair[picked], roll(dice));
    Emission e = emission_of(s.x, 0, ANGLE_EVEN);

    if (!law->steps && at.share > 0 && s.index >= pair[picked].lines)
        e.energy = stretch(model, pair, picked, at.share, s.x);
    if (law->kind == LAW_KALBACH)
        sample_kalbach(&e, model, &pair[picked], s, dice);
    if (law->kind == LAW_CORRELATED) {
        i32 point = s.index + (pair[picked].interpolation != HISTOGRAM && s.along >= 0.5);

        e.angle = (i32)added_column(model, &pair[picked], 0)[point];
    }
    return e;
}

/* numbers[0] is the energy that the reaction keeps from the secondary. */
FN double sample_restricted(const Model *model, GLOBAL const Law *law, double energy, Dice *dice)
{
    double a = evaluate(model, law->functions[0], energy),
           b = evaluate(model, law->functions[1], energy);
    double most = not_negative(energy - law->numbers[0]), reach = expm1(-most / a);

    for (int attempt = 0; attempt < MAX_REJECTIONS; attempt++) {
        double found = law->kind == LAW_EVAPORATION ? -a * log1p(reach * roll(dice)) : 0;

        found +=
            law->kind == LAW_EVAPORATION ? -a * log1p(reach * roll(dice)) : sample_watt(a, b, dice);
        if (found <= most)
            return found;
    }
    /* So far below the peak, the density is that of phase space. */
    return most * pow(roll(dice), 2.0 / 3);
}

/* Evaporation from a light or a heavy fragment, which moves, at a temperature below the greatest.
 */
FN double sample_madland_nix(const Model *model, GLOBAL const Law *law, double energy, Dice *dice)
{
    double moving = law->numbers[roll(dice) < 0.5];
    double temperature = evaluate(model, law->functions[0], energy) * sqrt(roll(dice));
    double first = roll(dice), own = -temperature * log(first * roll(dice));

    return own + moving + (4 * roll(dice) - 2) * sqrt(own * moving);
}

/* The numbers are the count of bodies, their mass, the target's, and Q. The neutron's share of the
 * energy is that of three of all the bodies' degrees of freedom. */
FN double sample_phase_space(GLOBAL const Law *law, double energy, Dice *dice)
{
    GLOBAL const double *n = law->numbers;
    double own = sample_maxwell(1, dice), others = 0;

    for (int body = 2; body < n[0]; body++)
        others += sample_maxwell(1, dice);
    return (n[1] - 1) / n[1] * not_negative(n[2] / (n[2] + 1) * energy + n[3]) * own /
           (own + others);
}

FN Emission sample_law(const Model *model, GLOBAL const Law *law, double energy, Dice *dice)
{
    Emission e = emission_of(energy, 0, ANGLE_EVEN);

    if (law->kind == LAW_LINE)
        e.energy = not_negative(law->numbers[0] + law->numbers[1] * energy);
    else if (law->kind <= LAW_CORRELATED)
        e = sample_tabular(model, law, energy, dice);
    else if (law->kind <= LAW_WATT)
        e.energy = sample_restricted(model, law, energy, dice);
    else if (law->kind == LAW_MADLAND_NIX)
        e.energy = sample_madland_nix(model, law, energy, dice);
    else if (law->kind == LAW_PHASE_SPACE)
        e.energy = sample_phase_space(law, energy, dice);
    if (law->kind != LAW_KALBACH && law->kind != LAW_CORRELATED)
        e.angle = pick_angle(model, law->cosines, energy, dice);
    if (law->kind != LAW_KALBACH)
        e.cosine = sample_cosine(model, e.angle, dice);
    return e;
}

/* In the product's own frame. */
LARGE_FN Emission sample_product(const Model *model, i32 number, double energy, Dice *dice)
{
    GLOBAL const Product *product = &model->products[number];
    GLOBAL const Law *law = model->laws + product->laws.first;
    double xi = product->laws.count > 1 ? roll(dice) : 0;

    for (i32 left = product->laws.count; left > 1; left--, law++)
        if ((xi -= evaluate(model, law->applicability, energy)) <= 0)
            break;
    return sample_law(model, law, energy, dice);
}

/* From the centre of mass with a target at rest. */
FN Emission to_laboratory(Emission e, double mass, double energy)
{
    double frame = sqrt(energy) / (mass + 1), own = sqrt(e.energy);

    e.energy = not_negative(e.energy + frame * (frame + 2 * e.cosine * own));
    e.cosine = e.energy > 0 ? (e.cosine * own + frame) / sqrt(e.energy) : 1;
    return e;
}

#endif

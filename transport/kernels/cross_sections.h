/* Continuous-energy cross sections. A look-up uses no random stream, so it can be repeated: the
 * particle's lot picks its temperatures and probability bands. */
#ifndef TRANSPORT_KERNELS_CROSS_SECTIONS_H
#define TRANSPORT_KERNELS_CROSS_SECTIONS_H

#include "transport/kernels/functions.h"
#include "transport/kernels/particle.h"

/* One nuclide at one energy. */
typedef struct {
    double total, absorption, fission, nu_fission, elastic, capture;
    double bound, bound_elastic; /* the parts of the elastic that S(a,b) gives */
    Between row;
    i32 isotherm, thermal;
    bool in_bands;
} Micro;

enum { LOT_BAND, LOT_TEMPERATURE, LOT_THERMAL, LOTS };

FN i32 pick_blend(Blend blend, u32 lot, i32 purpose)
{
    return blend.share > 0 && blend.share > fixed_lot(lot, purpose) ? blend.upper : blend.lower;
}

/* A double's bits rise with its logarithm, so they name an octave and a slot in it. */
FN Between find_row(const Model *model, GLOBAL const Isotherm *isotherm, double energy)
{
    GLOBAL const Row *rows = model->rows + isotherm->rows.first;
    double lowest = rows[0].energy, highest = rows[isotherm->rows.count - 1].energy;
    union {
        double real;
        u64 bits;
    } e = {energy < lowest ? lowest : energy > highest ? highest : energy};
    i32 number = (i32)(e.bits >> 52) - 1023 - LOWEST_OCTAVE;
    Octave octave = isotherm->octaves[number < 0 ? 0 : number < OCTAVES ? number : OCTAVES - 1];
    GLOBAL const i32 *slot = model->bins + octave.first_slot + (e.bits << 12 >> 12 >> octave.shift);
    i32 low = slot[0];

    for (i32 count = slot[1] - low + 1; count > 1; count -= count / 2)
        low += rows[low + count / 2].energy <= e.real ? count / 2 : 0;

    Between at = {low, (e.real - rows[low].energy) / (rows[low + 1].energy - rows[low].energy)};

    return at;
}

FN double channel_at(const Model *model, i32 number, Between row)
{
    GLOBAL const Channel *channel = &model->channels[number];

    if (row.index < channel->threshold)
        return 0;
    GLOBAL const f32 *values = model->singles + channel->first + (row.index - channel->threshold);

    return mix_of(values[0], values[1], row.share);
}

FN double bragg_section(const Model *model, Span bragg, double energy)
{
    GLOBAL const double *edges = model->reals + bragg.first;

    if (bragg.count == 0 || energy < edges[0])
        return 0;
    return edges[bragg.count + steps_up_to(edges, bragg.count, energy)] / energy;
}

FN double bound_elastic_section(const Model *model, GLOBAL const Thermal *thermal, double energy)
{
    double c = 2 * energy * thermal->debye_waller;
    double section = bragg_section(model, thermal->bragg, energy);

    if (thermal->incoherent.points.count > 0)
        section += evaluate(model, thermal->incoherent, energy);
    return c > 0 ? section - thermal->bound / 2 * expm1(-2 * c) / c : section;
}

FN void add_binding(Micro *m, const Model *model, GLOBAL const Ingredient *ingredient,
                    const Particle *p)
{
    m->thermal = pick_blend(ingredient->thermal, p->lot, ingredient->nuclide * LOTS + LOT_THERMAL);

    GLOBAL const Thermal *thermal = &model->thermals[m->thermal];
    double fraction = ingredient->thermal_fraction, replaced = fraction * m->elastic;

    m->bound_elastic = fraction * bound_elastic_section(model, thermal, p->energy);
    m->bound = m->bound_elastic + fraction * evaluate(model, thermal->inelastic, p->energy);
    m->total += m->bound - replaced;
    m->elastic += m->bound - replaced;
}

/* The first band whose cumulative probability is above xi. */
FN GLOBAL const double *find_band(GLOBAL const double *table, i32 bands, double xi)
{
    return table + (xi < table[0] ? 0 : 1 + steps_up_to(table, bands - 1, xi));
}

LARGE_FN void use_bands(Micro *m, const Model *model, i32 nuclide, double energy, u32 lot)
{
    GLOBAL const Unresolved *u = &model->isotherms[m->isotherm].unresolved;
    GLOBAL const double *grid = model->reals + u->energies.first;
    Between at = find_between(grid, u->energies.count, energy);
    GLOBAL const double *table = grid + u->energies.count + at.index * BAND_COLUMNS * u->bands;
    double xi = fixed_lot(lot, nuclide * LOTS + LOT_BAND), values[3];
    GLOBAL const double *low = find_band(table, u->bands, xi);
    GLOBAL const double *high = find_band(table + BAND_COLUMNS * u->bands, u->bands, xi);
    double smooth[3] = {m->elastic, m->fission, m->absorption - m->fission};

    if (u->interpolation == LOG_LOG)
        at.share = log(energy / grid[at.index]) / log(grid[at.index + 1] / grid[at.index]);
    for (int n = 0; n < 3; n++) {
        double a = low[(BAND_ELASTIC + n) * u->bands], b = high[(BAND_ELASTIC + n) * u->bands];

        if (u->interpolation == LOG_LOG)
            values[n] = a > 0 && b > 0 ? a * exp(at.share * log(b / a)) : 0;
        else
            values[n] = mix_of(a, b, at.share);
        values[n] = not_negative(u->are_factors ? values[n] * smooth[n] : values[n]);
    }
    /* The rows hold nu as well as a table of its own would. */
    m->nu_fission = m->fission > 0
                        ? m->nu_fission / m->fission * values[1]
                        : values[1] * evaluate(model, model->nuclides[nuclide].nu, energy);
    m->elastic = values[0];
    m->fission = values[1];
    m->capture = values[2];
    m->absorption = m->fission + m->capture;
    m->total = m->elastic + m->absorption +
               (u->inelastic == NONE ? 0 : channel_at(model, u->inelastic, m->row));
}

FN Micro look_up(const Model *model, GLOBAL const Ingredient *ingredient, const Particle *p)
{
    Micro m;

    m.isotherm =
        pick_blend(ingredient->isotherm, p->lot, ingredient->nuclide * LOTS + LOT_TEMPERATURE);

    GLOBAL const Isotherm *isotherm = &model->isotherms[m.isotherm];

    m.row = find_row(model, isotherm, p->energy);

    GLOBAL const Row *row = model->rows + isotherm->rows.first + m.row.index;

    m.total = mix_of(row[0].total, row[1].total, m.row.share);
    m.absorption = mix_of(row[0].absorption, row[1].absorption, m.row.share);
    m.fission = mix_of(row[0].fission, row[1].fission, m.row.share);
    m.nu_fission = mix_of(row[0].nu_fission, row[1].nu_fission, m.row.share);
    m.elastic = mix_of(row[0].elastic, row[1].elastic, m.row.share);
    m.capture = mix_of(row[0].capture, row[1].capture, m.row.share);
    m.bound = m.bound_elastic = 0;
    m.thermal = NONE;
    m.in_bands =
        (p->energy > isotherm->unresolved.lowest) & (p->energy < isotherm->unresolved.highest);
    if (p->energy <= ingredient->thermal_limit)
        add_binding(&m, model, ingredient, p);
    if (m.in_bands) {
        Micro banded = m;

        use_bands(&banded, model, ingredient->nuclide, p->energy, p->lot);
        return banded;
    }
    return m;
}

LARGE_FN void sum_responses(Responses *sum, const Model *model, const Particle *p)
{
    Span ingredients = model->mixtures[p->mixture].ingredients;
    double total = 0, absorption = 0, fission = 0, nu_fission = 0;

    for (i32 n = ingredients.first; n < ingredients.first + ingredients.count; n++) {
        double density = model->ingredients[n].density;
        Micro m = look_up(model, &model->ingredients[n], p);

        total += density * m.total;
        absorption += density * m.absorption;
        fission += density * m.fission;
        nu_fission += density * m.nu_fission;
    }
    Responses responses = {{1, total, absorption, total - absorption, fission, nu_fission},
                           1 / total};

    *sum = responses;
}

FN GLOBAL const Medium *medium_of(const Model *model, const Particle *p)
{
    return &model->media[p->mixture * model->facts.group_count + p->group];
}

/* In the particle's mixture, at its energy. */
FN const Responses *responses_of(const Model *model, Particle *p)
{
    i32 slot = p->mixture & (REMEMBERED - 1);

    if (!is_continuous(model)) {
        p->responses[0] = medium_of(model, p)->responses;
        return p->responses;
    }
    if (p->remembered[slot] != p->mixture) {
        p->remembered[slot] = p->mixture;
        sum_responses(&p->responses[slot], model, p);
    }
    return &p->responses[slot];
}

FN double group_middle(const Model *model, i32 group)
{
    GLOBAL const double *edges =
        model->reals + model->facts.group_edges + (model->facts.group_count - 1 - group);

    return (edges[0] + edges[1]) / 2;
}

#endif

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

FN Between find_row(const Model *model, Grid grid, double energy)
{
    GLOBAL const Row *rows = model->rows + grid.first;
    i32 low = search_slot(energy_slot(model, grid.first_octave, energy), &rows->energy,
                          sizeof(Row) / sizeof(double), energy);
    Between at = {low, share_of(energy, rows[low].energy, rows[low + 1].energy)};

    return at;
}

FN f32 row_section(GLOBAL const Row *row, double share, int which)
{
    return row[0].of[which] + (f32)share * (row[1].of[which] - row[0].of[which]);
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
    Between at = find_between(model, u->energies, energy);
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

    m.row = find_row(model, isotherm->rows, p->energy);

    GLOBAL const Row *row = model->rows + isotherm->rows.first + m.row.index;

    m.total = row_section(row, m.row.share, ROW_TOTAL);
    m.absorption = row_section(row, m.row.share, ROW_ABSORPTION);
    m.fission = row_section(row, m.row.share, ROW_FISSION);
    m.nu_fission = row_section(row, m.row.share, ROW_NU_FISSION);
    m.elastic = row_section(row, m.row.share, ROW_ELASTIC);
    m.capture = row_section(row, m.row.share, ROW_CAPTURE);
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

typedef struct {
    f32 of[ROW_ELASTIC];
} Sections;

LARGE_FN Sections involved_sections(const Model *model, GLOBAL const Ingredient *ingredient,
                                    const Particle *p)
{
    Micro m = look_up(model, ingredient, p);
    Sections sections = {{(f32)m.total, (f32)m.absorption, (f32)m.fission, (f32)m.nu_fission}};

    return sections;
}

FN Sections sections_of(const Model *model, GLOBAL const Ingredient *ingredient, const Particle *p,
                        double energy)
{
    if (energy <= ingredient->thermal_limit ||
        ((energy > ingredient->involved_from) & (energy < ingredient->involved_to)))
        return involved_sections(model, ingredient, p);
    Between at = find_row(model, ingredient->rows, energy);
    Sections sections;

    UNROLL for (int s = 0; s < ROW_ELASTIC; s++)
        sections.of[s] = row_section(model->rows + ingredient->rows.first + at.index, at.share, s);
    return sections;
}

LARGE_FN void sum_responses(Responses *responses, f32 *running_totals, const Model *model,
                            const Particle *p)
{
    Span all = model->mixtures[p->mixture].ingredients;
    GLOBAL const Ingredient *ingredients = model->ingredients + all.first;
    double energy = p->energy;
    Sections sum = {{0, 0, 0, 0}};

    /* The rows then come from memory together, and not one after another. */
    for (i32 n = 0; n < all.count; n++) {
        GLOBAL const Row *row = model->rows + ingredients[n].rows.first +
                                *energy_slot(model, ingredients[n].rows.first_octave, energy);

        fetch_ahead(row);
        fetch_ahead(row + 2);
    }
    UNROLL for (int n = 0; n < RUNNING_TOTALS; n++)
        running_totals[n] = 0;
    for (i32 n = 0; n < all.count; n++) {
        Sections own = sections_of(model, &ingredients[n], p, energy);

        UNROLL for (int s = 0; s < ROW_ELASTIC; s++)
            sum.of[s] += (f32)ingredients[n].density * own.of[s];
        if (n < RUNNING_TOTALS)
            running_totals[n] = sum.of[ROW_TOTAL];
    }
    double total = sum.of[ROW_TOTAL], absorption = sum.of[ROW_ABSORPTION];
    Responses found = {
        {1, total, absorption, total - absorption, sum.of[ROW_FISSION], sum.of[ROW_NU_FISSION]},
        1 / total};

    *responses = found;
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
        sum_responses(&p->responses[slot], p->running_totals[slot], model, p);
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

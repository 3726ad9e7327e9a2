/* Samples the model's sources. */
#ifndef TRANSPORT_KERNELS_SOURCE_H
#define TRANSPORT_KERNELS_SOURCE_H

#include "transport/kernels/cross_sections.h"
#include "transport/kernels/geometry.h"

#define MAX_SOURCE_TRIES 1000000

LARGE_FN double sample_distribution(const Model *model, i32 number, Dice *dice)
{
    GLOBAL const Distribution *d = &model->distributions[number];

    while (d->kind == DISTRIBUTION_MIXED)
        d = &model->distributions[model->bins[d->first +
                                              choose(model, d->choice, roll_word(dice))->value]];

    GLOBAL const double *n = d->numbers;

    switch (d->kind) {
    case DISTRIBUTION_UNIFORM: return mix_of(n[0], n[1], roll(dice));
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
    case DISTRIBUTION_TABULAR: return sample_table(model, &model->tables[d->first], roll(dice)).x;
    default: return model->reals[d->first + choose(model, d->choice, roll_word(dice))->value];
    }
}

FN void sample_position(double *x, const Model *model, GLOBAL const Source *source, Dice *dice)
{
    for (int a = 0; a < 3; a++)
        x[a] = sample_distribution(model, source->coordinates[a], dice);
    if (source->space != SPACE_CARTESIAN) {
        bool is_sphere = source->space == SPACE_SPHERICAL;
        double radius = is_sphere ? x[0] * sqrt(not_negative(1 - x[1] * x[1])) : x[0];
        double angle = x[1 + is_sphere];

        x[2] = is_sphere ? x[0] * x[1] : x[2];
        x[0] = radius * cos(angle);
        x[1] = radius * sin(angle);
    }
    for (int a = 0; a < 3; a++)
        x[a] += source->origin[a];
}

FN void sample_direction(double *u, const Model *model, GLOBAL const Source *source, Dice *dice)
{
    double mu = fmax(-1.0, fmin(sample_distribution(model, source->cosine, dice), 1.0));
    double angle = sample_distribution(model, source->azimuth, dice), across = sqrt(1 - mu * mu);

    for (int a = 0; a < 3; a++)
        u[a] = across * (cos(angle) * source->frame[0][a] + sin(angle) * source->frame[1][a]) +
               mu * source->frame[2][a];
}

/* An energy on an edge is in the group below it. */
FN i32 group_of(const Model *model, double energy)
{
    GLOBAL const double *edges = model->reals + model->facts.group_edges;
    i32 bin = steps_up_to(edges, model->facts.group_count, energy);

    return model->facts.group_count - 1 - (bin - (bin > 0 && edges[bin] == energy));
}

FN bool is_in_domain(const Model *model, GLOBAL const Source *source, const Particle *p)
{
    bool found = source->by_cell == NONE;

    for (i32 l = 0; l < p->level_count && !found; l++)
        found = model->bins[source->by_cell + p->levels[l].cell];
    return found && (source->by_mixture == NONE || model->bins[source->by_mixture + p->mixture]);
}

typedef enum { SOURCE_STARTED, SOURCE_KILLED, SOURCE_EMPTY } SourceOutcome;

/* A site outside the geometry, the data's energies or the source's constraints is sampled again.
 * The site's stream is apart from the particle's. */
LARGE_FN SourceOutcome sample_source(const Model *model, Particle *p, u64 key, u32 history)
{
    Stream stream = {key, 1U << 31};
    Dice dice = dice_of(&stream);
    GLOBAL const Source *source =
        &model->sources[choose(model, model->facts.source, roll_word(&dice))->value];

    for (int attempt = 0; attempt < MAX_SOURCE_TRIES; attempt++) {
        Site site;

        if (source->space == SPACE_FILE) {
            site = model->sites[source->sites.first + (i32)(roll(&dice) * source->sites.count)];
        } else {
            site.energy = sample_distribution(model, source->energy, &dice);
            if (!(site.energy >= model->facts.least_energy &&
                  site.energy <= model->facts.most_energy))
                continue;
            sample_position(site.position, model, source, &dice);
            sample_direction(site.direction, model, source, &dice);
            site.weight = 1;
        }
        bool fits = site.energy >= source->least_energy && site.energy <= source->most_energy;

        site.group = is_continuous(model) ? 0 : group_of(model, site.energy);
        site.energy = is_continuous(model) ? site.energy : group_middle(model, site.group);
        site.key = key;
        site.history = history;
        begin_particle(p, &site);
        if (fits && locate(model, p) && is_in_domain(model, source, p))
            return SOURCE_STARTED;
        if (source->kills)
            return SOURCE_KILLED;
    }
    return SOURCE_EMPTY;
}

#endif

/* Samples the model's sources.
 *
 * An energy or position that the data, the geometry or the constraints turn down is sampled again.
 * That would change a biased one's distribution by another factor than the true one's. So a biased
 * one has a single try, whose weight is multiplied by the tries that the true one takes. */
#ifndef TRANSPORT_KERNELS_SOURCE_H
#define TRANSPORT_KERNELS_SOURCE_H

#include "transport/kernels/cross_sections.h"
#include "transport/kernels/distributions.h"
#include "transport/kernels/geometry.h"

#define MAX_SOURCE_TRIES 1000000

FN void sample_position(double *x, double *weight, const Model *model, GLOBAL const Source *source,
                        Dice *dice)
{
    for (int a = 0; a < 3; a++)
        x[a] = sample_distribution(weight, model, source->coordinates[a], dice);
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

/* Returns its weight. */
FN double sample_direction(double *u, const Model *model, GLOBAL const Source *source, Dice *dice)
{
    double weight = 1;
    double mu = greater(-1, lesser(sample_distribution(&weight, model, source->cosine, dice), 1));
    double angle = sample_distribution(&weight, model, source->azimuth, dice),
           across = sqrt(1 - mu * mu);

    for (int a = 0; a < 3; a++)
        u[a] = across * (cos(angle) * source->frame[0][a] + sin(angle) * source->frame[1][a]) +
               mu * source->frame[2][a];
    return weight;
}

/* Of the true directions, over the cosine, as if every azimuth had this one's. */
FN double source_density(const Model *model, GLOBAL const Source *source, const double *u)
{
    double own[3], sum = 0;

    transform(own, source->frame[0], u);

    double angle = atan2(own[1], own[0]);

    /* Azimuths may be given from 0 or from -pi, and count once at the seam. */
    for (int turns = -1; turns <= 1; turns++)
        sum += distribution_density(model, &model->distributions[source->azimuth],
                                    angle + 1e-12 + 2 * PI * turns);
    return 2 * PI * sum *
           distribution_density(model, &model->distributions[source->cosine],
                                greater(-1, lesser(own[2], 1)));
}

FN i32 group_of(const Model *model, double energy)
{
    i32 count = model->facts.group_count;
    i32 bin = interval_of(model->reals + model->facts.group_edges, count, energy);

    return bin < 0 ? count - 1 : bin < count ? count - 1 - bin : 0;
}

FN bool is_in_bounds(const Model *model, GLOBAL const Source *source, const Site *site)
{
    return site->energy >= greater(source->least_energy, model->facts.least_energy[site->kind]) &&
           site->energy <= lesser(source->most_energy, model->facts.most_energy[site->kind]);
}

/* Begins the particle, and says if the source may start it there. */
FN bool place_site(Particle *p, const Model *model, GLOBAL const Source *source, Site site)
{
    site.group = is_continuous(model) ? 0 : group_of(model, site.energy);
    site.energy = is_continuous(model) ? site.energy : group_middle(model, site.group);
    begin_particle(p, &site);
    if (!locate(model, p))
        return false;
    bool found = source->by_cell == NONE;

    for (i32 l = 0; l < p->level_count && !found; l++)
        found = model->bins[source->by_cell + p->levels[l].cell];
    return found && (source->by_mixture == NONE || model->bins[source->by_mixture + p->mixture]);
}

/* False if there is none to be had. */
FN bool sample_energy(Site *site, const Model *model, GLOBAL const Source *source, Dice *dice)
{
    int tries = 0;

    do
        site->energy = sample_distribution(0, model, source->energy, dice);
    while (++tries < MAX_SOURCE_TRIES && !is_in_bounds(model, source, site));
    if (source->biases_energy) {
        site->energy = sample_distribution(&site->weight, model, source->energy, dice);
        site->weight *= is_in_bounds(model, source, site) ? tries : 0;
    }
    return tries < MAX_SOURCE_TRIES;
}

/* What a source gave. A history that it kills has a weight of 0. */
typedef struct {
    double nominal;    /* the weight that it would have without any bias */
    double undirected; /* its weight before that of its direction */
    i32 source;        /* NONE if that gives no valid site */
} Start;

/* The site's stream is apart from the particle's. */
LARGE_FN Start sample_source(const Model *model, Particle *p, Site site)
{
    Stream stream = {site.key, 1U << 31};
    Dice dice = dice_of(&stream);
    GLOBAL const Outcome *outcome = choose(model, model->facts.source, roll_word(&dice));
    GLOBAL const Source *source = &model->sources[outcome->value];
    bool is_file = source->space == SPACE_FILE, fits = true;
    Start start = {1, 0, NONE};
    double steering = 1;
    int true_tries = 0;

    site.kind = source->kind;
    site.weight = outcome->weight;
    if (!is_file) {
        steering = sample_direction(site.direction, model, source, &dice);
        fits = sample_energy(&site, model, source, &dice);
    }
    for (int tries = 1; fits && tries <= MAX_SOURCE_TRIES; tries++) {
        Site tried = site;

        if (is_file) {
            tried = model->sites[source->sites.first + (i32)(roll(&dice) * source->sites.count)];
            tried.key = site.key;
            tried.history = site.history;
            start.nominal = tried.weight;
            tried.weight *= site.weight;
        } else {
            sample_position(tried.position, true_tries > 0 ? &tried.weight : 0, model, source,
                            &dice);
        }
        bool is_valid = place_site(p, model, source, tried) &&
                        (!is_file || (tried.energy >= source->least_energy &&
                                      tried.energy <= source->most_energy));

        if (true_tries > 0 || (is_valid ? !source->biases_position : source->kills)) {
            start.nominal *= is_valid || !is_file;
            start.undirected = is_valid * tried.weight * (true_tries > 0 ? true_tries : 1);
            start.source = outcome->value;
            p->weight = start.undirected * steering;
            return start;
        }
        true_tries = is_valid ? tries : 0;
    }
    begin_particle(p, &site);
    return start;
}

#endif

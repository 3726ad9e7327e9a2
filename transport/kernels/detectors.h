/* Point detectors, by the next-event estimator: whatever leaves a source or a collision scores its
 * chance of heading for each detector and arriving there. This draws on a stream of its own, so it
 * changes no history. Needs the schedule's hooks, as events.h describes. */
#ifndef TRANSPORT_KERNELS_DETECTORS_H
#define TRANSPORT_KERNELS_DETECTORS_H

#include "transport/kernels/photon.h"
#include "transport/kernels/source.h"
#include "transport/kernels/tally.h"

enum { LEAVES_BY_LAW, LEAVES_SOURCE, LEAVES_COHERENTLY, LEAVES_INCOHERENTLY };

typedef struct {
    Emission e;               /* for a photon's scattering, only the energy before it */
    double axis[3], frame[3]; /* that the angle is with, and the velocity that it is seen from */
    double weight;
    i32 kind, how;
    i32 origin; /* the Source or Element */
} Departure;

FN Departure departure_of(const Particle *p, Emission e, i32 kind, double weight)
{
    Departure d = {e,         {p->direction[0], p->direction[1], p->direction[2]},
                   {0, 0, 0}, weight,
                   kind,      LEAVES_BY_LAW,
                   NONE};

    return d;
}

/* The density is over the cosine, as if every azimuth had it. */
typedef struct {
    double energy, density;
} Aim;

/* From a frame that outruns the particle, a direction is reached at two speeds or at none. */
FN Aim aim_by_law(const Model *model, const Departure *d, const double *u, Dice *dice)
{
    double own = sqrt(d->e.energy), along = dot3(d->frame, u);
    double lead = d->e.energy - dot3(d->frame, d->frame), square = along * along + lead;
    Aim aim = {0, 0};

    if (square <= 0 || own == 0 || (lead <= 0 && along <= 0))
        return aim;
    double root = sqrt(square), speed = lead < 0 && roll(dice) < 0.5 ? along - root : along + root;
    double cosine = (speed * dot3(u, d->axis) - dot3(d->frame, d->axis)) / own;

    /* At rest the energy must come back to the bit, since it may lie on the edge of a bin. */
    aim.energy = lead == d->e.energy ? lead : speed * speed;
    aim.density = (lead < 0 ? 2 : 1) * aim.energy / (own * root) *
                  angle_density(model, &d->e, greater(-1, lesser(cosine, 1)));
    return aim;
}

FN Aim aim_at(const Model *model, const Departure *d, const double *u, Dice *dice)
{
    double bend = not_negative(1 - dot3(u, d->axis));
    Aim aim = {d->e.energy, 0};

    if (d->how == LEAVES_BY_LAW)
        return aim_by_law(model, d, u, dice);
    if (d->how == LEAVES_SOURCE) {
        aim.density = source_density(model, &model->sources[d->origin], u);
    } else if (has(model, PHOTONS) && d->how == LEAVES_COHERENTLY) {
        aim.density = coherent_density(model, &model->elements[d->origin], aim.energy, bend);
    } else if (has(model, PHOTONS)) {
        aim.density = incoherent_density(model, &model->elements[d->origin], aim.energy, bend);
        aim.energy =
            compton_recoil(model, &model->elements[d->origin], aim.energy, bend, dice).energy;
    }
    return aim;
}

/* Beyond this many mean free paths, nothing that a double holds arrives. */
#define OPAQUE 700

/* The mean free paths along a straight line. Every boundary is a vacuum. */
FN double optical_thickness(const Model *model, Particle *p, double distance)
{
    double depth = 0;

    for (p->flights = 0; depth < OPAQUE && p->flights < MAX_FLIGHTS; p->flights++) {
        double total = responses_of(model, p)->of[SCORE_TOTAL];
        Boundary boundary = next_boundary(model, p, distance + SLIVER);
        double length = not_negative(boundary.distance);
        i32 level = boundary.rank / 2;

        if (distance <= length + SLIVER)
            return depth + total * distance;
        depth += total * length;
        distance -= length;
        advance(p, length);
        shorten_distances(p, length);
        if (boundary.rank % 2
                ? model->surfaces[exit_surface(model, p, level)].boundary != BOUNDARY_OPEN ||
                      !pass_surface(model, p, level)
                : !cross_tile_edge(model, p, level))
            break;
    }
    return OPAQUE;
}

/* The flux of one that heads for the detector, per unit of density. Within its radius, the mean
 * over a ball of the local material takes the place of 1/r^2, whose variance has no bound. */
FN double arrival(const Model *model, GLOBAL const Detector *detector, Particle *probe,
                  double distance)
{
    double radius = detector->radius;

    if (distance >= radius)
        return exp(-optical_thickness(model, probe, distance)) / (2 * PI * distance * distance);
    double depth = responses_of(model, probe)->of[SCORE_TOTAL] * radius;

    return (depth > 0 ? -expm1(-depth) / depth : 1) * 3 / (2 * PI * radius * radius);
}

/* `number` tells apart the departures of one event. */
LARGE_FN void score_detectors(Sink *sink, const Model *model, const Particle *p, const Departure *d,
                              u32 number)
{
    Stream stream = side_stream(&p->random, number);
    Dice dice = dice_of(&stream);

    for (i32 n = 0; n < model->facts.detector_count; n++) {
        GLOBAL const Detector *detector = &model->detectors[n];
        double u[3];

        UNROLL for (int a = 0; a < 3; a++)
            u[a] = detector->position[a] - p->position[a];

        double distance = greater(sqrt(dot3(u, u)), COINCIDENT);

        UNROLL for (int a = 0; a < 3; a++)
            u[a] /= distance;

        Aim aim = aim_at(model, d, u, &dice);
        Particle probe;

        if (!(aim.density > 0 && aim.energy >= model->facts.cut_offs[d->kind]))
            continue;
        COPY_PARTICLE(&probe, p, true);
        UNROLL for (int a = 0; a < 3; a++)
            probe.direction[a] = u[a];
        probe.levels_measured = 0;
        probe.kind = d->kind;
        probe.mixture += (d->kind - p->kind) * model->facts.photon_mixtures;
        probe.group = is_continuous(model) ? 0 : group_of(model, aim.energy);
        set_energy(&probe, aim.energy, aim.energy == p->energy ? p->lot : roll_word(&dice));

        Hit hit = {HIT_POINT, d->weight * aim.density * arrival(model, detector, &probe, distance),
                   0,         aim.energy,
                   0,         0,
                   0,         NONE,
                   NONE};
        GLOBAL const Tally *tally = &model->tallies[detector->tally];

        score_tally(sink, model, tally, &probe, probe.responses, &hit,
                    tally->first_score + d->kind * (tally->size / KINDS));
    }
}

/* Of the scattering that a neutron is about to have. */
LARGE_FN void score_scattered_neutron(Sink *sink, const Model *model, const Particle *p)
{
    Stream stream = side_stream(&p->random, 1);
    Dice dice = dice_of(&stream);
    Departure d = departure_of(p, emission_of(0, 0, ANGLE_EVEN), NEUTRON, p->weight);

    if (is_continuous(model)) {
        Scattering s = choose_emission(model, p, &dice);
        double mass = target_nuclide(model, p)->mass;

        d.e = s.e;
        d.weight *= s.yield;
        if (s.frame == FRAME_GAS)
            d.e.energy = meet_in_gas(d.frame, d.axis, p->energy, mass,
                                     model->isotherms[p->target.data].kt, &dice);
        if (s.frame == FRAME_ELASTIC)
            d.e.energy *= mass * mass / ((mass + 1) * (mass + 1));
        for (int a = 0; (s.frame == FRAME_CENTRE || s.frame == FRAME_ELASTIC) && a < 3; a++)
            d.frame[a] = d.axis[a] * sqrt(p->energy) / (mass + 1);
    } else {
        GLOBAL const Outcome *outcome =
            choose(model, medium_of(model, p)->scattered, roll_word(&dice));

        d.e = emission_of(group_middle(model, outcome->value), 0, outcome->cosines);
        d.weight *= outcome->weight;
    }
    score_detectors(sink, model, p, &d, 0);
}

#endif

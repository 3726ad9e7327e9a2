/* Banks the particles that an event makes. If the sink runs out of room, the particle waits for the
 * same event with its stream put back; the event then repeats itself, and banks only the rest. So
 * an event makes its births before it changes or scores anything. Needs the schedule's hooks. */
#ifndef TRANSPORT_KERNELS_BIRTHS_H
#define TRANSPORT_KERNELS_BIRTHS_H

#include "transport/kernels/detectors.h"

/* Adds to one of two global results. */
FN void count_weight(Sink *sink, i32 kind, int of_neutrons, int of_photons, double weight)
{
    if (kind == NEUTRON)
        sink_global(sink, of_neutrons, weight);
    else
        sink_global(sink, of_photons, weight);
}

typedef struct {
    u32 stream_count, made;
    bool is_full;
} Births;

FN Births begin_births(const Particle *p)
{
    Births births = {p->random.count, 0, false};

    return births;
}

/* Whether it has been banked just now. */
FN bool bank_site(Sink *sink, Particle *p, Births *births, int bank, const Site *site)
{
    if (births->made++ < p->sites_banked || births->is_full)
        return false;
    births->is_full = !sink_site(sink, bank, site);
    p->sites_banked += !births->is_full;
    return !births->is_full;
}

FN bool must_wait(Particle *p, const Births *births)
{
    if (births->is_full)
        p->random.count = births->stream_count;
    else
        p->sites_banked = 0;
    return births->is_full;
}

/* A particle just like this one. */
FN Site site_of(const Particle *p, u64 key)
{
    Site site = {{p->position[0], p->position[1], p->position[2]},
                 {p->direction[0], p->direction[1], p->direction[2]},
                 p->energy,
                 p->weight,
                 key,
                 p->history,
                 p->group,
                 p->kind,
                 p->window_scale};

    return site;
}

/* The fission neutrons of an eigenvalue run go to the next generation, where detectors see them. */
FN bool give_birth(Sink *sink, const Model *model, const Batch *batch, Particle *p, Births *births,
                   const Birth *birth, Dice *dice)
{
    bool is_secondary = birth->kind == PHOTON || batch->k == 0;
    Site site = site_of(p, roll_wide(dice));

    site.energy = birth->e.energy;
    site.weight = birth->weight;
    site.group = birth->group;
    site.kind = birth->kind;
    deflect(site.direction, birth->e.cosine, birth->azimuth);
    if (!bank_site(sink, p, births, is_secondary ? BANK_SECONDARY : BANK_FISSION, &site))
        return false;
    if (is_secondary)
        count_weight(sink, birth->kind, GLOBAL_SECONDARIES, GLOBAL_PHOTONS_BORN, birth->weight);
    if (is_secondary && has(model, DETECTORS) && batch->tallies_on) {
        Departure d = departure_of(p, birth->e, birth->kind, birth->weight);

        score_detectors(sink, model, p, &d, 1 + births->made);
    }
    return true;
}

#endif

/* The photons that follow a photon's collision: fluorescence as vacancies move outwards,
 * annihilation, and the bremsstrahlung of electrons and positrons, which stop where they start. */
#ifndef TRANSPORT_KERNELS_CASCADE_H
#define TRANSPORT_KERNELS_CASCADE_H

#include "transport/kernels/photon.h"
#include "transport/kernels/reactions.h"

/* Flips a word of point_on_circle to the opposite side. */
#define OPPOSITE_AZIMUTH (1U << 30)
/* Data that could need more is refused. */
#define MAX_VACANCIES 12

/* A photon, or a charged particle that may yet radiate some. Its angle is with the photon that
 * collided. */
typedef struct {
    double energy, cosine;
    double reach; /* the share of its Table that lies below its energy */
    u32 azimuth;
    i32 angle;
    i32 table; /* or NONE for a photon */
    i32 tries;
} Ejected;

typedef struct {
    Ejected ejected[4];
    i32 vacancies[MAX_VACANCIES];
    i32 ejected_count, vacancy_count;
    i32 mixture;
} Cascade;

FN Ejected isotropic_photon(double energy, Dice *dice)
{
    Ejected e = {energy, 2 * roll(dice) - 1, 0, 0, ANGLE_EVEN, NONE, 1};

    e.azimuth = roll_word(dice);
    return e;
}

/* Tries to radiate are spread over a particle's slowing down at a rate that bounds the true one.
 * Gives it, to be aimed, unless it has none. */
FN Ejected *eject_charged(Cascade *c, const Model *model, int charge, double energy, Dice *dice)
{
    i32 first = model->mixtures[c->mixture].slowing;

    if (first == NONE || energy <= model->facts.least_radiating[charge])
        return 0;
    GLOBAL const Table *table = &model->tables[first + charge];
    Ejected *e = &c->ejected[c->ejected_count];

    e->reach = within_interval(points_of(model, table) +
                                   find_interval(model, model->facts.electron_energies, energy),
                               LINEAR_LINEAR, energy)
                   .cumulative;
    e->tries = (i32)(e->reach * *added_column(model, table, 1) + roll(dice));
    if (e->tries == 0)
        return 0;
    e->energy = energy;
    e->azimuth = roll_word(dice);
    e->angle = ANGLE_DRAWN;
    e->table = first + charge;
    c->ejected_count++;
    return e;
}

/* A cosine in the frame of an electron with this energy, as the laboratory sees it. */
FN double aberration(double cosine, double energy)
{
    double beta = sqrt(energy * (energy + 2 * ELECTRON_MASS)) / (energy + ELECTRON_MASS);

    return (cosine + beta) / (1 + beta * cosine);
}

FN void add_vacancy(Cascade *c, const Model *model, i32 shell)
{
    if (shell != NONE && model->shells[shell].binding >= model->facts.least_binding)
        c->vacancies[c->vacancy_count++] = shell;
}

FN void eject_compton_electron(Cascade *c, const Model *model, double energy, double bend,
                               Recoil recoil, u32 photon_azimuth, Dice *dice)
{
    double lost = energy - recoil.energy;
    Ejected *e = eject_charged(c, model, ELECTRON, lost - recoil.binding, dice);

    if (e) {
        e->cosine =
            (lost + recoil.energy * bend) / sqrt(lost * lost + 2 * energy * recoil.energy * bend);
        e->azimuth = photon_azimuth ^ OPPOSITE_AZIMUTH;
    }
    add_vacancy(c, model, recoil.shell);
}

/* Sauter's distribution is a dipole's in the electron's frame, and 2 sin(asin(x) / 3) inverts that.
 */
FN void eject_photoelectron(Cascade *c, const Model *model, double energy, i32 shell, Dice *dice)
{
    double kinetic = energy - (shell == NONE ? 0 : model->shells[shell].binding);
    Ejected *e = eject_charged(c, model, ELECTRON, kinetic, dice);

    if (e)
        e->cosine = aberration(2 * sin(asin(2 * roll(dice) - 1) / 3), kinetic);
    add_vacancy(c, model, shell);
}

/* The positron annihilates at rest. */
FN void eject_pair(Cascade *c, const Model *model, GLOBAL const Element *element, double energy,
                   Dice *dice)
{
    double kinetic = pair_electron_energy(element, energy, dice);

    for (int charge = 0; charge < CHARGES; charge++) {
        kinetic = charge == ELECTRON ? kinetic : not_negative(energy - 2 * ELECTRON_MASS - kinetic);

        Ejected *e = eject_charged(c, model, charge, kinetic, dice);

        if (e)
            e->cosine = aberration(2 * roll(dice) - 1, kinetic);
    }
    if (kinetic < model->facts.positron_cut_off)
        return;
    Ejected photon = isotropic_photon(ELECTRON_MASS, dice);

    c->ejected[c->ejected_count++] = photon;
    photon.cosine = -photon.cosine;
    photon.azimuth ^= OPPOSITE_AZIMUTH;
    c->ejected[c->ejected_count++] = photon;
}

/* What becomes of the photon itself. */
typedef struct {
    double energy; /* 0 if it is absorbed */
    Turn turn;
    u32 azimuth;
    i32 mt;
} Impact;

/* Chooses the reaction with the particle's target, and begins the cascade. */
FN Impact strike_atom(Cascade *c, const Model *model, const Particle *p, const Micro *m, Dice *dice)
{
    GLOBAL const Element *element = element_of(model, &model->ingredients[p->target.ingredient]);
    double left = roll(dice) * m->total;
    Impact impact = {0, {0, 0}, 0, MT_PHOTOELECTRIC};

    c->ejected_count = c->vacancy_count = 0;
    c->mixture = p->mixture;
    if (left < m->capture) {
        i32 channel =
            choose_channel(model, model->isotherms[m->isotherm].scatterings, m->row, left);

        eject_photoelectron(c, model, p->energy,
                            channel == NONE ? NONE : model->channels[channel].product, dice);
        return impact;
    }
    if (left < m->absorption && p->energy > 2 * ELECTRON_MASS) {
        impact.mt = MT_PAIR;
        eject_pair(c, model, element, p->energy, dice);
        return impact;
    }
    impact.azimuth = roll_word(dice);
    if (left < m->absorption + m->elastic) {
        impact.mt = MT_COHERENT;
        impact.turn = coherent_turn(model, element, p->energy, dice);
        impact.energy = p->energy;
        return impact;
    }
    impact.mt = MT_INCOHERENT;
    impact.turn = incoherent_turn(model, element, p->energy, dice);

    Recoil recoil = compton_recoil(model, element, p->energy, impact.turn.bend, dice);

    eject_compton_electron(c, model, p->energy, impact.turn.bend, recoil, impact.azimuth, dice);
    impact.energy = recoil.energy;
    return impact;
}

/* A shell with no transitions takes a free electron. */
FN void fill_vacancy(Cascade *c, const Model *model, Dice *dice)
{
    GLOBAL const Shell *shell = &model->shells[c->vacancies[--c->vacancy_count]];
    Transition t = {shell->binding, NONE, NONE};

    if (shell->transitions.count > 0)
        t = model->transitions[shell->first_transition +
                               choose(model, shell->transitions, roll_word(dice))->value];
    add_vacancy(c, model, t.from);
    add_vacancy(c, model, t.ejected);
    if (t.ejected == NONE) {
        c->ejected[c->ejected_count++] = isotropic_photon(t.energy, dice);
        return;
    }
    Ejected *e = eject_charged(c, model, ELECTRON, t.energy, dice);

    if (e) {
        e->cosine = 2 * roll(dice) - 1;
        e->angle = ANGLE_EVEN;
    }
}

/* The mixture's beta^2 W dsigma/dW in 1/cm, at one of the electron energies. */
FN double radiative_section(const Model *model, i32 mixture, i32 row, Between column)
{
    Span all = model->mixtures[mixture].ingredients;
    i32 place = row * model->facts.photon_shares.count + column.index;
    double sum = 0;

    for (GLOBAL const Ingredient *i = model->ingredients + all.first;
         i < model->ingredients + all.first + all.count; i++) {
        GLOBAL const f32 *pair = model->singles + element_of(model, i)->radiation + place;

        sum += i->density * mix_of(pair[0], pair[1], column.share);
    }
    return sum;
}

/* One try: an energy on the way down, and a photon with density 1/W below it. 0 if it fails. */
FN double radiate(const Model *model, i32 mixture, const Ejected *e, Dice *dice)
{
    GLOBAL const Table *table = &model->tables[e->table];
    Sample s = sample_table(model, table, roll(dice) * e->reach);
    double least = model->facts.least_radiated, share = exp(roll(dice) * log(least / s.x));
    i32 row = s.index + (roll(dice) < s.along);
    Between column = find_between(model, model->facts.photon_shares, share);

    return roll(dice) * added_column(model, table, 0)[row] <
                   radiative_section(model, mixture, row, column)
               ? share * s.x
               : 0;
}

/* Gives the next photon above the cut-off, until there is none. */
FN bool next_photon(Ejected *photon, Cascade *c, const Model *model, Dice *dice)
{
    while (c->ejected_count > 0 || c->vacancy_count > 0) {
        if (c->ejected_count == 0) {
            fill_vacancy(c, model, dice);
            continue;
        }
        Ejected *last = &c->ejected[c->ejected_count - 1];

        *photon = *last;
        c->ejected_count -= --last->tries == 0;
        if (photon->table != NONE)
            photon->energy = radiate(model, c->mixture, photon, dice);
        if (photon->energy >= model->facts.cut_offs[PHOTON])
            return true;
    }
    return false;
}

#endif

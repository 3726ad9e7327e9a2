/* How a photon scatters off an atom, and how it shares its energy within a pair. A bend is one less
 * the cosine of the angle. */
#ifndef TRANSPORT_KERNELS_PHOTON_H
#define TRANSPORT_KERNELS_PHOTON_H

#include "transport/kernels/laws.h"

/* Angles are sampled by rejection. The number of tries is on average one over the chance of
 * success, so it normalises their density without an integral. */
typedef struct {
    double bend;
    i32 tries;
} Turn;

FN double transfer_of(double energy, double bend)
{
    return energy * energy * bend * (0.5 / (PLANCK_C * PLANCK_C));
}

FN double thomson_share(double bend)
{
    return 1 - bend * (2 - bend) / 2;
}

FN Turn coherent_turn(const Model *model, GLOBAL const Element *element, double energy, Dice *dice)
{
    GLOBAL const Table *table = &model->tables[element->transfers];
    double most = transfer_of(energy, 2), reach = table_at(model, table, most).cumulative;
    Turn turn = {0, 0};

    do
        turn.bend = 2 * lesser(sample_table(model, table, roll(dice) * reach).x / most, 1);
    while (++turn.tries < MAX_REJECTIONS && roll(dice) > thomson_share(turn.bend));
    return turn;
}

/* For each try. */
FN double coherent_density(const Model *model, GLOBAL const Element *element, double energy,
                           double bend)
{
    GLOBAL const Table *table = &model->tables[element->transfers];
    double most = transfer_of(energy, 2);

    return table_at(model, table, transfer_of(energy, bend)).density * most / 2 *
           thomson_share(bend) / table_at(model, table, most).cumulative;
}

/* The share of its energy that a photon keeps, off a free electron at rest. */
FN double compton_share(double energy, double bend)
{
    return 1 / (1 + energy * (1 / ELECTRON_MASS) * bend);
}

/* Butcher and Messel (1960) propose a share e with density 1/e + e. These are the two integrals. */
typedef struct {
    double inverse, linear, most_unbound;
} Proposal;

FN Proposal compton_proposal(const Model *model, GLOBAL const Element *element, double energy)
{
    double least = compton_share(energy, 2);
    Proposal proposal = {-log(least), (1 - least * least) / 2,
                         evaluate(model, element->unbound, transfer_of(energy, 2))};

    return proposal;
}

/* Klein and Nishina's formula over the proposal, for as many electrons as are unbound. */
FN double compton_acceptance(const Model *model, GLOBAL const Element *element, double energy,
                             double share, double bend)
{
    return (1 - share * bend * (2 - bend) / (1 + share * share)) *
           evaluate(model, element->unbound, transfer_of(energy, bend));
}

FN Turn incoherent_turn(const Model *model, GLOBAL const Element *element, double energy,
                        Dice *dice)
{
    Proposal q = compton_proposal(model, element, energy);
    Turn turn = {0, 0};
    double share;

    do {
        double xi = roll(dice) * (q.inverse + q.linear);

        share = xi < q.inverse ? exp(-xi) : sqrt(1 - 2 * (xi - q.inverse));
        turn.bend = lesser((1 - share) * ELECTRON_MASS / (energy * share), 2);
    } while (++turn.tries < MAX_REJECTIONS &&
             roll(dice) * q.most_unbound >
                 compton_acceptance(model, element, energy, share, turn.bend));
    return turn;
}

/* For each try. */
FN double incoherent_density(const Model *model, GLOBAL const Element *element, double energy,
                             double bend)
{
    Proposal q = compton_proposal(model, element, energy);
    double share = compton_share(energy, bend);

    return (1 + share * share) * share * energy / ELECTRON_MASS *
           compton_acceptance(model, element, energy, share, bend) /
           ((q.inverse + q.linear) * q.most_unbound);
}

typedef struct {
    double energy, binding; /* the first is the photon's */
    i32 shell;              /* that is left with a vacancy, or NONE */
} Recoil;

/* Doppler broadening in the impulse approximation: an electron is drawn with its momentum, and kept
 * in proportion to the photon's energy, if it is freed at all. */
FN Recoil compton_recoil(const Model *model, GLOBAL const Element *element, double energy,
                         double bend, Dice *dice)
{
    double free_share = compton_share(energy, bend);
    Recoil recoil = {free_share * energy, 0, NONE};

    for (int attempt = 0; attempt < MAX_REJECTIONS; attempt++) {
        GLOBAL const Orbital *orbital = model->orbitals + element->first_orbital +
                                        choose(model, element->orbitals, roll_word(dice))->value;
        double xi = 2 * roll(dice) - 1;
        double momentum = sample_table(model, &model->tables[orbital->profile], fabs(xi)).x;
        double t = momentum * momentum, a = 1 - t * free_share * free_share,
               b = 1 - t * free_share * (1 - bend);
        double share = free_share * (b + copysign(sqrt(not_negative(b * b - a * (1 - t))), xi)) / a;

        if ((t < 1 || xi > 0) && a > 0 && share * energy <= energy - orbital->binding &&
            roll(dice) < share) {
            recoil.energy = share * energy;
            recoil.binding = orbital->binding;
            recoil.shell = orbital->shell;
            break;
        }
    }
    return recoil;
}

/* Bethe and Heitler's density of the electron's share of the energy, with Baro et al.'s (1994)
 * screening. `apart` is how far the polynomial is taken from an equal share. */
FN double pair_density(double k, double radius, double offset, double share, double apart)
{
    double b = radius / (2 * k * share * (1 - share)), angle = b * atan(1 / b);
    double common = offset - 2 * log1p(b * b),
           tail = b * b * (4 - 4 * angle - 3 * log1p(1 / (b * b)));

    return 2 * apart * apart * not_negative(common + 7.0 / 3 - 6 * angle - tail) +
           not_negative(common + 11.0 / 6 - 3 * angle + tail / 2);
}

/* The electron's kinetic energy. The offset holds the Coulomb and low-energy corrections. */
FN double pair_electron_energy(GLOBAL const Element *element, double energy, Dice *dice)
{
    double k = energy / ELECTRON_MASS, a = FINE_STRUCTURE * element->charge, a2 = a * a;
    double radius = 107 / cbrt((double)element->charge), q = sqrt(2 / k), reach = 0.5 - 1 / k;
    double offset =
        4 * log(radius) -
        4 * a2 * (1 / (1 + a2) + 0.202059 - a2 * (0.03693 - a2 * (0.00835 - a2 * 0.00201))) +
        q * (-0.1774 - 12.10 * a + 11.18 * a2 +
             q * (8.523 + 73.26 * a - 44.41 * a2 +
                  q * (-13.52 - 121.1 * a + 96.41 * a2 + q * (8.946 + 62.05 * a - 63.41 * a2))));
    double most = pair_density(k, radius, offset, 0.5, reach), apart;
    int attempts = 0;

    do
        apart = reach * (2 * roll(dice) - 1);
    while (roll(dice) * most > pair_density(k, radius, offset, 0.5 + apart, apart) &&
           ++attempts < MAX_REJECTIONS);
    return not_negative(energy * (reach + apart));
}

#endif

/* What a neutron meets at a collision, and what leaves it, with continuous energy or in groups. */
#ifndef TRANSPORT_KERNELS_REACTIONS_H
#define TRANSPORT_KERNELS_REACTIONS_H

#include "transport/kernels/cross_sections.h"
#include "transport/kernels/mt.h"
#include "transport/kernels/thermal.h"

/* Off targets at rest, energies would otherwise fall until they underflow. */
#define LEAST_ENERGY 1e-30

/* Chooses the nuclide, and gives its cross sections. With groups it is the whole mixture. */
FN Micro choose_target(const Model *model, Particle *p, const Responses *responses, double xi)
{
    Micro m;

    if (!is_continuous(model)) {
        m.total = responses->of[SCORE_TOTAL];
        m.absorption = responses->of[SCORE_ABSORPTION];
        m.fission = responses->of[SCORE_FISSION];
        m.nu_fission = responses->of[SCORE_NU_FISSION];
        return m;
    }
    Span all = model->mixtures[p->mixture].ingredients;
    double left = xi * responses->of[SCORE_TOTAL];
    const f32 *running_totals = p->running_totals[p->mixture & (REMEMBERED - 1)];
    i32 passed = 0;

    UNROLL for (int n = 0; n < RUNNING_TOTALS; n++)
        passed += (n < all.count - 1) & (running_totals[n] <= left);
    if (passed == RUNNING_TOTALS)
        left -= running_totals[RUNNING_TOTALS - 1];
    for (i32 n = all.first + passed;; n++) {
        m = look_up(model, &model->ingredients[n], p);
        left -= model->ingredients[n].density * m.total;
        p->target.ingredient = n;
        if (passed < RUNNING_TOTALS || left < 0 || n == all.first + all.count - 1)
            return m;
    }
}

/* The last that is open takes up any rounding. NONE if none is. */
FN i32 choose_channel(const Model *model, Span channels, Between row, double left)
{
    i32 chosen = NONE;

    for (i32 n = channels.first; n < channels.first + channels.count && left >= 0; n++) {
        double section = channel_at(model, n, row);

        chosen = section > 0 ? n : chosen;
        left -= section;
    }
    return chosen;
}

FN void choose_scattering(const Model *model, Particle *p, const Micro *m, double xi)
{
    double left = xi * (m->total - m->absorption);
    i32 channel = NONE;

    if (left < m->bound) {
        p->target.data = m->thermal;
        p->target.channel = left < m->bound_elastic ? SCATTER_BOUND_ELASTIC : SCATTER_BOUND;
        return;
    }
    if (left >= m->elastic)
        channel = choose_channel(model, model->isotherms[m->isotherm].scatterings, m->row,
                                 left - m->elastic);
    p->target.data = m->isotherm;
    p->target.channel = channel != NONE ? channel : m->in_bands ? SCATTER_AT_REST : SCATTER_FREE;
}

FN GLOBAL const Nuclide *target_nuclide(const Model *model, const Particle *p)
{
    return &model->nuclides[model->ingredients[p->target.ingredient].nuclide];
}

/* A delayed group's Product, or else the prompt one of a fission channel. */
FN i32 choose_fission_product(const Model *model, const Particle *p, const Micro *m, Dice *dice)
{
    GLOBAL const Nuclide *nuclide = target_nuclide(model, p);
    Span fissions = model->isotherms[m->isotherm].fissions;
    double left = roll(dice) * m->nu_fission / m->fission;
    i32 channel = NONE;

    /* No fission has half a delayed neutron. */
    for (i32 n = 0; n < nuclide->delayed.count && left < 0.5; n++)
        if ((left -=
             evaluate(model, model->products[nuclide->delayed.first + n].yield, p->energy)) < 0)
            return nuclide->delayed.first + n;
    if (fissions.count > 1 && !m->in_bands)
        channel = choose_channel(model, fissions, m->row, roll(dice) * m->fission);
    return model->channels[channel == NONE ? fissions.first : channel].product;
}

/* A new particle, whose angle is with its parent's direction. */
typedef struct {
    Emission e;
    double weight;
    u32 azimuth;
    i32 kind, group;
} Birth;

FN Birth fission_birth(const Model *model, const Particle *p, const Micro *m, double weight,
                       Dice *dice)
{
    Birth birth = {emission_of(0, 0, ANGLE_EVEN), weight, roll_word(dice), NEUTRON, 0};

    if (is_continuous(model)) {
        i32 product = choose_fission_product(model, p, m, dice), attempts = 0;

        do
            birth.e = sample_product(model, product, p->energy, dice);
        while (birth.e.energy >= model->facts.most_energy[NEUTRON] && ++attempts < MAX_REJECTIONS);
    } else {
        birth.group = choose(model, medium_of(model, p)->born, roll_word(dice))->value;
        birth.e.energy = group_middle(model, birth.group);
        birth.e.cosine = 2 * roll(dice) - 1;
    }
    birth.e.energy = greater(birth.e.energy, LEAST_ENERGY);
    return birth;
}

/* A capture may have hundreds of lines, so rejection is tried before their yields are summed. */
FN i32 choose_photon_product(const Model *model, GLOBAL const Emitter *emitter, double energy,
                             Dice *dice)
{
    GLOBAL const Product *products = model->products + emitter->products.first;
    i32 count = emitter->products.count, chosen = 0;
    double sum = 0;

    for (i32 attempt = 1; attempt < count && emitter->by_most_yield.count > 0; attempt++) {
        GLOBAL const Outcome *line = choose(model, emitter->by_most_yield, roll_word(dice));

        if (roll(dice) * line->weight < evaluate(model, products[line->value].yield, energy))
            return emitter->products.first + line->value;
    }
    for (i32 n = 0; n < count && count > 1; n++) {
        double yield = evaluate(model, products[n].yield, energy);

        sum += yield;
        chosen = roll(dice) * sum < yield ? n : chosen;
    }
    return emitter->products.first + chosen;
}

FN double photon_production(const Model *model, const Micro *m)
{
    return channel_at(model, model->isotherms[m->isotherm].photons.first, m->row);
}

/* As in OpenMC, an eigenvalue run weights by k the photons that do not come from fission. */
FN Birth photon_birth(const Model *model, const Particle *p, const Micro *m, double k, Dice *dice)
{
    Span all = model->isotherms[m->isotherm].photons, parts = {all.first + 1, all.count - 1};
    i32 chosen = choose_channel(model, parts, m->row, roll(dice) * photon_production(model, m));
    GLOBAL const Channel *channel = &model->channels[chosen == NONE ? parts.first : chosen];
    i32 product = choose_photon_product(model, &model->emitters[channel->product], p->energy, dice);
    Birth birth = {sample_product(model, product, p->energy, dice),
                   k > 0 && !is_fission(channel->mt) ? k * p->weight : p->weight, 0, PHOTON, 0};

    birth.azimuth = roll_word(dice);
    return birth;
}

FN Emission scatter_at_rest(double energy, double mass, double cosine)
{
    double square = mass * (mass + 2 * cosine) + 1;

    return emission_of(energy * square / ((mass + 1) * (mass + 1)),
                       square > 0 ? (1 + mass * cosine) / sqrt(square) : 0, ANGLE_DRAWN);
}

FN bool target_moves(const Model *model, const Particle *p, double mass)
{
    double limit = model->facts.free_gas_limit;

    return p->target.channel == SCATTER_FREE && limit >= 0 &&
           (mass <= 1 || p->energy < limit * model->isotherms[p->target.data].kt);
}

/* The last two are the centre of mass in elastic scattering, where the energy is still the incident
 * one. */
enum { FRAME_LABORATORY, FRAME_CENTRE, FRAME_ELASTIC, FRAME_GAS };

typedef struct {
    Emission e;
    double yield;
    i32 frame;
} Scattering;

FN Scattering choose_emission(const Model *model, const Particle *p, Dice *dice)
{
    GLOBAL const Nuclide *nuclide = target_nuclide(model, p);
    Scattering s = {emission_of(p->energy, 1, ANGLE_DRAWN), 1, FRAME_LABORATORY};

    if (p->target.channel >= 0) {
        i32 product = model->channels[p->target.channel].product;

        s.yield = product == NONE ? 0 : evaluate(model, model->products[product].yield, p->energy);
        if (s.yield > 0) {
            s.e = sample_product(model, product, p->energy, dice);
            s.frame = model->products[product].in_centre_of_mass ? FRAME_CENTRE : FRAME_LABORATORY;
        }
    } else if (p->target.channel == SCATTER_BOUND) {
        s.e = scatter_bound(model, &model->thermals[p->target.data], p->energy, dice);
    } else if (p->target.channel == SCATTER_BOUND_ELASTIC) {
        GLOBAL const Thermal *thermal = &model->thermals[p->target.data];
        double coherent = bragg_section(model, thermal->bragg, p->energy) /
                          bound_elastic_section(model, thermal, p->energy);

        s.e.cosine = bound_elastic_cosine(model, thermal, p->energy, coherent, dice);
    } else {
        GLOBAL const Law *law = &model->laws[model->products[nuclide->elastic].laws.first];

        s.e.angle = pick_angle(model, law->cosines, p->energy, dice);
        s.e.cosine = sample_cosine(model, s.e.angle, dice);
        s.frame = target_moves(model, p, nuclide->mass) ? FRAME_GAS : FRAME_ELASTIC;
    }
    return s;
}

/* Changes the direction and energy, and returns how many neutrons leave. */
FN double scatter_continuous(const Model *model, Particle *p)
{
    double mass = target_nuclide(model, p)->mass;
    Dice dice = dice_of(&p->random);
    Scattering s = choose_emission(model, p, &dice);

    if (s.frame == FRAME_ELASTIC)
        s.e = scatter_at_rest(p->energy, mass, s.e.cosine);
    else if (s.frame == FRAME_CENTRE)
        s.e = to_laboratory(s.e, mass, p->energy);
    if (s.frame == FRAME_GAS)
        s.e.energy = scatter_in_gas(p->direction, p->energy, mass,
                                    model->isotherms[p->target.data].kt, s.e.cosine, &dice);
    else
        deflect(p->direction, s.e.cosine, roll_word(&dice));
    if (s.e.energy != p->energy)
        set_energy(p, greater(s.e.energy, LEAST_ENERGY), roll_word(&dice));
    return s.yield;
}

FN double scatter_in_groups(const Model *model, Particle *p)
{
    Draw x = draw(&p->random);
    GLOBAL const Outcome *outcome = choose(model, medium_of(model, p)->scattered, x.word[0]);

    p->group = outcome->value;
    p->energy = group_middle(model, p->group);
    if (outcome->cosines == NONE)
        isotropic_direction(p->direction, x.word[1], x.word[2]);
    else
        deflect(p->direction,
                sample_table(model, &model->tables[outcome->cosines], uniform(x.word[1])).x,
                x.word[2]);
    return outcome->weight;
}

#endif

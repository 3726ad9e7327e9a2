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

    UNROLL for (int n = 0; n < RUNNING_TOTALS; n++) passed +=
        (n < all.count - 1) & (running_totals[n] <= left);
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

LARGE_FN Site fission_site(const Model *model, Particle *p, Micro m)
{
    Dice dice = dice_of(&p->random);
    Site site;

    for (int a = 0; a < 3; a++) {
        site.position[a] = p->position[a];
        site.direction[a] = p->direction[a];
    }
    site.weight = 1;
    site.key = roll_wide(&dice);
    site.history = p->history;
    site.group = 0;

    Emission e = {0, 0};

    if (is_continuous(model)) {
        i32 product = choose_fission_product(model, p, &m, &dice), attempts = 0;

        do
            e = sample_product(model, product, target_nuclide(model, p)->mass, p->energy, &dice);
        while (e.energy >= model->facts.most_energy && ++attempts < MAX_REJECTIONS);
    } else {
        site.group = choose(model, medium_of(model, p)->born, roll_word(&dice))->value;
        e.energy = group_middle(model, site.group);
        e.cosine = 2 * roll(&dice) - 1;
    }
    site.energy = e.energy > LEAST_ENERGY ? e.energy : LEAST_ENERGY;
    deflect(site.direction, e.cosine, roll_word(&dice));
    return site;
}

FN Emission scatter_at_rest(double energy, double mass, double cosine)
{
    double square = mass * (mass + 2 * cosine) + 1;
    Emission e = {energy * square / ((mass + 1) * (mass + 1)),
                  square > 0 ? (1 + mass * cosine) / sqrt(square) : 0};

    return e;
}

FN bool target_moves(const Model *model, const Particle *p, double mass)
{
    double limit = model->facts.free_gas_limit;

    return p->target.channel == SCATTER_FREE && limit >= 0 &&
           (mass <= 1 || p->energy < limit * model->isotherms[p->target.data].kt);
}

/* Changes the direction and energy, and returns how many neutrons leave. */
FN double scatter_continuous(const Model *model, Particle *p)
{
    GLOBAL const Nuclide *nuclide = target_nuclide(model, p);
    Dice dice = dice_of(&p->random);
    Emission e = {p->energy, 1};
    double yield = 1;
    bool is_turned = false;

    if (p->target.channel >= 0) {
        i32 product = model->channels[p->target.channel].product;

        yield = product == NONE ? 0 : evaluate(model, model->products[product].yield, p->energy);
        if (yield > 0)
            e = sample_product(model, product, nuclide->mass, p->energy, &dice);
    } else if (p->target.channel == SCATTER_BOUND) {
        e = scatter_bound(model, &model->thermals[p->target.data], p->energy, &dice);
    } else if (p->target.channel == SCATTER_BOUND_ELASTIC) {
        GLOBAL const Thermal *thermal = &model->thermals[p->target.data];
        double coherent = bragg_section(model, thermal->bragg, p->energy) /
                          bound_elastic_section(model, thermal, p->energy);

        e.cosine = bound_elastic_cosine(model, thermal, p->energy, coherent, &dice);
    } else {
        GLOBAL const Law *law = &model->laws[model->products[nuclide->elastic].laws.first];
        double cosine = sample_cosine(model, law->cosines, p->energy, &dice);

        is_turned = target_moves(model, p, nuclide->mass);
        if (is_turned)
            e.energy = scatter_in_gas(p->direction, p->energy, nuclide->mass,
                                      model->isotherms[p->target.data].kt, cosine, &dice);
        else
            e = scatter_at_rest(p->energy, nuclide->mass, cosine);
    }
    if (!is_turned)
        deflect(p->direction, e.cosine, roll_word(&dice));
    if (e.energy != p->energy)
        set_energy(p, e.energy > LEAST_ENERGY ? e.energy : LEAST_ENERGY, roll_word(&dice));
    return yield;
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

/* What one event is worth to one score. */
#ifndef TRANSPORT_KERNELS_SCORES_H
#define TRANSPORT_KERNELS_SCORES_H

#include "transport/kernels/reactions.h"

/* The last four are what the analog estimator sees of a collision. */
typedef enum {
    HIT_FLUX,
    HIT_SURFACE,
    HIT_POINT,
    HIT_DEPOSIT, /* its weight is times the energy that a photon leaves */

    HIT_COLLISION,
    HIT_ABSORPTION,
    HIT_BIRTH,
    HIT_SCATTER
} HitKind;

typedef struct {
    HitKind kind;
    double weight; /* for a flux, times the track length or the free path */
    double length; /* of a track that starts at the particle */
    double energy, energy_out;
    double cosine;   /* with a surface's normal */
    double k;        /* as in Batch */
    i32 surface, mt; /* the second of a scattering */
} Hit;

/* A surface flux counts flatter cosines as half this. */
#define GRAZING_COSINE 0.001

/* An energy function scores nothing outside its table. */
FN double energy_factor(const Model *model, Function f, double energy)
{
    GLOBAL const double *grid = model->reals + f.points.first;

    if (f.points.count == 0)
        return 1;
    return energy < grid[0] || energy > grid[f.points.count - 1] ? 0 : evaluate(model, f, energy);
}

/* As in OpenMC, an eigenvalue run weights by k the heat that does not come from fission. */
FN double heating(const Model *model, i32 number, const Micro *m, double kerma, const Hit *hit)
{
    GLOBAL const Nuclide *nuclide = &model->nuclides[number];
    double from_fission = m->fission * (evaluate(model, nuclide->fragments, hit->energy) +
                                        evaluate(model, nuclide->betas, hit->energy));

    return hit->k > 0 ? from_fission + hit->k * (kerma - from_fission) : kerma;
}

FN double micro_response(const Model *model, const Particle *p, GLOBAL const Score *score,
                         i32 nuclide, const Micro *m, const Hit *hit)
{
    switch (score->kind) {
    case SCORE_TOTAL: return m->total;
    case SCORE_ABSORPTION: return m->absorption;
    case SCORE_SCATTER: return m->total - m->absorption;
    case SCORE_FISSION: return m->fission;
    case SCORE_NU_FISSION: return m->nu_fission;
    case SCORE_KAPPA_FISSION: return m->fission * model->nuclides[nuclide].fission_q;
    default: break;
    }
    if (score->slot == NONE)
        return p->kind == PHOTON ? 0 : score->mt == MT_ELASTIC ? m->elastic : m->capture;

    double section =
        channel_at(model, model->isotherms[m->isotherm].first_scored + score->slot, m->row);

    return score->mt == MT_HEATING ? heating(model, nuclide, m, section, hit) : section;
}

LARGE_FN Micro micro_of(const Model *model, const Particle *p, i32 ingredient)
{
    return look_up(model, &model->ingredients[ingredient], p);
}

FN bool is_ready(GLOBAL const Score *score)
{
    return score->kind < RESPONSES && score->nuclide == NONE;
}

/* Adds the macroscopic cross sections that the mixture does not have ready, with one look-up for
 * each nuclide that any of them needs. */
LARGE_FN void add_summed_responses(double *sums, const Model *model, const Particle *p,
                                   GLOBAL const Score *scores, i32 count, Hit hit)
{
    Span all = model->mixtures[p->mixture].ingredients;

    for (i32 s = 0; !is_continuous(model) && s < count; s++)
        sums[s] += is_ready(&scores[s]) ? 0 : medium_of(model, p)->kappa_fission;
    for (i32 n = all.first; is_continuous(model) && n < all.first + all.count; n++) {
        i32 nuclide = model->ingredients[n].nuclide;
        u32 wanting = 0;

        for (i32 s = 0; s < count; s++)
            wanting |= (u32)(scores[s].nuclide == NONE ? !is_ready(&scores[s])
                                                       : scores[s].nuclide == nuclide)
                       << s;
        if (wanting == 0)
            continue;
        Micro m = micro_of(model, p, n);

        for (i32 s = 0; s < count; s++)
            if (wanting >> s & 1)
                sums[s] += model->ingredients[n].density *
                           micro_response(model, p, &scores[s], nuclide, &m, &hit);
    }
}

/* The one kind of hit that the analog estimator counts towards a score. */
FN HitKind analog_kind(GLOBAL const Score *score)
{
    if (score->kind == SCORE_REACTION)
        return is_scattering(score->mt)                               ? HIT_SCATTER
               : is_fission(score->mt) || is_disappearance(score->mt) ? HIT_ABSORPTION
                                                                      : HIT_COLLISION;
    return score->kind <= SCORE_TOTAL        ? HIT_COLLISION
           : score->kind == SCORE_SCATTER    ? HIT_SCATTER
           : score->kind == SCORE_NU_FISSION ? HIT_BIRTH
                                             : HIT_ABSORPTION;
}

LARGE_FN double analog_response(const Model *model, const Particle *p, const Responses *responses,
                                GLOBAL const Score *score, Hit hit)
{
    i32 nuclide = is_continuous(model) ? model->ingredients[p->target.ingredient].nuclide : NONE;
    i32 whole = hit.kind == HIT_COLLISION ? SCORE_TOTAL : SCORE_ABSORPTION;

    if (score->nuclide != NONE && score->nuclide != nuclide)
        return 0;
    if (hit.kind != analog_kind(score))
        return hit.kind == HIT_DEPOSIT && score->mt == MT_HEATING;
    if (hit.kind >= HIT_BIRTH)
        return score->kind != SCORE_REACTION || mt_includes(score->mt, hit.mt);
    if (score->kind == SCORE_FLUX)
        return responses->free_path;
    if (!is_continuous(model))
        return (score->kind < RESPONSES ? responses->of[score->kind]
                                        : medium_of(model, p)->kappa_fission) /
               responses->of[whole];

    Micro m = micro_of(model, p, p->target.ingredient);

    return micro_response(model, p, score, nuclide, &m, &hit) /
           (whole == SCORE_TOTAL ? m.total : m.absorption);
}

FN double surface_response(GLOBAL const Score *score, double cosine)
{
    if (score->kind == SCORE_CURRENT)
        return cosine < 0 ? -1 : 1;
    return fabs(cosine) < GRAZING_COSINE ? 2 / GRAZING_COSINE : 1 / fabs(cosine);
}

/* Of up to 32 scores, for a weight of 1. Surfaces, points and scatterings need no `responses`. */
FN void find_responses(double *found, const Model *model, const Particle *p,
                       const Responses *responses, GLOBAL const Score *scores, i32 count,
                       const Hit *hit)
{
    bool all_ready = true;

    for (i32 s = 0; s < count; s++) {
        if (hit->kind == HIT_FLUX) {
            found[s] = is_ready(&scores[s]) ? responses->of[scores[s].kind] : 0;
            all_ready &= is_ready(&scores[s]);
        } else if (has(model, DETECTORS) && hit->kind == HIT_POINT) {
            found[s] = scores[s].kind == SCORE_DOSE
                           ? energy_factor(model, model->facts.dose[p->kind], hit->energy)
                           : 1;
        } else {
            found[s] = hit->kind == HIT_SURFACE
                           ? surface_response(&scores[s], hit->cosine)
                           : analog_response(model, p, responses, &scores[s], *hit);
        }
    }
    if (!all_ready)
        add_summed_responses(found, model, p, scores, count, *hit);
}

#endif

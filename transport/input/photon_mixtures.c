/* Gives each mixture a twin for photons. Its isotopes merge into elements, but for those that a
 * tally names. */
#include "transport/input/data.h"

static Span add_elements(Reader *r, Span nuclides, const Evaluation *const *elements,
                         const bool *is_tallied)
{
    i32 first = (i32)r->ingredients->len;

    for (int n = 0; n < nuclides.count; n++) {
        Ingredient given = *AT(r->ingredients, Ingredient, nuclides.first + n);
        i32 isotherm = elements[given.nuclide]->isotherm;
        Ingredient *same = AT(r->ingredients, Ingredient, first),
                   *end = AT(r->ingredients, Ingredient, r->ingredients->len);

        while (same < end && (same->isotherm.lower != isotherm || is_tallied[same->nuclide] ||
                              is_tallied[given.nuclide]))
            same++;
        if (same < end)
            same->density += given.density;
        else
            add_entries(r->ingredients,
                        &(Ingredient){given.density,
                                      {isotherm, isotherm, 0},
                                      .rows = AT(r->isotherms, Isotherm, isotherm)->rows,
                                      .nuclide = given.nuclide},
                        1);
    }
    return (Span){first, (i32)r->ingredients->len - first};
}

void add_photon_mixtures(Reader *r, const Evaluation *const *elements)
{
    int count = r->facts.photon_mixtures = (int)r->mixtures->len;
    bool *is_tallied = scratch(r, r->nuclides->len, sizeof *is_tallied);
    /* By material, since temperature does not matter; 0 until there is one. */
    int *twins = scratch(r, id_count(r, ID_MATERIAL), sizeof *twins);

    for (guint s = 0; s < r->scores->len; s++)
        if (AT(r->scores, Score, s)->nuclide != NONE)
            is_tallied[AT(r->scores, Score, s)->nuclide] = true;
    for (int m = 0; m < count; m++) {
        int material = *AT(r->mixture_materials, int, m), scratch_before = (int)r->scratch->len;
        bool is_new = material != NONE && twins[material] == 0;
        Mixture twin = *AT(r->mixtures, Mixture, material == NONE || is_new ? m : twins[material]);

        if (is_new)
            twin.ingredients = add_elements(r, twin.ingredients, elements, is_tallied);
        add_mixture(r, twin, material);
        if (!is_new)
            continue;
        twins[material] = count + m;
        AT(r->mixtures, Mixture, count + m)->slowing =
            r->options.radiates ? add_slowing(r, count + m, elements) : NONE;
        g_ptr_array_set_size(r->scratch, scratch_before);
    }
}

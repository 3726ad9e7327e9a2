/* Lists, for each mixture, the tallies that can score in it. A fission tally, say, need not follow
 * tracks through water. The material and particle filters are applied here. */
#include "transport/input/reader.h"

#include <math.h>
#include <string.h>

typedef struct {
    int mixture, estimator, tally, first_score;
} Entry;

static bool holds(const Reader *r, const Mixture *mixture, int nuclide)
{
    for (int n = 0; n < mixture->ingredients.count; n++)
        if (AT(r->ingredients, Ingredient, mixture->ingredients.first + n)->nuclide == nuclide)
            return true;
    return false;
}

static bool can_score(const Reader *r, const Tally *tally, int number)
{
    const Mixture *mixture = AT(r->mixtures, Mixture, number);

    for (int s = 0; s < tally->scores.count; s++) {
        const Score *score = AT(r->scores, Score, tally->scores.first + s);
        bool needs_fission = score->kind >= SCORE_FISSION && score->kind <= SCORE_KAPPA_FISSION;

        if (score->kind == SCORE_FLUX || score->kind == SCORE_CURRENT ||
            (*AT(r->mixture_materials, int, number) != NONE &&
             (mixture->fissionable || !needs_fission) &&
             (score->nuclide == NONE || holds(r, mixture, score->nuclide))))
            return true;
    }
    return false;
}

/* The offset in each mixture of a filter's bin, or NONE. */
static void match_mixtures(i32 *offsets, const Reader *r, const FilterRecord *filter, int stride)
{
    int count = (int)r->mixtures->len, twins = r->facts.photon_mixtures;
    g_autofree int *bins = g_new0(int, id_count(r, ID_MATERIAL) + 1); /* by material + 1: bin + 1 */
    bool everywhere = filter->type != BY_MATERIAL && filter->type != BY_CELL &&
                      filter->type != BY_INSTANCE && filter->type != BY_PARTICLE;

    for (int m = 0; m < count; m++)
        offsets[m] = NONE;
    for (int bin = 0; !everywhere && bin < MAX(filter->ids.count, filter->particles.count); bin++) {
        if (filter->type == BY_MATERIAL) {
            bins[find_id(r, ID_MATERIAL, filter->ids.of[bin]) + 1] = bin + 1;
        } else if (filter->type == BY_PARTICLE) {
            for (int m = 0; m < count; m++)
                if (strcmp(filter->particles.of[bin], kind_names[twins > 0 && m >= twins]) == 0)
                    offsets[m] = bin * stride;
        } else {
            const Cell *cell = AT(r->cells, Cell, find_id(r, ID_CELL, filter->ids.of[bin]));

            everywhere = cell->fill_kind != FILL_MATERIAL;
            if (!everywhere)
                offsets[cell->fill] = offsets[cell->fill + twins] = 0;
        }
    }
    for (int m = 0; m < count; m++) {
        int bin = bins[*AT(r->mixture_materials, int, m) + 1] - 1;

        offsets[m] = everywhere ? 0 : bin == NONE ? offsets[m] : bin * stride;
    }
}

static void list_tally(GArray *entries, const Reader *r, int number)
{
    const Tally *tally = AT(r->tallies, Tally, number);
    const TallyRecord *record = AT(r->problem->tallies, TallyRecord, number);
    int count = (int)r->mixtures->len, stride = tally->scores.count;
    g_autofree i32 *sums = g_new0(i32, count);
    g_autofree i32 *offsets = g_new(i32, count);

    for (int f = record->filters.count - 1; f >= 0; f--) {
        const FilterRecord *filter = AT(r->problem->filters, FilterRecord, record->filters.of[f]);

        match_mixtures(offsets, r, filter, stride);
        for (int m = 0; m < count; m++)
            sums[m] = sums[m] == NONE || offsets[m] == NONE ? NONE : sums[m] + offsets[m];
        stride *= filter->bin_count;
    }
    for (int m = 0; m < count; m++)
        if (sums[m] != NONE && can_score(r, tally, m))
            add_entries(entries,
                        &(Entry){m, record->estimator, number, tally->first_score + sums[m]}, 1);
}

/* As many as cost next to nothing to keep and to add up. */
static void divide_into_parts(Tally *tally, const Reader *r)
{
    enum { MOST_PARTS = 256, MOST_SCORES = 1 << 16, SCORES_PER_HISTORY = 16 };
    Problem *problem = r->problem;
    int particles = problem->settings.particles;
    double room =
        fmin(MOST_SCORES, (double)SCORES_PER_HISTORY * particles) / r->tallies->len / tally->size;

    while (parts_of(tally, particles) > fmax(1, fmin(room, MOST_PARTS)))
        tally->part_shift++;
    tally->first_score = problem->score_count;
    problem->score_count += parts_of(tally, particles) * tally->size;
}

static int by_list(const void *first, const void *second)
{
    const Entry *a = first, *b = second;

    return a->mixture != b->mixture ? a->mixture - b->mixture : a->estimator - b->estimator;
}

void list_tallies_by_mixture(Reader *r)
{
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));

    for (guint t = 0; t < r->tallies->len; t++) {
        divide_into_parts(AT(r->tallies, Tally, t), r);
        if (AT(r->problem->tallies, TallyRecord, t)->estimator != AT_POINT)
            list_tally(entries, r, (int)t);
    }
    g_array_sort(entries, by_list);
    for (guint n = 0; n < entries->len; n++) {
        const Entry *entry = AT(entries, Entry, n);
        Span *list = &AT(r->mixtures, Mixture, entry->mixture)->tallies[entry->estimator];
        i32 place = add_entries(r->bins, (i32[]){entry->tally, entry->first_score}, 2);

        list->first = list->count++ == 0 ? place : list->first;
        r->facts.has_tallies[entry->estimator] = true;
    }
}

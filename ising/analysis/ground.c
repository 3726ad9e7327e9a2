/* Ground states, from sweeps that keep only the lowest level and its number of states. */
#include "ising/analysis/chain.h"
#include "ising/table.h"

#include <flint/fmpz.h>

typedef struct {
    int64_t k, up;
    fmpz count;
} Level;

/* Levels are ranked by per_k k - per_up m, which is a field of per_up / per_k. */
typedef struct {
    int64_t per_k, per_up;
    bool by_m; /* of equals, the lowest m wins */
} Ranking;

enum { LEVEL_BYTES = 64 };

static int compare_levels(int64_t k, int64_t up, const Level *other, Ranking ranking)
{
    __int128 gap =
        (__int128)ranking.per_k * (k - other->k) - (__int128)ranking.per_up * (up - other->up);

    if (gap == 0 && ranking.by_m)
        gap = up - other->up;
    return (gap > 0) - (gap < 0);
}

static void merge(Level *to, const Level *down, const Level *up, int64_t exponent, Ranking ranking)
{
    int order = compare_levels(up->k + exponent, up->up + 1, down, ranking);

    to->k = order < 0 ? up->k + exponent : down->k;
    to->up = order < 0 ? up->up + 1 : down->up;
    if (order == 0)
        fmpz_add(&to->count, &down->count, &up->count);
    else
        fmpz_set(&to->count, order < 0 ? &up->count : &down->count);
}

static void run_step(Level *levels, const Step *step, Ranking ranking, Level *spare)
{
    FOR_SUBSETS (control, step->controls) {
        int64_t low = step_exponent(step, control), high = step_exponent(step, control | step->bit);

        FOR_SUBSETS (other, step->others & ~step->controls) {
            Level *down = &levels[control | other], *up = down + step->bit;

            if (step->kind == STEP_ADD) {
                *up = (Level){down->k, down->up, up->count};
                fmpz_set(&up->count, &down->count);
                continue;
            }
            merge(spare, down, up, low, ranking);
            if (step->kind == STEP_REPLACE)
                merge(up, down, up, high, ranking);

            Level old = *down;

            *down = *spare;
            *spare = old;
        }
    }
}

/* The caller clears its count. */
static Level lowest_level(const Sweep *sweep, Ranking ranking)
{
    size_t size = (size_t)1 << sweep->width;
    g_autofree Level *levels = g_new0(Level, size + 1);

    fmpz_one(&levels->count);
    for (guint s = 0; s < sweep->steps->len; s++)
        run_step(levels, STEP(sweep, s), ranking, &levels[size]);
    for (size_t n = 1; n <= size; n++)
        fmpz_clear(&levels[n].count);
    return levels[0];
}

static void append_level(IsingTable *table, const Sweep *sweep, Level *level)
{
    IsingRow *row = table_append(table, sweep->scale.base + sweep->scale.unit * level->k,
                                 table->energy_only ? 0 : 2 * (int)level->up - table->spins);

    fmpz_get_mpz(row->count, &level->count);
    fmpz_clear(&level->count);
}

IsingTable *ising_ground(const IsingInstance *instance, GError **error)
{
    g_auto(Sweep) sweep = {0};

    if (!sweep_init(&sweep, instance, 100, LEVEL_BYTES, error))
        return NULL;
    IsingTable *table = table_new(instance->spins, instance->decimals, true);
    Level lowest = lowest_level(&sweep, (Ranking){1, 0, false});

    append_level(table, &sweep, &lowest);
    return table;
}

/* Appends the corners of the lower convex hull that lie between two of them. In the field where the
 * two are equal, any other lowest level is such a corner. */
static void append_between(IsingTable *table, const Sweep *sweep, Level left, Level right)
{
    if (right.up - left.up < 2)
        return;
    Level middle = lowest_level(sweep, (Ranking){right.up - left.up, right.k - left.k, true});

    if (middle.up == left.up) {
        fmpz_clear(&middle.count);
        return;
    }
    append_between(table, sweep, left, middle);
    append_level(table, sweep, &middle);
    append_between(table, sweep, middle, right);
}

IsingTable *ising_ground_steps(const IsingInstance *instance, GError **error)
{
    g_auto(Sweep) sweep = {0};

    if (!sweep_init(&sweep, instance, 100.0 * instance->spins, LEVEL_BYTES, error))
        return NULL;
    IsingTable *table = table_new(instance->spins, instance->decimals, false);
    Level all_down = {0, 0, 1}, all_up = lowest_level(&sweep, (Ranking){0, 1, true});

    append_level(table, &sweep, &all_down);
    append_between(table, &sweep, all_down, all_up);
    append_level(table, &sweep, &all_up);
    return table;
}

bool ising_ground_samples(int8_t *states, int count, const IsingInstance *instance, uint32_t seed,
                          GError **error)
{
    g_auto(Sweep) sweep = {0};
    g_auto(Chain) chain = {0};
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);

    if (!sweep_init(&sweep, instance, 300, LEVEL_BYTES, error) ||
        !chains_that_fit(&sweep, 0, 1, error))
        return false;
    chain_init(&chain, &sweep, instance->decimals);
    chain_fill(&chain, 0, 0);
    for (int n = 0; n < count; n++)
        chain_sample(states + (size_t)n * instance->spins, &chain, random);
    return true;
}

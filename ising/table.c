#include "ising/table.h"

#include <math.h>

static void row_clear(void *row)
{
    mpz_clear(((IsingRow *)row)->count);
}

IsingTable *table_new(int spins, int decimals, bool energy_only)
{
    IsingTable *table = g_new(IsingTable, 1);

    *table = (IsingTable){spins, decimals, energy_only,
                          g_array_sized_new(FALSE, FALSE, sizeof(IsingRow), 1)};
    g_array_set_clear_func(table->rows, row_clear);
    return table;
}

void ising_table_free(IsingTable *table)
{
    g_array_unref(table->rows);
    g_free(table);
}

IsingRow *table_append(IsingTable *table, int64_t energy, int magnetisation)
{
    IsingRow row = {.energy = energy, .magnetisation = magnetisation};

    mpz_init(row.count);
    g_array_append_val(table->rows, row);
    return &g_array_index(table->rows, IsingRow, table->rows->len - 1);
}

static int compare_rows(const void *left, const void *right)
{
    const IsingRow *a = left, *b = right;

    if (a->energy != b->energy)
        return a->energy < b->energy ? -1 : 1;
    return a->magnetisation - b->magnetisation;
}

void table_sort(IsingTable *table)
{
    g_array_sort(table->rows, compare_rows);
}

double log_count(const IsingRow *row)
{
    long exponent;
    double mantissa = mpz_get_d_2exp(&exponent, row->count);

    return log(2 * mantissa) + M_LN2 * (double)(exponent - 1);
}

enum { SUM_E, SUM_EE, SUM_EM, SUM_EMM, MOMENTS };

static void add_multiple(mpz_t sum, const mpz_t x, int64_t factor)
{
    if (factor >= 0)
        mpz_addmul_ui(sum, x, factor);
    else
        mpz_submul_ui(sum, x, -factor);
}

/* Sets each moment to minus its exact value, so that adding the table's must give zero. */
static void start_moments(mpz_t *moments, mpz_t term, const IsingInstance *instance)
{
    for (int site = 0; site < instance->spins; site++) {
        mpz_set_si(term, instance->fields[site]);
        mpz_submul(moments[SUM_EE], term, term);
        mpz_add(moments[SUM_EM], moments[SUM_EM], term);
    }
    FOR_EACH_BOND (site, bond, instance) {
        mpz_set_si(term, bond->coupling);
        mpz_submul(moments[SUM_EE], term, term);
        mpz_addmul_ui(moments[SUM_EMM], term, 2);
    }
    for (int moment = 0; moment < MOMENTS; moment++)
        mpz_mul_2exp(moments[moment], moments[moment], instance->spins);
}

/* Returns the identity that fails, or NULL. `sums` has MOMENTS + spins + 1 zeros. */
static const char *broken_identity(mpz_t *sums, mpz_t term, const IsingTable *table,
                                   const IsingInstance *instance)
{
    static const char *const names[MOMENTS] = {"sum E G", "sum E^2 G", "sum E M G", "sum E M^2 G"};
    mpz_t *by_spins_up = sums + MOMENTS;
    int told_apart = table->energy_only ? 0 : instance->spins;

    start_moments(sums, term, instance);
    FOR_EACH_ROW (row, table) {
        int64_t m = row->magnetisation, up = (told_apart + m) / 2;

        if (ABS(m) > told_apart || (told_apart + m) % 2 != 0)
            return "the range of M";
        mpz_add(by_spins_up[up], by_spins_up[up], row->count);
        mpz_mul_si(term, row->count, row->energy);
        add_multiple(sums[SUM_E], term, 1);
        add_multiple(sums[SUM_EE], term, row->energy);
        add_multiple(sums[SUM_EM], term, m);
        add_multiple(sums[SUM_EMM], term, m * m);
    }
    /* Together these also give sum G = 2^N. */
    for (int up = 0; up <= told_apart; up++) {
        mpz_bin_uiui(term, told_apart, up);
        mpz_mul_2exp(term, term, instance->spins - told_apart);
        if (mpz_cmp(term, by_spins_up[up]) != 0)
            return "the sum over E of G";
    }
    for (int moment = 0; moment < (table->energy_only ? SUM_EM : MOMENTS); moment++)
        if (mpz_sgn(sums[moment]) != 0)
            return names[moment];
    return NULL;
}

bool table_check(const IsingTable *table, const IsingInstance *instance, GError **error)
{
    int count = MOMENTS + instance->spins + 2;
    g_autofree mpz_t *numbers = g_new0(mpz_t, count);

    for (int i = 0; i < count; i++)
        mpz_init(numbers[i]);
    const char *broken = broken_identity(numbers + 1, numbers[0], table, instance);

    for (int i = 0; i < count; i++)
        mpz_clear(numbers[i]);
    if (broken)
        return fail(error,
                    "the table fails its own check of %s, so it was not written; this is a "
                    "fault in Skein or in the hardware",
                    broken);
    return true;
}

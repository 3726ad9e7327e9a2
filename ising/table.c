#include "ising/table.h"

#include <string.h>

static void row_clear(void *row)
{
    mpz_clear(((Row *)row)->count);
}

void table_init(Table *table)
{
    table->rows = g_array_new(FALSE, FALSE, sizeof(Row));
    g_array_set_clear_func(table->rows, row_clear);
}

void table_clear(Table *table)
{
    g_array_unref(table->rows);
}

Row *table_append(Table *table, int64_t energy, int magnetisation)
{
    Row row = {.energy = energy, .magnetisation = magnetisation};

    mpz_init(row.count);
    g_array_append_val(table->rows, row);
    return &g_array_index(table->rows, Row, table->rows->len - 1);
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
static void start_moments(mpz_t *moments, const Instance *instance)
{
    mpz_t states;

    mpz_init(states);
    mpz_setbit(states, instance->spins);
    for (int site = 0; site < instance->spins; site++) {
        add_multiple(moments[SUM_EE], states, -instance->fields[site] * instance->fields[site]);
        add_multiple(moments[SUM_EM], states, instance->fields[site]);
        FOR_EACH (bond, instance, site) {
            if (bond->site < site)
                continue;
            add_multiple(moments[SUM_EE], states, -bond->coupling * bond->coupling);
            add_multiple(moments[SUM_EMM], states, 2 * bond->coupling);
        }
    }
    mpz_clear(states);
}

/* Returns the identity that fails, or NULL. `sums` has MOMENTS + spins + 1 zeros. */
static const char *broken_identity(mpz_t *sums, mpz_t term, const Table *table,
                                   const Instance *instance)
{
    static const char *const names[MOMENTS] = {"sum E G", "sum E^2 G", "sum E M G", "sum E M^2 G"};
    mpz_t *by_spins_up = sums + MOMENTS;

    start_moments(sums, instance);
    for (guint r = 0; r < table->rows->len; r++) {
        const Row *row = &g_array_index(table->rows, Row, r);
        int64_t m = row->magnetisation, up = (instance->spins + m) / 2;

        if (ABS(m) > instance->spins || (instance->spins + m) % 2 != 0)
            return "the range of M";
        mpz_add(by_spins_up[up], by_spins_up[up], row->count);
        mpz_mul_si(term, row->count, row->energy);
        add_multiple(sums[SUM_E], term, 1);
        add_multiple(sums[SUM_EE], term, row->energy);
        add_multiple(sums[SUM_EM], term, m);
        add_multiple(sums[SUM_EMM], term, m * m);
    }
    /* Together these also give sum G = 2^N. */
    for (int up = 0; up <= instance->spins; up++) {
        mpz_bin_uiui(term, instance->spins, up);
        if (mpz_cmp(term, by_spins_up[up]) != 0)
            return "the sum over E of G(E,M)";
    }
    for (int moment = 0; moment < MOMENTS; moment++)
        if (mpz_sgn(sums[moment]) != 0)
            return names[moment];
    return NULL;
}

bool table_check(const Table *table, const Instance *instance, GError **error)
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

static void append_integer(GString *text, const mpz_t integer, char after)
{
    gsize start = text->len;

    g_string_set_size(text, start + mpz_sizeinbase(integer, 10) + 1);
    mpz_get_str(text->str + start, 10, integer);
    g_string_truncate(text, start + strlen(text->str + start));
    g_string_append_c(text, after);
}

GString *table_to_csv(const Table *table)
{
    GString *text = g_string_new("E,M,count\n");
    mpz_t small;

    mpz_init(small);
    for (guint r = 0; r < table->rows->len; r++) {
        const Row *row = &g_array_index(table->rows, Row, r);

        mpz_set_si(small, row->energy);
        append_integer(text, small, ',');
        mpz_set_si(small, row->magnetisation);
        append_integer(text, small, ',');
        append_integer(text, row->count, '\n');
    }
    mpz_clear(small);
    return text;
}

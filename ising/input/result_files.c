/* Reads what other runs have found: our own tables, histograms and states. */
#include "ising/input/text.h"
#include "ising/table.h"

#include <math.h>
#include <string.h>

static bool select_columns(Text *text, const char *value)
{
    return text_select_columns(text, "e|energy", "m|magneti[sz]ation", value) ||
           text_select_columns(text, "e|energy", value, NULL);
}

bool ising_is_table(const char *path)
{
    g_auto(Text) text = {0};

    /* A pipe can be read only once. */
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) && text_init(&text, path, "", NULL) &&
           select_columns(&text, "count");
}

/* A row of "E value" or "E M value", like the file's first. */
static bool read_place(Decimal *energy, int *magnetisation, const Text *text, const TextRow *row,
                       GError **error)
{
    *magnetisation = 0;
    if (row->count != text->rows->count || row->count < 2 || row->count > 3)
        return fail_at(
            error, row,
            "the line has %d values; all must have two, 'E value', or three, 'E M value'",
            row->count);
    return read_decimal(energy, row, 0, "energy", error) &&
           (row->count == 2 || read_integer(magnetisation, row, 1, "magnetisation",
                                            -ISING_MAX_SPINS, ISING_MAX_SPINS, error));
}

static bool read_rows(IsingTable *table, const Text *text, GError **error)
{
    Decimal energy = {0};
    int magnetisation;
    for (const TextRow *row = text->rows; row < text->rows + text->count; row++) {
        if (!read_place(&energy, &magnetisation, text, row, error))
            return false;
        table->decimals = MAX(table->decimals, energy.decimals);
    }
    for (const TextRow *row = text->rows; row < text->rows + text->count; row++) {
        read_place(&energy, &magnetisation, text, row, NULL);

        IsingRow *added = table_append(table, 0, magnetisation);

        if (!decimal_scale(&added->energy, energy, table->decimals, INT64_MAX / 4))
            return fail_word(error, row, 0, "energy", "has too many digits");
        if (mpz_set_str(added->count, row->words[row->count - 1], 10) || mpz_sgn(added->count) <= 0)
            return fail_word(error, row, row->count - 1, "count", "is not a whole number above 0");
    }
    return true;
}

IsingTable *ising_table_read(const char *path, GError **error)
{
    g_auto(Text) text = {0};

    if (!text_init(&text, path, "rows", error))
        return NULL;
    select_columns(&text, "count");

    g_autoptr(IsingTable) table = table_new(0, 0, text.rows->count == 2);
    mpz_t states;

    if (!read_rows(table, &text, error))
        return NULL;
    table_sort(table);
    mpz_init(states);
    FOR_EACH_ROW (row, table)
        mpz_add(states, states, row->count);
    size_t spins = mpz_popcount(states) == 1 ? mpz_sizeinbase(states, 2) - 1 : 0;

    mpz_clear(states);
    if (spins < 1 || spins > ISING_MAX_SPINS)
        return refuse(error, "%s: the counts do not add up to 2^N, so the table is not whole",
                      path);
    table->spins = (int)spins;
    FOR_EACH_ROW (row, table)
        if (!table->energy_only &&
            (ABS(row->magnetisation) > table->spins || (row->magnetisation + table->spins) % 2))
            return refuse(error, "%s: %d spins cannot have a magnetisation of %d", path,
                          table->spins, row->magnetisation);
    return g_steal_pointer(&table);
}

/* A count may be beyond the range of a double. */
static bool read_logarithm(double *logarithm, const TextRow *row, GError **error)
{
    mpf_t count;
    long exponent;

    mpf_init(count);

    const char *word = row->words[row->count - 1];
    bool is_count = mpf_set_str(count, word + (*word == '+'), 10) == 0 && mpf_sgn(count) >= 0;

    *logarithm = log(mpf_get_d_2exp(&exponent, count));
    *logarithm += M_LN2 * (double)exponent;
    mpf_clear(count);
    return is_count || fail_word(error, row, row->count - 1, "count", "is not a number from 0 up");
}

IsingHistogram *ising_histogram_read(const char *path, bool holds_logarithms, GError **error)
{
    g_auto(Text) text = {0};

    if (!text_init(&text, path, "'E value' line", error))
        return NULL;
    select_columns(&text, holds_logarithms ? "ln.*|log.*" : "counts?|g|freq.*|num_occurrences");

    g_autoptr(IsingHistogram) histogram = g_new(IsingHistogram, 1);

    *histogram =
        (IsingHistogram){text.rows->count == 2, g_array_new(FALSE, FALSE, sizeof(IsingBin))};
    for (const TextRow *row = text.rows; row < text.rows + text.count; row++) {
        Decimal energy, value = {0};
        IsingBin bin;

        if (!read_place(&energy, &bin.magnetisation, &text, row, error))
            return NULL;
        if (holds_logarithms && g_ascii_strcasecmp(row->words[row->count - 1], "-inf") == 0)
            continue;
        if (!(holds_logarithms ? read_decimal(&value, row, row->count - 1, "logarithm", error)
                               : read_logarithm(&value.value, row, error)))
            return NULL;
        bin.energy = energy.value;
        bin.log_weight = value.value;
        if (isfinite(bin.log_weight))
            g_array_append_val(histogram->bins, bin);
    }
    return g_steal_pointer(&histogram);
}

void ising_histogram_free(IsingHistogram *histogram)
{
    g_array_unref(histogram->bins);
    g_free(histogram);
}

/* A word is one spin, or a run of them written as + and - or as 1 and 0. */
static bool read_spins(GByteArray *state, const TextRow *row, int column, GError **error)
{
    const char *word = row->words[column];
    Decimal number;

    if (!word[strspn(word, "+-")] || !word[strspn(word, "01")]) {
        for (; *word; word++)
            g_byte_array_append(state, (guint8[]){*word == '+' || *word == '1' ? 1 : -1}, 1);
        return true;
    }
    if (!decimal_parse(&number, word) || (fabs(number.value) != 1 && number.value != 0))
        return fail_word(error, row, column, "spin",
                         "must be 1 or + for up, or -1, 0 or - for down");
    g_byte_array_append(state, (guint8[]){number.value > 0 ? 1 : -1}, 1);
    return true;
}

int8_t *ising_state_read(const char *path, int spins, GError **error)
{
    g_auto(Text) text = {0};
    g_autoptr(GByteArray) state = g_byte_array_new();

    if (!text_init(&text, path, "spins", error))
        return NULL;
    for (const TextRow *row = text.rows; row < text.rows + text.count; row++)
        for (int column = 0; column < row->count; column++)
            if (!read_spins(state, row, column, error))
                return NULL;
    if (state->len != (guint)spins)
        return refuse(error, "%s: the file has %u spins, but the instance has %d", path, state->len,
                      spins);
    return (int8_t *)g_byte_array_free(g_steal_pointer(&state), FALSE);
}

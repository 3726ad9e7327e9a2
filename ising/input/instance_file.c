/* From the entries of a file to an instance: their values on one scale, repeats settled, the sign.
 */
#include "ising/input/formats.h"

#include <math.h>
#include <string.h>

#define ENTRY(listing, number) (&g_array_index((listing)->entries, Entry, number))

static const char *kind_of(const Entry *entry)
{
    return entry->term.i == entry->term.j ? "field" : "coupling";
}

static bool read_value(Decimal *number, const Entry *entry, GError **error)
{
    return read_decimal(number, entry->row, entry->column, kind_of(entry), error);
}

static bool scale_exactly(int *decimals, Listing *listing, GError **error)
{
    const Entry *finest = NULL;
    Decimal number;

    *decimals = 0;
    for (guint e = 0; e < listing->entries->len; e++) {
        if (!read_value(&number, ENTRY(listing, e), error))
            return false;
        if (number.decimals > *decimals) {
            *decimals = number.decimals;
            finest = ENTRY(listing, e);
        }
    }
    for (guint e = 0; e < listing->entries->len; e++) {
        Entry *entry = ENTRY(listing, e);

        read_value(&number, entry, NULL);
        if (decimal_scale(&entry->term.value, number, *decimals, ISING_MAX_COUPLING))
            continue;
        const Entry *blamed =
            finest && number.is_exact && fabs(number.value) < 1e6 ? finest : entry;

        return fail_word(error, blamed->row, blamed->column, kind_of(blamed),
                         "makes the values span more than 12 digits; give --round STEP to round "
                         "them");
    }
    return true;
}

static bool scale_by_rounding(int *decimals, Listing *listing, const char *word, GError **error)
{
    Decimal step, number;
    int64_t whole_step, exact;

    if (!decimal_parse(&step, word) || step.value <= 0 ||
        !decimal_scale(&whole_step, step, MAX(step.decimals, 0), ISING_MAX_COUPLING))
        return fail_usage(error, "--round must be a number above 0, of up to 12 digits");
    *decimals = MAX(step.decimals, 0);
    for (guint e = 0; e < listing->entries->len; e++) {
        Entry *entry = ENTRY(listing, e);

        if (!read_value(&number, entry, error))
            return false;
        double steps = round(number.value / step.value);

        if (fabs(steps) * (double)whole_step > ISING_MAX_COUPLING)
            return fail_word(error, entry->row, entry->column, kind_of(entry),
                             "has more than 12 digits even when it is rounded");
        entry->term.value = (int64_t)steps * whole_step;
        if (!decimal_scale(&exact, number, *decimals, ISING_MAX_COUPLING) ||
            exact != entry->term.value)
            entry->moved = fabs(number.value - steps * step.value) + 1e-15 * fabs(number.value);
    }
    return true;
}

static int compare_sites(const void *left, const void *right)
{
    const Entry *a = left, *b = right;

    return a->term.i != b->term.i ? a->term.i - b->term.i : a->term.j - b->term.j;
}

static bool check_repeat(const Entry *first, const Entry *again, const Listing *listing,
                         IsingReading reading, GError **error)
{
    const char *what = first->term.i == first->term.j ? "field" : "bond";
    int i = first->term.i + listing->first_site, j = first->term.j + listing->first_site;
    bool may_be_matrix = listing->entries->len == 3 && !reading.format;

    if (reading.repeats == ISING_REPEATS_REFUSED && !listing->is_symmetric)
        return fail_at(error, again->row,
                       "the %s %d %d is also on line %d; give --repeats sum to add the values, or "
                       "--repeats once if both lines state the same %s%s",
                       what, i, j, first->row->line, what,
                       may_be_matrix ? "; for a 3x3 matrix, give --format matrix" : "");
    if (first->term.value != again->term.value)
        return fail_at(error, again->row,
                       "the %s %d %d has another value on line %d; give --repeats sum to add them",
                       what, i, j, first->row->line);
    return true;
}

/* Fills the terms, and adds up how far they were moved. */
static bool settle_repeats(GArray *terms, double *moved, Listing *listing, IsingReading reading,
                           GError **error)
{
    g_array_sort(listing->entries, compare_sites); /* stable, so repeats stay in file order */
    for (guint e = 0; e < listing->entries->len; e++) {
        const Entry *entry = ENTRY(listing, e);

        if (e == 0 || compare_sites(entry - 1, entry) != 0 ||
            reading.repeats == ISING_REPEATS_SUM) {
            g_array_append_val(terms, entry->term);
            *moved += entry->moved;
        } else if (!check_repeat(entry - 1, entry, listing, reading, error)) {
            return false;
        }
    }
    return true;
}

/* dimod names its kind of variable in a comment, and its energy has the opposite sign. */
static bool find_sign(bool *negates, const Text *text, IsingReading reading, GError **error)
{
    *negates = reading.sign == ISING_SIGN_PLUS;
    for (guint c = 0; c < text->comments->len; c++) {
        const char *comment = text->comments->pdata[c];

        if (g_regex_match_simple("^\\s*vartype\\s*[=:]\\s*BINARY", comment,
                                 G_REGEX_CASELESS | G_REGEX_RAW, 0))
            return fail(error, "%s: its variables are 0 and 1; save it with vartype=SPIN",
                        text->path);
        if (g_regex_match_simple("^\\s*vartype\\s*[=:]\\s*SPIN", comment,
                                 G_REGEX_CASELESS | G_REGEX_RAW, 0))
            *negates = reading.sign != ISING_SIGN_MINUS;
    }
    return true;
}

IsingInstance *ising_instance_read(const char *path, IsingReading reading, GError **error)
{
    g_auto(Text) text = {0}, vertical = {0};
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_autoptr(GArray) terms = g_array_new(FALSE, FALSE, sizeof(IsingTerm));
    Listing listing = {.entries = entries};
    int decimals;
    double moved = 0;
    bool negates;

    if (!text_init(&text, path, "'i j J' line", error))
        return NULL;
    text_select_columns(&text, "i|u|source", "(?-i)j|(?i)v|target",
                        "(?-i)J|(?i)j_?ij|w|weight|coupling");
    if ((reading.vertical && !text_init(&vertical, reading.vertical, "vertical bonds", error)) ||
        !find_sign(&negates, &text, reading, error) ||
        !list_entries(&listing, &text, &vertical, reading, error) ||
        !(reading.round ? scale_by_rounding(&decimals, &listing, reading.round, error)
                        : scale_exactly(&decimals, &listing, error)) ||
        !settle_repeats(terms, &moved, &listing, reading, error))
        return NULL;
    for (guint t = 0; negates && t < terms->len; t++)
        g_array_index(terms, IsingTerm, t).value *= -1;

    IsingInstance *instance =
        ising_instance_new(listing.spins, (IsingTerm *)terms->data, terms->len, decimals, error);

    if (instance) {
        instance->rounding_error = moved;
        instance->was_negated = negates;
    } else {
        g_prefix_error(error, "%s: ", path);
    }
    return instance;
}

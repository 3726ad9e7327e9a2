/* Reads edge lists: one "i j J" to a line, with blanks, commas or semicolons between. */
#include "ising/instance.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

void instance_init(Instance *instance, int spins)
{
    *instance = (Instance){spins, g_new0(int64_t, spins), g_new(GArray *, spins)};
    for (int site = 0; site < spins; site++)
        instance->neighbours[site] = g_array_sized_new(FALSE, FALSE, sizeof(Neighbour), 4);
}

void instance_clear(Instance *instance)
{
    for (int site = 0; site < instance->spins; site++)
        g_array_unref(instance->neighbours[site]);
    g_free(instance->neighbours);
    g_free(instance->fields);
}

void instance_set(Instance *instance, int i, int j, int64_t value)
{
    if (i == j) {
        instance->fields[i] = value;
    } else if (value != 0) {
        g_array_append_vals(instance->neighbours[i], &(Neighbour){j, value}, 1);
        g_array_append_vals(instance->neighbours[j], &(Neighbour){i, value}, 1);
    }
}

typedef struct {
    int low, high; /* the two sites */
    int64_t value;
    int line;
} Entry;

typedef struct {
    const char *path;
    Reading reading;
    int line;
    GArray *entries;
} Reader;

enum { FIELDS = 3 };

static bool parse_number(double *value, const char *word)
{
    char *end;

    *value = g_ascii_strtod(word, &end);
    return end != word && !*end;
}

/* A title or header starts with a word. "O 1 -1" is a mistyped bond, not a title. */
static bool is_title(char *const *words, int count)
{
    double ignored;

    if (parse_number(&ignored, words[0]))
        return false;
    return count != FIELDS || !parse_number(&ignored, words[1]) ||
           !parse_number(&ignored, words[2]);
}

static bool parse_integer(int64_t *integer, const Reader *reader, const char *word,
                          const char *what, int64_t low, int64_t high, GError **error)
{
    double value;

    if (!parse_number(&value, word) || value != floor(value)) {
        g_autofree char *shown = g_utf8_make_valid(word, MIN((gssize)strlen(word), 40));

        return fail(error, "%s:%d: the %s '%s' is not an integer", reader->path, reader->line, what,
                    shown);
    }
    if (value < (double)low || value > (double)high)
        return fail(error,
                    "%s:%d: the %s %.40s is out of range; it must be %" PRId64 " to %" PRId64,
                    reader->path, reader->line, what, word, low, high);
    *integer = (int64_t)value;
    return true;
}

static bool parse_line(Reader *reader, char *text, GError **error)
{
    static const char separators[] = " \t,;|\"";
    int first = reader->reading.first_site == FIRST_SITE_1, last = ISING_MAX_SPINS - 1 + first;
    char *words[FIELDS], *rest;
    int count = 0;
    int64_t i, j, value;

    text[strcspn(text, "#")] = '\0';
    for (char *word = strtok_r(text, separators, &rest); word;
         word = strtok_r(NULL, separators, &rest), count++)
        if (count < FIELDS)
            words[count] = word;
    if (count == 0 || (reader->entries->len == 0 && is_title(words, count)))
        return true;
    if (count != FIELDS)
        return fail(error, "%s:%d: the line has %d values; it must have three, 'i j J'",
                    reader->path, reader->line, count);
    if (!parse_integer(&i, reader, words[0], "site", first, last, error) ||
        !parse_integer(&j, reader, words[1], "site", first, last, error) ||
        !parse_integer(&value, reader, words[2], i == j ? "field" : "coupling", -ISING_MAX_COUPLING,
                       ISING_MAX_COUPLING, error))
        return false;
    g_array_append_vals(reader->entries,
                        &(Entry){(int)MIN(i, j), (int)MAX(i, j), value, reader->line}, 1);
    return true;
}

static bool parse_text(Reader *reader, char *text, size_t size, GError **error)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";

    if (strlen(text) != size)
        return fail(error, "%s: the file is binary or UTF-16; save it as UTF-8 text", reader->path);
    if (g_str_has_prefix(text, byte_order_mark))
        text += strlen(byte_order_mark);
    for (reader->line = 1; *text; reader->line++) {
        char *end = text + strcspn(text, "\r\n");
        char *next = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');

        *end = '\0';
        if (!parse_line(reader, text, error))
            return false;
        text = next;
    }
    if (reader->entries->len == 0)
        return fail(error, "%s: the file has no 'i j J' line", reader->path);
    return true;
}

static int compare_sites(const void *left, const void *right)
{
    const Entry *a = left, *b = right;

    return a->low != b->low ? a->low - b->low : a->high - b->high;
}

static bool merge_repeat(Entry *kept, const Entry *again, const Reader *reader, GError **error)
{
    const char *what = kept->low == kept->high ? "field" : "bond";

    if (reader->reading.repeats == REPEATS_UNSTATED)
        return fail(error,
                    "%s:%d: the %s %d %d is also on line %d; give --repeats sum to add the values, "
                    "or --repeats once if both lines state the same %s",
                    reader->path, again->line, what, kept->low, kept->high, kept->line, what);
    if (reader->reading.repeats == REPEATS_ONCE && kept->value != again->value)
        return fail(error, "%s:%d: the %s %d %d has another value on line %d", reader->path,
                    again->line, what, kept->low, kept->high, kept->line);
    if (reader->reading.repeats == REPEATS_SUM)
        kept->value += again->value;
    if (ABS(kept->value) > ISING_MAX_COUPLING)
        return fail(error, "%s:%d: the values of the %s %d %d add up to more than %d", reader->path,
                    again->line, what, kept->low, kept->high, ISING_MAX_COUPLING);
    return true;
}

static bool build_instance(Instance *instance, const Reader *reader, GError **error)
{
    int first = reader->reading.first_site == FIRST_SITE_1, highest = 0;
    guint kept = 0;

    g_array_sort(reader->entries, compare_sites); /* stable, so repeats stay in file order */
    Entry *entries = &g_array_index(reader->entries, Entry, 0);

    if (entries[0].low > 0 && reader->reading.first_site == FIRST_SITE_UNSTATED)
        return fail(error,
                    "%s:%d: the lowest site is %d, not 0; give --first-site 1 if sites count from "
                    "1, or --first-site 0 if site 0 is a free spin",
                    reader->path, entries[0].line, entries[0].low);
    for (guint e = 0; e < reader->entries->len; e++) {
        highest = MAX(highest, entries[e].high);
        if (kept == 0 || compare_sites(&entries[kept - 1], &entries[e]) != 0)
            entries[kept++] = entries[e];
        else if (!merge_repeat(&entries[kept - 1], &entries[e], reader, error))
            return false;
    }
    instance_init(instance, highest + 1 - first);
    for (guint e = 0; e < kept; e++)
        instance_set(instance, entries[e].low - first, entries[e].high - first, entries[e].value);
    return true;
}

bool instance_init_file(Instance *instance, const char *path, Reading reading, GError **error)
{
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_autofree char *text = NULL;
    Reader reader = {path, reading, 0, entries};
    gsize size;

    return g_file_get_contents(path, &text, &size, error) &&
           parse_text(&reader, text, size, error) && build_instance(instance, &reader, error);
}

/* A text file as rows of words, with blanks, commas, semicolons or bars between. `#` starts a
 * comment. */
#ifndef ISING_INPUT_TEXT_H
#define ISING_INPUT_TEXT_H

#include "ising/decimal.h"
#include "ising/instance.h"

typedef struct {
    const char *path;
    int line, count;
    char **words;
} TextRow;

typedef struct {
    const char *path;
    char *contents;
    GPtrArray *words, *comments;
    GArray *all;
    TextRow *rows; /* the rows that have words, less the titles at the start */
    int count, titles;
} Text;

/* It must be cleared even on failure. A file with no rows is refused for lacking `wanted`. */
bool text_init(Text *text, const char *path, const char *wanted, GError **error);
/* Whether a header names these two or three columns, given as regular expressions. If all rows fit
 * it, they are left with just these, in this order. */
bool text_select_columns(Text *text, const char *first, const char *second, const char *third);

void text_clear(Text *text);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Text, text_clear)

/* A title or header starts with a word. */
bool is_title(const TextRow *row);

#define fail_at(error, row, format, ...)                                                           \
    fail(error, "%s:%d: " format, (row)->path, (row)->line __VA_OPT__(, ) __VA_ARGS__)

/* "the `what` 'word' `complaint`". */
bool fail_word(GError **error, const TextRow *row, int column, const char *what,
               const char *complaint);

bool read_decimal(Decimal *number, const TextRow *row, int column, const char *what,
                  GError **error);
bool read_integer(int *integer, const TextRow *row, int column, const char *what, int low, int high,
                  GError **error);

#endif

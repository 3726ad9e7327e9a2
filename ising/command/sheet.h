/* A table of results, as CSV or as JSON. Its words are our own, so none needs escaping. */
#ifndef ISING_COMMAND_SHEET_H
#define ISING_COMMAND_SHEET_H

#include "ising/table.h"

typedef struct {
    GString *text;
    bool is_json;
    GPtrArray *columns;
    size_t cells;
} Sheet;

void sheet_init(Sheet *sheet, bool is_json);
void sheet_clear(Sheet *sheet);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sheet, sheet_clear)

/* In JSON, a member beside the rows. These come before the columns. */
void sheet_fact(Sheet *sheet, const char *name, double value);

/* With commas between. All come before the first cell. */
void sheet_columns(Sheet *sheet, const char *names);

/* Each adds the next cell. NaN is an empty one, and JSON has null for it and for infinity. */
void sheet_real(Sheet *sheet, double value);
void sheet_decimal(Sheet *sheet, int64_t integer, int decimals);
void sheet_word(Sheet *sheet, const char *word);
/* A string in JSON, whose readers would round a number. */
void sheet_count(Sheet *sheet, const mpz_t count);

/* Ends the text, which is left as it is if there are no columns. */
void sheet_finish(Sheet *sheet);

#endif

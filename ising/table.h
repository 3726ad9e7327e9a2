/* The density of states G(E,M) as its non-zero rows. */
#ifndef ISING_TABLE_H
#define ISING_TABLE_H

#include "ising/instance.h"

#include <gmp.h>

typedef struct {
    int64_t energy;
    int magnetisation;
    mpz_t count;
} Row;

typedef struct {
    GArray *rows; /* of Row, ascending in E and then in M */
} Table;

void table_init(Table *table);
void table_clear(Table *table);

/* Appends a row with a count of zero. */
Row *table_append(Table *table, int64_t energy, int magnetisation);

/* Checks the moments that the table of any instance has; docs/ising.md lists them. */
bool table_check(const Table *table, const Instance *instance, GError **error);

GString *table_to_csv(const Table *table);

#endif

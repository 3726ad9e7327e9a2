/* What the library's own code needs of a table. */
#ifndef ISING_TABLE_H
#define ISING_TABLE_H

#include "ising/instance.h"

#define FOR_EACH_ROW(row, table)                                                                   \
    for (IsingRow *row = (void *)(table)->rows->data, *end_ = row + (table)->rows->len;            \
         row != end_; row++)

IsingTable *table_new(int spins, int decimals, bool energy_only);

/* Appends a row with a count of zero. */
IsingRow *table_append(IsingTable *table, int64_t energy, int magnetisation);

void table_sort(IsingTable *table);

/* Checks the moments that the table of any instance has; docs/ising-method.md lists them. */
bool table_check(const IsingTable *table, const IsingInstance *instance, GError **error);

double log_count(const IsingRow *row);

#endif

/* G(E,M) by visiting every state: the obvious method, and the faster one for a few spins that are
 * densely or very strongly coupled. */
#ifndef ISING_COUNT_ENUMERATE_H
#define ISING_COUNT_ENUMERATE_H

#include "ising/table.h"

#include <skein/skein.h>

enum { ENUMERATE_MAX_SPINS = 42 };

/* Appends the rows to an empty table. */
void enumerate(IsingTable *table, const IsingInstance *instance, const SkeinDevice *device);

/* The most rows that it can find. */
double enumerate_row_bound(const IsingInstance *instance);

/* Roughly, on one thread. */
double enumerate_state_seconds(const IsingInstance *instance);

#endif

/* Improves an elimination order by moving one site at a time. */
#ifndef ISING_ANNEAL_H
#define ISING_ANNEAL_H

#include "ising/instance.h"

/* Leaves the cheapest order that it has met. A move takes time in proportion to the spins. */
void anneal_order(int *sites, const IsingInstance *instance, int64_t moves);

#endif

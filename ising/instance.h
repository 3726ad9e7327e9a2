/* What the library's own code needs of an instance. */
#ifndef ISING_INSTANCE_H
#define ISING_INSTANCE_H

#include "common/error.h"

#include <skein/ising.h>

/* As fail, in a function that returns a pointer. */
#define refuse(error, ...) ((void)fail(error, __VA_ARGS__), NULL)

#define FOR_EACH(neighbour, instance, site)                                                        \
    for (const IsingNeighbour *neighbour = (const void *)(instance)->neighbours[site]->data,       \
                              *end_ = neighbour + (instance)->neighbours[site]->len;               \
         neighbour != end_; neighbour++)

/* Each bond once. */
#define FOR_EACH_BOND(from, bond, instance)                                                        \
    for (int from = 0; from < (instance)->spins; from++)                                           \
        FOR_EACH (bond, instance, from)                                                            \
            if (bond->site > from)

IsingInstance *instance_empty(int spins, int decimals);

/* Sets the bond i-j, which must be new, or the field on i if i == j. */
void instance_set(IsingInstance *instance, int i, int j, int64_t value);

bool has_fields(const IsingInstance *instance);
int count_bonds(const IsingInstance *instance);

/* The sum of the sizes of all terms, which bounds |E|. */
double total_strength(const IsingInstance *instance);

/* The root of the variance of E over all states, per spin. */
double typical_strength(const IsingInstance *instance);

/* Gives each site a sign, and says whether every bond joins opposite ones. */
bool find_sublattices(int8_t *signs, const IsingInstance *instance);

/* Turning the site's spin s over adds 2 s times this to E. */
static inline int64_t local_field(const IsingInstance *instance, const int8_t *state, int site)
{
    int64_t field = instance->fields[site];

    FOR_EACH (bond, instance, site)
        field += bond->coupling * state[bond->site];
    return field;
}

#endif

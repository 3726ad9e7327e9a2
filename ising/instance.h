/* An Ising model, E = -sum J s_i s_j - sum h s_i, and the edge lists that describe one. */
#ifndef ISING_INSTANCE_H
#define ISING_INSTANCE_H

#include "common/error.h"

#include <stdint.h>

enum { ISING_MAX_SPINS = 4096, ISING_MAX_COUPLING = 1000000000 };

typedef struct {
    int site;
    int64_t coupling;
} Neighbour;

typedef struct {
    int spins;
    int64_t *fields;
    GArray **neighbours; /* of Neighbour, for each site; a bond is listed at both its ends */
} Instance;

#define FOR_EACH(neighbour, instance, site)                                                        \
    for (const Neighbour *neighbour = (const void *)(instance)->neighbours[site]->data,            \
                         *end_ = neighbour + (instance)->neighbours[site]->len;                    \
         neighbour != end_; neighbour++)

void instance_init(Instance *instance, int spins);
void instance_clear(Instance *instance);

/* Sets the bond i-j, which must be new, or the field on i if i == j. */
void instance_set(Instance *instance, int i, int j, int64_t value);

/* How to settle the two things that an edge list can leave open. */
typedef enum { FIRST_SITE_UNSTATED = -1, FIRST_SITE_0, FIRST_SITE_1 } FirstSite;
typedef enum { REPEATS_UNSTATED, REPEATS_SUM, REPEATS_ONCE } Repeats;

typedef struct {
    FirstSite first_site;
    Repeats repeats;
} Reading;

/* Initialises the instance only on success. */
bool instance_init_file(Instance *instance, const char *path, Reading reading, GError **error);

#endif

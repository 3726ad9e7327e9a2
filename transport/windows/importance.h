/* The importance of each zone: what a particle of weight 1 there will add to the results, relative
 * to what a history adds. */
#ifndef TRANSPORT_WINDOWS_IMPORTANCE_H
#define TRANSPORT_WINDOWS_IMPORTANCE_H

#include "transport/windows/chain.h"

typedef struct {
    Partition partitions[KINDS];
    double *logs[KINDS]; /* by zone */
    Chain chain;         /* on coarser zones */
                         /* With weights in inverse proportion to importance: */
    double visits_per_history, source_variance;
} Importance;

/* `spread` is the share that goes to filling all zones alike, rather than to the tallies. Each
 * refinement fits the zones to the importance found before it. */
Importance *importance_new(Trail *trail, const Problem *problem, double spread, int refinements);
void importance_free(Importance *importance);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Importance, importance_free)

#endif

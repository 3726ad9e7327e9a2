/* A trail as a Markov chain: the weight that flows from zone to zone and into each result. Solved
 * backwards, it gives importance even where no one history went all the way. */
#ifndef TRANSPORT_WINDOWS_CHAIN_H
#define TRANSPORT_WINDOWS_CHAIN_H

#include "transport/windows/partition.h"

/* The source, then the zones, then the targets: leakage, and the tallies' scores. */
typedef struct {
    int nodes, first_zone[KINDS + 1], first_target, target_shift;
    double *visits, *weights, *entering; /* by node; the last leaves out what stays in a zone */
    double *worths;                      /* of all that a node scores by itself */
    double *squares;                     /* of the weights that come */
    double *importances;
    int *starts, *ends; /* of each node's flows */
    int *destinations;
    double *flows;
} Chain;

/* With a Partition for each kind, and all worths 0. */
void chain_init(Chain *c, const Trail *trail, const Partition *partitions, const Problem *problem);
void chain_clear(Chain *c);

/* The node of a Contribution's place. Neighbours among very many scores share one. */
int target_of(const Chain *c, i32 place);

/* Finds the importances that the worths imply. */
void chain_solve(Chain *c);

#endif

/* What windows are chosen for: the worth of each node of a chain. */
#ifndef TRANSPORT_WINDOWS_WORTH_H
#define TRANSPORT_WINDOWS_WORTH_H

#include "transport/windows/chain.h"

/* The share `spread` goes to all places, and the rest to the tallies, or without any to leakage. A
 * place at the front of the trail counts as 1 + `bias` others, which draws the next pilot further.
 */
void assign_worths(Chain *c, const Partition *partitions, const Problem *problem, double spread,
                   double bias);

/* The least that the trail made in a tally or in leakage, counted as scores of equal size. */
double fewest_scores(const Chain *c, const Problem *problem);

#endif

/* The matrix whose Pfaffian sums over the even subgraphs of a planar graph. It has a node for each
 * end of each bond. The ends at one site are all joined, in their order around it, and the two ends
 * of a bond are joined in the direction that Kasteleyn's rule gives. */
#ifndef ISING_COUNT_PLANAR_H
#define ISING_COUNT_PLANAR_H

#include "ising/instance.h"

/* Bond b runs from node 2 b to node 2 b + 1. */
typedef struct {
    int bonds;
    int64_t *couplings;  /* by bond */
    int *nodes, *starts; /* site s has nodes[starts[s]] up to nodes[starts[s + 1]] */
} Drawing;

/* False if the graph is not planar. It must be cleared even then. */
bool drawing_init(Drawing *drawing, const IsingInstance *instance);
void drawing_clear(Drawing *drawing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Drawing, drawing_clear)

#endif

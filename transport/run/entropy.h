/* The Shannon entropy of the fission source, which shows when its shape has settled. */
#ifndef TRANSPORT_RUN_ENTROPY_H
#define TRANSPORT_RUN_ENTROPY_H

#include "transport/problem.h"

/* Without a mesh in the model, one is laid over the sites and grows with them. */
typedef struct {
    Mesh mesh;
    bool grows;
    bool is_bounded[3]; /* along other axes the source spreads for ever */
    GArray *bits;       /* by generation, as on the latest mesh */
} Entropy;

void entropy_init(Entropy *entropy, const Problem *problem);
void entropy_clear(Entropy *entropy);
void entropy_add(Entropy *entropy, const Site *sites, int count);
/* The first generation, from 0, that is within the noise of the run's second half. */
int entropy_settled_at(const Entropy *entropy);

#endif

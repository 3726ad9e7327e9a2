/* Short runs on the CPU that record where weight goes, and what it scores. */
#ifndef TRANSPORT_WINDOWS_PILOT_H
#define TRANSPORT_WINDOWS_PILOT_H

#include "transport/kernels/particle.h"
#include "transport/problem.h"

#include <skein/skein.h>

/* Those of the windows' mesh, and the logarithm of the energy. */
enum { ENERGY_AXIS = 3, AXES };

/* A particle as it comes to be checked against its window. */
typedef struct {
    f32 at[AXES];
    f32 weight;
    u32 from; /* the last Visit of it or its forebears */
    uint8_t kind;
    uint8_t slices[AXES]; /* left for partition.h */
} Visit;

/* The place of a tally's score, or NONE for leakage. */
typedef struct {
    u32 from;
    i32 place;
    double amount;
} Contribution;

/* The first Visit stands for the source. */
typedef struct {
    GArray *visits, *contributions;
    double histories;
} Trail;

/* Runs histories like the batch's until it has about `length` entries. The trail depends on `round`
 * and the seed, and not on the threads. False if a history would have stopped the run; the trail
 * must be cleared even then. */
bool pilot_run(Trail *trail, const Problem *problem, Batch batch, const Site *starts,
               const SkeinDevice *device, int round, u32 length);
void trail_clear(Trail *trail);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trail, trail_clear)

#endif

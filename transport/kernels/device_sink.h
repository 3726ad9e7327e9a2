/* The hooks of events.h on a GPU, with three tiers of results. Global results are summed by each
 * work item. Tallies have a copy for each work group, as far as a fixed amount of memory goes, so
 * that small ones do not contend and the largest are one shared array. */
#ifndef TRANSPORT_KERNELS_DEVICE_SINK_H
#define TRANSPORT_KERNELS_DEVICE_SINK_H

#include "transport/kernels/pool.h"

typedef struct {
    double globals[GLOBAL_RESULTS];
    GLOBAL double *scores;
    GLOBAL Site *sites; /* by bank */
    GLOBAL u32 *splits; /* by history */
    GLOBAL LostParticle *lost;
    GLOBAL Counters *counters;
    u32 site_room;
} Sink;

FN void sink_global(Sink *sink, int which, double amount)
{
    sink->globals[which] += amount;
}

FN void sink_score(Sink *sink, i32 result, double amount)
{
    atomic_add_f64(&sink->scores[result], amount);
}

FN bool sink_site(Sink *sink, int bank, const Site *site)
{
    u32 place = atomic_add_u32(&sink->counters->sites[bank], 1U);

    if (place < sink->site_room)
        sink->sites[bank * sink->site_room + place] = *site;
    return place < sink->site_room;
}

FN u32 sink_splits(Sink *sink, u32 history, u32 added)
{
    return atomic_add_u32(&sink->splits[history], added);
}

FN void sink_lost(Sink *sink, const LostParticle *lost)
{
    u32 number = atomic_add_u32(&sink->counters->lost, 1U);

    if (number < LOST_REPORTS)
        sink->lost[number] = *lost;
}

#endif

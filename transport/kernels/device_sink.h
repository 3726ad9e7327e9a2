/* The hooks of events.h on a GPU, with three tiers of results. Global results are summed by each
 * work item. Tallies have a copy for each work group, as far as a fixed amount of memory goes, so
 * that small ones do not contend and the largest are one shared array. */
#ifndef TRANSPORT_KERNELS_DEVICE_SINK_H
#define TRANSPORT_KERNELS_DEVICE_SINK_H

#include "transport/kernels/pool.h"

typedef struct {
    double globals[GLOBAL_RESULTS];
    GLOBAL double *scores;
    GLOBAL Site *sites;
    GLOBAL LostParticle *lost;
    GLOBAL Counters *counters;
    u32 site_room, next_site;
} Sink;

FN void sink_global(Sink *sink, int which, double amount)
{
    sink->globals[which] += amount;
}

FN void sink_score(Sink *sink, i32 result, double amount)
{
    atomic_add_f64(&sink->scores[result], amount);
}

/* Once one claim fails all later ones do, so only the first to fail starts within the room. */
FN bool sink_make_room(Sink *sink, u32 count)
{
    u32 first = atomic_add_u32(&sink->counters->sites_claimed, count);

    sink->next_site = first;
    if (first + count <= sink->site_room)
        return true;
    if (first <= sink->site_room)
        sink->counters->sites_stored = first;
    return false;
}

FN void sink_site(Sink *sink, const Site *site)
{
    sink->sites[sink->next_site++] = *site;
}

FN void sink_lost(Sink *sink, const LostParticle *lost)
{
    u32 number = atomic_add_u32(&sink->counters->lost, 1U);

    if (number < LOST_REPORTS)
        sink->lost[number] = *lost;
}

#endif

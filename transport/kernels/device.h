/* The history schedule as a GPU kernel: one work item follows one history. */
#ifndef TRANSPORT_KERNELS_DEVICE_H
#define TRANSPORT_KERNELS_DEVICE_H

#include "transport/kernels/particle.h"

enum { COUNT_SITES, COUNT_LOST, DEVICE_COUNTS };

#ifdef SKEIN_GPU

typedef struct {
    double globals[GLOBAL_RESULTS];
    GLOBAL double *scores;
    GLOBAL Site *sites;
    GLOBAL u32 *counts;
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

/* Sites without room are still counted, so that the host can run the batch again with enough. */
FN void sink_site(Sink *sink, const Site *site)
{
    u32 slot = atomic_add_u32(&sink->counts[COUNT_SITES], 1U);

    if (slot < sink->site_room)
        sink->sites[slot] = *site;
}

FN void sink_lost(Sink *sink, const Particle *p, Loss loss)
{
    atomic_add_u32(&sink->counts[COUNT_LOST], 1U);
}

#include "transport/kernels/events.h"

KERNEL transport_histories(GLOBAL double *globals, GLOBAL double *scores, GLOBAL Site *born,
                           GLOBAL u32 *counts, GLOBAL const Site *starts, GLOBAL const char *arena,
                           ModelLayout layout, Batch batch, u32 site_room)
{
    Sink sink = {{0}, scores, born, counts, site_room};
    Model model = model_view(arena, &layout);
    Particle p;

    if (work_item() >= batch.histories)
        return;
    follow_particle(&sink, &model, &batch, &p,
                    start_history(&sink, &model, &batch, &p, starts, work_item()));
    for (int which = 0; which < GLOBAL_RESULTS; which++)
        atomic_add_f64(&globals[which], sink.globals[which]);
}

#endif

#endif

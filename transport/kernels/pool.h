/* What the host and a GPU share of the event schedule: particle slots and their queues. */
#ifndef TRANSPORT_KERNELS_POOL_H
#define TRANSPORT_KERNELS_POOL_H

#include "transport/kernels/geometry.h"

/* There is one queue of flights for each kind of geometry, and then one for each other Event; that
 * of EVENT_NONE holds the free slots. */
#define QUEUES ((i32)GEOMETRY_KINDS + (i32)EVENT_NONE)
#define QUEUE_OF(event) ((i32)GEOMETRY_KINDS - 1 + (i32)(event))
#define FREE_SLOTS QUEUE_OF(EVENT_NONE)

FN i32 queue_for(const Model *model, const Particle *p, Event next)
{
    return next == EVENT_FLIGHT ? geometry_kind(model, p) : QUEUE_OF(next);
}

FN Event event_of_queue(i32 queue)
{
    return queue < GEOMETRY_KINDS ? EVENT_FLIGHT : (Event)(queue - (GEOMETRY_KINDS - 1));
}

/* Among the queues of particles. */
FN i32 longest_queue(const u32 *lengths)
{
    i32 longest = 0;

    for (i32 queue = 1; queue < FREE_SLOTS; queue++)
        longest = lengths[queue] > lengths[longest] ? queue : longest;
    return longest;
}

#define LOST_REPORTS 16

/* What the host reads back after each launch. A queue on a GPU is a ring of twice the slots, so new
 * entries never reach those being read; the host keeps its head. */
typedef struct {
    u32 tails[QUEUES];
    u32 sites[BANKS]; /* past the room once a site has been turned away */
    u32 lost;
} Counters;

/* One launch. */
typedef struct {
    Batch batch;
    u32 slots, ring_mask, site_room;
    u32 score_copies, score_count;
    i32 queue;       /* that it takes from */
    u32 head, count; /* which entries */
    u32 first;       /* for a start: the first history or site */
    i32 secondaries; /* for a start: whether it takes sites that were born in this batch */
} Step;

#endif

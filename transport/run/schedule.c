#include "transport/run/schedule.h"

#include "transport/kernels/events.h"

#include <string.h>

/* Secondaries come first, so that few wait. False if there is nothing left to start. */
static bool start_next(Event *next, Sink *sink, Particle *p)
{
    const BatchWork *work = sink->work;
    Site site;
    u32 history;

    if (sink_take_secondary(sink, &site))
        *next = start_from_site(sink, work->model, p, &site);
    else if (sink_claim_history(sink, &history))
        *next = start_history(sink, work->model, &work->batch, p, work->starts, history);
    else
        return false;
    return true;
}

void schedule_histories(Sink *sink)
{
    const Model model = *sink->work->model;
    const Batch batch = sink->work->batch;
    Particle p;

    for (Event next; start_next(&next, sink, &p);)
        follow_particle(sink, &model, &batch, &p, next);
}

/* Few enough particles that they stay in the cache. */
enum { SLOTS = 128 };

/* There is one queue of flights for each kind of geometry, and then one for each other Event; that
 * of EVENT_NONE holds the free slots. */
enum { QUEUES = GEOMETRY_KINDS + EVENT_NONE };
#define QUEUE_OF(event) (GEOMETRY_KINDS - 1 + (event))

typedef struct {
    Particle particles[SLOTS];
    uint16_t queues[QUEUES][SLOTS];
    int lengths[QUEUES];
} Pool;

FN void enqueue(Pool *pool, const Model *model, int slot, Event next)
{
    int queue =
        next == EVENT_FLIGHT ? geometry_kind(model, &pool->particles[slot]) : QUEUE_OF((int)next);

    pool->queues[queue][pool->lengths[queue]++] = (uint16_t)slot;
}

static void fill_free_slots(Pool *pool, Sink *sink)
{
    int *free_count = &pool->lengths[QUEUE_OF(EVENT_NONE)];

    while (*free_count > 0) {
        int slot = pool->queues[QUEUE_OF(EVENT_NONE)][*free_count - 1];
        Event next;

        if (!start_next(&next, sink, &pool->particles[slot]))
            return;
        --*free_count;
        enqueue(pool, sink->work->model, slot, next);
    }
}

static int longest_queue(const Pool *pool)
{
    int longest = 0;

    for (int queue = 1; queue < QUEUE_OF(EVENT_NONE); queue++)
        longest = pool->lengths[queue] > pool->lengths[longest] ? queue : longest;
    return longest;
}

/* A particle that stays in the queue is written back no further than it was read from. */
FN void run_queue(Pool *pool, Sink *sink, const Model *model, const Batch *batch, int queue,
                  const Event event)
{
    int length = pool->lengths[queue];

    pool->lengths[queue] = 0;
    for (int n = 0; n < length; n++) {
        int slot = pool->queues[queue][n];
        Particle *p = &pool->particles[slot];

        enqueue(pool, model, slot,
                event == EVENT_FLIGHT      ? event_flight(sink, model, batch, p)
                : event == EVENT_COLLISION ? event_collision(sink, model, batch, p)
                                           : event_outgoing(model, p));
    }
}

void schedule_events(Sink *sink)
{
    const Model model = *sink->work->model;
    const Batch batch = sink->work->batch;
    g_autofree Pool *pool = g_new(Pool, 1);

    memset(pool->lengths, 0, sizeof pool->lengths);
    for (int slot = 0; slot < SLOTS; slot++)
        enqueue(pool, &model, slot, EVENT_NONE);
    while (!sink->work->stopped) {
        fill_free_slots(pool, sink);
        int queue = longest_queue(pool);

        if (pool->lengths[queue] == 0)
            return;
        if (queue < GEOMETRY_KINDS)
            run_queue(pool, sink, &model, &batch, queue, EVENT_FLIGHT);
        else if (queue == QUEUE_OF(EVENT_COLLISION))
            run_queue(pool, sink, &model, &batch, queue, EVENT_COLLISION);
        else
            run_queue(pool, sink, &model, &batch, queue, EVENT_OUTGOING);
    }
}

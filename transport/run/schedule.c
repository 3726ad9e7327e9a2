#include "transport/run/schedule.h"

#include "transport/kernels/events.h"
#include "transport/kernels/pool.h"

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
        *next = start_history(sink, work->model, &work->batch, p,
                              work->batch.from_sites ? &work->starts[history] : NULL, history);
    else
        return false;
    return true;
}

FN void follow_particle(Sink *sink, const Model *model, const Batch *batch, Particle *p, Event next)
{
    while (next != EVENT_NONE) {
        if (next == EVENT_FLIGHT)
            next = event_flight(sink, model, batch, p);
        if (next == EVENT_COLLISION)
            next = event_collision(sink, model, batch, p);
        if (next == EVENT_OUTGOING)
            next = event_outgoing(sink, model, batch, p);
        if (next == EVENT_PHOTON)
            next = event_photon(sink, model, batch, p);
        if (next == EVENT_WINDOW)
            next = event_window(sink, model, p);
    }
}

void schedule_finish(Sink *sink, Particle *p, Event next)
{
    follow_particle(sink, sink->work->model, &sink->work->batch, p, next);
}

void schedule_histories(Sink *sink)
{
    const Model *model = sink->work->model;
    const Batch batch = sink->work->batch;
    Particle p;

    for (Event next; start_next(&next, sink, &p);)
        follow_particle(sink, model, &batch, &p, next);
}

/* Few enough particles that they stay in the cache. */
enum { SLOTS = 128 };

typedef struct {
    Particle particles[SLOTS];
    uint16_t queues[QUEUES][SLOTS];
    u32 lengths[QUEUES];
    GArray *secondaries[SLOTS]; /* a slot keeps a history to its end, and so to one order */
} Pool;

FN void enqueue(Pool *pool, const Model *model, int slot, Event next)
{
    int queue = queue_for(model, &pool->particles[slot], next);

    pool->queues[queue][pool->lengths[queue]++] = (uint16_t)slot;
}

/* A slot that finds nothing to start leaves the pool. */
static void fill_free_slots(Pool *pool, Sink *sink)
{
    while (pool->lengths[FREE_SLOTS] > 0) {
        int slot = pool->queues[FREE_SLOTS][--pool->lengths[FREE_SLOTS]];
        Event next;

        sink->sites[BANK_SECONDARY] = pool->secondaries[slot];
        if (start_next(&next, sink, &pool->particles[slot]))
            enqueue(pool, sink->work->model, slot, next);
    }
}

/* A particle that stays in the queue is written back no further than it was read from. */
FN void run_queue(Pool *pool, Sink *sink, const Model *model, const Batch *batch, int queue)
{
    u32 length = pool->lengths[queue];
    Event event = event_of_queue(queue);

    pool->lengths[queue] = 0;
    for (u32 n = 0; n < length; n++) {
        int slot = pool->queues[queue][n];

        sink->sites[BANK_SECONDARY] = pool->secondaries[slot];
        enqueue(pool, model, slot, run_event(sink, model, batch, &pool->particles[slot], event));
    }
}

void schedule_events(Sink *sink)
{
    const Model *model = sink->work->model;
    const Batch batch = sink->work->batch;
    g_autofree Pool *pool = g_new(Pool, 1);
    GArray *own = sink->sites[BANK_SECONDARY];

    memset(pool->lengths, 0, sizeof pool->lengths);
    for (int slot = 0; slot < SLOTS; slot++) {
        pool->secondaries[slot] = g_array_new(FALSE, FALSE, sizeof(Site));
        enqueue(pool, model, slot, EVENT_NONE);
    }
    while (!sink->work->stopped) {
        fill_free_slots(pool, sink);
        int queue = longest_queue(pool->lengths);

        if (pool->lengths[queue] == 0)
            break;
        run_queue(pool, sink, model, &batch, queue);
    }
    for (int slot = 0; slot < SLOTS; slot++)
        g_array_unref(pool->secondaries[slot]);
    sink->sites[BANK_SECONDARY] = own;
}

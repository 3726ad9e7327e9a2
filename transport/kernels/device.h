/* The event schedule on a GPU. Each launch takes the front of one queue, one particle to a work
 * item, and puts each in the queue of its next event. */
#ifndef TRANSPORT_KERNELS_DEVICE_H
#define TRANSPORT_KERNELS_DEVICE_H

#include "transport/kernels/device_sink.h"
#include "transport/kernels/events.h"

/* A particle flies on within a launch while its kind of geometry stays the same. */
#define FLIGHTS_PER_LAUNCH 4

FN u32 queued_slot(GLOBAL const u32 *queues, const Step *step)
{
    return queues[step->queue * (step->ring_mask + 1) +
                  ((step->head + work_item()) & step->ring_mask)];
}

FN Event start(Sink *sink, const Model *model, const Step *step, Particle *p,
               GLOBAL const Site *starts)
{
    if (!step->secondaries)
        return start_history(sink, model, &step->batch, p, starts + work_item(),
                             step->first + work_item());
    Site site = sink->sites[step->first + work_item()];

    return start_from_site(sink, model, p, &site);
}

FN Event fly(Sink *sink, const Model *model, const Step *step, Particle *p)
{
    Event next;
    int flights = 0;

    do
        next = event_flight(sink, model, &step->batch, p);
    while (++flights < FLIGHTS_PER_LAUNCH && queue_for(model, p, next) == step->queue);
    return next;
}

#define STEP_PARAMETERS                                                                            \
    GLOBAL Particle *particles, GLOBAL u32 *queues, GLOBAL Counters *counters,                     \
        GLOBAL double *globals, GLOBAL double *scores, GLOBAL Site *sites, GLOBAL u32 *splits,     \
        GLOBAL LostParticle *lost, GLOBAL const Site *starts, GLOBAL const char *arena,            \
        ModelLayout layout, Step step
#define STEP_ARGUMENTS                                                                             \
    particles, queues, counters, globals, scores, sites, splits, lost, starts, arena, layout, step

/* `event` is a constant in each kernel; EVENT_NONE starts a particle in a free slot. */
FN void run_step(STEP_PARAMETERS, const Event event)
{
    if (work_item() >= step.count || (event == EVENT_PHOTON && !(FEATURES & PHOTONS)) ||
        (event == EVENT_WINDOW && !(FEATURES & WINDOWS)))
        return;
    Sink sink = {
        {0},           scores + (u64)(group_index() % step.score_copies) * step.score_count,
        sites,         splits,
        lost,          counters,
        step.site_room};
    Model model = model_view(arena, &layout);
    u32 slot = queued_slot(queues, &step);
    Particle p;

    if (event != EVENT_NONE)
        COPY_PARTICLE(&p, particles + slot, event == EVENT_FLIGHT || step.batch.tallies_on);

    Event next = event == EVENT_NONE     ? start(&sink, &model, &step, &p, starts)
                 : event == EVENT_FLIGHT ? fly(&sink, &model, &step, &p)
                                         : run_event(&sink, &model, &step.batch, &p, event);

    if (next != EVENT_NONE)
        COPY_PARTICLE(particles + slot, &p, event == EVENT_NONE || event == EVENT_FLIGHT);
    /* The kind of geometry depends on the innermost level alone. */
    if (next == EVENT_FLIGHT && event != EVENT_NONE && event != EVENT_FLIGHT)
        p.levels[p.level_count - 1] = particles[slot].levels[p.level_count - 1];

    i32 queue = queue_for(&model, &p, next);
    u32 position = atomic_add_u32(&counters->tails[queue], 1U);

    queues[queue * (step.ring_mask + 1) + (position & step.ring_mask)] = slot;
    UNROLL for (int which = 0; which < GLOBAL_RESULTS; which++)
        if (sink.globals[which] != 0)
            globals[work_item() * GLOBAL_RESULTS + which] += sink.globals[which];
}

KERNEL transport_flight(STEP_PARAMETERS)
{
    run_step(STEP_ARGUMENTS, EVENT_FLIGHT);
}

KERNEL transport_collision(STEP_PARAMETERS)
{
    run_step(STEP_ARGUMENTS, EVENT_COLLISION);
}

KERNEL transport_outgoing(STEP_PARAMETERS)
{
    run_step(STEP_ARGUMENTS, EVENT_OUTGOING);
}

KERNEL transport_photon(STEP_PARAMETERS)
{
    run_step(STEP_ARGUMENTS, EVENT_PHOTON);
}

KERNEL transport_window(STEP_PARAMETERS)
{
    run_step(STEP_ARGUMENTS, EVENT_WINDOW);
}

KERNEL transport_start(STEP_PARAMETERS)
{
    run_step(STEP_ARGUMENTS, EVENT_NONE);
}

/* Puts every slot in the free queue, whose head is 0. */
KERNEL transport_free_all(GLOBAL u32 *queues, Step step)
{
    if (work_item() < step.slots)
        queues[FREE_SLOTS * (step.ring_mask + 1) + work_item()] = work_item();
}

/* Copies queued particles out for the host. */
KERNEL transport_gather(GLOBAL Particle *gathered, GLOBAL const Particle *particles,
                        GLOBAL const u32 *queues, Step step)
{
    if (work_item() < step.count)
        gathered[work_item()] = particles[queued_slot(queues, &step)];
}

/* Adds rows `keep` and up of a table into the first `keep`. */
KERNEL transport_fold(GLOBAL double *table, u32 columns, u32 rows, u32 keep)
{
    u64 step = (u64)keep * columns;
    double sum = 0;

    if (work_item() >= step)
        return;
    for (u64 cell = work_item() + step; cell < (u64)rows * columns; cell += step)
        sum += table[cell];
    table[work_item()] += sum;
}

#endif

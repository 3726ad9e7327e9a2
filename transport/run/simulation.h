/* Runs a problem batch by batch. */
#ifndef TRANSPORT_RUN_SIMULATION_H
#define TRANSPORT_RUN_SIMULATION_H

#include "transport/run/gpu_schedule.h"
#include "transport/run/results.h"
#include "transport/run/schedule.h"

#include <skein/skein.h>

typedef struct {
    const Problem *problem;
    SkeinDevice device;
    Schedule schedule;
    GpuSchedule *on_gpu; /* or NULL */
    BatchWork work;
    GPtrArray *sinks; /* by thread */
    Results results;
} Simulation;

/* Lets a device opened as "auto" take a GPU, if this problem would gain. */
void simulation_consider_gpu(SkeinDevice *device, const Problem *problem);

/* The simulation must not move afterwards, and must be cleared even on failure. */
bool simulation_init(Simulation *simulation, const Problem *problem, const SkeinDevice *device,
                     Schedule schedule, GError **error);
void simulation_clear(Simulation *simulation);

/* Lost particles are reported on stderr; too many of them fail the batch. */
bool simulation_run_batch(Simulation *simulation, GError **error);
/* After the last batch, or the first one after it at which the triggers are met. */
bool simulation_is_finished(const Simulation *simulation);

#endif

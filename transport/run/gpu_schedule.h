/* The host's side of the event schedule on a GPU; transport/kernels/device.h is the other. */
#ifndef TRANSPORT_RUN_GPU_SCHEDULE_H
#define TRANSPORT_RUN_GPU_SCHEDULE_H

#include "transport/run/sink.h"

typedef struct GpuSchedule GpuSchedule;

/* Whether the model and a few particles fit. */
bool gpu_schedule_fits(const SkeinGpu *gpu, const Problem *problem);

/* Failures are the GPU's to report. */
GpuSchedule *gpu_schedule_new(SkeinGpu *gpu, const Problem *problem);
void gpu_schedule_free(GpuSchedule *schedule);

/* After its windows have changed. */
void gpu_schedule_send_model(GpuSchedule *schedule);

/* Runs the sink's whole batch, and leaves the results in the sink as a CPU schedule would. */
void gpu_schedule_run(GpuSchedule *schedule, Sink *sink);

#endif

/* Runs a program at the points of a field, on a device. */
#ifndef ISING_COUNT_EVALUATE_H
#define ISING_COUNT_EVALUATE_H

#include "common/progress.h"
#include "ising/count/field.h"
#include "ising/count/program.h"

/* Of a whole job, in points. */
typedef struct {
    Progress progress;
    double done, total;
} Meter;

/* Reports that this many points of the present field are done. */
void meter_update(Meter *meter, double points);

/* The memory for each state of the frontier, and for the whole program, on each thread. */
double evaluate_element_bytes(const SkeinDevice *device);
double evaluate_thread_bytes(const SkeinDevice *device, const Program *program);

/* The time of one point on one thread, measured. */
double evaluate_point_seconds(const SkeinDevice *device, const Program *program);

bool evaluate(Field *field, const Program *program, const SkeinDevice *device, Meter *meter,
              GError **error);

/* Whether the GPU has room for one point at a time. */
bool evaluate_fits_gpu(const SkeinGpu *gpu, const Program *program);

bool evaluate_on_gpu(Field *field, const Program *program, SkeinGpu *gpu, Meter *meter,
                     GError **error);

#endif

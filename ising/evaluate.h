/* Evaluates the generating polynomial at every point of every field, on a device. */
#ifndef ISING_EVALUATE_H
#define ISING_EVALUATE_H

#include "ising/field.h"
#include "ising/program.h"

#include <skein/skein.h>

/* The memory that each thread needs for a sweep of this width. */
double evaluate_thread_bytes(const SkeinDevice *device, int width);

bool evaluate(Field *fields, const Grid *grid, const Program *program, const SkeinDevice *device,
              GError **error);

/* Whether the GPU has room for one point at a time. */
bool evaluate_fits_gpu(const SkeinGpu *gpu, const Grid *grid, const Sweep *sweep);

bool evaluate_on_gpu(Field *fields, const Grid *grid, const Program *program, SkeinGpu *gpu,
                     GError **error);

#endif

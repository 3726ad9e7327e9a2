/* The kernels that are compiled once for each vector width. */
#ifndef ISING_COUNT_LANE_KERNEL_H
#define ISING_COUNT_LANE_KERNEL_H

#include "ising/count/bounds.h"
#include "ising/count/program.h"

enum { MOST_POINTS = 8 };

typedef struct {
    u32 points; /* that one call evaluates */
    size_t residue_bytes, factor_bytes;
    /* `workspace` holds the program's array and then its factors. */
    void (*run)(u64 *values, const u64 *coordinates, u64 prime, const Program *program,
                void *workspace);
} PointKernel;

typedef struct {
    u32 planes; /* that one call gives heights to, at most */
    void (*run)(Plane *planes, u32 count, const Sweep *sweep, void *array);
} BoundKernel;

extern const PointKernel SKEIN_ALL_WIDTHS(point_kernel);
extern const BoundKernel SKEIN_ALL_WIDTHS(bound_kernel);

#endif

/* What the files that run goosecc's loops share. */
#ifndef RUNTIME_LOOP_GPU_H
#define RUNTIME_LOOP_GPU_H

#include <skein/gpu.h>
#include <skein/loop.h>

/* The bytes [low, high) that a footprint spans. */
typedef struct {
    __int128 low, high;
} SkeinRange;

SkeinRange skein_footprint_range(const SkeinFootprint *f);

/* mirror.c: a copy on the GPU of the memory that iterations [first, first + count) read. */
double skein_mirror_bytes(const SkeinLoop *loop, int64_t first, int64_t count);
/* Sets each footprint's origin within the mirror. */
void skein_mirror_upload(SkeinGpu *gpu, SkeinMemory *mirror, SkeinWord *origins,
                         const SkeinLoop *loop, int64_t first, int64_t count);

/* loop_gpu.c */
/* Whether there is room for the least that the loop needs, and enough arithmetic for each byte
 * that crosses the bus. The GPU may be NULL, to ask only the second. */
bool skein_loop_suits_gpu(const SkeinLoop *loop, const SkeinGpu *gpu);
/* Makes the loop's stores, and merges its results into `totals`. One thread at a time. */
void skein_loop_run_on_gpu(SkeinPartial *totals, const SkeinLoop *loop, SkeinGpu *gpu);

#endif

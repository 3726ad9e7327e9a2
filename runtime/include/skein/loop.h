/* What the code that goosecc generates asks of libskein: to check that the iterations of a loop
 * are independent, run them on threads or a GPU, and combine their scalar results. */
#ifndef SKEIN_LOOP_H
#define SKEIN_LOOP_H

#include <skein/loop_kernel.h>
#include <skein/skein.h>

/* Counters that one address may depend on, the parallel one included. */
enum { SKEIN_MAX_NESTING = 4 };

/* The memory that one access touches: `size` bytes at origin + sum of stride[d] * n[d], for every
 * n[d] in [0, count[d]). Dimension 0 is the parallel loop. */
typedef struct {
    uint64_t origin;
    int64_t stride[SKEIN_MAX_NESTING];
    int64_t count[SKEIN_MAX_NESTING];
    int dimensions;
    int size;
    bool written;
    bool read;    /* inside the loop, so a GPU needs a copy */
    bool guarded; /* some of its addresses may be invalid */
} SkeinFootprint;

/* False only if the two certainly share no byte. */
bool skein_footprints_overlap(const SkeinFootprint *a, const SkeinFootprint *b);

/* Whether no written byte is touched by two accesses, or by one access in two iterations. */
bool skein_footprints_independent(const SkeinFootprint *footprints, int count);

typedef enum { SKEIN_SUM, SKEIN_LAST } SkeinCombine;

typedef struct {
    void *address;
    SkeinCombine combine;
    bool is_real;
    int size;
} SkeinResult;

/* Runs iterations [first, end) and fills one partial for each result. */
typedef void SkeinChunk(void *const *captured, int64_t first, int64_t end, SkeinPartial *partials);

/* The copies of a chunk, by SkeinWidth. Loops have no use for IFMA. */
#ifdef __x86_64__
#define SKEIN_CHUNKS(f) f##_portable, f##_avx2, f##_avx512, f##_avx512
#else
#define SKEIN_CHUNKS(f) f##_portable
#endif

/* The device of a loop, unless $SKEIN_DEVICE names another. */
typedef enum {
    SKEIN_TARGET_CPU,
    SKEIN_TARGET_CUDA,
    SKEIN_TARGET_OPENCL,
    SKEIN_TARGET_ALL,
    SKEIN_TARGET_COUNT
} SkeinTarget;

typedef struct {
    const char *source;
    int copies;                 /* iterations of a block in each work item */
    int store_count;            /* they are the loop's first footprints */
    int sliced_sums;            /* 0 if the inner loop cannot be sliced */
    struct SkeinKernel *kernel; /* once it is built */
} SkeinLoopKernel;

typedef struct {
    const char *file;
    int line;
    SkeinChunk *chunk[SKEIN_WIDTH_COUNT];
    void *const *captured;
    bool counters_in_range; /* no counter or index wraps around */
    int64_t iterations;
    double operations; /* a rough count for one iteration */
    const SkeinFootprint *footprints;
    int footprint_count;
    const SkeinResult *results;
    int result_count;
    SkeinTarget target;
    /* Unless the target is the CPU: */
    SkeinLoopKernel *gpu;
    const SkeinWord *parameters;
    int parameter_count;
    int64_t sliced_trips;
} SkeinLoop;

/* Returns false, having changed nothing, if the caller must run the loop sequentially. A device
 * or width that is asked for and is missing, or a GPU that fails, ends the program with status 1.
 * With $SKEIN_TRACE set, says on stderr how the loop runs. */
bool skein_loop_run(const SkeinLoop *loop);

#endif

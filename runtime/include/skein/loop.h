/* What the code that goosecc generates asks of libskein: to check that the iterations of a loop
 * are independent, run them on threads or a GPU, and combine their results. */
#ifndef SKEIN_LOOP_H
#define SKEIN_LOOP_H

#include <skein/inspector.h>
#include <skein/pairs.h>

/* Counters that one address may depend on, the parallel one included. */
enum { SKEIN_MAX_NESTING = 6 };

/* The memory that one access touches: `size` bytes at origin + sum of stride[d] * n[d], for every
 * n[d] in [0, count[d]). Dimension 0 is the parallel loop.
 *
 * The addresses of an irregular access are known only to the loop's inspector. Its dimension 1
 * spans the declared array that it lies in, or has a count of 0, and its stride divides every
 * distance between them. */
typedef struct {
    uint64_t origin;
    int64_t stride[SKEIN_MAX_NESTING];
    int64_t count[SKEIN_MAX_NESTING];
    int dimensions;
    int size;
    /* Within one iteration, the kernel keeps the order of a group's accesses. A scalar that the
     * iterations share is alone in a group, whose number is complemented. */
    int group;
    bool is_real;
    bool written;
    bool summed;    /* only added to, so iterations may share its elements */
    bool read;      /* inside the loop, so a GPU needs a copy */
    bool guarded;   /* some of its addresses may be invalid */
    bool irregular; /* see above */
    bool scattered; /* behind pointers that the loop loads, so possibly far apart */
    bool steers;    /* the inspector's later loads depend on its values */
    bool zeroed;    /* cleared before the loop, for --goose-zero-results */
} SkeinFootprint;

/* The first address from `start` on that is a whole number of periods away from `member`. */
FN uint64_t skein_first_member(int64_t start, int64_t member, int64_t period)
{
    return start + ((member - start) % period + period) % period;
}

/* False only if the two certainly share no byte. */
bool skein_footprints_overlap(const SkeinFootprint *a, const SkeinFootprint *b);
/* False only if different iterations certainly share no byte through them. */
bool skein_footprints_cross(const SkeinFootprint *a, const SkeinFootprint *b);

typedef struct {
    void *address;
    int size;
    bool is_real, is_signed;
    int rule;
    int key; /* the result whose value is compared, if the rule compares */
} SkeinResult;

/* Runs iterations [first, end) and fills one partial for each result. What it adds to summed
 * footprint f goes shifts[f] bytes further on. */
typedef void SkeinChunk(void *const *captured, int64_t first, int64_t end, SkeinPartial *partials,
                        const int64_t *shifts);

/* The copies of a chunk, or the like, by SkeinWidth. Loops have no use for IFMA. */
#ifdef __x86_64__
#define SKEIN_PER_WIDTH(prefix, f)                                                                 \
    prefix SKEIN_JOIN(f, portable), prefix SKEIN_JOIN(f, avx2), prefix SKEIN_JOIN(f, avx512),      \
        prefix SKEIN_JOIN(f, avx512)
#else
#define SKEIN_PER_WIDTH(prefix, f) prefix SKEIN_JOIN(f, portable)
#endif
#define SKEIN_CHUNKS(f) SKEIN_PER_WIDTH(, f)

/* On x86 the portable code is only a last resort, and not worth compiling at length. */
#ifdef __x86_64__
#define SKEIN_TUNED_CHUNKS(f)                                                                      \
    NULL, SKEIN_JOIN(f, avx2), SKEIN_JOIN(f, avx512), SKEIN_JOIN(f, avx512)
#else
#define SKEIN_TUNED_CHUNKS SKEIN_CHUNKS
#endif
#if defined(__x86_64__) && !defined(__AVX2__)
#define SKEIN_TUNED 0
#else
#define SKEIN_TUNED 1
#endif

/* A name for a part of the kernel named LOOP. */
#define LOOP_PART(name) SKEIN_JOIN(LOOP, name)

/* The device of a loop, unless $SKEIN_DEVICE names another. */
typedef enum {
    SKEIN_TARGET_CPU,
    SKEIN_TARGET_CUDA,
    SKEIN_TARGET_OPENCL,
    SKEIN_TARGET_ALL,
    SKEIN_TARGET_COUNT
} SkeinTarget;

typedef struct SkeinLoopKernel {
    const char *source;
    int copies;        /* iterations of a block in each work item */
    int sliced_sums;   /* 0 if the inner loop cannot be sliced */
    bool is_quadruple; /* it needs double_double_math.h */
    bool is_strict;
    struct SkeinKernel *kernel; /* once it is built */
} SkeinLoopKernel;

/* Iterations before `at` go to the first chunk, and the others to the second. */
typedef struct {
    SkeinChunk *chunks[2];
    int64_t at;
} SkeinSplit;

/* What a run found out that holds as long as the loop's addresses and sizes stay the same. The
 * caller clears it when they change. */
typedef struct {
    int verdict;      /* 0 if its iterations have not been shown to be independent */
    SkeinSplit split; /* is set if skein_loop_repeat is all that is needed */
} SkeinMemo;

typedef struct {
    const char *file;
    int line;
    SkeinChunk *chunk[SKEIN_WIDTH_COUNT];
    int grain;                 /* a chunk's iterations should be a multiple of this */
    SkeinInspector *inspector; /* if a footprint is irregular */
    void *const *captured;
    bool assumptions_hold; /* no counter or index wraps around, for one */
    int64_t iterations;
    int64_t trips; /* of the inner loop, if there is one alone and they are the same throughout */
    int lane_bytes;
    double operations; /* a rough count for one iteration */
    const SkeinFootprint *footprints;
    int footprint_count;
    const SkeinResult *results;
    int result_count;
    SkeinTarget target;
    /* These may be NULL: */
    SkeinChunk *along_trips[SKEIN_WIDTH_COUNT]; /* with the inner loop's trips in the lanes */
    int copies;                                 /* vectors in a block of the other chunk */
    const SkeinPairs *pairs;
    SkeinMemo *memo;
    /* Unless the target is the CPU: */
    SkeinLoopKernel *gpu;
    const SkeinWord *parameters;
    int parameter_count;
    int64_t sliced_trips;
} SkeinLoop;

/* Returns false, having changed only what is zeroed, if the caller must run the loop sequentially.
 * A device or width that is asked for and is missing, or a GPU that fails, ends the program with
 * status 1. With $SKEIN_TRACE set, says on stderr how the loop runs. */
bool skein_loop_run(const SkeinLoop *loop);

/* Runs it again on this thread, without a check. `shifts` are zeros. */
void skein_loop_repeat(const SkeinSplit *split, void *const *captured, int64_t iterations,
                       const SkeinResult *results, int result_count, const int64_t *shifts);

/* The built-in 1 / sqrt(x). Unless the program has its own, `rsqrt` and `rsqrtf` are these. */
double skein_rsqrt(double x);
float skein_rsqrtf(float x);

#endif

/* What the kernels that goosecc generates share with the host code that launches them. */
#ifndef SKEIN_LOOP_KERNEL_H
#define SKEIN_LOOP_KERNEL_H

#include <skein/dialect.h>

/* Some iterations' share of a scalar that outlives the loop. */
typedef struct {
    double real;
    u64 integer;
    i64 assigned; /* 0 if they did not; otherwise no less for later iterations than for earlier */
} SkeinPartial;

FN SkeinPartial skein_merge(SkeinPartial first, SkeinPartial second, bool is_sum)
{
    if (!is_sum || !first.assigned)
        return second.assigned >= first.assigned ? second : first;
    first.real += second.real;
    first.integer += second.integer;
    return first;
}

typedef union {
    i32 as_bool, as_i32;
    u32 as_u32;
    i64 as_i64;
    u64 as_u64;
    float as_f32;
    double as_f64;
} SkeinWord;

/* With few iterations, the inner loop is cut into slices for more work groups: one launch sums each
 * slice, and a second adds the slices up in place of the inner loop and does the rest. */
enum { SKEIN_WHOLE, SKEIN_SUM_SLICES, SKEIN_ADD_SLICES };

/* One launch. A stage is the iterations whose data is on the device. */
typedef struct {
    i64 stage_first, stage_count;
    i64 first, end, span; /* each group takes `span` iterations of [first, end) */
    i64 slice_trips;
    u32 groups; /* for one slice */
    u32 phase, first_slice, slices;
} SkeinStep;

/* A stage's outputs are a word for each store and iteration, and then a flag for each. */
FN i64 skein_output_index(const SkeinStep *step, i32 store, i64 iteration)
{
    return store * step->stage_count + iteration - step->stage_first;
}

#ifdef SKEIN_GPU

typedef float f32;
typedef double f64;
typedef signed char skein_i8;
typedef unsigned char skein_u8;
typedef short skein_i16;
typedef unsigned short skein_u16;

#ifdef __OPENCL_VERSION__
#define nearbyint rint
#elif !defined(NAN)
#define NAN __int_as_float(0x7FC00000)
#define INFINITY __int_as_float(0x7F800000)
#endif

/* The distance between the iterations of one work item. */
#define LANES GROUP_SIZE

#define LOOP_PARAMETERS                                                                            \
    GLOBAL const char *mirror, GLOBAL const SkeinWord *parameters, GLOBAL SkeinWord *outputs,      \
        GLOBAL SkeinWord *slices, GLOBAL SkeinPartial *partials, SkeinStep step

FN i64 lesser(i64 a, i64 b)
{
    return a < b ? a : b;
}

FN u32 own_slice(const SkeinStep *step)
{
    return step->first_slice + group_index() / step->groups;
}

FN i64 first_trip(const SkeinStep *step)
{
    return step->phase == SKEIN_SUM_SLICES ? own_slice(step) * step->slice_trips : 0;
}

FN i64 end_trip(const SkeinStep *step, i64 trips)
{
    if (step->phase == SKEIN_SUM_SLICES)
        return lesser(first_trip(step) + step->slice_trips, trips);
    return step->phase == SKEIN_WHOLE ? trips : 0;
}

FN i64 slice_index(const SkeinStep *step, u32 slice, i32 sum, i64 iteration)
{
    return ((i64)sum * step->slices + slice) * (step->end - step->first) + iteration - step->first;
}

FN void mark_output(GLOBAL SkeinWord *outputs, const SkeinStep *step, i32 stores, i64 index,
                    bool written)
{
    ((GLOBAL skein_u8 *)(outputs + stores * step->stage_count))[index] = written;
}

/* All work items of the group must call this. */
FN void merge_group(GLOBAL SkeinPartial *total, LOCAL SkeinPartial *shares, SkeinPartial own,
                    bool is_sum)
{
    shares[item_in_group()] = own;
    group_barrier();
    if (item_in_group() == 0) {
        for (int item = 1; item < GROUP_SIZE; item++)
            own = skein_merge(own, shares[item], is_sum);
        *total = own;
    }
    group_barrier();
}

#else

typedef int8_t skein_i8;
typedef uint8_t skein_u8;
typedef int16_t skein_i16;
typedef uint16_t skein_u16;

#endif

#endif

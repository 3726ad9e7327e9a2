/* What the kernels that goosecc generates share with the host code that launches them. */
#ifndef SKEIN_LOOP_KERNEL_H
#define SKEIN_LOOP_KERNEL_H

#include <skein/partial.h>

typedef union {
    i32 as_bool, as_i32;
    u32 as_u32;
    i64 as_i64;
    u64 as_u64;
    f32 as_f32;
    f64 as_f64;
    f128 as_f128;
} SkeinWord;

/* With few iterations, the inner loop is cut into slices for more work groups: one launch sums each
 * slice, and a second adds the slices up in place of the inner loop and does the rest. */
enum { SKEIN_WHOLE, SKEIN_SUM_SLICES, SKEIN_ADD_SLICES };

/* One launch. Each group takes one block of the iterations [first, end). */
typedef struct {
    i64 first, end;
    i64 slice_trips;
    u32 groups; /* for one slice */
    u32 phase, first_slice, slices;
    u32 segments, unused;
} SkeinStep;

/* The host's memory from `start` on lies at `start + shift` in the mirror. */
typedef struct {
    i64 start, shift;
} SkeinSegment;

/* A pair loop's tables are cut into tiles of TILE entries, in which each column has one line. */
enum { SKEIN_LINE_BYTES = 64 };

#define SKEIN_CELL(T, table, columns, column, at)                                                  \
    (((GLOBAL T *)((table) + ((u64)(at) / TILE * (columns) + (column)) *                           \
                                 SKEIN_LINE_BYTES))[(u64)(at) % TILE])

/* The sources [first, end). */
typedef struct {
    i64 first, end;
} SkeinStretch;

/* On a GPU, this many rows share a list of stretches. */
enum { SKEIN_ROWS_PER_LIST = 32 };

#ifdef SKEIN_GPU

typedef signed char skein_i8;
typedef unsigned char skein_u8;
typedef short skein_i16;
typedef unsigned short skein_u16;

/* The distance between the iterations of one work item. */
#define LANES GROUP_SIZE

/* `marks` has a byte for each written byte of the mirror: the size of the element that starts
 * there, once the kernel has changed it. The first parameters are the footprints' shifts. */
#define LOOP_PARAMETERS                                                                            \
    GLOBAL char *mirror, GLOBAL char *marks, GLOBAL const SkeinSegment *segments,                  \
        GLOBAL const SkeinWord *parameters, GLOBAL SkeinWord *slices,                              \
        GLOBAL SkeinPartial *partials, SkeinStep step

/* For the rows [first, end). `lists` says where the stretches of each list begin. */
#define PAIR_PARAMETERS                                                                            \
    GLOBAL char *rows, GLOBAL char *sources, GLOBAL char *sums, GLOBAL const i64 *lists,           \
        GLOBAL const SkeinStretch *stretches, GLOBAL const SkeinWord *parameters, i64 first,       \
        i64 end

FN i64 lesser(i64 a, i64 b)
{
    return a < b ? a : b;
}

/* Where a host address lies in the mirror. */
FN i64 locate(GLOBAL const SkeinSegment *segments, u32 count, i64 address)
{
    for (; count > 1; count -= count / 2)
        if (segments[count / 2].start <= address)
            segments += count / 2;
    return address + segments->shift;
}

#define STORE_ELEMENT(T, at, value) (*(GLOBAL T *)(mirror + (at)) = (value), marks[at] = sizeof(T))
#define ADD_TO_ELEMENT(T, at, value)                                                               \
    (atomic_add_##T((GLOBAL T *)(mirror + (at)), value), marks[at] = sizeof(T))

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

/* Merges the work items' shares in their order. All of the group must call this. */
FN void merge_group(GLOBAL SkeinPartial *total, const SkeinStep *step, LOCAL SkeinPartial *shares,
                    SkeinPartial own, int rule)
{
    for (u32 reach = 1; reach < GROUP_SIZE; reach *= 2) {
        shares[item_in_group()] = own;
        group_barrier();
        if (item_in_group() % (2 * reach) == 0)
            skein_merge(&own, shares[item_in_group() + reach], rule);
        group_barrier();
    }
    if (item_in_group() == 0 && step->phase != SKEIN_SUM_SLICES)
        *total = own;
}

#else

typedef int8_t skein_i8;
typedef uint8_t skein_u8;
typedef int16_t skein_i16;
typedef uint16_t skein_u16;

#endif

#endif

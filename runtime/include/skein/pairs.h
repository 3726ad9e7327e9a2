/* A pair loop, as goosecc hands it to libskein: its iterations are rows, the trips of its inner
 * loop are sources, and each row sums a function of its own terms and those of each source.
 * libskein chooses which pairs are taken, and in what order. */
#ifndef SKEIN_PAIRS_H
#define SKEIN_PAIRS_H

#include <skein/loop_kernel.h>
#include <skein/skein.h>

/* Adds to the sums of rows [first, end) what some sources give them. `first` starts a tile, and
 * rows that fill the last one may be taken too. Stretches are whole vectors, except that the first
 * may be part of one. */
typedef struct {
    const char *rows, *sources;
    char *sums;
    int64_t first, end;
    const SkeinStretch *stretches;
    int64_t count;
} SkeinBatch;

typedef void SkeinAdder(void *const *captured, const SkeinBatch *batch);

/* A box bounds the terms of some rows or sources. Boxes come in groups of TILE, which hold for each
 * column their low bounds and then their high ones. A bound is NaN if any term is.
 *
 * Gives a bit for each box of the group whose sources may add something to the rows in the box that
 * starts at `row`, or if `is_mutual`, the other way round. */
typedef uint32_t SkeinTest(void *const *captured, const double *row, const double *group,
                           bool is_mutual);

/* Lists the sources of a batch that pass the test of its first row, and returns how many they are.
 * It takes whole vectors, and needs room for one more than all. */
typedef int64_t SkeinFinder(void *const *captured, const SkeinBatch *batch, uint32_t *found);

typedef struct {
    SkeinFinder *find; /* in place of the adders, for a loop that is only listed */
    SkeinAdder *add;
    /* Adds to the sources' sums too. They and the rows are different whole tiles of one table. */
    SkeinAdder *add_mutually; /* or NULL */
    /* For so few rows that tables would not pay: reads the program's arrays, in one stretch of
     * whole vectors. */
    SkeinAdder *add_unpacked; /* or NULL */
    SkeinTest *test;          /* or NULL */
} SkeinPairCode;

/* Puts the terms of rows, or of sources, [first, end) at the start of a table. */
typedef void SkeinPacker(void *const *captured, int64_t first, int64_t end, char *table);

/* As a SkeinChunk, but takes the inner loop's sums from a table. */
typedef void SkeinFinish(void *const *captured, int64_t first, int64_t end, SkeinPartial *partials,
                         const int64_t *shifts, const char *sums);

/* As a SkeinChunk of one iteration, which makes only these trips.  */
typedef void SkeinListed(void *const *captured, int64_t first, int64_t end, SkeinPartial *partials,
                         const int64_t *shifts, const uint32_t *trips, int64_t count);

enum { SKEIN_ROWS, SKEIN_SOURCES };

typedef struct {
    struct {
        int size;
        bool is_real, is_signed;
    } number;
    bool is_of[2]; /* rows, sources; a column of both may hold the same numbers for each */
} SkeinColumn;

typedef struct {
    const SkeinPairCode *code[SKEIN_WIDTH_COUNT];
    SkeinPacker *pack[2];
    SkeinFinish *finish;
    const SkeinColumn *columns, *sums;
    int column_count, sum_count;
    bool keeps_last_values; /* of the inner loop's temporaries, which `finish` does not know */
    int least_packed_rows;  /* for tables to pay even if every pair is taken, one way */
    /* In place of `finish`, if the tables only serve to list the trips that do anything: */
    SkeinListed *listed;
    int64_t (*trips_of)(void *const *captured, int64_t row);
    bool needs_order; /* so the trips must ascend */
    bool is_skewed;   /* trip t of row n is source n + t, not source t */
    /* If it can be culled on a GPU: */
    struct SkeinLoopKernel *gpu;
    const SkeinWord *parameters;
    int parameter_count;
} SkeinPairs;

#endif

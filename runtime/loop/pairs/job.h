/* What the files that run a pair loop share. */
#ifndef RUNTIME_LOOP_PAIRS_JOB_H
#define RUNTIME_LOOP_PAIRS_JOB_H

#include "../parts.h"

enum { MOST_KEYS = 7, MOST_LEVELS = 12, LARGEST_TILE = SKEIN_LINE_BYTES / 4 };

/* Laid out as SKEIN_CELL reads it. Copies of the last entry fill the last tile. */
typedef struct {
    const SkeinColumn *columns;
    int column_count, tile_bits;
    int64_t count;
    char *cells;
} Table;

/* Level 0 has a box for each tile, and each further level one for each group of the level below. */
typedef struct {
    double *levels[MOST_LEVELS];
    int level_count;
} Boxes;

typedef struct Job {
    const SkeinLoop *loop;
    const SkeinPairCode *code;
    SkeinDevice device; /* with no more threads than the work repays */
    int tile, lanes;
    Table sides[2]; /* the sources have no cells if they are packed a block at a time */
    Table sums;
    bool is_mutual; /* both sides then have the same cells */
    bool culls;
    bool reads_arrays; /* of the program, where it can, instead of packing the sources */
    Boxes boxes[2];
    uint32_t *orders[2]; /* the number that each entry had before it was sorted */
    _Atomic bool lacks_memory;
} Job;

static inline int64_t tiles_of(const Table *table)
{
    return divide_up(table->count, 1 << table->tile_bits);
}

static inline size_t tile_bytes(const Table *table)
{
    return (size_t)table->column_count * SKEIN_LINE_BYTES;
}

static inline char *cell_at(const Table *table, int column, int64_t at)
{
    return table->cells + (at >> table->tile_bits) * tile_bytes(table) + column * SKEIN_LINE_BYTES +
           (at & ((1 << table->tile_bits) - 1)) * table->columns[column].number.size;
}

static inline double number_at(const Table *table, int column, int64_t at)
{
    const char *cell = cell_at(table, column, at);
    auto number = table->columns[column].number;

    if (number.is_real)
        return number.size == 8 ? *(const f64 *)cell : *(const f32 *)cell;
    if (number.size == 8)
        return number.is_signed ? (double)*(const i64 *)cell : (double)*(const u64 *)cell;
    return number.is_signed ? (double)*(const i32 *)cell : *(const u32 *)cell;
}

static inline bool is_twin(const SkeinColumn *column)
{
    return column->is_of[SKEIN_ROWS] && column->is_of[SKEIN_SOURCES];
}

/* table.c */
/* Cuts the tiles of a table into parts for the job's threads. */
typedef void TileTask(void *context, int64_t first, int64_t end);
void skein_for_tiles(const Job *job, const Table *table, TileTask *task, void *context);
/* Gives it cells, which are not cleared. False if there is no memory. */
bool skein_table_allocate(Table *table);
bool skein_table_allocate_zeros(Table *table);
/* Fills the table with the terms of one side from entry `first` on. */
void skein_table_pack(const Table *table, const Job *job, int side, int64_t first);
bool skein_job_pack(Job *job, int side);
/* Makes the job mutual, if its twin columns hold the same numbers. */
void skein_job_join_sides(Job *job);
/* Entry p becomes entry order[p] of the old table, or if `undoes`, the other way round. */
bool skein_table_reorder(Table *table, const Job *job, const uint32_t *order, bool undoes);
void skein_table_add(const Table *sums, const Table *more);

/* sample.c */
/* The columns to sort by, and how many reaches of the interaction a unit of each is. */
typedef struct {
    int columns[MOST_KEYS], count;
    double centres[MOST_KEYS], scales[MOST_KEYS];
} Keys;

/* False if a sample shows that more than this share of the pairs may add something. */
bool skein_job_choose_keys(Keys *keys, const Job *job, double most_kept);

/* job.c */
/* Without cells. */
Table skein_table_for(const SkeinLoop *loop, bool of_sums, int64_t count);
void skein_job_init(Job *job, const SkeinLoop *loop, const SkeinDevice *device, int64_t sources);
void skein_job_clear(Job *job);
/* Sorts both sides and bounds their tiles. False if there is no memory. */
bool skein_job_sort(Job *job, const Keys *keys);

/* listed.c */
PairSums skein_pairs_list(const SkeinLoop *loop, const SkeinDevice *device);

/* order.c: the entries in an order that makes tiles, and groups of them, compact. May be NULL. */
uint32_t *skein_table_order(const Table *table, const Job *job, const Keys *keys);

/* boxes.c */
static inline size_t group_length(const Job *job)
{
    return (size_t)2 * job->sides[SKEIN_ROWS].column_count * job->tile;
}

/* The low bound of its first column. */
static inline double *box_at(const Job *job, double *level, int64_t box)
{
    return level + (box >> job->sums.tile_bits) * group_length(job) + (box & (job->tile - 1));
}

bool skein_boxes_init(Boxes *boxes, const Job *job, const Table *table);
/* Sets a box to hold boxes [first, end) of a level. */
void skein_box_enclose(double *box, const Job *job, double *level, int64_t first, int64_t end);

/* Starts as {0}, and its items are freed. */
typedef struct {
    SkeinStretch *items;
    int64_t count, room;
} Stretches;

void skein_stretches_append(Stretches *list, Job *job, SkeinStretch stretch);
/* Appends the sources of tiles [first, end) that the rows in the box may have to do with. */
void skein_stretches_find(Stretches *list, Job *job, const double *box, SkeinStretch tiles,
                          bool is_mutual);

/* threads.c and gpu.c: these fill the sums. The second may decline. */
void skein_job_run_on_cpu(Job *job);
bool skein_job_run_on_gpu(Job *job);

#endif

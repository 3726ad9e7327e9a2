/* The tables of a pair loop's terms and sums. */
#include "job.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    TileTask *task;
    void *context;
    int64_t tiles, parts;
} TileLaunch;

static void run_part(void *context, int64_t part, [[maybe_unused]] int worker)
{
    const TileLaunch *launch = context;

    launch->task(launch->context, launch->tiles * part / launch->parts,
                 launch->tiles * (part + 1) / launch->parts);
}

void skein_for_tiles(const Job *job, const Table *table, TileTask *task, void *context)
{
    enum { LEAST_TILES = 64 };
    int64_t tiles = tiles_of(table);
    TileLaunch launch = {task, context, tiles,
                         least_of(job->device.threads, divide_up(tiles, LEAST_TILES))};

    skein_launch(&job->device, run_part, &launch, launch.parts);
}

bool skein_table_allocate(Table *table)
{
    return (table->cells = aligned_alloc(SKEIN_LINE_BYTES, tiles_of(table) * tile_bytes(table))) !=
           NULL;
}

bool skein_table_allocate_zeros(Table *table)
{
    return skein_table_allocate(table) &&
           memset(table->cells, 0, tiles_of(table) * tile_bytes(table));
}

static inline void copy_cell(char *to, const char *from, int size)
{
    if (size == 8)
        memcpy(to, from, 8);
    else
        memcpy(to, from, 4);
}

/* The entries of the tiles [first, end). */
static Table part_of(const Table *table, int64_t first, int64_t end)
{
    Table part = *table;

    part.cells += first * tile_bytes(table);
    part.count = least_of(end << table->tile_bits, table->count) - (first << table->tile_bits);
    return part;
}

static void pad(const Table *table)
{
    for (int64_t at = table->count, end = tiles_of(table) << table->tile_bits; at < end; at++)
        for (int c = 0; c < table->column_count; c++)
            copy_cell(cell_at(table, c, at), cell_at(table, c, at - 1),
                      table->columns[c].number.size);
}

void skein_table_pack(const Table *table, const Job *job, int side, int64_t first)
{
    job->loop->pairs->pack[side](job->loop->captured, first, first + table->count, table->cells);
    pad(table);
}

typedef struct {
    Job *job;
    int side;
} Packing;

/* The other side's columns are cleared, since boxes and GPUs get all of them. */
static void pack_tiles(void *context, int64_t first, int64_t end)
{
    const Packing *packing = context;
    Table part = part_of(&packing->job->sides[packing->side], first, end);

    memset(part.cells, 0, (end - first) * tile_bytes(&part));
    skein_table_pack(&part, packing->job, packing->side, first << part.tile_bits);
}

bool skein_job_pack(Job *job, int side)
{
    if (!skein_table_allocate(&job->sides[side]))
        return false;
    skein_for_tiles(job, &job->sides[side], pack_tiles, &(Packing){job, side});
    return true;
}

void skein_job_join_sides(Job *job)
{
    Table *rows = &job->sides[SKEIN_ROWS], *sources = &job->sides[SKEIN_SOURCES];

    for (int64_t at = 0; at < rows->count; at += job->tile) {
        for (int c = 0; c < rows->column_count; c++) {
            if (!rows->columns[c].is_of[SKEIN_ROWS])
                memcpy(cell_at(rows, c, at), cell_at(sources, c, at), SKEIN_LINE_BYTES);
            else if (is_twin(&rows->columns[c]) &&
                     memcmp(cell_at(rows, c, at), cell_at(sources, c, at), SKEIN_LINE_BYTES) != 0)
                return;
        }
    }
    free(sources->cells);
    sources->cells = rows->cells;
    job->is_mutual = true;
}

typedef struct {
    Table from, to;
    const uint32_t *order;
    bool undoes;
} Reordering;

static void reorder_tiles(void *context, int64_t first, int64_t end)
{
    const Reordering r = *(const Reordering *)context;

    for (int64_t at = first << r.to.tile_bits; at < least_of(end << r.to.tile_bits, r.to.count);
         at++)
        for (int c = 0; c < r.to.column_count; c++)
            copy_cell(cell_at(&r.to, c, r.undoes ? r.order[at] : at),
                      cell_at(&r.from, c, r.undoes ? at : r.order[at]),
                      r.to.columns[c].number.size);
}

bool skein_table_reorder(Table *table, const Job *job, const uint32_t *order, bool undoes)
{
    Reordering reordering = {*table, *table, order, undoes};

    if (!skein_table_allocate(&reordering.to))
        return false;
    skein_for_tiles(job, table, reorder_tiles, &reordering);
    free(table->cells);
    *table = reordering.to;
    pad(table);
    return true;
}

#define ADD_CELL(T) (*(T *)cell_at(sums, c, at) += *(const T *)cell_at(more, c, at))

void skein_table_add(const Table *sums, const Table *more)
{
    for (int64_t at = 0; at < sums->count; at++) {
        for (int c = 0; c < sums->column_count; c++) {
            auto number = sums->columns[c].number;

            if (number.is_real)
                (void)(number.size == 8 ? ADD_CELL(f64) : ADD_CELL(f32));
            else
                (void)(number.size == 8 ? ADD_CELL(u64) : ADD_CELL(u32));
        }
    }
}

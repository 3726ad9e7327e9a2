/* Deals a pair loop's tiles out to threads. Whatever the timing, each sum is added to in an order
 * that depends only on the data and the number of threads. */
#include "job.h"

#include <stdlib.h>

enum {
    BLOCK_BYTES = 1 << 15, /* of sources that rows go through before the next ones */
    PARTS_PER_THREAD = 4,
    LEAST_PART_ROWS = 256 /* for which it pays to pack a block of sources */
};

static SkeinStretch part_of(int64_t count, int64_t part, int64_t parts)
{
    return (SkeinStretch){count * part / parts, count * (part + 1) / parts};
}

/* The rows that are there of some tiles. */
static SkeinBatch batch_for(const Job *job, SkeinStretch tiles)
{
    return (SkeinBatch){.rows = job->sides[SKEIN_ROWS].cells,
                        .sources = job->sides[SKEIN_SOURCES].cells,
                        .sums = job->sums.cells,
                        .first = tiles.first * job->tile,
                        .end = least_of(tiles.end * job->tile, job->sums.count)};
}

/* The first stretch is a spare, which takes any part of a vector from the end of the last. */
static void add_one_way(const Job *job, SkeinBatch batch, SkeinStretch *stretches, int64_t count)
{
    if (count < 2)
        return;
    int64_t end = stretches[count - 1].end, whole = end - end % job->lanes;
    bool is_ragged = whole < end;

    stretches[count - 1].end = whole;
    stretches[0] = (SkeinStretch){whole, end};
    batch.stretches = stretches + !is_ragged;
    batch.count = count - !is_ragged;
    job->code->add(job->loop->captured, &batch);
}

static double *row_box(const Job *job, int64_t tile)
{
    return box_at(job, job->boxes[SKEIN_ROWS].levels[0], tile);
}

static void list_sources(Stretches *list, Job *job, int64_t row_tile, SkeinStretch tiles,
                         bool is_mutual)
{
    if (job->culls)
        skein_stretches_find(list, job, row_box(job, row_tile), tiles, is_mutual);
    else if (tiles.first < tiles.end)
        skein_stretches_append(
            list, job,
            (SkeinStretch){tiles.first * job->tile,
                           least_of(tiles.end * job->tile, job->sides[SKEIN_SOURCES].count)});
}

static void add_all_sources(Job *job, Stretches *list, int64_t row_tile)
{
    list->count = 0;
    skein_stretches_append(list, job, (SkeinStretch){0});
    list_sources(list, job, row_tile, (SkeinStretch){0, tiles_of(&job->sides[SKEIN_SOURCES])},
                 false);
    add_one_way(job, batch_for(job, (SkeinStretch){row_tile, row_tile + 1}), list->items,
                list->count);
}

typedef struct {
    Job *job;
    int64_t parts;
    Table *slices; /* the sums of each part of the sources */
    int64_t slice_count;
} Launch;

static void add_near_sources(void *context, int64_t part, [[maybe_unused]] int worker)
{
    const Launch *launch = context;
    SkeinStretch tiles = part_of(tiles_of(&launch->job->sums), part, launch->parts);
    Stretches list = {0};

    for (int64_t tile = tiles.first; tile < tiles.end; tile++)
        add_all_sources(launch->job, &list, tile);
    free(list.items);
}

/* Sources are packed a block at a time, so that they stay in the cache. */
static void add_slice(void *context, int64_t item, [[maybe_unused]] int worker)
{
    const Launch *launch = context;
    const Job *job = launch->job;
    alignas(SKEIN_LINE_BYTES) char cells[BLOCK_BYTES];
    Table block = job->sides[SKEIN_SOURCES];
    SkeinStretch tiles = part_of(tiles_of(&block), item / launch->parts, launch->slice_count);
    SkeinBatch batch =
        batch_for(job, part_of(tiles_of(&job->sums), item % launch->parts, launch->parts));
    int64_t end = least_of(tiles.end * job->tile, block.count);
    int64_t room = (int64_t)(BLOCK_BYTES / tile_bytes(&block)) * job->tile;

    int64_t first = tiles.first * job->tile;

    batch.sources = block.cells = cells;
    batch.sums = launch->slices[item / launch->parts].cells;
    for (int64_t whole = end - end % job->tile; job->reads_arrays && first < whole;) {
        SkeinStretch stretch = {first, least_of(first + room, whole)};

        batch.stretches = &stretch, batch.count = 1;
        job->code->add_unpacked(job->loop->captured, &batch);
        first = stretch.end;
    }
    for (; first < end; first += room) {
        block.count = least_of(room, end - first);
        skein_table_pack(&block, job, SKEIN_SOURCES, first);
        add_one_way(job, batch, (SkeinStretch[]){{0}, {0, block.count}}, 2);
    }
}

/* With few rows, the threads share out the sources too. */
static void run_in_slices(Job *job)
{
    int64_t wanted = job->device.threads > 1 ? job->device.threads * PARTS_PER_THREAD : 1;
    int64_t parts = least_of(wanted, divide_up(job->sums.count, LEAST_PART_ROWS));
    int64_t count = least_of(divide_up(wanted, parts), tiles_of(&job->sides[SKEIN_SOURCES]));
    Table slices[count];

    for (int64_t s = 0; s < count; s++) {
        slices[s] = job->sums;
        if (s > 0 && !skein_table_allocate_zeros(&slices[s]))
            job->lacks_memory = true;
    }
    if (!job->lacks_memory)
        skein_launch(&job->device, add_slice, &(Launch){job, parts, slices, count}, parts * count);
    for (int64_t s = 1; s < count; s++) {
        if (!job->lacks_memory)
            skein_table_add(&job->sums, &slices[s]);
        free(slices[s].cells);
    }
}

/* What cannot go both ways: a tile with itself, and all that involves a last tile with gaps. */
static void add_leftovers(Job *job, Stretches *list, int64_t tile)
{
    int64_t count = job->sums.count, whole = count - count % job->tile, first = tile * job->tile;

    if (first == whole)
        add_all_sources(job, list, tile);
    else
        add_one_way(job, batch_for(job, (SkeinStretch){tile, tile + 1}),
                    (SkeinStretch[]){{0}, {first, first + job->tile}, {whole, count}},
                    whole < count ? 3 : 2);
}

/* Takes the pairs of a row tile and a later source tile. */
static void add_both_ways(Job *job, SkeinStretch rows, SkeinStretch sources)
{
    int64_t end = least_of(sources.end, job->sums.count / job->tile);
    int64_t block = job->culls ? end : (int64_t)(BLOCK_BYTES / tile_bytes(&job->sides[SKEIN_ROWS]));
    Stretches list = {0};

    for (int64_t first = sources.first; first < end; first += block) {
        for (int64_t tile = rows.first; tile < least_of(rows.end, first + block); tile++) {
            SkeinBatch batch = batch_for(job, (SkeinStretch){tile, tile + 1});

            list.count = 0;
            list_sources(
                &list, job, tile,
                (SkeinStretch){tile < first ? first : tile + 1, least_of(first + block, end)},
                true);
            batch.stretches = list.items;
            batch.count = list.count;
            if (list.count > 0)
                job->code->add_mutually(job->loop->captured, &batch);
        }
    }
    for (int64_t tile = rows.first; rows.first == sources.first && tile < rows.end; tile++)
        add_leftovers(job, &list, tile);
    free(list.items);
}

/* Narrows the sources to those that any of the rows may meet. */
static SkeinStretch near_tiles(Job *job, const double *box, SkeinStretch sources)
{
    Stretches list = {0};

    skein_stretches_find(&list, job, box, sources, true);
    sources = list.count ? (SkeinStretch){list.items[0].first / job->tile,
                                          divide_up(list.items[list.count - 1].end, job->tile)}
                         : (SkeinStretch){0};
    free(list.items);
    return sources;
}

static void add_parts(Job *job, SkeinStretch rows, SkeinStretch sources)
{
    if (job->culls && rows.first != sources.first) {
        double box[group_length(job)];

        skein_box_enclose(box, job, job->boxes[SKEIN_ROWS].levels[0], rows.first, rows.end);
        sources = near_tiles(job, box, sources);
        if (sources.end == 0)
            return;
    }
    add_both_ways(job, rows, sources);
}

/* A task takes two parts, and waits for the earlier tasks that take either. The tasks of a round,
 * whose parts have one sum, share none. */
static void run_mutually(Job *job)
{
    int64_t tiles = tiles_of(&job->sums), threads = job->device.threads;
    int64_t parts = least_of(threads * PARTS_PER_THREAD, tiles);
    [[maybe_unused]] char turns[parts];

    if (threads == 1) {
        add_both_ways(job, (SkeinStretch){0, tiles}, (SkeinStretch){0, tiles});
        return;
    }
#pragma omp parallel num_threads(threads)
#pragma omp single
    for (int64_t round = 0; round <= parts; round++) {
        for (int64_t a = 0; a < parts; a++) {
            int64_t b = round == parts ? a : (round + parts - a) % parts;

            if (a < b || round == parts) {
#pragma omp task depend(inout : turns[a], turns[b])
                add_parts(job, part_of(tiles, a, parts), part_of(tiles, b, parts));
            }
        }
    }
}

void skein_job_run_on_cpu(Job *job)
{
    int64_t parts = least_of(job->device.threads * PARTS_PER_THREAD * 4, tiles_of(&job->sums));

    if (job->is_mutual)
        run_mutually(job);
    else if (job->culls)
        skein_launch(&job->device, add_near_sources, &(Launch){.job = job, .parts = parts}, parts);
    else
        run_in_slices(job);
}

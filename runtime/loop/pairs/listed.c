/* Culls a loop that does more than sum. The rows are run as they are written, in the order of their
 * tiles, but each makes only the trips whose sources pass its test. */
#include "job.h"

#include <stdlib.h>
#include <string.h>

/* A listed trip costs as much as ten in vectors, and a row's search as much as several hundred. */
constexpr double MOST_KEPT = 0.05;
enum { LEAST_MEAN_TRIPS = 1500, LEAST_ROWS = 384 };

/* 0 if a source is reached by no row, since it may not be there, or if listing cannot pay. */
static int64_t count_sources(const SkeinLoop *loop)
{
    int64_t reached = 0;
    double total = 0;

    for (int64_t row = 0; row < loop->iterations; row++) {
        int64_t trips = loop->pairs->trips_of(loop->captured, row),
                first = loop->pairs->is_skewed ? row : 0;

        if (trips > 0 && first > reached)
            return 0;
        reached = trips > 0 && first + trips > reached ? first + trips : reached;
        total += (double)trips;
    }
    return total >= (double)loop->iterations * fmax(LEAST_MEAN_TRIPS, (double)reached / 4) &&
                   reached < INT32_MAX
               ? reached
               : 0;
}

PairSums skein_pairs_list(const SkeinLoop *loop, const SkeinDevice *device)
{
    int64_t sources =
        loop->iterations >= LEAST_ROWS && loop->iterations <= UINT32_MAX ? count_sources(loop) : 0;
    Job *job = sources ? malloc(sizeof *job) : NULL;
    Keys keys;

    if (!job)
        return (PairSums){0};
    skein_job_init(job, loop, device, sources);
    if (skein_job_pack(job, SKEIN_ROWS) && skein_job_pack(job, SKEIN_SOURCES) &&
        skein_job_choose_keys(&keys, job, MOST_KEPT) && skein_job_sort(job, &keys))
        return (PairSums){.listing = job, .threads = job->device.threads, .were_culled = true};
    skein_pairs_clear(&(PairSums){.listing = job});
    return (PairSums){0};
}

void skein_pairs_clear(PairSums *sums)
{
    if (sums->listing)
        skein_job_clear(sums->listing);
    free(sums->listing);
    free(sums->cells);
}

/* By their bytes, from the lowest up. `spare` is as long as they are. */
static void sort_trips(uint32_t *trips, uint32_t *spare, int64_t count, int64_t limit)
{
    for (int shift = 0; count > 1 && limit >> shift > 0; shift += 8) {
        uint32_t starts[257] = {0};

        for (int64_t t = 0; t < count; t++)
            starts[(trips[t] >> shift & 255) + 1]++;
        for (int digit = 1; digit < 256; digit++)
            starts[digit] += starts[digit - 1];
        for (int64_t t = 0; t < count; t++)
            spare[starts[trips[t] >> shift & 255]++] = trips[t];
        memcpy(trips, spare, count * sizeof *trips);
    }
}

static int64_t list_trips(uint32_t *trips, const Job *job, const Stretches *near, int64_t entry)
{
    const SkeinLoop *loop = job->loop;
    const SkeinBatch batch = {.rows = job->sides[SKEIN_ROWS].cells,
                              .sources = job->sides[SKEIN_SOURCES].cells,
                              .first = entry,
                              .stretches = near->items,
                              .count = near->count};
    int64_t row = job->orders[SKEIN_ROWS][entry], first = loop->pairs->is_skewed ? row : 0;
    int64_t own = loop->pairs->trips_of(loop->captured, row), count = 0;
    int64_t found = own > 0 ? job->code->find(loop->captured, &batch, trips) : 0;

    for (int64_t f = 0; f < found && trips[f] < job->sides[SKEIN_SOURCES].count; f++) {
        int64_t trip = job->orders[SKEIN_SOURCES][trips[f]] - first;

        trips[count] = (uint32_t)trip;
        count += trip >= 0 && trip < own;
    }
    if (loop->pairs->needs_order)
        sort_trips(trips, trips + count, count, own);
    return count;
}

/* Gives room to list and sort the trips of any of the tile's rows, or NULL if there is no memory.
 */
static uint32_t *search_tile(Stretches *near, Job *job, int64_t tile)
{
    int64_t sources = job->tile;

    near->count = 0;
    skein_stretches_find(near, job, box_at(job, job->boxes[SKEIN_ROWS].levels[0], tile),
                         (SkeinStretch){0, tiles_of(&job->sides[SKEIN_SOURCES])}, false);
    for (int64_t s = 0; s < near->count; s++)
        sources += near->items[s].end - near->items[s].first;
    return job->lacks_memory ? NULL : malloc(2 * sources * sizeof(uint32_t));
}

void skein_pairs_run_listed(Job *job, SkeinStretch entries, int64_t rows, SkeinPartial *totals,
                            const int64_t *shifts)
{
    const SkeinLoop *loop = job->loop;
    SkeinPartial partials[loop->result_count + 1];
    Stretches near = {0};
    uint32_t *trips = NULL;

    for (int64_t entry = entries.first; entry < entries.end; entry++) {
        int64_t row = job->orders[SKEIN_ROWS][entry];

        if (entry == entries.first || entry % job->tile == 0) {
            free(trips);
            trips = search_tile(&near, job, entry / job->tile);
        }
        if (row >= rows)
            continue;
        if (trips)
            loop->pairs->listed(loop->captured, row, row + 1, partials, shifts, trips,
                                list_trips(trips, job, &near, entry));
        else
            loop->chunk[job->device.width](loop->captured, row, row + 1, partials, shifts);
        merge_partials(loop, totals, partials);
    }
    free(trips);
    free(near.items);
}

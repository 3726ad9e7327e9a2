/* Sorts entries as a k-d tree does: it splits them across their widest extent, with a power of two
 * on the first side, so that every tile and every group of boxes is one node of that tree. */
#include "job.h"

#include <stdlib.h>

/* The first lanes are keys, and the last is the entry's number. */
typedef union {
    float keys[MOST_KEYS + 1];
    struct {
        float unused[MOST_KEYS];
        uint32_t number;
    };
} Point;

typedef struct {
    const Table *table;
    const Keys *keys;
    Point *points;
} Sorting;

static void make_points(void *context, int64_t first, int64_t end)
{
    const Sorting *sorting = context;
    const Table *table = sorting->table;
    const Keys *keys = sorting->keys;

    for (int64_t at = first << table->tile_bits;
         at < least_of(end << table->tile_bits, table->count); at++) {
        Point *point = &sorting->points[at];

        *point = (Point){.number = (uint32_t)at};
        for (int k = 0; k < keys->count; k++) {
            double key =
                (number_at(table, keys->columns[k], at) - keys->centres[k]) * keys->scales[k];

            point->keys[k] = fabs(key) < 1e30 ? (float)key : 0;
        }
    }
}

/* A few points show it well enough. */
static int widest_key(const Point *points, int64_t count, int key_count)
{
    enum { ENOUGH_POINTS = 64 };
    int64_t step = (count / ENOUGH_POINTS) | 1;
    float widest = 0;
    int best = 0;

    for (int k = 0; k < key_count; k++) {
        float low = points[0].keys[k], high = low;

        for (int64_t p = step; p < count; p += step) {
            low = points[p].keys[k] < low ? points[p].keys[k] : low;
            high = points[p].keys[k] > high ? points[p].keys[k] : high;
        }
        if (high - low > widest)
            widest = high - low, best = k;
    }
    return best;
}

/* Moves those below the limit to the front, without a branch, and returns how many they are. */
static int64_t partition(Point *points, int64_t count, int key, float limit)
{
    int64_t below = 0;

    for (int64_t p = 0; p < count; p++) {
        Point point = points[p];
        bool is_below = points[p].keys[key] < limit;

        points[p] = points[below];
        points[below] = point;
        below += is_below;
    }
    return below;
}

static float middle_of(float a, float b, float c)
{
    float low = a < b ? a : b, high = a < b ? b : a;

    return c < low ? low : c > high ? high : c;
}

/* Leaves the `wanted` lowest at the front. */
static void select_lowest(Point *points, int64_t count, int key, int64_t wanted)
{
    for (uint64_t random = count; wanted > 0 && wanted < count;) {
        float samples[3];

        for (int s = 0; s < 3; s++) {
            random = random * 6364136223846793005U + 1442695040888963407U;
            samples[s] = points[mul_high_u64(random, count)].keys[key];
        }
        float pivot = middle_of(samples[0], samples[1], samples[2]);
        int64_t below = partition(points, count, key, pivot);

        /* The pivot is the lowest, so those that equal it go first. */
        if (below == 0 &&
            (below = partition(points, count, key, nextafterf(pivot, INFINITY))) >= wanted)
            return;
        if (below > wanted)
            count = below;
        else
            points += below, count -= below, wanted -= below;
    }
}

static void split(Point *points, int64_t count, const Job *job, int key_count)
{
    enum { LEAST_FOR_A_TASK = 1024 };

    if (count <= job->tile)
        return;
    int64_t first_side = (int64_t)1 << (63 - __builtin_clzll(count - 1));

    select_lowest(points, count, widest_key(points, count, key_count), first_side);
    if (count >= LEAST_FOR_A_TASK && job->device.threads > 1) {
#pragma omp task
        split(points, first_side, job, key_count);
    } else {
        split(points, first_side, job, key_count);
    }
    split(points + first_side, count - first_side, job, key_count);
}

uint32_t *skein_table_order(const Table *table, const Job *job, const Keys *keys)
{
    Point *points = malloc(table->count * sizeof *points);
    uint32_t *order = points ? malloc(table->count * sizeof *order) : NULL;

    if (order) {
        skein_for_tiles(job, table, make_points, &(Sorting){table, keys, points});
#pragma omp parallel num_threads(job->device.threads)
#pragma omp single
        split(points, table->count, job, keys->count);
        for (int64_t p = 0; p < table->count; p++)
            order[p] = points[p].number;
    }
    free(points);
    return order;
}

/* A tree of boxes over a sorted table, and the search in it for the sources that some rows need. */
#include "job.h"

#include <stdlib.h>

/* A NaN stays, so that the box is never skipped. */
static void enclose(double *bounds, int tile, const double *lows, const double *highs,
                    int64_t count, bool adds)
{
    double low = adds ? bounds[0] : INFINITY, high = adds ? bounds[tile] : -INFINITY;
    bool is_nan = isnan(low);

    for (int64_t n = 0; n < count; n++) {
        low = lows[n] < low ? lows[n] : low;
        high = highs[n] > high ? highs[n] : high;
        is_nan |= isnan(lows[n]);
    }
    bounds[0] = is_nan ? NAN : low;
    bounds[tile] = is_nan ? NAN : high;
}

void skein_box_enclose(double *box, const Job *job, double *level, int64_t first, int64_t end)
{
    for (int64_t at = first, next; at < end; at = next) {
        next = least_of((at | (job->tile - 1)) + 1, end);
        for (size_t c = 0; c < group_length(job); c += 2 * job->tile) {
            const double *lows = box_at(job, level, at) + c;

            enclose(box + c, job->tile, lows, lows + job->tile, next - at, at > first);
        }
    }
}

typedef struct {
    const Job *job;
    const Table *table;
    double *level;
} Bounding;

static void bound_tiles(void *context, int64_t first, int64_t end)
{
    const Bounding *bounding = context;
    const Job *job = bounding->job;
    const Table table = *bounding->table;
    double numbers[LARGEST_TILE];

    for (int64_t tile = first; tile < end; tile++) {
        for (int c = 0; c < table.column_count; c++) {
            for (int n = 0; n < job->tile; n++)
                numbers[n] = number_at(&table, c, tile * job->tile + n);
            enclose(box_at(job, bounding->level, tile) + 2 * c * job->tile, job->tile, numbers,
                    numbers, job->tile, false);
        }
    }
}

bool skein_boxes_init(Boxes *boxes, const Job *job, const Table *table)
{
    int64_t count = tiles_of(table);

    for (int64_t below = 0; below == 0 || below > job->tile;
         below = count, count = divide_up(count, job->tile)) {
        double *level = calloc(divide_up(count, job->tile) * group_length(job), sizeof *level);

        if (!level)
            return false;
        if (below == 0)
            skein_for_tiles(job, table, bound_tiles, &(Bounding){job, table, level});
        for (int64_t first = 0; first < below; first += job->tile)
            skein_box_enclose(box_at(job, level, first / job->tile), job,
                              boxes->levels[boxes->level_count - 1], first,
                              least_of(first + job->tile, below));
        boxes->levels[boxes->level_count++] = level;
    }
    return true;
}

void skein_stretches_append(Stretches *list, Job *job, SkeinStretch stretch)
{
    if (list->count == list->room) {
        SkeinStretch *larger = realloc(list->items, (2 * list->room + 64) * sizeof stretch);

        if (!larger) {
            job->lacks_memory = true;
            return;
        }
        list->items = larger;
        list->room = 2 * list->room + 64;
    }
    list->items[list->count++] = stretch;
}

typedef struct {
    Stretches *list;
    int64_t earlier_count; /* of stretches that are another search's */
    Job *job;
    const double *box;
    SkeinStretch tiles;
    bool is_mutual;
} Search;

static void take_tile(const Search *search, int64_t tile)
{
    Stretches *list = search->list;
    int64_t first = tile * search->job->tile;
    int64_t end = least_of(first + search->job->tile, search->job->sides[SKEIN_SOURCES].count);

    if (list->count > search->earlier_count && list->items[list->count - 1].end == first)
        list->items[list->count - 1].end = end;
    else
        skein_stretches_append(list, search->job, (SkeinStretch){first, end});
}

static void search_group(const Search *search, int level, int64_t group)
{
    const Job *job = search->job;
    int shift = level * job->sums.tile_bits;
    int64_t first = group * job->tile;
    int64_t low = search->tiles.first >> shift, high = (search->tiles.end - 1) >> shift;
    /* One box alone is not worth a test. */
    uint32_t bits =
        low == high && level > 0
            ? 1U << (low - first)
            : job->code->test(job->loop->captured, search->box,
                              box_at(job, job->boxes[SKEIN_SOURCES].levels[level], first),
                              search->is_mutual);

    for (; bits; bits &= bits - 1) {
        int64_t box = first + __builtin_ctz(bits);

        if (box < low || box > high)
            continue;
        if (level > 0)
            search_group(search, level - 1, box);
        else
            take_tile(search, box);
    }
}

void skein_stretches_find(Stretches *list, Job *job, const double *box, SkeinStretch tiles,
                          bool is_mutual)
{
    if (tiles.first >= tiles.end)
        return;
    search_group(&(Search){list, list->count, job, box, tiles, is_mutual},
                 job->boxes[SKEIN_SOURCES].level_count - 1, 0);
}

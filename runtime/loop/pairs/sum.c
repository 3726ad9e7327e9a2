/* Chooses how a pair loop's sums are taken: each pair once or twice, all pairs or the near ones, or
 * not through tables at all. */
#include "job.h"

#include <stdlib.h>

/* Below these sizes the tables, or the sorting, cost more than they save. */
enum {
    LEAST_MUTUAL = 80,
    LEAST_CULLED = 384,
    LEAST_PACKED_SOURCES = 256,
    FEW_ROWS = 16,
    MOST_CACHED_SOURCES = 1 << 20
};
/* For each compute unit. With fewer, a GPU takes all pairs sooner than the host sorts them. */
enum { LEAST_CULLED_ON_GPU = 256 };

static bool may_be_mutual(const Job *job)
{
    return job->code->add_mutually && job->loop->iterations == job->loop->trips &&
           job->loop->trips >= LEAST_MUTUAL;
}

static bool may_cull(const Job *job)
{
    const SkeinLoop *loop = job->loop;
    SkeinGpu *gpu = job->device.gpu;
    int64_t least =
        LEAST_CULLED + (gpu ? LEAST_CULLED_ON_GPU * skein_gpu_info(gpu)->compute_units : 0);

    return job->code->test && (!gpu || loop->pairs->gpu) &&
           least_of(loop->iterations, loop->trips) >= least && loop->iterations <= UINT32_MAX &&
           loop->trips <= UINT32_MAX;
}

/* Packed blocks of sources also stay in the cache. */
static bool repays_packing(const Job *job)
{
    const SkeinLoop *loop = job->loop;

    return loop->iterations >= loop->pairs->least_packed_rows ||
           (loop->iterations >= FEW_ROWS && loop->trips > MOST_CACHED_SOURCES);
}

/* Otherwise threads take rows, a grain at a time. */
static bool suits_slices(const Job *job)
{
    const SkeinLoop *loop = job->loop;
    bool idles_threads = job->device.threads > 1 &&
                         loop->iterations < FEW_ROWS * job->device.threads &&
                         job->code->add_unpacked;

    return !job->device.gpu && loop->trips >= LEAST_PACKED_SOURCES &&
           (repays_packing(job) || idles_threads);
}

/* Gives the order of the rows, or NULL if there is no memory. */
static uint32_t *sort_sides(Job *job, const Keys *keys)
{
    uint32_t *orders[2] = {NULL};
    bool done = true;

    for (int side = 0; done && side < (job->is_mutual ? 1 : 2); side++) {
        orders[side] = skein_table_order(&job->sides[side], job, keys);
        done = orders[side] && skein_table_reorder(&job->sides[side], job, orders[side], false) &&
               skein_boxes_init(&job->boxes[side], job, &job->sides[side]);
    }
    if (job->is_mutual) {
        job->sides[SKEIN_SOURCES] = job->sides[SKEIN_ROWS];
        job->boxes[SKEIN_SOURCES] = job->boxes[SKEIN_ROWS];
    }
    free(orders[SKEIN_SOURCES]);
    if (done)
        return orders[SKEIN_ROWS];
    free(orders[SKEIN_ROWS]);
    return NULL;
}

static bool take_sums(Job *job)
{
    if (!skein_table_allocate_zeros(&job->sums))
        return false;
    if (job->device.gpu)
        return skein_job_run_on_gpu(job) && !job->lacks_memory;
    skein_job_run_on_cpu(job);
    return !job->lacks_memory;
}

static bool run_job(Job *job)
{
    bool tries_mutual = may_be_mutual(job), tries_culling = may_cull(job);
    bool packs_sources = tries_culling || (tries_mutual && !job->device.gpu);
    Keys keys;

    if ((!packs_sources && !suits_slices(job)) || !skein_job_pack(job, SKEIN_ROWS) ||
        (packs_sources && !skein_job_pack(job, SKEIN_SOURCES)))
        return false;
    if (packs_sources && tries_mutual)
        skein_job_join_sides(job);
    job->reads_arrays = job->loop->iterations < FEW_ROWS && job->code->add_unpacked;
    job->culls = tries_culling && skein_job_choose_keys(&keys, job);
    if (!job->culls)
        return (job->is_mutual ? !job->device.gpu : suits_slices(job)) && take_sums(job);
    uint32_t *order = sort_sides(job, &keys);
    bool done = order && take_sums(job) && skein_table_reorder(&job->sums, job, order, true);

    free(order);
    return done;
}

static Table empty_table(const SkeinLoop *loop, bool of_sums, int64_t count)
{
    const SkeinPairs *pairs = loop->pairs;

    return (Table){of_sums ? pairs->sums : pairs->columns,
                   of_sums ? pairs->sum_count : pairs->column_count,
                   __builtin_ctz(SKEIN_LINE_BYTES / loop->lane_bytes), count, NULL};
}

bool skein_pairs_may_pay(const SkeinLoop *loop)
{
    return loop->pairs && (loop->trips >= LEAST_PACKED_SOURCES ||
                           (loop->trips >= LEAST_MUTUAL && loop->trips == loop->iterations));
}

PairSums skein_pairs_sum(const SkeinLoop *loop, const SkeinDevice *device)
{
    if (!skein_pairs_may_pay(loop))
        return (PairSums){0};
    Job job = {.loop = loop,
               .code = loop->pairs->code[device->width],
               .device = *device,
               .tile = SKEIN_LINE_BYTES / loop->lane_bytes,
               .lanes = lanes_of(loop, device),
               .sides = {empty_table(loop, false, loop->iterations),
                         empty_table(loop, false, loop->trips)},
               .sums = empty_table(loop, true, loop->iterations)};
    double affordable = loop->operations * (double)loop->iterations / (4 * CHUNK_OPERATIONS);

    job.device.threads = (int)fmax(1, fmin(device->threads, affordable));

    bool done = run_job(&job);

    for (int side = 0; side < (job.is_mutual ? 1 : 2); side++) {
        free(job.sides[side].cells);
        for (int level = 0; level < job.boxes[side].level_count; level++)
            free(job.boxes[side].levels[level]);
    }
    if (done)
        return (PairSums){job.sums.cells, job.device.threads, job.is_mutual && !device->gpu,
                          job.culls};
    free(job.sums.cells);
    return (PairSums){0};
}

static bool tile_is_finite(const Table *sums, int64_t first)
{
    bool is_finite = true;

    for (int s = 0; s < sums->column_count; s++) {
        auto number = sums->columns[s].number;
        const void *line = cell_at(sums, s, first);

        for (int n = 0; number.is_real && n < 1 << sums->tile_bits; n++)
            is_finite &= number.size == 8 ? isfinite(((const f64 *)line)[n])
                                          : isfinite(((const f32 *)line)[n]);
    }
    return is_finite;
}

int64_t skein_pairs_next_change(const SkeinLoop *loop, const char *cells, int64_t first,
                                int64_t end, bool is_finite)
{
    Table sums = empty_table(loop, true, loop->iterations);

    int64_t tile = 1 << sums.tile_bits;

    sums.cells = (char *)cells;
    for (; first < end; first++) {
        /* A whole tile at a time, since nearly all are finite. */
        while (is_finite && first % tile == 0 && first + tile < end && tile_is_finite(&sums, first))
            first += tile;

        bool all_finite = true;

        for (int s = 0; s < sums.column_count; s++)
            all_finite &= isfinite(number_at(&sums, s, first));
        if (all_finite != is_finite)
            break;
    }
    return first;
}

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

/* Tiles reach further than their pairs do, so little is skipped above this share. */
constexpr double MOST_KEPT = 0.4;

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
    job->culls = tries_culling && skein_job_choose_keys(&keys, job, MOST_KEPT);
    if (!job->culls)
        return (job->is_mutual ? !job->device.gpu : suits_slices(job)) && take_sums(job);
    return skein_job_sort(job, &keys) && take_sums(job) &&
           skein_table_reorder(&job->sums, job, job->orders[SKEIN_ROWS], true);
}

bool skein_pairs_may_pay(const SkeinLoop *loop)
{
    return loop->pairs && !loop->pairs->listed &&
           (loop->trips >= LEAST_PACKED_SOURCES ||
            (loop->trips >= LEAST_MUTUAL && loop->trips == loop->iterations));
}

PairSums skein_pairs_sum(const SkeinLoop *loop, const SkeinDevice *device)
{
    if (loop->pairs && loop->pairs->listed)
        return device->gpu ? (PairSums){0} : skein_pairs_list(loop, device);
    if (!skein_pairs_may_pay(loop))
        return (PairSums){0};
    Job job;
    PairSums sums = {0};

    skein_job_init(&job, loop, device, loop->trips);
    if (run_job(&job)) {
        sums = (PairSums){job.sums.cells, NULL, job.device.threads, job.is_mutual && !device->gpu,
                          job.culls};
        job.sums.cells = NULL;
    }
    skein_job_clear(&job);
    return sums;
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
    Table sums = skein_table_for(loop, true, loop->iterations);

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

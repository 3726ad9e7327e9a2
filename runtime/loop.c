/* Runs a loop compiled by goosecc. The iterations are cut into chunks by their number and the
 * thread count alone, and partial results are combined in chunk order, so a run can be repeated. */
#include "loop_gpu.h"

#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    CHUNK_GRAIN = 64,        /* iterations; a whole number of blocks at every width */
    CHUNKS_PER_THREAD = 16,  /* so that a slow thread holds up little */
    CHUNK_OPERATIONS = 50000 /* less than this does not pay for waking a thread */
};

typedef struct {
    const SkeinLoop *loop;
    SkeinChunk *chunk;
    int64_t chunk_size;
    SkeinPartial *partials;
} Launch;

/* One thread's speed, for judging whether a GPU is worth starting. */
static const double OPERATIONS_PER_SECOND = 4e10;

/* By target. The lock guards these and the GPUs. */
static struct {
    SkeinDevice device;
    bool is_open, automatic, tracing;
    double suitable_seconds; /* spent in loops that a GPU would have run faster */
} targets[SKEIN_TARGET_COUNT];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

_Noreturn static void stop(const SkeinLoop *loop, const char *reason)
{
    fprintf(stderr, "skein: %s:%d: %s\n", loop->file, loop->line, reason);
    exit(1);
}

static void trace(const SkeinLoop *loop, const char *how)
{
    if (targets[loop->target].tracing)
        fprintf(stderr, "skein: %s:%d: %s\n", loop->file, loop->line, how);
}

static SkeinDevice choose_device(const SkeinLoop *loop)
{
    static const char *const defaults[SKEIN_TARGET_COUNT] = {"cpu", "cuda", "opencl", "auto"};
    SkeinDevice *device = &targets[loop->target].device;
    SkeinMessage why;

    pthread_mutex_lock(&lock);
    if (!targets[loop->target].is_open) {
        if (skein_device_open(device, NULL, defaults[loop->target], &why) != SKEIN_OK)
            stop(loop, why.text);
        if (device->gpu && !loop->gpu)
            stop(loop, "SKEIN_DEVICE names a GPU, but this loop was built for the CPU only; build "
                       "it with --goose-arch all");
        targets[loop->target].automatic = device->may_take_gpu;
        targets[loop->target].is_open = true;
        targets[loop->target].tracing = getenv("SKEIN_TRACE") != NULL;
    }
    device->threads = omp_get_max_threads();
    if (device->may_take_gpu && loop->gpu && skein_loop_suits_gpu(loop, NULL)) {
        targets[loop->target].suitable_seconds +=
            loop->operations * (double)loop->iterations / OPERATIONS_PER_SECOND;
        skein_device_consider_gpu(device, targets[loop->target].suitable_seconds);
    }
    SkeinDevice chosen = *device;

    pthread_mutex_unlock(&lock);
    if (chosen.gpu && targets[loop->target].automatic && !skein_loop_suits_gpu(loop, chosen.gpu))
        chosen.gpu = NULL;
    return chosen;
}

static void run_chunk(void *context, int64_t index, int worker)
{
    const Launch *launch = context;
    const SkeinLoop *loop = launch->loop;
    int64_t first = index * launch->chunk_size, left = loop->iterations - first;

    (void)worker;
    launch->chunk(loop->captured, first,
                  first + (left < launch->chunk_size ? left : launch->chunk_size),
                  launch->partials + index * loop->result_count);
}

static void store_real(const SkeinResult *result, double value)
{
    bool add = result->combine == SKEIN_SUM;

    if (result->size == sizeof(float))
        *(float *)result->address = (float)(add ? *(float *)result->address + value : value);
    else
        *(double *)result->address = add ? *(double *)result->address + value : value;
}

/* Integers of every size are the low bytes of a uint64_t. */
static void store_integer(const SkeinResult *result, uint64_t value)
{
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the low bytes must come first");
    uint64_t total = 0;

    if (result->combine == SKEIN_SUM)
        memcpy(&total, result->address, result->size);
    total += value;
    memcpy(result->address, &total, result->size);
}

static int64_t choose_chunk_size(const SkeinLoop *loop, int threads)
{
    double affordable = (double)loop->iterations * loop->operations / CHUNK_OPERATIONS;
    int64_t chunks = (int64_t)threads * CHUNKS_PER_THREAD;

    if (threads == 1 || affordable < 2)
        return loop->iterations;
    if (affordable < (double)chunks)
        chunks = (int64_t)affordable;
    return ((loop->iterations - 1) / chunks / CHUNK_GRAIN + 1) * CHUNK_GRAIN;
}

/* False if there is no memory for it. */
static bool run_on_cpu(SkeinPartial *totals, const SkeinLoop *loop, SkeinDevice device)
{
    int64_t chunk_size = choose_chunk_size(loop, device.threads);
    int64_t chunks = (loop->iterations - 1) / chunk_size + 1;
    SkeinPartial *partials = calloc(chunks * loop->result_count + 1, sizeof *partials);

    if (!partials)
        return false;
    device.threads = chunks == 1 ? 1 : device.threads;
    if (targets[loop->target].tracing)
        trace(loop, skein_device_describe(&device).text);
    skein_launch(&device, run_chunk,
                 &(Launch){loop, loop->chunk[device.width], chunk_size, partials}, chunks);
    for (int64_t p = 0; p < chunks * loop->result_count; p++) {
        int64_t r = p % loop->result_count;

        totals[r] = skein_merge(totals[r], partials[p], loop->results[r].combine == SKEIN_SUM);
    }
    free(partials);
    return true;
}

static void run_on_gpu(SkeinPartial *totals, const SkeinLoop *loop, SkeinGpu *gpu)
{
    trace(loop, skein_gpu_info(gpu)->label);
    pthread_mutex_lock(&lock);
    skein_loop_run_on_gpu(totals, loop, gpu);
    if (skein_gpu_failure(gpu))
        stop(loop, skein_gpu_failure(gpu));
    pthread_mutex_unlock(&lock);
}

bool skein_loop_run(const SkeinLoop *loop)
{
    SkeinDevice device = choose_device(loop);
    SkeinPartial totals[loop->result_count + 1];

    if (!loop->counters_in_range ||
        !skein_footprints_independent(loop->footprints, loop->footprint_count)) {
        trace(loop, loop->counters_in_range ? "sequential: its arrays may overlap"
                                            : "sequential: a counter or index may wrap around");
        return false;
    }
    memset(totals, 0, sizeof totals);
    if (device.gpu)
        run_on_gpu(totals, loop, device.gpu);
    else if (!run_on_cpu(totals, loop, device))
        return false;
    for (int r = 0; r < loop->result_count; r++) {
        if (totals[r].assigned && loop->results[r].is_real)
            store_real(&loop->results[r], totals[r].real);
        else if (totals[r].assigned)
            store_integer(&loop->results[r], totals[r].integer);
    }
    return true;
}

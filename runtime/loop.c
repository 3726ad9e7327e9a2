/* Runs a loop compiled by goosecc. The iterations are cut into chunks by their number and the
 * thread count alone, and partial results are combined in chunk order, so a run can be repeated. */
#include <skein/loop.h>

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

static SkeinDevice program_device;
static bool tracing;

static void open_program_device(void)
{
    SkeinMessage why;

    tracing = getenv("SKEIN_TRACE") != NULL;

    if (skein_device_open(&program_device, NULL, "cpu", &why) != SKEIN_OK) {
        fprintf(stderr, "skein: %s\n", why.text);
        exit(1);
    }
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

/* Combines partials[0], partials[stride], ... into the user's variable. */
static void store_result(const SkeinResult *result, const SkeinPartial *partials, int stride,
                         int64_t chunks)
{
    SkeinPartial total = {.assigned = false};

    for (int64_t c = 0; c < chunks; c++) {
        const SkeinPartial *partial = &partials[c * stride];

        if (!partial->assigned)
            continue;
        if (result->combine == SKEIN_LAST || !total.assigned)
            total = *partial;
        else if (result->is_real)
            total.real += partial->real;
        else
            total.integer += partial->integer;
    }
    if (total.assigned && result->is_real)
        store_real(result, total.real);
    else if (total.assigned)
        store_integer(result, total.integer);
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

static bool decline(const SkeinLoop *loop, const char *reason)
{
    if (tracing)
        fprintf(stderr, "skein: %s:%d: sequential: %s\n", loop->file, loop->line, reason);
    return false;
}

bool skein_loop_run(const SkeinLoop *loop)
{
    static pthread_once_t opened = PTHREAD_ONCE_INIT;

    pthread_once(&opened, open_program_device);
    if (!loop->counters_in_range)
        return decline(loop, "a counter or index may wrap around");
    if (!skein_footprints_independent(loop->footprints, loop->footprint_count))
        return decline(loop, "its arrays may overlap");

    SkeinDevice device = {.width = program_device.width, .threads = omp_get_max_threads()};
    int64_t chunk_size = choose_chunk_size(loop, device.threads);
    int64_t chunks = (loop->iterations - 1) / chunk_size + 1;
    SkeinPartial *partials = calloc(chunks * loop->result_count + 1, sizeof *partials);

    if (!partials)
        return decline(loop, "out of memory");
    if (tracing)
        fprintf(stderr, "skein: %s:%d: %s, threads: %d\n", loop->file, loop->line,
                skein_width_name(device.width),
                chunks < device.threads ? (int)chunks : device.threads);
    skein_launch(&device, run_chunk,
                 &(Launch){loop, loop->chunk[device.width], chunk_size, partials}, chunks);
    for (int r = 0; r < loop->result_count; r++)
        store_result(&loop->results[r], partials + r, loop->result_count, chunks);
    free(partials);
    return true;
}

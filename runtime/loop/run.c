/* Runs a loop compiled by goosecc: checks it, chooses its device, and stores its results. */
#include "parts.h"

#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* One thread's speed, for judging whether a GPU is worth starting. */
constexpr double OPERATIONS_PER_SECOND = 4e10;

/* By target. The lock guards these and the GPUs. */
static struct {
    SkeinDevice device;
    _Atomic bool is_open;
    bool automatic, tracing;
    double suitable_seconds; /* spent in loops that a GPU would have run faster */
} targets[SKEIN_TARGET_COUNT];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

[[noreturn]] static void stop(const SkeinLoop *loop, const char *reason)
{
    fprintf(stderr, "skein: %s:%d: %s\n", loop->file, loop->line, reason);
    exit(1);
}

static void trace(const SkeinLoop *loop, const char *how)
{
    if (targets[loop->target].tracing)
        fprintf(stderr, "skein: %s:%d: %s\n", loop->file, loop->line, how);
}

static SkeinDevice open_device(const SkeinLoop *loop)
{
    static const char *const defaults[SKEIN_TARGET_COUNT] = {"cpu", "cuda", "opencl", "auto"};
    SkeinDevice *device = &targets[loop->target].device;
    SkeinMessage why;

    /* Only a device that may yet take a GPU ever changes. */
    bool locks = !targets[loop->target].is_open || targets[loop->target].automatic;

    if (locks)
        pthread_mutex_lock(&lock);
    if (!targets[loop->target].is_open) {
        if (skein_device_open(device, NULL, defaults[loop->target], &why) != SKEIN_OK)
            stop(loop, why.text);
        if (device->gpu && !loop->gpu)
            stop(loop, "SKEIN_DEVICE names a GPU, but this loop was built for the CPU only; build "
                       "it with --goose-arch all");
        targets[loop->target].automatic = device->may_take_gpu;
        targets[loop->target].tracing = getenv("SKEIN_TRACE") != NULL;
        targets[loop->target].is_open = true;
    }
    SkeinDevice opened = *device;

    if (locks)
        pthread_mutex_unlock(&lock);
    opened.threads = omp_get_max_threads();
    return opened;
}

/* For "auto": takes a GPU once the loops that suit one have repaid starting it. */
static void choose_gpu(SkeinDevice *device, const SkeinLoop *loop)
{
    if (!loop->gpu || (!device->gpu && !device->may_take_gpu) ||
        !skein_loop_suits_gpu(loop, device)) {
        device->gpu = NULL;
    } else if (!device->gpu) {
        pthread_mutex_lock(&lock);
        targets[loop->target].device.threads = device->threads;
        targets[loop->target].suitable_seconds +=
            loop->operations * (double)loop->iterations / OPERATIONS_PER_SECOND;
        skein_device_consider_gpu(&targets[loop->target].device,
                                  targets[loop->target].suitable_seconds);
        device->gpu = targets[loop->target].device.gpu;
        pthread_mutex_unlock(&lock);
        if (device->gpu && !skein_loop_suits_gpu(loop, device))
            device->gpu = NULL;
    }
}

static bool zero_run(void *context, const SkeinRun *run)
{
    const SkeinFootprint *f = &((const SkeinLoop *)context)->footprints[run->footprint];

    for (int64_t n = 0; f->zeroed && n < run->count; n++)
        memset((char *)(run->address + n * run->stride), 0, f->size);
    return true;
}

static void zero_results(const Survey *survey)
{
    bool any_irregular = false;

    for (int f = 0; f < survey->loop->footprint_count; f++) {
        const SkeinFootprint *footprint = &survey->footprints[f];

        any_irregular |= footprint->zeroed && footprint->irregular;
        if (footprint->zeroed && !footprint->irregular)
            skein_footprint_visit(footprint, f, zero_run, (void *)survey->loop);
    }
    if (any_irregular)
        skein_survey_visit(survey, zero_run, (void *)survey->loop);
}

/* The value that a result has before the loop. Integers are the low bytes of a u64. */
static SkeinPartial read_result(const SkeinResult *result)
{
    static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the low bytes must come first");
    SkeinPartial value = {.assigned = true};
    int spare = 64 - 8 * result->size;

    if (result->is_real) {
        value.real.high =
            result->size == sizeof(f32) ? *(f32 *)result->address : *(f64 *)result->address;
        value.key = value.real;
        return value;
    }
    memcpy(&value.integer, result->address, result->size);
    value.key = result->is_signed ? f128_from_i64((i64)(value.integer << spare) >> spare)
                                  : f128_from_u64(value.integer);
    return value;
}

static void write_result(const SkeinResult *result, const SkeinPartial *value)
{
    if (!result->is_real)
        memcpy(result->address, &value->integer, result->size);
    else if (result->size == sizeof(f32))
        *(f32 *)result->address = (f32)value->real.high;
    else
        *(f64 *)result->address = value->real.high;
}

/* All are merged before any is written, since one may be the key of another. */
static void store_results(const SkeinResult *results, int count, SkeinPartial *totals)
{
    for (int r = 0; r < count; r++) {
        const SkeinResult *result = &results[r];

        if (!totals[r].assigned || result->rule == SKEIN_LAST)
            continue;
        bool folds = result->rule < SKEIN_FOLD_COUNT;
        SkeinPartial value = read_result(folds ? result : &results[result->key]);

        value.assigned = skein_merge(&value, totals[r], result->rule) || folds;
        totals[r] = value;
    }
    for (int r = 0; r < count; r++)
        if (totals[r].assigned)
            write_result(&results[r], &totals[r]);
}

void skein_loop_repeat(const SkeinSplit *split, void *const *captured, int64_t iterations,
                       const SkeinResult *results, int result_count, const int64_t *shifts)
{
    SkeinPartial totals[result_count + 1];

    skein_split_run(split, captured, 0, iterations, totals, results, result_count, shifts);
    store_results(results, result_count, totals);
}

/* Runs all of the loop, or only takes its sums. */
static PairSums run_on_gpu(SkeinPartial *totals, const SkeinLoop *loop, const SkeinDevice *device)
{
    pthread_mutex_lock(&lock);

    PairSums sums = skein_pairs_sum(loop, device);

    if (!sums.cells && !skein_gpu_failure(device->gpu))
        skein_loop_run_on_gpu(totals, loop, device);
    if (skein_gpu_failure(device->gpu))
        stop(loop, skein_gpu_failure(device->gpu));
    pthread_mutex_unlock(&lock);
    return sums;
}

static void trace_run(const SkeinLoop *loop, const SkeinDevice *device, const PairSums *sums)
{
    if (targets[loop->target].tracing)
        fprintf(stderr, "skein: %s:%d: %s%s%s%s\n", loop->file, loop->line,
                skein_device_describe(device).text, sums->threads ? ", packed" : "",
                sums->were_mutual ? ", symmetric" : "", sums->were_culled ? ", culled" : "");
}

/* Whether nothing but its addresses and sizes decides how it runs, on any number of threads. */
static bool can_take_shortcut(const SkeinLoop *loop)
{
    for (int f = 0; f < loop->footprint_count; f++)
        if (loop->footprints[f].zeroed)
            return false;
    return !targets[loop->target].tracing &&
           loop->operations * (double)loop->iterations < 2 * CHUNK_OPERATIONS &&
           !skein_pairs_may_pay(loop);
}

bool skein_loop_run(const SkeinLoop *loop)
{
    SkeinDevice device = open_device(loop);
    SkeinPartial totals[loop->result_count + 1];
    SkeinFootprint footprints[loop->footprint_count + 1];
    Survey survey = {loop, &device, 0, loop->iterations, footprints, false};

    skein_survey_begin(&survey);
    zero_results(&survey);

    Verdict verdict = loop->memo ? loop->memo->verdict : LOOP_DEPENDENT;

    if (verdict == LOOP_DEPENDENT && loop->assumptions_hold)
        verdict = skein_judge(&survey);

    if (verdict == LOOP_DEPENDENT) {
        trace(loop, loop->assumptions_hold ? "sequential: its arrays may overlap"
                                           : "sequential: a counter or index may wrap around or "
                                             "pass its array's end, a divisor is "
                                             "subnormal, rsqrt is defined in another file, or "
                                             "--goose-strict keeps a sum in order");
        return false;
    }
    memset(totals, 0, sizeof totals);
    if (targets[loop->target].automatic)
        choose_gpu(&device, loop);

    PairSums sums = device.gpu ? run_on_gpu(totals, loop, &device) : skein_pairs_sum(loop, &device);

    if (!device.gpu || sums.cells) {
        int threads = skein_loop_run_on_cpu(totals, &survey, verdict, &sums);

        skein_pairs_clear(&sums);
        if (threads == 0)
            return false;
        device.threads = threads > sums.threads ? threads : sums.threads;
    }
    if (loop->memo && !loop->inspector)
        *loop->memo = (SkeinMemo){verdict, !device.gpu && can_take_shortcut(loop)
                                               ? skein_split_iterations(loop, &device)
                                               : (SkeinSplit){}};
    trace_run(loop, &device, &sums);
    store_results(loop->results, loop->result_count, totals);
    return true;
}

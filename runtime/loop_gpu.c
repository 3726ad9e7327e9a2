/* Runs a loop on a GPU: in stages that fit its memory, each in launches that are short enough for a
 * display's watchdog. Stores come back packed, and the host writes only the elements that the loop
 * did. */
#include "loop_gpu.h"

#include <stdlib.h>
#include <string.h>

extern const char skein_loop_kernel_text[];

/* Tenths of a second on a GPU with slow doubles, and a few milliseconds on a fast one. */
static const double LAUNCH_OPERATIONS = 3e10;
/* Fewer than this for each byte sent, and the CPU is done before the data has arrived. */
static const double OPERATIONS_PER_BYTE = 100;
static const double MAX_OUTPUT_BYTES = 1 << 28;
/* The rest is for the slices and partials. */
static const double STAGE_SHARE = 0.7, SLICES_SHARE = 0.25;
enum {
    GROUPS_PER_UNIT = 16,
    LEAST_SLICE_TRIPS = 2 * GROUP_SIZE,
    OUTPUT_BYTES = sizeof(SkeinWord) + 1
};

/* Kept between calls, and shared by all loops. */
typedef struct {
    SkeinGpu *gpu;
    SkeinMemory mirror, parameters, outputs, slices, partials;
    void *host;
    size_t host_size;
} Workspace;

static Workspace work;

static void release_buffers(void)
{
    SkeinMemory *buffers[] = {&work.mirror, &work.parameters, &work.outputs, &work.slices,
                              &work.partials};

    for (size_t b = 0; work.gpu && b < sizeof buffers / sizeof(SkeinMemory *); b++)
        skein_gpu_release(work.gpu, buffers[b]);
}

/* NULL on failure. */
static void *read_back(SkeinMemory memory, size_t bytes)
{
    if (bytes >= work.host_size) {
        free(work.host);
        work.host = malloc(bytes + 1);
        work.host_size = work.host ? bytes + 1 : 0;
    }
    if (!work.host)
        skein_gpu_fail_for_memory(work.gpu, (double)bytes);
    skein_gpu_read(work.gpu, work.host, memory, 0, bytes);
    return skein_gpu_failure(work.gpu) ? NULL : work.host;
}

static double output_bytes(const SkeinLoop *loop, int64_t count)
{
    return (double)count * loop->gpu->store_count * OUTPUT_BYTES;
}

static double stage_bytes(const SkeinLoop *loop, int64_t first, int64_t count)
{
    return skein_mirror_bytes(loop, first, count) + output_bytes(loop, count);
}

static double stage_room(const SkeinGpu *gpu)
{
    return fmin(STAGE_SHARE * skein_gpu_info(gpu)->memory, skein_gpu_info(gpu)->largest_buffer);
}

bool skein_loop_suits_gpu(const SkeinLoop *loop, const SkeinGpu *gpu)
{
    /* A launch and its transfers take about as long as this on a CPU. */
    const double least_operations = 2e7;
    double operations = loop->operations * (double)loop->iterations;

    return operations > least_operations &&
           operations > OPERATIONS_PER_BYTE * stage_bytes(loop, 0, loop->iterations) &&
           (!gpu || stage_bytes(loop, 0, 1) <= stage_room(gpu));
}

static int64_t divide_up(int64_t a, int64_t b)
{
    return (a + b - 1) / b;
}

static void launch(const SkeinLoop *loop, SkeinStep step, u32 slices)
{
    SKEIN_LAUNCH(work.gpu, loop->gpu->kernel, (u64)step.groups * slices * GROUP_SIZE,
                 SKEIN_BUFFER(work.mirror), SKEIN_BUFFER(work.parameters),
                 SKEIN_BUFFER(work.outputs), SKEIN_BUFFER(work.slices), SKEIN_BUFFER(work.partials),
                 SKEIN_VALUE(step));
}

/* As many as fill the device or keep launches short, as far as the trips and the memory go. */
static u32 choose_slices(const SkeinLoop *loop, const SkeinStep *step, double enough_groups,
                         double launches)
{
    double slice_bytes =
        (double)(step->end - step->first) * loop->gpu->sliced_sums * sizeof(SkeinWord);
    double room = fmin(SLICES_SHARE * skein_gpu_info(work.gpu)->memory, MAX_OUTPUT_BYTES);

    if (loop->gpu->sliced_sums == 0)
        return 1;
    return (u32)fmax(
        1, fmin(floor(enough_groups / step->groups) * launches,
                fmin((double)loop->sliced_trips / LEAST_SLICE_TRIPS, room / slice_bytes)));
}

static void run_step(SkeinPartial *totals, const SkeinLoop *loop, SkeinStep step)
{
    int64_t count = step.end - step.first, block = (int64_t)GROUP_SIZE * loop->gpu->copies;
    int64_t enough_groups = (int64_t)GROUPS_PER_UNIT * skein_gpu_info(work.gpu)->compute_units;
    double launches =
        ceil((double)(divide_up(count, block) * block) * loop->operations / LAUNCH_OPERATIONS);

    step.span = divide_up(divide_up(count, block), enough_groups) * block;
    step.groups = (u32)divide_up(count, step.span);
    step.slices = choose_slices(loop, &step, (double)enough_groups, launches);

    size_t partial_bytes = (size_t)step.groups * loop->result_count * sizeof(SkeinPartial);

    skein_gpu_reserve(work.gpu, &work.partials, partial_bytes);
    skein_gpu_reserve(
        work.gpu, &work.slices,
        step.slices > 1 ? count * step.slices * loop->gpu->sliced_sums * sizeof(SkeinWord) : 0);
    if (step.slices > 1) {
        u32 at_once = (u32)ceil(step.slices / launches);

        step.phase = SKEIN_SUM_SLICES;
        step.slice_trips = divide_up(loop->sliced_trips, step.slices);
        for (; step.first_slice < step.slices; step.first_slice += at_once)
            launch(loop, step,
                   step.slices - step.first_slice < at_once ? step.slices - step.first_slice
                                                            : at_once);
        step.phase = SKEIN_ADD_SLICES;
    }
    launch(loop, step, 1);

    const SkeinPartial *partials = read_back(work.partials, partial_bytes);

    for (size_t p = 0; partials && p < (size_t)step.groups * loop->result_count; p++) {
        size_t r = p % loop->result_count;

        totals[r] = skein_merge(totals[r], partials[p], loop->results[r].combine == SKEIN_SUM);
    }
}

/* The loop's stores are its first footprints. */
static void make_stores(const SkeinLoop *loop, const SkeinStep *step)
{
    const SkeinWord *words = read_back(work.outputs, (size_t)output_bytes(loop, step->stage_count));

    for (int s = 0; words && s < loop->gpu->store_count; s++) {
        const SkeinFootprint *store = &loop->footprints[s];
        const uint8_t *written =
            (const uint8_t *)(words + loop->gpu->store_count * step->stage_count);

        for (int64_t n = step->stage_first; n < step->stage_first + step->stage_count; n++)
            if (written[skein_output_index(step, s, n)])
                memcpy((char *)(store->origin + store->stride[0] * n),
                       &words[skein_output_index(step, s, n)], store->size);
    }
}

static void run_stage(SkeinPartial *totals, const SkeinLoop *loop, int64_t first, int64_t count)
{
    SkeinWord parameters[loop->footprint_count + loop->parameter_count + 1];
    SkeinStep step = {.stage_first = first, .stage_count = count, .end = first};
    double block = GROUP_SIZE * loop->gpu->copies;
    /* Without slices, fewer blocks than compute units would only make as long a launch do less. */
    double least_blocks = loop->gpu->sliced_sums ? 1 : skein_gpu_info(work.gpu)->compute_units;
    int64_t at_once =
        (int64_t)(fmax(least_blocks, floor(LAUNCH_OPERATIONS / loop->operations / block)) * block);

    /* What earlier loops left may be in the way. */
    if (fmax((double)work.mirror.size, skein_mirror_bytes(loop, first, count)) +
            fmax((double)work.outputs.size, output_bytes(loop, count)) >
        stage_room(work.gpu))
        release_buffers();
    memset(parameters, 0, sizeof parameters);
    memcpy(parameters + loop->footprint_count, loop->parameters,
           loop->parameter_count * sizeof(SkeinWord));
    skein_mirror_upload(work.gpu, &work.mirror, parameters, loop, first, count);
    skein_gpu_upload(work.gpu, &work.parameters, parameters, sizeof parameters);
    skein_gpu_reserve(work.gpu, &work.outputs, (size_t)output_bytes(loop, count));
    while (step.end < first + count && !skein_gpu_failure(work.gpu)) {
        step.first = step.end;
        step.end = first + count - step.first < at_once ? first + count : step.first + at_once;
        run_step(totals, loop, step);
    }
    make_stores(loop, &step);
}

void skein_loop_run_on_gpu(SkeinPartial *totals, const SkeinLoop *loop, SkeinGpu *gpu)
{
    SkeinLoopKernel *code = loop->gpu;

    if (work.gpu != gpu)
        release_buffers();
    work.gpu = gpu;
    if (!code->kernel)
        skein_gpu_build(gpu, &code->kernel, (const char *[]){"marked_loop", NULL},
                        (SkeinSource){{skein_loop_kernel_text, code->source}, true});
    for (int64_t first = 0, count; first < loop->iterations && !skein_gpu_failure(gpu);
         first += count) {
        count = loop->iterations - first;
        while (count > 1 && (stage_bytes(loop, first, count) > stage_room(gpu) ||
                             output_bytes(loop, count) > MAX_OUTPUT_BYTES))
            count = divide_up(count, 2);
        if (stage_bytes(loop, first, count) > stage_room(gpu))
            skein_gpu_fail_for_memory(gpu, stage_bytes(loop, first, count) / STAGE_SHARE);
        else
            run_stage(totals, loop, first, count);
    }
}

/* Runs a loop on a GPU: in stages that fit its memory, each in launches that are short enough for a
 * display's watchdog. The host takes back only the elements that the kernel changed. */
#include "parts.h"

#include <stdlib.h>
#include <string.h>

extern const char skein_loop_kernel_text[], skein_quadruple_text[];

/* Fewer than this for each byte sent, and the CPU is done before the data has arrived. */
constexpr double OPERATIONS_PER_BYTE = 100;
constexpr double MAX_STAGE_OUTPUT = 1 << 28;
/* The rest is for the slices and partials. */
constexpr double STAGE_SHARE = 0.7;
constexpr double SLICES_SHARE = 0.25;
enum { GROUPS_PER_UNIT = 16, LEAST_SLICE_TRIPS = 2 * GROUP_SIZE, MAX_GROUPS = 1 << 14 };

/* Kept between calls, and shared by all loops. */
typedef struct {
    SkeinGpu *gpu;
    SkeinMemory mirror, marks, segments, parameters, slices, partials;
    char *host;
    size_t host_size;
} Workspace;

static Workspace work;

void skein_loop_release_gpu_memory(void)
{
    SkeinMemory *buffers[] = {&work.mirror,     &work.marks,  &work.segments,
                              &work.parameters, &work.slices, &work.partials};

    for (size_t b = 0; work.gpu && b < sizeof buffers / sizeof(SkeinMemory *); b++)
        skein_gpu_release(work.gpu, buffers[b]);
}

/* NULL on failure. */
static void *host_buffer(size_t bytes)
{
    if (bytes >= work.host_size) {
        free(work.host);
        work.host = malloc(bytes + 1);
        work.host_size = work.host ? bytes + 1 : 0;
    }
    if (!work.host)
        skein_gpu_fail_for_memory(work.gpu, (double)bytes);
    return work.host;
}

static double stage_bytes(const Mirror *mirror)
{
    return mirror->bytes + mirror->written_bytes;
}

static double stage_room(const SkeinGpu *gpu)
{
    return fmin(STAGE_SHARE * skein_gpu_info(gpu)->memory, skein_gpu_info(gpu)->largest_buffer);
}

static double bytes_for(const SkeinLoop *loop, const SkeinDevice *device, int64_t iterations)
{
    SkeinFootprint footprints[loop->footprint_count + 1];
    Mirror mirror;

    skein_mirror_plan(&mirror, &(Survey){loop, device, 0, iterations, footprints, false});
    free(mirror.pieces);
    return stage_bytes(&mirror);
}

bool skein_loop_suits_gpu(const SkeinLoop *loop, const SkeinDevice *device)
{
    /* A launch and its transfers take about as long as this on a CPU. */
    const double least_operations = 2e7;
    double operations = loop->operations * (double)loop->iterations;

    return operations > least_operations &&
           operations > OPERATIONS_PER_BYTE * bytes_for(loop, device, loop->iterations) &&
           (!device->gpu || bytes_for(loop, device, 1) <= stage_room(device->gpu));
}

static void launch(const SkeinLoop *loop, SkeinStep step, u32 slices)
{
    SKEIN_LAUNCH(work.gpu, loop->gpu->kernel, (u64)step.groups * slices * GROUP_SIZE,
                 SKEIN_BUFFER(work.mirror), SKEIN_BUFFER(work.marks), SKEIN_BUFFER(work.segments),
                 SKEIN_BUFFER(work.parameters), SKEIN_BUFFER(work.slices),
                 SKEIN_BUFFER(work.partials), SKEIN_VALUE(step));
}

/* As many as fill the device or keep launches short, as far as the trips and the memory go. */
static u32 choose_slices(const SkeinLoop *loop, const SkeinStep *step, double enough_groups,
                         double launches)
{
    double slice_bytes =
        (double)(step->end - step->first) * loop->gpu->sliced_sums * sizeof(SkeinWord);
    double room = fmin(SLICES_SHARE * skein_gpu_info(work.gpu)->memory, MAX_STAGE_OUTPUT);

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

    step.groups = (u32)divide_up(count, block);
    step.slices = choose_slices(loop, &step, (double)enough_groups, launches);

    size_t partial_count = (size_t)step.groups * loop->gpu->copies * loop->result_count;

    skein_gpu_reserve(work.gpu, &work.partials, partial_count * sizeof(SkeinPartial));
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

    SkeinPartial *partials = host_buffer(partial_count * sizeof *partials);

    skein_gpu_read(work.gpu, partials, work.partials, 0, partial_count * sizeof *partials);
    for (size_t p = 0; !skein_gpu_failure(work.gpu) && p < partial_count; p++)
        skein_merge(&totals[p % loop->result_count], partials[p],
                    loop->results[p % loop->result_count].rule);
}

static void send_stage(const Survey *survey, const Mirror *mirror)
{
    const SkeinLoop *loop = survey->loop;
    SkeinWord parameters[loop->footprint_count + loop->parameter_count + 1];
    SkeinSegment *segments = host_buffer(mirror->count * sizeof *segments);

    /* What earlier loops left may be in the way. */
    if (fmax((double)work.mirror.size, mirror->bytes) +
            fmax((double)work.marks.size, mirror->written_bytes) >
        stage_room(work.gpu))
        skein_loop_release_gpu_memory();
    memset(parameters, 0, sizeof parameters);
    for (int f = 0; f < loop->footprint_count; f++)
        parameters[f].as_i64 =
            skein_pieces_shift(mirror->pieces, mirror->count, &survey->footprints[f]);
    memcpy(parameters + loop->footprint_count, loop->parameters,
           loop->parameter_count * sizeof(SkeinWord));
    for (size_t p = 0; segments && p < mirror->count; p++)
        segments[p] = (SkeinSegment){(i64)mirror->pieces[p].range.low, mirror->pieces[p].shift};
    skein_gpu_upload(work.gpu, &work.segments, segments, mirror->count * sizeof *segments);
    skein_gpu_upload(work.gpu, &work.parameters, parameters, sizeof parameters);
    skein_gpu_reserve(work.gpu, &work.mirror, (size_t)mirror->bytes);
    skein_gpu_reserve(work.gpu, &work.marks, (size_t)mirror->written_bytes);
    skein_gpu_zero(work.gpu,
                   (SkeinMemory){work.marks.handle, (size_t)fmax(mirror->written_bytes, 1)});
    skein_mirror_upload(mirror, work.gpu, work.mirror);
}

static void run_stage(SkeinPartial *totals, const Survey *survey, const Mirror *mirror)
{
    const SkeinLoop *loop = survey->loop;
    SkeinStep step = {.end = survey->first, .segments = (u32)mirror->count};
    int64_t end = survey->first + survey->count;
    double block = GROUP_SIZE * loop->gpu->copies;
    /* Without slices, fewer blocks than compute units would only make as long a launch do less. */
    double least_blocks = loop->gpu->sliced_sums ? 1 : skein_gpu_info(work.gpu)->compute_units;
    double blocks = fmin(MAX_GROUPS, floor(LAUNCH_OPERATIONS / loop->operations / block));
    int64_t at_once = (int64_t)(fmax(least_blocks, blocks) * block);
    size_t written = (size_t)mirror->written_bytes;

    send_stage(survey, mirror);
    while (step.end < end && !skein_gpu_failure(work.gpu)) {
        step.first = step.end;
        step.end = end - step.first < at_once ? end : step.first + at_once;
        run_step(totals, loop, step);
    }
    char *output = host_buffer(2 * written);

    if (!output)
        return;
    skein_gpu_read(work.gpu, output, work.mirror, 0, written);
    skein_gpu_read(work.gpu, output + written, work.marks, 0, written);
    if (!skein_gpu_failure(work.gpu))
        skein_mirror_write_back(mirror, output, output + written);
}

/* Halves the stage until it fits, or no longer shrinks towards a modest output. */
static bool plan_stage(Mirror *mirror, Survey *survey)
{
    for (double last_written = INFINITY;; survey->count = divide_up(survey->count, 2)) {
        skein_mirror_plan(mirror, survey);

        bool fits = stage_bytes(mirror) <= stage_room(work.gpu);

        if (survey->count == 1 || (fits && (mirror->written_bytes <= MAX_STAGE_OUTPUT ||
                                            mirror->written_bytes > 0.75 * last_written)))
            return fits;
        last_written = mirror->written_bytes;
        free(mirror->pieces);
    }
}

void skein_loop_run_on_gpu(SkeinPartial *totals, const SkeinLoop *loop, const SkeinDevice *device)
{
    SkeinLoopKernel *code = loop->gpu;
    SkeinFootprint footprints[loop->footprint_count + 1];
    Survey stage = {loop, device, 0, loop->iterations, footprints, false};

    if (work.gpu != device->gpu)
        skein_loop_release_gpu_memory();
    work.gpu = device->gpu;
    if (!code->kernel)
        skein_gpu_build(
            work.gpu, &code->kernel, (const char *[]){"marked_loop", NULL},
            (SkeinSource){{skein_loop_kernel_text, code->is_quadruple ? skein_quadruple_text : "",
                           code->source},
                          !code->is_strict});
    for (; stage.first < loop->iterations && !skein_gpu_failure(work.gpu);
         stage.first += stage.count) {
        int64_t left = loop->iterations - stage.first;
        Mirror mirror;

        stage.count = stage.count < left / 2 ? 2 * stage.count : left;
        if (plan_stage(&mirror, &stage))
            run_stage(totals, &stage, &mirror);
        else
            skein_gpu_fail_for_memory(work.gpu, stage_bytes(&mirror) / STAGE_SHARE);
        free(mirror.pieces);
    }
}

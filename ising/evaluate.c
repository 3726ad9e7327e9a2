#include "ising/evaluate.h"

#include "common/progress.h"
#include "ising/evaluate_lanes.h"

#include <math.h>

typedef struct {
    LaneKernel kernel;
    const Program *program;
    Field *fields;
    Job job;
    int64_t items, items_per_field;
    void **workspaces; /* by worker */
    Progress progress;
} Evaluation;

static LaneKernel kernel_for(const SkeinDevice *device)
{
    const LaneKernel kernels[] = {SKEIN_ALL_WIDTHS(lane_kernel)};

    return kernels[device->width];
}

double evaluate_thread_bytes(const SkeinDevice *device, int width)
{
    return ldexp((double)kernel_for(device).residue_bytes, width);
}

static void evaluate_item(void *context, int64_t item, int worker)
{
    Evaluation *run = context;
    Field *field = &run->fields[item / run->items_per_field];
    Job job = run->job;

    job.prime = field->prime;
    run->kernel.run(field, run->workspaces[worker], run->program, job,
                    (u32)(item % run->items_per_field) * run->kernel.points);
    if (worker == 0)
        progress_update(&run->progress, (double)item / (double)run->items);
}

bool evaluate(Field *fields, const Grid *grid, const Program *program, const SkeinDevice *device,
              GError **error)
{
    g_autoptr(GPtrArray) workspaces = g_ptr_array_new_with_free_func(skein_buffer_free);
    Evaluation run = {.kernel = kernel_for(device),
                      .program = program,
                      .fields = fields,
                      .job = program_job(program, grid)};
    size_t bytes = (((size_t)1 << program->width) + (size_t)2 * run.job.factor_count) *
                   run.kernel.residue_bytes;

    for (int worker = 0; worker < device->threads; worker++) {
        void *workspace = skein_buffer_new(bytes);

        if (!workspace)
            return fail(error, "out of memory: each thread needs %zu MB", bytes >> 20);
        g_ptr_array_add(workspaces, workspace);
    }
    run.workspaces = workspaces->pdata;
    run.items_per_field = (run.job.point_count - 1) / run.kernel.points + 1;
    run.items = run.items_per_field * grid->prime_count;
    progress_start(&run.progress);
    skein_launch(device, evaluate_item, &run, run.items);
    progress_finish(&run.progress);
    return true;
}

/* Runs the kernels of ising/kernels/device.h, in rounds of as many points as fit. */
#include "ising/evaluate.h"

#include "common/progress.h"

extern const char ising_kernel_text[];

/* A launch reads and writes a round's arrays once, so this bounds its time as well. */
static const double ROUND_BYTES = 1 << 30;
enum { RESIDUE_BYTES = 8, FACTOR_BYTES = 16 };
/* A work item keeps 2^3 or more turns of its loop, to repay loading its factors. */
enum { UNSLICED_BITS = 3, ITEMS_PER_UNIT = 8192 };

enum { BEGIN, PASS, FINISH, KERNELS };
enum { STATE, FACTORS, CHOICES, EXPONENTS, X_POWERS, Y_POWERS, VALUES, BUFFERS };

typedef struct {
    SkeinGpu *gpu;
    const Program *program;
    SkeinKernel *kernels[KERNELS];
    SkeinMemory buffers[BUFFERS];
    Job job;
} Evaluation;

typedef struct {
    double fixed, per_point;
} Demand;

static Demand demand(const Grid *grid, int width, double choices, double factors)
{
    return (Demand){choices * sizeof(u32) +
                        (double)(grid->x_order * (grid->rows + 1) + grid->y_order) * sizeof(u64),
                    ldexp(RESIDUE_BYTES, width) + factors * FACTOR_BYTES};
}

static double points_that_fit(const SkeinGpu *gpu, Demand need)
{
    const SkeinGpuInfo *info = skein_gpu_info(gpu);

    return floor(fmin(info->memory - need.fixed, info->largest_buffer) / need.per_point);
}

bool evaluate_fits_gpu(const SkeinGpu *gpu, const Grid *grid, const Sweep *sweep)
{
    /* Fused passes list up to four times the choices. */
    Demand need =
        demand(grid, sweep->width, 4 * program_choice_count(sweep), (double)grid->x_order);

    return points_that_fit(gpu, need) >= 1;
}

static void launch_pass(const Evaluation *run, Pass pass, u32 count)
{
    u64 items = count, enough = (u64)skein_gpu_info(run->gpu)->compute_units * ITEMS_PER_UNIT;
    u32 sliced = 0;

    /* Low bits first, so that neighbouring work items touch neighbouring memory. */
    for (; items < enough && __builtin_popcount(pass.others) > UNSLICED_BITS; items *= 2) {
        sliced |= pass.others & -pass.others;
        pass.others &= ~sliced;
    }
    SKEIN_LAUNCH(run->gpu, run->kernels[PASS], items, SKEIN_BUFFER(run->buffers[STATE]),
                 SKEIN_BUFFER(run->buffers[FACTORS]), SKEIN_BUFFER(run->buffers[CHOICES]),
                 SKEIN_VALUE(run->job), SKEIN_VALUE(pass), SKEIN_VALUE(sliced), SKEIN_VALUE(count));
}

static void run_round(const Evaluation *run, u64 *values, u32 first, u32 count)
{
    const SkeinMemory *buffers = run->buffers;

    SKEIN_LAUNCH(run->gpu, run->kernels[BEGIN], count, SKEIN_BUFFER(buffers[STATE]),
                 SKEIN_BUFFER(buffers[FACTORS]), SKEIN_BUFFER(buffers[EXPONENTS]),
                 SKEIN_BUFFER(buffers[X_POWERS]), SKEIN_BUFFER(buffers[Y_POWERS]),
                 SKEIN_VALUE(run->job), SKEIN_VALUE(first), SKEIN_VALUE(count));
    for (u32 p = 0; p < run->job.pass_count; p++)
        launch_pass(run, g_array_index(run->program->passes, Pass, p), count);
    SKEIN_LAUNCH(run->gpu, run->kernels[FINISH], count, SKEIN_BUFFER(buffers[VALUES]),
                 SKEIN_BUFFER(buffers[STATE]), SKEIN_VALUE(run->job), SKEIN_VALUE(first),
                 SKEIN_VALUE(count));
    skein_gpu_read(run->gpu, values + first, buffers[VALUES], first * sizeof(u64),
                   count * sizeof(u64));
}

bool evaluate_on_gpu(Field *fields, const Grid *grid, const Program *program, SkeinGpu *gpu,
                     GError **error)
{
    Evaluation run = {.gpu = gpu, .program = program, .job = program_job(program, grid)};
    Demand need = demand(grid, program->width, program->choices->len, program->exponents->len);
    SkeinMemory *buffers = run.buffers;
    u32 points = run.job.point_count;
    u32 round =
        (u32)fmax(1, fmin(points, fmin(points_that_fit(gpu, need), ROUND_BYTES / need.per_point)));
    Progress progress;

    if (points_that_fit(gpu, need) < 1)
        skein_gpu_fail_for_memory(gpu, need.fixed + need.per_point);
    skein_gpu_build(gpu, run.kernels,
                    (const char *[]){"ising_begin", "ising_pass", "ising_finish", NULL},
                    (SkeinSource){.parts = {ising_kernel_text}});
    skein_gpu_reserve(gpu, &buffers[STATE], (size_t)round * RESIDUE_BYTES << program->width);
    skein_gpu_reserve(gpu, &buffers[FACTORS], (size_t)round * FACTOR_BYTES * run.job.factor_count);
    skein_gpu_reserve(gpu, &buffers[VALUES], points * sizeof(u64));
    skein_gpu_upload(gpu, &buffers[CHOICES], program->choices->data,
                     program->choices->len * sizeof(u32));
    skein_gpu_upload(gpu, &buffers[EXPONENTS], program->exponents->data,
                     program->exponents->len * sizeof(u32));
    progress_start(&progress);
    for (int f = 0; f < grid->prime_count; f++) {
        run.job.prime = fields[f].prime;
        skein_gpu_upload(gpu, &buffers[X_POWERS], fields[f].x_powers, grid->x_order * sizeof(u64));
        skein_gpu_upload(gpu, &buffers[Y_POWERS], fields[f].y_powers, grid->y_order * sizeof(u64));
        for (u32 first = 0; first < points && !skein_gpu_failure(gpu); first += round) {
            progress_update(&progress, (f + (double)first / points) / grid->prime_count);
            run_round(&run, fields[f].values, first, MIN(round, points - first));
        }
    }
    progress_finish(&progress);
    for (int b = 0; b < BUFFERS; b++)
        skein_gpu_release(gpu, &buffers[b]);
    return check_gpu(gpu, error);
}

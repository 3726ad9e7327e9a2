/* Runs the kernels of ising/kernels/device.h, in rounds of as many points as fit. */
#include "ising/count/evaluate.h"

extern const char ising_kernel_text[];

/* A launch reads and writes a round's arrays once, so this bounds its time as well. */
constexpr double ROUND_BYTES = 1 << 30;
enum { RESIDUE_BYTES = 8, FACTOR_BYTES = 16 };
/* A work item keeps 2^3 or more turns of its loop, to repay loading its factors. */
enum { UNSLICED_BITS = 3, ITEMS_PER_UNIT = 8192 };

enum { BEGIN, PASS, KERNELS };
enum { ARRAY, FACTORS, CODE, RECIPES, POINTS, BUFFERS };

typedef struct {
    SkeinGpu *gpu;
    const Program *program;
    Field *field;
    SkeinKernel *kernels[KERNELS];
    SkeinMemory buffers[BUFFERS];
} Evaluation;

static double fixed_bytes(const Program *program)
{
    return (double)(program->code->len * sizeof(u32) + program->recipes->len * sizeof(Recipe));
}

static double point_bytes(const Program *program)
{
    return (double)(program->addresses + COORDINATES) * RESIDUE_BYTES +
           (double)program->recipes->len * FACTOR_BYTES;
}

static double points_that_fit(const SkeinGpu *gpu, const Program *program)
{
    const SkeinGpuInfo *info = skein_gpu_info(gpu);

    return floor(fmin(info->memory - fixed_bytes(program), info->largest_buffer) /
                 point_bytes(program));
}

bool evaluate_fits_gpu(const SkeinGpu *gpu, const Program *program)
{
    return points_that_fit(gpu, program) >= 1;
}

static void launch_pass(const Evaluation *run, Pass pass, u32 count)
{
    u64 items = count, enough = (u64)skein_gpu_info(run->gpu)->compute_units * ITEMS_PER_UNIT;
    u64 prime = run->field->modulus.n;
    u32 sliced = 0;

    /* Controls first, since each has factors of its own to load in any case. */
    for (; items < enough &&
           __builtin_popcount((pass.controls | pass.others) & ~sliced) > UNSLICED_BITS;
         items *= 2) {
        u32 left = (pass.controls & ~sliced ? pass.controls : pass.others) & ~sliced;

        sliced |= left & -left;
    }
    SKEIN_LAUNCH(run->gpu, run->kernels[PASS], items, SKEIN_BUFFER(run->buffers[ARRAY]),
                 SKEIN_BUFFER(run->buffers[FACTORS]), SKEIN_BUFFER(run->buffers[CODE]),
                 SKEIN_VALUE(prime), SKEIN_VALUE(pass), SKEIN_VALUE(sliced), SKEIN_VALUE(count));
}

static void run_round(Evaluation *run, int64_t first, u32 count)
{
    SkeinMemory *buffers = run->buffers;
    g_autofree u64 *coordinates = g_new(u64, (size_t)count * COORDINATES);
    u64 prime = run->field->modulus.n, *values = run->field->values + first;

    field_coordinates(coordinates, run->field, first, count);
    skein_gpu_upload(run->gpu, &buffers[POINTS], coordinates, count * sizeof(u64) * COORDINATES);
    SKEIN_LAUNCH(run->gpu, run->kernels[BEGIN], count, SKEIN_BUFFER(buffers[ARRAY]),
                 SKEIN_BUFFER(buffers[FACTORS]), SKEIN_BUFFER(buffers[POINTS]),
                 SKEIN_BUFFER(buffers[RECIPES]), SKEIN_VALUE(run->program->recipes->len),
                 SKEIN_VALUE(prime), SKEIN_VALUE(count));
    for (u32 p = 0; p < run->program->passes->len; p++)
        launch_pass(run, g_array_index(run->program->passes, Pass, p), count);
    skein_gpu_read(run->gpu, values, buffers[ARRAY], 0, count * sizeof(u64));
    for (u32 n = 0; n < count; n++)
        values[n] %= prime;
}

bool evaluate_on_gpu(Field *field, const Program *program, SkeinGpu *gpu, Meter *meter,
                     GError **error)
{
    Evaluation run = {.gpu = gpu, .program = program, .field = field};
    SkeinMemory *buffers = run.buffers;
    int64_t points = field_points(field);
    double room = fmin(points_that_fit(gpu, program), ROUND_BYTES / point_bytes(program));
    size_t round = (size_t)fmax(1, fmin((double)points, room));

    if (!evaluate_fits_gpu(gpu, program))
        skein_gpu_fail_for_memory(gpu, fixed_bytes(program) + point_bytes(program));
    skein_gpu_build(gpu, run.kernels, (const char *[]){"ising_begin", "ising_pass", NULL},
                    (SkeinSource){.parts = {ising_kernel_text}});
    skein_gpu_reserve(gpu, &buffers[ARRAY], round * RESIDUE_BYTES * program->addresses);
    skein_gpu_reserve(gpu, &buffers[FACTORS], round * FACTOR_BYTES * program->recipes->len);
    skein_gpu_upload(gpu, &buffers[CODE], program->code->data, program->code->len * sizeof(u32));
    skein_gpu_upload(gpu, &buffers[RECIPES], program->recipes->data,
                     program->recipes->len * sizeof(Recipe));
    for (int64_t first = 0; first < points && !skein_gpu_failure(gpu); first += (int64_t)round) {
        meter_update(meter, (double)first);
        run_round(&run, first, (u32)MIN((int64_t)round, points - first));
    }
    for (int b = 0; b < BUFFERS; b++)
        skein_gpu_release(gpu, &buffers[b]);
    return check_gpu(gpu, error);
}

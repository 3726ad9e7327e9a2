#include "ising/count/evaluate.h"

#include "ising/count/lane_kernel.h"
#include "ising/resources.h"

#include <math.h>
#include <string.h>

typedef struct {
    PointKernel kernel;
    const Program *program;
    Field *field;
    void **workspaces; /* by worker */
    Meter *meter;
} Evaluation;

static PointKernel kernel_for(const SkeinDevice *device)
{
    return (PointKernel[]){SKEIN_ALL_WIDTHS(point_kernel)}[device->width];
}

void meter_update(Meter *meter, double points)
{
    if (has_machine_alone())
        progress_update(&meter->progress, (meter->done + points) / meter->total);
}

double evaluate_element_bytes(const SkeinDevice *device)
{
    /* The bounds take a whole vector even where a residue does not. */
    return fmax((double)kernel_for(device).residue_bytes, 16);
}

double evaluate_thread_bytes(const SkeinDevice *device, const Program *program)
{
    return evaluate_element_bytes(device) * (double)program->addresses +
           (double)kernel_for(device).factor_bytes * program->recipes->len;
}

double evaluate_point_seconds(const SkeinDevice *device, const Program *program)
{
    constexpr double MEASURING_SECONDS = 0.05;
    PointKernel kernel = kernel_for(device);
    g_autoptr(GPtrArray) workspace = buffers_new(1, (size_t)evaluate_thread_bytes(device, program));
    u64 values[MOST_POINTS], coordinates[MOST_POINTS * COORDINATES];
    double start = wall_seconds(), points = 0;

    for (size_t n = 0; n < G_N_ELEMENTS(coordinates); n++)
        coordinates[n] = 0x9E3779B97F4A + n;
    for (; workspace && wall_seconds() - start < MEASURING_SECONDS; points += kernel.points)
        kernel.run(values, coordinates, LARGEST_PRIME, program, workspace->pdata[0]);
    return (wall_seconds() - start) / points;
}

static void evaluate_item(void *context, int64_t item, int worker)
{
    Evaluation *run = context;
    int64_t first = item * run->kernel.points;
    u64 values[MOST_POINTS], coordinates[MOST_POINTS * COORDINATES];

    field_coordinates(coordinates, run->field, first, run->kernel.points);
    run->kernel.run(values, coordinates, run->field->modulus.n, run->program,
                    run->workspaces[worker]);
    memcpy(run->field->values + first, values,
           MIN(run->kernel.points, field_points(run->field) - first) * sizeof *values);
    if (worker == 0)
        meter_update(run->meter, (double)first);
}

bool evaluate(Field *field, const Program *program, const SkeinDevice *device, Meter *meter,
              GError **error)
{
    size_t bytes = (size_t)evaluate_thread_bytes(device, program);
    g_autoptr(GPtrArray) workspaces = buffers_new(device->threads, bytes);

    if (!workspaces)
        return fail(error, "out of memory: each thread needs %zu MB", bytes >> 20);
    Evaluation run = {kernel_for(device), program, field, workspaces->pdata, meter};

    skein_launch(device, evaluate_item, &run, (field_points(field) - 1) / run.kernel.points + 1);
    return true;
}

/* Runs a plan. */
#include "ising/count/enumerate.h"
#include "ising/count/evaluate.h"
#include "ising/count/plan.h"
#include "ising/count/reconstruct.h"
#include "ising/resources.h"

/* A pivot is zero at about one point in 10^11, so a second attempt all but never fails. */
enum { MAX_ATTEMPTS = 4 };

static bool has_failed_point(const Field *field, const Program *program)
{
    for (int64_t n = 0; program->divides && n < field_points(field); n++)
        if (field->values[n] == 0)
            return true;
    return false;
}

static bool run_layer(Counts *counts, const Plan *plan, const Layer *layer, Meter *meter,
                      GError **error)
{
    const Program *program = &plan->program;

    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        g_auto(Field) field = {0};

        field_init(&field, &plan->grid, layer, attempt);
        if (!(plan->device.gpu ? evaluate_on_gpu(&field, program, plan->device.gpu, meter, error)
                               : evaluate(&field, program, &plan->device, meter, error)))
            return false;
        if (has_failed_point(&field, program))
            continue;
        u64 scale = power_of(2, program->twos, field.modulus);

        _nmod_vec_scalar_mul_nmod(field.values, field.values, field_points(&field),
                                  program->negates ? layer->prime - scale : scale, field.modulus);
        counts_refine(counts, layer, &field, &plan->device);
        meter->done += layer->points;
        return true;
    }
    return fail(error, "the Pfaffian keeps meeting a zero; this is a fault in Skein or in the "
                       "hardware");
}

static bool run_points(IsingTable *table, Plan *plan, GError **error)
{
    SkeinDevice *device = &plan->device;
    g_auto(Counts) counts;
    Meter meter = {.total = plan->grid.points};
    bool done = true;

    counts_init(&counts, &plan->grid);
    if (device->may_take_gpu) {
        skein_device_consider_gpu(device, plan->figures.seconds * device->threads);
        if (device->gpu && !evaluate_fits_gpu(device->gpu, &plan->program))
            device->gpu = NULL;
    }
    progress_start(&meter.progress);
    for (guint l = 0; done && l < plan->grid.layers->len; l++)
        done = run_layer(&counts, plan, LAYER(&plan->grid, l), &meter, error);
    progress_finish(&meter.progress);
    counts_to_table(table, &counts);
    return done;
}

IsingTable *ising_dos(const IsingInstance *instance, IsingJob job, SkeinDevice *device,
                      GError **error)
{
    g_autoptr(IsingTable) table = table_new(instance->spins, instance->decimals, job.energy_only);
    g_auto(Plan) plan = {0};

    if (!plan_init(&plan, instance, job, device_or_cpu(device), error))
        return NULL;
    if (plan.figures.method == ISING_ENUMERATION)
        enumerate(table, instance, &plan.device);
    else if (!plan_tighten(&plan, instance, error) || !run_points(table, &plan, error))
        return NULL;
    if (device)
        *device = plan.device;
    return table_check(table, instance, error) ? g_steal_pointer(&table) : NULL;
}

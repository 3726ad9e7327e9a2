/* Plans a job, picks the cheaper of the two methods, and runs it. */
#include "ising/dos.h"

#include "ising/enumerate.h"
#include "ising/evaluate.h"
#include "ising/reconstruct.h"

#include <math.h>

/* Rough costs: they only have to rank the two methods. */
static const double SECONDS_PER_STATE = 20e-9, SECONDS_PER_UPDATE = 0.1e-9,
                    SECONDS_PER_COEFFICIENT = 500e-9;
static const double USABLE_MEMORY = 0.9, GIGABYTE = 1e9;
enum { ROW_BYTES = 100, ROW_BYTES_PER_PRIME = 50, TRANSFORM_BYTES_PER_POINT = 200 };

typedef struct {
    Sweep sweep;
    Grid grid;
    SkeinDevice device; /* with no more threads than memory allows */
} Plan;

static double usable_memory(void)
{
    return USABLE_MEMORY * skein_host_memory();
}

static bool fit_in_memory(Plan *plan, GError **error)
{
    const Grid *grid = &plan->grid;
    double cells = (double)grid->x_order * grid->y_order, memory = usable_memory();
    double choices = program_choice_count(&plan->sweep);
    double shared =
        cells * (ROW_BYTES + ROW_BYTES_PER_PRIME * grid->prime_count) + 2 * choices * sizeof(u32);
    double per_thread = evaluate_thread_bytes(&plan->device, plan->sweep.width) +
                        (double)grid->x_order * TRANSFORM_BYTES_PER_POINT;

    if (shared + per_thread > memory || MAX(grid_points(grid), choices) > GRID_MAX_POINTS)
        return fail(error,
                    "the instance is too large: %.0f energies at each of %d magnetisations and a "
                    "frontier of %d spins need %.3g points (the limit is %.3g) and %.3g GB of "
                    "memory (%.3g GB are usable)",
                    (double)grid->x_order, grid->y_order, plan->sweep.width, grid_points(grid),
                    (double)GRID_MAX_POINTS, (shared + per_thread) / GIGABYTE, memory / GIGABYTE);
    plan->device.threads = (int)fmin(plan->device.threads, (memory - shared) / per_thread);
    return true;
}

static double sweep_seconds(const Order *order, double points)
{
    return points * (order->cost * SECONDS_PER_UPDATE + SECONDS_PER_COEFFICIENT);
}

static bool plan_init(Plan *plan, const Instance *instance, const Order *order,
                      const SkeinDevice *device, GError **error)
{
    double bytes = evaluate_thread_bytes(device, order->width);

    if (order->width > SWEEP_MAX_WIDTH || bytes > usable_memory())
        return fail(error,
                    "the instance is too wide: the best order found has a frontier of at least %d "
                    "spins (the limit is %d), which needs %.3g GB of memory (%.3g GB are usable)",
                    order->width, SWEEP_MAX_WIDTH, bytes / GIGABYTE, usable_memory() / GIGABYTE);
    plan->device = *device;
    sweep_init(&plan->sweep, instance, order);
    grid_init(&plan->grid, instance, &plan->sweep);
    if (fit_in_memory(plan, error))
        return true;
    sweep_clear(&plan->sweep);
    return false;
}

static bool run_plan(Table *table, const Plan *plan, GError **error)
{
    Field *fields = fields_new(&plan->grid);
    Program program;

    program_init(&program, &plan->sweep, (u32)plan->grid.x_order);
    bool done = plan->device.gpu
                    ? evaluate_on_gpu(fields, &plan->grid, &program, plan->device.gpu, error)
                    : evaluate(fields, &plan->grid, &program, &plan->device, error);

    program_clear(&program);
    if (done)
        reconstruct(table, fields, &plan->grid, &plan->sweep, &plan->device);
    fields_free(fields, &plan->grid);
    return done;
}

/* Infinite if enumeration cannot do the job. */
static double enumeration_seconds(const Instance *instance, const SkeinDevice *device)
{
    if (instance->spins > ENUMERATE_MAX_SPINS ||
        enumerate_row_bound(instance) * ROW_BYTES * (device->threads + 1) > usable_memory())
        return INFINITY;
    return ldexp(SECONDS_PER_STATE, instance->spins);
}

/* False if the points would take longer than `rival` seconds, or with an error if they cannot be
 * used at all. */
static bool plan_to_beat(Plan *plan, double rival, const Instance *instance,
                         const SkeinDevice *device, GError **error)
{
    double guess = grid_guess_points(instance);
    Order order;

    order_init(&order, instance, guess);
    /* The exact grid costs a sweep, so the guess is asked first. */
    bool planned =
        sweep_seconds(&order, guess) < rival && plan_init(plan, instance, &order, device, error);
    bool faster = planned && sweep_seconds(&order, grid_points(&plan->grid)) < rival;

    if (planned && !faster)
        sweep_clear(&plan->sweep);
    if (faster && plan->device.may_take_gpu) {
        skein_device_consider_gpu(&plan->device, sweep_seconds(&order, grid_points(&plan->grid)));
        if (plan->device.gpu && !evaluate_fits_gpu(plan->device.gpu, &plan->grid, &plan->sweep))
            plan->device.gpu = NULL;
    }
    order_clear(&order);
    return faster;
}

bool dos_compute(Table *table, const Instance *instance, Method method, SkeinDevice *device,
                 GError **error)
{
    /* Enumeration is no rival on a GPU that was asked for. */
    double rival =
        method == METHOD_POINTS || device->gpu ? INFINITY : enumeration_seconds(instance, device);
    bool can_enumerate = isfinite(rival), done = can_enumerate;
    Plan plan;

    if (method == METHOD_ENUMERATION && device->gpu)
        return fail_usage(error, "enumeration runs on the CPU only");
    if (method == METHOD_ENUMERATION && !can_enumerate)
        return fail(error, "%d spins with these couplings are too many to enumerate",
                    instance->spins);
    if (method != METHOD_ENUMERATION &&
        plan_to_beat(&plan, rival, instance, device, can_enumerate ? NULL : error)) {
        done = run_plan(table, &plan, error);
        *device = plan.device;
        sweep_clear(&plan.sweep);
    } else if (can_enumerate) {
        enumerate(table, instance, device);
    }
    return done && table_check(table, instance, error);
}

#include "ising/count/plan.h"

#include "ising/count/enumerate.h"
#include "ising/count/evaluate.h"
#include "ising/resources.h"

#include <math.h>
#include <sys/resource.h>

/* For one point on one thread. It only ranks the methods; ising_plan measures its own. */
constexpr double SECONDS_PER_PRODUCT = 0.2e-9;
constexpr double MAX_POINTS = 1 << 30;
enum { PROCESS_BYTES = 9 << 20, ROW_BYTES = 100, POINT_BYTES = 32, TRANSFORM_BYTES = 300 };

/* As many as cost about a fiftieth of the job. */
static GArray *planes_for(const Grid *grid, const IsingInstance *instance)
{
    int count = grid->energy_only ? 32 : grid->points > 10000 ? 128 : grid->points > 2000 ? 64 : 32;

    return planes_new(instance, count, grid->energy_only, grid->symmetric);
}

static double reconstruction_seconds(const Grid *grid)
{
    double length = (double)LAYER(grid, 0)->windows[0].length;

    return grid->points * 1e-9 * (300 + grid->rows + 2 * fmin(length, 2000));
}

/* Sets the figures of the grid and of a program that takes this much. */
static bool fit_in_memory(Plan *plan, double products, double code_bytes, double thread_bytes,
                          GError **error)
{
    const Grid *grid = &plan->grid;
    IsingPlan *figures = &plan->figures;
    double length = (double)LAYER(grid, 0)->windows[0].length, memory = usable_memory();
    double table_bytes = grid->cells * (1 + grid->symmetric) * (ROW_BYTES + grid->spins / 10.0);
    double shared = PROCESS_BYTES + code_bytes + table_bytes +
                    length * (grid->rows * POINT_BYTES + TRANSFORM_BYTES) +
                    (double)grid->rows * grid->rows * sizeof(u64);

    plan->device.threads =
        (int)fmax(1, fmin(plan->device.threads, (memory - shared) / thread_bytes));
    figures->primes = (int)grid->layers->len;
    figures->points = grid->points;
    figures->threads = plan->device.threads;
    figures->bytes = shared + thread_bytes * figures->threads;
    figures->seconds = grid->points * products * SECONDS_PER_PRODUCT / figures->threads +
                       reconstruction_seconds(grid);
    if (figures->bytes > memory || MAX(grid->points, code_bytes / sizeof(u32)) > MAX_POINTS)
        return fail(error,
                    "the instance is too large: with up to %.0f energies at each magnetisation and "
                    "a frontier of %d spins it needs %d primes, %.3g points (the limit is %.3g), "
                    "about %.2g s and %.3g GB of memory (%.3g GB are usable); --round makes the "
                    "energies fewer",
                    length, figures->width, figures->primes, grid->points, MAX_POINTS,
                    figures->seconds, figures->bytes / GIGABYTE, memory / GIGABYTE);
    return true;
}

static bool fit_program(Plan *plan, GError **error)
{
    return fit_in_memory(plan, plan->program.products,
                         (double)plan->program.code->len * sizeof(u32),
                         evaluate_thread_bytes(&plan->device, &plan->program), error);
}

static void estimate_grid(Plan *plan, const IsingInstance *instance, bool energy_only)
{
    grid_init(&plan->grid, instance, energy_only);

    g_autoptr(GArray) planes = planes_for(&plan->grid, instance);

    estimate_heights(planes, instance);
    grid_fit(&plan->grid, instance, planes);
    program_init(&plan->program);
}

/* Gives up, with no error, if it cannot beat `rival` seconds. */
static bool plan_sweep(Plan *plan, const IsingInstance *instance, IsingJob job, double rival,
                       GError **error)
{
    double element_bytes = evaluate_element_bytes(&plan->device);

    estimate_grid(plan, instance, job.energy_only);
    /* The search for an order gets less time where it could hardly win. */
    if (!sweep_init(&plan->sweep, instance, isfinite(rival) ? 0 : plan->grid.points, element_bytes,
                    error))
        return false;
    plan->figures = (IsingPlan){.method = ISING_POINTS, .width = plan->sweep.width};

    Plan rough = *plan;

    /* The program can be as large as the array, so it is made only if it has a chance. */
    if (!fit_in_memory(&rough, plan->sweep.cost * 0.6, sweep_code_words(&plan->sweep) * sizeof(u32),
                       ldexp(element_bytes, plan->sweep.width), error) ||
        rough.figures.seconds > rival)
        return false;
    compile_sweep(&plan->program, &plan->sweep);
    return fit_program(plan, error) && plan->figures.seconds < rival;
}

static bool plan_pfaffian(Plan *plan, const IsingInstance *instance, IsingJob job, GError **error)
{
    estimate_grid(plan, instance, true);
    plan->figures.method = ISING_PFAFFIAN;
    if (job.energy_only && compile_pfaffian(&plan->program, instance))
        return plan_tighten(plan, instance, error);
    return fail(error, "a Pfaffian gives only G(E), of a planar graph that has no fields and no "
                       "site with hundreds of bonds");
}

static bool plan_enumeration(Plan *plan, const IsingInstance *instance, GError **error)
{
    int threads = plan->device.threads;

    if (plan->device.gpu)
        return fail_usage(error, "enumeration runs on the CPU only");
    plan->figures = (IsingPlan){
        .method = ISING_ENUMERATION,
        .threads = threads,
        .seconds = ldexp(enumerate_state_seconds(instance), instance->spins) / threads,
        .bytes = instance->spins > ENUMERATE_MAX_SPINS
                     ? INFINITY
                     : PROCESS_BYTES + enumerate_row_bound(instance) * ROW_BYTES * (threads + 1)};
    if (plan->figures.bytes > usable_memory())
        return fail(error, "%d spins with these couplings are too many to enumerate",
                    instance->spins);
    return true;
}

bool plan_init(Plan *plan, const IsingInstance *instance, IsingJob job, SkeinDevice device,
               GError **error)
{
    static const IsingMethod methods[] = {ISING_ENUMERATION, ISING_PFAFFIAN, ISING_POINTS};
    double best = INFINITY;

    *plan = (Plan){0};
    for (size_t m = 0; m < G_N_ELEMENTS(methods); m++) {
        IsingMethod method = methods[m];
        g_auto(Plan) tried = {.device = device};
        /* The sweep takes any graph, so its refusal is the one to report. */
        GError **why =
            method == job.method || (method == ISING_POINTS && isinf(best)) ? error : NULL;

        if (job.method == ISING_FASTEST ? method == ISING_PFAFFIAN && !job.energy_only
                                        : method != job.method)
            continue;
        if ((method == ISING_ENUMERATION ? plan_enumeration(&tried, instance, why)
             : method == ISING_PFAFFIAN  ? plan_pfaffian(&tried, instance, job, why)
                                         : plan_sweep(&tried, instance, job, best, why)) &&
            tried.figures.seconds < best) {
            best = tried.figures.seconds;
            plan_clear(plan);
            *plan = tried;
            tried = (Plan){0};
        }
    }
    return isfinite(best);
}

void plan_clear(Plan *plan)
{
    sweep_clear(&plan->sweep);
    program_clear(&plan->program);
    grid_clear(&plan->grid);
}

bool plan_tighten(Plan *plan, const IsingInstance *instance, GError **error)
{
    g_autoptr(GArray) planes = planes_for(&plan->grid, instance);

    if (plan->figures.method == ISING_PFAFFIAN)
        bound_by_forests(planes, instance);
    else if (!bound_by_sweep(planes, &plan->sweep, &plan->device))
        return fail(error, "out of memory: the job needs %.3g GB", plan->figures.bytes / GIGABYTE);
    grid_fit(&plan->grid, instance, planes);
    return fit_program(plan, error);
}

/* A program that is too long to try is timed by a lattice that is wider than the cache. */
static double measure_product_seconds(const Plan *plan)
{
    constexpr double QUICK_PRODUCTS = 3e7;
    const Program *timed = &plan->program;
    g_auto(Program) smaller = {0};

    if (timed->products > QUICK_PRODUCTS) {
        g_autoptr(IsingInstance) lattice =
            ising_instance_generate((IsingLattice){.name = "square", .size = {18, 18}}, NULL);
        g_auto(Sweep) sweep = {0};

        if (!sweep_init(&sweep, lattice, 0, evaluate_element_bytes(&plan->device), NULL))
            return SECONDS_PER_PRODUCT;
        program_init(&smaller);
        compile_sweep(&smaller, &sweep);
        timed = &smaller;
    }
    return evaluate_point_seconds(&plan->device, timed) / timed->products;
}

/* A long job looks for a GPU first, and drivers take memory even where they find none. */
static double driver_bytes(const Plan *plan)
{
    SkeinDevice device = plan->device;
    struct rusage before, after;

    getrusage(RUSAGE_SELF, &before);
    if (device.may_take_gpu && plan->grid.layers)
        skein_device_consider_gpu(&device, plan->figures.seconds * device.threads);
    getrusage(RUSAGE_SELF, &after);
    return 1024.0 * (double)(after.ru_maxrss - before.ru_maxrss);
}

bool ising_plan(IsingPlan *figures, const IsingInstance *instance, IsingJob job,
                const SkeinDevice *device, GError **error)
{
    constexpr double QUICK_STEPS = 1e6;
    constexpr double STARTING_SECONDS = 0.005;
    g_auto(Plan) plan = {0};

    if (!plan_init(&plan, instance, job, device_or_cpu(device), error) ||
        (plan.figures.method == ISING_POINTS && plan.sweep.cost < QUICK_STEPS &&
         !plan_tighten(&plan, instance, error)))
        return false;
    *figures = plan.figures;
    figures->bytes += driver_bytes(&plan);
    if (plan.grid.layers)
        figures->seconds = figures->points * plan.program.products *
                               measure_product_seconds(&plan) / figures->threads +
                           reconstruction_seconds(&plan.grid);
    figures->seconds += STARTING_SECONDS;
    return true;
}

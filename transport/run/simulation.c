#include "transport/run/simulation.h"

#include "common/progress.h"
#include "transport/run/bank.h"
#include "transport/run/quality.h"
#include "transport/windows/automatic.h"
#include "transport/windows/magic.h"

#include <stdio.h>
#include <string.h>

enum { LOST_WARNINGS = 10 };

/* The starts, the sites with room to grow, their ranks, and the statepoint's copies. */
enum { BYTES_PER_EIGENVALUE_PARTICLE = 4 * sizeof(Site), BYTES_PER_SAVED_PARTICLE = 320 };
/* A batch's scores, the moments, and the statepoint's copies. */
enum { BYTES_PER_RESULT = sizeof(double) + 3 * sizeof(Moments) };

static bool check_memory(const Problem *problem, GError **error)
{
    const Settings *settings = &problem->settings;
    double bytes =
        (double)problem->result_count * BYTES_PER_RESULT +
        (double)settings->particles * (settings->eigenvalue * BYTES_PER_EIGENVALUE_PARTICLE +
                                       settings->outputs.source * BYTES_PER_SAVED_PARTICLE +
                                       has(&problem->model, WINDOWS) * sizeof(u32));

    return bytes < skein_host_memory() ||
           fail(error,
                "%s: %d particles a batch and %d tally results need %.3g GB of memory, and "
                "there are %.3g GB",
                problem->path, settings->particles, problem->result_count, bytes / 1e9,
                skein_host_memory() / 1e9);
}

void simulation_consider_gpu(SkeinDevice *device, const Problem *problem)
{
    /* Smaller batches cannot fill a GPU, however many there are. */
    enum { LEAST_PARTICLES = 100000 };
    const double seconds_per_particle = 5e-6;
    const Settings *settings = &problem->settings;

    if (!device->may_take_gpu || settings->particles < LEAST_PARTICLES)
        return;
    skein_device_consider_gpu(device, seconds_per_particle * settings->particles *
                                          settings->generations * settings->batches);
    if (device->gpu && !gpu_schedule_fits(device->gpu, problem))
        device->gpu = NULL;
}

bool simulation_init(Simulation *simulation, const Problem *problem, const SkeinDevice *device,
                     Schedule schedule, GError **error)
{
    const Settings *settings = &problem->settings;
    Results *results = &simulation->results;
    BatchWork *work = &simulation->work;

    *simulation = (Simulation){.problem = problem,
                               .device = *device,
                               .schedule = schedule,
                               .work = {.model = &problem->model,
                                        .batch = {.seed = settings->seed,
                                                  .site_yield = 1,
                                                  .k = settings->eigenvalue,
                                                  .histories = settings->particles},

                                        .lost_limit = settings->lost_limit},
                               .sinks = g_ptr_array_new_with_free_func((GDestroyNotify)sink_free)};
    g_mutex_init(&work->scores_lock);
    if (!check_memory(problem, error))
        return false;
    work->scores = g_new0(double, problem->score_count);
    work->splits = has(work->model, WINDOWS) ? g_new(u32, settings->particles) : NULL;
    results->spreads = spreads_new(problem);
    results->tallies = g_new0(Moments, problem->result_count);
    results->globals = g_malloc0_n(settings->most_batches, sizeof *results->globals);
    if (settings->eigenvalue) {
        work->starts = results->starts = g_new(Site, settings->particles);
        results->k_by_generation = g_new(double, settings->most_batches * settings->generations);
        entropy_init(&results->entropy, problem);
    }
    for (int thread = 0; thread < device->threads; thread++) {
        Sink *sink = sink_new(work, problem->score_count);

        if (!sink)
            return fail(error, "out of memory for %d threads", device->threads);
        g_ptr_array_add(simulation->sinks, sink);
    }
    if (!device->gpu)
        return true;
    simulation->on_gpu = gpu_schedule_new(device->gpu, problem);
    return check_gpu(device->gpu, error);
}

void simulation_clear(Simulation *simulation)
{
    if (simulation->on_gpu)
        gpu_schedule_free(simulation->on_gpu);
    g_ptr_array_unref(simulation->sinks);
    g_mutex_clear(&simulation->work.scores_lock);
    g_free(simulation->work.scores);
    g_free(simulation->work.splits);
    g_free(simulation->results.spreads);
    g_free(simulation->results.tallies);
    g_free(simulation->results.globals);
    g_free(simulation->results.starts);
    g_free(simulation->results.k_by_generation);
    entropy_clear(&simulation->results.entropy);
}

static void run_thread(void *context, int64_t item, int worker)
{
    const Simulation *simulation = context;
    Sink *sink = simulation->sinks->pdata[item];

    (void)worker;
    sink->next_history = sink->end_history = 0;
    if (simulation->on_gpu)
        gpu_schedule_run(simulation->on_gpu, sink);
    else
        (simulation->schedule == SCHEDULE_EVENT ? schedule_events : schedule_histories)(sink);
}

static char *describe_loss(const LostParticle *lost, const Simulation *simulation)
{
    const Cell *cells = simulation->problem->model.cells;
    static const char *const causes[] = {
        [LOST_IN_GAP] = "is in no cell: there is a gap, or a boundary condition is missing",
        [LOST_IN_VOID] = "flies through void for ever: a boundary condition is missing",
        [LOST_ENDLESS] = "never ends: nothing absorbs it or lets it out",
        [LOST_AT_SOURCE] = "could not start: the source misses the geometry or its constraints",
        [LOST_TOO_HEAVY] =
            "would leave over 1000 particles at once: its weight or 1/k is too large",
        [LOST_IN_OVERLAP] = "finds that they overlap"};
    g_autofree char *cell =
        lost->last_cell == NONE ? g_strdup("")
        : lost->other_cell == NONE
            ? g_strdup_printf(", last in cell %d,", cells[lost->last_cell].id)
            : g_strdup_printf(", in cells %d and %d,", cells[lost->last_cell].id,
                              cells[lost->other_cell].id);

    return g_strdup_printf("particle %u of batch %d at (%.9g, %.9g, %.9g)%s %s", lost->history + 1,
                           simulation->results.batches + 1, lost->position[0], lost->position[1],
                           lost->position[2], cell, causes[lost->loss]);
}

static bool report_losses(Simulation *simulation, GError **error)
{
    const BatchWork *work = &simulation->work;
    const char *path = simulation->problem->path;
    g_autofree char *last = NULL;

    for (guint s = 0; s < simulation->sinks->len; s++) {
        GArray *list = ((Sink *)simulation->sinks->pdata[s])->lost;

        for (guint n = 0; n < list->len; n++) {
            const LostParticle *lost = &g_array_index(list, LostParticle, n);

            g_free(last);
            last = describe_loss(lost, simulation);
            if (is_fatal(lost))
                return fail(error, "%s: %s", path, last);
            if (++simulation->results.lost_count <= LOST_WARNINGS)
                fprintf(stderr, "WARNING: %s\n", last);
        }
        g_array_set_size(list, 0);
    }
    if (work->multiplies_without_end)
        return fail(error,
                    "%s: a fission chain does not die out: with a fixed source the system "
                    "must be subcritical",
                    path);
    return !work->stopped || fail(error, "%s: too many particles are lost; %s", path, last);
}

static void collect_globals(Simulation *simulation)
{
    const Settings *settings = &simulation->problem->settings;
    Results *results = &simulation->results;
    double sums[GLOBAL_RESULTS] = {0};

    for (guint s = 0; s < simulation->sinks->len; s++) {
        Sink *sink = simulation->sinks->pdata[s];

        for (int which = 0; which < GLOBAL_RESULTS; which++)
            sums[which] += sink->globals[which];
        memset(sink->globals, 0, sizeof sink->globals);
    }
    /* As in OpenMC, these are per unit of weight that starts, and tallies are per history. */
    double nominal = sums[GLOBAL_SOURCE] + sums[GLOBAL_PHOTON_SOURCE],
           started = nominal > 0 ? nominal : 1;

    for (int which = 0; which < GLOBAL_RESULTS; which++)
        results->globals[results->batches][which] += sums[which] / started / settings->generations;
    results->unsplit_count += sums[GLOBAL_UNSPLIT];
    if (settings->eigenvalue)
        results->k_by_generation[results->generations] = sums[GLOBAL_K_TRACK] / started;
    results->generations++;
}

/* Leaves the tally's scores at 0. */
static void add_batch(Moments *moments, double *scores, const Tally *tally, int particles,
                      double scale)
{
    double *whole = scores + tally->first_score;

    for (int part = 1; part < parts_of(tally, particles); part++)
        for (int r = 0; r < tally->size; r++)
            whole[r] += whole[part * tally->size + r];
    for (int r = 0; r < tally->size; r++) {
        double value = whole[r] * scale;

        moments[tally->first_result + r].sum += value;
        moments[tally->first_result + r].squares += value * value;
    }
    memset(whole, 0, (size_t)parts_of(tally, particles) * tally->size * sizeof *whole);
}

static void collect_scores(Simulation *simulation)
{
    const Problem *problem = simulation->problem;
    const Settings *settings = &problem->settings;
    Results *results = &simulation->results;
    double *scores = simulation->work.scores;
    /* As in OpenMC, only the tallies of a fixed source scale with its strength. */
    double scale =
        (settings->eigenvalue ? 1.0 / settings->generations : settings->source_strength) /
        settings->particles;

    for (guint s = 0; s < simulation->sinks->len; s++)
        sink_merge_scores(simulation->sinks->pdata[s], problem->score_count);
    spreads_add(results->spreads, problem, scores, scale);
    for (guint t = 0; t < problem->tallies->len; t++)
        add_batch(results->tallies, scores, &problem->model.tallies[t], settings->particles, scale);
    results->active_batches++;
}

/* The yield is steered by the count of sites, not by an estimate of k: a sum's last bit depends on
 * the threads, and would sooner or later change a history. */
static bool prepare_next_source(Simulation *simulation, GError **error)
{
    Batch *batch = &simulation->work.batch;
    u64 sites = bank_resample(simulation->results.starts, simulation->sinks, batch);

    if (sites == 0)
        return fail(error,
                    "%s: batch %d made no fission neutron: the source does not reach "
                    "fissionable material, or there are too few particles",
                    simulation->problem->path, simulation->results.batches + 1);
    batch->site_yield *= (double)batch->histories / (double)sites;
    batch->from_sites = true;
    entropy_add(&simulation->results.entropy, simulation->results.starts, (int)batch->histories);
    return true;
}

static bool run_generation(Simulation *simulation, GError **error)
{
    const Settings *settings = &simulation->problem->settings;
    Results *results = &simulation->results;
    BatchWork *work = &simulation->work;

    work->batch.number = results->generations;
    work->next_history = 0;
    if (work->splits)
        memset(work->splits, 0, settings->particles * sizeof *work->splits);
    skein_launch(&simulation->device, run_thread, simulation,
                 simulation->on_gpu ? 1 : simulation->device.threads);
    if ((simulation->on_gpu && !check_gpu(simulation->device.gpu, error)) ||
        !report_losses(simulation, error))
        return false;
    collect_globals(simulation);
    if (!settings->eigenvalue)
        return true;
    /* The mean over the active generations, and before them the latest. */
    work->batch.k += (results->k_by_generation[results->generations - 1] - work->batch.k) /
                     MAX(results->generations - settings->inactive * settings->generations, 1);
    return prepare_next_source(simulation, error);
}

static void run_pilots(Simulation *simulation)
{
    double start = wall_seconds();
    int pilots = choose_windows(simulation->problem, simulation->work.batch,
                                simulation->work.starts, &simulation->device);

    if (simulation->on_gpu)
        gpu_schedule_send_model(simulation->on_gpu);
    simulation->results.window_seconds = wall_seconds() - start;
    fprintf(stderr, "chose weight windows from %d pilot runs in %.3g s\n", pilots,
            simulation->results.window_seconds);
}

bool simulation_run_batch(Simulation *simulation, GError **error)
{
    const Settings *settings = &simulation->problem->settings;
    Results *results = &simulation->results;
    bool active = results->batches >= settings->inactive;

    if (simulation->problem->overrides.chooses_windows && results->batches == settings->inactive)
        run_pilots(simulation);

    double start = wall_seconds();

    simulation->work.batch.tallies_on = active;
    for (int generation = 0; generation < settings->generations; generation++)
        if (!run_generation(simulation, error))
            return false;
    if (active)
        collect_scores(simulation);
    if (active && magic_update(simulation->problem, results) && simulation->on_gpu)
        gpu_schedule_send_model(simulation->on_gpu);
    results->batches++;
    *(active ? &results->active_seconds : &results->inactive_seconds) += wall_seconds() - start;
    return true;
}

bool simulation_is_finished(const Simulation *simulation)
{
    const Settings *settings = &simulation->problem->settings;
    int extra = simulation->results.batches - settings->batches;

    return simulation->results.batches == settings->most_batches ||
           (extra >= 0 && extra % settings->trigger_interval == 0 &&
            results_worst_trigger(&simulation->results, simulation->problem) <= 1);
}

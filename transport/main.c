#include "common/command.h"
#include "common/progress.h"
#include "common/safe_file.h"
#include "transport/output/statepoint.h"
#include "transport/run/simulation.h"

#include <stdio.h>

enum { MAX_THREADS = 4096, NOT_GIVEN = G_MININT };

typedef struct {
    const char *path;
    SkeinDevice device;
    int particles;
    Schedule schedule;
} Request;

static bool parse_request(Request *request, int argc, char **argv, GError **error)
{
    g_autofree char *schedule = NULL;
    int threads = NOT_GIVEN;
    const GOptionEntry options[] = {
        {"threads", 's', 0, G_OPTION_ARG_INT, &threads, "Number of threads", "THREADS"},
        {"particles", 'n', 0, G_OPTION_ARG_INT, &request->particles,
         "Particles in each batch, in place of the model's number", "PARTICLES"},
        {"schedule", 0, 0, G_OPTION_ARG_STRING, &schedule,
         "Run events from queues, or one history at a time; the results are the same",
         "event|history"},
        {0},
    };
    const Command command = {
        "skein-transport", "[PATH]",
        "Runs the multigroup OpenMC model in PATH, an XML file or a folder with a\n"
        "model.xml, and writes statepoint.N.h5 in the current folder.",
        options};

    *request = (Request){.particles = NOT_GIVEN, .schedule = SCHEDULE_HISTORY};
    if (!command_parse(&request->device, &command, &argc, &argv, error))
        return false;
    if (argc > 2)
        return fail_usage(error, "expected one model, but '%s' follows '%s'", argv[2], argv[1]);
    request->path = argc == 2 ? argv[1] : ".";
    if (threads != NOT_GIVEN && (threads < 1 || threads > MAX_THREADS))
        return fail_usage(error, "-s is %d; it must be from 1 to %d", threads, MAX_THREADS);
    if (threads != NOT_GIVEN)
        request->device.threads = threads;
    if (request->particles != NOT_GIVEN &&
        (request->particles < 1 || request->particles > MAX_PARTICLES))
        return fail_usage(error, "-n is %d; it must be from 1 to %d", request->particles,
                          MAX_PARTICLES);
    if (schedule && g_ascii_strcasecmp(schedule, "event") == 0)
        request->schedule = SCHEDULE_EVENT;
    else if (schedule && g_ascii_strcasecmp(schedule, "history") != 0)
        return fail_usage(error, "--schedule is '%s'; it must be event or history", schedule);
    if (schedule && request->schedule == SCHEDULE_HISTORY) {
        request->device.may_take_gpu = false;
        if (request->device.gpu)
            return fail_usage(error, "the history schedule runs on the CPU only");
    }
    return true;
}

static void append_estimate(GString *text, const char *name, Estimate estimate)
{
    g_string_append_printf(text, "%-18s = %.5f +/- %.5f\n", name, estimate.mean, estimate.sigma);
}

static bool print_results(const Settings *settings, const Results *results, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);

    if (settings->eigenvalue) {
        append_estimate(text, "k (collision)", results_global(results, GLOBAL_K_COLLISION));
        append_estimate(text, "k (absorption)", results_global(results, GLOBAL_K_ABSORPTION));
        append_estimate(text, "k (track length)", results_global(results, GLOBAL_K_TRACK));
        append_estimate(text, "k-effective", results_combined_k(results));
    }
    append_estimate(text, "leakage", results_global(results, GLOBAL_LEAKAGE));
    if (results->lost_count > 0)
        g_string_append_printf(text, "%-18s = %lld\n", "lost particles", results->lost_count);
    return safe_file_print(text->str, text->len, error);
}

static bool run_batches(Simulation *simulation, GError **error)
{
    const Settings *settings = &simulation->problem->settings;
    bool done = true;
    Progress progress;

    fprintf(stderr, "%s: %d batches of %d particles on %s, %s schedule\n",
            simulation->problem->path, settings->batches, settings->particles,
            skein_device_describe(&simulation->device).text,
            simulation->on_gpu || simulation->schedule == SCHEDULE_EVENT ? "event" : "history");
    progress_start(&progress);
    for (int batch = 0; done && batch < settings->batches; batch++) {
        progress_update(&progress, (double)batch / settings->batches);
        done = simulation_run_batch(simulation, error);
    }
    progress_finish(&progress);
    return done;
}

static bool solve(Problem *problem, Request *request, double start, GError **error)
{
    Settings *settings = &problem->settings;
    g_autofree char *output = statepoint_name(settings);
    Simulation simulation;

    if (request->particles != NOT_GIVEN)
        settings->particles = request->particles;
    if (settings->particles == 0)
        return fail(error, "%s: <settings> needs a value for 'particles', or give -n",
                    problem->path);
    if (!safe_file_check(output, error))
        return false;
    simulation_consider_gpu(&request->device, problem);

    bool done = simulation_init(&simulation, problem, &request->device, request->schedule, error);
    double setup_seconds = wall_seconds() - start;
    const Results *results = &simulation.results;

    done = done && run_batches(&simulation, error) &&
           statepoint_write(output, problem, results, setup_seconds, error) &&
           print_results(settings, results, error);
    if (done)
        fprintf(stderr, "wrote %s; %.0f particles a second\n", output,
                (double)settings->particles * settings->batches /
                    (results->inactive_seconds + results->active_seconds));
    simulation_clear(&simulation);
    return done;
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    double start = wall_seconds();
    Request request;
    Problem problem;

    if (parse_request(&request, argc, argv, &error)) {
        if (problem_init(&problem, request.path, &error))
            solve(&problem, &request, start, &error);
        problem_clear(&problem);
    }
    /* OpenMC's Python quotes what follows this prefix. */
    return error ? (int)error_report("ERROR: ", error) : STATUS_DONE;
}

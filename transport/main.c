#include "common/command.h"
#include "common/progress.h"
#include "transport/output/files.h"
#include "transport/run/simulation.h"

#include <stdio.h>
#include <string.h>

enum { MAX_THREADS = 4096, NOT_GIVEN = G_MININT };

typedef struct {
    const char *path;
    SkeinDevice device;
    Overrides overrides;
    Schedule schedule;
    GArray *points;
} Request;

static void clear_point(void *point)
{
    g_free((char *)((NamedPoint *)point)->name);
}

static bool parse_points(Request *request, char **texts, GError **error)
{
    for (; texts && *texts; texts++) {
        const char *equals = strrchr(*texts, '=');
        NamedPoint point;
        double *x = point.position;
        int used = 0;

        /* NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): overflow is not finite */
        if (!equals || sscanf(equals, "=%lf ,%lf ,%lf %n", x, x + 1, x + 2, &used) != 3 ||
            equals[used] || !isfinite(x[0] + x[1] + x[2]))
            return fail_usage(error, "--detector is '%s'; it must be NAME=X,Y,Z, in cm", *texts);
        point.name = g_strndup(*texts, equals - *texts);
        g_array_append_val(request->points, point);
    }
    request->overrides.detectors = AT(request->points, NamedPoint, 0);
    request->overrides.detector_count = (int)request->points->len;
    return true;
}

static bool parse_request(Request *request, int argc, char **argv, GError **error)
{
    g_autofree char *schedule = NULL;
    g_auto(GStrv) points = NULL;
    int threads = NOT_GIVEN, particles = NOT_GIVEN;
    gboolean by_events = FALSE;
    Overrides *overrides = &request->overrides;
    const GOptionEntry options[] = {
        {"threads", 's', 0, G_OPTION_ARG_INT, &threads, "Number of threads", "THREADS"},
        {"particles", 'n', 0, G_OPTION_ARG_INT, &particles,
         "Particles in each batch, in place of the model's number", "PARTICLES"},
        {"schedule", 0, 0, G_OPTION_ARG_STRING, &schedule,
         "Run events from queues, or one history at a time; the results are the same",
         "event|history"},
        {"event", 'e', 0, G_OPTION_ARG_NONE, &by_events, "The same as --schedule event", NULL},
        {"regions", 0, 0, G_OPTION_ARG_NONE, &overrides->tallies_regions,
         "Report flux and rates by cell, and currents by surface", NULL},
        {"auto-windows", 0, 0, G_OPTION_ARG_NONE, &overrides->chooses_windows,
         "Choose weight windows that bring particles to the tallies", NULL},
        {"detector", 0, 0, G_OPTION_ARG_STRING_ARRAY, &points,
         "Report the flux and dose at a point; may be repeated", "NAME=X,Y,Z"},
        {"geometry-debug", 'g', 0, G_OPTION_ARG_NONE, &overrides->checks_overlaps,
         "Stop where a particle finds that cells overlap", NULL},
        {"no-thermal-motion", 0, 0, G_OPTION_ARG_NONE, &overrides->targets_rest,
         "Keep free nuclei at rest; S(a,b) tables still apply", NULL},
        {0},
    };
    const Command command = {
        "skein-transport", "[PATH]",
        "Runs the OpenMC model in PATH, an XML file or a folder with a model.xml or the\n"
        "separate files, and writes statepoint.N.h5 in the current folder.",
        options};

    *request = (Request){.schedule = SCHEDULE_HISTORY,
                         .points = g_array_new(FALSE, FALSE, sizeof(NamedPoint))};
    g_array_set_clear_func(request->points, clear_point);
    if (!command_parse(&request->device, &command, &argc, &argv, error))
        return false;
    if (argc > 2)
        return fail_usage(error, "expected one model, but '%s' follows '%s'", argv[2], argv[1]);
    request->path = argc == 2 ? argv[1] : ".";
    if (threads != NOT_GIVEN && (threads < 1 || threads > MAX_THREADS))
        return fail_usage(error, "-s is %d; it must be from 1 to %d", threads, MAX_THREADS);
    if (threads != NOT_GIVEN)
        request->device.threads = threads;
    if (particles != NOT_GIVEN && (particles < 1 || particles > MAX_PARTICLES))
        return fail_usage(error, "-n is %d; it must be from 1 to %d", particles, MAX_PARTICLES);
    overrides->particles = MAX(particles, 0);
    if (schedule ? g_ascii_strcasecmp(schedule, "event") == 0 : by_events)
        request->schedule = SCHEDULE_EVENT;
    else if (schedule && g_ascii_strcasecmp(schedule, "history") != 0)
        return fail_usage(error, "--schedule is '%s'; it must be event or history", schedule);
    if (schedule && request->schedule == SCHEDULE_HISTORY) {
        request->device.may_take_gpu = false;
        if (request->device.gpu)
            return fail_usage(error, "the history schedule runs on the CPU only");
    }
    return parse_points(request, points, error);
}

static bool run_batches(Simulation *simulation, GError **error)
{
    const Problem *problem = simulation->problem;
    const Settings *settings = &problem->settings;
    bool done = true;
    Progress progress;

    fprintf(stderr, "%s: %d batches of %d particles on %s, %s schedule\n", problem->path,
            settings->batches, settings->particles, skein_device_describe(&simulation->device).text,
            simulation->on_gpu || simulation->schedule == SCHEDULE_EVENT ? "event" : "history");
    progress_start(&progress);
    for (bool is_last = false; done && !is_last;) {
        int batch = simulation->results.batches;

        progress_update(&progress,
                        (double)batch / (batch < settings->batches ? settings->batches
                                                                   : settings->most_batches));
        done = simulation_run_batch(simulation, error);
        is_last = done && simulation_is_finished(simulation);
        done = done && write_files_after_batch(problem, &simulation->results, is_last, error);
    }
    progress_finish(&progress);
    return done;
}

static void solve(const Problem *problem, Request *request, double start, GError **error)
{
    Simulation simulation;
    Results *results = &simulation.results;

    simulation_consider_gpu(&request->device, problem);

    bool ready =
        simulation_init(&simulation, problem, &request->device, request->schedule, error) &&
        write_files_at_start(problem, error);

    results->setup_seconds = wall_seconds() - start;
    if (ready && run_batches(&simulation, error) && print_report(problem, results, error)) {
        g_autofree char *output = statepoint_path(&problem->settings, results->batches);

        fprintf(stderr, "wrote %s; %.0f particles a second\n", output,
                (double)problem->settings.particles * results->generations /
                    (results->inactive_seconds + results->active_seconds));
    }
    simulation_clear(&simulation);
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    double start = wall_seconds();
    Request request;
    Problem problem;

    if (parse_request(&request, argc, argv, &error)) {
        if (problem_init(&problem, request.path, request.overrides, &error))
            solve(&problem, &request, start, &error);
        problem_clear(&problem);
    }
    g_array_unref(request.points);
    /* OpenMC's Python quotes what follows this prefix. */
    return error ? (int)error_report("ERROR: ", error) : STATUS_DONE;
}

/* Which files are written when, and under what names. */
#include "transport/output/files.h"

#include "common/safe_file.h"

#include <math.h>

static char *output_path(const Settings *settings, const char *name)
{
    return g_build_filename(settings->outputs.folder, name, NULL);
}

static char *numbered_path(const Settings *settings, const char *stem, int batch)
{
    g_autofree char *name =
        g_strdup_printf("%s.%0*d.h5", stem, (int)log10(settings->most_batches + 0.5) + 1, batch);

    return output_path(settings, name);
}

char *statepoint_path(const Settings *settings, int batch)
{
    return numbered_path(settings, "statepoint", batch);
}

/* OpenMC's Python reads any summary beside a statepoint, so an old one is replaced even unasked. */
bool write_files_at_start(const Problem *problem, GError **error)
{
    const Settings *settings = &problem->settings;
    g_autofree char *statepoint = statepoint_path(settings, settings->batches);
    g_autofree char *summary = output_path(settings, "summary.h5");

    return safe_file_check(statepoint, error) &&
           (!(settings->outputs.summary || g_file_test(summary, G_FILE_TEST_EXISTS)) ||
            write_summary(summary, problem, error));
}

static bool lists(Integers batches, int batch)
{
    for (int n = 0; n < batches.count; n++)
        if (batches.of[n] == batch)
            return true;
    return false;
}

bool write_files_after_batch(const Problem *problem, const Results *results, bool is_last,
                             GError **error)
{
    const Settings *settings = &problem->settings;
    const Outputs *outputs = &settings->outputs;
    bool saves_state = is_last || lists(outputs->statepoint_batches, results->batches);
    bool saves_source = outputs->source && (outputs->source_batches.count > 0
                                                ? lists(outputs->source_batches, results->batches)
                                                : saves_state);
    bool apart = saves_source && (outputs->source_apart || !saves_state);
    g_autofree char *statepoint = statepoint_path(settings, results->batches);
    g_autofree char *source = numbered_path(settings, "source", results->batches);
    g_autofree char *latest = output_path(settings, "source.h5");
    g_autofree char *text = output_path(settings, "tallies.out");
    g_autofree char *windows = output_path(settings, "weight_windows.h5");

    return (!saves_state ||
            write_statepoint(statepoint, problem, results, saves_source && !apart, error)) &&
           (!apart || write_source_file(source, problem, results, error)) &&
           (!(outputs->latest_source && settings->eigenvalue) ||
            write_source_file(latest, problem, results, error)) &&
           (!(saves_state && problem->generators->len > 0) ||
            write_windows(windows, problem, error)) &&
           (!(is_last && outputs->tallies && problem->tallies->len > 0) ||
            write_tally_text(text, problem, results, error));
}

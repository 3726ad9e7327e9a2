#include "transport/output/files.h"

#include "common/safe_file.h"
#include "transport/run/quality.h"

#include <stdio.h>

static void append_estimate(GString *text, const Settings *settings, const char *name,
                            Estimate estimate)
{
    bool is_tiny = estimate.mean != 0 && fabs(estimate.mean) < 1e-3;

    g_string_append_printf(text, is_tiny ? "%-18s = %.2e +/- %.1e" : "%-18s = %.5f +/- %.5f", name,
                           estimate.mean, estimate.sigma);
    if (settings->eigenvalue)
        g_string_append_printf(text,
                               is_tiny ? " (%.1e with correlation)" : " (%.5f with correlation)",
                               estimate.correlated);
    g_string_append_c(text, '\n');
}

static void append_balance(GString *text, const Settings *settings, const Results *results,
                           int kind)
{
    static const struct {
        const char *name;
        int of[KINDS];
    } terms[] = {{"+ source", {GLOBAL_SOURCE, GLOBAL_PHOTON_SOURCE}},
                 {"+ born in fission", {GLOBAL_SECONDARIES, NONE}},
                 {"+ born", {NONE, GLOBAL_PHOTONS_BORN}},
                 {"+ (n,xn)", {GLOBAL_MULTIPLIED, NONE}},
                 {"- fission", {GLOBAL_FISSION, NONE}},
                 {"- capture", {GLOBAL_CAPTURE, NONE}},
                 {"- absorbed", {NONE, GLOBAL_PHOTONS_ABSORBED}},
                 {"- leaked", {GLOBAL_NEUTRON_LEAKAGE, GLOBAL_PHOTON_LEAKAGE}},
                 {"- cut off or lost", {GLOBAL_CUT_OFF, GLOBAL_PHOTON_CUT_OFF}}};

    g_string_append_printf(text, "\n%s balance, per source particle\n",
                           kind == NEUTRON ? "Neutron" : "Photon");
    for (size_t n = 0; n < G_N_ELEMENTS(terms); n++) {
        int which = terms[n].of[kind];

        if (which != NONE && (!settings->eigenvalue || which != GLOBAL_SECONDARIES))
            append_estimate(text, settings, terms[n].name, results_global(results, which));
    }
}

/* On one line, whatever it holds. */
static char *tally_label(const TallyRecord *record)
{
    return g_strdelimit(g_strdup_printf(*record->name ? "%d (%s)" : "%d", record->id, record->name),
                        "\r\n\t", ' ');
}

/* One with energy bins has its results in the files only. */
static void append_detector(GString *text, const Problem *problem, const Results *results,
                            int number)
{
    const TallyRecord *record = AT(problem->tallies, TallyRecord, number);
    const Moments *moments = results->tallies + problem->model.tallies[number].first_result;
    g_autofree char *label = tally_label(record);

    if (record->bin_count != KINDS)
        return;
    g_string_append_printf(text, "\nDetector of tally %s\n", label);
    for (int kind = 0; kind <= has(&problem->model, PHOTONS); kind++) {
        Estimate flux = estimate_of(moments[2 * kind], results->active_batches);
        Estimate dose = estimate_of(moments[2 * kind + 1], results->active_batches);

        g_string_append_printf(text, "%-8s flux = %.5e +/- %.1e /cm2, dose = %.5e +/- %.1e pSv\n",
                               kind_names[kind], flux.mean, flux.sigma, dose.mean, dose.sigma);
    }
}

static void append_table(GString *text, const Problem *problem, const Results *results,
                         guint number)
{
    const TallyRecord *record = AT(problem->tallies, TallyRecord, number);
    const FilterRecord *filter = AT(problem->filters, FilterRecord, record->filters.of[0]);
    const Moments *moments = results->tallies + problem->model.tallies[number].first_result;

    g_string_append_printf(text, "\n%-10s", filter_names[filter->type]);
    for (int s = 0; s < record->scores.count; s++)
        g_string_append_printf(text, " %12s %8s",
                               g_str_equal(record->scores.of[s], "total") ? "collisions"
                                                                          : record->scores.of[s],
                               "+/-");
    for (int bin = 0; bin < record->bin_count; bin++) {
        g_string_append_printf(text, "\n%-10d", filter->ids.of[bin]);
        for (int s = 0; s < record->scores.count; s++) {
            Estimate estimate = estimate_of(*moments++, results->active_batches);

            g_string_append_printf(text, " %12.5e %8.1e", estimate.mean, estimate.sigma);
        }
    }
    g_string_append_c(text, '\n');
}

/* The figure of merit depends on the clock, so it stays out of standard output. */
static void report_quality(const TallyRecord *record, const Quality *q)
{
    g_autofree char *label = tally_label(record);

    fprintf(stderr, "tally %s: figure of merit %.3g a second, at a%s relative error of %.2g\n",
            label, q->merit, q->scored > 1 ? " median" : "", q->relative_error);
    if (q->too_few > 0)
        fprintf(stderr,
                "WARNING: tally %s: the errors of %d in %d results cannot be trusted: too few "
                "histories score (under %d)\n",
                label, q->too_few, q->watched, ENOUGH_HISTORIES);
    if (q->dominated > 0)
        fprintf(stderr,
                "WARNING: tally %s: the errors of %d in %d results cannot be trusted: one history "
                "dominates\n",
                label, q->dominated, q->watched);
}

static void warn(const Problem *problem, const Results *results)
{
    const Settings *settings = &problem->settings;
    int settled =
        settings->eigenvalue ? entropy_settled_at(&results->entropy) / settings->generations : 0;
    double worst = settings->has_triggers ? results_worst_trigger(results, problem) : 0;

    g_autofree Quality *qualities = qualities_new(problem, results);

    for (guint t = 0; t < problem->tallies->len; t++)
        report_quality(AT(problem->tallies, TallyRecord, t), &qualities[t]);
    if (results->unsplit_count > 0)
        fprintf(stderr,
                "WARNING: max_history_splits kept particles from splitting %.0f times; that adds "
                "variance, and no bias\n",
                results->unsplit_count);
    if (settled > settings->inactive)
        fprintf(stderr,
                "WARNING: the source had not converged: its entropy still drifts at batch %d, and "
                "only %d are inactive\n",
                settled, settings->inactive);
    if (worst > 1)
        fprintf(stderr, "WARNING: at max_batches, a trigger is still at %.3g times its threshold\n",
                worst);
}

bool print_report(const Problem *problem, const Results *results, GError **error)
{
    const Settings *settings = &problem->settings;
    g_autoptr(GString) text = g_string_new(NULL);

    if (settings->eigenvalue) {
        append_estimate(text, settings, "k (collision)",
                        results_global(results, GLOBAL_K_COLLISION));
        append_estimate(text, settings, "k (absorption)",
                        results_global(results, GLOBAL_K_ABSORPTION));
        append_estimate(text, settings, "k (track length)",
                        results_global(results, GLOBAL_K_TRACK));
        append_estimate(text, settings, "k-effective", results_combined_k(results));
    }
    append_estimate(text, settings, "leakage", results_global(results, GLOBAL_LEAKAGE));
    if (settings->eigenvalue)
        g_string_append_printf(text, "%-18s = %.5f bits\n", "source entropy",
                               *AT(results->entropy.bits, double, results->generations - 1));
    if (results->lost_count > 0)
        g_string_append_printf(text, "%-18s = %lld\n", "lost particles", results->lost_count);
    if (results_global(results, GLOBAL_SOURCE).mean > 0)
        append_balance(text, settings, results, NEUTRON);
    if (has(&problem->model, PHOTONS))
        append_balance(text, settings, results, PHOTON);
    for (int n = 0; n < problem->model.facts.detector_count; n++)
        append_detector(text, problem, results, problem->model.detectors[n].tally);
    for (guint back = 2; problem->overrides.tallies_regions && back > 0; back--)
        append_table(text, problem, results, problem->tallies->len - back);
    warn(problem, results);
    return safe_file_print(text->str, text->len, error);
}

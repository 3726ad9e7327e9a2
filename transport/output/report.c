#include "transport/output/files.h"

#include "common/safe_file.h"

#include <stdio.h>

static void append_estimate(GString *text, const Settings *settings, const char *name,
                            Estimate estimate)
{
    g_string_append_printf(text, "%-18s = %.5f +/- %.5f", name, estimate.mean, estimate.sigma);
    if (settings->eigenvalue)
        g_string_append_printf(text, " (%.5f with correlation)", estimate.correlated);
    g_string_append_c(text, '\n');
}

static void append_balance(GString *text, const Settings *settings, const Results *results)
{
    static const struct {
        const char *name;
        int which;
    } terms[] = {{"+ source", GLOBAL_SOURCE},          {"+ born in fission", GLOBAL_SECONDARIES},
                 {"+ (n,xn)", GLOBAL_MULTIPLIED},      {"- fission", GLOBAL_FISSION},
                 {"- capture", GLOBAL_CAPTURE},        {"- leaked", GLOBAL_LEAKAGE},
                 {"- cut off or lost", GLOBAL_CUT_OFF}};

    g_string_append(text, "\nNeutron balance, per source particle\n");
    for (size_t n = 0; n < G_N_ELEMENTS(terms); n++)
        if (!settings->eigenvalue || terms[n].which != GLOBAL_SECONDARIES)
            append_estimate(text, settings, terms[n].name, results_global(results, terms[n].which));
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

static void warn(const Problem *problem, const Results *results)
{
    const Settings *settings = &problem->settings;
    int settled =
        settings->eigenvalue ? entropy_settled_at(&results->entropy) / settings->generations : 0;
    double worst = settings->has_triggers ? results_worst_trigger(results, problem) : 0;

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
    append_balance(text, settings, results);
    for (guint back = 2; problem->overrides.tallies_regions && back > 0; back--)
        append_table(text, problem, results, problem->tallies->len - back);
    warn(problem, results);
    return safe_file_print(text->str, text->len, error);
}

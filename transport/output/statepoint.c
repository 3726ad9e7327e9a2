/* The results in OpenMC's statepoint format, version 18, and the source in a file of its own. */
#include "transport/output/files.h"
#include "transport/output/meshes.h"
#include "transport/run/quality.h"
#include "transport/saved_site.h"

#include <string.h>

enum { OPENMC_GLOBALS = GLOBAL_LEAKAGE + 1 };

static void write_run(H5Place root, const Problem *problem, const Results *results)
{
    const Settings *settings = &problem->settings;
    H5Place runtime = h5_group(root, "runtime");
    double seconds = results->window_seconds + results->inactive_seconds + results->active_seconds;
    double globals[OPENMC_GLOBALS][3] = {{0}};

    h5_text(root, "energy_mode",
            is_continuous(&problem->model) ? "continuous-energy" : "multi-group");
    h5_text(root, "run_mode", settings->eigenvalue ? "eigenvalue" : "fixed source");
    h5_integer(root, "seed", (gint64)settings->seed);
    /* Each particle has a key of its own, so there is no stride between them. */
    h5_integer(root, "stride", 0);
    h5_integer(root, "n_particles", settings->particles);
    h5_integer(root, "n_batches", MAX(settings->batches, results->batches));
    h5_integer(root, "current_batch", results->batches);
    h5_integer(root, "n_realizations", results->active_batches);
    for (int which = settings->eigenvalue ? 0 : GLOBAL_LEAKAGE; which < OPENMC_GLOBALS; which++) {
        Moments moments = results_global_moments(results, which);

        globals[which][1] = moments.sum;
        globals[which][2] = moments.squares;
    }
    h5_array(root, "global_tallies", H5T_NATIVE_DOUBLE, 2, (const hsize_t[]){OPENMC_GLOBALS, 3},
             globals);
    h5_real(runtime, "total initialization", results->setup_seconds);
    h5_real(runtime, "simulation", seconds);
    h5_real(runtime, "transport", seconds);
    h5_real(runtime, "inactive batches", results->inactive_seconds);
    h5_real(runtime, "active batches", results->active_seconds);
    h5_real(runtime, "choosing windows", results->window_seconds);
    h5_real(runtime, "total", results->setup_seconds + seconds);
}

static void write_estimate(H5Place place, const char *name, Estimate estimate)
{
    h5_reals(place, name, (const double[]){estimate.mean, estimate.sigma, estimate.correlated}, 3);
}

/* What OpenMC's format has no place for. */
static void write_own_results(H5Place root, const Settings *settings, const Results *results)
{
    static const char *const names[GLOBAL_RESULTS] = {
        "k_collision",     "k_absorption",  "k_tracklength", "leakage",          "capture",
        "fission",         "cut_off",       "source",        "born_in_fission",  "n_xn",
        "neutron_leakage", "photon_source", "photons_born",  "photons_absorbed", "photon_leakage",
        "photon_cut_off",  "unsplit"};
    H5Place group = h5_group(root, "skein");

    for (int which = settings->eigenvalue ? 0 : GLOBAL_LEAKAGE; which < GLOBAL_RESULTS; which++)
        write_estimate(group, names[which], results_global(results, which));
    if (settings->eigenvalue)
        write_estimate(group, "k_combined", results_combined_k(results));
    h5_integer(group, "lost_particles", results->lost_count);
}

static void write_eigenvalue(H5Place root, const Settings *settings, const Results *results)
{
    Estimate k = results_combined_k(results);

    h5_integer(root, "n_inactive", settings->inactive);
    h5_integer(root, "generations_per_batch", settings->generations);
    h5_reals(root, "k_generation", results->k_by_generation, results->generations);
    h5_reals(root, "entropy", AT(results->entropy.bits, double, 0), results->generations);
    h5_real(root, "k_col_abs",
            results_global_product(results, GLOBAL_K_COLLISION, GLOBAL_K_ABSORPTION));
    h5_real(root, "k_col_tra", results_global_product(results, GLOBAL_K_COLLISION, GLOBAL_K_TRACK));
    h5_real(root, "k_abs_tra",
            results_global_product(results, GLOBAL_K_ABSORPTION, GLOBAL_K_TRACK));
    h5_reals(root, "k_combined", (const double[]){k.mean, k.sigma}, 2);
}

static void write_source_bank(H5Place root, const Problem *problem, const Results *results)
{
    hsize_t count = problem->settings.particles;
    g_autofree SavedSite *saved = g_new0(SavedSite, count);
    hid_t type = saved_site_type();

    for (u32 n = 0; n < count; n++) {
        const Site *site = &results->starts[n];

        memcpy(saved[n].position, site->position, sizeof site->position);
        memcpy(saved[n].direction, site->direction, sizeof site->direction);
        saved[n].energy = is_continuous(&problem->model) ? site->energy : site->group;
        saved[n].weight = site->weight;
        saved[n].particle = SAVED_NEUTRON;
    }
    h5_array(root, "source_bank", type, 1, &count, saved);
    H5Tclose(type);
}

static void write_filter(H5Place filters, const FilterRecord *filter)
{
    H5Place group = h5_group(filters, "filter %d", filter->id);

    h5_text(group, "type", filter_names[filter->type]);
    h5_integer(group, "n_bins", filter->bin_count);
    if (filter->type <= BY_MATERIAL)
        h5_integers(group, "bins", filter->ids.of, filter->ids.count);
    else if (filter->type <= BY_MESH)
        h5_integer(group, "bins", filter->ids.of[0]);
    else if (filter->type == BY_PARTICLE)
        h5_texts(group, "bins", filter->particles.of, filter->particles.count);
    else
        h5_reals(group, filter->type == BY_FUNCTION ? "energy" : "bins", filter->energies.of,
                 filter->energies.count);
    if (filter->type == BY_FUNCTION) {
        h5_reals(group, "y", filter->values.of, filter->values.count);
        h5_integer(h5_attributes_of(group, "y"), "interpolation", filter->interpolation);
    }
}

static void write_tally(H5Place tallies, const Problem *problem, guint number,
                        const Results *results, const Quality *quality)
{
    static const char *const estimators[] = {"tracklength", "collision", "analog", "analog",
                                             [AT_POINT] = "collision"};
    const TallyRecord *record = AT(problem->tallies, TallyRecord, number);
    const Tally *tally = &problem->model.tallies[number];
    H5Place group = h5_group(tallies, "tally %d", record->id);
    int filter_ids[FILTER_TYPES];

    for (int f = 0; f < record->filters.count; f++)
        filter_ids[f] = AT(problem->filters, FilterRecord, record->filters.of[f])->id;
    h5_integer(h5_attributes(group), "internal", false);
    h5_integer(h5_attributes(group), "multiply_density", true);
    h5_real(h5_attributes(group), "figure_of_merit", quality->merit);
    h5_integer(h5_attributes(group), "too_few_histories", quality->too_few);
    h5_integer(h5_attributes(group), "dominated", quality->dominated);
    h5_text(group, "name", record->name);
    h5_text(group, "estimator", estimators[record->estimator]);
    h5_integer(group, "n_realizations", results->active_batches);
    h5_integer(group, "n_filters", record->filters.count);
    h5_integers(group, "filters", filter_ids, record->filters.count);
    h5_texts(group, "nuclides", record->nuclides.of, record->nuclides.count);
    h5_integer(group, "n_score_bins", record->scores.count);
    h5_texts(group, "score_bins", record->scores.of, record->scores.count);
    h5_array(group, "results", H5T_NATIVE_DOUBLE, 3,
             (const hsize_t[]){record->bin_count, tally->scores.count, 2},
             results->tallies + tally->first_result);
}

static void write_tallies(H5Place root, const Problem *problem, const Results *results)
{
    H5Place tallies = h5_group(root, "tallies");
    H5Place filters = h5_group(tallies, "filters");
    g_autofree Quality *qualities = qualities_new(problem, results);

    write_meshes(tallies, problem);
    write_ids(filters, "n_filters", problem->filters);
    for (guint f = 0; f < problem->filters->len; f++)
        write_filter(filters, AT(problem->filters, FilterRecord, f));
    write_ids(tallies, "n_tallies", problem->tallies);
    for (guint t = 0; t < problem->tallies->len; t++)
        write_tally(tallies, problem, t, results, &qualities[t]);
}

bool write_statepoint(const char *path, const Problem *problem, const Results *results,
                      bool with_source, GError **error)
{
    H5Writer writer;
    H5Place root = h5_create(&writer, "statepoint", 18, 2), attributes = h5_attributes(root);

    h5_text(attributes, "path", problem->folder);
    h5_integer(attributes, "photon_transport", has(&problem->model, PHOTONS));
    h5_integer(attributes, "tallies_present", problem->tallies->len > 0);
    h5_integer(attributes, "source_present", with_source);
    write_run(root, problem, results);
    write_own_results(root, &problem->settings, results);
    if (problem->settings.eigenvalue)
        write_eigenvalue(root, &problem->settings, results);
    if (with_source)
        write_source_bank(root, problem, results);
    write_tallies(root, problem, results);
    return h5_save(&writer, path, error);
}

bool write_source_file(const char *path, const Problem *problem, const Results *results,
                       GError **error)
{
    H5Writer writer;

    write_source_bank(h5_create(&writer, "source", 18, 2), problem, results);
    return h5_save(&writer, path, error);
}

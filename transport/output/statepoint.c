#include "transport/output/statepoint.h"

#include "transport/output/h5.h"

#include <string.h>

char *statepoint_name(const Settings *settings)
{
    return g_strdup_printf("statepoint.%d.h5", settings->batches);
}

static void write_header(H5Place root, const Problem *problem)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *date = g_date_time_format(now, "%F %T");
    g_autofree char *folder = g_path_get_dirname(problem->path);
    H5Place attributes = h5_attributes(root);

    h5_text(attributes, "filetype", "statepoint");
    h5_integers(attributes, "version", (const int[]){18, 2}, 2);
    /* The release whose format this follows. */
    h5_integers(attributes, "openmc_version", (const int[]){0, 16, 0}, 3);
    h5_text(attributes, "skein_version", SKEIN_VERSION);
    h5_text(attributes, "date_and_time", date);
    h5_text(attributes, "path", folder);
    h5_integer(attributes, "photon_transport", false);
    h5_integer(attributes, "tallies_present", problem->tallies->len > 0);
    h5_integer(attributes, "source_present", problem->settings.saves_source);
}

static void write_run(H5Place root, const Settings *settings, const Results *results,
                      double setup_seconds)
{
    H5Place runtime = h5_group(root, "runtime");
    double seconds = results->inactive_seconds + results->active_seconds;
    double globals[GLOBAL_RESULTS][3] = {{0}};

    h5_text(root, "energy_mode", "multi-group");
    h5_text(root, "run_mode", settings->eigenvalue ? "eigenvalue" : "fixed source");
    h5_integer(root, "seed", (gint64)settings->seed);
    /* Each particle has a key of its own, so there is no stride between them. */
    h5_integer(root, "stride", 0);
    h5_integer(root, "n_particles", settings->particles);
    h5_integer(root, "n_batches", settings->batches);
    h5_integer(root, "current_batch", results->batches);
    h5_integer(root, "n_realizations", results->active_batches);
    for (int which = 0; which < GLOBAL_RESULTS; which++) {
        Moments moments = results_global_moments(results, which);

        if (settings->eigenvalue || which == GLOBAL_LEAKAGE) {
            globals[which][1] = moments.sum;
            globals[which][2] = moments.squares;
        }
    }
    h5_array(root, "global_tallies", H5T_NATIVE_DOUBLE, 2, (const hsize_t[]){GLOBAL_RESULTS, 3},
             globals);
    h5_real(runtime, "total initialization", setup_seconds);
    h5_real(runtime, "simulation", seconds);
    h5_real(runtime, "transport", seconds);
    h5_real(runtime, "inactive batches", results->inactive_seconds);
    h5_real(runtime, "active batches", results->active_seconds);
    h5_real(runtime, "total", setup_seconds + seconds);
}

static void write_eigenvalue(H5Place root, const Settings *settings, const Results *results)
{
    g_autofree double *by_batch = g_new(double, results->batches);
    Estimate k = results_combined_k(results);

    for (int batch = 0; batch < results->batches; batch++)
        by_batch[batch] = results->globals[batch][GLOBAL_K_TRACK];
    h5_integer(root, "n_inactive", settings->inactive);
    h5_integer(root, "generations_per_batch", 1);
    h5_reals(root, "k_generation", by_batch, results->batches);
    h5_real(root, "k_col_abs",
            results_global_product(results, GLOBAL_K_COLLISION, GLOBAL_K_ABSORPTION));
    h5_real(root, "k_col_tra", results_global_product(results, GLOBAL_K_COLLISION, GLOBAL_K_TRACK));
    h5_real(root, "k_abs_tra",
            results_global_product(results, GLOBAL_K_ABSORPTION, GLOBAL_K_TRACK));
    h5_reals(root, "k_combined", (const double[]){k.mean, k.sigma}, 2);
}

typedef struct {
    double r[3], u[3], group, time, weight;
    int delayed_group, surface, particle;
} SavedSite;

static hid_t saved_site_type(void)
{
    hid_t vector = H5Tcreate(H5T_COMPOUND, sizeof(double[3]));
    hid_t site = H5Tcreate(H5T_COMPOUND, sizeof(SavedSite));

    for (size_t a = 0; a < 3; a++)
        H5Tinsert(vector, (const char[]){"xyz"[a], '\0'}, a * sizeof(double), H5T_NATIVE_DOUBLE);
    H5Tinsert(site, "r", offsetof(SavedSite, r), vector);
    H5Tinsert(site, "u", offsetof(SavedSite, u), vector);
    H5Tinsert(site, "E", offsetof(SavedSite, group), H5T_NATIVE_DOUBLE);
    H5Tinsert(site, "time", offsetof(SavedSite, time), H5T_NATIVE_DOUBLE);
    H5Tinsert(site, "wgt", offsetof(SavedSite, weight), H5T_NATIVE_DOUBLE);
    H5Tinsert(site, "delayed_group", offsetof(SavedSite, delayed_group), H5T_NATIVE_INT);
    H5Tinsert(site, "surf_id", offsetof(SavedSite, surface), H5T_NATIVE_INT);
    H5Tinsert(site, "particle", offsetof(SavedSite, particle), H5T_NATIVE_INT);
    H5Tclose(vector);
    return site;
}

/* In a multigroup bank, E is the index of the group. */
static void write_source_bank(H5Place root, const Settings *settings, const Results *results)
{
    enum { NEUTRON = 2112 };
    hsize_t count = settings->particles;
    g_autofree SavedSite *saved = g_new0(SavedSite, count);
    hid_t type = saved_site_type();

    for (u32 n = 0; n < count; n++) {
        Particle p;

        begin_particle(&p, history_key(settings->seed, results->batches, n), n);
        memcpy(saved[n].r, results->starts[n].position, sizeof saved[n].r);
        memcpy(saved[n].u, p.direction, sizeof saved[n].u);
        saved[n].group = results->starts[n].group;
        saved[n].weight = p.weight;
        saved[n].particle = NEUTRON;
    }
    h5_array(root, "source_bank", type, 1, &count, saved);
    H5Tclose(type);
}

/* Every kind of record starts with its id. */
static void write_ids(H5Place group, const char *count_name, GArray *records)
{
    g_autofree int *ids = g_new(int, records->len + 1);

    for (size_t n = 0; n < records->len; n++)
        memcpy(&ids[n], records->data + n * g_array_get_element_size(records), sizeof(int));
    h5_integer(h5_attributes(group), count_name, records->len);
    h5_integers(h5_attributes(group), "ids", ids, records->len);
}

static void write_mesh(H5Place meshes, const MeshRecord *record, const Mesh *mesh)
{
    H5Place group = h5_group(meshes, "mesh %d", record->id);
    double upper[3];

    for (int a = 0; a < mesh->axes; a++)
        upper[a] = mesh->lower[a] + mesh->size[a] * mesh->width[a];
    h5_integer(h5_attributes(group), "id", record->id);
    h5_text(group, "type", "regular");
    h5_text(group, "name", record->name);
    h5_integers(group, "dimension", mesh->size, mesh->axes);
    h5_reals(group, "lower_left", mesh->lower, mesh->axes);
    h5_reals(group, "upper_right", upper, mesh->axes);
    h5_reals(group, "width", mesh->width, mesh->axes);
}

static void write_filter(H5Place filters, const FilterRecord *filter)
{
    H5Place group = h5_group(filters, "filter %d", filter->id);

    h5_text(group, "type", filter->type);
    h5_integer(group, "n_bins", filter->bin_count);
    if (filter->edges)
        h5_reals(group, "bins", filter->edges, filter->entry_count);
    else if (strcmp(filter->type, "mesh") == 0 || strcmp(filter->type, "distribcell") == 0)
        h5_integer(group, "bins", filter->ids[0]);
    else
        h5_integers(group, "bins", filter->ids, filter->entry_count);
}

static void write_tally(H5Place tallies, const TallyRecord *record, const Tally *tally,
                        const Results *results)
{
    H5Place group = h5_group(tallies, "tally %d", record->id);
    const char *scores[SCORE_KINDS];

    for (int s = 0; s < tally->score_count; s++)
        scores[s] = score_names[tally->scores[s]];
    h5_integer(h5_attributes(group), "internal", false);
    h5_integer(h5_attributes(group), "multiply_density", true);
    h5_text(group, "name", record->name);
    h5_text(group, "estimator", tally->on_collisions ? "collision" : "tracklength");
    h5_integer(group, "n_realizations", results->active_batches);
    h5_integer(group, "n_filters", record->filter_count);
    h5_integers(group, "filters", record->filter_ids, record->filter_count);
    h5_texts(group, "nuclides", (const char *const[]){"total"}, 1);
    h5_integer(group, "n_score_bins", tally->score_count);
    h5_texts(group, "score_bins", scores, tally->score_count);
    h5_array(group, "results", H5T_NATIVE_DOUBLE, 3,
             (const hsize_t[]){record->bin_count, tally->score_count, 2},
             results->tallies + tally->first_result);
}

static void write_tallies(H5Place root, const Problem *problem, const Results *results)
{
    H5Place tallies = h5_group(root, "tallies");
    H5Place meshes = h5_group(tallies, "meshes"), filters = h5_group(tallies, "filters");

    write_ids(meshes, "n_meshes", problem->meshes);
    for (guint m = 0; m < problem->meshes->len; m++)
        write_mesh(meshes, &g_array_index(problem->meshes, MeshRecord, m),
                   &problem->model.meshes[m]);
    write_ids(filters, "n_filters", problem->filters);
    for (guint f = 0; f < problem->filters->len; f++)
        write_filter(filters, &g_array_index(problem->filters, FilterRecord, f));
    write_ids(tallies, "n_tallies", problem->tallies);
    for (guint t = 0; t < problem->tallies->len; t++)
        write_tally(tallies, &g_array_index(problem->tallies, TallyRecord, t),
                    &problem->model.tallies[t], results);
}

bool statepoint_write(const char *path, const Problem *problem, const Results *results,
                      double setup_seconds, GError **error)
{
    H5Writer writer;
    H5Place root = h5_create(&writer);

    write_header(root, problem);
    write_run(root, &problem->settings, results, setup_seconds);
    if (problem->settings.eigenvalue)
        write_eigenvalue(root, &problem->settings, results);
    if (problem->settings.saves_source)
        write_source_bank(root, &problem->settings, results);
    write_tallies(root, problem, results);
    return h5_save(&writer, path, error);
}

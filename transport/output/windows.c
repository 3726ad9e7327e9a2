/* Weight windows in OpenMC's HDF5 format, version 1. */
#include "transport/output/files.h"
#include "transport/output/meshes.h"

static void write_set(H5Place group, const Problem *problem, const WindowSet *set)
{
    const double *reals = problem->model.reals;
    const i32 *size = problem->model.meshes[set->mesh].size;
    const hsize_t shape[2] = {set->groups, (hsize_t)size[0] * size[1] * size[2]};
    g_autofree double *bounds = g_new(double, shape[0] * shape[1]);

    h5_integer(group, "mesh", record_id(problem->meshes, set->mesh));
    h5_text(group, "particle_type", kind_names[set->kind]);
    h5_reals(group, "energy_bounds", reals + set->edges, set->groups + 1);
    for (int side = 0; side < 2; side++) {
        for (hsize_t n = 0; n < shape[0] * shape[1]; n++)
            bounds[n] = reals[set->bounds + 2 * n + side];
        h5_array(group, side ? "upper_ww_bounds" : "lower_ww_bounds", H5T_NATIVE_DOUBLE, 2, shape,
                 bounds);
    }
    h5_real(group, "survival_ratio", set->survival_ratio);
    h5_real(group, "max_lower_bound_ratio", set->most_ratio);
    h5_integer(group, "max_split", set->most_copies);
    h5_real(group, "weight_cutoff", set->least_weight);
}

bool write_windows(const char *path, const Problem *problem, GError **error)
{
    H5Writer writer;
    H5Place root = h5_create(&writer, "weight_windows", 1, 0);
    H5Place sets = h5_group(root, "weight_windows");
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(int));

    for (int id = 1; id <= problem->model.facts.window_sets; id++) {
        write_set(h5_group(sets, "weight_windows_%d", id), problem,
                  &problem->model.windows[id - 1]);
        g_array_append_val(ids, id);
    }
    write_ids(sets, "n_weight_windows", ids);
    write_meshes(root, problem);
    return h5_save(&writer, path, error);
}

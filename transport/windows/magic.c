#include "transport/windows/magic.h"

/* Up to a factor that all elements share. */
static double element_volume(const Model *model, const Mesh *mesh, int element)
{
    double volume = 1;

    for (int a = 0; mesh->kind != MESH_REGULAR && a < 3; element /= mesh->size[a++]) {
        const double *ends = model->reals + mesh->grids[a] + element % mesh->size[a];

        volume *= (ends[1] - ends[0]) *
                  (mesh->kind == MESH_CYLINDRICAL && a == 0 ? ends[1] + ends[0] : 1);
    }
    return volume;
}

/* The largest lower bound of each group is a half. */
static void update_group(const Problem *problem, const Results *results, const Generator *generator,
                         int group)
{
    const Model *model = &problem->model;
    const WindowSet *set = &model->windows[generator->set];
    const Mesh *mesh = &model->meshes[set->mesh];
    int count = mesh->size[0] * mesh->size[1] * mesh->size[2];
    const Moments *fluxes =
        results->tallies + model->tallies[generator->tally].first_result + group * count;
    double *bounds = WRITABLE(problem, double, reals) + set->bounds + 2 * group * count, most = 0;

    for (int e = 0; e < count; e++) {
        Estimate flux = estimate_of(fluxes[e], results->active_batches);
        /* One batch gives no error, and counts as 100%. */
        double error = results->active_batches > 1 ? flux.sigma / flux.mean : 1;
        double value = generator->by_error ? 1 / error : flux.mean / element_volume(model, mesh, e);
        bool is_known = flux.mean > 0 && isfinite(value);

        most = is_known ? fmax(most, value) : most;
        bounds[2 * e] = is_known && error <= generator->most_error * (1 + 1e-9) ? value : -1;
    }
    for (int e = 0; e < count; e++) {
        bounds[2 * e] /= bounds[2 * e] > 0 ? 2 * most : 1;
        bounds[2 * e + 1] = generator->ratio * bounds[2 * e];
    }
}

bool magic_update(const Problem *problem, const Results *results)
{
    bool any = false;

    for (guint n = 0; n < problem->generators->len; n++) {
        const Generator *generator = AT(problem->generators, Generator, n);

        if (results->active_batches > generator->most_batches ||
            results->active_batches % generator->interval != 0)
            continue;
        for (int group = 0; group < problem->model.windows[generator->set].groups; group++)
            update_group(problem, results, generator, group);
        any = true;
    }
    return any;
}

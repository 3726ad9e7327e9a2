/* Meshes, as statepoints and files of weight windows hold them. */
#include "transport/output/meshes.h"

void write_ids(H5Place group, const char *count_name, GArray *records)
{
    g_autofree int *ids = g_new(int, records->len + 1);

    for (guint n = 0; n < records->len; n++)
        ids[n] = record_id(records, n);
    h5_integer(h5_attributes(group), count_name, records->len);
    h5_integers(h5_attributes(group), "ids", ids, records->len);
}

static void write_mesh(H5Place meshes, const Model *model, const MeshRecord *record,
                       const Mesh *mesh)
{
    H5Place group = h5_group(meshes, "mesh %d", record->id);
    double upper[3];

    h5_integer(h5_attributes(group), "id", record->id);
    h5_text(group, "type", mesh_names[mesh->kind]);
    h5_text(group, "name", record->name);
    if (mesh->kind == MESH_CYLINDRICAL)
        h5_reals(group, "origin", mesh->lower, 3);
    if (mesh->kind != MESH_REGULAR) {
        for (int a = 0; a < 3; a++)
            h5_reals(group, grid_name(mesh, a), model->reals + mesh->grids[a], mesh->size[a] + 1);
        return;
    }
    for (int a = 0; a < mesh->axes; a++)
        upper[a] = mesh->lower[a] + mesh->size[a] * mesh->width[a];
    h5_integers(group, "dimension", mesh->size, mesh->axes);
    h5_reals(group, "lower_left", mesh->lower, mesh->axes);
    h5_reals(group, "upper_right", upper, mesh->axes);
    h5_reals(group, "width", mesh->width, mesh->axes);
}

void write_meshes(H5Place parent, const Problem *problem)
{
    H5Place meshes = h5_group(parent, "meshes");

    write_ids(meshes, "n_meshes", problem->meshes);
    for (guint m = 0; m < problem->meshes->len; m++)
        write_mesh(meshes, &problem->model, AT(problem->meshes, MeshRecord, m),
                   &problem->model.meshes[m]);
}

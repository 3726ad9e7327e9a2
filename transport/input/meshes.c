#include "transport/input/data.h"
#include "transport/input/xml.h"

const char *const mesh_names[] = {"regular", "rectilinear", "cylindrical", NULL};

const char *grid_name(const Mesh *mesh, int axis)
{
    static const char *const names[][3] = {{"x_grid", "y_grid", "z_grid"},
                                           {"r_grid", "phi_grid", "z_grid"}};

    return names[mesh->kind == MESH_CYLINDRICAL][axis];
}

static void read_regular(Mesh *mesh, Reader *r, xmlNode *node, int id)
{
    bool by_width = xml_has(r, node, "width");
    Integers size = xml_integers(r, node, "dimension");

    if (size.count > 3 || by_width == xml_has(r, node, "upper_right"))
        refuse(r, node,
               "mesh %d needs a dimension of 1 to 3 values, and either upper_right or width", id);
    mesh->axes = size.count;
    xml_vector(mesh->lower, r, node, "lower_left", mesh->axes);
    xml_vector(mesh->width, r, node, by_width ? "width" : "upper_right", mesh->axes);
    for (int a = 0; a < mesh->axes; a++) {
        mesh->size[a] = size.of[a];
        if (!by_width)
            mesh->width[a] = (mesh->width[a] - mesh->lower[a]) / size.of[a];
        if (size.of[a] < 1 || mesh->width[a] <= 0)
            refuse(r, node, "mesh %d has no extent along %c", id, "xyz"[a]);
    }
}

static void read_grids(Mesh *mesh, Reader *r, xmlNode *node, int id)
{
    bool is_round = mesh->kind == MESH_CYLINDRICAL;

    if (is_round && xml_has(r, node, "origin"))
        xml_vector(mesh->lower, r, node, "origin", 3);
    for (int a = 0; a < 3; a++) {
        const char *name = grid_name(mesh, a);
        Reals lines = xml_reals(r, node, name);

        if (lines.count < 2 || !ascends(lines.of, lines.count, true))
            refuse(r, xml_place(node, name), "'%s' of mesh %d needs two or more values, ascending",
                   name, id);
        if (is_round && a < 2 &&
            (lines.of[0] < 0 || (a == 1 && lines.of[lines.count - 1] > 2 * G_PI + 1e-3)))
            refuse(r, xml_place(node, name),
                   "mesh %d needs radii that are not negative, and angles from 0 to 2 pi", id);
        mesh->size[a] = lines.count - 1;
        mesh->grids[a] = add_reals(r, lines.of, lines.count).first;
    }
}

static bool are_equal(const Reader *r, const Mesh *a, const Mesh *b)
{
    bool equal = a->kind == b->kind && a->axes == b->axes;

    for (int n = 0; equal && n < 3; n++) {
        equal =
            a->size[n] == b->size[n] && a->lower[n] == b->lower[n] && a->width[n] == b->width[n];
        for (int line = 0; equal && a->kind != MESH_REGULAR && line <= a->size[n]; line++)
            equal = *AT(r->reals, double, a->grids[n] + line) ==
                    *AT(r->reals, double, b->grids[n] + line);
    }
    return equal;
}

/* OpenMC's Python writes a mesh in each file that uses it. */
static void read_mesh(Reader *r, xmlNode *node)
{
    MeshRecord record = {xml_id(r, node, "id"), keep_text(r, xml_text(r, node, "name"))};
    Mesh mesh = {.size = {1, 1, 1},
                 .kind = xml_choice(r, node, "type", mesh_names, MESH_REGULAR),
                 .axes = 3};
    int earlier = find_id(r, ID_MESH, record.id);

    (mesh.kind == MESH_REGULAR ? read_regular : read_grids)(&mesh, r, node, record.id);

    double elements = (double)mesh.size[0] * mesh.size[1] * mesh.size[2];

    if (elements > MAX_ENTRIES)
        refuse(r, node, "mesh %d has %.3g elements; the limit is %d", record.id, elements,
               MAX_ENTRIES);
    if (earlier != NONE && are_equal(r, &mesh, AT(r->meshes, Mesh, earlier)))
        return;
    define_id(r, node, ID_MESH);
    add_entries(r->meshes, &mesh, 1);
    add_entries(r->problem->meshes, &record, 1);
}

int read_saved_mesh(const Folder *folder)
{
    Reader *r = folder->r;
    xmlNode *node = xml_add_child((xmlNode *)folder->where, "mesh");
    Mesh mesh = {.kind = read_choice(folder, "type", mesh_names)};
    const char *const regular[] = {"dimension", "lower_left", "upper_right", NULL};
    const char *const uneven[] = {grid_name(&mesh, 0), grid_name(&mesh, 1), grid_name(&mesh, 2),
                                  has_item(folder, "origin") ? "origin" : NULL, NULL};

    xml_set_reals(r, node, "id", (Reals){(double[]){unused_id(r, ID_MESH)}, 1});
    xml_set(node, "type", mesh_names[mesh.kind]);
    for (const char *const *name = mesh.kind == MESH_REGULAR ? regular : uneven; *name; name++) {
        Array values = read_array(folder, *name, 1);

        xml_set_reals(r, node, *name, (Reals){values.of, values.count});
    }
    read_mesh(r, node);
    return (int)r->meshes->len - 1;
}

void read_meshes(Reader *r, xmlNode *settings, xmlNode *tallies)
{
    int *entropy_mesh = &r->problem->settings.entropy_mesh;
    const xmlNode *where = xml_place(settings, "entropy_mesh");

    FOR_EACH (node, settings, "mesh")
        read_mesh(r, node);
    FOR_EACH (node, tallies, "mesh")
        read_mesh(r, node);
    *entropy_mesh = NONE;
    if (!xml_has(r, settings, "entropy_mesh"))
        return;
    *entropy_mesh = require_id(r, where, ID_MESH, xml_id(r, settings, "entropy_mesh"));
    if (AT(r->meshes, Mesh, *entropy_mesh)->kind != MESH_REGULAR)
        refuse(r, where, "the entropy mesh must be a regular one");
}

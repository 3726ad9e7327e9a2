/* Weight windows: given in the settings or a file, or left for a generator or --auto-windows to
 * fill.
 */
#include "transport/input/data.h"
#include "transport/input/xml.h"

#include <float.h>

/* More come at the next check. This bounds how many particles wait. */
enum { MOST_COPIES = 32 };

typedef struct {
    int mesh, kind;
    Reals edges, lower, upper; /* no bounds leave them off */
    double survival_ratio, most_ratio, least_weight;
    int most_copies;
} Given;

static const Given DEFAULTS = {
    .survival_ratio = 3, .most_ratio = 1, .least_weight = 1e-38, .most_copies = 10};

static void check_given(const Given *g, double windows, Reader *r, const xmlNode *where)
{
    if (g->edges.count < 2 || !ascends(g->edges.of, g->edges.count, true))
        refuse(r, where, "weight windows need two or more energy_bounds, in ascending order");
    if (r->reals->len + 2 * windows > MAX_ENTRIES)
        refuse(r, where, "there are more than %d weight windows", MAX_ENTRIES / 2);
    if (g->lower.of && (g->lower.count != windows || g->upper.count != windows))
        refuse(
            r, where,
            "there are %d lower and %d upper bounds; the mesh and energy_bounds need %.0f of each",
            g->lower.count, g->upper.count, windows);
    for (int n = 0; g->lower.of && n < g->lower.count; n++)
        if (g->lower.of[n] > 0 && g->upper.of[n] < g->lower.of[n])
            refuse(r, where, "weight window %d has an upper bound, %g, below its lower, %g", n + 1,
                   g->upper.of[n], g->lower.of[n]);
    if (g->survival_ratio <= 1 || g->most_ratio < 1 || g->most_copies < 2)
        refuse(r, where,
               "weight windows need a survival_ratio and a max_split above 1, and a "
               "max_lower_bound_ratio of 1 or more");
}

static int add_set(Reader *r, const xmlNode *where, Given g, bool is_used)
{
    const Mesh *mesh = AT(r->meshes, Mesh, g.mesh);
    double windows = (g.edges.count - 1.0) * mesh->size[0] * mesh->size[1] * mesh->size[2];

    check_given(&g, windows, r, where);

    WindowSet set = {g.survival_ratio,
                     g.most_ratio,
                     g.least_weight,
                     g.kind,
                     g.mesh,
                     add_reals(r, g.edges.of, g.edges.count).first,
                     g.edges.count - 1,
                     NONE,
                     MIN(g.most_copies, MOST_COPIES),
                     is_used};

    set.bounds = add_room(r->reals, 2 * (int)windows);
    for (int n = 0; n < (int)windows; n++) {
        *AT(r->reals, double, set.bounds + 2 * n) = g.lower.of ? g.lower.of[n] : -1;
        *AT(r->reals, double, set.bounds + 2 * n + 1) = g.lower.of ? g.upper.of[n] : -1;
    }
    return add_entries(r->windows, &set, 1);
}

static Given read_layout(Reader *r, xmlNode *node)
{
    Given g = DEFAULTS;

    g.mesh = require_id(r, xml_place(node, "mesh"), ID_MESH, xml_id(r, node, "mesh"));
    g.kind = xml_choice(r, node, "particle_type", kind_names, NEUTRON);
    /* No data reaches further. */
    g.edges = xml_has(r, node, "energy_bounds")
                  ? xml_reals(r, node, "energy_bounds")
                  : (Reals){adopt(r, g_memdup2((double[]){0, 1e12}, sizeof(double[2]))), 2};
    return g;
}

static void read_set(Reader *r, xmlNode *node, bool is_used)
{
    Given g = read_layout(r, node);

    xml_pass_over(node, "id");
    g.lower = xml_reals(r, node, "lower_ww_bounds");
    g.upper = xml_reals(r, node, "upper_ww_bounds");
    g.survival_ratio = xml_amount_or(r, node, "survival_ratio", g.survival_ratio);
    g.most_ratio = xml_amount_or(r, node, "max_lower_bound_ratio", g.most_ratio);
    g.least_weight = xml_amount_or(r, node, "weight_cutoff", g.least_weight);
    g.most_copies = xml_integer_or(r, node, "max_split", 0, INT32_MAX, g.most_copies);
    add_set(r, node, g, is_used);
}

static Reals reals_in(const Folder *folder, const char *name)
{
    Array array = read_array(folder, name, 0);

    return (Reals){array.of, array.count};
}

static void read_file(Reader *r, xmlNode *settings, const char *path, bool is_used)
{
    const xmlNode *where = xml_place(settings, "weight_windows_file");
    Folder root = open_data_file(r, where, path_from(r, r->problem->folder, path));

    expect_format(&root, "weight_windows", 1);

    Folder all = open_folder(&root, "weight_windows");
    Names names = list_folder(&all);

    for (int n = 0; n < names.count; n++) {
        Folder own = open_folder(&all, "%s", names.of[n]);
        Folder mesh =
            open_folder(&root, "meshes/mesh %d", read_integer(&own, "mesh", 0, INT32_MAX));
        Given g = {read_saved_mesh(&mesh),
                   read_choice(&own, "particle_type", kind_names),
                   reals_in(&own, "energy_bounds"),
                   reals_in(&own, "lower_ww_bounds"),
                   reals_in(&own, "upper_ww_bounds"),
                   read_number(&own, "survival_ratio"),
                   fmax(optional_number(&own, "max_lower_bound_ratio"), 1),
                   read_number(&own, "weight_cutoff"),
                   read_integer(&own, "max_split", 0, INT32_MAX)};

        add_set(r, where, g, is_used);
    }
}

static void read_generator(Reader *r, xmlNode *node, bool is_used)
{
    xmlNode *parameters = xml_child(r, node, "update_parameters");
    Given g = read_layout(r, node);
    Generator generator = {
        .set = add_set(r, node, g, xml_flag(r, node, "on_the_fly", true) && is_used),
        .tally = (int)r->tallies->len,
        .most_batches = xml_integer_or(r, node, "max_realizations", 1, INT32_MAX, 1),
        .interval = xml_integer_or(r, node, "update_interval", 1, INT32_MAX, 1),
        .by_error = xml_choice(r, parameters, "value", CHOICES("mean", "rel_err"), 0),
        .most_error = xml_amount_or(r, parameters, "threshold", 1),
        .ratio = xml_amount_or(r, parameters, "ratio", 5)};

    xml_choice(r, node, "method", CHOICES("magic"), 0);
    if (generator.ratio <= 1)
        refuse(r, parameters, "the generator's ratio must be above 1");
    add_generator_tally(r, node, AT(r->problem->meshes, MeshRecord, g.mesh)->id, g.kind, g.edges);
    add_entries(r->problem->generators, &generator, 1);
}

/* A mesh is cylindrical if that suits most of the root universe's sides. */
static Mesh suited_mesh(const Reader *r)
{
    const Universe *root = AT(r->universes, Universe, r->facts.root_universe);
    Mesh mesh = {.size = {1, 1, 1}, .kind = MESH_CYLINDRICAL, .axes = 3};
    const Surface *widest = NULL;
    int votes = 0;

    for (int pass = 0; pass < 2; pass++) {
        for (const Cell *c = AT(r->cells, Cell, root->first_cell);
             c < AT(r->cells, Cell, root->first_cell + root->cell_count); c++) {
            for (int t = 0; t < c->term_count; t++) {
                const Surface *s =
                    AT(r->surfaces, Surface, AT(r->terms, Term, c->first_term + t)->surface);
                bool is_round = s->shape == SHAPE_ROUND && s->mask[0] > 0 && s->mask[1] > 0;

                if (pass == 0 && is_round && s->boundary == BOUNDARY_OPEN &&
                    (!widest || s->target > widest->target))
                    widest = s;
                if (pass == 0 && is_round && !widest)
                    widest = s;
                if (pass == 1 && is_round && s->vector[0] == widest->vector[0] &&
                    s->vector[1] == widest->vector[1])
                    votes++;
                else if (pass == 1 && s->boundary == BOUNDARY_OPEN &&
                         !(s->shape == SHAPE_PLANE && fabs(s->vector[2]) == 1))
                    votes--;
            }
        }
    }
    if (votes <= 0)
        mesh.kind = MESH_RECTILINEAR;
    for (int a = 0; votes > 0 && a < 2; a++)
        mesh.lower[a] = widest->vector[a];
    return mesh;
}

/* One set for each kind, in that order, with room for the largest. They cover nothing yet. */
static void reserve_automatic(Reader *r)
{
    for (int kind = 0; kind <= has(r, PHOTONS); kind++) {
        Mesh mesh = suited_mesh(r);
        WindowSet set = {.survival_ratio = 2.2,
                         .most_ratio = 1,
                         .least_weight = DBL_MIN,
                         .kind = kind,
                         .most_copies = MOST_COPIES};

        for (int a = 0; a < 3; a++)
            mesh.grids[a] = add_room(r->reals, MOST_AUTO_INTERVALS + 1);
        set.mesh = add_entries(r->meshes, &mesh, 1);
        set.edges = add_room(r->reals, MOST_AUTO_INTERVALS + 1);
        set.bounds = add_room(r->reals, 2 * MOST_AUTO_WINDOWS);
        add_entries(r->windows, &set, 1);
    }
    r->facts.window_checks = AT_COLLISIONS | AT_BIRTHS | AT_PAUSES;
}

void read_windows(Reader *r, xmlNode *settings)
{
    xmlNode *checks = xml_child(r, settings, "weight_window_checkpoints");
    xmlNode *generators = xml_child(r, settings, "weight_window_generators");
    const char *path = xml_text(r, settings, "weight_windows_file");
    bool is_used = xml_flag(r, settings, "weight_windows_on", true);

    r->facts.most_splits = xml_integer_or(r, settings, "max_history_splits", 0, 1000000000, 100000);
    r->facts.window_checks = AT_COLLISIONS * xml_flag(r, checks, "collision", true) +
                             AT_SURFACES * xml_flag(r, checks, "surface", false);
    if (r->problem->overrides.chooses_windows) {
        if (path || generators || xml_next(settings, NULL, "weight_windows"))
            refuse(r, settings,
                   "the model has weight windows of its own; remove them, or leave out "
                   "--auto-windows");
        reserve_automatic(r);
    }
    FOR_EACH (node, settings, "weight_windows")
        read_set(r, node, is_used);
    if (path)
        read_file(r, settings, path, is_used);
    FOR_EACH (node, generators, "weight_windows_generator")
        read_generator(r, node, is_used);
    r->facts.window_sets = (i32)r->windows->len;
    r->facts.features |= r->windows->len > 0 ? WINDOWS : 0;
}

/* Cells and what fills them. The cells of each universe end up next to each other. */
#include "transport/input/xml.h"
#include "transport/kernels/curved.h"

#include <string.h>

/* A universe exists by being named in a cell. */
static int universe_of(Reader *r, xmlNode *cell)
{
    int id = xml_integer_or(r, cell, "universe", 0, INT32_MAX, 0);

    if (find_id(r, ID_UNIVERSE, id) == NONE) {
        bind_id(r, ID_UNIVERSE, id, add_room(r->universes, 1));
        add_entries(r->problem->universes, &id, 1);
    }
    return find_id(r, ID_UNIVERSE, id);
}

/* Returns the cells' nodes in the order of the table. */
static xmlNode **sort_cells(Reader *r, xmlNode *geometry, int *count)
{
    *count = 0;
    FOR_EACH (node, geometry, "cell") {
        int universe = universe_of(r, node);

        AT(r->universes, Universe, universe)->cell_count++;
    }
    for (guint u = 0; u < r->universes->len; u++) {
        Universe *universe = AT(r->universes, Universe, u);

        universe->first_cell = *count;
        *count += universe->cell_count;
        universe->cell_count = 0;
    }
    xmlNode **nodes = scratch(r, *count, sizeof(xmlNode *));

    FOR_EACH (node, geometry, "cell") {
        Universe *universe = AT(r->universes, Universe, universe_of(r, node));

        nodes[universe->first_cell + universe->cell_count++] = node;
    }
    return nodes;
}

static Integers read_material_ids(Reader *r, xmlNode *node)
{
    int count;
    char **words = xml_words(r, node, "material", &count);
    int *ids = keep(r, count, sizeof *ids);

    for (int n = 0; n < count; n++)
        ids[n] = g_ascii_strcasecmp(words[n], "void") == 0
                     ? NONE
                     : xml_id_in(r, node, "material", words[n]);
    return (Integers){ids, count};
}

/* Gives the mixture of each instance. A temperature is the cell's, or else the material's. */
static InstanceList read_material_fill(CellRecord *record, Reader *r, xmlNode *node)
{
    Integers ids = record->fills = read_material_ids(r, node);
    Reals given = xml_has(r, node, "temperature") ? xml_reals(r, node, "temperature") : (Reals){0};
    int count = MAX(ids.count, given.count);
    i32 *mixtures = scratch(r, count, sizeof *mixtures);
    double *temperatures = keep(r, count, sizeof *temperatures);

    if (ids.count > 1 && given.count > 1 && ids.count != given.count)
        refuse(r, node, "cell %d has %d materials and %d temperatures", record->id, ids.count,
               given.count);
    for (int n = 0; n < count; n++) {
        int id = ids.of[n % ids.count],
            material = id == NONE ? NONE : require_id(r, node, ID_MATERIAL, id);
        double own =
            id == NONE ? -1 : AT(r->problem->materials, MaterialRecord, material)->temperature;

        temperatures[n] = given.count ? given.of[n % given.count]
                          : own >= 0  ? own
                                      : r->options.temperature;
        if (temperatures[n] < 0)
            refuse(r, node, "cell %d has a negative temperature", record->id);
        mixtures[n] = id == NONE ? 0 : mixture_of(r, node, material, temperatures[n]);
    }
    record->temperatures = (Reals){temperatures, count};
    return (InstanceList){mixtures, count, 0};
}

/* As in OpenMC, the matrix takes a point into the filling: the turns about x, y and z, in that
 * order, each through the opposite of its angle. */
static void matrix_of_angles(double *matrix, const double *degrees)
{
    for (int n = 0; n < 9; n++)
        matrix[n] = n % 4 == 0;
    for (int axis = 0; axis < 3; axis++) {
        double angle = -degrees[axis] * G_PI / 180;
        double *first = matrix + 3 * ((axis + 1) % 3), *second = matrix + 3 * ((axis + 2) % 3);

        for (int column = 0; column < 3; column++) {
            double a = first[column], b = second[column];

            first[column] = cos(angle) * a - sin(angle) * b;
            second[column] = sin(angle) * a + cos(angle) * b;
        }
    }
}

/* A matrix that was typed with few digits is made exactly orthonormal. */
static i32 add_rotation(Reader *r, const xmlNode *where, const CellRecord *record)
{
    const double typed_error = 1e-3;
    double matrix[9];

    if (record->rotation.count == 3)
        matrix_of_angles(matrix, record->rotation.of);
    else if (record->rotation.count == 9)
        memcpy(matrix, record->rotation.of, sizeof matrix);
    else
        refuse(r, where, "the rotation of cell %d must have 3 angles or 9 elements", record->id);
    for (double *row = matrix; row < matrix + 9; row += 3) {
        for (const double *other = matrix; other <= row; other += 3) {
            double overlap = dot3(row, other);

            if (fabs(overlap - (other == row)) > typed_error)
                refuse(r, where, "the rotation matrix of cell %d is not orthonormal", record->id);
            for (int a = 0; a < 3; a++)
                row[a] = other == row ? row[a] / sqrt(overlap) : row[a] - overlap * other[a];
        }
    }
    return add_reals(r, matrix, 9).first;
}

static void read_nested_fill(Cell *cell, CellRecord *record, Reader *r, xmlNode *node)
{
    int id = xml_id(r, node, "fill");
    bool is_lattice = find_id(r, ID_LATTICE, id) != NONE;

    if (!is_lattice && find_id(r, ID_UNIVERSE, id) == NONE)
        refuse(r, node, "cell %d is filled with %d, which is no universe or lattice", cell->id, id);
    record->fills = xml_integers(r, node, "fill");
    cell->fill_kind = is_lattice ? FILL_LATTICE : FILL_UNIVERSE;
    cell->fill = find_id(r, is_lattice ? ID_LATTICE : ID_UNIVERSE, id);
    if (xml_has(r, node, "translation"))
        xml_vector(cell->translation, r, node, "translation", 3);
    if (xml_has(r, node, "rotation")) {
        record->rotation = xml_reals(r, node, "rotation");
        cell->rotation = add_rotation(r, xml_place(node, "rotation"), record);
    }
}

static void read_cell(InstanceList *mixtures, Reader *r, xmlNode *node)
{
    Cell cell = {.id = define_id(r, node, ID_CELL), .rotation = NONE};
    CellRecord record = {.id = cell.id,
                         .name = keep_text(r, xml_text(r, node, "name")),
                         .region = keep_text(r, xml_text(r, node, "region")),
                         .universe = *AT(r->problem->universes, int, universe_of(r, node))};

    if (xml_has(r, node, "material") == xml_has(r, node, "fill"))
        refuse(r, node, "cell %d needs either a material or a fill", cell.id);
    if (xml_has(r, node, "fill")) {
        read_nested_fill(&cell, &record, r, node);
    } else {
        *mixtures = read_material_fill(&record, r, node);
        cell.fill_kind = mixtures->room > 1 ? FILL_DISTRIBUTED : FILL_MATERIAL;
        cell.fill = mixtures->values[0];
    }
    read_region(&cell, r, node);
    xml_pass_over(node, "volume");
    add_entries(r->cells, &cell, 1);
    add_entries(r->problem->cells, &record, 1);
}

static void distribute(Reader *r, InstanceList *mixtures, xmlNode *const *nodes)
{
    r->facts.by_instance = NONE;
    for (guint c = 0; c < r->cells->len; c++) {
        if (mixtures[c].room <= 1)
            continue;
        if (r->facts.by_instance == NONE) {
            r->facts.by_instance =
                add_map(r, nodes[c], (size_t)MIN(r->instance_count, MAX_INSTANCES), 0);
            list_instances(mixtures, r, nodes[c], r->facts.by_instance);
        }
        if (mixtures[c].count != mixtures[c].room)
            refuse(r, nodes[c],
                   "cell %d lists %d materials or temperatures, and has %d instance(s)",
                   AT(r->cells, Cell, c)->id, mixtures[c].room, mixtures[c].count);
    }
}

void read_geometry(Reader *r, xmlNode *geometry)
{
    int cell_count;

    FOR_EACH (node, geometry, "surface")
        read_surface(r, node);
    xmlNode **cells = sort_cells(r, geometry, &cell_count);
    InstanceList *mixtures = scratch(r, cell_count, sizeof *mixtures);

    if (cell_count == 0)
        refuse(r, geometry, "<geometry> needs a <cell>; CAD geometry is not supported");
    read_lattices(r, geometry);
    for (int c = 0; c < cell_count; c++)
        read_cell(&mixtures[c], r, cells[c]);
    add_cell_trees(r);
    list_neighbours(r);
    resolve_nesting(r, geometry, cells);
    distribute(r, mixtures, cells);
    join_periodic_surfaces(r, geometry);
}

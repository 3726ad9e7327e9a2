/* Surfaces, cells and lattices. The cells of each universe end up next to each other. */
#include "transport/input/reader.h"

#include <math.h>

typedef enum {
    X_PLANE,
    Y_PLANE,
    Z_PLANE,
    PLANE,
    X_CYLINDER,
    Y_CYLINDER,
    Z_CYLINDER,
    SPHERE
} SurfaceType;

static Surface make_plane(Reader *r, xmlNode *node, int id, SurfaceType type)
{
    Surface surface = {.shape = SHAPE_PLANE, .slope = 1};
    double c[4] = {type == X_PLANE, type == Y_PLANE, type == Z_PLANE};

    xml_vector(type == PLANE ? c : c + 3, r, node, "coeffs", type == PLANE ? 4 : 1);
    double length = hypot(hypot(c[0], c[1]), c[2]);

    if (length == 0)
        refuse(r, node, "plane %d has no normal: its first three coefficients are 0", id);
    for (int a = 0; a < 3; a++)
        surface.vector[a] = c[a] / length;
    surface.target = c[3] / length;
    return surface;
}

/* The coefficients are the centre's coordinates across the axis, then the radius. */
static Surface make_round(Reader *r, xmlNode *node, int id, SurfaceType type)
{
    Surface surface = {.shape = SHAPE_ROUND};
    double c[4];
    int used = 0;

    xml_vector(c, r, node, "coeffs", type == SPHERE ? 4 : 3);
    for (int a = 0; a < 3; a++) {
        if (a != (int)type - X_CYLINDER) {
            surface.mask[a] = 1;
            surface.vector[a] = c[used++];
        }
    }
    if (c[used] <= 0)
        refuse(r, node, "surface %d has radius %g; it must be positive", id, c[used]);
    surface.target = c[used] * c[used];
    surface.slope = 2 * c[used];
    return surface;
}

static void read_surface(Reader *r, xmlNode *node)
{
    static const i32 boundaries[] = {BOUNDARY_OPEN, BOUNDARY_VACUUM, BOUNDARY_REFLECTING,
                                     BOUNDARY_REFLECTING};
    int id = define_id(r, node, ID_SURFACE);
    SurfaceType type = xml_choice(r, node, "type",
                                  CHOICES("x-plane", "y-plane", "z-plane", "plane", "x-cylinder",
                                          "y-cylinder", "z-cylinder", "sphere"),
                                  NONE);
    Surface surface = type <= PLANE ? make_plane(r, node, id, type) : make_round(r, node, id, type);

    surface.boundary = boundaries[xml_choice(
        r, node, "boundary", CHOICES("transmission", "vacuum", "reflective", "reflecting"), 0)];
    if (xml_has(r, node, "albedo") && xml_real(r, node, "albedo") != 1)
        refuse(r, node, "surface %d has an albedo, which is not supported", id);
    xml_pass_over(node, "name");
    g_array_append_val(r->surfaces, surface);
}

/* A universe exists by being named in a cell. */
static int universe_of(Reader *r, xmlNode *cell)
{
    int id = xml_has(r, cell, "universe") ? (int)xml_integer(r, cell, "universe", 0, INT32_MAX) : 0;

    if (find_id(r, ID_UNIVERSE, id) == NONE) {
        bind_id(r, ID_UNIVERSE, id, (int)r->universes->len);
        g_array_append_vals(r->universes, &(Universe){0}, 1);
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

/* The input lists each layer as it looks from above, so its first row has the highest y. */
static void read_tiles(Reader *r, xmlNode *node, int id, const Lattice *lattice)
{
    int count, columns = lattice->size[0], rows = lattice->size[1];
    const int *ids = xml_integers(r, node, "universes", &count);
    double expected = (double)columns * rows * lattice->size[2];

    if (count != expected)
        refuse(r, xml_place(node, "universes"),
               "lattice %d lists %d universes; its dimension needs %.0f", id, count, expected);
    for (int t = 0; t < count; t++) {
        int row = t / columns % rows, listed = t + (rows - 1 - 2 * row) * columns;
        Tile tile = {.universe =
                         require_id(r, xml_place(node, "universes"), ID_UNIVERSE, ids[listed])};

        g_array_append_val(r->tiles, tile);
    }
}

static void read_lattice(Reader *r, xmlNode *node)
{
    int id = define_id(r, node, ID_LATTICE);
    Lattice lattice = {.size = {1, 1, 1}, .first_tile = (i32)r->tiles->len, .outer = NONE};
    const int *size = xml_integers(r, node, "dimension", &lattice.axes);

    if (find_id(r, ID_UNIVERSE, id) != NONE)
        refuse(r, node, "%d is the id of both a lattice and a universe", id);
    if (lattice.axes != 2 && lattice.axes != 3)
        refuse(r, xml_place(node, "dimension"),
               "the dimension of lattice %d must have 2 or 3 values", id);
    xml_vector(lattice.lower, r, node, "lower_left", lattice.axes);
    xml_vector(lattice.pitch, r, node, "pitch", lattice.axes);
    for (int a = 0; a < lattice.axes; a++) {
        lattice.size[a] = size[a];
        if (lattice.pitch[a] <= 0)
            refuse(r, xml_place(node, "pitch"), "lattice %d has pitch %g; it must be positive", id,
                   lattice.pitch[a]);
    }
    if (xml_has(r, node, "outer"))
        lattice.outer =
            require_id(r, node, ID_UNIVERSE, (int)xml_integer(r, node, "outer", 0, INT32_MAX));
    read_tiles(r, node, id, &lattice);
    xml_pass_over(node, "name");
    g_array_append_val(r->lattices, lattice);
}

static void read_material_fill(Cell *cell, Reader *r, xmlNode *node)
{
    int count;
    char **words = xml_words(r, node, "material", &count);

    if (count > 1)
        refuse(r, node, "cell %d has a material for each instance, which is not supported",
               cell->id);
    cell->fill_kind = FILL_MATERIAL;
    if (g_ascii_strcasecmp(words[0], "void") != 0)
        cell->fill =
            require_id(r, node, ID_MATERIAL, (int)xml_integer(r, node, "material", 0, INT32_MAX));
}

static void read_nested_fill(Cell *cell, Reader *r, xmlNode *node)
{
    int id = (int)xml_integer(r, node, "fill", 0, INT32_MAX);
    bool is_lattice = find_id(r, ID_LATTICE, id) != NONE;

    if (!is_lattice && find_id(r, ID_UNIVERSE, id) == NONE)
        refuse(r, node, "cell %d is filled with %d, which is no universe or lattice", cell->id, id);
    cell->fill_kind = is_lattice ? FILL_LATTICE : FILL_UNIVERSE;
    cell->fill = find_id(r, is_lattice ? ID_LATTICE : ID_UNIVERSE, id);
    if (xml_has(r, node, "translation"))
        xml_vector(cell->translation, r, node, "translation", 3);
}

static void read_cell(Reader *r, xmlNode *node)
{
    Cell cell = {.id = define_id(r, node, ID_CELL)};

    if (xml_has(r, node, "material") == xml_has(r, node, "fill"))
        refuse(r, node, "cell %d needs either a material or a fill", cell.id);
    (xml_has(r, node, "fill") ? read_nested_fill : read_material_fill)(&cell, r, node);
    read_region(&cell, r, node);
    xml_pass_over(node, "name");
    xml_pass_over(node, "volume");
    g_array_append_val(r->cells, cell);
}

void read_geometry(Reader *r, xmlNode *geometry)
{
    const xmlNode *hexagonal = xml_next(geometry, NULL, "hex_lattice");
    int cell_count;

    if (hexagonal)
        refuse(r, hexagonal, "<hex_lattice> is not supported");
    FOR_EACH (node, geometry, "surface")
        read_surface(r, node);
    xmlNode **cells = sort_cells(r, geometry, &cell_count);

    if (cell_count == 0)
        refuse(r, geometry, "<geometry> needs a <cell>");
    FOR_EACH (node, geometry, "lattice")
        read_lattice(r, node);
    for (int c = 0; c < cell_count; c++)
        read_cell(r, cells[c]);
    list_neighbours(r);
    resolve_nesting(r, geometry, cells);
}

/* Rectangular and hexagonal lattices. The input lists each layer, from the lowest, as it looks from
 * above: by falling y, and then by rising x. */
#include "transport/input/xml.h"

#include <math.h>

enum { MAX_RINGS = 10000 };

static Integers read_universes(Reader *r, xmlNode *node, int id, double expected)
{
    Integers ids = xml_integers(r, node, "universes");

    if (ids.count != expected)
        refuse(r, xml_place(node, "universes"),
               "lattice %d lists %d universes; its size needs %.0f", id, ids.count, expected);
    return ids;
}

static void add_tiles(Lattice *lattice, Reader *r)
{
    int count = lattice->size[0] * lattice->size[1] * lattice->size[2];

    lattice->first_tile = add_room(r->tiles, count);
    for (int t = 0; t < count; t++)
        AT(r->tiles, Tile, lattice->first_tile + t)->universe = NONE;
}

static void set_tile(Reader *r, xmlNode *node, const Lattice *lattice, int i, int j, int layer,
                     int id)
{
    AT(r->tiles, Tile, lattice->first_tile + i + lattice->size[0] * (j + lattice->size[1] * layer))
        ->universe = require_id(r, xml_place(node, "universes"), ID_UNIVERSE, id);
}

static void read_rectangular(Lattice *lattice, LatticeRecord *record, Reader *r, xmlNode *node)
{
    Integers size = xml_integers(r, node, "dimension");

    if (size.count != 2 && size.count != 3)
        refuse(r, xml_place(node, "dimension"),
               "the dimension of lattice %d must have 2 or 3 values", record->id);
    lattice->axes = size.count;
    xml_vector(record->anchor, r, node, "lower_left", size.count);
    xml_vector(lattice->pitch, r, node, "pitch", size.count);
    for (int a = 0; a < size.count; a++) {
        lattice->size[a] = size.of[a];
        lattice->steps[a][a] = lattice->pitch[a];
        lattice->first_centre[a] = record->anchor[a] + lattice->pitch[a] / 2;
    }
    int columns = lattice->size[0], rows = lattice->size[1];
    Integers ids = read_universes(r, node, record->id, (double)columns * rows * lattice->size[2]);

    add_tiles(lattice, r);
    for (int t = 0; t < ids.count; t++)
        set_tile(r, node, lattice, t % columns, rows - 1 - t / columns % rows, t / columns / rows,
                 ids.of[t]);
}

/* With rows along x, step j is a whole row up; otherwise steps i and j are one and two rows up. */
static void read_hexagons(Lattice *lattice, Reader *r, xmlNode *node, int id, bool along_x)
{
    int reach = lattice->size[0] / 2;
    const int *ids =
        read_universes(r, node, id, (3.0 * reach * (reach + 1) + 1) * lattice->size[2]).of;

    add_tiles(lattice, r);
    for (int layer = 0; layer < lattice->size[2]; layer++) {
        for (int row = 2 * reach; row >= -2 * reach; row--) {
            for (int i = -reach; i <= reach; i++) {
                int j = along_x ? row : (row - i) / 2;

                if ((along_x || (row - i) % 2 == 0) && abs(j) <= reach && abs(i + j) <= reach)
                    set_tile(r, node, lattice, reach + i, reach + j, layer, *ids++);
            }
        }
    }
}

static void read_hexagonal(Lattice *lattice, LatticeRecord *record, Reader *r, xmlNode *node)
{
    bool along_x = xml_choice(r, node, "orientation", CHOICES("y", "x"), 0);

    lattice->is_hexagonal = true;
    lattice->axes = xml_has(r, node, "n_axial") ? 3 : 2;
    lattice->size[0] = lattice->size[1] =
        2 * (int)xml_integer(r, node, "n_rings", 1, MAX_RINGS) - 1;
    lattice->size[2] = xml_integer_or(r, node, "n_axial", 1, INT32_MAX, 1);
    xml_vector(record->anchor, r, node, "center", lattice->axes);
    xml_vector(lattice->pitch + 1, r, node, "pitch", lattice->axes - 1);

    double pitch = lattice->pitch[0] = lattice->pitch[1];
    double *straight = lattice->steps[!along_x], *slanted = lattice->steps[along_x];

    straight[!along_x] = pitch;
    slanted[!along_x] = pitch / 2;
    slanted[along_x] = pitch * sqrt(0.75);
    lattice->steps[2][2] = lattice->axes == 3 ? lattice->pitch[2] : 0;
    for (int a = 0; a < 3; a++) {
        lattice->first_centre[a] = record->anchor[a];
        for (int step = 0; step < 3; step++)
            lattice->first_centre[a] -= (lattice->size[step] - 1) * lattice->steps[step][a] / 2;
    }
    read_hexagons(lattice, r, node, record->id, along_x);
}

static void read_lattice(Reader *r, xmlNode *node, bool is_hexagonal)
{
    LatticeRecord record = {.id = define_id(r, node, ID_LATTICE),
                            .name = keep_text(r, xml_text(r, node, "name"))};
    Lattice lattice = {.size = {1, 1, 1}, .pitch = {1, 1, 1}, .outer = NONE};

    if (find_id(r, ID_UNIVERSE, record.id) != NONE)
        refuse(r, node, "%d is the id of both a lattice and a universe", record.id);
    (is_hexagonal ? read_hexagonal : read_rectangular)(&lattice, &record, r, node);
    for (int a = 0; a < 3; a++)
        if (lattice.pitch[a] <= 0)
            refuse(r, xml_place(node, "pitch"), "lattice %d has pitch %g; it must be positive",
                   record.id, lattice.pitch[a]);
    if (xml_has(r, node, "outer"))
        lattice.outer = require_id(r, node, ID_UNIVERSE, xml_id(r, node, "outer"));
    add_entries(r->lattices, &lattice, 1);
    add_entries(r->problem->lattices, &record, 1);
}

void read_lattices(Reader *r, xmlNode *geometry)
{
    FOR_EACH (node, geometry, "lattice")
        read_lattice(r, node, false);
    FOR_EACH (node, geometry, "hex_lattice")
        read_lattice(r, node, true);
}

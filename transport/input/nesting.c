/* How universes and lattices contain one another. */
#include "transport/input/reader.h"

#include <math.h>

/* Of a universe or lattice, once it has been measured. */
typedef struct {
    double instances; /* exact wherever the numbers are used */
    int levels;       /* 0 until then */
    int turns;
    bool contained;
} Extent;

typedef struct {
    Reader *r;
    xmlNode *const *cell_nodes;
    Extent *universes, *lattices;
} Nesting;

static u64 as_offset(double instances)
{
    return (u64)fmin(instances, 0x1p56);
}

static Extent measure_universe(const Nesting *nesting, int index, int depth);

static Extent measure_lattice(const Nesting *nesting, int index, int depth)
{
    const Lattice *lattice = AT(nesting->r->lattices, Lattice, index);
    Extent extent = nesting->lattices[index];

    if (extent.levels > 0)
        return extent;
    if (lattice->outer != NONE)
        extent = measure_universe(nesting, lattice->outer, depth);
    extent.instances = 0;
    for (int t = 0; t < lattice->size[0] * lattice->size[1] * lattice->size[2]; t++) {
        Tile *tile = AT(nesting->r->tiles, Tile, lattice->first_tile + t);

        if (tile->universe == NONE)
            continue;
        Extent inner = measure_universe(nesting, tile->universe, depth);

        /* The cell that the lattice fills comes first. */
        tile->instance_offset = as_offset(1 + extent.instances);
        extent.instances += inner.instances;
        extent.levels = MAX(extent.levels, inner.levels);
        extent.turns = MAX(extent.turns, inner.turns);
    }
    return nesting->lattices[index] = extent;
}

static Extent measure_universe(const Nesting *nesting, int index, int depth)
{
    const Universe *universe = AT(nesting->r->universes, Universe, index);
    Extent extent = nesting->universes[index];

    if (extent.levels > 0)
        return extent;
    for (int c = universe->first_cell; c < universe->first_cell + universe->cell_count; c++) {
        Cell *cell = AT(nesting->r->cells, Cell, c);
        Extent inner = {0};

        if (cell->fill_kind >= FILL_UNIVERSE && depth < MAX_LEVELS)
            inner = (cell->fill_kind == FILL_LATTICE ? measure_lattice : measure_universe)(
                nesting, cell->fill, depth + 1);
        if (cell->fill_kind >= FILL_UNIVERSE && depth + MAX(inner.levels, 1) > MAX_LEVELS)
            refuse(nesting->r, nesting->cell_nodes[c],
                   "cell %d contains itself, or universes nest more than %d deep there", cell->id,
                   MAX_LEVELS);
        extent.turns = MAX(extent.turns, inner.turns + (cell->rotation != NONE));
        if (extent.turns > MAX_TURNS)
            refuse(nesting->r, nesting->cell_nodes[c],
                   "cell %d holds more than %d rotations inside one another", cell->id, MAX_TURNS);
        cell->instance_offset = as_offset(extent.instances);
        extent.instances += 1 + inner.instances;
        extent.levels = MAX(extent.levels, 1 + inner.levels);
    }
    return nesting->universes[index] = extent;
}

static void mark_contained(const Nesting *nesting)
{
    const Reader *r = nesting->r;

    for (guint c = 0; c < r->cells->len; c++)
        if (AT(r->cells, Cell, c)->fill_kind == FILL_UNIVERSE)
            nesting->universes[AT(r->cells, Cell, c)->fill].contained = true;
    for (guint t = 0; t < r->tiles->len; t++)
        if (AT(r->tiles, Tile, t)->universe != NONE)
            nesting->universes[AT(r->tiles, Tile, t)->universe].contained = true;
    for (guint l = 0; l < r->lattices->len; l++)
        if (AT(r->lattices, Lattice, l)->outer != NONE)
            nesting->universes[AT(r->lattices, Lattice, l)->outer].contained = true;
}

void resolve_nesting(Reader *r, const xmlNode *geometry, xmlNode *const *cell_nodes)
{
    Nesting nesting = {r, cell_nodes, scratch(r, r->universes->len, sizeof(Extent)),
                       scratch(r, r->lattices->len, sizeof(Extent))};
    int root = NONE;

    mark_contained(&nesting);
    for (guint u = 0; u < r->universes->len; u++) {
        if (measure_universe(&nesting, (int)u, 1).contained)
            continue;
        int cell = AT(r->universes, Universe, u)->first_cell;

        if (root != NONE)
            refuse(r, cell_nodes[cell],
                   "cells %d and %d are in different universes, and nothing is filled with either; "
                   "only one universe can be the root",
                   AT(r->cells, Cell, AT(r->universes, Universe, root)->first_cell)->id,
                   AT(r->cells, Cell, cell)->id);
        root = (int)u;
    }
    if (root == NONE)
        refuse(r, geometry, "every universe is inside a lattice, so there is no root");
    r->facts.root_universe = root;
    r->instance_count = nesting.universes[root].instances;
}

static void list_in_universe(InstanceList *by_cell, i32 *map, const Reader *r, int index, u64 first)
{
    const Universe *universe = AT(r->universes, Universe, index);

    for (int c = universe->first_cell; c < universe->first_cell + universe->cell_count; c++) {
        const Cell *cell = AT(r->cells, Cell, c);
        InstanceList *list = &by_cell[c];
        u64 instance = first + cell->instance_offset;

        if (map && list->count < list->room)
            map[instance] = list->values[list->count];
        list->count++;
        if (cell->fill_kind == FILL_UNIVERSE) {
            list_in_universe(by_cell, map, r, cell->fill, instance + 1);
        } else if (cell->fill_kind == FILL_LATTICE) {
            const Lattice *lattice = AT(r->lattices, Lattice, cell->fill);
            const Tile *tiles = AT(r->tiles, Tile, lattice->first_tile);

            for (int t = 0; t < lattice->size[0] * lattice->size[1] * lattice->size[2]; t++)
                if (tiles[t].universe != NONE)
                    list_in_universe(by_cell, map, r, tiles[t].universe,
                                     instance + tiles[t].instance_offset);
        }
    }
}

void list_instances(InstanceList *by_cell, Reader *r, const xmlNode *where, i32 map)
{
    if (r->instance_count > MAX_INSTANCES)
        refuse(r, where, "the geometry has %.3g cell instances; to be told apart, there may be %d",
               r->instance_count, MAX_INSTANCES);
    for (guint c = 0; c < r->cells->len; c++)
        by_cell[c].count = 0;
    list_in_universe(by_cell, map == NONE ? NULL : AT(r->bins, i32, map), r, r->facts.root_universe,
                     0);
}

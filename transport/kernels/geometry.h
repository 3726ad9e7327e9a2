/* Takes a particle through nested universes and lattices. Crossing a boundary of one level redoes
 * that level and those below it; the levels above keep their cells and their distances. */
#ifndef TRANSPORT_KERNELS_GEOMETRY_H
#define TRANSPORT_KERNELS_GEOMETRY_H

#include "transport/kernels/particle.h"
#include "transport/kernels/surface.h"

/* A filling may fall short of its cell's wall by this much, as rounded dimensions make it. */
#define SLIVER 1e-6
/* Keeps the tile numbers of a lattice's outer universe within an i32. */
#define FARTHEST_TILE 1e9

FN void local_position(double *point, const Particle *p, const Level *level)
{
    UNROLL for (int a = 0; a < 3; a++) point[a] = p->position[a] - level->origin[a];
}

FN u64 add_instances(u64 first, u64 offset)
{
    return first == NO_INSTANCE ? first : first + offset;
}

FN u64 level_instance(const Model *model, const Level *level)
{
    return add_instances(level->first_instance, model->cells[level->cell].instance_offset);
}

/* The cell of the level's universe that holds the particle, other than `left`, or NONE. A point on
 * an outer boundary and heading out is in no cell by its direction, hence the second try. */
FN i32 find_cell(const Model *model, const Particle *p, const Level *level, i32 left,
                 Knowledge known)
{
    GLOBAL const Universe *universe = &model->universes[level->universe];
    double point[3];

    local_position(point, p, level);
    for (int attempt = 0; attempt < 2; attempt++) {
        known.lenient = attempt;
        for (i32 c = universe->first_cell; c < universe->first_cell + universe->cell_count; c++)
            if (c != left && cell_contains(model, &model->cells[c], point, p->direction, known))
                return c;
    }
    return NONE;
}

/* The cell that a particle enters on leaving this half-space of its own, or NONE. */
FN i32 find_next_cell(const Model *model, const Particle *p, const Level *level,
                      GLOBAL const Term *left)
{
    Knowledge crossed = {left->surface, !left->positive, false};
    double point[3];

    local_position(point, p, level);
    for (i32 n = 0; n < left->neighbour_count; n++) {
        i32 c = model->neighbours[left->first_neighbour + n];

        if (c != level->cell &&
            cell_contains(model, &model->cells[c], point, p->direction, crossed))
            return c;
    }
    return find_cell(model, p, level, level->cell, crossed);
}

/* Puts `level` in a tile of the lattice that fills the cell of `above`. False, with nothing
 * changed, if there is no such tile. */
FN bool enter_tile(Level *level, const Model *model, const Level *above, const i32 *tile)
{
    GLOBAL const Cell *cell = &model->cells[above->cell];
    GLOBAL const Lattice *lattice = &model->lattices[cell->fill];

    if ((u32)tile[0] < (u32)lattice->size[0] && (u32)tile[1] < (u32)lattice->size[1] &&
        (u32)tile[2] < (u32)lattice->size[2]) {
        GLOBAL const Tile *entry =
            &model->tiles[lattice->first_tile + tile[0] +
                          lattice->size[0] * (tile[1] + lattice->size[1] * tile[2])];

        level->universe = entry->universe;
        level->first_instance = add_instances(level_instance(model, above), entry->instance_offset);
    } else if (lattice->outer != NONE) {
        level->universe = lattice->outer;
        level->first_instance = NO_INSTANCE;
    } else {
        return false;
    }
    level->lattice = cell->fill;
    UNROLL for (int a = 0; a < 3; a++)
    {
        level->tile[a] = tile[a];
        level->origin[a] = above->origin[a] + cell->translation[a] + lattice->lower[a] +
                           (tile[a] + 0.5) * lattice->pitch[a];
    }
    return true;
}

FN i32 tile_along(GLOBAL const Lattice *lattice, int axis, double coordinate, double heading)
{
    double offset = coordinate - lattice->lower[axis], pitch = lattice->pitch[axis];
    double index = floor((offset + (heading < 0 ? -COINCIDENT : COINCIDENT)) / pitch);
    double last = lattice->size[axis] - 1;

    if (lattice->outer == NONE && offset > -SLIVER && offset < (last + 1) * pitch + SLIVER)
        return (i32)(index < 0 ? 0 : index > last ? last : index);
    return (i32)fmax(-FARTHEST_TILE, fmin(index, FARTHEST_TILE));
}

/* Sets up the level below `above` from the universe or lattice that fills its cell. */
FN bool enter_fill(Level *level, const Model *model, const Particle *p, const Level *above)
{
    GLOBAL const Cell *cell = &model->cells[above->cell];

    UNROLL for (int a = 0; a < 3; a++) level->origin[a] = above->origin[a] + cell->translation[a];
    if (cell->fill_kind == FILL_UNIVERSE) {
        level->universe = cell->fill;
        level->lattice = NONE;
        level->first_instance = add_instances(level_instance(model, above), 1);
        return true;
    }
    GLOBAL const Lattice *lattice = &model->lattices[cell->fill];
    i32 tile[3] = {0, 0, 0};

    for (int a = 0; a < lattice->axes; a++)
        tile[a] = tile_along(lattice, a, p->position[a] - level->origin[a], p->direction[a]);
    return enter_tile(level, model, above, tile);
}

/* Finds the levels below number `top`, whose cell is known or NONE. False if there is a gap. */
FN bool descend(const Model *model, Particle *p, i32 top)
{
    Knowledge nothing = {NONE, false, false};

    p->levels_measured = top;
    for (Level *level = &p->levels[top]; level->cell != NONE; level++) {
        GLOBAL const Cell *cell = &model->cells[level->cell];

        p->level_count = ++top;
        if (cell->fill_kind == FILL_MATERIAL) {
            p->material = cell->fill;
            return true;
        }
        if (!enter_fill(level + 1, model, p, level))
            return false;
        level[1].cell = find_cell(model, p, level + 1, NONE, nothing);
    }
    p->level_count = top;
    return false;
}

FN bool locate(const Model *model, Particle *p)
{
    Knowledge nothing = {NONE, false, false};
    Level *root = p->levels;

    root->origin[0] = root->origin[1] = root->origin[2] = 0;
    root->universe = model->facts.root_universe;
    root->lattice = NONE;
    root->first_instance = 0;
    root->cell = find_cell(model, p, root, NONE, nothing);
    return descend(model, p, 0);
}

FN void measure_level(Level *level, const Model *model, const Particle *p)
{
    double point[3], to_edge = FAR;
    i32 axis = 0;

    local_position(point, p, level);
    level->to_surface =
        cell_exit(&level->exit_term, model, &model->cells[level->cell], point, p->direction);
    if (level->lattice != NONE) {
        GLOBAL const Lattice *lattice = &model->lattices[level->lattice];

        for (int a = 0; a < lattice->axes; a++) {
            double heading = p->direction[a];
            double distance =
                heading != 0 ? (copysign(0.5 * lattice->pitch[a], heading) - point[a]) / heading
                             : FAR;

            axis = distance < to_edge ? a : axis;
            to_edge = distance < to_edge ? distance : to_edge;
        }
    }
    level->to_tile_edge = not_negative(to_edge);
    level->exit_axis = axis;
}

/* Boundaries are ranked from the outside in: 2 L is the tile edge of level L, 2 L + 1 its surface.
 */
typedef struct {
    double distance;
    i32 rank;
} Boundary;

/* Of two that coincide the outer one wins, since crossing it redoes the inner one. */
FN Boundary nearer(Boundary outer, double distance, i32 rank)
{
    bool wins = distance < outer.distance - COINCIDENT;

    outer.rank = wins ? rank : outer.rank;
    outer.distance = wins ? distance : outer.distance;
    return outer;
}

FN Boundary next_boundary(const Model *model, Particle *p)
{
    Boundary best = {FAR, NONE};

    for (i32 l = p->levels_measured; l < p->level_count; l++)
        measure_level(&p->levels[l], model, p);
    p->levels_measured = p->level_count;
    for (i32 l = 0; l < p->level_count; l++) {
        best = nearer(best, p->levels[l].to_tile_edge, 2 * l);
        best = nearer(best, p->levels[l].to_surface, 2 * l + 1);
    }
    return best;
}

FN void advance(Particle *p, double distance)
{
    UNROLL for (int a = 0; a < 3; a++) p->position[a] += distance * p->direction[a];
}

FN void shorten_distances(Particle *p, double distance)
{
    for (i32 l = 0; l < p->level_count; l++) {
        p->levels[l].to_tile_edge -= distance;
        p->levels[l].to_surface -= distance;
    }
}

/* Whether an outer boundary lies within a sliver behind the one of this rank, which the ray meets
 * at the given cosine. At a grazing angle rounding alone can put the inner one first. */
FN bool outer_boundary_is_close(const Particle *p, i32 rank, double cosine)
{
    for (i32 outer = 0; outer < rank; outer++) {
        const Level *level = &p->levels[outer / 2];

        if ((outer % 2 ? level->to_surface : level->to_tile_edge) * fabs(cosine) < SLIVER)
            return true;
    }
    return false;
}

typedef enum { CROSSED, LEAKED, FELL_IN_GAP } Crossing;

FN Crossing cross_tile_edge(const Model *model, Particle *p, i32 l)
{
    Level *level = &p->levels[l];
    Knowledge nothing = {NONE, false, false};
    double heading = p->direction[level->exit_axis];
    i32 tile[3];

    UNROLL for (int a = 0; a < 3; a++) tile[a] =
        level->tile[a] + (a == level->exit_axis) * (heading < 0 ? -1 : 1);
    if (!enter_tile(level, model, level - 1, tile)) {
        level->to_tile_edge = FAR;
        return outer_boundary_is_close(p, 2 * l, heading) ? CROSSED : FELL_IN_GAP;
    }
    level->cell = find_cell(model, p, level, NONE, nothing);
    return descend(model, p, l) ? CROSSED : FELL_IN_GAP;
}

FN Crossing cross_surface(const Model *model, Particle *p, i32 l)
{
    Level *level = &p->levels[l];
    GLOBAL const Term *term = &model->terms[level->exit_term];
    GLOBAL const Surface *surface = &model->surfaces[term->surface];

    if (surface->boundary == BOUNDARY_VACUUM)
        return LEAKED;
    if (surface->boundary == BOUNDARY_OPEN) {
        i32 next = find_next_cell(model, p, level, term);

        if (next != NONE) {
            level->cell = next;
            return descend(model, p, l) ? CROSSED : FELL_IN_GAP;
        }
    }
    double point[3], normal[3];

    local_position(point, p, level);
    surface_unit_normal(normal, surface, point);
    double cosine = dot3(normal, p->direction);

    if (surface->boundary == BOUNDARY_OPEN) {
        level->to_surface = FAR;
        return outer_boundary_is_close(p, 2 * l + 1, cosine) ? CROSSED : FELL_IN_GAP;
    }
    UNROLL for (int a = 0; a < 3; a++) p->direction[a] -= 2 * cosine * normal[a];
    p->levels_measured = 0;
    return CROSSED;
}

FN Crossing cross(const Model *model, Particle *p, Boundary boundary)
{
    return boundary.rank % 2 ? cross_surface(model, p, boundary.rank / 2)
                             : cross_tile_edge(model, p, boundary.rank / 2);
}

/* Flights through the same kind of geometry run the same code, so schedules keep them together. */
enum { GEOMETRY_PLAIN, GEOMETRY_LATTICE, GEOMETRY_UNION, GEOMETRY_KINDS };

FN i32 geometry_kind(const Model *model, const Particle *p)
{
    const Level *level = &p->levels[p->level_count - 1];

    return model->cells[level->cell].has_union ? GEOMETRY_UNION
           : level->lattice != NONE            ? GEOMETRY_LATTICE
                                               : GEOMETRY_PLAIN;
}

#endif

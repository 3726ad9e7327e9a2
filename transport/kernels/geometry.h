/* Takes a particle through nested universes and lattices. Crossing a boundary of one level redoes
 * that level and those below it; the levels above keep their cells and their distances. */
#ifndef TRANSPORT_KERNELS_GEOMETRY_H
#define TRANSPORT_KERNELS_GEOMETRY_H

#include "transport/kernels/lattice.h"
#include "transport/kernels/particle.h"

/* A particle in the frame of one level. */
typedef struct {
    double point[3], direction[3];
} Ray;

FN Ray local_ray(const Particle *p, const Level *level)
{
    Ray ray;

    UNROLL for (int a = 0; a < 3; a++) {
        ray.point[a] = p->position[a];
        ray.direction[a] = p->direction[a];
    }
    if (level->turn != NONE) {
        UNROLL for (int a = 0; a < 3; a++) {
            ray.point[a] = dot3(p->turns[level->turn] + 3 * a, p->position);
            ray.direction[a] = dot3(p->turns[level->turn] + 3 * a, p->direction);
        }
    }
    UNROLL for (int a = 0; a < 3; a++)
        ray.point[a] -= level->origin[a];
    return ray;
}

FN u64 add_instances(u64 first, u64 offset)
{
    return first == NO_INSTANCE ? first : first + offset;
}

FN u64 level_instance(const Model *model, const Level *level)
{
    return add_instances(level->first_instance, model->cells[level->cell].instance_offset);
}

LARGE_FN i32 find_in_tree(const Model *model, Span tree, Ray ray, i32 left, Knowledge known)
{
    for (i32 at = tree.first; (at = next_box_around(model, tree, at, ray.point)) != NONE; at++) {
        i32 c = model->boxes[at].item;

        if (c != left && cell_contains(model, &model->cells[c], ray.point, ray.direction, known))
            return c;
    }
    return NONE;
}

/* The cell of the level's universe that holds the particle, other than `left`, or NONE. A point on
 * an outer boundary and heading out is in no cell by its direction, hence the second try. */
FN i32 find_cell(const Model *model, const Particle *p, const Level *level, i32 left,
                 Knowledge known)
{
    GLOBAL const Universe *universe = &model->universes[level->universe];
    Ray ray = local_ray(p, level);

    if (universe->tree.count > 0) {
        i32 found = find_in_tree(model, universe->tree, ray, left, known);

        if (found != NONE)
            return found;
    }
    for (known.touch = TOUCH_BY_DIRECTION; known.touch <= TOUCH_IS_IN; known.touch++) {
        for (i32 c = universe->first_cell; c < universe->first_cell + universe->cell_count; c++)
            if (c != left &&
                cell_contains(model, &model->cells[c], ray.point, ray.direction, known))
                return c;
    }
    return NONE;
}

/* The cell that a particle enters on leaving this half-space of its own, or NONE. */
FN i32 find_next_cell(const Model *model, const Particle *p, const Level *level,
                      GLOBAL const Term *left)
{
    if (left->certain_neighbour != NONE)
        return left->certain_neighbour;
    Knowledge crossed = {left->surface, !left->positive, TOUCH_BY_DIRECTION};
    Ray ray = local_ray(p, level);

    for (i32 n = 0; n < left->neighbour_count; n++) {
        i32 c = model->neighbours[left->first_neighbour + n];

        if (c != level->cell &&
            cell_contains(model, &model->cells[c], ray.point, ray.direction, crossed))
            return c;
    }
    return find_cell(model, p, level, level->cell, crossed);
}

/* Puts `level` in a tile of the lattice that fills the cell of `above` and has this origin.
 * False, with nothing changed, if there is no such tile. */
FN bool enter_tile(Level *level, const Model *model, const Level *above, const double *origin,
                   const i32 *tile)
{
    i32 index = model->cells[above->cell].fill;
    GLOBAL const Lattice *lattice = &model->lattices[index];
    i32 number = tile_number(model, lattice, tile);

    if (number != NONE) {
        level->universe = model->tiles[number].universe;
        level->first_instance =
            add_instances(level_instance(model, above), model->tiles[number].instance_offset);
    } else if (lattice->outer != NONE) {
        level->universe = lattice->outer;
        level->first_instance = NO_INSTANCE;
    } else {
        return false;
    }
    level->lattice = index;
    UNROLL for (int a = 0; a < 3; a++) {
        level->tile[a] = tile[a];
        level->origin[a] = origin[a] + lattice->first_centre[a] + tile[0] * lattice->steps[0][a] +
                           tile[1] * lattice->steps[1][a] + tile[2] * lattice->steps[2][a];
    }
    return true;
}

/* The origin of what fills the level's cell, in the frame of that filling. */
FN void fill_origin(double *origin, const Model *model, const Level *above)
{
    GLOBAL const Cell *cell = &model->cells[above->cell];
    double moved[3];

    UNROLL for (int a = 0; a < 3; a++)
        origin[a] = moved[a] = above->origin[a] + cell->translation[a];
    if (cell->rotation != NONE)
        transform(origin, model->reals + cell->rotation, moved);
}

FN i32 add_turn(Particle *p, GLOBAL const double *rotation, i32 outer)
{
    for (int column = 0; column < 3; column++) {
        double from[3], to[3];

        for (int row = 0; row < 3; row++)
            from[row] = outer == NONE ? row == column : p->turns[outer][3 * row + column];
        transform(to, rotation, from);
        for (int row = 0; row < 3; row++)
            p->turns[outer + 1][3 * row + column] = to[row];
    }
    return outer + 1;
}

/* Sets up the level below `above` from the universe or lattice that fills its cell. */
FN bool enter_fill(Level *level, const Model *model, Particle *p, const Level *above)
{
    GLOBAL const Cell *cell = &model->cells[above->cell];

    fill_origin(level->origin, model, above);
    level->turn = cell->rotation == NONE ? above->turn
                                         : add_turn(p, model->reals + cell->rotation, above->turn);
    if (cell->fill_kind == FILL_UNIVERSE) {
        level->universe = cell->fill;
        level->lattice = NONE;
        level->first_instance = add_instances(level_instance(model, above), 1);
        return true;
    }
    Ray ray = local_ray(p, level);
    i32 tile[3];

    find_tile(tile, model, &model->lattices[cell->fill], ray.point, ray.direction);
    return enter_tile(level, model, above, level->origin, tile);
}

FN i32 mixture_in(const Model *model, GLOBAL const Cell *cell, const Level *level)
{
    if (cell->fill_kind == FILL_MATERIAL || level->first_instance == NO_INSTANCE)
        return cell->fill;
    return model->bins[model->facts.by_instance + level_instance(model, level)];
}

/* Finds the levels below number `top`, whose cell is known or NONE. False if there is a gap. */
FN bool descend(const Model *model, Particle *p, i32 top)
{
    Knowledge nothing = {NONE, false, TOUCH_BY_DIRECTION};

    p->levels_measured = top;
    for (Level *level = &p->levels[top]; level->cell != NONE; level++) {
        GLOBAL const Cell *cell = &model->cells[level->cell];

        p->level_count = ++top;
        if (cell->fill_kind <= FILL_DISTRIBUTED) {
            p->mixture = mixture_in(model, cell, level) + p->kind * model->facts.photon_mixtures;
            return true;
        }
        if (!enter_fill(level + 1, model, p, level))
            return false;
        level[1].cell = find_cell(model, p, level + 1, NONE, nothing);
    }
    p->level_count = top;
    return false;
}

LARGE_FN bool locate(const Model *model, Particle *p)
{
    Knowledge nothing = {NONE, false, TOUCH_BY_DIRECTION};
    Level *root = p->levels;

    root->origin[0] = root->origin[1] = root->origin[2] = 0;
    root->universe = model->facts.root_universe;
    root->lattice = root->turn = NONE;
    root->first_instance = 0;
    root->cell = find_cell(model, p, root, NONE, nothing);
    return descend(model, p, 0);
}

FN void measure_level(Level *level, const Model *model, const Particle *p, double horizon)
{
    Ray ray = local_ray(p, level);

    level->to_surface = cell_exit(&level->exit_term, model, &model->cells[level->cell], ray.point,
                                  ray.direction, horizon);
    level->to_tile_edge = level->lattice == NONE
                              ? FAR
                              : tile_exit(&level->exit_face, &model->lattices[level->lattice],
                                          ray.point, ray.direction);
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

/* The particle turns at the horizon unless it has left its innermost cell by then. */
FN Boundary next_boundary(const Model *model, Particle *p, double horizon)
{
    Boundary best = {FAR, NONE};

    for (i32 l = p->levels_measured; l < p->level_count; l++)
        measure_level(&p->levels[l], model, p, l == p->level_count - 1 ? horizon : FAR);
    p->levels_measured = p->level_count;
    for (i32 l = 0; l < p->level_count; l++) {
        best = nearer(best, p->levels[l].to_tile_edge, 2 * l);
        best = nearer(best, p->levels[l].to_surface, 2 * l + 1);
    }
    return best;
}

FN void advance(Particle *p, double distance)
{
    UNROLL for (int a = 0; a < 3; a++)
        p->position[a] += distance * p->direction[a];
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

FN bool cross_tile_edge(const Model *model, Particle *p, i32 l)
{
    Level *level = &p->levels[l];
    Knowledge nothing = {NONE, false, TOUCH_BY_DIRECTION};
    Ray ray = local_ray(p, level);
    i32 tile[3] = {level->tile[0], level->tile[1], level->tile[2]};
    double cosine =
        step_to_next_tile(tile, &model->lattices[level->lattice], level->exit_face, ray.direction);
    double origin[3];

    fill_origin(origin, model, level - 1);
    if (!enter_tile(level, model, level - 1, origin, tile)) {
        level->to_tile_edge = FAR;
        return outer_boundary_is_close(p, 2 * l, cosine);
    }
    level->cell = find_cell(model, p, level, NONE, nothing);
    return descend(model, p, l);
}

/* The unit normal, in the root's frame, of a surface that the particle is on at this level. */
FN void world_normal(double *normal, const Model *model, const Particle *p, const Level *level,
                     i32 surface)
{
    Ray ray = local_ray(p, level);
    double own[3];

    surface_unit_normal(own, model, &model->surfaces[surface], ray.point);
    UNROLL for (int a = 0; a < 3; a++)
        normal[a] = level->turn == NONE ? own[a]
                                        : own[0] * p->turns[level->turn][a] +
                                              own[1] * p->turns[level->turn][3 + a] +
                                              own[2] * p->turns[level->turn][6 + a];
}

FN i32 exit_surface(const Model *model, const Particle *p, i32 level)
{
    return model->terms[p->levels[level].exit_term].surface;
}

FN bool pass_surface(const Model *model, Particle *p, i32 l)
{
    Level *level = &p->levels[l];
    GLOBAL const Term *term = &model->terms[level->exit_term];
    i32 next = find_next_cell(model, p, level, term);
    double normal[3];

    if (next != NONE) {
        level->cell = next;
        return descend(model, p, l);
    }
    world_normal(normal, model, p, level, term->surface);
    level->to_surface = FAR;
    return outer_boundary_is_close(p, 2 * l + 1, dot3(normal, p->direction));
}

LARGE_FN bool wrap_around(const Model *model, Particle *p, GLOBAL const double *motion)
{
    Vector position = vector_of(p->position), direction = vector_of(p->direction);

    transform(p->position, motion, position.of);
    transform(p->direction, motion, direction.of);
    for (int a = 0; a < 3; a++)
        p->position[a] += motion[9 + a];
    return locate(model, p);
}

/* A white surface sends it back by the cosine law. */
FN void turn_back(const Model *model, Particle *p, const Level *level, i32 surface)
{
    double normal[3];

    world_normal(normal, model, p, level, surface);

    double cosine = dot3(normal, p->direction);

    p->levels_measured = 0;
    if (model->surfaces[surface].boundary == BOUNDARY_REFLECTING) {
        UNROLL for (int a = 0; a < 3; a++)
            p->direction[a] -= 2 * cosine * normal[a];
        return;
    }
    Draw x = draw(&p->random);

    UNROLL for (int a = 0; a < 3; a++)
        p->direction[a] = cosine > 0 ? -normal[a] : normal[a];
    deflect(p->direction, sqrt(uniform(x.word[0])), x.word[1]);
}

/* Another cell that holds the point this far ahead of the particle, or NONE. */
LARGE_FN i32 find_overlap(i32 *own, const Model *model, const Particle *p, double ahead)
{
    Knowledge strictly = {NONE, false, TOUCH_IS_OUT};

    for (const Level *level = p->levels; level < p->levels + p->level_count; level++) {
        GLOBAL const Universe *universe = &model->universes[level->universe];
        Ray ray = local_ray(p, level);

        for (int a = 0; a < 3; a++)
            ray.point[a] += ahead * ray.direction[a];
        *own = level->cell;

        i32 other = find_in_tree(model, universe->tree, ray, *own, strictly);

        if (other != NONE)
            return other;
        for (i32 c = universe->first_cell;
             universe->tree.count == 0 && c < universe->first_cell + universe->cell_count; c++)
            if (c != *own &&
                cell_contains(model, &model->cells[c], ray.point, ray.direction, strictly))
                return c;
    }
    return NONE;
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

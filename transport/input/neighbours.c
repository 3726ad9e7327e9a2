/* A particle that leaves a half-space usually enters a cell that names the other side of the same
 * surface. Listing those spares a search of the whole universe, and where one of them is certain
 * even the test of it is spared. */
#include "transport/input/reader.h"
#include "transport/kernels/lattice.h"

typedef struct {
    int universe, cell; /* that last used it, counted from 1 */
    i32 first, count;
} Side;

static Side *side_of(Side *sides, const Term *term, bool opposite)
{
    return &sides[2 * term->surface + (term->positive != opposite)];
}

enum { MOST_WITH_A_TREE = 8 };

typedef enum { COUNT, FILL, LINK } Stage;

static void visit_term(Reader *r, Side *sides, Term *term, int universe, int cell, Stage stage)
{
    Side *side = side_of(sides, term, stage == LINK);

    if (stage == COUNT) {
        if (side->universe != universe + 1)
            *side = (Side){.universe = universe + 1, .first = NONE};
        side->count++;
    } else if (stage == FILL) {
        if (side->first == NONE) {
            side->first = (i32)r->neighbours->len;
            g_array_set_size(r->neighbours, side->first + side->count);
            side->count = 0;
        }
        if (side->cell != cell + 1)
            *AT(r->neighbours, i32, side->first + side->count++) = cell;
        side->cell = cell + 1;
    } else if (side->universe == universe + 1) {
        term->first_neighbour = side->first;
        /* The tree finds a cell sooner than a long list does. */
        term->neighbour_count =
            side->count > MOST_WITH_A_TREE && AT(r->universes, Universe, universe)->tree.count > 0
                ? 0
                : side->count;
    }
}

/* The range of a round surface's or a plane's function over another surface, if it is known. */
static bool range_over(double *range, const Surface *measured, const Surface *over)
{
    if (over->shape == SHAPE_PLANE) {
        double cosine = dot3(measured->vector, over->vector);

        range[0] = range[1] = cosine * over->target - measured->target;
        return measured->shape == SHAPE_PLANE && fabs(cosine) == 1 &&
               (over->vector[0] != 0) + (over->vector[1] != 0) + (over->vector[2] != 0) == 1;
    }
    double radius = over->slope / 2, apart = 0;
    bool known = over->shape == SHAPE_ROUND && measured->shape <= SHAPE_ROUND;

    for (int a = 0; a < 3; a++) {
        known &= measured->shape == SHAPE_PLANE ? over->mask[a] || !measured->vector[a]
                                                : over->mask[a] == measured->mask[a];
        apart += over->mask[a] * pow(over->vector[a] - measured->vector[a], 2);
    }
    if (measured->shape == SHAPE_PLANE) {
        range[0] = dot3(measured->vector, over->vector) - measured->target - radius;
        range[1] = range[0] + 2 * radius;
    } else {
        range[0] = fabs(sqrt(apart) - radius) - measured->slope / 2;
        range[1] = sqrt(apart) + radius - measured->slope / 2;
    }
    return known;
}

/* Whether a particle that leaves the cell through this term's surface must be in the half-space. */
static bool is_implied(const Reader *r, const Cell *cell, const Term *left, const Term *needed)
{
    double range[2];

    if (needed->surface == left->surface)
        return needed->positive != left->positive;
    for (int t = cell->first_term; !cell->has_union && t < cell->first_term + cell->term_count; t++)
        if (AT(r->terms, Term, t)->surface == needed->surface &&
            AT(r->terms, Term, t)->positive == needed->positive)
            return true;
    return range_over(range, AT(r->surfaces, Surface, needed->surface),
                      AT(r->surfaces, Surface, left->surface)) &&
           (needed->positive ? range[0] : -range[1]) > SLIVER;
}

static i32 certain_neighbour(const Reader *r, const Cell *cell, const Term *left)
{
    enum { MOST_TRIED = 8, MOST_TERMS = 32 };

    for (int n = 0; n < MIN(left->neighbour_count, MOST_TRIED) && cell->term_count <= MOST_TERMS;
         n++) {
        i32 number = *AT(r->neighbours, i32, left->first_neighbour + n);
        const Cell *next = AT(r->cells, Cell, number);
        i32 at = next->first_term;

        while (at >= 0 && is_implied(r, cell, left, AT(r->terms, Term, at)))
            at = AT(r->terms, Term, at)->if_in;
        if (at == REGION_INSIDE && next != cell && next->holes.count == 0)
            return number;
    }
    return NONE;
}

void list_neighbours(Reader *r)
{
    Side *sides = scratch(r, 2 * r->surfaces->len, sizeof *sides);

    for (guint u = 0; u < r->universes->len; u++) {
        const Universe *universe = AT(r->universes, Universe, u);

        for (Stage stage = COUNT; stage <= LINK; stage++) {
            for (int c = universe->first_cell; c < universe->first_cell + universe->cell_count;
                 c++) {
                const Cell *cell = AT(r->cells, Cell, c);

                for (int t = 0; t < cell->term_count; t++)
                    visit_term(r, sides, AT(r->terms, Term, cell->first_term + t), (int)u, c,
                               stage);
            }
        }
    }
    for (const Cell *cell = AT(r->cells, Cell, 0); cell < AT(r->cells, Cell, r->cells->len); cell++)
        for (int t = cell->first_term; t < cell->first_term + cell->term_count; t++)
            AT(r->terms, Term, t)->certain_neighbour =
                certain_neighbour(r, cell, AT(r->terms, Term, t));
}

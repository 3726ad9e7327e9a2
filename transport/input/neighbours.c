/* A particle that leaves a half-space usually enters a cell that names the other side of the same
 * surface. Listing those spares a search of the whole universe. */
#include "transport/input/reader.h"

typedef struct {
    int universe, cell; /* that last used it, counted from 1 */
    i32 first, count;
} Side;

static Side *side_of(Side *sides, const Term *term, bool opposite)
{
    return &sides[2 * term->surface + (term->positive != opposite)];
}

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
        term->neighbour_count = side->count;
    }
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
}

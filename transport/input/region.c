/* Compiles a region expression to terms that jump to one another, so that testing a point needs no
 * stack and stops as soon as the answer is known. Complements are pushed down to the half-spaces.
 */
#include "transport/input/xml.h"
#include "transport/kernels/curved.h"

#include <string.h>

enum { MAX_REGION_NESTING = 200 };

typedef struct {
    Reader *r;
    xmlNode *node;
    int cell_id;
    const char *at;
    int nesting;
} Parser;

[[noreturn]] static void refuse_region(const Parser *parser, const char *expected)
{
    refuse(parser->r, xml_place(parser->node, "region"),
           "the region of cell %d needs %s %s '%.20s'", parser->cell_id, expected,
           *parser->at ? "at" : "at its end, after", *parser->at ? parser->at : parser->at - 1);
}

static char peek(Parser *parser)
{
    while (g_ascii_isspace(*parser->at))
        parser->at++;
    return *parser->at;
}

/* Where the terms from `first` on would end with `verdict`, they go on to the next term instead. */
static void continue_after(const Parser *parser, guint first, i32 verdict)
{
    GArray *terms = parser->r->terms;

    for (Term *term = AT(terms, Term, first); term < AT(terms, Term, terms->len); term++) {
        term->if_in = term->if_in == verdict ? (i32)terms->len : term->if_in;
        term->if_out = term->if_out == verdict ? (i32)terms->len : term->if_out;
    }
}

static void parse_union(Parser *parser, bool negated);

/* factor = "~"* ("(" union ")" | ("+" | "-")? surface) */
static void parse_factor(Parser *parser, bool negated)
{
    for (; peek(parser) == '~'; parser->at++)
        negated = !negated;
    if (*parser->at == '(') {
        if (++parser->nesting > MAX_REGION_NESTING)
            refuse_region(parser, "fewer than 200 nested parentheses");
        parser->at++;
        parse_union(parser, negated);
        if (peek(parser) != ')')
            refuse_region(parser, "a ')'");
        parser->at++;
        parser->nesting--;
        return;
    }
    bool minus = *parser->at == '-';
    const char *digits = parser->at + (minus || *parser->at == '+');
    char *end;
    guint64 id = g_ascii_strtoull(digits, &end, 10);

    if (!g_ascii_isdigit(*digits) || id > INT32_MAX)
        refuse_region(parser, "a surface id, '(' or '~'");
    parser->at = end;

    Term term = {.surface = require_id(parser->r, parser->node, ID_SURFACE, (int)id),
                 .positive = minus == negated,
                 .if_in = REGION_INSIDE,
                 .if_out = REGION_OUTSIDE};

    g_array_append_val(parser->r->terms, term);
}

/* intersection = factor+ */
static void parse_intersection(Parser *parser, bool negated)
{
    for (;;) {
        guint first = parser->r->terms->len;

        parse_factor(parser, negated);
        if (strchr("|)", peek(parser)))
            return;
        continue_after(parser, first, negated ? REGION_OUTSIDE : REGION_INSIDE);
    }
}

/* union = intersection ("|" intersection)* */
static void parse_union(Parser *parser, bool negated)
{
    for (;; parser->at++) {
        guint first = parser->r->terms->len;

        parse_intersection(parser, negated);
        if (peek(parser) != '|')
            return;
        continue_after(parser, first, negated ? REGION_INSIDE : REGION_OUTSIDE);
    }
}

/* Only the last few slabs are tried, so that the time grows with the planes and no faster. */
static void add_plane(Cell *cell, Reader *r, const Surface *plane, i32 term)
{
    enum { MOST_TRIED = 16 };
    const double *v = plane->vector;
    double sign = (v[0] != 0 ? v[0] : v[1] != 0 ? v[1] : v[2]) > 0 ? 1 : -1;
    int side = (sign > 0) != (bool)AT(r->terms, Term, term)->positive;
    Slab alone = {{sign * v[0], sign * v[1], sign * v[2]}, {-2 * FAR, 2 * FAR}, {NONE, NONE}};
    Slab *slab = &alone;

    for (int n = MAX(cell->slabs.count - MOST_TRIED, 0); n < cell->slabs.count; n++) {
        Slab *other = AT(r->slabs, Slab, cell->slabs.first + n);

        if (other->terms[side] == NONE && other->normal[0] == alone.normal[0] &&
            other->normal[1] == alone.normal[1] && other->normal[2] == alone.normal[2])
            slab = other;
    }
    slab->bounds[side] = sign * plane->target;
    slab->terms[side] = term;
    if (slab == &alone) {
        add_entries(r->slabs, slab, 1);
        cell->slabs.count++;
    }
}

static bool is_hole(const Reader *r, const Cell *cell, i32 number)
{
    const Term *term = AT(r->terms, Term, number);

    /* The test of a point starts from the first term, so that one stays. */
    return number != cell->first_term && term->positive &&
           AT(r->surfaces, Surface, term->surface)->shape == SHAPE_ROUND;
}

static void take_out_holes(Cell *cell, Reader *r)
{
    enum { LEAST_HOLES = 24 };

    if (cell->term_count < LEAST_HOLES)
        return;
    i32 *holes = scratch(r, cell->term_count, sizeof *holes), count = 0, next = REGION_INSIDE;

    for (i32 t = cell->first_term; t < cell->first_term + cell->term_count; t++)
        if (is_hole(r, cell, t))
            holes[count++] = t;
    if (count < LEAST_HOLES)
        return;
    cell->holes = add_hole_tree(r, holes, count);
    for (i32 t = cell->first_term + cell->term_count; t-- > cell->first_term;) {
        AT(r->terms, Term, t)->if_in = next;
        next = is_hole(r, cell, t) ? next : t;
    }
}

/* A ray can leave through only one of two facing planes, so they cost one distance. */
static void sort_half_spaces(Cell *cell, Reader *r)
{
    take_out_holes(cell, r);
    cell->slabs.first = (i32)r->slabs->len;
    cell->curved.first = (i32)r->bins->len;
    for (i32 t = cell->first_term; t < cell->first_term + cell->term_count; t++) {
        const Surface *surface = AT(r->surfaces, Surface, AT(r->terms, Term, t)->surface);

        if (surface->shape == SHAPE_PLANE) {
            add_plane(cell, r, surface, t);
        } else if (cell->holes.count == 0 || !is_hole(r, cell, t)) {
            add_entries(r->bins, &t, 1);
            cell->curved.count++;
        }
    }
}

void read_region(Cell *cell, Reader *r, xmlNode *node)
{
    Parser parser = {r, node, cell->id, xml_text(r, node, "region"), 0};

    cell->first_term = (i32)r->terms->len;
    if (!parser.at || !*parser.at)
        return;
    parse_union(&parser, false);
    if (peek(&parser))
        refuse_region(&parser, "a '(' to match the one");
    cell->term_count = (i32)r->terms->len - cell->first_term;
    for (guint t = cell->first_term; t < r->terms->len; t++) {
        const Term *term = AT(r->terms, Term, t);

        cell->has_dear_surface |= AT(r->surfaces, Surface, term->surface)->shape > SHAPE_ROUND;
        cell->has_union |= term->if_out != REGION_OUTSIDE;
        cell->has_boundary |= AT(r->surfaces, Surface, term->surface)->boundary != BOUNDARY_OPEN;
    }
    if (!cell->has_union)
        sort_half_spaces(cell, r);
}

/* Builds trees of boxes: over the cells of a large universe, and over the many round holes of one
 * cell. A box may be larger than what it holds. */
#include "transport/input/reader.h"
#include "transport/kernels/lattice.h"

#include <stdlib.h>

/* As good as infinite in a float, and in a double. Corners are exact to 1e-7 within the second. */
constexpr double ENDLESS = 1e30;
constexpr double WORLD = 1e8;

typedef struct {
    double low[3], high[3];
    double key; /* to sort by */
    i32 item;
} Extent;

static const Extent EVERYWHERE = {
    {-ENDLESS, -ENDLESS, -ENDLESS}, {ENDLESS, ENDLESS, ENDLESS}, 0, NONE};
static const Extent NOWHERE = {
    {ENDLESS, ENDLESS, ENDLESS}, {-ENDLESS, -ENDLESS, -ENDLESS}, 0, NONE};

static void enclose(Extent *extent, const double *low, const double *high)
{
    for (int a = 0; a < 3; a++) {
        extent->low[a] = fmin(extent->low[a], low[a]);
        extent->high[a] = fmax(extent->high[a], high[a]);
    }
}

static double centre_of(const Extent *extent, int axis)
{
    return (extent->low[axis] + extent->high[axis]) / 2;
}

static int compare_keys(const void *left, const void *right)
{
    const Extent *a = left, *b = right;

    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : a->item - b->item;
}

/* Sorts them along the axis on which the middle half of them spreads most. */
static void sort_along_widest(Extent *extents, int count)
{
    double widest = -1;
    int best = 0;

    for (int pass = 0; pass <= 3; pass++) {
        for (int n = 0; n < count; n++)
            extents[n].key = centre_of(&extents[n], pass < 3 ? pass : best);
        qsort(extents, count, sizeof *extents, compare_keys);

        double width = extents[count * 3 / 4].key - extents[count / 4].key;

        if (width > widest)
            widest = width, best = pass;
    }
}

static void add_nodes(Reader *r, Extent *extents, int count)
{
    i32 number = add_room(r->boxes, 1);
    Extent all = NOWHERE;

    for (int n = 0; n < count; n++)
        enclose(&all, extents[n].low, extents[n].high);
    if (count > 1) {
        sort_along_widest(extents, count);
        add_nodes(r, extents, count / 2);
        add_nodes(r, extents + count / 2, count - count / 2);
    }
    Box *box = AT(r->boxes, Box, number);

    /* The margin covers the rounding to floats, and points that only touch. */
    for (int a = 0; a < 3; a++) {
        box->low[a] = (f32)(all.low[a] - SLIVER * (10 + fabs(all.low[a])));
        box->high[a] = (f32)(all.high[a] + SLIVER * (10 + fabs(all.high[a])));
    }
    box->item = count > 1 ? NONE : extents->item;
    box->after = (i32)r->boxes->len;
}

static Span add_tree(Reader *r, Extent *extents, int count)
{
    i32 first = (i32)r->boxes->len;

    add_nodes(r, extents, count);
    return (Span){first, (i32)r->boxes->len - first};
}

static void cut_to_round(Extent *extent, const Surface *surface)
{
    for (int a = 0; a < 3; a++) {
        if (surface->mask[a] != 0) {
            extent->low[a] = fmax(extent->low[a], surface->vector[a] - sqrt(surface->target));
            extent->high[a] = fmin(extent->high[a], surface->vector[a] + sqrt(surface->target));
        }
    }
}

Span add_hole_tree(Reader *r, const i32 *terms, int count)
{
    Extent *extents = scratch(r, count, sizeof *extents);

    for (int n = 0; n < count; n++) {
        extents[n] = EVERYWHERE;
        extents[n].item = terms[n];
        cut_to_round(&extents[n], AT(r->surfaces, Surface, AT(r->terms, Term, terms[n])->surface));
    }
    return add_tree(r, extents, count);
}

/* normal . r <= limit */
typedef struct {
    double normal[3], limit;
} Wall;

static void cross(double *product, const double *a, const double *b)
{
    for (int k = 0; k < 3; k++)
        product[k] = a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3];
}

/* Encloses the piece of the line where two walls meet that the others leave. */
static void enclose_edge(Extent *extent, const Wall *walls, int count, const Wall *a, const Wall *b)
{
    double along[3], from_a[3], from_b[3], start[3], first = -INFINITY, last = INFINITY;

    cross(along, a->normal, b->normal);

    double square = dot3(along, along);

    if (square < 1e-20)
        return;
    cross(from_a, b->normal, along);
    cross(from_b, along, a->normal);
    for (int k = 0; k < 3; k++)
        start[k] = (a->limit * from_a[k] + b->limit * from_b[k]) / square;
    for (const Wall *wall = walls; wall < walls + count; wall++) {
        double rate = dot3(wall->normal, along),
               room = wall->limit - dot3(wall->normal, start) + SLIVER;

        if (wall == a || wall == b || (rate == 0 && room >= 0))
            continue;
        if (rate >= 0)
            last = fmin(last, room / rate);
        else
            first = fmax(first, room / rate);
    }
    for (int end = 0; end < 2 && first <= last; end++) {
        double corner[3];

        for (int k = 0; k < 3; k++)
            corner[k] = start[k] + (end ? last : first) * along[k];
        enclose(extent, corner, corner);
    }
}

enum { MOST_PLANES = 32 };

/* The box around a convex body, from its edges. `walls` has room for the extent's own six. */
static Extent cut_to_walls(Extent extent, Wall *walls, int count)
{
    Extent edges = NOWHERE;

    for (int face = 0; face < 6; face++) {
        walls[count] =
            (Wall){.limit = fmin(WORLD, face % 2 ? extent.high[face / 2] : -extent.low[face / 2])};
        walls[count++].normal[face / 2] = face % 2 ? 1 : -1;
    }
    for (int a = 0; a < count; a++)
        for (int b = 0; b < a; b++)
            enclose_edge(&edges, walls, count, &walls[a], &walls[b]);
    for (int a = 0; a < 3; a++) {
        extent.low[a] = edges.low[a] > 1 - WORLD ? edges.low[a] : extent.low[a];
        extent.high[a] = edges.high[a] < WORLD - 1 ? edges.high[a] : extent.high[a];
    }
    return extent;
}

/* Of the points that pass every test from this term on. */
static Extent extent_from(const Reader *r, i32 number)
{
    enum { MOST_TERMS = 64 };
    Wall walls[MOST_PLANES + 6];
    Extent extent = EVERYWHERE;
    int count = 0;

    for (int seen = 0; number >= 0 && seen < MOST_TERMS; seen++) {
        const Term *term = AT(r->terms, Term, number);
        const Surface *surface = AT(r->surfaces, Surface, term->surface);
        const double sign = term->positive ? -1 : 1, *v = surface->vector;

        if (surface->shape == SHAPE_ROUND && !term->positive)
            cut_to_round(&extent, surface);
        if (surface->shape == SHAPE_PLANE && count < MOST_PLANES)
            walls[count++] =
                (Wall){{sign * v[0], sign * v[1], sign * v[2]}, sign * surface->target};
        number = term->if_in;
    }
    return cut_to_walls(extent, walls, count);
}

/* A point of the cell passes every test after the last that it fails. */
static Extent extent_of(const Reader *r, const Cell *cell)
{
    Extent extent = cell->term_count > 0 ? extent_from(r, cell->first_term) : EVERYWHERE;
    i32 last_start = REGION_OUTSIDE;

    for (i32 t = cell->first_term; t < cell->first_term + cell->term_count; t++) {
        i32 start = AT(r->terms, Term, t)->if_out;

        if (start != REGION_OUTSIDE && start != last_start) {
            Extent part = extent_from(r, last_start = start);

            enclose(&extent, part.low, part.high);
        }
    }
    return extent;
}

void add_cell_trees(Reader *r)
{
    enum { LEAST_CELLS = 24 };

    for (guint u = 0; u < r->universes->len; u++) {
        Universe *universe = AT(r->universes, Universe, u);

        if (universe->cell_count < LEAST_CELLS)
            continue;
        Extent *extents = scratch(r, universe->cell_count, sizeof *extents);

        for (int c = 0; c < universe->cell_count; c++) {
            extents[c] = extent_of(r, AT(r->cells, Cell, universe->first_cell + c));
            extents[c].item = universe->first_cell + c;
        }
        universe->tree = add_tree(r, extents, universe->cell_count);
    }
}

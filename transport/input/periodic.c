/* Pairs the periodic planes, and finds the motion that takes each to the other. */
#include "transport/input/xml.h"
#include "transport/kernels/curved.h"

static Surface *surface_at(const Reader *r, int index)
{
    return AT(r->surfaces, Surface, index);
}

static int id_of(const Reader *r, int index)
{
    return AT(r->problem->surfaces, SurfaceRecord, index)->id;
}

static bool are_parallel(const Surface *a, const Surface *b)
{
    return fabs(dot3(a->vector, b->vector)) > 1 - 1e-12;
}

static bool is_single(const Surface *surface)
{
    return surface->boundary == BOUNDARY_PERIODIC && surface->partner == NONE;
}

static void join(Reader *r, const xmlNode *node, int a, int b)
{
    Surface *first = surface_at(r, a), *second = surface_at(r, b);

    if (first->partner == b)
        return;
    if (a == b || !is_single(first) || !is_single(second))
        refuse(r, node, "surfaces %d and %d must be two periodic planes with no other partner",
               id_of(r, a), id_of(r, b));
    first->partner = b;
    second->partner = a;
}

/* The only other single plane, or the only parallel one. */
static int implied_partner(Reader *r, const xmlNode *node, int index)
{
    int counts[2] = {0}, found[2] = {NONE, NONE};

    for (int other = 0; other < (int)r->surfaces->len; other++) {
        if (other != index && is_single(surface_at(r, other))) {
            bool parallel = are_parallel(surface_at(r, index), surface_at(r, other));

            counts[parallel]++;
            found[parallel] = other;
        }
    }
    if (counts[true] == 1 || counts[true] + counts[false] == 1)
        return found[counts[true]];
    refuse(r, node, "periodic surface %d needs a 'periodic_surface_id'", id_of(r, index));
}

/* 1 if the geometry lies on the negative side, otherwise -1. A region with a union may name the
 * side that it is not on, so its terms count only where no other does. */
static double outward_sign(Reader *r, const xmlNode *node, int index)
{
    const Universe *root = AT(r->universes, Universe, r->facts.root_universe);
    double votes = 0, weight = 1;

    for (int c = root->first_cell; c < root->first_cell + root->cell_count; c++) {
        const Cell *cell = AT(r->cells, Cell, c);

        for (int t = cell->first_term; t < cell->first_term + cell->term_count; t++) {
            const Term *term = AT(r->terms, Term, t);

            if (term->surface != index)
                continue;
            if (!cell->has_union)
                return term->positive ? -1 : 1;
            weight *= 0.999;
            votes += (term->positive ? -weight : weight) * (term->if_out == REGION_OUTSIDE ? 2 : 1);
        }
    }
    if (weight == 1)
        refuse(r, node, "periodic surface %d must bound a cell of the root universe",
               id_of(r, index));
    return votes < 0 ? -1 : 1;
}

/* Rodrigues's rotation about the planes' common line, which takes the unit vector a to b. */
static void turn_onto(double *motion, const Surface *from, const Surface *to, double sign)
{
    const double *a = from->vector, *n = to->vector;
    double b[3] = {sign * n[0], sign * n[1], sign * n[2]}, cosine = dot3(a, b),
           overlap = dot3(a, n);
    double pivot[3], moved[3];

    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++)
            motion[3 * i + j] =
                (i == j) + 2 * b[i] * a[j] - (a[i] + b[i]) * (a[j] + b[j]) / (1 + cosine);
        pivot[i] = ((from->target - overlap * to->target) * a[i] +
                    (to->target - overlap * from->target) * n[i]) /
                   (1 - overlap * overlap);
    }
    transform(moved, motion, pivot);
    for (int i = 0; i < 3; i++)
        motion[9 + i] = pivot[i] - moved[i];
}

static void find_motion(Reader *r, const xmlNode *node, int index)
{
    Surface *from = surface_at(r, index);
    const Surface *to = surface_at(r, from->partner);
    double motion[12] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    double sign = -outward_sign(r, node, index) * outward_sign(r, node, from->partner);

    if (are_parallel(from, to)) {
        double gap = copysign(1, dot3(from->vector, to->vector)) * to->target - from->target;

        if (gap == 0)
            refuse(r, node, "periodic surfaces %d and %d are the same plane", id_of(r, index),
                   id_of(r, from->partner));
        for (int a = 0; a < 3; a++)
            motion[9 + a] = gap * from->vector[a];
    } else {
        turn_onto(motion, from, to, sign);
    }
    from->more = add_reals(r, motion, G_N_ELEMENTS(motion)).first;
}

void join_periodic_surfaces(Reader *r, xmlNode *geometry)
{
    int index = 0;

    FOR_EACH (node, geometry, "surface") {
        if (xml_has(r, node, "periodic_surface_id"))
            join(r, node, index,
                 require_id(r, node, ID_SURFACE, xml_id(r, node, "periodic_surface_id")));
        index++;
    }
    index = 0;
    FOR_EACH (node, geometry, "surface") {
        if (is_single(surface_at(r, index)))
            join(r, node, index, implied_partner(r, node, index));
        if (surface_at(r, index)->partner != NONE)
            find_motion(r, node, index);
        index++;
    }
}

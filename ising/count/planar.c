#include "ising/count/planar.h"

#undef MIN
#undef MAX
#include <planarity/graph.h>

/* Lists each site's neighbours in their order around it, in `nodes`. */
static bool embed(Drawing *drawing, const IsingInstance *instance)
{
    graphP graph = gp_New();
    bool is_planar = graph && gp_InitGraph(graph, instance->spins) == OK;
    int first = gp_GetFirstVertex(graph), count = 0;

    FOR_EACH_BOND (site, bond, instance)
        is_planar = is_planar && gp_AddEdge(graph, first + site, 0, first + bond->site, 0) == OK;
    is_planar =
        is_planar && gp_Embed(graph, EMBEDFLAGS_PLANAR) == OK && gp_SortVertices(graph) == OK;
    for (int site = 0; is_planar && site < instance->spins; site++) {
        for (int arc = gp_GetFirstArc(graph, first + site); gp_IsArc(arc);
             arc = gp_GetNextArc(graph, arc))
            drawing->nodes[count++] = gp_GetNeighbor(graph, arc) - first;
        drawing->starts[site + 1] = count;
    }
    gp_Free(&graph);
    return is_planar;
}

/* The ends of bonds, numbered by their places in `nodes`. */
typedef struct {
    int twin;
    int next;     /* around its site */
    bool is_last; /* there, so that the join to the next runs backwards */
    bool is_walked;
    enum { UNDIRECTED, TAIL, HEAD } role;
} End;

static End *list_ends(const Drawing *drawing, int spins)
{
    End *ends = g_new0(End, 2 * drawing->bonds + 1);

    for (int site = 0; site < spins; site++) {
        for (int e = drawing->starts[site]; e < drawing->starts[site + 1]; e++) {
            int twin = drawing->starts[drawing->nodes[e]];
            bool is_last = e + 1 == drawing->starts[site + 1];

            while (drawing->nodes[twin] != site)
                twin++;
            ends[e] =
                (End){twin, is_last ? drawing->starts[site] : e + 1, is_last, false, UNDIRECTED};
        }
    }
    return ends;
}

/* A walk round a face must go against an odd number of joins. The faces beyond this one are settled
 * first, and then the bond by which it was entered settles it. The outside of a component is
 * entered by none, and needs no rule. */
static void direct_face(End *ends, int entry, bool is_outside)
{
    bool is_odd = false;
    int e = entry;

    for (; !ends[e].is_walked; e = ends[ends[e].twin].next)
        ends[e].is_walked = true;
    do {
        e = ends[ends[e].twin].next;

        End *end = &ends[e], *twin = &ends[end->twin];

        is_odd ^= twin->is_last;
        if (!twin->is_walked) {
            direct_face(ends, end->twin, false);
        } else if (end->role == UNDIRECTED) {
            end->role = e == entry && !is_outside && !is_odd ? HEAD : TAIL;
            twin->role = end->role == HEAD ? TAIL : HEAD;
        }
        is_odd ^= end->role == HEAD;
    } while (e != entry);
}

bool drawing_init(Drawing *drawing, const IsingInstance *instance)
{
    int bonds = count_bonds(instance), numbered = 0;

    *drawing = (Drawing){0};
    if (bonds > 3 * instance->spins)
        return false;
    *drawing = (Drawing){bonds, g_new(int64_t, bonds), g_new0(int, 2 * bonds + 1),
                         g_new0(int, instance->spins + 1)};
    if (!embed(drawing, instance))
        return false;
    g_autofree End *ends = list_ends(drawing, instance->spins);

    for (int e = 0; e < 2 * bonds; e++)
        if (!ends[e].is_walked)
            direct_face(ends, e, true);
    for (int site = 0; site < instance->spins; site++) {
        for (int e = drawing->starts[site]; e < drawing->starts[site + 1]; e++) {
            if (ends[e].role != TAIL)
                continue;
            FOR_EACH (bond, instance, site)
                if (bond->site == drawing->nodes[e])
                    drawing->couplings[numbered] = bond->coupling;
            drawing->nodes[e] = 2 * numbered;
            drawing->nodes[ends[e].twin] = 2 * numbered++ + 1;
        }
    }
    return true;
}

void drawing_clear(Drawing *drawing)
{
    g_free(drawing->couplings);
    g_free(drawing->nodes);
    g_free(drawing->starts);
}

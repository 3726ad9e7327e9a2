/* The tallies that regions, window generators and detectors need. They are written as input, so
 * that they are read like any other. */
#include "transport/input/xml.h"

static void set_id(Reader *r, xmlNode *node, IdKind kind)
{
    xml_set_reals(r, node, "id", (Reals){(double[]){unused_id(r, kind)}, 1});
}

/* Reads it, and appends its id to the tally's. */
static void add_filter(Reader *r, xmlNode *tally, FilterType type, const char *bins)
{
    xmlNode *filter = xml_add_child(tally->parent, "filter");
    const char *earlier = xml_text(r, tally, "filters");

    set_id(r, filter, ID_FILTER);
    xml_set(filter, "type", filter_names[type]);
    xml_set(filter, "bins", bins);
    xml_set(tally, "filters",
            adopt(r, g_strjoin(" ", earlier ? earlier : "", xml_text(r, filter, "id"), NULL)));
    read_filter(r, filter);
}

static xmlNode *begin_tally(Reader *r, xmlNode *parent, const char *name, const char *scores)
{
    xmlNode *tally = xml_add_child(parent, "tally");

    set_id(r, tally, ID_TALLY);
    xml_set(tally, "name", name);
    xml_set(tally, "scores", scores);
    return tally;
}

static void add_tally_over(Reader *r, xmlNode *parent, FilterType type, GArray *records,
                           const char *scores)
{
    xmlNode *tally = begin_tally(
        r, parent, adopt(r, g_strconcat("regions by ", filter_names[type], NULL)), scores);
    double *ids = scratch(r, records->len, sizeof *ids);

    for (guint n = 0; n < records->len; n++)
        ids[n] = record_id(records, n);
    add_filter(r, tally, type, xml_join(r, (Reals){ids, (int)records->len}));
    read_tally(r, tally, false);
}

void add_region_tallies(Reader *r, xmlNode *geometry)
{
    if (r->surfaces->len == 0)
        refuse(r, geometry, "--regions needs a geometry with a surface");
    add_tally_over(r, geometry, BY_CELL, r->problem->cells,
                   "flux total absorption fission nu-fission");
    add_tally_over(r, geometry, BY_SURFACE, r->problem->surfaces, "current");
}

void add_generator_tally(Reader *r, xmlNode *generator, int mesh_id, int kind, Reals edges)
{
    xmlNode *tally = begin_tally(r, generator, "weight window generator", "flux");

    add_filter(r, tally, BY_PARTICLE, kind_names[kind]);
    add_filter(r, tally, BY_ENERGY, xml_join(r, edges));
    add_filter(r, tally, BY_MESH, xml_join(r, (Reals){(double[]){mesh_id}, 1}));
    read_tally(r, tally, false);
}

void add_detector_tally(Reader *r, xmlNode *detector, const char *name)
{
    xmlNode *tally = begin_tally(r, detector, name, "flux dose");
    const char *edges = xml_text(r, detector, "energy_bounds");

    add_filter(r, tally, BY_PARTICLE, "neutron photon");
    if (edges)
        add_filter(r, tally, BY_ENERGY, edges);
    read_tally(r, tally, true);
}

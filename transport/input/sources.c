#include "transport/input/reader.h"

#include <math.h>
#include <string.h>

static void read_space(Source *source, Reader *r, xmlNode *node)
{
    enum { POINT, BOX, FISSION };
    int type = xml_choice(r, node, "type", CHOICES("point", "box", "fission"), NONE);
    double corners[6];

    xml_vector(corners, r, node, "parameters", type == POINT ? 3 : 6);
    memcpy(source->lower, corners, sizeof source->lower);
    memcpy(source->upper, corners + (type == POINT ? 0 : 3), sizeof source->upper);
    source->fissionable_only = type == FISSION;
}

static void read_angle(Source *source, Reader *r, xmlNode *node)
{
    double *u = source->direction;

    source->isotropic =
        xml_choice(r, node, "type", CHOICES("isotropic", "monodirectional"), NONE) == 0;
    if (source->isotropic)
        return;
    u[2] = 1;
    if (xml_has(r, node, "reference_uvw"))
        xml_vector(u, r, node, "reference_uvw", 3);
    double length = hypot(hypot(u[0], u[1]), u[2]);

    if (length == 0)
        refuse(r, node, "the source's direction is 0 0 0");
    for (int a = 0; a < 3; a++)
        u[a] /= length;
}

/* Returns its strength. Without a node it is OpenMC's default, an isotropic Watt point at 0. */
static double read_source(Reader *r, const xmlNode *settings, xmlNode *node)
{
    Source source = {.isotropic = true};

    xml_choice(r, node, "type", CHOICES("independent"), 0);
    xml_choice(r, node, "particle", CHOICES("neutron"), 0);

    xmlNode *space = xml_child(r, node, "space"), *angle = xml_child(r, node, "angle");
    xmlNode *constraints = xml_child(r, node, "constraints");
    double strength = xml_has(r, node, "strength") ? xml_real(r, node, "strength") : 1;

    if (strength < 0)
        refuse(r, node, "the source has strength %g; it must not be negative", strength);
    if (space)
        read_space(&source, r, space);
    if (angle)
        read_angle(&source, r, angle);
    source.fissionable_only |= xml_flag(r, constraints, "fissionable", false);
    xml_choice(r, constraints, "rejection_strategy", CHOICES("resample"), 0);
    source.group = read_spectrum(r, node ? node : settings, xml_child(r, node, "energy"));
    g_array_append_val(r->sources, source);
    return strength;
}

void read_sources(Reader *r, xmlNode *settings)
{
    double *strengths = scratch(r, xmlChildElementCount(settings) + 1, sizeof *strengths);
    int count = 0;

    FOR_EACH (node, settings, "source")
        strengths[count++] = read_source(r, settings, node);
    if (count == 0)
        strengths[count++] = read_source(r, settings, NULL);
    for (int s = 0; s < count; s++)
        r->problem->settings.source_strength += strengths[s];
    r->facts.source = add_choice(r, strengths, NULL, count);
    if (r->facts.source.count == 0)
        refuse(r, xml_place(settings, "source"), "every source has strength 0");
}

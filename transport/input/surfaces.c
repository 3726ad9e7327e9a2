/* OpenMC's fifteen kinds of surface, as the kernels' four shapes. */
#include "transport/input/xml.h"

#include <math.h>
#include <string.h>

/* Those with an axis come as x, y and z; the next plane and round surface have none. */
enum { AXIAL_PLANE = 0, PLANE = 3, CYLINDER = 4, SPHERE = 7, CONE = 8, TORUS = 11, QUADRIC = 14 };

static const char *const type_names[] = {
    "x-plane", "y-plane", "z-plane", "plane",   "x-cylinder", "y-cylinder", "z-cylinder", "sphere",
    "x-cone",  "y-cone",  "z-cone",  "x-torus", "y-torus",    "z-torus",    "quadric",    NULL};
static const int coefficient_counts[] = {1, 1, 1, 4, 3, 3, 3, 4, 4, 4, 4, 6, 6, 6, 10};

static double positive(Reader *r, const xmlNode *node, int id, const char *what, double value)
{
    if (value <= 0)
        refuse(r, node, "surface %d has %s %g; it must be positive", id, what, value);
    return value;
}

static Surface make_plane(Reader *r, const xmlNode *node, int id, int type, const double *c)
{
    Surface surface = {.shape = SHAPE_PLANE, .slope = 1, .target = c[0]};

    if (type != PLANE) {
        surface.vector[type - AXIAL_PLANE] = 1;
        return surface;
    }
    double length = positive(r, node, id, "a normal of length", hypot(hypot(c[0], c[1]), c[2]));

    for (int a = 0; a < 3; a++)
        surface.vector[a] = c[a] / length;
    surface.target = c[3] / length;
    return surface;
}

/* The coefficients are the centre's coordinates across the axis, then the radius. */
static Surface make_round(Reader *r, const xmlNode *node, int id, int type, const double *c)
{
    Surface surface = {.shape = SHAPE_ROUND};

    for (int a = 0; a < 3; a++) {
        if (a != type - CYLINDER) {
            surface.mask[a] = 1;
            surface.vector[a] = *c++;
        }
    }
    surface.slope = 2 * positive(r, node, id, "radius", *c);
    surface.target = *c * *c;
    return surface;
}

static Surface make_curved(Reader *r, const xmlNode *node, int id, int type, const double *c)
{
    Surface surface = {.shape = SHAPE_QUADRIC, .slope = 1};

    memcpy(type == QUADRIC ? surface.mask : surface.vector, c, sizeof surface.vector);
    if (type == QUADRIC) {
        surface.more = add_reals(r, c + 3, 6).first;
        surface.target = -c[9];
    } else if (type < TORUS) {
        for (int a = 0; a < 3; a++)
            surface.mask[a] =
                a == type - CONE ? -positive(r, node, id, "a squared slope of", c[3]) : 1;
        surface.more = add_room(r->reals, 6);
    } else {
        for (int n = 3; n < 6; n++)
            positive(r, node, id, "radius", c[n]);
        surface.shape = SHAPE_TORUS;
        surface.mask[type - TORUS] = 1;
        surface.more = add_reals(r, c + 3, 3).first;
    }
    return surface;
}

void read_surface(Reader *r, xmlNode *node)
{
    /* By BOUNDARY_*, and then other spellings. */
    static const char *const boundaries[] = {"transmission", "vacuum",     "reflective", "white",
                                             "periodic",     "reflecting", "reflect",    NULL};
    int id = define_id(r, node, ID_SURFACE), type = xml_choice(r, node, "type", type_names, NONE);
    double *c = keep(r, coefficient_counts[type], sizeof *c);

    xml_vector(c, r, node, "coeffs", coefficient_counts[type]);

    Surface surface = (type <= PLANE    ? make_plane
                       : type <= SPHERE ? make_round
                                        : make_curved)(r, node, id, type, c);
    int boundary = xml_choice(r, node, "boundary", boundaries, BOUNDARY_OPEN);

    surface.boundary = boundary > BOUNDARY_PERIODIC ? BOUNDARY_REFLECTING : boundary;
    surface.partner = NONE;
    if (surface.boundary == BOUNDARY_PERIODIC && type > PLANE)
        refuse(r, node, "surface %d is periodic, so it must be a plane", id);
    if (xml_amount_or(r, node, "albedo", 1) != 1)
        refuse(r, node, "surface %d has an albedo, which is not supported", id);

    SurfaceRecord record = {id,
                            keep_text(r, xml_text(r, node, "name")),
                            type_names[type],
                            boundaries[surface.boundary],
                            {c, coefficient_counts[type]}};

    add_entries(r->surfaces, &surface, 1);
    add_entries(r->problem->surfaces, &record, 1);
}

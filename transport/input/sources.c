#include "transport/input/xml.h"
#include "transport/kernels/curved.h"

static i32 add_uniform(Reader *r, double low, double high)
{
    return add_distribution(r, DISTRIBUTION_UNIFORM, low, high);
}

/* Returns whether it is limited to fissionable material. Without a node it is the origin. */
static bool read_space(Source *source, Reader *r, xmlNode *node)
{
    enum { POINT = SPACE_SPHERICAL + 1, BOX, FISSION };
    static const char *const coordinates[][3] = {
        {"x", "y", "z"}, {"r", "phi", "z"}, {"r", "cos_theta", "phi"}};
    int type =
        xml_choice(r, node, "type",
                   CHOICES("cartesian", "cylindrical", "spherical", "point", "box", "fission"),
                   node ? NONE : POINT);
    double corners[6] = {0};

    source->space = type < POINT ? type : SPACE_CARTESIAN;
    if (type >= POINT && node)
        xml_vector(corners, r, node, "parameters", type == POINT ? 3 : 6);
    if (source->space != SPACE_CARTESIAN && xml_has(r, node, "origin"))
        xml_vector(source->origin, r, node, "origin", 3);
    for (int a = 0; a < 3; a++) {
        xmlNode *own = type < POINT ? xml_child(r, node, coordinates[type][a]) : NULL;

        source->coordinates[a] =
            own ? read_distribution(r, own)
                : add_uniform(r, corners[a], corners[type == POINT ? a : a + 3]);
    }
    return type == FISSION;
}

static bool normalise(double *u)
{
    double length = sqrt(dot3(u, u));

    for (int a = 0; a < 3; a++)
        u[a] /= length;
    return length > 1e-9;
}

/* The azimuth starts from `reference_vwu`, or from the first axis that is not the pole. */
static void read_frame(double (*frame)[3], Reader *r, xmlNode *node)
{
    double *start = frame[0], *pole = frame[2];

    pole[2] = 1;
    if (xml_has(r, node, "reference_uvw"))
        xml_vector(pole, r, node, "reference_uvw", 3);
    if (!normalise(pole))
        refuse(r, node, "the source's direction is 0 0 0");
    start[fabs(pole[0]) > 1 - 1e-9] = 1;
    if (xml_has(r, node, "reference_vwu"))
        xml_vector(start, r, node, "reference_vwu", 3);
    double along = dot3(start, pole);

    for (int a = 0; a < 3; a++)
        start[a] -= along * pole[a];
    if (!normalise(start))
        refuse(r, node, "'reference_vwu' must not lie along 'reference_uvw'");
    for (int a = 0; a < 3; a++)
        frame[1][a] =
            pole[(a + 1) % 3] * start[(a + 2) % 3] - pole[(a + 2) % 3] * start[(a + 1) % 3];
}

static void read_angle(Source *source, Reader *r, xmlNode *node)
{
    enum { ISOTROPIC, ONE_DIRECTION, POLAR };
    int type = xml_choice(r, node, "type", CHOICES("isotropic", "monodirectional", "mu-phi"),
                          node ? NONE : ISOTROPIC);
    xmlNode *cosine = type == POLAR ? xml_child(r, node, "mu") : NULL;
    xmlNode *azimuth = type == POLAR ? xml_child(r, node, "phi") : NULL;
    xmlNode *bias = type == ISOTROPIC ? xml_child(r, node, "bias") : NULL;

    xml_choice(r, bias, "type", CHOICES("mu-phi"), 0);
    read_frame(source->frame, r, bias ? bias : node);
    source->cosine =
        cosine ? read_distribution(r, cosine) : add_uniform(r, type == ONE_DIRECTION ? 1 : -1, 1);
    source->azimuth = azimuth ? read_distribution(r, azimuth) : add_uniform(r, 0, 2 * G_PI);
    if ((cosine = xml_child(r, bias, "mu")))
        bias_distribution(r, cosine, source->cosine, read_distribution(r, cosine));
    if ((azimuth = xml_child(r, bias, "phi")))
        bias_distribution(r, azimuth, source->azimuth, read_distribution(r, azimuth));
}

/* Other energies beyond the data are sampled again, but to drop a line would be a surprise. */
static i32 read_energy(Reader *r, xmlNode *node, int kind)
{
    if (!node)
        return add_distribution(r, DISTRIBUTION_WATT, 0.988e6, 2.249e-6);
    i32 number = read_distribution(r, node);
    const Distribution *d = AT(r->distributions, Distribution, number);

    for (int n = 0; d->kind == DISTRIBUTION_DISCRETE && n < d->choice.count; n++) {
        double line =
            *AT(r->reals, double, d->first + AT(r->outcomes, Outcome, d->choice.first + n)->value);

        if (line < r->facts.least_energy[kind] || line > r->facts.most_energy[kind])
            refuse(r, node, "the source energy %g eV is outside the library's %g to %g eV", line,
                   r->facts.least_energy[kind], r->facts.most_energy[kind]);
    }
    return number;
}

static void limit_to_cells(Source *source, Reader *r, const xmlNode *where, IdKind kind,
                           Integers ids)
{
    source->by_cell = add_map(r, where, r->cells->len, false);
    for (int n = 0; n < ids.count; n++) {
        int index = require_id(r, where, kind, ids.of[n]);
        Universe cells = kind == ID_CELL ? (Universe){.first_cell = index, .cell_count = 1}
                                         : *AT(r->universes, Universe, index);

        for (int c = 0; c < cells.cell_count; c++)
            *AT(r->bins, i32, source->by_cell + cells.first_cell + c) = true;
    }
}

/* No ids stand for every material. */
static void limit_to_mixtures(Source *source, Reader *r, const xmlNode *where, Integers ids,
                              bool fissionable)
{
    bool *listed = scratch(r, id_count(r, ID_MATERIAL), sizeof *listed);

    for (int n = 0; n < ids.count; n++)
        listed[require_id(r, where, ID_MATERIAL, ids.of[n])] = true;
    source->by_mixture = add_map(r, where, r->mixtures->len, false);
    for (guint m = 0; m < r->mixtures->len; m++) {
        int material = *AT(r->mixture_materials, int, m);

        *AT(r->bins, i32, source->by_mixture + m) =
            material != NONE && (ids.count == 0 || listed[material]) &&
            (!fissionable || AT(r->mixtures, Mixture, m)->fissionable);
    }
}

static void read_constraints(Source *source, Reader *r, xmlNode *node, bool fissionable)
{
    static const IdKind domains[] = {ID_MATERIAL, ID_CELL, ID_UNIVERSE};
    double bounds[2] = {0, INFINITY};
    Integers materials = {0};

    source->by_cell = source->by_mixture = NONE;
    if (xml_has(r, node, "domain_type")) {
        IdKind kind = domains[xml_choice(r, node, "domain_type",
                                         CHOICES("material", "cell", "universe"), NONE)];

        if (kind == ID_MATERIAL)
            materials = xml_integers(r, node, "domain_ids");
        else
            limit_to_cells(source, r, node, kind, xml_integers(r, node, "domain_ids"));
    }
    fissionable |= xml_flag(r, node, "fissionable", false);
    if (fissionable || materials.count > 0)
        limit_to_mixtures(source, r, node, materials, fissionable);
    if (xml_has(r, node, "energy_bounds"))
        xml_vector(bounds, r, node, "energy_bounds", 2);
    source->least_energy = bounds[0];
    source->most_energy = bounds[1];
    source->kills = xml_choice(r, node, "rejection_strategy", CHOICES("resample", "kill"), 0);
    if (source->kills && source->space != SPACE_FILE) {
        notice(node,
               "as in OpenMC, 'kill' applies to a file's sites only; this source samples again");
        source->kills = false;
    }
}

/* Returns its strength. Without a node it is OpenMC's default, an isotropic Watt point at 0. */
static double read_source(Reader *r, xmlNode *node)
{
    Source source = {0};
    xmlNode *constraints = xml_child(r, node, "constraints");
    bool fissionable = false;

    if (xml_choice(r, node, "type", CHOICES("independent", "file"), xml_has(r, node, "file"))) {
        const char *file = xml_text(r, node, "file");

        if (!file)
            refuse(r, node, "<source> needs a value for 'file'");
        source.space = SPACE_FILE;
        source.sites = read_source_file(r, node, path_from(r, r->problem->folder, file));
    } else {
        source.kind = xml_choice(r, node, "particle", kind_names, NEUTRON);
        fissionable = read_space(&source, r, xml_child(r, node, "space"));
        read_angle(&source, r, xml_child(r, node, "angle"));
        source.energy = read_energy(r, xml_child(r, node, "energy"), source.kind);
        source.biases_energy = is_biased(r, source.energy);
        for (int a = 0; a < 3; a++)
            source.biases_position |= is_biased(r, source.coordinates[a]);
        xml_pass_over_with_notice(node, CHOICES("time"));
    }
    read_constraints(&source, r, constraints ? constraints : node, fissionable);
    if (has(r, DETECTORS))
        require_aimable(r, node, &source);
    add_entries(r->sources, &source, 1);
    return xml_amount_or(r, node, "strength", 1);
}

/* Which mixtures are fissionable follows from the neutron data. */
int source_kinds(Reader *r, xmlNode *settings)
{
    int kinds = 0;

    FOR_EACH (node, settings, "source") {
        const char *space = xml_text(r, xml_child(r, node, "space"), "type");

        kinds |=
            1 << (xml_has(r, node, "file") ? NEUTRON
                                           : xml_choice(r, node, "particle", kind_names, NEUTRON));
        if (xml_has(r, node, "fissionable") ||
            xml_has(r, xml_child(r, node, "constraints"), "fissionable") ||
            (space && g_ascii_strcasecmp(space, "fission") == 0))
            kinds |= 1 << NEUTRON;
    }
    return kinds ? kinds : 1 << NEUTRON;
}

/* Each source is as likely as the next, and its particles carry its strength. */
static Choice add_even_choice(Reader *r, const double *strengths, int count)
{
    double *odds = scratch(r, count, sizeof *odds);

    for (int n = 0; n < count; n++)
        odds[n] = strengths[n] > 0;
    return add_biased_choice(r, strengths, odds, count);
}

void read_sources(Reader *r, xmlNode *settings)
{
    double *strengths = scratch(r, xmlChildElementCount(settings) + 1, sizeof *strengths);
    int count = 0;

    FOR_EACH (node, settings, "source")
        strengths[count++] = read_source(r, node);
    if (count == 0)
        strengths[count++] = read_source(r, NULL);
    r->problem->settings.source_strength = sum_of(strengths, count);
    r->facts.source = xml_flag(r, settings, "uniform_source_sampling", false)
                          ? add_even_choice(r, strengths, count)
                          : add_choice(r, strengths, NULL, count);
    if (r->facts.source.count == 0)
        refuse(r, xml_place(settings, "source"), "every source has strength 0");
}

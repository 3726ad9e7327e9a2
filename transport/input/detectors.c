/* Point detectors, from the tallies and the command line, and what they need of a model. */
#include "transport/input/xml.h"
#include "transport/kernels/distributions.h"
#include "transport/kernels/geometry.h"

/* ICRP Publication 116, tables A.5 and A.1: the energy in MeV, and the effective dose per fluence
 * from the front (AP) in pSv cm^2. Slower neutrons count as the slowest listed. */
/* clang-format off */
static const double neutron_doses[][2] = {
    {1e-40, 3.09}, {1e-9, 3.09}, {1e-8, 3.55}, {2.5e-8, 4}, {1e-7, 5.2}, {2e-7, 5.87},
    {5e-7, 6.59}, {1e-6, 7.03}, {2e-6, 7.39}, {5e-6, 7.71}, {1e-5, 7.82}, {2e-5, 7.84},
    {5e-5, 7.82}, {0.0001, 7.79}, {0.0002, 7.73}, {0.0005, 7.54}, {0.001, 7.54}, {0.002, 7.61},
    {0.005, 7.97}, {0.01, 9.11}, {0.02, 12.2}, {0.03, 15.7}, {0.05, 23}, {0.07, 30.6},
    {0.1, 41.9}, {0.15, 60.6}, {0.2, 78.8}, {0.3, 114}, {0.5, 177}, {0.7, 232}, {0.9, 279},
    {1, 301}, {1.2, 330}, {1.5, 365}, {2, 407}, {3, 458}, {4, 483}, {5, 494}, {6, 498}, {7, 499},
    {8, 499}, {9, 500}, {10, 500}, {12, 499}, {14, 495}, {15, 493}, {16, 490}, {18, 484},
    {20, 477}, {21, 474}, {30, 453}, {50, 433}, {75, 420}, {100, 402}, {130, 382}, {150, 373},
    {180, 363}, {200, 359}, {300, 363}, {400, 389}, {500, 422}, {600, 457}, {700, 486},
    {800, 508}, {900, 524}, {1000, 537}, {2000, 612}, {5000, 716}, {10000, 933}};
static const double photon_doses[][2] = {
    {0.01, 0.0685}, {0.015, 0.156}, {0.02, 0.225}, {0.03, 0.312}, {0.04, 0.35}, {0.05, 0.369},
    {0.06, 0.389}, {0.07, 0.411}, {0.08, 0.443}, {0.1, 0.518}, {0.15, 0.747}, {0.2, 1},
    {0.3, 1.51}, {0.4, 2}, {0.5, 2.47}, {0.511, 2.52}, {0.6, 2.91}, {0.662, 3.17}, {0.8, 3.73},
    {1, 4.49}, {1.117, 4.9}, {1.33, 5.6}, {1.5, 6.12}, {2, 7.48}, {3, 9.75}, {4, 11.7}, {5, 13.4},
    {6, 15}, {6.129, 15.1}, {8, 17.8}, {10, 20.5}, {15, 26.1}, {20, 30.8}, {30, 37.9}, {40, 43.2},
    {50, 47.1}, {60, 50.1}, {80, 54.5}, {100, 57.8}, {150, 63.2}, {200, 67.2}, {300, 72.3},
    {400, 75.4}, {500, 77.4}, {600, 78.7}, {800, 80.4}, {1000, 81.6}, {1500, 83.7}, {2000, 85},
    {3000, 86.6}, {4000, 87.8}, {5000, 88.6}, {6000, 89.1}, {8000, 89.9}, {10000, 90.4}};
/* clang-format on */

static Function add_doses(Reader *r, const double (*table)[2], int count)
{
    double *energies = scratch(r, count, sizeof *energies),
           *doses = scratch(r, count, sizeof *doses);

    for (int n = 0; n < count; n++) {
        energies[n] = table[n][0] * 1e6;
        doses[n] = table[n][1];
    }
    return add_function(r, energies, doses, count, LOG_LOG);
}

static void read_detector(Reader *r, xmlNode *node)
{
    Detector detector = {.radius = xml_amount_or(r, node, "radius", 0),
                         .tally = (i32)r->tallies->len};
    const char *name = xml_text(r, node, "name");
    Model model = model_so_far(r);
    Particle p = {.direction = {0, 0, 1}};

    if (!name || !*name)
        refuse(r, node, "<detector> needs a value for 'name'");
    for (guint t = 0; t < r->tallies->len; t++)
        if (g_str_equal(AT(r->problem->tallies, TallyRecord, t)->name, name))
            refuse(r, node, "the name '%.40s' of a detector is taken by another, or by a tally",
                   name);
    xml_vector(detector.position, r, node, "position", 3);
    memcpy(p.position, detector.position, sizeof p.position);
    if (!locate(&model, &p))
        refuse(r, node, "detector '%.40s' is in no cell; add a void cell that reaches it", name);
    for (guint s = 0; s < r->surfaces->len; s++)
        if (model.surfaces[s].boundary > BOUNDARY_VACUUM)
            refuse(r, node,
                   "detector '%.40s' would miss what surface %d sends back; every boundary must be "
                   "a vacuum",
                   name, record_id(r->problem->surfaces, s));
    add_detector_tally(r, node, name);
    add_entries(r->detectors, &detector, 1);
}

void read_detectors(Reader *r, xmlNode *tallies, xmlNode *settings)
{
    const Overrides *overrides = &r->problem->overrides;

    FOR_EACH (node, tallies, "detector")
        read_detector(r, node);
    for (int n = 0; n < overrides->detector_count; n++) {
        xmlNode *node = xml_add_child(settings, "detector");

        xml_set(node, "name", overrides->detectors[n].name);
        xml_set_reals(r, node, "position", (Reals){overrides->detectors[n].position, 3});
        read_detector(r, node);
    }
    r->facts.detector_count = (i32)r->detectors->len;
    if (r->detectors->len == 0)
        return;
    r->facts.features |= DETECTORS;
    r->facts.dose[NEUTRON] = add_doses(r, neutron_doses, G_N_ELEMENTS(neutron_doses));
    r->facts.dose[PHOTON] = add_doses(r, photon_doses, G_N_ELEMENTS(photon_doses));
}

static bool is_fixed(const Distribution *d)
{
    return d->kind == DISTRIBUTION_UNIFORM && !has_density(d);
}

/* A beam from one point misses a detector, or gives it an infinite flux. */
void require_aimable(Reader *r, const xmlNode *where, const Source *source)
{
    const Distribution *all = AT(r->distributions, Distribution, 0);

    if (source->space == SPACE_FILE ||
        !((has_density(&all[source->cosine]) && has_density(&all[source->azimuth])) ||
          (is_fixed(&all[source->cosine]) && is_fixed(&all[source->coordinates[0]]) &&
           is_fixed(&all[source->coordinates[1]]) && is_fixed(&all[source->coordinates[2]]))))
        refuse(r, where,
               "a detector would miss what this source sends straight to it; the source needs a "
               "continuous distribution of directions, or must be a beam from one point");
}

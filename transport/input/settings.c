#include "transport/input/reader.h"

#include <stdio.h>

static void require_off(Reader *r, xmlNode *settings, const char *name)
{
    if (xml_flag(r, settings, name, false))
        refuse(r, xml_place(settings, name), "'%s' is not supported", name);
}

static void read_output(Reader *r, xmlNode *settings)
{
    static const char *const files[][2] = {{"summary", "summary.h5"}, {"tallies", "tallies.out"}};
    xmlNode *output = xml_child(r, settings, "output");

    for (size_t f = 0; f < G_N_ELEMENTS(files); f++)
        if (xml_flag(r, output, files[f][0], false))
            fprintf(stderr, "NOTICE: %s:%ld: %s is not written; the statepoint has all results\n",
                    r->problem->path, xmlGetLineNo(output), files[f][1]);
    r->problem->settings.saves_source =
        xml_flag(r, xml_child(r, settings, "source_point"), "write", true) &&
        r->problem->settings.eigenvalue;
}

void read_settings(Reader *r, xmlNode *node)
{
    Settings *settings = &r->problem->settings;

    if (xml_choice(r, node, "energy_mode", CHOICES("multi-group", "mg", "continuous-energy", "ce"),
                   2) >= 2)
        refuse(r, xml_place(node, "energy_mode"),
               "continuous-energy transport is not supported; the model needs "
               "<energy_mode>multi-group</energy_mode> and a multigroup library");
    settings->eigenvalue =
        xml_choice(r, node, "run_mode", CHOICES("eigenvalue", "fixed source"), 0) == 0;
    if (xml_has(r, node, "particles"))
        settings->particles = (int)xml_integer(r, node, "particles", 1, MAX_PARTICLES);
    settings->batches = (int)xml_integer(r, node, "batches", 1, MAX_BATCHES);
    if (settings->eigenvalue && xml_has(r, node, "inactive"))
        settings->inactive = (int)xml_integer(r, node, "inactive", 0, settings->batches - 1);
    settings->seed = xml_has(r, node, "seed") ? xml_integer(r, node, "seed", 0, INT64_MAX) : 1;

    r->max_order = xml_has(r, node, "max_order")
                       ? (int)xml_integer(r, node, "max_order", 0, INT32_MAX)
                       : INT32_MAX;
    xml_choice(r, node, "generations_per_batch", CHOICES("1"), 0);
    require_off(r, node, "survival_biasing");
    require_off(r, node, "photon_transport");
    read_output(r, node);

    /* None of these changes a result: "inactive" is read above wherever it counts. */
    xml_pass_over(node, "event_based");
    xml_pass_over(node, "inactive");
    xml_pass_over(node, "verbosity");
    xml_pass_over(node, "ptables");
    xml_pass_over(node, "tabular_legendre");
}

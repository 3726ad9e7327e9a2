#include "transport/input/xml.h"

#include <math.h>

static void require_flag(Reader *r, xmlNode *node, const char *name, bool supported)
{
    if (xml_flag(r, node, name, supported) != supported)
        refuse(r, xml_place(node, name), "'%s' of <%s> is supported only as %s", name, node->name,
               supported ? "true" : "false");
}

static void read_run(Settings *settings, Reader *r, xmlNode *node)
{
    settings->eigenvalue =
        xml_choice(r, node, "run_mode", CHOICES("eigenvalue", "fixed source"), 0) == 0;
    settings->particles = xml_integer_or(r, node, "particles", 1, MAX_PARTICLES, 0);
    if (r->problem->overrides.particles)
        settings->particles = r->problem->overrides.particles;
    if (settings->particles == 0)
        refuse(r, node, "<settings> needs a value for 'particles', or give -n");
    settings->batches = (int)xml_integer(r, node, "batches", 1, MAX_BATCHES);
    settings->seed = xml_has(r, node, "seed") ? xml_integer(r, node, "seed", 0, INT64_MAX) : 1;

    xmlNode *trigger = xml_child(r, node, "trigger");
    int most = xml_integer_or(r, trigger, "max_batches", 1, MAX_BATCHES, 0);

    settings->has_triggers = xml_flag(r, trigger, "active", false);
    settings->trigger_interval = xml_integer_or(r, trigger, "batch_interval", 1, MAX_BATCHES, 1);
    settings->most_batches = settings->has_triggers ? most : settings->batches;
    if (settings->most_batches < settings->batches)
        refuse(r, trigger, "an active <trigger> needs 'max_batches' of %d or more",
               settings->batches);
    settings->generations = 1;
    if (!settings->eigenvalue) {
        xml_pass_over(node, "inactive");
        xml_pass_over_with_notice(node, CHOICES("generations_per_batch", "keff_trigger"));
        return;
    }
    settings->inactive = xml_integer_or(r, node, "inactive", 0, settings->batches - 1, 0);
    settings->generations = xml_integer_or(r, node, "generations_per_batch", 1,
                                           MAX_BATCHES / settings->most_batches, 1);
    if ((trigger = xml_child(r, node, "keff_trigger")))
        add_entries(r->problem->triggers, (Trigger[]){read_trigger(r, trigger)}, 1);
}

static void read_lost_limit(Settings *settings, Reader *r, xmlNode *node)
{
    double histories = (double)settings->particles * settings->generations * settings->batches;
    double share = fmin(xml_amount_or(r, node, "rel_max_lost_particles", 1e-6), 1);

    settings->lost_limit = (long long)fmax(
        xml_integer_or(r, node, "max_lost_particles", 1, INT32_MAX, 10), share * histories);
}

static void read_data_options(DataOptions *options, Reader *r, xmlNode *node)
{
    enum { DEFAULT_POINTS = 33, FINE_POINTS = 257, MAX_POINTS = 10000 };
    xmlNode *legendre = xml_child(r, node, "tabular_legendre");

    options->in_groups = xml_choice(r, node, "energy_mode",
                                    CHOICES("continuous-energy", "multi-group", "ce", "mg"), 0) %
                         2;
    options->uses_bands = xml_flag(r, node, "ptables", true);
    options->interpolates =
        xml_choice(r, node, "temperature_method", CHOICES("nearest", "interpolation"), 0);
    options->temperature = xml_amount_or(r, node, "temperature_default", 293.6);
    options->tolerance = xml_amount_or(r, node, "temperature_tolerance", 10);
    options->max_order = xml_integer_or(r, node, "max_order", 0, INT32_MAX - 1, INT32_MAX - 1);
    options->cosine_points =
        xml_integer_or(r, legendre, "num_points", 2, MAX_POINTS, DEFAULT_POINTS);
    if (!xml_flag(r, legendre, "enable", true))
        options->cosine_points = FINE_POINTS;
}

static void read_physics(ModelFacts *facts, Reader *r, xmlNode *node)
{
    xmlNode *cutoff = xml_child(r, node, "cutoff");
    double least = xml_amount_or(r, cutoff, "weight", 0.25);
    double survivor = xml_amount_or(r, cutoff, "weight_avg", 1);

    if (xml_flag(r, node, "survival_biasing", false)) {
        if (least <= 0 || survivor < least)
            refuse(r, cutoff, "'weight' of <cutoff> must be positive, and 'weight_avg' no less");
        facts->least_weight = least;
        facts->survivor_weight = survivor;
    }
    facts->cut_offs[NEUTRON] = xml_amount_or(r, cutoff, "energy_neutron", 0);
    if (r->options.in_groups && facts->cut_offs[NEUTRON] > 0)
        refuse(r, cutoff, "an energy cut-off needs continuous energy");
    facts->free_gas_limit = xml_amount_or(r, node, "free_gas_threshold", 400);
    if (r->problem->overrides.targets_rest)
        facts->free_gas_limit = -1;
    facts->checks_overlaps = r->problem->overrides.checks_overlaps;

    require_flag(r, cutoff, "survival_normalization", false);
    require_flag(r, node, "temperature_multipole", false);
    require_flag(r, node, "create_fission_neutrons", true);
    require_flag(r, node, "create_delayed_neutrons", true);
}

static void read_photon_physics(ModelFacts *facts, DataOptions *options, Reader *r, xmlNode *node)
{
    xmlNode *cutoff = xml_child(r, node, "cutoff");
    int kinds = source_kinds(r, node);

    options->has_neutrons = (kinds & 1 << NEUTRON) || r->problem->settings.eigenvalue;
    options->radiates = xml_choice(r, node, "electron_treatment", CHOICES("led", "ttb"), 1);
    options->scales_photons = xml_flag(r, node, "delayed_photon_scaling", true);
    facts->features = options->in_groups ? 0 : CONTINUOUS;
    if (xml_flag(r, node, "photon_transport", false) || (kinds & 1 << PHOTON))
        facts->features |= PHOTONS;
    if (options->in_groups && has(r, PHOTONS))
        refuse(r, xml_place(node, "photon_transport"), "photons need continuous energy");
    /* No data starts lower. */
    facts->cut_offs[PHOTON] = fmax(xml_amount_or(r, cutoff, "energy_photon", 1000), 1);
    facts->least_binding =
        xml_flag(r, node, "atomic_relaxation", true) ? facts->cut_offs[PHOTON] : INFINITY;
    facts->least_radiating[ELECTRON] = xml_amount_or(r, cutoff, "energy_electron", 0);
    facts->least_radiating[POSITRON] = facts->positron_cut_off =
        xml_amount_or(r, cutoff, "energy_positron", 0);
    require_flag(r, node, "use_decay_photons", false);
}

static Integers optional_batches(Reader *r, xmlNode *node)
{
    return xml_has(r, node, "batches") ? xml_integers(r, node, "batches") : (Integers){0};
}

static void read_outputs(Outputs *outputs, Reader *r, xmlNode *settings)
{
    xmlNode *output = xml_child(r, settings, "output"),
            *source = xml_child(r, settings, "source_point");
    const char *folder = xml_text(r, output, "path");

    outputs->folder = keep_text(r, folder);
    outputs->summary = xml_flag(r, output, "summary", true);
    outputs->tallies = xml_flag(r, output, "tallies", true);
    outputs->statepoint_batches = optional_batches(r, xml_child(r, settings, "state_point"));
    outputs->source_batches = optional_batches(r, source);
    outputs->source = xml_flag(r, source, "write", true) && r->problem->settings.eigenvalue;
    outputs->source_apart = xml_flag(r, source, "separate", false);
    outputs->latest_source = xml_flag(r, source, "overwrite_latest", false);
    require_flag(r, source, "mcpl", false);
}

void read_settings(Reader *r, xmlNode *node)
{
    Settings *settings = &r->problem->settings;

    read_run(settings, r, node);
    read_lost_limit(settings, r, node);
    read_data_options(&r->options, r, node);
    read_physics(&r->facts, r, node);
    read_photon_physics(&r->facts, &r->options, r, node);
    read_outputs(&settings->outputs, r, node);
    xml_pass_over_with_notice(node,
                              CHOICES("confidence_intervals", "event_based", "log_grid_bins",
                                      "material_cell_offsets", "max_particles_in_flight",
                                      "max_secondaries", "max_tracks", "max_write_lost_particles",
                                      "no_reduce", "plot_seed", "shared_secondary_bank",
                                      "source_rejection_fraction", "stride", "temperature_range",
                                      "trace", "verbosity", "volume_calc", "write_initial_source"));
}

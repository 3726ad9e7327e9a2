/* S(a,b) tables. */
#include "transport/input/data.h"
#include "transport/input/xml.h"

/* Cosines are looked up on the cross section's energies, two at a time. */
static Function read_section(const Folder *folder, const char *name)
{
    Function section = read_function(folder, name);

    if (section.regions.count == 0 || section.points.count < 2)
        refuse_data(folder, "'%s' must be a table of two or more points", name);
    return section;
}

static void read_elastic_section(Thermal *thermal, const Folder *parent, const char *name,
                                 bool may_be_sum)
{
    enum { TABLE, COHERENT, INCOHERENT, SUM };
    Folder item = open_folder(parent, "%s", name);
    int type = read_choice(
        &item, "type",
        CHOICES("Tabulated1D", "CoherentElastic", "IncoherentElastic", may_be_sum ? "Sum" : NULL));

    if (type == TABLE) {
        thermal->incoherent = read_section(parent, name);
    } else if (type == COHERENT) {
        Array bragg = read_array(parent, name, 2);

        thermal->bragg = (Span){add_reals(parent->r, bragg.of, bragg.count).first, bragg.columns};
    } else if (type == INCOHERENT) {
        const double *parameters = read_exactly(parent, name, 2);

        thermal->bound = parameters[0];
        thermal->debye_waller = parameters[1];
    } else {
        read_integer(&item, "n", 2, 2);
        read_elastic_section(thermal, &item, "func_1", false);
        read_elastic_section(thermal, &item, "func_2", false);
    }
}

static void read_elastic(Thermal *thermal, const Folder *elastic)
{
    enum { COHERENT, ANALYTIC, DISCRETE };
    Folder law = open_folder(elastic, "distribution");

    read_elastic_section(thermal, elastic, "xs", true);
    if (text_is(&law, "type", "mixed_elastic"))
        law = open_folder(&law, "incoherent");
    int type = read_choice(
        &law, "type",
        CHOICES("coherent_elastic", "incoherent_elastic", "incoherent_elastic_discrete"));

    if (type == ANALYTIC)
        thermal->debye_waller = read_number(&law, "debye_waller");
    if (type == DISCRETE && thermal->incoherent.points.count > 0) {
        Array cosines = read_array(&law, "mu_out", thermal->incoherent.points.count);

        thermal->elastic_cosines = add_singles(law.r, cosines.of, cosines.count);
        thermal->elastic_cosine_count = cosines.columns;
    } else if (type == COHERENT ? thermal->bound > 0 || thermal->incoherent.points.count > 0
                                : thermal->debye_waller <= 0 || type == DISCRETE) {
        refuse_data(elastic, "the distribution does not suit the cross section");
    }
}

static void read_discrete(Thermal *thermal, const Folder *law)
{
    int incident = thermal->inelastic.points.count;
    Array energies = read_array(law, "energy_out", incident),
          cosines = read_array(law, "mu_out", incident);

    thermal->form = read_number(law, "skewed") != 0 ? THERMAL_SKEWED : THERMAL_EQUAL;
    if (cosines.columns % energies.columns != 0 ||
        (thermal->form == THERMAL_SKEWED && energies.columns < 4))
        refuse_data(law, "'mu_out' does not suit 'energy_out', or there are too few energies");
    thermal->energy_count = energies.columns;
    thermal->cosine_count = cosines.columns / energies.columns;
    thermal->first_energy = add_reals(law->r, energies.of, energies.count).first;
    thermal->first_cosine = add_singles(law->r, cosines.of, cosines.count);
}

/* Laid out as a correlated law, whose cosines are equally likely and as many at every point. */
static void read_continuous(Thermal *thermal, const Folder *law)
{
    Reader *r = law->r;
    PackedTables spectra = open_family(&thermal->spectra, law, "energy_out", 5);
    Array cosines = read_first_row(law, "mu");
    int points = spectra.rows.columns;
    i32 first_cosine = add_singles(r, cosines.of, cosines.count);
    double *starts = spectra.rows.of + 4 * points;

    thermal->form = THERMAL_CONTINUOUS;
    thermal->cosine_count = cosines.count / points;
    for (int n = 0; n < points; n++) {
        if (starts[n] != (double)n * thermal->cosine_count || cosines.count < points)
            refuse_data(law, "'mu' must have as many cosines at every point");
        starts[n] += first_cosine;
    }
    for (int n = 0, start; n < spectra.count; n++) {
        Table table = unpack_table(&start, &spectra, n);

        if (table.lines > 0 || table.points.count < 2)
            refuse_data(law, "each spectrum must be continuous, with two or more points");
        add_reals(r, starts + start, 1);
        *AT(r->tables, Table, thermal->spectra.first_table + n) = table;
    }
}

void load_thermal(const Folder *data, const Evaluation *evaluation)
{
    for (int t = 0; t < evaluation->temperatures.names.count; t++) {
        if (evaluation->slots[t] == NONE)
            continue;
        Folder folder = open_folder(data, "%s", evaluation->temperatures.names.of[t]);
        Folder inelastic = open_folder(&folder, "inelastic"),
               law = open_folder(&inelastic, "distribution");
        Thermal thermal = {.inelastic = read_section(&inelastic, "xs")};

        if (read_choice(&law, "type",
                        CHOICES("incoherent_inelastic", "incoherent_inelastic_discrete")))
            read_discrete(&thermal, &law);
        else
            read_continuous(&thermal, &law);
        if (has_item(&folder, "elastic"))
            read_elastic(&thermal, (Folder[]){open_folder(&folder, "elastic")});
        *AT(data->r->thermals, Thermal, evaluation->slots[t]) = thermal;
    }
}

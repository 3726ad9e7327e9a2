/* A nuclide's reactions, and its cross sections at the temperatures that the model needs. */
#include "transport/input/reactions.h"
#include "transport/kernels/functions.h"
#include "transport/kernels/mt.h"

static Reactions list_reactions(const Folder *data)
{
    Folder folder = open_folder(data, "reactions");
    Names names = list_folder(&folder);
    Reactions all = {.of = scratch(data->r, names.count, sizeof(Reaction)), .count = names.count};

    for (int n = 0; n < all.count; n++) {
        Folder own = open_folder(&folder, "%s", names.of[n]);

        all.of[n] = (Reaction){own, read_integer(&own, "mt", 1, INT32_MAX), NONE,
                               has(data->r, PHOTONS) ? read_emitter(&own) : NONE,
                               optional_number(&own, "redundant") != 0};
    }
    if (has(data->r, PHOTONS) && data->r->options.scales_photons &&
        has_item(data, "fission_energy_release")) {
        Folder release = open_folder(data, "fission_energy_release");

        all.prompt_photons = read_function(&release, "prompt_photons");
        all.delayed_photons = read_function(&release, "delayed_photons");
    }
    return all;
}

static const Reaction *find_reaction(Reactions all, int mt)
{
    for (int n = 0; n < all.count; n++)
        if (all.of[n].mt == mt)
            return &all.of[n];
    return NULL;
}

/* The prompt neutron's Product, and after it any delayed ones that are asked for. Neutrons are
 * listed before photons. */
static Span read_neutrons(const Reaction *reaction, bool with_delayed)
{
    GArray *products = reaction->folder.r->products;
    bool in_centre_of_mass =
        !is_fission(reaction->mt) && read_number(&reaction->folder, "center_of_mass") != 0;
    Span span = {(i32)products->len, 0};
    char name[32];

    for (; span.count == 0 || with_delayed; span.count++) {
        g_snprintf(name, sizeof name, "product_%d", span.count);
        if (!has_item(&reaction->folder, name))
            break;
        Folder folder = open_folder(&reaction->folder, "%s", name);

        if (!text_is(&folder, "particle", "neutron") ||
            (span.count > 0 && !text_is(&folder, "emission_mode", "delayed")))
            break;
        add_entries(products, (Product[]){read_product(&folder, in_centre_of_mass)}, 1);
    }
    return span;
}

static void read_fission(Nuclide *nuclide, const Folder *data, const Reaction *first, Span neutrons)
{
    nuclide->delayed = (Span){neutrons.first + 1, neutrons.count - 1};
    nuclide->fission_q = read_number(&first->folder, "Q_value");
    nuclide->nu = has_item(data, "total_nu")
                      ? read_function((Folder[]){open_folder(data, "total_nu")}, "yield")
                      : AT(data->r->products, Product, neutrons.first)->yield;
    if (has_item(data, "fission_energy_release")) {
        Folder release = open_folder(data, "fission_energy_release");

        nuclide->fragments = read_function(&release, "fragments");
        nuclide->betas = read_function(&release, "betas");
    }
}

static Nuclide read_products(Reactions all, const Folder *data, double mass)
{
    Nuclide nuclide = {.mass = mass, .elastic = NONE};

    for (Reaction *x = all.of; x < all.of + all.count; x++) {
        if (x->is_sum || !(is_fission(x->mt) || is_scattering(x->mt)))
            continue;
        bool is_first_fission = is_fission(x->mt) && nuclide.nu.points.count == 0;
        Span neutrons = read_neutrons(x, is_first_fission);

        if (neutrons.count == 0 && is_fission(x->mt))
            refuse_data(&x->folder, "fission has no neutron among its products");
        x->product = neutrons.count > 0 ? neutrons.first : NONE;
        if (x->mt == MT_ELASTIC)
            nuclide.elastic = x->product;
        if (is_first_fission)
            read_fission(&nuclide, data, x, neutrons);
    }
    if (nuclide.elastic == NONE)
        refuse_data(data, "there is no elastic scattering");
    return nuclide;
}

Reals section_of(const Sheet *sheet, const Reaction *reaction)
{
    Reals *section = &sheet->sections[reaction - sheet->reactions.of];

    if (!section->of) {
        Folder folder = open_folder(&reaction->folder, "%s", sheet->name),
               xs = open_folder(&folder, "xs");

        section->count =
            sheet->grid.count - read_integer(&xs, "threshold_idx", 0, sheet->grid.count - 1);
        section->of = read_exactly(&folder, "xs", section->count);
    }
    return *section;
}

/* The library's own reaction, or else the sum of its parts. The total, absorption and fission are
 * always summed, so that they match what a collision can choose. */
static Reals summed_section(const Sheet *sheet, int mt)
{
    const Reaction *own = find_reaction(sheet->reactions, mt);
    int rows = sheet->grid.count, longest = 0;

    if (own && mt != MT_TOTAL && mt != MT_ABSORPTION && mt != MT_FISSION)
        return section_of(sheet, own);
    double *end = (double *)scratch(sheet->r, rows, sizeof *end) + rows;

    for (const Reaction *x = sheet->reactions.of; x < sheet->reactions.of + sheet->reactions.count;
         x++) {
        if (x->is_sum || !mt_includes(mt, x->mt))
            continue;
        Reals part = section_of(sheet, x);

        for (int n = 0; n < part.count; n++)
            end[n - part.count] += part.of[n];
        longest = MAX(longest, part.count);
    }
    return (Reals){end - longest, longest};
}

i32 add_channel(const Sheet *sheet, Reals section, int mt, int product)
{
    Channel channel = {add_singles(sheet->r, section.of, section.count),
                       sheet->grid.count - section.count, mt, product};

    return add_entries(sheet->r->channels, &channel, 1);
}

static Span add_channels(const Sheet *sheet, bool of_fission)
{
    Span span = {(i32)sheet->r->channels->len, 0};

    for (const Reaction *x = sheet->reactions.of; x < sheet->reactions.of + sheet->reactions.count;
         x++) {
        if (!x->is_sum && x->mt != MT_ELASTIC &&
            (of_fission ? is_fission(x->mt) : is_scattering(x->mt))) {
            add_channel(sheet, section_of(sheet, x), x->mt, x->product);
            span.count++;
        }
    }
    return span;
}

static Grid add_rows(const Sheet *sheet, const Nuclide *nuclide)
{
    enum { TOTAL, ABSORPTION, FISSION, ELASTIC, CAPTURE, COLUMNS };
    static const int mts[COLUMNS] = {MT_TOTAL, MT_ABSORPTION, MT_FISSION, MT_ELASTIC, MT_CAPTURE};
    const double *energies = sheet->grid.of;
    Span rows = {add_room(sheet->r->rows, sheet->grid.count), sheet->grid.count};
    Model model = model_so_far(sheet->r);
    Reals columns[COLUMNS];

    for (int c = 0; c < COLUMNS; c++)
        columns[c] = summed_section(sheet, mts[c]);
    for (int n = 0; n < rows.count; n++) {
        double at[COLUMNS];

        for (int c = 0; c < COLUMNS; c++)
            at[c] = rows.count - n > columns[c].count
                        ? 0
                        : columns[c].of[n - rows.count + columns[c].count];
        double neutrons =
            at[FISSION] > 0 ? at[FISSION] * evaluate(&model, nuclide->nu, energies[n]) : 0;

        *AT(sheet->r->rows, Row, rows.first + n) =
            (Row){energies[n],
                  {(f32)at[TOTAL], (f32)at[ABSORPTION], (f32)at[FISSION], (f32)neutrons,
                   (f32)at[ELASTIC], (f32)at[CAPTURE]}};
    }
    /* The last interval must have a width. */
    while (energies[rows.count - 1] == energies[rows.count - 2])
        rows.count--;
    return (Grid){rows.first, rows.count, index_energies(sheet->r, energies, rows.count)};
}

static Unresolved read_unresolved(const Sheet *sheet, const Folder *data)
{
    Folder folder = open_folder(data, "urr/%s", sheet->name);
    Array energies = read_grid(&folder, "energy", 2),
          tables = read_array(&folder, "table", energies.count);
    int competing = read_integer(&folder, "inelastic", INT32_MIN, INT32_MAX);
    Unresolved u = {energies.of[0],
                    energies.of[energies.count - 1],
                    add_grid(sheet->r, energies.of, energies.count),
                    tables.columns / BAND_COLUMNS,
                    read_integer(&folder, "interpolation", LINEAR_LINEAR, LOG_LOG),
                    read_number(&folder, "multiply_smooth") != 0,
                    NONE};

    if (tables.columns % BAND_COLUMNS != 0)
        refuse_data(&folder, "'table' must have %d quantities at each energy", BAND_COLUMNS);
    add_reals(sheet->r, tables.of, tables.count);
    if (competing > 0)
        u.inelastic = add_channel(sheet, summed_section(sheet, competing), competing, NONE);
    return u;
}

static Isotherm read_isotherm(const Folder *data, const char *name, Reactions reactions,
                              const Nuclide *nuclide)
{
    Reader *r = data->r;
    Folder energy = open_folder(data, "energy");
    Sheet sheet = {r, name, reactions, read_grid(&energy, name, 2),
                   scratch(r, reactions.count, sizeof(Reals))};
    double lowest = sheet.grid.of[0], highest = sheet.grid.of[sheet.grid.count - 1];

    if (lowest == highest)
        refuse_data(&energy, "'%s' covers no range", name);
    r->facts.least_energy[NEUTRON] = fmax(r->facts.least_energy[NEUTRON], lowest);
    r->facts.most_energy[NEUTRON] = fmin(r->facts.most_energy[NEUTRON], highest);

    Isotherm isotherm = {.rows = add_rows(&sheet, nuclide)};

    isotherm.scatterings = add_channels(&sheet, false);
    isotherm.fissions = add_channels(&sheet, true);
    if (has(r, PHOTONS))
        isotherm.photons = add_photon_channels(&sheet);
    isotherm.first_scored = (i32)r->channels->len;
    for (const int *mt = AT(r->scored_mts, int, 0); mt < AT(r->scored_mts, int, r->scored_mts->len);
         mt++)
        add_channel(&sheet, summed_section(&sheet, *mt), *mt, NONE);
    if (r->options.uses_bands && has_item(data, "urr"))
        isotherm.unresolved = read_unresolved(&sheet, data);
    return isotherm;
}

void load_nuclide(const Folder *data, const Evaluation *evaluation)
{
    Reader *r = data->r;
    Reactions reactions = list_reactions(data);
    Nuclide nuclide = read_products(reactions, data, evaluation->mass);

    *AT(r->nuclides, Nuclide, evaluation->nuclide) = nuclide;
    for (int t = 0; t < evaluation->temperatures.names.count; t++) {
        if (evaluation->slots[t] == NONE)
            continue;
        Isotherm isotherm =
            read_isotherm(data, evaluation->temperatures.names.of[t], reactions, &nuclide);

        isotherm.kt = evaluation->temperatures.kts[t];
        *AT(r->isotherms, Isotherm, evaluation->slots[t]) = isotherm;
    }
}

/* Materials, and the mixtures that they make at the temperatures of the cells. */
#include "transport/input/data.h"
#include "transport/input/xml.h"

/* Grams in a cm^3, for one neutron mass in a barn cm. */
constexpr double NEUTRON_GRAMS = 1.00866491595 / 0.602214076;

typedef struct {
    Evaluation *nuclide, *binding;
    double bound_fraction;
} Component;

struct Material {
    const xmlNode *data; /* its <macroscopic> */
    Component *components;
};

/* Turns the fractions into densities. */
static double apply_density(double *fractions, const Component *components, int count,
                            bool by_weight, Reader *r, xmlNode *material)
{
    static const struct {
        double factor;
        bool is_mass;
    } units[] = {{1, true}, {1, true}, {1e-3, true}, {1, false}, {1e-24, false}, {1e-24, false}};
    xmlNode *node = xml_required_child(r, material, "density");
    guint unit = xml_choice(
        r, node, "units",
        CHOICES("g/cm3", "g/cc", "kg/m3", "atom/b-cm", "atom/cm3", "atom/cc", "sum"), NONE);
    bool is_sum = unit == G_N_ELEMENTS(units), is_mass = is_sum ? by_weight : units[unit].is_mass;
    double wanted =
        is_sum ? sum_of(fractions, count) : units[unit].factor * xml_real(r, node, "value");
    double found = 0;

    xml_pass_over(node, "value");
    for (int n = 0; n < count; n++) {
        double grams = components[n].nuclide->mass * NEUTRON_GRAMS;

        fractions[n] /= by_weight ? grams : 1;
        found += fractions[n] * (is_mass ? grams : 1);
    }
    if (wanted <= 0 || found <= 0)
        refuse(r, node, "the density, and the sum of the fractions, must be positive");
    for (int n = 0; n < count; n++)
        fractions[n] *= wanted / found;
    return sum_of(fractions, count);
}

static void read_binding(MaterialRecord *record, Component *components, Reader *r, xmlNode *node)
{
    Evaluation *table = find_evaluation(r, node, xml_word(r, node, "name"), DATA_THERMAL);
    double fraction = xml_amount_or(r, node, "fraction", 1);
    bool binds = false;

    if (fraction > 1)
        refuse(r, node, "'fraction' of <sab> is %g; it must be from 0 to 1", fraction);
    for (Component *c = components; c < components + record->nuclides.count; c++) {
        if (!g_strv_contains(table->bound.of, c->nuclide->name))
            continue;
        if (c->binding)
            refuse(r, node, "both %s and %s bind %s", c->binding->name, table->name,
                   c->nuclide->name);
        c->binding = table;
        c->bound_fraction = fraction;
        binds = true;
    }
    if (!binds)
        refuse(r, node, "%s binds none of the nuclides of material %d", table->name, record->id);
    record->bindings.of[record->bindings.count++] = table->name;
}

static Component *read_nuclides(MaterialRecord *record, Reader *r, xmlNode *material)
{
    size_t room = xmlChildElementCount(material);
    Component *components = scratch(r, room, sizeof *components);
    double *fractions = keep(r, room, sizeof *fractions);
    int count = 0;
    bool by_weight = false;

    record->nuclides.of = keep(r, room, sizeof(char *));
    record->bindings.of = keep(r, room, sizeof(char *));
    FOR_EACH (node, material, "nuclide") {
        bool has_weight = xml_has(r, node, "wo");

        if (has_weight == xml_has(r, node, "ao") || (count > 0 && has_weight != by_weight))
            refuse(r, node,
                   "the nuclides of material %d need either 'ao' or 'wo', and all the same",
                   record->id);
        by_weight = has_weight;
        fractions[count] = xml_amount_or(r, node, by_weight ? "wo" : "ao", 0);
        components[count].nuclide =
            find_evaluation(r, node, xml_word(r, node, "name"), DATA_NUCLIDE);
        record->nuclides.of[count] = components[count].nuclide->name;
        count++;
    }
    if (count == 0)
        refuse(r, material,
               "material %d needs a <nuclide>; an <element> must be given by its nuclides, and "
               "<macroscopic> data needs the energy_mode multi-group",
               record->id);
    record->nuclides.count = count;
    record->density = apply_density(fractions, components, count, by_weight, r, material);
    record->densities = fractions;
    FOR_EACH (node, material, "sab")
        read_binding(record, components, r, node);
    return components;
}

static xmlNode *read_macroscopic(MaterialRecord *record, Reader *r, xmlNode *material)
{
    if (xml_next(material, NULL, "nuclide"))
        refuse(r, material,
               "material %d is made of nuclides; with groups it needs one <macroscopic>",
               record->id);
    xmlNode *data = xml_required_child(r, material, "macroscopic");
    xmlNode *density = xml_child(r, material, "density");

    xml_choice(r, density, "units", CHOICES("macro"), 0);
    record->density = xml_has(r, density, "value") ? xml_real(r, density, "value") : 1;
    if (record->density <= 0)
        refuse(r, density, "material %d has density %g; it must be positive", record->id,
               record->density);
    record->macroscopic = keep_text(r, xml_text(r, data, "name"));
    if (!*record->macroscopic)
        refuse(r, data, "<macroscopic> needs a value for 'name'");
    return data;
}

void add_mixture(Reader *r, Mixture mixture, int material)
{
    add_entries(r->mixtures, &mixture, 1);
    add_entries(r->mixture_materials, &material, 1);
}

void read_materials(Reader *r, xmlNode *materials)
{
    Material *next = r->materials = scratch(r, xmlChildElementCount(materials), sizeof(Material));

    r->materials_node = materials;
    xml_pass_over(materials, "cross_sections");
    if (r->options.in_groups)
        open_group_library(r);
    add_mixture(r, (Mixture){0}, NONE);
    for (int group = 0; group < r->facts.group_count; group++)
        add_entries(r->media, &(Medium){.responses.of[SCORE_FLUX] = 1}, 1);
    FOR_EACH (node, materials, "material") {
        MaterialRecord record = {.id = define_id(r, node, ID_MATERIAL),
                                 .name = keep_text(r, xml_text(r, node, "name")),
                                 .temperature = xml_amount_or(r, node, "temperature", -1),
                                 .volume = xml_amount_or(r, node, "volume", -1),
                                 .depletable = xml_flag(r, node, "depletable", false)};

        if (r->options.in_groups)
            next++->data = read_macroscopic(&record, r, node);
        else
            next++->components = read_nuclides(&record, r, node);
        add_entries(r->problem->materials, &record, 1);
    }
}

static Span add_ingredients(Reader *r, const xmlNode *where, int material, double temperature)
{
    const MaterialRecord *record = AT(r->problem->materials, MaterialRecord, material);
    i32 first = (i32)r->ingredients->len;

    if (first > MAX_ENTRIES / 8)
        refuse(r, where, "the cells' materials hold more than %d nuclides in all", MAX_ENTRIES / 8);
    for (int n = 0; n < record->nuclides.count; n++) {
        const Component *c = &r->materials[material].components[n];

        if (record->densities[n] == 0)
            continue;
        Ingredient ingredient = {.density = record->densities[n],
                                 .isotherm = blend_for(r, where, c->nuclide, temperature),
                                 .nuclide = c->nuclide->nuclide};

        if (c->binding) {
            ingredient.thermal = blend_for(r, where, c->binding, temperature);
            ingredient.thermal_limit = c->binding->most_energy;
            ingredient.thermal_fraction = c->bound_fraction;
        }
        add_entries(r->ingredients, &ingredient, 1);
    }
    return (Span){first, (i32)r->ingredients->len - first};
}

int mixture_of(Reader *r, const xmlNode *where, int material, double temperature)
{
    const MaterialRecord *record = AT(r->problem->materials, MaterialRecord, material);
    char key[64];

    g_snprintf(key, sizeof key, "%d %a", material, temperature);

    int number = GPOINTER_TO_INT(g_hash_table_lookup(r->mixture_numbers, key));
    Mixture mixture = {0};

    if (number > 0)
        return number;
    if (record->macroscopic)
        mixture.fissionable = add_media(r, r->materials[material].data, record->macroscopic,
                                        temperature, record->density);
    else
        mixture.ingredients = add_ingredients(r, where, material, temperature);
    number = (int)r->mixtures->len;
    add_mixture(r, mixture, material);
    g_hash_table_insert(r->mixture_numbers, g_strdup(key), GINT_TO_POINTER(number));
    return number;
}

/* The continuous-energy library, as its cross_sections.xml lists it. A file is looked into when the
 * model first names it, and loaded once the temperatures and reactions that it must serve are
 * known.
 */
#include "transport/input/data.h"
#include "transport/input/xml.h"

#include <math.h>
#include <string.h>

const char *library_path(Reader *r, const char *variable)
{
    const char *named = xml_text(r, r->materials_node, "cross_sections");

    if (named)
        return path_from(r, r->problem->folder, named);
    if (!g_getenv(variable))
        refuse(r, r->materials_node,
               "no data library is named; add <cross_sections> to <materials> or set %s", variable);
    return g_getenv(variable);
}

/* By DataType. */
static const struct {
    const char *word, *filetype, *noun;
} types[DATA_TYPES] = {{"neutron", "data_neutron", "nuclide"},
                       {"thermal", "data_thermal", "S(a,b) table"},
                       {"photon", "data_photon", "photon data for"}};

/* The caller frees it. */
static char *key_of(DataType type, const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);

    return g_strconcat(types[type].word, " ", lower, NULL);
}

/* The first entry for a name counts. */
static void read_catalogue(Reader *r)
{
    r->library_path = library_path(r, "OPENMC_CROSS_SECTIONS");
    if (g_str_has_suffix(r->library_path, ".h5"))
        refuse(r, xml_place(r->materials_node, "cross_sections"),
               "%s is not a cross_sections.xml; a multigroup library needs the energy_mode "
               "multi-group",
               r->library_path);
    xmlNode *root = xml_parse(r, r->library_path, "cross_sections");
    const char *folder = adopt(r, g_path_get_dirname(r->library_path));
    const char *directory = xml_text(r, root, "directory");

    if (directory)
        folder = path_from(r, folder, directory);
    FOR_EACH (node, root, "library") {
        const char *word = xml_word(r, node, "type"), *path = xml_text(r, node, "path");
        DataType type = DATA_NUCLIDE;
        int count;

        while (type < DATA_TYPES && g_ascii_strcasecmp(word, types[type].word) != 0)
            type++;
        if (type == DATA_TYPES)
            continue;
        if (!path)
            refuse(r, node, "<library> needs a value for 'path'");
        for (char **name = xml_words(r, node, "materials", &count); *name; name++) {
            Evaluation *entry = scratch(r, 1, sizeof *entry);
            char *key = adopt(r, key_of(type, *name));

            *entry = (Evaluation){.name = *name, .path = path_from(r, folder, path), .type = type};
            if (!g_hash_table_contains(r->catalogue, key))
                g_hash_table_insert(r->catalogue, key, entry);
        }
    }
}

static Folder open_evaluation(Reader *r, const Evaluation *evaluation)
{
    Folder root = open_data_file(r, evaluation->where, evaluation->path);

    expect_format(&root, types[evaluation->type].filetype, 3);

    Names members = list_folder(&root);

    return open_folder(&root, "%s", members.count == 1 ? members.of[0] : evaluation->name);
}

static void look_into(Evaluation *e, Reader *r)
{
    Folder data = open_evaluation(r, e);

    if (e->type == DATA_ELEMENT) {
        int scratch_before = (int)r->scratch->len;

        load_element(&data, e);
        g_ptr_array_set_size(r->scratch, scratch_before);
        return;
    }
    e->name = keep_text(r, e->name);
    e->temperatures = read_temperatures(&data);
    e->slots = scratch(r, e->temperatures.names.count, sizeof *e->slots);
    for (int t = 0; t < e->temperatures.names.count; t++)
        e->slots[t] = NONE;
    g_ptr_array_add(r->evaluations, e);
    if (e->type == DATA_THERMAL) {
        e->most_energy = read_number(&data, "energy_max");
        e->bound = read_texts(&data, "nuclides");
        return;
    }
    e->mass = read_number(&data, "atomic_weight_ratio");
    if (e->mass <= 0)
        refuse_data(&data, "'atomic_weight_ratio' must be positive");
    e->nuclide = add_room(r->nuclides, 1);
    add_entries(r->problem->nuclides, &(NuclideRecord){e->name, e->mass}, 1);
}

Evaluation *find_evaluation(Reader *r, const xmlNode *where, const char *name, DataType type)
{
    if (!r->library_path)
        read_catalogue(r);
    char *key = key_of(type, name);
    Evaluation *evaluation = g_hash_table_lookup(r->catalogue, key);

    g_free(key);
    if (!evaluation)
        refuse(r, where, "%s lists no %s '%.40s'", r->library_path, types[type].noun, name);
    if (!evaluation->where) {
        evaluation->where = where;
        look_into(evaluation, r);
    }
    return evaluation;
}

static i32 slot_for(Reader *r, Evaluation *evaluation, int temperature)
{
    if (evaluation->slots[temperature] == NONE)
        evaluation->slots[temperature] =
            add_room(evaluation->type == DATA_THERMAL ? r->thermals : r->isotherms, 1);
    return evaluation->slots[temperature];
}

Blend blend_for(Reader *r, const xmlNode *where, Evaluation *evaluation, double kelvin)
{
    Blend blend =
        choose_temperatures(r, where, evaluation->name, &evaluation->temperatures, kelvin);

    blend.lower = slot_for(r, evaluation, blend.lower);
    blend.upper = slot_for(r, evaluation, blend.upper);
    return blend;
}

static bool is_needed(const Evaluation *evaluation)
{
    for (int t = 0; t < evaluation->temperatures.names.count; t++)
        if (evaluation->slots[t] != NONE)
            return true;
    return false;
}

static void complete_mixtures(Reader *r)
{
    for (Mixture *m = AT(r->mixtures, Mixture, 0); m < AT(r->mixtures, Mixture, r->mixtures->len);
         m++) {
        for (int n = 0; n < m->ingredients.count; n++) {
            Ingredient *ingredient = AT(r->ingredients, Ingredient, m->ingredients.first + n);
            const Isotherm *isotherm = AT(r->isotherms, Isotherm, ingredient->isotherm.lower);
            bool is_blend = ingredient->isotherm.share > 0;

            ingredient->rows = isotherm->rows;
            ingredient->involved_from = is_blend ? 0 : isotherm->unresolved.lowest;
            ingredient->involved_to = is_blend ? INFINITY : isotherm->unresolved.highest;
            m->fissionable |= isotherm->fissions.count > 0;
        }
    }
}

/* An element is named by the letters that start its nuclides' names. */
static void load_elements(Reader *r)
{
    const Evaluation **elements = scratch(r, r->nuclides->len, sizeof(Evaluation *));

    for (guint n = 0; n < r->evaluations->len; n++) {
        const Evaluation *e = r->evaluations->pdata[n];

        if (e->type != DATA_NUCLIDE || !is_needed(e))
            continue;
        const char *symbol = adopt(r, g_strndup(e->name, strcspn(e->name, "0123456789")));

        elements[e->nuclide] = find_evaluation(r, e->where, symbol, DATA_ELEMENT);
        AT(r->nuclides, Nuclide, e->nuclide)->element = elements[e->nuclide]->element;
    }
    add_photon_mixtures(r, elements);
}

void load_evaluations(Reader *r)
{
    if (r->options.in_groups)
        return;
    r->facts.most_energy[NEUTRON] = r->facts.most_energy[PHOTON] = INFINITY;
    for (guint e = 0; r->options.has_neutrons && e < r->evaluations->len; e++) {
        const Evaluation *evaluation = r->evaluations->pdata[e];
        guint scratch_before = r->scratch->len;

        if (!is_needed(evaluation))
            continue;
        Folder data = open_evaluation(r, evaluation);

        (evaluation->type == DATA_THERMAL ? load_thermal : load_nuclide)(&data, evaluation);
        g_ptr_array_set_size(r->scratch, (int)scratch_before);
        /* One file adds far less than the room that is left above this. */
        if (MAX(MAX(r->reals->len, r->singles->len), MAX(r->rows->len, r->bins->len)) > MAX_ENTRIES)
            refuse(r, evaluation->where, "the model's nuclear data passes %d entries", MAX_ENTRIES);
    }
    complete_mixtures(r);
    if (has(r, PHOTONS))
        load_elements(r);
}

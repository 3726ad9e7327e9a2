/* Meshes, filters and tallies. Each filter is bound here to the cells, materials or groups that it
 * matches, so that scoring is a look-up. */
#include "transport/input/reader.h"

#include <string.h>

enum { MAX_RESULTS = 500000000, MAX_INSTANCES = 100000000 };

typedef enum { BY_CELL, BY_MATERIAL, BY_ENERGY, BY_MESH, BY_INSTANCE, FILTER_TYPES } FilterType;

static const char *const filter_types[] = {"cell", "material",    "energy",
                                           "mesh", "distribcell", NULL};

const char *const score_names[SCORE_KINDS + 1] = {
    "flux", "total", "absorption", "scatter", "fission", "nu-fission", "kappa-fission", NULL};

static void read_mesh(Reader *r, xmlNode *node)
{
    MeshRecord record = {define_id(r, node, ID_MESH), keep_text(r, xml_text(r, node, "name"))};
    Mesh mesh = {.size = {1, 1, 1}};
    bool by_width = xml_has(r, node, "width");
    double elements = 1;

    xml_choice(r, node, "type", CHOICES("regular"), 0);
    const int *size = xml_integers(r, node, "dimension", &mesh.axes);

    if (mesh.axes > 3 || by_width == xml_has(r, node, "upper_right"))
        refuse(r, node,
               "mesh %d needs a dimension of 1 to 3 values, and either upper_right or width",
               record.id);
    xml_vector(mesh.lower, r, node, "lower_left", mesh.axes);
    xml_vector(mesh.width, r, node, by_width ? "width" : "upper_right", mesh.axes);
    for (int a = 0; a < mesh.axes; a++) {
        mesh.size[a] = size[a];
        elements *= size[a];
        if (!by_width)
            mesh.width[a] = (mesh.width[a] - mesh.lower[a]) / size[a];
        if (size[a] < 1 || mesh.width[a] <= 0)
            refuse(r, node, "mesh %d has no extent along %c", record.id, "xyz"[a]);
    }
    if (elements > MAX_RESULTS)
        refuse(r, node, "mesh %d has %.3g elements; the limit is %d", record.id, elements,
               MAX_RESULTS);
    g_array_append_val(r->meshes, mesh);
    g_array_append_val(r->problem->meshes, record);
}

static FilterType type_of(const FilterRecord *filter)
{
    FilterType type = 0;

    while (filter->type != filter_types[type])
        type++;
    return type;
}

static IdKind kind_named_by(FilterType type)
{
    return type == BY_MESH ? ID_MESH : type == BY_MATERIAL ? ID_MATERIAL : ID_CELL;
}

static int index_in_bin(const Reader *r, const FilterRecord *filter, int bin)
{
    return find_id(r, kind_named_by(type_of(filter)), filter->ids[bin]);
}

static void read_energy_bins(FilterRecord *filter, Reader *r, xmlNode *node)
{
    filter->edges = xml_reals(r, node, "bins", &filter->entry_count);
    filter->bin_count = filter->entry_count - 1;
    for (int bin = 0; bin < MAX(filter->bin_count, 1); bin++)
        if (filter->bin_count == 0 || filter->edges[bin] >= filter->edges[bin + 1])
            refuse(r, node, "filter %d needs two or more energies, in ascending order", filter->id);
}

static void read_named_bins(FilterRecord *filter, Reader *r, xmlNode *node)
{
    FilterType type = type_of(filter);
    bool *seen = scratch(r, id_count(r, kind_named_by(type)), sizeof *seen);

    filter->ids = xml_integers(r, node, "bins", &filter->entry_count);
    filter->bin_count = filter->entry_count;
    for (int bin = 0; bin < filter->entry_count; bin++) {
        int index = require_id(r, node, kind_named_by(type), filter->ids[bin]);

        if (seen[index])
            refuse(r, node, "filter %d lists %d twice", filter->id, filter->ids[bin]);
        seen[index] = true;
    }
    if (type >= BY_MESH && filter->entry_count != 1)
        refuse(r, node, "%s filter %d must have one value in 'bins'", filter->type, filter->id);
    if (type == BY_MESH) {
        const Mesh *mesh = AT(r->meshes, Mesh, index_in_bin(r, filter, 0));

        filter->bin_count = mesh->size[0] * mesh->size[1] * mesh->size[2];
    } else if (type == BY_INSTANCE) {
        if (r->instance_count > MAX_INSTANCES)
            refuse(r, node, "the geometry has %.3g cell instances; a distribcell filter allows %d",
                   r->instance_count, MAX_INSTANCES);
        filter->bin_count = list_instances(NULL, r, index_in_bin(r, filter, 0), 1);
        if (filter->bin_count == 0)
            refuse(r, node, "cell %d of filter %d appears only in an outer universe",
                   filter->ids[0], filter->id);
    }
}

static void read_filter(Reader *r, xmlNode *node)
{
    FilterRecord filter = {.id = define_id(r, node, ID_FILTER)};
    FilterType type = xml_choice(r, node, "type", filter_types, NONE);

    filter.type = filter_types[type];
    (type == BY_ENERGY ? read_energy_bins : read_named_bins)(&filter, r, node);
    g_array_append_val(r->problem->filters, filter);
}

/* Returns where the map starts. */
static i32 add_map(Reader *r, const xmlNode *tally, guint size, i32 fill)
{
    guint first = r->bins->len;

    if (first + size > MAX_RESULTS)
        refuse(r, tally, "the tallies' filters need more than %d entries in all", MAX_RESULTS);
    g_array_set_size(r->bins, first + size);
    for (guint entry = first; entry < first + size; entry++)
        *AT(r->bins, i32, entry) = fill;
    return (i32)first;
}

/* A group is in the bin that holds its middle energy. */
static void map_groups(i32 *map, const Library *library, const FilterRecord *filter, int stride)
{
    for (int g = 0, bin = 0; g < library->groups; g++) {
        double middle = (library->edges[g] + library->edges[g + 1]) / 2;

        while (bin < filter->bin_count && middle > filter->edges[bin + 1])
            bin++;
        if (bin < filter->bin_count && middle >= filter->edges[0])
            map[library->groups - 1 - g] = bin * stride;
    }
}

static i32 bind_map(Reader *r, const xmlNode *node, const FilterRecord *filter, guint size,
                    int stride)
{
    i32 first = add_map(r, node, size, NONE), *map = AT(r->bins, i32, first);

    if (type_of(filter) == BY_ENERGY)
        map_groups(map, &r->library, filter, stride);
    else if (type_of(filter) == BY_INSTANCE)
        list_instances(map, r, index_in_bin(r, filter, 0), stride);
    else
        for (int bin = 0; bin < filter->bin_count; bin++)
            map[index_in_bin(r, filter, bin)] = bin * stride;
    return first;
}

/* The last filter varies fastest, and the scores faster still. */
static void bind_filters(Tally *tally, TallyRecord *record, Reader *r, xmlNode *node)
{
    i32 *const targets[FILTER_TYPES] = {&tally->by_cell, &tally->by_material, &tally->by_group,
                                        &tally->mesh, &tally->by_instance};
    const guint sizes[FILTER_TYPES] = {r->cells->len, id_count(r, ID_MATERIAL), r->library.groups,
                                       0, (guint)MIN(r->instance_count, MAX_INSTANCES)};

    for (int type = 0; type < FILTER_TYPES; type++)
        *targets[type] = NONE;
    for (int f = record->filter_count - 1; f >= 0; f--) {
        const FilterRecord *filter = AT(r->problem->filters, FilterRecord,
                                        require_id(r, node, ID_FILTER, record->filter_ids[f]));
        FilterType type = type_of(filter);
        int stride = record->bin_count * tally->score_count;

        if (*targets[type] != NONE)
            refuse(r, node, "tally %d has two %s filters, which is not supported", record->id,
                   filter->type);
        if (tally->first_result + (double)stride * filter->bin_count > MAX_RESULTS)
            refuse(r, node, "tally %d takes the number of results past %d", record->id,
                   MAX_RESULTS);
        if (type == BY_MESH)
            tally->mesh_stride = stride;
        *targets[type] = type == BY_MESH ? index_in_bin(r, filter, 0)
                                         : bind_map(r, node, filter, sizes[type], stride);
        record->bin_count *= filter->bin_count;
    }
    for (int type = BY_MATERIAL; type <= BY_ENERGY; type++)
        if (*targets[type] == NONE)
            *targets[type] = add_map(r, node, sizes[type], 0);
}

/* A fission tally, say, need not follow tracks through water. */
static void skip_silent_materials(Reader *r, const Tally *tally)
{
    int groups = r->library.groups;

    for (int material = 0; material < id_count(r, ID_MATERIAL); material++) {
        bool scores = false;

        for (int g = 0; g < groups; g++)
            for (int s = 0; s < tally->score_count; s++)
                scores |=
                    AT(r->media, Medium, material * groups + g)->response[tally->scores[s]] != 0;
        if (!scores)
            *AT(r->bins, i32, tally->by_material + material) = NONE;
    }
}

static void read_scores(Tally *tally, Reader *r, xmlNode *node)
{
    int count;
    char **words = xml_words(r, node, "scores", &count);

    for (int w = 0; w < count; w++) {
        int score = xml_word_among(r, node, "scores", words[w], score_names);

        for (int s = 0; s < tally->score_count; s++)
            if (tally->scores[s] == score)
                refuse(r, xml_place(node, "scores"), "the score '%s' is listed twice", words[w]);
        tally->scores[tally->score_count++] = score;
    }
}

static void read_tally(Reader *r, xmlNode *node)
{
    TallyRecord record = {.id = define_id(r, node, ID_TALLY), .bin_count = 1};
    Tally tally = {.first_result = r->problem->result_count};
    const char *filters = xml_text(r, node, "filters");

    record.name = keep_text(r, xml_text(r, node, "name"));
    if (filters && *filters)
        record.filter_ids = xml_integers(r, node, "filters", &record.filter_count);
    tally.on_collisions = xml_choice(r, node, "estimator", CHOICES("tracklength", "collision"), 0);
    xml_choice(r, node, "nuclides", CHOICES("total"), 0);
    read_scores(&tally, r, node);
    bind_filters(&tally, &record, r, node);
    skip_silent_materials(r, &tally);
    r->problem->result_count += record.bin_count * tally.score_count;
    g_array_append_val(r->tallies, tally);
    g_array_append_val(r->problem->tallies, record);
}

void read_tallies(Reader *r, xmlNode *tallies)
{
    FOR_EACH (node, tallies, "mesh")
        read_mesh(r, node);
    FOR_EACH (node, tallies, "filter")
        read_filter(r, node);
    FOR_EACH (node, tallies, "tally")
        read_tally(r, node);
    r->facts.tally_count = (i32)r->tallies->len;
}

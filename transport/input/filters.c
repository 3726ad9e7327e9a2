/* Each filter is bound here to the things that it matches, so that scoring is a look-up. */
#include "transport/input/xml.h"

const char *const filter_names[] = {"cell",           "universe", "surface", "material",
                                    "distribcell",    "mesh",     "energy",  "energyout",
                                    "energyfunction", "particle", NULL};

const char *const kind_names[] = {"neutron", "photon", NULL};

static const IdKind named_kinds[] = {ID_CELL,     ID_UNIVERSE, ID_SURFACE,
                                     ID_MATERIAL, ID_CELL,     ID_MESH};

static int index_in_bin(const Reader *r, const FilterRecord *filter, int bin)
{
    return find_id(r, named_kinds[filter->type], filter->ids.of[bin]);
}

/* Gives the instances of the filter's cell 0, stride, 2 stride, ... in a map, and counts them. */
static int number_instances(Reader *r, const xmlNode *where, const FilterRecord *filter, i32 map,
                            int stride)
{
    int scratch_before = (int)r->scratch->len;
    InstanceList *lists = scratch(r, r->cells->len, sizeof *lists),
                 *own = &lists[index_in_bin(r, filter, 0)];
    i32 *offsets = scratch(r, filter->bin_count, sizeof *offsets);

    for (int bin = 0; bin < filter->bin_count; bin++)
        offsets[bin] = bin * stride;
    *own = (InstanceList){offsets, filter->bin_count, 0};
    list_instances(lists, r, where, map);

    int count = own->count;

    g_ptr_array_set_size(r->scratch, scratch_before);
    return count;
}

static void read_named_bins(FilterRecord *filter, Reader *r, xmlNode *node)
{
    bool *seen = scratch(r, id_count(r, named_kinds[filter->type]), sizeof *seen);

    filter->ids = xml_integers(r, node, "bins");
    filter->bin_count = filter->ids.count;
    for (int bin = 0; bin < filter->bin_count; bin++) {
        int index = require_id(r, node, named_kinds[filter->type], filter->ids.of[bin]);

        if (seen[index])
            refuse(r, node, "filter %d lists %d twice", filter->id, filter->ids.of[bin]);
        seen[index] = true;
    }
    if (filter->type >= BY_INSTANCE && filter->bin_count != 1)
        refuse(r, node, "%s filter %d must have one value in 'bins'", filter_names[filter->type],
               filter->id);
    if (filter->type == BY_MESH) {
        const Mesh *mesh = AT(r->meshes, Mesh, index_in_bin(r, filter, 0));

        filter->bin_count = mesh->size[0] * mesh->size[1] * mesh->size[2];
    } else if (filter->type == BY_INSTANCE) {
        filter->bin_count = number_instances(r, node, filter, NONE, 0);
        if (filter->bin_count == 0)
            refuse(r, node, "cell %d of filter %d appears only in an outer universe",
                   filter->ids.of[0], filter->id);
    }
}

static void read_energies(FilterRecord *filter, Reader *r, xmlNode *node)
{
    bool is_function = filter->type == BY_FUNCTION;

    filter->energies = xml_reals(r, node, is_function ? "energy" : "bins");
    filter->bin_count = is_function ? 1 : filter->energies.count - 1;
    if (filter->energies.count < 2 || !ascends(filter->energies.of, filter->energies.count, true))
        refuse(r, node, "filter %d needs two or more energies, in ascending order", filter->id);
    if (!is_function)
        return;
    filter->values = xml_reals(r, node, "y");
    filter->interpolation = HISTOGRAM + xml_choice(r, node, "interpolation",
                                                   CHOICES("histogram", "linear-linear",
                                                           "linear-log", "log-linear", "log-log"),
                                                   LINEAR_LINEAR - HISTOGRAM);
    if (filter->values.count != filter->energies.count)
        refuse(r, node, "filter %d needs a 'y' for each energy", filter->id);
    if ((filter->interpolation == LINEAR_LOG || filter->interpolation == LOG_LOG) &&
        filter->energies.of[0] <= 0)
        refuse(r, node,
               "filter %d interpolates in the logarithm of energy, so that must be positive",
               filter->id);
}

static void read_particles(FilterRecord *filter, Reader *r, xmlNode *node)
{
    static const char *const names[] = {"neutron", "photon", "electron", "positron", NULL};
    char **words = xml_words(r, node, "bins", &filter->bin_count);

    filter->particles = (Names){keep(r, filter->bin_count, sizeof(char *)), filter->bin_count};
    for (int bin = 0; bin < filter->bin_count; bin++) {
        const char *name = names[xml_word_among(r, node, "bins", words[bin], names)];

        if (g_strv_contains(filter->particles.of, name))
            refuse(r, node, "filter %d lists %s twice", filter->id, name);
        filter->particles.of[bin] = name;
    }
}

void read_filter(Reader *r, xmlNode *node)
{
    FilterRecord filter = {.id = define_id(r, node, ID_FILTER),
                           .type = xml_choice(r, node, "type", filter_names, NONE)};

    (filter.type <= BY_MESH       ? read_named_bins
     : filter.type == BY_PARTICLE ? read_particles
                                  : read_energies)(&filter, r, node);
    add_entries(r->problem->filters, &filter, 1);
}

static i32 bind_map(Reader *r, const xmlNode *where, const FilterRecord *filter, int stride)
{
    i32 map = add_map(r, where, id_count(r, named_kinds[filter->type]), NONE);

    for (int bin = 0; bin < filter->bin_count; bin++)
        *AT(r->bins, i32, map + index_in_bin(r, filter, bin)) = bin * stride;
    return map;
}

void bind_filter(Tally *tally, Reader *r, const xmlNode *where, const FilterRecord *filter,
                 int stride)
{
    Reals energies = filter->energies;

    switch (filter->type) {
    case BY_CELL: tally->by_cell = bind_map(r, where, filter, stride); break;
    case BY_UNIVERSE: tally->by_universe = bind_map(r, where, filter, stride); break;
    case BY_SURFACE: tally->by_surface = bind_map(r, where, filter, stride); break;
    case BY_ENERGY:
    case BY_ENERGY_OUT:
        *(filter->type == BY_ENERGY ? &tally->energy : &tally->energy_out) =
            (EnergyBins){add_grid(r, energies.of, energies.count), stride};
        break;
    case BY_INSTANCE:
        tally->by_instance = add_map(r, where, (size_t)r->instance_count, NONE);
        number_instances(r, where, filter, tally->by_instance, stride);
        break;
    case BY_MESH:
        tally->mesh = index_in_bin(r, filter, 0);
        tally->mesh_stride = stride;
        break;
    case BY_FUNCTION:
        tally->factor =
            add_function(r, energies.of, filter->values.of, energies.count, filter->interpolation);
        break;
    default: break;
    }
}

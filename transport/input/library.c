/* OpenMC's multigroup library, format 1. The file is opened so that closing it closes everything
 * inside it, which is what lets a refusal unwind. */
#include "transport/input/reader.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

static const double BOLTZMANN = 8.617333262e-5; /* eV/K */
static const double TEMPERATURE_TOLERANCE = 10;
/* Tabulated data may disagree with itself by this fraction. */
static const double ROUNDING = 1e-4;
enum { MAX_GROUPS = 10000, MAX_ELEMENTS = 1 << 28 };

/* A group in the file, and how to report on it. */
typedef struct {
    Reader *r;
    const xmlNode *where;
    hid_t group;
    const char *name;
} Folder;

#define refuse_data(folder, format, ...)                                                           \
    refuse((folder)->r, (folder)->where, "%s, '%s': " format, (folder)->r->library.path,           \
           (folder)->name, ##__VA_ARGS__)

static bool has_item(const Folder *folder, const char *name)
{
    return H5Lexists(folder->group, name, H5P_DEFAULT) > 0;
}

static Folder open_folder(const Folder *parent, const char *name)
{
    hid_t group = H5Gopen2(parent->group, name, H5P_DEFAULT);

    if (group < 0)
        refuse_data(parent, "there is no '%.60s'", name);
    g_autofree char *path = g_build_path("/", parent->name, name, NULL);

    return (Folder){parent->r, parent->where, group, keep_text(parent->r, path)};
}

static hssize_t element_count(hid_t space)
{
    hssize_t count = H5Sget_simple_extent_npoints(space);

    H5Sclose(space);
    return count;
}

/* Reads a dataset, or an attribute if there is none of that name. A *count of 0 is filled in. */
static double *read_numbers(const Folder *folder, const char *name, hssize_t *count)
{
    bool is_dataset = has_item(folder, name);
    hid_t item = is_dataset ? H5Dopen2(folder->group, name, H5P_DEFAULT)
                            : H5Aopen(folder->group, name, H5P_DEFAULT);

    if (item < 0)
        refuse_data(folder, "there is no '%s'", name);
    hssize_t found = element_count(is_dataset ? H5Dget_space(item) : H5Aget_space(item));

    if (found < 1 || found > MAX_ELEMENTS || (*count && found != *count))
        refuse_data(folder, "'%s' has %lld values; it must have %lld", name, (long long)found,
                    (long long)MAX(*count, 1));
    double *values = scratch(folder->r, found, sizeof *values);

    if ((is_dataset ? H5Dread(item, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values)
                    : H5Aread(item, H5T_NATIVE_DOUBLE, values)) < 0)
        refuse_data(folder, "'%s' is damaged or does not hold numbers", name);
    (is_dataset ? H5Dclose : H5Aclose)(item);
    for (hssize_t i = 0; i < found; i++)
        if (!isfinite(values[i]))
            refuse_data(folder, "'%s' holds %g", name, values[i]);
    *count = found;
    return values;
}

static double *read_exactly(const Folder *folder, const char *name, hssize_t count)
{
    return read_numbers(folder, name, &count);
}

static double *not_negative(const Folder *folder, const char *name, double *values, hssize_t count)
{
    for (hssize_t i = 0; i < count; i++)
        if (values[i] < 0)
            refuse_data(folder, "'%s' holds the negative value %g", name, values[i]);
    return values;
}

/* One value for each group; zeros if it is optional and missing. */
static double *read_by_group(const Folder *folder, const char *name, bool required)
{
    int groups = folder->r->library.groups;

    if (!required && !has_item(folder, name))
        return scratch(folder->r, groups, sizeof(double));
    return not_negative(folder, name, read_exactly(folder, name, groups), groups);
}

static double optional_number(const Folder *folder, const char *name)
{
    return H5Aexists(folder->group, name) > 0 ? *read_exactly(folder, name, 1) : 0;
}

/* An attribute that is missing passes unless it is required. */
static void expect_text(const Folder *folder, const char *name, const char *expected, bool required)
{
    hid_t attribute = H5Aopen(folder->group, name, H5P_DEFAULT);

    if (attribute < 0 && !required)
        return;
    hid_t type = H5Aget_type(attribute);
    char *text = scratch(folder->r, H5Tget_size(type), 1);

    if (H5Tget_class(type) == H5T_STRING && H5Tis_variable_str(type) == 0 &&
        element_count(H5Aget_space(attribute)) == 1)
        H5Aread(attribute, type, text);
    H5Tclose(type);
    H5Aclose(attribute);
    if (g_ascii_strcasecmp(g_strstrip(text), expected) != 0)
        refuse_data(folder, "'%s' is '%.40s'; only '%s' is supported", name, text, expected);
}

void library_open(Reader *r, const xmlNode *where, const char *path)
{
    Library *library = &r->library;
    hid_t access_list = H5Pcreate(H5P_FILE_ACCESS);

    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    H5Pset_fclose_degree(access_list, H5F_CLOSE_STRONG);
    library->path = path;
    library->file = H5Fopen(path, H5F_ACC_RDONLY, access_list);
    H5Pclose(access_list);
    if (library->file < 0)
        refuse(r, where, "cannot read the multigroup library %s: %s", path,
               access(path, R_OK) ? g_strerror(errno)
                                  : "it is damaged, in use or not an HDF5 file");
    Folder root = {r, where, library->file, "/"};

    expect_text(&root, "filetype", "mgxs", true);
    if (read_exactly(&root, "version", 2)[0] != 1)
        refuse_data(&root, "only version 1 of the format is supported");
    if (optional_number(&root, "delayed_groups") != 0)
        refuse_data(&root, "delayed groups are not supported");
    double groups = *read_exactly(&root, "energy_groups", 1);

    if (groups < 1 || groups > MAX_GROUPS)
        refuse_data(&root, "there are %g groups; there must be 1 to %d", groups, MAX_GROUPS);
    library->groups = (int)groups;
    library->edges = read_exactly(&root, "group structure", library->groups + 1);
    for (int g = 0; g < library->groups; g++)
        if (library->edges[g] < 0 || library->edges[g] >= library->edges[g + 1])
            refuse_data(&root, "the energies of 'group structure' must ascend from 0 or more");
}

int library_group_of(const Library *library, double energy)
{
    for (int bin = 0; energy >= library->edges[0] && bin < library->groups; bin++)
        if (energy <= library->edges[bin + 1])
            return library->groups - 1 - bin;
    return NONE;
}

static Folder open_nearest_temperature(const Folder *material, double temperature)
{
    Folder list = open_folder(material, "kTs");
    char name[64], best_name[sizeof name];
    double best = INFINITY;

    for (hsize_t n = 0; H5Lget_name_by_idx(list.group, ".", H5_INDEX_NAME, H5_ITER_INC, n, name,
                                           sizeof name, H5P_DEFAULT) > 0;
         n++) {
        double available = *read_exactly(&list, name, 1) / BOLTZMANN;

        if (fabs(available - temperature) < fabs(best - temperature)) {
            best = available;
            g_strlcpy(best_name, name, sizeof best_name);
        }
    }
    H5Gclose(list.group);
    if (fabs(best - temperature) > TEMPERATURE_TOLERANCE)
        refuse_data(material, "there is no data within %g K of %g K; the nearest is at %.0f K",
                    TEMPERATURE_TOLERANCE, temperature, best);
    return open_folder(material, best_name);
}

static double sum_of(const double *values, int count)
{
    double sum = 0;

    for (int i = 0; i < count; i++)
        sum += values[i];
    return sum;
}

/* 1 if that would be 0. */
static double mean_of(const double *values, const double *odds, int count)
{
    double sum = 0;

    for (int i = 0; i < count; i++)
        sum += odds[i] * values[i];
    return sum > 0 ? sum / sum_of(odds, count) : 1;
}

/* The matrix holds, for each group, the moments from g_min to g_max, counted from 1. It includes
 * the extra neutrons of (n,xn), which are carried as weight. */
static void read_scattering(Medium *media, const Folder *data, int moments)
{
    Reader *r = data->r;
    int groups = r->library.groups;
    Folder folder = open_folder(data, "scatter_data");
    const double *low = read_by_group(&folder, "g_min", true);
    const double *high = read_by_group(&folder, "g_max", true);
    hssize_t entries = 0;

    for (int g = 0; g < groups; g++) {
        if (low[g] < 1 || low[g] > high[g] || high[g] > groups)
            refuse_data(&folder, "group %d scatters to groups %g to %g of %d", g + 1, low[g],
                        high[g], groups);
        entries += (int)high[g] - (int)low[g] + 1;
    }
    const double *matrix = read_exactly(&folder, "scatter_matrix", entries * moments);
    const double *multiplicity =
        has_item(&folder, "multiplicity_matrix")
            ? not_negative(&folder, "multiplicity_matrix",
                           read_exactly(&folder, "multiplicity_matrix", entries), entries)
            : NULL;
    double *odds = scratch(r, groups, sizeof *odds), *weights = scratch(r, groups, sizeof *weights);

    for (int g = 0; g < groups; g++) {
        double *response = media[g].response;

        memset(odds, 0, groups * sizeof *odds);
        for (int to = (int)low[g] - 1; to < (int)high[g]; to++, matrix += moments) {
            odds[to] = *matrix;
            weights[to] = multiplicity ? *multiplicity++ : 1;
        }
        response[SCORE_SCATTER] =
            sum_of(not_negative(&folder, "scatter_matrix", odds, groups), groups);
        if (!has_item(data, "total"))
            response[SCORE_TOTAL] = response[SCORE_ABSORPTION] + response[SCORE_SCATTER];
        double spare = response[SCORE_TOTAL] - response[SCORE_ABSORPTION];

        if (fabs(spare) > ROUNDING * response[SCORE_TOTAL] &&
            (spare < 0 || response[SCORE_SCATTER] == 0))
            refuse_data(data, "group %d has total %g and absorption %g, but scattering %g", g + 1,
                        response[SCORE_TOTAL], response[SCORE_ABSORPTION], response[SCORE_SCATTER]);
        if (response[SCORE_SCATTER] == 0)
            odds[g] = weights[g] = 1;
        media[g].scattered = add_choice(r, odds, weights, groups);
        /* The score counts collisions, not the neutrons that leave them. */
        response[SCORE_SCATTER] /= mean_of(weights, odds, groups);
    }
    H5Gclose(folder.group);
}

/* nu-fission is a vector beside a spectrum, chi, or a matrix that holds its own. */
static void read_fission(Medium *media, const Folder *data)
{
    int groups = data->r->library.groups;
    hssize_t count = 0;
    double *yields = read_numbers(data, "nu-fission", &count);
    bool is_matrix = count == (hssize_t)groups * groups;

    if (!is_matrix && count != groups)
        refuse_data(data, "'nu-fission' has %lld values; it must have %d or the square of that",
                    (long long)count, groups);
    not_negative(data, "nu-fission", yields, count);

    const double *chi = is_matrix ? NULL : read_by_group(data, "chi", true);
    const double *fission = read_by_group(data, "fission", false);
    const double *heat = read_by_group(data, "kappa-fission", false);

    if (chi && sum_of(chi, groups) == 0 && sum_of(yields, groups) > 0)
        refuse_data(data, "'chi' is zero in every group");
    Choice spectrum = chi ? add_choice(data->r, chi, NULL, groups) : (Choice){0};

    for (int g = 0; g < groups; g++) {
        const double *row = yields + (is_matrix ? (size_t)g * groups : 0);

        media[g].response[SCORE_NU_FISSION] = is_matrix ? sum_of(row, groups) : yields[g];
        media[g].response[SCORE_FISSION] = fission[g];
        media[g].response[SCORE_KAPPA_FISSION] = heat[g];
        media[g].born = is_matrix ? add_choice(data->r, row, NULL, groups) : spectrum;
        media[g].fissionable = true;
    }
}

static int count_moments(const Folder *material)
{
    double order = optional_number(material, "order");

    expect_text(material, "representation", "isotropic", false);
    expect_text(material, "scatter_format", "legendre", false);
    expect_text(material, "scatter_shape", "[G][G'][Order]", false);
    if (order < 0 || order > MAX_GROUPS || (order > 0 && material->r->max_order > 0))
        refuse_data(material,
                    "scattering has Legendre order %g; only order 0 is supported, which "
                    "<max_order>0</max_order> in the settings selects",
                    order);
    return (int)order + 1;
}

void library_add_material(Reader *r, const xmlNode *where, const char *name, double temperature,
                          double scale)
{
    int groups = r->library.groups;
    Folder material = open_folder(&(Folder){r, where, r->library.file, "/"}, name);
    int moments = count_moments(&material);
    Folder data = open_nearest_temperature(&material, temperature);
    const double *total = read_by_group(&data, "total", false);
    const double *absorption = read_by_group(&data, "absorption", true);
    Medium *media = scratch(r, groups, sizeof *media);

    for (int g = 0; g < groups; g++) {
        media[g].response[SCORE_TOTAL] = total[g];
        media[g].response[SCORE_ABSORPTION] = absorption[g];
    }
    read_scattering(media, &data, moments);
    if (optional_number(&material, "fissionable") != 0)
        read_fission(media, &data);
    for (Medium *medium = media; medium < media + groups; medium++) {
        for (int score = 0; score < SCORE_KINDS; score++)
            medium->response[score] *= scale;
        medium->response[SCORE_FLUX] = 1;
        medium->free_path = 1 / medium->response[SCORE_TOTAL];
    }
    g_array_append_vals(r->media, media, groups);
    H5Gclose(data.group);
    H5Gclose(material.group);
}

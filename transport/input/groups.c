/* OpenMC's multigroup library, format 1. */
#include "transport/input/data.h"
#include "transport/input/xml.h"

#include <math.h>
#include <string.h>

/* Tabulated data may disagree with itself by this fraction. */
constexpr double ROUNDING = 1e-4;
enum { MAX_GROUPS = 10000, MAX_ORDER = 10000 };

static double *without_negatives(const Folder *folder, const char *name, double *values,
                                 gint64 count)
{
    for (gint64 i = 0; i < count; i++)
        if (values[i] < 0)
            refuse_data(folder, "'%s' holds the negative value %g", name, values[i]);
    return values;
}

/* One value for each group; zeros if it is optional and missing. */
static double *read_by_group(const Folder *folder, const char *name, bool required)
{
    int groups = folder->r->facts.group_count;

    if (!required && !has_item(folder, name))
        return scratch(folder->r, groups, sizeof(double));
    return without_negatives(folder, name, read_exactly(folder, name, groups), groups);
}

void open_group_library(Reader *r)
{
    r->library_path = library_path(r, "OPENMC_MG_CROSS_SECTIONS");

    Folder root =
        open_data_file(r, xml_place(r->materials_node, "cross_sections"), r->library_path);

    expect_format(&root, "mgxs", 1);
    if (optional_number(&root, "delayed_groups") != 0)
        refuse_data(&root, "delayed groups are not supported");
    int groups = read_integer(&root, "energy_groups", 1, MAX_GROUPS);
    const double *edges = read_exactly(&root, "group structure", groups + 1);

    if (edges[0] < 0 || !ascends(edges, groups + 1, true))
        refuse_data(&root, "the energies of 'group structure' must ascend from 0 or more");
    r->facts.group_count = groups;
    r->facts.group_edges = add_reals(r, edges, groups + 1).first;
    r->facts.least_energy[NEUTRON] = edges[0];
    r->facts.most_energy[NEUTRON] = edges[groups];
}

/* 1 if that would be 0. */
static double mean_of(const double *values, const double *odds, int count)
{
    double sum = 0;

    for (int i = 0; i < count; i++)
        sum += odds[i] * values[i];
    return sum > 0 ? sum / sum_of(odds, count) : 1;
}

typedef enum { LEGENDRE, TABULAR, BINNED } AngleFormat;

/* How each entry of the scattering matrix depends on the cosine. */
typedef struct {
    AngleFormat format;
    int stored, used; /* numbers in an entry */
    int points;       /* of its Table */
    double *cosines, *density;
} Angles;

static Angles read_angles(const Folder *material)
{
    Reader *r = material->r;
    Angles a = {LEGENDRE, .stored = 1};

    if (has_item(material, "representation"))
        read_choice(material, "representation", CHOICES("isotropic"));
    if (has_item(material, "scatter_shape"))
        read_choice(material, "scatter_shape", CHOICES("[G][G'][Order]"));
    if (has_item(material, "scatter_format"))
        a.format =
            read_choice(material, "scatter_format", CHOICES("legendre", "tabular", "histogram"));
    if (a.format != LEGENDRE)
        a.stored = read_integer(material, "order", 1 + (a.format == TABULAR), MAX_ORDER);
    else if (has_item(material, "order"))
        a.stored = 1 + read_integer(material, "order", 0, MAX_ORDER);
    a.used = a.format == LEGENDRE ? MIN(a.stored, r->options.max_order + 1) : a.stored;
    a.points = a.format == LEGENDRE ? r->options.cosine_points : a.stored + (a.format == BINNED);
    a.cosines = scratch(r, a.points, sizeof(double));
    a.density = scratch(r, a.points, sizeof(double));
    for (int n = 0; n < a.points; n++)
        a.cosines[n] = 2.0 * n / (a.points - 1) - 1;
    return a;
}

static double over_all_angles(const Angles *a, const double *entry)
{
    if (a->format == LEGENDRE)
        return entry[0];
    double sum = sum_of(entry, a->stored);

    return a->format == BINNED ? sum
                               : (2 * sum - entry[0] - entry[a->stored - 1]) / (a->stored - 1);
}

static double legendre_series(const double *moments, int count, double mu)
{
    double sum = 0, before = 0, polynomial = 1;

    for (int l = 0; l < count; l++) {
        double next = ((2 * l + 1) * mu * polynomial - l * before) / (l + 1);

        sum += (l + 0.5) * moments[l] * polynomial;
        before = polynomial;
        polynomial = next;
    }
    return sum;
}

/* A Table, or NONE if it is isotropic. As in OpenMC, a negative density counts as 0. */
static i32 add_cosines(Reader *r, const Angles *a, const double *entry)
{
    bool is_flat = true;

    for (int n = 1; n < a->used; n++)
        is_flat &= entry[n] == (a->format == LEGENDRE ? 0 : entry[0]);
    if (is_flat)
        return NONE;
    for (int n = 0; n < a->points; n++)
        a->density[n] =
            fmax(0, a->format == LEGENDRE ? legendre_series(entry, a->used, a->cosines[n])
                                          : entry[MIN(n, a->stored - 1)]);

    Table table = add_columns(NULL, r,
                              (Columns){a->cosines, a->density, NULL, a->points,
                                        a->format == BINNED ? HISTOGRAM : LINEAR_LINEAR, 0});

    return add_entries(r->tables, &table, 1);
}

/* The matrix holds, for each group, the entries from g_min to g_max, counted from 1. It includes
 * the extra neutrons of (n,xn), which are carried as weight. */
static void read_scattering(Medium *media, const Folder *data, const Angles *angles)
{
    Reader *r = data->r;
    int groups = r->facts.group_count;
    Folder folder = open_folder(data, "scatter_data");
    const double *low = read_by_group(&folder, "g_min", true);
    const double *high = read_by_group(&folder, "g_max", true);
    gint64 entries = 0;

    for (int g = 0; g < groups; g++) {
        if (low[g] < 1 || low[g] > high[g] || high[g] > groups)
            refuse_data(&folder, "group %d scatters to groups %g to %g of %d", g + 1, low[g],
                        high[g], groups);
        entries += (int)high[g] - (int)low[g] + 1;
    }
    const double *matrix = read_exactly(&folder, "scatter_matrix", entries * angles->stored);
    const double *multiplicity =
        has_item(&folder, "multiplicity_matrix")
            ? without_negatives(&folder, "multiplicity_matrix",
                                read_exactly(&folder, "multiplicity_matrix", entries), entries)
            : NULL;
    double *odds = scratch(r, groups, sizeof *odds), *weights = scratch(r, groups, sizeof *weights);

    for (int g = 0; g < groups; g++) {
        double *response = media[g].responses.of;
        const double *row = matrix;
        int first = (int)low[g] - 1;

        memset(odds, 0, groups * sizeof *odds);
        for (int to = first; to < (int)high[g]; to++, matrix += angles->stored) {
            odds[to] = over_all_angles(angles, matrix);
            weights[to] = multiplicity ? *multiplicity++ : 1;
        }
        response[SCORE_SCATTER] =
            sum_of(without_negatives(&folder, "scatter_matrix", odds, groups), groups);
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
        for (int n = 0; response[SCORE_SCATTER] > 0 && n < media[g].scattered.count; n++) {
            Outcome *outcome = AT(r->outcomes, Outcome, media[g].scattered.first + n);

            outcome->cosines =
                add_cosines(r, angles, row + (outcome->value - first) * angles->stored);
        }
        /* The score counts collisions, not the neutrons that leave them. */
        response[SCORE_SCATTER] /= mean_of(weights, odds, groups);
    }
}

/* nu-fission is a vector beside a spectrum, chi, or a matrix that holds its own. */
static void read_fission(Medium *media, const Folder *data)
{
    int groups = data->r->facts.group_count;
    Array yields = read_array(data, "nu-fission", 0);
    bool is_matrix = yields.count == groups * groups;

    if (!is_matrix && yields.count != groups)
        refuse_data(data, "'nu-fission' has %d values; it must have %d or the square of that",
                    yields.count, groups);
    without_negatives(data, "nu-fission", yields.of, yields.count);

    const double *chi = is_matrix ? NULL : read_by_group(data, "chi", true);
    const double *fission = read_by_group(data, "fission", false);
    const double *heat = read_by_group(data, "kappa-fission", false);

    if (chi && sum_of(chi, groups) == 0 && sum_of(yields.of, groups) > 0)
        refuse_data(data, "'chi' is zero in every group");
    Choice spectrum = chi ? add_choice(data->r, chi, NULL, groups) : (Choice){0};

    for (int g = 0; g < groups; g++) {
        const double *row = yields.of + (is_matrix ? (size_t)g * groups : 0);

        media[g].responses.of[SCORE_NU_FISSION] = is_matrix ? sum_of(row, groups) : yields.of[g];
        media[g].responses.of[SCORE_FISSION] = fission[g];
        media[g].kappa_fission = heat[g];
        media[g].born = is_matrix ? add_choice(data->r, row, NULL, groups) : spectrum;
    }
}

static Folder open_temperature(const Folder *material, const char *name, double kelvin)
{
    Temperatures available = read_temperatures(material);
    Blend blend = choose_temperatures(material->r, material->where, name, &available, kelvin);

    if (blend.share > 0)
        refuse_data(material, "multigroup data is not interpolated, and none is at %g K", kelvin);
    return open_folder(material, "%s", available.names.of[blend.lower]);
}

bool add_media(Reader *r, const xmlNode *where, const char *name, double temperature, double scale)
{
    int groups = r->facts.group_count, scratch_before = (int)r->scratch->len;
    Folder material =
        open_folder((Folder[]){open_data_file(r, where, r->library_path)}, "%s", name);
    Angles angles = read_angles(&material);
    Folder data = open_temperature(&material, name, temperature);
    const double *total = read_by_group(&data, "total", false);
    const double *absorption = read_by_group(&data, "absorption", true);
    bool fissionable = optional_number(&material, "fissionable") != 0;
    Medium *media = scratch(r, groups, sizeof *media);

    for (int g = 0; g < groups; g++) {
        media[g].responses.of[SCORE_TOTAL] = total[g];
        media[g].responses.of[SCORE_ABSORPTION] = absorption[g];
    }
    read_scattering(media, &data, &angles);
    if (fissionable)
        read_fission(media, &data);
    for (Medium *medium = media; medium < media + groups; medium++) {
        for (int score = 0; score < RESPONSES; score++)
            medium->responses.of[score] *= scale;
        medium->kappa_fission *= scale;
        medium->responses.of[SCORE_FLUX] = 1;
        medium->responses.free_path = 1 / medium->responses.of[SCORE_TOTAL];
    }
    add_entries(r->media, media, groups);
    g_ptr_array_set_size(r->scratch, scratch_before);
    return fissionable;
}

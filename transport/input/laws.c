/* Functions and secondary distributions in OpenMC's HDF5 data. */
#include "transport/input/data.h"
#include "transport/input/xml.h"

enum { MAX_LAWS = 1000 };

Function read_function(const Folder *parent, const char *name)
{
    Reader *r = parent->r;
    g_auto(Folder) item = open_folder(parent, "%s", name);
    bool is_table = read_choice(&item, "type", CHOICES("Polynomial", "Tabulated1D"));
    Array points = read_array(parent, name, 1 + is_table);

    if (!is_table)
        return (Function){{add_reals(r, points.of, points.count).first, points.count, NONE},
                          {0, 0}};
    Array ends = read_array(&item, "breakpoints", 1);
    const double *rules = read_exactly(&item, "interpolation", ends.count);

    if (!ascends(points.of, points.columns, false))
        refuse_data(&item, "its first row must ascend");
    Function f = {add_grid(r, points.of, points.columns), {0, ends.count}};

    add_reals(r, points.of + points.columns, points.columns);
    f.regions.first = (i32)r->bins->len;
    for (int n = 0; n < ends.count; n++)
        add_entries(r->bins,
                    (i32[]){checked_integer(&item, "breakpoints", ends.of[n], 0, INT32_MAX),
                            checked_integer(&item, "interpolation", rules[n], HISTOGRAM, LOG_LOG)},
                    2);
    return f;
}

PackedTables open_family(Family *family, const Folder *folder, const char *name, int rows)
{
    Array energies = read_grid(folder, "energy", 1);
    PackedTables packed = {open_folder(folder, "%s", name), read_array(folder, name, rows),
                           .count = energies.count};

    packed.offsets = read_exactly(&packed.folder, "offsets", packed.count);
    packed.interpolations = read_exactly(&packed.folder, "interpolation", packed.count);
    if (has_item(&packed.folder, "n_discrete_lines"))
        packed.lines = read_exactly(&packed.folder, "n_discrete_lines", packed.count);
    *family = (Family){add_grid(folder->r, energies.of, energies.count),
                       add_room(folder->r->tables, packed.count)};
    return packed;
}

/* An interpolation of 0 marks a table that is all lines. */
Table unpack_table(int *start, const PackedTables *packed, int number)
{
    const Folder *folder = &packed->folder;
    int width = packed->rows.columns, end = width;

    *start = checked_integer(folder, "offsets", packed->offsets[number], 0, width - 1);
    if (number + 1 < packed->count)
        end = checked_integer(folder, "offsets", packed->offsets[number + 1], *start + 1, width);

    const double *x = packed->rows.of + *start;
    Columns columns = {
        x,
        x + width,
        x + 2 * width,
        end - *start,
        checked_integer(folder, "interpolation", packed->interpolations[number], 0, LINEAR_LINEAR),
        0};

    if (packed->lines)
        columns.lines =
            checked_integer(folder, "n_discrete_lines", packed->lines[number], 0, columns.count);
    if (columns.interpolation == 0)
        columns.lines = columns.count;
    if (columns.lines == columns.count)
        columns.cumulative = NULL;
    return add_columns(NULL, folder->r, columns);
}

/* Rows after the third are columns as they stand. */
static void unpack_family(Family family, const PackedTables *packed, int rows)
{
    Reader *r = packed->folder.r;

    for (int n = 0, start; n < packed->count; n++) {
        Table table = unpack_table(&start, packed, n);

        for (int row = 3; row < rows; row++)
            add_reals(r, packed->rows.of + row * packed->rows.columns + start, table.points.count);
        *AT(r->tables, Table, family.first_table + n) = table;
    }
}

static Family read_family(const Folder *folder, const char *name, int rows)
{
    Family family;
    PackedTables packed = open_family(&family, folder, name, rows);

    unpack_family(family, &packed, rows);
    close_folder(&packed.folder);
    return family;
}

/* The last two rows are the interpolation and the offset of each point's table of cosines. */
static Family read_correlated(const Folder *folder)
{
    Family family;
    PackedTables energies = open_family(&family, folder, "energy_out", 5);
    int points = energies.rows.columns;
    double *fourth_row = energies.rows.of + 3 * points;
    PackedTables cosines = {
        *folder, read_array(folder, "mu", 3), fourth_row + points, fourth_row, NULL, points};

    for (int n = 0, start; n < points; n++)
        fourth_row[n] =
            add_entries(folder->r->tables, (Table[]){unpack_table(&start, &cosines, n)}, 1);
    unpack_family(family, &energies, 4);
    return family;
}

static bool has_steps(const Folder *folder)
{
    g_auto(Folder) energy = open_folder(folder, "energy");
    Array rules = read_array(&energy, "interpolation", 2);

    return rules.columns == 1 && rules.of[1] == HISTOGRAM;
}

static void read_energy_law(Law *law, const Folder *folder)
{
    static const i32 kinds[] = {LAW_LINE,        LAW_LINE, LAW_TABULAR,    LAW_MAXWELL,
                                LAW_EVAPORATION, LAW_WATT, LAW_MADLAND_NIX};
    enum { LEVEL, DISCRETE_PHOTON, PRIMARY = 2 };
    int type = read_choice(folder, "type",
                           CHOICES("level", "discrete_photon", "continuous", "maxwell",
                                   "evaporation", "watt", "madland-nix"));

    law->kind = kinds[type];
    if (type == LEVEL) {
        law->numbers[1] = read_number(folder, "mass_ratio");
        law->numbers[0] = -law->numbers[1] * read_number(folder, "threshold");
    } else if (type == DISCRETE_PHOTON) {
        double mass = read_number(folder, "atomic_weight_ratio");

        law->numbers[0] = read_number(folder, "energy");
        law->numbers[1] = read_number(folder, "primary_flag") == PRIMARY ? mass / (mass + 1) : 0;
    } else if (law->kind == LAW_TABULAR) {
        law->energies = read_family(folder, "distribution", 3);
        law->steps = has_steps(folder);
    } else if (law->kind == LAW_MADLAND_NIX) {
        law->numbers[0] = read_number(folder, "efl");
        law->numbers[1] = read_number(folder, "efh");
        law->functions[0] = read_function(folder, has_item(folder, "tm") ? "tm" : "xy");
    } else {
        law->numbers[0] = read_number(folder, "u");
        law->functions[0] = read_function(folder, law->kind == LAW_WATT ? "a" : "theta");
        if (law->kind == LAW_WATT)
            law->functions[1] = read_function(folder, "b");
    }
}

static Law read_law(const Folder *folder)
{
    static const i32 kinds[] = {LAW_ELASTIC, LAW_KALBACH, LAW_CORRELATED, LAW_PHASE_SPACE};
    Law law = {
        .kind = kinds[read_choice(folder, "type",
                                  CHOICES("uncorrelated", "kalbach-mann", "correlated", "nbody"))]};

    if (law.kind == LAW_KALBACH) {
        law.energies = read_family(folder, "distribution", 5);
    } else if (law.kind == LAW_CORRELATED) {
        law.energies = read_correlated(folder);
    } else if (law.kind == LAW_PHASE_SPACE) {
        law.numbers[0] = read_integer(folder, "n_particles", 3, 5);
        law.numbers[1] = read_number(folder, "total_mass");
        law.numbers[2] = read_number(folder, "atomic_weight_ratio");
        law.numbers[3] = read_number(folder, "q_value");
    } else {
        if (has_item(folder, "angle")) {
            g_auto(Folder) angle = open_folder(folder, "angle");

            law.cosines = read_family(&angle, "mu", 3);
        }
        if (has_item(folder, "energy")) {
            g_auto(Folder) energy = open_folder(folder, "energy");

            read_energy_law(&law, &energy);
        }
    }
    return law;
}

Product read_product(const Folder *folder, bool in_centre_of_mass)
{
    int count = read_integer(folder, "n_distribution", 1, MAX_LAWS);
    Product product = {
        read_function(folder, "yield"), {(i32)folder->r->laws->len, count}, in_centre_of_mass};

    for (int n = 0; n < count; n++) {
        g_auto(Folder) distribution = open_folder(folder, "distribution_%d", n);
        Law law = read_law(&distribution);

        if (count > 1)
            law.applicability = read_function(&distribution, "applicability");
        add_entries(folder->r->laws, &law, 1);
    }
    return product;
}

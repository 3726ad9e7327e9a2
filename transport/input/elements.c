/* An element's photon data. The library interpolates logarithms; here its tables are refined until
 * straight lines do as well, so that photons share the look-ups of neutrons. */
#include "transport/input/data.h"
#include "transport/kernels/cascade.h"

/* How many pieces follow a power law between two points to within 2e-5. */
static int pieces_between(double x0, double y0, double x1, double y1)
{
    enum { MOST_PIECES = 64 };

    if (!(x0 > 0 && x1 > x0 && y0 > 0 && y1 > 0))
        return 1;
    double width = log(x1 / x0), power = log(y1 / y0) / width;

    return (int)fmin(1 + width * sqrt(fabs(power * (power - 1)) / (8 * 2e-5)), MOST_PIECES);
}

/* A point of the refined grid: an interval of the library's, and how far along it in logarithms. An
 * interval in which a cross section starts ends with a point of its own, so that it starts as a
 * step.
 */
typedef struct {
    Array grid;
    Between *points;
    int count;
} Refined;

enum { COHERENT, INCOHERENT, PAIR, PHOTOELECTRIC, FIRST_SHELL };

/* Each section covers the whole grid. */
static Refined refine(Reader *r, Array grid, double *const *sections, int count)
{
    GArray *points = g_array_new(FALSE, FALSE, sizeof(Between));

    for (int n = steps_up_to(grid.of, grid.count - 1, r->facts.cut_offs[PHOTON]);
         n < grid.count - 1; n++) {
        int pieces = 1;
        bool steps = n == grid.count - 2;

        for (int s = 0; s < count; s++) {
            const double *y = sections[s] + n;

            steps |= (y[0] > 0) != (y[1] > 0);
            if (s <= FIRST_SHELL)
                pieces = MAX(pieces, pieces_between(grid.of[n], y[0], grid.of[n + 1], y[1]));
        }
        for (int piece = 0; piece < pieces + steps; piece++)
            add_entries(points, &(Between){n, (double)piece / pieces}, 1);
    }
    Refined refined = {grid, NULL, (int)points->len};

    refined.points = adopt(r, g_array_free(points, FALSE));
    return refined;
}

static double *refined_values(Reader *r, const Refined *refined, const double *values)
{
    double *found = scratch(r, refined->count, sizeof *found);

    for (int n = 0; n < refined->count; n++) {
        Between at = refined->points[n];
        const double *y = values + at.index;

        if (y[0] > 0 && y[1] > 0)
            found[n] = at.share == 0 || at.share == 1 ? y[at.share == 1]
                                                      : y[0] * pow(y[1] / y[0], at.share);
    }
    return found;
}

static double *read_section(const Folder *parent, const char *name, int rows)
{
    double *section = scratch(parent->r, rows, sizeof *section);

    if (!has_item(parent, name))
        return section;
    Folder folder = open_folder(parent, "%s", name), xs = open_folder(&folder, "xs");
    int first =
        checked_integer(&xs, "threshold_idx", optional_number(&xs, "threshold_idx"), 0, rows - 1);

    memcpy(section + first, read_exactly(&folder, "xs", rows - first),
           (rows - first) * sizeof *section);
    return section;
}

/* From where it starts. */
static void add_section(Reader *r, const double *values, int rows, int mt, int shell)
{
    int first = 0;

    while (first < rows && values[first] == 0)
        first++;
    first -= first > 0 && first < rows;
    add_entries(r->channels,
                &(Channel){add_singles(r, values + first, rows - first), first, mt, shell}, 1);
}

static i32 add_isotherm(const Folder *data, const Folder *shells, Names names, i32 first_shell)
{
    static const int mts[FIRST_SHELL] = {MT_COHERENT, MT_INCOHERENT, MT_PAIR, MT_PHOTOELECTRIC};
    Reader *r = data->r;
    Array grid = read_grid(data, "energy", 2);
    int count = FIRST_SHELL + names.count;
    double **sections = scratch(r, count, sizeof *sections);
    const double *triplets = read_section(data, "pair_production_electron", grid.count);

    if (grid.of[0] <= 0 || grid.of[grid.count - 1] == grid.of[grid.count - 2])
        refuse_data(data, "'energy' must be positive, and end in two different values");
    sections[COHERENT] = read_section(data, "coherent", grid.count);
    sections[INCOHERENT] = read_section(data, "incoherent", grid.count);
    sections[PAIR] = read_section(data, "pair_production_nuclear", grid.count);
    sections[PHOTOELECTRIC] = read_section(data, "photoelectric", grid.count);
    for (int n = 0; n < grid.count; n++)
        sections[PAIR][n] += triplets[n];
    for (int s = 0; s < names.count; s++)
        sections[FIRST_SHELL + s] = read_section(shells, names.of[s], grid.count);

    Refined refined = refine(r, grid, sections, count);
    const double *energies = refined_values(r, &refined, grid.of);
    Isotherm isotherm = {.rows = {add_room(r->rows, refined.count), refined.count,
                                  index_energies(r, energies, refined.count)},
                         .scatterings = {(i32)r->channels->len, names.count}};

    for (int s = 0; s < count; s++)
        sections[s] = refined_values(r, &refined, sections[s]);
    for (int s = 0; s < names.count; s++)
        add_section(r, sections[FIRST_SHELL + s], refined.count, MT_K_SHELL + s, first_shell + s);
    for (int n = 0; n < refined.count; n++) {
        double *photoelectric = &sections[PHOTOELECTRIC][n];

        for (int s = 0; s < names.count; s++)
            *photoelectric = (s > 0 ? *photoelectric : 0) + sections[FIRST_SHELL + s][n];
        double absorption = *photoelectric + sections[PAIR][n];

        *AT(r->rows, Row, isotherm.rows.first + n) = (Row){
            energies[n],
            {[ROW_TOTAL] = (f32)(absorption + sections[COHERENT][n] + sections[INCOHERENT][n]),
             [ROW_ABSORPTION] = (f32)absorption,
             [ROW_ELASTIC] = (f32)sections[COHERENT][n],
             [ROW_CAPTURE] = (f32)*photoelectric}};
    }
    isotherm.first_scored = (i32)r->channels->len;
    for (guint slot = 0; slot < r->scored_mts->len; slot++) {
        int mt = *AT(r->scored_mts, int, slot), s = 0;

        while (s < FIRST_SHELL && mts[s] != mt)
            s++;
        add_section(r, s < FIRST_SHELL ? sections[s] : scratch(r, refined.count, sizeof(double)),
                    refined.count, mt, NONE);
    }
    r->facts.most_energy[PHOTON] = fmin(r->facts.most_energy[PHOTON], grid.of[grid.count - 1]);
    return add_entries(r->isotherms, &isotherm, 1);
}

/* Transitions name shells by ENDF's numbers, which count K, L1, L2, ... from 1. */
static int shell_number(const char *name)
{
    static const char letters[] = "KLMNOPQ";
    const char *letter = *name ? strchr(letters, *name) : NULL;
    int row = letter ? (int)(letter - letters) : 0;

    return row * row + (name[letter != NULL] ? (int)g_ascii_strtoll(name + 1, NULL, 10) : 1);
}

static int outer_shell(const Folder *folder, Names names, int own, double number)
{
    for (int s = own + 1; s < names.count; s++)
        if (shell_number(names.of[s]) == number)
            return s;
    refuse_data(folder, "a transition comes from shell %g, which is not an outer one", number);
}

/* From the outside in, to find how many vacancies each can leave waiting. */
static i32 add_shells(const Folder *shells, Names names)
{
    Reader *r = shells->r;
    i32 first = add_room(r->shells, names.count);
    int *waiting = scratch(r, names.count, sizeof *waiting);

    for (int s = names.count - 1; s >= 0; s--) {
        Folder folder = open_folder(shells, "%s", names.of[s]);
        Array rows = has_item(&folder, "transitions") ? read_array(&folder, "transitions", 0)
                                                      : (Array){.columns = 4};
        double *odds = scratch(r, rows.rows, sizeof *odds);
        Shell shell = {optional_number(&folder, "binding_energy"),
                       .first_transition = (i32)r->transitions->len};

        if (rows.columns != 4)
            refuse_data(&folder, "'transitions' must have 4 columns");
        waiting[s] = 1;
        for (int n = 0; n < rows.rows; n++) {
            const double *row = rows.of + 4 * n;
            int from = outer_shell(&folder, names, s, row[0]);
            int ejected = row[1] == 0 ? NONE : outer_shell(&folder, names, s, row[1]);

            waiting[s] =
                MAX(MAX(waiting[s], waiting[from]), ejected == NONE ? 0 : 1 + waiting[ejected]);
            odds[n] = row[3];
            add_entries(
                r->transitions,
                &(Transition){row[2], first + from, ejected == NONE ? NONE : first + ejected}, 1);
        }
        if (waiting[s] > MAX_VACANCIES)
            refuse_data(&folder, "a cascade can hold more than %d vacancies", MAX_VACANCIES);
        shell.transitions = add_choice(r, odds, NULL, rows.rows);
        *AT(r->shells, Shell, first + s) = shell;
    }
    return first;
}

/* Beyond the table a profile goes on falling exponentially. */
static i32 add_profile(Reader *r, Array momenta, const double *values)
{
    enum { TAIL_POINTS = 16 };
    int last = momenta.count - 1, count = momenta.count;
    double *x = scratch(r, count + TAIL_POINTS, sizeof *x),
           *density = scratch(r, count + TAIL_POINTS, sizeof *x);

    for (int n = 0; n < count; n++) {
        x[n] = momenta.of[n] * FINE_STRUCTURE;
        density[n] = values[n];
    }
    for (; values[last] > 0 && values[last] < values[last - 1] && count <= last + TAIL_POINTS;
         count++) {
        x[count] =
            x[count - 1] + (x[last] - x[last - 1]) / (2 * log(values[last - 1] / values[last]));
        density[count] = density[count - 1] * exp(-0.5);
    }
    return add_entries(
        r->tables,
        (Table[]){add_columns(NULL, r, (Columns){x, density, NULL, count, LINEAR_LINEAR, 0})}, 1);
}

/* The profiles have a list of shells of their own; binding energies match the two up. */
static void add_orbitals(Element *element, const Folder *folder, Span shells)
{
    Reader *r = folder->r;
    Array electrons = read_array(folder, "num_electrons", 1), momenta = read_grid(folder, "pz", 2);
    const double *bindings = read_exactly(folder, "binding_energy", electrons.count);
    const double *profiles = read_exactly(folder, "J", (gint64)electrons.count * momenta.count);

    element->orbitals = add_choice(r, electrons.of, NULL, electrons.count);
    element->first_orbital = (i32)r->orbitals->len;
    if (element->orbitals.count == 0)
        refuse_data(folder, "there is no electron");
    for (int n = 0; n < electrons.count; n++) {
        Orbital orbital = {bindings[n], add_profile(r, momenta, profiles + n * momenta.count),
                           NONE};

        for (i32 s = shells.first + shells.count - 1; s >= shells.first; s--)
            if (fabs(AT(r->shells, Shell, s)->binding - orbital.binding) <= 1e-4 * orbital.binding)
                orbital.shell = s;
        add_entries(r->orbitals, &orbital, 1);
    }
}

static i32 add_transfers(const Folder *coherent)
{
    Reader *r = coherent->r;
    Array rows = read_array(coherent, "integrated_scattering_factor", 2);
    const double *x = rows.of, *integral = x + rows.columns;
    double *density = scratch(r, rows.columns, sizeof *density);

    if (!ascends(x, rows.columns, true) || !ascends(integral, rows.columns, false) ||
        integral[0] != 0 || integral[rows.columns - 1] == 0)
        refuse_data(coherent, "'integrated_scattering_factor' must rise from 0");
    for (int n = 0; n + 1 < rows.columns; n++)
        density[n] = (integral[n + 1] - integral[n]) / (x[n + 1] - x[n]);
    return add_entries(r->tables,
                       (Table[]){add_columns(
                           NULL, r, (Columns){x, density, integral, rows.columns, HISTOGRAM, 0})},
                       1);
}

/* The library's function is of the transfer itself, and this one of its square. */
static Function add_unbound(const Folder *incoherent)
{
    Reader *r = incoherent->r;
    Function given = read_function(incoherent, "scattering_factor");
    Model model = model_so_far(r);
    const double *x = model.reals + given.points.first, *y = x + given.points.count;

    if (given.regions.count == 0 || x[0] < 0)
        refuse_data(incoherent, "'scattering_factor' must be a table from 0 or more");
    g_autoptr(GArray) squares = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));

    for (int n = 0; n < given.points.count; n++) {
        int pieces = n + 1 < given.points.count
                         ? pieces_between(x[n] * x[n], y[n], x[n + 1] * x[n + 1], y[n + 1])
                         : 1;

        for (int piece = 0; piece < pieces; piece++) {
            double at = piece == 0 ? x[n] : x[n] * pow(x[n + 1] / x[n], (double)piece / pieces);

            add_entries(squares, (double[]){at * at}, 1);
            add_entries(values, (double[]){evaluate(&model, given, at)}, 1);
        }
    }
    return add_function(r, AT(squares, double, 0), AT(values, double, 0), (int)values->len,
                        LINEAR_LINEAR);
}

void load_element(const Folder *data, Evaluation *evaluation)
{
    Reader *r = data->r;
    Folder shells = open_folder(data, "subshells");
    Names names = list_folder(&shells).count > 0 ? read_texts(&shells, "designators") : (Names){0};
    Span own = {add_shells(&shells, names), names.count};
    Element element = {.charge = read_integer(data, "Z", 1, 200)};

    element.unbound = add_unbound((Folder[]){open_folder(data, "incoherent")});
    element.transfers = add_transfers((Folder[]){open_folder(data, "coherent")});
    add_orbitals(&element, (Folder[]){open_folder(data, "compton_profiles")}, own);
    if (r->options.radiates)
        evaluation->stopping =
            read_stopping(&element, (Folder[]){open_folder(data, "bremsstrahlung")});
    evaluation->isotherm = add_isotherm(data, &shells, names, own.first);
    evaluation->element = add_entries(r->elements, &element, 1);
}

/* The subcommands that give quantities over T and h. */
#include "ising/analysis/boltzmann.h"
#include "ising/command/request.h"
#include "ising/decimal.h"

#include <math.h>

typedef struct {
    const char *const *names;
    int count;
    bool has_phase; /* as a last column */
} Quantities;

#define THERMO_NAMES                                                                               \
    "free_energy", "energy", "entropy", "heat_capacity", "magnetisation", "abs_magnetisation",     \
        "susceptibility", "binder"

static const Quantities thermo = {CHOICES(THERMO_NAMES), ISING_THERMO_QUANTITIES, false};
static const Quantities phase = {CHOICES("uniform", "staggered", "edwards_anderson", "phase"),
                                 ISING_ORDER_PARAMETERS, true};
static const Quantities ground = {CHOICES("energy", "entropy"), 2, false};

/* Without temperatures, 0 to 5 in steps of 0.1. */
static IsingAxes axes_of(Request *request)
{
    for (int n = 0; n <= 50 && !request->options.temperatures; n++)
        g_array_append_vals(request->temperatures, &(double){n / 10.0}, 1);
    if (request->fields->len == 0)
        g_array_append_vals(request->fields, &(double){0}, 1);
    return (IsingAxes){(double *)request->temperatures->data, (double *)request->fields->data,
                       (int)request->temperatures->len, (int)request->fields->len};
}

static size_t points_of(IsingAxes axes)
{
    return (size_t)axes.temperature_count * axes.field_count;
}

typedef struct {
    IsingAxes axes;
    Quantities quantities;
    int spins;
    const double *values, *errors; /* the second may be NULL */
} Results;

static void add_quantity(Sheet *sheet, const Results *r, size_t point, int quantity)
{
    size_t first = point * r->quantities.count;

    if (quantity == r->quantities.count) {
        sheet_word(sheet, ising_phase(r->values + first, r->spins));
        return;
    }
    sheet_real(sheet, r->values[first + quantity]);
    if (r->errors)
        sheet_real(sheet, r->errors[first + quantity]);
}

static void write_list(Sheet *sheet, const Results *r)
{
    int columns = r->quantities.count + r->quantities.has_phase;

    sheet_columns(sheet, "T,h");
    for (int q = 0; q < columns; q++) {
        g_autofree char *error_name = g_strconcat(r->quantities.names[q], "_error", NULL);

        sheet_columns(sheet, r->quantities.names[q]);
        if (r->errors && q < r->quantities.count)
            sheet_columns(sheet, error_name);
    }
    for (size_t point = 0; point < points_of(r->axes); point++) {
        sheet_real(sheet, r->axes.temperatures[point / r->axes.field_count]);
        sheet_real(sheet, r->axes.fields[point % r->axes.field_count]);
        for (int q = 0; q < columns; q++)
            add_quantity(sheet, r, point, q);
    }
}

/* A row for each T, and a column for each h. */
static void write_map(Sheet *sheet, const Results *r, int quantity)
{
    sheet_columns(sheet, "T");
    for (int f = 0; f < r->axes.field_count; f++) {
        g_autofree char *name = g_strdup_printf("h=%.13g", r->axes.fields[f] + 0.0);

        sheet_columns(sheet, name);
    }
    for (size_t point = 0; point < points_of(r->axes); point++) {
        if (point % r->axes.field_count == 0)
            sheet_real(sheet, r->axes.temperatures[point / r->axes.field_count]);
        add_quantity(sheet, r, point, quantity);
    }
}

static void write_results(Sheet *sheet, const Results *r, int mapped)
{
    if (mapped < 0)
        write_list(sheet, r);
    else
        write_map(sheet, r, mapped);
}

/* Before any long work. */
static bool check_request(int *mapped, const Request *request, IsingAxes axes,
                          Quantities quantities, GError **error)
{
    *mapped = -1;
    for (int f = 0; f < axes.field_count; f++)
        if (request->job.energy_only && axes.fields[f] != 0)
            return fail_usage(error, "--energy-only says nothing about a field");
    return check_axes(axes, error) &&
           parse_choice(mapped, "--map", request->options.map, quantities.names, error);
}

bool run_thermo(Sheet *sheet, Request *request, GError **error)
{
    IsingAxes axes = axes_of(request);
    g_autofree double *values = g_new(double, points_of(axes) * thermo.count);
    int mapped;

    if (!check_request(&mapped, request, axes, thermo, error))
        return false;
    g_autoptr(IsingTable) table = load_table(sheet, request, error);

    if (!table)
        return false;
    if (!ising_thermo(values, table, axes, error))
        return blame_file(request, error);
    write_results(sheet, &(Results){axes, thermo, table->spins, values, NULL}, mapped);
    return true;
}

bool run_phase(Sheet *sheet, Request *request, GError **error)
{
    IsingAxes axes = axes_of(request);
    g_autofree double *values = g_new(double, points_of(axes) * phase.count);
    int mapped;

    if (!check_request(&mapped, request, axes, phase, error))
        return false;
    g_autoptr(IsingInstance) instance = load_instance(sheet, request, request->words[0], error);

    if (!instance)
        return false;
    if (!ising_order_parameters(values, instance, axes, &request->device, error))
        return blame_file(request, error);
    write_results(sheet, &(Results){axes, phase, instance->spins, values, NULL}, mapped);
    return true;
}

typedef struct {
    IsingAxes axes;
    IsingJob job;
} Survey;

static bool measure_thermo(double *values, const IsingInstance *instance, SkeinDevice *device,
                           const void *context, GError **error)
{
    const Survey *survey = context;
    g_autoptr(IsingTable) table = ising_dos(instance, survey->job, device, error);

    return table && ising_thermo(values, table, survey->axes, error);
}

static bool measure_phase(double *values, const IsingInstance *instance, SkeinDevice *device,
                          const void *context, GError **error)
{
    return ising_order_parameters(values, instance, ((const Survey *)context)->axes, device, error);
}

static bool measure_ground(double *values, const IsingInstance *instance,
                           [[maybe_unused]] SkeinDevice *device,
                           [[maybe_unused]] const void *context, GError **error)
{
    g_autoptr(IsingTable) table = ising_ground(instance, error);

    if (!table)
        return false;
    FOR_EACH_ROW (row, table) {
        values[0] = decimal_value((double)row->energy, table->decimals) / table->spins;
        values[1] = log_count(row) / table->spins;
    }
    return true;
}

bool run_average(Sheet *sheet, Request *request, GError **error)
{
    enum { OF_THERMO, OF_PHASE, OF_GROUND };
    IsingMeasure *const measures[] = {measure_thermo, measure_phase, measure_ground};
    g_autoptr(GPtrArray) instances =
        g_ptr_array_new_with_free_func((GDestroyNotify)ising_instance_free);
    Survey survey = {axes_of(request), request->job};
    int of = OF_THERMO, mapped, failed;
    double spins = 0;

    if (!parse_choice(&of, "--of", request->options.of, CHOICES("thermo", "phase", "ground"),
                      error) ||
        !check_request(&mapped, request, survey.axes, thermo, error))
        return false;
    if (of == OF_GROUND && (request->options.temperatures || request->options.fields))
        return fail_usage(error, "--of ground is at T = 0 and h = 0; --of thermo takes others");
    if (of == OF_GROUND)
        survey.axes.temperature_count = 1;
    for (int n = 0; n < request->count; n++) {
        IsingInstance *instance = load_instance(NULL, request, request->words[n], error);

        if (!instance)
            return false;
        spins += (double)instance->spins / request->count;
        g_ptr_array_add(instances, instance);
    }
    Quantities quantities = of == OF_THERMO ? thermo : of == OF_PHASE ? phase : ground;
    size_t count = points_of(survey.axes) * quantities.count;
    g_autofree double *means = g_new(double, count), *errors = g_new(double, count);

    if (!ising_average(means, errors, count, (IsingInstance **)instances->pdata, request->count,
                       measures[of], &survey, &request->device, &failed, error)) {
        g_prefix_error(error, "%s: ", request->words[failed]);
        return false;
    }
    sheet_fact(sheet, "instances", request->count);
    write_list(sheet, &(Results){survey.axes, quantities, (int)round(spins), means, errors});
    return true;
}

/* The subcommands that make instances and tables, and the loading that the others share. */
#include "ising/command/request.h"

#include <math.h>

bool blame_file(const Request *request, GError **error)
{
    g_prefix_error(error, "%s: ", request->words[0]);
    return false;
}

IsingInstance *load_instance(Sheet *sheet, const Request *request, const char *path, GError **error)
{
    IsingInstance *instance = ising_instance_read(path, request->reading, error);

    if (!instance)
        return NULL;
    if (instance->was_negated && !request->reading.sign)
        g_printerr(
            "%s: read with dimod's sign, E = +sum J s s + sum h s; --sign minus gives ours\n",
            path);
    /* Rounded up, so that it is still a bound when it is printed. */
    if (request->reading.round)
        g_printerr("%s: rounding moves no state's E by more than %.6g\n", path,
                   instance->rounding_error * (1 + 5e-6));
    if (sheet)
        sheet_fact(sheet, "spins", instance->spins);
    if (sheet && request->reading.round)
        sheet_fact(sheet, "energy_error_bound", instance->rounding_error * (1 + 5e-13));
    return instance;
}

IsingTable *compute_table(Request *request, const IsingInstance *instance, GError **error)
{
    IsingTable *table = ising_dos(instance, request->job, &request->device, error);

    if (table)
        g_printerr("%s: %d spins, %u rows, on %s\n", request->words[0], instance->spins,
                   table->rows->len, skein_device_describe(&request->device).text);
    else
        blame_file(request, error);
    return table;
}

IsingTable *load_table(Sheet *sheet, Request *request, GError **error)
{
    if (!ising_is_table(request->words[0])) {
        g_autoptr(IsingInstance) instance = load_instance(sheet, request, request->words[0], error);

        return instance ? compute_table(request, instance, error) : NULL;
    }
    if (request->reading.sign || request->reading.round)
        return refuse(error, "%s: this is a table, and --sign and --round are for instances",
                      request->words[0]);
    IsingTable *table = ising_table_read(request->words[0], error);

    if (table)
        sheet_fact(sheet, "spins", table->spins);
    return table;
}

bool run_dos(Sheet *sheet, Request *request, GError **error)
{
    g_autoptr(IsingInstance) instance = load_instance(sheet, request, request->words[0], error);
    g_autoptr(IsingTable) table = instance ? compute_table(request, instance, error) : NULL;

    if (!table)
        return false;
    sheet_columns(sheet, table->energy_only ? "E,count" : "E,M,count");
    FOR_EACH_ROW (row, table) {
        sheet_decimal(sheet, row->energy, table->decimals);
        if (!table->energy_only)
            sheet_decimal(sheet, row->magnetisation, 0);
        sheet_count(sheet, row->count);
    }
    return true;
}

bool run_plan(Sheet *sheet, Request *request, GError **error)
{
    static const char *const methods[] = {"", "points", "enumeration", "pfaffian"};
    g_autoptr(IsingInstance) instance = load_instance(sheet, request, request->words[0], error);
    IsingPlan plan;

    if (!instance)
        return false;
    if (!ising_plan(&plan, instance, request->job, &request->device, error))
        return blame_file(request, error);
    double digit = pow(10, floor(log10(plan.seconds)) - 1);

    sheet_columns(sheet, "method,width,primes,points,threads,seconds,megabytes");
    sheet_word(sheet, methods[plan.method]);
    sheet_real(sheet, plan.method == ISING_POINTS ? (double)plan.width : NAN);
    sheet_real(sheet, plan.primes);
    sheet_real(sheet, plan.points);
    sheet_real(sheet, plan.threads);
    sheet_real(sheet, round(plan.seconds / digit) * digit);
    sheet_real(sheet, ceil(plan.bytes / 1e6));
    return true;
}

bool run_generate(Sheet *sheet, Request *request, GError **error)
{
    const Options *o = &request->options;
    IsingLattice lattice = {request->words[0], {0},       o->periodic, o->shuffle,
                            o->negative,       o->dilute, o->seed};
    g_auto(GStrv) sides = g_strsplit_set(request->words[1], "xX", 0);
    guint count = g_strv_length(sides);

    for (guint a = 0; a < MAX(count, 1); a++) {
        guint64 side;

        if (count < 2 || count > 3 ||
            !g_ascii_string_to_unsigned(sides[a], 10, 1, G_MAXINT, &side, NULL))
            return fail_usage(error, "the size is '%s'; it must be like 8x8 or 4x4x4",
                              request->words[1]);
        lattice.size[a] = (int)side;
    }
    g_autoptr(IsingInstance) instance = ising_instance_generate(lattice, error);

    if (!instance) {
        (*error)->code = STATUS_USAGE;
        return false;
    }
    g_autofree char *text = ising_instance_text(instance);

    g_string_append(sheet->text, text);
    return true;
}

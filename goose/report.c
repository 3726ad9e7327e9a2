#include "goose/report.h"

#include <stdio.h>

typedef enum { RESULT, IVAR, JVAR, IJVAR, CVAR, PRIVATE, ROLE_COUNT } Role;

static const char *const role_names[ROLE_COUNT] = {"result", "ivar", "jvar",
                                                   "ijvar",  "cvar", "private"};

/* ROLE_COUNT for a pointer that only leads to an array. */
static Role role_of(const Kernel *kernel, const Access *access)
{
    const Place *place = access->place;

    if (access->written && place->mode == ACCESS_SHARED) {
        const Shared *result = kernel_result_of(kernel, &(Value){.place = access->place});

        return result && (result->rule != SKEIN_LAST || place->named_result ||
                          !kernel_capture_of(kernel, place))
                   ? RESULT
                   : PRIVATE;
    }
    if (access->written)
        return RESULT;
    if (!place->scope)
        return place->storage.is_pointer ? ROLE_COUNT : CVAR;
    if (place->scope->depth == 0)
        return IVAR;
    return place_varies(place) && !(place->stride[1] == place->stride[0] && !place->index) ? IJVAR
                                                                                           : JVAR;
}

static void add_once(GPtrArray *names, const char *name)
{
    if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
        g_ptr_array_add(names, (char *)name);
}

static void print_list(const char *title, GPtrArray *names)
{
    for (guint n = 0; n < names->len; n++)
        fprintf(stderr, "%s%s", n == 0 ? title : ", ", (const char *)names->pdata[n]);
}

static void report_roles(const Kernel *kernel)
{
    g_autoptr(GArray) accesses = kernel_accesses(kernel);

    for (Role role = RESULT; role < ROLE_COUNT; role++) {
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        g_autofree char *title = g_strdup_printf("\n    %-8s ", role_names[role]);

        EACH (const Access, access, accesses)
            if (role_of(kernel, access) == role)
                add_once(names, access->place->text);
        print_list(title, names);
    }
}

static void report_method(const char *name, const char *why_not, const char *how)
{
    fprintf(stderr, "\n    %-8s %s%s", name, why_not ? "no: " : "", why_not ? why_not : how);
}

static void report_methods(const Kernel *kernel, const Pairs *pairs, const GPtrArray *live)
{
    g_autoptr(GPtrArray) functions = g_ptr_array_new(), scalar = g_ptr_array_new();

    EACH_POINTER (const Value, value, live)
        if (value->op == OP_CALL && value->scope && value->type != TYPE_F128)
            add_once(math_runs_on_lanes(value->function, value->type, value->demand) ? functions
                                                                                     : scalar,
                     value->function->name);
    print_list("\n    vector   ", functions);
    print_list("\n    libm     ", scalar);
    if (kernel->cheapened)
        fprintf(stderr, "\n    products in place of divisions and powers: %d", kernel->cheapened);
    report_method("packing", pairs->obstacle ? pairs->obstacle : pairs->why_only_listed,
                  "terms of one counter are computed once, into tables");
    report_method("symmetry", pairs->why_not_mutual,
                  "each pair once, when both loops cover the same data");
    report_method("culling", pairs->why_not_culled,
                  pairs->why_only_listed
                      ? "trips that do nothing are skipped, when nearly all do nothing"
                      : "tiles that add nothing are skipped, when most pairs add nothing");
}

void report_kernel(const Kernel *kernel, const Pairs *pairs, const KernelText *text, int level)
{
    if (level < 1)
        return;
    g_autoptr(GPtrArray) live = kernel_live_values(kernel), inner = g_ptr_array_new();

    EACH_POINTER (const Value, value, live)
        if (scope_depth(value->scope) > 0 && value->scope->counter)
            add_once(inner, value->scope->counter);
    fprintf(stderr, "%s:%u: parallel loop over %s", kernel->location.file, kernel->location.line,
            kernel->loop->counter);
    print_list(", inner loops over ", inner);
    if (kernel->runs_in_order)
        fputs("; sequential, since --goose-strict keeps the order of a sum over its iterations",
              stderr);
    else
        fprintf(stderr, "; vectors along the %s loop%s",
                text->lanes_are_trips ? "innermost" : "parallel",
                text->lanes_may_be_trips ? ", or the inner one if that fills them better" : "");
    if (level > 1) {
        report_roles(kernel);
        report_methods(kernel, pairs, live);
    }
    fputc('\n', stderr);
}

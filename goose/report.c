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

void report_kernel(const Kernel *kernel, const KernelText *text, int level)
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
    fprintf(stderr, "; vectors along the %s loop",
            text->lanes_are_trips ? "innermost" : "parallel");
    if (level > 1)
        report_roles(kernel);
    fputc('\n', stderr);
}

#include "goose/front/lowering.h"

void refuse(Lowering *l, CXCursor where, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *reason = graph_keep(l->graph, g_strdup_vprintf(format, arguments));

    va_end(arguments);
    (void)refuse_at(l->error, unit_location(l->unit, where), "%s", reason);
    longjmp(l->refused, 1);
}

void require_understood(Lowering *l, CXCursor code)
{
    if (!unit_check_understood(l->unit, code, l->error))
        longjmp(l->refused, 1);
}

CXCursor *children_of(Lowering *l, CXCursor cursor, unsigned *count)
{
    *count = cursor_children(NULL, 0, cursor);
    CXCursor *children = graph_allocate(l->graph, *count * sizeof *children);

    cursor_children(children, *count, cursor);
    return children;
}

static bool try_lowering(Lowering *l)
{
    if (setjmp(l->refused))
        return false;
    require_understood(l, l->marked);
    lower_parallel_loop(l);
    return true;
}

bool lower_marked_loop(Kernel *kernel, const Unit *unit, CXCursor loop, CXCursor function,
                       Precision precision, GError **error)
{
    g_autoptr(GArray) captured = g_array_new(FALSE, FALSE, sizeof(CXCursor));
    Lowering lowering = {.unit = unit,
                         .marked = loop,
                         .function = function,
                         .precision = precision,
                         .kernel = kernel,
                         .graph = &kernel->graph,
                         .captured = captured,
                         .unrolled_copies = 1,
                         .error = error};

    kernel->location = unit_location(unit, loop);
    return try_lowering(&lowering);
}

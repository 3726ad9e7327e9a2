#include "goose/front/lowering.h"

#include "goose/passes/passes.h"

void refuse(Lowering *l, CXCursor where, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *reason = graph_keep(l->graph, g_strdup_vprintf(format, arguments));

    va_end(arguments);
    refuse_at(l->error, unit_location(l->unit, where), "%s", reason);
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

void assume(Lowering *l, Value *condition)
{
    l->trail.assumption = build_binary(l->graph, OP_AND, l->trail.assumption, condition);
}

/* How a place is best accessed shows only once the loop has been lowered. */
static bool try_lowering(Lowering *l)
{
    if (setjmp(l->refused))
        return false;
    require_understood(l, l->marked->loop);
    do
        lower_parallel_loop(l);
    while (kernel_revise_plans(l->kernel));
    return true;
}

bool lower_marked_loop(Kernel *kernel, const Unit *unit, const MarkedLoop *marked, GError **error)
{
    g_autoptr(GArray) captured = g_array_new(FALSE, FALSE, sizeof(CXCursor));
    Lowering lowering = {.unit = unit,
                         .marked = marked,
                         .kernel = kernel,
                         .graph = &kernel->graph,
                         .captured = captured,
                         .unrolled_copies = 1,
                         .error = error};

    kernel->location = unit_location(unit, marked->loop);
    kernel->graph.statement = &kernel->location;
    return try_lowering(&lowering);
}

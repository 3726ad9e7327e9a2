/* Finds the condition without which a trip changes nothing, such as a cut-off. */
#include "goose/passes/passes.h"

#include "goose/ir/build.h"

enum { DEEPEST_CHOICE = 6 };

/* A mispredicted branch costs about this many cycles. */
constexpr double LEAST_SAVING = 10;

static Value *changes(Graph *graph, const Value *phi, Value *next, int depth)
{
    if (next == phi || depth == 0)
        return build_bool(graph, next != phi);
    if (next->op == OP_SELECT)
        return build_select(graph, next->args[0], changes(graph, phi, next->args[1], depth - 1),
                            changes(graph, phi, next->args[2], depth - 1));
    if (next->op == OP_OR && next->type == TYPE_BOOL &&
        (next->args[0] == phi || next->args[1] == phi))
        return next->args[next->args[0] == phi];
    return build_bool(graph, true);
}

static double cycles_in(const GPtrArray *values, const Loop *loop)
{
    Cost cost = {0};

    EACH_POINTER (const Value, value, values)
        if (value->scope == loop)
            cost_add(&cost, value);
    return cost.divider + cost.others;
}

Value *loop_change_condition(Kernel *kernel, const Loop *loop, const GPtrArray *phis)
{
    g_autoptr(GArray) uses = kernel_uses(kernel);
    Graph *graph = &kernel->graph;
    Value *busy = build_bool(graph, false);

    EACH (const Use, use, uses)
        if (use->scope == loop && use->written)
            busy = build_binary(graph, OP_OR, busy, use->mask);
    EACH_POINTER (const Value, phi, phis)
        if (phi->op == OP_PHI && phi->loop == loop && phi->type != TYPE_ORDER)
            busy =
                build_binary(graph, OP_OR, busy, changes(graph, phi, phi->args[1], DEEPEST_CHOICE));
    return busy;
}

Value *loop_busy_condition(Kernel *kernel, const Loop *loop)
{
    g_autoptr(GPtrArray) live = kernel_live_values(kernel), tested = g_ptr_array_new();
    Value *busy = loop_change_condition(kernel, loop, live);
    bool compares_reals = false;

    g_ptr_array_add(tested, busy);
    kernel_close_values(kernel, tested);
    EACH_POINTER (const Value, value, tested)
        compares_reals |= value->scope == loop &&
                          (value->op == OP_LESS || value->op == OP_LESS_EQUAL) &&
                          is_real(value->args[0]);
    return compares_reals && cycles_in(live, loop) - cycles_in(tested, loop) >= LEAST_SAVING ? busy
                                                                                             : NULL;
}

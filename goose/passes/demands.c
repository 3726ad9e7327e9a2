/* Passes demands back from the kernel's effects to the values that they depend on. */
#include "goose/passes/passes.h"

static bool raise_demand(Value *value, Demand demand)
{
    bool rises = value && value->demand < demand;

    if (rises)
        value->demand = demand;
    return rises;
}

/* No approximation turns a zero into anything else. */
static bool jumps(const Value *value)
{
    if (value->op == OP_EQUAL || value->op == OP_NOT_EQUAL)
        return !is_real_constant(value->args[1], 0);
    return has_trait(value, MATH_STEPS) || (value->op == OP_CONVERT && !is_real(value));
}

static Demand demand_on_arguments(const Value *value, GHashTable *sums)
{
    if (jumps(value))
        return DEMAND_EXACT;
    if (!is_real(value))
        return DEMAND_CLOSE;
    if (value->op == OP_EXIT && value->demand == DEMAND_CLOSE &&
        g_hash_table_contains(sums, value->args[0]))
        return DEMAND_LOOSE;
    return value->demand;
}

static GHashTable *find_sums(Kernel *kernel, const GPtrArray *live)
{
    g_autoptr(GHashTable) loops = g_hash_table_new(NULL, NULL);
    GHashTable *sums = g_hash_table_new(NULL, NULL);

    EACH_POINTER (const Value, value, live) {
        if (value->op != OP_PHI || !g_hash_table_add(loops, value->loop))
            continue;
        g_autoptr(GArray) carries = loop_carries(kernel, live, value->loop);

        for (guint c = 0; carries && c < carries->len; c++)
            if (g_array_index(carries, Carry, c).rule == SKEIN_SUM)
                g_hash_table_add(sums, (Value *)g_array_index(carries, Carry, c).phi);
    }
    return sums;
}

void kernel_find_demands(Kernel *kernel)
{
    g_autoptr(GPtrArray) live = kernel_live_values(kernel);
    g_autoptr(GHashTable) sums = find_sums(kernel, live);
    g_autoptr(GArray) uses = kernel_uses(kernel);

    EACH_POINTER (Value, value, live)
        value->demand = kernel->graph.is_strict ? DEMAND_EXACT : DEMAND_LOOSE;
    EACH (const Use, use, uses)
        if (use->place->mode != ACCESS_SUMMED)
            raise_demand(use->written, DEMAND_CLOSE);
    /* The last value of a sum's temporary is no reason to slow the sum down. */
    EACH (const Shared, result, kernel->results)
        if (result->rule != SKEIN_SUM &&
            (result->rule != SKEIN_LAST || g_hash_table_size(sums) == 0))
            raise_demand(result->value, DEMAND_CLOSE);
    for (bool rose = true; rose;) {
        rose = false;
        for (guint v = live->len; v-- > 0;) {
            const Value *value = live->pdata[v];

            for (int a = 0; a < MAX_ARGUMENTS && value->type != TYPE_ORDER; a++)
                rose |= raise_demand(value->args[a], demand_on_arguments(value, sums));
        }
    }
}

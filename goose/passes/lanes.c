/* Chooses what the lanes of a vector hold: iterations of the parallel loop, or trips of the
 * innermost ones. The better is that whose accesses lie side by side or are the same in all lanes.
 */
#include "goose/passes/passes.h"

enum { ADJACENT_COST = 1, SCATTERED_COST = 6 };

static int access_cost(const Use *use, const Value *stride, bool indexed)
{
    if (!stride && !indexed)
        return use->written ? SCATTERED_COST : 0;
    bool adjacent = !indexed && is_integer_constant(stride, use->place->storage.size);

    return (adjacent ? ADJACENT_COST : SCATTERED_COST) * (use->written ? 2 : 1);
}

/* What the loop saves in each trip by taking the lanes. */
static int saving(const GArray *uses, const Loop *loop)
{
    /* Lanes of the parallel loop would wait for the longest among them. */
    int saved = loop->trips->varying ? SCATTERED_COST : 0;

    EACH (const Use, use, uses) {
        const Place *place = use->place;
        const Value *index = place->index;

        if (use->scope == loop)
            saved += access_cost(use, place->stride[0], index && index->varying) -
                     access_cost(use, place->stride[loop->depth], index && index->scope == loop);
    }
    return saved;
}

static bool is_innermost(const GPtrArray *live, const Loop *loop)
{
    EACH_POINTER (const Value, value, live)
        if (value->scope && value->scope->parent == loop)
            return false;
    return true;
}

GArray *kernel_inner_carries(Kernel *kernel)
{
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(Carry));
    g_autoptr(GPtrArray) live = kernel_live_values(kernel), loops = g_ptr_array_new();

    EACH_POINTER (const Value, value, live)
        if (value->op == OP_PHI && !g_ptr_array_find(loops, value->loop, NULL) &&
            is_innermost(live, value->loop))
            g_ptr_array_add(loops, value->loop);
    EACH_POINTER (Loop, loop, loops) {
        g_autoptr(GArray) carries = loop_carries(kernel, live, loop);

        if (!carries)
            return NULL;
        g_array_append_vals(all, carries->data, carries->len);
        loop->is_innermost = true;
        loop->busy = loop_busy_condition(kernel, loop);
    }
    return loops->len > 0 ? g_steal_pointer(&all) : NULL;
}

bool kernel_prefers_inner_lanes(const Kernel *kernel)
{
    g_autoptr(GArray) uses = kernel_uses(kernel);
    g_autoptr(GPtrArray) live = kernel_live_values(kernel);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    int saved = 0;

    EACH_POINTER (const Value, value, live)
        if (value->op == OP_PHI && value->loop->is_innermost && g_hash_table_add(seen, value->loop))
            saved += saving(uses, value->loop);
    return saved > 0;
}

Loop *kernel_only_inner_loop(const Kernel *kernel)
{
    g_autoptr(GPtrArray) live = kernel_live_values(kernel);
    Loop *loop = NULL;

    EACH_POINTER (const Value, value, live) {
        if (scope_depth(value->scope) < 1)
            continue;
        if (value->scope->depth > 1 || (loop && loop != value->scope))
            return NULL;
        loop = value->scope;
    }
    return loop;
}

Loop *kernel_even_inner_loop(const Kernel *kernel)
{
    Loop *loop = kernel_only_inner_loop(kernel);

    return loop && loop->trips && !loop->trips->scope && !loop->running ? loop : NULL;
}

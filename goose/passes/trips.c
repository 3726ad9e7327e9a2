/* Whether the trips of an inner loop can be made apart from each other. */
#include "goose/passes/passes.h"

static bool is_phi_of(const Value *value, const Loop *loop)
{
    return value->op == OP_PHI && value->loop == loop && value->type != TYPE_ORDER;
}

static bool add_carry(GArray *carries, Kernel *kernel, const GPtrArray *inside, const GArray *uses,
                      const Value *phi)
{
    g_auto(Chain) chain = {0};

    chain_init(&chain, kernel, inside, phi);

    int rule = chain_rule(&chain, phi->args[1]);

    /* A flag that every trip sets. */
    if (phi->type == TYPE_BOOL && is_true(phi->args[1]) && rule == SKEIN_LAST)
        rule = SKEIN_OR;
    EACH_POINTER (const Value, value, inside)
        if ((is_phi_of(value, phi->loop) && value != phi && chain_has(&chain, value)) ||
            (touches_memory(value) && chain_has(&chain, value->args[0])))
            return false;
    if (rule == NO_RULE || chain_escape(&chain, uses, NULL))
        return false;
    APPEND(carries, Carry, phi, rule, fold_identity(&kernel->graph, rule, phi->type),
           rule == SKEIN_LAST ? chain_assigned(&chain, &kernel->graph, phi->args[1]) : NULL);
    return true;
}

/* Trips that read and write one place must not come to the same element. */
static bool reaches_own_elements(const Use *use, const GArray *uses)
{
    const Place *place = use->place;
    const Value *stride = place->stride[use->scope->depth];

    if (place->mode == ACCESS_ORDERED)
        return false;
    if (!use->written || place->mode == ACCESS_SUMMED ||
        (stride && stride->op == OP_CONSTANT &&
         !(place->index && place->index->scope == use->scope)))
        return true;
    EACH (const Use, other, uses)
        if (other->place == place && !other->written)
            return false;
    return true;
}

static bool is_inside(Loop *scope, const Loop *loop)
{
    return scope_depth(scope) >= loop->depth && loop_at_depth(scope, loop->depth) == loop;
}

GArray *loop_carries(Kernel *kernel, const GPtrArray *live, const Loop *loop)
{
    g_autoptr(GArray) carries = g_array_new(FALSE, FALSE, sizeof(Carry));
    g_autoptr(GPtrArray) inside = g_ptr_array_new();
    g_autoptr(GArray) uses = kernel_uses(kernel);

    if (!loop->trips || loop->breaks || kernel->graph.is_strict)
        return NULL;
    EACH (const Use, use, uses)
        if (is_inside(use->scope, loop) && !reaches_own_elements(use, uses))
            return NULL;
    EACH_POINTER (Value, value, live)
        if (is_inside(value->scope, loop))
            g_ptr_array_add(inside, value);
    EACH_POINTER (const Value, value, inside)
        if (is_phi_of(value, loop) && !add_carry(carries, kernel, inside, uses, value))
            return NULL;
    return g_steal_pointer(&carries);
}

GArray *kernel_sliceable_sums(Kernel *kernel)
{
    g_autoptr(GPtrArray) live = kernel_live_values(kernel);
    const Loop *loop = NULL;
    bool possible = kernel->order->op == OP_BEGIN;

    EACH_POINTER (const Value, value, live) {
        if (scope_depth(value->scope) == 1) {
            possible &= !loop || loop == value->scope;
            loop = value->scope;
        }
    }
    possible = possible && loop && !loop->running && !loop->trips->scope;

    g_autoptr(GArray) carries = possible ? loop_carries(kernel, live, loop) : NULL;

    for (guint c = 0; carries && c < carries->len; c++) {
        int rule = g_array_index(carries, Carry, c).rule;

        possible &= rule == SKEIN_SUM || rule == SKEIN_OR;
    }
    return possible && carries ? g_steal_pointer(&carries)
                               : g_array_new(FALSE, FALSE, sizeof(Carry));
}

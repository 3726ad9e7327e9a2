/* A place is cached in a variable as long as nothing else in the iteration may reach its element.
 * Places that may meet are first tried as sums, and otherwise keep their order. */
#include "goose/passes/passes.h"

#include "goose/ir/address.h"

static bool is_planned(const Kernel *kernel, const Place *place)
{
    EACH (const Plan, plan, kernel->plans)
        if (places_may_meet(plan->pattern, place))
            return true;
    return false;
}

/* The accesses that a chain of written places leads to from the first. */
static GPtrArray *neighbours_of(const Access *first, const GArray *accesses)
{
    GPtrArray *group = g_ptr_array_new();

    g_ptr_array_add(group, (Access *)first);
    for (guint m = 0; m < group->len; m++) {
        const Access *member = group->pdata[m];

        EACH (Access, other, accesses)
            if (member->written && places_may_meet(member->place, other->place) &&
                !g_ptr_array_find(group, other, NULL))
                g_ptr_array_add(group, other);
    }
    return group;
}

static bool moves_within_iteration(const Place *place)
{
    return place->index || scope_depth(place->scope) > 0;
}

/* Whether one iteration of a parallel loop is likely to reach an element through both. It cannot if
 * they move in step, or if the other is the same for all iterations. */
static bool may_coincide(const Place *written, const Place *other)
{
    if (moves_within_iteration(written))
        return true;
    if (!written->scope || !place_varies(other))
        return false;
    return moves_within_iteration(other) || written->stride[0] != other->stride[0] ||
           (written->base != other->base &&
            !is_integer_constant(written->stride[0], written->storage.size));
}

/* True if that changes how the group is lowered. */
static bool plan_group(Kernel *kernel, const GPtrArray *group)
{
    AccessMode fallback = ACCESS_CACHED;
    bool may_be_sums = true;

    if (group->len == 1 && !moves_within_iteration(((const Access *)group->pdata[0])->place))
        return false;
    EACH_POINTER (const Access, member, group) {
        may_be_sums &= member->written && (member->read || member->place->mode == ACCESS_SHARED) &&
                       member->place->storage.size >= 4;
        EACH_POINTER (const Access, other, group)
            if (member->written && other != member && may_coincide(member->place, other->place))
                fallback = ACCESS_ORDERED;
    }
    AccessMode mode = may_be_sums ? ACCESS_SUMMED : fallback;

    EACH_POINTER (const Access, member, group)
        if (member->written)
            APPEND(kernel->plans, Plan, member->place, mode, fallback);
    return mode != ACCESS_CACHED;
}

static bool is_only_summed(const Kernel *kernel, const GPtrArray *live, const GArray *uses,
                           const Value *carried)
{
    g_auto(Chain) chain = {0};

    chain_init(&chain, kernel, live, carried);
    EACH (const Shared, result, kernel->results)
        if (chain_has(&chain, result->value))
            return false;
    EACH (const Use, use, uses)
        if (use->place == carried->place && !chain_has(&chain, use->written))
            return false;
    return chain_obeys(&chain, SKEIN_SUM) && !chain_escape(&chain, uses, carried->place);
}

static bool give_up_sums(const Kernel *kernel, const Place *place)
{
    bool changed = false;

    EACH (Plan, plan, kernel->plans) {
        if (plan->mode == ACCESS_SUMMED && plan->pattern->lineage == place->lineage) {
            plan->mode = plan->fallback;
            changed = true;
        }
    }
    return changed;
}

static bool check_sums(const Kernel *kernel)
{
    g_autoptr(GPtrArray) live = kernel_live_values(kernel);
    g_autoptr(GArray) uses = kernel_uses(kernel);
    g_autoptr(GHashTable) sums = g_hash_table_new(NULL, NULL);
    bool changed = false;

    EACH_POINTER (const Value, value, live) {
        if (value->op != OP_CARRIED || value->place->mode != ACCESS_SUMMED)
            continue;
        if (is_only_summed(kernel, live, uses, value))
            g_hash_table_add(sums, value->place);
        else
            changed |= give_up_sums(kernel, value->place);
    }
    EACH (const Use, use, uses)
        if (use->place->mode == ACCESS_SUMMED && !g_hash_table_contains(sums, use->place))
            changed |= give_up_sums(kernel, use->place);
    return changed;
}

bool kernel_revise_plans(Kernel *kernel)
{
    kernel_list_results(kernel);
    if (check_sums(kernel))
        return true;

    g_autoptr(GArray) accesses = kernel_accesses(kernel);
    bool changed = false;

    EACH (const Access, access, accesses) {
        if (access->written && !is_planned(kernel, access->place)) {
            g_autoptr(GPtrArray) group = neighbours_of(access, accesses);

            changed |= plan_group(kernel, group);
        }
    }
    return changed;
}

#include "goose/passes/passes.h"

#include "goose/ir/build.h"
#include "goose/passes/chain.h"

/* Whether anything but the variable's own next value depends on the chain. */
static bool escapes(const Chain *chain, const Kernel *kernel)
{
    for (guint s = 0; s < kernel->stores->len; s++) {
        const Store *store = &g_array_index(kernel->stores, Store, s);

        if (chain_has(chain, store->value) || chain_has(chain, store->mask))
            return true;
    }
    for (guint r = 0; r < kernel->results->len; r++) {
        const Shared *result = &g_array_index(kernel->results, Shared, r);

        if (result->carried != chain->start && chain_has(chain, result->value))
            return true;
    }
    return false;
}

/* The condition under which `value` is not the carried one. */
static Value *build_assigned(Graph *graph, Value **by_id, const Chain *chain, Value *value)
{
    if (!chain_has(chain, value))
        return build_bool(graph, true);
    Value **known = &by_id[value->id];

    if (*known)
        return *known;
    if (value->op == OP_PHI) {
        *known = build_phi(graph, value->loop, build_assigned(graph, by_id, chain, value->args[0]));
        (*known)->args[1] = build_assigned(graph, by_id, chain, value->args[1]);
    } else if (value->op == OP_EXIT) {
        *known = build_exit(graph, build_assigned(graph, by_id, chain, value->args[0]));
    } else if (value->op == OP_SELECT) {
        *known =
            build_select(graph, value->args[0], build_assigned(graph, by_id, chain, value->args[1]),
                         build_assigned(graph, by_id, chain, value->args[2]));
    } else {
        *known = build_bool(graph, false);
    }
    return *known;
}

/* `result` is the variable's entry among the results, if it has one. */
static bool classify(Kernel *kernel, const GPtrArray *live, const Shared *variable, Shared *result,
                     GError **error)
{
    g_autofree Value **assigned = g_new0(Value *, kernel->graph.value_count);
    g_auto(Chain) chain = {0};
    const char *name = variable->place->text;

    chain_init(&chain, kernel, live, variable->carried);
    if (escapes(&chain, kernel))
        return refuse_at(error, variable->place->location,
                         "an iteration may read the value of '%s' that an earlier one left, so "
                         "they cannot run in parallel; assign it on every path before it is read",
                         name);
    if (!result)
        return true;
    if (chain_only_passes_on(&chain)) {
        result->combine = SKEIN_LAST;
        result->assigned = build_assigned(&kernel->graph, assigned, &chain, result->value);
    } else if (chain_has(&chain, result->value) && chain_is_sum(&chain)) {
        result->combine = SKEIN_SUM;
    } else {
        return refuse_at(error, variable->place->location,
                         "'%s' is carried from one iteration to the next, and only sums "
                         "('%s += ...') can be combined across iterations",
                         name, name);
    }
    return true;
}

static bool outlives_loop(const Kernel *kernel, const Shared *variable)
{
    const Capture *capture = kernel_capture_of(kernel, variable->place);

    return !capture || capture->used_outside;
}

bool kernel_find_results(Kernel *kernel, GError **error)
{
    for (guint s = 0; s < kernel->shared->len; s++)
        if (outlives_loop(kernel, &g_array_index(kernel->shared, Shared, s)))
            g_array_append_val(kernel->results, g_array_index(kernel->shared, Shared, s));

    g_autoptr(GPtrArray) live = kernel_live_values(kernel);

    for (guint s = 0, r = 0; s < kernel->shared->len; s++) {
        const Shared *variable = &g_array_index(kernel->shared, Shared, s);
        Shared *result =
            outlives_loop(kernel, variable) ? &g_array_index(kernel->results, Shared, r++) : NULL;

        if (!classify(kernel, live, variable, result, error))
            return false;
    }
    return true;
}

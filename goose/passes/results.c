#include "goose/passes/passes.h"

#include "goose/ir/build.h"

void kernel_list_results(Kernel *kernel)
{
    g_array_set_size(kernel->results, 0);
    EACH (const Shared, variable, kernel->shared) {
        const Capture *capture = kernel_capture_of(kernel, variable->place);

        if (!capture || capture->used_outside)
            g_array_append_val(kernel->results, *variable);
    }
    for (guint known = G_MAXUINT; known != kernel->results->len;) {
        g_autoptr(GPtrArray) live = kernel_live_values(kernel);

        known = kernel->results->len;
        EACH (const Shared, variable, kernel->shared)
            if (!kernel_result_of(kernel, variable->carried) &&
                g_ptr_array_find(live, variable->carried, NULL))
                g_array_append_val(kernel->results, *variable);
    }
}

static bool steers_other_result(const Kernel *kernel, const Chain *chain)
{
    EACH (const Shared, result, kernel->results)
        if (result->carried != chain->start && chain_has(chain, result->value))
            return true;
    return false;
}

static bool refuse_carried(const Shared *result, bool escapes, GError **error)
{
    const char *name = result->place->text;

    if (escapes)
        return refuse_at(error, result->place->location,
                         "an iteration may read the value of '%s' that an earlier one left, so "
                         "they cannot run in parallel; assign it on every path before it is read",
                         name);
    return refuse_at(error, result->place->location,
                     "'%s' is carried from one iteration to the next, and only a sum, a product, "
                     "'&', '|', '^', a minimum or a maximum can be combined across iterations",
                     name);
}

static bool classify(Kernel *kernel, const GPtrArray *live, const GArray *uses, Shared *result,
                     GError **error)
{
    Graph *graph = &kernel->graph;
    g_auto(Chain) chain = {0};

    chain_init(&chain, kernel, live, result->carried);

    int rule = chain_rule(&chain, result->value);
    bool steers = steers_other_result(kernel, &chain);

    if (chain_escape(&chain, uses, NULL) || (steers && rule != NO_RULE))
        return refuse_carried(result, true, error);
    if (rule == NO_RULE)
        return kernel_find_extremum(kernel, result, &chain) ||
               refuse_carried(result, steers, error);
    if (!result->key) {
        result->rule = rule;
        result->identity = fold_identity(graph, rule, result->value->type);
        result->assigned = rule == SKEIN_LAST ? chain_assigned(&chain, graph, result->value)
                                              : build_bool(graph, true);
    }
    return true;
}

bool kernel_find_results(Kernel *kernel, GError **error)
{
    g_autoptr(GPtrArray) live = kernel_live_values(kernel);
    g_autoptr(GArray) uses = kernel_uses(kernel);

    EACH (Shared, result, kernel->results)
        if (!classify(kernel, live, uses, result, error))
            return false;
    return true;
}

void kernel_keep_strict_order(Kernel *kernel)
{
    g_autoptr(GArray) uses = kernel_uses(kernel);

    if (!kernel->graph.is_strict)
        return;
    EACH (const Shared, result, kernel->results)
        kernel->runs_in_order |=
            is_real(result->value) && (result->rule == SKEIN_SUM || result->rule == SKEIN_PRODUCT);
    EACH (const Use, use, uses)
        kernel->runs_in_order |=
            use->written && is_real(use->written) && use->place->mode == ACCESS_SUMMED;
    if (kernel->runs_in_order)
        kernel->assumption = build_bool(&kernel->graph, false);
}

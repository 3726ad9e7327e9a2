/* Follows each carried value through the graph. The values that depend on it are its chain. In a
 * sum the chain only has things added to it; in a last value it is only passed on or dropped. */
#include "goose/passes/passes.h"

#include "goose/ir/build.h"

typedef struct {
    Graph *graph;
    const GPtrArray *live;
    bool *member;     /* by id */
    Value **assigned; /* by id, for members */
} Chain;

static bool in_chain(const Chain *chain, const Value *value)
{
    return value && chain->member[value->id];
}

static void find_members(const Chain *chain, const Value *carried)
{
    chain->member[carried->id] = true;
    for (bool grew = true; grew;) {
        grew = false;
        for (guint v = chain->live->len; v-- > 0;) {
            const Value *value = chain->live->pdata[v];

            for (int a = 0; a < MAX_ARGUMENTS && !in_chain(chain, value); a++)
                if (in_chain(chain, value->args[a]))
                    grew = chain->member[value->id] = true;
        }
    }
}

static bool continues_sum(const Chain *chain, const Value *value)
{
    bool first = in_chain(chain, value->args[0]), second = in_chain(chain, value->args[1]);

    switch (value->op) {
    case OP_CARRIED:
    case OP_EXIT: return true;
    case OP_ADD: return first != second;
    case OP_SUBTRACT: return !second;
    case OP_SELECT: return !first && second && in_chain(chain, value->args[2]);
    case OP_PHI: return first && second;
    /* float += double, or int += long. */
    case OP_CONVERT:
        return type_facts[value->type].is_real == type_facts[value->args[0]->type].is_real;
    default: return false;
    }
}

static bool passes_on(const Chain *chain, const Value *value)
{
    return value->op == OP_CARRIED || value->op == OP_PHI || value->op == OP_EXIT ||
           (value->op == OP_SELECT && !in_chain(chain, value->args[0]));
}

static bool all_members(const Chain *chain, bool (*allowed)(const Chain *, const Value *),
                        const Value *carried)
{
    for (guint v = 0; v < chain->live->len; v++) {
        const Value *value = chain->live->pdata[v];

        if (in_chain(chain, value) &&
            (!allowed(chain, value) ||
             type_facts[value->type].size < type_facts[carried->type].size))
            return false;
    }
    return true;
}

/* Whether anything but the variable's own next value depends on the chain. */
static bool escapes(const Chain *chain, const Kernel *kernel, const Value *carried)
{
    for (guint s = 0; s < kernel->stores->len; s++) {
        const Store *store = &g_array_index(kernel->stores, Store, s);

        if (in_chain(chain, store->value) || in_chain(chain, store->mask))
            return true;
    }
    for (guint r = 0; r < kernel->results->len; r++) {
        const Shared *result = &g_array_index(kernel->results, Shared, r);

        if (result->carried != carried && in_chain(chain, result->value))
            return true;
    }
    return false;
}

/* The condition under which `value` is not the carried one. */
static Value *build_assigned(const Chain *chain, Value *value)
{
    if (!in_chain(chain, value))
        return build_bool(chain->graph, true);
    Value **known = &chain->assigned[value->id];

    if (*known)
        return *known;
    if (value->op == OP_PHI) {
        *known = build_phi(chain->graph, value->loop, build_assigned(chain, value->args[0]));
        (*known)->args[1] = build_assigned(chain, value->args[1]);
    } else if (value->op == OP_EXIT) {
        *known = build_exit(chain->graph, build_assigned(chain, value->args[0]));
    } else if (value->op == OP_SELECT) {
        *known = build_select(chain->graph, value->args[0], build_assigned(chain, value->args[1]),
                              build_assigned(chain, value->args[2]));
    } else {
        *known = build_bool(chain->graph, false);
    }
    return *known;
}

/* `result` is the variable's entry among the results, if it has one. */
static bool classify(Kernel *kernel, const GPtrArray *live, const Shared *variable, Shared *result,
                     GError **error)
{
    g_autofree bool *member = g_new0(bool, kernel->graph.value_count);
    g_autofree Value **assigned = g_new0(Value *, kernel->graph.value_count);
    Chain chain = {&kernel->graph, live, member, assigned};
    const char *name = variable->place->text;

    find_members(&chain, variable->carried);
    if (escapes(&chain, kernel, variable->carried))
        return refuse_at(error, variable->place->location,
                         "an iteration may read the value of '%s' that an earlier one left, so "
                         "they cannot run in parallel; assign it on every path before it is read",
                         name);
    if (!result)
        return true;
    if (all_members(&chain, passes_on, variable->carried)) {
        result->combine = SKEIN_LAST;
        result->assigned = build_assigned(&chain, result->value);
    } else if (in_chain(&chain, result->value) &&
               all_members(&chain, continues_sum, variable->carried)) {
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

/* Finds the test that a pair must pass for its trip to do anything, and restates it over all the
 * sources that any iteration reaches. Parts that cannot be restated are dropped, so it may pass
 * more pairs than the loop's own test does. */
#include "goose/passes/pairs.h"

#include "goose/ir/build.h"
#include "goose/ir/logic.h"

typedef struct {
    Pairs *pairs;
    Graph *graph;
    GHashTable *restated, *widened; /* NULL for a value that cannot be */
} Restater;

static Value *restate(const Restater *r, Value *value);

/* libskein makes sure that some iteration reaches each source, so those guards are not needed. */
static Value *restate_guard(const Restater *r, Value *mask)
{
    if (mask->op != OP_AND)
        return mask->scope && condition_implies(r->pairs->listed_loop->mask, mask)
                   ? build_bool(r->graph, true)
                   : restate(r, mask);
    Value *a = restate_guard(r, mask->args[0]), *b = restate_guard(r, mask->args[1]);

    return a && b ? build_binary(r->graph, OP_AND, a, b) : NULL;
}

static Value *restate_load(const Restater *r, const Value *load)
{
    Place place = *load->place;
    Value *mask = restate_guard(r, load->args[0]);

    if (!mask || place.scope != r->pairs->listed_loop ||
        place.stride[0] != (r->pairs->is_skewed ? place.stride[1] : NULL) ||
        (place.index && !(place.index = restate(r, place.index))))
        return NULL;
    /* A table may have no entry for a pair that the loop does not make. */
    if (place.index && place.index->varying)
        return NULL;
    place.stride[0] = NULL;
    place.scope = r->pairs->loop;
    return graph_value(r->graph, (Value){.op = OP_LOAD,
                                         .type = load->type,
                                         .args = {mask},
                                         .place = graph_place(r->graph, place)});
}

static Value *restate_operation(const Restater *r, Value *value)
{
    Value *args[MAX_ARGUMENTS] = {NULL};

    if (value->op == OP_WITHIN)
        return build_bool(r->graph, true);
    if (value->op == OP_LOAD)
        return restate_load(r, value);
    if (value->op < OP_CONVERT)
        return NULL;
    for (int a = 0; a < MAX_ARGUMENTS && value->args[a]; a++)
        if (!(args[a] = restate(r, value->args[a])))
            return NULL;
    return build_like(r->graph, value, args);
}

static Value *restate(const Restater *r, Value *value)
{
    if (value->scope != r->pairs->listed_loop)
        return value;
    if (!g_hash_table_contains(r->restated, value))
        g_hash_table_insert(r->restated, value, restate_operation(r, value));
    return g_hash_table_lookup(r->restated, value);
}

/* A condition that holds wherever this one does, or fails, if it is not `wanted`. */
static Value *widen(const Restater *r, Value *condition, bool wanted)
{
    void *key = (char *)condition + wanted;
    Value *wide = g_hash_table_lookup(r->widened, key);

    if (wide)
        return wide;
    if (condition->op == OP_NOT)
        wide = widen(r, condition->args[0], !wanted);
    else if (condition->op == OP_AND || condition->op == OP_OR)
        wide = build_binary(r->graph, (condition->op == OP_AND) == wanted ? OP_AND : OP_OR,
                            widen(r, condition->args[0], wanted),
                            widen(r, condition->args[1], wanted));
    else if (op_facts[condition->op].compares && is_real(condition->args[0]) &&
             (wide = restate(r, condition)))
        wide = wanted ? wide : build_not(r->graph, wide);
    else
        wide = build_bool(r->graph, true);
    g_hash_table_insert(r->widened, key, wide);
    return wide;
}

/* The phis whose changes matter in every iteration. */
static GPtrArray *lasting_phis(const Kernel *kernel, const GPtrArray *live)
{
    GPtrArray *phis = g_ptr_array_new();

    EACH_POINTER (Value, value, live)
        if (value->op == OP_PHI && !is_only_a_last_value(kernel, live, value))
            g_ptr_array_add(phis, value);
    return phis;
}

static bool needs_order(Kernel *kernel, const Loop *loop, const GPtrArray *live, GPtrArray *phis)
{
    g_autoptr(GArray) carries = loop_carries(kernel, live, loop), uses = kernel_uses(kernel);

    EACH (const Use, use, uses)
        if (use->scope == loop && use->written && use->place->mode != ACCESS_SUMMED)
            return true;
    for (guint c = 0; carries && c < carries->len; c++) {
        const Carry *carry = &g_array_index(carries, Carry, c);

        if (carry->rule == SKEIN_LAST && g_ptr_array_find(phis, carry->phi, NULL))
            return true;
    }
    return !carries;
}

static bool is_known_beforehand(const Kernel *kernel, Value *value)
{
    return !value->scope || is_term(kernel, value);
}

static const char *find_obstacle(const Kernel *kernel, const Loop *loop, const GPtrArray *live)
{
    if (!loop || !loop->trips || loop->breaks)
        return "it needs one inner loop, whose trips can be counted";
    if (!is_known_beforehand(kernel, loop->mask) || !is_known_beforehand(kernel, loop->trips))
        return "the inner loop's trips depend on what the loop writes";
    EACH_POINTER (const Value, value, live)
        if (value->type == TYPE_F128)
            return "the precision is quadruple";
    EACH (const Shared, result, kernel->results)
        if (result->key)
            return "a minimum or maximum over all iterations needs them in order";
    return kernel->graph.is_strict ? "--goose-strict keeps the order of sums" : NULL;
}

const char *pairs_find_test(Pairs *pairs, Kernel *kernel)
{
    g_autoptr(GPtrArray) live = kernel_live_values(kernel);
    g_autoptr(GHashTable) restated = g_hash_table_new(NULL, NULL),
                          widened = g_hash_table_new(NULL, NULL);
    Graph *graph = &kernel->graph;
    const Loop *loop = kernel_only_inner_loop(kernel);
    const char *obstacle = find_obstacle(kernel, loop, live);

    if (obstacle)
        return obstacle;
    g_autoptr(GPtrArray) phis = lasting_phis(kernel, live);

    pairs->listed_loop = loop;
    pairs->keeps_last_values = true;
    pairs->needs_order = needs_order(kernel, loop, live, phis);
    pairs->loop = graph_allocate(graph, sizeof *loop);
    *pairs->loop = (Loop){
        .parent = kernel->loop, .depth = 1, .mask = build_bool(graph, true), .is_innermost = true};
    EACH_POINTER (const Value, value, live)
        pairs->is_skewed |= value->op == OP_LOAD && value->place->stride[1] &&
                            value->place->stride[1] == value->place->stride[0];

    Value *test = widen(&(Restater){pairs, graph, restated, widened},
                        loop_change_condition(kernel, loop, phis), true);

    g_ptr_array_add(pairs->increments, build_convert(graph, TYPE_I32, test));
    return depends_on_both(test) ? NULL : "no test on both counters' data keeps a trip idle";
}

/* Plans the inspector, which computes the addresses of a loop's irregular accesses and as little
 * else as it can. It may report more than the loop touches, so it drops conditions that are dear to
 * compute and unlikely to keep an address in bounds. */
#include "goose/passes/passes.h"

#include "goose/ir/build.h"

typedef enum { KNOWN = 1, FROM_REALS = 2, FROM_INNER_LOOP = 4, FROM_OWN_WRITES = 8 } Trait;

typedef struct {
    Graph *graph;
    guint8 *traits; /* by id */
} Planner;

/* A phi that is reached from itself adds nothing. */
static int traits_of(const Planner *planner, const Value *value)
{
    if (!value || !value->scope)
        return 0;
    guint8 *traits = &planner->traits[value->id];

    if (!*traits) {
        *traits = KNOWN | (is_real(value) ? FROM_REALS : 0) |
                  (value->op == OP_EXIT ? FROM_INNER_LOOP : 0) |
                  (value->op == OP_READ ? FROM_OWN_WRITES : 0);
        if (touches_memory(value))
            *traits |= traits_of(planner, value->place->index);
        for (int a = 0; a < MAX_ARGUMENTS && !touches_memory(value); a++)
            *traits |= traits_of(planner, value->args[a]);
    }
    return *traits & ~KNOWN;
}

static Value *cheap_part(const Planner *planner, Value *mask, const Touch *touch)
{
    if (mask->op == OP_AND)
        return build_binary(planner->graph, OP_AND, cheap_part(planner, mask->args[0], touch),
                            cheap_part(planner, mask->args[1], touch));
    int dear = traits_of(planner, mask) & ~traits_of(planner, touch->place->index);

    if (scope_depth(mask->scope) <= 0)
        dear &= ~FROM_REALS;
    return dear || scope_depth(mask->scope) > touch->scope->depth ? build_bool(planner->graph, true)
                                                                  : mask;
}

/* Where an index was not loaded, it is not used. */
static Value *index_mask(Graph *graph, Value *index)
{
    if (index && index->op == OP_LOAD)
        return index->args[0];
    if (!index || !index->scope ||
        (index->op != OP_CONVERT && index->op != OP_ADD && index->op != OP_MULTIPLY))
        return build_bool(graph, true);
    return build_binary(graph, OP_AND, index_mask(graph, index->args[0]),
                        is_real(index->args[0]) ? build_bool(graph, true)
                                                : index_mask(graph, index->args[1]));
}

static void add_touch(Inspection *inspection, const Planner *planner, const Use *use)
{
    Graph *graph = planner->graph;
    Place *place = use->place;
    Loop *own = place->scope;
    bool is_run = own->depth > 0 && own->trips && !(place->index && place->index->scope == own);
    Touch touch = {place, NULL, is_run ? own->parent : own, is_run};

    touch.mask = build_binary(graph, OP_AND, cheap_part(planner, use->mask, &touch),
                              index_mask(graph, place->index));
    if (is_run)
        touch.mask =
            build_binary(graph, OP_AND, touch.mask, build_convert(graph, TYPE_BOOL, own->trips));
    EACH (const Touch, known, inspection->touches)
        if (known->place == place && known->mask == touch.mask)
            return;
    g_array_append_val(inspection->touches, touch);
}

static void add_loop(GPtrArray *values, const Loop *loop)
{
    for (; loop; loop = loop->parent) {
        g_ptr_array_add(values, loop->trips);
        g_ptr_array_add(values, loop->running);
        g_ptr_array_add(values, loop->mask);
    }
}

static void add_address(GPtrArray *values, const Place *place, Value *mask, const Loop *scope)
{
    g_ptr_array_add(values, mask);
    g_ptr_array_add(values, place->index);
    add_loop(values, scope);
}

static void find_steering(const Inspection *inspection, const Kernel *kernel)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new();

    EACH_POINTER (const Value, value, inspection->live) {
        if (value->op == OP_LOAD && !place_is_regular(value->place))
            add_address(values, value->place, value->args[0], value->scope);
        if (value->scope && !value->scope->trips)
            add_loop(values, value->scope);
    }
    kernel_close_values(kernel, values);
    EACH_POINTER (const Value, value, values)
        if (value->op == OP_LOAD)
            g_hash_table_add(inspection->steering, value->place);
}

static int loads_first(const void *a, const void *b)
{
    return !((const Use *)a)->node - !((const Use *)b)->node;
}

bool inspection_init(Inspection *inspection, Kernel *kernel, GError **error)
{
    g_autoptr(GArray) uses = kernel_uses(kernel);
    g_autofree guint8 *traits = g_new0(guint8, kernel->graph.value_count);

    *inspection = (Inspection){g_array_new(FALSE, FALSE, sizeof(Touch)), g_ptr_array_new(),
                               g_hash_table_new(NULL, NULL)};
    g_array_sort(uses, loads_first);
    EACH (const Use, use, uses)
        if (!place_is_regular(use->place))
            add_touch(inspection, &(Planner){&kernel->graph, traits}, use);
    EACH (const Touch, touch, inspection->touches)
        add_address(inspection->live, touch->place, touch->mask, touch->scope);
    kernel_close_values(kernel, inspection->live);
    EACH_POINTER (const Value, value, inspection->live)
        if (value->op == OP_READ)
            return refuse_at(error, value->place->location,
                             "which elements the loop uses depends on '%s', and the loop also "
                             "writes that array, so they cannot be checked beforehand; read from a "
                             "copy of it",
                             value->place->text);
    find_steering(inspection, kernel);
    return true;
}

void inspection_clear(Inspection *inspection)
{
    g_array_unref(inspection->touches);
    g_ptr_array_unref(inspection->live);
    g_hash_table_unref(inspection->steering);
}

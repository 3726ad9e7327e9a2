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

/* Whether the mask leaves out no index of a run for being invalid. */
static bool uses_every_index(const Value *mask, const Value *index)
{
    if (mask->op == OP_AND)
        return uses_every_index(mask->args[0], index) && uses_every_index(mask->args[1], index);
    if (scope_depth(mask->scope) < index->scope->depth || mask->op == OP_WITHIN)
        return true;
    if (mask->op == OP_NOT_EQUAL && !is_real(mask->args[0]))
        return mask->args[0] == index
                   ? index->source != NULL
                   : mask->args[0]->op == OP_COUNTER && mask->args[1]->op == OP_COUNTER;
    return false;
}

/* For x[index[j]], the touch becomes a run of the indices. They then belong to no one iteration. */
static void look_through_indices(Touch *touch, const Planner *planner, const Use *use)
{
    const Place *place = use->place;
    Value *index = place->index;

    touch->scale = 1;
    if (!index || place->mode == ACCESS_ORDERED || (use->written && place->mode != ACCESS_SUMMED))
        return;
    if (index->op == OP_MULTIPLY && index->args[1]->op == OP_CONSTANT) {
        touch->scale = index->args[1]->integer;
        index = index->args[0];
    }
    if (index->op == OP_CONVERT && !is_real(index->args[0]))
        index = index->args[0];
    for (int d = 0; d < SKEIN_MAX_NESTING; d++)
        if (place->stride[d])
            return;
    Loop *loop = place->scope;

    if (index->op != OP_LOAD || index->place->scope != loop || loop->depth == 0 || !loop->trips ||
        index->place->storage.size < 4 ||
        (index->place->index && index->place->index->scope == loop) ||
        index->place->stride[loop->depth]->op != OP_CONSTANT ||
        !uses_every_index(index->args[0], index) ||
        !uses_every_index(cheap_part(planner, use->mask, touch), index))
        return;
    touch->indices = index->place;
    touch->is_run = true;
    touch->scope = loop->parent;
}

/* Finding which elements of a table the loop reads, or of a histogram it adds to, would take as
 * long as the loop itself. */
static bool counts_as_whole(const Kernel *kernel, const Planner *planner, const GArray *uses,
                            const Place *place)
{
    enum { LARGEST_TABLE = 1 << 20 };
    const Capture *array = kernel_capture_of(kernel, place);

    EACH (const Use, use, uses)
        if (use->place->source == place->source &&
            (use->written ? use->place->mode != ACCESS_SUMMED : place->mode == ACCESS_SUMMED))
            return false;
    return array && array->size > 0 && array->size <= LARGEST_TABLE &&
           traits_of(planner, place->index) & (FROM_REALS | FROM_INNER_LOOP);
}

static void add_touch(Inspection *inspection, const Planner *planner, const Use *use)
{
    Graph *graph = planner->graph;
    Place *place = use->place;
    Loop *own = place->scope;
    bool is_run = own->depth > 0 && own->trips && !(place->index && place->index->scope == own);
    Touch touch = {.place = place, .scope = is_run ? own->parent : own, .is_run = is_run};

    look_through_indices(&touch, planner, use);

    touch.mask =
        build_binary(graph, OP_AND, cheap_part(planner, use->mask, &touch),
                     index_mask(graph, touch.indices ? touch.indices->index : place->index));
    if (touch.is_run)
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
    EACH (const Touch, touch, inspection->touches)
        if (touch->indices)
            add_address(values, touch->indices, touch->mask, touch->indices->scope);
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
    Planner planner = {&kernel->graph, traits};

    *inspection = (Inspection){g_array_new(FALSE, FALSE, sizeof(Touch)), g_ptr_array_new(),
                               g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)};
    g_array_sort(uses, loads_first);
    EACH (const Use, use, uses) {
        if (place_is_regular(use->place))
            continue;
        if (counts_as_whole(kernel, &planner, uses, use->place))
            g_hash_table_add(inspection->whole, use->place);
        else
            add_touch(inspection, &planner, use);
    }
    EACH (const Touch, touch, inspection->touches)
        add_address(inspection->live, touch->indices ? touch->indices : touch->place, touch->mask,
                    touch->scope);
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
    g_hash_table_unref(inspection->whole);
}

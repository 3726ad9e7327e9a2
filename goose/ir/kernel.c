#include "goose/ir/kernel.h"

Kernel *kernel_new(void)
{
    Kernel *kernel = g_new0(Kernel, 1);

    graph_init(&kernel->graph);
    kernel->captures = g_array_new(FALSE, FALSE, sizeof(Capture));
    kernel->plans = g_array_new(FALSE, FALSE, sizeof(Plan));
    kernel->shared = g_array_new(FALSE, FALSE, sizeof(Shared));
    kernel->results = g_array_new(FALSE, FALSE, sizeof(Shared));
    return kernel;
}

void kernel_free(Kernel *kernel)
{
    graph_clear(&kernel->graph);
    g_array_unref(kernel->captures);
    g_array_unref(kernel->plans);
    g_array_unref(kernel->shared);
    g_array_unref(kernel->results);
    g_free(kernel);
}

const Capture *kernel_capture_of(const Kernel *kernel, const Place *place)
{
    return place->source && place->source->op == OP_ADDRESS
               ? &g_array_index(kernel->captures, Capture, place->source->integer)
               : NULL;
}

const Shared *kernel_result_of(const Kernel *kernel, const Value *value)
{
    EACH (const Shared, result, kernel->results)
        if (result->place == value->place)
            return result;
    return NULL;
}

typedef struct {
    GPtrArray *live;
    bool *seen; /* by id */
} Search;

static void reach(const Search *search, Value *value)
{
    if (value && !search->seen[value->id]) {
        search->seen[value->id] = true;
        g_ptr_array_add(search->live, value);
    }
}

static void reach_loop(const Search *search, const Loop *loop)
{
    for (; loop; loop = loop->parent) {
        reach(search, loop->mask);
        reach(search, loop->trips);
        reach(search, loop->running);
    }
}

static void reach_place(const Search *search, const Place *place)
{
    reach(search, place->base);
    reach(search, place->index);
    reach_loop(search, place->scope);
    for (int d = 0; d < SKEIN_MAX_NESTING; d++)
        reach(search, place->stride[d]);
}

/* The order of a loop stands for its stores too. */
static const Loop *loop_of_order(const Value *value)
{
    return value->type == TYPE_ORDER && (value->op == OP_PHI || value->op == OP_BEGIN) ? value->loop
                                                                                       : NULL;
}

static int compare_ids(const void *a, const void *b)
{
    return (int)(*(Value *const *)a)->id - (int)(*(Value *const *)b)->id;
}

GPtrArray *kernel_close_values(const Kernel *kernel, GPtrArray *values)
{
    g_autofree bool *seen = g_new0(bool, kernel->graph.value_count);
    gsize count;
    g_autofree void **roots = g_ptr_array_steal(values, &count);
    Search search = {values, seen};

    for (gsize r = 0; r < count; r++)
        reach(&search, roots[r]);
    for (guint v = 0; v < values->len; v++) {
        const Value *value = values->pdata[v];
        const Loop *storing = loop_of_order(value);

        for (int a = 0; a < MAX_ARGUMENTS; a++)
            reach(&search, value->args[a]);
        if (touches_memory(value))
            reach_place(&search, value->place);
        reach_loop(&search, value->scope);
        for (int s = 0; storing && s < storing->store_count; s++) {
            reach_place(&search, storing->stores[s].place);
            reach(&search, storing->stores[s].value);
            reach(&search, storing->stores[s].mask);
        }
    }
    g_ptr_array_sort(values, compare_ids);
    return values;
}

GPtrArray *kernel_live_values(const Kernel *kernel)
{
    GPtrArray *roots = g_ptr_array_new();

    g_ptr_array_add(roots, kernel->assumption);
    g_ptr_array_add(roots, kernel->order);
    EACH (const Shared, result, kernel->results) {
        Value *needed[] = {result->place->base, result->value,  result->assigned,
                           result->key,         result->forced, result->contends};

        for (size_t n = 0; n < G_N_ELEMENTS(needed); n++)
            g_ptr_array_add(roots, needed[n]);
    }
    return kernel_close_values(kernel, roots);
}

GArray *kernel_uses(const Kernel *kernel)
{
    g_autoptr(GPtrArray) live = kernel_live_values(kernel);
    GArray *uses = g_array_new(FALSE, FALSE, sizeof(Use));

    EACH_POINTER (Value, value, live) {
        const Loop *storing = loop_of_order(value);

        if (touches_memory(value))
            APPEND(uses, Use, value->place, value->args[0], value->args[2], value, value->scope);
        for (int s = 0; storing && s < storing->store_count; s++) {
            const Store *store = &storing->stores[s];

            APPEND(uses, Use, store->place, store->mask, store->value, NULL, value->loop);
        }
    }
    return uses;
}

/* `seen` maps each place to its index plus one. */
static Access *access_to(GArray *accesses, GHashTable *seen, Place *place)
{
    if (!g_hash_table_contains(seen, place))
        g_hash_table_insert(seen, place,
                            GUINT_TO_POINTER(APPEND(accesses, Access, .place = place)->len));
    return &g_array_index(accesses, Access, GPOINTER_TO_UINT(g_hash_table_lookup(seen, place)) - 1);
}

GArray *kernel_accesses(const Kernel *kernel)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) uses = kernel_uses(kernel);
    GArray *accesses = g_array_new(FALSE, FALSE, sizeof(Access));

    EACH (const Shared, variable, kernel->shared)
        access_to(accesses, seen, variable->place)->written = true;
    EACH (const Use, use, uses) {
        Access *access = access_to(accesses, seen, use->place);

        access->written |= use->written != NULL;
        access->read |= use->written ? use->place->mode == ACCESS_SUMMED : use->scope != NULL;
        access->guarded |= !is_true(use->mask);
    }
    return accesses;
}

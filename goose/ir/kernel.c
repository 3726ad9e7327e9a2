#include "goose/ir/kernel.h"

Kernel *kernel_new(void)
{
    Kernel *kernel = g_new0(Kernel, 1);

    graph_init(&kernel->graph);
    kernel->captures = g_array_new(FALSE, FALSE, sizeof(Capture));
    kernel->stores = g_array_new(FALSE, FALSE, sizeof(Store));
    kernel->shared = g_array_new(FALSE, FALSE, sizeof(Shared));
    kernel->results = g_array_new(FALSE, FALSE, sizeof(Shared));
    return kernel;
}

void kernel_free(Kernel *kernel)
{
    graph_clear(&kernel->graph);
    g_array_unref(kernel->captures);
    g_array_unref(kernel->stores);
    g_array_unref(kernel->shared);
    g_array_unref(kernel->results);
    g_free(kernel);
}

const Capture *kernel_capture_of(const Kernel *kernel, const Place *place)
{
    return place->base->op == OP_ADDRESS
               ? &g_array_index(kernel->captures, Capture, place->base->integer)
               : NULL;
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
        reach(search, loop->start);
        reach(search, loop->trips);
        reach(search, loop->mask);
    }
}

static void reach_place(const Search *search, const Place *place)
{
    reach(search, place->base);
    reach_loop(search, place->scope);
    for (int d = 0; d < SKEIN_MAX_NESTING; d++)
        reach(search, place->stride[d]);
}

GPtrArray *kernel_live_values(const Kernel *kernel)
{
    g_autofree bool *seen = g_new0(bool, kernel->graph.value_count);
    Search search = {g_ptr_array_new(), seen};

    reach(&search, kernel->assumption);
    reach_loop(&search, kernel->loop);
    for (guint s = 0; s < kernel->stores->len; s++) {
        const Store *store = &g_array_index(kernel->stores, Store, s);

        reach_place(&search, store->place);
        reach(&search, store->value);
        reach(&search, store->mask);
    }
    for (guint r = 0; r < kernel->results->len; r++) {
        const Shared *result = &g_array_index(kernel->results, Shared, r);

        reach_place(&search, result->place);
        reach(&search, result->value);
        reach(&search, result->assigned);
    }
    for (guint v = 0; v < search.live->len; v++) {
        const Value *value = search.live->pdata[v];

        for (int a = 0; a < MAX_ARGUMENTS; a++)
            reach(&search, value->args[a]);
        if (value->op == OP_LOAD)
            reach_place(&search, value->place);
        reach_loop(&search, value->scope);
    }
    return search.live;
}

/* `seen` maps each place to its index plus one. */
static Access *access_to(GArray *accesses, GHashTable *seen, Place *place)
{
    if (!g_hash_table_contains(seen, place))
        g_hash_table_insert(
            seen, place,
            GUINT_TO_POINTER(g_array_append_vals(accesses, &(Access){.place = place}, 1)->len));
    return &g_array_index(accesses, Access, GPOINTER_TO_UINT(g_hash_table_lookup(seen, place)) - 1);
}

GArray *kernel_accesses(const Kernel *kernel)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) live = kernel_live_values(kernel);
    GArray *accesses = g_array_new(FALSE, FALSE, sizeof(Access));

    for (guint s = 0; s < kernel->stores->len; s++)
        access_to(accesses, seen, g_array_index(kernel->stores, Store, s).place)->written = true;
    for (guint s = 0; s < kernel->shared->len; s++)
        access_to(accesses, seen, g_array_index(kernel->shared, Shared, s).place)->written = true;
    for (guint v = 0; v < live->len; v++) {
        const Value *value = live->pdata[v];

        if (value->op != OP_LOAD)
            continue;
        Access *access = access_to(accesses, seen, value->place);

        access->read |= value->scope != NULL;
        access->guarded |= !is_true(value->args[0]);
    }
    return accesses;
}

#include "goose/passes/passes.h"

/* Stands for a number of iterations that is known only at run time. */
enum { MANY = 1 << 24 };

/* Relative to the place's base. False if a stride is not constant. */
static bool constant_footprint(SkeinFootprint *footprint, const Place *place)
{
    *footprint = (SkeinFootprint){.origin = place->offset,
                                  .size = place->storage.size,
                                  .dimensions = scope_depth(place->scope) + 1};
    for (int d = 0; d < footprint->dimensions; d++) {
        const Value *stride = place->stride[d], *trips = loop_at_depth(place->scope, d)->trips;

        if (stride && stride->op != OP_CONSTANT)
            return false;
        footprint->stride[d] = stride ? stride->integer : 0;
        footprint->count[d] = trips->op == OP_CONSTANT ? trips->integer : MANY;
    }
    return true;
}

static bool plainly_meet(const Place *a, const Place *b)
{
    SkeinFootprint x, y;

    return a->base == b->base && constant_footprint(&x, a) && constant_footprint(&y, b) &&
           skein_footprints_overlap(&x, &y);
}

/* A variable of the loop's own exists only as values, so nothing may need its address. */
static bool check_no_local_address(const Kernel *kernel, GError **error)
{
    g_autoptr(GPtrArray) live = kernel_live_values(kernel);
    bool found = false;

    for (guint v = 0; v < live->len; v++)
        found |= ((const Value *)live->pdata[v])->op == OP_LOCAL;
    return !found || refuse_at(error, kernel->location,
                               "the address of a variable declared in this loop is stored, "
                               "compared or chosen at run time, which is not supported");
}

bool kernel_check_dependences(const Kernel *kernel, GError **error)
{
    g_autoptr(GArray) accesses = kernel_accesses(kernel);

    for (guint i = 0; i < accesses->len; i++) {
        const Access *store = &g_array_index(accesses, Access, i);

        /* The written places come first. */
        for (guint j = i + 1; store->written && j < accesses->len; j++) {
            const Access *other = &g_array_index(accesses, Access, j);

            if (plainly_meet(store->place, other->place))
                return refuse_at(error, other->place->location,
                                 "'%s' may be the element that is written as '%s' on line %u, so "
                                 "the iterations cannot run in parallel; write to another array",
                                 other->place->text, store->place->text,
                                 store->place->location.line);
        }
    }
    return check_no_local_address(kernel, error);
}

#include "goose/passes/passes.h"

#include "goose/passes/chain.h"

static bool is_independent_sum(const Kernel *kernel, const GPtrArray *inside, const GPtrArray *phis,
                               const Value *phi)
{
    g_auto(Chain) chain = {0};

    chain_init(&chain, kernel, inside, phi);
    for (guint p = 0; p < phis->len; p++)
        if (phis->pdata[p] != phi && chain_has(&chain, phis->pdata[p]))
            return false;
    return chain_has(&chain, phi->args[1]) && chain_is_sum(&chain);
}

GPtrArray *kernel_sliceable_sums(const Kernel *kernel)
{
    g_autoptr(GPtrArray) live = kernel_live_values(kernel);
    g_autoptr(GPtrArray) inside = g_ptr_array_new();
    GPtrArray *phis = g_ptr_array_new();

    for (guint v = 0; v < live->len; v++) {
        Value *value = live->pdata[v];

        if (scope_depth(value->scope) > 0)
            g_ptr_array_add(inside, value);
        if (value->op == OP_PHI && value->loop->depth == 1)
            g_ptr_array_add(phis, value);
    }
    for (guint p = 0; p < phis->len; p++) {
        const Value *phi = phis->pdata[p], *first = phis->pdata[0];

        if (phi->loop != first->loop || !is_independent_sum(kernel, inside, phis, phi))
            g_ptr_array_set_size(phis, 0);
    }
    return phis;
}

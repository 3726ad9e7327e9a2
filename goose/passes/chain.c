#include "goose/passes/chain.h"

bool chain_has(const Chain *chain, const Value *value)
{
    return value && chain->member[value->id];
}

void chain_init(Chain *chain, const Kernel *kernel, const GPtrArray *values, const Value *start)
{
    *chain = (Chain){values, start, g_new0(bool, kernel->graph.value_count)};
    chain->member[start->id] = true;
    for (bool grew = true; grew;) {
        grew = false;
        for (guint v = values->len; v-- > 0;) {
            const Value *value = values->pdata[v];

            for (int a = 0; a < MAX_ARGUMENTS && !chain_has(chain, value); a++)
                if (chain_has(chain, value->args[a]))
                    grew = chain->member[value->id] = true;
        }
    }
}

void chain_clear(Chain *chain)
{
    g_free(chain->member);
}

static bool continues_sum(const Chain *chain, const Value *value)
{
    bool first = chain_has(chain, value->args[0]), second = chain_has(chain, value->args[1]);

    switch (value->op) {
    case OP_EXIT: return true;
    case OP_ADD: return first != second;
    case OP_OR: return value->type == TYPE_BOOL;
    case OP_SUBTRACT: return !second;
    case OP_SELECT: return !first && second && chain_has(chain, value->args[2]);
    case OP_PHI: return first && second;
    /* float += double, or int += long. */
    case OP_CONVERT:
        return type_facts[value->type].is_real == type_facts[value->args[0]->type].is_real;
    default: return false;
    }
}

static bool passes_on(const Chain *chain, const Value *value)
{
    return value->op == OP_PHI || value->op == OP_EXIT ||
           (value->op == OP_SELECT && !chain_has(chain, value->args[0]));
}

static bool all_members(const Chain *chain, bool (*allowed)(const Chain *, const Value *))
{
    for (guint v = 0; v < chain->values->len; v++) {
        const Value *value = chain->values->pdata[v];

        if (value != chain->start && chain_has(chain, value) &&
            (!allowed(chain, value) ||
             type_facts[value->type].size < type_facts[chain->start->type].size))
            return false;
    }
    return true;
}

bool chain_is_sum(const Chain *chain)
{
    return all_members(chain, continues_sum);
}

bool chain_only_passes_on(const Chain *chain)
{
    return all_members(chain, passes_on);
}

#include "goose/passes/chain.h"

#include "goose/ir/build.h"

bool chain_has(const Chain *chain, const Value *value)
{
    return value && value->id < chain->size && chain->member[value->id];
}

/* The mask of a load only keeps it within bounds. */
static bool depends_on_member(const Chain *chain, const Value *value)
{
    if (value->type == TYPE_ORDER)
        return false;
    if (touches_memory(value))
        return chain_has(chain, value->place->index);
    return chain_has(chain, value->args[0]) || chain_has(chain, value->args[1]) ||
           chain_has(chain, value->args[2]);
}

void chain_init(Chain *chain, const Kernel *kernel, const GPtrArray *values, const Value *start)
{
    *chain =
        (Chain){values, start, g_new0(bool, kernel->graph.value_count), kernel->graph.value_count};
    chain->member[start->id] = true;
    for (bool grew = true; grew;) {
        grew = false;
        EACH_POINTER (const Value, value, values)
            if (!chain_has(chain, value) && depends_on_member(chain, value))
                grew = chain->member[value->id] = true;
    }
}

void chain_clear(Chain *chain)
{
    g_free(chain->member);
}

/* The shifts that store a char or a short leave the bits that it has alone. */
static bool only_narrows(const Chain *chain, const Value *value)
{
    int spare = chain->start->op == OP_CARRIED ? 32 - 8 * chain->start->place->storage.size : 0;

    return spare > 0 && is_integer_constant(value->args[1], spare) &&
           (value->op == OP_SHIFT_LEFT) != (value->args[0]->op == OP_SHIFT_LEFT);
}

static bool continues_fold(const Chain *chain, const Value *value, int rule)
{
    bool first = chain_has(chain, value->args[0]), second = chain_has(chain, value->args[1]);

    for (int a = 0; a < MAX_ARGUMENTS && value->op != OP_SHIFT_RIGHT; a++)
        if (chain_has(chain, value->args[a]) && value->args[a]->op == OP_SHIFT_LEFT)
            return false;
    switch (value->op) {
    case OP_EXIT: return true;
    case OP_PHI: return first && second;
    case OP_SELECT: return !first && second && chain_has(chain, value->args[2]);
    /* float += double, or int += long. */
    case OP_CONVERT: return is_real(value) == is_real(value->args[0]);
    case OP_SHIFT_LEFT:
    case OP_SHIFT_RIGHT: return only_narrows(chain, value);
    case OP_ADD: return rule == SKEIN_SUM && first != second;
    case OP_SUBTRACT: return rule == SKEIN_SUM && !second;
    case OP_MULTIPLY: return rule == SKEIN_PRODUCT && first != second;
    case OP_DIVIDE: return rule == SKEIN_PRODUCT && !second && is_real(value);
    case OP_AND: return rule == SKEIN_AND && first != second;
    case OP_OR: return rule == SKEIN_OR && first != second;
    case OP_XOR: return rule == SKEIN_XOR && first != second;
    default:
        return first != second && ((rule == SKEIN_FMIN && is_call_of(value, "fmin")) ||
                                   (rule == SKEIN_FMAX && is_call_of(value, "fmax")));
    }
}

static bool passes_on(const Chain *chain, const Value *value)
{
    return value->op == OP_PHI || value->op == OP_EXIT ||
           (value->op == OP_SELECT && !chain_has(chain, value->args[0]));
}

bool chain_obeys(const Chain *chain, int rule)
{
    int least_size = type_facts[chain->start->type].size;

    if (chain->start->op == OP_CARRIED)
        least_size = MIN(least_size, chain->start->place->storage.size);
    EACH_POINTER (const Value, value, chain->values)
        if (value != chain->start && chain_has(chain, value) &&
            (!(rule == SKEIN_LAST ? passes_on(chain, value) : continues_fold(chain, value, rule)) ||
             type_facts[value->type].size < least_size))
            return false;
    return true;
}

int chain_rule(const Chain *chain, const Value *end)
{
    if (chain_obeys(chain, SKEIN_LAST))
        return SKEIN_LAST;
    for (int rule = 0; rule < SKEIN_FOLD_COUNT && chain_has(chain, end); rule++)
        if (chain_obeys(chain, rule))
            return rule;
    return NO_RULE;
}

const Use *chain_escape(const Chain *chain, const GArray *uses, const Place *except)
{
    EACH (const Use, use, uses)
        if (use->written && (chain_has(chain, use->mask) || chain_has(chain, use->place->index) ||
                             (use->place != except && chain_has(chain, use->written))))
            return use;
    return NULL;
}

static Value *build_assigned(Graph *graph, Value **by_id, const Chain *chain, const Value *value)
{
    if (!chain_has(chain, value) || value == chain->start)
        return build_bool(graph, value != chain->start);
    Value **known = &by_id[value->id];

    if (*known)
        return *known;
    if (value->op == OP_PHI) {
        *known = build_phi(graph, value->loop, build_assigned(graph, by_id, chain, value->args[0]));
        (*known)->args[1] = build_assigned(graph, by_id, chain, value->args[1]);
    } else if (value->op == OP_EXIT) {
        *known = build_exit(graph, build_assigned(graph, by_id, chain, value->args[0]));
    } else {
        *known =
            build_select(graph, value->args[0], build_assigned(graph, by_id, chain, value->args[1]),
                         build_assigned(graph, by_id, chain, value->args[2]));
    }
    return *known;
}

Value *chain_assigned(const Chain *chain, Graph *graph, const Value *end)
{
    g_autofree Value **by_id = g_new0(Value *, chain->size);

    return build_assigned(graph, by_id, chain, end);
}

Value *fold_identity(Graph *graph, int rule, Type type)
{
    if (rule == SKEIN_FMIN || rule == SKEIN_FMAX)
        return build_real(graph, type, NAN);
    if (rule == SKEIN_PRODUCT || rule == SKEIN_AND)
        return build_integer(graph, type, rule == SKEIN_AND ? -1 : 1);
    /* Minus zero is the real number that changes no sum. */
    return type_facts[type].is_real ? build_real(graph, type, -0.0) : build_integer(graph, type, 0);
}

/* Whether it is worth writing a test that could show a share to be zero. The test itself, and a
 * sample of the data, decide the rest. */
#include "goose/passes/pairs.h"

static bool may_vanish(const Value *value, GHashTable *known);

/* For a condition: whether it tests an order. Tests such as i != j leave out too few pairs. */
static bool judge(const Value *value, GHashTable *known)
{
    const Value *a = value->args[0], *b = value->args[1], *c = value->args[2];

    if (op_facts[value->op].compares)
        return !op_facts[value->op].commutes;
    if (value->type == TYPE_BOOL)
        return may_vanish(a, known) || (b && may_vanish(b, known));
    switch (value->op) {
    case OP_SELECT:
        return ((is_zero_constant(b) || is_zero_constant(c)) && may_vanish(a, known)) ||
               may_vanish(b, known) || may_vanish(c, known);
    case OP_MULTIPLY: return may_vanish(a, known) || may_vanish(b, known);
    case OP_ADD:
    case OP_SUBTRACT: return may_vanish(a, known) && may_vanish(b, known);
    case OP_CONVERT:
    case OP_NEGATE:
    case OP_DIVIDE: return may_vanish(a, known);
    default:
        if (is_call_of(value, "fmin") || is_call_of(value, "fmax"))
            return is_zero_constant(a) || is_zero_constant(b);
        return is_call_of(value, "exp") ||
               ((is_call_of(value, "sqrt") || is_call_of(value, "fabs") ||
                 is_call_of(value, "pow")) &&
                may_vanish(a, known));
    }
}

static bool may_vanish(const Value *value, GHashTable *known)
{
    if (!depends_on_both(value))
        return false;
    if (!g_hash_table_contains(known, value))
        g_hash_table_insert(known, (Value *)value, GINT_TO_POINTER(judge(value, known)));
    return g_hash_table_lookup(known, value) != NULL;
}

bool share_may_vanish(const Value *share)
{
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);

    return may_vanish(share, known);
}

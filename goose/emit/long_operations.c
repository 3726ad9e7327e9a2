/* Roots, divisions and functions on lanes. Their copies are written together, and shared between
 * the divider and the other units. */
#include "goose/emit/emitter.h"

/* Of one trip, for all copies. `roots` counts the reciprocal roots among it. */
static Cost cost_beside(const Emitter *emitter, const Value *value, int *roots)
{
    Cost cost = {0};

    *roots = 0;
    EACH_POINTER (const Value, other, emitter->live) {
        if (other->scope != value->scope || !is_wide(emitter, other))
            continue;
        for (int copy = 0; copy < (other->varying ? emitter->copies : 1); copy++) {
            cost_add(&cost, other);
            *roots += other->op == OP_RSQRT;
        }
    }
    return cost;
}

bool is_batched(const Emitter *emitter, const Value *value)
{
    int roots;

    if (!is_wide(emitter, value) || !is_real(value) || value->type == TYPE_F128)
        return false;
    if (value->op != OP_DIVIDE)
        return has_trait(value, MATH_BATCHED) && value->demand != DEMAND_EXACT;
    if (value->demand != DEMAND_LOOSE || !value->varying || emitter->copies % 2)
        return false;
    Cost cost = cost_beside(emitter, value, &roots);

    return cost.divider > cost.others;
}

/* The divider takes half of the roots unless it has other work. Without AVX-512 it takes the rest
 * too, unless it would hold the other units up.  */
const char *rsqrt_variant(const Emitter *emitter, const Value *value, int copy)
{
    int roots, copies = value->varying ? emitter->copies : 1;
    Cost cost = cost_beside(emitter, value, &roots);

    if (value->type != TYPE_F64 || 2 * cost.divider > cost.others)
        return "";
    if (copy < copies / 2)
        return "_alternate";
    return copies < 2 || cost_hides_roots(cost, roots, copies) ? "_if_cheap" : "";
}

/* The live cosine of a sine's angle, or the other way round, if one call can give both. */
static const Value *other_wave(const Emitter *emitter, const Value *value)
{
    const char *name = is_call_of(value, "sin") ? "cos" : is_call_of(value, "cos") ? "sin" : "";

    EACH_POINTER (const Value, other, emitter->live)
        if (is_call_of(other, name) && other->args[0] == value->args[0] &&
            is_batched(emitter, other))
            return other;
    return NULL;
}

void emit_batch(Emitter *emitter, const Value *value, int copies)
{
    const Value *other = other_wave(emitter, value);

    if (other && g_hash_table_contains(emitter->done, other))
        return;
    if (other && is_call_of(value, "cos")) {
        const Value *cosine = value;

        value = other, other = cosine;
    }

    const char *type = type_name(value->type, true), *lists[] = {"", ""};

    for (int a = 0; a < (value->args[1] ? 2 : 1); a++)
        for (int copy = 0; copy < copies; copy++)
            lists[a] =
                text(emitter, "%s%s, ", lists[a], emit_as(emitter, value->args[a], copy, true));
    const Value *first = value->args[0];
    bool is_small_constant = first->op == OP_CONSTANT && first->real >= 1 && first->real <= 0x1p20;
    const char *more = value->args[1] ? text(emitter, "(const %s[]){%s}, ", type, lists[1]) : "";

    if (value->op == OP_DIVIDE)
        more = text(emitter, "%s%s, ", more, is_small_constant ? emit_scalar(emitter, first) : "0");
    if (other) {
        emit_line(emitter, value->scope, "%s each%u[%d];", type, other->id, copies);
        more = text(emitter, "each%u, ", other->id);
    }
    emit_line_mark(emitter, value);
    emit_line(emitter, value->scope, "%s each%u[] = {%s};", type, value->id, lists[0]);
    emit_line(emitter, value->scope, "%s_%s_each(each%u, %s%d);", type,
              other                  ? "sincos"
              : value->op == OP_CALL ? value->function->name
                                     : op_facts[value->op].name,
              value->id, more, copies);
}

/* How each operation is spelt, on scalars and on lanes. */
#include "goose/emit/emitter.h"

const char *binary_text(const Emitter *emitter, Op op, Type type, bool wide, const char *a,
                        const char *b)
{
    if (type == TYPE_F128 || (wide && op_facts[op].compares))
        return text(emitter, "%s_%s(%s, %s)", type_name(type, wide), op_facts[op].name, a, b);
    return text(emitter, "%s %s %s", a, op_facts[op].symbol, b);
}

const char *select_text(const Emitter *emitter, Type type, bool wide, const char *condition,
                        const char *a, const char *b)
{
    if (wide && type == TYPE_BOOL)
        return text(emitter, "(%s & %s) | (~%s & %s)", condition, a, condition, b);
    if (wide)
        return text(emitter, "%s_select(%s, %s, %s)", type_name(type, true), condition, a, b);
    return text(emitter, "%s ? %s : %s", condition, a, b);
}

const char *lane_text(const Emitter *emitter, Type type, const char *vector, const char *lane)
{
    if (type == TYPE_BOOL)
        return text(emitter, "(vmask_bits(%s) >> %s & 1)", vector, lane);
    return text(emitter, type == TYPE_F128 ? "vf128_lane(%s, %s)" : "%s[%s]", vector, lane);
}

static const char *lanewise_text(const Emitter *emitter, Type type, const char *expression)
{
    if (type == TYPE_F128)
        return text(emitter, "LANEWISE_F128(%s)", expression);
    return text(emitter, "LANEWISE(%s, %s)", type_name(type, true), expression);
}

static const char *call_text(const Emitter *emitter, const MathFunction *function, Type type,
                             bool wide, Demand demand, const char *const *args)
{
    bool on_lanes = wide && math_runs_on_lanes(function, type, demand);
    const char *list = "";

    for (int a = 0; function->parameters[a]; a++)
        list = text(emitter, "%s%s%s", list, a ? ", " : "",
                    wide && !on_lanes
                        ? lane_text(emitter, function->parameters[a] == 'r' ? type : TYPE_I32,
                                    args[a], "lane")
                        : args[a]);
    if (on_lanes)
        return text(emitter, "%s_%s(%s)", type_name(type, true), function->name, list);

    const char *call = text(emitter, "%s%s%s(%s)", type == TYPE_F128 ? "f128_" : "", function->name,
                            type == TYPE_F32 && !emitter->gpu ? "f" : "", list);

    return wide ? lanewise_text(emitter, type, call) : call;
}

const char *fold_text(const Emitter *emitter, int rule, Type type, bool wide, const char *a,
                      const char *b)
{
    static const Op operators[] = {[SKEIN_SUM] = OP_ADD,
                                   [SKEIN_PRODUCT] = OP_MULTIPLY,
                                   [SKEIN_AND] = OP_AND,
                                   [SKEIN_OR] = OP_OR,
                                   [SKEIN_XOR] = OP_XOR};

    if (rule != SKEIN_FMIN && rule != SKEIN_FMAX)
        return binary_text(emitter, operators[rule], type, wide, a, b);
    return call_text(emitter, math_function_named(rule == SKEIN_FMIN ? "fmin" : "fmax"), type, wide,
                     DEMAND_EXACT, (const char *[]){a, b});
}

void emit_lane_fold(Emitter *emitter, GString *out, int rule, Type type, const char *vector)
{
    if (type != TYPE_F128) {
        g_string_append_printf(out, "        FOLD_LANES(%s, %s);\n", vector,
                               fold_text(emitter, rule, type, true, vector, "swapped"));
        return;
    }
    const char *swapped =
        lanewise_text(emitter, type, lane_text(emitter, type, vector, "lane ^ half"));

    g_string_append_printf(out,
                           "        for (int half = LANES / 2; half > 0; half /= 2)\n"
                           "            %s = %s;\n",
                           vector, fold_text(emitter, rule, type, true, vector, swapped));
}

static const char *conversion_text(const Emitter *emitter, Type to, Type from, bool wide,
                                   const char *operand)
{
    if (from == TYPE_F128)
        return text(emitter, "%s.high", operand);
    /* gcc's generic conversion widens half a vector at a time. */
    if (to == TYPE_F128 || (wide && to == TYPE_F64 && (from == TYPE_I32 || from == TYPE_F32)))
        return text(emitter, "%s_from_%s(%s)", type_name(to, wide), type_name(from, false),
                    operand);
    if (wide)
        return text(emitter, "__builtin_convertvector(%s, %s)", operand, type_name(to, true));
    return operand;
}

static const char *rsqrt_text(const Emitter *emitter, const Value *value, int copy,
                              const char *operand)
{
    if (emitter->gpu)
        return text(emitter, "rsqrt(%s)", operand);
    if (!is_wide(emitter, value))
        return text(emitter, "1 / sqrt%s(%s)", value->type == TYPE_F32 ? "f" : "", operand);

    return text(emitter, "%s_rsqrt%s(%s)", type_name(value->type, true),
                rsqrt_variant(emitter, value, copy), operand);
}

const char *operation_text(const Emitter *emitter, const Value *value, int copy,
                           const char *const *args)
{
    bool wide = is_wide(emitter, value);
    Type operand = value->args[0]->type;

    switch (value->op) {
    case OP_CONVERT: return conversion_text(emitter, value->type, operand, wide, args[0]);
    case OP_SELECT: return select_text(emitter, value->type, wide, args[0], args[1], args[2]);
    case OP_CALL:
        return call_text(emitter, value->function, value->type, wide, value->demand, args);
    case OP_RSQRT: return rsqrt_text(emitter, value, copy, args[0]);
    case OP_NOT: return text(emitter, wide ? "~%s" : "!%s", args[0]);
    case OP_NEGATE:
        if (operand == TYPE_F128)
            return text(emitter, "%s_negate(%s)", type_name(operand, wide), args[0]);
        return text(emitter, "-%s", args[0]);
    default: return binary_text(emitter, value->op, operand, wide, args[0], args[1]);
    }
}

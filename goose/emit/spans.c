/* Writes a pair loop's shares in the interval arithmetic of skein/spans.h. */
#include "goose/emit/pairs.h"

#include <inttypes.h>

typedef struct {
    Emitter *emitter; /* for the values from before the loop */
    GString *body;
    GHashTable *done;
} Writer;

static const char *span_of(const Writer *writer, const Value *value);

static const char *apply(const Writer *writer, const char *function, const Value *value)
{
    const char *list = "";

    for (int a = 0; a < MAX_ARGUMENTS && value->args[a]; a++)
        list =
            text(writer->emitter, "%s%s%s", list, a ? ", " : "", span_of(writer, value->args[a]));
    return text(writer->emitter, "%s_%s(%s)", value->type == TYPE_BOOL ? "vdoubt" : "vspan",
                function, list);
}

static const char *call_span(const Writer *writer, const Value *call)
{
    static const char *const known[] = {"sqrt",  "fabs", "fmin", "fmax",  "exp",   "log", "pow",
                                        "floor", "ceil", "rint", "round", "trunc", NULL};
    static const char *const within_two[] = {"sin", "cos", "atan", "tanh", "erf", "erfc", NULL};
    const char *name = call->function->name;

    if (g_strv_contains(known, name))
        return apply(writer, name, call);
    return g_strv_contains(within_two, name) ? apply(writer, "within_two", call)
                                             : "vspan_unknown()";
}

/* The rounding that the value is a fixed multiple of, or NULL. */
static const Value *steps_in(const Value *value)
{
    if (value->op == OP_MULTIPLY && (!value->args[0]->scope || !value->args[1]->scope))
        value = value->args[!value->args[0]->scope];
    return has_trait(value, MATH_STEPS) && has_trait(value, MATH_ON_LANES) && value->scope ? value
                                                                                           : NULL;
}

/* x - L * rint(x / L) jumps over zero where the rounding changes, so its lowest step is taken apart
 * from the others. */
static const char *sum_span(const Writer *writer, const Value *sum)
{
    const Emitter *emitter = writer->emitter;
    const char *name = op_facts[sum->op].name, *cases[2];
    int side = steps_in(sum->args[1]) != NULL;
    const Value *multiple = sum->args[side], *steps = steps_in(multiple);

    if (!steps)
        return apply(writer, name, sum);
    for (int higher = 0; higher < 2; higher++) {
        const char *args[2];

        args[!side] = span_of(writer, sum->args[!side]);
        args[side] = text(emitter, "vspan_%s_steps(%s)", higher ? "higher" : "lowest",
                          span_of(writer, steps));
        if (multiple != steps)
            args[side] = text(emitter, "vspan_multiply(%s, %s)", args[side],
                              span_of(writer, multiple->args[multiple->args[0] == steps]));
        cases[higher] = text(emitter, "vspan_%s(%s, %s)", name, args[0], args[1]);
    }
    return text(emitter, "vspan_either(%s, %s)", cases[0], cases[1]);
}

/* Factors that rise and fall together have a narrower product than their spans would give. */
static const char *product_span(const Writer *writer, const Value *product)
{
    for (int a = 0; a < 2; a++) {
        const Value *factor = product->args[a], *other = product->args[!a];

        if (other == factor || (other->op == OP_RSQRT && other->args[0] == factor))
            return text(writer->emitter, "vspan_%s(%s)", other == factor ? "square" : "over_root",
                        span_of(writer, factor));
    }
    return apply(writer, "multiply", product);
}

static const char *doubt_text(const Writer *writer, const Value *condition)
{
    if (!condition->scope)
        return text(writer->emitter, "vdoubt_known(%s)", emit_scalar(writer->emitter, condition));
    if (op_facts[condition->op].compares)
        return apply(writer, op_facts[condition->op].name, condition);
    return apply(writer,
                 condition->op == OP_NOT   ? "not"
                 : condition->op == OP_AND ? "and"
                                           : "or",
                 condition);
}

static const char *operation_span(const Writer *writer, const Value *value)
{
    switch (value->op) {
    case OP_SELECT: return apply(writer, "select", value);
    case OP_CALL: return call_span(writer, value);
    case OP_RSQRT: return apply(writer, "rsqrt", value);
    case OP_NEGATE: return apply(writer, "negate", value);
    case OP_ADD:
    case OP_SUBTRACT: return sum_span(writer, value);
    case OP_MULTIPLY: return product_span(writer, value);
    case OP_DIVIDE: return is_real(value) ? apply(writer, "divide", value) : "vspan_unknown()";
    case OP_CONVERT:
        return is_real(value) ? span_of(writer, value->args[0]) : apply(writer, "trunc", value);
    default: return "vspan_unknown()";
    }
}

static const char *span_text(const Writer *writer, const Value *value)
{
    static const char *const limits[] = {
        [TYPE_I32] = "-SPAN_WHOLE, SPAN_WHOLE", [TYPE_U32] = "0, SPAN_WHOLE",
        [TYPE_I64] = "-SPAN_WHOLE, SPAN_WHOLE", [TYPE_U64] = "0, SPAN_WHOLE",
        [TYPE_F32] = "-FLT_MAX, FLT_MAX",       [TYPE_F64] = "-DBL_MAX, DBL_MAX"};
    Emitter *emitter = writer->emitter;
    const char *span;

    if (!value->scope)
        span = text(emitter, "vspan_known(%s)", emit_scalar(emitter, value));
    else if (value->op != OP_TERM)
        span = operation_span(writer, value);
    else if (side_of(value) == SIDE_ROW)
        span = text(emitter, "vspan_splat(row + 2 * %" PRId64 " * TILE, TILE)", value->integer / 2);
    else
        span = text(emitter, "vspan_load(group + 2 * %" PRId64 " * TILE + box, TILE)",
                    value->integer / 2);
    return text(emitter, "vspan_within(%s, %s)", span, limits[value->type]);
}

static const char *span_of(const Writer *writer, const Value *value)
{
    bool is_condition = value->type == TYPE_BOOL;

    if (g_hash_table_add(writer->done, (Value *)value)) {
        const char *expression =
            is_condition ? doubt_text(writer, value) : span_text(writer, value);

        g_string_append_printf(writer->body, "        const %s s%u = %s;\n",
                               is_condition ? "vdoubt" : "vspan", value->id, expression);
    }
    return text(writer->emitter, "s%u", value->id);
}

void emit_pair_test(GString *out, const Kernel *kernel, const Pairs *pairs, const char *sizes)
{
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) body = g_string_new(NULL);
    Emitter emitter;
    const Writer writer = {&emitter, body, done};

    emitter_init(&emitter, kernel, NULL, g_ptr_array_new());
    for (guint s = 0; s < pairs->tested_shares->len; s++) {
        if (s == pairs->shares->len)
            g_string_append(body, "        if (is_mutual) {\n");

        const char *span = span_of(&writer, pairs->tested_shares->pdata[s]);

        g_string_append_printf(body, "        adds |= vspan_may_differ_from_zero(%s);\n", span);
    }
    g_string_append_printf(out,
                           "\nstatic u32 LOOP_PART(test)(void *const *captured, const f64 *row, "
                           "const f64 *group, bool is_mutual)\n{\n%s%s"
                           "    u32 bits = 0;\n"
                           "    for (int box = 0; box < TILE; box += LANES) {\n"
                           "        vmask adds = vmask_splat(false);\n%s%s"
                           "        bits |= vmask_bits(adds) << box;\n    }\n    return bits;\n}\n",
                           sizes, emitter_body(&emitter, NULL)->str, body->str,
                           pairs->tested_shares->len > pairs->shares->len ? "        }\n" : "");
    emitter_clear(&emitter);
}

#include "goose/ir/build.h"

#include <string.h>

/* How far the rules look into a chain of ORs. */
enum { DEEPEST_PART = 4 };

Value *build_real(Graph *graph, Type type, double real)
{
    return graph_value(
        graph,
        (Value){.op = OP_CONSTANT, .type = type, .real = type == TYPE_F32 ? (float)real : real});
}

Value *build_integer(Graph *graph, Type type, int64_t integer)
{
    switch (type) {
    case TYPE_F32: return build_real(graph, type, (float)integer);
    case TYPE_F64:
    case TYPE_F128: return build_real(graph, type, (double)integer);
    case TYPE_BOOL: integer = integer != 0; break;
    case TYPE_I32: integer = (int32_t)integer; break;
    case TYPE_U32: integer = (uint32_t)integer; break;
    default: break;
    }
    return graph_value(graph, (Value){.op = OP_CONSTANT, .type = type, .integer = integer});
}

Value *build_bool(Graph *graph, bool truth)
{
    return build_integer(graph, TYPE_BOOL, truth);
}

static Value *node(Graph *graph, Op op, Type type, Value *a, Value *b)
{
    return graph_value(graph, (Value){.op = op, .type = type, .args = {a, b}});
}

/* A double-double converts only from and to a double, so other types go through one or two. */
static Value *widen_to_quadruple(Graph *graph, Value *value)
{
    if (is_real(value) || type_facts[value->type].size == 4)
        return build_convert(graph, TYPE_F128, build_convert(graph, TYPE_F64, value));
    Value *low = build_binary(graph, OP_AND, value, build_integer(graph, value->type, UINT32_MAX));
    Value *high = build_convert(graph, TYPE_F64, build_binary(graph, OP_SUBTRACT, value, low));

    return build_binary(graph, OP_ADD, build_convert(graph, TYPE_F128, high),
                        build_convert(graph, TYPE_F128, build_convert(graph, TYPE_F64, low)));
}

static Value *narrow_quadruple(Graph *graph, Type type, Value *value)
{
    if (type == TYPE_F32)
        return build_convert(graph, type, build_convert(graph, TYPE_F64, value));
    Value *whole = build_call(graph, math_function_named("trunc"), &value);
    Value *high = build_convert(graph, TYPE_F64, whole);
    Value *low = build_binary(graph, OP_SUBTRACT, whole, build_convert(graph, TYPE_F128, high));

    low = build_convert(graph, TYPE_I64, build_convert(graph, TYPE_F64, low));
    return build_binary(graph, OP_ADD, build_convert(graph, type, high),
                        build_convert(graph, type, low));
}

/* Whether it comes from a value of this type, and loses nothing of it. */
static bool is_widened(const Value *value, Type from)
{
    return value->op == OP_CONVERT && value->args[0]->type == from &&
           is_real(value) == type_facts[from].is_real &&
           type_facts[value->type].size >= type_facts[from].size;
}

Value *build_convert(Graph *graph, Type type, Value *value)
{
    if (value->type == type)
        return value;
    if (type == TYPE_BOOL) {
        if (value->op == OP_SELECT && is_true(value->args[1]) && is_false(value->args[2]))
            return value->args[0];
        return build_binary(graph, OP_NOT_EQUAL, value, build_integer(graph, value->type, 0));
    }
    if (value->type == TYPE_BOOL)
        return build_select(graph, value, build_integer(graph, type, 1),
                            build_integer(graph, type, 0));
    if (type == TYPE_F128 && value->type != TYPE_F64)
        return widen_to_quadruple(graph, value);
    if (value->type == TYPE_F128 && type != TYPE_F64)
        return narrow_quadruple(graph, type, value);
    if (is_widened(value, type))
        return value->args[0];
    /* `k = c ? wide : k` leaves k alone. */
    if (value->op == OP_SELECT && type < value->type &&
        (is_widened(value->args[1], type) || is_widened(value->args[2], type)))
        return build_select(graph, value->args[0], build_convert(graph, type, value->args[1]),
                            build_convert(graph, type, value->args[2]));
    if (value->op == OP_CONSTANT && is_real(value) && type_facts[type].is_real)
        return build_real(graph, type, value->real);
    if (value->op == OP_CONSTANT && !is_real(value) &&
        (value->type != TYPE_U64 || !type_facts[type].is_real))
        return build_integer(graph, type, value->integer);
    return node(graph, OP_CONVERT, type, value, NULL);
}

Value *build_negate(Graph *graph, Value *value)
{
    if (!is_real(value))
        return build_binary(graph, OP_SUBTRACT, build_integer(graph, value->type, 0), value);
    if (value->op == OP_CONSTANT)
        return build_real(graph, value->type, -value->real);
    if (value->op == OP_NEGATE)
        return value->args[0];
    /* A factor from before the loop takes the sign at no cost. */
    for (int a = 0; a < 2 && value->op == OP_MULTIPLY && value->scope; a++)
        if (!value->args[a]->scope)
            return build_binary(graph, OP_MULTIPLY, build_negate(graph, value->args[a]),
                                value->args[!a]);
    return node(graph, OP_NEGATE, value->type, value, NULL);
}

Value *build_not(Graph *graph, Value *condition)
{
    switch (condition->op) {
    case OP_CONSTANT: return build_bool(graph, !condition->integer);
    case OP_NOT: return condition->args[0];
    case OP_EQUAL:
        return node(graph, OP_NOT_EQUAL, TYPE_BOOL, condition->args[0], condition->args[1]);
    case OP_NOT_EQUAL:
        return node(graph, OP_EQUAL, TYPE_BOOL, condition->args[0], condition->args[1]);
    default: return node(graph, OP_NOT, TYPE_BOOL, condition, NULL);
    }
}

uint64_t fold_integers(Op op, bool is_signed, int64_t a, int64_t b)
{
    uint64_t x = a, y = b;

    switch (op) {
    case OP_ADD: return x + y;
    case OP_SUBTRACT: return x - y;
    case OP_MULTIPLY: return x * y;
    case OP_DIVIDE: return is_signed ? (uint64_t)(a / b) : x / y;
    case OP_REMAINDER: return is_signed ? (uint64_t)(a % b) : x % y;
    case OP_AND: return x & y;
    case OP_OR: return x | y;
    case OP_XOR: return x ^ y;
    case OP_SHIFT_LEFT: return x << y % 64;
    case OP_SHIFT_RIGHT: return is_signed ? (uint64_t)(a >> y % 64) : x >> y % 64;
    case OP_LESS: return is_signed ? a < b : x < y;
    case OP_LESS_EQUAL: return is_signed ? a <= b : x <= y;
    case OP_EQUAL: return x == y;
    case OP_NOT_EQUAL: return x != y;
    default: g_assert_not_reached();
    }
}

static Value *harmless_divisor(Graph *graph, Value *dividend, Value *divisor)
{
    Type type = divisor->type;
    Value *traps = build_binary(graph, OP_EQUAL, divisor, build_integer(graph, type, 0));

    if (type_facts[type].is_signed) {
        Value *least = build_integer(graph, type, type == TYPE_I32 ? INT32_MIN : INT64_MIN);
        Value *overflows =
            build_binary(graph, OP_AND, build_binary(graph, OP_EQUAL, dividend, least),
                         build_binary(graph, OP_EQUAL, divisor, build_integer(graph, type, -1)));

        traps = build_binary(graph, OP_OR, traps, overflows);
    }
    return build_select(graph, traps, build_integer(graph, type, 1), divisor);
}

/* These return NULL if no rule applies. A constant operand of a commuting operator is b. */

/* a | b, if they hold the two sides of a branch. */
static Value *join_sides(Graph *graph, Value *a, Value *b, int depth)
{
    if (a == build_not(graph, b))
        return build_bool(graph, true);
    for (int x = 0; a->op == OP_AND && b->op == OP_AND && x < 4; x++)
        if (a->args[x / 2] == b->args[x % 2] &&
            a->args[1 - x / 2] == build_not(graph, b->args[1 - x % 2]))
            return a->args[x / 2];
    for (int x = 0; depth > 0 && x < 4; x++) {
        Value *either = x / 2 ? b : a, *other = x / 2 ? a : b;
        Value *joined = either->op == OP_OR && other->op != OP_OR
                            ? join_sides(graph, either->args[x % 2], other, depth - 1)
                            : NULL;

        if (joined)
            return build_binary(graph, OP_OR, joined, either->args[1 - x % 2]);
    }
    return NULL;
}

static Value *simplify_condition(Graph *graph, Op op, Value *a, Value *b)
{
    bool absorbing = op == OP_OR;

    if (b->op == OP_CONSTANT)
        return b->integer == absorbing ? b : a;
    if (a == b)
        return a;
    if (a == build_not(graph, b))
        return build_bool(graph, absorbing);
    return op == OP_OR ? join_sides(graph, a, b, DEEPEST_PART) : NULL;
}

static Value *simplify_integer(Op op, Value *a, Value *b)
{
    if (is_integer_constant(b, 0) && (op == OP_ADD || op == OP_SUBTRACT))
        return a;
    /* A product with 0 stays one, since it may be a link in a reduction. */
    return is_integer_constant(b, 1) && (op == OP_MULTIPLY || op == OP_DIVIDE) ? a : NULL;
}

static bool is_sum_of_squares(const Value *value, int most_terms)
{
    if (value->op == OP_MULTIPLY)
        return value->args[0] == value->args[1];
    return value->op == OP_ADD && most_terms > 1 &&
           is_sum_of_squares(value->args[0], most_terms - 1) &&
           is_sum_of_squares(value->args[1], most_terms - 1);
}

/* Adding the squares to `start` one by one makes every addition part of a fused multiply-add.
 * Squares cannot cancel, so their order matters only to the last bit. */
static Value *add_squares(Graph *graph, Value *start, Value *squares)
{
    if (squares->op == OP_MULTIPLY)
        return node(graph, OP_ADD, start->type, start, squares);
    return add_squares(graph, add_squares(graph, start, squares->args[0]), squares->args[1]);
}

static Value *simplify_real(Graph *graph, Op op, Value *a, Value *b)
{
    enum { MOST_SQUARES = 8 };

    if (op == OP_MULTIPLY && is_real_constant(b, 1))
        return a;
    if (op == OP_ADD && !graph->is_strict && (a->scope == NULL) != (b->scope == NULL) &&
        is_sum_of_squares(a->scope ? a : b, MOST_SQUARES))
        return a->scope ? add_squares(graph, b, a) : add_squares(graph, a, b);
    return NULL;
}

Value *build_binary(Graph *graph, Op op, Value *a, Value *b)
{
    Type type = op_facts[op].compares ? TYPE_BOOL : a->type;
    Value *simpler;

    g_assert(a->type == b->type);
    if (op_facts[op].commutes && b->op != OP_CONSTANT && (a->op == OP_CONSTANT || a->id > b->id))
        return build_binary(graph, op, b, a);
    if ((op == OP_DIVIDE || op == OP_REMAINDER) && !is_real(a))
        b = harmless_divisor(graph, a, b);
    if (is_real(a))
        simpler = simplify_real(graph, op, a, b);
    else if (a->op == OP_CONSTANT && b->op == OP_CONSTANT)
        simpler = build_integer(
            graph, type,
            (int64_t)fold_integers(op, type_facts[a->type].is_signed, a->integer, b->integer));
    else if (a->type == TYPE_BOOL)
        simpler = simplify_condition(graph, op, a, b);
    else
        simpler = simplify_integer(op, a, b);
    return simpler ? simpler : node(graph, op, type, a, b);
}

/* The x for which `either` is `part | x`, or NULL. */
static Value *other_part(Graph *graph, Value *either, const Value *part, int depth)
{
    for (int side = 0; side < 2 && either->op == OP_OR && depth > 0; side++) {
        Value *rest = either->args[side] == part
                          ? build_bool(graph, false)
                          : other_part(graph, either->args[side], part, depth - 1);

        if (rest)
            return build_binary(graph, OP_OR, rest, either->args[!side]);
    }
    return NULL;
}

static Value *select_condition(Graph *graph, Value *condition, Value *a, Value *b)
{
    Value *otherwise = build_not(graph, condition);
    Value *more = is_true(a) ? a : other_part(graph, a, b, DEEPEST_PART);

    /* A flag that one side raises stays an OR, which later passes recognise. */
    if (more)
        return build_binary(graph, OP_OR, b, build_binary(graph, OP_AND, condition, more));
    more = is_true(b) ? b : other_part(graph, b, a, DEEPEST_PART);
    if (more)
        return build_binary(graph, OP_OR, a, build_binary(graph, OP_AND, otherwise, more));
    return build_binary(graph, OP_OR, build_binary(graph, OP_AND, condition, a),
                        build_binary(graph, OP_AND, otherwise, b));
}

Value *build_select(Graph *graph, Value *condition, Value *a, Value *b)
{
    g_assert(condition->type == TYPE_BOOL && a->type == b->type);
    if (a == b || is_true(condition))
        return a;
    if (is_false(condition))
        return b;
    if (condition->op == OP_NOT)
        return build_select(graph, condition->args[0], b, a);
    if (b->op == OP_SELECT && b->args[0] == condition)
        return build_select(graph, condition, a, b->args[2]);
    if (a->type == TYPE_BOOL)
        return select_condition(graph, condition, a, b);
    return graph_value(graph, (Value){.op = OP_SELECT, .type = a->type, .args = {condition, a, b}});
}

Value *build_call(Graph *graph, const MathFunction *function, Value *const *args)
{
    size_t count = strlen(function->parameters);
    Value call = {.op = OP_CALL,
                  .type = args[strcspn(function->parameters, "r")]->type,
                  .function = function};

    if (strcmp(function->name, "pow") == 0 && is_real_constant(args[1], 2))
        return build_binary(graph, OP_MULTIPLY, args[0], args[0]);
    memcpy(call.args, args, count * sizeof(Value *));
    return graph_value(graph, call);
}

Value *build_rsqrt(Graph *graph, Value *value)
{
    return node(graph, OP_RSQRT, value->type, value, NULL);
}

Value *build_reciprocal(Graph *graph, Value *value)
{
    return build_binary(graph, OP_DIVIDE, build_real(graph, value->type, 1), value);
}

Value *build_like(Graph *graph, const Value *model, Value *const *args)
{
    Value *built;

    switch (model->op) {
    case OP_CONVERT: built = build_convert(graph, model->type, args[0]); break;
    case OP_SELECT: built = build_select(graph, args[0], args[1], args[2]); break;
    case OP_CALL: built = build_call(graph, model->function, args); break;
    case OP_RSQRT: built = build_rsqrt(graph, args[0]); break;
    case OP_NEGATE: built = build_negate(graph, args[0]); break;
    case OP_NOT: built = build_not(graph, args[0]); break;
    default: built = build_binary(graph, model->op, args[0], args[1]);
    }
    built->demand = MAX(built->demand, model->demand);
    return built;
}

Value *build_phi(Graph *graph, Loop *loop, Value *first)
{
    return graph_value(graph,
                       (Value){.op = OP_PHI, .type = first->type, .args = {first}, .loop = loop});
}

Value *build_exit(Graph *graph, Value *phi)
{
    return node(graph, OP_EXIT, phi->type, phi, NULL);
}

Value *build_loop_value(Graph *graph, Op op, Type type, Loop *loop, Value *a, Value *b)
{
    return graph_value(graph, (Value){.op = op, .type = type, .args = {a, b}, .loop = loop});
}

Value *build_any_trip(Graph *graph, Value *condition, Loop *loop, const Loop *outer)
{
    for (; loop != outer; loop = loop->parent) {
        Value *phi = build_phi(graph, loop, build_bool(graph, false));

        phi->args[1] = build_binary(graph, OP_OR, phi, condition);
        condition = build_exit(graph, phi);
    }
    return condition;
}

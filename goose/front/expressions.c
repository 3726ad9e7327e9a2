/* Expressions. An array, as in C, has the address of its first element as its value. */
#include "goose/front/lowering.h"

#include <string.h>

static bool is(const char *symbol, const char *expected)
{
    return strcmp(symbol, expected) == 0;
}

_Noreturn static void refuse_expression(Lowering *l, CXCursor expression)
{
    refuse(l, expression, "the expression '%s' is not supported in a marked loop",
           unit_excerpt(l->unit, expression));
}

static Value *as_type_of(Lowering *l, CXCursor expression, Value *value)
{
    CXType type = type_of(expression);

    return type.kind == CXType_Void
               ? NULL
               : convert_as_assigned(l, value, storage_of(l, expression, type));
}

/* NULL if clang cannot work it out. */
static Value *lower_constant(Lowering *l, CXCursor expression)
{
    Type type = working_type(l, storage_of(l, expression, type_of(expression)));
    CXEvalResult result = clang_Cursor_Evaluate(expression);
    Value *value = NULL;

    if (!result)
        return NULL;
    if (clang_EvalResult_getKind(result) == CXEval_Int)
        value = build_integer(l->graph, type, clang_EvalResult_getAsLongLong(result));
    else if (clang_EvalResult_getKind(result) == CXEval_Float)
        value = build_real(l->graph, type, clang_EvalResult_getAsDouble(result));
    clang_EvalResult_dispose(result);
    return value;
}

static Value *move_pointer(Lowering *l, Op op, Value *pointer, Value *count, int64_t size)
{
    Graph *graph = l->graph;

    return build_binary(graph, op, pointer,
                        build_binary(graph, OP_MULTIPLY, build_convert(graph, TYPE_I64, count),
                                     build_integer(graph, TYPE_I64, size)));
}

/* pointer + count, count + pointer, pointer - count or pointer - pointer */
static Value *lower_pointer_sum(Lowering *l, Op op, const CXCursor *operands)
{
    int p = !is_pointer(type_of(operands[0]));
    int64_t size = element_size(l, operands[p], type_of(operands[p]));
    Value *pointer = lower_expression(l, operands[p]), *other = lower_expression(l, operands[!p]);

    if (is_pointer(type_of(operands[!p])))
        return build_binary(l->graph, OP_DIVIDE, build_binary(l->graph, op, pointer, other),
                            build_integer(l->graph, TYPE_I64, size));
    return move_pointer(l, op, pointer, other, size);
}

static Value *lower_address(Lowering *l, CXCursor expression);

static Value *member_address(Lowering *l, CXCursor expression)
{
    CXCursor field = clang_getCursorReferenced(expression), whole = cursor_last_child(expression);
    CXCursor record = clang_getCursorSemanticParent(field);

    if (record.kind != CXCursor_StructDecl || clang_Cursor_isBitField(field) ||
        clang_Cursor_isAnonymousRecordDecl(record))
        refuse(l, expression,
               "'%s' is a bit-field or a member of a union or anonymous struct, "
               "which is not supported",
               unit_excerpt(l->unit, expression));
    return move_pointer(
        l, OP_ADD,
        is_pointer(type_of(whole)) ? lower_expression(l, whole) : lower_address(l, whole),
        build_integer(l->graph, TYPE_I64, clang_Cursor_getOffsetOfField(field) / 8), 1);
}

static Value *lower_address(Lowering *l, CXCursor expression)
{
    CXCursor operands[2];

    expression = cursor_bare(expression);
    cursor_children(operands, 2, expression);
    switch (expression.kind) {
    case CXCursor_DeclRefExpr: return variable_address(l, expression);
    case CXCursor_ArraySubscriptExpr: return lower_pointer_sum(l, OP_ADD, operands);
    case CXCursor_MemberRefExpr: return member_address(l, expression);
    case CXCursor_UnaryOperator:
        if (is(unit_operator(l->unit, expression), "*"))
            return lower_expression(l, operands[0]);
        break;
    default: break;
    }
    refuse_expression(l, expression);
}

Place *lower_place(Lowering *l, CXCursor expression)
{
    Storage storage = storage_of(l, expression, type_of(expression));

    return place_at(l, expression, lower_address(l, expression), storage);
}

static Value *lower_lvalue(Lowering *l, CXCursor expression)
{
    bool is_name = expression.kind == CXCursor_DeclRefExpr;
    CXCursor named = clang_getCursorReferenced(expression);
    CXType type = type_of(expression);

    if (is_array(type) && !(is_name && named.kind == CXCursor_ParmDecl))
        return lower_address(l, expression);
    if (is_name && !is_pointer(type) &&
        (named.kind == CXCursor_EnumConstantDecl || clang_isConstQualifiedType(type))) {
        Value *constant = lower_constant(l, expression);

        if (constant)
            return constant;
    }
    return place_read(l, lower_place(l, expression));
}

Value *lower_condition(Lowering *l, CXCursor expression)
{
    return build_convert(l->graph, TYPE_BOOL, lower_expression(l, expression));
}

/* OP_COUNT if there is none. */
static Op operator_named(const char *symbol, size_t length)
{
    Op op = OP_ADD;

    while (op < OP_COUNT && (strlen(op_facts[op].symbol) != length ||
                             strncmp(op_facts[op].symbol, symbol, length) != 0))
        op++;
    return op;
}

static Value *lower_arithmetic(Lowering *l, Op op, Value *a, Value *b)
{
    bool shifts = op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT;
    Type type = shifts ? a->type : common_type(a->type, b->type);
    Type inner = op == OP_MULTIPLY || op == OP_DIVIDE ? product_type(l, type) : type;
    Value *result = build_binary(l->graph, op, build_convert(l->graph, inner, a),
                                 build_convert(l->graph, inner, b));

    return inner == type ? result : build_convert(l->graph, type, result);
}

Value *lower_comparison(Lowering *l, const char *symbol, Value *a, Value *b)
{
    if (symbol[0] == '>')
        return lower_arithmetic(l, symbol[1] ? OP_LESS_EQUAL : OP_LESS, b, a);
    return lower_arithmetic(l, operator_named(symbol, strlen(symbol)), a, b);
}

/* target = target op amount */
static Value *lower_update(Lowering *l, CXCursor target, Op op, Value *amount, bool gives_old)
{
    Place *place = lower_place(l, target);
    Value *old = place_read(l, place);
    Value *updated =
        place_write(l, target, place,
                    is_pointer(type_of(target))
                        ? move_pointer(l, op, old, amount, element_size(l, target, type_of(target)))
                        : lower_arithmetic(l, op, old, amount));

    return gives_old ? old : updated;
}

static Value *lower_unary(Lowering *l, CXCursor expression)
{
    const char *symbol = unit_operator(l->unit, expression);
    CXCursor operand = cursor_last_child(expression);
    Graph *graph = l->graph;

    if (is(symbol, "*"))
        return lower_lvalue(l, expression);
    if (is(symbol, "&"))
        return lower_address(l, operand);
    if (is(symbol, "++") || is(symbol, "--"))
        return lower_update(l, operand, operator_named(symbol, 1),
                            build_integer(graph, TYPE_I32, 1),
                            cursor_start(operand) == cursor_start(expression));
    if (is(symbol, "!"))
        return as_type_of(l, expression, build_not(graph, lower_condition(l, operand)));
    Value *value = lower_expression(l, operand);

    if (is(symbol, "+") || is(symbol, "__extension__"))
        return value;
    if (is(symbol, "-"))
        return build_negate(graph, value);
    if (!is(symbol, "~"))
        refuse_expression(l, expression);
    return build_binary(graph, OP_XOR, value, build_integer(graph, value->type, -1));
}

static Value *lower_short_circuit(Lowering *l, Op op, const CXCursor *operands)
{
    Value *first = lower_condition(l, operands[0]);
    Branch branch;

    branch_begin(l, &branch, op == OP_AND ? first : build_not(l->graph, first));
    Value *second = is_false(l->state.mask) ? first : lower_condition(l, operands[1]);

    branch_else(l, &branch);
    branch_end(l, &branch);
    return build_binary(l->graph, op, first, second);
}

static Value *lower_binary(Lowering *l, CXCursor expression)
{
    const char *symbol = unit_operator(l->unit, expression);
    bool assigns = expression.kind == CXCursor_CompoundAssignOperator;
    Op op = operator_named(symbol, strlen(symbol) - assigns);
    CXCursor operands[2];

    cursor_children(operands, 2, expression);
    if (assigns)
        return lower_update(l, operands[0], op, lower_expression(l, operands[1]), false);
    if (is(symbol, "=")) {
        Value *value = lower_expression(l, operands[1]);

        return place_write(l, operands[0], lower_place(l, operands[0]), value);
    }
    if (is(symbol, "&&") || is(symbol, "||"))
        return as_type_of(l, expression,
                          lower_short_circuit(l, operator_named(symbol, 1), operands));
    if ((op == OP_ADD || op == OP_SUBTRACT) &&
        (is_pointer(type_of(operands[0])) || is_pointer(type_of(operands[1]))))
        return lower_pointer_sum(l, op, operands);
    Value *a = lower_expression(l, operands[0]), *b = lower_expression(l, operands[1]);

    if (is(symbol, ","))
        return b;
    if (op == OP_COUNT && !is(symbol, ">") && !is(symbol, ">="))
        refuse_expression(l, expression);
    return as_type_of(l, expression,
                      op == OP_COUNT ? lower_comparison(l, symbol, a, b)
                                     : lower_arithmetic(l, op, a, b));
}

static Value *lower_conditional(Lowering *l, CXCursor expression)
{
    CXCursor parts[3];
    Branch branch;

    cursor_children(parts, 3, expression);
    Value *condition = lower_condition(l, parts[0]);

    if (condition->op == OP_CONSTANT)
        return lower_expression(l, parts[is_true(condition) ? 1 : 2]);
    branch_begin(l, &branch, condition);
    Value *a = lower_expression(l, parts[1]);

    branch_else(l, &branch);
    Value *b = lower_expression(l, parts[2]);

    branch_end(l, &branch);
    return a && b ? build_select(l->graph, condition, a, b) : NULL;
}

/* INFINITY, NAN and HUGE_VAL are calls of built-in functions. */
static bool is_special_number(const char *function)
{
    return g_str_has_prefix(function, "__builtin_inf") ||
           g_str_has_prefix(function, "__builtin_nan") ||
           g_str_has_prefix(function, "__builtin_huge_val");
}

Value *lower_expression(Lowering *l, CXCursor expression)
{
    CXCursor inner;
    Value *constant;

    if (cursor_unwrap(&inner, expression))
        return as_type_of(l, expression, lower_expression(l, inner));
    switch (expression.kind) {
    case CXCursor_CStyleCastExpr:
        return as_type_of(l, expression, lower_expression(l, cursor_last_child(expression)));
    case CXCursor_DeclRefExpr:
    case CXCursor_ArraySubscriptExpr:
    case CXCursor_MemberRefExpr: return lower_lvalue(l, expression);
    case CXCursor_UnaryOperator: return lower_unary(l, expression);
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator: return lower_binary(l, expression);
    case CXCursor_ConditionalOperator: return lower_conditional(l, expression);
    case CXCursor_CallExpr:
        if (!is_special_number(unit_name(l->unit, expression)))
            return lower_call(l, expression);
        G_GNUC_FALLTHROUGH;
    case CXCursor_IntegerLiteral:
    case CXCursor_FloatingLiteral:
    case CXCursor_CharacterLiteral:
    case CXCursor_UnaryExpr:
        constant = lower_constant(l, expression);
        if (constant)
            return constant;
        break;
    default: break;
    }
    refuse_expression(l, expression);
}

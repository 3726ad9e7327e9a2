/* Expressions. The value of an array, as in C, is its address, and so is that of a struct. */
#include "goose/front/lowering.h"

#include <string.h>

static bool is(const char *symbol, const char *expected)
{
    return strcmp(symbol, expected) == 0;
}

[[noreturn]] static void refuse_expression(Lowering *l, CXCursor expression)
{
    refuse(l, expression, "the expression '%s' is not supported in a marked loop",
           unit_excerpt(l->unit, expression));
}

static Value *as_type_of(Lowering *l, CXCursor expression, Value *value)
{
    CXType type = type_of(expression);

    if (type.kind == CXType_Void)
        return NULL;
    return is_struct(type) ? value : convert_as_assigned(l, value, storage_of(l, expression, type));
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

static Value *move_pointer(Lowering *l, Op op, Value *pointer, Value *count, Value *size)
{
    Graph *graph = l->graph;

    return build_binary(
        graph, op, pointer,
        build_binary(graph, OP_MULTIPLY, build_convert(graph, TYPE_I64, count), size));
}

/* pointer + count, count + pointer, pointer - count or pointer - pointer */
static Value *lower_pointer_sum(Lowering *l, Op op, const CXCursor *operands)
{
    int p = !is_pointer(type_of(operands[0]));
    Value *size = element_size(l, operands[p]);
    Value *pointer = lower_expression(l, operands[p]), *other = lower_expression(l, operands[!p]);

    if (is_pointer(type_of(operands[!p])))
        return build_binary(l->graph, OP_DIVIDE, build_binary(l->graph, op, pointer, other), size);
    return move_pointer(l, op, pointer, other, size);
}

static bool is_in_union(CXCursor field)
{
    CXCursor record = clang_getCursorSemanticParent(field);

    return record.kind == CXCursor_UnionDecl ||
           (clang_Cursor_isAnonymousRecordDecl(record) && is_in_union(record));
}

static Value *member_address(Lowering *l, CXCursor expression)
{
    CXCursor field = clang_getCursorReferenced(expression), whole = cursor_last_child(expression);
    CXType record = type_of(whole);

    if (is_in_union(field) || clang_Cursor_isBitField(field))
        refuse(l, expression,
               "'%s' is a bit-field or a member of a union; copy it to a plain variable or array "
               "before the loop",
               unit_excerpt(l->unit, expression));
    if (is_pointer(record))
        record =
            is_array(record) ? clang_getArrayElementType(record) : clang_getPointeeType(record);
    /* Only the search by name looks into anonymous structs. */
    int64_t bits = clang_Cursor_isAnonymousRecordDecl(clang_getCursorSemanticParent(field))
                       ? clang_Type_getOffsetOf(record, unit_name(l->unit, field))
                       : clang_Cursor_getOffsetOfField(field);

    if (bits < 0)
        refuse_expression(l, expression);
    return field_address(l, lower_expression(l, whole), bits / 8);
}

static Value *lower_compound_literal(Lowering *l, CXCursor literal)
{
    Value *address = declare_local(l, clang_getNullCursor(), type_of(literal));

    initialise_object(l, literal, address, type_of(literal), cursor_last_child(literal));
    return address;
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
    case CXCursor_CompoundLiteralExpr: return lower_compound_literal(l, expression);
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

    if (is_struct(type) || (is_array(type) && !(is_name && named.kind == CXCursor_ParmDecl)))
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

Value *lower_arithmetic(Lowering *l, Op op, Value *a, Value *b)
{
    bool shifts = op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT;
    Type type = shifts ? a->type : MAX(a->type, b->type);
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
    Value *updated = place_write(l, place,
                                 is_pointer(type_of(target))
                                     ? move_pointer(l, op, old, amount, element_size(l, target))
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

static Value *lower_assignment(Lowering *l, CXCursor target, Value *value)
{
    if (!is_struct(type_of(target)))
        return place_write(l, lower_place(l, target), value);
    Value *address = lower_address(l, target);

    assign_object(l, target, address, type_of(target), value);
    return address;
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
    if (is(symbol, "="))
        return lower_assignment(l, operands[0], lower_expression(l, operands[1]));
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

/* A struct is copied to the `result`, which is otherwise NULL. */
static Value *lower_arm(Lowering *l, const Branch *branch, CXCursor arm, Value *result)
{
    if (is_false(l->state.mask) && !is_false(branch->mask))
        return NULL;
    Value *value = lower_expression(l, arm);

    if (result)
        assign_object(l, arm, result, type_of(arm), value);
    return result ? result : value;
}

static Value *lower_conditional(Lowering *l, CXCursor expression)
{
    CXType type = type_of(expression);
    Value *result = is_struct(type) ? declare_local(l, clang_getNullCursor(), type) : NULL;
    CXCursor parts[3];
    Branch branch;

    cursor_children(parts, 3, expression);
    Value *condition = lower_condition(l, parts[0]);

    branch_begin(l, &branch, condition);
    Value *a = lower_arm(l, &branch, parts[1], result);

    branch_else(l, &branch);
    Value *b = lower_arm(l, &branch, parts[2], result);

    branch_end(l, &branch);
    if (a && b)
        return build_select(l->graph, condition, a, b);
    return a ? a : b;
}

/* GNU's ({ statements; value; }), which macros use. */
static Value *lower_statement_expression(Lowering *l, CXCursor expression)
{
    unsigned count;
    const CXCursor *statements = children_of(l, cursor_last_child(expression), &count);
    const Value *mask = l->state.mask;
    bool has_value = type_of(expression).kind != CXType_Void;

    for (unsigned s = 0; s < count - has_value; s++)
        lower_statement(l, statements[s]);
    if (l->state.mask != mask)
        refuse(l, expression, "a jump may not leave an expression");
    return has_value ? lower_expression(l, statements[count - 1]) : NULL;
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
    case CXCursor_CompoundLiteralExpr:
    case CXCursor_MemberRefExpr: return lower_lvalue(l, expression);
    case CXCursor_UnaryOperator: return lower_unary(l, expression);
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator: return lower_binary(l, expression);
    case CXCursor_ConditionalOperator: return lower_conditional(l, expression);
    case CXCursor_StmtExpr: return lower_statement_expression(l, expression);
    case CXCursor_CXXNullPtrLiteralExpr: return build_integer(l->graph, TYPE_I64, 0);
    case CXCursor_CallExpr:
        if (!is_special_number(unit_name(l->unit, expression)))
            return lower_call(l, expression);
        [[fallthrough]];
    case CXCursor_IntegerLiteral:
    case CXCursor_FloatingLiteral:
    case CXCursor_CharacterLiteral:
    case CXCursor_CXXBoolLiteralExpr:
    case CXCursor_UnaryExpr:
        constant = lower_constant(l, expression);
        if (constant)
            return constant;
        break;
    default: break;
    }
    refuse_expression(l, expression);
}

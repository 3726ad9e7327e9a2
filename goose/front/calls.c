/* Calls: a function defined in the file is inlined, and those of math.h become operations. */
#include "goose/front/lowering.h"

enum { MAX_CALL_DEPTH = 16 };

static Value *lower_inlined(Lowering *l, CXCursor call, CXCursor function, Value *const *arguments)
{
    const char *name = unit_name(l->unit, function);
    CXType result_type = clang_getCanonicalType(clang_getCursorResultType(function));
    int count = clang_Cursor_getNumArguments(call);
    Join caller = {.loop = l->loop};
    Join *outer_caller = l->caller;
    const Local *locals = l->locals;
    Value *mask = l->state.mask;

    if (++l->call_depth > MAX_CALL_DEPTH)
        refuse(l, call, "'%s' is recursive, or calls nest more than %d deep", name, MAX_CALL_DEPTH);
    if (count != clang_Cursor_getNumArguments(function))
        refuse(l, call, "'%s' is called with %d arguments but defined with %d", name, count,
               clang_Cursor_getNumArguments(function));
    require_understood(l, function);
    if (result_type.kind != CXType_Void)
        caller.result_type = storage_of(l, call, result_type);
    for (int a = 0; a < count; a++) {
        CXCursor parameter = clang_Cursor_getArgument(function, a);
        Storage storage = storage_of(l, parameter, type_of(parameter));

        place_write(l, parameter, place_at(l, parameter, declare_local(l, parameter), storage),
                    arguments[a]);
    }
    l->caller = &caller;
    lower_statement(l, cursor_last_child(function));
    state_jump(l, &caller, NULL);
    if (caller.arrived.mask)
        l->state = caller.arrived;
    l->state.mask = mask;
    leave_block(l, &l->state, locals);
    l->caller = outer_caller;
    l->call_depth--;
    if (result_type.kind == CXType_Void || caller.result)
        return caller.result;
    return build_integer(l->graph, working_type(l, caller.result_type), 0);
}

static Value **lower_arguments(Lowering *l, CXCursor call)
{
    int count = clang_Cursor_getNumArguments(call);
    Value **arguments = graph_allocate(l->graph, count * sizeof(Value *));

    for (int a = 0; a < count; a++)
        arguments[a] = lower_expression(l, clang_Cursor_getArgument(call, a));
    return arguments;
}

static Value *lower_library_call(Lowering *l, CXCursor call, const char *name)
{
    const MathFunction *function = math_function_named(name);
    bool is_abs = g_strv_contains((const char *[]){"abs", "labs", "llabs", NULL}, name);
    int count = clang_Cursor_getNumArguments(call);
    CXType type = type_of(call);
    Graph *graph = l->graph;

    if (is_abs ? count != 1
               : !function || function->arity != count ||
                     (type.kind != CXType_Double && type.kind != CXType_Float))
        refuse(l, call,
               "'%s' is neither defined in this file nor a supported function of math.h, "
               "so a marked loop cannot call it",
               name);
    Value **arguments = lower_arguments(l, call);

    for (int a = 0; a < count; a++)
        arguments[a] = convert_as_assigned(l, arguments[a], storage_of(l, call, type));
    if (!is_abs) {
        Type result = arguments[0]->type;

        if (g_strv_contains((const char *[]){"sqrt", "exp", NULL}, function->name))
            arguments[0] = build_convert(graph, product_type(l, result), arguments[0]);
        return build_convert(graph, result, build_call(graph, function, arguments));
    }
    Value *x = arguments[0];

    return build_select(graph, build_binary(graph, OP_LESS, x, build_integer(graph, x->type, 0)),
                        build_negate(graph, x), x);
}

Value *lower_call(Lowering *l, CXCursor call)
{
    CXCursor callee;

    cursor_children(&callee, 1, call);
    callee = cursor_bare(callee);
    CXCursor function = clang_getCursorReferenced(callee);

    if (callee.kind != CXCursor_DeclRefExpr || function.kind != CXCursor_FunctionDecl)
        refuse(l, call, "'%s' is a call through a pointer, which is not supported",
               unit_excerpt(l->unit, call));
    CXCursor definition = clang_getCursorDefinition(function);

    /* The C library's headers define some of its functions, for the sake of checks or speed. */
    if (clang_Cursor_isNull(definition) ||
        clang_Location_isInSystemHeader(clang_getCursorLocation(definition)))
        return lower_library_call(l, call, unit_name(l->unit, function));
    return lower_inlined(l, call, definition, lower_arguments(l, call));
}

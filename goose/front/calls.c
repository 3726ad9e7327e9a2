/* Calls. A function that is defined in the file is inlined. */
#include "goose/front/lowering.h"

enum { MAX_CALL_DEPTH = 16 };

static void check_call(Lowering *l, CXCursor call, CXCursor function)
{
    const char *name = unit_name(l->unit, function);
    int count = clang_Cursor_getNumArguments(call);

    if (l->call_depth == MAX_CALL_DEPTH)
        refuse(l, call, "'%s' is recursive, or calls nest more than %d deep; write it as a loop",
               name, MAX_CALL_DEPTH);
    if (count != clang_Cursor_getNumArguments(function))
        refuse(l, call, "'%s' is called with %d arguments but defined with %d", name, count,
               clang_Cursor_getNumArguments(function));
    require_understood(l, function);
}

static Value *lower_inlined(Lowering *l, CXCursor call, CXCursor function, Value *const *arguments)
{
    CXType type = clang_getCanonicalType(clang_getCursorResultType(function));
    const Local *locals = l->locals;
    const Location *statement = l->graph->statement;
    Value *result = type.kind == CXType_Void ? NULL : declare_local(l, clang_getNullCursor(), type);
    Place *returned = declare_flag(l, build_bool(l->graph, false));
    Join end;

    check_call(l, call, function);
    join_open(l, &end, JOIN_RETURN);
    end.flag = returned;
    end.result = result;
    end.result_type = type;
    for (int a = 0; a < clang_Cursor_getNumArguments(call); a++) {
        CXCursor parameter = clang_Cursor_getArgument(function, a);

        assign_object(l, parameter, declare_local(l, parameter, type_of(parameter)),
                      type_of(parameter), arguments[a]);
    }
    l->call_depth++;
    lower_statement(l, cursor_last_child(function));
    l->call_depth--;
    join_close(l, &end);
    l->graph->statement = statement;
    if (is_struct(type))
        return result;
    result = result ? place_read(l, place_at(l, call, result, storage_of(l, call, type))) : NULL;
    leave_block(l, &l->state, locals);
    return result;
}

Value **lower_arguments(Lowering *l, CXCursor call)
{
    int count = clang_Cursor_getNumArguments(call);
    Value **arguments = graph_allocate(l->graph, count * sizeof(Value *));

    for (int a = 0; a < count; a++)
        arguments[a] = lower_expression(l, clang_Cursor_getArgument(call, a));
    return arguments;
}

Value *lower_call(Lowering *l, CXCursor call)
{
    CXCursor callee;

    cursor_children(&callee, 1, call);
    callee = cursor_bare(callee);
    CXCursor function = clang_getCursorReferenced(callee);

    if (callee.kind != CXCursor_DeclRefExpr || function.kind != CXCursor_FunctionDecl)
        refuse(l, call, "'%s' is a call through a pointer; name the function instead",
               unit_excerpt(l->unit, call));
    CXCursor definition = clang_getCursorDefinition(function);

    /* The C library's headers define some of its functions, for the sake of checks or speed. */
    if (clang_Cursor_isNull(definition) ||
        clang_Location_isInSystemHeader(clang_getCursorLocation(definition)))
        return lower_library_call(l, call, function);
    return lower_inlined(l, call, definition, lower_arguments(l, call));
}

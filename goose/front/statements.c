/* Statements other than loops. */
#include "goose/front/lowering.h"

/* Bounds on the work of unrolling and inlining. */
enum { MAX_STATEMENTS = 200000, MAX_VALUES = 200000, MAX_INITIALISED_BYTES = 2048 };

/* A null initialiser stands for the zeros that complete a list. */
static void lower_initialiser(Lowering *l, CXCursor variable, Value *address, CXType type,
                              CXCursor initialiser)
{
    bool is_zero = clang_Cursor_isNull(initialiser);

    if (!is_zero && (initialiser.kind == CXCursor_InitListExpr) != is_array(type))
        refuse(l, initialiser,
               "the initialiser of '%s' must be an expression, or for an array a "
               "fully braced list",
               unit_name(l->unit, variable));
    if (!is_array(type)) {
        Place *place = place_at(l, variable, address, storage_of(l, variable, type));

        place_write(l, variable, place,
                    is_zero ? build_integer(l->graph, TYPE_I32, 0)
                            : lower_expression(l, initialiser));
        return;
    }
    unsigned count = 0;
    const CXCursor *elements = is_zero ? NULL : children_of(l, initialiser, &count);
    int64_t size = element_size(l, variable, type);

    if (clang_Type_getSizeOf(type) > MAX_INITIALISED_BYTES)
        refuse(l, variable, "'%s' is initialised inside the loop, so it may have at most %d bytes",
               unit_name(l->unit, variable), MAX_INITIALISED_BYTES);
    for (unsigned e = 0; e < clang_getArraySize(type); e++)
        lower_initialiser(l, variable,
                          build_binary(l->graph, OP_ADD, address,
                                       build_integer(l->graph, TYPE_POINTER, e * size)),
                          clang_getCanonicalType(clang_getArrayElementType(type)),
                          e < count ? elements[e] : clang_getNullCursor());
}

static void lower_declaration(Lowering *l, CXCursor declaration)
{
    if (declaration.kind != CXCursor_VarDecl ||
        clang_Cursor_getStorageClass(declaration) == CX_SC_Extern)
        return;
    CXType type = type_of(declaration);
    CXCursor initialiser = clang_Cursor_getVarDeclInitializer(declaration);

    if (clang_Cursor_getStorageClass(declaration) == CX_SC_Static &&
        !clang_isConstQualifiedType(type))
        refuse(l, declaration, "'%s' is static, so all iterations would share it",
               unit_name(l->unit, declaration));
    Value *address = declare_local(l, declaration);

    if (!clang_Cursor_isNull(initialiser))
        lower_initialiser(l, declaration, address, type, initialiser);
}

static void lower_each_child(Lowering *l, CXCursor parent, void (*lower)(Lowering *, CXCursor))
{
    unsigned count;
    const CXCursor *children = children_of(l, parent, &count);

    for (unsigned c = 0; c < count; c++)
        lower(l, children[c]);
}

static void lower_block(Lowering *l, CXCursor block)
{
    const Local *locals = l->locals;

    lower_each_child(l, block, lower_statement);
    leave_block(l, &l->state, locals);
}

static void lower_if(Lowering *l, CXCursor statement)
{
    CXCursor parts[3];
    bool has_else = cursor_children(parts, 3, statement) == 3;
    Branch branch;

    branch_begin(l, &branch, lower_condition(l, parts[0]));
    lower_statement(l, parts[1]);
    branch_else(l, &branch);
    if (has_else)
        lower_statement(l, parts[2]);
    branch_end(l, &branch);
}

static void lower_return(Lowering *l, CXCursor statement)
{
    CXCursor expression;

    if (!l->caller || l->caller->loop != l->loop)
        refuse(l, statement, "'return' would end a loop early, which is not supported");
    Value *result =
        cursor_children(&expression, 1, statement) ? lower_expression(l, expression) : NULL;

    state_jump(l, l->caller,
               result && l->caller->result_type.size
                   ? convert_as_assigned(l, result, l->caller->result_type)
                   : NULL);
}

void lower_statement(Lowering *l, CXCursor statement)
{
    if (is_false(l->state.mask))
        return;
    if (++l->statements > MAX_STATEMENTS || l->graph->value_count > MAX_VALUES)
        refuse(l, l->marked,
               "the loop is too large: with its calls inlined and its short loops "
               "unrolled it passes %d operations",
               MAX_VALUES);
    if (clang_isExpression(statement.kind)) {
        lower_expression(l, statement);
        return;
    }
    switch (statement.kind) {
    case CXCursor_NullStmt: break;
    case CXCursor_CompoundStmt: lower_block(l, statement); break;
    case CXCursor_DeclStmt: lower_each_child(l, statement, lower_declaration); break;
    case CXCursor_IfStmt: lower_if(l, statement); break;
    case CXCursor_ForStmt: lower_inner_loop(l, statement); break;
    case CXCursor_ContinueStmt: state_jump(l, l->next_iteration, NULL); break;
    case CXCursor_ReturnStmt: lower_return(l, statement); break;
    default:
        refuse(l, statement,
               "the statement '%s' is not supported; a marked loop may hold "
               "expressions, declarations, 'if', 'for' and 'continue'",
               unit_excerpt(l->unit, statement));
    }
}

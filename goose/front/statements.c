/* Statements other than loops. */
#include "goose/front/lowering.h"

/* Bounds on the work of unrolling and inlining. */
enum { MAX_STATEMENTS = 200000, MAX_VALUES = 200000 };

static void lower_declaration(Lowering *l, CXCursor declaration)
{
    if (declaration.kind != CXCursor_VarDecl ||
        clang_Cursor_getStorageClass(declaration) == CX_SC_Extern)
        return;
    CXType type = type_of(declaration);
    CXCursor initialiser = clang_Cursor_getVarDeclInitializer(declaration);

    if (clang_Cursor_getStorageClass(declaration) == CX_SC_Static &&
        !clang_isConstQualifiedType(type))
        refuse(l, declaration,
               "'%s' is static, so all iterations would share it; make it const, "
               "or drop 'static'",
               unit_name(l->unit, declaration));
    Value *address = declare_local(l, declaration, type);

    if (!clang_Cursor_isNull(initialiser))
        initialise_object(l, declaration, address, type, initialiser);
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

static bool is_label(CXCursor statement)
{
    return statement.kind == CXCursor_CaseStmt || statement.kind == CXCursor_DefaultStmt;
}

static enum CXChildVisitResult find_label(CXCursor cursor, CXCursor parent, CXClientData found)
{
    (void)parent;
    *(CXCursor *)found = cursor;
    if (is_label(cursor))
        return CXChildVisit_Break;
    return cursor.kind == CXCursor_SwitchStmt ? CXChildVisit_Continue : CXChildVisit_Recurse;
}

static void refuse_inner_labels(Lowering *l, CXCursor statement)
{
    CXCursor label;

    if (statement.kind != CXCursor_SwitchStmt && clang_visitChildren(statement, find_label, &label))
        refuse(l, label, "this label must stand directly in the braces of its 'switch'");
}

/* False for `default`. GNU C allows `case first ... last`. */
static Value *label_matches(Lowering *l, CXCursor label, Value *selector)
{
    CXCursor parts[2];
    unsigned count = cursor_children(parts, 2, label);

    if (label.kind == CXCursor_DefaultStmt)
        return build_bool(l->graph, false);
    Value *first = build_convert(l->graph, selector->type, lower_expression(l, parts[0]));

    if (count == 2)
        return lower_comparison(l, "==", selector, first);
    return build_binary(l->graph, OP_AND, lower_comparison(l, ">=", selector, first),
                        lower_comparison(l, "<=", selector, lower_expression(l, parts[1])));
}

static Value *no_label_matches(Lowering *l, const CXCursor *statements, unsigned count,
                               Value *selector)
{
    Value *none = build_bool(l->graph, true);

    for (unsigned s = 0; s < count; s++)
        for (CXCursor label = statements[s]; is_label(label); label = cursor_last_child(label))
            none = build_binary(l->graph, OP_AND, none,
                                build_not(l->graph, label_matches(l, label, selector)));
    return none;
}

static void enter_switch(Lowering *l, const State *entry, Value *matches)
{
    State entering = *entry;

    entering.mask = build_binary(l->graph, OP_AND, entry->mask, matches);
    state_join(l, &l->state, &entering, matches);
}

static void lower_switch(Lowering *l, CXCursor statement)
{
    CXCursor parts[2];
    unsigned count = 1;
    Join end;

    cursor_children(parts, 2, statement);
    Value *selector = lower_expression(l, parts[0]);
    const CXCursor *statements =
        parts[1].kind == CXCursor_CompoundStmt ? children_of(l, parts[1], &count) : &parts[1];
    Value *unmatched = no_label_matches(l, statements, count, selector);
    State entry = state_copy(l, &l->state);

    join_open(l, &end, JOIN_BREAK);
    l->state.mask = build_bool(l->graph, false);
    for (unsigned s = 0; s < count; s++) {
        CXCursor labelled = statements[s];

        for (; is_label(labelled); labelled = cursor_last_child(labelled)) {
            bool is_default = labelled.kind == CXCursor_DefaultStmt;

            enter_switch(l, &entry, is_default ? unmatched : label_matches(l, labelled, selector));
            unmatched = is_default ? build_bool(l->graph, false) : unmatched;
        }
        refuse_inner_labels(l, labelled);
        if (labelled.kind == CXCursor_DeclStmt)
            lower_each_child(l, labelled, lower_declaration);
        else
            lower_statement(l, labelled);
    }
    enter_switch(l, &entry, unmatched);
    join_close(l, &end);
}

static void lower_jump(Lowering *l, CXCursor statement, JoinKind kind)
{
    Join *join = join_find(l, kind);
    CXCursor result;

    if (!join)
        refuse(l, statement,
               "'%s' would end the marked loop early, but its iterations run at the same time; "
               "use 'continue', or keep the first index as a minimum",
               kind == JOIN_BREAK ? "break" : "return");
    if (cursor_children(&result, 1, statement)) {
        Value *value = lower_expression(l, result);

        if (value && join->result)
            assign_object(l, statement, join->result, join->result_type, value);
    }
    join_jump(l, join, build_bool(l->graph, true));
}

void lower_statement(Lowering *l, CXCursor statement)
{
    if (is_false(l->state.mask) || clang_Cursor_isNull(statement))
        return;
    if (++l->statements > MAX_STATEMENTS || l->graph->value_count > MAX_VALUES)
        refuse(l, l->marked->loop,
               "the loop is too large: with its calls inlined and its short loops "
               "unrolled it passes %d operations",
               MAX_VALUES);
    Location *location = graph_allocate(l->graph, sizeof *location);

    *location = unit_location(l->unit, statement);
    l->graph->statement = location;
    if (clang_isExpression(statement.kind)) {
        lower_expression(l, statement);
        return;
    }
    switch (statement.kind) {
    case CXCursor_NullStmt: break;
    case CXCursor_CompoundStmt: lower_block(l, statement); break;
    case CXCursor_DeclStmt: lower_each_child(l, statement, lower_declaration); break;
    case CXCursor_IfStmt: lower_if(l, statement); break;
    case CXCursor_SwitchStmt: lower_switch(l, statement); break;
    case CXCursor_ForStmt:
    case CXCursor_WhileStmt:
    case CXCursor_DoStmt: lower_inner_loop(l, statement); break;
    case CXCursor_BreakStmt: lower_jump(l, statement, JOIN_BREAK); break;
    case CXCursor_ContinueStmt: lower_jump(l, statement, JOIN_CONTINUE); break;
    case CXCursor_ReturnStmt: lower_jump(l, statement, JOIN_RETURN); break;
    case CXCursor_UnexposedStmt:
        /* __attribute__((fallthrough)); */
        if (cursor_last_child(statement).kind == CXCursor_NullStmt)
            break;
        [[fallthrough]];
    default:
        refuse(l, statement,
               "the statement '%s' is not supported; in place of 'goto' and labels, use 'if', "
               "'break', 'continue', or 'return' in a function",
               unit_excerpt(l->unit, statement));
    }
}

/* Gives each name its address: a local of the loop, or a variable captured from outside it. */
#include "goose/front/lowering.h"

#include <string.h>

Value *declare_local(Lowering *l, CXCursor declaration)
{
    Local *local = graph_allocate(l->graph, sizeof *local);
    /* Numbered by depth, so that lowering a block again gives the same places. */
    Value address = {.op = OP_LOCAL,
                     .type = TYPE_POINTER,
                     .integer = l->locals ? l->locals->address->integer + 1 : 0};

    *local = (Local){declaration, graph_value(l->graph, address), l->locals};
    l->locals = local;
    return local->address;
}

void leave_block(Lowering *l, State *state, const Local *locals)
{
    int64_t newest = locals ? locals->address->integer : -1;
    int kept = 0;

    for (int c = 0; c < state->count; c++)
        if (!is_local(state->cells[c].place) || state->cells[c].place->base->integer <= newest)
            state->cells[kept++] = state->cells[c];
    state->count = kept;
    l->locals = locals;
}

/* A cursor also records how it was reached, so clang_equalCursors is too strict. */
static bool same_variable(CXCursor a, CXCursor b)
{
    return clang_equalLocations(clang_getCursorLocation(clang_getCanonicalCursor(a)),
                                clang_getCursorLocation(clang_getCanonicalCursor(b)));
}

const Local *find_local(const Lowering *l, CXCursor declaration)
{
    const Local *local = l->locals;

    while (local && !same_variable(local->declaration, declaration))
        local = local->older;
    return local;
}

/* What the function around the marked loop does with a variable. */
typedef struct {
    const Lowering *l;
    CXCursor variable;
    Capture capture;
    bool shadowed;
} Survey;

static bool names_variable(CXCursor cursor, CXCursor variable)
{
    return cursor.kind == CXCursor_DeclRefExpr &&
           same_variable(clang_getCursorReferenced(cursor), variable);
}

static enum CXChildVisitResult survey_cursor(CXCursor cursor, CXCursor parent, CXClientData data)
{
    Survey *survey = data;
    const Lowering *l = survey->l;

    (void)parent;
    /* The header counts as outside: it reads what the last run of the loop left. */
    if (names_variable(cursor, survey->variable) &&
        !cursor_contains(cursor_last_child(l->marked), cursor))
        survey->capture.used_outside = true;
    if (cursor.kind == CXCursor_UnaryOperator &&
        names_variable(cursor_bare(cursor_last_child(cursor)), survey->variable) &&
        strcmp(unit_operator(l->unit, cursor), "&") == 0)
        survey->capture.aliasable = true;
    if (clang_isDeclaration(cursor.kind) && cursor_start(cursor) < cursor_start(l->marked) &&
        strcmp(unit_name(l->unit, cursor), survey->capture.name) == 0 &&
        !same_variable(cursor, survey->variable))
        survey->shadowed = true;
    return CXChildVisit_Recurse;
}

static Capture make_capture(Lowering *l, CXCursor reference, CXCursor variable)
{
    CXType type = type_of(variable);
    /* Code that clang could not parse may hide uses. */
    bool anywhere = clang_Cursor_hasVarDeclGlobalStorage(variable) == 1 ||
                    !unit_check_understood(l->unit, l->function, NULL);
    bool aggregate =
        type.kind == CXType_Record || (is_array(type) && variable.kind != CXCursor_ParmDecl);
    Survey survey = {
        l, variable, {unit_name(l->unit, variable), anywhere, anywhere || aggregate}, false};

    clang_visitChildren(l->function, survey_cursor, &survey);
    /* The address is taken by name, just before the loop. */
    if (cursor_start(variable) >= cursor_start(l->marked) ||
        (!cursor_contains(l->marked, reference) &&
         (survey.shadowed ||
          clang_getCursorSemanticParent(variable).kind != CXCursor_TranslationUnit)))
        refuse(l, reference,
               "'%s' must be declared before the marked loop and be visible there under that name",
               survey.capture.name);
    return survey.capture;
}

Value *variable_address(Lowering *l, CXCursor reference)
{
    CXCursor variable = clang_getCursorReferenced(reference);
    const Local *local = find_local(l, variable);
    guint index = 0;

    if (local)
        return local->address;
    if (variable.kind != CXCursor_VarDecl && variable.kind != CXCursor_ParmDecl)
        refuse(l, reference, "'%s' is not a variable", unit_name(l->unit, variable));
    while (index < l->captured->len &&
           !same_variable(g_array_index(l->captured, CXCursor, index), variable))
        index++;
    if (index == l->captured->len) {
        Capture capture = make_capture(l, reference, variable);

        g_array_append_val(l->captured, variable);
        g_array_append_val(l->kernel->captures, capture);
    }
    return graph_value(l->graph, (Value){.op = OP_ADDRESS, .type = TYPE_POINTER, .integer = index});
}

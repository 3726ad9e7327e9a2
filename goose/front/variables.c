/* Gives each name its address: a local of the loop, or a variable captured from outside it. */
#include "goose/front/lowering.h"

#include <string.h>

Value *declare_local(Lowering *l, CXCursor declaration, CXType type)
{
    Local *local = graph_allocate(l->graph, sizeof *local);
    /* Numbered by depth, so that lowering a block again gives the same places. */
    Value address = {.op = OP_LOCAL,
                     .type = TYPE_POINTER,
                     .integer = l->locals ? l->locals->address->integer + 1 : 0};

    *local = (Local){declaration, graph_value(l->graph, address),
                     MAX(clang_Type_getSizeOf(type), 0), l->locals};
    l->locals = local;
    return local->address;
}

Place *declare_flag(Lowering *l, Value *first)
{
    Value *address = declare_local(l, clang_getNullCursor(), (CXType){0});
    Place *flag =
        graph_place(l->graph, (Place){.base = address, .storage = {TYPE_BOOL, sizeof(int), false}});

    state_set(l, flag, first);
    return flag;
}

int64_t object_size(const Lowering *l, const Place *place)
{
    const Capture *capture = kernel_capture_of(l->kernel, place);

    for (const Local *local = l->locals; local; local = local->older)
        if (local->address == place->source)
            return local->size;
    return capture ? capture->size : 0;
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
        !cursor_contains(cursor_last_child(l->marked->loop), cursor))
        survey->capture.used_outside = true;
    if (cursor.kind == CXCursor_UnaryOperator &&
        names_variable(cursor_bare(cursor_last_child(cursor)), survey->variable) &&
        strcmp(unit_operator(l->unit, cursor), "&") == 0)
        survey->capture.aliasable = true;
    if (clang_isDeclaration(cursor.kind) && cursor.kind != CXCursor_FieldDecl &&
        cursor.kind != CXCursor_StructDecl &&
        cursor_start(cursor) < cursor_start(l->marked->loop) &&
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
                    !unit_check_understood(l->unit, l->marked->function, NULL);
    bool aggregate =
        type.kind == CXType_Record || (is_array(type) && variable.kind != CXCursor_ParmDecl);
    const char *name = unit_name(l->unit, variable);
    /* Another file may define an array with another length. */
    bool sized = aggregate && clang_Cursor_getStorageClass(variable) != CX_SC_Extern;
    Survey survey = {
        l,
        variable,
        {name, sized ? MAX(clang_Type_getSizeOf(type), 0) : 0, anywhere, anywhere || aggregate},
        false};

    clang_visitChildren(l->marked->function, survey_cursor, &survey);
    /* The address is taken by name, just before the loop. */
    if (cursor_start(variable) >= cursor_start(l->marked->loop) ||
        (!cursor_contains(l->marked->loop, reference) &&
         (survey.shadowed ||
          clang_getCursorSemanticParent(variable).kind != CXCursor_TranslationUnit)))
        refuse(l, reference,
               "'%s' must be declared before the marked loop and be visible there under that name",
               survey.capture.name);
    return survey.capture;
}

static Value *capture_address(Lowering *l, guint index)
{
    return graph_value(l->graph, (Value){.op = OP_ADDRESS, .type = TYPE_POINTER, .integer = index});
}

Value *capture_text(Lowering *l, const char *lvalue)
{
    GArray *captures = l->kernel->captures;
    CXCursor none = clang_getNullCursor();

    for (guint index = 0; index < captures->len; index++)
        if (g_str_equal(g_array_index(captures, Capture, index).name, lvalue))
            return capture_address(l, index);
    g_array_append_val(l->captured, none);
    return capture_address(l, APPEND(captures, Capture, .name = lvalue)->len - 1);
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
    return capture_address(l, index);
}

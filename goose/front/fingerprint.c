#include "goose/front/lowering.h"

typedef struct {
    const Unit *unit;
    GString *facts;
    GHashTable *functions; /* the names of those already seen */
} Fingerprint;

static void add_code(Fingerprint *print, CXCursor code);

static enum CXVisitorResult add_field(CXCursor field, CXClientData data);

static void add_type(Fingerprint *print, CXType type)
{
    CXType inner = is_array(type) ? clang_getArrayElementType(type) : clang_getPointeeType(type);
    /* The name of a type without one holds its line number. */
    bool is_number = !is_struct(type) && !is_pointer(type) && type.kind != CXType_Enum;

    g_string_append_printf(print->facts, "%s %lld;",
                           is_number ? unit_type_name(print->unit, type) : "",
                           MAX(clang_Type_getSizeOf(type), 0));
    if (is_struct(type))
        clang_Type_visitFields(type, add_field, print);
    else if (is_array(type) || (is_pointer(type) && !is_struct(inner)))
        add_type(print, inner);
    else if (is_pointer(type))
        g_string_append_printf(print->facts, "%lld;", clang_Type_getSizeOf(inner));
}

static enum CXVisitorResult add_field(CXCursor field, CXClientData data)
{
    Fingerprint *print = data;

    g_string_append_printf(print->facts, "%lld", clang_Cursor_getOffsetOfField(field));
    add_type(print, type_of(field));
    return CXVisit_Continue;
}

static void add_constant(Fingerprint *print, CXCursor reference)
{
    CXEvalResult result = clang_Cursor_Evaluate(reference);

    if (result && clang_EvalResult_getKind(result) == CXEval_Int)
        g_string_append_printf(print->facts, "%lld;", clang_EvalResult_getAsLongLong(result));
    if (result && clang_EvalResult_getKind(result) == CXEval_Float)
        g_string_append_printf(print->facts, "%a;", clang_EvalResult_getAsDouble(result));
    if (result)
        clang_EvalResult_dispose(result);
}

static enum CXChildVisitResult add_meaning(CXCursor cursor, CXCursor parent, CXClientData data)
{
    Fingerprint *print = data;
    CXCursor named = clang_getCursorReferenced(cursor),
             definition = clang_getCursorDefinition(cursor);

    (void)parent;
    if (cursor.kind == CXCursor_MemberRefExpr)
        add_field(named, print);
    if (cursor.kind == CXCursor_VarDecl || cursor.kind == CXCursor_CStyleCastExpr)
        add_type(print, type_of(cursor));
    if (cursor.kind == CXCursor_UnaryExpr)
        add_constant(print, cursor);
    if (cursor.kind != CXCursor_DeclRefExpr)
        return CXChildVisit_Recurse;
    if (named.kind != CXCursor_FunctionDecl) {
        add_type(print, type_of(cursor));
        add_constant(print, cursor);
    } else if (!clang_Cursor_isNull(definition) &&
               !clang_Location_isInSystemHeader(clang_getCursorLocation(definition)) &&
               g_hash_table_add(print->functions, (char *)unit_name(print->unit, named))) {
        add_type(print, clang_getCanonicalType(clang_getCursorResultType(definition)));
        add_code(print, definition);
    }
    return CXChildVisit_Recurse;
}

static void add_code(Fingerprint *print, CXCursor code)
{
    for (const char *at = unit_code(print->unit, code); *at; at++)
        if (*at != ' ' || (at[-1] == at[1] && g_ascii_ispunct(at[1])))
            g_string_append_c(print->facts, *at);
    clang_visitChildren(code, add_meaning, print);
}

char *marked_loop_fingerprint(const Unit *unit, const MarkedLoop *marked)
{
    g_autoptr(GString) facts = g_string_new(NULL);
    g_autoptr(GHashTable) functions = g_hash_table_new(g_str_hash, g_str_equal);

    g_string_printf(facts, "%d;", marked->pragma->precision);
    add_code(&(Fingerprint){unit, facts, functions}, marked->loop);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA1, facts->str, -1);
}

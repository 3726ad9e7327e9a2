#include "goose/front/unit.h"

#include "goose/front/pragma.h"

#include <string.h>

enum { LONGEST_EXCERPT = 60 };

static const char unit_file_name[] = "goosecc-input.c";

static const char *keep(const Unit *unit, CXString string)
{
    const char *text = clang_getCString(string);
    const char *kept = g_string_chunk_insert_const(unit->strings, text ? text : "");

    clang_disposeString(string);
    return kept;
}

static enum CXChildVisitResult note_invalid(CXCursor cursor, CXCursor parent, CXClientData data)
{
    const Unit *unit = data;

    (void)parent;
    if (clang_isInvalidDeclaration(cursor) &&
        !clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)))
        g_hash_table_add(unit->invalid_names, (char *)unit_name(unit, cursor));
    return CXChildVisit_Recurse;
}

static CXTranslationUnit parse(const Unit *unit, const GPtrArray *flags,
                               const char *const *standard)
{
    /* The macros stand in for types and attributes that only gcc has, which its headers use. */
    static const char *const fixed[] = {"-xc",
                                        "-undef",
                                        "-Wno-everything",
                                        "-ferror-limit=0",
                                        "-fno-spell-checking",
                                        "-D_Float32=float",
                                        "-D_Float32x=double",
                                        "-D_Float64=double",
                                        "-D_Float64x=long double",
                                        "-D_Float128=long double",
                                        "-D__malloc__(...)=__malloc__"};
    g_autoptr(GPtrArray) arguments = g_ptr_array_copy((GPtrArray *)flags, NULL, NULL);
    struct CXUnsavedFile contents = {unit_file_name, unit->text, strlen(unit->text)};

    for (size_t a = 0; a < G_N_ELEMENTS(fixed); a++)
        g_ptr_array_add(arguments, (char *)fixed[a]);
    for (; *standard; standard++)
        g_ptr_array_add(arguments, (char *)*standard);
    return clang_parseTranslationUnit(unit->index, unit_file_name, (const char **)arguments->pdata,
                                      (int)arguments->len, &contents, 1,
                                      CXTranslationUnit_KeepGoing);
}

static unsigned count_own_errors(CXTranslationUnit parsed)
{
    unsigned count = 0;

    for (unsigned d = 0; d < clang_getNumDiagnostics(parsed); d++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(parsed, d);

        count += clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error &&
                 !clang_Location_isInSystemHeader(clang_getDiagnosticLocation(diagnostic));
        clang_disposeDiagnostic(diagnostic);
    }
    return count;
}

/* In C23 gcc still takes old-style definitions of functions, and clang does not. */
static CXTranslationUnit parse_c23(const Unit *unit, const GPtrArray *flags)
{
    static const char *const older[] = {"-std=gnu17", "-Dbool=_Bool", "-Dtrue=1", "-Dfalse=0",
                                        NULL};
    CXTranslationUnit first = parse(unit, flags, (const char *[]){"-std=gnu23", NULL});
    CXTranslationUnit second = first && count_own_errors(first) ? parse(unit, flags, older) : NULL;
    bool is_older = second && count_own_errors(second) < count_own_errors(first);

    clang_disposeTranslationUnit(is_older ? first : second);
    return is_older ? second : first;
}

bool unit_init(Unit *unit, const char *text, const GPtrArray *flags, bool is_c23, GError **error)
{
    *unit = (Unit){.text = text, .index = clang_createIndex(0, 0)};
    unit->parsed =
        is_c23 ? parse_c23(unit, flags) : parse(unit, flags, (const char *[]){"-std=gnu17", NULL});
    if (!unit->parsed) {
        clang_disposeIndex(unit->index);
        return fail(error, "goosecc: error: libclang could not parse the preprocessed file");
    }
    unit->file = clang_getFile(unit->parsed, unit_file_name);
    unit->strings = g_string_chunk_new(4096);
    unit->invalid_names = g_hash_table_new(g_str_hash, g_str_equal);
    if (clang_getNumDiagnostics(unit->parsed) > 0)
        clang_visitChildren(clang_getTranslationUnitCursor(unit->parsed), note_invalid, unit);
    return true;
}

void unit_clear(Unit *unit)
{
    g_hash_table_unref(unit->invalid_names);
    g_string_chunk_free(unit->strings);
    clang_disposeTranslationUnit(unit->parsed);
    clang_disposeIndex(unit->index);
}

static size_t offset_of(CXSourceLocation location)
{
    unsigned offset;

    clang_getExpansionLocation(location, NULL, NULL, NULL, &offset);
    return offset;
}

size_t cursor_start(CXCursor cursor)
{
    return offset_of(clang_getRangeStart(clang_getCursorExtent(cursor)));
}

size_t cursor_end(CXCursor cursor)
{
    return offset_of(clang_getRangeEnd(clang_getCursorExtent(cursor)));
}

static bool contains_offset(CXCursor cursor, size_t offset)
{
    return cursor_start(cursor) <= offset && offset < cursor_end(cursor);
}

bool cursor_contains(CXCursor outer, CXCursor inner)
{
    return contains_offset(outer, offset_of(clang_getCursorLocation(inner)));
}

static Location presumed_location(const Unit *unit, CXSourceLocation location)
{
    CXString file;
    unsigned line;

    clang_getPresumedLocation(location, &file, &line, NULL);
    return (Location){keep(unit, file), line, unit->text + offset_of(location)};
}

Location unit_location_at(const Unit *unit, size_t offset)
{
    return presumed_location(unit, clang_getLocationForOffset(unit->parsed, unit->file, offset));
}

Location unit_location(const Unit *unit, CXCursor cursor)
{
    return presumed_location(unit, clang_getCursorLocation(cursor));
}

typedef struct {
    size_t offset;
    CXCursor *loop, *function;
} LoopSearch;

static enum CXChildVisitResult look_for_loop(CXCursor cursor, CXCursor parent, CXClientData data)
{
    const LoopSearch *search = data;

    if (!contains_offset(cursor, search->offset))
        return CXChildVisit_Continue;
    if (parent.kind == CXCursor_TranslationUnit)
        *search->function = cursor;
    if (cursor.kind != CXCursor_ForStmt || cursor_start(cursor) != search->offset)
        return CXChildVisit_Recurse;
    *search->loop = cursor;
    return CXChildVisit_Break;
}

bool unit_find_loop(const Unit *unit, size_t offset, CXCursor *loop, CXCursor *function)
{
    return clang_visitChildren(clang_getTranslationUnitCursor(unit->parsed), look_for_loop,
                               &(LoopSearch){offset, loop, function});
}

static bool is_word_character(char c)
{
    return g_ascii_isalnum(c) || c == '_';
}

GArray *unit_find_keyword(const Unit *unit, CXCursor cursor, const char *keyword)
{
    GArray *offsets = g_array_new(FALSE, FALSE, sizeof(size_t));
    CXToken *tokens;
    unsigned count;

    clang_tokenize(unit->parsed, clang_getCursorExtent(cursor), &tokens, &count);
    for (unsigned t = 0; t < count; t++) {
        size_t offset = offset_of(clang_getTokenLocation(unit->parsed, tokens[t]));

        if (strncmp(unit->text + offset, keyword, strlen(keyword)) == 0 &&
            !is_word_character(unit->text[offset + strlen(keyword)]))
            g_array_append_val(offsets, offset);
    }
    clang_disposeTokens(unit->parsed, tokens, count);
    return offsets;
}

bool unit_mentions(const Unit *unit, CXCursor cursor, const char *word)
{
    g_autoptr(GArray) offsets =
        clang_Cursor_isNull(cursor) ? NULL : unit_find_keyword(unit, cursor, word);

    return offsets && offsets->len > 0;
}

bool unit_check_understood(const Unit *unit, CXCursor cursor, GError **error)
{
    for (unsigned d = 0; d < clang_getNumDiagnostics(unit->parsed); d++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit->parsed, d);
        CXSourceLocation where = clang_getDiagnosticLocation(diagnostic);
        bool matters = clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error &&
                       contains_offset(cursor, offset_of(where));
        const char *message = keep(unit, clang_getDiagnosticSpelling(diagnostic));

        clang_disposeDiagnostic(diagnostic);
        if (matters)
            return refuse_at(error, presumed_location(unit, where), "%s", message);
    }
    g_autoptr(GList) names = g_hash_table_get_keys(unit->invalid_names);

    for (const GList *name = names; name; name = name->next) {
        g_autoptr(GArray) uses = unit_find_keyword(unit, cursor, name->data);

        if (*(const char *)name->data && uses->len > 0)
            return refuse_at(error, unit_location_at(unit, g_array_index(uses, size_t, 0)),
                             "the declaration of '%s' has an error, or uses an extension of C "
                             "that goosecc cannot parse",
                             (const char *)name->data);
    }
    return true;
}

const char *unit_name(const Unit *unit, CXCursor cursor)
{
    return keep(unit, clang_getCursorSpelling(cursor));
}

const char *unit_type_name(const Unit *unit, CXType type)
{
    return keep(unit, clang_getTypeSpelling(type));
}

size_t unit_next_code(const Unit *unit, size_t offset)
{
    return skip_to_code(unit->text + offset) - unit->text;
}

/* The text between two offsets on one line: no line markers, and each run of blanks as one. */
static const char *code_between(const Unit *unit, size_t start, size_t end, size_t longest)
{
    g_autoptr(GString) code = g_string_new(NULL);

    for (const char *at = unit->text + start; at < unit->text + end; at++) {
        if (*at == '#' && at[-1] == '\n')
            at += strcspn(at, "\n");
        if (!g_ascii_isspace(*at))
            g_string_append_c(code, *at);
        else if (code->len > 0 && code->str[code->len - 1] != ' ')
            g_string_append_c(code, ' ');
        if (code->len > longest) {
            g_string_append(code, "...");
            break;
        }
    }
    return g_string_chunk_insert_const(unit->strings, g_strchomp(code->str));
}

const char *unit_excerpt(const Unit *unit, CXCursor cursor)
{
    return code_between(unit, cursor_start(cursor), cursor_end(cursor), LONGEST_EXCERPT);
}

const char *unit_code(const Unit *unit, CXCursor cursor)
{
    return code_between(unit, cursor_start(cursor), cursor_end(cursor), SIZE_MAX);
}

const char *unit_operator(const Unit *unit, CXCursor cursor)
{
    if (cursor.kind == CXCursor_UnaryOperator)
        return keep(unit,
                    clang_getUnaryOperatorKindSpelling(clang_getCursorUnaryOperatorKind(cursor)));
    return keep(unit,
                clang_getBinaryOperatorKindSpelling(clang_getCursorBinaryOperatorKind(cursor)));
}

typedef struct {
    CXCursor *children, last;
    unsigned room, count;
} Family;

static enum CXChildVisitResult add_child(CXCursor cursor, CXCursor parent, CXClientData data)
{
    Family *family = data;

    (void)parent;
    if (family->count < family->room)
        family->children[family->count] = cursor;
    family->count++;
    family->last = cursor;
    return CXChildVisit_Continue;
}

unsigned cursor_children(CXCursor *children, unsigned room, CXCursor cursor)
{
    Family family = {.children = children, .room = room};

    for (unsigned c = 0; c < room; c++)
        children[c] = clang_getNullCursor();
    clang_visitChildren(cursor, add_child, &family);
    return family.count;
}

CXCursor cursor_last_child(CXCursor cursor)
{
    Family family = {.last = clang_getNullCursor()};

    clang_visitChildren(cursor, add_child, &family);
    return family.last;
}

bool cursor_unwrap(CXCursor *inner, CXCursor cursor)
{
    if (cursor.kind != CXCursor_ParenExpr && cursor.kind != CXCursor_UnexposedExpr)
        return false;
    /* Other unexposed expressions, such as va_arg, have text of their own around the child. */
    return cursor_children(inner, 1, cursor) == 1 &&
           (cursor.kind == CXCursor_ParenExpr ||
            clang_equalRanges(clang_getCursorExtent(cursor), clang_getCursorExtent(*inner)));
}

CXCursor cursor_bare(CXCursor cursor)
{
    for (CXCursor inner; cursor_unwrap(&inner, cursor);)
        cursor = inner;
    return cursor;
}

/* A preprocessed file as libclang sees it, and what its cursors do not say for themselves. */
#ifndef GOOSE_FRONT_UNIT_H
#define GOOSE_FRONT_UNIT_H

#include "goose/ir/kernel.h"

#include <clang-c/Index.h>

typedef struct {
    const char *text;
    CXIndex index;
    CXTranslationUnit parsed;
    CXFile file;
    GStringChunk *strings;     /* every string returned below lives here */
    GHashTable *invalid_names; /* of the declarations that clang could not understand */
} Unit;

/* `flags` are those of the user's that change what types mean. `text` must outlive the unit. */
bool unit_init(Unit *unit, const char *text, const GPtrArray *flags, bool is_c23, GError **error);
void unit_clear(Unit *unit);

/* In the user's own files. */
Location unit_location_at(const Unit *unit, size_t offset);
Location unit_location(const Unit *unit, CXCursor cursor);

/* The for statement that starts at `offset`, and the function around it. */
bool unit_find_loop(const Unit *unit, size_t offset, CXCursor *loop, CXCursor *function);

/* Fails if clang found an error in the cursor's text, or in a declaration that it names: clang
 * leaves such code out of the tree. Errors elsewhere are for the C compiler to judge. */
bool unit_check_understood(const Unit *unit, CXCursor cursor, GError **error);

/* The offsets (size_t) at which a keyword stands in the cursor's text. */
GArray *unit_find_keyword(const Unit *unit, CXCursor cursor, const char *keyword);
bool unit_mentions(const Unit *unit, CXCursor cursor, const char *word);

/* The first offset from here on that is not in a blank, a line marker or a pragma. */
size_t unit_next_code(const Unit *unit, size_t offset);

const char *unit_name(const Unit *unit, CXCursor cursor);
const char *unit_type_name(const Unit *unit, CXType type);
/* The source text on one line. */
const char *unit_code(const Unit *unit, CXCursor cursor);
/* The same, shortened for a message. */
const char *unit_excerpt(const Unit *unit, CXCursor cursor);
/* Of a unary, binary or assignment expression. */
const char *unit_operator(const Unit *unit, CXCursor cursor);

size_t cursor_start(CXCursor cursor);
size_t cursor_end(CXCursor cursor);
bool cursor_contains(CXCursor outer, CXCursor inner);

/* Stores the first `room` children, and returns how many there are. */
unsigned cursor_children(CXCursor *children, unsigned room, CXCursor cursor);
CXCursor cursor_last_child(CXCursor cursor);
/* If the cursor is a pair of parentheses or an implicit conversion, gives what is inside. */
bool cursor_unwrap(CXCursor *inner, CXCursor cursor);
/* Without any of those. */
CXCursor cursor_bare(CXCursor cursor);

#endif

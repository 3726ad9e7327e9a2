/* Finds and parses the goose pragmas in preprocessed text. */
#ifndef GOOSE_FRONT_PRAGMA_H
#define GOOSE_FRONT_PRAGMA_H

#include "common/error.h"

typedef enum {
    PRECISION_AS_DECLARED,
    PRECISION_SINGLE,
    PRECISION_DOUBLE_SINGLE,
    PRECISION_DOUBLE,
    PRECISION_QUADRUPLE
} Precision;

typedef struct {
    size_t start, end;     /* of its line, without the newline */
    size_t previous, next; /* where the code before it ends, and the code after it starts */
    bool marks_loop;       /* otherwise a function */
    Precision precision;
    GPtrArray *results; /* the variables that `result` names */
    char *asmfile;      /* or NULL */
} Pragma;

/* An array of Pragma with only the positions set. It frees what parsing adds. */
GArray *pragmas_find(const char *text);

/* The text still has its #define lines. The errors of these two have no position. */
bool pragma_parse(Pragma *pragma, const char *text, GError **error);
/* Blanks the OpenMP pragmas that would run the same loop in parallel. */
bool pragma_drop_openmp(const Pragma *pragma, char *text, GError **error);

/* Whether a `result` clause names the variable that the expression starts with. */
bool pragma_names_result(const Pragma *pragma, const char *expression);

/* Blanks the #define and #undef lines. */
void drop_macros(char *text);
/* Whether the name is first met as a call in a function, with no type before it. */
bool is_called_undeclared(const char *text, const char *name);
/* Skips blanks, line markers and pragmas. */
const char *skip_to_code(const char *at);

#endif

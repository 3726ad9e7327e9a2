/* Finds and parses the goose pragmas in preprocessed text. */
#ifndef GOOSE_FRONT_PRAGMA_H
#define GOOSE_FRONT_PRAGMA_H

#include "common/error.h"

typedef enum {
    PRECISION_AS_DECLARED,
    PRECISION_SINGLE,
    PRECISION_DOUBLE_SINGLE,
    PRECISION_DOUBLE
} Precision;

typedef struct {
    size_t start, end;     /* of its line, without the newline */
    size_t previous, next; /* where the code before it ends, and the code after it starts */
    bool marks_loop;       /* otherwise a function */
    Precision precision;
} Pragma;

/* An array of Pragma with only the positions set. */
GArray *pragmas_find(const char *text);

/* The errors of these two have no position. */
bool pragma_parse(Pragma *pragma, const char *text, GError **error);
/* Blanks the OpenMP pragmas that would run the same loop in parallel. */
bool pragma_drop_openmp(const Pragma *pragma, char *text, GError **error);

#endif

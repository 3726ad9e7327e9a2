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
    size_t start, end; /* of its line, without the newline */
    size_t next;       /* where the code after it starts */
    bool marks_loop;   /* otherwise a function */
    Precision precision;
} Pragma;

/* An array of Pragma with only the positions set. */
GArray *pragmas_find(const char *text);

/* The error has no position. */
bool pragma_parse(Pragma *pragma, const char *text, GError **error);

#endif

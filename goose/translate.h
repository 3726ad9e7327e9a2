/* Splits one preprocessed file into the host program and the kernels that it calls. */
#ifndef GOOSE_TRANSLATE_H
#define GOOSE_TRANSLATE_H

#include "goose/arguments.h"

typedef struct {
    GString *host;
    /* Of GString, each to be compiled apart: the loops on 32-bit lanes, those on 64-bit lanes, and
     * each edited kernel. The first two may be empty. */
    GPtrArray *kernels;
    GPtrArray *kept_paths; /* the files that the user may edit to change the kernels */
} Translation;

void translation_init(Translation *translation);
void translation_clear(Translation *translation);

/* A file without goose pragmas leaves the translation empty. `identity` tells this compilation from
 * others in the same program. */
bool translate(Translation *translation, const Arguments *arguments, const char *source,
               const char *text, const char *identity, GError **error);

#endif

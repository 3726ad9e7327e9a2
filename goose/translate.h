/* Splits one preprocessed file into the host program and the kernels that it calls. */
#ifndef GOOSE_TRANSLATE_H
#define GOOSE_TRANSLATE_H

#include "goose/arguments.h"

typedef struct {
    GString *host;
    GPtrArray *kernels;    /* of GString, each to be compiled apart */
    GPtrArray *kept_paths; /* the files that the user may edit to change the kernels */
} Translation;

void translation_init(Translation *translation);
void translation_clear(Translation *translation);

/* A file without goose pragmas leaves the translation empty. `identity` tells this compilation from
 * others in the same program. */
bool translate(Translation *translation, const Arguments *arguments, const char *source,
               const char *text, const char *identity, GError **error);

#endif

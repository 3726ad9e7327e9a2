/* Splits one preprocessed file into the host program and the kernels that it calls. */
#ifndef GOOSE_TRANSLATE_H
#define GOOSE_TRANSLATE_H

#include "common/error.h"

#include <skein/loop.h>

enum { KERNEL_FILES = 2 };

typedef struct {
    GString *host;
    /* For loops on 32-bit and on 64-bit lanes; empty if there are none. */
    GString *kernels[KERNEL_FILES];
} Translation;

void translation_init(Translation *translation);
void translation_clear(Translation *translation);

/* A file without goose pragmas leaves the translation empty. `identity` tells this compilation from
 * others in the same program. `type_flags` are the user's flags that change what types mean. */
bool translate(Translation *translation, const char *text, const char *identity,
               const GPtrArray *type_flags, SkeinTarget target, GError **error);

#endif

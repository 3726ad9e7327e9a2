/* Describes to libskein the memory that a kernel touches. */
#ifndef GOOSE_EMIT_FOOTPRINTS_H
#define GOOSE_EMIT_FOOTPRINTS_H

#include "goose/emit/emitter.h"

/* The accesses that could meet another, or that libskein must copy or clear. */
GArray *list_footprints(const Kernel *kernel);

/* Whether --goose-zero-results clears it before the loop. */
bool access_is_zeroed(const Kernel *kernel, const Access *access);

/* Declares the array `footprints`. */
void describe_footprints(GString *out, Emitter *emitter, const Inspection *inspection);

#endif

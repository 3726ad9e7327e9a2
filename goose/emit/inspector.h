/* Writes the scalar code that computes the addresses of a kernel's irregular accesses. */
#ifndef GOOSE_EMIT_INSPECTOR_H
#define GOOSE_EMIT_INSPECTOR_H

#include "goose/emit/emitter.h"

/* Defines a SkeinInspector named SKEIN_JOIN(LOOP, inspect). */
void emit_inspector(GString *out, const Kernel *kernel, const GArray *footprints,
                    const Inspection *inspection);

#endif

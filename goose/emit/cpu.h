/* Writes a kernel as C on the lane types. */
#ifndef GOOSE_EMIT_CPU_H
#define GOOSE_EMIT_CPU_H

#include "goose/ir/kernel.h"

/* Defines a SkeinChunk, under the name of the width that the text is compiled for. */
void emit_chunk(GString *out, const Kernel *kernel, const char *name, int copies);

#endif

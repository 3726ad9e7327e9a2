/* Writes a kernel as C that calls libskein. The text is compiled once for each vector width. */
#ifndef GOOSE_EMIT_H
#define GOOSE_EMIT_H

#include "goose/ir/kernel.h"

/* The LANE_BYTES that the kernel needs. */
int emit_lane_bytes(const Kernel *kernel);

/* The start of a file for the kernels with these LANE_BYTES. */
void emit_preamble(GString *out, int lane_bytes);

/* Defines `int name(void *const *captured)`, which returns 0 if the caller must run the loop. */
void emit_kernel(GString *out, const Kernel *kernel, const char *name, SkeinTarget target);

/* One line of C to stand before the original loop, which then runs only if the kernel did not. */
void emit_call(GString *out, const Kernel *kernel, const char *name);

#endif

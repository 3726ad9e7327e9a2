/* Writes a kernel as C that calls libskein. The text is compiled once for each vector width. */
#ifndef GOOSE_EMIT_H
#define GOOSE_EMIT_H

#include "goose/passes/pairs.h"

typedef struct {
    bool for_gpus;
    bool marks_lines; /* with the user's, for a debugger */
    bool has_one_chunk;
} EmitOptions;

typedef struct {
    GString *text;
    int lane_bytes;
    bool lanes_are_trips;
    bool lanes_may_be_trips; /* in runs that they suit */
} KernelText;

/* The start of a file for the kernels with these LANE_BYTES. */
void emit_preamble(GString *out, int lane_bytes);

/* Defines the macros that a kernel's text needs before it. It then defines
 * `int name(void *const *captured)`, which returns 0 if the caller must run the loop. */
void emit_kernel_names(GString *out, const char *name, Location location, SkeinTarget target);

/* The caller frees the text. */
KernelText emit_kernel(Kernel *kernel, const Inspection *inspection, const Pairs *pairs,
                       EmitOptions options);

/* One line of C to stand before the original loop, which then runs only if the kernel did not. It
 * runs the prelude, and hands the kernel the address of each capture. */
void emit_call(GString *out, const char *name, const char *prelude, char *const *captures);

#endif

/* Writes a kernel as C on the lane types. */
#ifndef GOOSE_EMIT_CPU_H
#define GOOSE_EMIT_CPU_H

#include "goose/emit/emitter.h"

/* How a kernel uses the vectors. */
typedef struct {
    LaneUse lanes;
    int copies, lane_bytes;
} Shape;

/* How many blocks of iterations it pays to keep in flight. */
int choose_copies(const Kernel *kernel);

/* Defines a SkeinChunk, named after LOOP and the width that the text is compiled for. */
Shape emit_chunk(GString *out, Kernel *kernel, const GArray *footprints, bool marks_lines);

#endif

/* Writes a kernel as C on the lane types. */
#ifndef GOOSE_EMIT_CPU_H
#define GOOSE_EMIT_CPU_H

#include "goose/emit/emitter.h"

/* How a kernel uses the vectors. */
typedef struct {
    LaneUse lanes;
    int copies, lane_bytes;
    bool has_second_chunk; /* with lanes along the inner loop, for runs of few iterations */
} Shape;

typedef struct {
    Kernel *kernel;
    const GArray *footprints;
    bool marks_lines, has_one_chunk;
} ChunkPlan;

/* How many blocks of iterations it pays to keep in flight. */
int choose_copies(const Kernel *kernel);

/* Defines a SkeinChunk named after LOOP and the width that the text is compiled for, and perhaps
 * one named after LOOP_PART(along_trips). */
Shape emit_chunks(GString *out, const ChunkPlan *plan);

/* Defines LOOP_PART(name) as a SkeinChunk without vectors, and clears the emitter. */
void emit_scalar_chunk(GString *out, Emitter *emitter, const char *name,
                       const char *more_parameters, const char *start);

#endif

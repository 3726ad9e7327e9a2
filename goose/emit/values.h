/* Writes the statements that compute values, each in the text of the loop that it belongs to.
 *
 * A block is `copies` vectors of consecutive iterations, so that independent work hides latency.
 * A varying value has one variable for each copy, which on a GPU is a scalar too; any other value
 * is one scalar. The enclosing code defines `captured`, n0 (the block's first iteration) and
 * active_0, active_1, ... */
#ifndef GOOSE_EMIT_VALUES_H
#define GOOSE_EMIT_VALUES_H

#include "goose/ir/kernel.h"

typedef struct Emitter Emitter;

/* A kernel's text for GPUs, and what the host must know of it. */
typedef struct {
    GString *source;
    const GArray *footprints;
    GPtrArray *parameters; /* the values from before the loop, which the host computes */
    GPtrArray *tiled;      /* the loads that go through the group's memory */
    GPtrArray *sums;       /* the phis that can be summed in slices */
    /* Writes a loop just inside the parallel one, around the text of its body. */
    void (*emit_inner_loop)(Emitter *emitter, const Loop *loop, const char *body);
} GpuText;

struct Emitter {
    GpuText *gpu; /* NULL for the CPU */
    int copies;
    GPtrArray *live;
    bool *done;         /* by id */
    GHashTable *bodies; /* Loop, or NULL for the code before all loops -> GString */
    GStringChunk *strings;
};

void emitter_init(Emitter *emitter, const Kernel *kernel, int copies);
void emitter_clear(Emitter *emitter);

G_GNUC_PRINTF(3, 4) void emit_line(Emitter *emitter, const Loop *scope, const char *format, ...);
GString *emitter_body(const Emitter *emitter, const Loop *scope);

/* These write whatever the value needs, and return an expression that the emitter owns. */
const char *emit_scalar(Emitter *emitter, const Value *value);
const char *emit_vector(Emitter *emitter, const Value *value, int copy);
/* The lanes of a copy that hold iterations and meet the condition. */
const char *emit_active(Emitter *emitter, const Value *condition, int copy);
/* Of the first lane of a copy. */
const char *emit_address(Emitter *emitter, const Place *place, int copy);
const char *emit_stride(Emitter *emitter, const Place *place, int depth);

/* The element itself, as a scalar. */
const char *emit_element(Emitter *emitter, const Place *place, int copy);

/* Computes all that the stores and results need, before any of them could change it, and declares a
 * SkeinPartial resultN for each result. */
void emit_effect_values(Emitter *emitter, const Kernel *kernel);
const char *partial_field(const Shared *result);

const char *storage_name(Storage storage);
const char *vector_type_name(Type type);
/* NULL if the lanes have the same type as the memory. */
const char *foreign_storage_name(Storage storage, Type type);

#endif

/* Writes the statements that compute values, each in the text of the loop that it belongs to.
 *
 * A block is `copies` vectors of consecutive iterations, so that independent work hides latency. A
 * varying value has one variable for each copy. A wide value is a vector, and any other a scalar.
 * The enclosing code defines `captured`, n0 (the block's first iteration), and active_0, active_1
 * and so on, which say where the block holds iterations. */
#ifndef GOOSE_EMIT_EMITTER_H
#define GOOSE_EMIT_EMITTER_H

#include "goose/passes/pairs.h"

typedef enum {
    LANES_NONE,
    LANES_OUTER, /* are iterations of the parallel loop */
    LANES_INNER  /* are trips of the innermost loops */
} LaneUse;

typedef struct Emitter Emitter;

/* A kernel's text for GPUs, and what the host must know of it. */
typedef struct {
    GString *source;
    GPtrArray *parameters; /* the values from before the loop, which the host computes */
    GPtrArray *tiled;      /* the loads that go through the group's memory */
    GArray *sums;          /* of Carry: the phis that can be summed in slices */
} GpuText;

struct Emitter {
    const Kernel *kernel;
    const GArray *footprints; /* of Access, in the order that the host lists them */
    GPtrArray *live;
    LaneUse lanes;
    int copies;
    /* Otherwise a value's copies are written together, which hides latency but takes registers.
     * They must then be asked for in order, and none may be batched. */
    bool takes_copies_singly;
    bool marks_lines;      /* with the user's, for a debugger */
    const GArray *carries; /* for LANES_INNER */
    const Pairs *finished; /* if the inner loop's sums are handed over in `sums` */
    GpuText *gpu;          /* NULL on the host */
    /* These may be NULL. The second may decline to write a loop around the text of its body. */
    void (*begin_trip)(Emitter *emitter, const Loop *loop);
    bool (*write_loop)(Emitter *emitter, const Loop *loop, const char *body);
    const void *context;

    GHashTable *done;   /* loops, and values with how many copies are written */
    GHashTable *bodies; /* Loop, or NULL for the code before all loops -> GString */
    GStringChunk *strings;
};

/* emitter.c */
/* For scalars in one copy; other fields may be set afterwards. Takes over `live`. */
void emitter_init(Emitter *emitter, const Kernel *kernel, const GArray *footprints,
                  GPtrArray *live);
void emitter_clear(Emitter *emitter);
GString *emitter_body(const Emitter *emitter, const Loop *scope);
[[gnu::format(printf, 3, 4)]] void emit_line(Emitter *emitter, const Loop *scope,
                                             const char *format, ...);
/* A string that the emitter owns, as are all that the functions below return. */
[[gnu::format(printf, 2, 3)]] const char *text(const Emitter *emitter, const char *format, ...);

bool loop_has_lanes(const Emitter *emitter, const Loop *loop);
bool is_wide(const Emitter *emitter, const Value *value);
const char *type_name(Type type, bool wide);
const char *storage_name(Storage storage);
guint footprint_number(const Emitter *emitter, const Place *place);

/* operators.c */
const char *binary_text(const Emitter *emitter, Op op, Type type, bool wide, const char *a,
                        const char *b);
const char *select_text(const Emitter *emitter, Type type, bool wide, const char *condition,
                        const char *a, const char *b);
const char *fold_text(const Emitter *emitter, int rule, Type type, bool wide, const char *a,
                      const char *b);
const char *lane_text(const Emitter *emitter, Type type, const char *vector, const char *lane);
/* Of a value that is computed from these arguments alone. */
const char *operation_text(const Emitter *emitter, const Value *value, int copy,
                           const char *const *args);
/* Writes statements that leave the fold of all its lanes in each lane of a variable. */
void emit_lane_fold(Emitter *emitter, GString *out, int rule, Type type, const char *vector);

/* long_operations.c */
/* Whether all copies of the value come from one call, of a function whose name ends in _each. */
bool is_batched(const Emitter *emitter, const Value *value);
/* Makes that call, which leaves them in the array named `each` and the value's id. */
void emit_batch(Emitter *emitter, const Value *value, int copies);
/* What follows T_rsqrt in the name of the function for this copy. */
const char *rsqrt_variant(const Emitter *emitter, const Value *value, int copy);

/* values.c: these write whatever the value needs, and return an expression. */
const char *emit_value(Emitter *emitter, const Value *value, int copy);
const char *emit_as(Emitter *emitter, const Value *value, int copy, bool wide);
#define emit_scalar(emitter, value) emit_value(emitter, value, 0)
/* Where the copy has work in the loop, and meets the condition. */
const char *emit_active(Emitter *emitter, const Value *condition, const Loop *scope, int copy);
const char *emit_any_active(Emitter *emitter, const Value *condition);
/* The number of the trip that the copy's first lane makes. */
const char *trip_text(const Emitter *emitter, int depth, int copy);
/* For a debugger, if the emitter marks lines. */
void emit_line_mark(Emitter *emitter, const Value *value);

/* memory.c */
/* On the host, as an integer: of the first lane, without an index that is wide. The stride of the
 * loop at depth `skipped` is left out. */
const char *emit_address(Emitter *emitter, const Place *place, int copy, int skipped);
const char *emit_stride(Emitter *emitter, const Place *place, int depth);
const char *emit_element(Emitter *emitter, const Place *place, int copy);
const char *emit_load(Emitter *emitter, const Value *load, int copy);
void emit_store(Emitter *emitter, const Loop *scope, const Store *store, int copy);
bool place_is_scattered(const Place *place);

/* loops.c */
void emit_inner_loop(Emitter *emitter, const Loop *loop);
const char *emit_exit(Emitter *emitter, const Value *exit, int copy);
/* Makes the loop's stores, after computing all that they need. */
void emit_stores(Emitter *emitter, const Loop *loop);

/* results.c */
/* Computes all that the results need, before a store could change it. */
void emit_result_values(Emitter *emitter);
/* A SkeinPartial of these values; `lane` is NULL for scalars. */
const char *partial_text(Emitter *emitter, const Shared *result, const char *assigned,
                         const Value *value, int copy, const char *lane);
/* Adds a block to the CPU's running results, and hands those over at the end. */
void emit_result_updates(Emitter *emitter);
void emit_partials(Emitter *emitter, GString *out);

#endif

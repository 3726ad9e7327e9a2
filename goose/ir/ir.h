/* The typed SSA form of one marked loop: a graph of pure values.
 *
 * Branches have become selects and variables have become values. An inner loop is its phis and the
 * exits that read them afterwards. Equal values are one node, and each belongs to the innermost
 * loop that it depends on, so common subexpressions and loop invariants need no pass. Loads are
 * pure because no iteration may write what another reads, and an iteration's stores come last. */
#ifndef GOOSE_IR_H
#define GOOSE_IR_H

#include <glib.h>
#include <skein/loop.h>

typedef enum { TYPE_BOOL, TYPE_I32, TYPE_U32, TYPE_I64, TYPE_U64, TYPE_F32, TYPE_F64 } Type;

#define TYPE_POINTER TYPE_I64

typedef struct {
    const char *name; /* in generated code */
    int size;
    bool is_real, is_signed;
} TypeFacts;

extern const TypeFacts type_facts[];

typedef enum {
    OP_CONSTANT,
    OP_ADDRESS, /* of captured variable number `integer` */
    OP_LOCAL,   /* the address of a variable declared in the loop; none survives lowering */
    OP_COUNTER, /* of `loop` */
    OP_CARRIED, /* what earlier iterations left in `place` */
    OP_PHI,     /* (first value, next value) in `loop` */
    OP_EXIT,    /* (phi) after its loop */
    OP_LOAD,    /* (mask) from `place` */
    OP_CONVERT,
    OP_SELECT, /* (condition, if true, if false) */
    OP_CALL,   /* of `function` */
    OP_RSQRT,
    OP_NEGATE,
    OP_NOT,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_REMAINDER,
    OP_AND,
    OP_OR,
    OP_XOR,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_LESS,
    OP_LESS_EQUAL,
    OP_EQUAL,
    OP_NOT_EQUAL,
    OP_COUNT
} Op;

typedef struct {
    const char *symbol;     /* in C, for binary operators */
    const char *comparison; /* the lane function, for comparisons */
    bool commutes;
} OpFacts;

extern const OpFacts op_facts[OP_COUNT];

typedef struct {
    const char *name; /* of the double version */
    int arity;
    bool on_lanes; /* otherwise libm is called for each lane */
} MathFunction;

/* By the name of its double or float version, or NULL. */
const MathFunction *math_function_named(const char *name);

typedef struct {
    const char *file;
    unsigned line;
} Location;

typedef struct Value Value;

/* Counts n from 0 to trips - 1; the user's counter is start + step * n. */
typedef struct Loop {
    struct Loop *parent;
    int depth; /* 0 for the parallel loop */
    Value *start, *trips;
    int64_t step;
    Value *mask; /* the lanes that reach it */
} Loop;

/* A number as it lies in memory. Integers of 1 and 2 bytes have a 32-bit type. */
typedef struct {
    Type type;
    int size;
} Storage;

/* The memory at base + offset + sum of stride[d] * (n of the loop at depth d). Base and strides are
 * known before the parallel loop starts, and a stride of zero is NULL. */
typedef struct {
    Value *base, *stride[SKEIN_MAX_NESTING];
    int64_t offset;
    Loop *scope; /* the innermost loop with a stride */
    Storage storage;
    /* The fields above identify a place; those below describe its first use. */
    const char *text;
    Location location;
} Place;

enum { MAX_ARGUMENTS = 3 };

struct Value {
    Op op;
    Type type;
    Value *args[MAX_ARGUMENTS];
    union {
        int64_t integer; /* sign- or zero-extended by its type */
        double real;
        Loop *loop;
        Place *place;
        const MathFunction *function;
    };
    /* The fields above identify a value. */
    guint id;
    Loop *scope;  /* NULL if it is known before the parallel loop starts */
    bool varying; /* whether it differs from lane to lane */
};

/* Owns the nodes, and any other memory that lives as long as they do. */
typedef struct {
    GHashTable *values, *places;
    GPtrArray *memory;
    guint value_count;
} Graph;

void graph_init(Graph *graph);
void graph_clear(Graph *graph);
void *graph_allocate(Graph *graph, size_t bytes);
/* Takes over a string from g_malloc. */
const char *graph_keep(Graph *graph, char *text);

/* The one node equal to `value`. Works out its scope and whether it varies, but simplifies nothing:
 * ir/build.h does that. A phi is always new, and its arguments may be set later. */
Value *graph_value(Graph *graph, Value value);
Place *graph_place(Graph *graph, Place place);

/* -1 outside all loops. */
static inline int scope_depth(const Loop *scope)
{
    return scope ? scope->depth : -1;
}

/* The loop at `depth` around or equal to `loop`. */
Loop *loop_at_depth(Loop *loop, int depth);

static inline bool is_integer_constant(const Value *value, int64_t integer)
{
    return value->op == OP_CONSTANT && !type_facts[value->type].is_real &&
           value->integer == integer;
}

static inline bool is_square_root(const Value *value)
{
    return value->op == OP_CALL && value->function == math_function_named("sqrt");
}

#define is_true(value) is_integer_constant(value, 1)
#define is_false(value) is_integer_constant(value, 0)

#endif

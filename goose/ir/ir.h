/* The typed SSA form of one marked loop: a graph of values.
 *
 * Branches have become selects and variables have become values. An inner loop is its phis and the
 * exits that read them afterwards. Equal values are one node, and each belongs to the innermost
 * loop that it depends on, so common subexpressions and loop invariants need no pass.
 *
 * Most loads are pure, because no iteration may write what another reads, and stores come last in
 * the trip of their loop. Where one iteration can reach an element in several ways, the accesses
 * are chained instead, by values of TYPE_ORDER. */
#ifndef GOOSE_IR_H
#define GOOSE_IR_H

#include <glib.h>
#include <skein/loop.h>

/* The numbers are in the order of C's usual arithmetic conversions. */
typedef enum {
    TYPE_BOOL,
    TYPE_I32,
    TYPE_U32,
    TYPE_I64,
    TYPE_U64,
    TYPE_F32,
    TYPE_F64,
    TYPE_F128,
    TYPE_ORDER
} Type;

#define TYPE_POINTER TYPE_I64

typedef struct {
    const char *name, *vector_name; /* in generated code */
    int size;
    bool is_real, is_signed;
} TypeFacts;

extern const TypeFacts type_facts[];

typedef enum {
    OP_CONSTANT,
    OP_ADDRESS, /* of captured variable number `integer` */
    OP_LOCAL,   /* the address of a variable declared in the loop; none survives lowering */
    OP_COUNTER, /* (start, step) of `loop` */
    OP_WITHIN,  /* (trips): whether `loop` has made fewer than that */
    OP_CARRIED, /* what other iterations left in `place` */
    OP_LEADER,  /* the best key so far of the extremum in `place` */
    OP_TERM,    /* column `integer / 2` of a pair's row, or of its source if `integer` is odd */
    OP_PHI,     /* (first value, next value) in `loop` */
    OP_EXIT,    /* (phi) after its loop */
    OP_LOAD,    /* (mask) from `place` */
    OP_BEGIN,   /* the order at the start of an iteration of `loop` */
    OP_READ,    /* (mask, order) from `place` */
    OP_AFTER,   /* (read): the order after it */
    OP_WRITE,   /* (mask, order, value) to `place`; it is the order after it */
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
    const char *symbol; /* in C, for binary operators */
    const char *name;   /* of the function, for types that lack the operator */
    bool compares, commutes;
} OpFacts;

extern const OpFacts op_facts[OP_COUNT];

typedef enum {
    MATH_ON_LANES = 1,  /* otherwise libm is called for each lane */
    MATH_QUADRUPLE = 2, /* otherwise it is computed in double */
    MATH_NOT_OPENCL = 4,
    MATH_APPROXIMATE = 8, /* on lanes, it may differ from libm in the last bits */
    MATH_BATCHED = 16,    /* on lanes, it takes all copies at once */
    MATH_STEPS = 32,      /* a small change of an argument can make it jump */
    MATH_ODD = 64,
    MATH_EVEN = 128
} MathTrait;

typedef struct {
    const char *name;       /* of the double version */
    const char *parameters; /* r for a real, i for an int */
    int traits;
} MathFunction;

/* By the name of its double version, or NULL. */
const MathFunction *math_function_named(const char *name);

typedef struct {
    const char *file;
    unsigned line;
    const char *text; /* the same spot in the preprocessed file */
} Location;

typedef struct Value Value;
typedef struct Place Place;

/* What a trip of a loop leaves in a place, where `mask` holds. */
typedef struct {
    Place *place;
    Value *value, *mask;
} Store;

typedef struct Loop {
    struct Loop *parent;
    int depth;         /* 0 for the parallel loop */
    Value *mask;       /* the lanes that reach it */
    Value *trips;      /* at most; NULL if they cannot be counted beforehand */
    Value *running;    /* the lanes that make this trip; NULL if all make the same ones */
    bool breaks;       /* a lane may make fewer than `trips` */
    bool is_innermost; /* among the live ones; set by kernel_inner_carries */
    Value *busy;       /* see loop_busy_condition; set with is_innermost */
    Store *stores;
    int store_count;
    const char *counter; /* its name, or NULL */
} Loop;

/* A number as it lies in memory. Integers of 1 and 2 bytes have a 32-bit type. */
typedef struct {
    Type type;
    short size, is_pointer;
} Storage;

typedef enum {
    ACCESS_CACHED, /* loaded when first needed, and stored at the end of a trip */
    ACCESS_SHARED, /* written by every iteration: a temporary, a sum or the like */
    ACCESS_SUMMED, /* only added to, so each trip adds its share to the memory */
    ACCESS_ORDERED /* read and written where the program does */
} AccessMode;

/* The memory at base + index + offset + sum of stride[d] * (trips made by the loop at depth d).
 * Only the index is unknown before the parallel loop starts. What is zero is NULL, except base. */
struct Place {
    Value *base, *index, *stride[SKEIN_MAX_NESTING];
    int64_t offset;
    Loop *scope; /* the innermost loop that the address depends on */
    Storage storage;
    /* The fields above identify a place; those below describe its first use. */
    const char *text;
    Location location;
    const Value *source; /* of the pointer, as in Value */
    guint64 lineage;
    guint64 period, base_period; /* divide all terms that move, and all but the pointer */
    AccessMode mode;
    bool named_result; /* its variable is in a `result` clause */
};

/* How closely a real value must follow C, by what it is used for. */
typedef enum {
    DEMAND_LOOSE, /* it is only summed, and the order of the sum already changes the last bits */
    DEMAND_CLOSE, /* it is stored or compared, so only functions may be approximate */
    DEMAND_EXACT  /* it is rounded to an integer, or the like */
} Demand;

/* Otherwise libm is called for each lane. */
bool math_runs_on_lanes(const MathFunction *function, Type type, Demand demand);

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
    bool varying; /* whether it may differ between iterations of the parallel loop */
    /* For a pointer: the value that it is an offset from, and a hash of the variable and members
     * that led to it. Pointers of different lineage are expected, not known, to stay apart. */
    const Value *source;
    guint64 lineage;
    const Location *statement; /* that first computed it */
    Demand demand;
    /* For a phi that says whether a place has been written: where the place's own phi starts from
     * what the memory holds. */
    Value *preloaded;
};

/* Owns the nodes, and any other memory that lives as long as they do. */
typedef struct {
    GHashTable *values, *places;
    GPtrArray *memory;
    guint value_count;
    const Location *statement; /* for new values */
    bool is_strict;            /* every operation is rounded as C rounds it */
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
/* Makes all uses of a value compute it as `model` does, which must not depend on it. */
void graph_redefine(Graph *graph, Value *value, const Value *model);

static inline guint64 extend_lineage(guint64 lineage, guint64 step)
{
    return (lineage ^ step) * 0x9E3779B97F4A7C15U + 1;
}

/* -1 outside all loops. */
static inline int scope_depth(const Loop *scope)
{
    return scope ? scope->depth : -1;
}

static inline Loop *deeper_scope(Loop *a, Loop *b)
{
    return scope_depth(a) < scope_depth(b) ? b : a;
}

/* The loop at `depth` around or equal to `loop`. */
Loop *loop_at_depth(Loop *loop, int depth);

/* Whether its addresses are all known before the parallel loop starts. */
bool place_is_regular(const Place *place);
bool place_varies(const Place *place);

static inline bool touches_memory(const Value *value)
{
    return value->op == OP_LOAD || value->op == OP_READ || value->op == OP_WRITE;
}

static inline bool is_real(const Value *value)
{
    return type_facts[value->type].is_real;
}

static inline bool is_integer_constant(const Value *value, int64_t integer)
{
    return value->op == OP_CONSTANT && !is_real(value) && value->integer == integer;
}

static inline bool is_real_constant(const Value *value, double real)
{
    return value->op == OP_CONSTANT && is_real(value) && value->real == real;
}

static inline bool is_zero_constant(const Value *value)
{
    return is_real_constant(value, 0) || is_integer_constant(value, 0);
}

static inline bool has_trait(const Value *value, MathTrait trait)
{
    return value->op == OP_CALL && value->function->traits & trait;
}

static inline bool is_call_of(const Value *value, const char *name)
{
    return value->op == OP_CALL && g_str_equal(value->function->name, name);
}

#define is_true(value) is_integer_constant(value, 1)
#define is_false(value) is_integer_constant(value, 0)

#endif

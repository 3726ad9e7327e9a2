/* What the files that lower C share.
 *
 * Lowering executes the loop body symbolically. Every variable is a Place, and a State maps the
 * places written so far to their values. Both sides of a branch are executed and their states
 * merged; calls are inlined and short loops unrolled. A refusal unwinds with longjmp, so these
 * files allocate only from the graph. */
#ifndef GOOSE_FRONT_LOWERING_H
#define GOOSE_FRONT_LOWERING_H

#include "goose/front/lower.h"
#include "goose/ir/build.h"

#include <setjmp.h>

typedef struct {
    Place *place;
    Value *value;
    Value *written; /* where `value` stands for the memory */
} Cell;

typedef struct {
    Value *mask; /* the lanes that get here */
    Cell *cells;
    int count, room;
} State;

/* A variable declared inside the marked loop or an inlined function, or a temporary. */
typedef struct Local {
    CXCursor declaration;
    Value *address;
    int64_t size;
    const struct Local *older;
} Local;

typedef struct PastLoad {
    Value *load;
    const struct PastLoad *earlier;
} PastLoad;

/* What has happened on all paths so far. */
typedef struct {
    Value *assumption, *order;
    const Event *last_event;
    const PastLoad *last_load;
} Trail;

typedef enum { JOIN_BREAK, JOIN_CONTINUE, JOIN_RETURN } JoinKind;

/* Where a jump leads. */
typedef struct Join {
    JoinKind kind;
    struct Join *outer;
    const Local *locals;
    const Loop *loop; /* that it lies in */
    Value *mask;      /* at its start */
    State arrived;
    bool leaks;    /* some lanes jumped past it */
    Place *flag;   /* for a rolled loop: whether a lane is still in it; for a call: has returned */
    Value *result; /* for a call: the address of its value, if it has one */
    CXType result_type;
} Join;

/* A rolled inner loop that is being lowered. */
typedef struct Frame {
    Loop *loop;
    struct Frame *outer;
    State before, top; /* the second has the phis in place */
    bool breaks, returns;
    int64_t array_trips; /* if not 0, its counter indexes a temporary that allows only so many */
} Frame;

typedef struct {
    const Unit *unit;
    const MarkedLoop *marked;
    Kernel *kernel;
    Graph *graph;
    GArray *captured; /* of CXCursor, beside the kernel's captures */

    State state;
    Trail trail;
    const Local *locals;
    Loop *loop;
    Frame *frame;
    Join *join;
    int unrolled_copies, call_depth, statements;

    GError **error;
    jmp_buf refused;
} Lowering;

/* lower.c */
[[gnu::format(printf, 3, 4)]] [[noreturn]] void refuse(Lowering *l, CXCursor where,
                                                       const char *format, ...);
void require_understood(Lowering *l, CXCursor code);
CXCursor *children_of(Lowering *l, CXCursor cursor, unsigned *count);
/* Has the kernel run only if this holds. It must be known before the marked loop. */
void assume(Lowering *l, Value *condition);

/* types.c */
CXType type_of(CXCursor cursor);
bool is_array(CXType type);
/* libclang shows a parameter declared as an array with that type, so arrays count too. */
bool is_pointer(CXType type);
bool is_struct(CXType type);
/* Of what the expression, a pointer or array, leads to. */
Value *element_size(Lowering *l, CXCursor pointer);
Storage storage_of(Lowering *l, CXCursor where, CXType type);
/* The type that the loop computes in, which the pragma's precision may change. */
Type working_type(const Lowering *l, Storage storage);
/* The type of products, quotients, roots and exponentials, which double-single narrows. */
Type product_type(const Lowering *l, Type type);
Value *convert_as_assigned(Lowering *l, Value *value, Storage storage);

/* variables.c */
/* These give its address. The declaration of a temporary is a null cursor. */
Value *declare_local(Lowering *l, CXCursor declaration, CXType type);
Value *variable_address(Lowering *l, CXCursor reference);
/* Of something that the code before the marked loop can name. */
Value *capture_text(Lowering *l, const char *lvalue);
/* A temporary condition, for state_set. */
Place *declare_flag(Lowering *l, Value *first);
/* Forgets the variables declared since `locals` was current. */
void leave_block(Lowering *l, State *state, const Local *locals);
const Local *find_local(const Lowering *l, CXCursor declaration);
/* Of the variable that the place lies in; 0 if that is unknown. */
int64_t object_size(const Lowering *l, const Place *place);

/* state.c */
Cell *state_find(const State *state, const Place *place);
Cell *state_cell(Lowering *l, State *state, Place *place);
void state_set(Lowering *l, Place *place, Value *value);
State state_copy(Lowering *l, const State *state);
/* Adds the lanes of another state, which `condition` tells from those already there. */
void state_join(Lowering *l, State *into, const State *other, Value *condition);

typedef struct {
    State state;
    Trail trail;
    const Local *locals;
} Snapshot;

Snapshot snapshot_take(Lowering *l);
void snapshot_restore(Lowering *l, const Snapshot *snapshot);

typedef struct {
    Value *condition, *mask;
    State other;
} Branch;

void branch_begin(Lowering *l, Branch *branch, Value *condition);
void branch_else(Lowering *l, Branch *branch);
void branch_end(Lowering *l, const Branch *branch);

void join_open(Lowering *l, Join *join, JoinKind kind);
/* The innermost one, or NULL. */
Join *join_find(const Lowering *l, JoinKind kind);
/* Takes the lanes that meet the condition there. */
void join_jump(Lowering *l, Join *join, Value *condition);
void join_close(Lowering *l, Join *join);

/* memory.c */
bool is_local(const Place *place);
Place *place_at(Lowering *l, CXCursor where, Value *address, Storage storage);
Value *place_read(Lowering *l, Place *place);
/* Returns the value as stored. */
Value *place_write(Lowering *l, Place *place, Value *value);
/* What other iterations left in a shared or summed place. */
Value *carried_value(Lowering *l, Place *place);
/* Makes the cells that belong to a trip of the current loop its stores. */
void flush_stores(Lowering *l);

/* loads.c */
Value *load(Lowering *l, Place *place);

/* aggregates.c */
Value *field_address(Lowering *l, Value *whole, int64_t offset);
/* `value` is an address if the type is a struct. */
void assign_object(Lowering *l, CXCursor where, Value *address, CXType type, Value *value);
void initialise_object(Lowering *l, CXCursor where, Value *address, CXType type,
                       CXCursor initialiser);

/* expressions.c */
/* NULL for an expression of type void, and the address for an array or a struct. */
Value *lower_expression(Lowering *l, CXCursor expression);
Value *lower_condition(Lowering *l, CXCursor expression);
Place *lower_place(Lowering *l, CXCursor expression);
/* With C's conversions, and the pragma's precision. */
Value *lower_arithmetic(Lowering *l, Op op, Value *a, Value *b);
Value *lower_comparison(Lowering *l, const char *symbol, Value *a, Value *b);

/* calls.c */
Value *lower_call(Lowering *l, CXCursor call);
Value **lower_arguments(Lowering *l, CXCursor call);

/* library.c */
Value *lower_library_call(Lowering *l, CXCursor call, CXCursor function);

/* statements.c */
void lower_statement(Lowering *l, CXCursor statement);

/* header.c */
/* The parts of a for, while or do statement. Missing ones are null cursors. */
typedef struct {
    CXCursor statement, start, test, step, body;
} LoopSyntax;

/* A test `counter + constant SYMBOL bound`, and a step `counter += step`. */
typedef struct {
    CXCursor counter_name, counter_side, bound_side;
    Place *counter;
    const char *symbol;
    Value *start, *step, *trips;
    Value *from, *bound; /* the sides of the first test */
} Header;

LoopSyntax loop_syntax(const Unit *unit, CXCursor statement);
/* In the state after the loop's start. Returns why the trips cannot be counted, or NULL. */
const char *header_read(Lowering *l, Header *header, const LoopSyntax *syntax);
/* After a trip's body: why the header no longer holds, or NULL. */
const char *header_check(Lowering *l, const Header *header, const LoopSyntax *syntax,
                         Value *counter);
Value *counter_after(Lowering *l, const Header *header, Value *trips);

/* loops.c */
void lower_inner_loop(Lowering *l, CXCursor statement);
Loop *open_loop(Lowering *l, const LoopSyntax *syntax, const Header *header);
void lower_body(Lowering *l, const LoopSyntax *syntax);

/* parallel.c */
void lower_parallel_loop(Lowering *l);

#endif

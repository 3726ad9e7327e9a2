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

/* Where `continue` or `return` leads. */
typedef struct {
    State arrived;
    Value *result;
    Storage result_type; /* of size 0 if there is none */
    const Loop *loop;    /* that it lies in */
} Join;

/* A variable declared inside the marked loop or an inlined function. */
typedef struct Local {
    CXCursor declaration;
    Value *address;
    const struct Local *older;
} Local;

typedef struct {
    const Unit *unit;
    CXCursor marked, function;
    Precision precision;
    Kernel *kernel;
    Graph *graph;
    GArray *captured; /* of CXCursor, beside the kernel's captures */

    State state;
    const Local *locals;
    Loop *loop;
    /* At the outermost inner loop: the state before it, and with its phis in place. */
    const State *before_inner, *inner_phis;
    Join *next_iteration, *caller;
    int unrolled_copies, call_depth, statements;

    GError **error;
    jmp_buf refused;
} Lowering;

/* lower.c */
G_GNUC_PRINTF(3, 4)
_Noreturn void refuse(Lowering *l, CXCursor where, const char *format, ...);
void require_understood(Lowering *l, CXCursor code);
CXCursor *children_of(Lowering *l, CXCursor cursor, unsigned *count);

/* types.c */
CXType type_of(CXCursor cursor);
bool is_array(CXType type);
/* libclang shows a parameter declared as an array with that type, so arrays count too. */
bool is_pointer(CXType type);
int64_t element_size(Lowering *l, CXCursor where, CXType pointer);
Storage storage_of(Lowering *l, CXCursor where, CXType type);
/* The type that the loop computes in, which the pragma's precision may change. */
Type working_type(const Lowering *l, Storage storage);
/* The type of products, quotients, roots and exponentials, which double-single narrows. */
Type product_type(const Lowering *l, Type type);
Value *convert_as_assigned(Lowering *l, Value *value, Storage storage);
Type common_type(Type a, Type b);

/* variables.c */
Value *declare_local(Lowering *l, CXCursor declaration);
/* Forgets the variables declared since `locals` was current. */
void leave_block(Lowering *l, State *state, const Local *locals);
const Local *find_local(const Lowering *l, CXCursor declaration);
Value *variable_address(Lowering *l, CXCursor reference);

/* state.c */
Cell *state_find(const State *state, const Place *place);
Cell *state_cell(Lowering *l, State *state, Place *place);
State state_copy(Lowering *l, const State *state);
/* Makes `into` hold `other` where `condition` does. Leaves the mask alone. */
void state_merge(Lowering *l, State *into, const State *other, Value *condition);
/* Takes the current lanes to the join. */
void state_jump(Lowering *l, Join *join, Value *result);

typedef struct {
    Value *condition, *mask;
    State other;
} Branch;

void branch_begin(Lowering *l, Branch *branch, Value *condition);
void branch_else(Lowering *l, Branch *branch);
void branch_end(Lowering *l, const Branch *branch);

/* memory.c */
bool is_local(const Place *place);
Place *place_at(Lowering *l, CXCursor where, Value *address, Storage storage);
Value *place_read(Lowering *l, Place *place);
/* Returns the value as stored. */
Value *place_write(Lowering *l, CXCursor where, Place *place, Value *value);

/* expressions.c */
/* NULL for an expression of type void. */
Value *lower_expression(Lowering *l, CXCursor expression);
Value *lower_condition(Lowering *l, CXCursor expression);
Place *lower_place(Lowering *l, CXCursor expression);
Value *lower_comparison(Lowering *l, const char *symbol, Value *a, Value *b);

/* calls.c */
Value *lower_call(Lowering *l, CXCursor call);

/* statements.c */
void lower_statement(Lowering *l, CXCursor statement);

/* loops.c */
void lower_inner_loop(Lowering *l, CXCursor statement);
void lower_parallel_loop(Lowering *l);

#endif

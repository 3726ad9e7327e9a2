/* Makes values, folding constants and identities on the way. Operands must have the same type. */
#ifndef GOOSE_IR_BUILD_H
#define GOOSE_IR_BUILD_H

#include "goose/ir/ir.h"

/* Of any type; wraps as a conversion would. */
Value *build_integer(Graph *graph, Type type, int64_t integer);
Value *build_real(Graph *graph, Type type, double real);
Value *build_bool(Graph *graph, bool truth);

Value *build_convert(Graph *graph, Type type, Value *value);
Value *build_negate(Graph *graph, Value *value);
Value *build_not(Graph *graph, Value *condition);
/* Integer division never traps, since lanes that C would have skipped compute it too. */
Value *build_binary(Graph *graph, Op op, Value *a, Value *b);
Value *build_select(Graph *graph, Value *condition, Value *a, Value *b);
Value *build_call(Graph *graph, const MathFunction *function, Value *const *args);

Value *build_rsqrt(Graph *graph, Value *value);
Value *build_reciprocal(Graph *graph, Value *value);
/* The model's operation, which is OP_CONVERT or a later one, on other arguments. */
Value *build_like(Graph *graph, const Value *model, Value *const *args);

Value *build_phi(Graph *graph, Loop *loop, Value *first);
Value *build_exit(Graph *graph, Value *phi);
/* A counter, or the like; it may have fewer than two arguments. */
Value *build_loop_value(Graph *graph, Op op, Type type, Loop *loop, Value *a, Value *b);
/* Whether the condition holds in any trip of `loop`, as a value of the `outer` loop around it. */
Value *build_any_trip(Graph *graph, Value *condition, Loop *loop, const Loop *outer);

/* The divisor must not be 0, and the quotient must not overflow. */
uint64_t fold_integers(Op op, bool is_signed, int64_t a, int64_t b);

#endif

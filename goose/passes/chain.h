/* The values that depend on one carried value. In a fold, such as a sum, they only have things
 * added to them; in a last value they are only passed on or dropped. */
#ifndef GOOSE_PASSES_CHAIN_H
#define GOOSE_PASSES_CHAIN_H

#include "goose/ir/kernel.h"

typedef struct {
    const GPtrArray *values; /* among which to look */
    const Value *start;
    bool *member; /* by id */
    guint size;
} Chain;

void chain_init(Chain *chain, const Kernel *kernel, const GPtrArray *values, const Value *start);
void chain_clear(Chain *chain);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Chain, chain_clear)

/* False for NULL. */
bool chain_has(const Chain *chain, const Value *value);

enum { NO_RULE = -1 };

/* The rule is a fold, or SKEIN_LAST. */
bool chain_obeys(const Chain *chain, int rule);
/* The rule by which the chain leads to `end`, or NO_RULE. */
int chain_rule(const Chain *chain, const Value *end);

/* A write that depends on the chain, other than by the value that goes to `except`; or NULL. */
const Use *chain_escape(const Chain *chain, const GArray *uses, const Place *except);

/* For a last value: the condition under which `end` is not the start. */
Value *chain_assigned(const Chain *chain, Graph *graph, const Value *end);

/* The value that a fold starts from. */
Value *fold_identity(Graph *graph, int rule, Type type);

#endif

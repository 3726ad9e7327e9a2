/* The values that depend on one carried value. In a sum they only have things added to them; in a
 * last value they are only passed on or dropped. */
#ifndef GOOSE_PASSES_CHAIN_H
#define GOOSE_PASSES_CHAIN_H

#include "goose/ir/kernel.h"

typedef struct {
    const GPtrArray *values; /* among which to look */
    const Value *start;
    bool *member; /* by id */
} Chain;

void chain_init(Chain *chain, const Kernel *kernel, const GPtrArray *values, const Value *start);
void chain_clear(Chain *chain);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Chain, chain_clear)

/* False for NULL. */
bool chain_has(const Chain *chain, const Value *value);

/* For a condition, adding is OR. */
bool chain_is_sum(const Chain *chain);
bool chain_only_passes_on(const Chain *chain);

#endif

/* Reasoning about conditions, whose comparisons count as independent unknowns. */
#ifndef GOOSE_IR_LOGIC_H
#define GOOSE_IR_LOGIC_H

#include "goose/ir/ir.h"

/* False also if it would take long to find out. */
bool condition_implies(const Value *premise, const Value *conclusion);

/* Tests such as `r2 < cutoff` and `i != j` in an inner loop choose pairs; unlike `i + j < n` they
 * guard no bound. */
bool condition_only_chooses(const Value *condition);

#endif

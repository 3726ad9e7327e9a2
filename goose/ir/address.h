/* Turns an address computation into a Place. */
#ifndef GOOSE_IR_ADDRESS_H
#define GOOSE_IR_ADDRESS_H

#include "goose/ir/ir.h"

/* Sets all that follows from the address, so that equal addresses get equal terms however they were
 * written. Where that holds only as long as an index does not wrap, the condition is ANDed into
 * *assumption. */
void address_analyse(Place *place, Graph *graph, Value *address, Value **assumption);

/* The same integer without the counters that cancel in it, if then none are left. */
Value *address_cancel_counters(Graph *graph, Value *value);

/* Whether they look like the same member of the same array. That places which do not are apart is
 * checked when the loop runs. */
bool places_may_meet(const Place *a, const Place *b);

#endif

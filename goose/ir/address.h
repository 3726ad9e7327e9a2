/* Turns an address computation into a Place. */
#ifndef GOOSE_IR_ADDRESS_H
#define GOOSE_IR_ADDRESS_H

#include "goose/ir/ir.h"

/* Sets the base, strides, offset and scope, so that equal addresses get equal ones however they
 * were written. False if the address is not linear in the loop counters. Where that holds only as
 * long as an index does not wrap, the condition is ANDed into *assumption. */
bool address_analyse(Place *place, Graph *graph, Value *address, Value **assumption);

#endif

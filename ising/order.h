/* The order in which sites are summed out. The frontier is the set of remaining sites that have a
 * summed-out neighbour; a step costs 2^(frontier size). */
#ifndef ISING_ORDER_H
#define ISING_ORDER_H

#include "ising/instance.h"

/* The search gives up at a frontier of this size, far beyond any memory. */
enum { ORDER_MAX_WIDTH = 48 };

typedef struct {
    int *sites;  /* NULL if it gave up */
    int width;   /* the largest frontier */
    double cost; /* the sum of 2^(frontier size) over the steps */
} Order;

/* Searches for a cheap order, for longer where `uses`, the number of sweeps to come, repays it. */
void order_init(Order *order, const IsingInstance *instance, double uses);
void order_clear(Order *order);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Order, order_clear)

#endif

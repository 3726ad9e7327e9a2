/* Searches a tree of boxes, which lies depth first so that no stack is needed. The functions give
 * the first leaf from `at` on that is met, or NONE; the search goes on from the node after it. */
#ifndef TRANSPORT_KERNELS_BOX_TREE_H
#define TRANSPORT_KERNELS_BOX_TREE_H

#include "transport/kernels/curved.h"

FN i32 next_box_around(const Model *model, Span tree, i32 at, const double *point)
{
    while (at < tree.first + tree.count) {
        GLOBAL const Box *box = &model->boxes[at];
        bool holds = true;

        UNROLL for (int a = 0; a < 3; a++)
            holds &= (point[a] >= box->low[a]) & (point[a] <= box->high[a]);
        if (holds && box->item != NONE)
            return at;
        at = holds ? at + 1 : box->after;
    }
    return NONE;
}

/* `slowness` is the reciprocal of each component of the ray's direction, and is finite. */
FN i32 next_box_along(const Model *model, Span tree, i32 at, const double *point,
                      const double *slowness, double length)
{
    while (at < tree.first + tree.count) {
        GLOBAL const Box *box = &model->boxes[at];
        double enters = 0, leaves = length;

        UNROLL for (int a = 0; a < 3; a++) {
            double low = (box->low[a] - point[a]) * slowness[a];
            double high = (box->high[a] - point[a]) * slowness[a];

            enters = greater(enters, lesser(low, high));
            leaves = lesser(leaves, greater(low, high));
        }
        if (enters <= leaves && box->item != NONE)
            return at;
        at = enters <= leaves ? at + 1 : box->after;
    }
    return NONE;
}

#endif

/* Finds a number's place among ascending values. Long lists have slots that narrow the search to a
 * value or two: each slot holds the place of its lower edge, and the next slot that of its upper.
 */
#ifndef TRANSPORT_KERNELS_SEARCH_H
#define TRANSPORT_KERNELS_SEARCH_H

#include "transport/kernels/model.h"

/* How many of the values after the first are at most x. They lie `stride` apart. */
FN i32 strided_steps(GLOBAL const double *values, i32 stride, i32 count, double x)
{
    i32 low = 0;

    for (; count > 1; count -= count / 2)
        low += values[(low + count / 2) * stride] <= x ? count / 2 : 0;
    return low;
}

FN i32 steps_up_to(GLOBAL const double *values, i32 count, double x)
{
    return strided_steps(values, 1, count, x);
}

/* A value on an edge is in the interval below it. */
FN i32 lower_on_edge(GLOBAL const double *edges, i32 index, double x)
{
    return index - ((index > 0) & (edges[index] == x));
}

/* Among ascending edges: -1 below them, and the number of intervals above. */
FN i32 interval_of(GLOBAL const double *edges, i32 intervals, double x)
{
    if (x < edges[0] || x > edges[intervals])
        return x < edges[0] ? -1 : intervals;
    return lower_on_edge(edges, steps_up_to(edges, intervals, x), x);
}

/* The usual case has no branch to mispredict. */
FN i32 search_slot(GLOBAL const i32 *slot, GLOBAL const double *values, i32 stride, double x)
{
    i32 low = slot[0], high = slot[1], next = low + (low < high);

    if (high - low > 2)
        return low + strided_steps(values + low * stride, stride, high - low + 1, x);
    return low + ((low < next) & (values[next * stride] <= x)) +
           ((next < high) & (values[high * stride] <= x));
}

/* A double's bits rise with its logarithm, so they name an octave and a slot in it. */
FN GLOBAL const i32 *energy_slot(const Model *model, i32 first_octave, double energy)
{
    union {
        double real;
        u64 bits;
    } e = {energy};
    i32 number = (i32)(e.bits >> 52) - 1023 - LOWEST_OCTAVE;
    Octave octave = model->octaves[first_octave + (number < 0         ? 0
                                                   : number < OCTAVES ? number
                                                                      : OCTAVES - 1)];

    return model->bins + octave.first_slot + (e.bits << 12 >> 12 >> octave.shift);
}

/* The interval of a grid that holds x, and how far along it x is. Beyond the grid, its end. */
typedef struct {
    i32 index;
    double share;
} Between;

FN i32 find_interval(const Model *model, Grid grid, double energy)
{
    GLOBAL const double *values = model->reals + grid.first;

    return grid.count <= SHORT_LIST
               ? steps_up_to(values, grid.count - 1, energy)
               : search_slot(energy_slot(model, grid.first_octave, energy), values, 1, energy);
}

FN double share_of(double x, double low, double high)
{
    return x >= high ? 1 : x <= low ? 0 : (x - low) / (high - low);
}

FN Between find_between(const Model *model, Grid grid, double energy)
{
    Between at = {find_interval(model, grid, energy), 0};
    GLOBAL const double *ends = model->reals + grid.first + at.index;

    at.share = grid.count > 1 ? share_of(energy, ends[0], ends[1]) : 0;
    return at;
}

#endif

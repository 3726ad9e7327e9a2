/* Decides whether strided accesses can meet. Two are apart if their address ranges are, or if
 * they fall on different bytes of a period common to all their strides, as the fields of an array
 * of structs do. */
#include "parts.h"

static uint64_t magnitude(int64_t x)
{
    return x < 0 ? -(uint64_t)x : (uint64_t)x;
}

Range skein_footprint_range(const SkeinFootprint *f)
{
    /* Signed, so that an origin just below address 0 stays beside the rest of its range. */
    Range range = {(int64_t)f->origin, (Wide)(int64_t)f->origin + f->size};

    for (int d = 0; d < f->dimensions; d++) {
        if (f->count[d] <= 0)
            return (Range){0, 0};
        Wide span = (Wide)f->stride[d] * (f->count[d] - 1);

        *(span < 0 ? &range.low : &range.high) += span;
    }
    return range;
}

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
    while (b && b != a) {
        uint64_t remainder = a % b;

        a = b;
        b = remainder;
    }
    return a;
}

static uint64_t step_size(const SkeinFootprint *f, int d)
{
    return d < f->dimensions && f->count[d] > 1 ? magnitude(f->stride[d]) : 0;
}

uint64_t skein_footprint_period(const SkeinFootprint *f)
{
    uint64_t period = 0;

    for (int d = 0; d < f->dimensions; d++)
        period = common_divisor(period, step_size(f, d));
    return period;
}

bool skein_footprints_overlap(const SkeinFootprint *a, const SkeinFootprint *b)
{
    Range x = skein_footprint_range(a), y = skein_footprint_range(b);

    if (x.low == x.high || y.low == y.high || x.high <= y.low || y.high <= x.low)
        return false;
    uint64_t period = a->scattered || b->scattered
                          ? 0
                          : common_divisor(skein_footprint_period(a), skein_footprint_period(b));

    if (period == 0)
        return true;
    int64_t distance = (int64_t)(b->origin - a->origin);
    uint64_t phase = magnitude(distance) % period;

    if (distance < 0 && phase)
        phase = period - phase;
    return phase < (uint64_t)a->size || phase + b->size > period;
}

/* What iteration 0 touches with the inner strides that are shorter than the parallel one. The
 * longer ones refine `period`. */
static Range own_range(const SkeinFootprint *f, uint64_t *period)
{
    SkeinFootprint own = *f;

    own.count[0] = 1;
    for (int d = 1; d < f->dimensions; d++) {
        if (step_size(f, d) >= step_size(f, 0)) {
            *period = common_divisor(*period, step_size(f, d));
            own.count[d] = 1;
        }
    }
    return skein_footprint_range(&own);
}

/* Iterations are apart if each keeps to a window of its own: a row, or a column of a matrix. */
bool skein_footprints_cross(const SkeinFootprint *a, const SkeinFootprint *b)
{
    if (a->count[0] <= 1 || !skein_footprints_overlap(a, b))
        return false;
    if (a->stride[0] != b->stride[0] || a->stride[0] == 0)
        return true;
    uint64_t period = 0;
    Range x = own_range(a, &period), y = own_range(b, &period);
    Wide distance = y.low - x.low, stride = step_size(a, 0);

    if (period > 0) {
        distance = (distance % period + period + period / 2) % period - period / 2;
        y = (Range){x.low + distance, x.low + distance + (y.high - y.low)};
    }
    Wide width = (x.high > y.high ? x.high : y.high) - (x.low < y.low ? x.low : y.low);

    return width > stride || (period > 0 && width + stride * (a->count[0] - 1) > period);
}

static bool visit_from(const SkeinFootprint *f, int d, SkeinRun run, SkeinVisitor *visit,
                       void *context)
{
    if (d > 0 && d == f->dimensions - 1) {
        run.stride = f->stride[d];
        run.count = run.stride || f->count[d] < 1 ? f->count[d] : 1;
        return run.count < 1 || visit(context, &run);
    }
    if (d == f->dimensions)
        return visit(context, &run);
    /* Two iterations show as well as all of them that an element is shared. */
    int64_t count = f->stride[d] || f->count[d] < 2 ? f->count[d] : 1 + (d == 0);

    for (int64_t n = 0; n < count; n++, run.address += f->stride[d]) {
        run.iteration = d == 0 ? n : run.iteration;
        if (!visit_from(f, d + 1, run, visit, context))
            return false;
    }
    return true;
}

bool skein_footprint_visit(const SkeinFootprint *f, int index, SkeinVisitor *visit, void *context)
{
    return visit_from(f, 0, (SkeinRun){index, 0, (int64_t)f->origin, 0, 1}, visit, context);
}

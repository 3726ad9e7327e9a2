/* Decides whether strided accesses can meet. Two are apart if their address ranges are, or if
 * they fall on different bytes of a period common to all their strides, as the fields of an array
 * of structs do. */
#include "loop_gpu.h"

typedef __int128 Wide; /* holds any address plus any stride times any count */

static uint64_t magnitude(int64_t x)
{
    return x < 0 ? -(uint64_t)x : (uint64_t)x;
}

SkeinRange skein_footprint_range(const SkeinFootprint *f)
{
    /* Signed, so that an origin just below address 0 stays beside the rest of its range. */
    SkeinRange range = {(int64_t)f->origin, (Wide)(int64_t)f->origin + f->size};

    for (int d = 0; d < f->dimensions; d++) {
        if (f->count[d] <= 0)
            return (SkeinRange){0, 0};
        Wide span = (Wide)f->stride[d] * (f->count[d] - 1);

        *(span < 0 ? &range.low : &range.high) += span;
    }
    return range;
}

/* The greatest common divisor of `period` and the strides that f takes. */
static uint64_t refine_period(uint64_t period, const SkeinFootprint *f)
{
    for (int d = 0; d < f->dimensions; d++) {
        uint64_t other = f->count[d] > 1 ? magnitude(f->stride[d]) : 0;

        while (other && other != period) {
            uint64_t remainder = period % other;

            period = other;
            other = remainder;
        }
    }
    return period;
}

bool skein_footprints_overlap(const SkeinFootprint *a, const SkeinFootprint *b)
{
    SkeinRange x = skein_footprint_range(a), y = skein_footprint_range(b);

    if (x.low == x.high || y.low == y.high || x.high <= y.low || y.high <= x.low)
        return false;
    uint64_t period = refine_period(refine_period(0, a), b);

    if (period == 0)
        return true;
    int64_t distance = (int64_t)(b->origin - a->origin);
    uint64_t phase = magnitude(distance) % period;

    if (distance < 0 && phase)
        phase = period - phase;
    return phase < (uint64_t)a->size || phase + b->size > period;
}

bool skein_footprints_independent(const SkeinFootprint *footprints, int count)
{
    for (int i = 0; i < count; i++) {
        const SkeinFootprint *store = &footprints[i];

        if (!store->written)
            continue;
        if (store->dimensions > 0 && store->count[0] > 1 &&
            magnitude(store->stride[0]) < (uint64_t)store->size)
            return false;
        for (int j = 0; j < count; j++)
            if ((j > i || !footprints[j].written) &&
                skein_footprints_overlap(store, &footprints[j]))
                return false;
    }
    return true;
}

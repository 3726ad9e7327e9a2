/* Interval arithmetic on lanes, for showing that a tile of pairs adds nothing.
 *
 * Rounding is monotonic, so bounds that are rounded as the values are still hold. Fused and
 * approximate operations move a value a little further, so comparisons leave a margin. */
#ifndef SKEIN_SPANS_H
#define SKEIN_SPANS_H

#include <skein/lane_math.h>
#include <skein/loop.h>

#if LANE_BYTES == 8
typedef f64 SpanReal;
typedef vf64 vreal;
#define VREAL_(name) vf64_##name
#define SPAN_MAX DBL_MAX
#define SPAN_WHOLE 0x1p30 /* integers up to this are exact, and fit every type */
#else
typedef f32 SpanReal;
typedef vf32 vreal;
#define VREAL_(name) vf32_##name
#define SPAN_MAX FLT_MAX
#define SPAN_WHOLE 0x1p23
#endif

/* A value lies in [low, high], and is no nearer to zero than `least`. Where it is wild it may be
 * anything, NaN included, and the bounds mean nothing. */
typedef struct {
    vreal low, high, least;
    vmask wild;
} vspan;

typedef struct {
    vmask may_hold, may_fail;
} vdoubt;

#if SKEIN_TUNED
#define SPAN_FN FN
#else
#define SPAN_FN LARGE_FN
#endif

#define SPAN_ZERO ((vreal){0})

FN vspan vspan_of(vreal low, vreal high, vmask wild)
{
    return (vspan){low, high, VREAL_(max)(VREAL_(max)(low, -high), SPAN_ZERO), wild};
}

FN vspan vspan_known(SpanReal x)
{
    return vspan_of(VREAL_(splat)(x), VREAL_(splat)(x), vmask_splat(false));
}

FN vspan vspan_unknown(void)
{
    return vspan_of(SPAN_ZERO, SPAN_ZERO, vmask_splat(true));
}

/* The high bound lies `distance` after the low one. */
FN vspan vspan_splat(const f64 *low, int distance)
{
    return vspan_of(VREAL_(splat)(*low), VREAL_(splat)(low[distance]), vmask_splat(false));
}

FN vspan vspan_load(const f64 *low, int distance)
{
    typedef f64 Bounds __attribute__((vector_size(8 * LANES), aligned(8)));

    return vspan_of(__builtin_convertvector(*(const Bounds *)low, vreal),
                    __builtin_convertvector(*(const Bounds *)(low + distance), vreal),
                    vmask_splat(false));
}

/* Each result goes through this, so that what could overflow its type is wild. */
SPAN_FN vspan vspan_within(vspan x, f64 low, f64 high)
{
    x.wild |= ~(VREAL_(le)(VREAL_(splat)(low < -SPAN_MAX ? -SPAN_MAX : low), x.low) &
                VREAL_(le)(x.high, VREAL_(splat)(high > SPAN_MAX ? SPAN_MAX : high)));
    return x;
}

FN vreal vspan_most(vspan x)
{
    return VREAL_(max)(-x.low, x.high);
}

FN vmask vspan_may_differ_from_zero(vspan x)
{
    return x.wild | VREAL_(ne)(vspan_most(x), SPAN_ZERO);
}

FN vspan vspan_negate(vspan x)
{
    return (vspan){-x.high, -x.low, x.least, x.wild};
}

SPAN_FN vspan vspan_add(vspan a, vspan b)
{
    return vspan_of(a.low + b.low, a.high + b.high, a.wild | b.wild);
}

FN vspan vspan_subtract(vspan a, vspan b)
{
    return vspan_add(a, vspan_negate(b));
}

SPAN_FN vspan vspan_multiply(vspan a, vspan b)
{
    vreal p = a.low * b.low, q = a.low * b.high, r = a.high * b.low, s = a.high * b.high;

    return (vspan){VREAL_(min)(VREAL_(min)(p, q), VREAL_(min)(r, s)),
                   VREAL_(max)(VREAL_(max)(p, q), VREAL_(max)(r, s)), a.least * b.least,
                   a.wild | b.wild};
}

FN vspan vspan_fabs(vspan x)
{
    return (vspan){x.least, vspan_most(x), x.least, x.wild};
}

FN vspan vspan_square(vspan x)
{
    vreal low = x.least * x.least, most = vspan_most(x);

    return (vspan){low, most * most, low, x.wild};
}

/* A divisor that a float would flush to zero counts as zero. */
SPAN_FN vspan vspan_divide(vspan a, vspan b)
{
    vmask clears_zero = VREAL_(lt)(VREAL_(splat)(FLT_MIN), VREAL_(max)(b.low, -b.high));

    return vspan_multiply(a, vspan_of(1 / b.high, 1 / b.low, b.wild | (vmask)~clears_zero));
}

#define DEFINE_RISING(name, is_outside)                                                            \
    FN vspan vspan_##name(vspan x)                                                                 \
    {                                                                                              \
        return vspan_of(VREAL_(name)(x.low), VREAL_(name)(x.high), x.wild | (is_outside));         \
    }

DEFINE_RISING(sqrt, VREAL_(lt)(x.low, SPAN_ZERO))
DEFINE_RISING(floor, x.wild)
DEFINE_RISING(ceil, x.wild)
DEFINE_RISING(rint, x.wild)
DEFINE_RISING(round, x.wild)
DEFINE_RISING(trunc, x.wild)

FN vspan vspan_rsqrt(vspan x)
{
    return vspan_divide(vspan_known(1), vspan_sqrt(x));
}

/* x / sqrt(x) */
FN vspan vspan_over_root(vspan x)
{
    x.wild |= VREAL_(le)(x.low, VREAL_(splat)(FLT_MIN));
    return vspan_sqrt(x);
}

LARGE_FN vspan vspan_exp(vspan x)
{
    vreal ends[] = {x.low, x.high};

    VREAL_(exp_each)(ends, 2);
    return vspan_of(ends[0], ends[1], x.wild);
}

LARGE_FN vspan vspan_log(vspan x)
{
    vreal ends[] = {x.low, x.high};

    VREAL_(log_each)(ends, 2);
    return vspan_of(ends[0], ends[1], x.wild | VREAL_(le)(x.low, SPAN_ZERO));
}

FN vspan vspan_fmin(vspan a, vspan b)
{
    return vspan_of(VREAL_(min)(a.low, b.low), VREAL_(min)(a.high, b.high), a.wild | b.wild);
}

FN vspan vspan_fmax(vspan a, vspan b)
{
    return vspan_of(VREAL_(max)(a.low, b.low), VREAL_(max)(a.high, b.high), a.wild | b.wild);
}

/* For a function that is finite everywhere, and never larger than 2. */
FN vspan vspan_within_two(vspan x)
{
    return vspan_of(VREAL_(splat)(-2), VREAL_(splat)(2), x.wild);
}

/* The lowest of some whole numbers; and the others, if there are any. */
FN vspan vspan_lowest_steps(vspan x)
{
    return vspan_of(x.low, x.low, x.wild);
}

FN vspan vspan_higher_steps(vspan x)
{
    return vspan_of(VREAL_(min)(x.low + 1, x.high), x.high, x.wild);
}

FN vspan vspan_either(vspan a, vspan b)
{
    return (vspan){VREAL_(min)(a.low, b.low), VREAL_(max)(a.high, b.high),
                   VREAL_(min)(a.least, b.least), a.wild | b.wild};
}

FN vspan vspan_blend(vmask mask, vspan a, vspan b)
{
    return (vspan){VREAL_(select)(mask, a.low, b.low), VREAL_(select)(mask, a.high, b.high),
                   VREAL_(select)(mask, a.least, b.least), (mask & a.wild) | (~mask & b.wild)};
}

SPAN_FN vspan vspan_select(vdoubt condition, vspan a, vspan b)
{
    return vspan_either(vspan_blend(condition.may_hold, a, b),
                        vspan_blend(condition.may_fail, b, a));
}

FN vspan vspan_pow(vspan x, vspan y)
{
    vmask vanishes = ~(vspan_may_differ_from_zero(x) | y.wild) & VREAL_(lt)(SPAN_ZERO, y.low);

    return vspan_blend(vanishes, x, vspan_exp(vspan_multiply(y, vspan_log(x))));
}

FN vdoubt vdoubt_known(bool holds)
{
    return (vdoubt){vmask_splat(holds), vmask_splat(!holds)};
}

FN vdoubt vdoubt_not(vdoubt a)
{
    return (vdoubt){a.may_fail, a.may_hold};
}

FN vdoubt vdoubt_and(vdoubt a, vdoubt b)
{
    return (vdoubt){a.may_hold & b.may_hold, a.may_fail | b.may_fail};
}

FN vdoubt vdoubt_or(vdoubt a, vdoubt b)
{
    return (vdoubt){a.may_hold | b.may_hold, a.may_fail & b.may_fail};
}

/* Whether a is below b by more than the margin, or `or_equal` and both are zero. */
FN vmask span_is_below(vreal a, vreal b, bool or_equal)
{
    vreal margin = 0x1p-16F * (VREAL_(fabs)(a) + VREAL_(fabs)(b));

    return or_equal ? VREAL_(le)(a + margin, b) : VREAL_(lt)(a + margin, b);
}

SPAN_FN vdoubt vdoubt_lt(vspan a, vspan b)
{
    vmask wild = a.wild | b.wild;

    return (vdoubt){wild | ~span_is_below(b.high, a.low, true),
                    wild | ~span_is_below(a.high, b.low, false)};
}

FN vdoubt vdoubt_le(vspan a, vspan b)
{
    return vdoubt_not(vdoubt_lt(b, a));
}

FN vdoubt vdoubt_eq(vspan a, vspan b)
{
    return (vdoubt){vdoubt_le(a, b).may_hold & vdoubt_le(b, a).may_hold, vmask_splat(true)};
}

FN vdoubt vdoubt_ne(vspan a, vspan b)
{
    return vdoubt_not(vdoubt_eq(a, b));
}

#endif

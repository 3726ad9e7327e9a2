/* precision("quadruple"): a number is the sum of two doubles, which gives 106 bits and the range of
 * a double. The algorithms are Dekker's (1971) and Knuth's. An infinity or NaN lives in the high
 * part, and the low part then means nothing. */
#ifndef SKEIN_DOUBLE_DOUBLE_H
#define SKEIN_DOUBLE_DOUBLE_H

#include <skein/dialect.h>

/* The arithmetic, for a pair T of scalars or lanes R. Compilers may fuse a product with a later
 * sum, so a product whose rounding matters is written as an fma. */
#define DEFINE_DOUBLE_DOUBLE(T, R, MASK)                                                           \
    typedef struct {                                                                               \
        R high, low;                                                                               \
    } T;                                                                                           \
    FN T T##_of(R high, R low)                                                                     \
    {                                                                                              \
        T x = {high, low};                                                                         \
        return x;                                                                                  \
    }                                                                                              \
    FN T T##_from_f64(R x)                                                                         \
    {                                                                                              \
        return T##_of(x, R##_splat(0.0));                                                          \
    }                                                                                              \
    /* Drops a correction that is not finite. */                                                   \
    FN T T##_corrected(R estimate, R correction)                                                   \
    {                                                                                              \
        R zero = R##_splat(0.0);                                                                   \
        R small = R##_select(R##_eq(correction * zero, zero), correction, zero);                   \
        R high = estimate + small;                                                                 \
        return T##_of(high, small - (high - estimate));                                            \
    }                                                                                              \
    FN T T##_exact_sum(R a, R b)                                                                   \
    {                                                                                              \
        R sum = a + b, share = sum - a;                                                            \
        return T##_of(sum, (a - (sum - share)) + (b - share));                                     \
    }                                                                                              \
    FN T T##_add(T a, T b)                                                                         \
    {                                                                                              \
        T high = T##_exact_sum(a.high, b.high), low = T##_exact_sum(a.low, b.low);                 \
        high = T##_corrected(high.high, high.low + low.high);                                      \
        return T##_corrected(high.high, high.low + low.low);                                       \
    }                                                                                              \
    FN T T##_negate(T x)                                                                           \
    {                                                                                              \
        return T##_of(-x.high, -x.low);                                                            \
    }                                                                                              \
    FN T T##_subtract(T a, T b)                                                                    \
    {                                                                                              \
        return T##_add(a, T##_negate(b));                                                          \
    }                                                                                              \
    FN T T##_multiply(T a, T b)                                                                    \
    {                                                                                              \
        R product = R##_fma(a.high, b.high, R##_splat(0.0));                                       \
        R cross = a.high * b.low + a.low * b.high;                                                 \
        return T##_corrected(product, R##_fma(a.high, b.high, -product) + cross);                  \
    }                                                                                              \
    FN T T##_divide(T a, T b)                                                                      \
    {                                                                                              \
        R quotient = a.high / b.high;                                                              \
        R rest = R##_fma(-quotient, b.high, a.high) + (a.low - quotient * b.low);                  \
        return T##_corrected(quotient, rest / b.high);                                             \
    }                                                                                              \
    FN T T##_sqrt(T x)                                                                             \
    {                                                                                              \
        R root = R##_sqrt(x.high);                                                                 \
        return T##_corrected(root, (R##_fma(-root, root, x.high) + x.low) / (root + root));        \
    }                                                                                              \
    FN T T##_select(MASK mask, T a, T b)                                                           \
    {                                                                                              \
        return T##_of(R##_select(mask, a.high, b.high), R##_select(mask, a.low, b.low));           \
    }                                                                                              \
    FN MASK T##_lt(T a, T b)                                                                       \
    {                                                                                              \
        return R##_lt(a.high, b.high) | (R##_eq(a.high, b.high) & R##_lt(a.low, b.low));           \
    }                                                                                              \
    FN MASK T##_ne(T a, T b)                                                                       \
    {                                                                                              \
        return R##_ne(a.high, b.high) | R##_lt(a.low, b.low) | R##_lt(b.low, a.low);               \
    }                                                                                              \
    FN MASK T##_eq(T a, T b)                                                                       \
    {                                                                                              \
        return MASK##_not(T##_ne(a, b));                                                           \
    }                                                                                              \
    FN MASK T##_le(T a, T b)                                                                       \
    {                                                                                              \
        return T##_lt(a, b) | T##_eq(a, b);                                                        \
    }                                                                                              \
    FN T T##_fabs(T x)                                                                             \
    {                                                                                              \
        return T##_select(R##_lt(x.high, R##_splat(0.0)), T##_negate(x), x);                       \
    }                                                                                              \
    FN T T##_fmin(T a, T b)                                                                        \
    {                                                                                              \
        return T##_select(T##_lt(a, b) | T##_ne(b, b), a, b);                                      \
    }                                                                                              \
    FN T T##_fmax(T a, T b)                                                                        \
    {                                                                                              \
        return T##_select(T##_lt(b, a) | T##_ne(b, b), a, b);                                      \
    }

typedef int truth;
#define truth_not(x) (!(x))
#define f64_splat(x) (x)
#define f64_select(condition, a, b) ((condition) ? (a) : (b))
#define f64_lt(a, b) ((a) < (b))
#define f64_eq(a, b) ((a) == (b))
#define f64_ne(a, b) ((a) != (b))
#define f64_fma fma
#define f64_sqrt sqrt

DEFINE_DOUBLE_DOUBLE(f128, f64, truth)

FN f128 f128_from_u64(u64 x)
{
    return f128_exact_sum((f64)(x >> 32 << 32), (f64)(u32)x);
}

FN f128 f128_from_i64(i64 x)
{
    return f128_exact_sum((f64)(x - (i64)(u32)x), (f64)(u32)x);
}

#endif

/* Functions of math.h on the lane types, written once for every instruction set. */
#ifndef SKEIN_LANE_MATH_H
#define SKEIN_LANE_MATH_H

#include <skein/lanes.h>

/* fmin and fmax return the other argument when one is NaN. */
#define DEFINE_REAL_FUNCTIONS(T, BITS, ALL_BUT_SIGN)                                               \
    FN T T##_fabs(T x)                                                                             \
    {                                                                                              \
        return (T)((BITS)x & (ALL_BUT_SIGN));                                                      \
    }                                                                                              \
    FN T T##_fmin(T a, T b)                                                                        \
    {                                                                                              \
        return T##_select(T##_lt(a, b) | T##_ne(b, b), a, b);                                      \
    }                                                                                              \
    FN T T##_fmax(T a, T b)                                                                        \
    {                                                                                              \
        return T##_select(T##_lt(b, a) | T##_ne(b, b), a, b);                                      \
    }

DEFINE_REAL_FUNCTIONS(vf32, vi32, INT32_MAX)

/* exp(x) = 2^n exp(r), where n is the integer nearest x / ln 2 and r = x - n ln 2, with ln 2 in
 * two parts so that the first product is exact. Adding 1.5 * 2^(mantissa bits) rounds to an
 * integer and leaves it in the low bits. Where 2^n would not be a normal number, libm answers. */
FN vf32 vf32_exp(vf32 x)
{
    vmask vanishes = vf32_lt(x, vf32_splat(-104.0F));
    vmask ordinary = vf32_le(vf32_fabs(x), vf32_splat(87.0F));

    if (__builtin_expect(vmask_bits(ordinary | vanishes) != ALL_LANES, 0))
        return LANEWISE(vf32, expf(x[lane]));
    vf32 shifted = x * 0x1.715476p0F + 0x1.8p23F, n = shifted - 0x1.8p23F;
    vf32 r = x - n * 0x1.62e4p-1F - n * 0x1.7f7d1cp-20F;
    vf32 tail = 1.0F / 24 + r * (1.0F / 120 + r * (1.0F / 720 + r * (1.0F / 5040)));
    vf32 series = 1.0F + r * (1.0F + r * (0.5F + r * (1.0F / 6 + r * tail)));

    return vf32_select(vanishes, (vf32){0}, (vf32)((vu32)series + ((vu32)shifted << 23)));
}

#if LANE_BYTES == 8

DEFINE_REAL_FUNCTIONS(vf64, vi64, INT64_MAX)

/* As vf32_exp, with the Chebyshev approximation of degree 11 on |r| <= ln 2 / 2. */
FN vf64 vf64_exp(vf64 x)
{
    vmask vanishes = vf64_lt(x, vf64_splat(-746.0));
    vmask ordinary = vf64_le(vf64_fabs(x), vf64_splat(708.0));

    if (__builtin_expect(vmask_bits(ordinary | vanishes) != ALL_LANES, 0))
        return LANEWISE(vf64, exp(x[lane]));
    vf64 shifted = x * 0x1.71547652b82fep0 + 0x1.8p52, n = shifted - 0x1.8p52;
    vf64 r = x - n * 0x1.62e42feep-1 - n * 0x1.a39ef35793c76p-33;
    vf64 series = 0x1.71de0dae63bb3p-19 + r * (0x1.289185613a3d6p-22 + r * 0x1.af38a9b0ec855p-26);

    series = 0x1.6c16c1788bd90p-10 +
             r * (0x1.a01a01a7c41d5p-13 + r * (0x1.a019b90d2ae7ap-16 + r * series));
    series =
        0x1.5555555555556p-3 + r * (0x1.5555555553d63p-5 + r * (0x1.11111111109b3p-7 + r * series));
    series = 1.0 + r * (1.0 + r * (0x1.0000000000001p-1 + r * series));
    return vf64_select(vanishes, (vf64){0}, (vf64)((vu64)series + ((vu64)shifted << 52)));
}

#endif

#endif

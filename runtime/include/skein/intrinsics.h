/* The x86 intrinsics of the width that is being compiled for. gcc takes longer to read all of
 * immintrin.h than to compile ten marked loops, so where its layout is known only the parts in use
 * are read. */
#ifndef SKEIN_INTRINSICS_H
#define SKEIN_INTRINSICS_H

#if defined(__clang__) || __GNUC__ < 11 || __GNUC__ > 16 || defined(__AVX512IFMA__) ||             \
    defined(_IMMINTRIN_H_INCLUDED)
#include <immintrin.h>
#else
#include <smmintrin.h>
#define _IMMINTRIN_H_INCLUDED
#include <avxintrin.h>

#include <avx2intrin.h>
#include <fmaintrin.h>
#ifdef __AVX512F__
#include <avx512fintrin.h>

#include <avx512dqintrin.h>
#include <avx512vlintrin.h>
#endif
#undef _IMMINTRIN_H_INCLUDED
#endif

#define DEFINE_ROUNDING(T, NAME, INTRINSIC, MODE)                                                  \
    FN T T##_##NAME(T x)                                                                           \
    {                                                                                              \
        return INTRINSIC(x, (MODE) | _MM_FROUND_NO_EXC);                                           \
    }

/* The operations on a floating lane type that are one instruction at every width. */
#define DEFINE_REAL_INTRINSICS(T, INTRINSIC, S, ROUND)                                             \
    DEFINE_ROUNDING(T, floor, INTRINSIC(ROUND##_##S), _MM_FROUND_TO_NEG_INF)                       \
    DEFINE_ROUNDING(T, ceil, INTRINSIC(ROUND##_##S), _MM_FROUND_TO_POS_INF)                        \
    DEFINE_ROUNDING(T, trunc, INTRINSIC(ROUND##_##S), _MM_FROUND_TO_ZERO)                          \
    DEFINE_ROUNDING(T, rint, INTRINSIC(ROUND##_##S), _MM_FROUND_CUR_DIRECTION)                     \
    FN T T##_sqrt(T x)                                                                             \
    {                                                                                              \
        return INTRINSIC(sqrt_##S)(x);                                                             \
    }                                                                                              \
    FN T T##_fma(T a, T b, T c)                                                                    \
    {                                                                                              \
        return INTRINSIC(fmadd_##S)(a, b, c);                                                      \
    }                                                                                              \
    FN T T##_min(T a, T b)                                                                         \
    {                                                                                              \
        return INTRINSIC(min_##S)(a, b);                                                           \
    }                                                                                              \
    FN T T##_max(T a, T b)                                                                         \
    {                                                                                              \
        return INTRINSIC(max_##S)(a, b);                                                           \
    }

#endif

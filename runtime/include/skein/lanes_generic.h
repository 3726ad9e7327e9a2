/* The primitives behind lanes.h where a mask is a vector of all-ones and zero lanes: AVX2, and the
 * portable code that any processor runs. */
#ifndef SKEIN_LANES_GENERIC_H
#define SKEIN_LANES_GENERIC_H

#ifdef __AVX2__
#include <skein/intrinsics.h>
#if LANE_BYTES == 8
#define INTRINSIC_32(name) _mm_##name
#else
#define INTRINSIC_32(name) _mm256_##name
#endif
#define BLEND_vi32(mask, a, b) INTRINSIC_32(blendv_ps)((vf32)(b), (vf32)(a), (vf32)(mask))
#define BLEND_vi64(mask, a, b) _mm256_blendv_pd((vf64)(b), (vf64)(a), (vf64)(mask))
#else
#define BLEND_vi32(mask, a, b) (((a) & (mask)) | ((b) & ~(mask)))
#define BLEND_vi64 BLEND_vi32
#endif

#if LANE_BYTES == 8
typedef vi64 vmask;
#else
typedef vi32 vmask;
#endif

FN vmask vmask_splat(bool on)
{
    return (vmask){0} - (int)on;
}

FN u32 vmask_bits(vmask mask)
{
#if defined(__AVX2__) && LANE_BYTES == 8
    return _mm256_movemask_pd((__m256d)mask);
#elif defined(__AVX2__)
    return _mm256_movemask_ps((__m256)mask);
#else
    u32 bits = 0;

    UNROLL for (int lane = 0; lane < LANES; lane++)
        bits |= mask[lane] & (1U << lane);
    return bits;
#endif
}

/* gcc 12 can crash after folding a comparison into a choice that SSE2 has no instruction for. */
FN vmask vmask_unfolded(vmask mask)
{
#if defined(__SSE2__) && !defined(__AVX2__)
    __asm__("" : "+x"(mask));
#endif
    return mask;
}

#define DEFINE_COMPARISON(T, NAME, OPERATOR)                                                       \
    FN vmask T##_##NAME(T a, T b)                                                                  \
    {                                                                                              \
        return vmask_unfolded(__builtin_convertvector(a OPERATOR b, vmask));                       \
    }

#define DEFINE_PRIMITIVES(T, BITS)                                                                 \
    DEFINE_COMPARISON(T, lt, <)                                                                    \
    DEFINE_COMPARISON(T, le, <=)                                                                   \
    DEFINE_COMPARISON(T, eq, ==)                                                                   \
    DEFINE_COMPARISON(T, ne, !=)                                                                   \
    FN T T##_select(vmask mask, T a, T b)                                                          \
    {                                                                                              \
        BITS chosen = __builtin_convertvector(mask, BITS);                                         \
        return (T)BLEND_##BITS(chosen, (BITS)a, (BITS)b);                                          \
    }                                                                                              \
    FN bool T##_load_packed(T *value, const char *address, vmask mask)                             \
    {                                                                                              \
        return vmask_bits(mask) == ALL_LANES && __builtin_memcpy(value, address, sizeof(T));       \
    }                                                                                              \
    FN bool T##_store_packed(char *address, T value, vmask mask)                                   \
    {                                                                                              \
        return vmask_bits(mask) == ALL_LANES && __builtin_memcpy(address, &value, sizeof(T));      \
    }

DEFINE_PRIMITIVES(vf32, vi32)
DEFINE_PRIMITIVES(vi32, vi32)
DEFINE_PRIMITIVES(vu32, vi32)

#ifdef __AVX2__
DEFINE_REAL_INTRINSICS(vf32, INTRINSIC_32, ps, round)
#else
#define DEFINE_BY_LIBM(T, NAME, F)                                                                 \
    FN T T##_##NAME(T x)                                                                           \
    {                                                                                              \
        return LANEWISE(T, NAME##F(x[lane]));                                                      \
    }

#define DEFINE_REAL_PRIMITIVES(T, F)                                                               \
    DEFINE_BY_LIBM(T, sqrt, F)                                                                     \
    DEFINE_BY_LIBM(T, floor, F)                                                                    \
    DEFINE_BY_LIBM(T, ceil, F)                                                                     \
    DEFINE_BY_LIBM(T, trunc, F)                                                                    \
    DEFINE_BY_LIBM(T, rint, F)                                                                     \
    FN T T##_fma(T a, T b, T c)                                                                    \
    {                                                                                              \
        return LANEWISE(T, fma##F(a[lane], b[lane], c[lane]));                                     \
    }                                                                                              \
    FN T T##_min(T a, T b)                                                                         \
    {                                                                                              \
        return T##_select(T##_lt(a, b), a, b);                                                     \
    }                                                                                              \
    FN T T##_max(T a, T b)                                                                         \
    {                                                                                              \
        return T##_select(T##_lt(b, a), a, b);                                                     \
    }

DEFINE_REAL_PRIMITIVES(vf32, f)
#endif

/* With y an estimate of 1/sqrt(x) and e = 1 - x y^2, the answer is y / sqrt(1 - e), a series in e.
 * AVX2's estimate has 11 bits and holds only for normal floats. Everywhere else e is large or
 * NaN, and the divider takes over. */
#define ESTIMATE_RESIDUAL_LIMIT 0x1p-10F

FN vf32 vf32_rsqrt(vf32 x)
{
#ifdef __AVX2__
    vf32 y = INTRINSIC_32(rsqrt_ps)(x);
    vf32 e = 1.0F - x * y * y;
    vf32 size = (vf32)((vi32)e & INT32_MAX);

    if (__builtin_expect(!INTRINSIC_32(movemask_ps)((vf32) ~(size < ESTIMATE_RESIDUAL_LIMIT)), 1))
        return y + y * e * (0.5F + e * 0.375F);
#endif
    return 1.0F / vf32_sqrt(x);
}

#if LANE_BYTES == 8

DEFINE_PRIMITIVES(vf64, vi64)
DEFINE_PRIMITIVES(vi64, vi64)
DEFINE_PRIMITIVES(vu64, vi64)

#ifdef __AVX2__
#define vf64_from_i32(x) ((vf64)_mm256_cvtepi32_pd((__m128i)(x)))
#define vf64_from_f32(x) ((vf64)_mm256_cvtps_pd(x))

#define INTRINSIC_64(name) _mm256_##name
DEFINE_REAL_INTRINSICS(vf64, INTRINSIC_64, pd, round)
#else
#define vf64_from_i32(x) __builtin_convertvector(x, vf64)
#define vf64_from_f32(x) __builtin_convertvector(x, vf64)
DEFINE_REAL_PRIMITIVES(vf64, )
#endif

/* The same value on the divider. Code that alternates the two keeps both units busy. */
FN vf64 vf64_rsqrt_alternate(vf64 x)
{
    return 1.0 / vf64_sqrt(x);
}

/* By the estimate only where that takes few steps, which is not here. */
#define vf64_rsqrt_if_cheap vf64_rsqrt_alternate

FN vf64 vf64_rsqrt(vf64 x)
{
#ifdef __AVX2__
    vf64 y = _mm256_cvtps_pd(_mm_rsqrt_ps(_mm256_cvtpd_ps(x)));
    vf64 e = 1.0 - x * y * y;
    vf64 size = (vf64)((vi64)e & INT64_MAX);

    if (__builtin_expect(vmask_bits(size < (double)ESTIMATE_RESIDUAL_LIMIT) == ALL_LANES, 1))
        return y + y * e * (0.5 + e * (0.375 + e * (0.3125 + e * 0.2734375)));
#endif
    return vf64_rsqrt_alternate(x);
}

#endif

#endif

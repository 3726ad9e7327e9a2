/* The primitives behind lanes.h on AVX-512, where a mask is one bit per lane. */
#ifndef SKEIN_LANES_AVX512_H
#define SKEIN_LANES_AVX512_H

#include <skein/intrinsics.h>

#if LANE_BYTES == 8
typedef __mmask8 vmask;
#define INTRINSIC_32(name) _mm256_##name
#define INTEGER_REGISTER_32 __m256i
#else
typedef __mmask16 vmask;
#define INTRINSIC_32(name) _mm512_##name
#define INTEGER_REGISTER_32 __m512i
#endif
#define INTRINSIC_64(name) _mm512_##name

FN vmask vmask_splat(bool on)
{
    return (vmask)(on ? ALL_LANES : 0);
}

FN u32 vmask_bits(vmask mask)
{
    /* gcc 12 can spill a comparison's mask as one byte and reload it as four. Hiding where the mask
     * came from makes it widen the value properly. */
    if (!__builtin_constant_p(mask))
        __asm__("" : "+k"(mask));
    return mask;
}

#define DEFINE_COMPARISON(T, NAME, COMPARE, REGISTER, PREDICATE)                                   \
    FN vmask T##_##NAME(T a, T b)                                                                  \
    {                                                                                              \
        return COMPARE((REGISTER)a, (REGISTER)b, PREDICATE);                                       \
    }

/* The four floating predicates have the same numbers as the integer ones. */
#define DEFINE_PRIMITIVES(T, INTRINSIC, REGISTER, MOVED_AS, COMPARED_AS)                           \
    DEFINE_COMPARISON(T, lt, INTRINSIC(cmp_##COMPARED_AS##_mask), REGISTER, _CMP_LT_OS)            \
    DEFINE_COMPARISON(T, le, INTRINSIC(cmp_##COMPARED_AS##_mask), REGISTER, _CMP_LE_OS)            \
    DEFINE_COMPARISON(T, eq, INTRINSIC(cmp_##COMPARED_AS##_mask), REGISTER, _CMP_EQ_OQ)            \
    DEFINE_COMPARISON(T, ne, INTRINSIC(cmp_##COMPARED_AS##_mask), REGISTER, _CMP_NEQ_UQ)           \
    FN T T##_select(vmask mask, T a, T b)                                                          \
    {                                                                                              \
        return (T)INTRINSIC(mask_mov_##MOVED_AS)((REGISTER)b, mask, (REGISTER)a);                  \
    }                                                                                              \
    FN bool T##_load_packed(T *value, const char *address, vmask mask)                             \
    {                                                                                              \
        *value = (T)INTRINSIC(maskz_loadu_##MOVED_AS)(mask, address);                              \
        return true;                                                                               \
    }                                                                                              \
    FN bool T##_store_packed(char *address, T value, vmask mask)                                   \
    {                                                                                              \
        INTRINSIC(mask_storeu_##MOVED_AS)(address, mask, (REGISTER)value);                         \
        return true;                                                                               \
    }

DEFINE_PRIMITIVES(vf32, INTRINSIC_32, vf32, ps, ps)
DEFINE_PRIMITIVES(vi32, INTRINSIC_32, INTEGER_REGISTER_32, epi32, epi32)
DEFINE_PRIMITIVES(vu32, INTRINSIC_32, INTEGER_REGISTER_32, epi32, epu32)

DEFINE_REAL_INTRINSICS(vf32, INTRINSIC_32, ps, roundscale)

/* With y an estimate of 1/sqrt(x) and e = 1 - x y^2, the answer is y / sqrt(1 - e), a series in e.
 * The estimate has 14 bits over the whole range, subnormals included, and is exact at 0 and
 * infinity. There e is NaN, which the minimum replaces, so that the estimate stands. */
FN vf32 vf32_rsqrt(vf32 x)
{
    vf32 y = INTRINSIC_32(maskz_rsqrt14_ps)(vmask_splat(true), x);
    vf32 e = INTRINSIC_32(min_ps)(1.0F - x * y * y, INTRINSIC_32(set1_ps)(1.0F));

    return y + y * (0.5F * e);
}

#if LANE_BYTES == 8

DEFINE_PRIMITIVES(vf64, INTRINSIC_64, vf64, pd, pd)
DEFINE_PRIMITIVES(vi64, INTRINSIC_64, __m512i, epi64, epi64)
DEFINE_PRIMITIVES(vu64, INTRINSIC_64, __m512i, epi64, epu64)

#define GATHER_LANES(T, M, address, offsets, mask)                                                 \
    (T) __builtin_choose_expr(                                                                     \
        sizeof(M) == 8,                                                                            \
        _mm512_mask_i64gather_epi64((__m512i){0}, mask, (__m512i)(offsets), address, 1),           \
        _mm512_mask_i64gather_epi32((__m256i){0}, mask, (__m512i)(offsets), address, 1))

#define vf64_from_i32(x) ((vf64)_mm512_cvtepi32_pd((__m256i)(x)))
#define vf64_from_f32(x) ((vf64)_mm512_cvtps_pd(x))

DEFINE_REAL_INTRINSICS(vf64, INTRINSIC_64, pd, roundscale)

/* As vf32_rsqrt, to the third power of e. */
FN vf64 vf64_rsqrt(vf64 x)
{
    vf64 y = _mm512_rsqrt14_pd(x);
    vf64 e = _mm512_min_pd(1.0 - x * y * y, _mm512_set1_pd(1.0));

    return y + y * e * (0.5 + e * (0.375 + e * 0.3125));
}

#define vf64_rsqrt_if_cheap vf64_rsqrt

/* The same value on the divider, so that code which alternates the two keeps both units busy. Only
 * AMD's divider is fast enough at this width to take half the work. */
FN vf64 vf64_rsqrt_alternate(vf64 x)
{
    return __builtin_cpu_is("amd") ? 1.0 / vf64_sqrt(x) : vf64_rsqrt(x);
}

#endif

#endif

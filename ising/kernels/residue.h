/* Residues modulo a prime below 2^50, POINTS at a time. The whole sweep needs one operation,
 * a + b t with t known in advance, and only that is written per instruction set:
 *
 *   modulus_make(p)          what the other functions need to know of p
 *   factor_make(m, t)        prepares t, one value below p for each lane
 *   residue_one()
 *   residue_add_product(m, a, b, t)
 *   residue_lane(m, a, lane) the value, below p */
#ifndef ISING_KERNELS_RESIDUE_H
#define ISING_KERNELS_RESIDUE_H

#include <skein/dialect.h>

/* a b mod p for a, b < p < 2^50. The quotient is right to within one. */
FN u64 multiply_modulo(u64 a, u64 b, u64 prime)
{
    i64 remainder = (i64)(a * b - (u64)((double)a * (double)b / (double)prime + 0.5) * prime);

    return (u64)remainder + (remainder < 0 ? prime : 0);
}

/* floor(t 2^52 / p), for Shoup's multiplication. */
FN u64 shoup_quotient(u64 t, u64 prime)
{
    u64 above = (u64)((double)t * 4503599627370496.0 / (double)prime) + 1;
    i64 remainder = (i64)((t << 52) - above * prime);

    return above - (remainder < 0) - (remainder < -(i64)prime);
}

#if defined(__AVX2__) && !defined(SKEIN_GPU)
#include <skein/lanes.h>
#define POINTS LANES
#else
#define POINTS 1
#endif

#if POINTS > 1 && defined(__AVX512IFMA__)

/* A residue is the low 52 bits of a lane, below 2^51; the multiplier ignores the bits above. */
typedef vu64 Residue;
typedef struct {
    vu64 value, quotient;
} Factor;
typedef struct {
    vu64 negated, twice;
    u64 prime;
} Modulus;

FN Modulus modulus_make(u64 prime)
{
    return (Modulus){vu64_splat(-prime), vu64_splat(2 * prime), prime};
}

FN Factor factor_make(const Modulus *modulus, const u64 *t)
{
    return (Factor){LANEWISE(vu64, t[lane]),
                    LANEWISE(vu64, shoup_quotient(t[lane], modulus->prime))};
}

FN Residue residue_one(void)
{
    return vu64_splat(1);
}

/* The product is left below 1.5 p, so the sum fits in 52 bits and one subtraction restores it. */
FN Residue residue_add_product(const Modulus *modulus, Residue a, Residue b, Factor t)
{
    __m512i quotient = _mm512_madd52hi_epu64((__m512i){0}, (__m512i)b, (__m512i)t.quotient);
    __m512i sum = _mm512_madd52lo_epu64((__m512i)a, (__m512i)b, (__m512i)t.value);

    sum = _mm512_madd52lo_epu64(sum, quotient, (__m512i)modulus->negated);
    return (vu64)_mm512_mask_sub_epi64(sum,
                                       _mm512_test_epi64_mask(sum, _mm512_set1_epi64(1L << 51)),
                                       sum, (__m512i)modulus->twice);
}

FN u64 residue_lane(const Modulus *modulus, Residue a, int lane)
{
    return (a[lane] & ((1UL << 52) - 1)) % modulus->prime;
}

#elif POINTS > 1

/* A residue is an integer held in a double, of either sign and below 1.4 p in size. */
typedef vf64 Residue;
typedef struct {
    vf64 value, ratio;
} Factor;
typedef struct {
    vf64 negated, inverse;
    u64 prime;
} Modulus;

FN Modulus modulus_make(u64 prime)
{
    return (Modulus){vf64_splat(-(double)prime), vf64_splat(1 / (double)prime), prime};
}

FN Factor factor_make(const Modulus *modulus, const u64 *t)
{
    i64 prime = (i64)modulus->prime;
    vf64 value = LANEWISE(vf64, (double)((i64)t[lane] - ((i64)t[lane] > prime / 2 ? prime : 0)));

    return (Factor){value, value / (double)prime};
}

FN Residue residue_one(void)
{
    return vf64_splat(1);
}

/* Adding 1.5 * 2^52 rounds to an integer. The product is high + low exactly, and every sum after
 * the quotient is an integer below 2^53, so nothing else rounds. */
FN Residue residue_add_product(const Modulus *modulus, Residue a, Residue b, Factor t)
{
    vf64 rounder = vf64_splat(0x1.8p52);
    vf64 quotient = vf64_fma(b, t.ratio, vf64_fma(a, modulus->inverse, rounder)) - rounder;
    vf64 high = b * t.value, low = vf64_fma(b, t.value, -high);

    return vf64_fma(quotient, modulus->negated, high) + (low + a);
}

FN u64 residue_lane(const Modulus *modulus, Residue a, int lane)
{
    return ((i64)a[lane] + 2 * modulus->prime) % modulus->prime;
}

#else

/* One lane of integers, below 2 p: GPUs, and processors without the instructions above. */
typedef u64 Residue;
typedef struct {
    u64 value, quotient;
} Factor;
typedef struct {
    u64 prime;
} Modulus;

FN Modulus modulus_make(u64 prime)
{
    Modulus modulus = {prime};

    return modulus;
}

FN Factor factor_make(const Modulus *modulus, const u64 *t)
{
    Factor factor = {t[0], shoup_quotient(t[0], modulus->prime) << 12};

    return factor;
}

FN Residue residue_one(void)
{
    return 1;
}

FN Residue residue_add_product(const Modulus *modulus, Residue a, Residue b, Factor t)
{
    u64 sum = a + b * t.value - mul_high_u64(b, t.quotient) * modulus->prime;
    u64 reduced = sum - 2 * modulus->prime;

    return reduced < sum ? reduced : sum;
}

FN u64 residue_lane(const Modulus *modulus, Residue a, int lane)
{
    (void)lane;
    return a % modulus->prime;
}

#endif

#endif

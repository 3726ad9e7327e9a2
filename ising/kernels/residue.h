/* Residues modulo a prime just below 2^48, POINTS at a time. These are written for each instruction
 * set:
 *
 *   modulus_make(p)                  what the other functions need to know of p
 *   residue_of(values)               from one value below p for each lane
 *   residue_lane(m, a, lane)         the value, below p
 *   residue_reduce(m, a)
 *   factor_of(m, a)                  prepares a as a multiplier, whose `value` is a residue again
 *   residue_add_product(m, a, b, t)  a + b t
 *
 * Sums are C's own, and grow. From reduced residues, three levels of sums and products are exact.
 * Then each result must be reduced, or with PRODUCT_REDUCES only one that came from sums alone. */
#ifndef ISING_KERNELS_RESIDUE_H
#define ISING_KERNELS_RESIDUE_H

#include <skein/dialect.h>

/* Primes are less than 2^24 below this power of two. */
#define PRIME_BITS 48

/* a b mod p for a, b < p. The quotient is right to within one. */
FN u64 multiply_modulo(u64 a, u64 b, u64 prime)
{
    i64 remainder = (i64)(a * b - (u64)((double)a * (double)b / (double)prime + 0.5) * prime);

    return (u64)remainder + (remainder < 0 ? prime : 0);
}

#if defined(__AVX2__) && !defined(SKEIN_GPU)
#include <skein/lanes.h>
#define POINTS LANES
#else
#define POINTS 1
#endif

#if POINTS > 1 && defined(__AVX512IFMA__)

/* A residue is the low 52 bits of a lane; the multiplier ignores the bits above. */
typedef vu64 Residue;
typedef struct {
    vu64 value, quotient; /* t + p; Shoup's, up to 3 below t 2^52 / p */
} Factor;
typedef struct {
    vu64 negated, multiples[2];
    u64 prime;
} Modulus;
#define PRODUCT_REDUCES false
#define LOW_BITS ((1UL << 52) - 1)
#define TOWARD_ZERO (_MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC)

FN Modulus modulus_make(u64 prime)
{
    return (Modulus){vu64_splat(-prime),
                     {LANEWISE(vu64, lane * prime), LANEWISE(vu64, (lane + LANES) * prime)},
                     prime};
}

FN Residue residue_of(const u64 *values)
{
    return LANEWISE(vu64, values[lane]);
}

FN u64 residue_lane(const Modulus *modulus, Residue a, int lane)
{
    return (a[lane] & LOW_BITS) % modulus->prime;
}

/* The top four bits look up a multiple of p, which leaves the multiplier free. */
FN Residue residue_reduce(const Modulus *modulus, Residue a)
{
    return a - (vu64)_mm512_permutex2var_epi64((__m512i)modulus->multiples[0],
                                               (__m512i)(a >> PRIME_BITS),
                                               (__m512i)modulus->multiples[1]);
}

FN Factor factor_of(const Modulus *modulus, Residue a)
{
    vu64 near = residue_reduce(modulus, a) & LOW_BITS;
    __m512i value = _mm512_min_epu64((__m512i)near, (__m512i)(near + modulus->negated));
    /* Just below 2^52 / p. */
    __m512d ratio = _mm512_set1_pd(0x1p52 / (double)modulus->prime - 0x1p-48);
    __m512d quotient = _mm512_mul_round_pd(_mm512_cvtepu64_pd(value), ratio, TOWARD_ZERO);

    return (Factor){(vu64)value - modulus->negated, (vu64)_mm512_cvttpd_epu64(quotient)};
}

/* The product is left below p + 3 b / 16. Both halves have a surplus of b p, which cancels, and
 * spares clearing a register for the quotient. */
FN Residue residue_add_product(const Modulus *modulus, Residue a, Residue b, Factor t)
{
    __m512i sum = _mm512_madd52lo_epu64((__m512i)a, (__m512i)b, (__m512i)t.value);
    __m512i quotient = _mm512_madd52hi_epu64((__m512i)b, (__m512i)b, (__m512i)t.quotient);

    return (vu64)_mm512_madd52lo_epu64(sum, quotient, (__m512i)modulus->negated);
}

#elif POINTS > 1

/* A residue is an integer of either sign, held in a double. */
typedef vf64 Residue;
typedef struct {
    vf64 value;
} Factor;
typedef struct {
    vf64 negated, inverse;
    u64 prime;
} Modulus;
#define PRODUCT_REDUCES true

FN Modulus modulus_make(u64 prime)
{
    return (Modulus){vf64_splat(-(double)prime), vf64_splat(1 / (double)prime), prime};
}

FN Residue residue_of(const u64 *values)
{
    return LANEWISE(vf64, (double)(i64)values[lane]);
}

FN u64 residue_lane(const Modulus *modulus, Residue a, int lane)
{
    return ((i64)a[lane] + 32 * modulus->prime) % modulus->prime;
}

/* Adding 1.5 * 2^52 rounds the quotient to an integer. */
FN Residue residue_reduce(const Modulus *modulus, Residue a)
{
    vf64 rounder = vf64_splat(0x1.8p52);

    return vf64_fma(vf64_fma(a, modulus->inverse, rounder) - rounder, modulus->negated, a);
}

FN Factor factor_of(const Modulus *modulus, Residue a)
{
    return (Factor){residue_reduce(modulus, a)};
}

/* The whole sum is high + low exactly, and every later result is an integer below 2^53. */
FN Residue residue_add_product(const Modulus *modulus, Residue a, Residue b, Factor t)
{
    vf64 high = vf64_fma(b, t.value, a), low = vf64_fma(b, t.value, -high) + a;

    return residue_reduce(modulus, high) + low;
}

#else

/* One lane of integers: GPUs, and processors without the instructions above. */
typedef u64 Residue;
typedef struct {
    u64 value, quotient; /* Shoup's: up to 2^13 below value 2^64 / p */
} Factor;
typedef struct {
    u64 prime;
} Modulus;
#define PRODUCT_REDUCES false

FN Modulus modulus_make(u64 prime)
{
    Modulus modulus = {prime};

    return modulus;
}

FN Residue residue_of(const u64 *values)
{
    return values[0];
}

FN u64 residue_lane(const Modulus *modulus, Residue a, int lane)
{
    (void)lane;
    return a % modulus->prime;
}

FN Residue residue_reduce(const Modulus *modulus, Residue a)
{
    return a - (u32)(a >> PRIME_BITS) * modulus->prime;
}

FN Factor factor_of(const Modulus *modulus, Residue a)
{
    u64 near = residue_reduce(modulus, a),
        value = near < modulus->prime ? near : near - modulus->prime;
    u64 above = (u64)((double)value * 4503599627370496.0 / (double)modulus->prime);
    Factor factor = {value, (above - (above > 0)) << 12};

    return factor;
}

FN Residue residue_add_product(const Modulus *modulus, Residue a, Residue b, Factor t)
{
    return a + b * t.value - mul_high_u64(b, t.quotient) * modulus->prime;
}

#endif

FN Residue residue_splat(u64 value)
{
    u64 values[POINTS];

    UNROLL for (int lane = 0; lane < POINTS; lane++)
        values[lane] = value;
    return residue_of(values);
}

/* Reduces what residue_add_product gave. */
FN Residue residue_settle(const Modulus *modulus, Residue a)
{
    return PRODUCT_REDUCES ? a : residue_reduce(modulus, a);
}

FN Residue residue_times(const Modulus *modulus, Residue a, Factor t)
{
    return residue_add_product(modulus, residue_splat(0), a, t);
}

#endif

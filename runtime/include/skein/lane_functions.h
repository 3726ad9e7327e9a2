/* The functions that are inlined, for the type that lane_math.h has chosen. The polynomials are
 * minimax fits for relative error, with the highest power first. */

#define MANTISSA_BITS (LIMIT_OF(MANT_DIG) - 1)
#define SIGN_BIT PICK(0x80000000U, 0x8000000000000000U)
/* Adding this rounds to an integer, and leaves that in the low bits. */
#define ROUNDER PICK(0x1.8p23F, 0x1.8p52)
/* ln 2 in two parts, of which the first can be multiplied by an exponent exactly. */
#define LN2_HIGH PICK(0x1.62e4p-1F, 0x1.62e42feep-1)
#define LN2_LOW PICK(0x1.7f7d1cp-20F, 0x1.a39ef35793c76p-33)

FN VREAL V(fabs)(VREAL x)
{
    return (VREAL)((VBITS)x & ~SIGN_BIT);
}

FN VREAL V(copysign)(VREAL x, VREAL sign)
{
    return (VREAL)((VBITS)V(fabs)(x) | ((VBITS)sign & SIGN_BIT));
}

/* fmin and fmax return the other argument when one is NaN. */
FN VREAL V(fmin)(VREAL a, VREAL b)
{
    return V(select)(V(ne)(b, b), a, V(min)(a, b));
}

FN VREAL V(fmax)(VREAL a, VREAL b)
{
    return V(select)(V(ne)(b, b), a, V(max)(a, b));
}

FN VREAL V(round)(VREAL x)
{
    return V(trunc)(x + V(copysign)(V(splat)(0.5F - LIMIT_OF(EPSILON) / 4), x));
}

FN vmask V(has_sign)(VBITS x)
{
    return PICK(vi32_lt, vi64_lt)((VSIGNED)x, (VSIGNED){0});
}

FN u32 V(signs)(VBITS x)
{
    return vmask_bits(V(has_sign)(x));
}

/* Has its sign bit set where x is NaN or larger in size than the limit. These tests are made on
 * integers, since multipliers are scarcer than the units for those. */
FN VBITS V(exceeds)(VREAL x, REAL limit)
{
    return (VBITS)V(splat)(limit) - (VBITS)V(fabs)(x);
}

/* The same where x is not a positive normal number. */
FN VBITS V(is_unusual)(VREAL x)
{
    return ((VBITS)V(splat)(LIMIT_OF(MAX)) - (VBITS)x) |
           ((VBITS)x - (VBITS)V(splat)(LIMIT_OF(MIN)));
}

#define POLYNOMIAL(y, x, ...)                                                                      \
    do {                                                                                           \
        static const REAL terms[] = {__VA_ARGS__};                                                 \
        UNROLL for (size_t t = 0; t < sizeof terms / sizeof *terms; t++)                           \
            EACH_COPY (c)                                                                          \
                y[c] = t ? y[c] * x[c] + terms[t] : V(splat)(terms[0]);                            \
    } while (0)
#define LIST_OF(...) __VA_ARGS__

/* Two quotients share one division, by the product of their divisors, unless that product or the
 * first divisor is in the outer half of the exponents. If every dividend is one constant between 1
 * and 2^20, `constant` is that, and saves a step. Otherwise it is 0. */
FN void V(divide_each)(VREAL *x, const VREAL *divisors, REAL constant, int count)
{
    const VBITS quarter = (VBITS){0} + SIGN_BIT / 4;
    VBITS is_moderate = ~(VBITS){0};
    VREAL products[MOST_COPIES];

    UNROLL for (int c = 0; c + 1 < count; c += 2) {
        products[c] = divisors[c] * divisors[c + 1];
        is_moderate &= (VBITS)products[c] + quarter;
        if (constant == 0)
            is_moderate &= (VBITS)divisors[c] + quarter;
    }
    if (__builtin_expect(count % 2 || V(signs)(is_moderate + is_moderate) != ALL_LANES, 0))
        EACH_COPY (c)
            x[c] /= divisors[c];
    else if (constant == 0)
        EACH_COPY (c)
            x[c] *= 1 / products[c & ~1] * divisors[c ^ 1];
    else
        EACH_COPY (c)
            x[c] = constant / products[c & ~1] * divisors[c ^ 1];
}

/* Beyond this size of x, exp(x) is near the end of the normal numbers. */
#define LARGEST_POWER PICK(86, 707)

/* Brings x within that, by a whole number whose exponential rounds well, and gives the factor that
 * makes up for it. */
FN VREAL V(reduce_power)(VREAL *x)
{
    const VREAL zero = {0}, size = V(fabs)(*x);
    vmask is_near = V(le)(size, V(splat)(LARGEST_POWER)), is_negative = V(lt)(*x, zero);
    vmask is_finite = V(le)(size, V(splat)(PICK(104, 746)));
    VREAL finite = V(select)(is_negative, V(splat)(PICK(0x1.36121ep-45F, 0x1.2705b5b153fb8p-169)),
                             V(splat)(PICK(0x1.a6b766p44F, 0x1.bc473cfede104p168)));
    VREAL factor = V(select)(is_finite, finite, V(select)(is_negative, zero, *x + INFINITY));

    *x = V(select)(is_near, *x,
                   V(select)(is_finite, *x - V(copysign)(V(splat)(PICK(31, 117)), *x), zero));
    return V(select)(is_near, V(splat)(1), factor);
}

/* exp(x + tail) = 2^n (1 + r series), where n is the integer nearest x / ln 2, and is in the low
 * bits of `shifted`. `tails` may be NULL. */
typedef struct {
    VREAL shifted[MOST_COPIES], r[MOST_COPIES], series[MOST_COPIES];
} V(ExpParts);

FN void V(exp_parts)(V(ExpParts) * parts, const VREAL *x, const VREAL *tails, int count)
{
    EACH_COPY (c)
        parts->shifted[c] = x[c] * (REAL)0x1.71547652b82fep0 + ROUNDER;
    EACH_COPY (c) {
        VREAL n = parts->shifted[c] - ROUNDER, r = x[c] - n * LN2_HIGH;

        parts->r[c] = tails ? r + (tails[c] - n * LN2_LOW) : r - n * LN2_LOW;
    }
    POLYNOMIAL(parts->series, parts->r,
               PICK(LIST_OF(0x1.6a2394p-10F, 0x1.123a16p-7F, 0x1.5558f4p-5F, 0x1.555492p-3F,
                            0x1.fffffcp-2F),
                    LIST_OF(0x1.ad7ff688d2ffcp-26, 0x1.28ad96648a16p-22, 0x1.71df25349cc97p-19,
                            0x1.a01999e62c637p-16, 0x1.a01a012a49e79p-13, 0x1.6c16c184381bap-10,
                            0x1.1111111127c68p-7, 0x1.555555555083cp-5, 0x1.55555555554fap-3,
                            0x1.000000000000ap-1)),
               1);
}

FN VREAL V(times_power)(VREAL x, VREAL shifted)
{
    return (VREAL)((VBITS)x + ((VBITS)shifted << MANTISSA_BITS));
}

FN void V(exp_with_tails)(VREAL *x, const VREAL *tails, int count)
{
    VREAL factors[MOST_COPIES] = {0};
    VBITS excess = {0};
    V(ExpParts) p;

    EACH_COPY (c)
        excess |= V(exceeds)(x[c], LARGEST_POWER);

    bool is_far = __builtin_expect(V(signs)(excess) != 0, 0);

    if (is_far)
        EACH_COPY (c)
            factors[c] = V(reduce_power)(&x[c]);
    V(exp_parts)(&p, x, tails, count);
    EACH_COPY (c)
        x[c] = V(times_power)(p.series[c] * p.r[c] + 1, p.shifted[c]);
    if (is_far)
        EACH_COPY (c)
            x[c] *= factors[c];
}

/* tanh |x| = m / (m + 2), with m = exp(2 |x|) - 1. */
FN void V(tanh_each)(VREAL *x, int count)
{
    VREAL doubled[MOST_COPIES];
    V(ExpParts) p;

    EACH_COPY (c)
        doubled[c] = V(min)(V(splat)(40), 2 * V(fabs)(x[c]));
    V(exp_parts)(&p, doubled, NULL, count);
    EACH_COPY (c) {
        VREAL power = V(times_power)(V(splat)(1), p.shifted[c]);
        VREAL m = power * (p.series[c] * p.r[c]) + (power - 1);

        x[c] = V(copysign)(m / (m + 2), x[c]);
    }
}

FN void V(exp_each)(VREAL *x, int count)
{
    V(exp_with_tails)(x, NULL, count);
}

/* Kernels that users have edited and stored call this. */
FN VREAL V(exp)(VREAL x)
{
    V(exp_each)(&x, 1);
    return x;
}

/* x = 2^e (1 + f), with 1 + f between the roots of 1/2 and 2. For s = f / (2 + f),
 * log(1 + f) = 2 atanh(s) = s (2 + rest). */
typedef struct {
    VREAL e[MOST_COPIES], f[MOST_COPIES], s[MOST_COPIES], rest[MOST_COPIES];
    VBITS is_unusual;
} V(LogParts);

FN void V(log_parts)(V(LogParts) * parts, const VREAL *x, int count)
{
    const VBITS one = (VBITS)V(splat)(1), root = (VBITS)V(splat)(0x1.6a09e667f3bcdp-1);
    VREAL squares[MOST_COPIES], series[MOST_COPIES];

    parts->is_unusual = (VBITS){0};
    EACH_COPY (c) {
        VBITS biased = ((VBITS)x[c] + (one - root)) >> MANTISSA_BITS;
        VREAL scaled = (VREAL)((VBITS)x[c] + one - (biased << MANTISSA_BITS));

        parts->f[c] = scaled - 1;
        parts->s[c] = parts->f[c] / (scaled + 1);
        parts->e[c] =
            (VREAL)((VBITS)V(splat)(ROUNDER) | biased) - (ROUNDER + LIMIT_OF(MAX_EXP) - 1);
        parts->is_unusual |= V(is_unusual)(x[c]);
    }
    EACH_COPY (c)
        squares[c] = parts->s[c] * parts->s[c];
    POLYNOMIAL(series, squares,
               PICK(LIST_OF(0x1.31e38p-2F, 0x1.995eb4p-2F, 0x1.55557ap-1F),
                    LIST_OF(0x1.2f06524994585p-3, 0x1.39a1a38ddbeedp-3, 0x1.74663fc9ad14ap-3,
                            0x1.c71c5205232d2p-3, 0x1.24924941f6528p-2, 0x1.999999997fd58p-2,
                            0x1.5555555555592p-1)));
    EACH_COPY (c)
        parts->rest[c] = squares[c] * series[c];
}

/* Lanes that a condition leaves out often hold zeros or negative numbers, which libm is slow with.
 */
LARGE_FN VREAL V(mend_log)(VREAL y, VREAL x)
{
    vmask is_subnormal = V(lt)((VREAL){0}, x) & V(lt)(x, V(splat)(LIMIT_OF(MIN)));

    EACH_LANE(is_subnormal, y[lane] = LIBM(log)(x[lane]));
    y = V(select)(V(le)(x, V(splat)(LIMIT_OF(MAX))), y, x);
    y = V(select)(V(eq)(x, (VREAL){0}), V(splat)(-INFINITY), y);
    return V(select)(V(lt)(x, (VREAL){0}), V(splat)(NAN), y);
}

FN void V(log_each)(VREAL *x, int count)
{
    VREAL y[MOST_COPIES];
    V(LogParts) p;

    V(log_parts)(&p, x, count);
    EACH_COPY (c)
        y[c] = p.e[c] * LN2_HIGH + (p.f[c] + (p.e[c] * LN2_LOW - p.s[c] * (p.f[c] - p.rest[c])));
    if (__builtin_expect(V(signs)(p.is_unusual) != 0, 0))
        EACH_COPY (c)
            y[c] = V(mend_log)(y[c], x[c]);
    EACH_COPY (c)
        x[c] = y[c];
}

/* Beyond this exponent the logarithm's error would show. */
#define LARGEST_EXPONENT 32

LARGE_FN VREAL V(mend_pow)(VREAL z, VREAL x, VREAL y)
{
    const VREAL zero = {0};
    vmask is_moderate = V(le)(V(fabs)(y), V(splat)(LARGEST_EXPONENT));
    vmask is_finite = V(le)(V(fabs)(x), V(splat)(LIMIT_OF(MAX)));
    vmask vanishes = PICK(vu32_eq, vu64_eq)((VBITS)x, (VBITS)zero) & V(lt)(zero, y);
    vmask is_complex = V(lt)(x, zero) & is_finite & V(ne)(V(trunc)(y), y);
    vmask is_right = is_moderate & is_finite & V(le)(V(splat)(LIMIT_OF(MIN)), x);

    EACH_LANE((vmask) ~(is_right | vanishes | is_complex), z[lane] = LIBM(pow)(x[lane], y[lane]));
    return V(select)(vanishes, zero, V(select)(is_complex, V(splat)(NAN), z));
}

/* exp(y log x), with the logarithm and the product each in two parts. */
FN void V(pow_each)(VREAL *x, const VREAL *y, int count)
{
    VREAL z[MOST_COPIES], tails[MOST_COPIES];
    V(LogParts) p;

    if (!LANES_FUSE) {
        EACH_COPY (c)
            x[c] = LANEWISE(VREAL, LIBM(pow)(x[c][lane], y[c][lane]));
        return;
    }
    V(log_parts)(&p, x, count);
    EACH_COPY (c) {
        VREAL twice = p.s[c] + p.s[c], whole = p.e[c] * LN2_HIGH, high = whole + twice;
        VREAL residual = V(fma)(-p.s[c], p.f[c], p.f[c] - twice);
        VREAL small = residual * (1 - p.s[c]) + (whole - high + twice) + p.e[c] * LN2_LOW;
        VREAL low = y[c] * (p.s[c] * p.rest[c] + small);

        z[c] = V(fma)(y[c], high, low);
        tails[c] = V(fma)(y[c], high, -z[c]) + low;
        p.is_unusual |= V(exceeds)(y[c], LARGEST_EXPONENT);
    }
    V(exp_with_tails)(z, tails, count);
    if (__builtin_expect(V(signs)(p.is_unusual) != 0, 0))
        EACH_COPY (c)
            z[c] = V(mend_pow)(z[c], x[c], y[c]);
    EACH_COPY (c)
        x[c] = z[c];
}

LARGE_FN VREAL V(wave_by_libm)(VREAL x, bool is_cosine)
{
    return LANEWISE(VREAL, is_cosine ? LIBM(cos)(x[lane]) : LIBM(sin)(x[lane]));
}

/* Whether libm must take over, since three parts of pi would not do. */
FN bool V(needs_more_pi)(const VREAL *x, int count)
{
    VBITS excess = {0};

    EACH_COPY (c)
        excess |= V(exceeds)(x[c], PICK(1e4F, 1e9));
    return __builtin_expect(!LANES_FUSE || V(signs)(excess) != 0, 0);
}

/* x - n part pi */
FN VREAL V(less_turns)(VREAL x, VREAL n, REAL part)
{
    x = V(fma)(n, V(splat)(part * PICK(-0x1.921fb6p1F, -0x1.921fb54442d18p1)), x);
    x = V(fma)(n, V(splat)(part * PICK(0x1.777a5cp-24F, -0x1.1a62633145c07p-53)), x);
    return V(fma)(n, V(splat)(part * PICK(0x1.ee59dap-49F, 0x1.f1976b7ed8fbcp-109)), x);
}

#define ONE_OVER_PI ((REAL)0x1.45f306dc9c883p-2)
#define HIGHEST_BIT (8 * sizeof(REAL) - 1)

/* Both are the sine of r = |x| - n pi, within a quarter turn of zero, but for the sign. For the
 * cosine n is half an odd number. */
FN void V(wave_each)(VREAL *x, int count, bool is_cosine)
{
    VREAL r[MOST_COPIES], squares[MOST_COPIES], series[MOST_COPIES];

    if (V(needs_more_pi)(x, count)) {
        EACH_COPY (c)
            x[c] = V(wave_by_libm)(x[c], is_cosine);
        return;
    }
    EACH_COPY (c) {
        VREAL size = V(fabs)(x[c]), turns = size * ONE_OVER_PI;
        VREAL shifted = (is_cosine ? turns + 0.5F : turns) + ROUNDER;
        VBITS sign = (VBITS)shifted << HIGHEST_BIT;

        r[c] = V(less_turns)(size, is_cosine ? shifted - ROUNDER - 0.5F : shifted - ROUNDER, 1);
        x[c] = (VREAL)(is_cosine ? sign : sign ^ ((VBITS)x[c] & SIGN_BIT));
    }
    EACH_COPY (c)
        squares[c] = r[c] * r[c];
    POLYNOMIAL(series, squares,
               PICK(LIST_OF(0x1.5d9ec6p-19F, -0x1.9f6de8p-13F, 0x1.110ec8p-7F, -0x1.55554cp-3F),
                    LIST_OF(0x1.88159722a721cp-49, -0x1.ae42628a62d4bp-41, 0x1.6123c867b1de2p-33,
                            -0x1.ae6454c099759p-26, 0x1.71de3a5270d2cp-19, -0x1.a01a01a014577p-13,
                            0x1.11111111110bdp-7, -0x1.5555555555555p-3)));
    EACH_COPY (c)
        x[c] = (VREAL)((VBITS)x[c] ^ (VBITS)(r[c] + r[c] * squares[c] * series[c]));
}

/* x becomes its sine. Within an eighth of a turn of a multiple of pi / 2, both series are shorter,
 * and the quadrant says which is which. */
FN void V(sincos_each)(VREAL *x, VREAL *cosines, int count)
{
    VREAL shifted[MOST_COPIES], r[MOST_COPIES], squares[MOST_COPIES], odd[MOST_COPIES],
        even[MOST_COPIES];

    if (V(needs_more_pi)(x, count)) {
        EACH_COPY (c)
            cosines[c] = V(wave_by_libm)(x[c], true), x[c] = V(wave_by_libm)(x[c], false);
        return;
    }
    EACH_COPY (c)
        shifted[c] = V(fabs)(x[c]) * (2 * ONE_OVER_PI) + ROUNDER;
    EACH_COPY (c)
        r[c] = V(less_turns)(V(fabs)(x[c]), shifted[c] - ROUNDER, 0.5F), squares[c] = r[c] * r[c];
    POLYNOMIAL(odd, squares,
               PICK(LIST_OF(-0x1.99393ep-13F, 0x1.11071cp-7F, -0x1.555544p-3F),
                    LIST_OF(0x1.5d8a49b9302e3p-33, -0x1.ae5e47f8b8ce2p-26, 0x1.71de3550ba79ep-19,
                            -0x1.a01a019be41b1p-13, 0x1.111111110f708p-7, -0x1.5555555555548p-3)));
    POLYNOMIAL(even, squares,
               PICK(LIST_OF(0x1.99e1d4p-16F, -0x1.6c0c12p-10F, 0x1.55554ap-5F),
                    LIST_OF(-0x1.8f9e6af5343f1p-37, 0x1.1ee9cbfc9de5cp-29, -0x1.27e4f7d9dd93dp-22,
                            0x1.a01a019c6d651p-16, -0x1.6c16c16c14eacp-10, 0x1.555555555554ap-5)),
               -0.5F, 1);
    EACH_COPY (c) {
        VREAL sine = r[c] + r[c] * squares[c] * odd[c];
        VBITS is_odd = (VBITS)shifted[c] << HIGHEST_BIT,
              sign = (VBITS)shifted[c] << (HIGHEST_BIT - 1);
        vmask swaps = V(has_sign)(is_odd);

        cosines[c] = (VREAL)((VBITS)V(select)(swaps, sine, even[c]) ^ ((sign ^ is_odd) & SIGN_BIT));
        x[c] = (VREAL)((VBITS)V(select)(swaps, even[c], sine) ^ ((sign ^ (VBITS)x[c]) & SIGN_BIT));
    }
}

FN void V(sin_each)(VREAL *x, int count)
{
    V(wave_each)(x, count, false);
}

FN void V(cos_each)(VREAL *x, int count)
{
    V(wave_each)(x, count, true);
}

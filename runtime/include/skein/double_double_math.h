/* The functions of math.h in double-double. */
#ifndef SKEIN_DOUBLE_DOUBLE_MATH_H
#define SKEIN_DOUBLE_DOUBLE_MATH_H

#include <skein/double_double.h>

#define F128_LN2 f128_of(0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56)
#define F128_LN10 f128_of(0x1.26bb1bbb55516p+1, -0x1.f48ad494ea3e9p-53)

FN f128 f128_plus(f128 x, double y)
{
    return f128_add(x, f128_from_f64(y));
}

FN f128 f128_times(f128 x, double y)
{
    return f128_multiply(x, f128_from_f64(y));
}

FN f128 f128_over(f128 x, double y)
{
    return f128_divide(x, f128_from_f64(y));
}

/* libm's answer stands where it is special, and where the formula differs from it only by its own
 * rounding, so that pow(2, 3) is exactly 8. */
FN f128 f128_refined(double plain, f128 precise)
{
    double change = fabs(f128_plus(precise, -plain).high);

    return change > 0x1p-100 * fabs(plain) && change < INFINITY ? precise : f128_from_f64(plain);
}

FN f128 f128_ldexp(f128 x, int exponent)
{
    return f128_corrected(ldexp(x.high, exponent), ldexp(x.low, exponent));
}

FN f128 f128_copysign(f128 x, f128 sign)
{
    return !signbit(x.high) == !signbit(sign.high) ? x : f128_negate(x);
}

FN f128 f128_fma(f128 a, f128 b, f128 c)
{
    return f128_add(f128_multiply(a, b), c);
}

FN f128 f128_fdim(f128 a, f128 b)
{
    return f128_le(a, b) ? f128_from_f64(0) : f128_subtract(a, b);
}

FN f128 f128_floor(f128 x)
{
    return f128_corrected(floor(x.high), floor(x.high) == x.high ? floor(x.low) : 0);
}

FN f128 f128_ceil(f128 x)
{
    return f128_negate(f128_floor(f128_negate(x)));
}

FN f128 f128_trunc(f128 x)
{
    return x.high < 0 ? f128_ceil(x) : f128_floor(x);
}

FN f128 f128_round(f128 x)
{
    return f128_copysign(f128_floor(f128_plus(f128_fabs(x), 0.5)), x);
}

FN f128 f128_rint(f128 x)
{
    f128 away = f128_round(x);

    return f128_eq(f128_fabs(f128_subtract(away, x)), f128_from_f64(0.5))
               ? f128_times(f128_round(f128_times(x, 0.5)), 2)
               : away;
}

LARGE_FN f128 f128_fmod(f128 a, f128 b)
{
    f128 quotient = f128_trunc(f128_divide(a, b));

    if ((a.low == 0 && b.low == 0) || !(fabs(quotient.high) < 0x1p100))
        return f128_from_f64(fmod(a.high, b.high));
    return quotient.high == 0 ? a : f128_fma(f128_negate(quotient), b, a);
}

/* exp(x) - 1 for |x| < 1: a series for x / 256, and eight doublings. */
LARGE_FN f128 f128_small_expm1(f128 x)
{
    f128 sum = f128_from_f64(0);

    for (int term = 11; term > 0; term--)
        sum = f128_over(f128_multiply(x, f128_plus(sum, 1)), 256.0 * term);
    for (int doubling = 0; doubling < 8; doubling++)
        sum = f128_multiply(sum, f128_plus(sum, 2));
    return sum;
}

LARGE_FN f128 f128_exp(f128 x)
{
    double twos = rint(x.high / F128_LN2.high);

    if (!(fabs(x.high) < 750))
        return f128_from_f64(exp(x.high));
    x = f128_subtract(x, f128_times(F128_LN2, twos));
    return f128_ldexp(f128_plus(f128_small_expm1(x), 1), (int)twos);
}

LARGE_FN f128 f128_expm1(f128 x)
{
    return fabs(x.high) < 1 ? f128_small_expm1(x) : f128_plus(f128_exp(x), -1);
}

/* log(1 + x) for |x| < 1/2, by one Newton step. */
LARGE_FN f128 f128_small_log1p(f128 x)
{
    double estimate = log1p(x.high);
    f128 back = f128_small_expm1(f128_from_f64(estimate));

    return f128_corrected(estimate, f128_subtract(x, back).high / (1 + back.high));
}

LARGE_FN f128 f128_log(f128 x)
{
    if (!(x.high > 0 && x.high < INFINITY))
        return f128_from_f64(log(x.high));
    double twos = rint(log2(x.high));

    return f128_add(f128_times(F128_LN2, twos),
                    f128_small_log1p(f128_plus(f128_ldexp(x, -(int)twos), -1)));
}

LARGE_FN f128 f128_log1p(f128 x)
{
    return fabs(x.high) < 0.5 ? f128_small_log1p(x) : f128_log(f128_plus(x, 1));
}

/* sin(x + quarters * pi / 2), for |x| < 2^50. */
LARGE_FN f128 f128_turned_sine(f128 x, int quarters)
{
    double turns = rint(x.high / 0x1.921fb54442d18p+0);
    int quadrant = (int)((i64)turns + quarters & 3), is_cosine = quadrant & 1;

    x = f128_fma(f128_from_f64(-turns), f128_from_f64(0x1.921fb54442d18p+0), x);
    x = f128_fma(f128_from_f64(-turns), f128_from_f64(0x1.1a62633145c07p-54), x);
    x = f128_plus(x, turns * 0x1.f1976b7ed8fbcp-110);

    f128 square = f128_multiply(x, x), sum = f128_from_f64(1);

    for (int power = 31 - is_cosine; power > 1; power -= 2)
        sum = f128_plus(f128_over(f128_multiply(sum, square), -power * (power - 1.0)), 1);
    if (!is_cosine)
        sum = f128_multiply(sum, x);
    return quadrant & 2 ? f128_negate(sum) : sum;
}

LARGE_FN f128 f128_sin(f128 x)
{
    return fabs(x.high) < 0x1p50 ? f128_turned_sine(x, 0) : f128_from_f64(sin(x.high));
}

LARGE_FN f128 f128_cos(f128 x)
{
    return fabs(x.high) < 0x1p50 ? f128_turned_sine(x, 1) : f128_from_f64(cos(x.high));
}

/* The estimate, plus the small angle that is left after turning back by it. */
LARGE_FN f128 f128_atan2(f128 y, f128 x)
{
    f128 estimate = f128_from_f64(atan2(y.high, x.high));
    f128 sine = f128_sin(estimate), cosine = f128_cos(estimate);
    f128 across = f128_subtract(f128_multiply(y, cosine), f128_multiply(x, sine));

    return f128_corrected(estimate.high, across.high / (x.high * cosine.high + y.high * sine.high));
}

LARGE_FN f128 f128_pow(f128 x, f128 y)
{
    double plain = pow(x.high, y.high);
    f128 size = f128_exp(f128_multiply(y, f128_log(f128_fabs(x))));

    return f128_refined(plain, plain < 0 ? f128_negate(size) : size);
}

LARGE_FN f128 f128_hypot(f128 a, f128 b)
{
    double plain = hypot(a.high, b.high);

    a = f128_over(a, plain);
    b = f128_over(b, plain);
    return f128_refined(plain, f128_times(f128_sqrt(f128_fma(a, a, f128_multiply(b, b))), plain));
}

#define DEFINE_BY_FORMULA(name, formula)                                                           \
    LARGE_FN f128 f128_##name(f128 x)                                                              \
    {                                                                                              \
        return f128_refined(name(x.high), formula);                                                \
    }

#define F128_COSINE_OF_ASIN(x)                                                                     \
    f128_sqrt(f128_multiply(f128_plus(x, 1), f128_plus(f128_negate(x), 1)))

DEFINE_BY_FORMULA(exp2, f128_exp(f128_multiply(x, F128_LN2)))
DEFINE_BY_FORMULA(log2, f128_divide(f128_log(x), F128_LN2))
DEFINE_BY_FORMULA(log10, f128_divide(f128_log(x), F128_LN10))
DEFINE_BY_FORMULA(cbrt, f128_copysign(f128_exp(f128_over(f128_log(f128_fabs(x)), 3)), x))
DEFINE_BY_FORMULA(tan, f128_divide(f128_sin(x), f128_cos(x)))
DEFINE_BY_FORMULA(atan, f128_atan2(x, f128_from_f64(1)))
DEFINE_BY_FORMULA(asin, f128_atan2(x, F128_COSINE_OF_ASIN(x)))
DEFINE_BY_FORMULA(acos, f128_atan2(F128_COSINE_OF_ASIN(x), x))
DEFINE_BY_FORMULA(sinh, f128_times(f128_subtract(f128_expm1(x), f128_expm1(f128_negate(x))), 0.5))
DEFINE_BY_FORMULA(cosh, f128_times(f128_add(f128_exp(x), f128_exp(f128_negate(x))), 0.5))
DEFINE_BY_FORMULA(tanh, f128_divide(f128_sinh(x), f128_cosh(x)))
DEFINE_BY_FORMULA(atanh, f128_times(f128_subtract(f128_log1p(x), f128_log1p(f128_negate(x))), 0.5))
DEFINE_BY_FORMULA(acosh,
                  f128_log1p(f128_add(f128_plus(x, -1),
                                      f128_sqrt(f128_multiply(f128_plus(x, -1), f128_plus(x, 1))))))

/* By one Newton step. */
LARGE_FN f128 f128_asinh(f128 x)
{
    double estimate = asinh(x.high);

    return f128_corrected(estimate, f128_subtract(x, f128_sinh(f128_from_f64(estimate))).high /
                                        cosh(estimate));
}

#endif

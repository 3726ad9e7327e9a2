/* The identity i t = C(i + t, 2) - C(i, 2) - C(t, 2) turns evaluation at powers of q into one
 * product of polynomials, and interpolation into two (Bostan and Schost, 2005). */
#include "ising/count/modular.h"

#include <flint/ulong_extras.h>
#include <string.h>

/* FLINT's products beat plain sums from about this many terms for each result. */
enum { LONG_PRODUCT = 1000 };

u64 power_of(u64 base, int64_t exponent, nmod_t modulus)
{
    return nmod_pow_ui(exponent < 0 ? n_invmod(base, modulus.n) : base, ABS(exponent), modulus);
}

u64 *powers_new(u64 first, u64 ratio, int64_t count, nmod_t modulus)
{
    u64 *powers = g_new(u64, count + 1);

    powers[0] = first;
    for (int64_t n = 1; n < count; n++)
        powers[n] = nmod_mul(powers[n - 1], ratio, modulus);
    return powers;
}

void twist(u64 *values, int64_t count, u64 first, u64 ratio, nmod_t modulus)
{
    for (int64_t n = 0; n < count; n++, first = nmod_mul(first, ratio, modulus))
        values[n] = nmod_mul(values[n], first, modulus);
}

u64 dot_product(const u64 *a, const u64 *b, int64_t step, int64_t count, nmod_t modulus)
{
    unsigned __int128 sum = 0;
    ulong result;

#pragma GCC unroll 4
    for (int64_t n = 0; n < count; n++)
        sum += (unsigned __int128)a[n] * b[n * step];
    NMOD_RED2(result, (ulong)(sum >> 64), (ulong)sum, modulus);
    return result;
}

/* The coefficients of a b from number `first` on. */
static void multiply(u64 *part, int64_t first, int64_t count, const u64 *a, int64_t a_count,
                     const u64 *b, int64_t b_count, nmod_t modulus)
{
    if (MIN(a_count, count) >= LONG_PRODUCT) {
        g_autofree ulong *whole = g_new(ulong, a_count + b_count);

        _nmod_poly_mul(whole, b, b_count, a, a_count, modulus);
        memcpy(part, whole + first, count * sizeof *part);
        return;
    }
    for (int64_t k = first; k < first + count; k++)
        *part++ = dot_product(a, b + k, -1, MIN(a_count, k + 1), modulus);
}

static u64 *chirp_new(u64 q, int64_t count, nmod_t modulus)
{
    u64 *chirp = g_new(u64, count), power = 1;

    chirp[0] = 1;
    for (int64_t n = 1; n < count; n++, power = nmod_mul(power, q, modulus))
        chirp[n] = nmod_mul(chirp[n - 1], power, modulus);
    return chirp;
}

void progression_init(Progression *p, u64 q, int64_t length, nmod_t modulus)
{
    g_autofree u64 *powers = powers_new(1, q, length + 1, modulus);

    *p = (Progression){modulus, chirp_new(q, 2 * length + 1, modulus),
                       chirp_new(power_of(q, -1, modulus), 2 * length + 1, modulus),
                       g_new(u64, length + 1), g_new(u64, length + 1)};
    p->factorial[0] = 1;
    for (int64_t n = 1; n <= length; n++)
        p->factorial[n] = nmod_mul(p->factorial[n - 1], nmod_sub(1, powers[n], modulus), modulus);
    p->over_factorial[length] = power_of(p->factorial[length], -1, modulus);
    for (int64_t n = length; n > 0; n--)
        p->over_factorial[n - 1] =
            nmod_mul(p->over_factorial[n], nmod_sub(1, powers[n], modulus), modulus);
}

void progression_clear(Progression *p)
{
    g_free(p->chirp);
    g_free(p->over_chirp);
    g_free(p->factorial);
    g_free(p->over_factorial);
}

static void evaluate_by_chirp(u64 *values, int64_t first, int64_t end, const u64 *coefficients,
                              int64_t count, const u64 *chirp, const u64 *over_chirp,
                              nmod_t modulus)
{
    g_autofree u64 *reversed = g_new(u64, count + 1);

    for (int64_t t = 0; t < count; t++)
        reversed[count - 1 - t] = nmod_mul(coefficients[t], over_chirp[t], modulus);
    multiply(values + first, count - 1, end - first, reversed, count, chirp + first,
             end - first + count - 1, modulus);
    for (int64_t i = first; i < end; i++)
        values[i] = nmod_mul(values[i], over_chirp[i], modulus);
}

void progression_evaluate(u64 *values, int64_t first, int64_t end, const u64 *coefficients,
                          int64_t count, const Progression *p)
{
    evaluate_by_chirp(values, first, end, coefficients, count, p->chirp, p->over_chirp, p->modulus);
}

/* The values are the series of the sum of c_t / (1 - q^t z), so the coefficients are its partial
 * fractions. The q-binomial theorem gives the common denominator. */
void progression_interpolate(u64 *coefficients, const u64 *values, int64_t count,
                             const Progression *p)
{
    nmod_t modulus = p->modulus;
    g_autofree u64 *denominator = g_new(u64, 2 * count + 1);
    u64 *numerator = denominator + count;

    for (int64_t k = 0; k < count; k++) {
        u64 term = nmod_mul(nmod_mul(p->over_factorial[k], p->over_factorial[count - k], modulus),
                            p->chirp[k], modulus);

        denominator[k] = k % 2 ? nmod_neg(term, modulus) : term;
    }
    multiply(numerator, 0, count, denominator, count, values, count, modulus);
    evaluate_by_chirp(coefficients, 0, count, numerator, count, p->over_chirp, p->chirp, modulus);
    for (int64_t t = 0; t < count; t++) {
        u64 scale =
            nmod_mul(nmod_mul(p->over_factorial[t], p->over_factorial[count - 1 - t], modulus),
                     nmod_mul(p->chirp[t + 1], p->factorial[count], modulus), modulus);

        coefficients[t] =
            nmod_mul(coefficients[t], t % 2 ? nmod_neg(scale, modulus) : scale, modulus);
    }
}

/* Scalar arithmetic modulo a prime, and polynomials at the powers of one number. */
#ifndef ISING_COUNT_MODULAR_H
#define ISING_COUNT_MODULAR_H

#include <flint/nmod_poly.h>
#include <glib.h>
#include <skein/dialect.h>
/* FLINT 3 no longer includes this through the others, and 2.8 lacks it. */
#if __has_include(<flint/nmod.h>)
#include <flint/nmod.h>
#endif

/* Below 2^48. */
#define LARGEST_PRIME (((u64)1 << 48) - 59)

/* The exponent may be negative. */
u64 power_of(u64 base, int64_t exponent, nmod_t modulus);

/* first, first ratio, first ratio^2 and so on, for g_free. */
u64 *powers_new(u64 first, u64 ratio, int64_t count, nmod_t modulus);

/* Multiplies values by such a progression. */
void twist(u64 *values, int64_t count, u64 first, u64 ratio, nmod_t modulus);

/* The sum of a[n] b[n * step]. */
u64 dot_product(const u64 *a, const u64 *b, int64_t step, int64_t count, nmod_t modulus);

/* Tables of q for polynomials of up to `length` coefficients. No such power of q may be 1. */
typedef struct {
    nmod_t modulus;
    u64 *chirp, *over_chirp;         /* q^C(n, 2) */
    u64 *factorial, *over_factorial; /* (1 - q) ... (1 - q^n) */
} Progression;

void progression_init(Progression *progression, u64 q, int64_t length, nmod_t modulus);
void progression_clear(Progression *progression);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Progression, progression_clear)

/* Sets values[i] to the polynomial at q^i, for i from `first` to below `end`. */
void progression_evaluate(u64 *values, int64_t first, int64_t end, const u64 *coefficients,
                          int64_t count, const Progression *progression);

/* The inverse: from the values at q^0, q^1, ... to as many coefficients. */
void progression_interpolate(u64 *coefficients, const u64 *values, int64_t count,
                             const Progression *progression);

#endif

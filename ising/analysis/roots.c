/* Aberth's iteration from the circles of the Newton polygon, and then Arb's proof. Only the
 * polynomial's values need many digits: the pull of the other roots just steers the step. */
#include "ising/analysis/roots.h"

#include <flint/fmpz_poly_factor.h>
#include <math.h>

enum { WANTED_BITS = 52, MAX_PRECISION = 1 << 16, ROUNDS_AT_ONE_PRECISION = 300 };

static double log_size(const fmpz *integer)
{
    slong exponent;
    double mantissa = fabs(fmpz_get_d_2exp(&exponent, integer));

    return log(mantissa) + M_LN2 * (double)exponent;
}

/* Each edge of the upper hull of log |coefficient| has as many roots as it is long. */
static void guess_roots(acb_ptr roots, const fmpz_poly_t polynomial)
{
    slong degree = fmpz_poly_degree(polynomial);

    for (slong from = 0, to = 0; from < degree; from = to) {
        double steepest = -INFINITY;

        for (slong n = from + 1; n <= degree; n++) {
            double slope =
                (log_size(polynomial->coeffs + n) - log_size(polynomial->coeffs + from)) /
                (double)(n - from);

            to = slope >= steepest ? n : to;
            steepest = fmax(slope, steepest);
        }
        for (slong n = from; n < to; n++) {
            /* The golden angle spreads the single roots of many short edges. */
            acb_set_d_d(roots + n, -steepest,
                        2 * M_PI * (double)(n - from) / (double)(to - from) +
                            2.39996 * (double)from + 0.4);
            acb_exp(roots + n, roots + n, 64);
            acb_get_mid(roots + n, roots + n);
        }
    }
}

enum { VALUE, SLOPE, PULL, TERM, SCRATCH };
typedef enum { MOVING, SETTLED, NEEDS_PRECISION } Motion;

static Motion improve_root(acb_ptr roots, slong n, const acb_poly_t polynomial, slong precision,
                           acb_ptr t)
{
    enum { STEERING_BITS = 64, SOUND_BITS = 8 };
    acb_ptr root = roots + n;

    acb_poly_evaluate2_rectangular(t + VALUE, t + SLOPE, polynomial, root, precision);
    if (acb_is_zero(t + VALUE))
        return SETTLED;
    acb_div(t + VALUE, t + VALUE, t + SLOPE, STEERING_BITS);
    acb_div(t + TERM, t + VALUE, root, STEERING_BITS);
    acb_mul_2exp_si(t + TERM, t + TERM, precision / 4 + WANTED_BITS);
    if (acb_is_finite(t + TERM) && arf_cmpabs_2exp_si(arb_midref(acb_realref(t + TERM)), 0) < 0 &&
        arf_cmpabs_2exp_si(arb_midref(acb_imagref(t + TERM)), 0) < 0)
        return SETTLED;
    if (acb_rel_accuracy_bits(t + VALUE) < SOUND_BITS)
        return NEEDS_PRECISION;
    acb_inv(t + PULL, t + VALUE, STEERING_BITS);
    for (slong other = 0; other < acb_poly_degree(polynomial); other++) {
        acb_sub(t + TERM, roots + other, root, STEERING_BITS);
        if (acb_is_zero(t + TERM))
            continue;
        acb_inv(t + TERM, t + TERM, STEERING_BITS);
        acb_add(t + PULL, t + PULL, t + TERM, STEERING_BITS);
    }
    acb_get_mid(t + PULL, t + PULL);
    acb_inv(t + PULL, t + PULL, STEERING_BITS);
    if (acb_is_finite(t + PULL))
        acb_sub(root, root, t + PULL, precision);
    acb_get_mid(root, root);
    return MOVING;
}

/* False if some root needs more precision. */
static bool improve_roots(acb_ptr roots, const acb_poly_t polynomial, slong precision)
{
    slong degree = acb_poly_degree(polynomial);
    g_autofree Motion *motions = g_new0(Motion, degree);
    acb_ptr scratch = _acb_vec_init(SCRATCH);
    bool is_moving = true, is_settled = false;

    for (int round = 0; is_moving && round < ROUNDS_AT_ONE_PRECISION; round++) {
        is_moving = false;
        is_settled = true;
        for (slong n = 0; n < degree; n++) {
            if (motions[n] == MOVING)
                motions[n] = improve_root(roots, n, polynomial, precision, scratch);
            is_moving |= motions[n] == MOVING;
            is_settled &= motions[n] == SETTLED;
        }
    }
    _acb_vec_clear(scratch, SCRATCH);
    return is_settled;
}

static bool are_proved(acb_ptr roots, const acb_poly_t polynomial, slong precision)
{
    slong degree = acb_poly_degree(polynomial);
    bool proved =
        _acb_poly_validate_roots(roots, polynomial->coeffs, degree + 1, precision) == degree;

    for (slong n = 0; n < degree; n++)
        proved &= acb_rel_accuracy_bits(roots + n) >= WANTED_BITS;
    for (slong n = 0; n < degree && !proved; n++)
        acb_get_mid(roots + n, roots + n);
    return proved;
}

/* What cannot be told from 0 is 0. */
static double plain_value(const arb_t x)
{
    return arb_contains_zero(x) ? 0 : arf_get_d(arb_midref(x), ARF_RND_NEAR);
}

static void append_root(GArray *zeros, acb_t root, int multiplicity)
{
    if (arb_contains_zero(acb_imagref(root)))
        arb_zero(acb_imagref(root));
    acb_log(root, root, 2 * WANTED_BITS);
    g_array_append_vals(
        zeros,
        &(IsingZero){plain_value(acb_realref(root)), plain_value(acb_imagref(root)), multiplicity},
        1);
}

static bool add_simple_roots(GArray *zeros, const fmpz_poly_t exact, int multiplicity)
{
    slong degree = fmpz_poly_degree(exact);
    acb_ptr roots = _acb_vec_init(degree);
    acb_poly_t polynomial;
    bool done = false;

    acb_poly_init(polynomial);
    guess_roots(roots, exact);
    for (slong precision = 128; !done && precision <= MAX_PRECISION; precision *= 2) {
        acb_poly_set_fmpz_poly(polynomial, exact, precision);
        done =
            improve_roots(roots, polynomial, precision) && are_proved(roots, polynomial, precision);
    }
    for (slong n = 0; n < degree; n++)
        append_root(zeros, roots + n, multiplicity);
    acb_poly_clear(polynomial);
    _acb_vec_clear(roots, degree);
    return done;
}

static int compare_zeros(const void *left, const void *right)
{
    const IsingZero *a = left, *b = right;
    double gap = round(1e12 * a->log_modulus) - round(1e12 * b->log_modulus);

    return gap != 0 ? (gap > 0) - (gap < 0) : (a->angle > b->angle) - (a->angle < b->angle);
}

GArray *find_roots(const fmpz_poly_t polynomial, GError **error)
{
    g_autoptr(GArray) zeros = g_array_new(FALSE, FALSE, sizeof(IsingZero));
    fmpz_poly_factor_t factors;
    bool done = true;

    fmpz_poly_factor_init(factors);
    fmpz_poly_factor_squarefree(factors, polynomial);
    for (slong f = 0; done && f < factors->num; f++) {
        fmpz_poly_struct *factor = factors->p + f;

        fmpz_poly_shift_right(factor, factor, fmpz_is_zero(factor->coeffs));
        if (fmpz_poly_degree(factor) > 0)
            done = add_simple_roots(zeros, factor, (int)factors->exp[f]);
    }
    fmpz_poly_factor_clear(factors);
    if (!done)
        return refuse(error, "some zeros are too close to tell apart with %d bits", MAX_PRECISION);
    g_array_sort(zeros, compare_zeros);
    return g_steal_pointer(&zeros);
}

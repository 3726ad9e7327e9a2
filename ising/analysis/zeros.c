/* Zeros of the partition function, as the roots of a polynomial with integer coefficients. */
#include "ising/analysis/roots.h"
#include "ising/decimal.h"
#include "ising/table.h"

#include <flint/ulong_extras.h>
#include <math.h>

enum { MAX_DEGREE = 5000, MAX_BITS = 1 << 24 };

/* The largest step that all energies are apart by, and how many of them the table spans. */
static int64_t find_spacing(int64_t *steps, const IsingTable *table)
{
    int64_t lowest = g_array_index(table->rows, IsingRow, 0).energy, spacing = 0;

    *steps = 0;
    FOR_EACH_ROW (row, table) {
        spacing = (int64_t)n_gcd(spacing, row->energy - lowest);
        *steps = spacing ? (row->energy - lowest) / spacing : 0;
    }
    return MAX(spacing, 1);
}

GArray *ising_fisher_zeros(double *spacing, const IsingTable *table, GError **error)
{
    int64_t degree, step = find_spacing(&degree, table);
    int64_t lowest = g_array_index(table->rows, IsingRow, 0).energy;
    fmpz_poly_t polynomial;
    fmpz_t count;

    if (degree > MAX_DEGREE)
        return refuse(error,
                      "there are %" G_GINT64_FORMAT " Fisher zeros, and the limit is %d; --round "
                      "makes them fewer",
                      degree, MAX_DEGREE);
    *spacing = decimal_value((double)step, table->decimals);
    fmpz_init(count);
    fmpz_poly_init2(polynomial, degree + 1);
    _fmpz_poly_set_length(polynomial, degree + 1);
    FOR_EACH_ROW (row, table) {
        fmpz *coefficient = polynomial->coeffs + (row->energy - lowest) / step;

        fmpz_set_mpz(count, row->count);
        fmpz_add(coefficient, coefficient, count);
    }
    GArray *zeros = find_roots(polynomial, error);

    fmpz_poly_clear(polynomial);
    fmpz_clear(count);
    return zeros;
}

/* The weight of one step in energy is rounded to 64 bits, which moves T by less than it is known
 * to. The sums are then exact if they are short enough, so multiple zeros stay multiple. */
static void sum_by_magnetisation(arb_ptr sums, const IsingTable *table, int64_t step,
                                 double exponent, slong bits)
{
    int64_t last = g_array_index(table->rows, IsingRow, 0).energy;
    arb_t base, weight, power;
    fmpz_t count;

    arb_init(base);
    arb_init(weight);
    arb_init(power);
    fmpz_init(count);
    arb_set_d(base, -exponent);
    arb_exp(base, base, 64 + (slong)fmax(-log2(exponent), 0));
    mag_zero(arb_radref(base));
    arb_one(weight);
    FOR_EACH_ROW (row, table) {
        arb_pow_ui(power, base, (row->energy - last) / step, bits);
        arb_mul(weight, weight, power, bits);
        last = row->energy;
        fmpz_set_mpz(count, row->count);
        arb_addmul_fmpz(sums + (row->magnetisation + table->spins) / 2, weight, count, bits);
    }
    arb_clear(base);
    arb_clear(weight);
    arb_clear(power);
    fmpz_clear(count);
}

GArray *ising_lee_yang_zeros(const IsingTable *table, double temperature, GError **error)
{
    enum { SUM_BITS = 1 << 17 };
    int64_t steps, step = find_spacing(&steps, table);
    double exponent = decimal_value((double)step, table->decimals) / temperature;
    double range = exponent * (double)steps * M_LOG2E;

    if (table->energy_only)
        return refuse(error, "G(E) says nothing about a field; that takes G(E,M)");
    if (!(exponent > 0 && range < MAX_BITS))
        return refuse(error, "the temperature must be finite and at least %.3g for these zeros",
                      decimal_value((double)step * (double)steps, table->decimals) * M_LOG2E /
                          MAX_BITS);
    arb_ptr sums = _arb_vec_init(table->spins + 1);
    slong shift = 0;
    fmpz_poly_t polynomial;

    sum_by_magnetisation(sums, table, step, exponent, SUM_BITS);
    for (int up = 0; up <= table->spins; up++)
        if (!arb_is_zero(sums + up))
            shift =
                MAX(shift, arb_bits(sums + up) - arf_abs_bound_lt_2exp_si(arb_midref(sums + up)));
    fmpz_poly_init2(polynomial, table->spins + 1);
    _fmpz_poly_set_length(polynomial, table->spins + 1);
    for (int up = 0; up <= table->spins; up++)
        arf_get_fmpz_fixed_si(polynomial->coeffs + up, arb_midref(sums + up), -shift);
    _fmpz_poly_normalise(polynomial);

    GArray *zeros = find_roots(polynomial, error);

    fmpz_poly_clear(polynomial);
    _arb_vec_clear(sums, table->spins + 1);
    return zeros;
}

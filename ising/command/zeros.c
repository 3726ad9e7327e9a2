#include "ising/command/request.h"

#include <math.h>

/* `per_logarithm` turns the logarithm of a zero into the physical variable. */
static void add_zero(Sheet *sheet, IsingZero zero, double per_logarithm)
{
    double modulus = exp(zero.log_modulus), cosine = cos(zero.angle);

    sheet_real(sheet, fabs(cosine) < 1e-15 ? 0 : modulus * cosine);
    sheet_real(sheet, zero.angle == 0 || zero.angle == M_PI ? 0 : modulus * sin(zero.angle));
    sheet_real(sheet, per_logarithm * zero.log_modulus);
    sheet_real(sheet, per_logarithm * zero.angle);
    sheet_real(sheet, zero.multiplicity);
}

static bool write_fisher(Sheet *sheet, const IsingTable *table, GError **error)
{
    double spacing;
    g_autoptr(GArray) zeros = ising_fisher_zeros(&spacing, table, error);

    if (!zeros)
        return false;
    sheet_fact(sheet, "spacing", spacing);
    sheet_columns(sheet, "x_real,x_imag,beta_real,beta_imag,multiplicity");
    for (guint n = 0; n < zeros->len; n++)
        add_zero(sheet, g_array_index(zeros, IsingZero, n), -1 / spacing);
    return true;
}

static bool write_lee_yang(Sheet *sheet, const IsingTable *table, const GArray *temperatures,
                           GError **error)
{
    sheet_columns(sheet, "T,z_real,z_imag,h_real,h_imag,multiplicity");
    for (guint t = 0; t < temperatures->len; t++) {
        double temperature = g_array_index(temperatures, double, t);
        g_autoptr(GArray) zeros = ising_lee_yang_zeros(table, temperature, error);

        if (!zeros)
            return false;
        for (guint n = 0; n < zeros->len; n++) {
            sheet_real(sheet, temperature);
            add_zero(sheet, g_array_index(zeros, IsingZero, n), temperature / 2);
        }
    }
    return true;
}

bool run_zeros(Sheet *sheet, Request *request, GError **error)
{
    for (guint t = 0; t < request->temperatures->len; t++)
        if (g_array_index(request->temperatures, double, t) <= 0)
            return fail_usage(error, "Lee-Yang zeros need temperatures above 0");
    request->job.energy_only = request->temperatures->len == 0;

    g_autoptr(IsingTable) table = load_table(sheet, request, error);

    if (!table)
        return false;
    return (request->job.energy_only
                ? write_fisher(sheet, table, error)
                : write_lee_yang(sheet, table, request->temperatures, error)) ||
           blame_file(request, error);
}

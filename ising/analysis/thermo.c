/* At each temperature the rows are first summed by M, so that a field costs one term for each M.
 * Weights are kept relative to the lowest energy and as logarithms, which holds down to T = 0. */
#include "ising/analysis/boltzmann.h"
#include "ising/decimal.h"
#include "ising/table.h"

/* The states of one M. Their weight is exp(log_weight - lowest / T). */
typedef struct {
    int64_t lowest;
    double log_weight;       /* -infinity if there are none */
    double excess, variance; /* of E: its mean above the lowest */
} Sector;

typedef struct {
    const IsingTable *table;
    double unit, temperature;
    double *log_counts; /* by row */
    Sector *sectors;    /* by M + spins */
} Sums;

/* West's update of a weighted mean and variance. */
static void add_level(Sector *sector, double log_weight, double excess)
{
    double total = add_logarithms(sector->log_weight, log_weight);
    double share = exp(log_weight - total), rest = exp(sector->log_weight - total);
    double step = excess - sector->excess;

    sector->log_weight = total;
    sector->excess += share * step;
    sector->variance = rest * (sector->variance + share * step * step);
}

static void sum_sectors(Sums *s)
{
    const double *log_count = s->log_counts;

    for (int n = 0; n <= 2 * s->table->spins; n++)
        s->sectors[n] = (Sector){0, -INFINITY, 0, 0};
    FOR_EACH_ROW (row, s->table) {
        Sector *sector = &s->sectors[row->magnetisation + s->table->spins];

        if (isinf(sector->log_weight))
            sector->lowest = row->energy;

        double excess = (double)(row->energy - sector->lowest) * s->unit;
        double log_weight = *log_count++ - over_temperature(excess, s->temperature);

        if (isfinite(log_weight))
            add_level(sector, log_weight, excess);
    }
}

static double gap_between(const Sums *s, int m, int other, double field)
{
    const Sector *by_m = s->sectors + s->table->spins;

    return energy_gap((double)(by_m[m].lowest - by_m[other].lowest) * s->unit, field * (m - other));
}

static void fill_values(double *values, const Sums *s, double field, double *shares)
{
    int spins = s->table->spins, best = -spins;
    const Sector *by_m = s->sectors + spins;
    double temperature = s->temperature, log_z = -INFINITY;
    double excess = 0, mean = 0, size = 0, second = 0, fourth = 0, spread = 0, m_spread = 0;

    for (int m = -spins; m <= spins; m++)
        if (isinf(by_m[best].log_weight) ||
            (isfinite(by_m[m].log_weight) && gap_between(s, m, best, field) < 0))
            best = m;
    for (int m = -spins; m <= spins; m++) {
        shares[m] = by_m[m].log_weight;
        if (isfinite(shares[m]))
            shares[m] -= over_temperature(gap_between(s, m, best, field), temperature);
        log_z = add_logarithms(log_z, shares[m]);
    }
    for (int m = -spins; m <= spins; m++) {
        shares[m] = exp(shares[m] - log_z);
        excess += shares[m] * (gap_between(s, m, best, field) + by_m[m].excess);
        size += shares[m] * ABS(m);
        second += shares[m] * pow(m, 2);
        fourth += shares[m] * pow(m, 4);
    }
    /* In pairs, so that a symmetric table gives exactly 0. */
    for (int m = 1; m <= spins; m++)
        mean += m * (shares[m] - shares[-m]);
    mean = fabs(mean - best) < 1e-13 * spins ? best : mean;
    for (int m = -spins; m <= spins; m++) {
        double apart = gap_between(s, m, best, field) + by_m[m].excess - excess;

        spread += shares[m] * (by_m[m].variance + apart * apart);
        m_spread += shares[m] * pow(m - mean, 2);
    }
    double lowest = (double)by_m[best].lowest * s->unit - field * best;

    values[ISING_FREE_ENERGY] = (lowest - temperature * log_z) / spins;
    values[ISING_ENERGY] = (lowest + excess) / spins;
    values[ISING_ENTROPY] = (log_z + over_temperature(excess, temperature)) / spins;
    values[ISING_HEAT_CAPACITY] =
        over_temperature(over_temperature(spread, temperature), temperature) / spins;
    values[ISING_MAGNETISATION] = mean / spins;
    values[ISING_ABS_MAGNETISATION] = size / spins;
    values[ISING_SUSCEPTIBILITY] = over_temperature(m_spread, temperature) / spins;
    values[ISING_BINDER] = 1 - fourth / second / second / 3;
    for (int q = ISING_MAGNETISATION; s->table->energy_only && q < ISING_THERMO_QUANTITIES; q++)
        values[q] = NAN;
}

bool ising_thermo(double *values, const IsingTable *table, IsingAxes axes, GError **error)
{
    g_autofree double *log_counts = g_new(double, table->rows->len);
    g_autofree double *shares = g_new0(double, 2 * table->spins + 1);
    g_autofree Sector *sectors = g_new0(Sector, 2 * table->spins + 1);
    Sums sums = {table, decimal_value(1, table->decimals), 0, log_counts, sectors};

    if (!check_axes(axes, error))
        return false;
    for (int f = 0; f < axes.field_count; f++)
        if (table->energy_only && axes.fields[f] != 0)
            return fail(error, "G(E) says nothing about a field; that takes G(E,M)");
    for (guint r = 0; r < table->rows->len; r++)
        log_counts[r] = log_count(&g_array_index(table->rows, IsingRow, r));
    for (int t = 0; t < axes.temperature_count; t++) {
        sums.temperature = axes.temperatures[t];
        sum_sectors(&sums);
        for (int f = 0; f < axes.field_count; f++, values += ISING_THERMO_QUANTITIES)
            fill_values(values, &sums, axes.fields[f], shares + table->spins);
    }
    return true;
}

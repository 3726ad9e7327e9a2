/* A histogram against the exact table: as an estimate of G, and as a sample of states. */
#include "ising/analysis/boltzmann.h"
#include "ising/decimal.h"
#include "ising/table.h"

typedef struct {
    double energy, log_count;
    double log_found; /* -infinity if no bin is here */
} Level;

/* The row that a bin stands for, or -1. Its energy may have been added up in floating point. */
static int find_row(const IsingTable *table, IsingBin bin)
{
    double scaled = bin.energy / decimal_value(1, table->decimals), energy = round(scaled);
    const IsingRow *rows = (const void *)table->rows->data;
    int low = 0, high = (int)table->rows->len - 1;

    while (low < high) {
        int middle = (low + high) / 2;
        double gap = (double)rows[middle].energy - energy;

        if (gap < 0 || (gap == 0 && rows[middle].magnetisation < bin.magnetisation))
            low = middle + 1;
        else
            high = middle;
    }
    return (double)rows[low].energy == energy && rows[low].magnetisation == bin.magnetisation &&
                   fabs(scaled - energy) <= 1e-6 * (fabs(energy) + 1)
               ? low
               : -1;
}

static void compare_as_estimate(IsingComparison *c, const Level *levels)
{
    double shift = 0, squares = 0, visited = c->levels - c->missed;

    for (const Level *level = levels; level < levels + c->levels; level++)
        if (isfinite(level->log_found))
            shift += (level->log_found - level->log_count) / visited;
    for (const Level *level = levels; level < levels + c->levels; level++) {
        double miss = isfinite(level->log_found) ? level->log_found - level->log_count - shift : 0;

        squares += miss * miss;
        c->max_log_error = fmax(c->max_log_error, fabs(miss));
    }
    c->rms_log_error = sqrt(squares / visited);
}

/* Returns the mean energy, and sets the logarithm of the partition function. */
static double boltzmann_mean(double *log_z, const Level *levels, int count, double beta)
{
    double mean = 0;

    *log_z = -INFINITY;
    for (int n = 0; n < count; n++)
        *log_z = add_logarithms(*log_z, levels[n].log_count - beta * levels[n].energy);
    for (int n = 0; n < count; n++)
        mean += levels[n].energy * exp(levels[n].log_count - beta * levels[n].energy - *log_z);
    return mean;
}

/* Energies are from the lowest, and the least step between two is `spacing`. */
static void compare_as_sample(IsingComparison *c, const Level *levels, double spacing)
{
    double log_total = -INFINITY, mean = 0, log_z = 0, low = -8, high = 8;

    for (int n = 0; n < c->levels; n++)
        log_total = add_logarithms(log_total, levels[n].log_found);
    for (int n = 0; n < c->levels; n++) {
        double share = exp(levels[n].log_found - log_total);

        mean += share * levels[n].energy;
        c->ground_share += levels[n].energy == 0 ? share : 0;
    }
    /* Bisects asinh(beta spacing), whose range reaches beyond any ratio of counts. */
    for (int round = 0; round < 60; round++) {
        c->beta = sinh((low + high) / 2) / spacing;
        *(boltzmann_mean(&log_z, levels, c->levels, c->beta) > mean ? &low : &high) =
            (low + high) / 2;
    }
    for (int n = 0; n < c->levels; n++)
        c->distance += fabs(exp(levels[n].log_found - log_total) -
                            exp(levels[n].log_count - c->beta * levels[n].energy - log_z)) /
                       2;
    c->beta = mean == 0 ? INFINITY : c->beta;
}

bool ising_compare(IsingComparison *c, const IsingTable *table, const IsingHistogram *histogram,
                   GError **error)
{
    const IsingRow *rows = (const void *)table->rows->data;
    g_autofree Level *levels = g_new0(Level, table->rows->len);
    double spacing = DBL_MAX;

    if (table->energy_only != histogram->energy_only)
        return fail(error, "one of the histogram and the table is by E and M, and one by E alone");
    *c = (IsingComparison){.levels = (int)table->rows->len, .lowest_energy = INFINITY};
    for (int n = 0; n < c->levels; n++) {
        levels[n] =
            (Level){decimal_value((double)(rows[n].energy - rows[0].energy), table->decimals),
                    log_count(&rows[n]), -INFINITY};
        if (n > 0 && rows[n].energy != rows[n - 1].energy)
            spacing = fmin(spacing, levels[n].energy - levels[n - 1].energy);
    }
    c->missed = c->levels;
    for (guint b = 0; b < histogram->bins->len; b++) {
        IsingBin bin = g_array_index(histogram->bins, IsingBin, b);
        int row = find_row(table, bin);

        c->impossible += row < 0;
        if (row < 0)
            continue;
        c->missed -= isinf(levels[row].log_found) != 0;
        c->lowest_energy =
            fmin(c->lowest_energy, decimal_value((double)rows[row].energy, table->decimals));
        levels[row].log_found = add_logarithms(levels[row].log_found, bin.log_weight);
    }
    if (c->missed == c->levels)
        return fail(error, "no state of the instance has an energy of the histogram; check its "
                           "sign and that it is not per spin");
    compare_as_estimate(c, levels);
    compare_as_sample(c, levels, spacing);
    return true;
}

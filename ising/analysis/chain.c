#include "ising/analysis/chain.h"

#include "ising/analysis/boltzmann.h"
#include "ising/decimal.h"
#include "ising/resources.h"

/* Some states: the lowest of them, and the logarithm of their weight relative to one like it. */
typedef struct {
    int64_t k, up;
    double log_weight;
} Level;

static size_t choices_of(const Step *step)
{
    return step->kind == STEP_ADD
               ? 0
               : (size_t)1 << __builtin_popcount(step->others | step_results(step));
}

static double chain_bytes(const Sweep *sweep)
{
    double bytes = ldexp(sizeof(Level), sweep->width);

    for (guint s = 0; s < sweep->steps->len; s++)
        bytes += (double)(choices_of(STEP(sweep, s)) * sizeof(double));
    return bytes;
}

int chains_that_fit(const Sweep *sweep, double extra_bytes, int wanted, GError **error)
{
    double bytes = chain_bytes(sweep) + extra_bytes;

    if (bytes > usable_memory())
        return fail(error,
                    "the instance is too wide: a frontier of %d spins needs %.3g GB of memory for "
                    "this (%.3g GB are usable)",
                    sweep->width, bytes / GIGABYTE, usable_memory() / GIGABYTE);
    return (int)fmin(wanted, usable_memory() / bytes);
}

void chain_init(Chain *chain, const Sweep *sweep, int decimals)
{
    *chain = (Chain){sweep, decimal_value((double)sweep->scale.unit, decimals),
                     g_new(double *, sweep->steps->len), g_new(Level, (size_t)1 << sweep->width)};
    for (guint s = 0; s < sweep->steps->len; s++)
        chain->up[s] = g_new(double, choices_of(STEP(sweep, s)));
}

void chain_clear(Chain *chain)
{
    for (guint s = 0; chain->up && s < chain->sweep->steps->len; s++)
        g_free(chain->up[s]);
    g_free(chain->up);
    g_free(chain->levels);
}

typedef struct {
    double unit, temperature, field;
} Conditions;

static Level merge(double *chance, Level down, Level up, int64_t exponent, Conditions c)
{
    up.k += exponent;
    up.up++;

    double gap =
        energy_gap((double)(up.k - down.k) * c.unit, 2 * c.field * (double)(up.up - down.up));
    Level lower = gap < 0 ? up : down, higher = gap < 0 ? down : up;
    double log_odds =
        higher.log_weight - lower.log_weight - over_temperature(fabs(gap), c.temperature);
    double odds = exp(-fabs(log_odds));

    *chance = ((log_odds > 0) != (gap < 0) ? 1 : odds) / (1 + odds);
    lower.log_weight += (log_odds > 0 ? log_odds : 0) + log(1 + odds);
    return lower;
}

void chain_fill(Chain *chain, double temperature, double field)
{
    Conditions conditions = {chain->unit, temperature, field};
    Level *levels = chain->levels;

    levels[0] = (Level){0};
    for (guint s = 0; s < chain->sweep->steps->len; s++) {
        const Step *step = STEP(chain->sweep, s);
        double *chance = chain->up[s];

        FOR_SUBSETS (index, step->others) {
            Level down = levels[index], up = levels[index | step->bit];

            if (step->kind == STEP_ADD)
                levels[index | step->bit] = down;
            else
                levels[index] = merge(chance++, down, up, step_exponent(step, index), conditions);
            if (step->kind == STEP_REPLACE)
                levels[index | step->bit] =
                    merge(chance++, down, up, step_exponent(step, index | step->bit), conditions);
        }
    }
}

void chain_sample(int8_t *state, const Chain *chain, GRand *random)
{
    u32 index = 0;

    for (guint s = chain->sweep->steps->len; s-- > 0;) {
        const Step *step = STEP(chain->sweep, s);
        size_t choice = compress(index, step->others);

        if (step->kind == STEP_REPLACE)
            choice = 2 * choice + ((index & step->bit) != 0);
        index &= ~step->bit;
        if (step->kind == STEP_ADD)
            continue;
        state[step->site] = g_rand_double(random) < chain->up[s][choice] ? 1 : -1;
        index |= state[step->site] > 0 ? step->bit : 0;
    }
}

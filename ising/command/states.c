/* The subcommands about ground states, and how near other methods get. */
#include "ising/analysis/boltzmann.h"
#include "ising/command/request.h"
#include "ising/decimal.h"

#define ROW(table, number) (&g_array_index((table)->rows, IsingRow, number))

/* The field at which row `right` takes over from the one before, as a number and as a fraction. */
static void add_crossing(Sheet *sheet, const IsingTable *steps, guint right)
{
    if (right == 0 || right == steps->rows->len) {
        sheet_real(sheet, right ? INFINITY : -INFINITY);
        sheet_real(sheet, NAN);
        return;
    }
    int64_t rise = ROW(steps, right)->energy - ROW(steps, right - 1)->energy;
    int run = ROW(steps, right)->magnetisation - ROW(steps, right - 1)->magnetisation;
    char text[MAX_DECIMALS + 32];
    mpq_t field;

    mpq_init(field);
    mpz_set_si(mpq_numref(field), rise);
    mpz_ui_pow_ui(mpq_denref(field), 10, steps->decimals);
    mpz_mul_si(mpq_denref(field), mpq_denref(field), run);
    mpq_canonicalize(field);
    sheet_real(sheet, decimal_value((double)rise / run, steps->decimals));
    sheet_word(sheet, mpq_get_str(text, 10, field));
    mpq_clear(field);
}

static bool write_steps(Sheet *sheet, const IsingInstance *instance, GError **error)
{
    g_autoptr(IsingTable) steps = ising_ground_steps(instance, error);

    sheet_columns(sheet, "h_from,h_from_exact,h_to,h_to_exact,E,M,count");
    for (guint r = 0; steps && r < steps->rows->len; r++) {
        add_crossing(sheet, steps, r);
        add_crossing(sheet, steps, r + 1);
        sheet_decimal(sheet, ROW(steps, r)->energy, steps->decimals);
        sheet_decimal(sheet, ROW(steps, r)->magnetisation, 0);
        sheet_count(sheet, ROW(steps, r)->count);
    }
    return steps;
}

static int magnetisation_of(const int8_t *state, int spins)
{
    int sum = 0;

    for (int site = 0; site < spins; site++)
        sum += state[site];
    return sum;
}

static bool write_samples(Sheet *sheet, const IsingInstance *instance, const Options *o,
                          GError **error)
{
    int spins = instance->spins;
    g_autofree int8_t *states = g_new(int8_t, (size_t)o->samples *spins);
    g_autofree char *word = g_new0(char, spins + 1);

    if (!ising_ground_samples(states, o->samples, instance, o->seed, error))
        return false;
    sheet_columns(sheet, "E,M,state");
    for (const int8_t *state = states; state < states + (size_t)o->samples * spins;
         state += spins) {
        for (int site = 0; site < spins; site++)
            word[site] = state[site] > 0 ? '+' : '-';
        sheet_decimal(sheet, ising_state_energy(instance, state), instance->decimals);
        sheet_decimal(sheet, magnetisation_of(state, spins), 0);
        sheet_word(sheet, word);
    }
    return true;
}

static bool write_lowest(Sheet *sheet, const IsingInstance *instance, GError **error)
{
    g_autoptr(IsingTable) ground = ising_ground(instance, error);

    if (!ground)
        return false;
    sheet_columns(sheet, "E,count");
    sheet_decimal(sheet, ROW(ground, 0)->energy, ground->decimals);
    sheet_count(sheet, ROW(ground, 0)->count);
    return true;
}

bool run_ground(Sheet *sheet, Request *request, GError **error)
{
    enum { MAX_SAMPLED_SPINS = 1000000000 };
    const Options *o = &request->options;

    if (o->samples && o->steps)
        return fail_usage(error, "give one of --samples and --steps");
    g_autoptr(IsingInstance) instance = load_instance(sheet, request, request->words[0], error);

    if (!instance)
        return false;
    if (o->samples < 0 || o->samples > MAX_SAMPLED_SPINS / MAX(instance->spins, 16))
        return fail_usage(error, "--samples must be from 1 to %d",
                          MAX_SAMPLED_SPINS / MAX(instance->spins, 16));
    return (o->steps     ? write_steps(sheet, instance, error)
            : o->samples ? write_samples(sheet, instance, o, error)
                         : write_lowest(sheet, instance, error)) ||
           blame_file(request, error);
}

static bool compare_state(Sheet *sheet, const Request *request, const IsingInstance *instance,
                          GError **error)
{
    g_autofree int8_t *state = ising_state_read(request->options.state, instance->spins, error);

    if (!state)
        return false;
    g_autoptr(IsingTable) ground = ising_ground(instance, error);
    int64_t energy = ising_state_energy(instance, state);

    if (!ground)
        return blame_file(request, error);
    sheet_columns(sheet, "E,M,ground_E,ground_count,excess,is_ground_state");
    sheet_decimal(sheet, energy, instance->decimals);
    sheet_decimal(sheet, magnetisation_of(state, instance->spins), 0);
    sheet_decimal(sheet, ROW(ground, 0)->energy, instance->decimals);
    sheet_count(sheet, ROW(ground, 0)->count);
    sheet_decimal(sheet, energy - ROW(ground, 0)->energy, instance->decimals);
    sheet_word(sheet, energy == ROW(ground, 0)->energy ? "yes" : "no");
    return true;
}

static bool compare_histogram(Sheet *sheet, Request *request, GError **error)
{
    const Options *o = &request->options;
    const char *path = o->histogram ? o->histogram : o->log_histogram;
    g_autoptr(IsingHistogram) histogram = ising_histogram_read(path, !o->histogram, error);
    IsingComparison c;

    if (!histogram)
        return false;
    request->job.energy_only = histogram->energy_only;

    g_autoptr(IsingTable) table = load_table(sheet, request, error);

    if (!table)
        return false;
    if (!ising_compare(&c, table, histogram, error)) {
        g_prefix_error(error, "%s: ", path);
        return false;
    }
    double cells[] = {c.lowest_energy, c.ground_share,  c.levels, c.missed,  c.impossible,
                      c.rms_log_error, c.max_log_error, c.beta,   c.distance};

    sheet_columns(sheet, "ground_E,lowest_E,ground_share,levels,missed,impossible,rms_log_error,"
                         "max_log_error,beta,distance");
    sheet_decimal(sheet, ROW(table, 0)->energy, table->decimals);
    for (size_t n = 0; n < G_N_ELEMENTS(cells); n++)
        sheet_real(sheet, cells[n]);
    return true;
}

static void add_trial(Sheet *sheet, const double *steps, IsingMetropolis trial)
{
    double spent = 0;
    int reached = 0;

    for (int run = 0; run < trial.runs; run++) {
        reached += isfinite(steps[run]) != 0;
        spent += fmin(steps[run], (double)trial.most_steps);
    }
    sheet_real(sheet, trial.runs);
    sheet_real(sheet, reached);
    sheet_real(sheet, spent / reached);
    sheet_real(sheet, steps[(trial.runs - 1) / 2]);
    sheet_real(sheet, steps[(int)ceil(0.9 * trial.runs) - 1]);
}

/* Without temperatures, a few around the strength of the couplings. */
static bool compare_metropolis(Sheet *sheet, Request *request, const IsingInstance *instance,
                               GError **error)
{
    enum { MAX_RUNS = 10000000 };
    const Options *o = &request->options;
    GArray *temperatures = request->temperatures;
    double strength = decimal_value(typical_strength(instance), instance->decimals);

    for (int n = 0; n < 4 && !o->temperatures; n++)
        g_array_append_vals(temperatures, &(double){strength * (0.4 + 0.2 * n)}, 1);
    if (o->runs < 1 || o->runs > MAX_RUNS || !(o->most_steps >= 1 && o->most_steps <= 1e15))
        return fail_usage(error, "--runs must be from 1 to %d, and --max-steps from 1 to 1e15",
                          MAX_RUNS);
    if (!check_axes((IsingAxes){(double *)temperatures->data, NULL, (int)temperatures->len, 0},
                    error))
        return false;
    g_autoptr(IsingTable) ground = ising_ground(instance, error);
    g_autofree double *steps = g_new(double, o->runs);

    if (!ground)
        return blame_file(request, error);
    sheet_columns(sheet, "T,ground_E,runs,reached,mean_steps,median_steps,steps_for_90_percent");
    for (guint t = 0; t < temperatures->len; t++) {
        IsingMetropolis trial = {g_array_index(temperatures, double, t), o->runs,
                                 (int64_t)o->most_steps, o->seed};

        ising_metropolis(steps, instance, ROW(ground, 0)->energy, trial, &request->device);
        sheet_real(sheet, trial.temperature);
        sheet_decimal(sheet, ROW(ground, 0)->energy, instance->decimals);
        add_trial(sheet, steps, trial);
    }
    return true;
}

bool run_compare(Sheet *sheet, Request *request, GError **error)
{
    const Options *o = &request->options;

    if (!!o->state + !!o->histogram + !!o->log_histogram + !!o->metropolis != 1)
        return fail_usage(error,
                          "give one of --state, --histogram, --log-histogram and --metropolis");
    if (o->temperatures && !o->metropolis)
        return fail_usage(error, "--temperatures goes with --metropolis");
    if (o->histogram || o->log_histogram)
        return compare_histogram(sheet, request, error);

    g_autoptr(IsingInstance) instance = load_instance(sheet, request, request->words[0], error);

    return instance && (o->state ? compare_state(sheet, request, instance, error)
                                 : compare_metropolis(sheet, request, instance, error));
}

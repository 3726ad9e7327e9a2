/* The order parameters, from all the correlations <s_i s_j>. The chain carries the distribution of
 * the frontier backwards. Beside it go copies that took on the sign of one spin i each, and their
 * balance at the step of site j is the correlation. */
#include "common/progress.h"
#include "ising/analysis/boltzmann.h"
#include "ising/analysis/chain.h"
#include "ising/resources.h"

enum { COPIES = 8 };

typedef struct {
    double of[COPIES];
} Shares;

typedef struct {
    Chain chain;
    Shares *shares;
} Worker;

typedef struct {
    const IsingInstance *instance;
    IsingAxes axes;
    const int8_t *signs; /* of the sublattices */
    Worker *workers;
    double *values;
    Progress progress;
} Job;

/* Undoes a step, and returns the mean of its spin in each copy. */
static Shares step_back(Shares *shares, const Step *step, const double *chance)
{
    Shares balance = {0}, none = {0};

    FOR_SUBSETS (index, step->others) {
        Shares low = shares[index];
        Shares high = step->kind == STEP_REMOVE ? none : shares[index | step->bit];
        double from_low = step->kind == STEP_ADD ? 0 : *chance++;
        double from_high = step->kind == STEP_REPLACE ? *chance++ : 0;

        for (int c = 0; c < COPIES; c++) {
            double up = low.of[c] * from_low + high.of[c] * from_high;
            double down = low.of[c] + high.of[c] - up;

            shares[index].of[c] = down;
            shares[index | step->bit].of[c] = up;
            balance.of[c] += up - down;
        }
    }
    return balance;
}

/* Adds up the correlations of the next COPIES - 1 sites with all that follow them, going back from
 * step `end`. The last copy stays unsigned; `plain` is set to it after those sites, where the next
 * call starts. Returns the step that it starts from. */
static guint correlate(double *sums, const Job *job, const Worker *worker, double *plain, guint end)
{
    const Sweep *sweep = worker->chain.sweep;
    Shares *shares = worker->shares;
    int signed_sites[COPIES], count = 0;
    guint next = 0;

    FOR_SUBSETS (index, STEP(sweep, end - 1)->others | step_results(STEP(sweep, end - 1)))
        for (int c = 0; c < COPIES; c++)
            shares[index].of[c] = plain[index];
    for (guint s = end; s-- > 0;) {
        const Step *step = STEP(sweep, s);
        Shares balance = step_back(shares, step, worker->chain.up[s]);

        if (step->kind == STEP_ADD)
            continue;
        for (int c = 0; c < count; c++) {
            sums[ISING_UNIFORM] += 2 * balance.of[c];
            sums[ISING_STAGGERED] +=
                2 * balance.of[c] * job->signs[step->site] * job->signs[signed_sites[c]];
            sums[ISING_EDWARDS_ANDERSON] += 2 * balance.of[c] * balance.of[c];
        }
        if (count == COPIES - 1)
            continue;
        FOR_SUBSETS (index, step->others)
            shares[index].of[count] *= -1;
        signed_sites[count++] = step->site;
        if (count == COPIES - 1) {
            next = s;
            FOR_SUBSETS (index, step->others | step->bit)
                plain[index] = shares[index].of[COPIES - 1];
        }
    }
    return next;
}

static void measure_point(void *context, int64_t point, int number)
{
    Job *job = context;
    Worker *worker = &job->workers[number];
    const Sweep *sweep = worker->chain.sweep;
    g_autofree double *plain = g_new(double, (size_t)1 << sweep->width);
    double spins = job->instance->spins, sums[ISING_ORDER_PARAMETERS] = {spins, spins, spins};

    chain_fill(&worker->chain, job->axes.temperatures[point / job->axes.field_count],
               job->axes.fields[point % job->axes.field_count]);
    plain[0] = 1;
    for (guint end = sweep->steps->len; end > 0;)
        end = correlate(sums, job, worker, plain, end);
    for (int q = 0; q < ISING_ORDER_PARAMETERS; q++)
        job->values[point * ISING_ORDER_PARAMETERS + q] =
            sums[q] < 1e-14 * spins * spins ? 0 : sqrt(sums[q]) / spins;
    if (number == 0 && has_machine_alone())
        progress_update(&job->progress,
                        (double)(point + 1) / job->axes.temperature_count / job->axes.field_count);
}

bool ising_order_parameters(double *values, const IsingInstance *instance, IsingAxes axes,
                            const SkeinDevice *device, GError **error)
{
    int64_t points = (int64_t)axes.temperature_count * axes.field_count;
    g_autofree int8_t *signs = g_new(int8_t, instance->spins);
    bool is_bipartite = find_sublattices(signs, instance);
    SkeinDevice cpu = device_or_cpu(device);
    g_auto(Sweep) sweep = {0};

    if (!check_axes(axes, error) ||
        !sweep_init(&sweep, instance, 10.0 * (double)points * instance->spins, sizeof(Shares),
                    error))
        return false;
    cpu.threads = chains_that_fit(&sweep, ldexp(sizeof(Shares) + sizeof(double), sweep.width),
                                  (int)CLAMP(points, 1, cpu.threads), error);

    g_autofree Worker *workers = g_new(Worker, cpu.threads);
    Job job = {instance, axes, signs, workers, values, {.start = 0}};

    for (int w = 0; w < cpu.threads; w++) {
        chain_init(&workers[w].chain, &sweep, instance->decimals);
        workers[w].shares = g_new(Shares, (size_t)1 << sweep.width);
    }
    progress_start(&job.progress);
    if (cpu.threads > 0)
        skein_launch(&cpu, measure_point, &job, points);
    progress_finish(&job.progress);
    for (int w = 0; w < cpu.threads; w++) {
        chain_clear(&workers[w].chain);
        g_free(workers[w].shares);
    }
    for (int64_t point = 0; point < points && !is_bipartite; point++)
        values[point * ISING_ORDER_PARAMETERS + ISING_STAGGERED] = NAN;
    return cpu.threads > 0;
}

/* The mean over pairs of different spins, from the root of the mean over all pairs. */
static double between_spins(double root, int spins)
{
    return spins > 1 ? (spins * root * root - 1) / (spins - 1) : 0;
}

const char *ising_phase(const double *order_parameters, int spins)
{
    double frozen = sqrt(fmax(between_spins(order_parameters[ISING_EDWARDS_ANDERSON], spins), 0));
    double uniform = between_spins(order_parameters[ISING_UNIFORM], spins);
    double staggered = between_spins(order_parameters[ISING_STAGGERED], spins);

    if (frozen < 0.5)
        return "paramagnet";
    if (staggered >= frozen / 2 && staggered > uniform)
        return "antiferromagnet";
    return uniform >= frozen / 2 ? "ferromagnet" : "spin glass";
}

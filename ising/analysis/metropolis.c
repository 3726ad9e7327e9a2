/* The Metropolis method at one temperature, flipping spins that are picked at random. */
#include "common/progress.h"
#include "ising/analysis/boltzmann.h"
#include "ising/decimal.h"
#include "ising/resources.h"

typedef struct {
    double *steps;
    const IsingInstance *instance;
    int64_t target;
    IsingMetropolis trial;
    Progress progress;
} Job;

static void run_once(void *context, int64_t run, int worker)
{
    Job *job = context;
    const IsingInstance *instance = job->instance;
    g_autoptr(GRand) random =
        g_rand_new_with_seed_array((guint32[]){job->trial.seed, (guint32)run}, 2);
    g_autofree int8_t *state = g_new0(int8_t, instance->spins);
    double beta = over_temperature(decimal_value(1, instance->decimals), job->trial.temperature);
    int64_t step = 0;

    for (int site = 0; site < instance->spins; site++)
        state[site] = g_rand_boolean(random) ? 1 : -1;

    int64_t energy = ising_state_energy(instance, state);

    for (; energy > job->target && step < job->trial.most_steps; step++) {
        int site = (int)((uint64_t)g_rand_int(random) * instance->spins >> 32);
        int64_t change = 2 * state[site] * local_field(instance, state, site);

        if (change <= 0 || g_rand_int(random) + 0.5 < 0x1p32 * exp(-beta * (double)change)) {
            state[site] = (int8_t)-state[site];
            energy += change;
        }
    }
    job->steps[run] = energy > job->target ? INFINITY : (double)step;
    if (worker == 0)
        progress_update(&job->progress, (double)(run + 1) / job->trial.runs);
}

static int compare_steps(const void *left, const void *right)
{
    const double *a = left, *b = right;

    return (*a > *b) - (*a < *b);
}

void ising_metropolis(double *steps, const IsingInstance *instance, int64_t target,
                      IsingMetropolis trial, const SkeinDevice *device)
{
    SkeinDevice cpu = device_or_cpu(device);
    Job job = {steps, instance, target, trial, {.start = 0}};

    progress_start(&job.progress);
    skein_launch(&cpu, run_once, &job, trial.runs);
    progress_finish(&job.progress);
    qsort(steps, trial.runs, sizeof *steps, compare_steps);
}

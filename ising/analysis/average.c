/* Instances run side by side, one to a thread, each with its share of the memory. One that fails so
 * is tried again with the whole machine. */
#include "common/progress.h"
#include "ising/instance.h"
#include "ising/resources.h"

#include <math.h>

typedef struct {
    IsingInstance *const *instances;
    int count;
    IsingMeasure *measure;
    const void *context;
    SkeinDevice device;
    size_t size;
    double *values; /* [instance][size] */
    bool *is_done;
    Progress progress;
} Job;

static void measure_beside_others(void *context, int64_t n, int worker)
{
    Job *job = context;
    SkeinDevice alone = {.width = job->device.width, .threads = 1};

    share_machine(job->device.threads);
    job->is_done[n] =
        job->measure(job->values + n * job->size, job->instances[n], &alone, job->context, NULL);
    share_machine(1);
    if (worker == 0)
        progress_update(&job->progress, (double)(n + 1) / job->count);
}

bool ising_average(double *means, double *errors, size_t values, IsingInstance *const *instances,
                   int count, IsingMeasure *measure, const void *context, const SkeinDevice *device,
                   int *failed, GError **error)
{
    g_autofree double *all = g_new0(double, count *values);
    g_autofree bool *is_done = g_new0(bool, count);
    Job job = {instances, count, measure, context,     device_or_cpu(device),
               values,    all,   is_done, {.start = 0}};

    progress_start(&job.progress);
    if (!job.device.gpu && count >= job.device.threads)
        skein_launch(&job.device, measure_beside_others, &job, count);
    for (*failed = 0; *failed < count; ++*failed) {
        SkeinDevice whole = job.device;

        if (!is_done[*failed] &&
            !measure(all + *failed * values, instances[*failed], &whole, context, error))
            break;
        progress_update(&job.progress, (*failed + 1.0) / count);
    }
    progress_finish(&job.progress);
    for (size_t v = 0; v < values; v++) {
        double sum = 0, squares = 0;

        for (int n = 0; n < count; n++)
            sum += all[n * values + v];
        means[v] = sum / count;
        for (int n = 0; n < count; n++)
            squares += pow(all[n * values + v] - means[v], 2);
        errors[v] = sqrt(squares / (count - 1) / count);
    }
    return *failed == count;
}

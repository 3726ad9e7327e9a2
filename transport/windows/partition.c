#include "transport/windows/partition.h"

#include "transport/kernels/search.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLES = 4096, VISITS_PER_ZONE = 150, LEAST_INTERVALS = 2 };

static int ascending(const void *first, const void *second)
{
    const f32 *a = first, *b = second;

    return (*a > *b) - (*a < *b);
}

/* Halfway between even counts and even widths, so that the sparse far side of a wall gets slices
 * too. Cuts lie between samples, since many may share a value. */
static void cut_into_slices(Axis *axis, f32 *samples, int count)
{
    double total = 0, since = 0;

    qsort(samples, count, sizeof *samples, ascending);
    for (int n = 1; n < count; n++)
        total += sqrtf(samples[n] - samples[n - 1]);
    axis->slices = 1;
    axis->cuts[0] = samples[0];
    for (int n = 1; n < count && axis->slices < MOST_SLICES; n++) {
        since += sqrtf(samples[n] - samples[n - 1]);
        if (since * MOST_SLICES > total) {
            axis->cuts[axis->slices++] = ((double)samples[n - 1] + samples[n]) / 2;
            since = 0;
        }
    }
    axis->cuts[axis->slices] = samples[count - 1];
}

/* From the middle of the weight out to one end. The mean density of all that lies further out is
 * far less noisy than that of a slice. */
static void measure_tail(Axis *axis, const double *weights, int middle, int step)
{
    int last = step > 0 ? axis->slices - 1 : 0;
    double levels[MOST_SLICES] = {0}, sum = DBL_MIN, width = FLT_MIN;

    for (int s = last; s != middle - step; s -= step) {
        sum += weights[s];
        width += axis->cuts[s + 1] - axis->cuts[s];
        levels[s] = log(sum / width);
    }
    for (int s = middle; s != last; s += step) {
        levels[s + step] = fmin(levels[s + step], levels[s]);
        axis->thinning[s] += fmin(levels[s] - levels[s + step], 2);
    }
}

static void measure_thinning(Axis *axis, const double *weights)
{
    double total = 0, below = 0;
    int middle = 0;

    for (int s = 0; s < axis->slices; s++) {
        total += weights[s];
        axis->thinning[s] = 0.01 / axis->slices;
    }
    while (middle + 1 < axis->slices && (below += weights[middle]) < total / 2)
        middle++;
    measure_tail(axis, weights, middle, -1);
    measure_tail(axis, weights, middle, 1);
    memcpy(axis->change, axis->thinning, sizeof axis->change);
}

/* The fastest particles get furthest, and soon make up most of what is left. */
static void expect_change_with_energy(Axis *axis)
{
    const double throughout = 2, at_the_top = 4;
    const double *cuts = axis->cuts, top = cuts[axis->slices];

    for (int s = 0; s < axis->slices; s++)
        axis->change[s] = axis->thinning[s] =
            throughout / axis->slices +
            at_the_top * (exp((cuts[s + 1] - top) / 2) - exp((cuts[s] - top) / 2));
}

static double total_change(const Axis *axis)
{
    double total = 0;

    for (int s = 0; s < axis->slices; s++)
        total += axis->change[s];
    return total;
}

/* Some of the lines are spread evenly, to find changes that are not known yet. */
static void draw_lines(Axis *axis, double step)
{
    const double even_share = 0.3;
    double total = total_change(axis), sum = 0, start = 0;
    double wanted =
        CLAMP(ceil(total / step / (1 - even_share)), LEAST_INTERVALS, MOST_AUTO_INTERVALS);
    int last = NONE;

    axis->intervals = 0;
    for (int s = 0; s < axis->slices; s++) {
        double share = even_share / axis->slices + (1 - even_share) * axis->change[s] / total;
        int place = (int)(wanted * (sum + share / 2));

        start = place != last ? sum : start;
        axis->intervals += place != last;
        axis->interval_of[s] = axis->intervals - 1;
        last = place;
        sum += share;
        axis->middles[axis->intervals - 1] = (start + sum) / 2;
    }
}

/* The logarithm of importance changes by a half from zone to zone, or more if they would be too
 * many. */
static void divide(Partition *partition, int wanted_zones)
{
    double most = CLAMP(wanted_zones, pow(LEAST_INTERVALS, AXES), MOST_AUTO_WINDOWS);
    double step = 0.5, zones;

    do {
        zones = 1;
        for (Axis *axis = partition->axes; axis < partition->axes + AXES; axis++) {
            draw_lines(axis, step);
            zones *= axis->intervals;
        }
        step *= 1.1;
    } while (zones > most);
    partition->zones = (int)zones;
}

void partition_init(Partition *partition, Trail *trail, int kind)
{

    double weights[AXES][MOST_SLICES] = {{0}};
    Visit *first = AT(trail->visits, Visit, 1), *end = first + trail->visits->len - 1;
    g_autofree f32(*samples)[SAMPLES] = g_malloc_n(AXES, sizeof *samples);
    int count = 0, seen = 0;

    *partition = (Partition){0};
    for (const Visit *v = first; v < end; v++)
        partition->visits += v->kind == kind;
    if (partition->visits == 0)
        return;
    for (const Visit *v = first; v < end; v++) {
        if (v->kind != kind || (u64)seen++ * SAMPLES < (u64)count * partition->visits)
            continue;
        for (int a = 0; a < AXES; a++)
            samples[a][count] = v->at[a];
        count++;
    }
    for (int a = 0; a < AXES; a++)
        cut_into_slices(&partition->axes[a], samples[a], count);
    for (Visit *v = first; v < end; v++) {
        for (int a = 0; v->kind == kind && a < AXES; a++) {
            v->slices[a] =
                (uint8_t)steps_up_to(partition->axes[a].cuts, partition->axes[a].slices, v->at[a]);
            weights[a][v->slices[a]] += v->weight;
        }
    }
    for (int a = 0; a < ENERGY_AXIS; a++)
        measure_thinning(&partition->axes[a], weights[a]);
    expect_change_with_energy(&partition->axes[ENERGY_AXIS]);
    divide(partition, partition->visits / VISITS_PER_ZONE);
}

/* Steps are averaged with their signs, and a little play is left in their sum, so that noise
 * cancels. */
static void measure_change(Axis *axis, int stride, int zones, const double *logs,
                           const double *visits, double spread)
{
    double steps[MOST_SLICES + 1] = {0}, weights[MOST_SLICES + 1] = {0};
    const double noise = 0.4;
    double slack = 0;
    int widths[MOST_SLICES] = {0};

    for (int zone = 0; zone < zones; zone++) {
        int interval = zone / stride % axis->intervals;
        double weight = interval > 0 ? fmin(visits[zone], visits[zone - stride]) : 0;

        steps[interval] += weight > 0 ? weight * (logs[zone] - logs[zone - stride]) : 0;
        weights[interval] += weight;
    }
    for (int line = 1; line < axis->intervals; line++) {
        double moved = slack + steps[line] / fmax(weights[line], 1);

        slack = CLAMP(moved, -noise, noise);
        steps[line] = fabs(moved - slack);
    }
    for (int s = 0; s < axis->slices; s++)
        widths[axis->interval_of[s]]++;
    for (int s = 0; s < axis->slices; s++) {
        int n = axis->interval_of[s];

        /* An interval at the end has only one neighbour to tell by. */
        axis->change[s] =
            (steps[MAX(n, 1)] + steps[MIN(n + 1, axis->intervals - 1)]) / 2 / widths[n];
        axis->change[s] = fmax(axis->change[s], spread * axis->thinning[s]);
    }
}

void partition_refine(Partition *partition, const double *log_importances, const double *visits,
                      double spread)
{

    for (int a = 0, stride = 1; a < AXES; stride *= partition->axes[a++].intervals)
        measure_change(&partition->axes[a], stride, partition->zones, log_importances, visits,
                       a == ENERGY_AXIS ? 1 : spread);
    divide(partition, partition->visits / VISITS_PER_ZONE);
}

/* Linear between the middles of the old intervals, and beyond them. */
static double *resample(double *old, const Axis *from, const Axis *to, int inner, int outer)
{
    double *all = g_new0(double, (size_t)inner * to->intervals * outer);

    for (int n = 0; n < to->intervals; n++) {
        int low = steps_up_to(from->middles, MAX(from->intervals - 1, 1), to->middles[n]),
            high = MIN(low + 1, from->intervals - 1);
        double share = high > low ? (to->middles[n] - from->middles[low]) /
                                        (from->middles[high] - from->middles[low])
                                  : 0;

        for (int o = 0; o < outer; o++)
            for (int i = 0; i < inner; i++)
                all[(o * to->intervals + n) * inner + i] =
                    (1 - share) * old[(o * from->intervals + low) * inner + i] +
                    share * old[(o * from->intervals + high) * inner + i];
    }
    g_free(old);
    return all;
}

double *partition_subdivide(Partition *partition, double *values)
{

    g_autofree Partition *old = g_memdup2(partition, sizeof *partition);

    divide(partition, MOST_AUTO_WINDOWS);
    for (int a = 0, inner = 1, outer = old->zones; a < AXES;
         inner *= partition->axes[a++].intervals) {
        outer /= old->axes[a].intervals;
        values = resample(values, &old->axes[a], &partition->axes[a], inner, outer);
    }
    return values;
}

void axis_lines(double *lines, const Axis *axis)
{
    lines[0] = axis->cuts[0];
    for (int s = 0; s < axis->slices; s++)
        lines[axis->interval_of[s] + 1] = axis->cuts[s + 1];
}

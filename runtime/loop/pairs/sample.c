/* Tries the loop's test on single pairs, to learn whether culling pays and what to sort by. The
 * samples depend on the sizes alone, so a run can be repeated. */
#include "job.h"

#include <stdlib.h>

enum {
    SAMPLED_PAIRS = 128,
    PROBED_ENTRIES = 4,
    PROBED_DISTANCES = LARGEST_TILE, /* each half of the one before */
    SPREAD_SAMPLES = 15
};

static int64_t pick(const Table *table, uint64_t number)
{
    uint64_t mixed = (number + 1) * 0x9E3779B97F4A7C15U;

    return (int64_t)mul_high_u64((mixed ^ mixed >> 29) * 0xBF58476D1CE4E5B9U, table->count);
}

static void set_bounds(double *box, const Job *job, int column, double number)
{
    box[2 * column * job->tile] = box[(2 * column + 1) * job->tile] = number;
}

static void set_box(double *box, const Job *job, int side, int64_t at)
{
    for (int c = 0; c < job->sides[side].column_count; c++)
        set_bounds(box, job, c, number_at(&job->sides[side], c, at));
}

static bool keeps_few(const Job *job, double most_kept)
{
    double row[group_length(job)], group[group_length(job)];
    int kept = 0;

    for (int sample = 0; sample < SAMPLED_PAIRS; sample += job->tile) {
        set_box(row, job, SKEIN_ROWS, pick(&job->sides[SKEIN_ROWS], SAMPLED_PAIRS + sample));
        for (int box = 0; box < job->tile; box++)
            set_box(group + box, job, SKEIN_SOURCES,
                    pick(&job->sides[SKEIN_SOURCES], sample + box));
        kept +=
            __builtin_popcount(job->code->test(job->loop->captured, row, group, job->is_mutual));
        if (kept > most_kept * SAMPLED_PAIRS)
            return false;
    }
    return true;
}

static int compare_numbers(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;

    return (a > b) - (a < b);
}

/* Returns the width of the middle half of the column's numbers. */
static double find_centre(double *centre, const Table *table, int column)
{
    double numbers[SPREAD_SAMPLES];

    for (int s = 0; s < SPREAD_SAMPLES; s++) {
        numbers[s] = number_at(table, column, pick(table, s));
        numbers[s] = isfinite(numbers[s]) ? numbers[s] : 0;
    }
    qsort(numbers, SPREAD_SAMPLES, sizeof *numbers, compare_numbers);
    *centre = numbers[SPREAD_SAMPLES / 2];
    return numbers[SPREAD_SAMPLES * 3 / 4] - numbers[SPREAD_SAMPLES / 4];
}

/* Moves a source away from a row at the same spot, by `furthest` and by less. Gives how often that
 * can be halved before the two meet, or -1. */
static int probe(const Job *job, int column, int sample, double furthest)
{
    const Table *sources = &job->sides[SKEIN_SOURCES];
    double row[group_length(job)], group[group_length(job)];
    int64_t at = pick(sources, sample);
    uint32_t meets = 0;

    set_box(row, job, SKEIN_ROWS, pick(&job->sides[SKEIN_ROWS], sample));
    for (int c = 0; c < sources->column_count; c++)
        if (is_twin(&sources->columns[c]))
            set_bounds(row, job, c, number_at(sources, c, at));
    for (int box = 0; box < job->tile; box++)
        set_box(group + box, job, SKEIN_SOURCES, at);
    for (unsigned first = 0; first < PROBED_DISTANCES; first += job->tile) {
        for (int box = 0; box < job->tile; box++)
            set_bounds(group + box, job, column,
                       number_at(sources, column, at) + ldexp(furthest, -(int)first - box));
        meets |= job->code->test(job->loop->captured, row, group, false) << first;
    }
    uint32_t edges = ~meets & meets >> 1;

    return edges ? 31 - __builtin_clz(edges) : -1;
}

/* 0 if no distance along the column keeps two apart. The distances are powers of two, so that the
 * axes of one space get the same scale. */
static double find_scale(const Job *job, int column, double spread)
{
    double furthest = ldexp(8, ilogb(spread)), halvings = 0;
    int found = 0;

    for (int sample = 0; sample < PROBED_ENTRIES; sample++) {
        int up = probe(job, column, sample, furthest);
        int down = up < 0 ? up : probe(job, column, sample, -furthest);

        halvings += down < 0 ? 0 : up + down;
        found += down < 0 ? 0 : 2;
    }
    return found ? exp2(halvings / found) / furthest : 0;
}

/* Without `probes`, all real columns count alike, as the components of a direction do. */
static void list_keys(Keys *keys, const Job *job, bool probes)
{
    const Table *sources = &job->sides[SKEIN_SOURCES];

    for (int c = 0; c < sources->column_count && keys->count < MOST_KEYS; c++) {
        double spread = is_twin(&sources->columns[c])
                            ? find_centre(&keys->centres[keys->count], sources, c)
                            : 0;

        if (!isnormal(spread))
            continue;
        keys->columns[keys->count] = c;
        keys->scales[keys->count] =
            probes ? find_scale(job, c, spread) : sources->columns[c].number.is_real;
        keys->count += keys->scales[keys->count] > 0;
    }
}

bool skein_job_choose_keys(Keys *keys, const Job *job, double most_kept)
{
    *keys = (Keys){0};
    if (!keeps_few(job, most_kept))
        return false;
    list_keys(keys, job, true);
    if (keys->count == 0)
        list_keys(keys, job, false);
    return keys->count > 0;
}

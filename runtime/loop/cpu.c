/* Runs a loop on threads. The iterations are cut into chunks by their number and the thread count
 * alone, and partial results are combined in chunk order, so a run can be repeated.
 *
 * Where iterations add to the same elements, the chunks are dealt out in turn to teams of one
 * thread. The first team adds in place, and each other to a copy that is added in afterwards. */
#include "parts.h"

#include <stdlib.h>
#include <string.h>

enum {
    CHUNKS_PER_THREAD = 16, /* so that a slow thread holds up little */

    FINISH_OPERATIONS = 200, /* for a row whose sums are known */
    OPERATIONS_PER_COPIED_BYTE = 4
};

constexpr double COPIES_SHARE_OF_MEMORY = 0.125;

typedef struct {
    const SkeinLoop *loop;
    SkeinSplit split;
    const PairSums *sums;
    int64_t end, chunk_size, chunks, teams;
    SkeinPartial *partials;
    char *copies;
    int64_t copy_bytes;
    const int64_t *shifts; /* by footprint, to its place within a copy */
} Launch;

static int64_t chunk_size(double operations, int64_t grain, int64_t iterations, int threads)
{
    double affordable = (double)iterations * operations / CHUNK_OPERATIONS;
    int64_t chunks = (int64_t)threads * CHUNKS_PER_THREAD;

    if (threads == 1 || affordable < 2)
        return iterations;
    if (affordable < (double)chunks)
        chunks = (int64_t)affordable;
    return divide_up(divide_up(iterations, chunks), grain) * grain;
}

int64_t skein_chunk_size(const SkeinLoop *loop, int64_t iterations, int threads)
{
    return chunk_size(loop->operations, loop->grain, iterations, threads);
}

/* A whole number of blocks. */
static int64_t grain_of(const SkeinLoop *loop, const SkeinDevice *device)
{
    return loop->copies ? loop->copies * lanes_of(loop, device) : loop->grain;
}

static void run_rows(const Launch *launch, int64_t first, int64_t end, SkeinPartial *partials,
                     const int64_t *shifts)
{
    const SkeinLoop *loop = launch->loop;

    skein_split_run(&launch->split, loop->captured, first, end, partials, loop->results,
                    loop->result_count, shifts);
}

/* A row whose sums are not finite is run as it is written, since the shortcuts that were taken for
 * them may be to blame. */
static void finish_rows(const Launch *launch, int64_t first, int64_t end, SkeinPartial *totals,
                        const int64_t *shifts)
{
    const SkeinLoop *loop = launch->loop;
    SkeinPartial partials[loop->result_count + 1];

    for (bool is_finite = true; first < end; is_finite = !is_finite) {
        int64_t change = skein_pairs_next_change(loop, launch->sums->cells, first, end, is_finite);

        if (change == first)
            continue;
        if (is_finite)
            loop->pairs->finish(loop->captured, first, change, partials, shifts,
                                launch->sums->cells);
        else
            run_rows(launch, first, change, partials, shifts);
        merge_partials(loop, totals, partials);
        first = change;
    }
}

static bool has_last_values(const SkeinLoop *loop, const SkeinPartial *partials)
{
    for (int r = 0; r < loop->result_count; r++)
        if (loop->results[r].rule == SKEIN_LAST && !partials[r].assigned)
            return false;
    return true;
}

/* Runs rows as they are written, from the end back, until every temporary has its last value. */
static void run_last_rows(Launch *launch, SkeinPartial *totals)
{
    const SkeinLoop *loop = launch->loop;
    SkeinPartial earlier[loop->result_count + 1];
    int64_t shifts[loop->footprint_count + 1];

    memset(shifts, 0, sizeof shifts);
    for (int64_t count = 1; launch->end > 0 && !has_last_values(loop, totals); count *= 2) {
        int64_t first = launch->end - least_of(count, launch->end);

        run_rows(launch, first, launch->end, earlier, shifts);
        merge_partials(loop, earlier, totals);
        memcpy(totals, earlier, loop->result_count * sizeof *totals);
        launch->end = first;
    }
}

static int64_t team_shift(const Launch *launch, int64_t team, int f)
{
    return launch->copies && team > 0
               ? (int64_t)(launch->copies + (team - 1) * launch->copy_bytes) + launch->shifts[f]
               : 0;
}

static void run_team(void *context, int64_t team, int worker)
{
    const Launch *launch = context;
    const SkeinLoop *loop = launch->loop;
    int64_t shifts[loop->footprint_count + 1];

    (void)worker;
    for (int f = 0; f < loop->footprint_count; f++)
        shifts[f] = team_shift(launch, team, f);
    for (int64_t chunk = team; chunk < launch->chunks; chunk += launch->teams) {
        int64_t first = chunk * launch->chunk_size,
                end = least_of(first + launch->chunk_size, launch->end);
        SkeinPartial *partials = launch->partials + chunk * loop->result_count;

        if (launch->sums->listing)
            skein_pairs_run_listed(
                launch->sums->listing,
                (SkeinStretch){first, least_of(first + launch->chunk_size, loop->iterations)},
                launch->end, partials, shifts);
        else if (launch->sums->cells)
            finish_rows(launch, first, end, partials, shifts);
        else
            run_rows(launch, first, end, partials, shifts);
    }
}

/* Zeros are skipped: they may stand for memory that is not the loop's. What has been added is
 * cleared, since another footprint may cover it too. */
#define ADD_COPY(T)                                                                                \
    for (int64_t at = (int64_t)range.low; at + f->size <= range.high; at += period) {              \
        if (*(T *)(at + shift) != 0) {                                                             \
            *(T *)at += *(T *)(at + shift);                                                        \
            *(T *)(at + shift) = 0;                                                                \
        }                                                                                          \
    }

static void add_copy(const SkeinFootprint *f, int64_t shift)
{
    Range range = skein_footprint_range(f);
    int64_t period = (int64_t)skein_footprint_period(f);

    period = period ? period : f->size;
    if (f->is_real && f->size == sizeof(f64))
        ADD_COPY(f64)
    else if (f->is_real)
        ADD_COPY(f32)
    else if (f->size == sizeof(u64))
        ADD_COPY(u64)
    else
        ADD_COPY(u32)
}

/* add_copy must know the type of every element that it comes to. */
static bool can_be_copied(const Survey *survey, const SkeinFootprint *f)
{
    for (int other = 0; other < survey->loop->footprint_count; other++) {
        const SkeinFootprint *g = &survey->footprints[other];

        if (g->summed && (g->size != f->size || g->is_real != f->is_real) &&
            skein_footprints_overlap(f, g))
            return false;
    }
    return skein_footprint_period(f) % f->size == 0;
}

/* Takes as many teams as repay their copies. */
static void form_teams(Launch *launch, int64_t *shifts, const Survey *survey)
{
    const SkeinLoop *loop = survey->loop;
    Piece pieces[loop->footprint_count];
    size_t count = 0;

    launch->teams = 1;
    for (int f = 0; f < loop->footprint_count; f++) {
        if (survey->footprints[f].summed && !can_be_copied(survey, &survey->footprints[f]))
            return;
        if (survey->footprints[f].summed)
            pieces[count++] = skein_piece_of(&survey->footprints[f]);
    }
    count = skein_pieces_join(pieces, count);

    double bytes = ceil(skein_pieces_lay_out(pieces, count, true, 0) / PAGE_BYTES) * PAGE_BYTES;
    double work = loop->operations * (double)loop->iterations / OPERATIONS_PER_COPIED_BYTE;
    double best =
        fmin(sqrt(work / bytes), 1 + COPIES_SHARE_OF_MEMORY * skein_host_memory() / bytes);
    int64_t teams = (int64_t)fmin(best, fmin(survey->device->threads, (double)launch->chunks));

    if (teams < 2 || !(launch->copies = calloc(teams - 1, (size_t)bytes)))
        return;
    launch->teams = teams;
    launch->copy_bytes = (int64_t)bytes;
    for (int f = 0; f < loop->footprint_count; f++)
        shifts[f] = skein_pieces_shift(pieces, count, &survey->footprints[f]);
}

int skein_loop_run_on_cpu(SkeinPartial *totals, Survey *survey, Verdict verdict,
                          const PairSums *sums)
{
    const SkeinLoop *loop = survey->loop;
    int threads = survey->device->threads;
    int64_t shifts[loop->footprint_count + 1];
    SkeinPartial last_rows[loop->result_count + 1];
    Launch launch = {.loop = loop,
                     .split = skein_split_iterations(loop, survey->device),
                     .sums = sums,
                     .end = loop->iterations,
                     .shifts = shifts};
    bool has_tables = sums->cells || sums->listing, has_grain = !has_tables && launch.split.at > 0;

    launch.chunk_size =
        chunk_size(sums->cells ? fmin(loop->operations, FINISH_OPERATIONS) : loop->operations,
                   has_grain ? grain_of(loop, survey->device) : 1, loop->iterations, threads);
    launch.teams = launch.chunks = divide_up(loop->iterations, launch.chunk_size);
    launch.partials = launch.chunks > 1
                          ? calloc(launch.chunks * loop->result_count + 1, sizeof(SkeinPartial))
                          : totals;
    if (!launch.partials)
        return 0;
    /* Rows that are run beside finished ones come a few at a time. */
    if (has_tables && launch.split.chunks[1])
        launch.split.at = 0;
    memset(last_rows, 0, sizeof last_rows);
    if (has_tables && loop->pairs->keeps_last_values)
        run_last_rows(&launch, last_rows);
    if (verdict == LOOP_CONTESTED && launch.chunks > 1) {
        if (!skein_survey_is_tight(survey, true))
            skein_survey_inspect(survey);
        form_teams(&launch, shifts, survey);
    }
    skein_launch(survey->device, run_team, &launch, launch.teams);
    for (int64_t team = 1; launch.copies && team < launch.teams; team++)
        for (int f = 0; f < loop->footprint_count; f++)
            if (survey->footprints[f].summed)
                add_copy(&survey->footprints[f], team_shift(&launch, team, f));
    if (launch.partials != totals) {
        for (int64_t chunk = 0; chunk < launch.chunks; chunk++)
            merge_partials(loop, totals, launch.partials + chunk * loop->result_count);
        free(launch.partials);
    }
    merge_partials(loop, totals, last_rows);
    free(launch.copies);
    return launch.teams < threads ? (int)launch.teams : threads;
}

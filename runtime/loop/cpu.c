/* Runs a loop on threads. The iterations are cut into chunks by their number and the thread count
 * alone, and partial results are combined in chunk order, so a run can be repeated.
 *
 * Where iterations add to the same elements, the chunks are dealt out in turn to teams of one
 * thread. The first team adds in place, and each other to a copy that is added in afterwards. */
#include "parts.h"

#include <stdlib.h>
#include <string.h>

enum {
    CHUNKS_PER_THREAD = 16,   /* so that a slow thread holds up little */
    CHUNK_OPERATIONS = 50000, /* less than this does not pay for waking a thread */
    OPERATIONS_PER_COPIED_BYTE = 4
};

constexpr double COPIES_SHARE_OF_MEMORY = 0.125;

typedef struct {
    const SkeinLoop *loop;
    SkeinChunk *chunk;
    int64_t chunk_size, chunks, teams;
    SkeinPartial *partials;
    char *copies;
    int64_t copy_bytes;
    const int64_t *shifts; /* by footprint, to its place within a copy */
} Launch;

int64_t skein_chunk_size(const SkeinLoop *loop, int64_t iterations, int threads)
{
    double affordable = (double)iterations * loop->operations / CHUNK_OPERATIONS;
    int64_t chunks = (int64_t)threads * CHUNKS_PER_THREAD;

    if (threads == 1 || affordable < 2)
        return iterations;
    if (affordable < (double)chunks)
        chunks = (int64_t)affordable;
    return divide_up(divide_up(iterations, chunks), loop->grain) * loop->grain;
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
        int64_t first = chunk * launch->chunk_size, end = first + launch->chunk_size;

        launch->chunk(loop->captured, first, end < loop->iterations ? end : loop->iterations,
                      launch->partials + chunk * loop->result_count, shifts);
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

int skein_loop_run_on_cpu(SkeinPartial *totals, Survey *survey, Verdict verdict)
{
    const SkeinLoop *loop = survey->loop;
    int threads = survey->device->threads;
    int64_t shifts[loop->footprint_count + 1];
    Launch launch = {.loop = loop,
                     .chunk = loop->chunk[survey->device->width],
                     .chunk_size = skein_chunk_size(loop, loop->iterations, threads),
                     .shifts = shifts};

    launch.teams = launch.chunks = divide_up(loop->iterations, launch.chunk_size);
    launch.partials = calloc(launch.chunks * loop->result_count + 1, sizeof(SkeinPartial));
    if (!launch.partials)
        return 0;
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
    for (int64_t p = 0; p < launch.chunks * loop->result_count; p++)
        skein_merge(&totals[p % loop->result_count], launch.partials[p],
                    loop->results[p % loop->result_count].rule);
    free(launch.partials);
    free(launch.copies);
    return launch.teams < threads ? (int)launch.teams : threads;
}

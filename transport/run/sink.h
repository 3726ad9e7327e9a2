/* Where one CPU thread's results go: the hooks that transport/kernels/events.h asks for. */
#ifndef TRANSPORT_RUN_SINK_H
#define TRANSPORT_RUN_SINK_H

#include "transport/kernels/particle.h"
#include "transport/problem.h"

#include <stdatomic.h>

/* What the threads of a batch share. */
typedef struct {
    const Model *model;
    Batch batch;
    const Site *starts;
    double *scores;
    u32 *splits; /* by history, with windows */
    GMutex scores_lock;
    u32 in_flight; /* on a GPU; each may leave secondaries waiting */
    atomic_uint next_history;
    atomic_bool stopped;
    atomic_llong lost_count; /* in the whole run */
    long long lost_limit;
    atomic_bool multiplies_without_end;
} BatchWork;

typedef struct {
    i32 place;
    double amount;
} BufferedScore;

/* Tallies of up to this many scores get a copy in each thread. Larger ones are scored into a
 * buffer, which is added to the shared array whenever it fills. */
enum { PRIVATE_SCORES = 1 << 17, BUFFERED_SCORES = 2048 };

typedef struct {
    double globals[GLOBAL_RESULTS];
    BatchWork *work;
    double *scores; /* or NULL */
    int buffered;
    BufferedScore buffer[BUFFERED_SCORES];
    GArray *sites[BANKS];          /* in order of birth */
    GArray *lost;                  /* of LostParticle */
    u32 next_history, end_history; /* that it has claimed */
} Sink;

/* NULL if there is no memory. */
Sink *sink_new(BatchWork *work, int score_count);
void sink_free(Sink *sink);

/* Adds the thread's scores to the shared array, and zeroes them. */
void sink_merge_scores(Sink *sink, int score_count);
void sink_flush_buffer(Sink *sink);

/* False when the batch has no history left. */
bool sink_claim_history(Sink *sink, u32 *history);
/* Takes the newest secondary that waits to be followed, if there is one. */
bool sink_take_secondary(Sink *sink, Site *site);

/* Stops the batch if more secondaries wait than a subcritical system could leave. */
void sink_check_secondaries(Sink *sink);

FN void sink_global(Sink *sink, int which, double amount)
{
    sink->globals[which] += amount;
}

FN void sink_score(Sink *sink, i32 place, double amount)
{
    if (sink->scores) {
        sink->scores[place] += amount;
        return;
    }
    sink->buffer[sink->buffered++] = (BufferedScore){place, amount};
    if (sink->buffered == BUFFERED_SCORES)
        sink_flush_buffer(sink);
}

FN u32 sink_splits(Sink *sink, u32 history, u32 added)
{
    return (sink->work->splits[history] += added) - added;
}

bool sink_site(Sink *sink, int bank, const Site *site);
void sink_lost(Sink *sink, const LostParticle *lost);

#endif

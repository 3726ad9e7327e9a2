#include "transport/run/sink.h"

#include <skein/skein.h>

/* Few enough that threads finish together, and enough that they rarely meet at the counter. */
enum { HISTORIES_PER_CLAIM = 16 };
/* Chains stay far below this even at k = 0.999. */
enum {
    MAX_WAITING_SECONDARIES = 1 << 15,
    MAX_WAITING_PER_PARTICLE = 64,
    MAX_WAITING_WITH_WINDOWS = 512
};

Sink *sink_new(BatchWork *work, int score_count)
{
    bool has_copy = score_count <= PRIVATE_SCORES;
    Sink *sink = skein_buffer_new(sizeof *sink + (has_copy ? score_count * sizeof(double) : 0));

    if (!sink)
        return NULL;
    sink->work = work;
    sink->scores = has_copy ? (double *)(sink + 1) : NULL;
    for (int bank = 0; bank < BANKS; bank++)
        sink->sites[bank] = g_array_new(FALSE, FALSE, sizeof(Site));
    sink->lost = g_array_new(FALSE, FALSE, sizeof(LostParticle));
    return sink;
}

void sink_free(Sink *sink)
{
    for (int bank = 0; bank < BANKS; bank++)
        g_array_unref(sink->sites[bank]);
    g_array_unref(sink->lost);
    skein_buffer_free(sink);
}

void sink_flush_buffer(Sink *sink)
{
    double *scores = sink->work->scores;

    g_mutex_lock(&sink->work->scores_lock);
    for (int s = 0; s < sink->buffered; s++)
        scores[sink->buffer[s].place] += sink->buffer[s].amount;
    g_mutex_unlock(&sink->work->scores_lock);
    sink->buffered = 0;
}

void sink_merge_scores(Sink *sink, int score_count)
{
    sink_flush_buffer(sink);
    for (int r = 0; sink->scores && r < score_count; r++) {
        sink->work->scores[r] += sink->scores[r];
        sink->scores[r] = 0;
    }
}

bool sink_claim_history(Sink *sink, u32 *history)
{
    BatchWork *work = sink->work;

    if (work->stopped)
        return false;
    if (sink->next_history == sink->end_history) {
        if (work->next_history >= work->batch.histories)
            return false;
        u32 first = atomic_fetch_add(&work->next_history, HISTORIES_PER_CLAIM);

        sink->next_history = MIN(first, work->batch.histories);
        sink->end_history = MIN(first + HISTORIES_PER_CLAIM, work->batch.histories);
    }
    if (sink->next_history == sink->end_history)
        return false;
    *history = sink->next_history++;
    return true;
}

bool sink_take_secondary(Sink *sink, Site *site)
{
    GArray *sites = sink->sites[BANK_SECONDARY];

    if (sites->len == 0 || sink->work->stopped)
        return false;
    *site = g_array_index(sites, Site, sites->len - 1);
    g_array_set_size(sites, sites->len - 1);
    return true;
}

void sink_check_secondaries(Sink *sink)
{
    BatchWork *work = sink->work;
    u64 each = work->splits ? MAX_WAITING_WITH_WINDOWS : MAX_WAITING_PER_PARTICLE;

    if (sink->sites[BANK_SECONDARY]->len > MAX_WAITING_SECONDARIES + each * work->in_flight)
        work->stopped = work->multiplies_without_end = true;
}

bool sink_site(Sink *sink, int bank, const Site *site)
{
    g_array_append_vals(sink->sites[bank], site, 1);
    sink_check_secondaries(sink);
    return true;
}

void sink_lost(Sink *sink, const LostParticle *lost)
{
    BatchWork *work = sink->work;

    g_array_append_vals(sink->lost, lost, 1);
    if (++work->lost_count >= work->lost_limit || is_fatal(lost))
        work->stopped = true;
}

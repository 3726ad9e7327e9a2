#include "transport/windows/pilot.h"

#include <float.h>

/* A strand cuts short a history that takes it this far past its share. */
enum { STRANDS = 8, MOST_EXTRA = 50000 };

typedef struct {
    Site site;
    u32 from;
    bool is_copy;
} Waiting;

/* One strand of the pilot. */
typedef struct {
    Trail trail;
    GArray *waiting;
    u32 from, splits;
    bool is_splitting, has_failed;
} Sink;

static void sink_score(Sink *sink, i32 place, double amount)
{
    Contribution c = {sink->from, place, fabs(amount)};

    if (amount != 0)
        g_array_append_val(sink->trail.contributions, c);
}

FN void sink_global(Sink *sink, int which, double amount)
{
    if (which == GLOBAL_LEAKAGE)
        sink_score(sink, NONE, amount);
}

static bool sink_site(Sink *sink, int bank, const Site *site)
{
    Waiting waiting = {*site, sink->from, sink->is_splitting};

    if (bank == BANK_SECONDARY)
        g_array_append_val(sink->waiting, waiting);
    return true;
}

static u32 sink_splits(Sink *sink, u32 history, u32 added)
{
    (void)history;
    return (sink->splits += added) - added;
}

static void sink_lost(Sink *sink, const LostParticle *lost)
{
    sink->has_failed |= is_fatal(lost);
}

#include "transport/kernels/events.h"

typedef struct {
    const Model *model;
    Batch batch;
    const Site *starts;
    u32 share;
    bool ignores[3];
    Sink strands[STRANDS];
} Pilot;

static void record_visit(Sink *sink, const Pilot *pilot, const Particle *p)
{
    const Model *model = pilot->model;
    const Mesh *mesh = &model->meshes[model->windows[p->kind].mesh];
    double at[3];

    for (int a = 0; a < 3; a++)
        at[a] = pilot->ignores[a] ? 0 : p->position[a] - mesh->lower[a];
    to_grid_coordinates(at, mesh);

    Visit visit = {{(f32)at[0], (f32)at[1], (f32)at[2], logf(fmaxf((f32)p->energy, FLT_MIN))},
                   fmaxf((f32)p->weight, FLT_MIN),
                   sink->from,
                   (uint8_t)p->kind,
                   {0}};

    sink->from = sink->trail.visits->len;
    g_array_append_val(sink->trail.visits, visit);
}

static bool has_room(const Sink *sink, u32 length)
{
    const Trail *trail = &sink->trail;

    return !sink->has_failed &&
           trail->histories + trail->visits->len + trail->contributions->len < length;
}

/* A copy starts where its original has just been recorded. */
static void follow(Sink *sink, const Pilot *pilot, const Batch *batch, Particle *p, Event next,
                   bool is_copy)
{
    for (; next != EVENT_NONE && has_room(sink, pilot->share + MOST_EXTRA); is_copy = false) {
        sink->is_splitting = next == EVENT_WINDOW;
        if (next == EVENT_WINDOW && !is_copy)
            record_visit(sink, pilot, p);
        next = run_event(sink, pilot->model, batch, p, next);
    }
}

/* Every history has the number 0, so that all score in the first part of a tally. */
static void run_strand(void *context, int64_t strand, int worker)
{
    Pilot *pilot = context;
    Sink sink = pilot->strands[strand];
    Batch batch = pilot->batch;
    Particle p;

    (void)worker;
    batch.seed += strand;
    for (batch.number = 0; has_room(&sink, pilot->share); batch.number++, sink.trail.histories++) {
        const Site *start =
            batch.from_sites
                ? &pilot->starts[history_key(batch.seed, batch.number, 1) % batch.histories]
                : NULL;

        sink.from = sink.splits = 0;
        follow(&sink, pilot, &batch, &p, start_history(&sink, pilot->model, &batch, &p, start, 0),
               false);
        while (sink.waiting->len > 0) {
            Waiting waiting = *AT(sink.waiting, Waiting, sink.waiting->len - 1);

            g_array_set_size(sink.waiting, sink.waiting->len - 1);
            sink.from = waiting.from;
            follow(&sink, pilot, &batch, &p,
                   start_from_site(&sink, pilot->model, &p, &waiting.site), waiting.is_copy);
        }
    }
    pilot->strands[strand] = sink;
}

static Trail trail_new(void)
{
    Trail trail = {g_array_new(FALSE, TRUE, sizeof(Visit)),
                   g_array_new(FALSE, FALSE, sizeof(Contribution)), 0};

    g_array_set_size(trail.visits, 1);
    return trail;
}

void trail_clear(Trail *trail)
{
    g_array_unref(trail->visits);
    g_array_unref(trail->contributions);
}

static void join(Trail *whole, Trail *part)
{
    u32 shift = whole->visits->len - 1;

    for (guint n = 0; n < part->visits->len; n++)
        AT(part->visits, Visit, n)->from += AT(part->visits, Visit, n)->from > 0 ? shift : 0;
    for (guint n = 0; n < part->contributions->len; n++)
        AT(part->contributions, Contribution, n)->from +=
            AT(part->contributions, Contribution, n)->from > 0 ? shift : 0;
    g_array_append_vals(whole->visits, AT(part->visits, Visit, 1), part->visits->len - 1);
    g_array_append_vals(whole->contributions, part->contributions->data, part->contributions->len);
    whole->histories += part->histories;
}

/* A slab or a cross section of a core is meant to be alike all along its endless axes. A fission
 * source also drifts along them, out of any windows. */
static bool is_ignored(const Problem *problem, int axis)
{
    return !is_bounded(problem, axis) &&
           (problem->settings.eigenvalue ||
            (!has(&problem->model, DETECTORS) &&
             (is_bounded(problem, (axis + 1) % 3) || is_bounded(problem, (axis + 2) % 3))));
}

bool pilot_run(Trail *trail, const Problem *problem, Batch batch, const Site *starts,
               const SkeinDevice *device, int round, u32 length)
{
    Pilot pilot = {
        .model = &problem->model, .batch = batch, .starts = starts, .share = length / STRANDS};
    bool has_failed = false;

    /* No generation has this number. */
    pilot.batch.seed = history_key(batch.seed, UINT32_MAX, round);
    pilot.batch.tallies_on = true;
    for (int a = 0; a < 3; a++)
        pilot.ignores[a] = is_ignored(problem, a);
    for (int s = 0; s < STRANDS; s++)
        pilot.strands[s] =
            (Sink){.trail = trail_new(), .waiting = g_array_new(FALSE, FALSE, sizeof(Waiting))};
    skein_launch(device, run_strand, &pilot, STRANDS);
    *trail = trail_new();
    for (Sink *strand = pilot.strands; strand < pilot.strands + STRANDS; strand++) {
        has_failed |= strand->has_failed;
        join(trail, &strand->trail);
        trail_clear(&strand->trail);
        g_array_unref(strand->waiting);
    }
    return !has_failed;
}

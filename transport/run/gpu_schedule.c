/* Particles stay on the GPU; between launches the host reads only the queues' tails. Free slots
 * take secondaries first and then new histories. Sites that outgrow the GPU's room move to the
 * sink, and come back if they are secondaries. The last few particles finish on the host. */
#include "transport/run/gpu_schedule.h"

#include "transport/kernels/pool.h"
#include "transport/run/schedule.h"

#include <string.h>

extern const char transport_kernel_text[];

enum {
    SLOTS_PER_UNIT = 8192,
    MAX_SLOTS = 1 << 21,           /* so that their claims for sites cannot wrap a u32 */
    MAX_SPLITTING_SLOTS = 1 << 17, /* each may leave many copies waiting */
    MIN_SLOTS = 2 * GROUP_SIZE,
    /* Below this many particles, or an eighth of the slots, the host is faster. */
    HOST_TAIL = 1024,
    HOST_HEAD = 16,
    /* After this many launches in which no particle ends, they are likely never to. */
    STALLED_STEPS = 1000,
    COPIED_SCORES = 1 << 22, /* over all copies of the tallies */
    GLOBAL_ROWS = 256,       /* that the host adds up */
    SITES_PER_SLOT = 2,
    SLOT_BYTES = sizeof(Particle) + 4 * QUEUES * sizeof(u32) + GLOBAL_RESULTS * sizeof(double) +
                 (BANKS * SITES_PER_SLOT + 1) * sizeof(Site) + sizeof(Particle) / 8,
};

/* The first are by Event. */
enum { FREE_ALL = EVENT_NONE + 1, GATHER, FOLD, KERNELS };
enum {
    PARTICLES,
    RINGS,
    COUNTERS,
    GLOBALS,
    SCORES,
    SITES,
    SPLITS,
    LOST,
    STARTS,
    ARENA,
    GATHERED,
    BUFFERS
};

struct GpuSchedule {
    SkeinGpu *gpu;
    const Problem *problem;
    SkeinKernel *kernels[KERNELS];
    SkeinMemory buffers[BUFFERS];
    Step step;
    u32 tail_size;
    /* During a batch: */
    Sink *sink;
    Counters counters;
    u32 heads[QUEUES], next_history;
};

static size_t split_bytes(const Problem *problem)
{
    return has(&problem->model, WINDOWS) ? problem->settings.particles * sizeof(u32) : 0;
}

static double fixed_bytes(const Problem *problem)
{
    return (double)problem->arena_size + (double)problem->score_count * sizeof(double) +
           (double)split_bytes(problem);
}

bool gpu_schedule_fits(const SkeinGpu *gpu, const Problem *problem)
{
    const SkeinGpuInfo *info = skein_gpu_info(gpu);

    return fixed_bytes(problem) + (double)MIN_SLOTS * SLOT_BYTES <= info->memory &&
           fixed_bytes(problem) <= info->largest_buffer;
}

static void choose_sizes(Step *step, const SkeinGpuInfo *info, const Problem *problem)
{
    double spare = info->memory - fixed_bytes(problem), results = MAX(problem->score_count, 1);
    double slots =
        fmin(fmin(problem->settings.particles, (double)info->compute_units * SLOTS_PER_UNIT),
             fmin(spare, info->largest_buffer) / SLOT_BYTES);

    step->slots = (u32)fmax(
        fmin(slots, has(&problem->model, WINDOWS) ? MAX_SPLITTING_SLOTS : MAX_SLOTS), MIN_SLOTS);
    step->ring_mask = (1U << g_bit_storage(2 * step->slots - 1)) - 1;
    step->site_room = SITES_PER_SLOT * step->slots;
    step->score_count = problem->score_count;
    spare -= (double)step->slots * SLOT_BYTES;
    step->score_copies = (u32)fmax(1, fmin(fmin(COPIED_SCORES, spare / sizeof(double)) / results,
                                           (double)step->slots / GROUP_SIZE));
}

GpuSchedule *gpu_schedule_new(SkeinGpu *gpu, const Problem *problem)
{
    static const char *const names[] = {"transport_flight",   "transport_collision",
                                        "transport_outgoing", "transport_photon",
                                        "transport_window",   "transport_start",
                                        "transport_free_all", "transport_gather",
                                        "transport_fold",     NULL};
    GpuSchedule *s = g_new0(GpuSchedule, 1);
    const Step *step = &s->step;

    s->gpu = gpu;
    s->problem = problem;
    if (!gpu_schedule_fits(gpu, problem))
        skein_gpu_fail_for_memory(gpu, fixed_bytes(problem) + (double)MIN_SLOTS * SLOT_BYTES);
    choose_sizes(&s->step, skein_gpu_info(gpu), problem);
    s->tail_size = MIN(HOST_TAIL, step->slots / 8);

    const size_t sizes[BUFFERS] = {
        [PARTICLES] = step->slots * sizeof(Particle),
        [RINGS] = (size_t)QUEUES * (step->ring_mask + 1) * sizeof(u32),
        [COUNTERS] = sizeof(Counters),
        [GLOBALS] = (size_t)step->slots * GLOBAL_RESULTS * sizeof(double),
        [SCORES] = (size_t)step->score_copies * step->score_count * sizeof(double),
        [SITES] = (size_t)BANKS * step->site_room * sizeof(Site),
        [SPLITS] = split_bytes(problem),
        [LOST] = LOST_REPORTS * sizeof(LostParticle),
        [STARTS] = step->slots * sizeof(Site),
        [ARENA] = problem->arena_size,
        [GATHERED] = s->tail_size * sizeof(Particle),
    };

    g_autofree char *features =
        g_strdup_printf("#define FEATURES %d\n", problem->model.facts.features);

    skein_gpu_build(gpu, s->kernels, names,
                    (SkeinSource){.parts = {features, transport_kernel_text}});
    for (int b = 0; b < BUFFERS; b++) {
        skein_gpu_reserve(gpu, &s->buffers[b], sizes[b]);
        skein_gpu_zero(gpu, s->buffers[b]);
    }
    gpu_schedule_send_model(s);
    return s;
}

void gpu_schedule_send_model(GpuSchedule *s)
{
    skein_gpu_write(s->gpu, s->buffers[ARENA], 0, s->problem->arena, s->problem->arena_size);
}

void gpu_schedule_free(GpuSchedule *s)
{
    for (int b = 0; b < BUFFERS; b++)
        skein_gpu_release(s->gpu, &s->buffers[b]);
    g_free(s);
}

static u32 queue_length(const GpuSchedule *s, i32 queue)
{
    return s->counters.tails[queue] - s->heads[queue];
}

static void take_from_queue(GpuSchedule *s, i32 queue, u32 count)
{
    s->step.queue = queue;
    s->step.head = s->heads[queue];
    s->step.count = count;
    s->heads[queue] += count;
}

static void write_counters(const GpuSchedule *s)
{
    skein_gpu_write(s->gpu, s->buffers[COUNTERS], 0, &s->counters, sizeof s->counters);
}

static void move_sites_to_host(GpuSchedule *s, int bank)
{
    u32 count = MIN(s->counters.sites[bank], s->step.site_room);
    GArray *sites = s->sink->sites[bank];

    g_array_set_size(sites, sites->len + count);
    skein_gpu_read(s->gpu, &g_array_index(sites, Site, sites->len - count), s->buffers[SITES],
                   (size_t)bank * s->step.site_room * sizeof(Site), count * sizeof(Site));
    s->counters.sites[bank] = 0;
    write_counters(s);
    sink_check_secondaries(s->sink);
}

static void report_lost(GpuSchedule *s)
{
    LostParticle lost[LOST_REPORTS] = {0};

    skein_gpu_read(s->gpu, lost, s->buffers[LOST], 0, sizeof lost);
    /* Those beyond the reports are counted under the last one. */
    for (u32 n = 0; n < s->counters.lost; n++)
        sink_lost(s->sink, &lost[MIN(n, LOST_REPORTS - 1)]);
    s->counters.lost = 0;
    write_counters(s);
}

static void run_queue(GpuSchedule *s, i32 queue, u32 count)
{
    const SkeinMemory *b = s->buffers;

    take_from_queue(s, queue, count);
    SKEIN_LAUNCH(s->gpu, s->kernels[event_of_queue(queue)], count, SKEIN_BUFFER(b[PARTICLES]),
                 SKEIN_BUFFER(b[RINGS]), SKEIN_BUFFER(b[COUNTERS]), SKEIN_BUFFER(b[GLOBALS]),
                 SKEIN_BUFFER(b[SCORES]), SKEIN_BUFFER(b[SITES]), SKEIN_BUFFER(b[SPLITS]),
                 SKEIN_BUFFER(b[LOST]), SKEIN_BUFFER(b[STARTS]), SKEIN_BUFFER(b[ARENA]),
                 SKEIN_VALUE(s->problem->layout), SKEIN_VALUE(s->step));
    skein_gpu_read(s->gpu, &s->counters, b[COUNTERS], 0, sizeof s->counters);
    for (int bank = 0; bank < BANKS; bank++)
        if (s->counters.sites[bank] > s->step.site_room)
            move_sites_to_host(s, bank);
    if (s->counters.lost > 0)
        report_lost(s);
}

static u32 secondaries_waiting(const GpuSchedule *s)
{
    return s->counters.sites[BANK_SECONDARY] + s->sink->sites[BANK_SECONDARY]->len;
}

static void start_secondaries(GpuSchedule *s, u32 free_slots)
{
    GArray *spilled = s->sink->sites[BANK_SECONDARY];
    u32 *ready = &s->counters.sites[BANK_SECONDARY];

    if (*ready == 0) {
        *ready = MIN(spilled->len, free_slots);
        guint kept = spilled->len - *ready;

        skein_gpu_write(s->gpu, s->buffers[SITES], 0, &g_array_index(spilled, Site, kept),
                        *ready * sizeof(Site));
        g_array_set_size(spilled, kept);
    }
    u32 count = MIN(*ready, free_slots);

    s->step.secondaries = true;
    s->step.first = *ready -= count;
    write_counters(s);
    run_queue(s, FREE_SLOTS, count);
}

static void start_histories(GpuSchedule *s, u32 free_slots)
{
    const BatchWork *work = s->sink->work;
    u32 count = MIN(work->batch.histories - s->next_history, free_slots);

    if (work->batch.from_sites)
        skein_gpu_write(s->gpu, s->buffers[STARTS], 0, work->starts + s->next_history,
                        count * sizeof(Site));
    s->step.secondaries = false;
    s->step.first = s->next_history;
    s->next_history += count;
    run_queue(s, FREE_SLOTS, count);
}

static bool is_stopped(const GpuSchedule *s)
{
    return s->sink->work->stopped || skein_gpu_failure(s->gpu);
}

/* Starting particles counts as a queue too, as long as those that could start. */
static void run_longest_queues(GpuSchedule *s)
{
    for (u32 steps = 0, ended = 0; !is_stopped(s) && steps < STALLED_STEPS; steps++) {
        u32 lengths[QUEUES], histories = s->step.batch.histories - s->next_history;

        for (i32 queue = 0; queue < QUEUES; queue++)
            lengths[queue] = queue_length(s, queue);
        u32 longest = longest_queue(lengths), free_slots = lengths[FREE_SLOTS];
        u64 waiting = (u64)secondaries_waiting(s) + histories;

        if (histories == 0 && s->step.slots - free_slots + waiting <= s->tail_size)
            return;
        if (MIN(waiting, free_slots) <= lengths[longest])
            run_queue(s, (i32)longest, lengths[longest]);
        else if (secondaries_waiting(s) > 0)
            start_secondaries(s, free_slots);
        else
            start_histories(s, free_slots);
        if (ended != s->counters.tails[FREE_SLOTS])
            steps = 0;
        ended = s->counters.tails[FREE_SLOTS];
    }
}

/* Whatever has not been started or ended. */
static void finish_on_host(GpuSchedule *s)
{
    g_autofree Particle *particles = g_new(Particle, s->tail_size);

    for (int bank = 0; bank < BANKS; bank++)
        move_sites_to_host(s, bank);
    skein_gpu_read(s->gpu, s->sink->work->splits, s->buffers[SPLITS], 0, split_bytes(s->problem));
    skein_gpu_zero(s->gpu, s->buffers[SPLITS]);
    for (i32 queue = 0; queue < FREE_SLOTS; queue++) {
        while (queue_length(s, queue) > 0 && !is_stopped(s)) {
            take_from_queue(s, queue, MIN(queue_length(s, queue), s->tail_size));
            SKEIN_LAUNCH(s->gpu, s->kernels[GATHER], s->step.count,
                         SKEIN_BUFFER(s->buffers[GATHERED]), SKEIN_BUFFER(s->buffers[PARTICLES]),
                         SKEIN_BUFFER(s->buffers[RINGS]), SKEIN_VALUE(s->step));
            skein_gpu_read(s->gpu, particles, s->buffers[GATHERED], 0,
                           s->step.count * sizeof(Particle));
            for (u32 n = 0; n < s->step.count && !is_stopped(s); n++)
                schedule_finish(s->sink, &particles[n], event_of_queue(queue));
        }
    }
    s->sink->work->next_history = s->next_history;
    if (!is_stopped(s))
        schedule_histories(s->sink);
}

/* Adds the columns of a table to `sums`, and zeroes it. */
static void collect(const GpuSchedule *s, double *sums, SkeinMemory table, u32 columns, u32 rows,
                    u32 keep)
{
    g_autofree double *kept = g_new0(double, (size_t)keep *columns);

    SKEIN_LAUNCH(s->gpu, s->kernels[FOLD], (u64)keep * columns, SKEIN_BUFFER(table),
                 SKEIN_VALUE(columns), SKEIN_VALUE(rows), SKEIN_VALUE(keep));
    skein_gpu_read(s->gpu, kept, table, 0, (size_t)keep * columns * sizeof(double));
    skein_gpu_zero(s->gpu, table);
    for (size_t cell = 0; cell < (size_t)keep * columns; cell++)
        sums[cell % columns] += kept[cell];
}

/* A source that gives no valid point takes long to find out. The host tries first, so that a launch
 * is not kept waiting for every particle to. */
static void start_on_host(GpuSchedule *s)
{
    BatchWork *work = s->sink->work;

    s->next_history = s->sink->end_history =
        work->batch.from_sites ? 0 : MIN(HOST_HEAD, work->batch.histories);
    work->next_history = work->batch.histories;
    schedule_histories(s->sink);
}

void gpu_schedule_run(GpuSchedule *s, Sink *sink)
{
    Step *step = &s->step;

    s->sink = sink;

    s->counters = (Counters){.tails[FREE_SLOTS] = step->slots};
    memset(s->heads, 0, sizeof s->heads);
    step->batch = sink->work->batch;
    sink->work->in_flight = step->slots;
    write_counters(s);
    SKEIN_LAUNCH(s->gpu, s->kernels[FREE_ALL], step->slots, SKEIN_BUFFER(s->buffers[RINGS]),
                 SKEIN_VALUE(*step));
    start_on_host(s);
    run_longest_queues(s);
    finish_on_host(s);
    collect(s, sink->globals, s->buffers[GLOBALS], GLOBAL_RESULTS, step->slots, GLOBAL_ROWS);
    if (step->batch.tallies_on)
        collect(s, sink->work->scores, s->buffers[SCORES], step->score_count, step->score_copies,
                1);
}

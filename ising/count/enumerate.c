/* Each task fixes the high spins and walks the low ones in Gray code order, one flip a state. */
#include "ising/count/enumerate.h"

#include "common/progress.h"
#include "ising/resources.h"

#include <math.h>

enum { TASK_SPINS = 16, UP_SLOTS = 64 };
/* A worker counts the states in an array as far as this many keys around 0 reach. */
enum { NEAR_KEYS = 1 << 18 };

/* By E * UP_SLOTS + spins up. */
typedef struct {
    uint64_t *near;
    GHashTable *far; /* keys and counts are held as pointers */
} Histogram;

typedef struct {
    const IsingInstance *instance;
    int low_spins;
    int per_up;            /* 0 for G(E) */
    Histogram *histograms; /* by worker */
    Progress progress;
} Enumeration;

static void add_states(GHashTable *counts, void *key, gsize states)
{
    g_hash_table_insert(
        counts, key, GSIZE_TO_POINTER(GPOINTER_TO_SIZE(g_hash_table_lookup(counts, key)) + states));
}

static void enumerate_task(void *context, int64_t item, int worker)
{
    Enumeration *job = context;
    const IsingInstance *instance = job->instance;
    Histogram histogram = job->histograms[worker];
    int8_t state[ENUMERATE_MAX_SPINS] = {0};

    for (int site = 0; site < instance->spins; site++)
        state[site] = (item << job->low_spins >> site & 1) ? 1 : -1;

    int64_t key =
        ising_state_energy(instance, state) * UP_SLOTS + __builtin_popcountll(item) * job->per_up;

    for (uint32_t step = 1;; step++) {
        if (ABS(key) < NEAR_KEYS / 2)
            histogram.near[key + NEAR_KEYS / 2]++;
        else
            add_states(histogram.far, GSIZE_TO_POINTER(key), 1);
        int site = __builtin_ctz(step);

        if (site == job->low_spins)
            break;
        key += state[site] * (2 * UP_SLOTS * local_field(instance, state, site) - job->per_up);
        state[site] = (int8_t)-state[site];
    }
    if (worker == 0 && has_machine_alone())
        progress_update(&job->progress, ldexp((double)item, job->low_spins - instance->spins));
}

static void merge_count(void *key, void *states, void *total)
{
    add_states(total, key, GPOINTER_TO_SIZE(states));
}

static void append_count(void *key, void *states, void *context)
{
    IsingTable *table = context;
    int up = (int)((uintptr_t)key % UP_SLOTS);
    IsingRow *row = table_append(table, ((intptr_t)key - up) / UP_SLOTS,
                                 table->energy_only ? 0 : 2 * up - table->spins);

    mpz_set_ui(row->count, GPOINTER_TO_SIZE(states));
}

void enumerate(IsingTable *table, const IsingInstance *instance, const SkeinDevice *device)
{
    g_autofree Histogram *histograms = g_new(Histogram, device->threads);
    g_autoptr(GHashTable) total = g_hash_table_new(NULL, NULL);
    Enumeration job = {.instance = instance,
                       .low_spins = MIN(instance->spins, TASK_SPINS),
                       .per_up = !table->energy_only,
                       .histograms = histograms};

    for (int worker = 0; worker < device->threads; worker++)
        histograms[worker] =
            (Histogram){g_new0(uint64_t, NEAR_KEYS), worker ? g_hash_table_new(NULL, NULL) : total};
    progress_start(&job.progress);
    skein_launch(device, enumerate_task, &job, (int64_t)1 << (instance->spins - job.low_spins));
    progress_finish(&job.progress);
    for (int worker = 0; worker < device->threads; worker++) {
        for (int64_t n = 0; n < NEAR_KEYS; n++)
            if (histograms[worker].near[n] > 0)
                add_states(total, GSIZE_TO_POINTER(n - NEAR_KEYS / 2), histograms[worker].near[n]);
        g_free(histograms[worker].near);
        if (worker > 0) {
            g_hash_table_foreach(histograms[worker].far, merge_count, total);
            g_hash_table_unref(histograms[worker].far);
        }
    }
    g_hash_table_foreach(total, append_count, table);
    table_sort(table);
}

double enumerate_state_seconds(const IsingInstance *instance)
{
    double degree = 2.0 * count_bonds(instance) / instance->spins;
    bool is_near = typical_strength(instance) * sqrt(instance->spins) * UP_SLOTS * 4 < NEAR_KEYS;

    return 1e-9 * (3 + 0.5 * degree +
                   (is_near                               ? 0
                    : enumerate_row_bound(instance) < 1e5 ? 20
                                                          : 150));
}

double enumerate_row_bound(const IsingInstance *instance)
{
    /* Terms of equal size give few distinct sums, however large they are. */
    g_autoptr(GHashTable) terms = g_hash_table_new(NULL, NULL);
    double strength = 0, sums = 1;

    for (int site = 0; site < instance->spins; site++) {
        add_states(terms, GSIZE_TO_POINTER(ABS(instance->fields[site])), 1);
        FOR_EACH (bond, instance, site)
            if (bond->site > site)
                add_states(terms, GSIZE_TO_POINTER(ABS(bond->coupling)), 1);
    }
    GHashTableIter iterator;
    void *size, *count;

    for (g_hash_table_iter_init(&iterator, terms);
         g_hash_table_iter_next(&iterator, &size, &count);) {
        strength += (double)GPOINTER_TO_SIZE(size) * (double)GPOINTER_TO_SIZE(count);
        sums *= size ? (double)GPOINTER_TO_SIZE(count) + 1 : 1;
    }
    return fmin(fmin(strength + 1, sums) * (instance->spins + 1), ldexp(1, instance->spins));
}

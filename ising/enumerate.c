/* Each task fixes the high spins and walks the low ones in Gray code order, one flip a state. */
#include "ising/enumerate.h"

#include "common/progress.h"

#include <math.h>

enum { TASK_SPINS = 16, UP_SLOTS = 64 };

typedef struct {
    const Instance *instance;
    int low_spins;
    GHashTable **counts; /* by worker: E * UP_SLOTS + spins up -> states, both held as pointers */
    Progress progress;
} Enumeration;

static void add_states(GHashTable *counts, void *key, gsize states)
{
    g_hash_table_insert(
        counts, key, GSIZE_TO_POINTER(GPOINTER_TO_SIZE(g_hash_table_lookup(counts, key)) + states));
}

static int spin(uint64_t state, int site)
{
    return (int)(state >> site & 1) * 2 - 1;
}

static int64_t local_field(const Instance *instance, uint64_t state, int site)
{
    int64_t field = instance->fields[site];

    FOR_EACH (bond, instance, site)
        field += bond->coupling * spin(state, bond->site);
    return field;
}

static void enumerate_task(void *context, int64_t item, int worker)
{
    Enumeration *job = context;
    const Instance *instance = job->instance;
    uint64_t state = (uint64_t)item << job->low_spins;
    int64_t energy = 0;

    for (int site = 0; site < instance->spins; site++)
        energy -= spin(state, site) * (local_field(instance, state, site) + instance->fields[site]);
    energy /= 2;
    for (uint32_t step = 1;; step++) {
        add_states(job->counts[worker],
                   GSIZE_TO_POINTER(energy * UP_SLOTS + __builtin_popcountll(state)), 1);
        int site = __builtin_ctz(step);

        if (site == job->low_spins)
            break;
        energy += local_field(instance, state, site) * 2 * spin(state, site);
        state ^= (uint64_t)1 << site;
    }
    if (worker == 0)
        progress_update(&job->progress, ldexp((double)item, job->low_spins - instance->spins));
}

static void merge_count(void *key, void *states, void *total)
{
    add_states(total, key, GPOINTER_TO_SIZE(states));
}

static int compare_keys(const void *a, const void *b)
{
    return ((intptr_t)a > (intptr_t)b) - ((intptr_t)a < (intptr_t)b);
}

void enumerate(Table *table, const Instance *instance, const SkeinDevice *device)
{
    g_autofree GHashTable **counts = g_new(GHashTable *, device->threads);
    Enumeration job = {
        .instance = instance, .low_spins = MIN(instance->spins, TASK_SPINS), .counts = counts};

    for (int worker = 0; worker < device->threads; worker++)
        counts[worker] = g_hash_table_new(NULL, NULL);
    progress_start(&job.progress);
    skein_launch(device, enumerate_task, &job, (int64_t)1 << (instance->spins - job.low_spins));
    progress_finish(&job.progress);

    g_autoptr(GHashTable) total = counts[0];

    for (int worker = 1; worker < device->threads; worker++) {
        g_hash_table_foreach(counts[worker], merge_count, total);
        g_hash_table_unref(counts[worker]);
    }
    g_autoptr(GList) keys = g_list_sort(g_hash_table_get_keys(total), compare_keys);

    for (const GList *key = keys; key; key = key->next) {
        int up = (int)((uintptr_t)key->data % UP_SLOTS);
        Row *row =
            table_append(table, ((intptr_t)key->data - up) / UP_SLOTS, 2 * up - instance->spins);

        mpz_set_ui(row->count, GPOINTER_TO_SIZE(g_hash_table_lookup(total, key->data)));
    }
}

double enumerate_row_bound(const Instance *instance)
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

/* The sites are ranked by parent and birth order, and a comb of evenly spaced teeth at a random
 * offset picks from the ranking. Every site is equally likely, and is taken nearly as often as any
 * other, which adds less noise than drawing them independently. */
#include "transport/run/bank.h"

static int by_key(const void *first, const void *second)
{
    const Site *a = first, *b = second;

    return (a->key > b->key) - (a->key < b->key);
}

u64 bank_resample(Site *starts, const GPtrArray *sinks, const Batch *batch)
{
    u64 wanted = batch->histories, total = 0;
    g_autofree u64 *ranks = g_new0(u64, wanted); /* by parent: of its next site */

    for (guint s = 0; s < sinks->len; s++) {
        const Sink *sink = sinks->pdata[s];
        GArray *sites = sink->sites[BANK_FISSION];

        /* On a GPU the copies of a split particle fly at once, so their births have no order. */
        if (has(sink->work->model, WINDOWS))
            g_array_sort(sites, by_key);

        for (guint n = 0; n < sites->len; n++)
            ranks[g_array_index(sites, Site, n).history]++;
    }
    for (u64 parent = 0; parent < wanted; parent++) {
        total += ranks[parent];
        ranks[parent] = total - ranks[parent];
    }
    if (total == 0)
        return 0;
    /* No history has this number. */
    u64 offset = history_key(batch->seed, batch->number, UINT32_MAX) % total;

    for (guint s = 0; s < sinks->len; s++) {
        GArray *sites = ((const Sink *)sinks->pdata[s])->sites[BANK_FISSION];

        for (guint n = 0; n < sites->len; n++) {
            const Site *site = &g_array_index(sites, Site, n);
            u64 from = ranks[site->history]++ * wanted + offset;

            for (u64 tooth = from / total; tooth < (from + wanted) / total; tooth++)
                starts[tooth] = *site;
        }
        g_array_set_size(sites, 0);
    }
    return total;
}

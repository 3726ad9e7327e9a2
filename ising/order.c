/* Two searches for an elimination order. Waves spread from one site, which suits regular lattices.
 * A beam search extends every kept order by one frontier site (when the frontier is empty, by any
 * site of the next connected component) and keeps those with the smallest frontier. Its
 * result is annealed, which finds orders that start dearly, as the best of a Chimera graph does. */
#include "ising/order.h"

#include "ising/anneal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { UNTOUCHED, IN_FRONTIER, SUMMED_OUT };

enum {
    WAVE_STARTS = 8,
    FIRST_BEAM = 8,
    /* A beam costs about this many sweep operations per site and per unit of width. */
    SEARCH_COST = 20000,
    SEARCH_SHARE = 100,         /* the search may take one part in this many of the whole job */
    MAX_SEARCH_BYTES = 1 << 26, /* of site states copied, which bounds its time to about a second */
};

typedef struct {
    int parent, site; /* the parent is an index into the previous level */
    int frontier, width;
    int outlook; /* bonds from the frontier to untouched sites */
    double cost;
    uint64_t signature; /* of the set of summed-out sites */
} Node;

static uint64_t site_signature(int site)
{
    uint64_t x = (site + 1) * 0x9E3779B97F4A7C15U;

    x = (x ^ x >> 31) * 0xD6E8FEB86659FD93U;
    return x ^ x >> 29;
}

static int untouched_neighbours(const IsingInstance *instance, const uint8_t *state, int site)
{
    int count = 0;

    FOR_EACH (bond, instance, site)
        count += state[bond->site] == UNTOUCHED;
    return count;
}

/* Moves an untouched site into the frontier and returns the change in outlook. */
static int join_frontier(const IsingInstance *instance, uint8_t *state, int site)
{
    state[site] = IN_FRONTIER;
    return 2 * untouched_neighbours(instance, state, site) - (int)instance->neighbours[site]->len;
}

/* Sums out node->site, updating the state and the node, which starts as a copy of its parent. */
static void advance(Node *node, uint8_t *state, const IsingInstance *instance)
{
    int before = node->frontier;

    if (state[node->site] == UNTOUCHED) {
        node->outlook += join_frontier(instance, state, node->site);
        before++;
    }
    node->frontier = before - 1;
    FOR_EACH (bond, instance, node->site) {
        if (state[bond->site] == UNTOUCHED) {
            node->outlook += join_frontier(instance, state, bond->site);
            node->frontier++;
        }
    }
    state[node->site] = SUMMED_OUT;
    node->width = MAX(node->width, MAX(before, node->frontier));
    node->cost += ldexp(1, MAX(before, node->frontier));
    node->signature ^= site_signature(node->site);
}

/* These two mark sites as candidates, which the frontier's own are from the start. */
static void mark_component(uint8_t *eligible, const IsingInstance *instance, int site)
{
    eligible[site] = IN_FRONTIER;
    FOR_EACH (bond, instance, site)
        if (eligible[bond->site] == UNTOUCHED)
            mark_component(eligible, instance, bond->site);
}

/* Where every frontier site would bring in many more, as the hub of a star would, the untouched
 * sites that widen the frontier less are marked too. */
static void mark_cheaper_sites(uint8_t *eligible, const uint8_t *state,
                               const IsingInstance *instance)
{
    int least = instance->spins;

    for (int site = 0; site < instance->spins; site++)
        if (state[site] == IN_FRONTIER)
            least = MIN(least, untouched_neighbours(instance, state, site));
    for (int site = 0; least > 1 && site < instance->spins; site++)
        if (state[site] == UNTOUCHED && untouched_neighbours(instance, state, site) < least - 1)
            eligible[site] = IN_FRONTIER;
}

static void add_children(GArray *children, const Node *level, int parent, const uint8_t *state,
                         uint8_t *scratch, const IsingInstance *instance)
{
    int spins = instance->spins, room = ORDER_MAX_WIDTH - level[parent].frontier;
    uint8_t *eligible = memcpy(scratch + spins, state, spins);

    if (level[parent].frontier == 0)
        mark_component(eligible, instance,
                       (int)((const uint8_t *)memchr(state, UNTOUCHED, spins) - state));
    else
        mark_cheaper_sites(eligible, state, instance);
    memcpy(scratch, state, spins);
    for (int site = 0; site < spins; site++) {
        if (eligible[site] != IN_FRONTIER || untouched_neighbours(instance, state, site) > room)
            continue;
        Node child = level[parent];

        child.parent = parent;
        child.site = site;
        advance(&child, scratch, instance);
        g_array_append_val(children, child);
        scratch[site] = state[site];
        FOR_EACH (bond, instance, site)
            scratch[bond->site] = state[bond->site];
    }
}

static int compare_promise(const void *left, const void *right)
{
    const Node *a = left, *b = right;

    if (a->frontier != b->frontier)
        return a->frontier - b->frontier;
    if (a->cost != b->cost)
        return a->cost < b->cost ? -1 : 1;
    return a->outlook - b->outlook;
}

/* Copies the best children, one for each set of sites, and returns how many. */
static int keep_best(Node *kept, int beam, GArray *children)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
    int count = 0;

    g_array_sort(children, compare_promise);
    for (guint c = 0; c < children->len && count < beam; c++) {
        Node *child = &g_array_index(children, Node, c);

        if (g_hash_table_add(seen, &child->signature))
            kept[count++] = *child;
    }
    return count;
}

static void search(Order *order, const IsingInstance *instance, int beam)
{
    size_t spins = instance->spins;
    g_autofree Node *nodes = g_new0(Node, (spins + 1) * beam);
    g_autofree uint8_t *states = g_malloc0((2 * beam + 2) * spins);
    g_autoptr(GArray) children = g_array_new(FALSE, FALSE, sizeof(Node));
    int count = 1;

    for (size_t depth = 0; depth < spins; depth++) {
        Node *level = nodes + depth * beam, *next = level + beam;
        uint8_t *now = states + depth % 2 * beam * spins;
        uint8_t *then = states + (depth + 1) % 2 * beam * spins;

        g_array_set_size(children, 0);
        for (int n = 0; n < count; n++)
            add_children(children, level, n, now + n * spins, states + spins * 2 * beam, instance);
        count = keep_best(next, beam, children);
        if (count == 0) {
            *order = (Order){NULL, ORDER_MAX_WIDTH, ldexp(1, ORDER_MAX_WIDTH)};
            return;
        }
        for (int n = 0; n < count; n++) {
            Node replay = next[n];

            advance(&replay, memcpy(then + n * spins, now + next[n].parent * spins, spins),
                    instance);
        }
    }
    const Node *node = &nodes[spins * beam];

    *order = (Order){g_new(int, spins), node->width, node->cost};
    for (size_t depth = spins; depth-- > 0; node = &nodes[depth * beam + node->parent])
        order->sites[depth] = node->site;
}

/* Sorts the sites by component, and there by distance from `start` or from a site of least degree.
 */
static void find_waves(int *sites, int *waves, const IsingInstance *instance, int start)
{
    int count = 0;

    memset(waves, 0, instance->spins * sizeof *waves);
    for (int done = 0; done < instance->spins; done++) {
        for (int site = 0; done == count && done > 0 && site < instance->spins; site++)
            if (!waves[site] && (waves[start] || instance->neighbours[site]->len <
                                                     instance->neighbours[start]->len))
                start = site;
        if (done == count) {
            waves[start] = done ? waves[sites[done - 1]] + 1 : 1;
            sites[count++] = start;
        }
        FOR_EACH (bond, instance, sites[done]) {
            if (!waves[bond->site]) {
                waves[bond->site] = waves[sites[done]] + 1;
                sites[count++] = bond->site;
            }
        }
    }
}

/* Within a wave, the site that widens the frontier least, and of those the one that shares a
 * neighbour with the latest. Steps then follow each other along the wave, and can be fused. */
static void spread_waves(Order *order, const IsingInstance *instance, int start)
{
    int spins = instance->spins, *sites = g_new0(int, spins);
    g_autofree int *waves = g_new(int, spins), *stamps = g_new0(int, spins);
    g_autofree uint8_t *state = g_malloc0(spins);
    Node node = {0};

    find_waves(sites, waves, instance, start);
    for (int n = 0; n < spins && node.width < ORDER_MAX_WIDTH; n++) {
        int best = n;
        int64_t least = INT64_MAX;

        for (int m = n; m < spins && waves[sites[m]] == waves[sites[n]]; m++) {
            int64_t rank = ((int64_t)untouched_neighbours(instance, state, sites[m]) << 40) -
                           ((int64_t)stamps[sites[m]] << 20) + instance->neighbours[sites[m]]->len;

            best = rank < least ? m : best;
            least = MIN(rank, least);
        }
        node.site = sites[best];
        sites[best] = sites[n];
        sites[n] = node.site;
        FOR_EACH (bond, instance, node.site)
            if (state[bond->site] != SUMMED_OUT)
                FOR_EACH (second, instance, bond->site)
                    stamps[second->site] = n + 1;
        advance(&node, state, instance);
    }
    *order = (Order){sites, node.width, node.cost};
}

static void keep_cheaper(Order *order, Order other, double needed_gain)
{
    if (other.width < ORDER_MAX_WIDTH &&
        (order->width >= ORDER_MAX_WIDTH || other.cost * needed_gain < order->cost)) {
        order_clear(order);
        *order = other;
    } else {
        order_clear(&other);
    }
}

static void refine(Order *order, const IsingInstance *instance, double uses)
{
    /* Places tried: sweep operations that pay for one, and how many take a third of a second. */
    constexpr double OPERATIONS_PER_PLACE = 20000;
    constexpr double MAX_PLACES = 5e7;
    int spins = instance->spins, *sites = g_memdup2(order->sites, spins * sizeof *sites);
    g_autofree uint8_t *state = g_malloc0(spins);
    Node node = {0};

    anneal_order(sites, instance,
                 (int64_t)(fmin(order->cost * uses / OPERATIONS_PER_PLACE, MAX_PLACES) / spins));
    for (int n = 0; n < spins; n++) {
        node.site = sites[n];
        advance(&node, state, instance);
    }
    /* Fewer of its steps can be fused. */
    keep_cheaper(order, (Order){sites, node.width, node.cost}, 1.2);
}

void order_init(Order *order, const IsingInstance *instance, double uses)
{
    /* The steps of waves cost less each. */
    constexpr double WAVE_ADVANTAGE = 1.3;
    double spins = instance->spins;
    Order by_beam = {NULL, ORDER_MAX_WIDTH, ldexp(1, ORDER_MAX_WIDTH)}, other;

    *order = by_beam;
    /* Each starts from the far end of the last, or afresh. */
    for (int attempt = 0, start = 0; attempt < WAVE_STARTS; attempt++) {
        spread_waves(&other, instance, start);
        start = attempt % 2 ? (int)(site_signature(attempt) % instance->spins)
                            : other.sites[instance->spins - 1];
        keep_cheaper(order, other, 1);
    }
    for (int beam = FIRST_BEAM;
         beam == FIRST_BEAM ||
         (by_beam.sites && beam * spins * MAX(spins, 1024) <= MAX_SEARCH_BYTES &&
          beam * spins * SEARCH_COST * SEARCH_SHARE < fmin(order->cost, by_beam.cost) * uses);
         beam *= 4) {
        search(&other, instance, beam);
        keep_cheaper(&by_beam, other, 1);
    }
    if (by_beam.sites)
        refine(&by_beam, instance, uses);
    keep_cheaper(order, by_beam, WAVE_ADVANTAGE);
}

void order_clear(Order *order)
{
    g_free(order->sites);
}

#include "transport/windows/chain.h"

enum { MOST_SWEEPS = 400, MOST_TARGETS = 1 << 18 };

void chain_clear(Chain *c)
{
    void *arrays[] = {c->visits,      c->weights, c->squares, c->entering,     c->worths,
                      c->importances, c->starts,  c->ends,    c->destinations, c->flows};

    for (size_t n = 0; n < G_N_ELEMENTS(arrays); n++)
        g_free(arrays[n]);
}

int target_of(const Chain *c, i32 place)
{
    return c->first_target + (place == NONE ? 0 : 1 + (place >> c->target_shift));
}

static void add_flow(Chain *c, int from, int to, double weight)
{
    c->visits[to]++;
    c->weights[to] += weight;
    c->squares[to] += weight * weight;
    if (from == to)
        return;
    c->entering[to] += weight;
    c->destinations[c->ends[from]] = to;
    c->flows[c->ends[from]++] = weight;
}

/* Leaves one flow for each pair of nodes. */
static void merge_flows(Chain *c)
{
    g_autofree int *places = g_new0(int, c->nodes); /* by destination, plus 1 */
    int kept = 0;

    for (int node = 0; node < c->first_target; node++) {
        int start = kept;

        for (int f = c->starts[node]; f < c->ends[node]; f++) {
            int to = c->destinations[f];

            if (places[to] > start) {
                c->flows[places[to] - 1] += c->flows[f];
                continue;
            }
            c->destinations[kept] = to;
            c->flows[kept] = c->flows[f];
            places[to] = ++kept;
        }
        c->starts[node] = start;
        c->ends[node] = kept;
    }
}

void chain_init(Chain *c, const Trail *trail, const Partition *partitions, const Problem *problem)
{
    const Visit *visits = AT(trail->visits, Visit, 0);
    const Contribution *contributions = AT(trail->contributions, Contribution, 0);
    guint visit_count = trail->visits->len, count = trail->contributions->len;
    g_autofree int *nodes = g_new0(int, visit_count);

    *c = (Chain){.first_target = 1};
    for (int kind = 0; kind < KINDS; c->first_target += partitions[kind++].zones)
        c->first_zone[kind] = c->first_target;
    c->first_zone[KINDS] = c->first_target;
    while (problem->score_count >> c->target_shift > MOST_TARGETS)
        c->target_shift++;
    c->nodes = target_of(c, problem->score_count) + 1;
    c->visits = g_new0(double, c->nodes);
    c->weights = g_new0(double, c->nodes);
    c->squares = g_new0(double, c->nodes);
    c->entering = g_new0(double, c->nodes);
    c->worths = g_new0(double, c->nodes);
    c->importances = g_new0(double, c->nodes);
    c->starts = g_new0(int, c->nodes);
    c->ends = g_new0(int, c->nodes);
    c->destinations = g_new0(int, visit_count + count);
    c->flows = g_new0(double, visit_count + count);
    for (guint v = 1; v < visit_count; v++) {
        nodes[v] = c->first_zone[visits[v].kind] + zone_of(&partitions[visits[v].kind], &visits[v]);
        c->starts[nodes[visits[v].from] + 1]++;
    }
    for (guint n = 0; n < count; n++)
        c->starts[nodes[contributions[n].from] + 1]++;
    for (int node = 1; node < c->first_target; node++)
        c->ends[node] = c->starts[node] += c->starts[node - 1];
    for (guint v = 1; v < visit_count; v++)
        add_flow(c, nodes[visits[v].from], nodes[v], visits[v].weight);
    for (guint n = 0; n < count; n++)
        add_flow(c, nodes[contributions[n].from], target_of(c, contributions[n].place),
                 contributions[n].amount);
    c->entering[0] = trail->histories;
    merge_flows(c);
}

static void update_node(Chain *c, int node)
{
    double worth = c->worths[node];

    for (int f = c->starts[node]; f < c->ends[node]; f++)
        worth += c->flows[f] * c->importances[c->destinations[f]];
    c->importances[node] = worth > 0 ? worth / c->entering[node] : 0;
}

/* All weight comes from the source, so all worth must get back to it. */
void chain_solve(Chain *c)
{
    double enough = 0;

    for (int node = 0; node < c->nodes; node++) {
        c->importances[node] = c->worths[node] > 0 ? c->worths[node] / c->entering[node] : 0;
        enough += 0.97 * c->worths[node];
    }
    for (int sweep = 0; sweep < MOST_SWEEPS && c->importances[0] * c->entering[0] < enough;
         sweep++) {
        for (int n = 1; n < c->first_target; n++)
            update_node(c, sweep % 2 ? n : c->first_target - n);
        update_node(c, 0);
    }
}

#include "transport/windows/importance.h"

#include "transport/windows/worth.h"

enum { SMOOTHINGS = 12 };

/* A zone leans on its neighbours as far as it lacks visits of its own. */
static void smooth_zone(double *logs, const Partition *partition, int zone, double own,
                        double visits)
{
    const double neighbour_visits = 0.5;
    double weight = visits, sum = visits > 0 ? visits * own : 0;

    for (int a = 0, stride = 1; a < AXES; stride *= partition->axes[a++].intervals) {
        int intervals = partition->axes[a].intervals, interval = zone / stride % intervals;

        for (int side = -1; side <= 1; side += 2) {
            if (interval + side >= 0 && interval + side < intervals &&
                !isnan(logs[zone + side * stride])) {
                sum += neighbour_visits * logs[zone + side * stride];
                weight += neighbour_visits;
            }
        }
    }
    logs[zone] = weight > 0 ? sum / weight : NAN;
}

static double *smoothed_logs(const Chain *c, const Partition *partition, int first)
{
    double *logs = g_new0(double, partition->zones);
    g_autofree double *own = g_new0(double, partition->zones);

    for (int zone = 0; zone < partition->zones; zone++)
        logs[zone] = own[zone] = c->visits[first + zone] > 0
                                     ? log(c->importances[first + zone] / c->importances[0])
                                     : NAN;
    for (int pass = 0; pass < SMOOTHINGS; pass++) {
        for (int n = 0; n < partition->zones; n++) {
            int zone = pass % 2 ? n : partition->zones - 1 - n;

            smooth_zone(logs, partition, zone, own[zone], c->visits[first + zone]);
        }
    }
    return logs;
}

static void predict_costs(Importance *importance, const Chain *c, const Trail *trail)
{
    double histories = trail->histories, squares = 0, sum = 0;

    importance->visits_per_history = 0;
    for (int node = 1; node < c->first_target; node++)
        importance->visits_per_history +=
            c->weights[node] * c->importances[node] / c->importances[0] / histories;
    for (int f = c->starts[0]; f < c->ends[0]; f++) {
        double ratio = c->destinations[f] < c->first_target
                           ? c->importances[c->destinations[f]] / c->importances[0]
                           : 0;

        sum += c->flows[f] * ratio / histories;
        squares += c->flows[f] * ratio * ratio / histories;
    }
    importance->source_variance = fmax(squares - sum * sum, 0);
}

Importance *importance_new(Trail *trail, const Problem *problem, double spread, int refinements)
{
    Importance *importance = g_new0(Importance, 1);

    for (int kind = 0; kind < KINDS; kind++)
        partition_init(&importance->partitions[kind], trail, kind);
    for (int left = refinements; left >= 0; left--) {
        Chain c;

        chain_init(&c, trail, importance->partitions, problem);
        /* The front is ragged, and lines drawn to suit it would follow the noise. */
        assign_worths(&c, importance->partitions, problem, spread, left > 0 ? 0 : 100 * spread);
        chain_solve(&c);
        predict_costs(importance, &c, trail);

        for (int kind = 0; kind < KINDS; kind++) {
            Partition *partition = &importance->partitions[kind];

            if (partition->zones == 0)
                continue;
            g_autofree double *logs = smoothed_logs(&c, partition, c.first_zone[kind]);

            if (left > 0)
                partition_refine(partition, logs, c.visits + c.first_zone[kind], spread);
            else
                importance->logs[kind] = partition_subdivide(partition, g_steal_pointer(&logs));
        }
        if (left > 0)
            chain_clear(&c);
        else
            importance->chain = c;
    }
    return importance;
}

void importance_free(Importance *importance)
{
    for (int kind = 0; kind < KINDS; kind++)
        g_free(importance->logs[kind]);
    chain_clear(&importance->chain);
    g_free(importance);
}

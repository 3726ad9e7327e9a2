#include "transport/windows/worth.h"

#include <float.h>

static double confidence(double visits)
{
    return visits / (visits + 2);
}

/* Nodes share alike however little weight they see, so that they get like relative errors. */
static void share_out(Chain *c, double worth, Span nodes)
{
    double sum = 0;

    for (int node = nodes.first; node < nodes.first + nodes.count; node++)
        sum += confidence(c->visits[node]);
    for (int node = nodes.first; node < nodes.first + nodes.count; node++)
        c->worths[node] += worth * confidence(c->visits[node]) / fmax(sum, 1);
}

/* The zones of all energies at one place. */
typedef struct {
    double weight, visits, density, claim;
} Place;

/* Whether weight thins out towards it along some axis, and hardly any has been seen beyond. */
static bool is_at_front(const Place *places, const Partition *partition, int place)
{
    for (int a = 0, stride = 1; a < ENERGY_AXIS; stride *= partition->axes[a++].intervals) {
        int intervals = partition->axes[a].intervals, interval = place / stride % intervals;

        for (int side = -1; side <= 1; side += 2) {
            bool has_behind = (u32)(interval - side) < (u32)intervals,
                 has_ahead = (u32)(interval + side) < (u32)intervals;

            if (has_behind && places[place - side * stride].density > 2 * places[place].density &&
                (!has_ahead || confidence(places[place + side * stride].visits) < 0.5))
                return true;
        }
    }
    return false;
}

/* Within a place, zones count by their weight and speed: slow particles are many, and lead nowhere.
 */
static void spread_out(Chain *c, double worth, const Partition *partition, int first, double bias)
{
    int count = partition->zones / partition->axes[ENERGY_AXIS].intervals;
    g_autofree Place *places = g_new0(Place, count);
    double lines[AXES][MOST_SLICES + 1], *worths = c->worths + first, sum = 0;

    for (int a = 0; a < AXES; a++)
        axis_lines(lines[a], &partition->axes[a]);
    for (int zone = 0; zone < partition->zones; zone++) {
        worths[zone] = c->weights[first + zone] * exp(lines[ENERGY_AXIS][zone / count + 1] / 2);
        places[zone % count].weight += worths[zone];
        places[zone % count].visits += c->visits[first + zone];
    }
    for (int n = 0; n < count; n++) {
        places[n].density = places[n].weight;
        for (int a = 0, rest = n; a < ENERGY_AXIS; rest /= partition->axes[a++].intervals) {
            const double *ends = lines[a] + rest % partition->axes[a].intervals;

            places[n].density /= fmax(ends[1] - ends[0], FLT_MIN);
        }
    }
    for (int n = 0; n < count; n++)
        sum += places[n].claim =
            confidence(places[n].visits) * (1 + bias * is_at_front(places, partition, n));
    for (int zone = 0; zone < partition->zones; zone++)
        if (worths[zone] > 0)
            worths[zone] *= worth * places[zone % count].claim / sum / places[zone % count].weight;
}

static Span targets_of(const Chain *c, const Tally *tally)
{
    int first = target_of(c, tally->first_score);

    return (Span){first, target_of(c, tally->first_score + tally->size - 1) + 1 - first};
}

void assign_worths(Chain *c, const Partition *partitions, const Problem *problem, double spread,
                   double bias)
{
    int tallies = (int)problem->tallies->len,
        kinds = (partitions[NEUTRON].zones > 0) + (partitions[PHOTON].zones > 0);
    double to_leakage = tallies > 0 ? 0.05 : 1 - spread;

    share_out(c, to_leakage, (Span){target_of(c, NONE), 1});
    for (int kind = 0; kind < KINDS; kind++)
        if (partitions[kind].zones > 0)
            spread_out(c, spread / kinds, &partitions[kind], c->first_zone[kind], bias);
    for (int t = 0; t < tallies; t++)
        share_out(c, (1 - spread - to_leakage) / tallies,
                  targets_of(c, &problem->model.tallies[t]));
}

static double effective_scores(const Chain *c, Span nodes)
{
    double sum = 0;

    for (int node = nodes.first; node < nodes.first + nodes.count; node++)
        sum += c->squares[node] > 0 ? c->weights[node] * c->weights[node] / c->squares[node] : 0;
    return sum;
}

double fewest_scores(const Chain *c, const Problem *problem)
{
    double fewest = INFINITY;

    for (guint s = 0; s < problem->surfaces->len; s++)
        if (problem->model.surfaces[s].boundary == BOUNDARY_VACUUM)
            fewest = effective_scores(c, (Span){target_of(c, NONE), 1});
    for (guint t = 0; t < problem->tallies->len; t++)
        fewest = fmin(fewest, effective_scores(c, targets_of(c, &problem->model.tallies[t])));
    return fewest;
}

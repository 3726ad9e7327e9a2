/* A move takes a site out, prices every place for it, and picks one of those below a threshold. */
#include "ising/anneal.h"

#include <math.h>
#include <string.h>

enum { WIDEST = 100 };
/* At first a move may add about this many steps of average cost. */
enum { FIRST_SLACK = 4 };

typedef struct {
    const IsingInstance *instance;
    int *sites, *places; /* inverses of each other */
    int *frontiers;      /* after each number of steps */
    int *without, *with; /* the same for the other sites, if the moved one is to come or is gone */
    double *costs;       /* by place */
    double step_costs[WIDEST + 1];
} Annealer;

/* The first step that brings a site into the frontier or sums it out, were `absent` not there. */
static int first_touch(const Annealer *a, int site, int absent)
{
    int first = a->places[site];

    FOR_EACH (bond, a->instance, site)
        first = bond->site == absent ? first : MIN(first, a->places[bond->site]);
    return first - (absent >= 0 && first > a->places[absent]);
}

static void count_frontiers(Annealer *a)
{
    for (int site = 0; site < a->instance->spins; site++)
        for (int step = first_touch(a, site, -1); step < a->places[site]; step++)
            a->frontiers[step + 1]++;
}

static void split_frontiers(Annealer *a, int site)
{
    int spins = a->instance->spins, place = a->places[site], own_touch = spins - 1, gain = 0;
    /* Gone, the site adds its neighbours to the frontier and takes itself out, until the others
     * touch them. */
    int *lost = memset(a->with, 0, spins * sizeof *lost);

    FOR_EACH (bond, a->instance, site) {
        own_touch = MIN(own_touch, a->places[bond->site] - (a->places[bond->site] > place));
        lost[first_touch(a, bond->site, site)]++;
        gain++;
    }
    lost[own_touch]++;
    for (int steps = 0; steps < spins; steps++) {
        int next_gain = gain - lost[steps];

        a->without[steps] = steps <= place ? a->frontiers[steps] : a->frontiers[steps + 1] - gain;
        a->with[steps] = a->without[steps] + gain;
        gain = next_gain;
    }
}

static double step_cost(const Annealer *a, int frontier)
{
    return a->step_costs[MIN(frontier, WIDEST)];
}

/* Both sums only grow, since a difference of such unequal terms would lose the small ones. */
static void price_places(Annealer *a)
{
    double before = 0, after = 0;

    for (int place = 0; place < a->instance->spins; place++)
        a->costs[place] = before += step_cost(a, a->without[place]);
    for (int place = a->instance->spins; place-- > 0;)
        a->costs[place] += after += step_cost(a, a->with[place]);
}

static void put_site(Annealer *a, int site, int place)
{
    for (int at = a->places[site], way = place > at ? 1 : -1; at != place; at += way) {
        a->sites[at] = a->sites[at + way];
        a->places[a->sites[at]] = at;
        a->frontiers[at + (way > 0)] = way > 0 ? a->without[at + 1] : a->with[at - 1];
    }
    a->sites[place] = site;
    a->places[site] = place;
}

/* Returns the new cost. */
static double move_site(Annealer *a, GRand *random, double temperature)
{
    int spins = a->instance->spins, site = g_rand_int_range(random, 0, spins), count = 0;
    g_autofree int *allowed = g_new(int, spins);

    split_frontiers(a, site);
    price_places(a);

    double limit = a->costs[a->places[site]] * (1 - temperature * log(1 - g_rand_double(random)));

    for (int place = 0; place < spins; place++) {
        allowed[count] = place;
        count += a->costs[place] <= limit;
    }
    put_site(a, site, allowed[g_rand_int_range(random, 0, count)]);
    return a->costs[a->places[site]];
}

void anneal_order(int *sites, const IsingInstance *instance, int64_t moves)
{
    size_t spins = instance->spins, room = spins + 1;
    g_autofree int *arrays = g_new0(int, 5 * room);
    g_autofree double *costs = g_new0(double, spins);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Annealer a = {
        instance, arrays, arrays + room, arrays + 2 * room, arrays + 3 * room, arrays + 4 * room,
        costs,    {0}};
    double least = INFINITY;

    for (int frontier = 0; frontier <= WIDEST; frontier++)
        a.step_costs[frontier] = ldexp(1, frontier);
    for (size_t place = 0; place < spins; place++) {
        a.sites[place] = sites[place];
        a.places[sites[place]] = (int)place;
    }
    count_frontiers(&a);
    for (int64_t move = 0; move < moves; move++) {
        double cost =
            move_site(&a, random, FIRST_SLACK * (1 - (double)move / (double)moves) / (double)spins);

        if (cost < least) {
            least = cost;
            memcpy(sites, a.sites, spins * sizeof *sites);
        }
    }
}

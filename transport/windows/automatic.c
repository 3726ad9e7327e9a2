#include "transport/windows/automatic.h"

#include "transport/windows/importance.h"
#include "transport/windows/worth.h"

enum {
    MOST_SCOUTS = 24,
    SHORTEST_TRAIL = 80000,
    LONGEST_TRAIL = 1600000,
    WINDOW_WIDTH = 5,
    ENOUGH_SCORES = 30,
    SOURCE_COST = 2 /* in visits */
};

static void install_lines(const Problem *problem, WindowSet *set, const Partition *partition)
{
    const double beyond = 1e30;
    double *reals = WRITABLE(problem, double, reals);
    Mesh *mesh = WRITABLE(problem, Mesh, meshes) + set->mesh;

    for (int a = 0; a < AXES; a++) {
        double *lines = reals + (a == ENERGY_AXIS ? set->edges : mesh->grids[a]);
        int intervals = partition->axes[a].intervals;

        *(a == ENERGY_AXIS ? &set->groups : &mesh->size[a]) = intervals;
        axis_lines(lines, &partition->axes[a]);
        lines[0] = -beyond;
        lines[intervals] = beyond;
        for (int n = 1; a == ENERGY_AXIS && n < intervals; n++)
            lines[n] = exp(lines[n]);
    }
}

/* Heavy particles do harm where importance is underrated, so a fifth more time goes on avoiding
 * them. */
static double weight_limit(const Importance *importance, int kind, double scale)
{
    const Chain *c = &importance->chain;
    double spare = 0.2 * (SOURCE_COST + importance->visits_per_history / scale) * c->entering[0];
    double limit = 50 * scale;

    for (;;) {
        double lower = fmax(limit / 1.3, 1), added = 0;

        for (int node = c->first_zone[kind]; node < c->first_zone[kind + 1]; node++)
            added += c->weights[node] *
                     fmax(0, 1 / lower - c->importances[node] / c->importances[0] / scale);
        if (added > spare || limit == 1)
            return limit;
        limit = lower;
    }
}

/* A survivor of roulette has the weight `scale` / importance. */
static void install(const Problem *problem, const Importance *importance, double scale)
{

    for (int kind = 0; kind < problem->model.facts.window_sets; kind++) {
        const Partition *partition = &importance->partitions[kind];
        WindowSet *set = WRITABLE(problem, WindowSet, windows) + kind;
        double *bounds = WRITABLE(problem, double, reals) + set->bounds;

        /* Heavier particles would make k noisier. */
        double heaviest = problem->settings.eigenvalue ? 1 : weight_limit(importance, kind, scale);

        set->is_used = partition->zones > 0;
        if (set->is_used)
            install_lines(problem, set, partition);
        for (int zone = 0; zone < partition->zones; zone++) {
            bounds[2 * zone] =
                fmin(scale * exp(-importance->logs[kind][zone]), heaviest) / set->survival_ratio;
            bounds[2 * zone + 1] = WINDOW_WIDTH * bounds[2 * zone];
        }
    }
}

/* Where few source particles matter, it pays to draw more of them and follow fewer copies of each.
 * `overhead` is what a history costs before it flies, in visits. */
static double best_scale(const Problem *problem, const Importance *importance, double overhead)
{
    const double variance_in_flight = 40;

    return problem->settings.eigenvalue
               ? 1
               : fmax(1, sqrt(importance->source_variance * importance->visits_per_history /
                              (variance_in_flight * overhead)));
}

/* How far weights have fallen, as a logarithm that leans towards the lightest. */
static double depth_of(const Trail *trail)
{
    double sum = 0;

    for (guint v = 1; v < trail->visits->len; v++)
        sum += 1 / sqrtf(AT(trail->visits, Visit, v)->weight);
    return 2 * log(sum / trail->visits->len);
}

/* Scouts fill all places alike until they get no deeper; then two longer runs aim at the tallies.
 */
typedef enum { SCOUTING, AIMING, SETTLING, CHOSEN } Stage;

typedef struct {
    Stage stage;
    double depth; /* at the last gain */
    int stalls;   /* in a row */
    double effort, length, scale, spent;
} Search;

/* Scouts that stall short of a tally get longer instead, as far as they may. */
static void advance_stage(Search *s, const Trail *trail, int round, bool has_arrived)
{
    const double least_gain = 0.4;
    double depth = depth_of(trail) + log(s->scale);

    s->stalls = depth < s->depth + least_gain ? s->stalls + 1 : 0;
    s->depth = s->stalls > 0 ? s->depth : depth;
    s->spent += s->length;
    if (s->stage > SCOUTING || round == MOST_SCOUTS ||
        (s->stalls >= 3 && (has_arrived || s->length >= LONGEST_TRAIL)))
        s->stage++;
}

/* A small share of the run to come, but never too little to learn from. */
static double next_length(const Search *s, const Importance *importance, double histories)
{
    static const double shares[] = {0.005, 0.02, 0.04}, least_histories[] = {2000, 4000, 6000};
    double run = histories * (SOURCE_COST + importance->visits_per_history / s->scale);
    double share =
        fmin(run * shares[s->stage], s->stage == SCOUTING ? LONGEST_TRAIL / 8.0 : LONGEST_TRAIL);
    double least = fmax(SHORTEST_TRAIL, least_histories[s->stage] * importance->visits_per_history);

    return fmin(s->effort * fmax(share, least), LONGEST_TRAIL);
}

int choose_windows(const Problem *problem, Batch batch, const Site *starts,
                   const SkeinDevice *device)
{
    static const double spreads[] = {0.8, 0.3, 0.3, 0.1};
    const Settings *settings = &problem->settings;
    double histories = (double)settings->particles * settings->generations *
                       (settings->batches - settings->inactive);
    Search s = {SCOUTING, -INFINITY, 0, 1, SHORTEST_TRAIL, 1, 0};
    bool has_arrived = false;

    for (int round = 0;; round++) {
        g_auto(Trail) trail = {0};

        if (!pilot_run(&trail, problem, batch, starts, device, round, (u32)s.length) ||
            trail.visits->len == 1)
            return round + 1;
        advance_stage(&s, &trail, round, has_arrived);

        g_autoptr(Importance) importance =
            importance_new(&trail, problem, spreads[s.stage], s.stage == SCOUTING ? 0 : 2);

        s.scale = best_scale(problem, importance,
                             SOURCE_COST + (s.stage == CHOSEN ? s.spent / histories : 0));
        install(problem, importance, s.scale);
        if (s.stage == CHOSEN)
            return round + 1;
        has_arrived = fewest_scores(&importance->chain, problem) >= ENOUGH_SCORES;
        s.effort *= s.stalls > 0 && !has_arrived ? 2 : 1;
        s.length = next_length(&s, importance, histories);
    }
}

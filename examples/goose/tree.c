/*
 * A star cluster, followed with the leapfrog method and the forces of a Barnes-Hut tree. Nearby
 * stars share one list of cells and stars (Barnes 1990), and the marked loop sums over that list.
 *
 * Usage: tree [n [steps [opening angle]]]
 */
#include "plummer.h"

enum { LEAF_STARS = 8, GROUP_STARS = 256, DEEPEST = 40 };

static const double EPS2 = 1.0 / 1024, TIME_STEP = 1.0 / 128;

typedef struct {
    double x[3], m;
} Source;

/* Cells are stored depth first, so a cell's children follow it, up to `next`. */
typedef struct {
    Source total;
    double centre[3], side;
    int first, count; /* in the tree's order of stars */
    int next;
} Cell;

typedef struct {
    const Cluster *stars;
    int *order;
    Cell *cells;
    int cell_count, cell_room;
    Source *list;
} Tree;

/* Moves the stars below `middle` to the front, and returns how many they are. */
static int split(const Tree *tree, int *order, int count, int k, double middle)
{
    int below = 0;

    for (int s = 0; s < count; s++) {
        int star = order[s];

        if (tree->stars->x[star][k] < middle) {
            order[s] = order[below];
            order[below++] = star;
        }
    }
    return below;
}

static void add_cell(Tree *tree, Cell cell, int depth);

/* Halves the part along axis k, and then along those after it. */
static void add_octants(Tree *tree, Cell part, int k, int depth)
{
    if (k == 3) {
        part.side /= 2;
        add_cell(tree, part, depth);
        return;
    }
    int below = split(tree, tree->order + part.first, part.count, k, part.centre[k]);

    for (int upper = 0; upper < 2; upper++) {
        Cell half = part;

        half.centre[k] += (upper - 0.5) * part.side / 2;
        half.first += upper ? below : 0;
        half.count = upper ? part.count - below : below;
        if (half.count > 0)
            add_octants(tree, half, k + 1, depth);
    }
}

static void add_cell(Tree *tree, Cell cell, int depth)
{
    int index = tree->cell_count++;

    if (index == tree->cell_room) {
        tree->cell_room = 2 * index + 1;

        Cell *cells = realloc(tree->cells, tree->cell_room * sizeof cell);

        if (!cells) {
            perror("realloc");
            exit(1);
        }
        tree->cells = cells;
    }
    cell.total = (Source){{0, 0, 0}, 0};
    for (const int *star = tree->order + cell.first; star < tree->order + cell.first + cell.count;
         star++) {
        cell.total.m += tree->stars->m[*star];
        for (int k = 0; k < 3; k++)
            cell.total.x[k] += tree->stars->m[*star] * tree->stars->x[*star][k];
    }
    for (int k = 0; k < 3; k++)
        cell.total.x[k] /= cell.total.m;
    if (cell.count > LEAF_STARS && depth < DEEPEST)
        add_octants(tree, cell, 0, depth + 1);
    cell.next = tree->cell_count;
    tree->cells[index] = cell;
}

static void build(Tree *tree)
{
    Cell root = {.count = tree->stars->n};

    for (int i = 0; i < root.count; i++)
        for (int k = 0; k < 3; k++)
            root.side = fmax(root.side, 2 * fabs(tree->stars->x[i][k]));
    tree->cell_count = 0;
    add_cell(tree, root, 0);
}

/* Whether the cell looks smaller than the angle from everywhere in the group. */
static int is_far(const Cell *cell, const Cell *group, double angle)
{
    double gap[3];

    for (int k = 0; k < 3; k++) {
        double beyond = fabs(cell->total.x[k] - group->centre[k]) - group->side / 2;

        gap[k] = beyond > 0 ? beyond : 0;
    }
    return cell->side * cell->side < angle * angle * dot(gap, gap);
}

/* Returns the length of the group's list. */
static int make_list(const Tree *tree, const Cell *group, double angle)
{
    int length = 0;

    for (int c = 0; c < tree->cell_count;) {
        const Cell *cell = &tree->cells[c];

        if (is_far(cell, group, angle)) {
            tree->list[length++] = cell->total;
            c = cell->next;
            continue;
        }
        for (int s = 0; cell->next == c + 1 && s < cell->count; s++) {
            int star = tree->order[cell->first + s];
            const double *x = tree->stars->x[star];

            tree->list[length++] = (Source){{x[0], x[1], x[2]}, tree->stars->m[star]};
        }
        c++;
    }
    return length;
}

static void sum_list(double (*a)[3], double (*x)[3], const int *index, int ni, const Source *list,
                     int nj)
{
    double dx[3], sum[3], r2, pull;
    int i, j, k;

#pragma goose parallel for ivar(x[index[i]][0..2]) jvar(list[j].x[0..2], list[j].m)
    for (i = 0; i < ni; i++) {
        sum[0] = sum[1] = sum[2] = 0;
        for (j = 0; j < nj; j++) {
            for (k = 0; k < 3; k++)
                dx[k] = list[j].x[k] - x[index[i]][k];
            r2 = dot(dx, dx) + EPS2;
            pull = list[j].m / (r2 * sqrt(r2));
            for (k = 0; k < 3; k++)
                sum[k] += pull * dx[k];
        }
        for (k = 0; k < 3; k++)
            a[index[i]][k] = sum[k];
    }
}

/* An angle of 0 gives the direct sum. */
static void accelerations(double (*a)[3], Tree *tree, double angle)
{
    build(tree);
    for (int c = 0; c < tree->cell_count;) {
        const Cell *group = &tree->cells[c++];

        if (group->count > GROUP_STARS && group->next > c)
            continue;
        sum_list(a, tree->stars->x, tree->order + group->first, group->count, tree->list,
                 make_list(tree, group, angle));
        c = group->next;
    }
}

/* The rms difference from the direct sum, as a share of the rms acceleration. */
static double force_error(Tree *tree, double (*a)[3])
{
    double (*direct)[3] = allocate(tree->stars->n, sizeof *direct), error = 0, size = 0;

    accelerations(direct, tree, 0);
    for (int i = 0; i < tree->stars->n; i++) {
        for (int k = 0; k < 3; k++) {
            error += (a[i][k] - direct[i][k]) * (a[i][k] - direct[i][k]);
            size += direct[i][k] * direct[i][k];
        }
    }
    free(direct);
    return sqrt(error / size);
}

int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 16384, steps = argc > 2 ? atoi(argv[2]) : 8;
    double angle = argc > 3 ? atof(argv[3]) : 0.5;

    if (n < 2 || steps < 0 || !(angle >= 0 && angle <= 0.57)) {
        fprintf(stderr, "usage: %s [n [steps [opening angle, up to 0.57]]]\n", argv[0]);
        return 2;
    }
    Cluster c = plummer(n);
    Tree tree = {&c, allocate(n, sizeof(int)), NULL, 0, 0, allocate(n, sizeof(Source))};
    double (*a)[3] = allocate(n, sizeof *a);
    double energy = cluster_energy(&c, EPS2), start = now();

    for (int i = 0; i < n; i++)
        tree.order[i] = i;
    accelerations(a, &tree, angle);
    for (int step = 0; step < steps; step++) {
        advance(n, c.v, a, TIME_STEP / 2);
        advance(n, c.x, c.v, TIME_STEP);
        accelerations(a, &tree, angle);
        advance(n, c.v, a, TIME_STEP / 2);
    }
    fprintf(stderr, "seconds %.9f\n", now() - start);
    report_conservation(&c, EPS2, energy);
    printf("force_error %.3e\n", force_error(&tree, a));
    return 0;
}

/* Plans the Pfaffian of ising/count/planar.h, as the code that ising/kernels/pfaffian.h runs.
 *
 * With X = x^(2 J / unit), a bond's weight is ((1 + X) + (1 - X) s s') / 2. So the join of its ends
 * is 1 + X, and its tail brings 1 - X into the joins at its site. The elimination is tried out at
 * an arbitrary point, which shows the entries that are zero at all points. Pivots are taken in
 * order of least work. */
#include "ising/count/modular.h"
#include "ising/count/planar.h"
#include "ising/count/program.h"

enum { MAX_DEGREE = 256 };

typedef struct {
    int node;
    u32 address; /* of the entry whose first node is the lower */
} Link;

typedef struct {
    Program *program;
    nmod_t modulus;
    int nodes;
    GArray **links; /* by node; NULL once it is eliminated */
    GArray *values; /* of u64, by address */
    GArray *unused; /* of u32: addresses */
    u32 *found;     /* by node: the address of its link to the node in hand, or 0 */
    int *order;     /* of the nodes that are eliminated */
    int eliminated;
} Planner;

#define LINK(links, number) g_array_index(links, Link, number)
#define VALUE(planner, address) g_array_index((planner)->values, u64, address)

static u32 add_entry(Planner *p, int a, int b)
{
    u32 address = p->values->len;

    if (p->unused->len > 0) {
        address = g_array_index(p->unused, u32, p->unused->len - 1);
        g_array_set_size(p->unused, p->unused->len - 1);
    } else {
        g_array_set_size(p->values, address + 1);
    }
    g_array_append_vals(p->links[a], &(Link){b, address}, 1);
    g_array_append_vals(p->links[b], &(Link){a, address}, 1);
    VALUE(p, address) = 0;
    return address;
}

static u32 unlink_node(GArray *links, int node)
{
    guint n = 0;

    while (LINK(links, n).node != node)
        n++;
    u32 address = LINK(links, n).address;

    g_array_remove_index_fast(links, n);
    return address;
}

/* Starts the entry from a to b as (1 + first)(1 + second), given as factors with their values. */
static void fill_entry(Planner *p, int a, int b, const u64 *factors, u32 first, u32 second)
{
    u32 address = add_entry(p, a, b), sign = a < b ? FACTOR_ONE : FACTOR_MINUS_ONE;
    u64 value = nmod_mul(factors[first] + 1, factors[second] + 1, p->modulus);

    VALUE(p, address) = nmod_mul(value, factors[sign], p->modulus);
    g_array_append_vals(p->program->code, (u32[]){address, sign, first, second}, 4);
    p->program->products += 3;
}

static u64 *trial_factors(const Program *program, nmod_t modulus)
{
    u64 *factors = g_new0(u64, program->recipes->len);

    factors[FACTOR_X] = 0xC90FDAA22168;
    factors[FACTOR_OVER_X] = power_of(factors[FACTOR_X], -1, modulus);
    factors[FACTOR_ONE] = 1;
    factors[FACTOR_MINUS_ONE] = modulus.n - 1;
    for (guint f = SEEDS; f < program->recipes->len; f++) {
        Recipe recipe = g_array_index(program->recipes, Recipe, f);

        factors[f] = nmod_mul(factors[recipe.left], factors[recipe.right], modulus);
    }
    return factors;
}

static void fill_matrix(Planner *p, const Drawing *drawing, const IsingInstance *instance)
{
    Program *program = p->program;
    g_autoptr(GHashTable) negated = g_hash_table_new(NULL, NULL);
    g_autofree u32 *powers = g_new0(u32, drawing->bonds + 1), *brought = g_new0(u32, p->nodes + 1);
    int64_t unit = scale_of(instance).unit;

    for (int b = 0; b < drawing->bonds; b++) {
        powers[b] = program_power(program, 2 * drawing->couplings[b] / unit, 0);

        void *key = GUINT_TO_POINTER(powers[b]);

        if (!g_hash_table_contains(negated, key))
            g_hash_table_insert(
                negated, key,
                GUINT_TO_POINTER(program_product(program, powers[b], FACTOR_MINUS_ONE)));
        brought[2 * b] = GPOINTER_TO_UINT(g_hash_table_lookup(negated, key));
        brought[2 * b + 1] = FACTOR_ZERO;
    }
    g_autofree u64 *factors = trial_factors(program, p->modulus);

    g_array_set_size(program->code, 2);
    for (int b = 0; b < drawing->bonds; b++)
        fill_entry(p, 2 * b, 2 * b + 1, factors, powers[b], FACTOR_ZERO);
    for (int site = 0; site < instance->spins; site++) {
        const int *end = drawing->nodes + drawing->starts[site + 1];

        for (const int *a = drawing->nodes + drawing->starts[site]; a < end; a++)
            for (const int *b = a + 1; b < end; b++)
                fill_entry(p, *a, *b, factors, brought[*a], brought[*b]);
    }
    g_array_index(program->code, u32, 1) = program->code->len / 4;
}

typedef struct {
    int low, high;
    u32 address, work;
} Pivot;

static int compare_work(const void *left, const void *right)
{
    const Pivot *a = left, *b = right;

    return a->work != b->work ? (a->work < b->work ? -1 : 1) : a->low - b->low;
}

/* The work of a pivot is the number of nodes whose rows it changes. Those of its one end are
 * marked. */
static u32 work_of(const Planner *p, const GArray *marked, const GArray *other)
{
    u32 work = marked->len;

    for (guint n = 0; n < other->len; n++)
        work += !p->found[LINK(other, n).node];
    return work;
}

static Pivot cheapest_pivot(const Planner *p, int node)
{
    const GArray *links = p->links[node];
    Pivot best = {.work = UINT32_MAX};

    for (guint n = 0; n < links->len; n++)
        p->found[LINK(links, n).node] = 1;
    for (guint n = 0; n < links->len; n++) {
        Link link = LINK(links, n);
        u32 work = work_of(p, links, p->links[link.node]);

        if (work < best.work && VALUE(p, link.address) != 0)
            best = (Pivot){MIN(node, link.node), MAX(node, link.node), link.address, work};
    }
    for (guint n = 0; n < links->len; n++)
        p->found[LINK(links, n).node] = 0;
    return best;
}

static void list_pivots(GArray *pivots, const Planner *p)
{
    g_array_set_size(pivots, 0);
    for (int node = 0; node < p->nodes; node++) {
        Pivot best = p->links[node] ? cheapest_pivot(p, node) : (Pivot){.work = UINT32_MAX};

        if (best.work < UINT32_MAX)
            g_array_append_val(pivots, best);
    }
    g_array_sort(pivots, compare_work);
}

/* Keeps those that are nearly as cheap as the first, and change none of each other's rows. */
static void choose_round(GArray *pivots, const Planner *p)
{
    g_autofree bool *is_touched = g_new0(bool, p->nodes);
    u32 limit = g_array_index(pivots, Pivot, 0).work * 115 / 100;
    guint kept = 0;

    for (guint n = 0; n < pivots->len && kept < MAX_PIVOTS; n++) {
        Pivot pivot = g_array_index(pivots, Pivot, n);

        if (pivot.work > limit || is_touched[pivot.low] || is_touched[pivot.high])
            continue;
        for (int side = 0; side < 2; side++) {
            const GArray *links = p->links[side ? pivot.high : pivot.low];

            for (guint l = 0; l < links->len; l++)
                is_touched[LINK(links, l).node] = true;
        }
        g_array_index(pivots, Pivot, kept++) = pivot;
    }
    g_array_set_size(pivots, kept);
}

/* Takes the node out of the matrix, and returns its links to entries that are not zero. */
static GArray *take_row(Planner *p, int node)
{
    GArray *row = g_steal_pointer(&p->links[node]);

    p->order[p->eliminated++] = node;
    for (guint n = row->len; n-- > 0;) {
        unlink_node(p->links[LINK(row, n).node], node);
        if (VALUE(p, LINK(row, n).address) == 0) {
            g_array_append_val(p->unused, LINK(row, n).address);
            g_array_remove_index_fast(row, n);
        }
    }
    return row;
}

/* For the pivot from i to j, A[k][l] gains A[j][k] A[i][l] / A[i][j]. */
static void update_row(Planner *p, Pivot pivot, Link jk, const GArray *row_i, u64 inverse)
{
    int k = jk.node;
    u64 scale = nmod_mul(VALUE(p, jk.address), inverse, p->modulus);

    program_emit(p->program, jk.address);
    for (guint n = 0; n < p->links[k]->len; n++)
        p->found[LINK(p->links[k], n).node] = LINK(p->links[k], n).address;
    for (guint n = 0; n < row_i->len; n++) {
        Link il = LINK(row_i, n);
        u32 address = il.node == k        ? AT_NOWHERE
                      : p->found[il.node] ? p->found[il.node]
                                          : add_entry(p, k, il.node);
        bool subtracts = (k < pivot.high) ^ (il.node < pivot.low) ^ (il.node < k);
        u64 change = nmod_mul(scale, VALUE(p, il.address), p->modulus);

        VALUE(p, address) = nmod_add(VALUE(p, address),
                                     subtracts ? nmod_neg(change, p->modulus) : change, p->modulus);
        program_emit(p->program, 2 * address + subtracts);
    }
    for (guint n = 0; n < p->links[k]->len; n++)
        p->found[LINK(p->links[k], n).node] = 0;
}

static bool eliminate(Planner *p, Pivot pivot)
{
    u64 inverse = power_of(VALUE(p, pivot.address), -1, p->modulus);

    unlink_node(p->links[pivot.low], pivot.high);
    unlink_node(p->links[pivot.high], pivot.low);

    g_autoptr(GArray) row_i = take_row(p, pivot.low);
    g_autoptr(GArray) row_j = take_row(p, pivot.high);

    g_array_append_vals(p->program->code, (u32[]){row_i->len, row_j->len}, 2);
    for (guint n = 0; n < row_i->len; n++)
        program_emit(p->program, LINK(row_i, n).address);
    for (guint n = 0; n < row_j->len; n++)
        update_row(p, pivot, LINK(row_j, n), row_i, inverse);
    g_array_append_val(p->unused, pivot.address);
    for (guint n = 0; n < row_i->len; n++)
        g_array_append_val(p->unused, LINK(row_i, n).address);
    for (guint n = 0; n < row_j->len; n++)
        g_array_append_val(p->unused, LINK(row_j, n).address);
    /* Each product here has a load and a store of its own. */
    p->program->products += 1.5 * (row_i->len + 4) * (row_j->len + 4);
    return row_i->len <= MAX_ROW;
}

static bool is_odd_permutation(int *order, int count)
{
    bool is_odd = false;

    for (int n = 0; n < count; n++) {
        for (int other; (other = order[n]) != n; is_odd = !is_odd) {
            order[n] = order[other];
            order[other] = other;
        }
    }
    return is_odd;
}

static bool eliminate_all(Planner *p)
{
    enum { INVERSION_COST = 400 };
    g_autoptr(GArray) pivots = g_array_new(FALSE, FALSE, sizeof(Pivot));

    for (list_pivots(pivots, p); pivots->len > 0; list_pivots(pivots, p)) {
        choose_round(pivots, p);
        program_emit(p->program, pivots->len);
        for (guint n = 0; n < pivots->len; n++)
            program_emit(p->program, g_array_index(pivots, Pivot, n).address);
        for (guint n = pivots->len; n-- > 0;)
            if (!eliminate(p, g_array_index(pivots, Pivot, n)))
                return false;
        p->program->products += INVERSION_COST;
    }
    program_emit(p->program, 0);
    return p->eliminated == p->nodes;
}

bool compile_pfaffian(Program *program, const IsingInstance *instance)
{
    g_auto(Drawing) drawing = {0};

    for (int site = 0; site < instance->spins; site++)
        if (instance->neighbours[site]->len > MAX_DEGREE)
            return false;
    if (has_fields(instance) || !drawing_init(&drawing, instance))
        return false;
    int nodes = 2 * drawing.bonds;
    g_autofree GArray **links = g_new0(GArray *, nodes + 1);
    g_autofree u32 *found = g_new0(u32, nodes + 1);
    g_autofree int *order = g_new0(int, nodes + 1);
    g_autoptr(GArray) values = g_array_new(FALSE, TRUE, sizeof(u64));
    g_autoptr(GArray) unused = g_array_new(FALSE, FALSE, sizeof(u32));
    Planner planner = {program, {0}, nodes, links, values, unused, found, order, 0};

    nmod_init(&planner.modulus, LARGEST_PRIME);
    g_array_set_size(values, AT_MATRIX);
    for (int node = 0; node < nodes; node++)
        links[node] = g_array_new(FALSE, FALSE, sizeof(Link));
    fill_matrix(&planner, &drawing, instance);

    bool done = eliminate_all(&planner);

    for (int node = 0; node < nodes; node++)
        g_clear_pointer(&links[node], g_array_unref);
    program->addresses = g_array_index(program->code, u32, 0) = values->len;
    program->divides = true;
    program->twos = instance->spins - drawing.bonds;
    program->negates = done && is_odd_permutation(order, nodes);
    g_array_append_vals(program->passes, &(Pass){.kind = PASS_PFAFFIAN}, 1);
    g_array_append_vals(program->blocks, &(Block){.passes = 1}, 1);
    return done;
}

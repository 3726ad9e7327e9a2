/* Each fast method against plain enumeration, and the check that guards every table. */
#include "ising/table.h"
#include "tests/support.h"

/* Sparse or dense, with or without fields, with couplings that share a factor or do not. */
static IsingInstance *random_graph(guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GArray) terms = g_array_new(FALSE, FALSE, sizeof(IsingTerm));
    int spins = g_rand_int_range(random, 1, 15), largest = g_rand_int_range(random, 1, 6);
    int64_t scale = g_rand_boolean(random) ? 1 : g_rand_int_range(random, 1, 1000000);
    double bonds = g_rand_double(random), fields = seed % 3 / 2.0;
    bool unit = g_rand_boolean(random);

    for (int i = 0; i < spins; i++) {
        for (int j = i; j < spins; j++) {
            int value = unit ? 2 * g_rand_boolean(random) - 1
                             : g_rand_int_range(random, -largest, largest + 1);

            if (g_rand_double(random) < (i == j ? fields : bonds * bonds))
                g_array_append_vals(terms, &(IsingTerm){i, j, scale * value}, 1);
        }
    }
    return ising_instance_new(spins, (IsingTerm *)terms->data, terms->len, 0, NULL);
}

/* Shuffled, some diluted, and every other one with couplings of several sizes. */
static IsingInstance *random_lattice(guint32 seed, int longest, bool periodic)
{
    static const char *const names[] = {"square", "triangular", "kagome"};
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GArray) terms = g_array_new(FALSE, FALSE, sizeof(IsingTerm));
    IsingLattice lattice = {names[seed % 3], .periodic = periodic, .shuffled = true, .seed = seed};

    for (int axis = 0; axis < 2; axis++)
        lattice.size[axis] =
            g_rand_int_range(random, 1, (seed % 3 == 2 ? longest / 2 : longest) + 1);
    lattice.negative = g_rand_double(random);
    lattice.diluted = g_rand_boolean(random) ? 0 : g_rand_double(random) / 2;

    g_autoptr(IsingInstance) unit = ising_instance_generate(lattice, NULL);

    for (int i = 0; i < unit->spins; i++) {
        for (guint n = 0; n < unit->neighbours[i]->len; n++) {
            IsingNeighbour to = g_array_index(unit->neighbours[i], IsingNeighbour, n);
            int size = seed % 2 ? 1 : g_rand_int_range(random, 1, 4);

            if (i < to.site)
                g_array_append_vals(terms, &(IsingTerm){i, to.site, size * to.coupling}, 1);
        }
    }
    return ising_instance_new(unit->spins, (IsingTerm *)terms->data, terms->len, 0, NULL);
}

static IsingTable *solve(const IsingInstance *instance, IsingJob job, SkeinDevice device)
{
    g_autoptr(GError) error = NULL;
    IsingTable *table = ising_dos(instance, job, &device, &error);

    if (!table)
        fail_msg("%s", error->message);
    return table;
}

static bool are_equal(const IsingTable *table, const IsingTable *other)
{
    const IsingRow *twin = (const void *)other->rows->data;

    if (table->rows->len != other->rows->len)
        return false;
    FOR_EACH_ROW (row, table) {
        if (row->energy != twin->energy || row->magnetisation != twin->magnetisation ||
            mpz_cmp(row->count, twin->count) != 0)
            return false;
        twin++;
    }
    return true;
}

static void assert_method_agrees(const IsingInstance *instance, IsingJob job, IsingMethod slower,
                                 int seed)
{
    g_autoptr(IsingTable) slow = solve(instance, (IsingJob){job.energy_only, slower},
                                       (SkeinDevice){.width = skein_width_best(), .threads = 1});

    for (SkeinWidth width = 0; width <= skein_width_best(); width++) {
        g_autoptr(IsingTable) fast =
            solve(instance, job, (SkeinDevice){.width = width, .threads = 1 + seed % 3});

        if (!are_equal(fast, slow))
            fail_msg("seed %d differs at width %s", seed, skein_width_name(width));
    }
}

TEST(points_match_enumeration_on_any_graph)
{
    for (int seed = 0; seed < test_rounds(300); seed++) {
        g_autoptr(IsingInstance) instance = random_graph(seed);

        assert_method_agrees(instance, (IsingJob){seed % 4 == 0, ISING_POINTS}, ISING_ENUMERATION,
                             seed);
    }
}

TEST(points_match_enumeration_on_lattices)
{
    for (int seed = 0; seed < test_rounds(100); seed++) {
        g_autoptr(IsingInstance) instance = random_lattice(seed, 5, seed % 4 == 0);

        assert_method_agrees(instance, (IsingJob){seed % 5 == 0, ISING_POINTS}, ISING_ENUMERATION,
                             seed);
    }
}

/* These are wide enough for halved passes and several primes. */
TEST(the_pfaffian_matches_the_sweep)
{
    for (int seed = 0; seed < test_rounds(100); seed++) {
        g_autoptr(IsingInstance) instance = random_lattice(seed, 11, false);

        assert_method_agrees(instance, (IsingJob){true, ISING_PFAFFIAN}, ISING_POINTS, seed);
    }
}

TEST(the_pfaffian_takes_planar_graphs_and_refuses_the_rest)
{
    int taken = 0, rounds = test_rounds(200);

    for (int seed = 0; seed < 3 * rounds; seed += 3) {
        g_autoptr(IsingInstance) instance = random_graph(seed);
        g_autoptr(IsingTable) table =
            ising_dos(instance, (IsingJob){true, ISING_PFAFFIAN}, NULL, NULL);

        if (table)
            assert_method_agrees(instance, (IsingJob){true, ISING_PFAFFIAN}, ISING_ENUMERATION,
                                 seed);
        taken += table != NULL;
    }
    assert_in_range(taken, rounds / 4, rounds - rounds / 8);
}

TEST(a_misplaced_state_fails_the_check)
{
    for (int seed = 0; seed < test_rounds(40); seed++) {
        g_autoptr(IsingInstance) instance = random_graph(seed);
        g_autoptr(IsingTable) table =
            solve(instance, (IsingJob){seed % 2, ISING_FASTEST}, (SkeinDevice){.threads = 1});

        if (table->rows->len < 2)
            continue;
        IsingRow *from = &g_array_index(table->rows, IsingRow, seed % (table->rows->len - 1));

        mpz_sub_ui(from[0].count, from[0].count, 1);
        mpz_add_ui(from[1].count, from[1].count, 1);
        assert_false(table_check(table, instance, NULL));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_match_enumeration_on_any_graph),
        cmocka_unit_test(points_match_enumeration_on_lattices),
        cmocka_unit_test(the_pfaffian_matches_the_sweep),
        cmocka_unit_test(the_pfaffian_takes_planar_graphs_and_refuses_the_rest),
        cmocka_unit_test(a_misplaced_state_fails_the_check),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Evaluation at points against plain enumeration, and the check that guards every table. */
#include "ising/dos.h"
#include "tests/support.h"

/* Sparse or dense, with or without fields, with couplings that share a factor or do not. */
static void init_random(Instance *instance, guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    int spins = g_rand_int_range(random, 1, 15), largest = g_rand_int_range(random, 1, 6);
    int64_t scale = g_rand_boolean(random) ? 1 : g_rand_int_range(random, 1, 1000000);
    double bonds = g_rand_double(random), fields = seed % 3 / 2.0;
    bool unit = g_rand_boolean(random);

    instance_init(instance, spins);
    for (int i = 0; i < spins; i++) {
        for (int j = i; j < spins; j++) {
            int value = unit ? 2 * g_rand_boolean(random) - 1
                             : g_rand_int_range(random, -largest, largest + 1);

            if (g_rand_double(random) < (i == j ? fields : bonds * bonds))
                instance_set(instance, i, j, scale * value);
        }
    }
}

static GString *solve(const Instance *instance, Method method, SkeinDevice device)
{
    g_autoptr(GError) error = NULL;
    Table table;

    table_init(&table);
    if (!dos_compute(&table, instance, method, &device, &error))
        fail_msg("%s", error->message);
    GString *csv = table_to_csv(&table);

    table_clear(&table);
    return csv;
}

TEST(points_match_enumeration)
{
    for (int seed = 0; seed < test_rounds(400); seed++) {
        Instance instance;

        init_random(&instance, seed);
        g_autoptr(GString) slow = solve(&instance, METHOD_ENUMERATION, (SkeinDevice){.threads = 1});

        for (SkeinWidth width = 0; width <= skein_width_best(); width++) {
            g_autoptr(GString) fast = solve(&instance, METHOD_POINTS,
                                            (SkeinDevice){.width = width, .threads = 1 + seed % 3});

            if (!g_string_equal(fast, slow))
                fail_msg("seed %d differs at width %s", seed, skein_width_name(width));
        }
        instance_clear(&instance);
    }
}

TEST(a_misplaced_state_fails_the_check)
{
    for (int seed = 0; seed < test_rounds(40); seed++) {
        Instance instance;
        Table table;

        init_random(&instance, seed);
        table_init(&table);
        assert_true(
            dos_compute(&table, &instance, METHOD_FASTEST, &(SkeinDevice){.threads = 1}, NULL));
        Row *from = &g_array_index(table.rows, Row, seed % (table.rows->len - 1));

        mpz_sub_ui(from[0].count, from[0].count, 1);
        mpz_add_ui(from[1].count, from[1].count, 1);
        assert_false(table_check(&table, &instance, NULL));
        table_clear(&table);
        instance_clear(&instance);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_match_enumeration),
        cmocka_unit_test(a_misplaced_state_fails_the_check),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

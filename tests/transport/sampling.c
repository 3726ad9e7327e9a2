/* The generator against Random123, the samplers against their distributions, and the combined
 * estimate of k against the spread that it claims. */
#include "transport/input/reader.h"
#include "transport/kernels/search.h"
#include "transport/run/results.h"

#include "tests/support.h"

#include <Random123/philox.h>

enum { SAMPLES = 400000 };

/* Five standard deviations. */
static void expect_count(double count, double probability)
{
    assert_true(fabs(count - SAMPLES * probability) <= 5 * sqrt(SAMPLES * probability));
}

TEST(philox_matches_random123)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(5);

    for (int round = 0; round < test_rounds(1000); round++) {
        u64 key = random_bits(random);
        philox4x32_ctr_t counter;
        Draw ours;

        for (int w = 0; w < 4; w++)
            ours.word[w] = counter.v[w] = g_rand_int(random);
        counter = philox4x32_R(10, counter, (philox4x32_key_t){{(u32)key, (u32)(key >> 32)}});
        ours = philox(ours, key);
        assert_memory_equal(ours.word, counter.v, sizeof ours.word);
    }
}

TEST(directions_are_isotropic_and_depths_exponential)
{
    enum { BINS = 12 };
    double angles[BINS][BINS] = {{0}}, depths[BINS] = {0};

    for (u32 n = 0; n < SAMPLES; n++) {
        Particle p;
        const double *u = p.direction;

        begin_particle(&p, &(Site){.key = history_key(1, 0, n)});

        Draw x = draw(&p.random);

        isotropic_direction(p.direction, x.word[0], x.word[1]);
        deflect(p.direction, 0.3, x.word[2]);
        assert_true(fabs(u[0] * u[0] + u[1] * u[1] + u[2] * u[2] - 1) < 1e-14);
        angles[(int)((u[2] + 1) / 2 * BINS)][(int)((atan2(u[1], u[0]) / G_PI + 1) / 2 * BINS)]++;
        depths[(int)(exp(-p.depth_left) * BINS)]++;
    }
    for (int i = 0; i < BINS; i++) {
        expect_count(depths[i], 1.0 / BINS);
        for (int j = 0; j < BINS; j++)
            expect_count(angles[i][j], 1.0 / BINS / BINS);
    }
}

TEST(alias_tables_keep_the_odds)
{
    const double odds[] = {5, 0, 0.01, 1, 1, 0, 12, 0.99};
    g_autoptr(GArray) outcomes = g_array_new(FALSE, FALSE, sizeof(Outcome));
    Choice choice = add_choice(&(Reader){.outcomes = outcomes}, odds, NULL, G_N_ELEMENTS(odds));
    Model model = {.outcomes = (const void *)outcomes->data};
    double counts[G_N_ELEMENTS(odds)] = {0};
    Stream stream = {7, 0};

    for (int n = 0; n < SAMPLES; n++)
        counts[choose(&model, choice, draw(&stream).word[0])->value]++;
    for (size_t i = 0; i < G_N_ELEMENTS(odds); i++)
        expect_count(counts[i], odds[i] / 20);
}

/* Three estimates of 1 with independent errors of variance 1, 1/4 and 1, times 1e-4 / 12. */
TEST(combined_k_has_the_least_variance_and_knows_it)
{
    enum { BATCHES = 50, RUNS = 4000 };
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    double globals[BATCHES][GLOBAL_RESULTS] = {{0}}, squares = 0, claimed = 0;
    Results results = {.batches = BATCHES, .active_batches = BATCHES, .globals = globals};

    for (int run = 0; run < RUNS; run++) {
        for (int batch = 0; batch < BATCHES; batch++)
            for (int e = 0; e < 3; e++)
                globals[batch][e] = 1 + (g_rand_double(random) - 0.5) * (e == 1 ? 0.005 : 0.01);
        Estimate k = results_combined_k(&results);

        squares += (k.mean - 1) * (k.mean - 1) / RUNS;
        claimed += k.sigma * k.sigma / RUNS;
    }
    assert_true(fabs(squares / (1e-4 / 12 / 6 / BATCHES) - 1) < 0.15);
    assert_true(fabs(claimed / squares - 1) < 0.1);

    for (int batch = 0; batch < BATCHES; batch++)
        globals[batch][1] = globals[batch][2] = globals[batch][0];
    assert_true(fabs(results_combined_k(&results).sigma / results_global(&results, 0).sigma - 1) <
                1e-6);
}

/* Values cluster, repeat, and lie beyond the octaves. */
TEST(slots_find_what_a_plain_search_finds)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);

    for (int round = 0; round < test_rounds(100); round++) {
        g_autoptr(GArray) reals = g_array_new(FALSE, FALSE, sizeof(double));
        g_autoptr(GArray) bins = g_array_new(FALSE, FALSE, sizeof(i32));
        g_autoptr(GArray) octaves = g_array_new(FALSE, FALSE, sizeof(Octave));
        int count = g_rand_int_range(random, 2, 300);
        double values[300] = {ldexp(1, g_rand_int_range(random, -30, 10))};

        for (int n = 1; n < count; n++)
            values[n] =
                values[n - 1] * (1 + (n % 7 > 0) * ldexp(1, g_rand_int_range(random, -12, 3)));

        Grid grid =
            add_grid(&(Reader){.reals = reals, .bins = bins, .octaves = octaves}, values, count);
        Model model = {.reals = AT(reals, double, 0),
                       .bins = AT(bins, i32, 0),
                       .octaves = AT(octaves, Octave, 0)};

        for (int n = 0; n < 3 * count; n++) {
            double x = values[n / 3] * (n % 3 ? g_rand_double_range(random, 0, 2) : 1);
            int expected = 0;

            while (expected < count - 2 && values[expected + 1] <= x)
                expected++;
            assert_int_equal(find_interval(&model, grid, x), expected);
        }
    }
}

/* Each batch keeps 0.6 of the last one's deviation, which makes the mean's sigma twice the naive
 * one. */
TEST(sigmas_allow_for_correlation)
{
    enum { BATCHES = 20000 };
    g_autoptr(GRand) random = g_rand_new_with_seed(8);
    static double globals[BATCHES][GLOBAL_RESULTS];
    Results results = {.batches = BATCHES,
                       .active_batches = BATCHES,
                       .globals = globals,
                       .starts = &(Site){.weight = 1}};

    for (int batch = 1; batch < BATCHES; batch++) {
        globals[batch][0] = 0.6 * globals[batch - 1][0] + g_rand_double(random);
        globals[batch][1] = g_rand_double(random);
    }
    Estimate tied = results_global(&results, 0), apart = results_global(&results, 1);

    assert_true(fabs(tied.correlated / tied.sigma - 2) < 0.15);
    assert_true(fabs(apart.correlated / apart.sigma - 1) < 0.05);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(philox_matches_random123),
        cmocka_unit_test(directions_are_isotropic_and_depths_exponential),
        cmocka_unit_test(alias_tables_keep_the_odds),
        cmocka_unit_test(slots_find_what_a_plain_search_finds),
        cmocka_unit_test(sigmas_allow_for_correlation),
        cmocka_unit_test(combined_k_has_the_least_variance_and_knows_it),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The modular product of each instruction set against 128-bit integers, in long chains so that its
 * bounds on growth are tested too. */
#include "ising/kernels/residue.h"
#include "tests/support.h"

typedef unsigned __int128 Wide;

/* Nothing here needs them to be prime: the largest modulus in use, and the smallest. */
static const u64 moduli[] = {((u64)1 << 50) - 27, ((u64)1 << 50) / 100 * 96 + 1};

static u64 awkward_value(GRand *random, u64 prime)
{
    const u64 edges[] = {0, 1, prime - 1, prime / 2, prime / 2 + 1};
    guint32 pick = g_rand_int_range(random, 0, 12);

    return pick < G_N_ELEMENTS(edges) ? edges[pick] : random_bits(random) % prime;
}

static void check_chain(GRand *random, u64 prime)
{
    Modulus modulus = modulus_make(prime);
    Residue values[2] = {residue_one(), residue_one()};
    u64 exact[2][POINTS], t[POINTS];

    for (int lane = 0; lane < POINTS; lane++)
        exact[0][lane] = exact[1][lane] = 1;
    for (int step = 0; step < test_rounds(100000); step++) {
        int a = g_rand_boolean(random), target = g_rand_boolean(random);

        for (int lane = 0; lane < POINTS; lane++) {
            t[lane] = awkward_value(random, prime);
            assert_int_equal(multiply_modulo(t[lane], exact[a][lane], prime),
                             (u64)((Wide)t[lane] * exact[a][lane] % prime));
            assert_int_equal(shoup_quotient(t[lane], prime), (u64)(((Wide)t[lane] << 52) / prime));
            exact[target][lane] = (u64)((exact[a][lane] + (Wide)exact[!a][lane] * t[lane]) % prime);
        }
        values[target] =
            residue_add_product(&modulus, values[a], values[!a], factor_make(&modulus, t));
        for (int lane = 0; lane < POINTS; lane++) {
            assert_int_equal(residue_lane(&modulus, values[target], lane), exact[target][lane]);
        }
        /* Two zeros would stay zeros. */
        if (step % 16 == 0) {
            values[a] = residue_one();
            for (int lane = 0; lane < POINTS; lane++)
                exact[a][lane] = 1;
        }
    }
}

TEST(products_are_exact)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);

    for (size_t m = 0; m < G_N_ELEMENTS(moduli); m++)
        check_chain(random, moduli[m]);
}

int run_width_tests(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(products_are_exact)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}

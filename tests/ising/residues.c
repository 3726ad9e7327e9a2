/* The modular product of each instruction set against 128-bit integers, in long chains so that its
 * bounds on growth are tested too. */
#include "ising/kernels/program.h"
#include "ising/kernels/residue.h"
#include "tests/support.h"

typedef unsigned __int128 Wide;

/* Nothing here needs them to be prime: the largest modulus in use, and the smallest. */
static const u64 moduli[] = {((u64)1 << PRIME_BITS) - 1, ((u64)1 << PRIME_BITS) - (1 << 24) + 1};

enum { CORNERS = 1 << MAX_FUSED };

typedef struct {
    Residue value;
    u64 exact[POINTS];
} Tracked;

static u64 awkward_value(GRand *random, u64 prime)
{
    const u64 edges[] = {0, 1, prime - 1, prime / 2, prime / 2 + 1};
    guint32 pick = g_rand_int_range(random, 0, 12);

    return pick < G_N_ELEMENTS(edges) ? edges[pick] : random_bits(random) % prime;
}

static Tracked awkward(GRand *random, u64 prime)
{
    Tracked made;

    for (int lane = 0; lane < POINTS; lane++)
        made.exact[lane] = awkward_value(random, prime);
    made.value = residue_of(made.exact);
    return made;
}

/* a + t b, for a random t or by a plain sum. */
static Tracked combine(GRand *random, const Modulus *modulus, Tracked a, Tracked b, bool is_sum)
{
    Tracked t = awkward(random, modulus->prime);

    a.value = is_sum ? a.value + b.value
                     : residue_add_product(modulus, a.value, b.value, factor_of(modulus, t.value));
    for (int lane = 0; lane < POINTS; lane++) {
        Wide product = (Wide)b.exact[lane] * (is_sum ? 1 : t.exact[lane]) % modulus->prime;

        assert_true(is_sum ||
                    multiply_modulo(b.exact[lane], t.exact[lane], modulus->prime) == product);
        a.exact[lane] = (u64)((a.exact[lane] + product) % modulus->prime);
    }
    return a;
}

/* As a pass does: the deepest butterflies, and only then a reduction. */
static void check_pass(GRand *random, const Modulus *modulus, Tracked *values, bool halved)
{
    for (int bit = 1; bit < CORNERS; bit *= 2) {
        for (int c = 0; c < CORNERS; c++) {
            if (c & bit)
                continue;
            Tracked down = values[c], up = values[c | bit];

            values[c] = combine(random, modulus, down, up, halved);
            values[c | bit] = combine(random, modulus, down, up, false);
        }
    }
    for (int c = 0; c < CORNERS; c++) {
        values[c].value = halved && c == 0 ? residue_reduce(modulus, values[c].value)
                                           : residue_settle(modulus, values[c].value);
        for (int lane = 0; lane < POINTS; lane++)
            assert_int_equal(residue_lane(modulus, values[c].value, lane), values[c].exact[lane]);
    }
}

static void check_chain(GRand *random, u64 prime)
{
    Modulus modulus = modulus_make(prime);
    Tracked values[CORNERS];

    for (int pass = 0; pass < test_rounds(10000); pass++) {
        for (int c = 0; c < CORNERS && pass % 8 == 0; c++)
            values[c] = awkward(random, prime);
        check_pass(random, &modulus, values, g_rand_boolean(random));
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

/* The fast functions against long double, and masked memory access against a guard page. */
#include "tests/support.h"

#include <float.h>
#include <skein/lane_math.h>
#include <sys/mman.h>
#include <unistd.h>

#if LANE_BYTES == 8
typedef f64 Real;
#define VECTOR(name) vf64##name
#define LIMIT(name) DBL_##name
#else
typedef f32 Real;
#define VECTOR(name) vf32##name
#define LIMIT(name) FLT_##name
#endif

typedef VECTOR() Vector;

static const Real special[] = {
    0,          -0.0F,      INFINITY,        -INFINITY,       NAN, -1, 1, 4,
    LIMIT(MAX), LIMIT(MIN), LIMIT(TRUE_MIN), -LIMIT(TRUE_MIN)};

static void expect_close(Real got, long double exact, Real argument, double ulps)
{
    Real rounded = (Real)exact;
    long double unit = fmaxl(ldexpl(LIMIT(EPSILON), ilogbl(exact)), LIMIT(TRUE_MIN));
    bool right = isnan(rounded)                   ? isnan(got)
                 : isinf(rounded) || rounded == 0 ? got == rounded
                                                  : fabsl(got - exact) <= ulps * unit;

    if (!right)
        fail_msg("at %a: got %a, expected %a", (double)argument, (double)got, (double)rounded);
}

static void check_rsqrt(Vector x)
{
    Vector y = VECTOR(_rsqrt)(x);

    for (int lane = 0; lane < LANES; lane++) {
        expect_close(y[lane], 1 / sqrtl(x[lane]), x[lane], 2);
#if LANE_BYTES == 8
        expect_close(vf64_rsqrt_alternate(x)[lane], 1 / sqrtl(x[lane]), x[lane], 2);
#endif
    }
}

static void check_exp(Vector x)
{
    Vector y = VECTOR(_exp)(x);

    for (int lane = 0; lane < LANES; lane++)
        expect_close(y[lane], expl(x[lane]), x[lane], 2);
}

TEST(special_values_are_right_in_any_lane)
{
    for (size_t s = 0; s < G_N_ELEMENTS(special); s++) {
        for (int lane = 0; lane < LANES; lane++) {
            Vector x = VECTOR(_splat)(3);

            x[lane] = special[s];
            check_rsqrt(x);
            check_exp(x);
        }
    }
}

TEST(rsqrt_is_right_at_every_exponent)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);

    for (int exponent = LIMIT(MIN_EXP) - LIMIT(MANT_DIG); exponent < LIMIT(MAX_EXP); exponent++)
        for (int round = 0; round < test_rounds(40); round++)
            check_rsqrt(LANEWISE(Vector, (Real)ldexp(1 + g_rand_double(random), exponent)));
}

TEST(exp_is_right_from_underflow_to_overflow)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);

    for (int whole = -LIMIT(MAX_EXP); whole < LIMIT(MAX_EXP); whole++)
        for (int round = 0; round < test_rounds(20); round++)
            check_exp(LANEWISE(Vector, (Real)(whole + g_rand_double(random))));
}

TEST(masked_lanes_touch_no_memory)
{
    size_t page = sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    assert_int_equal(mprotect(pages + page, page, PROT_NONE), 0);
    for (i64 stride = sizeof(Real); stride <= 3 * (i64)sizeof(Real); stride += sizeof(Real)) {
        for (int count = 0; count <= LANES; count++) {
            char *start = pages + page - count * stride;

            VECTOR(_store)(start, stride, VECTOR(_iota)() + 1, vmask_first(count));
            Vector loaded = VECTOR(_load)(start, stride, vmask_first(count));

            for (int lane = 0; lane < LANES; lane++)
                assert_true(loaded[lane] == (lane < count ? lane + 1 : 0));
        }
    }
    munmap(pages, 2 * page);
}

int run_width_tests(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(special_values_are_right_in_any_lane),
        cmocka_unit_test(rsqrt_is_right_at_every_exponent),
        cmocka_unit_test(exp_is_right_from_underflow_to_overflow),
        cmocka_unit_test(masked_lanes_touch_no_memory),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

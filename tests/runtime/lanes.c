/* The fast functions against long double, and masked memory access against a guard page. */
#include "tests/support.h"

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
    0,          -0.0F,      INFINITY,        -INFINITY,       NAN, -1, 1, 4, 0.5F, -2.5F,
    LIMIT(MAX), LIMIT(MIN), LIMIT(TRUE_MIN), -LIMIT(TRUE_MIN)};

static void expect_close(Real got, long double exact, Real argument, double ulps)
{
    Real rounded = (Real)exact;
    long double unit = fmaxl(ldexpl(LIMIT(EPSILON), ilogbl(exact)), LIMIT(TRUE_MIN));
    bool right = isnan(rounded)                 ? isnan(got)
                 : isinf(rounded) || exact == 0 ? got == rounded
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

typedef struct {
    void (*each)(Vector x[2]);
    long double (*exact)(long double x);
    double ulps;
} Function;

#define WRAP(name)                                                                                 \
    static void each_##name(Vector x[2])                                                           \
    {                                                                                              \
        VECTOR(_##name##_each)(x, 2);                                                              \
    }

WRAP(exp)
WRAP(log)
WRAP(sin)
WRAP(cos)
WRAP(tanh)

static void each_joint_sin(Vector x[2])
{
    VECTOR(_sincos_each)(x, (Vector[2]){0}, 2);
}

static void each_joint_cos(Vector x[2])
{
    VECTOR(_sincos_each)((Vector[]){x[0], x[1]}, x, 2);
}

static void each_erfc(Vector x[2])
{
    for (int c = 0; c < 2; c++)
        x[c] = VECTOR(_erfc)(x[c]);
}

static void each_round(Vector x[2])
{
    for (int c = 0; c < 2; c++)
        x[c] = VECTOR(_round)(x[c]);
}

static const Function functions[] = {
    {each_exp, expl, 2},   {each_log, logl, 2},       {each_sin, sinl, 3},
    {each_cos, cosl, 3},   {each_joint_sin, sinl, 3}, {each_joint_cos, cosl, 3},
    {each_tanh, tanhl, 4}, {each_erfc, erfcl, 4},     {each_round, roundl, 0}};

/* With an ordinary vector beside it. */
static void check_functions(Vector x)
{
    for (const Function *f = functions; f < functions + G_N_ELEMENTS(functions); f++) {
        Vector y[] = {VECTOR(_splat)(0.75F), x};

        f->each(y);
        for (int lane = 0; lane < LANES; lane++) {
            expect_close(y[0][lane], f->exact(0.75F), 0.75F, f->ulps);
            expect_close(y[1][lane], f->exact(x[lane]), x[lane], f->ulps);
        }
    }
}

static void check_operators(Vector x, Vector y)
{
    Vector power = x, quotients[] = {x, y}, divisors[] = {y, x};

    VECTOR(_pow_each)(&power, &y, 1);
    VECTOR(_divide_each)(quotients, divisors, 0, 2);
    for (int lane = 0; lane < LANES; lane++) {
        expect_close(power[lane], powl(x[lane], y[lane]), x[lane], 2);
        expect_close(quotients[0][lane], (long double)x[lane] / y[lane], x[lane], 4);
        expect_close(quotients[1][lane], (long double)y[lane] / x[lane], x[lane], 4);
    }
}

TEST(special_values_are_right_in_any_lane)
{
    for (size_t s = 0; s < G_N_ELEMENTS(special); s++) {
        for (int lane = 0; lane < LANES; lane++) {
            Vector x = VECTOR(_splat)(3);

            x[lane] = special[s];
            check_rsqrt(x);
            check_functions(x);
            for (size_t other = 0; other < G_N_ELEMENTS(special); other++)
                check_operators(x, VECTOR(_splat)(special[other]));
        }
    }
}

TEST(functions_are_right_at_every_exponent)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);

    for (int exponent = LIMIT(MIN_EXP) - LIMIT(MANT_DIG); exponent < LIMIT(MAX_EXP); exponent++) {
        for (int round = 0; round < test_rounds(10); round++) {
            Vector x = LANEWISE(Vector, (Real)ldexp(1 + g_rand_double(random), exponent));

            check_rsqrt(x);
            check_functions(round % 2 ? -x : x);
            check_operators(x, LANEWISE(Vector, (Real)g_rand_double_range(random, -1.5, 1.5)));
        }
    }
}

TEST(functions_are_right_from_the_underflow_of_exp_to_its_overflow)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);

    for (int whole = -LIMIT(MAX_EXP); whole < LIMIT(MAX_EXP); whole++) {
        for (int round = 0; round < test_rounds(10); round++) {
            Vector x = LANEWISE(Vector, (Real)(whole + g_rand_double(random)));
            Vector near_one = LANEWISE(Vector, (Real)g_rand_double_range(random, 0.3, 3));

            check_functions(x);
            check_functions(near_one);
            check_operators(near_one, x * 40 / LIMIT(MAX_EXP));
        }
        check_functions((VECTOR(_iota)() + (Real)whole * 16) * (Real)G_PI_2);
    }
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
        cmocka_unit_test(functions_are_right_at_every_exponent),
        cmocka_unit_test(functions_are_right_from_the_underflow_of_exp_to_its_overflow),
        cmocka_unit_test(masked_lanes_touch_no_memory),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

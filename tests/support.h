/* What the C tests share. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

/* cmocka has a fail() of its own. */
#undef fail
#include <cmocka.h>

enum { TEST_SKIPPED = 77 };

#define TEST(name) static void name([[maybe_unused]] void **state)

/* $SKEIN_TEST_ROUNDS multiplies the length of the random tests. */
static inline int test_rounds(int usual)
{
    const char *factor = g_getenv("SKEIN_TEST_ROUNDS");

    return usual * (factor ? (int)g_ascii_strtoll(factor, NULL, 10) : 1);
}

static inline uint64_t random_bits(GRand *random)
{
    uint64_t high = g_rand_int(random);

    return high << 32 | g_rand_int(random);
}

/* Defined by each test that is built once per vector width. */
int run_width_tests(void);

#endif

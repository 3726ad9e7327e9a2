#include "tests/support.h"

#include <skein/loop.h>

enum { BYTES = 1024 };

static SkeinFootprint random_footprint(GRand *random)
{
    SkeinFootprint f = {.origin = g_rand_int_range(random, 400, 600),
                        .size = 1 << g_rand_int_range(random, 0, 4),
                        .dimensions = 2};

    for (int d = 0; d < 2; d++) {
        f.stride[d] = (int64_t)8 * g_rand_int_range(random, -4, 5);
        f.count[d] = g_rand_int_range(random, 0, 6);
    }
    return f;
}

/* Marks its bytes, and says whether one was marked already by another. */
static bool mark(char *owners, const SkeinFootprint *f, char owner)
{
    bool met = false;

    for (int i = 0; i < f->count[0]; i++) {
        for (int j = 0; j < f->count[1]; j++) {
            for (int b = 0; b < f->size; b++) {
                char *byte = &owners[f->origin + i * f->stride[0] + j * f->stride[1] + b];

                met |= *byte && *byte != owner;
                *byte = owner;
            }
        }
    }
    return met;
}

TEST(no_overlap_is_missed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int apart = 0, rounds = test_rounds(50000);

    for (int round = 0; round < rounds; round++) {
        SkeinFootprint a = random_footprint(random), b = random_footprint(random);
        char owners[BYTES] = {0};

        mark(owners, &a, 'a');
        if (mark(owners, &b, 'b'))
            assert_true(skein_footprints_overlap(&a, &b));
        apart += !skein_footprints_overlap(&a, &b);
    }
    assert_true(apart > rounds / 2);
}

TEST(fields_of_an_array_of_structs_are_independent)
{
    SkeinFootprint fields[] = {
        {.origin = 4096,
         .stride = {24},
         .count = {100},
         .dimensions = 1,
         .size = 8,
         .written = true},
        {.origin = 4104, .stride = {0, 24}, .count = {100, 100}, .dimensions = 2, .size = 8},
    };

    assert_true(skein_footprints_independent(fields, 2));
    fields[1].origin = 4096 + 24;
    assert_false(skein_footprints_independent(fields, 2));
    fields[0].stride[0] = 0;
    assert_false(skein_footprints_independent(fields, 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_overlap_is_missed),
        cmocka_unit_test(fields_of_an_array_of_structs_are_independent),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

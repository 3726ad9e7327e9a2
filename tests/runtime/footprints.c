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

static bool iterations_meet(SkeinFootprint a, SkeinFootprint b)
{
    SkeinFootprint x = a, y = b;

    x.count[0] = y.count[0] = 1;
    for (int i = 0; i < a.count[0]; i++) {
        for (int j = 0; j < b.count[0]; j++) {
            char owners[BYTES] = {0};

            x.origin = a.origin + i * a.stride[0];
            y.origin = b.origin + j * b.stride[0];
            mark(owners, &x, 'a');
            if (mark(owners, &y, 'b') && i != j)
                return true;
        }
    }
    return false;
}

TEST(no_crossing_of_iterations_is_missed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    int cleared = 0, rounds = test_rounds(50000);

    for (int round = 0; round < rounds; round++) {
        SkeinFootprint a = random_footprint(random), b = random_footprint(random);

        b.origin = a.origin + 4 * g_rand_int_range(random, -8, 9);
        b.stride[0] = a.stride[0];
        b.count[0] = a.count[0];
        if (iterations_meet(a, b))
            assert_true(skein_footprints_cross(&a, &b));
        cleared += skein_footprints_overlap(&a, &b) && !skein_footprints_cross(&a, &b);
    }
    assert_true(cleared > rounds / 100);
}

TEST(fields_rows_and_columns_are_apart)
{
    SkeinFootprint row = {
        .origin = 4096, .stride = {800, 8}, .count = {100, 100}, .dimensions = 2, .size = 8};
    SkeinFootprint column = row, above = row, field = row, other_field = row;

    column.stride[0] = above.stride[0] = 8;
    column.stride[1] = above.stride[1] = 800;
    above.origin -= 800;
    field.size = other_field.size = 4;
    other_field.origin += 4;
    assert_false(skein_footprints_cross(&row, &row));
    assert_false(skein_footprints_cross(&column, &above));
    assert_true(skein_footprints_cross(&row, &column));
    assert_false(skein_footprints_overlap(&field, &other_field));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_overlap_is_missed),
        cmocka_unit_test(no_crossing_of_iterations_is_missed),
        cmocka_unit_test(fields_rows_and_columns_are_apart),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "ising/count/program.h"

/* A factor's product, its preparation and its place in the cache cost this many plain products. */
enum { FACTOR_COST = 4 };

typedef struct {
    int64_t k;
    int m;
} Powers;

static guint hash_powers(const void *key)
{
    const Powers *powers = key;

    return (guint)((u64)powers->k * 0x9E3779B97F4A7C15U >> 32) + powers->m;
}

static gboolean equal_powers(const void *left, const void *right)
{
    const Powers *a = left, *b = right;

    return a->k == b->k && a->m == b->m;
}

void program_init(Program *program)
{
    *program = (Program){.recipes = g_array_new(FALSE, TRUE, sizeof(Recipe)),
                         .passes = g_array_new(FALSE, FALSE, sizeof(Pass)),
                         .blocks = g_array_new(FALSE, FALSE, sizeof(Block)),
                         .code = g_array_sized_new(FALSE, FALSE, sizeof(u32), 1),
                         .numbers = g_hash_table_new_full(hash_powers, equal_powers, g_free, NULL)};
    g_array_set_size(program->recipes, SEEDS);
}

void program_clear(Program *program)
{
    g_clear_pointer(&program->recipes, g_array_unref);
    g_clear_pointer(&program->passes, g_array_unref);
    g_clear_pointer(&program->blocks, g_array_unref);
    g_clear_pointer(&program->code, g_array_unref);
    g_clear_pointer(&program->numbers, g_hash_table_unref);
}

u32 program_product(Program *program, u32 a, u32 b)
{
    program->products += FACTOR_COST;
    return g_array_append_vals(program->recipes, &(Recipe){a, b}, 1)->len - 1;
}

u32 program_power(Program *program, int64_t k, int m)
{
    if (ABS(k) + m <= 1)
        return m ? FACTOR_Y : k == 0 ? FACTOR_ONE : k > 0 ? FACTOR_X : FACTOR_OVER_X;
    u32 number = GPOINTER_TO_UINT(g_hash_table_lookup(program->numbers, &(Powers){k, m}));

    if (number == 0) {
        Powers part = k != 0 && m != 0 ? (Powers){k, 0} : (Powers){k / 2, m / 2};
        u32 first = program_power(program, part.k, part.m);
        Powers *key = g_new(Powers, 1);

        *key = (Powers){k, m};
        number = program_product(program, first, program_power(program, k - part.k, m - part.m));
        g_hash_table_insert(program->numbers, key, GUINT_TO_POINTER(number));
    }
    return number;
}

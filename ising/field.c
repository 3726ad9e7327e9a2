#include "ising/field.h"

#include <flint/ulong_extras.h>

static u64 *powers_of_root(u64 generator, u64 order, u64 prime)
{
    u64 inverse = n_preinvert_limb(prime);
    u64 root = n_powmod2_ui_preinv(generator, (prime - 1) / order, prime, inverse);
    u64 *powers = g_new(u64, order);

    powers[0] = 1;
    for (u64 k = 1; k < order; k++)
        powers[k] = n_mulmod2_preinv(powers[k - 1], root, prime, inverse);
    return powers;
}

Field *fields_new(const Grid *grid)
{
    Field *fields = g_new(Field, grid->prime_count);
    u64 period = (u64)grid->x_order * grid->y_order;
    u64 prime = (((u64)1 << PRIME_BITS) - 2) / period * period + 1 + period;

    for (int f = 0; f < grid->prime_count; f++) {
        do
            prime -= period;
        while (!n_is_prime(prime));
        u64 generator = n_primitive_root_prime(prime);

        fields[f] = (Field){prime, powers_of_root(generator, grid->x_order, prime),
                            powers_of_root(generator, grid->y_order, prime),
                            g_new(u64, grid->x_order * grid->rows)};
    }
    return fields;
}

void fields_free(Field *fields, const Grid *grid)
{
    for (int f = 0; f < grid->prime_count; f++) {
        g_free(fields[f].x_powers);
        g_free(fields[f].y_powers);
        g_free(fields[f].values);
    }
    g_free(fields);
}

/* Builds the slots that transport/kernels/search.h looks through. */
#include "transport/input/reader.h"
#include "transport/kernels/search.h"

/* An octave has one or two slots for each of its energies. The first and last reach to 0 and to
 * infinity, so they are one slot each. */
i32 index_energies(Reader *r, const double *energies, int count)
{
    enum { MANTISSA_BITS = 52 };
    i32 first = (i32)r->octaves->len, place = 0;

    for (int o = 0; o < OCTAVES; o++) {
        double low = ldexp(1, LOWEST_OCTAVE + o);
        int inside = steps_up_to(energies, count, 2 * low) - steps_up_to(energies, count, low);
        int bits = o == 0 || o == OCTAVES - 1 || inside <= 1 ? 0 : (int)g_bit_storage(inside);

        add_entries(r->octaves, &(Octave){(i32)r->bins->len, MANTISSA_BITS - bits}, 1);
        for (int slot = 0; slot < 1 << bits; slot++) {
            while (o > 0 && place < count - 2 &&
                   energies[place + 1] <= low + ldexp(low, -bits) * slot)
                place++;
            add_entries(r->bins, &place, 1);
        }
    }
    add_entries(r->bins, (i32[]){count - 2}, 1);
    return first;
}

Grid add_grid(Reader *r, const double *energies, int count)
{
    return (Grid){add_reals(r, energies, count).first, count,
                  count <= SHORT_LIST ? NONE : index_energies(r, energies, count)};
}

Function add_function(Reader *r, const double *x, const double *y, int count, int interpolation)
{
    Grid points = add_grid(r, x, count);

    add_reals(r, y, count);
    return (Function){points, {add_entries(r->bins, (i32[]){count, interpolation}, 2), 1}};
}

i32 index_probabilities(Reader *r, const double *sums, int count, int lines)
{
    i32 first = (i32)r->bins->len, place = lines;

    if (count - lines <= SHORT_LIST)
        return NONE;
    for (int slot = 0; slot <= count; slot++) {
        while (place < count - 2 && sums[place + 1] <= (double)slot / count)
            place++;
        add_entries(r->bins, &place, 1);
    }
    return first;
}

/* Generates lattices, each from the bonds that one cell brings. */
#include "ising/instance.h"

#include <math.h>

/* From a site of the cell to a site of the cell that is this far away. */
typedef struct {
    int from, to, shift[3];
} Bond;

typedef struct {
    const char *name;
    int axes, sites, bond_count;
    Bond bonds[8];
    bool joins_halves; /* each site of the cell's first half to each of its second */
} Cell;

static const Cell cells[] = {
    {"square", 2, 1, 2, {{0, 0, {0, 1}}, {0, 0, {1, 0}}}, false},
    {"triangular", 2, 1, 3, {{0, 0, {0, 1}}, {0, 0, {1, 0}}, {0, 0, {1, 1}}}, false},
    {"kagome",
     2,
     3,
     6,
     {{0, 1, {0}}, {0, 2, {0}}, {1, 2, {0}}, {1, 0, {0, 1}}, {2, 0, {1, 0}}, {2, 1, {1, -1}}},
     false},
    {"cubic", 3, 1, 3, {{0, 0, {0, 0, 1}}, {0, 0, {0, 1, 0}}, {0, 0, {1, 0, 0}}}, false},
    {"chimera",
     2,
     8,
     8,
     {{0, 0, {1, 0}},
      {1, 1, {1, 0}},
      {2, 2, {1, 0}},
      {3, 3, {1, 0}},
      {4, 4, {0, 1}},
      {5, 5, {0, 1}},
      {6, 6, {0, 1}},
      {7, 7, {0, 1}}},
     true},
};

/* Or -1 beyond the edge. An axis of one or two cells does not wrap, which would repeat its bonds.
 */
static int shifted_cell(const IsingLattice *lattice, int cell, const int *shift)
{
    int number = 0;

    for (int a = 2, stride = 1; a >= 0; stride *= lattice->size[a--]) {
        int size = lattice->size[a], at = cell / stride % size + shift[a];

        if ((at < 0 || at == size) && (!lattice->periodic || size < 3))
            return -1;
        number += (at + size) % size * stride;
    }
    return number;
}

static GArray *list_bonds(const IsingLattice *lattice, const Cell *cell, int cell_count)
{
    GArray *terms = g_array_new(FALSE, FALSE, sizeof(IsingTerm));
    int half = cell->joins_halves ? cell->sites / 2 : 0;

    for (int c = 0, first = 0; c < cell_count; c++, first += cell->sites) {
        for (const Bond *bond = cell->bonds; bond < cell->bonds + cell->bond_count; bond++) {
            int other = shifted_cell(lattice, c, bond->shift);

            if (other >= 0)
                g_array_append_vals(
                    terms, &(IsingTerm){first + bond->from, other * cell->sites + bond->to, 1}, 1);
        }
        for (int n = 0; n < half * half; n++)
            g_array_append_vals(terms, &(IsingTerm){first + n / half, first + half + n % half, 1},
                                1);
    }
    return terms;
}

static int *permutation_new(int count, GRand *random)
{
    int *numbers = g_new0(int, count + 1);

    for (int n = 0; n < count; n++) {
        int other = g_rand_int_range(random, 0, n + 1);

        numbers[n] = numbers[other];
        numbers[other] = n;
    }
    return numbers;
}

IsingInstance *ising_instance_generate(IsingLattice lattice, GError **error)
{
    const Cell *cell = cells;
    double cell_count = 1;

    while (g_ascii_strcasecmp(cell->name, lattice.name) != 0)
        if (++cell == cells + G_N_ELEMENTS(cells))
            return refuse(error,
                          "the lattice must be square, triangular, kagome, cubic or chimera");
    for (int a = 0; a < 3; a++)
        cell_count *= lattice.size[a] = MAX(lattice.size[a], 1);
    if (cell->axes == 2 && lattice.size[2] > 1)
        return refuse(error, "a %s lattice has two sides", cell->name);
    if (cell_count * cell->sites > ISING_MAX_SPINS)
        return refuse(error, "the lattice has %.0f spins; the limit is %d",
                      cell_count * cell->sites, ISING_MAX_SPINS);
    if (!(lattice.negative >= 0 && lattice.negative <= 1 && lattice.diluted >= 0 &&
          lattice.diluted <= 1))
        return refuse(error, "a fraction of the bonds must be from 0 to 1");

    int spins = (int)cell_count * cell->sites;
    g_autoptr(GRand) random = g_rand_new_with_seed(lattice.seed);
    g_autoptr(GArray) terms = list_bonds(&lattice, cell, (int)cell_count);
    g_autofree int *ranks = permutation_new((int)terms->len, random);
    g_autofree int *sites = permutation_new(spins, random);
    double kept = round(terms->len * (1 - lattice.diluted)),
           negative = round(kept * lattice.negative);

    for (guint t = 0; t < terms->len; t++) {
        IsingTerm *term = &g_array_index(terms, IsingTerm, t);

        term->value = ranks[t] < negative ? -1 : ranks[t] < kept;
        if (lattice.shuffled)
            *term = (IsingTerm){sites[term->i], sites[term->j], term->value};
    }
    return ising_instance_new(spins, (IsingTerm *)terms->data, terms->len, 0, error);
}

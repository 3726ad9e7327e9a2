#include "ising/instance.h"

#include "ising/decimal.h"

#include <math.h>
#include <string.h>

IsingInstance *instance_empty(int spins, int decimals)
{
    IsingInstance *instance = g_new(IsingInstance, 1);

    *instance = (IsingInstance){.spins = spins,
                                .decimals = decimals,
                                .fields = g_new0(int64_t, spins),
                                .neighbours = g_new(GArray *, spins)};
    for (int site = 0; site < spins; site++)
        instance->neighbours[site] = g_array_sized_new(FALSE, FALSE, sizeof(IsingNeighbour), 4);
    return instance;
}

void ising_instance_free(IsingInstance *instance)
{
    for (int site = 0; site < instance->spins; site++)
        g_array_unref(instance->neighbours[site]);
    g_free(instance->neighbours);
    g_free(instance->fields);
    g_free(instance);
}

void instance_set(IsingInstance *instance, int i, int j, int64_t value)
{
    if (i == j) {
        instance->fields[i] = value;
    } else if (value != 0) {
        g_array_append_vals(instance->neighbours[i], &(IsingNeighbour){j, value}, 1);
        g_array_append_vals(instance->neighbours[j], &(IsingNeighbour){i, value}, 1);
    }
}

static int compare_sites(const void *left, const void *right)
{
    const IsingTerm *a = left, *b = right;

    return a->i != b->i ? a->i - b->i : a->j - b->j;
}

IsingInstance *ising_instance_new(int spins, const IsingTerm *terms, size_t count, int decimals,
                                  GError **error)
{
    if (spins < 1 || spins > ISING_MAX_SPINS || decimals < 0 || decimals > MAX_DECIMALS)
        return refuse(error, "there must be 1 to %d spins and 0 to %d decimals", ISING_MAX_SPINS,
                      MAX_DECIMALS);
    g_autoptr(IsingInstance) instance = instance_empty(spins, decimals);
    g_autofree IsingTerm *sorted = g_new(IsingTerm, count + 1);
    __int128 sum = 0;

    for (size_t n = 0; n < count; n++) {
        sorted[n] =
            (IsingTerm){MIN(terms[n].i, terms[n].j), MAX(terms[n].i, terms[n].j), terms[n].value};
        if (sorted[n].i < 0 || sorted[n].j >= spins)
            return refuse(error, "term %zu names a site outside 0 to %d", n, spins - 1);
    }
    qsort(sorted, count, sizeof *sorted, compare_sites);
    for (size_t n = 0; n < count; n++) {
        sum += sorted[n].value;
        if (n + 1 < count && compare_sites(&sorted[n], &sorted[n + 1]) == 0)
            continue;
        if (ABS(sum) > ISING_MAX_COUPLING)
            return refuse(error, "the term of sites %d and %d has more than 12 digits", sorted[n].i,
                          sorted[n].j);
        instance_set(instance, sorted[n].i, sorted[n].j, (int64_t)sum);
        sum = 0;
    }
    return g_steal_pointer(&instance);
}

char *ising_instance_text(const IsingInstance *instance)
{
    GString *text = g_string_new(NULL);

    for (int site = 0; site < instance->spins; site++) {
        /* A field of zero names a site that has no bonds. */
        if (instance->fields[site] != 0 || instance->neighbours[site]->len == 0)
            g_string_append_printf(text, "%d %d %s\n", site, site,
                                   decimal_text(instance->fields[site], instance->decimals).text);
        FOR_EACH (bond, instance, site)
            if (bond->site > site)
                g_string_append_printf(text, "%d %d %s\n", site, bond->site,
                                       decimal_text(bond->coupling, instance->decimals).text);
    }
    return g_string_free(text, FALSE);
}

bool has_fields(const IsingInstance *instance)
{
    for (int site = 0; site < instance->spins; site++)
        if (instance->fields[site] != 0)
            return true;
    return false;
}

int count_bonds(const IsingInstance *instance)
{
    guint ends = 0;

    for (int site = 0; site < instance->spins; site++)
        ends += instance->neighbours[site]->len;
    return (int)(ends / 2);
}

static double sum_of_powers(const IsingInstance *instance, int power)
{
    double sum = 0;

    for (int site = 0; site < instance->spins; site++)
        sum += pow((double)ABS(instance->fields[site]), power);
    FOR_EACH_BOND (site, bond, instance)
        sum += pow((double)ABS(bond->coupling), power);
    return sum;
}

double total_strength(const IsingInstance *instance)
{
    return sum_of_powers(instance, 1);
}

double typical_strength(const IsingInstance *instance)
{
    return fmax(sqrt(sum_of_powers(instance, 2) / instance->spins), 0.01);
}

static bool spread_sign(int8_t *signs, const IsingInstance *instance, int site, int sign)
{
    bool alternates = true;

    if (signs[site] != 0)
        return signs[site] == sign;
    signs[site] = (int8_t)sign;
    FOR_EACH (bond, instance, site)
        alternates &= spread_sign(signs, instance, bond->site, -sign);
    return alternates;
}

bool find_sublattices(int8_t *signs, const IsingInstance *instance)
{
    bool alternates = true;

    memset(signs, 0, instance->spins);
    for (int site = 0; site < instance->spins; site++)
        if (signs[site] == 0)
            alternates &= spread_sign(signs, instance, site, 1);
    return alternates;
}

int64_t ising_state_energy(const IsingInstance *instance, const int8_t *state)
{
    int64_t energy = 0;

    for (int site = 0; site < instance->spins; site++)
        energy -= instance->fields[site] * state[site];
    FOR_EACH_BOND (site, bond, instance)
        energy -= bond->coupling * state[site] * state[bond->site];
    return energy;
}

#include "ising/sweep.h"

#include "ising/resources.h"

#include <flint/ulong_extras.h>
#include <math.h>

/* a_u and b_uv before they are divided by the unit. */
static int64_t site_term(const IsingInstance *instance, int site)
{
    int64_t term = -2 * instance->fields[site];

    FOR_EACH (bond, instance, site)
        term += 2 * bond->coupling;
    return term;
}

static int64_t bond_term(const IsingNeighbour *bond)
{
    return -4 * bond->coupling;
}

static int64_t gcd(int64_t a, int64_t b)
{
    return (int64_t)n_gcd(ABS(a), ABS(b));
}

Scale scale_of(const IsingInstance *instance)
{
    int64_t first = site_term(instance, 0), base = 0, unit = 0, spacing = 0;

    for (int site = 0; site < instance->spins; site++) {
        base += instance->fields[site];
        unit = gcd(unit, 2 * instance->fields[site]);
        spacing = gcd(spacing, site_term(instance, site) - first);
    }
    FOR_EACH_BOND (site, bond, instance) {
        base -= bond->coupling;
        unit = gcd(unit, 2 * bond->coupling);
        spacing = gcd(spacing, bond_term(bond));
    }
    unit = MAX(unit, 2);
    return (Scale){base, unit, first / unit, spacing / unit};
}

enum { NO_BIT = -1, SUMMED_OUT = -2 };

typedef struct {
    Sweep *sweep;
    const IsingInstance *instance;
    int *bit_of; /* by site */
    u32 in_use;
} Builder;

static void add_site(Builder *builder, int site)
{
    int bit = __builtin_ctz(~builder->in_use);
    Step step = {.kind = STEP_ADD, .bit = 1U << bit, .others = builder->in_use};

    g_array_append_val(builder->sweep->steps, step);
    builder->bit_of[site] = bit;
    builder->in_use |= step.bit;
    builder->sweep->width = MAX(builder->sweep->width, bit + 1);
}

/* The first neighbour that is not yet in the frontier takes over the site's bit. */
static void sum_out_site(Builder *builder, int site)
{
    int64_t unit = builder->sweep->scale.unit;
    int *bit_of = builder->bit_of;

    if (bit_of[site] == NO_BIT)
        add_site(builder, site);
    Step step = {.kind = STEP_REMOVE,
                 .site = site,
                 .bit = 1U << bit_of[site],
                 .own = site_term(builder->instance, site) / unit};

    FOR_EACH (bond, builder->instance, site) {
        if (bit_of[bond->site] == SUMMED_OUT)
            continue;
        if (bit_of[bond->site] == NO_BIT && step.kind == STEP_REMOVE) {
            step.kind = STEP_REPLACE;
            bit_of[bond->site] = bit_of[site];
        } else if (bit_of[bond->site] == NO_BIT) {
            add_site(builder, bond->site);
        }
        step.with[bit_of[bond->site]] = bond_term(bond) / unit;
        step.controls |= (1U << bit_of[bond->site]) & ~step.bit;
    }
    step.others = builder->in_use & ~step.bit;
    if (step.kind == STEP_REMOVE)
        builder->in_use = step.others;
    bit_of[site] = SUMMED_OUT;
    g_array_append_val(builder->sweep->steps, step);
}

bool sweep_init(Sweep *sweep, const IsingInstance *instance, double uses, double element_bytes,
                GError **error)
{
    g_autofree int *bit_of = g_new(int, instance->spins);
    Builder builder = {sweep, instance, bit_of, 0};
    g_auto(Order) order = {0};

    order_init(&order, instance, uses);
    *sweep = (Sweep){.steps = g_array_new(FALSE, FALSE, sizeof(Step)), .cost = order.cost};

    double bytes = ldexp(element_bytes, order.width);

    if (order.width > SWEEP_MAX_WIDTH || bytes > usable_memory())
        return fail(error,
                    "the instance is too wide: the best order found has a frontier of at least %d "
                    "spins (the limit is %d), which needs %.3g GB of memory (%.3g GB are usable)",
                    order.width, SWEEP_MAX_WIDTH, bytes / GIGABYTE, usable_memory() / GIGABYTE);
    sweep->scale = scale_of(instance);
    for (int site = 0; site < instance->spins; site++)
        bit_of[site] = NO_BIT;
    for (int n = 0; n < instance->spins; n++)
        sum_out_site(&builder, order.sites[n]);
    return true;
}

void sweep_clear(Sweep *sweep)
{
    g_clear_pointer(&sweep->steps, g_array_unref);
}

int64_t step_exponent(const Step *step, u32 index)
{
    int64_t exponent = step->own;

    for (u32 bits = index & (step->controls | step->bit); bits; bits &= bits - 1)
        exponent += step->with[__builtin_ctz(bits)];
    return exponent;
}

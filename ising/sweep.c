#include "ising/sweep.h"

#include <flint/ulong_extras.h>

/* a_u and b_uv before they are divided by the unit. */
static int64_t site_term(const Instance *instance, int site)
{
    int64_t term = -2 * instance->fields[site];

    FOR_EACH (bond, instance, site)
        term += 2 * bond->coupling;
    return term;
}

static int64_t bond_term(const Neighbour *bond)
{
    return -4 * bond->coupling;
}

static int64_t gcd(int64_t a, int64_t b)
{
    return (int64_t)n_gcd(ABS(a), ABS(b));
}

static void find_energy_scale(Sweep *sweep, const Instance *instance)
{
    int64_t first = site_term(instance, 0), spacing = 0;

    for (int site = 0; site < instance->spins; site++) {
        sweep->base += instance->fields[site];
        spacing = gcd(spacing, site_term(instance, site) - first);
        FOR_EACH (bond, instance, site) {
            sweep->base -= bond->site > site ? bond->coupling : 0;
            spacing = gcd(spacing, bond_term(bond));
        }
    }
    sweep->unit = MAX(gcd(spacing, first), 1);
    sweep->offset = first / sweep->unit;
    sweep->stride = spacing / sweep->unit;
}

enum { NO_BIT = -1, SUMMED_OUT = -2 };

typedef struct {
    Sweep *sweep;
    const Instance *instance;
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
    int64_t unit = builder->sweep->unit;
    int *bit_of = builder->bit_of;

    if (bit_of[site] == NO_BIT)
        add_site(builder, site);
    Step step = {.kind = STEP_REMOVE,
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

void sweep_init(Sweep *sweep, const Instance *instance, const Order *order)
{
    g_autofree int *bit_of = g_new(int, instance->spins);
    Builder builder = {sweep, instance, bit_of, 0};

    *sweep = (Sweep){.steps = g_array_new(FALSE, FALSE, sizeof(Step))};
    find_energy_scale(sweep, instance);
    for (int site = 0; site < instance->spins; site++)
        bit_of[site] = NO_BIT;
    for (int n = 0; n < instance->spins; n++)
        sum_out_site(&builder, order->sites[n]);
}

void sweep_clear(Sweep *sweep)
{
    g_array_unref(sweep->steps);
}

int64_t step_exponent(const Step *step, u32 index)
{
    int64_t exponent = step->own;

    for (u32 bits = index & (step->controls | step->bit); bits; bits &= bits - 1)
        exponent += step->with[__builtin_ctz(bits)];
    return exponent;
}

typedef struct {
    int64_t low, high;
} Bounds;

static Bounds either(Bounds down, Bounds up, int64_t exponent)
{
    return (Bounds){MIN(down.low, up.low + exponent), MAX(down.high, up.high + exponent)};
}

void sweep_bounds(int64_t *low, int64_t *high, const Sweep *sweep)
{
    g_autofree Bounds *state = g_new0(Bounds, (size_t)1 << sweep->width);

    for (guint s = 0; s < sweep->steps->len; s++) {
        const Step *step = &g_array_index(sweep->steps, Step, s);

        FOR_SUBSETS (index, step->others) {
            Bounds down = state[index], up = state[index | step->bit];

            if (step->kind == STEP_ADD) {
                state[index | step->bit] = down;
                continue;
            }
            state[index] = either(down, up, step_exponent(step, index));
            state[index | step->bit] = either(down, up, step_exponent(step, index | step->bit));
        }
    }
    *low = state[0].low;
    *high = state[0].high;
}

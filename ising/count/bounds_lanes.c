/* A sweep over the logarithms of positive numbers, with one plane in each lane. */
#define LANE_BYTES 4
#include "ising/count/lane_kernel.h"

#include <float.h>
#include <skein/lanes.h>

/* The most that add_logarithms falls short by, apart from rounding. */
constexpr double SHORTFALL = 0.002;

static vf32 larger(vf32 a, vf32 b)
{
    return vf32_select(vf32_lt(b, a), a, b);
}

/* About log2(2^a + 2^b), from log2(1 + 2^-d) = (1 - d / 16)^8. */
static vf32 add_logarithms(vf32 a, vf32 b)
{
    vf32 gap = (vf32)((vu32)(a - b) & 0x7FFFFFFF);
    vf32 near = larger(1 - gap * (1.0F / 16), (vf32){0});

    near *= near;
    near *= near;
    return larger(a, b) + near * near;
}

static void run_step(vf32 *state, const Step *step, vf32 per_k, vf32 per_up)
{
    u32 others = step->others & ~step->controls, bit = step->bit;
    StepKind kind = step->kind;

    FOR_SUBSETS (control, step->controls) {
        vf32 low = per_up + per_k * (float)step_exponent(step, control);
        vf32 high = per_up + per_k * (float)step_exponent(step, control | bit);

        FOR_SUBSETS (other, others) {
            vf32 *at = state + (control | other), down = at[0], up = at[bit];

            if (kind != STEP_REMOVE)
                at[bit] = kind == STEP_ADD ? down : add_logarithms(down, up + high);
            if (kind != STEP_ADD)
                at[0] = add_logarithms(down, up + low);
        }
    }
}

static void run_planes(Plane *planes, u32 count, const Sweep *sweep, void *array)
{
    vf32 per_k = LANEWISE(vf32, (float)planes[lane % count].per_k);
    vf32 per_up = LANEWISE(vf32, (float)planes[lane % count].per_up), *state = array;
    double sites = 0, reach = 0;

    state[0] = (vf32){0};
    for (guint s = 0; s < sweep->steps->len; s++) {
        const Step *step = STEP(sweep, s);

        run_step(state, step, per_k, per_up);
        sites += step->kind != STEP_ADD;
        reach += (double)ABS(step->own);
        for (int bit = 0; bit < sweep->width; bit++)
            reach += (double)ABS(step->with[bit]);
    }
    for (u32 n = 0; n < count; n++) {
        Plane *plane = &planes[n];

        plane->per_k = per_k[n];
        plane->per_up = per_up[n];
        /* Each site rounds a number of at most this size twice, and its own terms a few times. */
        double largest = fabs(plane->per_k) * reach + (fabs(plane->per_up) + 1) * sites;

        plane->height = state[0][n] + sites * SHORTFALL + (sites + 8) * largest * FLT_EPSILON;
    }
}

const BoundKernel SKEIN_WIDTH_NAME(bound_kernel) = {LANES, run_planes};

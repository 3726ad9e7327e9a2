#include "ising/count/lane_kernel.h"
#include "ising/kernels/evaluate.h"

static void run_points(u64 *values, const u64 *coordinates, u64 prime, const Program *program,
                       void *workspace)
{
    Residue *state = workspace;
    Workspace work = {state, (Factor *)(state + program->addresses), 1};
    Modulus modulus = modulus_make(prime);
    const Pass *passes = (const void *)program->passes->data;

    begin_points(work, &modulus, coordinates, (const void *)program->recipes->data,
                 program->recipes->len);
    for (guint b = 0; b < program->blocks->len; b++) {
        Block block = g_array_index(program->blocks, Block, b);

        FOR_SUBSETS (index, block.fixed)
            for (u32 p = 0; p < block.passes; p++)
                run_pass(work, &modulus, passes[p], (const void *)program->code->data, block.fixed,
                         index);
        passes += block.passes;
    }
    for (int lane = 0; lane < POINTS; lane++)
        values[lane] = residue_lane(&modulus, state[0], lane);
}

static_assert(POINTS <= MOST_POINTS, "callers have room for this many");

const PointKernel SKEIN_WIDTH_NAME(point_kernel) = {POINTS, sizeof(Residue), sizeof(Factor),
                                                    run_points};

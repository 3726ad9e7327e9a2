#include "ising/evaluate_lanes.h"

#include "ising/kernels/evaluate.h"

static void run(Field *field, void *workspace, const Program *program, Job job, u32 first)
{
    Residue *state = workspace;
    Workspace work = {state, (Factor *)(state + ((size_t)1 << program->width)), 1};
    Tables tables = {(const void *)program->passes->data, (const void *)program->choices->data,
                     (const void *)program->exponents->data, field->x_powers, field->y_powers};

    evaluate_points(field->values, work, job, tables, first);
}

_Static_assert(sizeof(Factor) == 2 * sizeof(Residue), "LaneKernel promises this");

const LaneKernel SKEIN_WIDTH_NAME(lane_kernel) = {POINTS, sizeof(Residue), run};

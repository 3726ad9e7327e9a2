#include "ising/evaluate_lanes.h"

#include "ising/kernels/evaluate.h"

static void run(Field *field, void *workspace, const Program *program, Job job, u32 first)
{
    Residue *state = workspace;
    Workspace work = {state, (Factor *)(state + ((size_t)1 << program->width)), 1};
    Tables tables = {(const void *)program->exponents->data, field->x_powers, field->y_powers};
    Modulus modulus = modulus_make(job.prime);

    begin_points(work, &modulus, job, tables, first);
    for (u32 p = 0; p < job.pass_count; p++)
        run_pass(work, &modulus, g_array_index(program->passes, Pass, p),
                 (const void *)program->choices->data);
    finish_points(field->values, work, &modulus, job, first);
}

_Static_assert(sizeof(Factor) == 2 * sizeof(Residue), "LaneKernel promises this");

const LaneKernel SKEIN_WIDTH_NAME(lane_kernel) = {POINTS, sizeof(Residue), run};

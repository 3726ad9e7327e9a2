/* Compiles a sweep into the passes of ising/kernels/program.h. */
#ifndef ISING_PROGRAM_H
#define ISING_PROGRAM_H

#include "ising/grid.h"

typedef struct {
    GArray *passes;    /* of Pass */
    GArray *choices;   /* of u32: indices into exponents */
    GArray *exponents; /* of u32: the distinct powers of x, modulo its order */
    int width;
} Program;

void program_init(Program *program, const Sweep *sweep, u32 x_order);
void program_clear(Program *program);

/* Without its prime. */
Job program_job(const Program *program, const Grid *grid);

/* About how many choices program_init would list. */
double program_choice_count(const Sweep *sweep);

#endif

/* The evaluation kernel as compiled for one vector width. */
#ifndef ISING_EVALUATE_LANES_H
#define ISING_EVALUATE_LANES_H

#include "ising/field.h"
#include "ising/program.h"

#include <skein/skein.h>

typedef struct {
    u32 points;           /* that one call evaluates */
    size_t residue_bytes; /* a factor takes twice this */
    /* `workspace` holds 2^width residues and then the program's factors. */
    void (*run)(Field *field, void *workspace, const Program *program, Job job, u32 first);
} LaneKernel;

extern const LaneKernel SKEIN_ALL_WIDTHS(lane_kernel);

#endif

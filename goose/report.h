/* What -v says about a loop. */
#ifndef GOOSE_REPORT_H
#define GOOSE_REPORT_H

#include "goose/emit/emit.h"

/* To stderr. Level 1 gives the loop's shape, and level 2 the guide's role for each variable. */
void report_kernel(const Kernel *kernel, const Pairs *pairs, const KernelText *text, int level);

#endif

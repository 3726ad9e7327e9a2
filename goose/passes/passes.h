/* The passes between lowering and emission, in the order that they run. */
#ifndef GOOSE_PASSES_H
#define GOOSE_PASSES_H

#include "goose/ir/kernel.h"

/* Makes each shared place that outlives the loop a sum or a last value. Any other flow of a value
 * from one iteration to the next is refused. */
bool kernel_find_results(Kernel *kernel, GError **error);

/* Refuses a loop whose accesses to one array plainly meet. Whether different pointers lead to the
 * same memory is checked when the loop runs. */
bool kernel_check_dependences(const Kernel *kernel, GError **error);

/* The phis of the kernel's inner loop, if it has one alone at the top and they are all independent
 * sums, so that its trips can be shared out. Otherwise empty. */
GPtrArray *kernel_sliceable_sums(const Kernel *kernel);

#endif

/* From a marked for statement to a Kernel. */
#ifndef GOOSE_FRONT_LOWER_H
#define GOOSE_FRONT_LOWER_H

#include "goose/front/pragma.h"
#include "goose/front/unit.h"

/* Fills a new kernel, or refuses the loop. The kernel must not outlive the unit. */
bool lower_marked_loop(Kernel *kernel, const Unit *unit, CXCursor loop, CXCursor function,
                       Precision precision, GError **error);

#endif

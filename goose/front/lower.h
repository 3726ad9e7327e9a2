/* From a marked for statement to a Kernel. */
#ifndef GOOSE_FRONT_LOWER_H
#define GOOSE_FRONT_LOWER_H

#include "goose/front/pragma.h"
#include "goose/front/unit.h"

typedef struct {
    CXCursor loop, function;
    const Pragma *pragma;
    bool for_opencl;
} MarkedLoop;

/* Fills a new kernel, or refuses the loop. The kernel must not outlive the unit. */
bool lower_marked_loop(Kernel *kernel, const Unit *unit, const MarkedLoop *marked, GError **error);

/* A hash of what the loop means: its code, that of the functions it calls, and the types and
 * constants that they name. Comments, layout and line numbers do not count. */
char *marked_loop_fingerprint(const Unit *unit, const MarkedLoop *marked);

/* The expression before the first semicolon, if it does more than set the counter. The kernel then
 * expects it to have been run. Otherwise a null cursor. */
CXCursor marked_loop_prelude(const Unit *unit, CXCursor loop);

#endif

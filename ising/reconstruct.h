/* From values at the points to exact counts: interpolation in each field, then the Chinese
 * remainder theorem across them. */
#ifndef ISING_RECONSTRUCT_H
#define ISING_RECONSTRUCT_H

#include "ising/field.h"
#include "ising/table.h"

#include <skein/skein.h>

/* Appends the rows to an empty table, and overwrites the fields' values. */
void reconstruct(Table *table, Field *fields, const Grid *grid, const Sweep *sweep,
                 const SkeinDevice *device);

#endif

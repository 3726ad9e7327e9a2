/* The exact density of states of an instance. */
#ifndef ISING_DOS_H
#define ISING_DOS_H

#include "ising/table.h"

#include <skein/skein.h>

typedef enum { METHOD_FASTEST, METHOD_POINTS, METHOD_ENUMERATION } Method;

/* Fills an empty table and checks it. A job that cannot fit in memory is refused before it starts.
 * The device is left as it was used. */
bool dos_compute(Table *table, const Instance *instance, Method method, SkeinDevice *device,
                 GError **error);

#endif

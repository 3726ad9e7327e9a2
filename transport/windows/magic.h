/* The MAGIC method of Davis and Turner (2011): windows in proportion to the flux so far. */
#ifndef TRANSPORT_WINDOWS_MAGIC_H
#define TRANSPORT_WINDOWS_MAGIC_H

#include "transport/run/results.h"

/* Runs the generators that are due after this active batch, and says if there were any. */
bool magic_update(const Problem *problem, const Results *results);

#endif

/* The results in OpenMC's statepoint format, version 18. */
#ifndef TRANSPORT_OUTPUT_STATEPOINT_H
#define TRANSPORT_OUTPUT_STATEPOINT_H

#include "transport/run/results.h"

/* statepoint.N.h5, for the run's last batch. */
char *statepoint_name(const Settings *settings);

bool statepoint_write(const char *path, const Problem *problem, const Results *results,
                      double setup_seconds, GError **error);

#endif

/* --auto-windows: pilot runs reach ever further, each with the windows that the last one suggests.
 */
#ifndef TRANSPORT_WINDOWS_AUTOMATIC_H
#define TRANSPORT_WINDOWS_AUTOMATIC_H

#include "transport/windows/pilot.h"

/* Fills the problem's windows for batches like this one, and returns the number of pilot runs. */
int choose_windows(const Problem *problem, Batch batch, const Site *starts,
                   const SkeinDevice *device);

#endif

/* From the fission sites of one batch to the source of the next. */
#ifndef TRANSPORT_RUN_BANK_H
#define TRANSPORT_RUN_BANK_H

#include "transport/run/sink.h"

/* Fills starts[0..batch->histories) from the sinks' sites and empties those. The choice depends on
 * no thread or schedule. Returns how many sites there were; with none, `starts` is left alone. */
u64 bank_resample(Site *starts, const GPtrArray *sinks, const Batch *batch);

#endif

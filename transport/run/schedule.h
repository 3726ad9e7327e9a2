/* The two orders in which a CPU thread can run the same events. Each returns when the batch has no
 * history left to claim and the thread's own have ended. */
#ifndef TRANSPORT_RUN_SCHEDULE_H
#define TRANSPORT_RUN_SCHEDULE_H

#include "transport/run/sink.h"

typedef enum { SCHEDULE_EVENT, SCHEDULE_HISTORY } Schedule;

/* Many particles at once, each waiting in the queue of its next event; the longest queue runs. */
void schedule_events(Sink *sink);
/* One particle at a time, to its end. */
void schedule_histories(Sink *sink);

/* Follows a particle that another schedule started, but not its secondaries. */
void schedule_finish(Sink *sink, Particle *p, Event next);

#endif

/* The processors and memory that a job may use. */
#ifndef ISING_RESOURCES_H
#define ISING_RESOURCES_H

#include <glib.h>
#include <skein/skein.h>

#define GIGABYTE 1e9

/* The device, or for NULL every core of the CPU. */
SkeinDevice device_or_cpu(const SkeinDevice *device);

/* In bytes. */
double usable_memory(void);

/* One for each worker, or NULL if there is no room. */
GPtrArray *buffers_new(int count, size_t bytes);

/* Tells the calling thread how many jobs share the machine, its own included. */
void share_machine(int jobs);
bool has_machine_alone(void);

#endif

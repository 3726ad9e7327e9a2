/* libskein: devices, vector widths, buffers and the launch of work on CPU threads. */
#ifndef SKEIN_H
#define SKEIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* In ascending order: a processor that runs one width runs all before it. */
typedef enum {
    SKEIN_PORTABLE,
    SKEIN_AVX2,
    SKEIN_AVX512,
    SKEIN_AVX512_IFMA,
    SKEIN_WIDTH_COUNT
} SkeinWidth;

/* For a source that is compiled once per width: the name of this copy of a function, the
 * declarations of all copies, and their table, indexed by SkeinWidth. */
#define SKEIN_PASTE(a, b) a##_##b
#define SKEIN_JOIN(a, b) SKEIN_PASTE(a, b)
#define SKEIN_WIDTH_NAME(f) SKEIN_JOIN(f, SKEIN_WIDTH)
#ifdef __x86_64__
#define SKEIN_ALL_WIDTHS(f) f##_portable, f##_avx2, f##_avx512, f##_avx512ifma
#else
#define SKEIN_ALL_WIDTHS(f) f##_portable
#endif

/* The widest code that this processor and its operating system can run. */
SkeinWidth skein_width_best(void);
const char *skein_width_name(SkeinWidth width);

typedef struct {
    SkeinWidth width;
    int threads;
} SkeinDevice;

typedef enum {
    SKEIN_OK,
    SKEIN_UNKNOWN_NAME, /* no such device or width exists: bad usage */
    SKEIN_UNAVAILABLE,  /* it exists, but not here */
} SkeinStatus;

typedef struct {
    char text[200];
} SkeinMessage;

/* Opens "cpu" or "auto"; NULL means $SKEIN_DEVICE, or "auto" without it. $SKEIN_VECTOR forces a
 * width and $OMP_NUM_THREADS sets the threads. On failure, `why` holds the reason. */
SkeinStatus skein_device_open(SkeinDevice *device, const char *name, SkeinMessage *why);

/* Bytes of memory that the device has in all. */
double skein_device_memory(const SkeinDevice *device);

/* Zeroed memory that shares no cache line with anything else, or NULL. */
void *skein_buffer_new(size_t bytes);
void skein_buffer_free(void *buffer);

/* Calls task once for each item in [0, items), in no fixed order, and waits for all of them.
 * `worker` is below device->threads, and no two running tasks have the same one. */
typedef void SkeinTask(void *context, int64_t item, int worker);
void skein_launch(const SkeinDevice *device, SkeinTask *task, void *context, int64_t items);

#endif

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

typedef struct SkeinGpu SkeinGpu;

/* The CPU, which every job needs for some part, and a GPU if one does the main work. */
typedef struct {
    SkeinWidth width;
    int threads;
    SkeinGpu *gpu;
    bool may_take_gpu; /* it was opened as "auto", and has not looked for one yet */
} SkeinDevice;

typedef enum {
    SKEIN_OK,
    SKEIN_UNKNOWN_NAME, /* no such device or width exists: bad usage */
    SKEIN_UNAVAILABLE,  /* it exists, but not here */
} SkeinStatus;

typedef struct {
    char text[2000];
} SkeinMessage;

/* Opens "cpu", "cuda[:N]", "opencl[:N]" or "auto"; NULL means $SKEIN_DEVICE, or `otherwise` without
 * it. $SKEIN_VECTOR forces a width and $OMP_NUM_THREADS sets the threads. On failure, `why` holds
 * the reason. */
SkeinStatus skein_device_open(SkeinDevice *device, const char *name, const char *otherwise,
                              SkeinMessage *why);

/* For "auto": takes a real GPU, if one can be opened and a job that would take one CPU thread this
 * long repays starting it. */
void skein_device_consider_gpu(SkeinDevice *device, double thread_seconds);

/* Such as "cpu (avx2, threads: 8)" or "cuda:0 (NVIDIA H100)". */
SkeinMessage skein_device_describe(const SkeinDevice *device);

/* Prints a line on stdout for each device, or for why a kind has none. */
void skein_devices_print(void);

/* Bytes of memory that the host has in all. */
double skein_host_memory(void);

/* Zeroed memory that shares no cache line with anything else, or NULL. */
void *skein_buffer_new(size_t bytes);
void skein_buffer_free(void *buffer);

/* Calls task once for each item in [0, items), in no fixed order, and waits for all of them.
 * `worker` is below device->threads, and no two running tasks have the same one. */
typedef void SkeinTask(void *context, int64_t item, int worker);
void skein_launch(const SkeinDevice *device, SkeinTask *task, void *context, int64_t items);

#endif

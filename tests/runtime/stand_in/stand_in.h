/* Test-only stand-ins for libcuda and libnvrtc, which run kernels on the host. They hold callers to
 * the rules of the real ones, and say nothing about speed. */
#ifndef TESTS_STAND_IN_H
#define TESTS_STAND_IN_H

#include "runtime/gpu/cuda_api.h"

#include <glib.h>

#define PROTOTYPE(name, ...) unsigned name(__VA_ARGS__);
CUDA_FUNCTIONS(PROTOTYPE)
NVRTC_FUNCTIONS(PROTOTYPE)

/* A "cubin" is this, then a shared library. */
typedef struct {
    char magic[8];
    size_t size;
} ImageHeader;

#define IMAGE_MAGIC "standin"

#endif

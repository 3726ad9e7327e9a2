/* Compiles only if runtime/gpu/cuda_api.h agrees with NVIDIA's own headers. */
#include "runtime/gpu/cuda_api.h"

#if __has_include(<cuda.h>) && __has_include(<nvrtc.h>)
#include <cuda.h>
#include <nvrtc.h>

#define SAME_TYPE(name, ...)                                                                       \
    static_assert(__builtin_types_compatible_p(typeof(name), unsigned(__VA_ARGS__)), #name);
#define SAME_VALUE(name, value) static_assert((int)name == (value), #name);

CUDA_FUNCTIONS(SAME_TYPE)
NVRTC_FUNCTIONS(SAME_TYPE)
CUDA_CONSTANTS(SAME_VALUE)
#endif

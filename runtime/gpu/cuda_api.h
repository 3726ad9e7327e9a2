/* The part of NVIDIA's driver API and of NVRTC that Skein calls, so that building needs no toolkit.
 * A test compares all of it with cuda.h and nvrtc.h. Every function returns 0 for success. */
#ifndef RUNTIME_GPU_CUDA_API_H
#define RUNTIME_GPU_CUDA_API_H

#include <stddef.h>

struct CUctx_st;
struct CUfunc_st;
struct CUmod_st;
struct CUstream_st;
struct _nvrtcProgram; /* NOLINT(bugprone-reserved-identifier): NVIDIA's name */

typedef unsigned long long CudaAddress;
typedef struct CUctx_st *CudaContext;
typedef struct CUfunc_st *CudaFunction;
typedef struct CUmod_st *CudaModule;
typedef struct _nvrtcProgram *NvrtcProgram;

#define CUDA_CONSTANTS(X)                                                                          \
    X(CUDA_ERROR_OUT_OF_MEMORY, 2)                                                                 \
    X(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16)                                                \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)                                            \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)

#define CUDA_FUNCTIONS(X)                                                                          \
    X(cuInit, unsigned)                                                                            \
    X(cuGetErrorString, unsigned, const char **)                                                   \
    X(cuDriverGetVersion, int *)                                                                   \
    X(cuDeviceGetCount, int *)                                                                     \
    X(cuDeviceGet, int *, int)                                                                     \
    X(cuDeviceGetName, char *, int, int)                                                           \
    X(cuDeviceGetAttribute, int *, unsigned, int)                                                  \
    X(cuDeviceTotalMem_v2, size_t *, int)                                                          \
    X(cuDevicePrimaryCtxRetain, CudaContext *, int)                                                \
    X(cuCtxPushCurrent_v2, CudaContext)                                                            \
    X(cuCtxPopCurrent_v2, CudaContext *)                                                           \
    X(cuMemGetInfo_v2, size_t *, size_t *)                                                         \
    X(cuMemAlloc_v2, CudaAddress *, size_t)                                                        \
    X(cuMemFree_v2, CudaAddress)                                                                   \
    X(cuMemcpyHtoD_v2, CudaAddress, const void *, size_t)                                          \
    X(cuMemcpyDtoH_v2, void *, CudaAddress, size_t)                                                \
    X(cuMemsetD8_v2, CudaAddress, unsigned char, size_t)                                           \
    X(cuModuleLoadData, CudaModule *, const void *)                                                \
    X(cuModuleGetFunction, CudaFunction *, CudaModule, const char *)                               \
    X(cuLaunchKernel, CudaFunction, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,    \
      unsigned, struct CUstream_st *, void **, void **)

#define NVRTC_FUNCTIONS(X)                                                                         \
    X(nvrtcVersion, int *, int *)                                                                  \
    X(nvrtcGetNumSupportedArchs, int *)                                                            \
    X(nvrtcGetSupportedArchs, int *)                                                               \
    X(nvrtcCreateProgram, NvrtcProgram *, const char *, const char *, int, const char *const *,    \
      const char *const *)                                                                         \
    X(nvrtcCompileProgram, NvrtcProgram, int, const char *const *)                                 \
    X(nvrtcGetProgramLogSize, NvrtcProgram, size_t *)                                              \
    X(nvrtcGetProgramLog, NvrtcProgram, char *)                                                    \
    X(nvrtcGetCUBINSize, NvrtcProgram, size_t *)                                                   \
    X(nvrtcGetCUBIN, NvrtcProgram, char *)                                                         \
    X(nvrtcGetPTXSize, NvrtcProgram, size_t *)                                                     \
    X(nvrtcGetPTX, NvrtcProgram, char *)                                                           \
    X(nvrtcDestroyProgram, NvrtcProgram *)

#define CUDA_CONSTANT(name, value) SKEIN_##name = (value),
enum { CUDA_CONSTANTS(CUDA_CONSTANT) };

#endif

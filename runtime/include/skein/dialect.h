/* The kernel dialect: the few words that let one header be C on the host, CUDA C++ under NVRTC and
 * OpenCL C. docs/architecture.md lists what such a header may not use.
 *
 *   FN, KERNEL          a device function; an entry point
 *   LARGE_FN            one that only OpenCL inlines, to keep code and compiling short
 *   GLOBAL, LOCAL       a pointer to device memory; to a work group's memory
 *   GROUP_SHARED        declares a work group's array inside a kernel
 *   UNROLL              before a short loop of constant length
 *   fetch_ahead         tells the host that an address will soon be read
 *
 * Host schedulers call the FN functions from loops of their own, so the words about work items
 * and groups exist on GPUs only. */
#ifndef SKEIN_DIALECT_H
#define SKEIN_DIALECT_H

/* Work items in a group, in every launch. */
#define GROUP_SIZE 128

#if defined(__OPENCL_VERSION__)

#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#if !SKEIN_FUSES
#pragma OPENCL FP_CONTRACT OFF
#endif
#define SKEIN_GPU 1
typedef int i32;
typedef uint u32;
typedef long i64;
typedef ulong u64;
#define FN static inline
#define LARGE_FN FN
#define KERNEL __kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void
#define GLOBAL __global
#define LOCAL __local
#define GROUP_SHARED __local
#define UNROLL _Pragma("unroll")
#define work_item() ((u32)get_global_id(0))
#define item_in_group() ((u32)get_local_id(0))
#define group_index() ((u32)get_group_id(0))
#define group_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define mul_high_u64(a, b) mul_hi((u64)(a), (u64)(b))
#define atomic_add_u32(counter, amount) atomic_add(counter, amount)
#define atomic_add_u64(counter, amount) atom_add(counter, amount)
#define nearbyint rint
#define fetch_ahead(address) ((void)0)

#define DEFINE_ATOMIC_ADD(NAME, T, BITS, ADD, EXCHANGE)                                            \
    FN void NAME(GLOBAL T *sum, T amount)                                                          \
    {                                                                                              \
        BITS expected, found = ADD((GLOBAL BITS *)sum, 0);                                         \
        do {                                                                                       \
            expected = found;                                                                      \
            found = EXCHANGE((GLOBAL BITS *)sum, expected, as_##BITS(as_##T(expected) + amount));  \
        } while (found != expected);                                                               \
    }

DEFINE_ATOMIC_ADD(atomic_add_f32, float, uint, atomic_add, atomic_cmpxchg)
DEFINE_ATOMIC_ADD(atomic_add_f64, double, ulong, atom_add, atom_cmpxchg)

#elif defined(__CUDACC_RTC__)

#define SKEIN_GPU 1
typedef int i32;
typedef unsigned u32;
typedef long long i64;
typedef unsigned long long u64;
#define FN static __device__ inline
#define LARGE_FN static __device__ __attribute__((noinline))
#define KERNEL extern "C" __global__ __launch_bounds__(GROUP_SIZE) void
#define GLOBAL
#define LOCAL
#define GROUP_SHARED __shared__
#define UNROLL _Pragma("unroll")
#define work_item() (blockIdx.x * blockDim.x + threadIdx.x)
#define item_in_group() (threadIdx.x)
#define group_index() (blockIdx.x)
#define group_barrier() __syncthreads()
#define mul_high_u64(a, b) __umul64hi(a, b)
#define atomic_add_u32(counter, amount) atomicAdd(counter, amount)
#define atomic_add_u64(counter, amount) atomicAdd(counter, amount)
#define atomic_add_f32(sum, amount) atomicAdd(sum, amount)
#define atomic_add_f64(sum, amount) atomicAdd(sum, amount)
#define fetch_ahead(address) ((void)0)
#ifndef NAN
#define NAN __int_as_float(0x7FC00000)
#define INFINITY __int_as_float(0x7F800000)
#endif

#else

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
typedef int32_t i32;
typedef uint32_t u32;
typedef int64_t i64;
typedef uint64_t u64;
#define FN static inline __attribute__((always_inline, unused))
#define LARGE_FN static __attribute__((noinline, unused))
#define GLOBAL
#define LOCAL
#define UNROLL _Pragma("GCC unroll 32")
#define fetch_ahead(address) __builtin_prefetch(address)
#define mul_high_u64(a, b) ((u64)((unsigned __int128)(a) * (b) >> 64))

#endif

typedef float f32;
typedef double f64;

#endif

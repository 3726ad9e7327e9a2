/* GPUs, through CUDA or OpenCL. Their libraries are loaded when first asked for.
 *
 * The first failure is remembered and makes every later call do nothing, so a caller asks
 * skein_gpu_failure only before it relies on a result. One thread at a time may use a GPU. */
#ifndef SKEIN_GPU_H
#define SKEIN_GPU_H

#include <skein/skein.h>

typedef enum { SKEIN_CUDA, SKEIN_OPENCL, SKEIN_API_COUNT } SkeinApi;

typedef struct {
    SkeinApi api;
    int index;
    char label[200];  /* such as "cuda:0 (NVIDIA H100)" */
    char driver[200]; /* versions, for the kernel cache */
    bool is_real;     /* not a CPU or a simulator behind OpenCL */
    bool has_double;
    int compute_units;
    double memory;         /* bytes that a job may use: a share of all, or $SKEIN_GPU_MEMORY */
    double largest_buffer; /* bytes */
} SkeinGpuInfo;

/* Fills up to `room` entries, real GPUs first, and returns how many. With none, says why. */
int skein_gpu_list(SkeinGpuInfo *infos, int room, SkeinApi api, SkeinMessage *why);

/* NULL on failure. A GPU stays open until the process ends. */
SkeinGpu *skein_gpu_open(SkeinApi api, int index, SkeinMessage *why);
const SkeinGpuInfo *skein_gpu_info(const SkeinGpu *gpu);

/* NULL while all is well. */
const char *skein_gpu_failure(const SkeinGpu *gpu);
/* For a job that cannot be split any further. */
void skein_gpu_fail_for_memory(SkeinGpu *gpu, double bytes);

/* Starts as {0}. */
typedef struct {
    uint64_t handle;
    size_t size;
} SkeinMemory;

/* Makes the memory at least this large; if it has to grow, its contents are lost. */
void skein_gpu_reserve(SkeinGpu *gpu, SkeinMemory *memory, size_t bytes);
void skein_gpu_release(SkeinGpu *gpu, SkeinMemory *memory);
/* These happen in order with launches. Reads and writes have ended when they return. */
void skein_gpu_write(SkeinGpu *gpu, SkeinMemory to, size_t offset, const void *from, size_t bytes);
void skein_gpu_read(SkeinGpu *gpu, void *to, SkeinMemory from, size_t offset, size_t bytes);
void skein_gpu_zero(SkeinGpu *gpu, SkeinMemory memory);
/* Reserves and writes. */
void skein_gpu_upload(SkeinGpu *gpu, SkeinMemory *to, const void *from, size_t bytes);

typedef struct SkeinKernel SkeinKernel;

typedef struct {
    const char *parts[3]; /* text in the kernel dialect, which comes before it; may end early */
    bool fuses;           /* whether multiplications and additions may be fused */
} SkeinSource;

/* Compiles the source, or takes it from the cache, and finds its kernels; `names` ends with NULL.
 */
void skein_gpu_build(SkeinGpu *gpu, SkeinKernel **kernels, const char *const *names,
                     SkeinSource source);

typedef struct {
    const void *value;
    size_t size;
} SkeinArgument;

#define SKEIN_VALUE(x) {&(x), sizeof(x)}
#define SKEIN_BUFFER(memory) SKEIN_VALUE((memory).handle)

/* Starts at least `items` work items, in whole groups of GROUP_SIZE. */
void skein_gpu_launch(SkeinGpu *gpu, SkeinKernel *kernel, uint64_t items,
                      const SkeinArgument *arguments, int count);
#define SKEIN_LAUNCH(gpu, kernel, items, ...)                                                      \
    do {                                                                                           \
        const SkeinArgument arguments_[] = {__VA_ARGS__};                                          \
        skein_gpu_launch(gpu, kernel, items, arguments_, sizeof arguments_ / sizeof *arguments_);  \
    } while (0)

#endif

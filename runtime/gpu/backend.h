/* What CUDA and OpenCL each provide, and what they share. */
#ifndef RUNTIME_GPU_BACKEND_H
#define RUNTIME_GPU_BACKEND_H

#include <skein/gpu.h>

/* From malloc. */
typedef struct {
    char *bytes;
    size_t size;
} Binary;

/* A function that fails calls skein_gpu_fail. None is called after that. */
typedef struct {
    const char *name, *prefix; /* "CUDA", "cuda" */
    /* Describes the devices; their labels hold only the name so far. */
    int (*list)(SkeinGpuInfo *infos, int room, SkeinMessage *why);
    void (*open)(SkeinGpu *gpu);
    uint64_t (*allocate)(SkeinGpu *gpu, size_t bytes);
    void (*release)(SkeinGpu *gpu, uint64_t memory);
    void (*write)(SkeinGpu *gpu, uint64_t to, size_t offset, const void *from, size_t bytes);
    void (*read)(SkeinGpu *gpu, void *to, uint64_t from, size_t offset, size_t bytes);
    void (*zero)(SkeinGpu *gpu, uint64_t memory, size_t bytes);
    /* Both return a program. `compile` also gives the binary, which `load` takes back. */
    void *(*compile)(SkeinGpu *gpu, Binary *binary, const char *text, bool fuses);
    void *(*load)(SkeinGpu *gpu, Binary binary);
    SkeinKernel *(*find_kernel)(SkeinGpu *gpu, void *program, const char *name);
    void (*launch)(SkeinGpu *gpu, SkeinKernel *kernel, uint64_t groups,
                   const SkeinArgument *arguments, int count);
} Backend;

extern const Backend skein_cuda_backend, skein_opencl_backend;

struct SkeinGpu {
    const Backend *backend;
    SkeinGpuInfo info;
    void *context, *queue;
    char *last_text; /* that was built, and its program */
    void *last_program;
    SkeinMessage failure; /* empty while all is well */
};

enum { MAX_GPUS = 64, MAX_KERNEL_ARGUMENTS = 32 };

[[gnu::format(printf, 2, 3)]] void skein_gpu_fail(SkeinGpu *gpu, const char *format, ...);

/* Opens the first of the libraries that exists, and fills one pointer for each of the symbols. Both
 * lists end with NULL. */
bool skein_load_library(void *functions, const char *const *libraries, const char *const *symbols);

/* The cache of compiled kernels, whose key is everything that a binary depends on. It never fails:
 * whatever is wrong with it is a miss. */
Binary skein_cache_find(const char *key);
void skein_cache_store(const char *key, Binary binary);

#endif

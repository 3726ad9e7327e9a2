#include "backend.h"

#include <dlfcn.h>
#include <math.h>
#include <skein/dialect.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const char skein_dialect_text[];

static const Backend *const backends[SKEIN_API_COUNT] = {&skein_cuda_backend,
                                                         &skein_opencl_backend};

/* The rest is left to the display, the driver and other programs. */
constexpr double USABLE_SHARE = 0.5;
constexpr double MEGABYTE = 1e6;

bool skein_load_library(void *functions, const char *const *libraries, const char *const *symbols)
{
    void *library = NULL, **function = functions;

    while (!library && *libraries)
        library = dlopen(*libraries++, RTLD_NOW | RTLD_LOCAL);
    while (library && *symbols && (*function++ = dlsym(library, *symbols)))
        symbols++;
    return !*symbols;
}

void skein_gpu_fail(SkeinGpu *gpu, const char *format, ...)
{
    char *text = gpu->failure.text;
    va_list arguments;

    if (*text)
        return;
    int used = sprintf(text, "%s: ", gpu->backend->name);

    va_start(arguments, format);
    vsnprintf(text + used, sizeof gpu->failure.text - used, format, arguments);
    va_end(arguments);
}

const char *skein_gpu_failure(const SkeinGpu *gpu)
{
    return *gpu->failure.text ? gpu->failure.text : NULL;
}

void skein_gpu_fail_for_memory(SkeinGpu *gpu, double bytes)
{
    skein_gpu_fail(
        gpu,
        "too little memory on %s: the job needs %.4g MB at once, and may use %.4g MB, in "
        "buffers of up to %.4g MB",
        gpu->info.label, bytes / MEGABYTE, gpu->info.memory / MEGABYTE,
        gpu->info.largest_buffer / MEGABYTE);
}

int skein_gpu_list(SkeinGpuInfo *infos, int room, SkeinApi api, SkeinMessage *why)
{
    const char *limit = getenv("SKEIN_GPU_MEMORY");
    char *end = NULL;
    double megabytes = limit && *limit ? strtod(limit, &end) : INFINITY;

    if ((end && *end) || !(megabytes > 0)) {
        snprintf(why->text, sizeof why->text,
                 "SKEIN_GPU_MEMORY is '%.60s'; it must be a number of MB", limit);
        return 0;
    }
    int count = backends[api]->list(infos, room, why);

    for (int n = 0; n < count; n++) {
        SkeinGpuInfo *info = &infos[n], named = *info;

        info->api = api;
        info->index = n;
        snprintf(info->label, sizeof info->label, "%s:%d (%.150s)", backends[api]->prefix, n,
                 named.label);
        info->memory = end ? fmin(info->memory, megabytes * MEGABYTE) : info->memory * USABLE_SHARE;
        info->largest_buffer = fmin(info->largest_buffer, info->memory);
    }
    return count;
}

SkeinGpu *skein_gpu_open(SkeinApi api, int index, SkeinMessage *why)
{
    static SkeinGpu gpus[SKEIN_API_COUNT][MAX_GPUS];
    SkeinGpuInfo infos[MAX_GPUS];
    int count = skein_gpu_list(infos, MAX_GPUS, api, why);

    if (count > 0 && index >= count)
        snprintf(why->text, sizeof why->text, "%s: there is no device %d; the last is %s",
                 backends[api]->name, index, infos[count - 1].label);
    if (index >= count)
        return NULL;
    SkeinGpu *gpu = &gpus[api][index];

    if (!gpu->backend) {
        *gpu = (SkeinGpu){.backend = backends[api], .info = infos[index]};
        if (gpu->info.has_double)
            gpu->backend->open(gpu);
        else
            skein_gpu_fail(gpu, "%s has no double precision", gpu->info.label);
    }
    *why = gpu->failure;
    return skein_gpu_failure(gpu) ? NULL : gpu;
}

const SkeinGpuInfo *skein_gpu_info(const SkeinGpu *gpu)
{
    return &gpu->info;
}

void skein_gpu_release(SkeinGpu *gpu, SkeinMemory *memory)
{
    if (memory->handle && !skein_gpu_failure(gpu))
        gpu->backend->release(gpu, memory->handle);
    *memory = (SkeinMemory){0};
}

void skein_gpu_reserve(SkeinGpu *gpu, SkeinMemory *memory, size_t bytes)
{
    /* Neither API allows an empty buffer. */
    bytes = bytes ? bytes : 1;
    if (bytes <= memory->size)
        return;
    skein_gpu_release(gpu, memory);
    if ((double)bytes > gpu->info.largest_buffer)
        skein_gpu_fail_for_memory(gpu, (double)bytes);
    if (!skein_gpu_failure(gpu))
        *memory = (SkeinMemory){gpu->backend->allocate(gpu, bytes), bytes};
}

void skein_gpu_write(SkeinGpu *gpu, SkeinMemory to, size_t offset, const void *from, size_t bytes)
{
    if (bytes > 0 && !skein_gpu_failure(gpu))
        gpu->backend->write(gpu, to.handle, offset, from, bytes);
}

void skein_gpu_read(SkeinGpu *gpu, void *to, SkeinMemory from, size_t offset, size_t bytes)
{
    if (bytes > 0 && !skein_gpu_failure(gpu))
        gpu->backend->read(gpu, to, from.handle, offset, bytes);
}

void skein_gpu_zero(SkeinGpu *gpu, SkeinMemory memory)
{
    if (!skein_gpu_failure(gpu))
        gpu->backend->zero(gpu, memory.handle, memory.size);
}

void skein_gpu_upload(SkeinGpu *gpu, SkeinMemory *to, const void *from, size_t bytes)
{
    skein_gpu_reserve(gpu, to, bytes);
    skein_gpu_write(gpu, *to, 0, from, bytes);
}

static void *load_cached(SkeinGpu *gpu, const char *key)
{
    Binary binary = skein_cache_find(key);
    void *program = binary.bytes ? gpu->backend->load(gpu, binary) : NULL;

    free(binary.bytes);
    /* A driver that turns down its own binary gets the source instead. */
    if (!skein_gpu_failure(gpu))
        return program;
    gpu->failure.text[0] = '\0';
    return NULL;
}

void skein_gpu_build(SkeinGpu *gpu, SkeinKernel **kernels, const char *const *names,
                     SkeinSource source)
{
    char *text;

    if (skein_gpu_failure(gpu))
        return;
    /* The comment makes the text its own key in the cache. */
    if (asprintf(&text, "// Skein " SKEIN_VERSION ", %s, %s\n#define SKEIN_FUSES %d\n%s%s%s%s",
                 strchr(gpu->info.label, '('), gpu->info.driver, source.fuses, skein_dialect_text,
                 source.parts[0], source.parts[1] ? source.parts[1] : "",
                 source.parts[2] ? source.parts[2] : "") < 0) {
        skein_gpu_fail(gpu, "the host is out of memory");
        return;
    }
    bool is_repeat = gpu->last_text && strcmp(gpu->last_text, text) == 0;
    void *program = is_repeat ? gpu->last_program : load_cached(gpu, text);

    if (!program) {
        Binary binary = {0};

        program = gpu->backend->compile(gpu, &binary, text, source.fuses);
        if (binary.size > 0 && !skein_gpu_failure(gpu))
            skein_cache_store(text, binary);
        free(binary.bytes);
    }
    free(gpu->last_text);
    gpu->last_text = text;
    gpu->last_program = program;
    for (; *names && !skein_gpu_failure(gpu); names++)
        *kernels++ = gpu->backend->find_kernel(gpu, program, *names);
}

void skein_gpu_launch(SkeinGpu *gpu, SkeinKernel *kernel, uint64_t items,
                      const SkeinArgument *arguments, int count)
{
    if (items > 0 && !skein_gpu_failure(gpu))
        gpu->backend->launch(gpu, kernel, (items - 1) / GROUP_SIZE + 1, arguments, count);
}

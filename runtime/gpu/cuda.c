/* CUDA through the driver API, with kernels compiled by NVRTC. All work goes to the default stream
 * of the device's primary context, which is current only during a call, so a user's program may use
 * CUDA itself and may call from any thread. */
#include "backend.h"
#include "cuda_api.h"

#include <skein/dialect.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define POINTER(name, ...) unsigned (*name)(__VA_ARGS__);
#define SYMBOL(name, ...) #name,

static struct {
    CUDA_FUNCTIONS(POINTER)
} driver;

static struct {
    NVRTC_FUNCTIONS(POINTER)
} nvrtc;

static const char *describe(unsigned status)
{
    const char *text = NULL;

    return driver.cuGetErrorString(status, &text) == 0 ? text : "unknown error";
}

static bool check(SkeinGpu *gpu, const char *function, unsigned status)
{
    if (status == SKEIN_CUDA_ERROR_OUT_OF_MEMORY)
        skein_gpu_fail(gpu,
                       "too little memory on %s for %s; SKEIN_GPU_MEMORY limits what a job uses",
                       gpu->info.label, function);
    else if (status != 0)
        skein_gpu_fail(gpu, "%s failed on %s: %s", function, gpu->info.label, describe(status));
    return status == 0;
}

#define CALL(gpu, function, ...) check(gpu, #function, driver.function(__VA_ARGS__))

#define CALL_IN_CONTEXT(gpu, function, ...)                                                        \
    do {                                                                                           \
        CudaContext popped;                                                                        \
        if (CALL(gpu, cuCtxPushCurrent_v2, (gpu)->context)) {                                      \
            CALL(gpu, function, __VA_ARGS__);                                                      \
            CALL(gpu, cuCtxPopCurrent_v2, &popped);                                                \
        }                                                                                          \
    } while (0)

static unsigned describe_device(SkeinGpuInfo *info, int index)
{
    int device, version;
    size_t memory = 0;
    unsigned status = driver.cuDeviceGet(&device, index);

    *info = (SkeinGpuInfo){.is_real = true, .has_double = true};
    status = status ? status : driver.cuDeviceGetName(info->label, sizeof info->label, device);
    status = status ? status : driver.cuDeviceTotalMem_v2(&memory, device);
    status = status ? status
                    : driver.cuDeviceGetAttribute(&info->compute_units,
                                                  SKEIN_CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT,
                                                  device);
    status = status ? status : driver.cuDriverGetVersion(&version);
    if (status == 0)
        snprintf(info->driver, sizeof info->driver, "driver %d", version);
    info->memory = info->largest_buffer = (double)memory;
    return status;
}

static int list(SkeinGpuInfo *infos, int room, SkeinMessage *why)
{
    int count = 0;

    if (!skein_load_library(&driver, (const char *[]){"libcuda.so.1", NULL},
                            (const char *[]){CUDA_FUNCTIONS(SYMBOL) NULL})) {
        snprintf(why->text, sizeof why->text, "CUDA: no driver found (libcuda.so.1)");
        return 0;
    }
    unsigned status = driver.cuInit(0);

    status = status ? status : driver.cuDeviceGetCount(&count);
    count = count < room ? count : room;
    for (int index = 0; index < count && status == 0; index++)
        status = describe_device(&infos[index], index);
    snprintf(why->text, sizeof why->text, "CUDA: %s",
             status ? describe(status) : "no device found");
    return status ? 0 : count;
}

/* Such as 90 for sm_90. */
static int architecture(SkeinGpu *gpu)
{
    int device = 0, major = 0, minor = 0;

    if (CALL(gpu, cuDeviceGet, &device, gpu->info.index) &&
        CALL(gpu, cuDeviceGetAttribute, &major, SKEIN_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
             device))
        CALL(gpu, cuDeviceGetAttribute, &minor, SKEIN_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
             device);
    return 10 * major + minor;
}

/* The newest that NVRTC knows and the device runs, or 0. Atomic sums of doubles need sm_60. */
static int compiled_architecture(int of_device)
{
    enum { OLDEST = 60, ROOM = 256 };
    int known[ROOM], count = 0, best = 0;

    if (nvrtc.nvrtcGetNumSupportedArchs(&count) != 0 || count > ROOM ||
        nvrtc.nvrtcGetSupportedArchs(known) != 0)
        return 0;
    for (int a = 0; a < count; a++)
        if (known[a] >= OLDEST && known[a] <= of_device && known[a] > best)
            best = known[a];
    return best;
}

static void open_device(SkeinGpu *gpu)
{
    static const char *const libraries[] = {"libnvrtc.so",
                                            "libnvrtc.so.13",
                                            "libnvrtc.so.12",
                                            "libnvrtc.so.11.2",
                                            "/usr/local/cuda/lib64/libnvrtc.so",
                                            NULL};
    SkeinGpuInfo *info = &gpu->info;
    int device, major, minor, of_device = architecture(gpu);
    size_t free_bytes = 0, total, used = strlen(info->driver);
    CudaContext context;

    if (!skein_load_library(&nvrtc, libraries, (const char *[]){NVRTC_FUNCTIONS(SYMBOL) NULL}) ||
        nvrtc.nvrtcVersion(&major, &minor) != 0) {
        skein_gpu_fail(gpu, "NVRTC 11.2 or newer not found (libnvrtc.so, in the CUDA toolkit)");
        return;
    }
    snprintf(info->driver + used, sizeof info->driver - used, ", NVRTC %d.%d, sm_%d", major, minor,
             of_device);
    if (compiled_architecture(of_device) == 0)
        skein_gpu_fail(gpu, "%s is sm_%d, too old for Skein or for NVRTC %d.%d", info->label,
                       of_device, major, minor);
    if (skein_gpu_failure(gpu) || !CALL(gpu, cuDeviceGet, &device, info->index) ||
        !CALL(gpu, cuDevicePrimaryCtxRetain, &context, device))
        return;
    gpu->context = context;
    CALL_IN_CONTEXT(gpu, cuMemGetInfo_v2, &free_bytes, &total);
    info->memory = info->largest_buffer = fmin(info->memory, 0.8 * (double)free_bytes);
}

static uint64_t allocate(SkeinGpu *gpu, size_t bytes)
{
    CudaAddress address = 0;

    CALL_IN_CONTEXT(gpu, cuMemAlloc_v2, &address, bytes);
    return address;
}

static void release(SkeinGpu *gpu, uint64_t memory)
{
    CALL_IN_CONTEXT(gpu, cuMemFree_v2, memory);
}

static void write_memory(SkeinGpu *gpu, uint64_t to, size_t offset, const void *from, size_t bytes)
{
    CALL_IN_CONTEXT(gpu, cuMemcpyHtoD_v2, to + offset, from, bytes);
}

static void read_memory(SkeinGpu *gpu, void *to, uint64_t from, size_t offset, size_t bytes)
{
    CALL_IN_CONTEXT(gpu, cuMemcpyDtoH_v2, to, from + offset, bytes);
}

static void zero(SkeinGpu *gpu, uint64_t memory, size_t bytes)
{
    CALL_IN_CONTEXT(gpu, cuMemsetD8_v2, memory, 0, bytes);
}

static void *load(SkeinGpu *gpu, Binary binary)
{
    CudaModule module = NULL;

    CALL_IN_CONTEXT(gpu, cuModuleLoadData, &module, binary.bytes);
    return module;
}

static Binary fetch(NvrtcProgram program, unsigned (*get_size)(NvrtcProgram, size_t *),
                    unsigned (*get)(NvrtcProgram, char *))
{
    Binary output = {0};

    if (get_size(program, &output.size) == 0 && (output.bytes = calloc(output.size + 1, 1)) &&
        get(program, output.bytes) == 0)
        return output;
    free(output.bytes);
    return (Binary){0};
}

/* A device that is newer than NVRTC gets PTX, which its driver finishes. */
static void *compile(SkeinGpu *gpu, Binary *binary, const char *text, bool fuses)
{
    int of_device = architecture(gpu), target = compiled_architecture(of_device);
    char target_option[48];
    const char *options[] = {target_option, "--std=c++17", fuses ? "--fmad=true" : "--fmad=false"};
    NvrtcProgram program;

    sprintf(target_option, "--gpu-architecture=%s_%d", target == of_device ? "sm" : "compute",
            target);
    if (nvrtc.nvrtcCreateProgram(&program, text, "skein.cu", 0, NULL, NULL) != 0) {
        skein_gpu_fail(gpu, "nvrtcCreateProgram failed");
        return NULL;
    }
    if (nvrtc.nvrtcCompileProgram(program, sizeof options / sizeof *options, options) == 0)
        *binary = target == of_device ? fetch(program, nvrtc.nvrtcGetCUBINSize, nvrtc.nvrtcGetCUBIN)
                                      : fetch(program, nvrtc.nvrtcGetPTXSize, nvrtc.nvrtcGetPTX);
    if (binary->size == 0) {
        Binary log = fetch(program, nvrtc.nvrtcGetProgramLogSize, nvrtc.nvrtcGetProgramLog);

        skein_gpu_fail(gpu, "NVRTC could not compile a kernel:\n%s", log.bytes ? log.bytes : "");
        free(log.bytes);
    }
    nvrtc.nvrtcDestroyProgram(&program);
    return binary->size > 0 ? load(gpu, *binary) : NULL;
}

static SkeinKernel *find_kernel(SkeinGpu *gpu, void *program, const char *name)
{
    CudaFunction function = NULL;

    CALL_IN_CONTEXT(gpu, cuModuleGetFunction, &function, program, name);
    return (SkeinKernel *)function;
}

static void launch(SkeinGpu *gpu, SkeinKernel *kernel, uint64_t groups,
                   const SkeinArgument *arguments, int count)
{
    void *values[MAX_KERNEL_ARGUMENTS];

    for (int a = 0; a < count; a++)
        values[a] = (void *)arguments[a].value;
    CALL_IN_CONTEXT(gpu, cuLaunchKernel, (CudaFunction)kernel, groups, 1, 1, GROUP_SIZE, 1, 1, 0,
                    NULL, values, NULL);
}

const Backend skein_cuda_backend = {"CUDA",  "cuda",       list,        open_device, allocate,
                                    release, write_memory, read_memory, zero,        compile,
                                    load,    find_kernel,  launch};

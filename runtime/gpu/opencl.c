/* OpenCL 1.2, with one in-order queue for each device. */
#include "backend.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <skein/dialect.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OPENCL_FUNCTIONS(X)                                                                        \
    X(clGetPlatformIDs)                                                                            \
    X(clGetDeviceIDs)                                                                              \
    X(clGetDeviceInfo)                                                                             \
    X(clCreateContext)                                                                             \
    X(clCreateCommandQueue)                                                                        \
    X(clCreateBuffer)                                                                              \
    X(clReleaseMemObject)                                                                          \
    X(clEnqueueWriteBuffer)                                                                        \
    X(clEnqueueReadBuffer)                                                                         \
    X(clEnqueueFillBuffer)                                                                         \
    X(clCreateProgramWithSource)                                                                   \
    X(clCreateProgramWithBinary)                                                                   \
    X(clBuildProgram)                                                                              \
    X(clGetProgramBuildInfo)                                                                       \
    X(clGetProgramInfo) X(clCreateKernel) X(clSetKernelArg) X(clEnqueueNDRangeKernel)

#define POINTER(name) typeof(name) *name;
#define SYMBOL(name) #name,

static struct {
    OPENCL_FUNCTIONS(POINTER)
} api;

/* In the order of the last listing. */
static cl_device_id devices[MAX_GPUS];

static bool check(SkeinGpu *gpu, const char *function, cl_int status)
{
    if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY)
        skein_gpu_fail(gpu,
                       "too little memory on %s for %s; SKEIN_GPU_MEMORY limits what a job uses",
                       gpu->info.label, function);
    else if (status != CL_SUCCESS)
        skein_gpu_fail(gpu, "%s failed on %s with error %d", function, gpu->info.label, status);
    return status == CL_SUCCESS;
}

#define CALL(gpu, function, ...) check(gpu, #function, api.function(__VA_ARGS__))

/* For the functions that return an object and give their status through a last argument. */
#define CREATE(gpu, function, ...)                                                                 \
    ({                                                                                             \
        cl_int status_;                                                                            \
        void *object_ = api.function(__VA_ARGS__, &status_);                                       \
        check(gpu, #function, status_) ? object_ : NULL;                                           \
    })

#define QUERY(device, what, into)                                                                  \
    (api.clGetDeviceInfo(device, what, sizeof(into), &(into), NULL) == CL_SUCCESS)

/* False for a device that cannot be used at all. */
static bool describe_device(SkeinGpuInfo *info, cl_device_id device)
{
    char name[1024], version[1024];
    cl_device_type type;
    cl_device_fp_config doubles = 0;
    cl_ulong memory, largest;
    cl_uint units;

    if (!QUERY(device, CL_DEVICE_NAME, name) || !QUERY(device, CL_DRIVER_VERSION, version) ||
        !QUERY(device, CL_DEVICE_TYPE, type) || !QUERY(device, CL_DEVICE_GLOBAL_MEM_SIZE, memory) ||
        !QUERY(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, largest) ||
        !QUERY(device, CL_DEVICE_MAX_COMPUTE_UNITS, units))
        return false;
    *info = (SkeinGpuInfo){.is_real = (type & CL_DEVICE_TYPE_GPU) && !(type & CL_DEVICE_TYPE_CPU),
                           .has_double =
                               QUERY(device, CL_DEVICE_DOUBLE_FP_CONFIG, doubles) && doubles != 0,
                           .compute_units = (int)units,
                           .memory = (double)memory,
                           .largest_buffer = (double)largest};
    snprintf(info->label, sizeof info->label, "%.150s", name);
    snprintf(info->driver, sizeof info->driver, "OpenCL driver %.150s", version);
    return true;
}

static int find_devices(cl_device_id *found)
{
    cl_platform_id platforms[MAX_GPUS];
    cl_uint platform_count, total = 0;

    if (api.clGetPlatformIDs(MAX_GPUS, platforms, &platform_count) != CL_SUCCESS)
        return 0;
    for (cl_uint p = 0, count; p < platform_count && p < MAX_GPUS && total < MAX_GPUS; p++)
        if (api.clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MAX_GPUS - total, found + total,
                               &count) == CL_SUCCESS)
            total += count;
    return total < MAX_GPUS ? (int)total : MAX_GPUS;
}

static int list(SkeinGpuInfo *infos, int room, SkeinMessage *why)
{
    cl_device_id found[MAX_GPUS];
    int count = 0;

    if (!skein_load_library(&api, (const char *[]){"libOpenCL.so.1", NULL},
                            (const char *[]){OPENCL_FUNCTIONS(SYMBOL) NULL})) {
        snprintf(why->text, sizeof why->text, "OpenCL: no library found (libOpenCL.so.1)");
        return 0;
    }
    int total = find_devices(found);

    for (int real = 1; real >= 0; real--)
        for (int d = 0; d < total && count < room; d++)
            if (describe_device(&infos[count], found[d]) && infos[count].is_real == real)
                devices[count++] = found[d];
    snprintf(why->text, sizeof why->text, "OpenCL: no device found");
    return count;
}

static void open_device(SkeinGpu *gpu)
{
    cl_device_id device = devices[gpu->info.index];
    cl_platform_id platform;

    if (!CALL(gpu, clGetDeviceInfo, device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform,
              NULL))
        return;
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};

    gpu->context = CREATE(gpu, clCreateContext, properties, 1, &device, NULL, NULL);
    if (gpu->context)
        gpu->queue = CREATE(gpu, clCreateCommandQueue, gpu->context, device, 0);
}

static uint64_t allocate(SkeinGpu *gpu, size_t bytes)
{
    return (uint64_t)CREATE(gpu, clCreateBuffer, gpu->context, CL_MEM_READ_WRITE, bytes, NULL);
}

static void release(SkeinGpu *gpu, uint64_t memory)
{
    CALL(gpu, clReleaseMemObject, (cl_mem)memory);
}

static void write_memory(SkeinGpu *gpu, uint64_t to, size_t offset, const void *from, size_t bytes)
{
    CALL(gpu, clEnqueueWriteBuffer, gpu->queue, (cl_mem)to, CL_TRUE, offset, bytes, from, 0, NULL,
         NULL);
}

static void read_memory(SkeinGpu *gpu, void *to, uint64_t from, size_t offset, size_t bytes)
{
    CALL(gpu, clEnqueueReadBuffer, gpu->queue, (cl_mem)from, CL_TRUE, offset, bytes, to, 0, NULL,
         NULL);
}

static void zero(SkeinGpu *gpu, uint64_t memory, size_t bytes)
{
    CALL(gpu, clEnqueueFillBuffer, gpu->queue, (cl_mem)memory, "", 1, 0, bytes, 0, NULL, NULL);
}

static cl_program build(SkeinGpu *gpu, cl_program program)
{
    cl_device_id device = devices[gpu->info.index];
    size_t size = 0;

    if (!program)
        return NULL;
    cl_int status = api.clBuildProgram(program, 1, &device, "-cl-std=CL1.2 -w", NULL, NULL);

    if (status == CL_BUILD_PROGRAM_FAILURE &&
        CALL(gpu, clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size)) {
        char *log = calloc(size + 1, 1);

        if (log && CALL(gpu, clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG, size,
                        log, NULL))
            skein_gpu_fail(gpu, "%s could not compile a kernel:\n%s", gpu->info.label, log);
        free(log);
    }
    return check(gpu, "clBuildProgram", status) ? program : NULL;
}

static void *load(SkeinGpu *gpu, Binary binary)
{
    return build(gpu,
                 CREATE(gpu, clCreateProgramWithBinary, gpu->context, 1, &devices[gpu->info.index],
                        &binary.size, (const unsigned char **)&binary.bytes, NULL));
}

/* OpenCL C takes `fuses` from the text. */
static void *compile(SkeinGpu *gpu, Binary *binary, const char *text, bool fuses)
{
    cl_program program =
        build(gpu, CREATE(gpu, clCreateProgramWithSource, gpu->context, 1, &text, NULL));
    size_t size = 0;

    (void)fuses;
    if (program &&
        CALL(gpu, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL) &&
        size > 0 && (binary->bytes = malloc(size)) &&
        CALL(gpu, clGetProgramInfo, program, CL_PROGRAM_BINARIES, sizeof(char *), &binary->bytes,
             NULL))
        binary->size = size;
    return program;
}

static SkeinKernel *find_kernel(SkeinGpu *gpu, void *program, const char *name)
{
    return CREATE(gpu, clCreateKernel, program, name);
}

static void launch(SkeinGpu *gpu, SkeinKernel *kernel, uint64_t groups,
                   const SkeinArgument *arguments, int count)
{
    size_t group_size = GROUP_SIZE, items = groups * GROUP_SIZE;

    for (int a = 0; a < count; a++)
        if (!CALL(gpu, clSetKernelArg, (cl_kernel)kernel, a, arguments[a].size, arguments[a].value))
            return;
    CALL(gpu, clEnqueueNDRangeKernel, gpu->queue, (cl_kernel)kernel, 1, NULL, &items, &group_size,
         0, NULL, NULL);
}

const Backend skein_opencl_backend = {"OpenCL", "opencl",     list,        open_device, allocate,
                                      release,  write_memory, read_memory, zero,        compile,
                                      load,     find_kernel,  launch};

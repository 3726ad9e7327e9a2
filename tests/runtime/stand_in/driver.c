/* One device. An allocation starts as garbage and ends at a page that cannot be touched.
 * $STAND_IN_FAILS names a function that then fails, and $STAND_IN_MAJOR sets the architecture. */
#include "tests/runtime/stand_in/stand_in.h"

#include <dlfcn.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    SUCCESS,
    INVALID_VALUE,
    OUT_OF_MEMORY,
    NOT_INITIALIZED,
    INVALID_IMAGE = 200,
    INVALID_CONTEXT = 201,
    NOT_FOUND = 500
};
enum { MEMORY_BYTES = 1 << 30, PAGE = 1 << 16, ALIGNMENT = 16 };

static bool initialised;
static thread_local int pushed_contexts;
static GHashTable *allocations; /* address -> size */
static size_t allocated;

static bool is_set_to_fail(const char *function)
{
    return g_strcmp0(g_getenv("STAND_IN_FAILS"), function) == 0;
}

#define REQUIRE(condition, status)                                                                 \
    if (!(condition) || is_set_to_fail(__func__))                                                  \
    return status

unsigned cuInit(unsigned flags)
{
    REQUIRE(flags == 0, INVALID_VALUE);
    allocations = allocations ? allocations : g_hash_table_new(NULL, NULL);
    initialised = true;
    return SUCCESS;
}

/* The real NVRTC asks whatever driver is loaded for this. */
unsigned cuGetExportTable([[maybe_unused]] const void **table, [[maybe_unused]] const void *id)
{
    return NOT_FOUND;
}

unsigned cuGetErrorString(unsigned status, const char **text)
{
    *text = status == INVALID_IMAGE ? "the stand-in cannot run a real image"
                                    : "an error of the stand-in";
    return SUCCESS;
}

unsigned cuDriverGetVersion(int *version)
{
    *version = 12000;
    return SUCCESS;
}

unsigned cuDeviceGetCount(int *count)
{
    REQUIRE(initialised, NOT_INITIALIZED);
    *count = 1;
    return SUCCESS;
}

/* A handle is not an ordinal. */
enum { DEVICE = 77 };

unsigned cuDeviceGet(int *device, int ordinal)
{
    REQUIRE(initialised && ordinal == 0, INVALID_VALUE);
    *device = DEVICE;
    return SUCCESS;
}

unsigned cuDeviceGetName(char *name, int room, int device)
{
    REQUIRE(device == DEVICE, INVALID_VALUE);
    g_strlcpy(name, "stand-in", room);
    return SUCCESS;
}

unsigned cuDeviceGetAttribute(int *value, unsigned attribute, int device)
{
    const char *major = g_getenv("STAND_IN_MAJOR");

    REQUIRE(device == DEVICE, INVALID_VALUE);
    switch (attribute) {
    case SKEIN_CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: *value = 3; return SUCCESS;
    case SKEIN_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR:
        *value = major ? (int)g_ascii_strtoll(major, NULL, 10) : 9;
        return SUCCESS;
    case SKEIN_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: *value = 0; return SUCCESS;
    default: return INVALID_VALUE;
    }
}

unsigned cuDeviceTotalMem_v2(size_t *bytes, int device)
{
    REQUIRE(device == DEVICE, INVALID_VALUE);
    *bytes = MEMORY_BYTES;
    return SUCCESS;
}

unsigned cuDevicePrimaryCtxRetain(CudaContext *context, int device)
{
    REQUIRE(device == DEVICE, INVALID_VALUE);
    *context = (CudaContext)&initialised;
    return SUCCESS;
}

unsigned cuCtxPushCurrent_v2(CudaContext context)
{
    REQUIRE(context == (CudaContext)&initialised, INVALID_CONTEXT);
    pushed_contexts++;
    return SUCCESS;
}

unsigned cuCtxPopCurrent_v2(CudaContext *context)
{
    REQUIRE(pushed_contexts-- > 0, INVALID_CONTEXT);
    *context = (CudaContext)&initialised;
    return SUCCESS;
}

unsigned cuMemGetInfo_v2(size_t *free_bytes, size_t *total)
{
    REQUIRE(pushed_contexts > 0, INVALID_CONTEXT);
    *total = MEMORY_BYTES;
    *free_bytes = MEMORY_BYTES - allocated;
    return SUCCESS;
}

static size_t round_up(size_t bytes, size_t unit)
{
    return (bytes + unit - 1) / unit * unit;
}

unsigned cuMemAlloc_v2(CudaAddress *address, size_t bytes)
{
    REQUIRE(allocated + bytes <= MEMORY_BYTES, OUT_OF_MEMORY);
    REQUIRE(pushed_contexts > 0 && bytes > 0, INVALID_VALUE);
    size_t mapped = round_up(bytes, PAGE);
    char *pages =
        mmap(NULL, mapped + PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    char *start = pages + mapped - round_up(bytes, ALIGNMENT);

    mprotect(pages + mapped, PAGE, PROT_NONE);
    g_hash_table_insert(allocations, memset(start, 0xA5, bytes), GSIZE_TO_POINTER(bytes));
    allocated += bytes;
    *address = (CudaAddress)start;
    return SUCCESS;
}

unsigned cuMemFree_v2(CudaAddress address)
{
    size_t bytes = GPOINTER_TO_SIZE(g_hash_table_lookup(allocations, (void *)address));

    REQUIRE(pushed_contexts > 0 && g_hash_table_remove(allocations, (void *)address),
            INVALID_VALUE);
    munmap((char *)address + round_up(bytes, ALIGNMENT) - round_up(bytes, PAGE),
           round_up(bytes, PAGE) + PAGE);
    allocated -= bytes;
    return SUCCESS;
}

static bool is_accessible(CudaAddress address, size_t bytes)
{
    GHashTableIter iterator;
    void *start, *size;

    for (g_hash_table_iter_init(&iterator, allocations);
         g_hash_table_iter_next(&iterator, &start, &size);)
        if (address >= (CudaAddress)start &&
            address + bytes <= (CudaAddress)start + GPOINTER_TO_SIZE(size))
            return pushed_contexts > 0;
    return false;
}

unsigned cuMemcpyHtoD_v2(CudaAddress to, const void *from, size_t bytes)
{
    REQUIRE(is_accessible(to, bytes), INVALID_VALUE);
    memcpy((void *)to, from, bytes);
    return SUCCESS;
}

unsigned cuMemcpyDtoH_v2(void *to, CudaAddress from, size_t bytes)
{
    REQUIRE(is_accessible(from, bytes), INVALID_VALUE);
    memcpy(to, (void *)from, bytes);
    return SUCCESS;
}

unsigned cuMemsetD8_v2(CudaAddress to, unsigned char value, size_t bytes)
{
    REQUIRE(is_accessible(to, bytes), INVALID_VALUE);
    memset((void *)to, value, bytes);
    return SUCCESS;
}

unsigned cuModuleLoadData(CudaModule *module, const void *image)
{
    const ImageHeader *header = image;

    REQUIRE(pushed_contexts > 0 && strcmp(header->magic, IMAGE_MAGIC) == 0, INVALID_IMAGE);
    /* It stays open, since dlopen tells libraries apart by their paths. */
    int file = memfd_create("kernels", MFD_CLOEXEC);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);

    REQUIRE(write(file, header + 1, header->size) == (ssize_t)header->size, INVALID_IMAGE);
    *module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    return *module ? SUCCESS : INVALID_IMAGE;
}

unsigned cuModuleGetFunction(CudaFunction *function, CudaModule module, const char *name)
{
    g_autofree char *entry = g_strconcat("launch_", name, NULL);

    *function = dlsym(module, entry);
    REQUIRE(pushed_contexts > 0 && *function, NOT_FOUND);
    return SUCCESS;
}

unsigned cuLaunchKernel(CudaFunction function, unsigned groups, unsigned grid_y, unsigned grid_z,
                        unsigned items, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        struct CUstream_st *stream, void **values, void **extra)
{
    REQUIRE(pushed_contexts > 0, INVALID_CONTEXT);
    REQUIRE(groups >= 1 && groups <= G_MAXINT32 && items >= 1 && items <= 1024, INVALID_VALUE);
    REQUIRE(grid_y * grid_z * block_y * block_z == 1 && !shared_bytes && !stream && !extra,
            INVALID_VALUE);
    ((void (*)(void **, unsigned, unsigned))function)(values, groups, items);
    return SUCCESS;
}

/* Choosing a device, and the CPU's part: OpenMP threads running code of one vector width. */
#include "gpu/backend.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <unistd.h>

/* Two lines, since processors fetch them in pairs. */
enum { BUFFER_ALIGNMENT = 128 };

static const char *setting(const char *variable)
{
    const char *value = getenv(variable);

    return value && *value ? value : NULL;
}

/* The N of `kind:N`, 0 for `kind` alone, or -1 for any other name. */
static int device_number(const char *name, const char *kind)
{
    size_t length = strlen(kind);

    if (strncasecmp(name, kind, length) != 0)
        return -1;
    name += length;
    if (!*name)
        return 0;
    size_t digits = strspn(name + 1, "0123456789");

    return *name == ':' && digits > 0 && digits < 9 && !name[1 + digits]
               ? (int)strtol(name + 1, NULL, 10)
               : -1;
}

static SkeinStatus choose_width(SkeinWidth *width, SkeinMessage *why)
{
    const char *forced = setting("SKEIN_VECTOR");
    SkeinWidth best = skein_width_best();

    *width = best;
    if (!forced)
        return SKEIN_OK;
    for (*width = 0; *width < SKEIN_WIDTH_COUNT; ++*width) {
        if (strcasecmp(forced, skein_width_name(*width)) != 0)
            continue;
        if (*width <= best)
            return SKEIN_OK;
        snprintf(why->text, sizeof why->text,
                 "SKEIN_VECTOR asks for %s, but the widest that this processor runs is %s", forced,
                 skein_width_name(best));
        return SKEIN_UNAVAILABLE;
    }
    snprintf(why->text, sizeof why->text,
             "SKEIN_VECTOR is '%.60s'; it must be portable, avx2, avx512 or avx512ifma", forced);
    return SKEIN_UNKNOWN_NAME;
}

SkeinStatus skein_device_open(SkeinDevice *device, const char *name, const char *otherwise,
                              SkeinMessage *why)
{
    name = name ? name : setting("SKEIN_DEVICE");
    name = name ? name : otherwise;
    *device = (SkeinDevice){.threads = omp_get_max_threads(),
                            .may_take_gpu = strcasecmp(name, "auto") == 0};

    SkeinStatus status = choose_width(&device->width, why);
    int cuda = device_number(name, "cuda"), opencl = device_number(name, "opencl");

    if (status != SKEIN_OK || device->may_take_gpu || strcasecmp(name, "cpu") == 0)
        return status;
    if (cuda < 0 && opencl < 0) {
        snprintf(why->text, sizeof why->text,
                 "unknown device '%.60s'; it must be cpu, cuda[:N], opencl[:N] or auto", name);
        return SKEIN_UNKNOWN_NAME;
    }
    device->gpu = cuda >= 0 ? skein_gpu_open(SKEIN_CUDA, cuda, why)
                            : skein_gpu_open(SKEIN_OPENCL, opencl, why);
    return device->gpu ? SKEIN_OK : SKEIN_UNAVAILABLE;
}

void skein_device_consider_gpu(SkeinDevice *device, double thread_seconds)
{
    /* About what a context and a first compilation take. */
    const double start_up_seconds = 2;
    SkeinGpuInfo infos[MAX_GPUS];
    SkeinMessage ignored;

    if (!device->may_take_gpu || thread_seconds < start_up_seconds * device->threads)
        return;
    device->may_take_gpu = false;
    for (SkeinApi api = 0; api < SKEIN_API_COUNT && !device->gpu; api++) {
        int count = skein_gpu_list(infos, MAX_GPUS, api, &ignored);

        for (int index = 0; index < count && !device->gpu; index++)
            if (infos[index].is_real)
                device->gpu = skein_gpu_open(api, index, &ignored);
    }
}

SkeinMessage skein_device_describe(const SkeinDevice *device)
{
    SkeinMessage description;

    if (device->gpu)
        snprintf(description.text, sizeof description.text, "%s", device->gpu->info.label);
    else
        snprintf(description.text, sizeof description.text, "cpu (%s, threads: %d)",
                 skein_width_name(device->width), device->threads);
    return description;
}

void skein_devices_print(void)
{
    SkeinGpuInfo infos[MAX_GPUS];
    SkeinMessage why;

    puts(skein_device_describe(
             &(SkeinDevice){.width = skein_width_best(), .threads = omp_get_max_threads()})
             .text);
    for (SkeinApi api = 0; api < SKEIN_API_COUNT; api++) {
        int count = skein_gpu_list(infos, MAX_GPUS, api, &why);

        if (count == 0)
            printf("# %s\n", why.text);
        for (const SkeinGpuInfo *info = infos; info < infos + count; info++)
            printf("%s: %d compute units, %.3g GB usable%s%s\n", info->label, info->compute_units,
                   info->memory / 1e9, info->has_double ? "" : ", no double precision",
                   info->is_real ? "" : ", not a GPU");
    }
}

double skein_host_memory(void)
{
    return (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
}

void *skein_buffer_new(size_t bytes)
{
    enum { HUGE_PAGE = 2 << 20 };
    /* Small pages would scatter a large buffer unevenly over the cache. */
    size_t alignment = bytes >= HUGE_PAGE / 4 ? HUGE_PAGE : BUFFER_ALIGNMENT;
    size_t rounded = (bytes / alignment + 1) * alignment;
    void *buffer = rounded > bytes ? aligned_alloc(alignment, rounded) : NULL;

    if (buffer && alignment == HUGE_PAGE)
        madvise(buffer, rounded, MADV_HUGEPAGE);
    return buffer ? memset(buffer, 0, bytes) : NULL;
}

void skein_buffer_free(void *buffer)
{
    free(buffer);
}

void skein_launch(const SkeinDevice *device, SkeinTask *task, void *context, int64_t items)
{
    if (device->threads == 1 || items == 1) {
        for (int64_t item = 0; item < items; item++)
            task(context, item, 0);
        return;
    }
#pragma omp parallel for schedule(dynamic) num_threads(device->threads)
    for (int64_t item = 0; item < items; item++)
        task(context, item, omp_get_thread_num());
}

/* The CPU device: OpenMP threads running code of one vector width. */
#include <skein/skein.h>

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

/* Two lines, since processors fetch them in pairs. */
enum { BUFFER_ALIGNMENT = 128 };

static const char *setting(const char *variable)
{
    const char *value = getenv(variable);

    return value && *value ? value : NULL;
}

/* Whether name is `kind` or `kind:N`. */
static bool names_device(const char *name, const char *kind)
{
    size_t length = strlen(kind);

    if (strncasecmp(name, kind, length) != 0)
        return false;
    name += length;
    return !*name || (*name == ':' && name[1] && !name[1 + strspn(name + 1, "0123456789")]);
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

SkeinStatus skein_device_open(SkeinDevice *device, const char *name, SkeinMessage *why)
{
    if (!name)
        name = setting("SKEIN_DEVICE");
    if (name && (names_device(name, "cuda") || names_device(name, "opencl"))) {
        snprintf(why->text, sizeof why->text,
                 "device '%.60s' is not available: this version runs on the CPU only", name);
        return SKEIN_UNAVAILABLE;
    }
    if (name && strcasecmp(name, "cpu") != 0 && strcasecmp(name, "auto") != 0) {
        snprintf(why->text, sizeof why->text,
                 "unknown device '%.60s'; it must be cpu, cuda[:N], opencl[:N] or auto", name);
        return SKEIN_UNKNOWN_NAME;
    }
    device->threads = omp_get_max_threads();
    return choose_width(&device->width, why);
}

double skein_device_memory(const SkeinDevice *device)
{
    (void)device;
    return (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
}

void *skein_buffer_new(size_t bytes)
{
    size_t rounded = (bytes / BUFFER_ALIGNMENT + 1) * BUFFER_ALIGNMENT;
    void *buffer = rounded > bytes ? aligned_alloc(BUFFER_ALIGNMENT, rounded) : NULL;

    return buffer ? memset(buffer, 0, rounded) : NULL;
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

#include "ising/resources.h"

#include "ising/instance.h"

static thread_local int sharing_jobs = 1;

bool ising_device_open(SkeinDevice *device, const char *name, GError **error)
{
    SkeinMessage why;

    return skein_device_open(device, name, "auto", &why) == SKEIN_OK || fail(error, "%s", why.text);
}

SkeinDevice device_or_cpu(const SkeinDevice *device)
{
    SkeinDevice cpu;

    if (device)
        return *device;
    if (!ising_device_open(&cpu, "cpu", NULL))
        cpu = (SkeinDevice){.width = skein_width_best(), .threads = 1};
    return cpu;
}

double usable_memory(void)
{
    return 0.9 * skein_host_memory() / sharing_jobs;
}

GPtrArray *buffers_new(int count, size_t bytes)
{
    g_autoptr(GPtrArray) buffers = g_ptr_array_new_with_free_func(skein_buffer_free);

    for (int n = 0; n < count; n++) {
        g_ptr_array_add(buffers, skein_buffer_new(bytes));
        if (!buffers->pdata[n])
            return NULL;
    }
    return g_steal_pointer(&buffers);
}

void share_machine(int jobs)
{
    sharing_jobs = jobs;
}

bool has_machine_alone(void)
{
    return sharing_jobs == 1;
}

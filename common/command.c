#include "common/command.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

bool command_parse(SkeinDevice *device, const Command *command, int *argc, char ***argv,
                   GError **error)
{
    g_autofree char *device_name = NULL;
    gboolean version = FALSE, list_devices = FALSE;
    const GOptionEntry shared[] = {
        {"device", 0, 0, G_OPTION_ARG_STRING, &device_name,
         "Where to run: cpu, cuda[:N], opencl[:N] or auto", "DEVICE"},
        {"list-devices", 0, 0, G_OPTION_ARG_NONE, &list_devices, "List the devices", NULL},
        {"version", 0, 0, G_OPTION_ARG_NONE, &version, "Print the version", NULL},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new(command->arguments);
    SkeinMessage why;

    /* Characters only: numbers are read and written the same way in every locale. */
    setlocale(LC_CTYPE, "");
    g_set_prgname(command->name);
    g_option_context_set_summary(context, command->summary);
    g_option_context_add_main_entries(context, command->options, NULL);
    g_option_context_add_main_entries(context, shared, NULL);
    if (!g_option_context_parse(context, argc, argv, error))
        return false;
    if (version)
        printf("%s %s\n", command->name, SKEIN_VERSION);
    if (list_devices)
        skein_devices_print();
    if (version || list_devices)
        exit(STATUS_DONE);
    switch (skein_device_open(device, device_name, "auto", &why)) {
    case SKEIN_OK: return true;
    case SKEIN_UNKNOWN_NAME: return fail_usage(error, "%s", why.text);
    default: return fail(error, "%s", why.text);
    }
}

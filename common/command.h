/* The command line that the solvers share: --help, --version, --device and --list-devices. */
#ifndef COMMON_COMMAND_H
#define COMMON_COMMAND_H

#include "common/error.h"

#include <skein/skein.h>

typedef struct {
    const char *name;
    const char *arguments; /* for the usage line */
    const char *summary;
    const GOptionEntry *options;
} Command;

/* Takes the options out of argv and opens the device. The options that only print, exit. */
bool command_parse(SkeinDevice *device, const Command *command, int *argc, char ***argv,
                   GError **error);

#endif

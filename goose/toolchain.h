/* The C compiler that goosecc drives, Skein's own files, and a folder for intermediate ones.
 * Commands are arrays of words; no shell sees them. */
#ifndef GOOSE_TOOLCHAIN_H
#define GOOSE_TOOLCHAIN_H

#include "common/error.h"

typedef struct {
    char **compiler;
    char *include_folder, *library;
    char *folder;
    bool keeps_files;
    GPtrArray *files;
} Toolchain;

/* With a `keep_folder`, intermediate files go there and stay. Must be cleared even on failure. */
bool toolchain_init(Toolchain *toolchain, const char *keep_folder, GError **error);
void toolchain_clear(Toolchain *toolchain);

/* The path of a new intermediate file, named after `source`. The toolchain owns it. */
const char *toolchain_file(Toolchain *toolchain, const char *source, const char *ending);

/* A command that so far names the compiler. */
GPtrArray *command_new(const Toolchain *toolchain);
[[gnu::sentinel]] void command_add(GPtrArray *command, ...);
void command_add_all(GPtrArray *command, const GPtrArray *words);
/* The words of a string of ours, which are separated by spaces. */
void command_add_split(GPtrArray *command, const char *words);

/* A command that fails has said why, so the error's message is then empty. */
bool command_run(GPtrArray *command, GError **error);
/* Prints nothing unless it fails; gives what it wrote to stderr. */
bool command_run_quietly(GPtrArray *command, char **messages, GError **error);
/* Runs an array of commands side by side. */
bool commands_run(const GPtrArray *commands, GError **error);

#endif

/* Errors travel up as GError; only a command's main prints one and exits. */
#ifndef COMMON_ERROR_H
#define COMMON_ERROR_H

#include <glib.h>
#include <skein/gpu.h>

/* The exit statuses of every command, and the codes of its errors. */
typedef enum { STATUS_DONE = 0, STATUS_FAILED = 1, STATUS_USAGE = 2 } Status;

#define COMMAND_ERROR g_quark_from_static_string("skein")

/* Set the error and give false, so that `return fail(...)` ends a function. */
#define fail(error, ...) (g_set_error(error, COMMAND_ERROR, STATUS_FAILED, __VA_ARGS__), false)
#define fail_usage(error, ...) (g_set_error(error, COMMAND_ERROR, STATUS_USAGE, __VA_ARGS__), false)

/* Turns a GPU's failure, if it has had one, into an error. */
bool check_gpu(const SkeinGpu *gpu, GError **error);

/* Prints the error, unless it is empty, after `prefix` on stderr and returns the exit status that
 * goes with it. */
Status error_report(const char *prefix, const GError *error);

#endif

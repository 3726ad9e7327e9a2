#include "common/error.h"

#include <stdio.h>

bool check_gpu(const SkeinGpu *gpu, GError **error)
{
    return !skein_gpu_failure(gpu) || fail(error, "%s", skein_gpu_failure(gpu));
}

Status error_report(const char *prefix, const GError *error)
{
    bool usage =
        error->domain == G_OPTION_ERROR || g_error_matches(error, COMMAND_ERROR, STATUS_USAGE);

    fflush(stdout);
    if (*error->message)
        fprintf(stderr, "%s%s\n", prefix, error->message);
    if (usage)
        fprintf(stderr, "Try '%s --help'.\n", g_get_prgname());
    return usage ? STATUS_USAGE : STATUS_FAILED;
}

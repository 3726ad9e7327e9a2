#include "goose/kept_kernel.h"

#include <string.h>

void kept_kernel_clear(KeptKernel *kernel)
{
    g_free(kernel->loop);
    g_strfreev(kernel->captures);
    g_free(kernel->text);
}

static char *file_text(const KeptKernel *kernel)
{
    g_autofree char *captures = g_strjoinv(", ", kernel->captures);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA1, kernel->text, -1);

    return g_strdup_printf(
        "/* goosecc kernel, format 1. Edit below this comment.\n"
        " * loop: %s\n * lane bytes: %d\n * captured: %s\n * as generated: %s\n */%s",
        kernel->loop, kernel->lane_bytes, captures, digest, kernel->text);
}

static KeptState parse(KeptKernel *kernel, const char *contents)
{
    g_autoptr(GRegex) header =
        g_regex_new("/\\* goosecc kernel, format 1\\..*\\R"
                    "\\W*loop: (\\S+)\\s*\\* lane bytes: ([48])\\s*\\* captured: ?(.*?) *\\R"
                    "\\W*as generated: (\\w+)\\s*\\*/",
                    G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int end;

    if (!g_regex_match(header, contents, 0, &match))
        return strstr(contents, "SKEIN_ENTRIES") ? KEPT_STALE : KEPT_FOREIGN;
    g_match_info_fetch_pos(match, 0, NULL, &end);

    g_auto(GStrv) fields = g_match_info_fetch_all(match);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA1, contents + end, -1);

    /* The whole file is compiled, so that messages have its line numbers. */
    *kernel =
        (KeptKernel){g_strdup(fields[1]), g_strsplit(fields[3], ", ", -1), fields[2][0] - '0',
                     g_strdup(contents + (g_str_has_prefix(contents, "\xEF\xBB\xBF") ? 3 : 0))};
    return g_str_equal(digest, fields[4]) && g_str_has_prefix(contents, fields[0]) ? KEPT_WRITTEN
                                                                                   : KEPT_EDITED;
}

bool kept_kernel_update(KeptState *state, KeptKernel *edited, const KeptKernel *fresh,
                        const char *path, GError **error)
{
    g_autofree char *old = NULL, *new = file_text(fresh), *folder = g_path_get_dirname(path);
    g_auto(KeptKernel) found = {0};

    if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_get_contents(path, &old, NULL, error))
        return false;
    *state = old ? parse(&found, old) : KEPT_WRITTEN;
    if (*state == KEPT_EDITED && !g_str_equal(found.loop, fresh->loop))
        *state = KEPT_STALE;
    if (*state == KEPT_EDITED && edited) {
        *edited = found;
        found = (KeptKernel){0};
    }
    if (*state != KEPT_WRITTEN || g_strcmp0(old, new) == 0)
        return true;
    g_mkdir_with_parents(folder, 0777);
    return g_file_set_contents(path, new, -1, error);
}

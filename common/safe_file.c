#include "common/safe_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_to_write(GError **error, const char *name, int cause)
{
    return fail(error, "cannot write %s: %s", name, g_strerror(cause));
}

bool safe_file_check(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    struct stat status;
    bool exists = stat(path, &status) == 0;

    if (exists && S_ISDIR(status.st_mode))
        return fail_to_write(error, path, EISDIR);
    if (access(exists ? path : folder, W_OK) != 0)
        return fail_to_write(error, path, errno);
    return true;
}

bool safe_file_same(const char *path, const char *other)
{
    struct stat a, b;

    return stat(path, &a) == 0 && stat(other, &b) == 0 && S_ISREG(a.st_mode) &&
           a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static bool write_stream(FILE *stream, const char *name, const void *bytes, size_t size,
                         GError **error)
{
    if (!stream || fwrite(bytes, 1, size, stream) != size || fflush(stream) != 0)
        return fail_to_write(error, name, errno);
    return true;
}

bool safe_file_write(const char *path, const void *bytes, size_t size, GError **error)
{
    struct stat status;

    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        FILE *stream = fopen(path, "wb");
        bool written = write_stream(stream, path, bytes, size, error);

        if (stream)
            fclose(stream);
        return written;
    }
    g_autofree char *target = realpath(path, NULL);

    return g_file_set_contents(target ? target : path, bytes, (gssize)size, error);
}

bool safe_file_print(const void *bytes, size_t size, GError **error)
{
    return write_stream(stdout, "standard output", bytes, size, error);
}

/* One file for each key: a header, the whole key, and the binary. The key is compared in full and
 * the binary by its checksum. An entry is written under another name and renamed, so a reader sees
 * it whole or not at all. */
#include "backend.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    uint64_t key_size, binary_size, checksum;
} Header;

enum { LARGEST_BINARY = 1 << 28 };

/* FNV-1a. */
static uint64_t hash(const char *bytes, size_t size)
{
    uint64_t value = 0xCBF29CE484222325U;

    for (size_t i = 0; i < size; i++)
        value = (value ^ (unsigned char)bytes[i]) * 0x100000001B3U;
    return value;
}

/* False unless there is a folder that only this user can write to: its files are run as code. */
static bool entry_path(char path[PATH_MAX], const char *key)
{
    enum { NAME_ROOM = 40 };
    const char *base = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    bool has_base = base && *base == '/';
    struct stat status;

    if ((!has_base && !(home && *home)) || snprintf(path, PATH_MAX, has_base ? "%s" : "%s/.cache",
                                                    has_base ? base : home) > PATH_MAX - NAME_ROOM)
        return false;
    mkdir(path, 0700);
    char *end = stpcpy(path + strlen(path), "/skein");

    mkdir(path, 0700);
    if (stat(path, &status) != 0 || status.st_uid != geteuid() ||
        status.st_mode & (S_IWGRP | S_IWOTH))
        return false;
    sprintf(end, "/%016llx", (unsigned long long)hash(key, strlen(key)));
    return true;
}

static Binary read_entry(FILE *file, const char *key)
{
    Header header;

    if (fread(&header, sizeof header, 1, file) != 1 || header.key_size != strlen(key) ||
        header.binary_size > LARGEST_BINARY)
        return (Binary){0};
    char *bytes = malloc(header.key_size + header.binary_size);

    if (bytes && fread(bytes, header.key_size, 1, file) == 1 &&
        memcmp(bytes, key, header.key_size) == 0 &&
        fread(bytes, header.binary_size, 1, file) == 1 &&
        hash(bytes, header.binary_size) == header.checksum)
        return (Binary){bytes, header.binary_size};
    free(bytes);
    return (Binary){0};
}

Binary skein_cache_find(const char *key)
{
    char path[PATH_MAX];
    FILE *file = entry_path(path, key) ? fopen(path, "rbe") : NULL;

    if (!file)
        return (Binary){0};
    Binary binary = read_entry(file, key);

    fclose(file);
    return binary;
}

void skein_cache_store(const char *key, Binary binary)
{
    Header header = {strlen(key), binary.size, hash(binary.bytes, binary.size)};
    char path[PATH_MAX], draft[PATH_MAX];

    if (!entry_path(path, key))
        return;
    stpcpy(stpcpy(draft, path), ".XXXXXX");

    int descriptor = mkstemp(draft);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "wb");

    if (!file)
        return;
    bool written = fwrite(&header, sizeof header, 1, file) == 1 && fputs(key, file) >= 0 &&
                   fwrite(binary.bytes, binary.size, 1, file) == 1;

    if (fclose(file) != 0 || !written || rename(draft, path) != 0)
        unlink(draft);
}

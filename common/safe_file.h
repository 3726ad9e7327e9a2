/* Output files that appear whole or not at all: written under another name, then renamed. */
#ifndef COMMON_SAFE_FILE_H
#define COMMON_SAFE_FILE_H

#include "common/error.h"

/* Fails now, before the work is done, if `path` plainly cannot be written later. */
bool safe_file_check(const char *path, GError **error);

/* Whether both paths lead to one regular file. */
bool safe_file_same(const char *path, const char *other);

/* A link is followed, and a device or pipe is written in place. */
bool safe_file_write(const char *path, const void *bytes, size_t size, GError **error);

/* Writes and flushes standard output. */
bool safe_file_print(const void *bytes, size_t size, GError **error);

#endif

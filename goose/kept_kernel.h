/* A generated kernel in a file of the user's, who may edit it. docs/goosecc.md gives the format. */
#ifndef GOOSE_KEPT_KERNEL_H
#define GOOSE_KEPT_KERNEL_H

#include "common/error.h"

typedef struct {
    char *loop;      /* says which loop it is for */
    char **captures; /* what its entry is handed the addresses of */
    int lane_bytes;
    char *text;
} KeptKernel;

typedef enum {
    KEPT_WRITTEN, /* there was none, or one that nobody had edited */
    KEPT_EDITED,
    KEPT_STALE,  /* edited, but for another loop */
    KEPT_FOREIGN /* not a kernel of goosecc's */
} KeptState;

/* Writes a fresh kernel to the path, unless that would lose anything. If the file is KEPT_EDITED
 * and `edited` is not NULL, fills that from it. */
bool kept_kernel_update(KeptState *state, KeptKernel *edited, const KeptKernel *fresh,
                        const char *path, GError **error);
void kept_kernel_clear(KeptKernel *kernel);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(KeptKernel, kept_kernel_clear)

#endif

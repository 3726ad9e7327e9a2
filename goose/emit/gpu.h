/* Writes a kernel in the dialect, for CUDA and OpenCL. */
#ifndef GOOSE_EMIT_GPU_H
#define GOOSE_EMIT_GPU_H

#include "goose/emit/emitter.h"

/* `footprints` are the kernel's, in the order that the host lists them. */
void gpu_text_init(GpuText *gpu, Kernel *kernel, const GArray *footprints, int copies);
void gpu_text_clear(GpuText *gpu);

/* Declares on the host a SkeinLoopKernel with this name and these fields, and its parameters. */
void gpu_text_declare(GString *out, const GpuText *gpu, Emitter *host, const char *name,
                      const char *fields);

#endif

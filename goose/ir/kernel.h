/* One marked loop: its graph, and the effects that the graph computes. */
#ifndef GOOSE_IR_KERNEL_H
#define GOOSE_IR_KERNEL_H

#include "common/error.h"
#include "goose/ir/ir.h"

/* A variable from outside the loop. The kernel is handed its address. */
typedef struct {
    const char *name;
    bool used_outside;
    bool aliasable; /* a pointer could lead to it */
} Capture;

/* A place that belongs to one iteration, and what is left in it where `mask` holds. */
typedef struct {
    Place *place;
    Value *value, *mask;
} Store;

/* A place that all iterations write. `value` is what one leaves there, in terms of `carried`. */
typedef struct {
    Place *place;
    Value *value, *carried;
    /* Set by kernel_find_results: */
    SkeinCombine combine;
    Value *assigned; /* for SKEIN_LAST: whether the iteration gave it a new value */
} Shared;

typedef struct {
    Graph graph;
    Location location;
    Loop *loop;
    Value *assumption; /* what must hold before the loop for the kernel to be right */
    GArray *captures, *stores;
    GArray *shared;  /* all of them */
    GArray *results; /* those that outlive the loop */
} Kernel;

Kernel *kernel_new(void);
void kernel_free(Kernel *kernel);

/* The capture that holds this place, or NULL. */
const Capture *kernel_capture_of(const Kernel *kernel, const Place *place);

/* Every value that the kernel's effects depend on. */
GPtrArray *kernel_live_values(const Kernel *kernel);

typedef struct {
    Place *place;
    bool written;
    bool read;    /* inside the loop, not just before it */
    bool guarded; /* only under a condition */
} Access;

/* Every place that the kernel reads or writes, once: the stores first, in their order. */
GArray *kernel_accesses(const Kernel *kernel);

/* Refuses a loop with file, line and reason. */
#define refuse_at(error, location, format, ...)                                                    \
    fail(error, "%s:%u: error: " format, (location).file, (location).line, ##__VA_ARGS__)

#endif

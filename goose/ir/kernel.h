/* One marked loop: its graph, and the effects that the graph computes. */
#ifndef GOOSE_IR_KERNEL_H
#define GOOSE_IR_KERNEL_H

#include "goose/arrays.h"
#include "goose/diagnostic.h"
#include "goose/ir/ir.h"

/* A variable from outside the loop. The kernel is handed its address. */
typedef struct {
    const char *name;
    int64_t size; /* 0 if it is not a constant */
    bool used_outside;
    bool aliasable; /* a pointer could lead to it */
} Capture;

/* A place that all iterations write. `value` is what one leaves there, in terms of `carried`. */
typedef struct {
    Place *place;
    Value *value, *carried;
    /* Set by kernel_find_results: */
    int rule;        /* as in skein/partial.h */
    Value *identity; /* what `carried` stands for */
    Value *assigned; /* whether the iteration gave it a value */
    /* If the rule compares keys: */
    Place *key_place;
    Value *key, *forced;
    Value *contends; /* whether the iteration may beat the leader */
    Value *leader;
} Shared;

/* One read or write of a shared place, as the program has it. */
typedef struct Event {
    Place *place;
    Value *value, *mask;
    Loop *loop;
    bool writes;
    const struct Event *earlier;
} Event;

/* Any place that may meet the pattern has this mode. */
typedef struct {
    const Place *pattern;
    AccessMode mode;
    AccessMode fallback; /* if it turns out to be more than summed */
} Plan;

typedef struct {
    Graph graph;
    Location location;
    bool zeroes_results;
    bool runs_in_order; /* under --goose-strict, since iterations share a real sum or product */
    int cheapened;      /* divisions and powers that have become products */
    Loop *loop;
    Value *assumption; /* what must hold before the loop for the kernel to be right */
    Value *order;      /* at the end of an iteration */
    const Event *last_event;
    GArray *captures, *plans;
    GArray *shared;  /* all of them */
    GArray *results; /* those that outlive the loop, and their keys */
} Kernel;

Kernel *kernel_new(void);
void kernel_free(Kernel *kernel);

/* The captured variable that the place lies in, or NULL. */
const Capture *kernel_capture_of(const Kernel *kernel, const Place *place);
/* The result whose carried value or leader this is, or NULL. */
const Shared *kernel_result_of(const Kernel *kernel, const Value *value);

/* Adds to `values`, which may hold NULLs and repeats, all that they depend on, and sorts them in
 * the order in which they were made. Returns the array. */
GPtrArray *kernel_close_values(const Kernel *kernel, GPtrArray *values);
/* Every value that the kernel's effects depend on. */
GPtrArray *kernel_live_values(const Kernel *kernel);

/* A load, read, write or store. */
typedef struct {
    Place *place;
    Value *mask;
    Value *written; /* NULL if it reads */
    Value *node;    /* NULL for a store */
    Loop *scope;    /* whose trips make it */
} Use;

GArray *kernel_uses(const Kernel *kernel);

typedef struct {
    Place *place;
    bool written;
    bool read;    /* inside the loop, not just before it */
    bool guarded; /* only under a condition */
} Access;

/* Every place that the kernel reads or writes, shared ones included, once. */
GArray *kernel_accesses(const Kernel *kernel);

#endif

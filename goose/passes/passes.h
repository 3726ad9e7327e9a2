/* The passes between lowering and emission, in the order that they run. */
#ifndef GOOSE_PASSES_H
#define GOOSE_PASSES_H

#include "goose/passes/chain.h"

/* plans.c: chooses how the places that may meet are accessed. True if the loop must be lowered
 * again. */
bool kernel_revise_plans(Kernel *kernel);

/* results.c */
/* Lists as results the shared places that outlive the loop, or whose carried value is needed. */
void kernel_list_results(Kernel *kernel);
/* Gives each its rule. Any other flow of a value from one iteration to the next is refused. */
bool kernel_find_results(Kernel *kernel, GError **error);

/* Under --goose-strict, leaves to the C compiler a loop whose iterations share a real sum or
 * product. */
void kernel_keep_strict_order(Kernel *kernel);

/* extrema.c: if the chain's variable is a minimum or maximum, gives it that rule, and also the
 * results that change just when it does. False if it is none, or steers any other result. */
bool kernel_find_extremum(Kernel *kernel, Shared *key, const Chain *chain);

/* dependences.c: refuses a loop in which two iterations plainly meet. Whether others do is checked
 * when the loop runs. */
bool kernel_check_dependences(const Kernel *kernel, GError **error);

/* demands.c: sets the demand of every live value. */
void kernel_find_demands(Kernel *kernel);

/* quotients.c: replaces divisions and powers with cheaper operations, as far as the demands allow.
 */
void kernel_cheapen_quotients(Kernel *kernel);

/* costs.c: cycles for one vector of each value, roughly, on the divider and on the other units. */
typedef struct {
    double divider, others;
} Cost;

void cost_add(Cost *cost, const Value *value);
/* Whether the divider could take this many reciprocal roots while the other units work. */
bool cost_hides_roots(Cost cost, int roots, int copies);

/* inspection.c */
/* An inspector's report of an irregular access, in each trip of `scope` where `mask` holds. */
typedef struct {
    Place *place;
    Value *mask;
    Loop *scope;
    bool is_run; /* it covers all trips of the place's own loop, which lies just inside */
    /* Or a run of the index array that the place's address is a multiple of, plus a constant: */
    Place *indices;
    int64_t scale;
} Touch;

typedef struct {
    GArray *touches;      /* a load's comes before those that depend on it */
    GPtrArray *live;      /* the values that they need */
    GHashTable *steering; /* the places whose values lead to other loads */
    GHashTable *whole;    /* the irregular places that count as all of their declared arrays */
} Inspection;

/* Must be cleared even if it refuses the loop. */
bool inspection_init(Inspection *inspection, Kernel *kernel, GError **error);
void inspection_clear(Inspection *inspection);

/* trips.c */
/* A phi, and how its value can be put together from separate trips. */
typedef struct {
    const Value *phi;
    int rule;
    Value *identity;
    Value *assigned; /* for SKEIN_LAST: whether this trip gives it a value */
} Carry;

/* One Carry for each phi of the loop among `live`, or NULL if its trips must run in order. */
GArray *loop_carries(Kernel *kernel, const GPtrArray *live, const Loop *loop);
/* The carries of the kernel's inner loop, if it has one alone at the top that only sums, so that
 * its trips can be shared out. Otherwise empty. */
GArray *kernel_sliceable_sums(Kernel *kernel);

/* idle.c */
/* Where a trip of an innermost loop writes to memory, or changes one of the phis among these
 * values. */
Value *loop_change_condition(Kernel *kernel, const Loop *loop, const GPtrArray *phis);
/* The same for all its phis, if it is worth a branch to skip the other trips. Otherwise NULL. */
Value *loop_busy_condition(Kernel *kernel, const Loop *loop);

/* lanes.c */
/* The carries of the innermost loops, if their trips can be lanes. Otherwise NULL. */
GArray *kernel_inner_carries(Kernel *kernel);
/* Whether those trips make better lanes than the iterations of the parallel loop do. */
bool kernel_prefers_inner_lanes(const Kernel *kernel);
/* The kernel's inner loop, if it has only one. */
Loop *kernel_only_inner_loop(const Kernel *kernel);
/* The same, if all iterations make the same trips. */
Loop *kernel_even_inner_loop(const Kernel *kernel);

#endif

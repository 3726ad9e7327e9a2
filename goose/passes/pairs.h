/* A pair loop sums, for each iteration, a function of that iteration's values and of one trip's.
 * The iterations are its rows and the trips its sources. What depends on one side alone is a term,
 * which is computed once and kept in a column of a table. libskein can then take the pairs in any
 * order: each once for both sides, or only those that may add something.
 *
 * An inner loop that does more than that may still be idle unless a pair passes some test. That
 * test alone is then made a pair loop, which lists the trips that each iteration needs. */
#ifndef GOOSE_PASSES_PAIRS_H
#define GOOSE_PASSES_PAIRS_H

#include "goose/passes/passes.h"

typedef enum { SIDE_ROW, SIDE_SOURCE } Side;

/* A term of either side, or twins: one of each that are likely to hold the same numbers. */
typedef struct {
    Value *of[2];
} Column;

/* What a phi of the inner loop comes to: a value from outside that loop, perhaps plus a sum. */
typedef struct {
    const Value *phi;
    Value *value;
    int sum; /* or -1 */
} Outcome;

typedef struct {
    const char *obstacle; /* why this is no pair loop; then only the other reasons are set */
    Loop *loop;
    GArray *columns, *outcomes;
    GPtrArray *increments;  /* what a trip adds to each sum, in the kernel's own values */
    bool reads_tables;      /* at an index that both sides make */
    bool keeps_last_values; /* which only running the inner loop gives */
    int least_packed_rows;  /* for tables to pay even if every pair is taken, one way */
    Value *assumption;

    /* If it only lists trips, the one increment is the test, and `loop` stands for all sources. */
    const char *why_only_listed; /* or NULL */
    const Loop *listed_loop;
    bool needs_order; /* of the trips */
    bool is_skewed;   /* trip t of iteration n is source n + t, not source t */

    /* These are in terms of OP_TERM. A list of twice the sums goes on with the reactions: what the
     * row adds to the source's sums. */
    GPtrArray *shares;
    GPtrArray *mutual_shares;                    /* for two different particles */
    GPtrArray *tested_shares;                    /* for bounding */
    const char *why_not_mutual, *why_not_culled; /* or NULL */
} Pairs;

/* pairs.c */
void pairs_init(Pairs *pairs, Kernel *kernel);
void pairs_clear(Pairs *pairs);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pairs, pairs_clear)

static inline bool depends_on_both(const Value *value)
{
    return value->varying && scope_depth(value->scope) > 0;
}

static inline Side side_of(const Value *term)
{
    return term->scope->depth == 0 ? SIDE_ROW : SIDE_SOURCE;
}

/* Whether nothing but the last values of shared temporaries depends on the phi. */
bool is_only_a_last_value(const Kernel *kernel, const GPtrArray *live, const Value *phi);

/* listing.c: sets the loop and the increment for listing trips. Returns why not, or NULL. */
const char *pairs_find_test(Pairs *pairs, Kernel *kernel);

/* columns.c */
/* Lists the terms of the increments and pairs the twins, or names an obstacle. */
void pairs_find_columns(Pairs *pairs, Kernel *kernel);
/* Whether it can be computed before the loop runs, knowing its own side's counter alone. */
bool is_term(const Kernel *kernel, Value *term);
/* A truth is kept as an integer. */
Value *term_as_stored(Graph *graph, Value *term);
bool pairs_have_twins(const Pairs *pairs);

/* symmetry.c */
typedef enum {
    WITH_REACTIONS = 1,
    OF_DIFFERENT_PARTICLES = 2 /* so twin counters are unequal */
} ShareOptions;

/* The increments in terms of OP_TERM, in a form that lets the two directions share their work. */
GPtrArray *pairs_build_shares(Pairs *pairs, Kernel *kernel, int options);

/* vanishing.c: whether some range of the terms could make the share zero. */
bool share_may_vanish(const Value *share);

#endif

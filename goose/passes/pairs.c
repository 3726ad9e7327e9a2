/* Decides whether a kernel is a pair loop, and what can be made of it. */
#include "goose/passes/pairs.h"

#include "goose/ir/build.h"

typedef struct {
    Graph *graph;
    const Chain *chain;
    GHashTable *known;
    bool failed;
} Rewriter;

static Value *quicken(Rewriter *rewriter, Value *value);

/* (x + a) + b as x + (a + b), for a term of each side, which reads the same from both. */
static Value *regroup_terms(Graph *graph, Value *sum, Value *term)
{
    for (int a = 0; a < 2 && sum->op == OP_ADD && term->scope && !depends_on_both(term); a++) {
        Value *other = sum->args[a];

        if (other->scope && !depends_on_both(other) && side_of(other) != side_of(term))
            return build_binary(graph, OP_ADD, sum->args[!a],
                                build_binary(graph, OP_ADD, other, term));
    }
    return NULL;
}

/* A reciprocal can be a term, or serve several quotients. If it overflows, the row's sums are not
 * finite, and the row is run as it is written. */
static Value *quicken_operation(Rewriter *rewriter, Value *value)
{
    Graph *graph = rewriter->graph;
    Value *args[MAX_ARGUMENTS] = {NULL}, *regrouped = NULL;

    for (int a = 0; a < MAX_ARGUMENTS && value->args[a]; a++)
        args[a] = quicken(rewriter, value->args[a]);
    if (value->op == OP_DIVIDE)
        return build_binary(graph, OP_MULTIPLY, args[0], build_reciprocal(graph, args[1]));
    for (int a = 0; a < 2 && value->op == OP_ADD && !regrouped; a++)
        regrouped = depends_on_both(args[a]) ? regroup_terms(graph, args[a], args[!a]) : NULL;
    return regrouped ? regrouped : build_like(graph, value, args);
}

static Value *quicken(Rewriter *rewriter, Value *value)
{
    if (!depends_on_both(value) || !is_real(value) || value->op < OP_CONVERT ||
        value->demand != DEMAND_LOOSE)
        return value;
    if (!g_hash_table_contains(rewriter->known, value))
        g_hash_table_insert(rewriter->known, value, quicken_operation(rewriter, value));
    return g_hash_table_lookup(rewriter->known, value);
}

static Value *increment_of(Rewriter *rewriter, Value *link);

static Value *build_increment(Rewriter *rewriter, Value *link)
{
    Graph *graph = rewriter->graph;
    Value *a = link->args[0], *b = link->args[1];

    if (link->op == OP_SELECT)
        return build_select(graph, a, increment_of(rewriter, b),
                            increment_of(rewriter, link->args[2]));
    if (link->op == OP_CONVERT)
        return build_convert(graph, link->type, increment_of(rewriter, a));
    if (link->op != OP_ADD && link->op != OP_SUBTRACT) {
        rewriter->failed |= link != rewriter->chain->start;
        return build_integer(graph, link->type, 0);
    }
    bool comes_first = chain_has(rewriter->chain, a);
    Value *before = increment_of(rewriter, comes_first ? a : b);
    Value *amount = quicken(rewriter, comes_first ? b : a);

    if (!is_zero_constant(before))
        return build_binary(graph, link->op, before, amount);
    return link->op == OP_ADD ? amount : build_negate(graph, amount);
}

/* What a trip has added to the sum by this link of its chain. */
static Value *increment_of(Rewriter *rewriter, Value *link)
{
    if (!g_hash_table_contains(rewriter->known, link))
        g_hash_table_insert(rewriter->known, link, build_increment(rewriter, link));
    return g_hash_table_lookup(rewriter->known, link);
}

static bool add_sum(Pairs *pairs, Graph *graph, const Chain *chain)
{
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    Rewriter rewriter = {graph, chain, known, false};
    Value *increment = increment_of(&rewriter, chain->start->args[1]);
    guint number = pairs->increments->len;

    if (!g_ptr_array_find(pairs->increments, increment, &number))
        g_ptr_array_add(pairs->increments, increment);
    APPEND(pairs->outcomes, Outcome, chain->start, chain->start->args[0], (int)number);
    return !rewriter.failed;
}

bool is_only_a_last_value(const Kernel *kernel, const GPtrArray *live, const Value *phi)
{
    g_autoptr(GArray) uses = kernel_uses(kernel);
    g_auto(Chain) chain = {0};

    chain_init(&chain, kernel, live, phi);

    EACH (const Use, use, uses)
        if (chain_has(&chain, use->written) || chain_has(&chain, use->mask) ||
            chain_has(&chain, use->place->index))
            return false;
    EACH (const Shared, result, kernel->results)
        if (result->rule != SKEIN_LAST && chain_has(&chain, result->value))
            return false;
    return true;
}

/* A sum whose first value is the memory's may be stored whether or not a trip added to it. */
static bool add_outcome(Pairs *pairs, Kernel *kernel, const GPtrArray *live, const Carry *carry)
{
    Value *first = carry->phi->args[0], *next = carry->phi->args[1],
          *preloaded = carry->phi->preloaded;
    g_auto(Chain) chain = {0};

    chain_init(&chain, kernel, live, carry->phi);
    if (carry->rule == SKEIN_SUM && carry->phi->type != TYPE_BOOL)
        return add_sum(pairs, &kernel->graph, &chain);
    if (scope_depth(next->scope) < 1) {
        APPEND(pairs->outcomes, Outcome, carry->phi, next, -1);
        return true;
    }
    if (preloaded) {
        APPEND(pairs->outcomes, Outcome, carry->phi,
               build_binary(&kernel->graph, OP_OR, first, preloaded), -1);
        return true;
    }
    APPEND(pairs->outcomes, Outcome, carry->phi, first, -1);
    pairs->keeps_last_values = true;
    return is_only_a_last_value(kernel, live, carry->phi);
}

static const char *find_outcomes(Pairs *pairs, Kernel *kernel)
{
    g_autoptr(GPtrArray) live = kernel_live_values(kernel);
    g_autoptr(GArray) uses = kernel_uses(kernel), carries = NULL;

    if (kernel->graph.is_strict)
        return "--goose-strict keeps the order of sums";
    if (!pairs->loop || pairs->loop->mask->scope)
        return "not all iterations make the same trips of one inner loop";
    EACH_POINTER (const Value, value, live)
        if (value->type == TYPE_F128)
            return "the precision is quadruple";
    EACH (const Use, use, uses)
        if (use->scope == pairs->loop && (use->written || use->node->op == OP_READ))
            return "the inner loop writes to memory";
    carries = loop_carries(kernel, live, pairs->loop);

    bool only_sums = carries != NULL;

    for (guint c = 0; only_sums && c < carries->len; c++)
        only_sums = add_outcome(pairs, kernel, live, &g_array_index(carries, Carry, c));
    return only_sums && pairs->increments->len > 0 ? NULL : "the inner loop does more than sum";
}

/* Whether it is finite whenever the terms are, short of an overflow. */
static bool is_tame(const Value *value, int depth)
{
    if (!depends_on_both(value) || !is_real(value))
        return true;
    if (depth == 0 || value->op == OP_RSQRT || value->op == OP_LOAD ||
        (value->op == OP_DIVIDE && value->args[1]->scope) ||
        (value->op == OP_CALL && !has_trait(value, MATH_STEPS)))
        return false;
    for (int a = 0; a < MAX_ARGUMENTS && value->args[a]; a++)
        if (!is_tame(value->args[a], depth - 1))
            return false;
    return true;
}

/* `c ? f * dx : 0` as `(c ? f : 0) * dx`, so that one choice serves a vector's components and the
 * product is fused with the sum. */
static Value *choose_factor(Graph *graph, Value *share)
{
    enum { DEEPEST_TAME = 6 };

    if (share->op == OP_NEGATE)
        return build_negate(graph, choose_factor(graph, share->args[0]));
    if (share->op != OP_SELECT || !is_real(share) ||
        is_zero_constant(share->args[1]) == is_zero_constant(share->args[2]))
        return share;
    int arm = is_zero_constant(share->args[1]) ? 2 : 1;
    Value *product = choose_factor(graph, share->args[arm]);

    for (int a = 0; a < 2 && product->op == OP_MULTIPLY; a++) {
        Value *args[] = {share->args[0], share->args[1], share->args[2]};

        args[arm] = product->args[!a];
        if (is_tame(product->args[a], DEEPEST_TAME))
            return build_binary(graph, OP_MULTIPLY, product->args[a],
                                build_like(graph, share, args));
    }
    return share;
}

static GPtrArray *shares_to_add(Pairs *pairs, Kernel *kernel, int options)
{
    GPtrArray *shares = pairs_build_shares(pairs, kernel, options);

    for (guint s = 0; s < shares->len; s++)
        shares->pdata[s] = choose_factor(&kernel->graph, shares->pdata[s]);
    return shares;
}

static double cycles_for(const Kernel *kernel, GPtrArray *shares)
{
    g_autoptr(GPtrArray) values = kernel_close_values(kernel, g_ptr_array_copy(shares, NULL, NULL));
    Cost cost = {0, 0.4 * shares->len};

    EACH_POINTER (const Value, value, values)
        if (depends_on_both(value))
            cost_add(&cost, value);
    return cost.divider + cost.others;
}

/* Packing a source costs about as much as two rows. It soon pays if it takes arithmetic out of the
 * inner loop, and in the end for a long body, of which the tables' code keeps more in flight. */
static int rows_that_repay_packing(const Kernel *kernel, const Pairs *pairs)
{
    enum { FEW_ROWS = 24, MANY_ROWS = 256, LONG_BODY = 14 };
    g_autoptr(GPtrArray) live = kernel_live_values(kernel);
    double packed = cycles_for(kernel, pairs->shares);

    EACH_POINTER (const Value, value, live)
        if (value->scope == pairs->loop && value->op >= OP_CONVERT && !value->varying &&
            is_real(value))
            return FEW_ROWS;
    if (packed < 0.9 * cycles_for(kernel, pairs->increments))
        return FEW_ROWS;
    return packed >= LONG_BODY ? MANY_ROWS : G_MAXINT;
}

static const char *plan_symmetry(Pairs *pairs, Kernel *kernel)
{
    /* The sources' sums go through memory, which takes back some of the saving. */
    const double most_of_one_direction = 1.8;

    if (!pairs_have_twins(pairs))
        return "the two loops read different data";
    pairs->mutual_shares = shares_to_add(pairs, kernel, WITH_REACTIONS | OF_DIFFERENT_PARTICLES);
    if (cycles_for(kernel, pairs->mutual_shares) >
        most_of_one_direction * cycles_for(kernel, pairs->shares))
        return "the two directions of a pair share too little work";
    return NULL;
}

static const char *plan_culling(Pairs *pairs, Kernel *kernel)
{
    pairs->tested_shares =
        pairs_build_shares(pairs, kernel, pairs->why_not_mutual ? 0 : WITH_REACTIONS);
    EACH_POINTER (const Value, share, pairs->tested_shares)
        if (!share_may_vanish(share))
            return "a sum has no range in which it gets nothing";
    return pairs_have_twins(pairs) ? NULL : "the two loops have no coordinates in common";
}

static void start(Pairs *pairs, Loop *loop)
{
    *pairs = (Pairs){.loop = loop,
                     .columns = g_array_new(FALSE, FALSE, sizeof(Column)),
                     .outcomes = g_array_new(FALSE, FALSE, sizeof(Outcome)),
                     .increments = g_ptr_array_new()};
}

static void try_listing(Pairs *pairs, Kernel *kernel)
{
    const char *reason = pairs->obstacle;

    pairs_clear(pairs);
    start(pairs, NULL);
    pairs->why_not_mutual = reason;
    pairs->why_not_culled = pairs_find_test(pairs, kernel);
    if (!pairs->why_not_culled) {
        pairs_find_columns(pairs, kernel);
        pairs->why_not_culled = pairs->obstacle;
    }
    if (!pairs->why_not_culled) {
        pairs->assumption = build_bool(&kernel->graph, true);
        pairs->shares = pairs_build_shares(pairs, kernel, 0);
        pairs->why_not_culled = plan_culling(pairs, kernel);
    }
    pairs->obstacle = pairs->why_not_culled ? reason : NULL;
    pairs->why_only_listed = pairs->why_not_culled ? NULL : reason;
}

void pairs_init(Pairs *pairs, Kernel *kernel)
{
    start(pairs, kernel_even_inner_loop(kernel));
    pairs->obstacle = find_outcomes(pairs, kernel);
    if (!pairs->obstacle)
        pairs_find_columns(pairs, kernel);
    if (pairs->obstacle) {
        try_listing(pairs, kernel);
        return;
    }
    pairs->loop->is_innermost = true;
    pairs->assumption = pairs->loop->mask;
    pairs->shares = shares_to_add(pairs, kernel, 0);
    pairs->least_packed_rows = rows_that_repay_packing(kernel, pairs);
    pairs->why_not_mutual = plan_symmetry(pairs, kernel);
    pairs->why_not_culled = plan_culling(pairs, kernel);
}

void pairs_clear(Pairs *pairs)
{
    g_clear_pointer(&pairs->columns, g_array_unref);
    g_clear_pointer(&pairs->outcomes, g_array_unref);
    g_clear_pointer(&pairs->increments, g_ptr_array_unref);
    g_clear_pointer(&pairs->shares, g_ptr_array_unref);
    g_clear_pointer(&pairs->mutual_shares, g_ptr_array_unref);
    g_clear_pointer(&pairs->tested_shares, g_ptr_array_unref);
}

/* Rebuilds a pair's arithmetic from the table's columns, in both directions. Signs are moved
 * outwards and operands are put in one order, so that a - b and b - a, and all that follows from
 * them, become the same nodes. No rule changes a rounding. */
#include "goose/passes/pairs.h"

#include "goose/ir/build.h"

#include <math.h>

typedef struct {
    Value *value;
    bool negated;
    bool loses_zeros; /* a zero may have the wrong sign */
} Signed;

typedef struct {
    Pairs *pairs;
    Kernel *kernel;
    Graph *graph;
    bool swaps, are_different;
    GHashTable *forms, *literals;
} Builder;

static Signed normal_form(Builder *b, Value *value);

static Value *with_sign(const Builder *b, Signed form)
{
    return form.negated ? build_negate(b->graph, form.value) : form.value;
}

static Signed flipped(Signed form, bool flips)
{
    return (Signed){form.value, form.negated != flips, form.loses_zeros};
}

static Value *plain(Builder *b, Value *value)
{
    return with_sign(b, normal_form(b, value));
}

/* With the right sign of zero too, which 1 / x and atan2 depend on. */
static Value *literal(Builder *b, Value *value)
{
    Value *args[MAX_ARGUMENTS] = {NULL};

    if (!normal_form(b, value).loses_zeros)
        return plain(b, value);
    if (!g_hash_table_contains(b->literals, value)) {
        for (int a = 0; a < MAX_ARGUMENTS && value->args[a]; a++)
            args[a] = literal(b, value->args[a]);
        g_hash_table_insert(b->literals, value, build_like(b->graph, value, args));
    }
    return g_hash_table_lookup(b->literals, value);
}

static bool leads(const Value *x, const Value *y)
{
    int deeper = scope_depth(x->scope) - scope_depth(y->scope);

    return deeper ? deeper > 0 : x->id < y->id;
}

static Value *term_form(const Builder *b, Value *term)
{
    Value *stored = term_as_stored(b->graph, term);
    Side side = side_of(term), place = side ^ b->swaps;
    int64_t column = 0;

    while (g_array_index(b->pairs->columns, Column, column).of[side] != stored)
        column++;
    Value *leaf = graph_value(
        b->graph, (Value){.op = OP_TERM, .type = stored->type, .integer = 2 * column + place});

    leaf->scope = place == SIDE_ROW ? b->kernel->loop : b->pairs->loop;
    leaf->varying = place == SIDE_ROW;
    return build_convert(b->graph, term->type, leaf);
}

static Value *table_form(Builder *b, const Value *load)
{
    Place place = *load->place;

    place.index = plain(b, place.index);
    return graph_value(b->graph, (Value){.op = OP_LOAD,
                                         .type = load->type,
                                         .args = {plain(b, load->args[0])},
                                         .place = graph_place(b->graph, place)});
}

static Signed sum_form(Builder *b, const Value *sum)
{
    Signed x = normal_form(b, sum->args[0]);
    Signed y = flipped(normal_form(b, sum->args[1]), sum->op == OP_SUBTRACT);
    Signed first = leads(x.value, y.value) ? x : y, second = leads(x.value, y.value) ? y : x;

    if (is_real_constant(second.value, 0))
        return (Signed){first.value, first.negated, true};
    return (Signed){build_binary(b->graph, x.negated == y.negated ? OP_ADD : OP_SUBTRACT,
                                 first.value, second.value),
                    first.negated, first.negated || x.loses_zeros || y.loses_zeros};
}

static Signed product_form(Builder *b, const Value *product)
{
    Signed x = normal_form(b, product->args[0]), y = normal_form(b, product->args[1]);

    if (product->op == OP_DIVIDE && y.loses_zeros)
        y = (Signed){literal(b, product->args[1]), false, false};
    return (Signed){build_like(b->graph, product, (Value *[]){x.value, y.value}),
                    x.negated != y.negated,
                    (x.loses_zeros || y.loses_zeros) && product->args[0] != product->args[1]};
}

static bool is_twin_counter(const Builder *b, const Value *x, const Value *y)
{
    EACH (const Column, column, b->pairs->columns)
        if (x->op == OP_COUNTER && x->scope && y->scope && side_of(x) != side_of(y) &&
            column->of[side_of(x)] == x && column->of[side_of(y)] == y)
            return true;
    return false;
}

/* -x < y is -y < x. */
static Value *comparison_form(Builder *b, const Value *test)
{
    Signed x = normal_form(b, test->args[0]), y = normal_form(b, test->args[1]);
    bool flips = leads(x.value, y.value) ? x.negated : y.negated;

    if (b->are_different && op_facts[test->op].commutes &&
        is_twin_counter(b, test->args[0], test->args[1]))
        return build_bool(b->graph, test->op == OP_NOT_EQUAL);
    return build_binary(b->graph, test->op, with_sign(b, flipped(flips ? y : x, flips)),
                        with_sign(b, flipped(flips ? x : y, flips)));
}

/* Whether they are x < -u and u < x, which never both hold, given that u is positive. */
static bool exclude_each_other(Builder *b, const Value *below, const Value *above)
{
    if ((below->op != OP_LESS && below->op != OP_LESS_EQUAL) || above->op != below->op ||
        below->args[0] != above->args[1] || above->args[0]->scope ||
        below->args[1] != build_negate(b->graph, above->args[0]) || !is_real(above->args[0]))
        return false;
    Value *limit = above->args[0];

    if (limit->op == OP_CONSTANT)
        return limit->real > 0;
    b->pairs->assumption =
        build_binary(b->graph, OP_AND, b->pairs->assumption,
                     build_binary(b->graph, OP_LESS, build_real(b->graph, limit->type, 0), limit));
    return true;
}

static Signed choice_form(Builder *b, const Value *choice)
{
    Graph *graph = b->graph;
    Value *condition = plain(b, choice->args[0]);
    Signed x = normal_form(b, choice->args[1]), y = normal_form(b, choice->args[2]);
    bool zero_first = is_real_constant(x.value, 0), zero_second = is_real_constant(y.value, 0);
    bool negated = zero_second ? x.negated : y.negated;
    Value *first = zero_first ? x.value : with_sign(b, flipped(x, negated));
    Value *chosen = build_select(graph, condition, first, y.value);

    if (y.value->op == OP_SELECT && exclude_each_other(b, condition, y.value->args[0]))
        chosen = build_select(graph, y.value->args[0], y.value->args[1],
                              build_select(graph, condition, first, y.value->args[2]));
    return (Signed){chosen, negated,
                    x.loses_zeros || y.loses_zeros ||
                        ((zero_first || zero_second) && x.negated != y.negated)};
}

static Signed operation_form(Builder *b, const Value *value)
{
    bool is_odd = has_trait(value, MATH_ODD) ||
                  (value->op == OP_CONVERT && is_real(value) && is_real(value->args[0]));
    Value *args[MAX_ARGUMENTS] = {NULL};
    Signed form = {0};

    for (int a = 0; a < MAX_ARGUMENTS && value->args[a]; a++) {
        form = normal_form(b, value->args[a]);
        args[a] = is_odd || has_trait(value, MATH_EVEN) ? form.value
                  : is_call_of(value, "exp")            ? with_sign(b, form)
                                                        : literal(b, value->args[a]);
    }
    if ((is_call_of(value, "fmin") || is_call_of(value, "fmax")) && leads(args[1], args[0]))
        return (Signed){build_like(b->graph, value, (Value *[]){args[1], args[0]}), false, true};
    return (Signed){build_like(b->graph, value, args), is_odd && form.negated,
                    is_odd && form.loses_zeros};
}

static Signed build_form(Builder *b, Value *value)
{
    if (value->scope && !depends_on_both(value))
        return (Signed){term_form(b, value), false, false};
    if (value->op == OP_CONSTANT && is_real(value))
        return (Signed){build_real(b->graph, value->type, fabs(value->real)), signbit(value->real),
                        false};
    if (value->op == OP_NEGATE)
        return flipped(normal_form(b, value->args[0]), true);
    if (is_real(value) && (value->op == OP_MULTIPLY || value->op == OP_DIVIDE))
        return product_form(b, value);
    if (!value->scope)
        return (Signed){value, false, false};
    if (value->op == OP_LOAD)
        return (Signed){table_form(b, value), false, false};
    if (op_facts[value->op].compares)
        return (Signed){comparison_form(b, value), false, false};
    if (is_real(value) && (value->op == OP_ADD || value->op == OP_SUBTRACT))
        return sum_form(b, value);
    return is_real(value) && value->op == OP_SELECT ? choice_form(b, value)
                                                    : operation_form(b, value);
}

static Signed normal_form(Builder *b, Value *value)
{
    if (!g_hash_table_contains(b->forms, value)) {
        Signed form = build_form(b, value);

        g_hash_table_insert(b->forms, value, g_memdup2(&form, sizeof form));
    }
    return *(Signed *)g_hash_table_lookup(b->forms, value);
}

GPtrArray *pairs_build_shares(Pairs *pairs, Kernel *kernel, int options)
{
    GPtrArray *shares = g_ptr_array_new();

    for (int swaps = 0; swaps <= (options & WITH_REACTIONS); swaps++) {
        g_autoptr(GHashTable) forms = g_hash_table_new_full(NULL, NULL, NULL, g_free);
        g_autoptr(GHashTable) literals = g_hash_table_new(NULL, NULL);
        Builder builder = {pairs, kernel,  &kernel->graph, swaps, options & OF_DIFFERENT_PARTICLES,
                           forms, literals};

        EACH_POINTER (Value, increment, pairs->increments)
            g_ptr_array_add(shares, plain(&builder, increment));
    }
    return shares;
}

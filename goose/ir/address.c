#include "goose/ir/address.h"

#include "goose/ir/build.h"

#include <stdlib.h>

enum { MAX_TERMS = 24, MAX_STEPS = 2000 };

/* factor * atom * (trips made by the loop); either of the last two may be absent. With a loop, the
 * atom is known before the parallel one. */
typedef struct {
    uint64_t factor;
    Value *atom;
    Loop *loop;
} Term;

/* A sum that equals a value modulo 2^(its bits). */
typedef struct {
    Term terms[MAX_TERMS];
    int count;
    bool exact; /* equal as integers too */
} Linear;

typedef struct {
    Graph *graph;
    Value **assumption;
    int steps; /* shared subexpressions could otherwise take exponential time */
} Analysis;

static Value *constant(Graph *graph, uint64_t integer)
{
    return build_integer(graph, TYPE_I64, (int64_t)integer);
}

static bool add_term(Linear *sum, Term term)
{
    int t = 0;

    while (t < sum->count && (sum->terms[t].atom != term.atom || sum->terms[t].loop != term.loop))
        t++;
    if (t == MAX_TERMS)
        return false;
    if (t == sum->count)
        sum->terms[sum->count++] = (Term){0, term.atom, term.loop};
    sum->terms[t].factor += term.factor;
    if (sum->terms[t].factor == 0)
        sum->terms[t] = sum->terms[--sum->count];
    return true;
}

/* sum += scale * other, for a 64-bit scale that is known before the loop. */
static bool add_scaled(Linear *sum, Graph *graph, const Linear *other, Value *scale)
{
    for (int t = 0; t < other->count; t++) {
        Term term = other->terms[t];

        if (scale->op == OP_CONSTANT)
            term.factor *= scale->integer;
        else
            term.atom = term.atom ? build_binary(graph, OP_MULTIPLY, term.atom, scale) : scale;
        if (!add_term(sum, term))
            return false;
    }
    sum->exact &= other->exact;
    return true;
}

static Value *coefficient(Graph *graph, const Term *term)
{
    Value *factor = constant(graph, term->factor);

    return term->atom ? build_binary(graph, OP_MULTIPLY, term->atom, factor) : factor;
}

/* False if that cannot be known before the loop, or is plainly not so. */
static bool assume_fits(const Analysis *analysis, const Linear *linear, Type type)
{
    Graph *graph = analysis->graph;
    Value *zero = constant(graph, 0), *low = zero, *high = zero;

    for (const Term *term = linear->terms; term < linear->terms + linear->count; term++) {
        Value *down = coefficient(graph, term), *up = down;

        if (down->scope || (term->loop && (!term->loop->trips || term->loop->trips->scope)))
            return false;
        if (term->loop) {
            Value *last = build_binary(graph, OP_SUBTRACT, term->loop->trips, constant(graph, 1));
            Value *span = build_binary(graph, OP_MULTIPLY, down, last);
            Value *falls = build_binary(graph, OP_LESS, down, zero);

            down = build_select(graph, falls, span, zero);
            up = build_select(graph, falls, zero, span);
        }
        low = build_binary(graph, OP_ADD, low, down);
        high = build_binary(graph, OP_ADD, high, up);
    }
    bool is_signed = type_facts[type].is_signed;
    Value *fits = build_binary(
        graph, OP_AND,
        build_binary(graph, OP_LESS_EQUAL, constant(graph, is_signed ? INT32_MIN : 0), low),
        build_binary(graph, OP_LESS_EQUAL, high,
                     constant(graph, is_signed ? INT32_MAX : UINT32_MAX)));

    if (!is_false(fits))
        *analysis->assumption = build_binary(graph, OP_AND, *analysis->assumption, fits);
    return !is_false(fits);
}

static void linearise(Linear *result, Analysis *analysis, Value *value);

static bool add_value(Linear *sum, Analysis *analysis, Value *value, Value *scale)
{
    Linear part;

    linearise(&part, analysis, value);
    return add_scaled(sum, analysis->graph, &part, build_convert(analysis->graph, TYPE_I64, scale));
}

static bool linearise_conversion(Linear *result, Analysis *analysis, Value *value)
{
    Type from = value->args[0]->type;

    if (type_facts[from].is_real)
        return false;
    linearise(result, analysis, value->args[0]);

    bool widens = type_facts[from].size < type_facts[value->type].size;

    if (widens && !result->exact && !assume_fits(analysis, result, from))
        return false;
    result->exact = widens;
    return true;
}

static bool linearise_counter(Linear *result, Analysis *analysis, const Value *counter)
{
    Linear trips = {{{1, NULL, counter->loop}}, 1, true};

    result->exact = true;
    return add_value(result, analysis, counter->args[0], constant(analysis->graph, 1)) &&
           add_scaled(result, analysis->graph, &trips, counter->args[1]);
}

static bool linearise_operation(Linear *result, Analysis *analysis, Value *value)
{
    Graph *graph = analysis->graph;
    Value *a = value->args[0], *b = value->args[1], *one = constant(graph, 1);

    /* Signed arithmetic may not overflow in C. */
    *result = (Linear){.exact = type_facts[value->type].is_signed};
    switch (value->op) {
    case OP_CONSTANT: result->exact = true; return add_term(result, (Term){value->integer, 0, 0});
    case OP_COUNTER: return linearise_counter(result, analysis, value);
    case OP_CONVERT: return linearise_conversion(result, analysis, value);
    case OP_ADD: return add_value(result, analysis, a, one) && add_value(result, analysis, b, one);
    case OP_SUBTRACT:
        return add_value(result, analysis, a, one) &&
               add_value(result, analysis, b, constant(graph, -1));
    case OP_MULTIPLY:
        return b->scope ? !a->scope && add_value(result, analysis, b, a)
                        : add_value(result, analysis, a, b);
    case OP_SHIFT_LEFT:
        result->exact = false;
        return b->op == OP_CONSTANT &&
               add_value(result, analysis, a, constant(graph, (uint64_t)1 << (b->integer & 63)));
    default: return false;
    }
}

/* What is not linear becomes an atom. */
static void linearise(Linear *result, Analysis *analysis, Value *value)
{
    if (++analysis->steps >= MAX_STEPS || !linearise_operation(result, analysis, value))
        *result = (Linear){{{1, build_convert(analysis->graph, TYPE_I64, value), NULL}}, 1, true};
}

static int compare_terms(const void *left, const void *right)
{
    const Value *a = ((const Term *)left)->atom, *b = ((const Term *)right)->atom;

    return (a ? (int)a->id : -1) - (b ? (int)b->id : -1);
}

static guint64 common_divisor(guint64 a, guint64 b)
{
    return b ? common_divisor(b, a % b) : a;
}

static void add_to_place(Place *place, Graph *graph, const Term *term)
{
    Value *amount = coefficient(graph, term);
    Value **sum = amount->scope ? &place->index : &place->base;
    guint64 size = (int64_t)term->factor < 0 ? -term->factor : term->factor;

    if (term->loop)
        sum = &place->stride[term->loop->depth];
    *sum = *sum ? build_binary(graph, OP_ADD, *sum, amount) : amount;
    place->scope = deeper_scope(place->scope, term->loop ? term->loop : amount->scope);
    if (amount->source)
        return;
    place->base_period = common_divisor(place->base_period, size);
    if (sum != &place->base)
        place->period = common_divisor(place->period, size);
}

void address_analyse(Place *place, Graph *graph, Value *address, Value **assumption)
{
    Analysis analysis = {graph, assumption, 0};
    Linear linear;

    linearise(&linear, &analysis, address);
    qsort(linear.terms, linear.count, sizeof(Term), compare_terms);
    place->base = constant(graph, 0);
    place->source = address->source;
    place->lineage = address->lineage;
    for (const Term *term = linear.terms; term < linear.terms + linear.count; term++) {
        if (term->loop || term->atom)
            add_to_place(place, graph, term);
        else
            place->offset = (int64_t)term->factor;
    }
}

Value *address_cancel_counters(Graph *graph, Value *value)
{
    Value *assumption = build_bool(graph, true);
    Place sum = {0};

    if (!value->scope)
        return value;
    address_analyse(&sum, graph, value, &assumption);
    return sum.scope || !is_true(assumption)
               ? value
               : build_binary(graph, OP_ADD, sum.base, constant(graph, sum.offset));
}

bool places_may_meet(const Place *a, const Place *b)
{
    if (a->lineage != b->lineage)
        return false;
    int64_t period = (int64_t)(a->base == b->base ? common_divisor(a->period, b->period)
                                                  : common_divisor(a->base_period, b->base_period));
    int64_t distance = b->offset - a->offset;

    if (period == 0)
        return distance < a->storage.size && -distance < b->storage.size;
    distance = (distance % period + period) % period;
    return distance < a->storage.size || distance + b->storage.size > period;
}

#include "goose/ir/address.h"

#include "goose/ir/build.h"

#include <stdlib.h>

enum { MAX_TERMS = 24, MAX_STEPS = 2000 };

/* factor * invariant * (n of the loop); either of the last two may be absent. */
typedef struct {
    uint64_t factor;
    Value *invariant;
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

    while (t < sum->count &&
           (sum->terms[t].invariant != term.invariant || sum->terms[t].loop != term.loop))
        t++;
    if (t == MAX_TERMS)
        return false;
    if (t == sum->count)
        sum->terms[sum->count++] = (Term){0, term.invariant, term.loop};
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
            term.invariant =
                term.invariant ? build_binary(graph, OP_MULTIPLY, term.invariant, scale) : scale;
        if (!add_term(sum, term))
            return false;
    }
    sum->exact &= other->exact;
    return true;
}

static Value *coefficient(Graph *graph, const Term *term)
{
    Value *factor = constant(graph, term->factor);

    return term->invariant ? build_binary(graph, OP_MULTIPLY, term->invariant, factor) : factor;
}

static void assume_fits(const Analysis *analysis, const Linear *linear, Type type)
{
    Graph *graph = analysis->graph;
    Value *zero = constant(graph, 0), *low = zero, *high = zero;

    for (int t = 0; t < linear->count; t++) {
        const Term *term = &linear->terms[t];
        Value *down = coefficient(graph, term), *up = down;

        if (term->loop) {
            Value *last = build_binary(graph, OP_SUBTRACT, term->loop->trips, constant(graph, 1));
            Value *span = build_binary(graph, OP_MULTIPLY, down, last);
            Value *falls = build_binary(graph, OP_LESS, span, zero);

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

    *analysis->assumption = build_binary(graph, OP_AND, *analysis->assumption, fits);
}

static bool linearise(Linear *result, Analysis *analysis, Value *value);

static bool add_value(Linear *sum, Analysis *analysis, Value *value, Value *scale)
{
    Linear part;

    return linearise(&part, analysis, value) &&
           add_scaled(sum, analysis->graph, &part, build_convert(analysis->graph, TYPE_I64, scale));
}

static bool linearise_conversion(Linear *result, Analysis *analysis, Value *value)
{
    Type from = value->args[0]->type;

    if (type_facts[from].is_real || !linearise(result, analysis, value->args[0]))
        return false;
    bool widens = type_facts[from].size < type_facts[value->type].size;

    if (widens && !result->exact)
        assume_fits(analysis, result, from);
    result->exact = widens;
    return true;
}

static bool linearise_operation(Linear *result, Analysis *analysis, Value *value)
{
    Graph *graph = analysis->graph;
    Value *a = value->args[0], *b = value->args[1], *one = constant(graph, 1);

    /* Signed arithmetic may not overflow in C. */
    *result = (Linear){.exact = type_facts[value->type].is_signed};
    switch (value->op) {
    case OP_CONSTANT: result->exact = true; return add_term(result, (Term){value->integer, 0, 0});
    case OP_COUNTER:
        result->exact = true;
        return add_value(result, analysis, value->loop->start, one) &&
               add_term(result, (Term){value->loop->step, NULL, value->loop});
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

static bool linearise(Linear *result, Analysis *analysis, Value *value)
{
    if (++analysis->steps < MAX_STEPS && linearise_operation(result, analysis, value))
        return true;
    *result = (Linear){{{1, build_convert(analysis->graph, TYPE_I64, value), NULL}}, 1, true};
    return !value->scope;
}

static int compare_terms(const void *left, const void *right)
{
    const Value *a = ((const Term *)left)->invariant, *b = ((const Term *)right)->invariant;

    return (a ? (int)a->id : -1) - (b ? (int)b->id : -1);
}

bool address_analyse(Place *place, Graph *graph, Value *address, Value **assumption)
{
    Analysis analysis = {graph, assumption, 0};
    Linear linear;

    if (!linearise(&linear, &analysis, address))
        return false;
    qsort(linear.terms, linear.count, sizeof(Term), compare_terms);
    place->base = constant(graph, 0);
    for (const Term *term = linear.terms; term < linear.terms + linear.count; term++) {
        Value **sum = term->loop ? &place->stride[term->loop->depth] : &place->base;

        if (!term->loop && !term->invariant)
            place->offset = (int64_t)term->factor;
        else if (*sum)
            *sum = build_binary(graph, OP_ADD, *sum, coefficient(graph, term));
        else
            *sum = coefficient(graph, term);
        if (scope_depth(term->loop) > scope_depth(place->scope))
            place->scope = term->loop;
    }
    return true;
}

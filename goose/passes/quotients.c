/* Takes work off the divider. A division by roots and by values from before the loop becomes a
 * product, and so does a small constant power. */
#include "goose/passes/passes.h"

#include "goose/ir/build.h"

#include <float.h>
#include <math.h>

enum { MOST_FACTORS = 16, LARGEST_POWER = 16 };

typedef struct {
    Value *of[MOST_FACTORS];
    int count;
} Factors;

static void add_factors(Factors *factors, Value *value, int room)
{
    if (value->op == OP_MULTIPLY && value->scope && factors->count + 2 <= room) {
        add_factors(factors, value->args[0], room - 1);
        add_factors(factors, value->args[1], room);
    } else {
        factors->of[factors->count++] = value;
    }
}

static bool has_root_of(const Factors *factors, const Value *value)
{
    for (int f = 0; f < factors->count; f++)
        if ((factors->of[f]->op == OP_RSQRT || is_call_of(factors->of[f], "sqrt")) &&
            factors->of[f]->args[0] == value)
            return true;
    return false;
}

static Value *multiply(Graph *graph, Value *a, Value *b)
{
    return build_binary(graph, OP_MULTIPLY, a, b);
}

static Value *call(Graph *graph, const char *name, Value *argument)
{
    return build_call(graph, math_function_named(name), &argument);
}

/* The reciprocal of a subnormal number may overflow, so the loop then runs as it is written. */
static Value *reciprocal_before_loop(Kernel *kernel, Value *divisor)
{
    Graph *graph = &kernel->graph;
    Value *least = build_real(graph, divisor->type, divisor->type == TYPE_F32 ? FLT_MIN : DBL_MIN);
    Value *is_subnormal = build_binary(
        graph, OP_AND, build_binary(graph, OP_LESS, call(graph, "fabs", divisor), least),
        build_convert(graph, TYPE_BOOL, divisor));

    kernel->assumption =
        build_binary(graph, OP_AND, kernel->assumption, build_not(graph, is_subnormal));
    return build_reciprocal(graph, divisor);
}

/* NULL unless every factor of the divisor can be inverted without the divider. 1 / x is the square
 * of rsqrt(x) only where the quotient takes that root anyway, since x could be negative. */
static Value *as_product(Kernel *kernel, const Value *quotient)
{
    Graph *graph = &kernel->graph;
    Factors above = {0}, below = {0};
    Value *product = quotient->args[0], *fixed = NULL;

    add_factors(&above, product, MOST_FACTORS);
    add_factors(&below, quotient->args[1], MOST_FACTORS);
    for (int f = 0; f < below.count; f++) {
        Value *factor = below.of[f];

        if (!factor->scope)
            fixed = fixed ? multiply(graph, fixed, factor) : factor;
        else if (!is_call_of(factor, "sqrt") && !has_root_of(&below, factor) &&
                 !has_root_of(&above, factor))
            return NULL;
    }
    /* Each step then lies between the first factor and the last step, so none overflows early. */
    if (fixed)
        product = reciprocal_before_loop(kernel, fixed);
    for (int f = 0; f < below.count; f++) {
        Value *factor = below.of[f];
        bool is_root = is_call_of(factor, "sqrt");

        if (factor->scope) {
            Value *inverse = build_rsqrt(graph, is_root ? factor->args[0] : factor);

            product =
                multiply(graph, product, is_root ? inverse : multiply(graph, inverse, inverse));
        }
    }
    return fixed ? multiply(graph, quotient->args[0], product) : product;
}

static Value *whole_power(Graph *graph, Value *base, int exponent)
{
    if (exponent < 2)
        return exponent ? base : build_real(graph, base->type, 1);
    Value *half = whole_power(graph, base, exponent / 2);

    return multiply(graph, multiply(graph, half, half), whole_power(graph, base, exponent % 2));
}

/* As pow takes it for a fraction: without the sign of a zero or an infinity. */
static Value *base_of_root(Graph *graph, Value *base)
{
    if (base->op == OP_ADD && base->args[1]->op == OP_MULTIPLY &&
        base->args[1]->args[0] == base->args[1]->args[1])
        return base;
    return build_select(
        graph, build_binary(graph, OP_EQUAL, base, build_real(graph, base->type, -INFINITY)),
        build_real(graph, base->type, INFINITY),
        build_binary(graph, OP_ADD, base, build_real(graph, base->type, 0)));
}

/* NULL unless the exponent is a small constant, whole or a half. */
static Value *expand_power(Graph *graph, Value *base, const Value *exponent)
{
    double size = fabs(exponent->real);

    if (exponent->op != OP_CONSTANT || !(size <= LARGEST_POWER) || 2 * size != floor(2 * size))
        return NULL;
    if (size == floor(size))
        return whole_power(graph, exponent->real < 0 ? build_reciprocal(graph, base) : base,
                           (int)size);
    base = base_of_root(graph, base);
    if (exponent->real < 0)
        return whole_power(graph, build_rsqrt(graph, base), (int)(2 * size));
    return multiply(graph, whole_power(graph, base, (int)size), call(graph, "sqrt", base));
}

/* The power that a divisor is, with the sign of its exponent changed, as a factor. */
static Value *divide_by_power(Graph *graph, const Value *quotient)
{
    Value *power = quotient->args[1];
    Value *inverse = expand_power(graph, power->args[0], build_negate(graph, power->args[1]));

    return inverse ? multiply(graph, quotient->args[0], inverse) : NULL;
}

static Value *cheaper_form(Kernel *kernel, const Value *value)
{
    Graph *graph = &kernel->graph;
    Value *a = value->args[0], *b = value->args[1];
    bool is_loose = value->demand == DEMAND_LOOSE;

    if (is_call_of(value, "pow"))
        return is_loose ? expand_power(graph, a, b) : NULL;
    if (value->op != OP_DIVIDE)
        return NULL;
    if (is_loose && b->scope && is_call_of(b, "pow"))
        return divide_by_power(graph, value);
    if (is_loose || (is_call_of(b, "sqrt") && b->scope))
        return as_product(kernel, value);
    return NULL;
}

/* Stores and results keep the old node, so it is redefined as well. */
static void replace(Graph *graph, const GPtrArray *live, Value *old, Value *new)
{
    EACH_POINTER (Value, user, live) {
        for (int a = 0; a < MAX_ARGUMENTS; a++) {
            if (user->args[a] == old) {
                Value changed = *user;

                changed.args[a] = new;
                graph_redefine(graph, user, &changed);
            }
        }
    }
    graph_redefine(graph, old, new);
}

/* Where a root is needed too, its reciprocal is one division away. */
static void reuse_roots(Kernel *kernel)
{
    g_autoptr(GPtrArray) live = kernel_live_values(kernel);

    EACH_POINTER (Value, value, live) {
        Value *root = value->op == OP_RSQRT ? call(&kernel->graph, "sqrt", value->args[0]) : NULL;

        if (root && g_ptr_array_find(live, root, NULL))
            replace(&kernel->graph, live, value, build_reciprocal(&kernel->graph, root));
    }
}

/* Quotients come before the powers that they divide by. */
void kernel_cheapen_quotients(Kernel *kernel)
{
    g_autoptr(GPtrArray) live = kernel_live_values(kernel);

    kernel_find_demands(kernel);
    for (guint v = 0; v < 2 * live->len; v++) {
        Value *value = live->pdata[v % live->len];

        if (!value->scope || !is_real(value) || value->type == TYPE_F128 ||
            value->demand == DEMAND_EXACT || (value->op == OP_DIVIDE) != (v < live->len))
            continue;
        kernel->graph.statement = value->statement;

        Value *cheaper = cheaper_form(kernel, value);

        if (cheaper && cheaper != value && cheaper->op >= OP_CONVERT) {
            replace(&kernel->graph, live, value, cheaper);
            kernel->cheapened++;
        }
    }
    reuse_roots(kernel);
    kernel_find_demands(kernel);
}

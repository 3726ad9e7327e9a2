/* The functions and macros of math.h, `abs` and Goose's `rsqrt`. Those that take and give only
 * numbers of one kind are operations of the IR, and the others are built from them. */
#include "goose/front/lowering.h"

#include <float.h>
#include <string.h>

typedef struct {
    Lowering *l;
    CXCursor call;
    const char *name; /* of the double version */
    Value **args;
} Call;

static Value *number(const Call *c, const Value *like, double x)
{
    return build_real(c->l->graph, like->type, x);
}

static Value *integer(const Call *c, int x)
{
    return build_integer(c->l->graph, TYPE_I32, x);
}

static Value *binary(const Call *c, Op op, Value *a, Value *b)
{
    return build_binary(c->l->graph, op, a, b);
}

static Value *choose(const Call *c, Value *condition, Value *a, Value *b)
{
    return build_select(c->l->graph, condition, a, b);
}

static Value *apply_to(const Call *c, const MathFunction *function, Value **args)
{
    Graph *graph = c->l->graph;
    Type type = args[strcspn(function->parameters, "r")]->type, inner = type;

    if (type == TYPE_F128 && !(function->traits & MATH_QUADRUPLE))
        inner = TYPE_F64;
    if (g_str_equal(function->name, "sqrt") || g_str_equal(function->name, "exp"))
        inner = product_type(c->l, type);
    for (int a = 0; function->parameters[a]; a++)
        args[a] = build_convert(graph, function->parameters[a] == 'r' ? inner : TYPE_I32, args[a]);
    return build_convert(graph, type, build_call(graph, function, args));
}

#define APPLY(c, name, ...)                                                                        \
    apply_to(c, math_function_named(name), (Value *[MAX_ARGUMENTS]){__VA_ARGS__})

static Value *is_nan(const Call *c, Value *x)
{
    return binary(c, OP_NOT_EQUAL, x, x);
}

static Value *is_below(const Call *c, Value *x, double size)
{
    return binary(c, OP_LESS, APPLY(c, "fabs", x), number(c, x, size));
}

static Value *is_infinite(const Call *c, Value *x)
{
    return binary(c, OP_EQUAL, APPLY(c, "fabs", x), number(c, x, INFINITY));
}

static Value *is_negative(const Call *c, Value *x)
{
    return binary(c, OP_LESS, APPLY(c, "copysign", number(c, x, 1), x), number(c, x, 0));
}

static Value *is_zero(const Call *c, Value *x)
{
    return binary(c, OP_EQUAL, x, number(c, x, 0));
}

static Value *is_tiny(const Call *c, int a)
{
    bool is_float = type_of(clang_Cursor_getArgument(c->call, a)).kind == CXType_Float;

    return is_below(c, c->args[a], is_float || c->args[a]->type == TYPE_F32 ? FLT_MIN : DBL_MIN);
}

/* Through the pointer that is argument number `a`. */
static void give_back(const Call *c, int a, Value *value)
{
    CXCursor pointer = clang_Cursor_getArgument(c->call, a);

    assign_object(c->l, pointer, c->args[a], clang_getPointeeType(type_of(pointer)), value);
}

static Value *lower_abs(const Call *c)
{
    Value *x = c->args[0];

    x = convert_as_assigned(c->l, x, storage_of(c->l, c->call, type_of(c->call)));
    return choose(c, binary(c, OP_LESS, x, build_integer(c->l->graph, x->type, 0)),
                  build_negate(c->l->graph, x), x);
}

static Value *lower_first(const Call *c)
{
    return c->args[0];
}

static Value *lower_isnan(const Call *c)
{
    return is_nan(c, c->args[0]);
}

static Value *lower_isinf(const Call *c)
{
    Value *x = c->args[0], *negative = binary(c, OP_LESS, x, number(c, x, 0));

    return choose(c, is_infinite(c, x), choose(c, negative, integer(c, -1), integer(c, 1)),
                  integer(c, 0));
}

static Value *lower_isfinite(const Call *c)
{
    return is_below(c, c->args[0], INFINITY);
}

static Value *lower_isnormal(const Call *c)
{
    return binary(c, OP_AND, lower_isfinite(c), build_not(c->l->graph, is_tiny(c, 0)));
}

static Value *lower_signbit(const Call *c)
{
    return is_negative(c, c->args[0]);
}

/* The answers for NaN, infinite, normal, subnormal and zero come before the number. */
static Value *lower_fpclassify(const Call *c)
{
    Value **answer = c->args, *x = c->args[5];
    Value *finite =
        choose(c, is_tiny(c, 5), choose(c, is_zero(c, x), answer[4], answer[3]), answer[2]);

    return choose(c, is_nan(c, x), answer[0], choose(c, is_infinite(c, x), answer[1], finite));
}

static Value *lower_ordering(const Call *c)
{
    Value *a = c->args[0], *b = c->args[1], *holds = build_bool(c->l->graph, false);

    if (strstr(c->name, "unordered"))
        return binary(c, OP_OR, is_nan(c, a), is_nan(c, b));
    if (strstr(c->name, "less"))
        holds = lower_comparison(c->l, strstr(c->name, "equal") ? "<=" : "<", a, b);
    if (strstr(c->name, "greater"))
        holds = binary(c, OP_OR, holds,
                       lower_comparison(c->l, strstr(c->name, "equal") ? ">=" : ">", a, b));
    return holds;
}

static Value *lower_rounding(const Call *c)
{
    return APPLY(c, strstr(c->name, "round") ? "round" : "rint", c->args[0]);
}

static Value *lower_scalbn(const Call *c)
{
    Value *exponent = c->args[1], *most = build_integer(c->l->graph, exponent->type, 1 << 16);
    Value *least = build_negate(c->l->graph, most);

    exponent = choose(c, binary(c, OP_LESS, exponent, most), exponent, most);
    return APPLY(c, "ldexp", c->args[0],
                 choose(c, binary(c, OP_LESS, least, exponent), exponent, least));
}

static Value *exponent_of(const Call *c, Value *x)
{
    return build_convert(c->l->graph, TYPE_I32, APPLY(c, "logb", x));
}

static Value *lower_ilogb(const Call *c)
{
    Value *x = c->args[0];

    return choose(c, is_nan(c, x), integer(c, FP_ILOGBNAN),
                  choose(c, is_zero(c, x), integer(c, FP_ILOGB0),
                         choose(c, is_infinite(c, x), integer(c, INT_MAX), exponent_of(c, x))));
}

static Value *lower_frexp(const Call *c)
{
    Value *x = c->args[0];
    Value *ordinary = binary(c, OP_AND, lower_isfinite(c), build_not(c->l->graph, is_zero(c, x)));
    Value *exponent =
        choose(c, ordinary, binary(c, OP_ADD, exponent_of(c, x), integer(c, 1)), integer(c, 0));

    give_back(c, 1, exponent);
    return APPLY(c, "ldexp", x, build_negate(c->l->graph, exponent));
}

static Value *lower_modf(const Call *c)
{
    Value *x = c->args[0], *whole = APPLY(c, "trunc", x);

    give_back(c, 1, whole);
    return APPLY(c, "copysign",
                 choose(c, is_infinite(c, x), number(c, x, 0), binary(c, OP_SUBTRACT, x, whole)),
                 x);
}

/* The quotient is known modulo 8, with its sign. */
static Value *lower_remquo(const Call *c)
{
    Value *x = c->args[0], *y = c->args[1];
    Value *part = APPLY(c, "fmod", x, binary(c, OP_MULTIPLY, y, number(c, y, 8)));
    Value *rest = APPLY(c, "remainder", part, y);

    give_back(c, 2, APPLY(c, "rint", binary(c, OP_DIVIDE, binary(c, OP_SUBTRACT, part, rest), y)));
    return rest;
}

static Value *lower_sincos(const Call *c)
{
    give_back(c, 1, APPLY(c, "sin", c->args[0]));
    give_back(c, 2, APPLY(c, "cos", c->args[0]));
    return NULL;
}

static Value *lower_exp10(const Call *c)
{
    return APPLY(c, "pow", number(c, c->args[0], 10), c->args[0]);
}

static Value *lower_rsqrt(const Call *c)
{
    return lower_arithmetic(c->l, OP_DIVIDE, number(c, c->args[0], 1),
                            APPLY(c, "sqrt", c->args[0]));
}

typedef struct {
    const char *names;      /* between spaces */
    const char *parameters; /* as in MathFunction, and p for a pointer */
    Value *(*lower)(const Call *);
} Derived;

static const Derived derived[] = {
    {" abs labs llabs imaxabs ", "i", lower_abs},
    {" expect ", "ii", lower_first},
    {" isnan ", "r", lower_isnan},
    {" isinf isinf_sign ", "r", lower_isinf},
    {" isfinite finite ", "r", lower_isfinite},
    {" isnormal ", "r", lower_isnormal},
    {" signbit ", "r", lower_signbit},
    {" fpclassify ", "iiiiir", lower_fpclassify},
    {" isgreater isgreaterequal isless islessequal islessgreater isunordered ", "rr",
     lower_ordering},
    {" lround llround lrint llrint nearbyint ", "r", lower_rounding},
    {" scalbn scalbln ", "ri", lower_scalbn},
    {" ilogb ", "r", lower_ilogb},
    {" frexp ", "rp", lower_frexp},
    {" modf ", "rp", lower_modf},
    {" remquo ", "rrp", lower_remquo},
    {" sincos ", "rpp", lower_sincos},
    {" exp10 ", "r", lower_exp10},
    {" rsqrt ", "r", lower_rsqrt},
};

static const Derived *derived_named(const char *name)
{
    g_autofree char *word = g_strconcat(" ", name, " ", NULL);

    for (size_t d = 0; d < G_N_ELEMENTS(derived); d++)
        if (strstr(derived[d].names, word))
            return &derived[d];
    return NULL;
}

static const char *double_version(Lowering *l, const char *name)
{
    name += g_str_has_prefix(name, "__builtin_") ? strlen("__builtin_") : 0;
    if (math_function_named(name) || derived_named(name) || !g_str_has_suffix(name, "f"))
        return name;
    return graph_keep(l->graph, g_strndup(name, strlen(name) - 1));
}

/* A function that is declared without its parameters may be given anything. */
static bool arguments_fit(const Call *c, const char *parameters)
{
    int count = clang_Cursor_getNumArguments(c->call);

    for (int a = 0; a < count && parameters[a]; a++) {
        CXType type = type_of(clang_Cursor_getArgument(c->call, a));

        if (is_struct(type) || (parameters[a] == 'p') != is_pointer(type) ||
            (parameters[a] == 'r') != is_real(c->args[a]))
            return false;
    }
    return count == (int)strlen(parameters);
}

/* Only the linker knows whether another file defines the function in its own way. */
static void assume_built_in(Lowering *l, const char *name)
{
    const char *ours = graph_keep(l->graph, g_strconcat("skein_", name, NULL));

    assume(l, build_binary(l->graph, OP_EQUAL, capture_text(l, name), capture_text(l, ours)));
}

Value *lower_library_call(Lowering *l, CXCursor call, CXCursor function)
{
    const char *name = unit_name(l->unit, function);
    Call c = {l, call, double_version(l, name), NULL};
    const MathFunction *plain = math_function_named(c.name);
    const Derived *special = derived_named(c.name);
    CXType type = type_of(call);

    if (g_str_equal(c.name, "nan"))
        return build_real(l->graph, working_type(l, storage_of(l, call, type)), NAN);
    if (!plain && !special)
        refuse(l, call,
               "'%s' is neither defined in this file nor a float or double function of math.h; "
               "define it here or in a header, or call it outside the marked loop",
               name);
    if (plain && plain->traits & MATH_NOT_OPENCL && l->marked->for_opencl)
        refuse(l, call, "OpenCL has no '%s'; build with --goose-arch cpu or nvidia", name);
    c.args = lower_arguments(l, call);
    if (!arguments_fit(&c, plain ? plain->parameters : special->parameters))
        refuse(l, call, "the arguments do not fit '%s'; include <math.h>", name);
    if (g_str_has_prefix(name, "rsqrt") && !clang_Location_isInSystemHeader(clang_getCursorLocation(
                                               clang_getCanonicalCursor(function))))
        assume_built_in(l, name);

    Value *result = plain ? apply_to(&c, plain, c.args) : special->lower(&c);

    return result ? convert_as_assigned(l, result, storage_of(l, call, type)) : NULL;
}

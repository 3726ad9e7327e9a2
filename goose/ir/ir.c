#include "goose/ir/ir.h"

#include <string.h>

const TypeFacts type_facts[] = {
    [TYPE_BOOL] = {"bool", 1, false, false}, [TYPE_I32] = {"i32", 4, false, true},
    [TYPE_U32] = {"u32", 4, false, false},   [TYPE_I64] = {"i64", 8, false, true},
    [TYPE_U64] = {"u64", 8, false, false},   [TYPE_F32] = {"f32", 4, true, true},
    [TYPE_F64] = {"f64", 8, true, true},
};

const OpFacts op_facts[OP_COUNT] = {
    [OP_ADD] = {"+", NULL, true},          [OP_SUBTRACT] = {"-", NULL, false},
    [OP_MULTIPLY] = {"*", NULL, true},     [OP_DIVIDE] = {"/", NULL, false},
    [OP_REMAINDER] = {"%", NULL, false},   [OP_AND] = {"&", NULL, true},
    [OP_OR] = {"|", NULL, true},           [OP_XOR] = {"^", NULL, true},
    [OP_SHIFT_LEFT] = {"<<", NULL, false}, [OP_SHIFT_RIGHT] = {">>", NULL, false},
    [OP_LESS] = {"<", "lt", false},        [OP_LESS_EQUAL] = {"<=", "le", false},
    [OP_EQUAL] = {"==", "eq", true},       [OP_NOT_EQUAL] = {"!=", "ne", true},
};

static const MathFunction math_functions[] = {
    {"sqrt", 1, true},       {"fabs", 1, true},   {"exp", 1, true},        {"fmin", 2, true},
    {"fmax", 2, true},       {"acos", 1, false},  {"acosh", 1, false},     {"asin", 1, false},
    {"asinh", 1, false},     {"atan", 1, false},  {"atan2", 2, false},     {"atanh", 1, false},
    {"cbrt", 1, false},      {"ceil", 1, false},  {"copysign", 2, false},  {"cos", 1, false},
    {"cosh", 1, false},      {"erf", 1, false},   {"erfc", 1, false},      {"exp2", 1, false},
    {"expm1", 1, false},     {"fdim", 2, false},  {"floor", 1, false},     {"fma", 3, false},
    {"fmod", 2, false},      {"hypot", 2, false}, {"log", 1, false},       {"log10", 1, false},
    {"log1p", 1, false},     {"log2", 1, false},  {"nearbyint", 1, false}, {"pow", 2, false},
    {"remainder", 2, false}, {"rint", 1, false},  {"round", 1, false},     {"sin", 1, false},
    {"sinh", 1, false},      {"tan", 1, false},   {"tanh", 1, false},      {"tgamma", 1, false},
    {"trunc", 1, false},
};

const MathFunction *math_function_named(const char *name)
{
    for (size_t f = 0; f < G_N_ELEMENTS(math_functions); f++) {
        const char *known = math_functions[f].name;

        if (g_str_has_prefix(name, known) &&
            (!name[strlen(known)] || strcmp(name + strlen(known), "f") == 0))
            return &math_functions[f];
    }
    return NULL;
}

/* Nodes are compared as bytes: their identifying fields leave no padding. */
enum { VALUE_KEY = offsetof(Value, id), PLACE_KEY = offsetof(Place, text) };

static guint hash_bytes(const void *key, size_t size)
{
    guint hash = 0;

    for (size_t i = 0; i < size; i++)
        hash = hash * 131 + ((const guchar *)key)[i];
    return hash;
}

static guint hash_value(const void *value)
{
    return hash_bytes(value, VALUE_KEY);
}

static gboolean same_value(const void *a, const void *b)
{
    return memcmp(a, b, VALUE_KEY) == 0;
}

static guint hash_place(const void *place)
{
    return hash_bytes(place, PLACE_KEY);
}

static gboolean same_place(const void *a, const void *b)
{
    return memcmp(a, b, PLACE_KEY) == 0;
}

void graph_init(Graph *graph)
{
    *graph =
        (Graph){g_hash_table_new(hash_value, same_value), g_hash_table_new(hash_place, same_place),
                g_ptr_array_new_with_free_func(g_free), 0};
}

void graph_clear(Graph *graph)
{
    g_hash_table_unref(graph->values);
    g_hash_table_unref(graph->places);
    g_ptr_array_unref(graph->memory);
}

void *graph_allocate(Graph *graph, size_t bytes)
{
    void *memory = g_malloc0(bytes + 1);

    g_ptr_array_add(graph->memory, memory);
    return memory;
}

const char *graph_keep(Graph *graph, char *text)
{
    g_ptr_array_add(graph->memory, text);
    return text;
}

Loop *loop_at_depth(Loop *loop, int depth)
{
    while (loop->depth > depth)
        loop = loop->parent;
    return loop;
}

static void classify(Value *value)
{
    if (value->op == OP_COUNTER || value->op == OP_PHI) {
        value->scope = value->loop;
        value->varying = value->op == OP_PHI || value->loop->depth == 0;
        return;
    }
    if (value->op == OP_EXIT) {
        value->scope = value->args[0]->loop->parent;
        value->varying = true;
        return;
    }
    for (int a = 0; a < MAX_ARGUMENTS && value->args[a]; a++) {
        if (scope_depth(value->args[a]->scope) > scope_depth(value->scope))
            value->scope = value->args[a]->scope;
        value->varying |= value->args[a]->varying;
    }
    if (value->op == OP_LOAD) {
        if (scope_depth(value->place->scope) > scope_depth(value->scope))
            value->scope = value->place->scope;
        value->varying = value->place->stride[0] != NULL;
    }
}

Value *graph_value(Graph *graph, Value value)
{
    Value *node = value.op == OP_PHI ? NULL : g_hash_table_lookup(graph->values, &value);

    if (node)
        return node;
    node = graph_allocate(graph, sizeof *node);
    *node = value;
    node->id = graph->value_count++;
    classify(node);
    if (node->op != OP_PHI)
        g_hash_table_add(graph->values, node);
    return node;
}

Place *graph_place(Graph *graph, Place place)
{
    Place *node = g_hash_table_lookup(graph->places, &place);

    if (!node) {
        node = graph_allocate(graph, sizeof *node);
        *node = place;
        g_hash_table_add(graph->places, node);
    }
    return node;
}

#include "goose/ir/ir.h"

#include <string.h>

const TypeFacts type_facts[] = {
    [TYPE_BOOL] = {"bool", "vmask", 1, false, false},
    [TYPE_I32] = {"i32", "vi32", 4, false, true},
    [TYPE_U32] = {"u32", "vu32", 4, false, false},
    [TYPE_I64] = {"i64", "vi64", 8, false, true},
    [TYPE_U64] = {"u64", "vu64", 8, false, false},
    [TYPE_F32] = {"f32", "vf32", 4, true, true},
    [TYPE_F64] = {"f64", "vf64", 8, true, true},
    [TYPE_F128] = {"f128", "vf128", 16, true, true},
    [TYPE_ORDER] = {NULL, NULL, 0, false, false},
};

const OpFacts op_facts[OP_COUNT] = {
    [OP_ADD] = {"+", "add", false, true},
    [OP_SUBTRACT] = {"-", "subtract", false, false},
    [OP_MULTIPLY] = {"*", "multiply", false, true},
    [OP_DIVIDE] = {"/", "divide", false, false},
    [OP_REMAINDER] = {"%", NULL, false, false},
    [OP_AND] = {"&", NULL, false, true},
    [OP_OR] = {"|", NULL, false, true},
    [OP_XOR] = {"^", NULL, false, true},
    [OP_SHIFT_LEFT] = {"<<", NULL, false, false},
    [OP_SHIFT_RIGHT] = {">>", NULL, false, false},
    [OP_LESS] = {"<", "lt", true, false},
    [OP_LESS_EQUAL] = {"<=", "le", true, false},
    [OP_EQUAL] = {"==", "eq", true, true},
    [OP_NOT_EQUAL] = {"!=", "ne", true, true},
};

enum {
    WIDE = MATH_QUADRUPLE,
    POSIX = MATH_NOT_OPENCL,
    EXACT = MATH_ON_LANES | WIDE,
    ROUNDS = EXACT | MATH_STEPS,
    LIBRARY = EXACT | MATH_APPROXIMATE,
    INLINED = LIBRARY | MATH_BATCHED,
    ODD = MATH_ODD,
    EVEN = MATH_EVEN
};

static const MathFunction math_functions[] = {
    {"sqrt", "r", EXACT},
    {"fabs", "r", EXACT | EVEN},
    {"fmin", "rr", EXACT},
    {"fmax", "rr", EXACT},
    {"copysign", "rr", EXACT},
    {"fma", "rrr", EXACT},
    {"ceil", "r", ROUNDS},
    {"floor", "r", ROUNDS},
    {"rint", "r", ROUNDS | ODD},
    {"round", "r", ROUNDS | ODD},
    {"trunc", "r", ROUNDS | ODD},
    {"exp", "r", INLINED},
    {"log", "r", INLINED},
    {"pow", "rr", INLINED},
    {"sin", "r", INLINED | ODD},
    {"cos", "r", INLINED | EVEN},
    {"acos", "r", LIBRARY},
    {"acosh", "r", LIBRARY},
    {"asin", "r", LIBRARY | ODD},
    {"asinh", "r", LIBRARY | ODD},
    {"atan", "r", LIBRARY | ODD},
    {"atan2", "rr", LIBRARY},
    {"atanh", "r", LIBRARY | ODD},
    {"cbrt", "r", LIBRARY | ODD},
    {"cosh", "r", LIBRARY | EVEN},
    {"exp2", "r", LIBRARY},
    {"expm1", "r", LIBRARY},
    {"hypot", "rr", LIBRARY | EVEN},
    {"log10", "r", LIBRARY},
    {"log1p", "r", LIBRARY},
    {"log2", "r", LIBRARY},
    {"sinh", "r", LIBRARY | ODD},
    {"tan", "r", LIBRARY | ODD},
    {"tanh", "r", INLINED | ODD},
    {"erf", "r", (LIBRARY | ODD) & ~WIDE},
    {"erfc", "r", LIBRARY & ~WIDE},
    {"fdim", "rr", WIDE},
    {"fmod", "rr", WIDE | MATH_STEPS},
    {"ldexp", "ri", WIDE},
    {"logb", "r", MATH_STEPS},
    {"nextafter", "rr", MATH_STEPS},
    {"remainder", "rr", MATH_STEPS},
    {"lgamma", "r", 0},
    {"tgamma", "r", 0},
    {"j0", "r", POSIX},
    {"j1", "r", POSIX},
    {"jn", "ir", POSIX},
    {"y0", "r", POSIX},
    {"y1", "r", POSIX},
    {"yn", "ir", POSIX},
};

const MathFunction *math_function_named(const char *name)
{
    for (size_t f = 0; f < G_N_ELEMENTS(math_functions); f++)
        if (g_str_equal(name, math_functions[f].name))
            return &math_functions[f];
    return NULL;
}

bool math_runs_on_lanes(const MathFunction *function, Type type, Demand demand)
{
    if (type == TYPE_F128)
        return g_strv_contains((const char *[]){"sqrt", "fabs", "fmin", "fmax", NULL},
                               function->name);
    return function->traits & MATH_ON_LANES &&
           (demand != DEMAND_EXACT || !(function->traits & MATH_APPROXIMATE));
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
    *graph = (Graph){g_hash_table_new(hash_value, same_value),
                     g_hash_table_new(hash_place, same_place),
                     g_ptr_array_new_with_free_func(g_free),
                     0,
                     NULL,
                     false};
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

bool place_is_regular(const Place *place)
{
    for (const Loop *loop = place->scope; loop; loop = loop->parent)
        if (place->stride[loop->depth] && (!loop->trips || loop->trips->scope))
            return false;
    return !place->index;
}

bool place_varies(const Place *place)
{
    return place->stride[0] || (place->index && place->index->varying);
}

static void find_scope(Value *value)
{
    for (int a = 0; a < MAX_ARGUMENTS && value->args[a]; a++) {
        value->scope = deeper_scope(value->scope, value->args[a]->scope);
        value->varying |= value->args[a]->varying;
    }
    switch (value->op) {
    case OP_COUNTER:
    case OP_WITHIN:
    case OP_PHI:
    case OP_BEGIN:
        value->scope = value->loop;
        value->varying |= value->op == OP_PHI || value->loop->depth == 0;
        break;
    case OP_EXIT:
        g_assert(value->args[0]);
        value->scope = value->args[0]->loop->parent;
        break;
    case OP_LOAD:
        value->scope = deeper_scope(value->scope, value->place->scope);
        value->varying = place_varies(value->place);
        break;
    default: break;
    }
}

static void inherit_pointer(Value *value, const Value *from, bool same_source)
{
    value->lineage = from->lineage;
    value->source = same_source ? from->source : value;
}

static void find_lineage(Value *value)
{
    const Value *a = value->args[0], *b = value->args[1], *c = value->args[2];

    if (value->op == OP_ADDRESS || value->op == OP_LOCAL) {
        value->source = value;
        value->lineage = extend_lineage(extend_lineage(0, value->op), value->integer);
    } else if ((value->op == OP_LOAD || value->op == OP_READ) && value->place->storage.is_pointer) {
        const Place *place = value->place;

        value->source = value;
        value->lineage = extend_lineage(place->lineage, 0);
        if (!place->scope)
            value->lineage =
                extend_lineage(extend_lineage(value->lineage, place->offset), place->base->id);
    } else if (!a) {
        return;
    } else if (value->op == OP_ADD && !a->source != !b->source) {
        inherit_pointer(value, a->source ? a : b, true);
    } else if ((value->op == OP_SUBTRACT || value->op == OP_COUNTER) && a->source && !b->source) {
        inherit_pointer(value, a, true);
    } else if ((value->op == OP_PHI || value->op == OP_EXIT) && a->source) {
        inherit_pointer(value, a, false);
    } else if (value->op == OP_SELECT && (b->source || c->source)) {
        inherit_pointer(value, b->source ? b : c, b->source == c->source);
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
    node->statement = graph->statement;
    find_scope(node);
    find_lineage(node);
    if (node->op != OP_PHI)
        g_hash_table_add(graph->values, node);
    return node;
}

void graph_redefine(Graph *graph, Value *value, const Value *model)
{
    if (g_hash_table_lookup(graph->values, value) == value)
        g_hash_table_remove(graph->values, value);
    memcpy(value, model, VALUE_KEY);
    if (value->op != OP_PHI && !g_hash_table_contains(graph->values, value))
        g_hash_table_add(graph->values, value);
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

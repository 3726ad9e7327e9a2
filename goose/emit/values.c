#include "goose/emit/values.h"

#include <inttypes.h>
#include <math.h>

static void free_body(void *body)
{
    g_string_free(body, TRUE);
}

void emitter_init(Emitter *emitter, const Kernel *kernel, int copies)
{
    *emitter = (Emitter){NULL,
                         copies,
                         kernel_live_values(kernel),
                         g_new0(bool, kernel->graph.value_count),
                         g_hash_table_new_full(NULL, NULL, NULL, free_body),
                         g_string_chunk_new(4096)};
}

void emitter_clear(Emitter *emitter)
{
    g_ptr_array_unref(emitter->live);
    g_free(emitter->done);
    g_hash_table_unref(emitter->bodies);
    g_string_chunk_free(emitter->strings);
}

GString *emitter_body(const Emitter *emitter, const Loop *scope)
{
    if (!g_hash_table_contains(emitter->bodies, scope))
        g_hash_table_insert(emitter->bodies, (void *)scope, g_string_new(NULL));
    return g_hash_table_lookup(emitter->bodies, scope);
}

void emit_line(Emitter *emitter, const Loop *scope, const char *format, ...)
{
    GString *body = emitter_body(emitter, scope);
    va_list arguments;

    g_string_append_printf(body, "%*s", 4 * (scope_depth(scope) + 2), "");
    va_start(arguments, format);
    g_string_append_vprintf(body, format, arguments);
    va_end(arguments);
    g_string_append_c(body, '\n');
}

G_GNUC_PRINTF(2, 3) static const char *text(const Emitter *emitter, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *formatted = g_strdup_vprintf(format, arguments);

    va_end(arguments);
    return g_string_chunk_insert(emitter->strings, formatted);
}

const char *vector_type_name(Type type)
{
    static const char *const names[] = {
        [TYPE_BOOL] = "vmask", [TYPE_I32] = "vi32", [TYPE_U32] = "vu32", [TYPE_I64] = "vi64",
        [TYPE_U64] = "vu64",   [TYPE_F32] = "vf32", [TYPE_F64] = "vf64"};

    return names[type];
}

const char *storage_name(Storage storage)
{
    bool is_signed = type_facts[storage.type].is_signed;

    if (storage.size == 1)
        return is_signed ? "skein_i8" : "skein_u8";
    if (storage.size == 2)
        return is_signed ? "skein_i16" : "skein_u16";
    return type_facts[storage.type].name;
}

const char *foreign_storage_name(Storage storage, Type type)
{
    return storage.type == type && storage.size >= 4 ? NULL : storage_name(storage);
}

static const char *constant_text(const Emitter *emitter, const Value *value)
{
    const char *type = type_facts[value->type].name;

    if (!type_facts[value->type].is_real)
        return value->integer >= 0 ? text(emitter, "(%s)%" PRId64, type, value->integer)
                                   : text(emitter, "(%s)0x%" PRIx64, type, value->integer);
    if (isfinite(value->real))
        return text(emitter, "(%s)%a", type, value->real);
    return text(emitter, "(%s)%s%s", type, signbit(value->real) ? "-" : "",
                isnan(value->real) ? "NAN" : "INFINITY");
}

static void define(Emitter *emitter, const Value *value);

const char *emit_scalar(Emitter *emitter, const Value *value)
{
    g_assert(!value->varying);
    if (value->op == OP_CONSTANT)
        return constant_text(emitter, value);
    define(emitter, value);
    return text(emitter, "v%u", value->id);
}

const char *emit_vector(Emitter *emitter, const Value *value, int copy)
{
    if (!value->varying && emitter->gpu)
        return emit_scalar(emitter, value);
    if (!value->varying)
        return text(emitter, "%s_splat(%s)", vector_type_name(value->type),
                    emit_scalar(emitter, value));
    define(emitter, value);
    return text(emitter, "v%u_%d", value->id, copy);
}

const char *emit_active(Emitter *emitter, const Value *condition, int copy)
{
    return is_true(condition)
               ? text(emitter, "active_%d", copy)
               : text(emitter, "(active_%d & %s)", copy, emit_vector(emitter, condition, copy));
}

/* Whether any iteration of the block meets the condition. */
static const char *any_active(Emitter *emitter, const Value *condition)
{
    if (!condition->varying)
        return emit_scalar(emitter, condition);
    const char *lanes = emit_active(emitter, condition, 0);

    for (int copy = 1; copy < emitter->copies; copy++)
        lanes = text(emitter, "%s | %s", lanes, emit_active(emitter, condition, copy));
    return text(emitter, "vmask_any(%s)", lanes);
}

static const char *trip_number(const Emitter *emitter, int depth, int copy)
{
    return depth == 0 ? text(emitter, "(n0 + %d * LANES)", copy) : text(emitter, "n%d", depth);
}

const char *emit_stride(Emitter *emitter, const Place *place, int depth)
{
    return place->stride[depth] ? emit_scalar(emitter, place->stride[depth]) : "0";
}

/* On a GPU, the first parameters say where in the mirror each footprint starts. */
static const char *origin_text(Emitter *emitter, const Place *place)
{
    guint f = 0;

    if (!emitter->gpu)
        return text(emitter, "%s + %" PRId64, emit_scalar(emitter, place->base), place->offset);
    while (g_array_index(emitter->gpu->footprints, Access, f).place != place)
        f++;
    return text(emitter, "parameters[%u].as_i64", f);
}

const char *emit_address(Emitter *emitter, const Place *place, int copy)
{
    const char *sum = origin_text(emitter, place);

    for (int depth = 0; depth < SKEIN_MAX_NESTING; depth++)
        if (place->stride[depth])
            sum = text(emitter, "%s + %s * %s", sum, emit_stride(emitter, place, depth),
                       trip_number(emitter, depth, copy));
    return text(emitter, "%s(%s)", emitter->gpu ? "mirror + " : "(char *)", sum);
}

const char *emit_element(Emitter *emitter, const Place *place, int copy)
{
    return text(emitter, "*(GLOBAL const %s *)(%s)", storage_name(place->storage),
                emit_address(emitter, place, copy));
}

static const char *counter_text(Emitter *emitter, const Value *value, int copy)
{
    return text(emitter, "(%s)(%s + %" PRId64 " * %s)", type_facts[value->type].name,
                emit_scalar(emitter, value->loop->start), value->loop->step,
                trip_number(emitter, value->loop->depth, copy));
}

/* The arguments of a call, each followed by `suffix`. */
static const char *joined(const Emitter *emitter, const char *const *args, const char *suffix)
{
    const char *list = text(emitter, "%s%s", args[0], suffix);

    for (int a = 1; a < MAX_ARGUMENTS && args[a]; a++)
        list = text(emitter, "%s, %s%s", list, args[a], suffix);
    return list;
}

static const char *libm_call(const Emitter *emitter, const Value *value, const char *arguments)
{
    return text(emitter, "%s%s(%s)", value->function->name,
                value->type == TYPE_F32 && !emitter->gpu ? "f" : "", arguments);
}

/* A GPU's mirror holds every address of every iteration, so only idle work items are masked. */
static const char *scalar_load(Emitter *emitter, const Value *value, int copy)
{
    if (emitter->gpu && g_ptr_array_find(emitter->gpu->tiled, value, NULL))
        return text(emitter, "tile%u[t]", value->id);
    const char *element = emit_element(emitter, value->place, copy);

    if (emitter->gpu)
        return value->varying ? text(emitter, "active_%d ? %s : 0", copy, element) : element;
    return is_true(value->args[0])
               ? element
               : text(emitter, "%s ? %s : 0", any_active(emitter, value->args[0]), element);
}

static const char *scalar_expression(Emitter *emitter, const Value *value, int copy)
{
    const char *args[MAX_ARGUMENTS] = {NULL};

    if (emitter->gpu && !value->scope) {
        g_ptr_array_add(emitter->gpu->parameters, (Value *)value);
        return text(emitter, "parameters[%u].as_%s",
                    emitter->gpu->footprints->len + emitter->gpu->parameters->len - 1,
                    type_facts[value->type].name);
    }
    if (value->op == OP_LOAD)
        return scalar_load(emitter, value, copy);
    for (int a = 0; a < MAX_ARGUMENTS && value->args[a]; a++)
        args[a] = value->varying ? emit_vector(emitter, value->args[a], copy)
                                 : emit_scalar(emitter, value->args[a]);
    switch (value->op) {
    case OP_ADDRESS: return text(emitter, "(i64)captured[%" PRId64 "]", value->integer);
    case OP_COUNTER: return counter_text(emitter, value, copy);
    case OP_EXIT:
    case OP_CONVERT: return args[0];
    case OP_RSQRT: return text(emitter, "rsqrt(%s)", args[0]);
    case OP_SELECT: return text(emitter, "%s ? %s : %s", args[0], args[1], args[2]);
    case OP_CALL: return libm_call(emitter, value, joined(emitter, args, ""));
    case OP_NEGATE: return text(emitter, "-%s", args[0]);
    case OP_NOT: return text(emitter, "!%s", args[0]);
    default: return text(emitter, "%s %s %s", args[0], op_facts[value->op].symbol, args[1]);
    }
}

static const char *vector_load(Emitter *emitter, const Value *value, int copy)
{
    const char *type = vector_type_name(value->type);
    const char *foreign = foreign_storage_name(value->place->storage, value->type);
    const char *address = emit_address(emitter, value->place, copy);
    const char *stride = emit_stride(emitter, value->place, 0);
    const char *mask = emit_active(emitter, value->args[0], copy);

    if (foreign)
        return text(emitter, "LOAD_LANES(%s, %s, %s, %s, %s)", type, foreign, address, stride,
                    mask);
    return text(emitter, "%s_load(%s, %s, %s)", type, address, stride, mask);
}

static bool divider_is_idle(const Emitter *emitter, const Loop *scope)
{
    for (guint v = 0; v < emitter->live->len; v++) {
        const Value *value = emitter->live->pdata[v];

        if (value->scope == scope && value->varying &&
            (value->op == OP_DIVIDE || is_square_root(value)))
            return false;
    }
    return true;
}

static const char *vector_expression(Emitter *emitter, const Value *value, int copy)
{
    const char *type = vector_type_name(value->type), *args[MAX_ARGUMENTS] = {NULL};
    const OpFacts *facts = &op_facts[value->op];

    if (value->op == OP_LOAD)
        return vector_load(emitter, value, copy);
    Type operand = value->args[0] ? value->args[0]->type : value->type;

    for (int a = 0; a < MAX_ARGUMENTS && value->args[a]; a++)
        args[a] = emit_vector(emitter, value->args[a], copy);
    switch (value->op) {
    case OP_COUNTER:
        return text(emitter, "%s + %s_iota() * (%s)%" PRId64, counter_text(emitter, value, copy),
                    type, type_facts[value->type].name, value->loop->step);
    case OP_EXIT: return args[0];
    case OP_CONVERT:
        /* gcc's generic conversion widens half a vector at a time. */
        if (value->type == TYPE_F64 && (operand == TYPE_I32 || operand == TYPE_F32))
            return text(emitter, "vf64_from_%s(%s)", type_facts[operand].name, args[0]);
        return text(emitter, "__builtin_convertvector(%s, %s)", args[0], type);
    case OP_SELECT: return text(emitter, "%s_select(%s)", type, joined(emitter, args, ""));
    case OP_CALL:
        if (value->function->on_lanes)
            return text(emitter, "%s_%s(%s)", type, value->function->name,
                        joined(emitter, args, ""));
        return text(emitter, "LANEWISE(%s, %s)", type,
                    libm_call(emitter, value, joined(emitter, args, "[lane]")));
    case OP_RSQRT:
        return text(emitter, "%s_rsqrt%s(%s)", type,
                    value->type == TYPE_F64 && copy % 2 == 0 &&
                            divider_is_idle(emitter, value->scope)
                        ? "_alternate"
                        : "",
                    args[0]);
    case OP_NEGATE: return text(emitter, "-%s", args[0]);
    case OP_NOT: return text(emitter, "~%s", args[0]);
    default:
        if (facts->comparison)
            return text(emitter, "%s_%s(%s, %s)", vector_type_name(operand), facts->comparison,
                        args[0], args[1]);
        return text(emitter, "%s %s %s", args[0], facts->symbol, args[1]);
    }
}

static const char *varying_type_name(const Emitter *emitter, Type type)
{
    return emitter->gpu ? type_facts[type].name : vector_type_name(type);
}

typedef enum { PHI_START, PHI_PREPARE, PHI_ADVANCE } PhiStage;

/* A phi's next value may be another phi, so all are read before any is changed. */
static void emit_phis(Emitter *emitter, const Loop *loop, PhiStage stage)
{
    for (guint v = 0; v < emitter->live->len; v++) {
        const Value *phi = emitter->live->pdata[v];
        const char *type = varying_type_name(emitter, phi->type);

        for (int copy = 0; phi->op == OP_PHI && phi->loop == loop && copy < emitter->copies;
             copy++) {
            emitter->done[phi->id] = true;
            if (stage == PHI_START)
                emit_line(emitter, loop->parent, "%s v%u_%d = %s;", type, phi->id, copy,
                          emit_vector(emitter, phi->args[0], copy));
            else if (stage == PHI_PREPARE)
                emit_line(emitter, loop, "const %s next%u_%d = %s;", type, phi->id, copy,
                          emit_vector(emitter, phi->args[1], copy));
            else
                emit_line(emitter, loop, "v%u_%d = next%u_%d;", phi->id, copy, phi->id, copy);
        }
    }
}

/* Values that turn out not to depend on the loop land in outer text before the loop itself does. */
static void emit_inner_loop(Emitter *emitter, const Loop *loop)
{
    emit_phis(emitter, loop, PHI_START);
    emit_phis(emitter, loop, PHI_PREPARE);
    emit_phis(emitter, loop, PHI_ADVANCE);

    if (emitter->gpu && loop->depth == 1) {
        emitter->gpu->emit_inner_loop(emitter, loop, emitter_body(emitter, loop)->str);
        return;
    }
    const char *reached = emitter->gpu ? "true" : any_active(emitter, loop->mask),
               *trips = emit_scalar(emitter, loop->trips);
    int depth = loop->depth;

    emit_line(emitter, loop->parent, "for (i64 n%d = 0, trips = %s ? %s : 0; n%d < trips; n%d++) {",
              depth, reached, trips, depth, depth);
    g_string_append(emitter_body(emitter, loop->parent), emitter_body(emitter, loop)->str);
    emit_line(emitter, loop->parent, "}");
}

static void define(Emitter *emitter, const Value *value)
{
    if (emitter->done[value->id])
        return;
    emitter->done[value->id] = true;
    if (value->op == OP_PHI) {
        emit_inner_loop(emitter, value->loop);
    } else if (value->op == OP_CARRIED) {
        const Value zero = {.op = OP_CONSTANT,
                            .type = value->type,
                            .real = type_facts[value->type].is_real ? -0.0 : 0};

        /* A sum's accumulator. Minus zero is the real number that changes no sum. */
        for (int copy = 0; copy < emitter->copies; copy++)
            emit_line(emitter, NULL, "%s v%u_%d = %s;", varying_type_name(emitter, value->type),
                      value->id, copy, emit_vector(emitter, &zero, copy));
    } else if (value->varying) {
        for (int copy = 0; copy < emitter->copies; copy++)
            emit_line(emitter, value->scope, "const %s v%u_%d = %s;",
                      varying_type_name(emitter, value->type), value->id, copy,
                      (emitter->gpu ? scalar_expression : vector_expression)(emitter, value, copy));
    } else {
        emit_line(emitter, value->scope, "const %s v%u = %s;", type_facts[value->type].name,
                  value->id, scalar_expression(emitter, value, 0));
    }
}

const char *partial_field(const Shared *result)
{
    return type_facts[result->value->type].is_real ? "real" : "integer";
}

void emit_effect_values(Emitter *emitter, const Kernel *kernel)
{
    for (guint s = 0; s < kernel->stores->len; s++) {
        emit_vector(emitter, g_array_index(kernel->stores, Store, s).value, 0);
        emit_vector(emitter, g_array_index(kernel->stores, Store, s).mask, 0);
    }
    for (guint r = 0; r < kernel->results->len; r++) {
        const Shared *result = &g_array_index(kernel->results, Shared, r);

        emit_vector(emitter, result->value, 0);
        if (result->assigned)
            emit_vector(emitter, result->assigned, 0);
        emit_line(emitter, NULL, "SkeinPartial result%u = {-0.0, 0, %d};", r,
                  result->combine == SKEIN_SUM);
    }
}

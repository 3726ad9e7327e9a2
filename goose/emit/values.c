/* Gives each value its variables, the first time that it is asked for. */
#include "goose/emit/emitter.h"

#include <inttypes.h>
#include <math.h>

static const char *constant_text(const Emitter *emitter, const Value *value)
{
    if (!is_real(value))
        return text(emitter, value->integer >= 0 ? "(%s)%" PRId64 : "(%s)0x%" PRIx64,
                    type_name(value->type, false), value->integer);

    const char *number = isfinite(value->real)
                             ? text(emitter, "%a", value->real)
                             : text(emitter, "%s%s", signbit(value->real) ? "-" : "",
                                    isnan(value->real) ? "NAN" : "INFINITY");

    if (value->type == TYPE_F128)
        return text(emitter, "f128_from_f64(%s)", number);
    return text(emitter, "(%s)%s", type_name(value->type, false), number);
}

static const char *variable_name(const Emitter *emitter, const Value *value, int copy)
{
    return value->varying ? text(emitter, "v%u_%d", value->id, copy)
                          : text(emitter, "v%u", value->id);
}

static void define(Emitter *emitter, const Value *value, int first, int end);

const char *emit_value(Emitter *emitter, const Value *value, int copy)
{
    if (value->op == OP_CONSTANT)
        return constant_text(emitter, value);
    bool is_alone = emitter->takes_copies_singly && value->varying;
    int first = is_alone ? copy : 0, end = is_alone         ? copy + 1
                                           : value->varying ? emitter->copies
                                                            : 1;

    if (GPOINTER_TO_INT(g_hash_table_lookup(emitter->done, value)) <= first) {
        g_hash_table_insert(emitter->done, (Value *)value, GINT_TO_POINTER(end));
        define(emitter, value, first, end);
    }
    return variable_name(emitter, value, copy);
}

const char *emit_as(Emitter *emitter, const Value *value, int copy, bool wide)
{
    const char *own = emit_value(emitter, value, copy);

    return wide && !is_wide(emitter, value)
               ? text(emitter, "%s_splat(%s)", type_name(value->type, true), own)
               : own;
}

const char *emit_active(Emitter *emitter, const Value *condition, const Loop *scope, int copy)
{
    bool in_lanes = emitter->lanes == LANES_INNER && loop_has_lanes(emitter, scope);
    const char *active = in_lanes ? "lanes" : text(emitter, "active_%d", copy);

    if (is_true(condition))
        return active;
    return text(emitter, "(%s & %s)", active,
                emit_as(emitter, condition, copy, in_lanes || emitter->lanes == LANES_OUTER));
}

const char *emit_any_active(Emitter *emitter, const Value *condition)
{
    if (!condition->varying)
        return emit_scalar(emitter, condition);
    const char *lanes = emit_active(emitter, condition, NULL, 0);

    for (int copy = 1; copy < emitter->copies; copy++)
        lanes = text(emitter, "%s | %s", lanes, emit_active(emitter, condition, NULL, copy));
    return text(emitter, emitter->lanes == LANES_OUTER ? "vmask_any(%s)" : "(%s)", lanes);
}

const char *trip_text(const Emitter *emitter, int depth, int copy)
{
    return copy > 0 && depth == 0 ? text(emitter, "(n0 + %d * LANES)", copy)
                                  : text(emitter, "n%d", depth);
}

/* As a number of this type. All copies start from one scalar, which is then broadcast once. */
static const char *counter_text(Emitter *emitter, const Value *counter, Type as, int copy)
{
    const char *own = type_name(counter->type, false), *type = type_name(as, false);
    const char *step = emit_scalar(emitter, counter->args[1]);
    bool has_lanes = loop_has_lanes(emitter, counter->loop);
    const char *sum =
        text(emitter, "%s + (%s)(%s * %s)", emit_value(emitter, counter->args[0], copy), own, step,
             trip_text(emitter, counter->loop->depth, has_lanes ? 0 : copy));

    if (!has_lanes)
        return sum;
    return text(emitter, "(%s)(%s) + (v%s_iota() + %d * LANES) * (%s)%s", type, sum, type,
                counter->loop->depth == 0 ? copy : 0, type, step);
}

/* Doubles count in steps of an int exactly, and at less cost than converting each vector. */
static bool is_real_counter(const Emitter *emitter, const Value *value)
{
    const Value *counter = value->args[0];

    return value->op == OP_CONVERT && value->type == TYPE_F64 && counter->op == OP_COUNTER &&
           counter->type == TYPE_I32 && loop_has_lanes(emitter, counter->loop);
}

static const char *within_text(Emitter *emitter, const Value *within, int copy)
{
    const char *trip = trip_text(emitter, within->loop->depth, copy);

    if (loop_has_lanes(emitter, within->loop))
        return "loaded";
    return binary_text(emitter, OP_LESS, TYPE_I64, is_wide(emitter, within),
                       is_wide(emitter, within) ? text(emitter, "vi64_splat(%s)", trip) : trip,
                       emit_value(emitter, within->args[0], copy));
}

static const char *parameter_text(Emitter *emitter, const Value *value)
{
    g_ptr_array_add(emitter->gpu->parameters, (Value *)value);
    return text(emitter, "parameters[%u].as_%s",
                emitter->footprints->len + emitter->gpu->parameters->len - 1,
                type_name(value->type, false));
}

/* The enclosing code defines the two tables, and their COLUMNS and TILE. */
static const char *term_text(const Emitter *emitter, const Value *term, int copy)
{
    bool is_row = side_of(term) == SIDE_ROW;
    const char *cell = text(emitter, "SKEIN_CELL(%s, %s, COLUMNS, %" PRId64 ", %s)",
                            type_name(term->type, false), is_row ? "rows" : "sources",
                            term->integer / 2, is_row ? text(emitter, "n0 + %d", copy) : "n1");

    return is_wide(emitter, term)
               ? text(emitter, "*(const %s *)&%s", type_name(term->type, true), cell)
               : cell;
}

static const char *expression_text(Emitter *emitter, const Value *value, int copy)
{
    const char *args[MAX_ARGUMENTS] = {NULL};

    if (emitter->gpu && !value->scope)
        return parameter_text(emitter, value);
    if (is_real_counter(emitter, value))
        return counter_text(emitter, value->args[0], value->type, copy);
    switch (value->op) {
    case OP_ADDRESS: return text(emitter, "(i64)captured[%" PRId64 "]", value->integer);
    case OP_COUNTER: return counter_text(emitter, value, value->type, copy);
    case OP_WITHIN: return within_text(emitter, value, copy);
    case OP_TERM: return term_text(emitter, value, copy);
    case OP_EXIT: return emit_exit(emitter, value, copy);
    case OP_LOAD:
    case OP_READ: return emit_load(emitter, value, copy);
    default:
        for (int a = 0; a < MAX_ARGUMENTS && value->args[a]; a++)
            args[a] = emit_as(emitter, value->args[a], copy, is_wide(emitter, value));
        return operation_text(emitter, value, copy, args);
    }
}

/* What other iterations left is stood in for by what changes nothing. It is declared before the
 * loop, where a CPU keeps its running sums and leaders. */
static void define_carried(Emitter *emitter, const Value *value)
{
    const Shared *result = kernel_result_of(emitter->kernel, value);
    const Value zero = {.op = OP_CONSTANT, .type = value->type, .real = is_real(value) ? -0.0 : 0};
    bool wide = is_wide(emitter, value);

    for (int copy = 0; copy < (value->varying ? emitter->copies : 1); copy++)
        emit_line(emitter, NULL, "%s %s = %s;", type_name(value->type, wide),
                  variable_name(emitter, value, copy),
                  emit_as(emitter, result ? result->identity : &zero, copy, wide));
}

void emit_line_mark(Emitter *emitter, const Value *value)
{
    if (!emitter->marks_lines)
        return;
    g_autofree char *file = g_strescape(value->statement->file, NULL);

    g_string_append_printf(emitter_body(emitter, value->scope), "#line %u \"%s\"\n",
                           value->statement->line, file);
}

/* Copies [first, end). */
static void define(Emitter *emitter, const Value *value, int first, int end)
{
    bool batched = is_batched(emitter, value);

    if (batched)
        emit_batch(emitter, value, end);
    if (value->op == OP_PHI) {
        emit_inner_loop(emitter, value->loop);
        return;
    }
    if (value->op == OP_CARRIED || value->op == OP_LEADER) {
        define_carried(emitter, value);
        return;
    }
    if (value->op == OP_READ || value->op == OP_WRITE)
        emit_scalar(emitter, value->args[1]);
    else if (value->type == TYPE_ORDER && value->args[0])
        emit_scalar(emitter, value->args[0]);
    for (int copy = first; copy < end; copy++) {
        if (value->op == OP_WRITE)
            emit_store(emitter, value->scope,
                       &(Store){value->place, value->args[2], value->args[0]}, copy);
        if (value->type == TYPE_ORDER)
            continue;
        const char *expression = batched ? text(emitter, "each%u[%d]", value->id, copy)
                                         : expression_text(emitter, value, copy);

        emit_line_mark(emitter, value);
        emit_line(emitter, value->scope, "const %s %s = %s;",
                  type_name(value->type, is_wide(emitter, value)),
                  variable_name(emitter, value, copy), expression);
    }
}

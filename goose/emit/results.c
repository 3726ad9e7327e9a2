/* The scalars that outlive the loop. On a CPU each lane keeps a fold of its own, and the other
 * kinds are merged in the order of the iterations whenever a block may change them. */
#include "goose/emit/emitter.h"

static bool folds(const Shared *result)
{
    return result->rule < SKEIN_FOLD_COUNT;
}

void emit_result_values(Emitter *emitter)
{
    EACH (const Shared, result, emitter->kernel->results) {
        const Value *needed[] = {result->value, result->assigned, result->key, result->forced,
                                 emitter->gpu ? NULL : result->contends};

        for (size_t n = 0; n < G_N_ELEMENTS(needed); n++)
            if (needed[n])
                emit_scalar(emitter, needed[n]);
    }
    emit_scalar(emitter, emitter->kernel->order);
}

static const char *element_of(Emitter *emitter, const Value *value, int copy, const char *lane)
{
    const char *name = emit_value(emitter, value, copy);

    return is_wide(emitter, value) ? lane_text(emitter, value->type, name, lane) : name;
}

static const char *as_quadruple(Emitter *emitter, const Value *value, int copy, const char *lane)
{
    if (!value)
        return "f128_from_f64(0)";
    const char *number = element_of(emitter, value, copy, lane);

    if (value->type == TYPE_F128)
        return number;
    if (is_real(value) || type_facts[value->type].size == 4)
        return text(emitter, "f128_from_f64(%s)", number);
    return text(emitter, "f128_from_%s(%s)", type_name(value->type, false), number);
}

const char *partial_text(Emitter *emitter, const Shared *result, const char *assigned,
                         const Value *value, int copy, const char *lane)
{
    return text(emitter, "skein_partial(%s, %s, %s, %s, %s)", assigned,
                as_quadruple(emitter, is_real(value) ? value : NULL, copy, lane),
                is_real(value) ? "0" : element_of(emitter, value, copy, lane),
                as_quadruple(emitter, result->key, copy, lane),
                result->key ? element_of(emitter, result->forced, copy, lane) : "false");
}

static void emit_update(Emitter *emitter, const Shared *result, guint r, int copy)
{
    const Loop *loop = emitter->kernel->loop;
    bool wide = emitter->lanes == LANES_OUTER;
    const char *assigned = emit_active(emitter, result->assigned, loop, copy);

    if (folds(result)) {
        const char *total = emit_value(emitter, result->carried, copy);

        emit_line(emitter, loop, "%s = %s;", total,
                  select_text(emitter, result->value->type, wide, assigned,
                              emit_value(emitter, result->value, copy), total));
    } else if (!result->key) {
        emit_line(emitter, loop, "if (%s(%s)) result%u = %s;", wide ? "vmask_any" : "", assigned, r,
                  partial_text(emitter, result, "true", result->value, copy,
                               text(emitter, "vmask_last(%s)", assigned)));
    } else {
        const char *merge =
            text(emitter, "skein_merge(&result%u, %s, %d)", r,
                 partial_text(emitter, result, "true", result->value, copy, "lane"), result->rule);

        if (result->key_place == result->place)
            merge = text(emitter, "%s = %s ? %s : %s", emit_scalar(emitter, result->leader), merge,
                         element_of(emitter, result->key, copy, "lane"),
                         emit_scalar(emitter, result->leader));
        emit_line(emitter, loop, wide ? "if (%s) EACH_LANE(%s, %s);" : "if (%s && %s) %s;",
                  emit_any_active(emitter, result->contends), assigned, merge);
    }
}

void emit_result_updates(Emitter *emitter)
{
    const GArray *results = emitter->kernel->results;

    for (guint r = 0; r < results->len; r++) {
        emit_line(emitter, NULL, "SkeinPartial result%u = {0};", r);
        for (int copy = 0; copy < emitter->copies; copy++)
            emit_update(emitter, &g_array_index(results, Shared, r), r, copy);
    }
}

void emit_partials(Emitter *emitter, GString *out)
{
    const GArray *results = emitter->kernel->results;

    for (guint r = 0; r < results->len; r++) {
        const Shared *result = &g_array_index(results, Shared, r);

        if (!folds(result)) {
            g_string_append_printf(out, "    partials[%u] = result%u;\n", r, r);
            continue;
        }
        const Value *carried = result->carried;
        const char *total = emit_value(emitter, carried, 0);

        for (int copy = 1; copy < emitter->copies; copy++)
            g_string_append_printf(out, "    %s = %s;\n", total,
                                   fold_text(emitter, result->rule, carried->type, true, total,
                                             emit_value(emitter, carried, copy)));
        if (is_wide(emitter, carried))
            emit_lane_fold(emitter, out, result->rule, carried->type, total);
        g_string_append_printf(out, "    partials[%u] = %s;\n", r,
                               partial_text(emitter, result, "true", carried, 0, "0"));
    }
}

#include "goose/emit/cpu.h"

#include "goose/emit/values.h"

static bool has_inner_loop(const GPtrArray *live)
{
    for (guint v = 0; v < live->len; v++)
        if (((const Value *)live->pdata[v])->op == OP_PHI)
            return true;
    return false;
}

static void emit_store(Emitter *emitter, const Loop *loop, const Store *store, int copy)
{
    const char *foreign = foreign_storage_name(store->place->storage, store->value->type);
    const char *address = emit_address(emitter, store->place, copy);
    const char *stride = emit_stride(emitter, store->place, 0);
    const char *value = emit_vector(emitter, store->value, copy);
    const char *mask = emit_active(emitter, store->mask, copy);

    if (foreign)
        emit_line(emitter, loop, "STORE_LANES(%s, %s, %s, %s, %s);", foreign, address, stride,
                  value, mask);
    else
        emit_line(emitter, loop, "%s_store(%s, %s, %s, %s);", vector_type_name(store->value->type),
                  address, stride, value, mask);
}

static void emit_result_update(Emitter *emitter, const Loop *loop, const Shared *result, guint r,
                               int copy)
{
    if (result->combine == SKEIN_SUM) {
        const char *sum = emit_vector(emitter, result->carried, copy);

        emit_line(emitter, loop, "%s = %s_select(active_%d, %s, %s);", sum,
                  vector_type_name(result->value->type), copy,
                  emit_vector(emitter, result->value, copy), sum);
        return;
    }
    const char *lanes = emit_active(emitter, result->assigned, copy);

    emit_line(emitter, loop, "if (vmask_any(%s))", lanes);
    if (result->value->varying)
        emit_line(emitter, loop,
                  "    result%u = (SkeinPartial){.%s = %s[vmask_last(%s)], .assigned = 1};", r,
                  partial_field(result), emit_vector(emitter, result->value, copy), lanes);
    else
        emit_line(emitter, loop, "    result%u = (SkeinPartial){.%s = %s, .assigned = 1};", r,
                  partial_field(result), emit_scalar(emitter, result->value));
}

static void emit_block(Emitter *emitter, const Kernel *kernel)
{
    const Store *stores = (const void *)kernel->stores->data;
    const Shared *results = (const void *)kernel->results->data;

    for (int copy = 0; copy < emitter->copies; copy++)
        emit_line(emitter, kernel->loop, "const vmask active_%d = vmask_first(count - %d * LANES);",
                  copy, copy);
    emit_effect_values(emitter, kernel);
    for (int copy = 0; copy < emitter->copies; copy++) {
        for (guint s = 0; s < kernel->stores->len; s++)
            emit_store(emitter, kernel->loop, &stores[s], copy);
        for (guint r = 0; r < kernel->results->len; r++)
            emit_result_update(emitter, kernel->loop, &results[r], r, copy);
    }
}

static void emit_partials(GString *out, Emitter *emitter, const Kernel *kernel)
{
    for (guint r = 0; r < kernel->results->len; r++) {
        const Shared *result = &g_array_index(kernel->results, Shared, r);

        for (int copy = 0; result->combine == SKEIN_SUM && copy < emitter->copies; copy++)
            g_string_append_printf(out,
                                   "    for (int lane = 0; lane < LANES; lane++)\n"
                                   "        result%u.%s += %s[lane];\n",
                                   r, partial_field(result),
                                   emit_vector(emitter, result->carried, copy));
        g_string_append_printf(out, "    partials[%u] = result%u;\n", r, r);
    }
}

void emit_chunk(GString *out, const Kernel *kernel, const char *name, int copies)
{
    Emitter emitter;

    emitter_init(&emitter, kernel, copies);
    emit_block(&emitter, kernel);
    const char *block = emitter_body(&emitter, kernel->loop)->str;

    g_string_append_printf(out,
                           "\nvoid SKEIN_WIDTH_NAME(%s)(void *const *captured, i64 first, i64 end, "
                           "SkeinPartial *partials)\n{\n%s"
                           "    enum { BLOCK = %d * LANES };\n"
                           "    i64 n0 = first;\n",
                           name, emitter_body(&emitter, NULL)->str, emitter.copies);
    /* Where a block is little work, full ones get a copy without masks. */
    if (!has_inner_loop(emitter.live))
        g_string_append_printf(out,
                               "    for (; end - n0 >= BLOCK; n0 += BLOCK) {\n"
                               "        const int count = BLOCK;\n%s    }\n",
                               block);
    g_string_append_printf(
        out,
        "    for (; n0 < end; n0 += BLOCK) {\n"
        "        const int count = end - n0 < BLOCK ? end - n0 : BLOCK;\n%s    }\n",
        block);
    emit_partials(out, &emitter, kernel);
    g_string_append(out, "}\n");
    emitter_clear(&emitter);
}

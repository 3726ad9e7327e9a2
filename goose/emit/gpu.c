/* The GPU's schedule for a kernel. A work item takes `copies` iterations of each block, inner loops
 * go through tiles in the group's memory, and their sums can be cut into slices.
 * skein/loop_kernel.h has the helpers that the text calls. */
#include "goose/emit/gpu.h"

#include "goose/passes/passes.h"

/* Each takes up to 1 kB of a group's memory, of which OpenCL promises 32 kB. */
enum { MAX_TILES = 24 };

static bool is_tiled(const Value *value)
{
    return value->op == OP_LOAD && !value->varying && scope_depth(value->scope) == 1 &&
           value->place->scope == value->scope;
}

/* A slice's sums start from zero, and the launch that adds the slices starts from all of them. */
static void emit_slice_starts(Emitter *emitter, const Loop *outside)
{
    for (guint s = 0; s < emitter->gpu->sums->len; s++) {
        const Value *sum = emitter->gpu->sums->pdata[s];

        for (int copy = 0; copy < emitter->copies; copy++) {
            const char *name = emit_vector(emitter, sum, copy);

            emit_line(emitter, outside, "if (step.phase == SKEIN_SUM_SLICES) %s = %s;", name,
                      type_facts[sum->type].is_real ? "-0.0f" : "0");
            emit_line(emitter, outside,
                      "for (u32 s = 0; step.phase == SKEIN_ADD_SLICES && active_%d && s < "
                      "step.slices; s++)",
                      copy);
            emit_line(emitter, outside,
                      "    %s %s= slices[slice_index(&step, s, %u, n0 + %d * LANES)].as_%s;", name,
                      sum->type == TYPE_BOOL ? "|" : "+", s, copy, type_facts[sum->type].name);
        }
    }
}

static void emit_slice_saves(Emitter *emitter, const Loop *outside)
{
    for (guint s = 0; s < emitter->gpu->sums->len; s++) {
        const Value *sum = emitter->gpu->sums->pdata[s];

        for (int copy = 0; copy < emitter->copies; copy++)
            emit_line(emitter, outside,
                      "    if (active_%d) slices[slice_index(&step, own_slice(&step), %u, n0 + %d "
                      "* LANES)].as_%s = %s;",
                      copy, s, copy, type_facts[sum->type].name, emit_vector(emitter, sum, copy));
    }
}

/* Every work item of a group runs the same trips, whatever its mask, since they meet at barriers.
 */
static void emit_tiled_loop(Emitter *emitter, const Loop *loop, const char *body)
{
    const GpuText *gpu = emitter->gpu;
    const Loop *outside = loop->parent;
    const char *trips = emit_scalar(emitter, loop->trips);
    const char *barrier = gpu->tiled->len > 0 ? "group_barrier();" : "";
    bool sliced = gpu->sums->len > 0;

    emit_slice_starts(emitter, outside);
    emit_line(emitter, outside,
              "for (i64 tile = %s, last = %s%s%s; tile < last; tile += GROUP_SIZE) {",
              sliced ? "first_trip(&step)" : "0", sliced ? "end_trip(&step, " : "", trips,
              sliced ? ")" : "");
    emit_line(emitter, outside, "    const int filled = (int)lesser(last - tile, GROUP_SIZE);");
    emit_line(emitter, outside, "    const i64 n1 = tile + item_in_group();");
    emit_line(emitter, outside, "    %s", barrier);
    for (guint t = 0; t < gpu->tiled->len; t++) {
        const Value *load = gpu->tiled->pdata[t];

        if (load->scope == loop)
            emit_line(emitter, outside, "    if (n1 < last) tile%u[item_in_group()] = %s;",
                      load->id, emit_element(emitter, load->place, 0));
    }
    emit_line(emitter, outside, "    %s", barrier);
    emit_line(emitter, outside, "    for (int t = 0; t < filled; t++) {");
    emit_line(emitter, outside, "    const i64 n1 = tile + t;\n%s            }", body);
    emit_line(emitter, outside, "}");
    if (sliced) {
        emit_line(emitter, outside, "if (step.phase == SKEIN_SUM_SLICES) {");
        emit_slice_saves(emitter, outside);
        emit_line(emitter, outside, "    continue;\n        }");
    }
}

static void emit_output(Emitter *emitter, const Kernel *kernel, guint s, int copy)
{
    const Store *store = &g_array_index(kernel->stores, Store, s);
    const char *type = storage_name(store->place->storage);

    emit_line(emitter, kernel->loop, "if (active_%d) {", copy);
    emit_line(emitter, kernel->loop,
              "    const i64 index = skein_output_index(&step, %u, n0 + %d * LANES);", s, copy);
    emit_line(emitter, kernel->loop, "    *(GLOBAL %s *)&outputs[index] = (%s)%s;", type, type,
              emit_vector(emitter, store->value, copy));
    emit_line(emitter, kernel->loop, "    mark_output(outputs, &step, %u, index, %s);\n        }",
              kernel->stores->len, emit_vector(emitter, store->mask, copy));
}

static void emit_result_update(Emitter *emitter, const Kernel *kernel, guint r, int copy)
{
    const Shared *result = &g_array_index(kernel->results, Shared, r);
    const char *value = emit_vector(emitter, result->value, copy);

    if (result->combine == SKEIN_SUM)
        emit_line(emitter, kernel->loop, "if (active_%d) %s = %s;", copy,
                  emit_vector(emitter, result->carried, copy), value);
    else
        emit_line(emitter, kernel->loop,
                  "if (%s) result%u.%s = %s, result%u.assigned = n0 + %d * LANES + 1;",
                  emit_active(emitter, result->assigned, copy), r, partial_field(result), value, r,
                  copy);
}

static void emit_merges(GString *out, Emitter *emitter, const Kernel *kernel)
{
    for (guint r = 0; r < kernel->results->len; r++) {
        const Shared *result = &g_array_index(kernel->results, Shared, r);
        bool is_sum = result->combine == SKEIN_SUM;

        for (int copy = 0; is_sum && copy < emitter->copies; copy++)
            g_string_append_printf(out, "    result%u.%s += %s;\n", r, partial_field(result),
                                   emit_vector(emitter, result->carried, copy));
        g_string_append_printf(
            out, "    merge_group(&partials[group_index() * %u + %u], shares, result%u, %d);\n",
            kernel->results->len, r, r, is_sum);
    }
}

static void emit_source(GString *out, Emitter *emitter, const Kernel *kernel)
{
    g_string_append(out, "KERNEL marked_loop(LOOP_PARAMETERS)\n{\n");
    if (kernel->results->len > 0)
        g_string_append(out, "    GROUP_SHARED SkeinPartial shares[GROUP_SIZE];\n");
    for (guint t = 0; t < emitter->gpu->tiled->len; t++) {
        const Value *load = emitter->gpu->tiled->pdata[t];

        g_string_append_printf(out, "    GROUP_SHARED %s tile%u[GROUP_SIZE];\n",
                               type_facts[load->type].name, load->id);
    }
    g_string_append_printf(
        out,
        "%s    const i64 first = step.first + group_index() %% step.groups * step.span;\n"
        "    const i64 end = lesser(first + step.span, step.end);\n"
        "    for (i64 block = first; block < end; block += %d * LANES) {\n"
        "        const i64 n0 = block + item_in_group();\n%s    }\n"
        "    if (step.phase == SKEIN_SUM_SLICES)\n        return;\n",
        emitter_body(emitter, NULL)->str, emitter->copies,
        emitter_body(emitter, kernel->loop)->str);
    emit_merges(out, emitter, kernel);
    g_string_append(out, "}\n");
}

void gpu_text_init(GpuText *gpu, const Kernel *kernel, const GArray *footprints, int copies)
{
    Emitter emitter;

    *gpu = (GpuText){g_string_new(NULL),
                     footprints,
                     g_ptr_array_new(),
                     g_ptr_array_new(),
                     kernel_sliceable_sums(kernel),
                     emit_tiled_loop};
    emitter_init(&emitter, kernel, copies);
    emitter.gpu = gpu;
    for (guint v = 0; v < emitter.live->len && gpu->tiled->len < MAX_TILES; v++) {
        Value *value = emitter.live->pdata[v];

        if (is_tiled(value))
            g_ptr_array_add(gpu->tiled, value);
    }
    for (int copy = 0; copy < copies; copy++)
        emit_line(&emitter, kernel->loop, "const bool active_%d = n0 + %d * LANES < end;", copy,
                  copy);
    emit_effect_values(&emitter, kernel);
    for (int copy = 0; copy < copies; copy++) {
        for (guint s = 0; s < kernel->stores->len; s++)
            emit_output(&emitter, kernel, s, copy);
        for (guint r = 0; r < kernel->results->len; r++)
            emit_result_update(&emitter, kernel, r, copy);
    }
    emit_source(gpu->source, &emitter, kernel);
    emitter_clear(&emitter);
}

void gpu_text_clear(GpuText *gpu)
{
    g_string_free(gpu->source, TRUE);
    g_ptr_array_unref(gpu->parameters);
    g_ptr_array_unref(gpu->tiled);
    g_ptr_array_unref(gpu->sums);
}

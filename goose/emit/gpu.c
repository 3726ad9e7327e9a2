/* The GPU's schedule for a kernel. A work item takes `copies` iterations of each block, inner loops
 * go through tiles in the group's memory, and their sums can be cut into slices.
 * skein/loop_kernel.h has the helpers that the text calls. */
#include "goose/emit/gpu.h"

/* Each takes up to 1 kB of a group's memory, of which OpenCL promises 32 kB. */
enum { MAX_TILES = 24 };

/* Only where all work items make the same trips can they meet at barriers. */
static bool is_in_step(const Loop *loop)
{
    return scope_depth(loop) == 1 && !loop->running && !loop->trips->scope;
}

static bool is_tiled(const Value *value)
{
    return value->op == OP_LOAD && !value->varying && is_in_step(value->scope) &&
           value->place->scope == value->scope && !value->place->index;
}

static const char *slice_word(Emitter *emitter, const char *slice, guint s, int copy)
{
    return text(emitter, "slices[slice_index(&step, %s, %u, %s)].as_%s", slice, s,
                trip_text(emitter, 0, copy),
                type_name(g_array_index(emitter->gpu->sums, Carry, s).phi->type, false));
}

/* A slice's sums start from zero, and the launch that adds the slices starts from all of them. */
static void emit_slice_starts(Emitter *emitter, const Loop *outside)
{
    for (guint s = 0; s < emitter->gpu->sums->len; s++) {
        const Carry *sum = &g_array_index(emitter->gpu->sums, Carry, s);

        for (int copy = 0; copy < emitter->copies; copy++) {
            const char *name = emit_value(emitter, sum->phi, copy);

            emit_line(emitter, outside, "if (step.phase == SKEIN_SUM_SLICES) %s = %s;", name,
                      emit_scalar(emitter, sum->identity));
            emit_line(emitter, outside,
                      "for (u32 s = 0; step.phase == SKEIN_ADD_SLICES && active_%d && s < "
                      "step.slices; s++)",
                      copy);
            emit_line(emitter, outside, "    %s = %s;", name,
                      fold_text(emitter, sum->rule, sum->phi->type, false, name,
                                slice_word(emitter, "s", s, copy)));
        }
    }
}

static void emit_slice_saves(Emitter *emitter, const Loop *outside)
{
    for (guint s = 0; s < emitter->gpu->sums->len; s++)
        for (int copy = 0; copy < emitter->copies; copy++)
            emit_line(emitter, outside, "    if (active_%d) %s = %s;", copy,
                      slice_word(emitter, "own_slice(&step)", s, copy),
                      emit_value(emitter, g_array_index(emitter->gpu->sums, Carry, s).phi, copy));
}

/* Every work item of a group makes the trips, whatever its mask. */
static bool write_tiled_loop(Emitter *emitter, const Loop *loop, const char *body)
{
    if (!is_in_step(loop))
        return false;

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
        /* PoCL miscompiles a return that passes by later barriers, so the rest runs idle. */
        for (int copy = 0; copy < emitter->copies; copy++)
            emit_line(emitter, outside, "    active_%d = false;", copy);
        emit_line(emitter, outside, "}");
    }
    return true;
}

static void emit_merges(Emitter *emitter)
{
    const Loop *loop = emitter->kernel->loop;
    const GArray *results = emitter->kernel->results;
    const char *rules = "";

    emit_line(emitter, loop, "const SkeinPartial own[] = {");
    for (int copy = 0; copy < emitter->copies; copy++)
        EACH (const Shared, result, results)
            emit_line(emitter, loop, "    %s,",
                      partial_text(emitter, result,
                                   emit_active(emitter, result->assigned, loop, copy),
                                   result->value, copy, NULL));
    EACH (const Shared, result, results)
        rules = text(emitter, "%s%d, ", rules, result->rule);
    emit_line(emitter, loop, "};\n        const int rules[] = {%s}, count = %u;", rules,
              emitter->copies * results->len);
    emit_line(emitter, loop, "for (int p = 0; p < count; p++)");
    emit_line(emitter, loop,
              "    merge_group(&partials[group_index() * count + p], &step, shares, own[p], "
              "rules[p %% %u]);",
              results->len);
}

static void emit_source(GString *out, Emitter *emitter)
{
    g_string_append(out, "KERNEL marked_loop(LOOP_PARAMETERS)\n{\n");
    if (emitter->kernel->results->len > 0)
        g_string_append(out, "    GROUP_SHARED SkeinPartial shares[GROUP_SIZE];\n");
    EACH_POINTER (const Value, load, emitter->gpu->tiled)
        g_string_append_printf(out, "    GROUP_SHARED %s tile%u[GROUP_SIZE];\n",
                               type_name(load->type, false), load->id);
    for (guint f = 0; f < emitter->footprints->len; f++)
        g_string_append_printf(out, "    const i64 shift%u = parameters[%u].as_i64;\n", f, f);
    g_string_append_printf(
        out,
        "%s    const i64 n0 =\n"
        "        step.first + (i64)(group_index() %% step.groups) * %d * LANES + item_in_group();\n"
        "%s}\n",
        emitter_body(emitter, NULL)->str, emitter->copies,
        emitter_body(emitter, emitter->kernel->loop)->str);
}

void gpu_text_init(GpuText *gpu, Kernel *kernel, const GArray *footprints, int copies)
{
    Emitter emitter;

    *gpu = (GpuText){g_string_new(NULL), g_ptr_array_new(), g_ptr_array_new(),
                     kernel_sliceable_sums(kernel)};
    emitter_init(&emitter, kernel, footprints, kernel_live_values(kernel));
    emitter.gpu = gpu;
    emitter.copies = copies;
    emitter.write_loop = write_tiled_loop;
    EACH_POINTER (Value, value, emitter.live)
        if (is_tiled(value) && gpu->tiled->len < MAX_TILES)
            g_ptr_array_add(gpu->tiled, value);
    for (int copy = 0; copy < copies; copy++)
        emit_line(&emitter, kernel->loop, "bool active_%d = %s < step.end;", copy,
                  trip_text(&emitter, 0, copy));
    emit_result_values(&emitter);
    emit_stores(&emitter, kernel->loop);
    if (kernel->results->len > 0)
        emit_merges(&emitter);
    emit_source(gpu->source, &emitter);
    emitter_clear(&emitter);
}

void gpu_text_declare(GString *out, const GpuText *gpu, Emitter *host, const char *name,
                      const char *fields)
{
    g_auto(GStrv) lines = g_strsplit(gpu->source->str, "\n", -1);

    g_string_append_printf(out, "    static SkeinLoopKernel %s = {%s, .source =\n", name, fields);
    /* The text holds no quote or backslash. */
    for (char **line = lines; *line; line++)
        g_string_append_printf(out, "        \"%s\\n\"\n", *line);
    g_string_append_printf(out, "    };\n    const SkeinWord %s_parameters[] = {\n", name);
    EACH_POINTER (const Value, value, gpu->parameters)
        g_string_append_printf(out, "        {.as_%s = %s},\n", type_name(value->type, false),
                               emit_scalar(host, value));
    g_string_append(out, "    };\n");
}

void gpu_text_clear(GpuText *gpu)
{
    g_string_free(gpu->source, TRUE);
    g_ptr_array_unref(gpu->parameters);
    g_ptr_array_unref(gpu->tiled);
    g_array_unref(gpu->sums);
}

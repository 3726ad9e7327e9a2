/* Writes the parts of a loop that makes only the trips that pass its test. */
#include "goose/emit/pairs.h"

#include "goose/ir/build.h"

void emit_finder(GString *out, const ChunkPlan *plan, const Pairs *pairs, const char *sizes)
{
    Value *test = build_convert(&plan->kernel->graph, TYPE_BOOL, pairs->shares->pdata[0]);
    GPtrArray *live = g_ptr_array_new();
    Emitter emitter;

    g_ptr_array_add(live, test);
    emitter_init(&emitter, plan->kernel, plan->footprints, kernel_close_values(plan->kernel, live));
    emitter.lanes = LANES_INNER;
    emitter.marks_lines = plan->marks_lines;

    const char *passes = emit_as(&emitter, test, 0, true);

    g_string_append_printf(
        out,
        "\nstatic i64 LOOP_PART(find)(void *const *captured, const SkeinBatch *batch, u32 "
        "*found)\n{\n%s"
        "    const char *const rows = batch->rows, *const sources = batch->sources;\n"
        "    const vmask loaded = vmask_splat(true);\n"
        "    i64 n0 = batch->first, count = 0;\n%s%s"
        "    for (const SkeinStretch *at = batch->stretches, *last = at + batch->count; at < last; "
        "at++) {\n"
        "        for (i64 n1 = at->first, end = at->end; n1 < end; n1 += LANES) {\n%s"
        "            const u32 bits = vmask_bits(%s);\n"
        "            UNROLL for (int lane = 0; lane < LANES; lane++)\n"
        "                found[count] = n1 + lane, count += bits >> lane & 1;\n"
        "        }\n    }\n    return count;\n}\n",
        sizes, emitter_body(&emitter, NULL)->str, emitter_body(&emitter, plan->kernel->loop)->str,
        emitter_body(&emitter, pairs->loop)->str, passes);
    emitter_clear(&emitter);
}

static bool write_listed_loop(Emitter *emitter, const Loop *loop, const char *body)
{
    emit_line(emitter, loop->parent, "for (i64 trip = 0; trip < count; trip++) {");
    emit_line(emitter, loop->parent, "    const i64 n1 = trips[trip];\n%s        }", body);
    return true;
}

void emit_listed_chunk(GString *out, const ChunkPlan *plan, const Pairs *pairs)
{
    Emitter emitter;

    emitter_init(&emitter, plan->kernel, plan->footprints, kernel_live_values(plan->kernel));
    emitter.write_loop = write_listed_loop;
    emitter.marks_lines = plan->marks_lines;
    emit_scalar_chunk(out, &emitter, "listed", "const u32 *trips, i64 count", "");

    emitter_init(&emitter, plan->kernel, plan->footprints, g_ptr_array_new());

    const char *runs = emit_scalar(&emitter, pairs->listed_loop->mask);
    const char *trips = emit_scalar(&emitter, pairs->listed_loop->trips);

    g_string_append_printf(out,
                           "\nstatic i64 LOOP_PART(trips_of)(void *const *captured, i64 n0)\n{\n"
                           "    const bool active_0 = true;\n%s%s    return %s ? %s : 0;\n}\n",
                           emitter_body(&emitter, NULL)->str,
                           emitter_body(&emitter, plan->kernel->loop)->str, runs, trips);
    emitter_clear(&emitter);
}

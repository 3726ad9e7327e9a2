#include "goose/emit/cpu.h"

/* More copies hide more latency, until the vectors that live across an inner loop, its phis and
 * what it uses from outside, no longer fit in registers. */
int choose_copies(const Kernel *kernel)
{
    enum { MOST_RESIDENT_FOR_FOUR = 7, LARGE_BODY = 200 };

    g_autoptr(GPtrArray) live = kernel_live_values(kernel);
    g_autoptr(GHashTable) resident = g_hash_table_new(NULL, NULL);

    for (guint v = 0; v < live->len; v++) {
        Value *value = live->pdata[v];

        /* Long operations, and lanes that are moved one by one, have no latency to hide. */
        if (value->type == TYPE_F128 ||
            (touches_memory(value) && value->varying && scope_depth(value->scope) > 0 &&
             value->place->mode == ACCESS_ORDERED))
            return 1;
        if (value->op == OP_PHI) {
            g_hash_table_add(resident, value);
            continue;
        }
        for (int a = 0; a < MAX_ARGUMENTS && value->args[a]; a++)
            if (value->args[a]->varying &&
                scope_depth(value->args[a]->scope) < scope_depth(value->scope))
                g_hash_table_add(resident, value->args[a]);
    }
    return g_hash_table_size(resident) <= MOST_RESIDENT_FOR_FOUR && live->len < LARGE_BODY ? 4 : 2;
}

static bool has_inner_loop(const GPtrArray *live)
{
    EACH_POINTER (const Value, value, live)
        if (value->op == OP_PHI)
            return true;
    return false;
}

static int lane_bytes(const Emitter *emitter)
{
    g_autoptr(GArray) uses = kernel_uses(emitter->kernel);
    int bytes = 4;

    EACH_POINTER (const Value, value, emitter->live)
        if (is_wide(emitter, value) || value->type == TYPE_F128)
            bytes = MAX(bytes, type_facts[value->type].size);
    EACH (const Use, use, uses)
        if (use->written && (emitter->lanes == LANES_OUTER || loop_has_lanes(emitter, use->scope)))
            bytes = MAX(bytes, type_facts[use->written->type].size);
    return MIN(bytes, 8);
}

static void emit_block(Emitter *emitter)
{
    const Loop *loop = emitter->kernel->loop;

    for (guint f = 0; f < emitter->footprints->len; f++)
        if (g_array_index(emitter->footprints, Access, f).place->mode == ACCESS_SUMMED)
            emit_line(emitter, NULL, "const i64 shift%u = shifts[%u];", f, f);
    for (int copy = 0; copy < emitter->copies && emitter->lanes == LANES_OUTER; copy++)
        emit_line(emitter, loop, "const vmask active_%d = vmask_first(count - %d * LANES);", copy,
                  copy);
    if (emitter->lanes != LANES_OUTER)
        emit_line(emitter, loop, "const bool active_0 = true;");
    emit_result_values(emitter);
    emit_stores(emitter, loop);
    emit_result_updates(emitter);
}

/* A store whose vectors can be aligned by a short first block, or NULL. No bit of any result may
 * depend on which iterations share a vector, since addresses change from run to run. */
static const Place *store_to_align(const Emitter *emitter)
{
    const Loop *loop = emitter->kernel->loop;

    EACH_POINTER (const Value, value, emitter->live)
        if (value->op == OP_PHI || value->op == OP_RSQRT ||
            (value->op == OP_CARRIED && is_real(value)) || has_trait(value, MATH_APPROXIMATE))
            return NULL;
    for (const Store *store = loop->stores; store < loop->stores + loop->store_count; store++)
        if (!store->place->index && store->place->stride[0] &&
            is_integer_constant(store->place->stride[0], store->place->storage.size))
            return store->place;
    return NULL;
}

static void write_blocks(GString *out, Emitter *emitter)
{
    const char *block = emitter_body(emitter, emitter->kernel->loop)->str;

    if (emitter->lanes != LANES_OUTER) {
        g_string_append_printf(out, "    for (i64 n0 = first; n0 < end; n0++) {\n%s    }\n", block);
        return;
    }
    const Place *aligned = store_to_align(emitter);

    g_string_append_printf(out,
                           "    enum { BLOCK = %d * LANES };\n    i64 n0 = first, stop = end;\n",
                           emitter->copies);
    if (aligned)
        g_string_append_printf(
            out, "    if (end - first > 128 * BLOCK) stop = first + -(u64)(%s) / %d %% LANES;\n",
            emit_address(emitter, aligned, 0, -1), aligned->storage.size);
    g_string_append(out, "    for (; n0 < end; n0 = stop, stop = end) {\n");
    /* Where a block is little work, full ones get a copy without masks. */
    if (!has_inner_loop(emitter->live))
        g_string_append_printf(out,
                               "    for (; stop - n0 >= BLOCK; n0 += BLOCK) {\n"
                               "        const int count = BLOCK;\n%s    }\n",
                               block);
    g_string_append_printf(
        out,
        "    for (; n0 < stop; n0 += BLOCK) {\n"
        "        const int count = stop - n0 < BLOCK ? stop - n0 : BLOCK;\n%s    }\n    }\n",
        block);
}

/* Clears the emitter. */
static Shape write_chunk(GString *out, Emitter *emitter, const char *head)
{
    g_autoptr(GString) ending = g_string_new(NULL);

    emit_block(emitter);
    emit_partials(emitter, ending);
    g_string_append_printf(out, "\n%s%s", head, emitter_body(emitter, NULL)->str);
    write_blocks(out, emitter);
    g_string_append_printf(out, "%s}\n", ending->str);

    Shape shape = {emitter->lanes, emitter->copies, lane_bytes(emitter), false};

    emitter_clear(emitter);
    return shape;
}

#define CHUNK_PARAMETERS                                                                           \
    "void *const *captured, i64 first, i64 end, SkeinPartial *partials, const i64 *shifts"

/* An inner loop that waits for the divider gains nothing from a third copy, and idles more lanes.
 */
static int most_useful_copies(const GPtrArray *live)
{
    EACH_POINTER (const Value, value, live)
        if (value->op == OP_RSQRT && value->type == TYPE_F64 && scope_depth(value->scope) > 0)
            return 2;
    return G_MAXINT;
}

/* Without carries, the lanes are iterations of the parallel loop. */
static Shape emit_chunk(GString *out, const ChunkPlan *plan, const GArray *carries,
                        const char *name)
{
    GPtrArray *live = kernel_live_values(plan->kernel);
    Emitter emitter;

    for (guint c = 0; carries && c < carries->len; c++)
        g_ptr_array_add(live, g_array_index(carries, Carry, c).assigned);
    emitter_init(&emitter, plan->kernel, plan->footprints, kernel_close_values(plan->kernel, live));
    emitter.carries = carries;
    emitter.lanes = carries ? LANES_INNER : LANES_OUTER;
    emitter.copies =
        carries ? 1 : MIN(choose_copies(plan->kernel), most_useful_copies(emitter.live));
    emitter.marks_lines = plan->marks_lines;
    return write_chunk(
        out, &emitter,
        text(&emitter, "void SKEIN_WIDTH_NAME(%s)(" CHUNK_PARAMETERS ")\n{\n", name));
}

Shape emit_chunks(GString *out, const ChunkPlan *plan)
{
    g_autoptr(GArray) carries = kernel_inner_carries(plan->kernel);
    g_autoptr(GString) second = g_string_new(NULL);
    bool inner = carries && kernel_prefers_inner_lanes(plan->kernel);
    Shape shape = emit_chunk(out, plan, inner ? carries : NULL, "LOOP");

    if (carries && !inner && !plan->has_one_chunk && kernel_even_inner_loop(plan->kernel))
        shape.has_second_chunk =
            emit_chunk(second, plan, carries, "LOOP_PART(along_trips)").lane_bytes <=
            shape.lane_bytes;
    if (shape.has_second_chunk)
        g_string_append_printf(out, "\n#if SKEIN_TUNED%s#endif\n", second->str);
    return shape;
}

void emit_scalar_chunk(GString *out, Emitter *emitter, const char *name,
                       const char *more_parameters, const char *start)
{
    write_chunk(out, emitter,
                text(emitter, "static void LOOP_PART(%s)(" CHUNK_PARAMETERS ", %s)\n{\n%s", name,
                     more_parameters, start));
}

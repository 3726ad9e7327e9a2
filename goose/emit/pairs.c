/* On a CPU the lanes of a vector are sources, and each copy is a row whose sums stay in registers.
 * On a GPU each work item is a row. */
#include "goose/emit/pairs.h"

#include "goose/emit/gpu.h"

static GPtrArray *values_of(const Kernel *kernel, GPtrArray *shares)
{
    return kernel_close_values(kernel, g_ptr_array_copy(shares, NULL, NULL));
}

int pairs_lane_bytes(const Pairs *pairs, const Kernel *kernel)
{
    g_autoptr(GPtrArray) values = values_of(kernel, pairs->shares);
    int bytes = 4;

    EACH_POINTER (const Value, value, values)
        if (value->scope)
            bytes = MAX(bytes, type_facts[value->type].size);
    return bytes;
}

static char *sizes_text(const Pairs *pairs, int lane_bytes)
{
    return g_strdup_printf("    enum { COLUMNS = %u, SUMS = %u, TILE = %d };\n",
                           pairs->columns->len, pairs->shares->len, SKEIN_LINE_BYTES / lane_bytes);
}

static Type sum_type(const Pairs *pairs, guint s)
{
    return ((const Value *)pairs->shares->pdata[s])->type;
}

/* More rows hide more latency, though their sums go through the stack. They also take longer to
 * compile, which the portable code does not repay. */
static int choose_rows(const Kernel *kernel, const Pairs *pairs, GPtrArray *shares,
                       int vector_bytes)
{
    enum { SMALL_BODY = 32, LARGE_BODY = 80 };
    g_autoptr(GPtrArray) values = values_of(kernel, shares);
    int operations = 0;
    bool has_root = false;

    EACH_POINTER (const Value, value, values) {
        operations += depends_on_both(value) && value->op != OP_NEGATE;
        has_root |= value->op == OP_RSQRT && value->type == TYPE_F64;
    }
    if (shares == pairs->increments)
        return 1;
    if (vector_bytes == 16 || operations > LARGE_BODY)
        return 2;
    return vector_bytes == 32 && shares != pairs->shares && has_root && operations <= SMALL_BODY
               ? 8
               : 4;
}

/* The three parts that go around the loop over a row's stretches. */
typedef struct {
    GString *start, *trim, *end;
} SumText;

static void frame_sum(Emitter *emitter, const SumText *around, guint s, Type type)
{
    const char *vector = type_name(type, true);

    for (int copy = 0; copy < emitter->copies; copy++) {
        const char *sum = text(emitter, "sum%u_%d", s, copy);

        g_string_append_printf(around->start, "        %s %s = {0};\n", vector, sum);
        g_string_append_printf(around->trim, "            %s = %s_select(kept, %s, (%s){0});\n",
                               sum, vector, sum, vector);
        emit_lane_fold(emitter, around->end, SKEIN_SUM, type, sum);
        g_string_append_printf(around->end,
                               "        SKEIN_CELL(%s, batch->sums, SUMS, %u, n0 + %d) += %s[0];\n",
                               type_name(type, false), s, copy, sum);
    }
}

static const char *source_sum(const Emitter *emitter, const Pairs *pairs, guint s)
{
    return text(emitter, "*(%s *)&SKEIN_CELL(%s, batch->sums, SUMS, %u, n1)",
                type_name(sum_type(pairs, s), true), type_name(sum_type(pairs, s), false), s);
}

/* The slow operations come first, for all rows together. Each row then does the rest in turn. */
static void emit_trip(Emitter *emitter, const Pairs *pairs, const GPtrArray *shares)
{
    guint sums = pairs->shares->len;
    bool is_mutual = shares->len > sums;

    EACH_POINTER (const Value, value, emitter->live)
        if (value->op == OP_RSQRT || value->op == OP_DIVIDE || value->op == OP_CALL)
            emit_scalar(emitter, value);
    emitter->takes_copies_singly = true;
    for (guint s = 0; is_mutual && s < sums; s++)
        emit_line(emitter, pairs->loop, "%s reaction%u = %s;", type_name(sum_type(pairs, s), true),
                  s, source_sum(emitter, pairs, s));
    for (int copy = 0; copy < emitter->copies; copy++) {
        for (guint s = 0; s < sums; s++) {
            emit_line(emitter, pairs->loop, "sum%u_%d += %s;", s, copy,
                      emit_as(emitter, shares->pdata[s], copy, true));
            if (is_mutual)
                emit_line(emitter, pairs->loop, "reaction%u += %s;", s,
                          emit_as(emitter, shares->pdata[sums + s], copy, true));
        }
    }
    for (guint s = 0; is_mutual && s < sums; s++)
        emit_line(emitter, pairs->loop, "%s = reaction%u;", source_sum(emitter, pairs, s), s);
}

static void write_rows(GString *out, const ChunkPlan *plan, const Pairs *pairs, GPtrArray *shares,
                       int rows)
{
    g_autoptr(GString) start = g_string_new(NULL), trim = g_string_new(NULL),
                       end = g_string_new(NULL);
    guint sums = pairs->shares->len;
    Emitter emitter;

    emitter_init(&emitter, plan->kernel, plan->footprints, values_of(plan->kernel, shares));
    emitter.lanes = LANES_INNER;
    emitter.copies = rows;
    emitter.marks_lines = plan->marks_lines;
    emit_trip(&emitter, pairs, shares);
    for (guint s = 0; s < sums; s++)
        frame_sum(&emitter, &(SumText){start, trim, end}, s, sum_type(pairs, s));
    g_string_append_printf(
        out,
        "%s    for (i64 n0 = batch->first; n0 < batch->end; n0 += %d) {\n%s%s"
        "        for (const SkeinStretch *at = batch->stretches, *last = at + batch->count; at < "
        "last; at++) {\n"
        "        for (i64 n1 = at->first, end = at->end; n1 < end; n1 += LANES) {\n%s        }\n",
        emitter_body(&emitter, NULL)->str, rows, emitter_body(&emitter, plan->kernel->loop)->str,
        start->str, emitter_body(&emitter, pairs->loop)->str);
    if (shares == pairs->shares)
        g_string_append_printf(
            out,
            "        if (at->end %% LANES) {\n"
            "            const vmask kept = vmask_first(at->end %% LANES);\n%s        }\n",
            trim->str);
    g_string_append_printf(out, "        }\n%s    }\n", end->str);
    emitter_clear(&emitter);
}

static void emit_adder(GString *out, const ChunkPlan *plan, const Pairs *pairs, GPtrArray *shares,
                       const char *name, const char *sizes)
{
    const char *directive = "if";

    g_string_append_printf(
        out,
        "\nstatic void LOOP_PART(%s)(void *const *captured, const SkeinBatch *given)\n{\n%s"
        "    const SkeinBatch own = *given, *const batch = &own;\n"
        "    const char *const rows = batch->rows, *const sources = batch->sources;\n"
        "    const vmask loaded = vmask_splat(true);\n    const bool active_0 = true;\n",
        name, sizes);
    for (int bytes = 64; bytes >= 16; bytes /= 2) {
        int rows = choose_rows(plan->kernel, pairs, shares, bytes);

        if (bytes > 16 && rows == choose_rows(plan->kernel, pairs, shares, bytes / 2))
            continue;
        g_string_append_printf(out, "#%s VECTOR_BYTES >= %d\n", directive, bytes);
        write_rows(out, plan, pairs, shares, rows);
        directive = "elif";
    }
    g_string_append(out, "#endif\n}\n");
}

void emit_pair_code(GString *out, const ChunkPlan *plan, const Pairs *pairs, Shape shape)
{
    g_autofree char *sizes = sizes_text(pairs, shape.lane_bytes);
    const char *parts[4] = {NULL}, **next = parts, *tuned = "";

    if (pairs->why_only_listed)
        emit_finder(out, plan, pairs, sizes), *next++ = "find";
    else
        emit_adder(out, plan, pairs, pairs->shares, *next++ = "add", sizes);
    /* Then the trips' own values are known to fit the lanes. */
    if (!pairs->why_only_listed && (shape.has_second_chunk || shape.lanes == LANES_INNER)) {
        g_string_append(out, "\n#if SKEIN_TUNED");
        emit_adder(out, plan, pairs, pairs->increments, "add_unpacked", sizes);
        g_string_append(out, "#endif\n");
        tuned = "#if SKEIN_TUNED\n    .add_unpacked = LOOP_PART(add_unpacked),\n#endif\n";
    }
    if (!pairs->why_not_mutual)
        emit_adder(out, plan, pairs, pairs->mutual_shares, *next++ = "add_mutually", sizes);
    if (!pairs->why_not_culled)
        emit_pair_test(out, plan->kernel, pairs, sizes), *next = "test";
    g_string_append(out, "\nconst SkeinPairCode SKEIN_WIDTH_NAME(LOOP_PART(pairs)) = {\n");
    for (next = parts; *next; next++)
        g_string_append_printf(out, "    .%s = LOOP_PART(%s),\n", *next, *next);
    g_string_append_printf(out, "%s};\n", tuned);
}

static void emit_packer(GString *out, const ChunkPlan *plan, const Pairs *pairs, Side side,
                        const char *sizes)
{
    const Loop *loop = side == SIDE_ROW ? plan->kernel->loop : pairs->loop;
    Emitter emitter;

    emitter_init(&emitter, plan->kernel, plan->footprints, g_ptr_array_new());
    emitter.marks_lines = plan->marks_lines;
    for (guint c = 0; c < pairs->columns->len; c++) {
        const Value *term = g_array_index(pairs->columns, Column, c).of[side];

        if (term)
            emit_line(&emitter, loop, "SKEIN_CELL(%s, table, COLUMNS, %u, at) = %s;",
                      type_name(term->type, false), c, emit_scalar(&emitter, term));
    }
    g_string_append_printf(
        out,
        "\nstatic void LOOP_PART(pack%d)(void *const *captured, i64 first, i64 end, char "
        "*table)\n{\n%s%s"
        "    const bool active_0 = true;\n"
        "    for (i64 n%d = first, at = 0; n%d < end; n%d++, at++) {\n%s    }\n}\n",
        side, sizes, emitter_body(&emitter, NULL)->str, loop->depth, loop->depth, loop->depth,
        emitter_body(&emitter, loop)->str);
    emitter_clear(&emitter);
}

void emit_pair_ends(GString *out, const ChunkPlan *plan, const Pairs *pairs, int lane_bytes)
{
    g_autofree char *sizes = sizes_text(pairs, lane_bytes);

    emit_packer(out, plan, pairs, SIDE_ROW, sizes);
    emit_packer(out, plan, pairs, SIDE_SOURCE, sizes);
    if (pairs->why_only_listed) {
        emit_listed_chunk(out, plan, pairs);
        return;
    }
    Emitter emitter;

    emitter_init(&emitter, plan->kernel, plan->footprints, kernel_live_values(plan->kernel));
    emitter.finished = pairs;
    emitter.marks_lines = plan->marks_lines;
    emit_scalar_chunk(out, &emitter, "finish", "const char *sums", sizes);
}

static void write_gpu_source(GpuText *gpu, const Kernel *kernel, const Pairs *pairs, int lane_bytes)
{
    g_autoptr(GArray) no_footprints = g_array_new(FALSE, FALSE, sizeof(Access));
    g_autoptr(GString) start = g_string_new(NULL), end = g_string_new(NULL);
    g_autofree char *sizes = sizes_text(pairs, lane_bytes);
    Emitter emitter;

    emitter_init(&emitter, kernel, no_footprints, values_of(kernel, pairs->shares));
    emitter.gpu = gpu;
    for (guint s = 0; s < pairs->shares->len; s++) {
        const char *type = type_name(sum_type(pairs, s), false);

        emit_line(&emitter, pairs->loop, "sum%u += %s;", s,
                  emit_scalar(&emitter, pairs->shares->pdata[s]));
        g_string_append_printf(start, "    %s sum%u = 0;\n", type, s);
        g_string_append_printf(end, "    SKEIN_CELL(%s, sums, SUMS, %u, n0) = sum%u;\n", type, s,
                               s);
    }
    g_string_append_printf(
        gpu->source,
        "KERNEL near_pairs(PAIR_PARAMETERS)\n{\n%s"
        "    const i64 n0 = first + work_item(), list = work_item() / SKEIN_ROWS_PER_LIST;\n"
        "    if (n0 >= end) return;\n%s%s%s"
        "    for (i64 at = lists[list]; at < lists[list + 1]; at++)\n"
        "        for (i64 n1 = stretches[at].first, last = stretches[at].end; n1 < last; n1++) "
        "{\n%s        }\n%s}\n",
        sizes, emitter_body(&emitter, NULL)->str, emitter_body(&emitter, kernel->loop)->str,
        start->str, emitter_body(&emitter, pairs->loop)->str, end->str);
    emitter_clear(&emitter);
}

static const char *describe_gpu_pairs(GString *out, Emitter *entry, const Pairs *pairs,
                                      int lane_bytes)
{
    GpuText gpu = {g_string_new(NULL), g_ptr_array_new(), g_ptr_array_new(),
                   g_array_new(FALSE, FALSE, sizeof(Carry))};

    write_gpu_source(&gpu, entry->kernel, pairs, lane_bytes);
    gpu_text_declare(out, &gpu, entry, "near", ".copies = 1");

    const char *fields =
        text(entry, ".gpu = &near, .parameters = near_parameters, .parameter_count = %u",
             gpu.parameters->len);

    gpu_text_clear(&gpu);
    return fields;
}

static const char *number_text(const Emitter *entry, Type type)
{
    return text(entry, "{%d, %d, %d}", type_facts[type].size, type_facts[type].is_real,
                type_facts[type].is_signed);
}

const char *describe_pairs(GString *out, Emitter *entry, const Pairs *pairs, int lane_bytes,
                           bool for_gpus)
{
    bool culls_on_gpus =
        for_gpus && !pairs->why_not_culled && !pairs->reads_tables && !pairs->why_only_listed;
    const char *gpu_fields = culls_on_gpus ? describe_gpu_pairs(out, entry, pairs, lane_bytes) : "";

    g_string_append(out, "    extern const SkeinPairCode SKEIN_CHUNKS(LOOP_PART(pairs));\n"
                         "    static const SkeinColumn columns[] = {");
    EACH (const Column, column, pairs->columns)
        g_string_append_printf(out, "{%s, {%d, %d}}, ",
                               number_text(entry, column->of[!column->of[SIDE_ROW]]->type),
                               column->of[SIDE_ROW] != NULL, column->of[SIDE_SOURCE] != NULL);
    g_string_append(out, "};\n    static const SkeinColumn sums[] = {");
    for (guint s = 0; s < pairs->shares->len; s++)
        g_string_append_printf(out, "{%s, {1, 1}}, ", number_text(entry, sum_type(pairs, s)));
    g_string_append_printf(
        out,
        "};\n    const SkeinPairs pairs = {\n"
        "        .code = {SKEIN_PER_WIDTH(&, LOOP_PART(pairs))}, .pack = {LOOP_PART(pack0), "
        "LOOP_PART(pack1)},\n"
        "        %s, .columns = columns, .column_count = %u,\n"
        "        .sums = sums, .sum_count = %u, .keeps_last_values = %d, .least_packed_rows = %d, "
        "%s};\n",
        pairs->why_only_listed ? text(entry,
                                      ".listed = LOOP_PART(listed), .trips_of = "
                                      "LOOP_PART(trips_of), .is_skewed = %d, .needs_order = %d",
                                      pairs->is_skewed, pairs->needs_order)
                               : ".finish = LOOP_PART(finish)",
        pairs->columns->len, pairs->shares->len, pairs->keeps_last_values, pairs->least_packed_rows,
        gpu_fields);
    return text(entry, ".pairs = %s ? &pairs : NULL, ", emit_scalar(entry, pairs->assumption));
}

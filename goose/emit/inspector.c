#include "goose/emit/inspector.h"

static void emit_touch(Emitter *emitter, const Touch *touch)
{
    const Place *place = touch->place;
    int run_depth = touch->is_run ? place->scope->depth : -1;

    emit_line(emitter, touch->scope, "if (%s) SKEIN_TOUCH(%u, %s, %s, %s);",
              emit_scalar(emitter, touch->mask), footprint_number(emitter, place),
              emit_address(emitter, place, 0, run_depth),
              touch->is_run ? emit_stride(emitter, place, run_depth) : "0",
              touch->is_run ? emit_scalar(emitter, place->scope->trips) : "1");
}

static void emit_touches(Emitter *emitter, const Loop *loop)
{
    EACH (const Touch, touch, (const GArray *)emitter->context) {
        if (touch->scope == loop)
            emit_touch(emitter, touch);
    }
    EACH (const Touch, touch, (const GArray *)emitter->context) {
        if (touch->scope->depth > loop->depth && loop_at_depth(touch->scope, loop->depth) == loop)
            emit_inner_loop(emitter, loop_at_depth(touch->scope, loop->depth + 1));
    }
}

void emit_inspector(GString *out, const Kernel *kernel, const GArray *footprints,
                    const Inspection *inspection)
{
    g_autoptr(GString) ending = g_string_new(NULL);
    Emitter emitter;

    emitter_init(&emitter, kernel, footprints, g_ptr_array_ref(inspection->live));
    emitter.begin_trip = emit_touches;
    emitter.context = inspection->touches;
    for (guint f = 0; f < footprints->len; f++) {
        if (!place_is_regular(g_array_index(footprints, Access, f).place)) {
            emit_line(&emitter, NULL, "SkeinSpan span%u = SKEIN_EMPTY_SPAN;", f);
            g_string_append_printf(ending, "    spans[%u] = span%u;\n", f, f);
        }
    }
    emit_touches(&emitter, kernel->loop);
    g_string_append_printf(
        out,
        "\nstatic bool SKEIN_JOIN(LOOP, inspect)(void *const *captured, i64 first, i64 end, "
        "SkeinSpan *spans, SkeinVisitor *visit, void *context)\n{\n%s"
        "    const bool active_0 = true;\n"
        "    for (i64 n0 = first; n0 < end; n0++) {\n%s    }\n%s    return true;\n}\n",
        emitter_body(&emitter, NULL)->str, emitter_body(&emitter, kernel->loop)->str, ending->str);
    emitter_clear(&emitter);
}

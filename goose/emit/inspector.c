#include "goose/emit/inspector.h"

#include <inttypes.h>

static const GArray *touches_of(const Emitter *emitter)
{
    return ((const Inspection *)emitter->context)->touches;
}

static bool share_indices(const Touch *a, const Touch *b)
{
    return a->indices && a->indices == b->indices && a->mask == b->mask;
}

/* The touches that share an index array are reported together, by the first of them. */
static bool leads_indices(const Emitter *emitter, const Touch *touch)
{
    EACH (const Touch, other, touches_of(emitter))
        if (share_indices(other, touch))
            return other == touch;
    return false;
}

static void declare_indices(Emitter *emitter, const Touch *touch, GString *ending)
{
    const GArray *touches = touches_of(emitter);
    const Place *indices = touch->indices;
    ptrdiff_t number = touch - (const Touch *)touches->data;
    const char *users = "";
    int count = 0;
    bool steers = false;

    EACH (const Touch, user, touches) {
        if (share_indices(user, touch)) {
            users = text(emitter, "%s{%u, %s + %" PRId64 ", %" PRId64 "}, ", users,
                         footprint_number(emitter, user->place),
                         emit_scalar(emitter, user->place->base), user->place->offset, user->scale);
            count++;
            steers |= g_hash_table_contains(((const Inspection *)emitter->context)->steering,
                                            user->place);
        }
    }
    emit_line(emitter, NULL,
              "SkeinIndices indices%td = {%" PRId64
              ", %d, %d, (SkeinIndexed[]){%s}, %d, %d, SKEIN_EMPTY_SPAN};",
              number, ABS(indices->stride[indices->scope->depth]->integer), indices->storage.size,
              type_facts[indices->storage.type].is_signed, users, count, steers);
    g_string_append_printf(
        ending, "    if (!skein_indices_flush(&indices%td, spans, visit, context)) return false;\n",
        number);
}

static void emit_touch(Emitter *emitter, const Touch *touch)
{
    const Place *place = touch->indices ? touch->indices : touch->place;
    int depth = touch->is_run ? place->scope->depth : -1;
    const char *mask = emit_scalar(emitter, touch->mask);
    const char *run = text(emitter, "%s, %s, %s", emit_address(emitter, place, 0, depth),
                           touch->is_run ? emit_stride(emitter, place, depth) : "0",
                           touch->is_run ? emit_scalar(emitter, place->scope->trips) : "1");

    if (!touch->indices)
        emit_line(emitter, touch->scope, "if (%s) SKEIN_TOUCH(%u, %s);", mask,
                  footprint_number(emitter, place), run);
    else if (leads_indices(emitter, touch))
        emit_line(
            emitter, touch->scope,
            "if (%s && !skein_indices_add(&indices%td, %s, spans, visit, context)) return false;",
            mask, touch - (const Touch *)touches_of(emitter)->data, run);
}

static void emit_touches(Emitter *emitter, const Loop *loop)
{
    EACH (const Touch, touch, touches_of(emitter)) {
        if (touch->scope == loop)
            emit_touch(emitter, touch);
    }
    EACH (const Touch, touch, touches_of(emitter)) {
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
    emitter.context = inspection;
    for (guint f = 0; f < footprints->len; f++) {
        if (!place_is_regular(g_array_index(footprints, Access, f).place)) {
            emit_line(&emitter, NULL, "SkeinSpan span%u = SKEIN_EMPTY_SPAN;", f);
            g_string_append_printf(ending, "    skein_join_span(&spans[%u], span%u);\n", f, f);
        }
    }
    EACH (const Touch, touch, inspection->touches)
        if (leads_indices(&emitter, touch))
            declare_indices(&emitter, touch, ending);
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

#include "goose/emit/emitter.h"

static void free_body(void *body)
{
    g_string_free(body, TRUE);
}

void emitter_init(Emitter *emitter, const Kernel *kernel, const GArray *footprints, GPtrArray *live)
{
    *emitter = (Emitter){.kernel = kernel,
                         .footprints = footprints,
                         .live = live,
                         .copies = 1,
                         .done = g_hash_table_new(NULL, NULL),
                         .bodies = g_hash_table_new_full(NULL, NULL, NULL, free_body),
                         .strings = g_string_chunk_new(4096)};
}

void emitter_clear(Emitter *emitter)
{
    g_ptr_array_unref(emitter->live);
    g_hash_table_unref(emitter->done);
    g_hash_table_unref(emitter->bodies);
    g_string_chunk_free(emitter->strings);
}

GString *emitter_body(const Emitter *emitter, const Loop *scope)
{
    if (!g_hash_table_contains(emitter->bodies, scope))
        g_hash_table_insert(emitter->bodies, (void *)scope, g_string_new(NULL));
    return g_hash_table_lookup(emitter->bodies, scope);
}

void emit_line(Emitter *emitter, const Loop *scope, const char *format, ...)
{
    GString *body = emitter_body(emitter, scope);
    va_list arguments;

    g_string_append_printf(body, "%*s", 4 * (scope_depth(scope) + 2), "");
    va_start(arguments, format);
    g_string_append_vprintf(body, format, arguments);
    va_end(arguments);
    g_string_append_c(body, '\n');
}

const char *text(const Emitter *emitter, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *formatted = g_strdup_vprintf(format, arguments);

    va_end(arguments);
    return g_string_chunk_insert(emitter->strings, formatted);
}

bool loop_has_lanes(const Emitter *emitter, const Loop *loop)
{
    if (emitter->lanes != LANES_INNER)
        return emitter->lanes == LANES_OUTER && scope_depth(loop) == 0;
    return scope_depth(loop) > 0 && loop->is_innermost;
}

bool is_wide(const Emitter *emitter, const Value *value)
{
    return emitter->lanes == LANES_OUTER ? value->varying : loop_has_lanes(emitter, value->scope);
}

const char *type_name(Type type, bool wide)
{
    return wide ? type_facts[type].vector_name : type_facts[type].name;
}

const char *storage_name(Storage storage)
{
    bool is_signed = type_facts[storage.type].is_signed;

    if (storage.size == 1)
        return is_signed ? "skein_i8" : "skein_u8";
    if (storage.size == 2)
        return is_signed ? "skein_i16" : "skein_u16";
    return type_facts[storage.type].name;
}

guint footprint_number(const Emitter *emitter, const Place *place)
{
    guint f = 0;

    while (g_array_index(emitter->footprints, Access, f).place != place)
        f++;
    return f;
}

#include "goose/translate.h"

#include "goose/emit/emit.h"
#include "goose/front/lower.h"
#include "goose/passes/passes.h"

#include <string.h>

void translation_init(Translation *translation)
{
    translation->host = g_string_new(NULL);
    for (int k = 0; k < KERNEL_FILES; k++)
        translation->kernels[k] = g_string_new(NULL);
}

void translation_clear(Translation *translation)
{
    g_string_free(translation->host, TRUE);
    for (int k = 0; k < KERNEL_FILES; k++)
        g_string_free(translation->kernels[k], TRUE);
}

typedef struct {
    Translation *translation;
    const Unit *unit;
    char *host_text;    /* the unit's, with words blanked in place */
    const char *prefix; /* of the kernels' names */
    SkeinTarget target;
    size_t previous_end; /* of the last marked loop */
} Translator;

/* The kernel is handed the addresses of variables, which `register` forbids. */
static void drop_register_keywords(const Translator *translator, CXCursor function)
{
    static const char keyword[] = "register";
    g_autoptr(GArray) offsets = unit_find_keyword(translator->unit, function, keyword);

    for (guint k = 0; k < offsets->len; k++)
        memset(translator->host_text + g_array_index(offsets, size_t, k), ' ', strlen(keyword));
}

/* Appends to `call` what replaces the pragma. */
static bool translate_loop(Translator *translator, const Pragma *pragma, GString *call,
                           GError **error)
{
    const Unit *unit = translator->unit;
    Location location = unit_location_at(unit, pragma->start);
    CXCursor loop, function = clang_getNullCursor();

    if (pragma->start < translator->previous_end)
        return refuse_at(error, location,
                         "this loop is already marked, or lies inside a marked "
                         "loop; mark only the outermost one, once");
    if (!unit_find_loop(unit, pragma->next, &loop, &function))
        return unit_check_understood(unit, function, error) &&
               refuse_at(error, location,
                         "'#pragma goose parallel for' must be followed by a 'for' statement");
    translator->previous_end = cursor_end(loop);

    Kernel *kernel = kernel_new();
    bool done = lower_marked_loop(kernel, unit, loop, function, pragma->precision, error) &&
                kernel_find_results(kernel, error) && kernel_check_dependences(kernel, error);

    if (done) {
        g_autofree char *name = g_strdup_printf("skein_%s_%zu", translator->prefix, pragma->start);
        int lane_bytes = emit_lane_bytes(kernel);
        GString *file = translator->translation->kernels[lane_bytes == 8];

        if (file->len == 0)
            emit_preamble(file, lane_bytes);
        emit_kernel(file, kernel, name, translator->target);
        emit_call(call, kernel, name);
        drop_register_keywords(translator, function);
    }
    kernel_free(kernel);
    return done;
}

static bool translate_pragmas(Translator *translator, GArray *pragmas, GError **error)
{
    g_autoptr(GPtrArray) calls = g_ptr_array_new_with_free_func(g_free);
    GString *host = translator->translation->host;
    size_t copied = 0;

    for (guint p = 0; p < pragmas->len; p++) {
        Pragma *pragma = &g_array_index(pragmas, Pragma, p);
        g_autoptr(GString) call = g_string_new(NULL);
        g_autoptr(GError) problem = NULL;

        if (!pragma_parse(pragma, translator->unit->text, &problem) ||
            (pragma->marks_loop && !pragma_drop_openmp(pragma, translator->host_text, &problem)))
            return refuse_at(error, unit_location_at(translator->unit, pragma->start), "%s",
                             problem->message);
        if (pragma->marks_loop && !translate_loop(translator, pragma, call, error))
            return false;
        g_ptr_array_add(calls, g_strdup(call->str));
    }
    /* Each call takes its pragma's line, so no line of the user's moves. */
    for (guint p = 0; p < pragmas->len; p++) {
        const Pragma *pragma = &g_array_index(pragmas, Pragma, p);

        g_string_append_len(host, translator->host_text + copied, (gssize)(pragma->start - copied));
        g_string_append(host, calls->pdata[p]);
        copied = pragma->end;
    }
    g_string_append(host, translator->host_text + copied);
    return true;
}

bool translate(Translation *translation, const char *text, const char *identity,
               const GPtrArray *type_flags, SkeinTarget target, GError **error)
{
    enum { PREFIX_LENGTH = 16 };
    g_autoptr(GArray) pragmas = pragmas_find(text);
    Unit unit;

    if (pragmas->len == 0)
        return true;
    if (!unit_init(&unit, text, type_flags, error))
        return false;
    g_autofree char *digest = g_compute_hmac_for_string(G_CHECKSUM_SHA1, (const guchar *)identity,
                                                        strlen(identity), text, -1);
    g_autofree char *host_text = g_strdup(text);

    digest[PREFIX_LENGTH] = '\0';
    bool done = translate_pragmas(&(Translator){translation, &unit, host_text, digest, target, 0},
                                  pragmas, error);

    unit_clear(&unit);
    return done;
}

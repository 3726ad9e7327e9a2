#include "goose/translate.h"

#include "goose/front/lower.h"
#include "goose/kept_kernel.h"
#include "goose/report.h"

#include <stdio.h>
#include <string.h>

static void free_string(void *string)
{
    g_string_free(string, TRUE);
}

void translation_init(Translation *translation)
{
    *translation = (Translation){g_string_new(NULL), g_ptr_array_new_with_free_func(free_string),
                                 g_ptr_array_new_with_free_func(g_free)};
}

void translation_clear(Translation *translation)
{
    g_string_free(translation->host, TRUE);
    g_ptr_array_unref(translation->kernels);
    g_ptr_array_unref(translation->kept_paths);
}

typedef struct {
    Translation *translation;
    const Arguments *arguments;
    const char *source;
    const Unit *unit;
    const char *with_macros; /* the unit's text, as the preprocessor gave it */
    char *host_text;         /* the same, with words blanked in place */
    const char *prefix;      /* of the kernels' names */
    size_t previous_end;     /* of the last marked loop */
    CXCursor last_function;
    int loop_count, loops_per_file;
    GString *open_files[2]; /* for 32-bit and 64-bit lanes */
} Translator;

/* The kernel is handed the addresses of variables, which `register` forbids. */
static void drop_register_keywords(Translator *translator, CXCursor function)
{
    static const char keyword[] = "register";

    if (clang_equalCursors(function, translator->last_function))
        return;
    g_autoptr(GArray) offsets = unit_find_keyword(translator->unit, function, keyword);

    EACH (const size_t, offset, offsets)
        memset(translator->host_text + *offset, ' ', strlen(keyword));
    translator->last_function = function;
}

/* Takes it out of the loop, and gives its text. */
static const char *take_prelude(const Translator *translator, CXCursor loop)
{
    CXCursor prelude = marked_loop_prelude(translator->unit, loop);

    if (clang_Cursor_isNull(prelude))
        return "";
    for (size_t at = cursor_start(prelude); at < cursor_end(prelude); at++) {
        at = unit_next_code(translator->unit, at);
        translator->host_text[at] = ' ';
    }
    return unit_code(translator->unit, prelude);
}

/* NULL if the kernel is not to be kept. */
static char *kept_path(const Translator *translator, const Pragma *pragma, Location location)
{
    const Arguments *arguments = translator->arguments;
    g_autofree char *folder = g_path_get_dirname(location.file);
    g_autofree char *name = g_path_get_basename(translator->source);

    if (pragma->asmfile)
        return g_build_filename(g_path_is_absolute(pragma->asmfile) ? "" : folder, pragma->asmfile,
                                NULL);
    if (!arguments->backannotates && !arguments->keep_folder)
        return NULL;
    return g_strdup_printf("%s/%.*s_%d.kernel.c",
                           arguments->keep_folder ? arguments->keep_folder : "goosetmp",
                           (int)(strlen(name) - strlen(".c")), name, translator->loop_count);
}

/* Fills `edited` if the user has edited the kernel at the path, and wants it used. */
static bool keep_kernel(const Translator *translator, KeptKernel *edited, const KeptKernel *fresh,
                        const char *path, const Pragma *pragma, GError **error)
{
    Location location = unit_location_at(translator->unit, pragma->start);
    bool reuses = pragma->asmfile || translator->arguments->backannotates;
    bool is_new = !g_file_test(path, G_FILE_TEST_EXISTS);
    g_autoptr(GError) problem = NULL;
    KeptState state;

    if (!kept_kernel_update(&state, reuses ? edited : NULL, fresh, path, &problem))
        return refuse_at(error, location, "%s", problem->message);
    if (reuses && state == KEPT_STALE)
        return refuse_at(
            error, location,
            "%s was edited for another loop than this one is now, or its first comment "
            "was changed; move it away to get a new kernel, and edit that",
            path);
    if (reuses && (is_new || state == KEPT_FOREIGN))
        fprintf(stderr,
                is_new ? "%s:%u: note: the kernel is kept in %s\n"
                       : "%s:%u: warning: %s is not a kernel of goosecc's, so the loop is compiled "
                         "from its C\n",
                location.file, location.line, path);
    if (reuses)
        g_ptr_array_add(translator->translation->kept_paths, g_strdup(path));
    return true;
}

/* A kernel for users to edit holds its arithmetic once for the CPU, and once for GPUs. */
static KeptKernel generate(const Translator *translator, Kernel *kernel, const MarkedLoop *marked,
                           const Inspection *inspection, bool is_for_editing)
{
    const Arguments *arguments = translator->arguments;
    EmitOptions options = {is_for_editing || arguments->architecture->target != SKEIN_TARGET_CPU,
                           arguments->debugs && !is_for_editing, is_for_editing};
    g_auto(Pairs) pairs = {.obstacle = "the kernel is for editing"};

    if (!is_for_editing)
        pairs_init(&pairs, kernel);

    KernelText text = emit_kernel(kernel, inspection, &pairs, options);
    g_autofree char *print =
        is_for_editing ? marked_loop_fingerprint(translator->unit, marked) : g_strdup("");
    char **captures = g_new0(char *, kernel->captures->len + 1);

    for (guint c = 0; c < kernel->captures->len; c++)
        captures[c] = g_strdup(g_array_index(kernel->captures, Capture, c).name);
    if (!is_for_editing)
        report_kernel(kernel, &pairs, &text, arguments->verbosity);
    return (KeptKernel){g_strconcat(print, kernel->zeroes_results ? "-zeroed" : "",
                                    arguments->is_strict ? "-strict" : "", NULL),
                        captures, text.lane_bytes, g_string_free(text.text, FALSE)};
}

/* `path` is NULL unless the text is that of an edited file. */
static void add_kernel(Translator *translator, const KeptKernel *kernel, const char *name,
                       Location location, const char *path)
{
    g_autofree char *escaped = path ? g_strescape(path, NULL) : NULL;
    GString **open = &translator->open_files[kernel->lane_bytes == 8];

    if (translator->loop_count % translator->loops_per_file == 0)
        translator->open_files[0] = translator->open_files[1] = NULL;

    GString *file = path ? NULL : *open;

    if (!file) {
        file = g_string_new(NULL);
        emit_preamble(file, kernel->lane_bytes);
        g_ptr_array_add(translator->translation->kernels, file);
        *open = path ? *open : file;
    }
    emit_kernel_names(file, name, location, translator->arguments->architecture->target);
    if (path)
        g_string_append_printf(file, "#line 1 \"%s\"\n", escaped);
    g_string_append(file, kernel->text);
}

static bool translate_kernel(Translator *translator, Kernel *kernel, const MarkedLoop *marked,
                             GString *call, GError **error)
{
    g_autofree char *name =
        g_strdup_printf("skein_%s_%d", translator->prefix, translator->loop_count);
    g_autofree char *path = kept_path(translator, marked->pragma, kernel->location);
    g_auto(KeptKernel) fresh = {0}, editable = {0}, edited = {0};
    Inspection inspection;

    kernel_keep_strict_order(kernel);
    kernel_cheapen_quotients(kernel);
    if (inspection_init(&inspection, kernel, error)) {
        if (path)
            editable = generate(translator, kernel, marked, &inspection, true);
        fresh = generate(translator, kernel, marked, &inspection, false);
    }
    inspection_clear(&inspection);
    if (!fresh.text ||
        (path && !keep_kernel(translator, &edited, &editable, path, marked->pragma, error)))
        return false;
    add_kernel(translator, edited.text ? &edited : &fresh, name, kernel->location,
               edited.text ? path : NULL);
    emit_call(call, name, take_prelude(translator, marked->loop),
              edited.text ? edited.captures : fresh.captures);
    return true;
}

/* Appends to `call` what replaces the pragma. */
static bool translate_loop(Translator *translator, const Pragma *pragma, GString *call,
                           GError **error)
{
    const Unit *unit = translator->unit;
    SkeinTarget target = translator->arguments->architecture->target;
    Location location = unit_location_at(unit, pragma->start);
    MarkedLoop marked = {.function = clang_getNullCursor(),
                         .pragma = pragma,
                         .for_opencl = target == SKEIN_TARGET_OPENCL || target == SKEIN_TARGET_ALL};

    if (pragma->start < translator->previous_end)
        return refuse_at(error, location,
                         "this loop is already marked, or lies inside a marked "
                         "loop; mark only the outermost one, once");
    if (!unit_find_loop(unit, pragma->next, &marked.loop, &marked.function))
        return unit_check_understood(unit, marked.function, error) &&
               refuse_at(error, location,
                         "'#pragma goose parallel for' must be followed by a 'for' statement");
    translator->previous_end = cursor_end(marked.loop);

    Kernel *kernel = kernel_new();

    kernel->zeroes_results = translator->arguments->zeroes_results;
    kernel->graph.is_strict = translator->arguments->is_strict;

    bool done = lower_marked_loop(kernel, unit, &marked, error) &&
                kernel_find_results(kernel, error) && kernel_check_dependences(kernel, error) &&
                translate_kernel(translator, kernel, &marked, call, error);

    drop_register_keywords(translator, marked.function);
    translator->loop_count++;
    kernel_free(kernel);
    return done;
}

static bool translate_pragmas(Translator *translator, GArray *pragmas, GError **error)
{
    g_autoptr(GPtrArray) calls = g_ptr_array_new_with_free_func(g_free);
    GString *host = translator->translation->host;
    size_t copied = 0;

    EACH (Pragma, pragma, pragmas) {
        g_autoptr(GString) call = g_string_new(NULL);
        g_autoptr(GError) problem = NULL;

        if (!pragma_parse(pragma, translator->with_macros, &problem) ||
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

/* The first line names the main file, and markers after it put the line numbers right again. */
static char *with_built_ins(const char *text)
{
    static const char *const types[][2] = {{"rsqrt", "double"}, {"rsqrtf", "float"}};
    GString *declared = g_string_new(text);
    g_autofree char *code = g_strdup(text);

    drop_macros(code);
    for (size_t f = 0; f < G_N_ELEMENTS(types); f++) {
        g_autofree char *line =
            g_strdup_printf("\n%s %s(%s);", types[f][1], types[f][0], types[f][1]);

        if (is_called_undeclared(code, types[f][0]))
            g_string_insert(declared, (gssize)strcspn(text, "\n"), line);
    }
    return g_string_free(declared, FALSE);
}

/* Each file is compiled for three widths at once, so this keeps all processors busy. */
static int loops_per_file(guint loops)
{
    enum { WIDTHS = 3, FEWEST = 8 };

    return (int)MAX(loops / MAX(g_get_num_processors() / WIDTHS, 1) + 1, FEWEST);
}

/* As the C compiler took the file, by its flags or by default. */
static bool is_c23(const char *text)
{
    static const char definition[] = "\n#define __STDC_VERSION__ ";
    const char *found = strstr(text, definition);

    return found && g_ascii_strtoll(found + strlen(definition), NULL, 10) >= 202311;
}

bool translate(Translation *translation, const Arguments *arguments, const char *source,
               const char *text, const char *identity, GError **error)
{
    enum { PREFIX_LENGTH = 16 };
    g_autofree char *with_macros = with_built_ins(text), *code = g_strdup(with_macros);
    g_autoptr(GArray) pragmas = pragmas_find(with_macros);
    Unit unit;

    if (pragmas->len == 0)
        return true;
    drop_macros(code);
    if (!unit_init(&unit, code, arguments->type_flags, is_c23(text), error))
        return false;
    g_autofree char *digest = g_compute_hmac_for_string(G_CHECKSUM_SHA1, (const guchar *)identity,
                                                        strlen(identity), code, -1);
    g_autofree char *host_text = g_strdup(code);

    digest[PREFIX_LENGTH] = '\0';
    bool done =
        translate_pragmas(&(Translator){translation, arguments, source, &unit, with_macros,
                                        host_text, digest, .last_function = clang_getNullCursor(),
                                        .loops_per_file = loops_per_file(pragmas->len)},
                          pragmas, error);

    unit_clear(&unit);
    return done;
}

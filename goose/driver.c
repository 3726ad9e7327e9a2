#include "goose/driver.h"

#include "common/safe_file.h"
#include "goose/arrays.h"
#include "goose/toolchain.h"
#include "goose/translate.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    const char *name, *flags;
} Width;

static const Width widths[] = {
    {"portable", "-DSKEIN_ENTRIES"},
#ifdef __x86_64__
    {"avx2", GOOSE_FLAGS_AVX2},
    {"avx512", GOOSE_FLAGS_AVX512},
#endif
};

/* Kernels are compiled the same way whatever the user's flags. They reach memory by address
 * arithmetic, and their idle lanes may overflow. Unswitching takes tests that are the same for
 * every pair out of inner loops. */
static const char kernel_flags[] =
    "-std=gnu11 -O2 -w -fPIC -fvisibility=hidden "
    "-fno-math-errno -fno-trapping-math -fno-strict-aliasing -fwrapv "
    "-funswitch-loops --param=max-unswitch-insns=500";

typedef struct {
    const Arguments *arguments;
    Toolchain toolchain;
} Build;

static GPtrArray *user_command(const Build *build)
{
    GPtrArray *command = command_new(&build->toolchain);

    command_add(command, "-D__GOOSECC__=1", "-D__GOOSECC_VERSION__=" GOOSE_VERSION_NUMBER,
                build->arguments->architecture->macro, NULL);
    return command;
}

static char *with_ending(const char *path, const char *ending)
{
    const char *dot = strrchr(path, '.');
    size_t stem = dot && !strchr(dot, '/') ? (size_t)(dot - path) : strlen(path);

    return g_strdup_printf("%.*s%s", (int)stem, path, ending);
}

/* The file that cc would make of this source. */
static char *output_for(const Arguments *arguments, const char *source)
{
    g_autofree char *name = g_path_get_basename(source);

    return arguments->output ? g_strdup(arguments->output) : with_ending(name, ".o");
}

static char *dependency_file(const Arguments *arguments, const char *source)
{
    g_autofree char *output = output_for(arguments, source);

    return arguments->dependency_file ? g_strdup(arguments->dependency_file)
                                      : with_ending(output, ".d");
}

static bool preprocess(Build *build, const char *source, char **text, char **messages,
                       GError **error)
{
    const Arguments *arguments = build->arguments;
    const char *path = toolchain_file(&build->toolchain, source, "i");
    g_autoptr(GPtrArray) command = user_command(build);
    g_autofree char *output = output_for(arguments, source);
    g_autofree char *dependencies = dependency_file(arguments, source);

    command_add_all(command, arguments->preprocessor_flags);
    command_add_all(command, arguments->compiler_flags);
    if (arguments->writes_dependencies && !arguments->dependency_file)
        command_add(command, "-MF", dependencies, NULL);
    if (arguments->writes_dependencies && !arguments->names_dependency_target)
        command_add(command, "-MQ", output, NULL);
    command_add(command, "-E", "-dD", source, "-o", path, NULL);
    return command_run_quietly(command, messages, error) &&
           g_file_get_contents(path, text, NULL, error);
}

/* Adds the kept kernels to the first rule, so that editing one rebuilds the object. */
static bool add_dependencies(const Arguments *arguments, const char *source, const GPtrArray *paths,
                             GError **error)
{
    g_autofree char *file = dependency_file(arguments, source), *old = NULL;

    if (!arguments->writes_dependencies || paths->len == 0)
        return true;
    if (!g_file_get_contents(file, &old, NULL, error))
        return false;
    g_autoptr(GString) rules = g_string_new(old);
    const char *end = strchr(old, '\n');

    while (end && end > old && end[-1] == '\\')
        end = strchr(end + 1, '\n');
    EACH_POINTER (const char, path, paths) {
        g_autoptr(GString) word = g_string_new(" ");

        for (const char *at = path; *at; at++)
            g_string_append_printf(word,
                                   *at == '$'          ? "$%c"
                                   : strchr(" #", *at) ? "\\%c"
                                                       : "%c",
                                   *at);
        g_string_insert(rules, end ? end - old : -1, word->str);
    }
    return g_file_set_contents(file, rules->str, -1, error);
}

static const char *save(Build *build, const char *source, const char *ending, const GString *text,
                        GError **error)
{
    const char *path = toolchain_file(&build->toolchain, source, ending);

    return g_file_set_contents(path, text->str, (gssize)text->len, error) ? path : NULL;
}

/* Starts a command that compiles `path`, and lists its object. */
static GPtrArray *add_compilation(Build *build, GPtrArray *commands, GPtrArray *objects,
                                  const char *path)
{
    GPtrArray *command = command_new(&build->toolchain);
    const char *object = toolchain_file(&build->toolchain, path, "o");

    command_add(command, "-c", path, "-o", object, NULL);
    g_ptr_array_add(commands, command);
    g_ptr_array_add(objects, (char *)object);
    return command;
}

static bool compile_translation(Build *build, const char *source, const Translation *translation,
                                GPtrArray *objects, GError **error)
{
    g_autoptr(GPtrArray) commands =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    const char *host = save(build, source, "host.i", translation->host, error);

    if (!host)
        return false;
    command_add_all(add_compilation(build, commands, objects, host),
                    build->arguments->compiler_flags);
    EACH_POINTER (const GString, text, translation->kernels) {

        const char *kernels = save(build, source, "kernels.c", text, error);

        if (!kernels)
            return false;
        for (size_t w = 0; w < G_N_ELEMENTS(widths); w++) {
            GPtrArray *command = add_compilation(build, commands, objects, kernels);
            g_autofree char *width = g_strconcat("-DSKEIN_WIDTH=", widths[w].name, NULL);

            command_add(command, width, "-I", build->toolchain.include_folder,
                        build->arguments->is_strict ? "-ffp-contract=off" : "-ffp-contract=fast",
                        build->arguments->debugs ? "-g1" : NULL, NULL);
            command_add_split(command, kernel_flags);
            command_add_split(command, widths[w].flags);
        }
    }
    return commands_run(commands, error);
}

/* Leaves `objects` empty for a source without goose pragmas, which cc compiles as it is. */
static bool compile_source(Build *build, const char *source, GPtrArray *objects, GError **error)
{
    g_autofree char *text = NULL;
    g_autofree char *messages = NULL;
    g_autofree char *output = output_for(build->arguments, source);
    g_autofree char *identity = g_canonicalize_filename(output, NULL);
    Translation translation;

    translation_init(&translation);
    bool done = preprocess(build, source, &text, &messages, error) &&
                translate(&translation, build->arguments, source, text, identity, error) &&
                add_dependencies(build->arguments, source, translation.kept_paths, error);

    if (done && translation.host->len > 0) {
        fputs(messages, stderr);
        done = build->arguments->goal == GOAL_ASSEMBLY
                   ? fail(error,
                          "goosecc: error: -S is not supported for %s, which has goose "
                          "pragmas; --goose-keep shows the generated code",
                          source)
                   : compile_translation(build, source, &translation, objects, error);
    }
    translation_clear(&translation);
    return done;
}

static bool merge_objects(const Build *build, const char *source, const GPtrArray *objects,
                          GError **error)
{
    g_autoptr(GPtrArray) command = command_new(&build->toolchain);
    g_autofree char *output = output_for(build->arguments, source);

    command_add(command, "-r", "-nostdlib", "-o", output, NULL);
    command_add_all(command, objects);
    return command_run(command, error);
}

/* The user's own command, with each marked source replaced by its objects or already done. */
static bool run_steps(Build *build, GError **error)
{
    const Arguments *arguments = build->arguments;
    g_autoptr(GPtrArray) last = user_command(build);
    int inputs_left = arguments->input_count;

    for (guint w = 0; w < arguments->in_order->len; w++) {
        const char *word = arguments->in_order->pdata[w];
        g_autoptr(GPtrArray) objects = g_ptr_array_new();

        if (arguments->goal != GOAL_NO_CODE && g_ptr_array_find(arguments->sources, word, NULL) &&
            !compile_source(build, word, objects, error))
            return false;
        if (objects->len == 0) {
            command_add(last, word, NULL);
        } else if (arguments->goal == GOAL_LINK) {
            command_add(last, "-x", "none", NULL);
            command_add_all(last, objects);
        } else if (!merge_objects(build, word, objects, error)) {
            return false;
        } else if (--inputs_left == 0) {
            return true;
        }
    }
    if (arguments->goal == GOAL_LINK && arguments->input_count > 0) {
        command_add_all(last, arguments->linker_flags);
        command_add(last, "-x", "none", build->toolchain.library, NULL);
        command_add_split(last, GOOSE_RUNTIME_LIBRARIES);
    }
    return command_run(last, error);
}

static bool check_output(const Arguments *arguments, GError **error)
{
    if (arguments->output && arguments->goal == GOAL_OBJECT && arguments->input_count > 1)
        return fail_usage(error, "goosecc: error: -c with -o takes one input file");
    /* cc makes this check too, but never sees the name of a marked source beside the output's. */
    for (guint s = 0; arguments->output && s < arguments->sources->len; s++)
        if (safe_file_same(arguments->output, arguments->sources->pdata[s]))
            return fail_usage(error, "goosecc: error: the output %s would overwrite a source",
                              arguments->output);
    return true;
}

bool driver_build(const Arguments *arguments, GError **error)
{
    Build build = {.arguments = arguments};

    if (!check_output(arguments, error))
        return false;
    if (arguments->architecture->note)
        fprintf(stderr, "goosecc: note: %s\n", arguments->architecture->note);

    bool done =
        toolchain_init(&build.toolchain, arguments->keep_folder, error) && run_steps(&build, error);

    toolchain_clear(&build.toolchain);
    return done;
}

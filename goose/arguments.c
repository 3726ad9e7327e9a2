#include "goose/arguments.h"

#include <string.h>

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

static bool has_any_prefix(const char *flag, const char *const *prefixes)
{
    while (*prefixes && !g_str_has_prefix(flag, *prefixes))
        prefixes++;
    return *prefixes != NULL;
}

static bool takes_next_word(const char *flag)
{
    return g_strv_contains(LIST("-o", "-I", "-D", "-U", "-L", "-l", "-x", "-T", "-u", "-z", "-B",
                                "-MF", "-MT", "-MQ", "-include", "-imacros", "-isystem", "-iquote",
                                "-idirafter", "-isysroot", "--sysroot", "--param", "-Xlinker",
                                "-Xassembler", "-Xpreprocessor", "-Xclang", "-target"),
                           flag);
}

/* NULL for a flag that only the linker needs. */
static GPtrArray *step_of(const Arguments *arguments, const char *flag)
{
    if (has_any_prefix(flag, LIST("-I", "-D", "-U", "-M", "-i", "-Wp,", "-Xpreprocessor",
                                  "-nostdinc", "-undef")))
        return arguments->preprocessor_flags;
    if (has_any_prefix(flag, LIST("-o", "-x", "-l", "-L", "-T", "-u", "-z", "-Wl,", "-Xlinker",
                                  "-shared", "-static", "-rdynamic", "-fuse-ld")) ||
        g_strv_contains(LIST("-c", "-S", "-s", "-pie", "-no-pie"), flag))
        return NULL;
    return arguments->compiler_flags;
}

static void note_flag(Arguments *arguments, char *flag, char *value)
{
    Goal goal = GOAL_LINK;

    if (g_str_has_prefix(flag, "-o"))
        arguments->output = value ? value : flag + 2;
    else if (strcmp(flag, "-c") == 0)
        goal = GOAL_OBJECT;
    else if (strcmp(flag, "-S") == 0)
        goal = GOAL_ASSEMBLY;
    else if (g_strv_contains(LIST("-E", "-M", "-MM", "-fsyntax-only"), flag))
        goal = GOAL_NO_CODE;
    else if (g_strv_contains(LIST("--help", "-help", "-h"), flag))
        goal = GOAL_HELP;
    else if (g_strv_contains(LIST("--version", "-version"), flag))
        goal = GOAL_VERSION;
    else if (strcmp(flag, "--list-devices") == 0)
        goal = GOAL_DEVICES;
    else if (has_any_prefix(flag, LIST("-fsigned-char", "-funsigned-char", "-fno-signed-char",
                                       "-fno-unsigned-char", "-fshort-enums", "-fpack-struct")))
        g_ptr_array_add(arguments->type_flags, flag);
    arguments->goal = MAX(arguments->goal, goal);
    arguments->writes_dependencies |= g_strv_contains(LIST("-MD", "-MMD"), flag);
    arguments->names_dependency_file |= g_str_has_prefix(flag, "-MF");
    arguments->names_dependency_target |= has_any_prefix(flag, LIST("-MT", "-MQ"));

    GPtrArray *lists[] = {arguments->in_order, step_of(arguments, flag)};

    for (size_t n = 0; n < G_N_ELEMENTS(lists) && lists[n]; n++) {
        g_ptr_array_add(lists[n], flag);
        if (value)
            g_ptr_array_add(lists[n], value);
    }
}

/* The first is the default. The last two are the names that --device has elsewhere. */
static const Architecture architectures[] = {
    {"cpu", SKEIN_TARGET_CPU, NULL},
    {"nvidia", SKEIN_TARGET_CUDA, "-D__GOOSECC_ARCH_NVIDIA__=1"},
    {"amd", SKEIN_TARGET_OPENCL, "-D__GOOSECC_ARCH_AMD__=1"},
    {"opencl", SKEIN_TARGET_OPENCL, NULL},
    {"all", SKEIN_TARGET_ALL, NULL},
    {"cuda", SKEIN_TARGET_CUDA, "-D__GOOSECC_ARCH_NVIDIA__=1"},
    {"auto", SKEIN_TARGET_ALL, NULL},
};

static bool choose_architecture(Arguments *arguments, const char *name, GError **error)
{
    for (size_t a = 0; a < G_N_ELEMENTS(architectures); a++) {
        if (g_ascii_strcasecmp(name, architectures[a].name) == 0) {
            arguments->architecture = &architectures[a];
            return true;
        }
    }
    return fail_usage(
        error,
        "goosecc: error: unknown architecture '%s'; it must be cpu, nvidia, amd, opencl or all",
        name);
}

/* Takes --goose-NAME VALUE or --goose-NAME=VALUE, with one dash or two, from argv[*at]. */
static bool parse_own_option(Arguments *arguments, char **argv, int *at, GError **error)
{
    const char *option = argv[*at] + strspn(argv[*at], "-"), *equals = strchr(option, '=');
    g_autofree char *name = g_strndup(option, strcspn(option, "="));

    if (!g_strv_contains(LIST("goose-arch", "goose-keep", "device"), name))
        return fail_usage(error, "goosecc: error: unknown option '--%s'", name);
    const char *value = equals ? equals + 1 : argv[++*at];

    if (!value)
        return fail_usage(error, "goosecc: error: '--%s' needs a value", name);
    if (strcmp(name, "goose-keep") != 0)
        return choose_architecture(arguments, value, error);
    arguments->keep_folder = value;
    return true;
}

bool arguments_init(Arguments *arguments, int argc, char **argv, GError **error)
{
    *arguments = (Arguments){.architecture = architectures,
                             .in_order = g_ptr_array_new(),
                             .sources = g_ptr_array_new(),
                             .preprocessor_flags = g_ptr_array_new(),
                             .compiler_flags = g_ptr_array_new(),
                             .type_flags = g_ptr_array_new()};
    if (argc < 2)
        return fail_usage(error, "goosecc: error: no input files");
    for (int at = 1; at < argc; at++) {
        char *word = argv[at];

        if (has_any_prefix(word, LIST("--goose-", "-goose-", "--device"))) {
            if (!parse_own_option(arguments, argv, &at, error))
                return false;
        } else if (word[0] != '-' || !word[1]) {
            g_ptr_array_add(arguments->in_order, word);
            arguments->input_count++;
            if (g_str_has_suffix(word, ".c"))
                g_ptr_array_add(arguments->sources, word);
        } else if (takes_next_word(word) && at + 1 == argc) {
            return fail_usage(error, "goosecc: error: '%s' needs a value", word);
        } else {
            note_flag(arguments, word, takes_next_word(word) ? argv[++at] : NULL);
        }
    }
    return true;
}

void arguments_clear(Arguments *arguments)
{
    g_ptr_array_unref(arguments->in_order);
    g_ptr_array_unref(arguments->sources);
    g_ptr_array_unref(arguments->preprocessor_flags);
    g_ptr_array_unref(arguments->compiler_flags);
    g_ptr_array_unref(arguments->type_flags);
}

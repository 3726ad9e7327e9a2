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
                                  "-nostdinc", "-undef", "-finput-charset")))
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
    else if (g_str_has_prefix(flag, "-MF"))
        arguments->dependency_file = value ? value : flag + 3;
    else if (g_regex_match_simple("^-g([0-3]|gdb.?|dwarf.*|line-tables-only)?$", flag, 0, 0))
        arguments->debugs = strcmp(flag, "-g0") != 0;
    else if (has_any_prefix(flag, LIST("-fsigned-char", "-funsigned-char", "-fno-signed-char",
                                       "-fno-unsigned-char", "-fshort-enums", "-fpack-struct")))
        g_ptr_array_add(arguments->type_flags, flag);
    arguments->goal = MAX(arguments->goal, goal);
    arguments->writes_dependencies |= g_strv_contains(LIST("-MD", "-MMD"), flag);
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
    {"cpu", SKEIN_TARGET_CPU, NULL, NULL},
    {"nvidia", SKEIN_TARGET_CUDA, "-D__GOOSECC_ARCH_NVIDIA__=1", NULL},
    {"amd", SKEIN_TARGET_OPENCL, "-D__GOOSECC_ARCH_AMD__=1", NULL},
    {"opencl", SKEIN_TARGET_OPENCL, NULL, NULL},
    {"all", SKEIN_TARGET_ALL, NULL, NULL},
    {"gdr", SKEIN_TARGET_CPU, "-D__GOOSECC_ARCH_GDR__=1",
     "GRAPE-DR is no longer made, so this is a build for the CPU"},
    {"cuda", SKEIN_TARGET_CUDA, "-D__GOOSECC_ARCH_NVIDIA__=1", NULL},
    {"auto", SKEIN_TARGET_ALL, NULL, NULL},
};

static bool choose_architecture(Arguments *arguments, const char *name, GError **error)
{
    for (size_t a = 0; a < G_N_ELEMENTS(architectures); a++) {
        if (g_ascii_strcasecmp(name, architectures[a].name) == 0) {
            arguments->architecture = &architectures[a];
            return true;
        }
    }
    return fail_usage(error,
                      "goosecc: error: unknown architecture '%s'; it must be cpu, nvidia, amd, "
                      "opencl, all or gdr",
                      name);
}

/* The words that are left of a vector. */
typedef struct {
    char **next;
    const char *option; /* the last one taken, without its dashes */
} Words;

static bool take_option(Words *words, const char *name)
{
    const char *word = *words->next, *option = word + (word[1] == '-' ? 2 : 1);
    size_t length = strcspn(option, "=");

    if (word[0] != '-' || length != strlen(name) || strncmp(option, name, length) != 0)
        return false;
    words->option = option;
    words->next++;
    return true;
}

/* After `=`, or the next word. */
static const char *take_value(Words *words, GError **error)
{
    const char *equals = strchr(words->option, '=');

    if (equals || *words->next)
        return equals ? equals + 1 : *words->next++;
    (void)fail_usage(error, "goosecc: error: '--%s' needs a value", words->option);
    return NULL;
}

static char **split_words(Arguments *arguments, const char *origin, const char *text,
                          GError **error)
{
    g_autoptr(GError) problem = NULL;
    char **words = NULL;

    if (!text[strspn(text, " \t\n")])
        words = g_new0(char *, 1);
    else if (!g_shell_parse_argv(text, NULL, &words, &problem))
        (void)fail_usage(error, "goosecc: error: in %s: %s", origin, problem->message);
    g_ptr_array_add(arguments->words, words);
    return words;
}

/* The C compiler knows some of the linker's options, and hands on the others. */
static bool add_linker_flags(Arguments *arguments, char **words)
{
    for (; words && *words; words++) {
        if (!has_any_prefix(*words, LIST("-l", "-Wl,", "-f", "-pthread", "-static", "-shared",
                                         "-rdynamic", "-pie", "-no-pie")))
            g_ptr_array_add(arguments->linker_flags, "-Xlinker");
        g_ptr_array_add(arguments->linker_flags, *words);
    }
    return words != NULL;
}

static bool is_level(const char *word)
{
    return word && *word && !word[strspn(word, "0123456789")];
}

/* -vN, -v N, -verbose or -verbose=N. A plain -v goes to the C compiler too, as build systems
 * expect. */
static bool take_verbosity(Arguments *arguments, Words *words)
{
    enum { DEFAULT_LEVEL = 2 };
    char *word = *words->next;
    const char *option = word + strspn(word, "-"), *level = option + 1;

    if (g_str_has_prefix(option, "verbose"))
        level = option + strlen("verbose") + (option[strlen("verbose")] == '=');
    if (option == word || *option != 'v' || (*level && !is_level(level)))
        return false;
    words->next++;
    if (!*level && is_level(*words->next))
        level = *words->next++;
    if (!*level && strcmp(word, "-v") == 0)
        note_flag(arguments, word, NULL);
    arguments->verbosity = *level ? (int)g_ascii_strtoll(level, NULL, 10) : DEFAULT_LEVEL;
    return true;
}

static bool take_switch(Arguments *arguments, Words *words)
{
    Goal goal = GOAL_LINK;

    if (take_option(words, "goose-backannotate"))
        arguments->backannotates = true;
    else if (take_option(words, "goose-zero-results"))
        arguments->zeroes_results = true;
    else if (take_option(words, "goose-strict"))
        arguments->is_strict = true;
    else if (take_option(words, "help") || take_option(words, "h"))
        goal = GOAL_HELP;
    else if (take_option(words, "version"))
        goal = GOAL_VERSION;
    else if (take_option(words, "list-devices"))
        goal = GOAL_DEVICES;
    else
        return take_verbosity(arguments, words);
    arguments->goal = MAX(arguments->goal, goal);
    return true;
}

static bool take_compiler_word(Arguments *arguments, Words *words, GError **error)
{
    char *word = *words->next++;

    if (has_any_prefix(word, LIST("--goose-", "-goose-")))
        return fail_usage(error, "goosecc: error: unknown option '%s'", word);
    if (strcmp(word, "--o") == 0 || g_str_has_prefix(word, "--I"))
        word++;
    if (word[0] != '-' || !word[1]) {
        g_ptr_array_add(arguments->in_order, word);
        arguments->input_count++;
        if (g_str_has_suffix(word, ".c"))
            g_ptr_array_add(arguments->sources, word);
    } else if (takes_next_word(word) && !*words->next) {
        return fail_usage(error, "goosecc: error: '%s' needs a value", word);
    } else {
        note_flag(arguments, word, takes_next_word(word) ? *words->next++ : NULL);
    }
    return true;
}

static bool parse_words(Arguments *arguments, char **vector, GError **error);

static bool take_word(Arguments *arguments, Words *words, GError **error)
{
    const char *value;

    if (take_option(words, "goose-arch") || take_option(words, "device"))
        return (value = take_value(words, error)) && choose_architecture(arguments, value, error);
    if (take_option(words, "goose-keep"))
        return (arguments->keep_folder = take_value(words, error)) != NULL;
    /* A kernel is compiled for the GPU that it finds when it runs. */
    if (take_option(words, "arch"))
        return take_value(words, error) != NULL;
    if (take_option(words, "Wcc"))
        return (value = take_value(words, error)) &&
               parse_words(arguments, split_words(arguments, "-Wcc", value, error), error);
    if (take_option(words, "Wld"))
        return (value = take_value(words, error)) &&
               add_linker_flags(arguments, split_words(arguments, "-Wld", value, error));
    return take_switch(arguments, words) || take_compiler_word(arguments, words, error);
}

/* False at once if the vector is NULL. */
static bool parse_words(Arguments *arguments, char **vector, GError **error)
{
    for (Words words = {vector, NULL}; vector && *words.next;) {
        if (!**words.next)
            words.next++;
        else if (!take_word(arguments, &words, error))
            return false;
    }
    return vector != NULL;
}

bool arguments_init(Arguments *arguments, int argc, char **argv, GError **error)
{
    const char *flags = g_getenv("CFLAGS");

    *arguments = (Arguments){.architecture = architectures,
                             .in_order = g_ptr_array_new(),
                             .sources = g_ptr_array_new(),
                             .preprocessor_flags = g_ptr_array_new(),
                             .compiler_flags = g_ptr_array_new(),
                             .type_flags = g_ptr_array_new(),
                             .linker_flags = g_ptr_array_new(),
                             .words = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev)};
    if (argc < 2)
        return fail_usage(error, "goosecc: error: no input files");
    return parse_words(arguments, split_words(arguments, "CFLAGS", flags ? flags : "", error),
                       error) &&
           parse_words(arguments, argv + 1, error);
}

void arguments_clear(Arguments *arguments)
{
    g_ptr_array_unref(arguments->in_order);
    g_ptr_array_unref(arguments->sources);
    g_ptr_array_unref(arguments->preprocessor_flags);
    g_ptr_array_unref(arguments->compiler_flags);
    g_ptr_array_unref(arguments->type_flags);
    g_ptr_array_unref(arguments->linker_flags);
    g_ptr_array_unref(arguments->words);
}

#include "goose/toolchain.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

/* `make CC=goosecc` exports CC, and then the real compiler is cc. */
static bool find_compiler(Toolchain *toolchain, GError **error)
{
    const char *setting = g_getenv("CC");

    if (!setting || !*setting || strstr(setting, "goosecc"))
        setting = "cc";
    return g_shell_parse_argv(setting, NULL, &toolchain->compiler, error);
}

static bool find_own_files(Toolchain *toolchain, GError **error)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", error);

    if (!program)
        return false;
    g_autofree char *folder = g_path_get_dirname(program);

    toolchain->include_folder = g_canonicalize_filename("../include", folder);
    toolchain->library = g_canonicalize_filename("../lib/libskein.a", folder);
    return g_file_test(toolchain->library, G_FILE_TEST_EXISTS) ||
           fail(error, "%s is missing; goosecc needs the lib and include folders beside its own",
                toolchain->library);
}

static bool make_folder(Toolchain *toolchain, const char *keep_folder, GError **error)
{
    if (!keep_folder) {
        toolchain->folder = g_dir_make_tmp("goosecc-XXXXXX", error);
        return toolchain->folder != NULL;
    }
    toolchain->folder = g_canonicalize_filename(keep_folder, NULL);
    return g_mkdir_with_parents(keep_folder, 0777) == 0 ||
           fail(error, "cannot create %s: %s", keep_folder, g_strerror(errno));
}

bool toolchain_init(Toolchain *toolchain, const char *keep_folder, GError **error)
{
    *toolchain = (Toolchain){.keeps_files = keep_folder != NULL,
                             .files = g_ptr_array_new_with_free_func(g_free)};
    if (find_compiler(toolchain, error) && find_own_files(toolchain, error) &&
        make_folder(toolchain, keep_folder, error))
        return true;
    g_prefix_error(error, "goosecc: error: ");
    return false;
}

/* The compiler may have added files of its own. */
static void remove_folder(const char *folder)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);

    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);

        g_remove(path);
    }
    g_rmdir(folder);
}

void toolchain_clear(Toolchain *toolchain)
{
    if (toolchain->folder && !toolchain->keeps_files)
        remove_folder(toolchain->folder);
    g_ptr_array_unref(toolchain->files);
    g_strfreev(toolchain->compiler);
    g_free(toolchain->include_folder);
    g_free(toolchain->library);
    g_free(toolchain->folder);
}

const char *toolchain_file(Toolchain *toolchain, const char *source, const char *ending)
{
    g_autofree char *name = g_path_get_basename(source);
    char *path =
        g_strdup_printf("%s/%.100s.%u.%s", toolchain->folder, name, toolchain->files->len, ending);

    g_ptr_array_add(toolchain->files, path);
    return path;
}

static void add_vector(GPtrArray *command, char *const *words)
{
    for (; *words; words++)
        if (**words)
            command_add(command, *words, NULL);
}

GPtrArray *command_new(const Toolchain *toolchain)
{
    GPtrArray *command = g_ptr_array_new_with_free_func(g_free);

    add_vector(command, toolchain->compiler);
    return command;
}

void command_add(GPtrArray *command, ...)
{
    va_list words;

    va_start(words, command);
    for (const char *word; (word = va_arg(words, const char *));)
        g_ptr_array_add(command, g_strdup(word));
    va_end(words);
}

void command_add_all(GPtrArray *command, const GPtrArray *words)
{
    for (guint w = 0; w < words->len; w++)
        command_add(command, words->pdata[w], NULL);
}

void command_add_split(GPtrArray *command, const char *words)
{
    g_auto(GStrv) split = g_strsplit(words, " ", -1);

    add_vector(command, split);
}

static const GSpawnFlags SPAWN_FLAGS =
    G_SPAWN_SEARCH_PATH | G_SPAWN_CHILD_INHERITS_STDIN | G_SPAWN_LEAVE_DESCRIPTORS_OPEN;

static char **finished_words(GPtrArray *command)
{
    g_ptr_array_add(command, NULL);
    return (char **)command->pdata;
}

static bool check_status(int status, GError **error)
{
    if (WIFSIGNALED(status))
        return fail(error, "goosecc: error: the C compiler was stopped by signal %d",
                    WTERMSIG(status));
    return WEXITSTATUS(status) == 0 || fail(error, "%s", "");
}

bool command_run_quietly(GPtrArray *command, char **messages, GError **error)
{
    int status;

    if (!g_spawn_sync(NULL, finished_words(command), NULL, SPAWN_FLAGS, NULL, NULL, NULL, messages,
                      &status, error)) {
        g_prefix_error(error, "goosecc: error: ");
        return false;
    }
    if (status != 0 && messages)
        fputs(*messages, stderr);
    return check_status(status, error);
}

bool command_run(GPtrArray *command, GError **error)
{
    return command_run_quietly(command, NULL, error);
}

bool commands_run(const GPtrArray *commands, GError **error)
{
    g_autofree GPid *children = g_new(GPid, commands->len);
    guint started = 0;

    while (started < commands->len && g_spawn_async(NULL, finished_words(commands->pdata[started]),
                                                    NULL, SPAWN_FLAGS | G_SPAWN_DO_NOT_REAP_CHILD,
                                                    NULL, NULL, &children[started], error))
        started++;
    bool succeeded = started == commands->len;

    for (guint c = 0; c < started; c++) {
        int status = 0;

        waitpid(children[c], &status, 0);
        succeeded = succeeded && check_status(status, error);
    }
    return succeeded;
}

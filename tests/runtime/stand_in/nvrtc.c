/* With $STAND_IN_SOURCES set, each compiled text is also saved in that folder. */
#include "tests/runtime/stand_in/stand_in.h"

#include <glib/gstdio.h>
#include <string.h>

enum { SUCCESS, INVALID_OPTION = 5, COMPILATION = 6 };

typedef struct {
    GString *text;
    char *log, *library;
    gsize library_size;
} Program;

unsigned nvrtcVersion(int *major, int *minor)
{
    *major = 12;
    *minor = 0;
    return SUCCESS;
}

unsigned nvrtcGetNumSupportedArchs(int *count)
{
    *count = 3;
    return SUCCESS;
}

unsigned nvrtcGetSupportedArchs(int *known)
{
    memcpy(known, (int[]){50, 80, 90}, sizeof(int[3]));
    return SUCCESS;
}

unsigned nvrtcCreateProgram(NvrtcProgram *handle, const char *text,
                            [[maybe_unused]] const char *name, [[maybe_unused]] int header_count,
                            [[maybe_unused]] const char *const *headers,
                            [[maybe_unused]] const char *const *header_names)
{
    Program *program = g_new0(Program, 1);
    const char *folder = g_getenv("STAND_IN_SOURCES");

    program->text = g_string_new(text);
    *handle = (NvrtcProgram)program;
    if (folder) {
        g_autofree char *unique = g_uuid_string_random();
        g_autofree char *path = g_build_filename(folder, unique, NULL);

        g_file_set_contents(path, text, -1, NULL);
    }
    return SUCCESS;
}

static void append_entries(GString *text)
{
    g_autoptr(GRegex) kernels = g_regex_new("^KERNEL (\\w+)", G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *source = g_strdup(text->str);
    g_autoptr(GMatchInfo) match = NULL;

    for (g_regex_match(kernels, source, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);

        g_string_append_printf(text, "\nSTAND_IN_ENTRY(%s, %d)", name,
                               strstr(source, "group_barrier();") != NULL);
    }
}

unsigned nvrtcCompileProgram(NvrtcProgram handle, int count, const char *const *options)
{
    Program *program = (Program *)handle;

    if (count < 1 || !g_str_has_prefix(options[0], "--gpu-architecture="))
        return INVALID_OPTION;
    g_autofree char *folder = g_dir_make_tmp("stand-in-XXXXXX", NULL);
    g_autofree char *source = g_build_filename(folder, "kernels.cpp", NULL);
    g_autofree char *library = g_build_filename(folder, "kernels.so", NULL);
    const char *command[] = {"g++",     "-std=c++17", "-O1",   "-w",       "-ffp-contract=off",
                             "-fwrapv", "-shared",    "-fPIC", "-include", STAND_IN_PRELUDE,
                             source,    "-o",         library, NULL};

    append_entries(program->text);
    bool built = g_file_set_contents(source, program->text->str, -1, NULL) &&
                 g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL,
                              &program->log, NULL, NULL) &&
                 g_file_get_contents(library, &program->library, &program->library_size, NULL);

    g_remove(source);
    g_remove(library);
    g_rmdir(folder);
    return built ? SUCCESS : COMPILATION;
}

static const char *log_of(NvrtcProgram handle)
{
    return ((Program *)handle)->log ? ((Program *)handle)->log : "";
}

unsigned nvrtcGetProgramLogSize(NvrtcProgram handle, size_t *size)
{
    *size = strlen(log_of(handle)) + 1;
    return SUCCESS;
}

unsigned nvrtcGetProgramLog(NvrtcProgram handle, char *log)
{
    g_stpcpy(log, log_of(handle));
    return SUCCESS;
}

unsigned nvrtcGetCUBINSize(NvrtcProgram handle, size_t *size)
{
    *size = sizeof(ImageHeader) + ((Program *)handle)->library_size;
    return SUCCESS;
}

unsigned nvrtcGetCUBIN(NvrtcProgram handle, char *image)
{
    const Program *program = (Program *)handle;

    memcpy(image, &(ImageHeader){IMAGE_MAGIC, program->library_size}, sizeof(ImageHeader));
    memcpy(image + sizeof(ImageHeader), program->library, program->library_size);
    return SUCCESS;
}

unsigned nvrtcGetPTXSize(NvrtcProgram handle, size_t *size)
{
    return nvrtcGetCUBINSize(handle, size);
}

unsigned nvrtcGetPTX(NvrtcProgram handle, char *image)
{
    return nvrtcGetCUBIN(handle, image);
}

unsigned nvrtcDestroyProgram(NvrtcProgram *handle)
{
    Program *program = (Program *)*handle;

    g_string_free(program->text, TRUE);
    g_free(program->log);
    g_free(program->library);
    g_free(program);
    *handle = NULL;
    return SUCCESS;
}

/* Reads the sections of a model in turn, then packs their tables into the arena. */
#include "transport/input/reader.h"

#include <skein/skein.h>
#include <string.h>

static bool try_reading(Reader *r)
{
    if (setjmp(r->refused))
        return false;
    xmlNode *model = xml_parse(r, r->problem->path);

    if (strcmp((const char *)model->name, "model") != 0)
        refuse(r, model, "the file holds <%s>; it must hold a whole <model>", model->name);
    xmlNode *settings = xml_required_child(r, model, "settings");

    read_settings(r, settings);
    read_materials(r, xml_required_child(r, model, "materials"));
    read_geometry(r, xml_required_child(r, model, "geometry"));
    read_sources(r, settings);
    read_tallies(r, xml_child(r, model, "tallies"));
    xml_pass_over(model, "plots");
    xml_refuse_unread(r, model);
    return true;
}

static u64 reserve(size_t *arena_size, size_t bytes)
{
    enum { ALIGNMENT = 64 };
    size_t start = *arena_size;

    *arena_size += (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    return start;
}

static bool pack_tables(Problem *problem, const Reader *r, GError **error)
{
#define RESERVE(Type, name)                                                                        \
    problem->layout.name = reserve(&problem->arena_size, r->name->len * sizeof(Type));
    MODEL_TABLES(RESERVE)
    problem->arena = skein_buffer_new(problem->arena_size);
    if (!problem->arena)
        return fail(error, "out of memory: the model needs %zu MB", problem->arena_size >> 20);
#define COPY(Type, name)                                                                           \
    memcpy(problem->arena + problem->layout.name, r->name->data, r->name->len * sizeof(Type));
    MODEL_TABLES(COPY)
    problem->layout.facts = r->facts;
    problem->model = model_view(problem->arena, &problem->layout);
    return true;
}

static void reader_init(Reader *r, Problem *problem, GError **error)
{
    *r = (Reader){.problem = problem,
                  .scratch = g_ptr_array_new_with_free_func(g_free),
                  .library.file = H5I_INVALID_HID,
                  .error = error};
#define NEW_TABLE(Type, name) r->name = g_array_sized_new(FALSE, FALSE, sizeof(Type), 1);
    MODEL_TABLES(NEW_TABLE)
    for (int kind = 0; kind < ID_KINDS; kind++)
        r->indices[kind] = g_hash_table_new(NULL, NULL);
}

static void reader_clear(Reader *r)
{
#define FREE_TABLE(Type, name) g_array_unref(r->name);
    MODEL_TABLES(FREE_TABLE)
    for (int kind = 0; kind < ID_KINDS; kind++)
        g_hash_table_unref(r->indices[kind]);
    if (r->library.file >= 0)
        H5Fclose(r->library.file);
    xmlFreeDoc(r->document);
    g_ptr_array_unref(r->scratch);
}

bool problem_init(Problem *problem, const char *path, GError **error)
{
    char *file = g_file_test(path, G_FILE_TEST_IS_DIR) ? g_build_filename(path, "model.xml", NULL)
                                                       : g_strdup(path);
    Reader reader;

    *problem = (Problem){.path = file,
                         .meshes = g_array_new(FALSE, FALSE, sizeof(MeshRecord)),
                         .filters = g_array_new(FALSE, FALSE, sizeof(FilterRecord)),
                         .tallies = g_array_new(FALSE, FALSE, sizeof(TallyRecord)),
                         .memory = g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(problem->memory, file);
    reader_init(&reader, problem, error);
    bool done = try_reading(&reader) && pack_tables(problem, &reader, error);

    reader_clear(&reader);
    return done;
}

void problem_clear(Problem *problem)
{
    skein_buffer_free(problem->arena);
    g_array_unref(problem->meshes);
    g_array_unref(problem->filters);
    g_array_unref(problem->tallies);
    g_ptr_array_unref(problem->memory);
}

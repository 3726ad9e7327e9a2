/* Reads the sections of a model in turn, then packs their tables into the arena. */
#include "transport/input/xml.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { SETTINGS, MATERIALS, GEOMETRY, TALLIES, SECTIONS };

static const char *const section_names[SECTIONS] = {"settings", "materials", "geometry", "tallies"};

/* NULL if there is no such file. */
static const char *file_in(Reader *r, const char *folder, const char *stem)
{
    const char *path = path_from(r, folder, adopt(r, g_strconcat(stem, ".xml", NULL)));

    return g_file_test(path, G_FILE_TEST_EXISTS) ? path : NULL;
}

static void open_separate_files(xmlNode **sections, Reader *r, const char *folder)
{
    for (int s = 0; s < SECTIONS; s++) {
        const char *path = file_in(r, folder, section_names[s]);

        if (!path && s != TALLIES) {
            (void)fail(r->error, "%s has neither a model.xml nor a %s.xml", folder,
                       section_names[s]);
            longjmp(r->refused, 1);
        }
        sections[s] = path ? xml_parse(r, path, section_names[s]) : NULL;
    }
}

/* Returns the <model>, or NULL if the sections are in files of their own. */
static xmlNode *open_sections(xmlNode **sections, Reader *r, const char *path)
{
    bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    const char *whole = is_folder ? file_in(r, path, "model") : path;

    r->problem->folder = keep_text(r, is_folder ? path : adopt(r, g_path_get_dirname(path)));
    if (!whole) {
        open_separate_files(sections, r, path);
        return NULL;
    }
    if (is_folder && file_in(r, path, section_names[SETTINGS]))
        fprintf(stderr, "WARNING: %s is read, and the separate XML files beside it are not\n",
                whole);

    xmlNode *model = xml_parse(r, whole, "model");

    for (int s = 0; s < SECTIONS; s++)
        sections[s] = (s == TALLIES ? xml_child : xml_required_child)(r, model, section_names[s]);
    xml_pass_over(model, "plots");
    return model;
}

static bool try_reading(Reader *r, const char *path)
{
    if (setjmp(r->refused))
        return false;
    xmlNode *sections[SECTIONS];
    const xmlNode *model = open_sections(sections, r, path);

    r->problem->path = keep_text(r, sections[SETTINGS]->doc->_private);
    read_settings(r, sections[SETTINGS]);
    read_materials(r, sections[MATERIALS]);
    read_geometry(r, sections[GEOMETRY]);
    read_meshes(r, sections[SETTINGS], sections[TALLIES]);
    read_tallies(r, sections[TALLIES]);
    read_detectors(r, sections[TALLIES], sections[SETTINGS]);
    read_windows(r, sections[SETTINGS]);
    if (r->problem->overrides.tallies_regions)
        add_region_tallies(r, sections[GEOMETRY]);
    load_evaluations(r);
    read_sources(r, sections[SETTINGS]);
    list_tallies_by_mixture(r);
    if (model)
        xml_refuse_unread(r, model);
    for (int s = 0; !model && s < SECTIONS && sections[s]; s++)
        xml_refuse_unread(r, sections[s]);
    return true;
}

enum { ALIGNMENT = 64, HUGE_PAGE = 2 << 20 };

static u64 reserve(size_t *arena_size, size_t bytes)
{

    size_t start = *arena_size;

    *arena_size += (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    return start;
}

/* Each table is freed once it is copied, so that the model is not in memory twice. */
static bool pack_tables(Problem *problem, const Reader *r, GError **error)
{
#define RESERVE(Type, name)                                                                        \
    problem->layout.name = reserve(&problem->arena_size, r->name->len * sizeof(Type));
    MODEL_TABLES(RESERVE)
    size_t paged_size = (problem->arena_size / HUGE_PAGE + 1) * HUGE_PAGE;

    problem->arena = aligned_alloc(HUGE_PAGE, paged_size);
    if (!problem->arena)
        return fail(error, "out of memory: the model needs %zu MB", problem->arena_size >> 20);
    /* Look-ups jump about, so with small pages most would first have to find theirs. */
    if (paged_size > HUGE_PAGE)
        madvise(problem->arena, paged_size, MADV_HUGEPAGE);
#define COPY(Type, name)                                                                           \
    memcpy(problem->arena + problem->layout.name, r->name->data, r->name->len * sizeof(Type));     \
    g_free(g_array_steal(r->name, NULL));
    MODEL_TABLES(COPY)
    problem->layout.facts = r->facts;
    problem->model = model_view(problem->arena, &problem->layout);
    return true;
}

#define NEW_ARRAY(Type) g_array_sized_new(FALSE, FALSE, sizeof(Type), 1)

static void reader_init(Reader *r, Problem *problem, GError **error)
{
    *r = (Reader){.problem = problem,
                  .scratch = g_ptr_array_new_with_free_func(g_free),
                  .documents = g_ptr_array_new_with_free_func((GDestroyNotify)xmlFreeDoc),
                  .data_file = H5I_INVALID_HID,
                  .catalogue = g_hash_table_new(g_str_hash, g_str_equal),
                  .evaluations = g_ptr_array_new(),
                  .mixture_numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                  .mixture_materials = NEW_ARRAY(int),
                  .scored_mts = NEW_ARRAY(int),
                  .error = error};
#define NEW_TABLE(Type, name) r->name = NEW_ARRAY(Type);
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
    if (r->data_file >= 0)
        H5Fclose(r->data_file);
    g_hash_table_unref(r->catalogue);
    g_hash_table_unref(r->mixture_numbers);
    g_array_unref(r->mixture_materials);
    g_array_unref(r->scored_mts);
    g_ptr_array_unref(r->evaluations);
    g_ptr_array_unref(r->documents);
    g_ptr_array_unref(r->scratch);
}

bool problem_init(Problem *problem, const char *path, Overrides overrides, GError **error)
{
    Reader reader;

    *problem = (Problem){.overrides = overrides,
                         .triggers = NEW_ARRAY(Trigger),
                         .generators = NEW_ARRAY(Generator),
                         .memory = g_ptr_array_new_with_free_func(g_free)};
#define NEW_RECORDS(Type, name) problem->name = NEW_ARRAY(Type);
    PROBLEM_RECORDS(NEW_RECORDS)
    reader_init(&reader, problem, error);
    bool done = try_reading(&reader, path) && pack_tables(problem, &reader, error);

    reader_clear(&reader);
    return done;
}

bool is_bounded(const Problem *problem, int axis)
{
    const Surface *all = problem->model.surfaces;

    for (const Surface *s = all; s < all + problem->surfaces->len; s++)
        if (s->boundary != BOUNDARY_OPEN &&
            (s->shape == SHAPE_TORUS || (s->shape == SHAPE_PLANE ? s->vector : s->mask)[axis] != 0))
            return true;
    return false;
}

void problem_clear(Problem *problem)
{
    free(problem->arena);
#define FREE_RECORDS(Type, name) g_array_unref(problem->name);
    PROBLEM_RECORDS(FREE_RECORDS)
    g_array_unref(problem->triggers);
    g_array_unref(problem->generators);
    g_ptr_array_unref(problem->memory);
}

/* What the files that read a model share.
 *
 * A refusal unwinds with longjmp, so these files allocate only through the reader. Adding to a
 * table may move it, so they hold indices across calls, not pointers. */
#ifndef TRANSPORT_INPUT_READER_H
#define TRANSPORT_INPUT_READER_H

#include "transport/problem.h"

#include <hdf5.h>
#include <libxml/tree.h>
#include <setjmp.h>

enum { MAX_ENTRIES = 500000000, MAX_INSTANCES = 100000000 };

typedef enum {
    ID_MATERIAL,
    ID_SURFACE,
    ID_CELL,
    ID_UNIVERSE,
    ID_LATTICE,
    ID_MESH,
    ID_FILTER,
    ID_TALLY,
    ID_KINDS
} IdKind;

/* The settings that only choose and shape the data. */
typedef struct {
    bool in_groups, uses_bands, interpolates;
    bool has_neutrons, radiates, scales_photons;
    double temperature, tolerance; /* the first where none is given */
    int max_order, cosine_points;
} DataOptions;

typedef struct Material Material;

typedef struct {
    Problem *problem;
#define TABLE_ARRAY(Type, name) GArray *name;
    MODEL_TABLES(TABLE_ARRAY)
    ModelFacts facts;
    DataOptions options;
    GHashTable *indices[ID_KINDS]; /* id -> index + 1 */
    GPtrArray *scratch, *documents;

    xmlNode *materials_node;
    const char *library_path;
    hid_t data_file;        /* the one that is open */
    GHashTable *catalogue;  /* lower-case name -> Evaluation */
    GPtrArray *evaluations; /* that the model names */
    Material *materials;
    GHashTable *mixture_numbers;
    GArray *mixture_materials; /* by mixture; NONE for the void */
    GArray *scored_mts;
    double instance_count;

    GError **error;
    jmp_buf refused;
} Reader;

/* reader.c */
[[gnu::format(printf, 3, 4)]] [[noreturn]] void refuse(Reader *r, const xmlNode *where,
                                                       const char *format, ...);
[[gnu::format(printf, 2, 3)]] void notice(const xmlNode *where, const char *format, ...);
/* Zeroed, and freed with the reader; `keep` memory stays with the problem. */
void *scratch(Reader *r, size_t count, size_t size);
void *keep(Reader *r, size_t count, size_t size);
/* Takes over memory from GLib, as scratch. */
void *adopt(Reader *r, void *memory);
const char *keep_text(Reader *r, const char *text);
/* A relative path starts from the folder. */
const char *path_from(Reader *r, const char *folder, const char *path);
/* These append to a table, and return where. */
Span add_reals(Reader *r, const double *values, int count);
i32 add_singles(Reader *r, const double *values, int count);
i32 add_map(Reader *r, const xmlNode *where, size_t size, i32 fill);
i32 add_entries(GArray *table, const void *entries, int count);
/* Zeroed. */
i32 add_room(GArray *table, int count);
/* Of the tables so far, until one grows. */
Model model_so_far(const Reader *r);
bool ascends(const double *values, int count, bool strictly);
double sum_of(const double *values, int count);

/* ids.c */
/* Reads the node's id and gives it the next index of its kind. */
int define_id(Reader *r, xmlNode *node, IdKind kind);
void bind_id(Reader *r, IdKind kind, int id, int index);
/* NONE if it is not defined. */
int find_id(const Reader *r, IdKind kind, int id);
int require_id(Reader *r, const xmlNode *where, IdKind kind, int id);
int id_count(const Reader *r, IdKind kind);
int unused_id(const Reader *r, IdKind kind);

/* grids.c */
Grid add_grid(Reader *r, const double *energies, int count);
Function add_function(Reader *r, const double *x, const double *y, int count, int interpolation);
/* These give the first Octave, and the first slot or NONE. */
i32 index_energies(Reader *r, const double *energies, int count);
i32 index_probabilities(Reader *r, const double *sums, int count, int lines);

/* sampling_tables.c */
/* Outcome i has value i and weight weights[i], or 1 if that is NULL. Odds need not sum to 1, but
 * one must be positive. */
Choice add_choice(Reader *r, const double *odds, const double *weights, int count);

/* Draws by the biased odds, with the weights that restore the true ones. */
Choice add_biased_choice(Reader *r, const double *odds, const double *biased, int count);

typedef struct {
    const double *x, *density, *cumulative; /* the last is worked out if it is NULL */
    int count, interpolation, lines;
} Columns;

/* Adds normalised Points, and gives what they were divided by if `total` is not NULL. */
Table add_columns(double *total, Reader *r, Columns columns);

/* The sections, in the order that they are read. */
void read_settings(Reader *r, xmlNode *node);
void read_materials(Reader *r, xmlNode *materials);
void read_geometry(Reader *r, xmlNode *geometry);
void read_meshes(Reader *r, xmlNode *settings, xmlNode *tallies);
void read_tallies(Reader *r, xmlNode *tallies);
void read_detectors(Reader *r, xmlNode *tallies, xmlNode *settings);
void read_windows(Reader *r, xmlNode *settings);
void add_region_tallies(Reader *r, xmlNode *geometry);
void load_evaluations(Reader *r);
void read_sources(Reader *r, xmlNode *settings);
void list_tallies_by_mixture(Reader *r);

/* materials.c */
void add_mixture(Reader *r, Mixture mixture, int material);
/* The material, by index, at a temperature. */
int mixture_of(Reader *r, const xmlNode *where, int material, double temperature);

/* surfaces.c, periodic.c, lattices.c, region.c, neighbours.c */
void read_surface(Reader *r, xmlNode *node);
void join_periodic_surfaces(Reader *r, xmlNode *geometry);
void read_lattices(Reader *r, xmlNode *geometry);
void read_region(Cell *cell, Reader *r, xmlNode *node);
void list_neighbours(Reader *r);

/* box_trees.c */
/* Over the insides of these Terms' surfaces, which are round. */
Span add_hole_tree(Reader *r, const i32 *terms, int count);
void add_cell_trees(Reader *r);

/* nesting.c */
/* Finds the root universe, checks the nesting, and numbers the instances. `cell_nodes` is by cell.
 */
void resolve_nesting(Reader *r, const xmlNode *geometry, xmlNode *const *cell_nodes);

/* A cell's instances, in order, are given values[0], values[1], ... up to `room` of them. */
typedef struct {
    const i32 *values;
    int room, count;
} InstanceList;

/* Counts the instances of every cell, and writes their values to a map in `bins`, unless that is
 * NONE. */
void list_instances(InstanceList *by_cell, Reader *r, const xmlNode *where, i32 map);

/* distributions.c */
/* These give the index of a Distribution. */
i32 add_distribution(Reader *r, i32 kind, double a, double b);
i32 read_distribution(Reader *r, xmlNode *node);

/* Gives a continuous one its bias. */
void bias_distribution(Reader *r, const xmlNode *where, i32 number, i32 bias);
bool is_biased(const Reader *r, i32 number);

/* sources.c */
/* Bit n is set if a source may start particles of kind n, or needs their data. */
int source_kinds(Reader *r, xmlNode *settings);

/* source_file.c */
Span read_source_file(Reader *r, const xmlNode *where, const char *path);

/* filters.c */
void read_filter(Reader *r, xmlNode *node);
/* Binds those that the kernels look at. */
void bind_filter(Tally *tally, Reader *r, const xmlNode *where, const FilterRecord *filter,
                 int stride);

/* scores.c */
/* Also gives its name in OpenMC's files. */
Score parse_score(const char **name, Reader *r, const xmlNode *where, const char *word);

/* tallies.c */
Trigger read_trigger(Reader *r, xmlNode *node);
void read_tally(Reader *r, xmlNode *node, bool is_at_point);

/* own_tallies.c */
/* Its results lie as the windows do. */
void add_generator_tally(Reader *r, xmlNode *generator, int mesh_id, int kind, Reals edges);
void add_detector_tally(Reader *r, xmlNode *detector, const char *name);

/* detectors.c */
void require_aimable(Reader *r, const xmlNode *where, const Source *source);

#endif

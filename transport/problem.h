/* Everything that the input describes: the model for devices, and what only the host needs. */
#ifndef TRANSPORT_PROBLEM_H
#define TRANSPORT_PROBLEM_H

#include "common/error.h"
#include "transport/kernels/model.h"

enum { MAX_PARTICLES = 1000000000, MAX_BATCHES = 10000000 };

typedef struct {
    const int *of;
    int count;
} Integers;

typedef struct {
    const double *of;
    int count;
} Reals;

typedef struct {
    const char **of;
    int count;
} Names;

typedef struct {
    const char *name;
    double position[3];
} NamedPoint;

/* What the command line adds to the model. */
typedef struct {
    int particles; /* 0 leaves the model's number */
    gboolean tallies_regions, checks_overlaps, targets_rest, chooses_windows;
    const NamedPoint *detectors;
    int detector_count;
} Overrides;

typedef struct {
    const char *folder;
    bool summary, tallies;
    bool source, source_apart, latest_source;
    Integers statepoint_batches, source_batches; /* the last batch is always among the first */
} Outputs;

typedef struct {
    bool eigenvalue; /* otherwise a fixed source */
    int particles, generations, batches, inactive;
    bool has_triggers;
    int most_batches, trigger_interval;
    u64 seed;
    double source_strength;
    int entropy_mesh; /* or NONE */
    long long lost_limit;
    Outputs outputs;
} Settings;

typedef enum { METRIC_VARIANCE, METRIC_SIGMA, METRIC_RELATIVE } Metric;

/* On k, or on every bin of one Score of a tally. */
typedef struct {
    int tally, score; /* the first is NONE for k */
    Metric metric;
    double threshold;
    bool ignores_zeros;
} Trigger;

/* Fills a WindowSet from a tally of its flux, by the MAGIC method. */
typedef struct {
    int set, tally;
    int most_batches, interval;
    bool by_error;
    double most_error, ratio;
} Generator;

/* The room that --auto-windows has for each kind: along each axis, and in all. */
enum { MOST_AUTO_INTERVALS = 200, MOST_AUTO_WINDOWS = 1 << 16 };

/* The records hold the input as it was stated, for the output files. Those with an id start with
 * it.
 */

typedef struct {
    const char *name;
    double mass;
} NuclideRecord;

typedef struct {
    int id;
    const char *name, *macroscopic; /* the second is NULL with continuous energy */
    Names nuclides, bindings;
    const double *densities;    /* by nuclide, in atoms/(barn cm) */
    double density;             /* their sum, or the factor of the macroscopic data */
    double temperature, volume; /* negative if not given */
    bool depletable;
} MaterialRecord;

typedef struct {
    int id;
    const char *name, *type, *boundary;
    Reals coefficients;
} SurfaceRecord;

typedef struct {
    int id;
    const char *name, *region;
    int universe;   /* an id, like the fills */
    Integers fills; /* several for a distributed material; NONE is the void */
    Reals temperatures, rotation;
} CellRecord;

typedef struct {
    int id;
    const char *name;
    double anchor[3]; /* the lower corner, or a hexagonal one's centre */
} LatticeRecord;

typedef struct {
    int id;
    const char *name;
} MeshRecord;

typedef enum {
    BY_CELL,
    BY_UNIVERSE,
    BY_SURFACE,
    BY_MATERIAL,
    BY_INSTANCE,
    BY_MESH,
    BY_ENERGY,
    BY_ENERGY_OUT,
    BY_FUNCTION,
    BY_PARTICLE,
    FILTER_TYPES
} FilterType;

/* In OpenMC's words; they end with NULL. */
extern const char *const filter_names[FILTER_TYPES + 1], *const mesh_names[4],
                                                             *const kind_names[KINDS + 1];
const char *grid_name(const Mesh *mesh, int axis);

typedef struct {
    int id;
    FilterType type;
    int bin_count;
    Integers ids; /* that the bins name */
    Names particles;
    Reals energies, values; /* the second of an energy function */
    int interpolation;
} FilterRecord;

typedef struct {
    int id;
    const char *name;
    Integers filters; /* by index */
    Names nuclides, scores;
    int estimator;
    int bin_count; /* over all filters */
} TallyRecord;

/* All but the last two lie beside the model's table of the same name. */
#define PROBLEM_RECORDS(X)                                                                         \
    X(NuclideRecord, nuclides)                                                                     \
    X(SurfaceRecord, surfaces)                                                                     \
    X(CellRecord, cells)                                                                           \
    X(int, universes)                                                                              \
    X(LatticeRecord, lattices)                                                                     \
    X(MeshRecord, meshes)                                                                          \
    X(TallyRecord, tallies)                                                                        \
    X(MaterialRecord, materials)                                                                   \
    X(FilterRecord, filters)

typedef struct {
    const char *path, *folder; /* of the model, or of its settings */
    Overrides overrides;
    Settings settings;
    char *arena;
    size_t arena_size;
    ModelLayout layout;
    Model model;
#define RECORD_ARRAY(Type, name) GArray *name;
    PROBLEM_RECORDS(RECORD_ARRAY)
    GArray *triggers, *generators;
    int result_count, score_count; /* of all tallies; the second over all their parts */
    GPtrArray *memory;             /* that the records point to */
} Problem;

#define AT(array, Type, index) (&g_array_index(array, Type, index))

/* Windows change between batches, so their tables can be written. */
#define WRITABLE(problem, Type, table)                                                             \
    ((Type *)(void *)((problem)->arena + (problem)->layout.table))

static inline int parts_of(const Tally *tally, int particles)
{
    return ((particles - 1) >> tally->part_shift) + 1;
}

int record_id(GArray *records, guint index);

/* Whether some boundary condition limits the geometry along this axis. */
bool is_bounded(const Problem *problem, int axis);

/* `path` is an XML file, or a folder with a model.xml or the separate files. With regions, the last
 * two tallies are by cell and by surface. The problem must be cleared even on failure. */
bool problem_init(Problem *problem, const char *path, Overrides overrides, GError **error);
void problem_clear(Problem *problem);

#endif

/* Everything that the input describes: the model for devices, and what only the host needs. */
#ifndef TRANSPORT_PROBLEM_H
#define TRANSPORT_PROBLEM_H

#include "common/error.h"
#include "transport/kernels/model.h"

enum { MAX_PARTICLES = 1000000000, MAX_BATCHES = 10000000 };

typedef struct {
    bool eigenvalue; /* otherwise a fixed source */
    int particles, batches, inactive;
    u64 seed;
    double source_strength;
    bool saves_source;

} Settings;

/* As the input stated it, for the statepoint. */
typedef struct {
    int id;
    const char *type;
    int bin_count;
    const int *ids;      /* what the bins name, or NULL */
    const double *edges; /* or the energies between them */
    int entry_count;     /* of ids or edges */
} FilterRecord;

typedef struct {
    int id;
    const char *name;
} MeshRecord;

typedef struct {
    int id;
    const char *name;
    const int *filter_ids;
    int filter_count;
    int bin_count; /* over all filters */
} TallyRecord;

typedef struct {
    const char *path; /* of the model */
    Settings settings;
    char *arena;
    size_t arena_size;
    ModelLayout layout;
    Model model;
    /* Beside the model's meshes and tallies. */
    GArray *meshes, *filters, *tallies;
    int result_count;  /* of all tallies */
    GPtrArray *memory; /* that the records point to */
} Problem;

/* By SCORE_*, in OpenMC's words; ends with NULL. */
extern const char *const score_names[SCORE_KINDS + 1];

/* `path` is an XML file or a folder with a model.xml. The problem must be cleared even on failure.
 */
bool problem_init(Problem *problem, const char *path, GError **error);
void problem_clear(Problem *problem);

#endif

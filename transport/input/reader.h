/* What the files that read a model share.
 *
 * Each getter marks what it reads. Whatever is left unmarked at the end is refused by name, so no
 * input is ever ignored. A refusal unwinds with longjmp, so these files allocate only through the
 * reader. */
#ifndef TRANSPORT_INPUT_READER_H
#define TRANSPORT_INPUT_READER_H

#include "transport/problem.h"

#include <hdf5.h>
#include <libxml/tree.h>
#include <setjmp.h>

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

typedef struct {
    const char *path;
    hid_t file;
    const double *edges; /* ascending, in eV */
    int groups;
} Library;

typedef struct {
    Problem *problem;
    xmlDoc *document;
#define TABLE_ARRAY(Type, name) GArray *name;
    MODEL_TABLES(TABLE_ARRAY)
    ModelFacts facts;
    GHashTable *indices[ID_KINDS]; /* id -> index + 1 */
    GPtrArray *scratch;
    Library library;
    int max_order; /* of scattering */
    double instance_count;

    GError **error;
    jmp_buf refused;
} Reader;

#define AT(array, Type, index) (&g_array_index(array, Type, index))

/* xml.c. A field is an attribute or a child element of that name; OpenMC takes either. */
G_GNUC_PRINTF(3, 4)
_Noreturn void refuse(Reader *r, const xmlNode *where, const char *format, ...);
/* Zeroed, and freed with the reader; `keep` memory stays with the problem. */
void *scratch(Reader *r, size_t count, size_t size);
void *keep(Reader *r, size_t count, size_t size);
const char *keep_text(Reader *r, const char *text);

xmlNode *xml_parse(Reader *r, const char *path);
xmlNode *xml_next(xmlNode *parent, xmlNode *after, const char *name);
#define FOR_EACH(node, parent, name)                                                               \
    for (xmlNode *node = xml_next(parent, NULL, name); node; node = xml_next(parent, node, name))
/* The only child of that name, or NULL. */
xmlNode *xml_child(Reader *r, xmlNode *parent, const char *name);
xmlNode *xml_required_child(Reader *r, xmlNode *parent, const char *name);
/* The field's own element if it has one, for messages. */
const xmlNode *xml_place(xmlNode *node, const char *name);

/* Without surrounding blanks, or NULL. */
char *xml_text(Reader *r, xmlNode *node, const char *name);
bool xml_has(Reader *r, xmlNode *node, const char *name);
/* These refuse a field that is missing or malformed. */
char **xml_words(Reader *r, xmlNode *node, const char *name, int *count);
int *xml_integers(Reader *r, xmlNode *node, const char *name, int *count);
double *xml_reals(Reader *r, xmlNode *node, const char *name, int *count);
void xml_vector(double *values, Reader *r, xmlNode *node, const char *name, int count);
gint64 xml_integer(Reader *r, xmlNode *node, const char *name, gint64 low, gint64 high);
double xml_real(Reader *r, xmlNode *node, const char *name);
/* The word's position among `choices`, which end with NULL. Letter case does not matter. */
int xml_word_among(Reader *r, xmlNode *node, const char *name, const char *word,
                   const char *const *choices);
/* The same for a field; a missing one gives `otherwise`, or is refused if that is NONE. */
int xml_choice(Reader *r, xmlNode *node, const char *name, const char *const *choices,
               int otherwise);
#define CHOICES(...) ((const char *const[]){__VA_ARGS__, NULL})
bool xml_flag(Reader *r, xmlNode *node, const char *name, bool otherwise);

/* For a field that cannot change a result. */
void xml_pass_over(xmlNode *node, const char *name);
void xml_refuse_unread(Reader *r, const xmlNode *node);

/* ids.c */
/* Reads the node's id and gives it the next index of its kind. */
int define_id(Reader *r, xmlNode *node, IdKind kind);
void bind_id(Reader *r, IdKind kind, int id, int index);
/* NONE if it is not defined. */
int find_id(const Reader *r, IdKind kind, int id);
int require_id(Reader *r, const xmlNode *where, IdKind kind, int id);
int id_count(const Reader *r, IdKind kind);

/* choice.c */
/* Outcome i has value i and weight weights[i], or 1 if that is NULL. Odds need not sum to 1, but
 * one must be positive. */
Choice add_choice(Reader *r, const double *odds, const double *weights, int count);

/* The sections, in the order that they are read. */
void read_settings(Reader *r, xmlNode *node);
void read_materials(Reader *r, xmlNode *materials);
void read_geometry(Reader *r, xmlNode *geometry);
void read_sources(Reader *r, xmlNode *settings);
void read_tallies(Reader *r, xmlNode *tallies);

/* library.c */
void library_open(Reader *r, const xmlNode *where, const char *path);
/* Appends one Medium for each group. */
void library_add_material(Reader *r, const xmlNode *where, const char *name, double temperature,
                          double scale);
/* The group that holds an energy, or NONE. An energy on an edge is in the group below it. */
int library_group_of(const Library *library, double energy);

/* region.c */
void read_region(Cell *cell, Reader *r, xmlNode *node);

/* neighbours.c */
void list_neighbours(Reader *r);

/* nesting.c */
/* Finds the root universe, checks the nesting, and numbers the instances. `cell_nodes` is by cell.
 */
void resolve_nesting(Reader *r, const xmlNode *geometry, xmlNode *const *cell_nodes);
/* Sets map[instance] to 0, stride, 2 stride, ... for the instances of one cell, and counts them.
 * The map may be NULL. */
int list_instances(i32 *map, const Reader *r, int cell, int stride);

/* spectrum.c */
/* The group of a source's particles; `energy` may be NULL. */
Choice read_spectrum(Reader *r, const xmlNode *source, xmlNode *energy);

#endif

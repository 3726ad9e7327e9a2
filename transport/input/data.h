/* What the files that read nuclear data share. */
#ifndef TRANSPORT_INPUT_DATA_H
#define TRANSPORT_INPUT_DATA_H

#include "transport/input/reader.h"

/* data_file.c */

/* A group or dataset in the open file, and how to report on it. */
typedef struct {
    Reader *r;
    const xmlNode *where;
    const char *path, *name;
    hid_t id;
} Folder;

/* An open object takes kilobytes, so those that come by the thousand are closed at once. */
static inline void close_folder(Folder *folder)
{
    H5Oclose(folder->id);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Folder, close_folder)

#define refuse_data(folder, format, ...)                                                           \
    refuse((folder)->r, (folder)->where, "%s, '%s': " format, (folder)->path,                      \
           (folder)->name __VA_OPT__(, ) __VA_ARGS__)

/* Finite numbers, at least one. The rows are the first dimension, if there are several. */
typedef struct {
    double *of;
    int count, rows, columns;
} Array;

/* Closes the file that was open before, and all that was opened in it. */
Folder open_data_file(Reader *r, const xmlNode *where, const char *path);
void expect_format(const Folder *root, const char *filetype, int version);
[[gnu::format(printf, 2, 3)]] Folder open_folder(const Folder *parent, const char *format, ...);
Names list_folder(const Folder *folder);

/* An item is a member of the folder, or else an attribute. */
bool has_item(const Folder *folder, const char *name);
/* Refuses another number of rows, unless that is 0. */
Array read_array(const Folder *folder, const char *name, int rows);
Array read_first_row(const Folder *folder, const char *name);
double *read_exactly(const Folder *folder, const char *name, gint64 count);
double read_number(const Folder *folder, const char *name);
double optional_number(const Folder *folder, const char *name);
int checked_integer(const Folder *folder, const char *name, double value, int low, int high);
int read_integer(const Folder *folder, const char *name, int low, int high);
/* At least `least` values that never fall. */
Array read_grid(const Folder *folder, const char *name, int least);
Names read_texts(const Folder *folder, const char *name);
bool text_is(const Folder *folder, const char *name, const char *text);
/* The attribute's position among `choices`, which end with NULL. */
int read_choice(const Folder *folder, const char *name, const char *const *choices);

/* temperatures.c */

typedef struct {
    Names names; /* of their folders */
    double *kts;
} Temperatures;

Temperatures read_temperatures(const Folder *data);
/* Positions in the list. */
Blend choose_temperatures(Reader *r, const xmlNode *where, const char *name,
                          const Temperatures *available, double kelvin);

/* catalogue.c */

typedef enum { DATA_NUCLIDE, DATA_THERMAL, DATA_ELEMENT, DATA_TYPES } DataType;
typedef struct Stopping Stopping;

/* A nuclide, S(a,b) table or element of the library. */
typedef struct {
    const char *name, *path;
    DataType type;
    /* Once the model has named it: */
    const xmlNode *where;
    Temperatures temperatures;
    i32 *slots; /* by temperature: its Isotherm or Thermal, or NONE if it is not needed */
    int nuclide;
    double mass;
    double most_energy; /* of S(a,b), which binds these nuclides */
    Names bound;
    i32 element, isotherm; /* of an element, like the next */
    const Stopping *stopping;
} Evaluation;

/* From <cross_sections> or the environment variable. */
const char *library_path(Reader *r, const char *variable);
Evaluation *find_evaluation(Reader *r, const xmlNode *where, const char *name, DataType type);
/* Reserves the Isotherms or Thermals, which load_evaluations fills. */
Blend blend_for(Reader *r, const xmlNode *where, Evaluation *evaluation, double kelvin);

/* nuclides.c, thermal.c, elements.c */
void load_nuclide(const Folder *data, const Evaluation *evaluation);
void load_thermal(const Folder *data, const Evaluation *evaluation);
void load_element(const Folder *data, Evaluation *evaluation);

/* photon_mixtures.c, slowing.c; `elements` is by nuclide. */
void add_photon_mixtures(Reader *r, const Evaluation *const *elements);
const Stopping *read_stopping(Element *element, const Folder *folder);
/* Gives the mixture's `slowing`. */
i32 add_slowing(Reader *r, int mixture, const Evaluation *const *elements);

/* meshes.c */
/* Adds a mesh of a file under an id that is free, and gives its index. */
int read_saved_mesh(const Folder *folder);

/* laws.c */
Function read_function(const Folder *parent, const char *name);
Product read_product(const Folder *folder, bool in_centre_of_mass);

/* Tables that lie side by side in one dataset, a row for each column. */
typedef struct {
    Folder folder;
    Array rows;
    const double *offsets, *interpolations, *lines;
    int count;
} PackedTables;

/* With a Table reserved for each of the folder's energies. */
PackedTables open_family(Family *family, const Folder *folder, const char *name, int rows);
/* Makes the Points of one, and gives where it starts in the rows. */
Table unpack_table(int *start, const PackedTables *packed, int number);

/* groups.c */
void open_group_library(Reader *r);
/* Appends one Medium for each group, and says if it is fissionable. */
bool add_media(Reader *r, const xmlNode *where, const char *name, double temperature, double scale);

#endif

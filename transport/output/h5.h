/* Builds an HDF5 file in memory, in the forms that OpenMC's Python reads. A failure is remembered
 * and reported by h5_save. */
#ifndef TRANSPORT_OUTPUT_H5_H
#define TRANSPORT_OUTPUT_H5_H

#include "common/error.h"

#include <hdf5.h>

typedef struct {
    hid_t file;
    bool failed;
} H5Writer;

/* Where to put an item, and as what. */
typedef struct {
    H5Writer *writer;
    hid_t id;
    bool as_attribute;
} H5Place;

/* With the attributes that say what it is and what wrote it. */
H5Place h5_create(H5Writer *writer, const char *filetype, int major, int minor);
/* Closes the file and all its groups, and writes it whole or not at all. */
bool h5_save(H5Writer *writer, const char *path, GError **error);

[[gnu::format(printf, 2, 3)]] H5Place h5_group(H5Place parent, const char *format, ...);
H5Place h5_attributes(H5Place group);
H5Place h5_attributes_of(H5Place group, const char *member);

void h5_array(H5Place place, const char *name, hid_t type, int rank, const hsize_t *shape,
              const void *values);
void h5_integer(H5Place place, const char *name, gint64 value);
void h5_real(H5Place place, const char *name, double value);
void h5_text(H5Place place, const char *name, const char *text);
void h5_integers(H5Place place, const char *name, const int *values, hsize_t count);
void h5_reals(H5Place place, const char *name, const double *values, hsize_t count);
void h5_texts(H5Place place, const char *name, const char *const *texts, hsize_t count);

#endif

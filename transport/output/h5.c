#include "transport/output/h5.h"

#include "common/safe_file.h"

#include <string.h>

H5Place h5_create(H5Writer *writer, const char *filetype, int major, int minor)
{
    enum { GROWTH_STEP = 1 << 20 };
    hid_t access_list = H5Pcreate(H5P_FILE_ACCESS);

    H5Pset_fapl_core(access_list, GROWTH_STEP, false);
    H5Pset_fclose_degree(access_list, H5F_CLOSE_STRONG);
    /* The driver first tries to open the name, so it is one that no file can have. */
    *writer = (H5Writer){H5Fcreate("/dev/null/statepoint", H5F_ACC_TRUNC, H5P_DEFAULT, access_list),
                         false};
    H5Pclose(access_list);

    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *date = g_date_time_format(now, "%F %T");
    H5Place root = {writer, writer->file, false}, attributes = h5_attributes(root);

    h5_text(attributes, "filetype", filetype);
    h5_integers(attributes, "version", (const int[]){major, minor}, 2);
    /* The release whose formats these follow. */
    h5_integers(attributes, "openmc_version", (const int[]){0, 16, 0}, 3);
    h5_text(attributes, "skein_version", SKEIN_VERSION);
    h5_text(attributes, "date_and_time", date);
    return root;
}

bool h5_save(H5Writer *writer, const char *path, GError **error)
{
    ssize_t size = writer->failed || H5Fflush(writer->file, H5F_SCOPE_LOCAL) < 0
                       ? -1
                       : H5Fget_file_image(writer->file, NULL, 0);
    g_autofree void *image = size > 0 ? g_try_malloc(size) : NULL;
    bool built = image && H5Fget_file_image(writer->file, image, size) == size;

    H5Fclose(writer->file);
    if (!built)
        return fail(error, "cannot write %s: HDF5 could not build it in memory", path);
    return safe_file_write(path, image, size, error);
}

H5Place h5_group(H5Place parent, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *name = g_strdup_vprintf(format, arguments);

    va_end(arguments);
    hid_t group = H5Gcreate2(parent.id, name, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);

    parent.writer->failed |= group < 0;
    return (H5Place){parent.writer, group, false};
}

H5Place h5_attributes(H5Place group)
{
    group.as_attribute = true;
    return group;
}

H5Place h5_attributes_of(H5Place group, const char *member)
{
    return (H5Place){group.writer, H5Oopen(group.id, member, H5P_DEFAULT), true};
}

void h5_array(H5Place place, const char *name, hid_t type, int rank, const hsize_t *shape,
              const void *values)
{
    hid_t space = H5Screate_simple(rank, shape, NULL);
    bool empty = rank > 0 && shape[0] == 0;

    if (place.as_attribute) {
        hid_t item = H5Acreate2(place.id, name, type, space, H5P_DEFAULT, H5P_DEFAULT);

        place.writer->failed |= (!empty && H5Awrite(item, type, values) < 0) || H5Aclose(item) < 0;
    } else {
        hid_t item = H5Dcreate2(place.id, name, type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);

        place.writer->failed |=
            (!empty && H5Dwrite(item, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) < 0) ||
            H5Dclose(item) < 0;
    }
    H5Sclose(space);
}

void h5_integer(H5Place place, const char *name, gint64 value)
{
    h5_array(place, name, H5T_NATIVE_INT64, 0, NULL, &value);
}

void h5_real(H5Place place, const char *name, double value)
{
    h5_array(place, name, H5T_NATIVE_DOUBLE, 0, NULL, &value);
}

void h5_integers(H5Place place, const char *name, const int *values, hsize_t count)
{
    h5_array(place, name, H5T_NATIVE_INT, 1, &count, values);
}

void h5_reals(H5Place place, const char *name, const double *values, hsize_t count)
{
    h5_array(place, name, H5T_NATIVE_DOUBLE, 1, &count, values);
}

/* Strings have a fixed length, which h5py hands over as the bytes that OpenMC expects. Its
 * C++ would take a closing zero for part of the text. */
static void write_texts(H5Place place, const char *name, const char *const *texts, int rank,
                        hsize_t count)
{
    size_t width = 1;

    for (hsize_t t = 0; t < count; t++)
        width = MAX(width, strlen(texts[t]));
    g_autofree char *packed = g_malloc0_n(count, width);
    hid_t type = H5Tcopy(H5T_C_S1);

    for (hsize_t t = 0; t < count; t++)
        memcpy(packed + t * width, texts[t], strlen(texts[t]));
    H5Tset_size(type, width);
    H5Tset_strpad(type, H5T_STR_NULLPAD);
    h5_array(place, name, type, rank, &count, packed);
    H5Tclose(type);
}

void h5_text(H5Place place, const char *name, const char *text)
{
    write_texts(place, name, &text, 0, 1);
}

void h5_texts(H5Place place, const char *name, const char *const *texts, hsize_t count)
{
    write_texts(place, name, texts, 1, count);
}

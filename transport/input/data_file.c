/* Checked reading of HDF5. A file is opened so that closing it closes everything inside it, which
 * is what lets a refusal unwind. */
#include "transport/input/data.h"

#include <errno.h>
#include <math.h>
#include <unistd.h>

enum { MAX_ELEMENTS = 1 << 28, METADATA_CACHE_BYTES = 1 << 16 };

Folder open_data_file(Reader *r, const xmlNode *where, const char *path)
{
    hid_t access_list = H5Pcreate(H5P_FILE_ACCESS);

    H5AC_cache_config_t cache = {.version = H5AC__CURR_CACHE_CONFIG_VERSION};

    /* Each object is read once, so a larger cache of them would only take memory and time. */
    H5Pget_mdc_config(access_list, &cache);
    cache.min_size = cache.max_size = cache.initial_size = METADATA_CACHE_BYTES;
    H5Pset_mdc_config(access_list, &cache);
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    H5Pset_fclose_degree(access_list, H5F_CLOSE_STRONG);
    if (r->data_file >= 0)
        H5Fclose(r->data_file);
    r->data_file = H5Fopen(path, H5F_ACC_RDONLY, access_list);
    H5Pclose(access_list);
    if (r->data_file < 0)
        refuse(r, where, "cannot read %s: %s", path,
               access(path, R_OK) ? g_strerror(errno)
                                  : "it is damaged, in use or not an HDF5 file");
    return (Folder){r, where, path, "/", r->data_file};
}

void expect_format(const Folder *root, const char *filetype, int version)
{
    read_choice(root, "filetype", (const char *const[]){filetype, NULL});
    if (read_exactly(root, "version", 2)[0] != version)
        refuse_data(root, "only version %d of the format is supported", version);
}

Folder open_folder(const Folder *parent, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *name = adopt(parent->r, g_strdup_vprintf(format, arguments));

    va_end(arguments);
    Folder folder = *parent;

    folder.id = H5Oopen(parent->id, name, H5P_DEFAULT);
    if (folder.id < 0)
        refuse_data(parent, "there is no '%.60s'", name);
    folder.name = adopt(parent->r, g_build_path("/", parent->name, name, NULL));
    return folder;
}

static herr_t add_name(hid_t group, const char *name, const H5L_info_t *link, void *names)
{
    (void)group;
    (void)link;
    g_ptr_array_add(names, g_strdup(name));
    return 0;
}

Names list_folder(const Folder *folder)
{
    GPtrArray *found = g_ptr_array_new();
    herr_t status = H5Literate(folder->id, H5_INDEX_NAME, H5_ITER_INC, NULL, add_name, found);
    int count = (int)found->len;
    Names names = {adopt(folder->r, g_ptr_array_free(found, FALSE)), count};

    for (int n = 0; n < count; n++)
        adopt(folder->r, (char *)names.of[n]);
    if (status < 0)
        refuse_data(folder, "it is damaged or not a group");
    return names;
}

static bool has_member(const Folder *folder, const char *name)
{
    return H5Iget_type(folder->id) != H5I_DATASET && H5Lexists(folder->id, name, H5P_DEFAULT) > 0;
}

bool has_item(const Folder *folder, const char *name)
{
    return has_member(folder, name) || H5Aexists(folder->id, name) > 0;
}

/* Takes over the space. */
static Array shape_of(const Folder *folder, const char *name, hid_t space)
{
    hsize_t shape[H5S_MAX_RANK];
    hssize_t count = H5Sget_simple_extent_npoints(space);
    int rank = H5Sget_simple_extent_dims(space, shape, NULL);

    H5Sclose(space);
    if (count < 1 || count > MAX_ELEMENTS)
        refuse_data(folder, "'%s' is missing or empty, or has more than %d values", name,
                    MAX_ELEMENTS);
    int rows = rank > 1 ? (int)shape[0] : 1;

    return (Array){NULL, (int)count, rows, (int)count / rows};
}

static herr_t read_leading_values(const Array *array, hid_t dataset)
{
    hid_t space = H5Dget_space(dataset);
    hsize_t shape[H5S_MAX_RANK], start[H5S_MAX_RANK] = {0};
    int rank = H5Sget_simple_extent_dims(space, shape, NULL);

    if (rank > 1) {
        shape[0] = array->rows;
        H5Sselect_hyperslab(space, H5S_SELECT_SET, start, NULL, shape, NULL);
    }
    hid_t memory = H5Screate_simple(rank, shape, NULL);
    herr_t status = H5Dread(dataset, H5T_NATIVE_DOUBLE, memory, space, H5P_DEFAULT, array->of);

    H5Sclose(memory);
    H5Sclose(space);
    return status;
}

static Array read_numbers(const Folder *folder, const char *name, bool first_row_only)
{
    bool is_dataset = has_member(folder, name);
    hid_t item = is_dataset ? H5Dopen2(folder->id, name, H5P_DEFAULT)
                            : H5Aopen(folder->id, name, H5P_DEFAULT);

    if (item < 0)
        refuse_data(folder, "there is no '%s'", name);
    Array array = shape_of(folder, name, is_dataset ? H5Dget_space(item) : H5Aget_space(item));

    if (first_row_only && is_dataset)
        array = (Array){NULL, array.columns, 1, array.columns};
    array.of = scratch(folder->r, array.count, sizeof(double));
    if ((is_dataset ? read_leading_values(&array, item)
                    : H5Aread(item, H5T_NATIVE_DOUBLE, array.of)) < 0)
        refuse_data(folder, "'%s' is damaged or does not hold numbers", name);
    (is_dataset ? H5Dclose : H5Aclose)(item);
    for (int n = 0; n < array.count; n++)
        if (!isfinite(array.of[n]))
            refuse_data(folder, "'%s' holds %g", name, array.of[n]);
    return array;
}

Array read_array(const Folder *folder, const char *name, int rows)
{
    Array array = read_numbers(folder, name, false);

    if (rows > 0 && array.rows != rows)
        refuse_data(folder, "'%s' has %d rows; it must have %d", name, array.rows, rows);
    return array;
}

Array read_first_row(const Folder *folder, const char *name)
{
    return read_numbers(folder, name, true);
}

double *read_exactly(const Folder *folder, const char *name, gint64 count)
{
    Array array = read_array(folder, name, 0);

    if (array.count != count)
        refuse_data(folder, "'%s' has %d values; it must have %" G_GINT64_FORMAT, name, array.count,
                    count);
    return array.of;
}

double read_number(const Folder *folder, const char *name)
{
    return *read_exactly(folder, name, 1);
}

double optional_number(const Folder *folder, const char *name)
{
    return has_item(folder, name) ? read_number(folder, name) : 0;
}

int checked_integer(const Folder *folder, const char *name, double value, int low, int high)
{
    if (value < low || value > high)
        refuse_data(folder, "'%s' holds %g; it must be from %d to %d", name, value, low, high);
    return (int)value;
}

int read_integer(const Folder *folder, const char *name, int low, int high)
{
    return checked_integer(folder, name, read_number(folder, name), low, high);
}

Array read_grid(const Folder *folder, const char *name, int least)
{
    Array grid = read_array(folder, name, 1);

    if (grid.count < least || grid.of[0] < 0 || !ascends(grid.of, grid.count, false))
        refuse_data(folder, "'%s' must have %d or more energies, ascending from 0 or more", name,
                    least);
    return grid;
}

Names read_texts(const Folder *folder, const char *name)
{
    bool is_dataset = has_member(folder, name);
    hid_t item = (is_dataset ? H5Dopen2 : H5Aopen)(folder->id, name, H5P_DEFAULT);
    int count = shape_of(folder, name, (is_dataset ? H5Dget_space : H5Aget_space)(item)).count;
    hid_t type = (is_dataset ? H5Dget_type : H5Aget_type)(item);
    size_t width = H5Tget_size(type);
    char *packed = scratch(folder->r, count, width);
    bool is_text = H5Tget_class(type) == H5T_STRING && H5Tis_variable_str(type) == 0 &&
                   (is_dataset ? H5Dread(item, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, packed)
                               : H5Aread(item, type, packed)) >= 0;
    Names texts = {scratch(folder->r, count, sizeof(char *)), count};

    H5Tclose(type);
    (is_dataset ? H5Dclose : H5Aclose)(item);
    if (!is_text)
        refuse_data(folder, "'%s' does not hold text of fixed length", name);
    for (int n = 0; n < count; n++)
        texts.of[n] = g_strstrip(adopt(folder->r, g_strndup(packed + n * width, width)));
    return texts;
}

bool text_is(const Folder *folder, const char *name, const char *text)
{
    return g_ascii_strcasecmp(read_texts(folder, name).of[0], text) == 0;
}

int read_choice(const Folder *folder, const char *name, const char *const *choices)
{
    const char *text = read_texts(folder, name).of[0];

    for (int c = 0; choices[c]; c++)
        if (g_ascii_strcasecmp(text, choices[c]) == 0)
            return c;
    refuse_data(folder, "'%s' is '%.40s', which is not supported; it may be: %s", name, text,
                (char *)adopt(folder->r, g_strjoinv(", ", (char **)choices)));
}

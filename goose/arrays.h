/* Loops over GLib's arrays, and appends to them. */
#ifndef GOOSE_ARRAYS_H
#define GOOSE_ARRAYS_H

#include <glib.h>

/* `name` points at each element of a GArray of T in turn. The array must not grow meanwhile. */
#define EACH(T, name, array)                                                                       \
    for (T *name = (T *)(array)->data; name && name < (T *)(array)->data + (array)->len; name++)

/* `name` is each element of a GPtrArray of T in turn. It must hold no NULL. */
#define EACH_POINTER(T, name, array)                                                               \
    for (T * name, **name##_at = (T **)(array)->pdata;                                             \
         name##_at && name##_at < (T **)(array)->pdata + (array)->len && (name = *name##_at);      \
         name##_at++)

/* Appends a T with this initialiser, and gives the array. */
#define APPEND(array, T, ...) g_array_append_vals(array, &(T){__VA_ARGS__}, 1)

#endif

/* The reader's messages, memory and tables. */
#include "transport/input/reader.h"

#include <stdio.h>
#include <string.h>

[[gnu::format(printf, 2, 0)]]
static char *located(const xmlNode *where, const char *format, va_list arguments)
{
    g_autofree char *reason = g_strdup_vprintf(format, arguments);

    return g_strdup_printf("%s:%ld: %s", (const char *)where->doc->_private, xmlGetLineNo(where),
                           reason);
}

void refuse(Reader *r, const xmlNode *where, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    (void)fail(r->error, "%s", (char *)adopt(r, located(where, format, arguments)));
    va_end(arguments);
    longjmp(r->refused, 1);
}

void notice(const xmlNode *where, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *message = located(where, format, arguments);

    va_end(arguments);
    fprintf(stderr, "NOTICE: %s\n", message);
}

static void *owned_by(GPtrArray *owner, void *memory)
{
    g_ptr_array_add(owner, memory);
    return memory;
}

void *adopt(Reader *r, void *memory)
{
    return owned_by(r->scratch, memory);
}

void *scratch(Reader *r, size_t count, size_t size)
{
    return adopt(r, g_malloc0_n(count + 1, size));
}

void *keep(Reader *r, size_t count, size_t size)
{
    return owned_by(r->problem->memory, g_malloc0_n(count + 1, size));
}

const char *keep_text(Reader *r, const char *text)
{
    return owned_by(r->problem->memory, g_strdup(text ? text : ""));
}

const char *path_from(Reader *r, const char *folder, const char *path)
{
    return g_path_is_absolute(path) ? path : adopt(r, g_build_filename(folder, path, NULL));
}

i32 add_entries(GArray *table, const void *entries, int count)
{
    g_array_append_vals(table, entries, count);
    return (i32)table->len - count;
}

i32 add_room(GArray *table, int count)
{
    size_t size = g_array_get_element_size(table), first = table->len;

    g_array_set_size(table, first + count);
    memset(table->data + first * size, 0, count * size);
    return (i32)first;
}

Span add_reals(Reader *r, const double *values, int count)
{
    return (Span){add_entries(r->reals, values, count), count};
}

i32 add_singles(Reader *r, const double *values, int count)
{
    i32 first = add_room(r->singles, count);

    for (int n = 0; n < count; n++)
        *AT(r->singles, f32, first + n) = (f32)values[n];
    return first;
}

i32 add_map(Reader *r, const xmlNode *where, size_t size, i32 fill)
{
    if (r->bins->len + size > MAX_ENTRIES)
        refuse(r, where, "the model's filters and maps need more than %d entries in all",
               MAX_ENTRIES);
    i32 first = add_room(r->bins, (int)size);

    for (size_t entry = 0; entry < size; entry++)
        *AT(r->bins, i32, first + entry) = fill;
    return first;
}

Model model_so_far(const Reader *r)
{
#define TABLE_SO_FAR(Type, name) .name = AT(r->name, Type, 0),
    return (Model){MODEL_TABLES(TABLE_SO_FAR).facts = r->facts};
}

bool ascends(const double *values, int count, bool strictly)
{
    for (int n = 1; n < count; n++)
        if (values[n] < values[n - 1] || (strictly && values[n] == values[n - 1]))
            return false;
    return true;
}

double sum_of(const double *values, int count)
{
    double sum = 0;

    for (int n = 0; n < count; n++)
        sum += values[n];
    return sum;
}

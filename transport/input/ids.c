/* The input's ids, and the table indices that they stand for. */
#include "transport/input/xml.h"

static const char *const id_names[ID_KINDS] = {"material", "surface", "cell",   "universe",
                                               "lattice",  "mesh",    "filter", "tally"};

void bind_id(Reader *r, IdKind kind, int id, int index)
{
    g_hash_table_insert(r->indices[kind], GINT_TO_POINTER(id), GINT_TO_POINTER(index + 1));
}

int find_id(const Reader *r, IdKind kind, int id)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(r->indices[kind], GINT_TO_POINTER(id))) - 1;
}

int id_count(const Reader *r, IdKind kind)
{
    return (int)g_hash_table_size(r->indices[kind]);
}

int define_id(Reader *r, xmlNode *node, IdKind kind)
{
    int id = xml_id(r, node, "id");

    if (find_id(r, kind, id) != NONE)
        refuse(r, node, "%s %d is defined twice", id_names[kind], id);
    bind_id(r, kind, id, id_count(r, kind));
    return id;
}

int require_id(Reader *r, const xmlNode *where, IdKind kind, int id)
{
    int index = find_id(r, kind, id);

    if (index == NONE)
        refuse(r, where, "<%s> names %s %d, which is not defined", where->name, id_names[kind], id);
    return index;
}

int unused_id(const Reader *r, IdKind kind)
{
    int id = 1;

    while (find_id(r, kind, id) != NONE)
        id++;
    return id;
}

int record_id(GArray *records, guint index)
{
    return *(const int *)(const void *)(records->data +
                                        (size_t)index * g_array_get_element_size(records));
}

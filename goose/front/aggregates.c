/* Structs and arrays as wholes, which are copied and initialised number by number. */
#include "goose/front/lowering.h"

enum { MAX_OBJECT_BYTES = 2048 };

typedef struct {
    CXCursor field; /* null in an array */
    CXType type;
    int64_t offset;
} Part;

typedef struct {
    Part *parts;
    unsigned count;
} Parts;

Value *field_address(Lowering *l, Value *whole, int64_t offset)
{
    Value *field = build_binary(l->graph, OP_ADD, whole, build_integer(l->graph, TYPE_I64, offset));

    if (field != whole)
        field->lineage = extend_lineage(whole->lineage, offset);
    return field;
}

static enum CXVisitorResult add_field(CXCursor field, CXClientData data)
{
    Parts *parts = data;

    if (clang_Cursor_isBitField(field) || type_of(field).kind == CXType_IncompleteArray ||
        clang_Type_getSizeOf(type_of(field)) <= 0)
        return parts->count = 0, CXVisit_Break;
    parts->parts[parts->count++] =
        (Part){field, type_of(field), clang_Cursor_getOffsetOfField(field) / 8};
    return CXVisit_Continue;
}

static Parts parts_of(Lowering *l, CXCursor where, CXType type)
{
    int64_t size = clang_Type_getSizeOf(type);

    if (size <= 0 || size > MAX_OBJECT_BYTES)
        refuse(l, where,
               "an object that is copied or initialised inside the loop may have at most %d bytes; "
               "use a pointer to it",
               MAX_OBJECT_BYTES);
    Parts parts = {graph_allocate(l->graph, size * sizeof(Part)), 0};

    if (is_array(type)) {
        CXType element = clang_getCanonicalType(clang_getArrayElementType(type));

        for (; parts.count < clang_getArraySize(type); parts.count++)
            parts.parts[parts.count] =
                (Part){clang_getNullCursor(), element, parts.count * clang_Type_getSizeOf(element)};
    } else if (clang_getTypeDeclaration(type).kind == CXCursor_StructDecl) {
        clang_Type_visitFields(type, add_field, &parts);
    }
    if (parts.count == 0)
        refuse(l, where,
               "'%s' is a union, or has a bit-field or a member of no size; copy the members that "
               "the loop needs one by one",
               unit_type_name(l->unit, type));
    return parts;
}

static Value *part_address(Lowering *l, Value *whole, const Part *part)
{
    if (!clang_Cursor_isNull(part->field))
        return field_address(l, whole, part->offset);
    return build_binary(l->graph, OP_ADD, whole, build_integer(l->graph, TYPE_I64, part->offset));
}

static bool is_aggregate(CXType type)
{
    return is_struct(type) || is_array(type);
}

/* Without a source, it writes zeros. */
static void copy_object(Lowering *l, CXCursor where, Value *to, CXType type, Value *from)
{
    if (!is_aggregate(type)) {
        Storage storage = storage_of(l, where, type);
        Value *value = from ? place_read(l, place_at(l, where, from, storage))
                            : build_integer(l->graph, TYPE_I32, 0);

        place_write(l, place_at(l, where, to, storage), value);
        return;
    }
    Parts parts = parts_of(l, where, type);

    for (const Part *part = parts.parts; part < parts.parts + parts.count; part++)
        copy_object(l, where, part_address(l, to, part), part->type,
                    from ? part_address(l, from, part) : NULL);
}

void assign_object(Lowering *l, CXCursor where, Value *address, CXType type, Value *value)
{
    if (is_struct(type))
        copy_object(l, where, address, type, value);
    else
        place_write(l, place_at(l, where, address, storage_of(l, where, type)), value);
}

[[noreturn]] static void refuse_initialiser(Lowering *l, CXCursor initialiser)
{
    refuse(l, initialiser,
           "each struct and array in this initialiser needs braces of its own, and a designator "
           "may name only one member");
}

/* For `.member = value`, moves to that member and gives the value. */
static CXCursor follow_designator(Lowering *l, CXCursor element, const Parts *parts, unsigned *next)
{
    CXCursor pair[2];
    char first = l->unit->text[cursor_start(element)];

    if (element.kind != CXCursor_UnexposedExpr || (first != '.' && first != '[') ||
        cursor_children(pair, 2, element) < 2)
        return element;
    if (pair[0].kind != CXCursor_MemberRef || !clang_isExpression(pair[1].kind) ||
        cursor_children(NULL, 0, element) > 2)
        refuse_initialiser(l, element);
    for (*next = 0;
         *next < parts->count &&
         !g_str_equal(unit_name(l->unit, pair[0]), unit_name(l->unit, parts->parts[*next].field));)
        ++*next;
    return pair[1];
}

void initialise_object(Lowering *l, CXCursor where, Value *address, CXType type,
                       CXCursor initialiser)
{
    unsigned count;

    if (initialiser.kind != CXCursor_InitListExpr) {
        if (is_array(type) || is_struct(type) != is_struct(type_of(initialiser)))
            refuse_initialiser(l, initialiser);
        assign_object(l, where, address, type, lower_expression(l, initialiser));
        return;
    }
    const CXCursor *elements = children_of(l, initialiser, &count);

    copy_object(l, where, address, type, NULL);
    if (count == 0 || (count == 1 && g_str_equal(unit_excerpt(l->unit, elements[0]), "0")))
        return;
    if (!is_aggregate(type)) {
        initialise_object(l, where, address, type, elements[0]);
        return;
    }
    Parts parts = parts_of(l, where, type);

    for (unsigned e = 0, next = 0; e < count; e++, next++) {
        CXCursor element = follow_designator(l, elements[e], &parts, &next);

        if (next >= parts.count)
            refuse_initialiser(l, element);
        initialise_object(l, where, part_address(l, address, &parts.parts[next]),
                          parts.parts[next].type, element);
    }
}

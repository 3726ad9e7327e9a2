/* C's types and conversions in terms of the IR's. */
#include "goose/front/lowering.h"

CXType type_of(CXCursor cursor)
{
    return clang_getCanonicalType(clang_getCursorType(cursor));
}

bool is_array(CXType type)
{
    return type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray ||
           type.kind == CXType_VariableArray;
}

bool is_pointer(CXType type)
{
    return type.kind == CXType_Pointer || is_array(type);
}

bool is_struct(CXType type)
{
    return type.kind == CXType_Record;
}

/* The length of a row was fixed when its variable was declared, so the host must be asked. */
static Value *row_size(Lowering *l, CXCursor pointer)
{
    const char *subscripts = "[0]";
    CXCursor root = cursor_bare(pointer);

    while (root.kind == CXCursor_ArraySubscriptExpr) {
        cursor_children(&root, 1, root);
        root = cursor_bare(root);
        subscripts = graph_keep(l->graph, g_strconcat(subscripts, "[0]", NULL));
    }
    if (root.kind != CXCursor_DeclRefExpr || !is_pointer(type_of(root)) ||
        variable_address(l, root)->op == OP_LOCAL)
        refuse(l, pointer,
               "the rows of '%s' have a run-time length, so it must be a variable that is "
               "declared before the marked loop",
               unit_excerpt(l->unit, pointer));
    const char *size = graph_keep(
        l->graph, g_strdup_printf("(long){sizeof %s%s}", unit_name(l->unit, root), subscripts));

    return place_read(l, place_at(l, pointer, capture_text(l, size), (Storage){TYPE_I64, 8, 0}));
}

Value *element_size(Lowering *l, CXCursor pointer)
{
    CXType type = type_of(pointer);
    CXType element = is_array(type) ? clang_getArrayElementType(type) : clang_getPointeeType(type);
    int64_t size = clang_Type_getSizeOf(element);

    if (size <= 0 && is_array(element))
        return row_size(l, pointer);
    if (size <= 0)
        refuse(l, pointer, "the elements of '%s' have type '%s', whose size is not known",
               unit_excerpt(l->unit, pointer), unit_type_name(l->unit, element));
    return build_integer(l->graph, TYPE_I64, size);
}

Storage storage_of(Lowering *l, CXCursor where, CXType type)
{
    if (is_pointer(type))
        return (Storage){TYPE_POINTER, sizeof(void *), true};
    short size = (short)clang_Type_getSizeOf(type);

    if (clang_isVolatileQualifiedType(type))
        refuse(l, where, "'%s' is volatile, so its accesses cannot be reordered",
               unit_excerpt(l->unit, where));
    switch (type.kind) {
    case CXType_Bool: return (Storage){TYPE_BOOL, size, false};
    case CXType_Char_U:
    case CXType_UChar:
    case CXType_UShort:
    case CXType_UInt:
    case CXType_ULong:
    case CXType_ULongLong: return (Storage){size == 8 ? TYPE_U64 : TYPE_U32, size, false};
    case CXType_Char_S:
    case CXType_SChar:
    case CXType_Short:
    case CXType_Int:
    case CXType_Long:
    case CXType_LongLong: return (Storage){size == 8 ? TYPE_I64 : TYPE_I32, size, false};
    case CXType_Float: return (Storage){TYPE_F32, size, false};
    case CXType_Double: return (Storage){TYPE_F64, size, false};
    case CXType_Enum:
        return storage_of(
            l, where,
            clang_getCanonicalType(clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type))));
    default:
        refuse(l, where,
               "'%s' has type '%s'; a marked loop computes with integers, float, double, pointers "
               "and structs of them",
               unit_excerpt(l->unit, where), unit_type_name(l->unit, type));
    }
}

Type working_type(const Lowering *l, Storage storage)
{
    if (storage.size < 4)
        return TYPE_I32;
    if (!type_facts[storage.type].is_real || l->marked->pragma->precision == PRECISION_AS_DECLARED)
        return storage.type;
    if (l->marked->pragma->precision == PRECISION_QUADRUPLE)
        return TYPE_F128;
    return l->marked->pragma->precision == PRECISION_SINGLE ? TYPE_F32 : TYPE_F64;
}

Type product_type(const Lowering *l, Type type)
{
    return type == TYPE_F64 && l->marked->pragma->precision == PRECISION_DOUBLE_SINGLE ? TYPE_F32
                                                                                       : type;
}

/* Whether it came from such a narrow integer, so that storing it changes nothing. */
static bool is_narrow(const Value *value, Storage storage, const Value *spare)
{
    if (value->op == OP_LOAD || value->op == OP_READ || value->op == OP_CARRIED)
        return value->place->storage.type == storage.type &&
               value->place->storage.size == storage.size;
    if (value->op == OP_SELECT)
        return value->args[1]->op != OP_SELECT && is_narrow(value->args[1], storage, spare) &&
               is_narrow(value->args[2], storage, spare);
    value = value->op == OP_CONVERT ? value->args[0] : value;
    return value->op == OP_SHIFT_RIGHT && value->args[1] == spare;
}

Value *convert_as_assigned(Lowering *l, Value *value, Storage storage)
{
    Graph *graph = l->graph;

    if (storage.type == TYPE_BOOL)
        return build_convert(graph, TYPE_I32, build_convert(graph, TYPE_BOOL, value));
    if (storage.size >= 4)
        return build_convert(graph, working_type(l, storage), value);
    /* Shifting the spare bits out and back extends by the sign of the storage. */
    Value *spare = build_integer(graph, storage.type, 32 - 8 * storage.size);

    value = build_convert(graph, TYPE_I32, value);
    if (is_narrow(value, storage, spare))
        return value;
    value = build_binary(graph, OP_SHIFT_LEFT, build_convert(graph, storage.type, value), spare);
    return build_convert(graph, TYPE_I32, build_binary(graph, OP_SHIFT_RIGHT, value, spare));
}

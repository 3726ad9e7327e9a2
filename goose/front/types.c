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

int64_t element_size(Lowering *l, CXCursor where, CXType pointer)
{
    CXType element =
        is_array(pointer) ? clang_getArrayElementType(pointer) : clang_getPointeeType(pointer);
    int64_t size = clang_Type_getSizeOf(element);

    if (size <= 0)
        refuse(l, where, "the elements of '%s' have type '%s', whose size is not a constant",
               unit_excerpt(l->unit, where), unit_type_name(l->unit, element));
    return size;
}

Storage storage_of(Lowering *l, CXCursor where, CXType type)
{
    if (is_pointer(type))
        return (Storage){TYPE_POINTER, sizeof(void *)};
    int size = (int)clang_Type_getSizeOf(type);

    if (clang_isVolatileQualifiedType(type))
        refuse(l, where, "'%s' is volatile, so its accesses cannot be reordered",
               unit_excerpt(l->unit, where));
    switch (type.kind) {
    case CXType_Bool: return (Storage){TYPE_BOOL, size};
    case CXType_Char_U:
    case CXType_UChar:
    case CXType_UShort:
    case CXType_UInt:
    case CXType_ULong:
    case CXType_ULongLong: return (Storage){size == 8 ? TYPE_U64 : TYPE_U32, size};
    case CXType_Char_S:
    case CXType_SChar:
    case CXType_Short:
    case CXType_Int:
    case CXType_Long:
    case CXType_LongLong: return (Storage){size == 8 ? TYPE_I64 : TYPE_I32, size};
    case CXType_Float: return (Storage){TYPE_F32, size};
    case CXType_Double: return (Storage){TYPE_F64, size};
    case CXType_Enum:
        return storage_of(
            l, where,
            clang_getCanonicalType(clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type))));
    default:
        refuse(l, where,
               "'%s' has type '%s'; a marked loop computes with integers, float, double and "
               "pointers, and with structs member by member",
               unit_excerpt(l->unit, where), unit_type_name(l->unit, type));
    }
}

Type working_type(const Lowering *l, Storage storage)
{
    if (storage.size < 4)
        return TYPE_I32;
    if (!type_facts[storage.type].is_real || l->precision == PRECISION_AS_DECLARED)
        return storage.type;
    return l->precision == PRECISION_SINGLE ? TYPE_F32 : TYPE_F64;
}

Type product_type(const Lowering *l, Type type)
{
    return type == TYPE_F64 && l->precision == PRECISION_DOUBLE_SINGLE ? TYPE_F32 : type;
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

    value = build_convert(graph, storage.type, build_convert(graph, TYPE_I32, value));
    value = build_binary(graph, OP_SHIFT_LEFT, value, spare);
    return build_convert(graph, TYPE_I32, build_binary(graph, OP_SHIFT_RIGHT, value, spare));
}

Type common_type(Type a, Type b)
{
    /* Type is declared in the order of C's usual arithmetic conversions. */
    return MAX(a, b);
}

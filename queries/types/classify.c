// What kind of type a type is, seen through named types.
#include "queries/types/declared.h"
#include "queries/types/signature.h"

TypeId type_base(Db *db, TypeId type) {
    return type_substitute(db, declared_base(db, type_of(db, type)->item)->type, type_arguments(db, type));
}

TypeId type_underlying(Db *db, TypeId type) {
    while (type_kind(db, type) == TYPE_NAMED) type = type_base(db, type);
    return type;
}

TypeId type_representation(Db *db, TypeId type) {
    for (TypeKind kind = type_kind(db, type); kind == TYPE_NAMED || kind == TYPE_ENUM || kind == TYPE_REGISTER;
         kind = type_kind(db, type)) {
        type = type_base(db, type);
    }
    return type;
}

Scalar type_scalar(Db *db, TypeId type) {
    type = type_representation(db, type);
    TypeKind kind = type_kind(db, type);
    bool is_64_bit = db->platform->pointer_bits == 64;
    if (kind >= TYPE_INT8 && kind <= TYPE_INT256) return (Scalar)(SCALAR_I8 + (kind - TYPE_INT8));
    if (kind >= TYPE_UINT8 && kind <= TYPE_UINT256) return (Scalar)(SCALAR_U8 + (kind - TYPE_UINT8));
    switch (kind) {
    case TYPE_BOOL: return SCALAR_BOOL;
    case TYPE_INT: return is_64_bit ? SCALAR_I64 : SCALAR_I32;
    case TYPE_UINT: return is_64_bit ? SCALAR_U64 : SCALAR_U32;
    case TYPE_BYTE:
    case TYPE_CHAR: return SCALAR_U8;
    case TYPE_RUNE: return SCALAR_U32;
    case TYPE_FLOAT32: return SCALAR_F32;
    case TYPE_FLOAT64: return SCALAR_F64;
    case TYPE_FLOAT: return is_64_bit ? SCALAR_F64 : SCALAR_F32;
    case TYPE_POINTER: return SCALAR_POINTER;
    case TYPE_REFERENCE:
        return type_kind(db, type_argument(db, type, 0)) == TYPE_INTERFACE ? SCALAR_NONE : SCALAR_POINTER;
    default: return SCALAR_NONE;
    }
}

static NumberClass bounded_class(uint64_t bounds) {
    if (bounds & BOUND_SIGNED) return NUMBER_SIGNED;
    if (bounds & BOUND_UNSIGNED) return NUMBER_UNSIGNED;
    if (bounds & BOUND_INTEGER) return NUMBER_INTEGER;
    if (bounds & BOUND_FLOAT) return NUMBER_FLOAT;
    if (bounds & BOUND_DECIMAL) return NUMBER_DECIMAL;
    return bounds & BOUND_NUMBER ? NUMBER_ANY : NUMBER_NONE;
}

NumberClass type_number_class(Db *db, TypeId type) {
    type = type_underlying(db, type);
    TypeKind kind = type_kind(db, type);
    if (kind >= TYPE_INT8 && kind <= TYPE_INT) return NUMBER_SIGNED;
    if (kind >= TYPE_UINT8 && kind <= TYPE_BYTE) return NUMBER_UNSIGNED;
    if (kind >= TYPE_FLOAT32 && kind <= TYPE_FLOAT) return NUMBER_FLOAT;
    if (kind == TYPE_DEFERRED && type_of(db, type)->index) return NUMBER_UNSIGNED;
    if (kind == TYPE_PARAMETER) return bounded_class(parameter_constraints(db, type)->bounds);
    return type_is(db, type, CORE_DECIMAL) || type_is(db, type, CORE_DECIMAL128) ? NUMBER_DECIMAL : NUMBER_NONE;
}

bool type_is_long_double(Db *db, TypeId type) {
    return type_is(db, type_underlying(db, type), CORE_C_LONG_DOUBLE);
}

TypeId type_sequence_element(Db *db, TypeId type) {
    const Type *sequence = type_of(db, type);
    bool is_sequence = sequence->kind == TYPE_ARRAY || sequence->kind == TYPE_SLICE ||
                       sequence->kind == TYPE_VARIADIC || sequence->core == CORE_DYNAMIC_ARRAY ||
                       sequence->core == CORE_LIST || sequence->core == CORE_BOUNDED_LIST;
    return is_sequence ? sequence->arguments[0] : (TypeId){0};
}

bool type_is_map(Db *db, TypeId type) {
    return type_is(db, type, CORE_MAP) || type_is(db, type, CORE_BOUNDED_MAP);
}

bool type_is_set(Db *db, TypeId type) {
    return type_is(db, type, CORE_SET) || type_is(db, type, CORE_BOUNDED_SET);
}

bool type_is_error(Db *db, TypeId type) {
    TypeKind kind = type_kind(db, type);
    if (kind == TYPE_PARAMETER) return parameter_constraints(db, type)->bounds & BOUND_ERROR;
    return type_is(db, type, CORE_ERROR) ||
           ((kind == TYPE_ENUM || kind == TYPE_UNION) && shape_of(db, type)->flags & SHAPE_ERROR);
}

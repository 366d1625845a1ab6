// What a type can do, derived from its parts: copy, compare, hash, default, and whether its end runs code.
#include "queries/types/declared.h"
#include "queries/types/signature.h"

enum {
    COPIES = TRAIT_COPYABLE | TRAIT_PERHAPS_COPYABLE,
    PLAIN = TRAIT_VALID | COPIES | TRAIT_COPY_IS_BYTES,
    ZERO_DEFAULT = TRAIT_DEFAULTABLE | TRAIT_DEFAULT_IS_ZEROES,
    KEY = TRAIT_COMPARABLE | TRAIT_HASHABLE,
    HIDES = TRAIT_RELEASES | TRAIT_END_IS_OBSERVABLE,
    OWNS = TRAIT_DESTROYS | HIDES,
    // An aggregate has OWNS if any part does, and these only if every part does.
    UNANIMOUS = PLAIN | ZERO_DEFAULT | KEY,
};

static Traits with_part(Traits whole, Traits part) {
    return (whole & part & UNANIMOUS) | ((whole | part) & (OWNS | TRAIT_CHANGES_WHEN_SHARED));
}

static Traits parameter_traits(uint64_t bounds) {
    Traits traits = TRAIT_VALID | TRAIT_PERHAPS_COPYABLE | HIDES;
    if (!(bounds & BOUND_TRIVIAL)) traits |= TRAIT_DESTROYS;
    if (bounds & BOUND_COPYABLE) traits |= TRAIT_COPYABLE;
    if (bounds & BOUND_COMPARABLE) traits |= TRAIT_COMPARABLE;
    if (bounds & BOUND_ORDERED) traits |= TRAIT_ORDERED;
    if (bounds & BOUND_HASHABLE) traits |= TRAIT_HASHABLE;
    if (bounds & BOUND_DEFAULTABLE) traits |= TRAIT_DEFAULTABLE;
    return traits;
}

// None for a library type that is what its fields make it.
static Traits core_traits(CoreType core) {
    switch (core) {
    case CORE_STRING: return TRAIT_VALID | COPIES | TRAIT_RELEASES | KEY | TRAIT_ORDERED | ZERO_DEFAULT;
    case CORE_C_LONG_DOUBLE:
    case CORE_DECIMAL:
    case CORE_DECIMAL128: return PLAIN | TRAIT_COMPARABLE | TRAIT_ORDERED | ZERO_DEFAULT;
    case CORE_STRING_VIEW: return PLAIN;
    case CORE_ANY: return TRAIT_VALID | COPIES | HIDES;
    case CORE_UNIT_DIMENSION:
    case CORE_DURATION:
    case CORE_DATE:
    case CORE_TIME:
    case CORE_DATETIME: return PLAIN | TRAIT_COMPARABLE;
    case CORE_ERROR: return TRAIT_VALID | OWNS;
    case CORE_STORAGE: return TRAIT_VALID | ZERO_DEFAULT;
    case CORE_DYNAMIC_ARRAY:
    case CORE_LIST:
    case CORE_BOUNDED_LIST:
    case CORE_MAP:
    case CORE_BOUNDED_MAP:
    case CORE_SET:
    case CORE_BOUNDED_SET:
    case CORE_ARENA: return TRAIT_VALID | OWNS | ZERO_DEFAULT;
    default: return 0;
    }
}

static Traits record_traits(Db *db, TypeId type) {
    const Shape *shape = shape_of(db, type);
    Traits traits = UNANIMOUS;
    for (size_t i = 0; i < type_part_count(db, type); i++) {
        Traits part = *type_traits(db, type_part_lazily(db, type, i));
        bool is_initialized = i < shape->parts.count && shape->parts.items[i].binding.hash;
        traits = with_part(traits, is_initialized ? (part | TRAIT_DEFAULTABLE) & ~TRAIT_DEFAULT_IS_ZEROES : part);
    }
    if (shape->flags & SHAPE_FOREIGN) traits &= ~ZERO_DEFAULT;
    return shape->flags & (SHAPE_OVERLAPPING | SHAPE_OPAQUE) ? traits & ~KEY : traits;
}

static Traits union_traits(Db *db, TypeId type) {
    int marked = shape_of(db, type)->default_part;
    Traits traits = record_traits(db, type) & ~(ZERO_DEFAULT | TRAIT_HASHABLE);
    if (marked < 0) return traits;
    return traits |
           (*type_traits(db, type_part_lazily(db, type, (size_t)marked)) & (marked ? TRAIT_DEFAULTABLE : ZERO_DEFAULT));
}

static Traits based_traits(Db *db, TypeId id) {
    const Type *type = type_of(db, id);
    Traits traits =
        *type_traits(db, type_substitute_lazily(db, declared_base(db, type->item)->type, type_arguments(db, id)));
    if (type->kind == TYPE_REGISTER) return traits & ~TRAIT_ORDERED;
    if (type->kind == TYPE_ENUM) return traits & ~(TRAIT_ORDERED | TRAIT_DEFAULT_IS_ZEROES);
    // Which value is the default, and whether contracts leave one, takes evaluation; a later query decides.
    const Node *clauses = node_child(item_root(db, type->item), ITEM_PARTS + 1);
    return node_count(clauses) ? (traits | TRAIT_DEFAULTABLE) & ~TRAIT_DEFAULT_IS_ZEROES : traits;
}

static Traits array_traits(Db *db, const Type *type) {
    const Type *extent = type_of(db, type->arguments[1]);
    Traits traits = *type_traits(db, type->arguments[0]) & ~TRAIT_ORDERED;
    return extent->kind == TYPE_CONSTANT && !extent->value ? traits | ZERO_DEFAULT : traits;
}

static Traits structural_traits(Db *db, TypeId id) {
    const Type *type = type_of(db, id);
    Traits borrowed = type->flags & TYPE_IS_MUTABLE ? TRAIT_VALID | TRAIT_COPY_IS_BYTES : PLAIN;
    switch (type->kind) {
    case TYPE_ERROR: return 0;
    case TYPE_VOID:
    case TYPE_NEVER:
    case TYPE_BOOL: return UNANIMOUS;
    case TYPE_FLOAT32:
    case TYPE_FLOAT64:
    case TYPE_FLOAT: return (UNANIMOUS & ~TRAIT_HASHABLE) | TRAIT_ORDERED;
    case TYPE_STRUCT:
    case TYPE_PAYLOAD:
    case TYPE_PACK: return record_traits(db, id);
    case TYPE_UNION: return union_traits(db, id);
    case TYPE_ENUM:
    case TYPE_NAMED:
    case TYPE_REGISTER: return based_traits(db, id);
    case TYPE_PARAMETER: return parameter_traits(parameter_constraints(db, id)->bounds);
    case TYPE_ARRAY: return array_traits(db, type);
    case TYPE_DEFERRED: return type->index ? UNANIMOUS | TRAIT_ORDERED : TRAIT_VALID;
    case TYPE_REFERENCE:
        return type_kind(db, type->arguments[0]) == TYPE_INTERFACE ? borrowed : borrowed | TRAIT_COMPARABLE;
    case TYPE_SLICE: return borrowed;
    case TYPE_VARIADIC: return TRAIT_VALID | (*type_traits(db, type->arguments[0]) & OWNS);
    case TYPE_POINTER: return PLAIN | TRAIT_COMPARABLE;
    case TYPE_FUNCTION: return TRAIT_VALID | HIDES | (type->flags & TYPE_IS_CONSUMING ? 0 : COPIES);
    default: return type->kind < TYPE_STRUCT ? UNANIMOUS | TRAIT_ORDERED : TRAIT_VALID;
    }
}

Traits compute_type_traits(Db *db, TypeId key) {
    const Type *type = type_of(db, key);
    if (core_traits(type->core)) return core_traits(type->core);
    if (type->depth > 2 * TYPE_NESTING_LIMIT && type->kind != TYPE_ARRAY)
        return 0; // it grows for ever; its layout says so
    Traits traits = structural_traits(db, key);
    const Shape *shape = shape_of(db, key);
    if (type->core == CORE_MUTEX || type->core == CORE_ATOMIC) traits = (traits & ~KEY) | TRAIT_CHANGES_WHEN_SHARED;
    if (shape->flags & SHAPE_NO_COPY) traits &= ~COPIES;
    if (shape->destructor.hash) traits = (traits & ~(COPIES | KEY | TRAIT_ORDERED | ZERO_DEFAULT)) | OWNS;
    return traits;
}

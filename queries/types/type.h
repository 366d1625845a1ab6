// Types, interned, so that equal ids are equal types. The zero TypeId is the error type: what it stands for has been
// reported, and a type made from it is the error type too.
#pragma once

#include "queries/source/items.h"

typedef enum {
    TYPE_ERROR,
    // Primitives. Their ids are their kinds.
    TYPE_VOID,
    TYPE_NEVER, // of an expression that does not continue
    TYPE_BOOL,
    TYPE_INT8,
    TYPE_INT16,
    TYPE_INT32,
    TYPE_INT64,
    TYPE_INT128,
    TYPE_INT256,
    TYPE_INT,
    TYPE_UINT8,
    TYPE_UINT16,
    TYPE_UINT32,
    TYPE_UINT64,
    TYPE_UINT128,
    TYPE_UINT256,
    TYPE_UINT,
    TYPE_BYTE,
    TYPE_CHAR,
    TYPE_RUNE,
    TYPE_FLOAT32,
    TYPE_FLOAT64,
    TYPE_FLOAT,
    // Declared types: `item`, with the arguments of all its generic parameters, those of enclosing types first.
    TYPE_STRUCT,
    TYPE_UNION,
    TYPE_ENUM,
    TYPE_NAMED,
    TYPE_REGISTER,
    TYPE_INTERFACE,
    TYPE_PAYLOAD,   // the fields of variant `index` of a union, as a record
    TYPE_PARAMETER, // generic parameter `index` of `item`, counted as the arguments above are
    // Constructed types. Argument 0 is the element or the referent.
    TYPE_ARRAY,     // argument 1 is the extent
    TYPE_REFERENCE, // to an interface, it is a view: {data, table}
    TYPE_SLICE,     // {data, length}
    TYPE_VARIADIC,  // of a `...T` parameter: {data, length}, and the callee owns the elements
    TYPE_POINTER,
    TYPE_FUNCTION, // the parameters, then the result; `value` is a type_consumption. {code, environment}
    TYPE_PACK,     // the types of a pack, and a record of them. With TYPE_IS_EXPANSION, `...X` in a signature
    // Extents.
    TYPE_CONSTANT, // `value`
    // What `instance` will evaluate to; type_substitute evaluates it once it is concrete. With an `index` it is no
    // extent but the type of a `bit[N]`, where N is that value and at most `index`.
    TYPE_DEFERRED,
} TypeKind;

enum {
    TYPE_IS_MUTABLE = 1 << 0,   // `ref mut`, `mut fn`
    TYPE_IS_CONSUMING = 1 << 1, // `-> fn`
    TYPE_IS_UNSAFE = 1 << 2,    // a function
    TYPE_IS_EXPANSION = 1 << 3,
    // These two hold if they hold for any argument.
    TYPE_HAS_PARAMETER = 1 << 4,
    TYPE_HAS_DEFERRED = 1 << 5,
};

enum { TYPE_NESTING_LIMIT = 128 };

HASHED_BEGIN
typedef struct {
    uint8_t kind; // TypeKind
    uint8_t core; // CoreType
    uint16_t flags;
    uint32_t depth; // of nesting
    uint32_t index;
    uint32_t count;
    union {
        ItemId item;
        uint64_t value;
        InstanceId instance;
    };
    TypeId arguments[];
} Type;
HASHED_END

typedef Span(TypeId) TypeList;
typedef Array(TypeId) TypeArray;

#define PRIMITIVE(kind) ((TypeId){kind})
#define TYPES(...) ((TypeList){(const TypeId[]){__VA_ARGS__}, sizeof((const TypeId[]){__VA_ARGS__}) / sizeof(TypeId)})
#define NO_TYPES ((TypeList){0})

const Type *type_of(Db *db, TypeId type) __attribute__((returns_nonnull));

static inline TypeKind type_kind(Db *db, TypeId type) {
    return type.hash < INTERN_RESERVED_IDS ? (TypeKind)type.hash : (TypeKind)type_of(db, type)->kind;
}

static inline bool type_is(Db *db, TypeId type, CoreType core) {
    return type_of(db, type)->core == core;
}

static inline TypeId type_argument(Db *db, TypeId type, size_t index) {
    return type_of(db, type)->arguments[index];
}

static inline TypeList type_arguments(Db *db, TypeId type) {
    return (TypeList){type_of(db, type)->arguments, type_of(db, type)->count};
}

static inline bool type_is_generic(Db *db, TypeId type) {
    return type_of(db, type)->flags & TYPE_HAS_PARAMETER;
}

static inline bool type_is_mutable(Db *db, TypeId type) {
    return type_of(db, type)->flags & TYPE_IS_MUTABLE;
}

// `head` gives the kind, the first four flags, the index and the item or value.
TypeId type_make(Db *db, Type head, TypeList arguments);
TypeId type_declared(Db *db, ItemId item, TypeList arguments);
TypeId type_core(Db *db, CoreType core, TypeList arguments);
TypeId type_constant(Db *db, uint64_t value);
TypeId type_array(Db *db, TypeId element, uint64_t length);
TypeId type_reference(Db *db, TypeId referent, bool is_mutable);
TypeId type_slice(Db *db, TypeId element, bool is_mutable);
TypeId type_pointer(Db *db, TypeId pointee);
TypeId type_integer(Scalar scalar);

// Which of a function's parameters are `->`, in one word.
uint64_t type_consumption(Db *db, const bool *consumes, size_t count);
bool type_consumes(Db *db, const Type *function, size_t parameter);

// The length of an array that is not generic.
uint64_t type_array_length(Db *db, TypeId array);

// Replaces parameter k by `arguments[k]`, and evaluates the extents that this makes concrete.
TypeId type_substitute(Db *db, TypeId type, TypeList arguments);
// The same, but it evaluates nothing, for questions that no extent can affect.
TypeId type_substitute_lazily(Db *db, TypeId type, TypeList arguments);

// Whether `actual` has the form of `pattern`, binding parameter k of the pattern in `bindings[k]` if that is still
// none. It overlooks the capabilities of function types and extents that are not known yet.
bool type_match(Db *db, TypeId pattern, TypeId actual, TypeId *bindings);

// As Sec source spells it, in scratch memory. Declared types are qualified by their module only in the second form.
const char *type_show(Db *db, TypeId type);
const char *type_show_qualified(Db *db, TypeId type);
const char *primitive_spelling(TypeKind kind);

// A declaration of the core library, which must exist.
ItemId core_item(Db *db, const char *name);

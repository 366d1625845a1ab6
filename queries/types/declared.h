// The insides of types: fields, variants, enum members, bases, contracts, and the traits that follow from them.
// Each part has a query of its own, so that an extent in one field is no dependency of another.
#pragma once

#include "core/model/integer.h"
#include "queries/types/instance.h"

HASHED_BEGIN
typedef struct {
    ItemId item;
    uint32_t variant; // 0 for the type's own parts; k + 1 for the fields of its variant k
    uint32_t index;   // which part; 0 where all are meant
} PartKey;

// A field, a variant or an enum member.
typedef struct {
    Symbol name;
    ItemId binding; // for a field that an impl declares with `let`
    uint32_t node;  // NodeRef of its FIELD, VARIANT or ENUM_MEMBER
    // For an enum member: the member whose initializer it evaluates, plus 1; 0 if that is just `iota`.
    uint32_t initializer;
} Part;

typedef struct {
    Symbol name;
    uint64_t index;
} PartName;
HASHED_END

typedef struct {
    uint32_t flags;
    int32_t default_part; // the one marked `default`, or -1
    ItemId destructor;    // its `free`
    Span(Part) parts;
    Span(PartName) by_name;
} Shape;

enum {
    SHAPE_VALID = 1 << 0,
    SHAPE_ERROR = 1 << 1, // marked `error`
    SHAPE_NO_COPY = 1 << 2,
    SHAPE_FOREIGN = 1 << 3, // `extern "C"`; a foreign union is a TYPE_STRUCT whose fields overlap
    SHAPE_OVERLAPPING = 1 << 4,
    SHAPE_OPAQUE = 1 << 5,
};

DECLARE_QUERY(type_shape, PartKey, Shape);
void shape_fingerprint(Fingerprint *sum, const Shape *shape);
// Of a declared type or a TYPE_PAYLOAD; an empty shape for any other.
const Shape *shape_of(Db *db, TypeId type);
// The index of the first part with this name, or -1.
int shape_find(const Shape *shape, Symbol name);

// A field's type, or a variant's payload: `void` if it has none, a TYPE_PAYLOAD if it has fields. Extents are deferred.
DECLARE_QUERY(declared_part_type, PartKey, TypeId);
// The parts of a struct, union, payload or pack, with its arguments put in and extents evaluated.
size_t type_part_count(Db *db, TypeId type);
TypeId type_part(Db *db, TypeId type, size_t index);
TypeId type_part_lazily(Db *db, TypeId type, size_t index);

HASHED_BEGIN
// How a named type, an enum or a register is stored.
typedef struct {
    TypeId type;   // extents are deferred
    uint64_t bits; // N for `bit[N]` and `register[N]`, else 0
} Base;
HASHED_END

DECLARE_QUERY(declared_base, ItemId, Base);
// One step: the base of a named type, the backing of an enum, the storage of a register.
TypeId type_base(Db *db, TypeId type);
// Through all named types, whose operators and literals are those of the result.
TypeId type_underlying(Db *db, TypeId type);
// Through named types, enums and registers: the type whose layout it has.
TypeId type_representation(Db *db, TypeId type);
// SCALAR_NONE for `void` and for whatever lives in memory.
Scalar type_scalar(Db *db, TypeId type);

typedef enum {
    NUMBER_NONE,
    NUMBER_SIGNED,
    NUMBER_UNSIGNED,
    NUMBER_INTEGER, // a library parameter of either sign
    NUMBER_FLOAT,
    NUMBER_DECIMAL,
    NUMBER_ANY, // a library parameter of any of these
} NumberClass;

// Which arithmetic a type has. `char`, `rune` and enums have none.
NumberClass type_number_class(Db *db, TypeId type);

// A `c::long_double` that no `float64` holds. It is a struct of the library, and has no NumberClass.
bool type_is_long_double(Db *db, TypeId type);

static inline bool type_has_arithmetic(Db *db, TypeId type) {
    return type_number_class(db, type) || type_is_long_double(db, type);
}

static inline bool number_is_integer(NumberClass class) {
    return class == NUMBER_SIGNED || class == NUMBER_UNSIGNED || class == NUMBER_INTEGER;
}

// The element of an array, slice, variadic, `T[]` or list; none for any other type.
TypeId type_sequence_element(Db *db, TypeId type);
bool type_is_map(Db *db, TypeId type);
bool type_is_set(Db *db, TypeId type);
// `error`, a type marked so, or a parameter constrained to be one.
bool type_is_error(Db *db, TypeId type);

// The required expression that gives an enum member its value, which has the enum's backing type.
DECLARE_QUERY(declared_enum_value, PartKey, InstanceId);
InstanceId enum_value(Db *db, TypeId type, size_t member);
// Whether that expression can reach no declaration, so that asking for its value cannot close a cycle.
bool enum_value_is_simple(Db *db, TypeId type, size_t member);

// The order is that of the library's ContractKind.
typedef enum {
    CONTRACT_RANGE,
    CONTRACT_IN,
    CONTRACT_ODD,
    CONTRACT_EVEN,
    CONTRACT_MULTIPLE_OF,
    CONTRACT_FINITE,
    CONTRACT_REGEX,
    CONTRACT_MIN_LEN,
    CONTRACT_MAX_LEN,
    CONTRACT_EXACT_LEN,
    CONTRACT_NOT_EMPTY,
    CONTRACT_UNIQUE,
    CONTRACT_MIN_BYTE_LEN,
    CONTRACT_MAX_BYTE_LEN,
    CONTRACT_EXACT_BYTE_LEN,
    CONTRACT_SCALE,
} ContractKind;

HASHED_BEGIN
// Arguments are required expressions: of the underlying type, an array of it for `in`, and of any integer type where
// contract_takes_integer.
typedef struct {
    uint16_t kind;       // ContractKind
    uint16_t exclusive;  // `..<`
    uint32_t node;       // NodeRef
    InstanceId argument; // or a range's lower bound; none if absent
    InstanceId upper;
} Contract;
HASHED_END

// A named type's own clauses, without those that it inherits.
typedef struct {
    bool is_valid;
    InstanceId default_value; // of the underlying type; none without a `default` clause
    Span(Contract) contracts;
} Contracts;

DECLARE_QUERY(declared_contracts, ItemId, Contracts);
void contracts_fingerprint(Fingerprint *sum, const Contracts *contracts);
// Whether it or a type that it is named over has any. This evaluates and checks nothing.
bool type_has_contracts(Db *db, TypeId type);
bool type_has_contract(Db *db, TypeId type, const char *word);
InstanceId type_contract_test(Db *db, TypeId type);
const char *contract_word(ContractKind kind);
// `multipleOf`, `scale` and the lengths.
bool contract_takes_integer(ContractKind kind);
// NULL if the value suits such a contract, else what it would have to be.
const char *contract_argument_fault(Db *db, ContractKind kind, Integer value);

// A generic parameter has what its constraints give it, and TRAIT_PERHAPS_COPYABLE, TRAIT_DESTROYS and TRAIT_RELEASES.
enum {
    TRAIT_VALID = 1 << 0,
    TRAIT_COPYABLE = 1 << 1,         // function values are, though a closure that one holds may not be
    TRAIT_PERHAPS_COPYABLE = 1 << 2, // it is, or it depends on the instance
    TRAIT_COPY_IS_BYTES = 1 << 3,    // a copy shares no string and duplicates no closure
    TRAIT_DESTROYS = 1 << 4,         // non-trivially destructible, as the language defines it
    TRAIT_RELEASES = 1 << 5,         // its end runs code: TRAIT_DESTROYS, or it holds a string or a function value
    TRAIT_COMPARABLE = 1 << 6,
    TRAIT_ORDERED = 1 << 7,
    TRAIT_HASHABLE = 1 << 8,
    TRAIT_DEFAULTABLE = 1 << 9,
    TRAIT_DEFAULT_IS_ZEROES = 1 << 10,
    TRAIT_CHANGES_WHEN_SHARED = 1 << 11, // it holds a Mutex or an Atomic
    TRAIT_END_IS_OBSERVABLE = 1 << 12, // TRAIT_DESTROYS, or it holds a function value or an `any`, which may hide that
};

typedef uint64_t Traits;

// No extent is evaluated for this. A type that contains itself closes a cycle here, which its layout reports.
DECLARE_QUERY(type_traits, TypeId, Traits);

static inline bool type_has(Db *db, TypeId type, Traits trait) {
    return *type_traits(db, type) & trait;
}

// The TYPE_CONSTANT that a concrete extent evaluates to. It reports a value that cannot be one.
DECLARE_QUERY(extent_length, InstanceId, TypeId);

// Visits every query of types/ that checks a part of this item, its body included.
typedef void QueryVisitor(Db *db, QueryRef query);
void types_visit_item(Db *db, ItemId item, QueryVisitor *visit);

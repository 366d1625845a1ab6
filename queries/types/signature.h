// What a declaration promises to its users: generic parameters, constraints, signatures and conformance.
// Types in these results mention the item's own parameters; type_substitute gives those of an instance.
#pragma once

#include "queries/resolve/names.h"
#include "queries/types/instance.h"

HASHED_BEGIN
typedef struct {
    Symbol name;
    TypeId type;   // TYPE_PARAMETER
    uint32_t node; // NodeRef, in the item that declares it
    uint32_t is_pack;
} GenericParameter;
HASHED_END

// Those of the enclosing type or library impl come first. An interface's members also get `Self`, after the
// interface's.
typedef struct {
    size_t inherited;
    Span(GenericParameter) parameters;
} Generics;

DECLARE_QUERY(item_generics, ItemId, Generics);
void generics_fingerprint(Fingerprint *sum, const Generics *generics);
// The parameters themselves as arguments, in scratch memory.
TypeList generics_identity(Db *db, ItemId item);

// Constraints that the compiler knows. `error` is for everyone. The others are spelled `_Integer` and so on, only in
// the library, where they also grant the operators and literals that they imply.
enum {
    BOUND_ERROR = 1 << 0,
    BOUND_INTEGER = 1 << 1, // of any width, `byte` too, and named types over them without contracts
    BOUND_SIGNED = 1 << 2,
    BOUND_UNSIGNED = 1 << 3,
    BOUND_FLOAT = 1 << 4,
    BOUND_DECIMAL = 1 << 5,
    BOUND_NUMBER = 1 << 6,
    BOUND_COMPARABLE = 1 << 7,
    BOUND_ORDERED = 1 << 8,
    BOUND_HASHABLE = 1 << 9,
    BOUND_COPYABLE = 1 << 10, // a user's generic parameter passes this and the next two; its instances must too
    BOUND_DEFAULTABLE = 1 << 11,
    BOUND_TRIVIAL = 1 << 12, // trivially destructible
    BOUND_EXTENT = 1 << 13,  // the parameter is a number: `type _BoundedList[T, N: _Extent]`
};

typedef struct {
    uint64_t bounds;
    TypeList interfaces;
} Constraints;

DECLARE_QUERY(parameter_constraints, TypeId, Constraints);
void constraints_fingerprint(Fingerprint *sum, const Constraints *constraints);
// NULL if `arguments[index]` satisfies the constraints of that parameter of `item`, else why not, in scratch memory.
const char *constraint_violation(Db *db, ItemId item, TypeList arguments, size_t index);

HASHED_BEGIN
typedef struct {
    TypeId type;
    Site site;
} TypeUse;
HASHED_END

// Reports arguments of a declared type that break its constraints. A header adopts the query and goes on, since the
// answer may need the very header that is being resolved.
bool report_unmet_constraints(Db *db, TypeUse use);
DECLARE_QUERY(has_unmet_constraints, TypeUse, bool);

enum {
    SIGNATURE_VALID = 1 << 0,
    SIGNATURE_UNSAFE = 1 << 1,
    SIGNATURE_INTRINSIC = 1 << 2, // `@intrinsic`: ir/ expands it by name, and its body is ignored
    SIGNATURE_FOREIGN = 1 << 3,   // `extern`, without a body
    SIGNATURE_C_VARARGS = 1 << 4,
    SIGNATURE_PACK = 1 << 5,        // the last parameter is an expansion
    SIGNATURE_REQUIREMENT = 1 << 6, // a member of an interface
    SIGNATURE_MUTATING = 1 << 7,    // a requirement that is `mut fn` or a setter
    // `self` is passed by value, as it is in library impls of scalars, slices and raw pointers, and in a Result's `Ok`
    // and `Err`. Otherwise it is passed as a `ref mut`, whatever the body turns out to need.
    SIGNATURE_SELF_BY_VALUE = 1 << 8,
    SIGNATURE_CONSUMING = 1 << 9, // `@consuming`, in the library: the receiver is moved, with no marker
};

HASHED_BEGIN
typedef struct {
    Symbol name;
    TypeId type;
    uint32_t node;     // NodeRef
    uint32_t consumes; // `->`
} Parameter;
HASHED_END

// Everything callable is a function. A getter has no parameters, and a setter has one and gives `void` or
// `Result[void, E]`. An `init` has no receiver and gives `T` or `Result[T, E]`. `free` has a receiver and nothing else.
// An instance binding's initializer has neither, and gives the binding's type.
typedef struct {
    uint64_t flags;
    TypeId receiver; // the type of `self`; none for a static function. It is passed before the parameters
    TypeId result;
    Span(Parameter) parameters;
} Signature;

DECLARE_QUERY(item_signature, ItemId, Signature);
void signature_fingerprint(Fingerprint *sum, const Signature *signature);
bool item_is_function(Db *db, ItemId item);
// Whether it has a body that is checked once: not an intrinsic, and not a function with a pack.
bool item_has_template(Db *db, ItemId item);

// A module-level `let` or a `static let` of an impl, as opposed to one per instance.
bool binding_is_static(Db *db, ItemId item);
// Of a binding or a property: as written, or else as its initializer gives it.
DECLARE_QUERY(binding_type, ItemId, TypeId);

// The type item that an impl is for. None for an impl of built-in types, or if there is no such type.
ItemId impl_owner(Db *db, ItemId impl);
// A library impl that applies to every type that matches its target, and has generic parameters of its own.
bool impl_is_pattern(Db *db, ItemId impl);
bool impl_is_for_unit(Db *db, ItemId impl);
DECLARE_QUERY(impl_target, ItemId, TypeId);
// The impl blocks of a type item.
ItemList type_impls(Db *db, ItemId type);

// What an impl says it implements, or an interface inherits, in order; the error type for an entry that is no
// interface.
DECLARE_QUERY(declared_interfaces, ItemId, TypeList);
// Every interface that a type conforms to, inherited ones too. Those of an interface start with itself.
DECLARE_QUERY(type_interfaces, TypeId, TypeList);
bool type_conforms(Db *db, TypeId type, TypeId interface);

// A member that a lookup found, with the arguments of the generic parameters that it inherits.
typedef struct {
    ItemId item;
    TypeList arguments;
} Member;

typedef Array(Member) Members;

// The members of `type` with this name, from the first of these that has any: its own impls, the library's impls for
// its kind, and its constraints or (for an interface) its requirements. In scratch memory. The members that every type
// has, such as the fallback `ToString`, are left out unless `universal`.
Members members_find(Db *db, TypeId type, Symbol name, bool universal);

HASHED_BEGIN
typedef struct {
    TypeId type;
    Symbol name;
    uint64_t universal;
} MemberKey;
HASHED_END

// The query behind members_find. Each instance has only the arguments that the member inherits.
typedef Span(InstanceId) MemberList;
DECLARE_QUERY(type_members, MemberKey, MemberList);

// The part of that which comes from interfaces, for a parameter or an interface.
Members requirements_find(Db *db, TypeId type, Symbol name);
// Where a module's index files the type's own members of this name.
NameKey members_key(Db *db, TypeId id, Symbol name);
// The one library method or getter of this name, for code that the compiler writes. `own` are its own type arguments.
InstanceId member_instance(Db *db, TypeId type, const char *name, TypeList own);
// The accessor of a property: ITEM_GETTER or ITEM_SETTER. None if it lacks one.
ItemId property_accessor(Db *db, ItemId property, NodeKind kind);
// The function that meets a requirement, given as an instance whose `Self` is a conforming type. None if none does.
InstanceId requirement_implementation(Db *db, InstanceId requirement);

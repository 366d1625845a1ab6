// Instances: a function or a value, with its type arguments. Evaluation and code share this one identity.
#pragma once

#include "queries/types/type.h"

typedef enum {
    // Any function with a signature (see signature.h), a static, or the initializer of an instance binding. For a
    // function that is given `@address` bindings, `expression` interns what instance_devices gives.
    INSTANCE_ITEM,
    // A required expression or a local static of `item`. Its typed tree is interned under `expression` (see body.h),
    // so its value does not wait for the rest of the body, and survives edits that leave it alone.
    INSTANCE_REQUIRED,
    // Of a named type: `fn(value: Base) Result[Base, ConversionError]`, which tests its contracts and those it
    // inherits.
    INSTANCE_CONTRACTS,
    // Only a key of checked_body: a method, presuming that the methods which its lambdas call change no capture. What
    // it does to its own receiver is read from this, since the true answer for a lambda may depend on that.
    INSTANCE_PRESUMED,
    // From here on, what the compiler writes for the types in `arguments`; ir/ defines them. `item` may be none.
    INSTANCE_FIRST_GENERATED,
} InstanceKind;

HASHED_BEGIN
typedef struct {
    ItemId item;
    uint64_t expression;
    uint32_t kind;   // InstanceKind
    uint32_t lambda; // not 0: that lambda, counted from 1, of the body that the other fields name
    uint64_t count;
    TypeId arguments[]; // for all the item's generic parameters; that of a pack is one TYPE_PACK
} Instance;
HASHED_END

// None if an argument is the error type.
InstanceId instance_make(Db *db, Instance head, TypeList arguments);
InstanceId instance_of_item(Db *db, ItemId item, TypeList arguments);
// A function of the core library.
InstanceId instance_of_core(Db *db, const char *name, TypeList arguments);
const Instance *instance_of(Db *db, InstanceId instance) __attribute__((returns_nonnull));

static inline TypeList instance_arguments(Db *db, InstanceId instance) {
    return (TypeList){instance_of(db, instance)->arguments, instance_of(db, instance)->count};
}

// The `@address` binding that is its `self`, then the one that each parameter refers to, up to the last that does.
ItemList instance_devices(Db *db, InstanceId instance);
bool instance_is_generic(Db *db, InstanceId instance);
// How deeply its arguments nest. Past TYPE_NESTING_LIMIT it must not be instantiated.
uint32_t instance_depth(Db *db, InstanceId instance);
InstanceId instance_substitute(Db *db, InstanceId instance, TypeList arguments);

// The key under which its body is checked, once: the instance without its lambda and arguments. A function with a pack
// is checked for each instance, and keeps them.
InstanceId instance_definition(Db *db, InstanceId instance);

// `main.Stack[int].Push`, `main.Show(int,bool)`, `main.Run.lambda1`; in scratch memory. Not for generated instances.
const char *instance_show(Db *db, InstanceId instance);
// The same without the module, for messages.
const char *instance_show_briefly(Db *db, InstanceId instance);

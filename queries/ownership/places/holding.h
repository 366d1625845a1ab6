// What values of a type can hold that the borrow checker follows.
#pragma once

#include "queries/types/type.h"

enum {
    HOLDS_SHARED = 1 << 0, // a shared reference, slice or StringView
    HOLDS_EXCLUSIVE = 1 << 1,
    HOLDS_ARENA = 1 << 2,
    HOLDS_FUNCTION = 1 << 3,  // whose closure may hold anything
    HOLDS_PARAMETER = 1 << 4, // whose argument may hold anything
    HOLDS_FREE = 1 << 5,      // a user's `free`, which can read the rest
    HOLDS_REUSABLE = 1 << 6,  // a function that its call does not consume
    HOLDS_ERROR = 1 << 7,     // an `error`, in a program whose error types can hold something
    HOLDS_REFERENCE = HOLDS_SHARED | HOLDS_EXCLUSIVE,
};

typedef uint64_t Holding;

DECLARE_QUERY(declared_holding, TypeId, Holding);
// Zero for a type whose values can carry no borrow.
Holding type_holding(Db *db, TypeId type);
// The same, as if an `error` held nothing.
Holding type_holding_outside_errors(Db *db, TypeId type);
// What a reference or a slice points at; none for any other type.
TypeId type_referent(Db *db, TypeId type);

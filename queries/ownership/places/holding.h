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
    HOLDS_REFERENCE = HOLDS_SHARED | HOLDS_EXCLUSIVE,
};

typedef uint64_t Holding;

DECLARE_QUERY(declared_holding, TypeId, Holding);
// Zero for a type whose values can carry no borrow.
Holding type_holding(Db *db, TypeId type);
// One type for each declaration of which a value of this type can own a value; in scratch memory.
TypeList type_owned_declarations(Db *db, TypeId type);
// What a reference or a slice points at; none for any other type.
TypeId type_referent(Db *db, TypeId type);

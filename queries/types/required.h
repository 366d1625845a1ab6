// Expressions in an item's header that must be known at compile time.
#pragma once

#include "queries/types/body.h"

// Checks one, adopts it, and gives the instance to substitute and evaluate; none if it is ill-typed. With no `expected`
// type it has whatever type it has alone.
InstanceId header_required(Db *db, ItemId item, const Node *expression, TypeId expected, Requirement requirement);
// Resolves a type written in the header. Its extents are deferred.
TypeId header_type(Db *db, ItemId item, const Node *type);

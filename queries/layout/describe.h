// Puts a type's target layout into words.
#pragma once

#include "queries/layout/description.h"
#include "queries/types/type.h"

// For a concrete type, under the current plan. It reports nothing.
LayoutDescription layout_describe(Db *db, TypeId type, Arena *arena);

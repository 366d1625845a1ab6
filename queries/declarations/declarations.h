// Whether declarations are well formed, and the defaults and scales that contracts give named types.
#pragma once

#include "queries/resolve/names.h"
#include "queries/types/body.h"

// Adopts the rules about one item. They read its header, and bodies only through summaries and values.
void declarations_adopt_item(Db *db, ItemId item);

// The rules that compare a module's declarations with one another.
DECLARE_QUERY(module_declarations, ModuleId, bool);

// The number that a handler's `@interrupt` gives, or -1 if it has none.
int handler_vector(Db *db, ItemId handler);

// A required expression of the underlying type that gives a named type's default. None if it has no default.
InstanceId named_default(Db *db, TypeId type);
// Whether the type has a default that contracts allow. Unlike TRAIT_DEFAULTABLE, this may evaluate them.
bool type_has_default(Db *db, TypeId type);
// Adopts, for each EXPR_DEFAULT of a body or of its instance with `arguments`, the check that there is such a value.
void declarations_adopt_defaults(Db *db, const Body *body, TypeList arguments);
// Adopts the rules about the contracts of a named type, or of one instance of it.
void declarations_adopt_contracts(Db *db, TypeId type);
// Reports the members of a `bit[N]` enum that do not fit: with `arguments`, those that depend on them, else the others.
void declarations_check_enum_widths(Db *db, ItemId item, TypeList arguments);

typedef enum { SCALE_FAILED, SCALE_VARIABLE, SCALE_WRITTEN, SCALE_INHERITED, SCALE_INFERRED } ScaleKind;

HASHED_BEGIN
typedef struct {
    int32_t kind; // ScaleKind
    int32_t digits;
} Scale;
HASHED_END

// The scale at which every value of a named decimal type is stored.
DECLARE_QUERY(named_scale, TypeId, Scale);
// Whether it has such a scale. This evaluates nothing, so it can be asked of a generic type too.
bool named_fixes_scale(Db *db, TypeId type);

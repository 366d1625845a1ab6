// What a template cannot know, as it follows from a value that depends on a generic parameter: the length of an array,
// or the type of a `bit[N]`. The template leaves such a question open, and each instance settles it.
#pragma once

#include "queries/types/body.h"

HASHED_BEGIN
typedef struct {
    InstanceId width;
    uint64_t limit; // the width of the value that is truncated, or the widest of all
} WidthKey;
HASHED_END

// The N of a `bit[N]` in one instance. It reports one that is out of range, and gives 0.
DECLARE_QUERY(truncation_width, WidthKey, uint64_t);
// The type of such a `bit[N]` in the template.
TypeId type_of_width(Db *db, InstanceId width, unsigned limit);
// The N of an enum backed by `bit[N]` or of a register, else 0. Where only an instance can tell, the most that it may
// be.
unsigned type_bit_width(Db *db, TypeId type);
// The question that a TYPE_DEFERRED of a `bit[N]` asks, once `arguments` are put in. Its width is none if they failed.
WidthKey width_key(Db *db, TypeId deferred, TypeList arguments);

// Whether two types are equal, except perhaps where both are deferred.
bool types_may_agree(Db *db, TypeId left, TypeId right);

// NULL if a node marked EXPR_OPEN is right with these arguments, or if one of its types has failed. Otherwise what is
// wrong with it, in scratch memory.
const char *expr_instance_fault(Db *db, const Expr *expr, TypeList arguments);

// The number of values from `lower` to `upper`, as an extent. It reports bounds that make no segment, and gives none.
TypeId segment_extent(Db *db, Site site, TypeId element, Integer lower, Integer upper, bool is_exclusive);
// The same for a REQUIRED_SEGMENT whose root is an EXPR_ARRAY of copies of its two bounds.
TypeId segment_extent_of_bounds(Db *db, InstanceId bounds);

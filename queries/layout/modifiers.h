// Explicit layout: `pack` and `minAlign` on a struct, `minAlign` and `byteOffset` on a field.
#pragma once

#include "queries/layout/layout.h"

typedef enum { MODIFIER_PACK, MODIFIER_MIN_ALIGN, MODIFIER_BYTE_OFFSET, MODIFIER_COUNT } ModifierKind;

HASHED_BEGIN
// The required expression of each, or none.
typedef struct {
    InstanceId arguments[MODIFIER_COUNT];
} Modifiers;
HASHED_END

typedef struct {
    bool is_valid;
    Span(Modifiers) written; // the struct's, then each field's; empty if there are none at all
} LayoutModifiers;

DECLARE_QUERY(layout_modifiers, ItemId, LayoutModifiers);
void layout_modifiers_fingerprint(Fingerprint *sum, const LayoutModifiers *modifiers);

// Modifiers as one instance evaluates them. Absent ones have no effect.
typedef struct {
    uint64_t pack;
    uint64_t min_align;
    uint64_t byte_offset;
    Site byte_offset_site; // its item is none if the field has no `byteOffset`
} Placement;

// These are false if an argument failed or is unsuitable, which they report.
bool placement_of_struct(Db *db, TypeId type, Placement *placement);
bool placement_of_field(Db *db, TypeId type, size_t field, Placement *placement);

// The largest `minAlign` in the type, by value, which no `pack` around it can lower. It must have a layout.
DECLARE_QUERY(alignment_floor, TypeId, uint64_t);

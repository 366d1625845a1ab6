// Units. A quantity is the core named type `_Quantity[Carrier, unit]`, so nothing after the checker knows of them.
#pragma once

#include "queries/types/type.h"
#include "queries/types/units/ratio.h"

// An interned product of powers of declared units. The zero UnitId is no unit, which is also `<1>`.
DECLARE_ID(UnitId);

HASHED_BEGIN
typedef struct {
    uint64_t base; // an ItemId in a unit; in a dimension, an axis
    int64_t exponent;
} Power;
HASHED_END

typedef Span(Power) Powers;

// The order of these three is that of the library's enums.
typedef enum {
    CATEGORY_PHYSICAL,
    CATEGORY_CURRENCY,
    CATEGORY_INFORMATION,
    CATEGORY_RATIO,
    CATEGORY_OTHER
} UnitCategory;
typedef enum { TRANSFORM_LINEAR, TRANSFORM_AFFINE, TRANSFORM_LOGARITHMIC } UnitTransform;
typedef enum { STATUS_ACTIVE, STATUS_DEPRECATED, STATUS_OBSOLETE } UnitStatus;

HASHED_BEGIN
// A member of any enum.
typedef struct {
    TypeId type; // none if the key is omitted
    uint64_t index;
} UnitTag;

// canonical = value * scale + offset. For a product of units only the first six are set.
typedef struct {
    UnitId dimension; // of axes
    Ratio scale;
    Ratio offset;
    uint32_t is_valid;
    uint32_t transform; // UnitTransform
    uint32_t has_currency;
    uint32_t category;      // UnitCategory
    uint32_t status;        // UnitStatus
    uint32_t has_dimension; // stated, or implied by the category
    TypeId carrier;         // the default
    UnitTag kind;           // none if it is unknown
    UnitTag origin;         // none unless the unit is a point
    UnitTag system;
    Ratio log_base;
    Ratio log_factor;
    Ratio reference;
    UnitId reference_unit;
} UnitFacts;
HASHED_END

DECLARE_QUERY(declared_unit, ItemId, UnitFacts);
// Of any unit, in scratch memory.
const UnitFacts *unit_facts(Db *db, UnitId unit);
// The metadata entry of a declared unit, or none.
ItemId unit_key(Db *db, ItemId unit, const char *key);
// The unit that an `impl <U>` is for, or none.
ItemId unit_of_impl(Db *db, ItemId impl);
// What its impl declares under a name.
ItemList unit_members(Db *db, ItemId unit, Symbol name);

UnitId unit_of_base(Db *db, uint64_t base);
// left * right^exponent
UnitId unit_product(Db *db, UnitId left, UnitId right, int64_t exponent);
Powers unit_powers(Db *db, UnitId unit);
// The one declared unit that it is; none for a product or a difference.
ItemId unit_declaration(Db *db, UnitId unit);
// The anonymous unit of the distance between two points.
UnitId unit_difference(Db *db, UnitId point);
const char *unit_show(Db *db, UnitId unit);

// The carrier itself if there is no unit.
TypeId type_quantity(Db *db, TypeId carrier, UnitId unit);
// Through named types; none for a plain number.
UnitId type_unit(Db *db, TypeId type);

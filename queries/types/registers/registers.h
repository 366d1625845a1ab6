// Register types: where each field's bits lie and how it may be accessed; and the bindings that `@address` places.
#pragma once

#include "queries/types/body.h"

// Bit masks of a whole register, nested registers included, by how the bits behave.
typedef enum {
    MASK_READ_ONLY,
    MASK_WRITE_ONLY,
    MASK_READ_EFFECT, // `read-clear`, `read-set`
    MASK_WRITE_ONE,   // a 1 acts, so a write to another field gives these 0
    MASK_WRITE_ZERO,  // a 0 acts, so it gives these 1
    MASK_SHADOW,
    MASK_COUNT,
} RegisterMask;

HASHED_BEGIN
typedef struct {
    TypeId type; // as it is read
    uint32_t offset;
    uint32_t width;
} RegisterField;

// Its fields are the parts of its shape, one for one. It has none after an error.
typedef struct {
    Integer masks[MASK_COUNT];
    uint32_t big_endian; // the order of its bytes in a device, if one is stated
    uint32_t little_endian;
    Span(RegisterField) fields;
} RegisterLayout;
HASHED_END

DECLARE_QUERY(register_layout, ItemId, RegisterLayout);
void register_layout_fingerprint(Fingerprint *sum, const RegisterLayout *layout);
Integer register_field_mask(RegisterField field);

HASHED_BEGIN
typedef struct {
    TypeId type; // a register; none after an error
    uint64_t address;
    InstanceId shadow; // the mutable static that holds the software copy, if the type has shadow fields
} Device;
HASHED_END

// For a binding with `@address`. It reports what is wrong with the binding alone.
DECLARE_QUERY(binding_device, ItemId, Device);
// Reports a binding that overlaps an earlier one of its module and does not say `alias`.
DECLARE_QUERY(device_is_exclusive, ItemId, bool);

// Where the parts of a value lie in memory. Each type has two layouts under a plan: the target's, and the evaluator's,
// which has the target's widths but its own pointers, natural alignment and the host's byte order.
#pragma once

#include "core/base/array.h"
#include "core/model/ids.h"
#include "core/model/scalar.h"

// The size and alignment of an abstract pointer in the evaluator's layout.
enum { EVALUATOR_POINTER_SIZE = 16, EVALUATOR_POINTER_ALIGNMENT = 8 };

typedef enum {
    LAYOUT_FAILED, // the cause has been reported elsewhere
    LAYOUT_SCALAR,
    LAYOUT_RECORD,
    LAYOUT_ARRAY,
    LAYOUT_UNION, // field 0 is the tag, and field 1 + k the payload of variant k
} LayoutKind;

HASHED_BEGIN
typedef struct {
    TypeId type;
    uint64_t offset;
} FieldLayout;

// A C bitfield takes `width` bits after the `first` of the byte at its offset, counted in the target's bit order.
typedef struct {
    uint8_t first;
    uint8_t width;
} BitPlacement;

typedef struct {
    uint8_t kind;   // LayoutKind
    uint8_t scalar; // Scalar, for LAYOUT_SCALAR
    uint8_t has_pointers;
    // In the evaluator's layout: field 0 points to a function that stands for the type that field 1 really holds.
    uint8_t is_described;
    uint32_t alignment;
    uint64_t size;             // a multiple of the alignment, so also the stride
    TypeId element;            // for LAYOUT_ARRAY
    uint64_t length;           // for LAYOUT_ARRAY
    uint64_t member_alignment; // of a record, before its own `minAlign`
    // In the evaluator's layout a C union's fields lie side by side, and one more holds the index of the last written.
    Span(FieldLayout) fields;
    Span(BitPlacement) bits; // in the target's layout, if any field is a bitfield: one for each field
} Layout;
HASHED_END

// The part of a bitfield that lies in one byte.
typedef struct {
    unsigned mask; // within the byte
    unsigned byte_shift;
    unsigned value_shift;
} BitRun;

static inline unsigned bit_placement_bytes(BitPlacement bits) {
    return (bits.first + bits.width + 7U) / 8;
}

static inline BitRun bit_placement_run(BitPlacement bits, unsigned byte, bool big_endian) {
    unsigned end = bits.first + bits.width;
    unsigned from = byte ? 8 * byte : bits.first;
    unsigned to = end < 8 * byte + 8 ? end : 8 * byte + 8;
    unsigned shift = big_endian ? 8 * byte + 8 - to : from - 8 * byte;
    return (BitRun){((1U << (to - from)) - 1) << shift, shift, big_endian ? end - to : from - bits.first};
}

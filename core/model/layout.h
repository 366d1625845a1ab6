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

typedef struct {
    uint8_t kind;   // LayoutKind
    uint8_t scalar; // Scalar, for LAYOUT_SCALAR
    uint8_t has_pointers;
    // In the evaluator's layout: field 0 points to a function that stands for the type that field 1 really holds.
    uint8_t is_described;
    uint32_t alignment;
    uint64_t size;   // a multiple of the alignment, so also the stride
    TypeId element;  // for LAYOUT_ARRAY
    uint64_t length; // for LAYOUT_ARRAY
    Span(FieldLayout) fields;
} Layout;
HASHED_END

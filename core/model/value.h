// A finished compile-time value: frozen objects in the evaluator's layout, and the pointers between them.
#pragma once

#include "core/base/array.h"
#include "core/model/ids.h"

typedef enum {
    OBJECT_RESULT,    // the value itself, which is always object 0
    OBJECT_LITERAL,   // bytes of the program's text
    OBJECT_ALLOCATED, // storage from IR_ALLOCATE that the value still points to
} ObjectKind;

typedef enum {
    LINK_OBJECT,   // `target` is an index into the value's objects
    LINK_STATIC,   // `target` is the InstanceId of a static; `addend` is in the evaluator's layout of it
    LINK_FUNCTION, // `target` is the InstanceId of a function
    LINK_ADDRESS,  // `addend` is a target address made from an integer
    LINK_DANGLING, // to a local or an allocation that has ended
} LinkKind;

HASHED_BEGIN
typedef struct {
    uint64_t kind;  // ObjectKind
    TypeId element; // the object is a run of these; none for a literal
    uint64_t start; // in the value's bytes, a multiple of 16
    uint64_t size;
} ValueObject;

// A non-null pointer. Its place in the bytes holds zeroes, as does that of a null one.
typedef struct {
    uint64_t at;   // in the value's bytes; links are sorted by it
    uint64_t kind; // LinkKind
    uint64_t target;
    uint64_t addend; // bytes from the start of the target
} ValueLink;
HASHED_END

// Equal values are equal byte for byte: padding and inactive union payloads are zero, and objects are numbered in
// the order that a walk from object 0 meets them. A zeroed Value is a failed one.
typedef struct {
    TypeId type;
    Span(uint8_t) bytes;
    Span(ValueObject) objects;
    Span(ValueLink) links;
} Value;

// Reads the parts of a frozen value. Nothing here owns memory; texts are in scratch memory or in the value.
#pragma once

#include "queries/values/values.h"

// A typed place in a value's bytes.
typedef struct {
    const Value *value;
    uint64_t at;
    TypeId type;
} ValuePart;

static inline ValuePart value_whole(const Value *value) {
    return (ValuePart){value, 0, value->type};
}

static inline const uint8_t *part_bytes(ValuePart part) {
    return part.value->bytes.items + part.at;
}

// A field of its layout. Those of a union are the tag, then the payloads; field 1 of an `error` is what it holds.
ValuePart part_field(Db *db, ValuePart part, size_t field);
ValuePart part_named(Db *db, ValuePart part, const char *name);
ValuePart part_element(Db *db, ValuePart first, TypeId element, uint64_t index);
Integer part_integer(Db *db, ValuePart part);
// Of an unsigned integer of up to 64 bits.
uint64_t part_unsigned(Db *db, ValuePart part);
// The index of the first link at or after `at`.
size_t value_link_index(const Value *value, uint64_t at);
// NULL for a null pointer.
const ValueLink *part_link(ValuePart pointer);
// Where a pointer leads, if `count` values of `type` lie there. Otherwise the result has no value.
ValuePart part_follow(Db *db, ValuePart pointer, TypeId type, uint64_t count);
// The text of a string or a StringView. False if it points to no such bytes.
bool part_text(Db *db, ValuePart string, Text *text);

// Whether the type is `T[]`, or a list, map or set, bounded or not.
bool type_is_collection(Db *db, TypeId type);
uint64_t part_collection_length(Db *db, ValuePart collection);

typedef Array(ValuePart) ValueParts;

// Each `_Entry` of a map or set, in insertion order. This follows the fields that the core library gives them.
ValueParts part_entries(Db *db, ValuePart collection);

// A scalar held as a register holds it, for a call path. NULL if showing it would take an evaluation.
const char *value_show_word(Db *db, TypeId type, uint64_t bits);

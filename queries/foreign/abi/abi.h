// The C calling conventions: how each argument and result travels on the plan's platform.
#pragma once

#include "core/model/foreign.h"
#include "queries/types/type.h"

enum { ABI_SUMMARY_BYTES = 16 };

// In the order in which they win when they share an eightbyte.
typedef enum { BYTE_PADDING, BYTE_FLOAT, BYTE_X87, BYTE_INTEGER, BYTE_MEMORY } ByteClass;

HASHED_BEGIN
// What the conventions ask about the contents of a C type. It is made from those of the type's parts.
typedef struct {
    // System V: of each of the first bytes, its ByteClass, and the alignment of the strictest part that starts there.
    uint8_t classes[ABI_SUMMARY_BYTES];
    uint8_t alignments[ABI_SUMMARY_BYTES];
    // RISC-V: the scalars that it flattens to. A count over 2 means that it does not.
    uint32_t leaf_offsets[2];
    uint8_t leaves[2];
    uint8_t leaf_count;
    // Arm: the float that fills it without a gap, if one does, and how many times; a count over 4 means that none does.
    uint8_t float_scalar;
    uint8_t float_count;
    uint8_t sole_scalar; // s390x and WebAssembly: that of its only member, through any nesting
    uint8_t is_empty;
    uint8_t is_flexible;
    // RISC-V: bit k says that leaf k follows a bitfield of no width in its struct. Clang then does not flatten a pair.
    uint32_t leaves_after_gap;
    uint32_t member_alignment; // without the type's own `minAlign`
} AbiSummary;
HASHED_END

DECLARE_QUERY(abi_summary, TypeId, AbiSummary);

ByteClass abi_eightbyte(const AbiSummary *summary, unsigned start);

typedef Span(Passing) Passings;

// For a C signature: that of the result, then of each argument. In scratch memory.
Passings abi_classify(Db *db, TypeId signature);

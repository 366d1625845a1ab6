// Object code as it is cached and as linkers receive it: that of one function, or of one optimised unit. It says
// nothing of where its functions stand in their files, so it outlives a move. Those functions are its "members".
#pragma once

#include "core/base/array.h"
#include "core/base/text.h"

// A part of one of an ObjectCode's arrays.
typedef struct {
    uint32_t start;
    uint32_t count;
} Extent;

// A function's instructions, or constants that it needs.
typedef struct {
    Extent name; // the spelling of a function's symbol
    Extent bytes;
    Extent relocations;
    Extent rows;
    Extent frame_common; // the contents of its DWARF common information entry
    Extent frame;        // its DWARF call frame instructions
    uint32_t member;     // whose code it is, if it has rows; some of those may be of members that were inlined
    uint32_t alignment;
    bool is_function;
    bool is_exported;
    uint16_t unused; // in place of padding, whose bytes would differ between equal builds
} Piece;

typedef enum { REFERS_TO_SYMBOL, REFERS_TO_PIECE, REFERS_TO_ORIGIN } Referent;

typedef struct {
    uint32_t offset;
    uint16_t type;     // the target's ELF relocation type
    uint16_t referent; // Referent
    union {
        Extent symbol;
        struct {
            uint32_t piece;
            uint32_t piece_offset;
        };
        uint32_t member;
    };
    int64_t addend;
} Relocation;

// The code from `offset` to the next row came from this place in a member.
typedef struct {
    uint32_t offset;
    uint32_t line; // 1 is the first line of the member's item; 0 is no line
    uint32_t member;
    uint16_t column;
    bool is_statement;
    bool ends_prologue;
} LineRow;

// A view; it owns nothing.
typedef struct {
    Span(Piece) pieces;
    Span(Relocation) relocations;
    Span(LineRow) rows;
    Text bytes;
} ObjectCode;

// The packed form is one block without pointers, in the arena. Unpacking gives a view of it.
Text object_pack(const ObjectCode *code, Arena *arena);
ObjectCode object_unpack(Text packed);

static inline Text object_bytes(const ObjectCode *code, Extent extent) {
    return (Text){code->bytes.bytes + extent.start, extent.count};
}

// What residual code tells the back end about C: its symbols, and how each value of a call travels. The front end has
// applied the target's ABI, so nothing is left to decide.
#pragma once

#include "core/base/text.h"
#include "core/model/ir.h"

// A symbol whose name starts with this is C's, and the rest of the name is its exact spelling for the linker.
#define C_SYMBOL_PREFIX "extern "

typedef enum {
    PASS_NOTHING, // `void`, or an aggregate without contents
    PASS_DIRECT,  // the scalar itself
    PASS_PIECES,  // `count` scalars taken from `offsets`, each in a register of its own class
    PASS_ARRAY,   // the bytes as `count` of the first piece: in consecutive registers, or on the stack
    PASS_ADDRESS, // the address of a copy; for a result, of the storage that receives it
    PASS_STACK,   // a copy among the arguments on the stack
} PassingMode;

// A piece is a Scalar, or one of the formats of `long double`, which no register of the IR holds.
enum { PIECE_X87 = SCALAR_POINTER + 1, PIECE_QUAD };

typedef enum { EXTEND_NOT, EXTEND_SIGN, EXTEND_ZERO } Extension;

HASHED_BEGIN
typedef struct {
    uint8_t mode;      // PassingMode
    uint8_t scalar;    // Scalar, of the value; SCALAR_NONE for an aggregate, which the IR gives by its address
    uint8_t extension; // Extension, of a narrow integer
    uint8_t count;
    uint8_t pieces[2];
    uint16_t stack_alignment; // 0 where that of the pieces will do
    uint32_t offsets[2];
    uint32_t alignment;   // 0 for `void`
    uint32_t is_variadic; // it is one of the arguments for `...`, or the result of a function that has them
    uint64_t size;
} Passing;
HASHED_END

// Of the result at index 0, or of an argument, in a residual IR_CALL_FOREIGN or IR_FOREIGN_ENTRY.
static inline Passing foreign_passing(const IrFunction *function, const IrInstruction *instruction, size_t index) {
    Passing passing;
    memcpy(&passing, function->pool.items + instruction->immediate + index * sizeof passing, sizeof passing);
    return passing;
}

// The text of an IR_ASSEMBLY starts with a line of words, one for each register that it names: a role, the register,
// and for the first three roles `:` and a scalar's name. Inputs and outputs are in the order of its arguments.
enum { ASSEMBLY_INPUT = '<', ASSEMBLY_OUTPUT = '>', ASSEMBLY_DISCARDED = '-', ASSEMBLY_CLOBBER = '~' };

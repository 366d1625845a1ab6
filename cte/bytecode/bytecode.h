// Bytecode: a function of the IR alone, so one copy serves every evaluation and every target. Whatever depends on the
// host is a gap, which an evaluation fills in its own copy of the code (machine/link.h). The cache owns it.
#pragma once

#include "cte/cte.h"
#include "cte/numbers/operations.h"

static inline unsigned cells_of(Scalar scalar) {
    if (scalar == SCALAR_POINTER) return EVALUATOR_POINTER_SIZE / sizeof(Cell);
    return (scalar_bits(scalar) + 63) / 64;
}

#define EACH_INTEGER(X, ...)                                                                                           \
    X(I8, int8_t, __VA_ARGS__)                                                                                         \
    X(I16, int16_t, __VA_ARGS__)                                                                                       \
    X(I32, int32_t, __VA_ARGS__)                                                                                       \
    X(I64, int64_t, __VA_ARGS__)                                                                                       \
    X(U8, uint8_t, __VA_ARGS__)                                                                                        \
    X(U16, uint16_t, __VA_ARGS__)                                                                                      \
    X(U32, uint32_t, __VA_ARGS__)                                                                                      \
    X(U64, uint64_t, __VA_ARGS__)

// An opcode is the first of its family, plus the number of its member.
typedef enum {
#define FAMILY(name, members) OP_##name, OP_##name##_LAST = OP_##name + (members) - 1,
#define ONE(name) FAMILY(name, 1)
#define BINARY(name) FAMILY(name, 2)
#define TYPED(name) FAMILY(name, 8)
#define INTEGER(name) FAMILY(name, 16)
#define FLOAT(name) FAMILY(name, 4)
#include "cte/bytecode/opcodes.def"
#undef FAMILY
#undef ONE
#undef BINARY
#undef TYPED
#undef INTEGER
#undef FLOAT
    OP_COUNT
} Opcode;

typedef struct Routine Routine;

typedef struct {
    uint32_t op;
    uint32_t a;
    union {
        struct {
            uint32_t b, r;
        };
        uint64_t span;
    };
    union {
        uint64_t k;
        Routine *callee;
    };
    union {
        struct {
            uint32_t stride, displacement;
        };
        struct {
            int32_t distance;
            uint32_t cost;
        };
        uint64_t high;
    };
} Instruction;

// An index below this, times a stride, cannot overflow. Other indexes are replayed.
#define INDEX_LIMIT ((uint64_t)1 << 31)

// The IR that an instruction stands for.
typedef struct {
    uint32_t first, end; // what to replay
    uint32_t main;       // the one to blame
    uint32_t op;         // what OP_LINK becomes
} Origin;

// A call costs one step, and one more for each INSTRUCTIONS_PER_STEP of the callee's IR; a backward jump likewise for
// the IR that it spans. So steps bound the work done, yet straight-line code counts nothing and fusion changes nothing.
enum { INSTRUCTIONS_PER_STEP = 16, BYTES_PER_STEP = 64 };

static inline uint32_t steps_for_code(size_t instructions) {
    return (uint32_t)(1 + instructions / INSTRUCTIONS_PER_STEP);
}

typedef struct {
    Span(Instruction) code;
    const Origin *origins; // by instruction
    const uint32_t *homes; // by register: its first cell. The parameters come first
    uint32_t frame_cells;  // including the arguments of its calls
} Bytecode;

// Compiles on a miss. It never calls the host, so nothing can interrupt it.
const Bytecode *bytecode_for(CteCache *cache, const IrFunction *function, Fingerprint fingerprint);

// The cells of a constant register.
void bytecode_constant(const IrFunction *function, IrReg constant, Cell cells[MOST_CELLS]);
// Whether an instruction adds to an address a distance that depends on layouts alone, and cannot fail.
bool bytecode_is_displacement(const IrFunction *function, const IrInstruction *instruction);

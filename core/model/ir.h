// The Semantic IR: one typed function, with every check, copy and destruction explicit and no name left to look up.
// The evaluator, the analysis and the lowering all read it. ir_ops.def defines the operations.
//
// Registers hold scalars only. An aggregate lives in a slot and travels by address: a by-value argument is the address
// of a copy that the callee owns, and an aggregate result is written through an extra first parameter.
#pragma once

#include "core/base/array.h"
#include "core/model/ids.h"
#include "core/model/scalar.h"

typedef enum {
#define IR_OP(name, text) name,
#include "core/model/ir_ops.def"
#undef IR_OP
} IrOp;

enum {
    IR_CHECKED = 1 << 0,           // an implicit check that panics; Unchecked residual code drops it
    IR_WRAPPING = 1 << 1,          // for IR_ADD, IR_SUBTRACT and IR_MULTIPLY
    IR_VOLATILE = 1 << 2,          // for IR_LOAD and IR_STORE; forbidden at compile time
    IR_UNALIGNED = 1 << 3,         // for IR_LOAD and IR_STORE
    IR_ON_BYTES = 1 << 4,          // for IR_CALL; see ByteRoutine
    IR_CALLS_AT_RUN_TIME = 1 << 5, // for IR_MOVE: residual code gets the result from a call of `instance` instead
};

// The `detail` of an IR_CALL with IR_ON_BYTES: loops that the evaluator does by itself, in place of the callee.
typedef enum { BYTES_COMPARE, BYTES_FIND, BYTES_HASH } ByteRoutine;
// 2^64 over the golden ratio. The high half of a product with it depends on every bit, and is what tables use.
#define IR_HASH_MULTIPLIER UINT64_C(0x9E3779B97F4A7C15)

// The numbers are the language's PanicID.
typedef enum {
    PANIC_NONE,
    PANIC_ARITHMETIC_OVERFLOW,
    PANIC_DIVISION_BY_ZERO,
    PANIC_INVALID_SHIFT,
    PANIC_BOUNDS_FAILURE,
    PANIC_CONTRACT_FAILURE,
    PANIC_ASSERTION_FAILED,
    PANIC_UNREACHABLE_REACHED,
    PANIC_INVALID_REFERENCE_GENERATION,
    PANIC_EXPLICIT,
    PANIC_FOREIGN_ABORT,
    PANIC_STRING_MATERIALIZATION_FAILURE,
} PanicReason;

typedef enum {
    REGISTER_TEMPORARY, // written once, by an instruction that dominates its uses and precedes them in the code
    REGISTER_VARIABLE,  // written anywhere; a parameter that is never written is a temporary
    REGISTER_CONSTANT,  // never written
    REGISTER_SLOT,      // never written: the address of a local object, which ends with the call
} RegisterKind;

// An index into a function's registers. Register 0 is a placeholder, and means "absent".
typedef uint32_t IrReg;

HASHED_BEGIN
typedef struct {
    uint8_t kind;          // RegisterKind
    uint8_t scalar;        // Scalar
    uint16_t is_aggregate; // a pointer parameter that carries a by-value aggregate or the result
    uint32_t alignment;    // of a slot, in residual code
    union {
        // A constant of up to 64 bits: an integer extended by its sign, a float's IEEE pattern, 0 for a null pointer.
        // For a wider integer, where in the pool its little-endian bytes start.
        uint64_t bits;
        TypeId type;   // of a slot
        uint64_t size; // of a slot, in residual code
    };
} IrRegister;

typedef struct {
    uint8_t op; // IrOp
    uint8_t flags;
    uint16_t detail;
    uint32_t node; // the syntax node that it came from; in residual code, an index into the function's positions
    IrReg r, a, b, c;
    union {
        uint64_t immediate;
        TypeId type;
        InstanceId instance;
    };
} IrInstruction;

// A zeroed IrFunction stands for a function that is invalid, for a cause that has been reported elsewhere.
typedef struct {
    uint32_t parameter_count; // the parameters are registers 1..parameter_count
    uint32_t label_count;
    uint64_t result; // Scalar; SCALAR_NONE for void and for an aggregate
    Span(IrRegister) registers;
    Span(IrInstruction) code;
    Span(IrReg) arguments;
    Span(uint8_t) pool;
} IrFunction;
HASHED_END

// Whether its `a` and `b` give a list of arguments.
static inline bool ir_has_arguments(IrOp op) {
    return op >= IR_CALL && op <= IR_SYSTEM_CALL;
}

static inline bool ir_is_terminator(IrOp op) {
    return op > IR_LABEL;
}

const char *ir_op_name(IrOp op);
const char *panic_reason_name(PanicReason reason);
void ir_fingerprint(Fingerprint *fingerprint, const IrFunction *function);

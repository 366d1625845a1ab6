// Writes one function of the Semantic IR, in the running query's scratch memory. After a terminator, and until a label
// that something jumps to, instructions are dropped and their results are absent, so callers need not ask.
#pragma once

#include "core/model/integer.h"
#include "core/model/ir.h"
#include "queries/types/instance.h"

typedef uint32_t Label;
typedef Span(IrReg) Operands;
typedef Array(IrReg) OperandArray;

#define OPERANDS(...) ((Operands){(const IrReg[]){__VA_ARGS__}, sizeof((const IrReg[]){__VA_ARGS__}) / sizeof(IrReg)})
#define NO_OPERANDS ((Operands){0})

// Slots whose lives have ended can serve again, which bounds the frame of a long function.
typedef struct {
    OperandArray in_use;
    Map first_free; // by type
    Map next_free;  // by slot
} SlotPool;

typedef struct {
    Db *db;
    Scalar word;          // `uint`
    Scalar result;        // of the function
    InstanceId generated; // that is being written, if the compiler writes it
    uint32_t parameter_count;
    NodeRef node; // what the next instruction comes from
    bool reachable;
    Array(IrRegister) registers;
    Array(IrInstruction) prologue;
    Array(IrInstruction) code;
    OperandArray arguments;
    Array(uint8_t) pool;
    Array(uint32_t) label_uses;
    SlotPool slots;
    Map constants;
    Map type_facts;
} Builder;

void build_begin(Builder *b, Db *db);
// Parameters come before every other register.
IrReg build_parameter(Builder *b, Scalar scalar, bool is_aggregate);
// For code with a shared subroutine, after which no earlier block dominates: temporaries that outlive their block
// become variables.
void build_forget_dominance(Builder *b);
// Verifies the function, and keeps it as the running query's result.
IrFunction build_finish(Builder *b);

static inline Scalar build_scalar_of(const Builder *b, IrReg value) {
    return b->registers.items[value].scalar;
}

static inline bool build_is(const Builder *b, IrReg value, RegisterKind kind) {
    return value && b->registers.items[value].kind == kind;
}

// The register that will be made next.
static inline IrReg build_next(const Builder *b) {
    return (IrReg)b->registers.count;
}

// `bits` are cut to the scalar's width.
IrReg build_constant(Builder *b, Scalar scalar, uint64_t bits);
// The value as an integer, a bool or a float.
IrReg build_number(Builder *b, Scalar scalar, Integer value);
// Whether the register is a constant integer or bool, and which.
bool build_known(const Builder *b, IrReg value, Integer *known);

static inline IrReg build_word(Builder *b, uint64_t value) {
    return build_constant(b, b->word, value);
}

static inline IrReg build_bool(Builder *b, bool value) {
    return build_constant(b, SCALAR_BOOL, value);
}

static inline IrReg build_null(Builder *b) {
    return build_constant(b, SCALAR_POINTER, 0);
}

IrReg build_variable(Builder *b, Scalar scalar);
IrReg build_variable_from(Builder *b, IrReg value);
// A slot whose life has not begun, and one whose life begins here.
IrReg build_unreserved_slot(Builder *b, TypeId type);
IrReg build_slot(Builder *b, TypeId type);
// Ends the lives of the slots that build_slot has given since `slots.in_use` had this count.
void build_release_slots(Builder *b, size_t count);
// A variable that is zero, and a slot that is reserved, when the function starts.
IrReg build_lasting_variable(Builder *b, Scalar scalar);
IrReg build_lasting_slot(Builder *b, TypeId type);

void build_emit(Builder *b, IrInstruction instruction);
// Gives the instruction a new temporary as its result, unless `scalar` is none.
IrReg build_value(Builder *b, Scalar scalar, IrInstruction instruction);
// Emits an instruction whose operand is `text` in the pool.
IrReg build_with_text(Builder *b, Scalar scalar, IrInstruction instruction, Text text);
IrReg build_call(Builder *b, Scalar scalar, IrInstruction instruction, IrReg into, Operands arguments);

Label build_label(Builder *b);
// Control falls into both. Only an anchor may be jumped to by later code.
void build_place(Builder *b, Label label);
void build_anchor(Builder *b, Label label);
// An anchor that only later code jumps to.
Label build_landing(Builder *b);
void build_jump(Builder *b, Label label);
void build_branch(Builder *b, IrReg condition, Label yes, Label no);

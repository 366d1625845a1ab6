// The solver's state, shared by its parts. It rewrites a copy of the function in place: a register whose value is known
// becomes a constant, and so can never go back to being unknown. All of it is in scratch memory.
#pragma once

#include "cte/numbers/operations.h"
#include "queries/analysis/facts/facts.h"
#include "queries/layout/layout.h"

typedef enum { ADDRESS_UNKNOWN, ADDRESS_SLOT, ADDRESS_STATIC, ADDRESS_LITERAL, ADDRESS_FUNCTION } AddressKind;

typedef struct {
    AddressKind kind;
    uint64_t base;   // a slot's register, an instance, or the Symbol of a literal
    uint64_t offset; // in the evaluator's layout
    TypeId type;     // of what lies there; none if the address is only passed on
} Address;

// A pointer's first byte is BYTE_POINTER, and its first word indexes the solver's `pointers`. Null is all zeroes.
typedef enum { BYTE_UNWRITTEN, BYTE_KNOWN, BYTE_POINTER, BYTE_UNKNOWN } ByteState;

enum { LARGEST_IMAGE = 512 };

// What a small slot holds, in the evaluator's layout.
typedef struct {
    uint32_t block; // that began its life
    size_t size;
    uint8_t *bytes;
    uint8_t *states; // ByteState
} Image;

typedef struct {
    IrReg slot;      // that it points into, if it is a slot or a temporary
    Address address; // of a slot or a temporary
    uint64_t bound;  // of a temporary that is an integer: if not 0, it lies in 0..<bound
    bool is_read;

    // Of a slot. What its image says holds outside its block only if no other block can write to it.
    Image *image;
    uint32_t writer; // a label, plus 1
    bool has_many_writers;

    // Of a variable.
    IrReg current;          // the constant that it holds,
    uint32_t current_block; // while this is the label of the block being solved, plus 1
    IrReg only;             // the constant of every assignment so far
    bool varies;
    bool is_missed; // it was read where it had no current constant
    bool is_settled;
} RegisterFacts;

typedef struct {
    bool is_gone;
    const Value *result; // of a folded call, which is to be stored through its first argument
} InstructionFacts;

typedef struct {
    Db *db;
    Variant variant;
    const InstanceIr *source;
    bool is_unchecked;
    Array(IrRegister) registers;
    Array(IrInstruction) code;
    Array(IrReg) arguments;
    Array(uint8_t) pool;
    RegisterFacts *facts;       // for the source's registers; any later one is a constant
    InstructionFacts *outcomes; // by instruction
    bool *is_live;              // by label
    uint32_t block;             // being solved, or the one that it continues
    Array(Address) pointers;
    Array(InstanceId) wanted;
    Array(OddWidth) odd_widths;
    bool may_convert_pointers; // so a callee could read memory as another type, which only the target can do
} Solver;

// operands.c

// The registers that an instruction reads, numbered from 0. Some may be absent.
size_t operand_count(const IrInstruction *instruction);
IrReg *operand_at(Solver *solver, IrInstruction *instruction, size_t index);

static inline bool solver_knows(const Solver *solver, IrReg reg) {
    return reg && solver->registers.items[reg].kind == REGISTER_CONSTANT;
}

static inline Scalar solver_scalar(const Solver *solver, IrReg reg) {
    return solver->registers.items[reg].scalar;
}

// A constant has those of register 0, which say nothing.
static inline RegisterFacts *solver_facts(const Solver *solver, IrReg reg) {
    return &solver->facts[solver_knows(solver, reg) ? 0 : reg];
}

Operand constant_operand(const Solver *solver, IrReg constant);
IrReg constant_add(Solver *solver, Scalar scalar, Bits bits);
// False if the bytes are no value of the type.
bool constant_from_bytes(Scalar scalar, const uint8_t *bytes, Bits *bits);
// Says that the instruction does nothing but give this result.
void solver_conclude(Solver *solver, IrInstruction *instruction, Bits bits);
// Whether reads of the static give its initial value. It notes a `let mut` that they would, if nothing wrote it.
bool solver_may_read(Solver *solver, InstanceId instance);

// arithmetic.c
void solve_computation(Solver *solver, IrInstruction *instruction);
void solve_bounds_check(Solver *solver, IrInstruction *element);

// memory.c

// Finds the slot that each address points into, and the blocks that may write to each slot.
void memory_survey(Solver *solver);
void solve_memory(Solver *solver, IrInstruction *instruction);
// Forgets the slots whose addresses the instruction hands on.
void memory_escape(Solver *solver, IrInstruction *instruction);
// NULL unless the slot's contents are followed here.
Image *memory_image(const Solver *solver, IrReg slot);
void memory_store_value(Solver *solver, IrReg destination, const Value *value);
// An address stored in an image.
Address memory_pointer(const Solver *solver, const Image *image, size_t at);

// calls.c
void solve_call(Solver *solver, IrInstruction *call);
// Whether the call can go, given that nothing reads its result.
bool call_is_removable(Solver *solver, const IrInstruction *call);

// remainder.c

// The function without its dead blocks, and without the instructions that nothing needs.
IrFunction solver_remainder(Solver *solver);

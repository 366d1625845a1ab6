// A small builder of residual IR. A Program's arena owns everything, and it can be changed between builds.
#pragma once

#include "core/model/code.h"
#include "core/model/platform.h"

typedef struct Program Program;

typedef struct {
    Program *program;
    Text name;
    const char *path;
    uint32_t first_line;
    bool is_removed;
    CodePosition position; // of the instructions that are added next
    Scalar result;
    uint32_t parameter_count;
    uint32_t label_count;
    Array(IrRegister) registers;
    Array(IrInstruction) code;
    Array(IrReg) arguments;
    Array(uint8_t) pool;
    Array(CodePosition) positions;
    Array(CodeSymbol) symbols;
} Body;

struct Program {
    Arena arena;
    const Platform *platform;
    Scalar word;
    Array(Body *) bodies;
    Array(CodeData) data;
};

typedef struct {
    const IrReg *items;
    size_t count;
} Registers;

#define REGISTERS(...) ((Registers){(IrReg[]){__VA_ARGS__}, COUNT_OF(((IrReg[]){__VA_ARGS__}))})
#define NO_REGISTERS ((Registers){0})

enum { PANIC_STATUS = 101 };

// The program starts with a library that calls `main.main(stack)` and exits with 0, and whose panic function prints
// "PATH NAME MESSAGE" and then the reason, line and column as one byte each, and exits with PANIC_STATUS.
void program_begin(Program *program, const Platform *platform);
// Gives the fingerprints that a front end would. All data is in the file of the last function.
CodeProgram program_finish(Program *program);
// It starts at line 1 of "main.sec", inside the block with label 0.
Body *program_function(Program *program, const char *name, Scalar result);
Body *program_main(Program *program);

IrReg body_parameter(Body *body, Scalar scalar);
IrReg body_variable(Body *body, Scalar scalar);
IrReg body_slot(Body *body, uint64_t size, uint32_t alignment);
// A wider integer is extended by the sign of `bits`.
IrReg body_constant(Body *body, Scalar scalar, int64_t bits);
IrReg body_wide_constant(Body *body, Scalar scalar, const uint8_t *little_endian);
IrReg body_word(Body *body, int64_t value);
uint32_t body_new_label(Body *body);

void body_add(Body *body, IrInstruction instruction);
// Adds the instruction with a new temporary as its result.
IrReg body_value(Body *body, Scalar scalar, IrInstruction instruction);
#define ADD(body, ...) body_add(body, (IrInstruction){.op = __VA_ARGS__})
#define VALUE(body, scalar, ...) body_value(body, scalar, (IrInstruction){.op = __VA_ARGS__})

IrReg body_literal(Body *body, Text bytes);
IrReg body_address(Body *body, IrOp op, const char *symbol);
IrReg body_field(Body *body, IrReg base, uint64_t offset);
IrReg body_call(Body *body, const char *symbol, Scalar result, Registers arguments);
IrReg body_call_pointer(Body *body, IrReg address, Scalar result, Registers arguments);
void body_panic(Body *body, PanicReason reason, const char *message);

void body_print_bytes(Body *body, IrReg address, IrReg size);
void body_print_text(Body *body, const char *text);
// As it is in the target's memory.
void body_print_value(Body *body, IrReg value);
// Waits for a byte on standard input, or for its end.
void body_await_input(Body *body);

// A fake front end for the evaluator: types, statics and a small IR builder. The world's arena owns everything.
#pragma once

#include "cte/cte.h"

#include <setjmp.h>

typedef struct World World;

typedef struct {
    World *world;
    InstanceId id;
    IrFunction ir;
    Array(IrRegister) registers;
    Array(IrInstruction) code;
    Array(IrReg) arguments;
    Array(uint8_t) pool;
    bool is_mutable; // of a static
    TypeId type;     // of a static: evaluated by a nested evaluation when first asked for
    Value value;
} Function;

struct World {
    Arena arena;
    CteCache *cache;
    CteHost host;
    unsigned pointer_bits;
    uint64_t budgets[BUDGET_COUNT];
    Array(Layout *) layouts;     // a TypeId is an index; the first are the scalars, in order
    Array(Function *) functions; // an InstanceId is 1 + an index
    Evaluation *evaluation;      // the last outermost one
    TextBuffer questions;        // of that evaluation: `f` function, `s` static, `l` layout, `t` target layout
    unsigned polls;
    jmp_buf *escape; // where a poll leaves to, if set
};

// A type whose layout has failed.
#define FAILED_TYPE ((TypeId){SCALAR_POINTER + 1})
// The result's address, in a function made by new_root.
enum { RESULT = 1 };

World *world_create(void);
void world_destroy(World *world);

static inline TypeId scalar_type(Scalar scalar) {
    return (TypeId){scalar};
}
TypeId array_type(World *world, TypeId element, uint64_t length);
// The fields end with a zero. For a union, the first is the tag.
TypeId compound_type(World *world, LayoutKind kind, const TypeId *fields);
#define RECORD(world, ...) compound_type(world, LAYOUT_RECORD, (TypeId[]){__VA_ARGS__, {0}})
#define UNION(world, ...) compound_type(world, LAYOUT_UNION, (TypeId[]){__VA_ARGS__, {0}})

Function *new_function(World *world, Scalar result);
// A function that leaves a value of `type` at RESULT. It is also a static with that value.
Function *new_root(World *world, TypeId type);
const IrFunction *ir_of(Function *function);
CteResult evaluate(Function *root);
// The first bytes of a value, up to eight. The evaluation must succeed.
uint64_t evaluate_number(Function *root);

IrReg parameter(Function *function, Scalar scalar);
IrReg constant(Function *function, Scalar scalar, uint64_t bits);
IrReg wide_constant(Function *function, Scalar scalar, const uint64_t *cells);
// Each of these also emits the instruction that starts it.
IrReg variable(Function *function, IrReg initial);
IrReg slot(Function *function, TypeId type);

// An instruction's node is its index. It writes a new temporary, unless `result` is SCALAR_NONE.
IrReg emit(Function *function, Scalar result, IrInstruction instruction);
#define EMIT(function, result, ...) emit(function, result, (IrInstruction){.op = __VA_ARGS__})
IrReg with_text(Function *function, Scalar result, IrInstruction instruction, const char *text);
IrReg binary(Function *function, IrOp op, IrReg a, IrReg b);
IrReg with_constant(Function *function, IrOp op, IrReg a, uint64_t b);
void assign(Function *function, IrReg target, IrReg value);
IrReg convert(Function *function, Scalar to, IrReg value);
IrReg load(Function *function, Scalar scalar, IrReg address);
void store(Function *function, IrReg address, IrReg value);
IrReg field(Function *function, TypeId type, IrReg address, uint32_t number);
// A length of 0 means no check.
IrReg element(Function *function, TypeId type, IrReg address, IrReg index, uint64_t length);
IrReg allocate(Function *function, TypeId type, uint64_t count);
IrReg address_of(Function *function, IrOp op, const Function *target);
// Calls `callee`, through `pointer` if that is given. The arguments end with a zero.
IrReg call(Function *function, const Function *callee, IrReg pointer, const IrReg *arguments);
#define CALL(function, callee, ...) call(function, callee, 0, (IrReg[]){__VA_ARGS__, 0})
void leave(Function *function, IrReg value);
// Stores the result of a root, and returns.
void give(Function *root, IrReg value);

uint32_t new_label(Function *function);
void place(Function *function, uint32_t label);
void jump(Function *function, uint32_t label);
// Goes on in a new block if `condition` holds, and gives the label to go to otherwise.
uint32_t only_if(Function *function, IrReg condition);
// Jumps to `label`, and places it.
void join(Function *function, uint32_t label);

typedef struct {
    IrReg counter;
    uint32_t head, exit;
} Loop;

// for (counter = first; counter test limit; counter += step)
Loop begin_loop(Function *function, IrReg first, IrOp test, IrReg limit);
void end_loop(Function *function, Loop loop, IrReg step);
// Counts a u64 through 0..<count.
Loop begin_repeat(Function *function, uint64_t count);
void end_repeat(Function *function, Loop loop);

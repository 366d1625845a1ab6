#include "world.h"

static IrReg add_register(Function *function, IrRegister entry) {
    ARRAY_PUSH(&function->world->arena, &function->registers, entry);
    return (IrReg)function->registers.count - 1;
}

static Scalar scalar_of(const Function *function, IrReg reg) {
    return function->registers.items[reg].scalar;
}

static uint64_t add_bytes(Function *function, const void *bytes, size_t size) {
    uint64_t start = function->pool.count;
    for (size_t i = 0; i < size; i++) ARRAY_PUSH(&function->world->arena, &function->pool, ((const uint8_t *)bytes)[i]);
    return start;
}

Function *new_function(World *world, Scalar result) {
    Function *function = ARENA_NEW(&world->arena, Function, 1);
    ARRAY_PUSH(&world->arena, &world->functions, function);
    *function = (Function){.world = world, .id = {world->functions.count}, .ir.result = result};
    add_register(function, (IrRegister){0});
    place(function, new_label(function));
    return function;
}

Function *new_root(World *world, TypeId type) {
    Function *root = new_function(world, SCALAR_NONE);
    root->type = type;
    parameter(root, SCALAR_POINTER);
    return root;
}

#define PUBLISH(function, list)                                                                                        \
    ((function)->ir.list.items = (function)->list.items, (function)->ir.list.count = (function)->list.count)

const IrFunction *ir_of(Function *function) {
    PUBLISH(function, registers);
    PUBLISH(function, code);
    PUBLISH(function, arguments);
    PUBLISH(function, pool);
    return &function->ir;
}

IrReg parameter(Function *function, Scalar scalar) {
    function->ir.parameter_count++;
    return add_register(function, (IrRegister){.scalar = scalar});
}

IrReg constant(Function *function, Scalar scalar, uint64_t bits) {
    return add_register(function, (IrRegister){.kind = REGISTER_CONSTANT, .scalar = scalar, .bits = bits});
}

IrReg wide_constant(Function *function, Scalar scalar, const uint64_t *cells) {
    unsigned bits = scalar_bits(scalar);
    return constant(function, scalar, bits > 64 ? add_bytes(function, cells, bits / 8) : cells[0]);
}

IrReg variable(Function *function, IrReg initial) {
    IrReg reg = add_register(function, (IrRegister){.kind = REGISTER_VARIABLE, .scalar = scalar_of(function, initial)});
    assign(function, reg, initial);
    return reg;
}

IrReg slot(Function *function, TypeId type) {
    IrReg reg = add_register(function, (IrRegister){.kind = REGISTER_SLOT, .scalar = SCALAR_POINTER, .type = type});
    EMIT(function, SCALAR_NONE, IR_RESERVE, .a = reg);
    return reg;
}

IrReg emit(Function *function, Scalar result, IrInstruction instruction) {
    if (result) instruction.r = add_register(function, (IrRegister){.scalar = result});
    instruction.node = (uint32_t)function->code.count;
    ARRAY_PUSH(&function->world->arena, &function->code, instruction);
    return instruction.r;
}

IrReg with_text(Function *function, Scalar result, IrInstruction instruction, const char *text) {
    instruction.c = (uint32_t)strlen(text);
    instruction.immediate = add_bytes(function, text, instruction.c);
    return emit(function, result, instruction);
}

IrReg binary(Function *function, IrOp op, IrReg a, IrReg b) {
    return EMIT(function, op >= IR_EQUAL ? SCALAR_BOOL : scalar_of(function, a), op, .a = a, .b = b);
}

IrReg with_constant(Function *function, IrOp op, IrReg a, uint64_t b) {
    return binary(function, op, a, constant(function, scalar_of(function, a), b));
}

void assign(Function *function, IrReg target, IrReg value) {
    EMIT(function, SCALAR_NONE, IR_MOVE, .r = target, .a = value);
}

IrReg convert(Function *function, Scalar to, IrReg value) {
    return EMIT(function, to, IR_CONVERT, .a = value);
}

IrReg load(Function *function, Scalar scalar, IrReg address) {
    return EMIT(function, scalar, IR_LOAD, .a = address);
}

void store(Function *function, IrReg address, IrReg value) {
    EMIT(function, SCALAR_NONE, IR_STORE, .a = address, .b = value);
}

IrReg field(Function *function, TypeId type, IrReg address, uint32_t number) {
    return EMIT(function, SCALAR_POINTER, IR_FIELD, .a = address, .c = number, .type = type);
}

IrReg element(Function *function, TypeId type, IrReg address, IrReg index, uint64_t length) {
    IrReg bound = length ? constant(function, SCALAR_U64, length) : 0;
    return EMIT(function, SCALAR_POINTER, IR_ELEMENT, .a = address, .b = index, .c = bound, .type = type);
}

IrReg allocate(Function *function, TypeId type, uint64_t count) {
    return EMIT(function, SCALAR_POINTER, IR_ALLOCATE, .a = constant(function, SCALAR_U64, count), .type = type);
}

IrReg address_of(Function *function, IrOp op, const Function *target) {
    return EMIT(function, SCALAR_POINTER, op, .instance = target->id);
}

IrReg call(Function *function, const Function *callee, IrReg pointer, const IrReg *arguments) {
    IrInstruction instruction = {.op = pointer ? IR_CALL_POINTER : IR_CALL, .c = pointer, .instance = callee->id};
    instruction.a = (uint32_t)function->arguments.count;
    for (; *arguments; arguments++, instruction.b++)
        ARRAY_PUSH(&function->world->arena, &function->arguments, *arguments);
    return emit(function, (Scalar)callee->ir.result, instruction);
}

void leave(Function *function, IrReg value) {
    EMIT(function, SCALAR_NONE, IR_RETURN, .a = value);
}

void give(Function *root, IrReg value) {
    store(root, RESULT, value);
    leave(root, 0);
}

uint32_t new_label(Function *function) {
    return function->ir.label_count++;
}

void place(Function *function, uint32_t label) {
    EMIT(function, SCALAR_NONE, IR_LABEL, .a = label);
}

void jump(Function *function, uint32_t label) {
    EMIT(function, SCALAR_NONE, IR_JUMP, .a = label);
}

uint32_t only_if(Function *function, IrReg condition) {
    uint32_t then = new_label(function);
    uint32_t otherwise = new_label(function);
    EMIT(function, SCALAR_NONE, IR_BRANCH, .a = condition, .b = then, .c = otherwise);
    place(function, then);
    return otherwise;
}

void join(Function *function, uint32_t label) {
    jump(function, label);
    place(function, label);
}

Loop begin_loop(Function *function, IrReg first, IrOp test, IrReg limit) {
    Loop loop = {.counter = variable(function, first), .head = new_label(function)};
    join(function, loop.head);
    loop.exit = only_if(function, binary(function, test, loop.counter, limit));
    return loop;
}

void end_loop(Function *function, Loop loop, IrReg step) {
    join(function, new_label(function));
    assign(function, loop.counter, binary(function, IR_ADD, loop.counter, step));
    jump(function, loop.head);
    place(function, loop.exit);
}

Loop begin_repeat(Function *function, uint64_t count) {
    return begin_loop(function, constant(function, SCALAR_U64, 0), IR_LESS, constant(function, SCALAR_U64, count));
}

void end_repeat(Function *function, Loop loop) {
    end_loop(function, loop, constant(function, SCALAR_U64, 1));
}

// Fuses a path to memory into one instruction:  displacement* [indexing displacement*] [load | store]
#include "cte/bytecode/compiler.h"

typedef struct {
    Opcode address, load, load_pair, store, store_pair;
} Addressing;

#define ADDRESSING(name) {OP_##name, OP_##name##_LOAD, OP_##name##_LOAD_PAIR, OP_##name##_STORE, OP_##name##_STORE_PAIR}
static const Addressing BY_FIELD = ADDRESSING(FIELD);
static const Addressing BY_ELEMENT = ADDRESSING(ELEMENT);
static const Addressing BY_SEQUENCE = ADDRESSING(SEQUENCE);

// Whether a register is a constant in 0..<INDEX_LIMIT.
static bool is_small(const IrFunction *function, IrReg reg) {
    const IrRegister *entry = &function->registers.items[reg];
    return entry->kind == REGISTER_CONSTANT && is_narrow_integer(entry->scalar) && entry->bits < INDEX_LIMIT;
}

bool bytecode_is_displacement(const IrFunction *function, const IrInstruction *instruction) {
    if (instruction->op == IR_FIELD) return true;
    if (instruction->op != IR_ELEMENT || !is_small(function, instruction->b)) return false;
    if (!instruction->c) return true;
    const IrRegister *registers = function->registers.items;
    return is_small(function, instruction->c) && registers[instruction->b].bits < registers[instruction->c].bits;
}

static bool is_indexing(const Compiler *compiler, const IrInstruction *instruction) {
    if (instruction->op != IR_ELEMENT && instruction->op != IR_SEQUENCE_ELEMENT) return false;
    if (!is_narrow_integer(scalar_of(compiler, instruction->b))) return false;
    return !instruction->c || (instruction->op == IR_ELEMENT && is_narrow_integer(scalar_of(compiler, instruction->c)));
}

static bool is_transfer(const Compiler *compiler, const IrInstruction *instruction) {
    if ((instruction->op != IR_LOAD && instruction->op != IR_STORE) || instruction->flags & IR_VOLATILE) return false;
    return cells_of(scalar_of(compiler, instruction->op == IR_LOAD ? instruction->r : instruction->b)) <= 2;
}

static bool has_variable_bound(const Compiler *compiler, const IrInstruction *indexing) {
    return indexing && indexing->c && !is_small(compiler->function, indexing->c);
}

typedef struct {
    const IrInstruction *indexing;
    const IrInstruction *transfer;
} Path;

// Whether the path can go on through `instruction`.
static bool extend(const Compiler *compiler, Path *path, const IrInstruction *instruction) {
    if (bytecode_is_displacement(compiler->function, instruction)) return true;
    if (!path->indexing && is_indexing(compiler, instruction)) {
        path->indexing = instruction;
        return true;
    }
    if (!is_transfer(compiler, instruction) || has_variable_bound(compiler, path->indexing)) return false;
    path->transfer = instruction;
    return true;
}

static void add_load(Compiler *compiler, Instruction *access, const Addressing *addressing, Scalar scalar) {
    access->op = cells_of(scalar) == 2 ? addressing->load_pair : addressing->load + typed_member(scalar);
    access->r = compiler_result(compiler);
}

static void add_store(Compiler *compiler, Instruction *access, const Addressing *addressing, IrReg value) {
    Scalar scalar = scalar_of(compiler, value);
    uint64_t bits = register_of(compiler, value)->bits;
    bool is_pair = cells_of(scalar) == 2;
    bool is_immediate = is_constant(compiler, value) && !is_pair && (scalar_bits(scalar) < 64 || bits <= UINT32_MAX);
    access->op = is_pair ? addressing->store_pair : addressing->store + 2 * typed_member(scalar) + is_immediate;
    access->r = is_immediate ? (uint32_t)bits : compiler_operand(compiler, value);
}

static const Addressing *add_index(Compiler *compiler, Instruction *access, const IrInstruction *indexing) {
    if (!indexing) return &BY_FIELD;
    access->b = compiler_operand(compiler, indexing->b);
    if (indexing->op == IR_SEQUENCE_ELEMENT) return &BY_SEQUENCE;
    if (has_variable_bound(compiler, indexing))
        access->k = compiler_operand(compiler, indexing->c);
    else
        access->k = indexing->c ? register_of(compiler, indexing->c)->bits : INDEX_LIMIT;
    return &BY_ELEMENT;
}

void compiler_select_access(Compiler *compiler, const IrInstruction *instruction) {
    Path path = {0};
    if (!extend(compiler, &path, instruction)) {
        compiler_emit_replay(compiler);
        return;
    }
    while (!path.transfer && only_feeds(compiler, group_last(compiler)->r, group_next(compiler)->a) &&
           extend(compiler, &path, group_next(compiler))) {
        compiler->group.end++;
    }
    Instruction access = {.a = compiler_operand(compiler, instruction->a)};
    const Addressing *addressing = add_index(compiler, &access, path.indexing);
    if (!path.transfer) {
        access.op = has_variable_bound(compiler, path.indexing) ? OP_BOUNDED_ELEMENT : addressing->address;
        access.r = compiler_result(compiler);
    } else if (path.transfer->op == IR_LOAD) {
        add_load(compiler, &access, addressing, scalar_of(compiler, path.transfer->r));
    } else {
        add_store(compiler, &access, addressing, path.transfer->b);
    }
    if (path.transfer == instruction)
        compiler_emit(compiler, access);
    else
        compiler_emit_unlinked(compiler, access);
}

// Groups of IR instructions, their operands and results, and the instructions that they become.
#include "core/base/invariant.h"
#include "cte/bytecode/compiler.h"

void bytecode_constant(const IrFunction *function, IrReg constant, Cell cells[MOST_CELLS]) {
    const IrRegister *entry = &function->registers.items[constant];
    unsigned bits = scalar_bits(entry->scalar);
    memset(cells, 0, MOST_CELLS * sizeof(Cell));
    if (bits > 64)
        memcpy(cells, function->pool.items + entry->bits, bits / 8);
    else
        cells[0] = entry->bits;
}

bool compiler_is_copy(const Compiler *compiler, const IrInstruction *instruction) {
    if (instruction->op == IR_MOVE || instruction->op == IR_REINTERPRET) return true;
    if (instruction->op != IR_CONVERT) return false;
    Scalar from = scalar_of(compiler, instruction->a);
    Scalar to = scalar_of(compiler, instruction->r);
    if (from == to) return true;
    if (!is_narrow_integer(to) || (from != SCALAR_BOOL && !is_narrow_integer(from))) return false;
    if (from == SCALAR_BOOL || scalar_bits(to) == 64) return true;
    return scalar_bits(to) > scalar_bits(from) && (scalar_is_signed(to) || !scalar_is_signed(from));
}

const IrInstruction *compiler_start_group(Compiler *compiler, uint32_t index) {
    const IrInstruction *first = &compiler->function->code.items[index];
    bool is_skipped = compiler_is_copy(compiler, first) && !is_constant(compiler, first->a) &&
                      only_feeds(compiler, first->r, first->r) && compiler_count_reads(compiler, first + 1, first->r);
    compiler->copy = is_skipped ? first->r : 0;
    compiler->original = first->a;
    compiler->scratch_used = 0;
    compiler->group = (Origin){.first = index, .main = index + is_skipped, .end = index + is_skipped + 1};
    return first + is_skipped;
}

void compiler_emit(Compiler *compiler, Instruction instruction) {
    compiler->group.op = instruction.op;
    ARRAY_PUSH(compiler->arena, &compiler->code, instruction);
    ARRAY_PUSH(compiler->arena, &compiler->origins, compiler->group);
}

void compiler_emit_unlinked(Compiler *compiler, Instruction instruction) {
    compiler_emit(compiler, instruction);
    compiler->code.items[compiler->code.count - 1].op = OP_LINK;
}

void compiler_emit_replay(Compiler *compiler) {
    compiler_emit(compiler, (Instruction){.op = OP_REPLAY});
}

static uint32_t home_of(const Compiler *compiler, IrReg reg) {
    return compiler->homes[reg == compiler->copy ? compiler->original : reg];
}

void compiler_emit_move(Compiler *compiler, uint32_t cell, IrReg source) {
    unsigned count = cells_of(scalar_of(compiler, source));
    uint32_t op = count == 1 ? OP_MOVE : OP_MOVE_PAIR;
    for (unsigned i = 0; i < count; i += 2) {
        if (is_constant(compiler, source)) {
            Cell cells[MOST_CELLS];
            bytecode_constant(compiler->function, source, cells);
            compiler_emit(compiler, (Instruction){.op = op + 1, .r = cell + i, .k = cells[i], .high = cells[i + 1]});
        } else if (home_of(compiler, source) != cell) {
            compiler_emit(compiler, (Instruction){.op = op, .r = cell + i, .b = home_of(compiler, source) + i});
        }
    }
}

uint32_t compiler_operand(Compiler *compiler, IrReg reg) {
    if (!is_constant(compiler, reg)) return home_of(compiler, reg);
    uint32_t cell = compiler->scratch + compiler->scratch_used;
    compiler->scratch_used += cells_of(scalar_of(compiler, reg));
    INVARIANT(compiler->scratch_used <= SCRATCH_CELLS);
    compiler_emit_move(compiler, cell, reg);
    return cell;
}

uint32_t compiler_result(Compiler *compiler) {
    const IrInstruction *next = group_next(compiler);
    if (compiler_is_copy(compiler, next) && only_feeds(compiler, group_last(compiler)->r, next->a)) {
        compiler->group.end++;
    }
    IrReg result = group_last(compiler)->r;
    return result ? compiler->homes[result] : compiler->scratch;
}

void compiler_emit_binary(Compiler *compiler, Instruction instruction, IrReg right) {
    if (is_constant(compiler, right)) {
        instruction.op++;
        instruction.k = register_of(compiler, right)->bits;
    } else {
        instruction.b = home_of(compiler, right);
    }
    compiler_emit(compiler, instruction);
}

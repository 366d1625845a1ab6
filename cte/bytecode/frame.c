// Gives each register its cells. A frame is: parameters, other registers, scratch cells, outgoing arguments.
#include "cte/bytecode/compiler.h"

enum { HOMELESS = INT32_MAX };

typedef Span(IrReg) Operands;

static bool is_call(const IrInstruction *instruction) {
    return instruction->op == IR_CALL || instruction->op == IR_CALL_POINTER;
}

// The registers among an instruction's `a`, `b` and `c`. Absent ones are 0.
static void direct_operands(const IrInstruction *instruction, IrReg operands[3]) {
    IrOp op = instruction->op;
    bool has_none = op == IR_LABEL || op == IR_JUMP || ir_has_arguments(op);
    bool reads_c = (op >= IR_ELEMENT && op <= IR_ZERO) || op == IR_CALL_POINTER;
    operands[0] = has_none ? 0 : instruction->a;
    operands[1] = has_none || op == IR_BRANCH ? 0 : instruction->b;
    operands[2] = reads_c ? instruction->c : 0;
}

static Operands arguments_of(const Compiler *compiler, const IrInstruction *instruction) {
    if (!ir_has_arguments(instruction->op) || !instruction->b) return (Operands){0};
    return (Operands){compiler->function->arguments.items + instruction->a, instruction->b};
}

unsigned compiler_count_reads(const Compiler *compiler, const IrInstruction *instruction, IrReg reg) {
    IrReg operands[3];
    direct_operands(instruction, operands);
    unsigned reads = (operands[0] == reg) + (operands[1] == reg) + (operands[2] == reg);
    Operands arguments = arguments_of(compiler, instruction);
    FOR_EACH (argument, arguments) reads += *argument == reg;
    return reads;
}

static void count_uses(Compiler *compiler) {
    FOR_EACH (instruction, compiler->function->code) {
        IrReg operands[3];
        direct_operands(instruction, operands);
        for (size_t i = 0; i < COUNT_OF(operands); i++) {
            if (operands[i] < compiler->function->registers.count) compiler->uses[operands[i]]++;
        }
        Operands arguments = arguments_of(compiler, instruction);
        FOR_EACH (argument, arguments) compiler->uses[*argument]++;
    }
}

// An argument that is computed in the call's block, with no other call in between, is computed where the callee wants
// it. Records those places in `homes`, counted from the first argument, and gives the most cells that a call passes.
static uint32_t place_arguments(Compiler *compiler) {
    const IrFunction *function = compiler->function;
    uint32_t *written_at = ARENA_NEW(compiler->arena, uint32_t, function->registers.count);
    uint32_t barrier = 0;
    uint32_t most = 0;
    for (uint32_t index = 1; index < function->code.count; index++) {
        const IrInstruction *instruction = &function->code.items[index];
        if (is_call(instruction)) {
            uint32_t cell = 0;
            Operands arguments = arguments_of(compiler, instruction);
            FOR_EACH (argument, arguments) {
                bool is_fresh = written_at[*argument] && written_at[*argument] >= barrier;
                if (is_fresh && only_feeds(compiler, *argument, *argument)) compiler->homes[*argument] = cell;
                cell += cells_of(scalar_of(compiler, *argument));
            }
            if (cell > most) most = cell;
        }
        if (is_call(instruction) || instruction->op == IR_LABEL) barrier = index;
        if (instruction->r < function->registers.count) written_at[instruction->r] = index;
    }
    return most;
}

void compiler_plan_frame(Compiler *compiler) {
    size_t count = compiler->function->registers.count;
    compiler->uses = ARENA_NEW(compiler->arena, uint32_t, count);
    compiler->homes = ARENA_NEW(compiler->arena, uint32_t, count);
    for (IrReg reg = 1; reg < count; reg++) compiler->homes[reg] = HOMELESS;
    count_uses(compiler);
    uint32_t argument_cells = place_arguments(compiler);

    compiler->scratch = 0;
    for (IrReg reg = 1; reg < count; reg++) {
        bool is_local = compiler->homes[reg] == HOMELESS && !is_constant(compiler, reg);
        if (is_local) compiler->scratch += cells_of(scalar_of(compiler, reg));
    }
    compiler->outgoing = compiler->scratch + SCRATCH_CELLS;
    compiler->frame_cells = compiler->outgoing + argument_cells;

    uint32_t cell = 0;
    for (IrReg reg = 1; reg < count; reg++) {
        if (compiler->homes[reg] != HOMELESS) {
            compiler->homes[reg] += compiler->outgoing;
        } else if (!is_constant(compiler, reg)) {
            compiler->homes[reg] = cell;
            cell += cells_of(scalar_of(compiler, reg));
        }
    }
}

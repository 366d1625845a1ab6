// Chooses opcodes for the instructions inside a block. What has no opcode is replayed.
#include "core/base/invariant.h"
#include "cte/bytecode/compiler.h"

static Opcode float_family(IrOp op) {
    switch (op) {
    case IR_ADD: return OP_FLOAT_ADD;
    case IR_SUBTRACT: return OP_FLOAT_SUBTRACT;
    case IR_MULTIPLY: return OP_FLOAT_MULTIPLY;
    case IR_DIVIDE: return OP_FLOAT_DIVIDE;
    case IR_EQUAL: return OP_FLOAT_EQUAL;
    case IR_NOT_EQUAL: return OP_FLOAT_NOT_EQUAL;
    case IR_LESS: return OP_FLOAT_LESS;
    case IR_LESS_EQUAL: return OP_FLOAT_LESS_EQUAL;
    default: return OP_REPLAY;
    }
}

static uint32_t integer_opcode(const IrInstruction *instruction, Scalar scalar) {
    static const Opcode CHECKED[] = {OP_ADD, OP_SUBTRACT, OP_MULTIPLY};
    static const Opcode WRAPPING[] = {OP_WRAPPING_ADD, OP_WRAPPING_SUBTRACT, OP_WRAPPING_MULTIPLY};
    static const Opcode OVERFLOWS[] = {OP_ADD_OVERFLOWS, OP_SUBTRACT_OVERFLOWS, OP_MULTIPLY_OVERFLOWS};
    unsigned member = 2 * typed_member(scalar);
    switch (instruction->op) {
    case IR_ADD ... IR_MULTIPLY:
        return (instruction->flags & IR_WRAPPING ? WRAPPING : CHECKED)[instruction->op - IR_ADD] + member;
    case IR_OVERFLOWS: return OVERFLOWS[instruction->detail - IR_ADD] + member;
    case IR_DIVIDE: return OP_DIVIDE + member;
    case IR_REMAINDER: return OP_REMAINDER + member;
    case IR_SHIFT_LEFT: return OP_SHIFT_LEFT + member;
    case IR_SHIFT_RIGHT: return OP_SHIFT_RIGHT + member;
    case IR_AND: return OP_AND;
    case IR_OR: return OP_OR;
    case IR_XOR: return OP_XOR;
    case IR_EQUAL: return OP_EQUAL;
    case IR_NOT_EQUAL: return OP_NOT_EQUAL;
    case IR_LESS: return scalar_is_signed(scalar) ? OP_SIGNED_LESS : OP_UNSIGNED_LESS;
    case IR_LESS_EQUAL: return scalar_is_signed(scalar) ? OP_SIGNED_LESS_EQUAL : OP_UNSIGNED_LESS_EQUAL;
    default: return OP_REPLAY;
    }
}

static uint32_t binary_opcode(const Compiler *compiler, const IrInstruction *instruction) {
    Scalar scalar = scalar_of(compiler, instruction->a);
    if (cells_of(scalar) > 1 || cells_of(scalar_of(compiler, instruction->b)) > 1) return OP_REPLAY;
    if (!scalar_is_float(scalar)) return integer_opcode(instruction, scalar);
    Opcode family = float_family(instruction->op);
    return family == OP_REPLAY || scalar == SCALAR_F32 ? family : family + 2;
}

// Floats do not commute, as the order decides which of two NaNs comes out.
static bool commutes(IrOp op, Scalar scalar) {
    return !scalar_is_float(scalar) && (op == IR_ADD || op == IR_MULTIPLY || (op >= IR_AND && op <= IR_XOR) ||
                                        op == IR_EQUAL || op == IR_NOT_EQUAL);
}

// Completes an instruction with the operand `a` and the group's result.
static Instruction with_cells(Compiler *compiler, Instruction instruction, IrReg a) {
    instruction.a = compiler_operand(compiler, a);
    instruction.r = compiler_result(compiler);
    return instruction;
}

// Takes into a wrapping u64 multiplication the shift that keeps only the top of its product.
static void fuse_shift(Compiler *compiler, const IrInstruction *multiply, Instruction *binary) {
    if (binary->op != OP_WRAPPING_MULTIPLY + 2 * typed_member(SCALAR_U64)) return;
    const IrInstruction *shift = group_next(compiler);
    if (shift->op != IR_SHIFT_RIGHT || !only_feeds(compiler, multiply->r, shift->a)) return;
    if (!is_constant(compiler, shift->b) || !is_narrow_integer(scalar_of(compiler, shift->b))) return;
    uint64_t distance = register_of(compiler, shift->b)->bits;
    if (distance >= 64) return;
    *binary = (Instruction){.op = OP_MULTIPLY_SHIFT, .high = distance};
    compiler->group.end++;
}

static void select_binary(Compiler *compiler, const IrInstruction *instruction) {
    IrOp op = instruction->op;
    Scalar scalar = scalar_of(compiler, instruction->a);
    if (cells_of(scalar) == 2 && (op == IR_EQUAL || op == IR_NOT_EQUAL)) {
        Instruction test = {.op = op == IR_EQUAL ? OP_PAIR_EQUAL : OP_PAIR_NOT_EQUAL};
        test.b = compiler_operand(compiler, instruction->b);
        compiler_emit(compiler, with_cells(compiler, test, instruction->a));
        return;
    }
    Instruction binary = {.op = binary_opcode(compiler, instruction)};
    if (binary.op == OP_REPLAY) {
        compiler_emit_replay(compiler);
        return;
    }
    fuse_shift(compiler, instruction, &binary);
    bool swaps = is_constant(compiler, instruction->a) && commutes(op, scalar);
    binary = with_cells(compiler, binary, swaps ? instruction->b : instruction->a);
    compiler_emit_binary(compiler, binary, swaps ? instruction->a : instruction->b);
}

static Cell all_ones(Scalar scalar) {
    if (scalar == SCALAR_BOOL) return 1;
    return scalar_is_signed(scalar) ? UINT64_MAX : UINT64_MAX >> (64 - scalar_bits(scalar));
}

static Instruction unary_instruction(IrOp op, Scalar from, Scalar to) {
    if (cells_of(from) > 1 || cells_of(to) > 1) return (Instruction){.op = OP_REPLAY};
    if (op == IR_NOT) return (Instruction){.op = OP_XOR + 1, .k = all_ones(to)};
    if (op == IR_NEGATE) {
        if (scalar_is_float(to)) return (Instruction){.op = OP_XOR + 1, .k = (Cell)1 << (scalar_bits(to) - 1)};
        if (!scalar_is_signed(to)) return (Instruction){.op = OP_REPLAY};
        return (Instruction){.op = OP_MULTIPLY + 2 * typed_member(to) + 1, .k = UINT64_MAX};
    }
    if (scalar_is_integer(from) && scalar_is_integer(to)) return (Instruction){.op = OP_TRUNCATE + typed_member(to)};
    if (scalar_is_integer(from) && to == SCALAR_F64) return (Instruction){.op = OP_TO_F64 + typed_member(from)};
    if (from == SCALAR_F64 && scalar_is_integer(to)) return (Instruction){.op = OP_FROM_F64 + typed_member(to)};
    return (Instruction){.op = OP_REPLAY};
}

static void select_unary(Compiler *compiler, const IrInstruction *instruction) {
    if (compiler_is_copy(compiler, instruction)) {
        compiler_emit_move(compiler, compiler_result(compiler), instruction->a);
        return;
    }
    Instruction unary =
        unary_instruction(instruction->op, scalar_of(compiler, instruction->a), scalar_of(compiler, instruction->r));
    compiler_emit(compiler, unary.op == OP_REPLAY ? unary : with_cells(compiler, unary, instruction->a));
}

static void select_bulk(Compiler *compiler, const IrInstruction *instruction) {
    if (instruction->c && (instruction->op == IR_ZERO || cells_of(scalar_of(compiler, instruction->c)) > 1)) {
        compiler_emit_replay(compiler);
        return;
    }
    Instruction bulk = {.op = OP_ZERO, .a = compiler_operand(compiler, instruction->a)};
    if (instruction->op == IR_COPY) {
        bulk.op = instruction->c ? OP_COPY_MANY : OP_COPY;
        bulk.b = compiler_operand(compiler, instruction->b);
        if (instruction->c) bulk.r = compiler_operand(compiler, instruction->c);
    }
    compiler_emit_unlinked(compiler, bulk);
}

static void select_allocate(Compiler *compiler, const IrInstruction *instruction) {
    if (cells_of(scalar_of(compiler, instruction->a)) > 1) {
        compiler_emit_replay(compiler);
        return;
    }
    Instruction allocate = {.op = OP_ALLOCATE, .high = instruction->type.hash};
    compiler_emit_unlinked(compiler, with_cells(compiler, allocate, instruction->a));
}

// Its result is the same every time, so linking makes it a constant.
static void select_answer(Compiler *compiler, const IrInstruction *instruction) {
    unsigned cells = cells_of(scalar_of(compiler, instruction->r));
    if (cells > 2) {
        compiler_emit_replay(compiler);
        return;
    }
    uint32_t op = (cells == 1 ? OP_MOVE : OP_MOVE_PAIR) + 1;
    compiler_emit_unlinked(compiler, (Instruction){.op = op, .r = compiler_result(compiler)});
}

static void select_call(Compiler *compiler, const IrInstruction *instruction) {
    uint32_t cell = compiler->outgoing;
    for (uint32_t i = 0; i < instruction->b; i++) {
        IrReg argument = compiler->function->arguments.items[instruction->a + i];
        compiler_emit_move(compiler, cell, argument);
        cell += cells_of(scalar_of(compiler, argument));
    }
    Instruction call = {.op = OP_CALL, .a = compiler->outgoing};
    if (instruction->op == IR_CALL_POINTER) {
        call.op = OP_CALL_POINTER;
        call.b = compiler_operand(compiler, instruction->c);
    }
    call.r = compiler_result(compiler);
    if (instruction->flags & IR_ON_BYTES) {
        compiler_emit(compiler, (Instruction){.op = OP_ON_BYTES, .a = call.a, .r = call.r, .k = instruction->detail});
    } else {
        compiler_emit_unlinked(compiler, call);
    }
}

static void select_return(Compiler *compiler, const IrInstruction *instruction) {
    unsigned cells = cells_of(scalar_of(compiler, instruction->a));
    Instruction leave = {.op = OP_RETURN, .b = cells};
    if (cells) {
        leave.op = cells <= 2 ? OP_RETURN + cells : OP_RETURN_CELLS;
        leave.a = compiler_operand(compiler, instruction->a);
    }
    compiler_emit(compiler, leave);
}

void compiler_select(Compiler *compiler, const IrInstruction *instruction) {
    switch ((IrOp)instruction->op) {
    case IR_ADD ... IR_REMAINDER:
    case IR_AND ... IR_XOR:
    case IR_SHIFT_LEFT ... IR_OVERFLOWS: select_binary(compiler, instruction); break;
    case IR_MOVE:
    case IR_NEGATE:
    case IR_NOT:
    case IR_CONVERT:
    case IR_REINTERPRET: select_unary(compiler, instruction); break;
    case IR_RESERVE:
        compiler_emit_unlinked(compiler, (Instruction){.op = OP_RESERVE, .a = compiler->homes[instruction->a]});
        break;
    case IR_LOAD ... IR_SEQUENCE_ELEMENT: compiler_select_access(compiler, instruction); break;
    case IR_COPY:
    case IR_ZERO: select_bulk(compiler, instruction); break;
    case IR_STATIC ... IR_SIZE_OF: select_answer(compiler, instruction); break;
    case IR_ALLOCATE: select_allocate(compiler, instruction); break;
    case IR_FREE:
        compiler_emit(compiler, (Instruction){.op = OP_FREE, .a = compiler_operand(compiler, instruction->a)});
        break;
    case IR_CALL:
    case IR_CALL_POINTER: select_call(compiler, instruction); break;
    case IR_RETURN: select_return(compiler, instruction); break;
    case IR_DIFFERENCE:
    case IR_CALL_FOREIGN ... IR_FOREIGN_ENTRY:
    case IR_FORBID:
    case IR_PANIC:
    case IR_INVALID: compiler_emit_replay(compiler); break;
    case IR_LABEL:
    case IR_JUMP:
    case IR_BRANCH: INVARIANT_FAIL("control flow inside a block");
    }
}

// Control flow. Blocks keep their order, but jumps go past empty blocks, tests are fused with their branches, and the
// test at the head of a loop is repeated at its end.
#include "cte/bytecode/compiler.h"

// Chains of empty blocks can be endless.
enum { MOST_BLOCKS_SKIPPED = 8 };

typedef struct {
    uint32_t label;
    uint32_t cost;
} Edge;

typedef struct {
    uint32_t start; // in the IR, after the label
    uint32_t address;
    bool is_reached;
} Block;

typedef struct {
    Compiler *compiler;
    const IrInstruction *ir;
    Block *blocks;      // by label
    uint32_t following; // the label of the block that is emitted next
} Flow;

static Edge follow(const Flow *flow, const IrInstruction *from, Edge edge) {
    for (unsigned skipped = 0;; skipped++) {
        const IrInstruction *to = &flow->ir[flow->blocks[edge.label].start];
        if (to <= from) edge.cost += steps_for_code((size_t)(from - to));
        if (to->op != IR_JUMP || skipped == MOST_BLOCKS_SKIPPED) return edge;
        from = to;
        edge.label = to->a;
    }
}

static void mark_reached(Flow *flow) {
    uint32_t *pending = ARENA_NEW(flow->compiler->arena, uint32_t, flow->compiler->function->label_count);
    size_t count = 1;
    flow->blocks[0].is_reached = true;
    while (count) {
        const IrInstruction *last = &flow->ir[flow->blocks[pending[--count]].start];
        while (!ir_is_terminator(last->op)) last++;
        if (last->op != IR_JUMP && last->op != IR_BRANCH) continue;
        uint32_t targets[] = {last->op == IR_JUMP ? last->a : last->b, last->op == IR_JUMP ? last->a : last->c};
        for (size_t i = 0; i < COUNT_OF(targets); i++) {
            uint32_t label = follow(flow, last, (Edge){targets[i], 0}).label;
            if (!flow->blocks[label].is_reached) pending[count++] = label;
            flow->blocks[label].is_reached = true;
        }
    }
}

static bool falls_through(const Flow *flow, Edge edge) {
    return edge.label == flow->following && !edge.cost;
}

// Until the blocks have addresses, `distance` holds the label.
static Instruction along(Instruction jump, Edge edge) {
    jump.distance = (int32_t)edge.label;
    jump.cost = edge.cost;
    return jump;
}

static void emit_plain_jump(Flow *flow, Edge edge) {
    if (!falls_through(flow, edge)) compiler_emit(flow->compiler, along((Instruction){.op = OP_JUMP}, edge));
}

static bool is_null_test(const Compiler *compiler, const IrInstruction *test) {
    return (test->op == IR_EQUAL || test->op == IR_NOT_EQUAL) && scalar_of(compiler, test->a) == SCALAR_POINTER &&
           is_constant(compiler, test->b);
}

// The branch that `instruction` is, or that it is the test or the negation for. NULL if there is none.
static const IrInstruction *branch_at(const Compiler *compiler, const IrInstruction *instruction) {
    if (instruction->op == IR_BRANCH) return instruction;
    if (instruction->op != IR_NOT && (instruction->op < IR_EQUAL || instruction->op > IR_LESS_EQUAL)) return NULL;
    Scalar scalar = scalar_of(compiler, instruction->a);
    if (scalar != SCALAR_BOOL && !is_narrow_integer(scalar) && !is_null_test(compiler, instruction)) return NULL;
    const IrInstruction *next = instruction + 1;
    return next->op == IR_BRANCH && only_feeds(compiler, instruction->r, next->a) ? next : NULL;
}

// Cells from `low` to `high`, wrapping around.
static Instruction jump_within(uint32_t cell, Cell low, Cell high) {
    return (Instruction){.op = OP_JUMP_WITHIN, .a = cell, .k = low, .span = high - low};
}

// Makes a jump for `left op right`, where one side is a constant. False if no value passes the test.
static bool compare_with_constant(Compiler *compiler, IrOp op, IrReg left, IrReg right, Instruction *jump) {
    bool is_left = is_constant(compiler, left);
    Cell constant = register_of(compiler, is_left ? left : right)->bits;
    Cell least = scalar_is_signed(scalar_of(compiler, left)) ? (Cell)INT64_MIN : 0;
    Cell most = least - 1;
    Cell strict = op == IR_LESS;
    if (strict && constant == (is_left ? most : least)) return false;
    uint32_t cell = compiler_operand(compiler, is_left ? right : left);
    if (op == IR_EQUAL)
        *jump = jump_within(cell, constant, constant);
    else if (op == IR_NOT_EQUAL)
        *jump = jump_within(cell, constant + 1, constant - 1);
    else
        *jump = is_left ? jump_within(cell, constant + strict, most) : jump_within(cell, least, constant - strict);
    return true;
}

static Instruction compare(Compiler *compiler, IrOp op, IrReg left, IrReg right) {
    static const Opcode SIGNED[] = {OP_JUMP_EQUAL, OP_JUMP_NOT_EQUAL, OP_JUMP_SIGNED_LESS, OP_JUMP_SIGNED_LESS_EQUAL};
    static const Opcode UNSIGNED[] = {OP_JUMP_EQUAL, OP_JUMP_NOT_EQUAL, OP_JUMP_UNSIGNED_LESS,
                                      OP_JUMP_UNSIGNED_LESS_EQUAL};
    Instruction jump = {.op = (scalar_is_signed(scalar_of(compiler, left)) ? SIGNED : UNSIGNED)[op - IR_EQUAL]};
    bool has_constant = is_constant(compiler, left) || is_constant(compiler, right);
    if (has_constant && compare_with_constant(compiler, op, left, right, &jump)) return jump;
    jump.a = compiler_operand(compiler, left);
    jump.b = compiler_operand(compiler, right);
    return jump;
}

// A jump that is taken if `test` gives `outcome`.
static Instruction jump_if(Compiler *compiler, const IrInstruction *test, bool outcome) {
    static const IrOp OPPOSITE_WHEN_SWAPPED[] = {IR_NOT_EQUAL, IR_EQUAL, IR_LESS_EQUAL, IR_LESS};
    if (test->op == IR_BRANCH || test->op == IR_NOT) {
        uint32_t cell = compiler_operand(compiler, test->a);
        return outcome == (test->op == IR_BRANCH) ? jump_within(cell, 1, UINT64_MAX) : jump_within(cell, 0, 0);
    }
    if (is_null_test(compiler, test)) {
        Opcode op = outcome == (test->op == IR_EQUAL) ? OP_JUMP_ZERO_PAIR : OP_JUMP_NONZERO_PAIR;
        return (Instruction){.op = op, .a = compiler_operand(compiler, test->a)};
    }
    if (outcome) return compare(compiler, test->op, test->a, test->b);
    return compare(compiler, OPPOSITE_WHEN_SWAPPED[test->op - IR_EQUAL], test->b, test->a);
}

// `cost` is still owed for getting to the test.
static void emit_branch(Flow *flow, const IrInstruction *test, uint32_t cost) {
    const IrInstruction *branch = branch_at(flow->compiler, test);
    Edge if_true = follow(flow, branch, (Edge){branch->b, cost});
    Edge if_false = follow(flow, branch, (Edge){branch->c, cost});
    bool outcome = !falls_through(flow, if_true);
    compiler_emit(flow->compiler, along(jump_if(flow->compiler, test, outcome), outcome ? if_true : if_false));
    emit_plain_jump(flow, outcome ? if_false : if_true);
}

static void emit_jump(Flow *flow, const IrInstruction *jump) {
    Edge edge = follow(flow, jump, (Edge){jump->a, 0});
    const IrInstruction *head = &flow->ir[flow->blocks[edge.label].start];
    if (!falls_through(flow, edge) && branch_at(flow->compiler, head))
        emit_branch(flow, head, edge.cost);
    else
        emit_plain_jump(flow, edge);
}

// Puts a shortcut before `counter += step; jump head`, where the head is `branch counter < limit` or the like.
static void emit_loop_step(Flow *flow, const IrInstruction *add) {
    Compiler *compiler = flow->compiler;
    if (add->op != IR_ADD || !is_narrow_integer(scalar_of(compiler, add->a))) return;
    const IrInstruction *write = add[1].op == IR_MOVE && only_feeds(compiler, add->r, add[1].a) ? add + 1 : add;
    const IrInstruction *jump = write + 1;
    IrReg counter = add->a;
    if (write->r != counter || jump->op != IR_JUMP) return;

    Edge edge = follow(flow, jump, (Edge){jump->a, 0});
    const IrInstruction *test = &flow->ir[flow->blocks[edge.label].start];
    const IrInstruction *branch = branch_at(compiler, test);
    if (!branch || (test->op != IR_LESS && test->op != IR_LESS_EQUAL) || test->a != counter || test->b == counter)
        return;
    bool counts = is_constant(compiler, add->b);
    if (counts && register_of(compiler, add->b)->bits > UINT32_MAX) return;

    Instruction step = {.r = compiler->homes[counter]};
    if (counts)
        step.op = test->op == IR_LESS ? OP_COUNT_LESS : OP_COUNT_LESS_EQUAL;
    else
        step.op = test->op == IR_LESS ? OP_STEP_LESS : OP_STEP_LESS_EQUAL;
    step.a = counts ? (uint32_t)register_of(compiler, add->b)->bits : compiler_operand(compiler, add->b);
    compiler_emit_binary(compiler, along(step, follow(flow, branch, (Edge){branch->b, edge.cost})), test->b);
}

static void emit_block(Flow *flow, Block *block) {
    Compiler *compiler = flow->compiler;
    block->address = (uint32_t)compiler->code.count;
    for (uint32_t index = block->start;; index = compiler->group.end) {
        const IrInstruction *instruction = compiler_start_group(compiler, index);
        if (instruction->op == IR_JUMP) {
            emit_jump(flow, instruction);
            return;
        }
        if (branch_at(compiler, instruction)) {
            emit_branch(flow, instruction, 0);
            return;
        }
        emit_loop_step(flow, instruction);
        compiler_select(compiler, instruction);
        if (ir_is_terminator(instruction->op)) return;
    }
}

void compiler_emit_blocks(Compiler *compiler) {
    const IrFunction *function = compiler->function;
    Flow flow = {compiler, function->code.items, ARENA_NEW(compiler->arena, Block, function->label_count), 0};
    for (uint32_t index = 0; index < function->code.count; index++) {
        if (flow.ir[index].op == IR_LABEL) flow.blocks[flow.ir[index].a].start = index + 1;
    }
    mark_reached(&flow);

    Block *block = &flow.blocks[0];
    for (uint32_t index = 1; index < function->code.count; index++) {
        if (flow.ir[index].op != IR_LABEL || !flow.blocks[flow.ir[index].a].is_reached) continue;
        flow.following = flow.ir[index].a;
        emit_block(&flow, block);
        block = &flow.blocks[flow.following];
    }
    flow.following = function->label_count;
    emit_block(&flow, block);

    FOR_EACH (jump, compiler->code) {
        if (jump->op < OP_JUMP || jump->op > OP_COUNT_LESS_EQUAL_LAST) continue;
        jump->distance = (int32_t)(flow.blocks[jump->distance].address - (jump - compiler->code.items));
    }
}

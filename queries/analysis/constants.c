// This only carries constants to the branches that test them. Whatever can fail, or needs arithmetic, is left to run.
#include "queries/analysis/constants.h"

#include "queries/layout/layout.h"
#include "queries/values/values.h"

typedef struct {
    Db *db;
    Constants constants;
    InstanceId *statics; // by register: the static whose address a temporary holds
    Array(uint32_t) pending;
} Propagation;

static bool is_word(const IrRegister *reg) {
    return reg->scalar == SCALAR_BOOL || (scalar_is_integer(reg->scalar) && scalar_bits(reg->scalar) <= 64);
}

static const IrRegister *known_word(const Propagation *propagation, IrReg reg) {
    const IrRegister *entry = &propagation->constants.registers.items[reg];
    return constants_know(&propagation->constants, reg) && is_word(entry) ? entry : NULL;
}

static void set_bits(IrRegister *result, uint64_t bits) {
    unsigned spare = 64 - scalar_bits(result->scalar);
    result->kind = REGISTER_CONSTANT;
    result->bits =
        scalar_is_signed(result->scalar) ? (uint64_t)((int64_t)(bits << spare) >> spare) : bits << spare >> spare;
}

static void load_static(Propagation *propagation, IrRegister *result, InstanceId instance) {
    Db *db = propagation->db;
    if (result->scalar == SCALAR_POINTER || value_requirement(db, instance) == REQUIRED_MUTABLE_STATIC) return;
    const Value *value = static_value(db, instance);
    if (!value->type.hash || evaluator_layout(db, value->type)->scalar != result->scalar) return;
    size_t size = scalar_bits(result->scalar) / 8;
    if (size <= sizeof(uint64_t)) {
        uint64_t bits = 0;
        memcpy(&bits, value->bytes.items, size);
        set_bits(result, bits);
        return;
    }
    result->kind = REGISTER_CONSTANT;
    result->bits = propagation->constants.pool.count;
    for (size_t i = 0; i < size; i++) PUSH(db, &propagation->constants.pool, value->bytes.items[i]);
}

static bool holds(IrOp test, const IrRegister *left, const IrRegister *right) {
    bool equal = left->bits == right->bits;
    bool less = scalar_is_signed(left->scalar) ? (int64_t)left->bits < (int64_t)right->bits : left->bits < right->bits;
    return test == IR_EQUAL ? equal : test == IR_NOT_EQUAL ? !equal : less || (equal && test == IR_LESS_EQUAL);
}

static void propagate_word(const Propagation *propagation, const IrInstruction *instruction, IrRegister *result) {
    IrOp op = instruction->op;
    bool is_test = op >= IR_EQUAL && op <= IR_LESS_EQUAL;
    bool is_logic = (op == IR_AND || op == IR_OR || op == IR_NOT) && result->scalar == SCALAR_BOOL;
    if (!is_test && !is_logic && op != IR_MOVE && op != IR_CONVERT) return;
    const IrRegister *left = known_word(propagation, instruction->a);
    const IrRegister *right = is_test || op == IR_AND || op == IR_OR ? known_word(propagation, instruction->b) : left;
    if (!left || !right) return;
    if (is_test) {
        set_bits(result, holds(op, left, right));
    } else {
        set_bits(result, op == IR_NOT   ? !left->bits
                         : op == IR_AND ? left->bits & right->bits
                                        : left->bits | right->bits);
    }
}

static void propagate(Propagation *propagation, const IrInstruction *instruction) {
    IrRegister *result = &propagation->constants.registers.items[instruction->r];
    if (!instruction->r || result->kind != REGISTER_TEMPORARY || instruction->flags & IR_CALLS_AT_RUN_TIME) return;
    if (instruction->op == IR_STATIC) {
        propagation->statics[instruction->r] = instruction->instance;
    } else if (instruction->op == IR_LOAD) {
        InstanceId instance = propagation->statics[instruction->a];
        if (instance.hash && !(instruction->flags & IR_VOLATILE)) load_static(propagation, result, instance);
    } else if (is_word(result) && instruction->op == IR_SIZE_OF) {
        const Layout *layout = target_layout(propagation->db, instruction->type);
        if (layout->kind != LAYOUT_FAILED) set_bits(result, layout->size);
    } else if (is_word(result)) {
        propagate_word(propagation, instruction, result);
    }
}

static void reach(Propagation *propagation, uint32_t label) {
    if (!propagation->constants.is_live[label]) PUSH(propagation->db, &propagation->pending, label);
    propagation->constants.is_live[label] = true;
}

static void leave_block(Propagation *propagation, const IrInstruction *terminator) {
    if (terminator->op == IR_JUMP) reach(propagation, terminator->a);
    if (terminator->op != IR_BRANCH) return;
    const IrRegister *condition = known_word(propagation, terminator->a);
    if (!condition || condition->bits) reach(propagation, terminator->b);
    if (!condition || !condition->bits) reach(propagation, terminator->c);
}

// A block is visited after some path to it, and so after every block that defines a temporary that it reads.
Constants constants_propagate(Db *db, const IrFunction *function) {
    Arena *scratch = db_scratch(db);
    Propagation propagation = {.db = db,
                               .constants.is_live = ARENA_NEW(scratch, bool, function->label_count),
                               .statics = ARENA_NEW(scratch, InstanceId, function->registers.count + 1)};
    ARRAY_RESERVE(scratch, &propagation.constants.registers, function->registers.count + 1);
    FOR_EACH (reg, function->registers) PUSH(db, &propagation.constants.registers, *reg);
    FOR_EACH (byte, function->pool) PUSH(db, &propagation.constants.pool, *byte);
    const IrInstruction **starts = ARENA_NEW(scratch, const IrInstruction *, function->label_count);
    FOR_EACH (instruction, function->code) {
        if (instruction->op == IR_LABEL) starts[instruction->a] = instruction;
    }
    reach(&propagation, 0);
    while (propagation.pending.count) {
        const IrInstruction *instruction = starts[propagation.pending.items[--propagation.pending.count]];
        for (; !ir_is_terminator(instruction->op); instruction++) propagate(&propagation, instruction);
        leave_block(&propagation, instruction);
    }
    return propagation.constants;
}

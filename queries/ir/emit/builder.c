#include "queries/ir/emit/builder.h"

#include "core/model/ir_verify.h"

static IrReg add_register(Builder *b, IrRegister entry) {
    if (entry.scalar == SCALAR_NONE) return 0;
    PUSH(b->db, &b->registers, entry);
    return (IrReg)b->registers.count - 1;
}

void build_begin(Builder *b, Db *db) {
    *b = (Builder){.db = db, .word = scalar_integer(db->platform->pointer_bits, false), .reachable = true};
    b->node = NODE_OF_NAME;
    PUSH(db, &b->registers, (IrRegister){0});
    PUSH(db, &b->prologue, (IrInstruction){.op = IR_LABEL, .node = b->node, .a = build_label(b)});
}

IrReg build_parameter(Builder *b, Scalar scalar, bool is_aggregate) {
    INVARIANT(b->registers.count == b->parameter_count + 1);
    b->parameter_count++;
    return add_register(b, (IrRegister){.kind = REGISTER_TEMPORARY, .scalar = scalar, .is_aggregate = is_aggregate});
}

// The registers that an instruction reads, apart from a call's arguments.
static size_t operands_read(const IrInstruction *instruction, IrReg read[3]) {
    IrOp op = instruction->op;
    bool is_call = ir_has_arguments(op);
    bool has_text = op == IR_LITERAL || op == IR_ASSEMBLY || op == IR_FORBID || op == IR_PANIC;
    if (op == IR_LABEL || op == IR_JUMP || has_text) return 0;
    read[0] = is_call ? instruction->c : instruction->a;
    read[1] = instruction->b;
    read[2] = instruction->c;
    return is_call || op == IR_BRANCH || op == IR_FIELD ? 1 : 3;
}

static void widen_lives(Builder *b, const Label *defined_in, Label block, Operands read) {
    FOR_EACH (operand, read) {
        bool crosses = defined_in[*operand] && defined_in[*operand] != block;
        if (crosses) b->registers.items[*operand].kind = REGISTER_VARIABLE;
    }
}

void build_forget_dominance(Builder *b) {
    Label *defined_in = ARENA_NEW(db_scratch(b->db), Label, b->registers.count);
    Label block = 0; // the first, which still dominates everything
    FOR_EACH (instruction, b->code) {
        IrOp op = instruction->op;
        if (op == IR_LABEL) block = instruction->a;
        IrReg read[3];
        widen_lives(b, defined_in, block, (Operands){read, operands_read(instruction, read)});
        if (ir_has_arguments(op) && instruction->b) {
            widen_lives(b, defined_in, block, (Operands){b->arguments.items + instruction->a, instruction->b});
        }
        if (instruction->r) defined_in[instruction->r] = block;
    }
}

IrFunction build_finish(Builder *b) {
    Db *db = b->db;
    build_emit(b, (IrInstruction){.op = IR_INVALID});
    IrFunction function = {
        .parameter_count = b->parameter_count, .label_count = (uint32_t)b->label_uses.count, .result = b->result};
    function.code.count = b->prologue.count + b->code.count;
    IrInstruction *code = engine_keep(db->engine, NULL, function.code.count * sizeof *code);
    memcpy(code, b->prologue.items, b->prologue.count * sizeof *code);
    memcpy(code + b->prologue.count, b->code.items, b->code.count * sizeof *code);
    function.code.items = code;
    KEEP(db, function.registers, b->registers);
    KEEP(db, function.arguments, b->arguments);
    KEEP(db, function.pool, b->pool);
    Text fault = ir_verify(db_scratch(db), &function, false);
    if (fault.size) INVARIANT_FAIL(fault.bytes);
    return function;
}

static uint64_t add_to_pool(Builder *b, const void *bytes, size_t size) {
    if (!size) return 0;
    ARRAY_RESERVE(db_scratch(b->db), &b->pool, size);
    memcpy(b->pool.items + b->pool.count, bytes, size);
    b->pool.count += size;
    return b->pool.count - size;
}

// `bytes` are the constant's IrRegister.bits or, for a wide one, what the pool holds.
static IrReg intern_constant(Builder *b, Scalar scalar, const void *bytes, size_t size) {
    uint64_t *known = map_slot(db_scratch(b->db), &b->constants, hash_bytes(bytes, size, scalar) | 1);
    if (*known) return (IrReg)*known;
    IrRegister entry = {.kind = REGISTER_CONSTANT, .scalar = scalar};
    if (size > sizeof entry.bits) {
        entry.bits = add_to_pool(b, bytes, size);
    } else {
        memcpy(&entry.bits, bytes, sizeof entry.bits);
    }
    *known = add_register(b, entry);
    return (IrReg)*known;
}

IrReg build_constant(Builder *b, Scalar scalar, uint64_t bits) {
    unsigned width = scalar_bits(scalar);
    if (width > 64) return build_number(b, scalar, integer_of_unsigned(bits));
    if (scalar_is_integer(scalar)) {
        bits <<= 64 - width;
        bits = scalar_is_signed(scalar) ? (uint64_t)((int64_t)bits >> (64 - width)) : bits >> (64 - width);
    }
    return intern_constant(b, scalar, &bits, sizeof bits);
}

static IrReg float_of_integer(Builder *b, Scalar scalar, Integer value) {
    if (integer_magnitude_bits(value) > 64) {
        IrReg wide = build_number(b, value.negative ? SCALAR_I256 : SCALAR_U256, value);
        return build_value(b, scalar, (IrInstruction){.op = IR_CONVERT, .a = wide});
    }
    union {
        float narrow;
        double wide;
        uint32_t narrow_bits;
        uint64_t wide_bits;
    } real;
    if (scalar == SCALAR_F32) {
        real.narrow = value.negative ? -(float)value.magnitude[0] : (float)value.magnitude[0];
        return build_constant(b, scalar, real.narrow_bits);
    }
    real.wide = value.negative ? -(double)value.magnitude[0] : (double)value.magnitude[0];
    return build_constant(b, scalar, real.wide_bits);
}

IrReg build_number(Builder *b, Scalar scalar, Integer value) {
    if (scalar_is_float(scalar)) return float_of_integer(b, scalar, value);
    if (scalar_bits(scalar) <= 64) {
        return build_constant(b, scalar, value.negative ? -value.magnitude[0] : value.magnitude[0]);
    }
    uint8_t bytes[32];
    integer_to_bytes(value, scalar, bytes);
    return intern_constant(b, scalar, bytes, scalar_bits(scalar) / 8);
}

bool build_known(const Builder *b, IrReg value, Integer *known) {
    const IrRegister *entry = &b->registers.items[value];
    if (entry->kind != REGISTER_CONSTANT) return false;
    if (!scalar_is_integer(entry->scalar) && entry->scalar != SCALAR_BOOL) return false;
    if (scalar_bits(entry->scalar) > 64) {
        *known = integer_from_bytes(b->pool.items + entry->bits, entry->scalar);
    } else {
        *known = scalar_is_signed(entry->scalar) ? integer_of((int64_t)entry->bits) : integer_of_unsigned(entry->bits);
    }
    return true;
}

IrReg build_variable(Builder *b, Scalar scalar) {
    return add_register(b, (IrRegister){.kind = REGISTER_VARIABLE, .scalar = scalar});
}

IrReg build_variable_from(Builder *b, IrReg value) {
    IrReg variable = build_variable(b, build_scalar_of(b, value));
    build_emit(b, (IrInstruction){.op = IR_MOVE, .r = variable, .a = value});
    return variable;
}

IrReg build_unreserved_slot(Builder *b, TypeId type) {
    return add_register(b, (IrRegister){.kind = REGISTER_SLOT, .scalar = SCALAR_POINTER, .type = type});
}

IrReg build_slot(Builder *b, TypeId type) {
    if (!b->reachable) return 0;
    IrReg slot = (IrReg)map_get(&b->slots.first_free, type.hash);
    if (slot) {
        *map_slot(db_scratch(b->db), &b->slots.first_free, type.hash) = map_get(&b->slots.next_free, slot);
    } else {
        slot = build_unreserved_slot(b, type);
    }
    PUSH(b->db, &b->slots.in_use, slot);
    build_emit(b, (IrInstruction){.op = IR_RESERVE, .a = slot});
    return slot;
}

// A short function shares no slots, since one use that escapes would keep all the others out of registers.
void build_release_slots(Builder *b, size_t count) {
    enum { MOST_REGISTERS_OF_A_SHORT_FUNCTION = 1000 };
    while (b->registers.count > MOST_REGISTERS_OF_A_SHORT_FUNCTION && b->slots.in_use.count > count) {
        IrReg slot = b->slots.in_use.items[--b->slots.in_use.count];
        uint64_t *first = map_slot(db_scratch(b->db), &b->slots.first_free, b->registers.items[slot].type.hash);
        *map_slot(db_scratch(b->db), &b->slots.next_free, slot) = *first;
        *first = slot;
    }
    b->slots.in_use.count = count;
}

IrReg build_lasting_variable(Builder *b, Scalar scalar) {
    IrReg zero = build_constant(b, scalar, 0);
    IrReg variable = build_variable(b, scalar);
    PUSH(b->db, &b->prologue, (IrInstruction){.op = IR_MOVE, .node = NODE_OF_NAME, .r = variable, .a = zero});
    return variable;
}

IrReg build_lasting_slot(Builder *b, TypeId type) {
    IrReg slot = build_unreserved_slot(b, type);
    PUSH(b->db, &b->prologue, (IrInstruction){.op = IR_RESERVE, .node = b->node, .a = slot});
    return slot;
}

void build_emit(Builder *b, IrInstruction instruction) {
    if (!b->reachable) return;
    instruction.node = b->node;
    PUSH(b->db, &b->code, instruction);
    b->reachable = !ir_is_terminator(instruction.op);
}

IrReg build_value(Builder *b, Scalar scalar, IrInstruction instruction) {
    if (!b->reachable) return 0;
    instruction.r = add_register(b, (IrRegister){.kind = REGISTER_TEMPORARY, .scalar = scalar});
    build_emit(b, instruction);
    return instruction.r;
}

IrReg build_with_text(Builder *b, Scalar scalar, IrInstruction instruction, Text text) {
    if (!b->reachable) return 0;
    instruction.immediate = add_to_pool(b, text.bytes, text.size);
    instruction.c = (uint32_t)text.size;
    return build_value(b, scalar, instruction);
}

// Absent arguments are `void` values, and are left out.
IrReg build_call(Builder *b, Scalar scalar, IrInstruction instruction, IrReg into, Operands arguments) {
    if (!b->reachable) return 0;
    instruction.a = (uint32_t)b->arguments.count;
    if (into) PUSH(b->db, &b->arguments, into);
    FOR_EACH (argument, arguments) {
        if (*argument) PUSH(b->db, &b->arguments, *argument);
    }
    instruction.b = (uint32_t)b->arguments.count - instruction.a;
    return build_value(b, scalar, instruction);
}

Label build_label(Builder *b) {
    PUSH(b->db, &b->label_uses, 0);
    return (Label)b->label_uses.count - 1;
}

void build_anchor(Builder *b, Label label) {
    build_jump(b, label);
    b->reachable = b->label_uses.items[label] != 0;
    build_emit(b, (IrInstruction){.op = IR_LABEL, .a = label});
}

void build_place(Builder *b, Label label) {
    uint32_t uses = b->label_uses.items[label];
    if (!uses) return;
    const IrInstruction *last = &b->code.items[b->code.count - 1];
    if (uses == 1 && last->op == IR_JUMP && last->a == label) {
        b->code.count--;
        b->reachable = true;
    } else {
        build_anchor(b, label);
    }
}

Label build_landing(Builder *b) {
    Label label = build_label(b);
    b->label_uses.items[label]++;
    build_anchor(b, label);
    return label;
}

void build_jump(Builder *b, Label label) {
    b->label_uses.items[label] += b->reachable;
    build_emit(b, (IrInstruction){.op = IR_JUMP, .a = label});
}

void build_branch(Builder *b, IrReg condition, Label yes, Label no) {
    if (build_is(b, condition, REGISTER_CONSTANT)) {
        build_jump(b, b->registers.items[condition].bits ? yes : no);
        return;
    }
    b->label_uses.items[yes] += b->reachable;
    b->label_uses.items[no] += b->reachable;
    build_emit(b, (IrInstruction){.op = IR_BRANCH, .a = condition, .b = yes, .c = no});
}

#include "queries/analysis/foreign.h"

#include "queries/foreign/abi/abi.h"
#include "queries/foreign/foreign.h"
#include "queries/layout/layout.h"
#include "queries/types/declared.h"

// What the result of an IR_FIELD stands for, if not for plain memory.
typedef struct {
    bool is_union_tag;
    IrReg record; // of a named bitfield
    uint64_t offset;
    BitPlacement bits;
} Field;

typedef struct {
    Db *db;
    uint32_t node;
    Field *fields; // by register
    Array(IrRegister) registers;
    Array(IrInstruction) code;
    Array(uint8_t) pool;
} Rewriting;

static IrReg add_register(Rewriting *rewriting, IrRegister reg) {
    PUSH(rewriting->db, &rewriting->registers, reg);
    return (IrReg)rewriting->registers.count - 1;
}

static IrReg constant(Rewriting *rewriting, Scalar scalar, uint64_t bits) {
    return add_register(rewriting, (IrRegister){.kind = REGISTER_CONSTANT, .scalar = scalar, .bits = bits});
}

static void emit(Rewriting *rewriting, IrInstruction instruction) {
    instruction.node = rewriting->node;
    PUSH(rewriting->db, &rewriting->code, instruction);
}

static IrReg compute(Rewriting *rewriting, Scalar scalar, IrOp op, IrReg a, IrReg b) {
    IrReg result = add_register(rewriting, (IrRegister){.kind = REGISTER_TEMPORARY, .scalar = scalar});
    TypeId element = PRIMITIVE(op == IR_ELEMENT ? TYPE_UINT8 : TYPE_ERROR);
    emit(rewriting, (IrInstruction){.op = op, .r = result, .a = a, .b = b, .type = element});
    return result;
}

static IrReg shift(Rewriting *rewriting, IrOp op, IrReg value, unsigned count) {
    Scalar scalar = rewriting->registers.items[value].scalar;
    return count ? compute(rewriting, scalar, op, value, constant(rewriting, SCALAR_U32, count)) : value;
}

static IrReg mask(Rewriting *rewriting, IrReg byte, unsigned kept) {
    return compute(rewriting, SCALAR_U8, IR_AND, byte, constant(rewriting, SCALAR_U8, kept));
}

static IrReg byte_address(Rewriting *rewriting, const Field *field, unsigned byte) {
    return compute(rewriting, SCALAR_POINTER, IR_ELEMENT, field->record,
                   constant(rewriting, SCALAR_U64, field->offset + byte));
}

static unsigned working_bits(const Field *field) {
    return field->bits.width > 64 ? 128 : 64;
}

// Byte by byte, which touches no neighbour that C counts as another location, and which LLVM joins again.
static IrReg read_bits(Rewriting *rewriting, const Field *field, TypeId type) {
    Db *db = rewriting->db;
    Scalar word = scalar_integer(working_bits(field), false);
    IrReg value = constant(rewriting, SCALAR_U64, 0);
    for (unsigned byte = 0; field->record && byte < bit_placement_bytes(field->bits); byte++) {
        BitRun run = bit_placement_run(field->bits, byte, db->platform->big_endian);
        IrReg bits = compute(rewriting, SCALAR_U8, IR_LOAD, byte_address(rewriting, field, byte), 0);
        bits = shift(rewriting, IR_SHIFT_RIGHT, mask(rewriting, bits, run.mask), run.byte_shift);
        bits = shift(rewriting, IR_SHIFT_LEFT, compute(rewriting, word, IR_CONVERT, bits, 0), run.value_shift);
        value = byte ? compute(rewriting, word, IR_OR, value, bits) : bits;
    }
    Scalar scalar = type_scalar(db, type);
    if (scalar == SCALAR_BOOL)
        return compute(rewriting, scalar, IR_NOT_EQUAL, value, constant(rewriting, SCALAR_U64, 0));
    if (field->record && c_bitfield_is_signed(db, type)) {
        unsigned spare = working_bits(field) - field->bits.width;
        value = compute(rewriting, scalar_integer(working_bits(field), true), IR_CONVERT,
                        shift(rewriting, IR_SHIFT_LEFT, value, spare), 0);
        value = shift(rewriting, IR_SHIFT_RIGHT, value, spare);
    }
    return compute(rewriting, scalar, IR_CONVERT, value, 0);
}

static void write_bits(Rewriting *rewriting, const Field *field, IrReg stored) {
    IrReg value = compute(rewriting, scalar_integer(working_bits(field), false), IR_CONVERT, stored, 0);
    for (unsigned byte = 0; byte < bit_placement_bytes(field->bits); byte++) {
        BitRun run = bit_placement_run(field->bits, byte, rewriting->db->platform->big_endian);
        IrReg address = byte_address(rewriting, field, byte);
        IrReg bits = shift(rewriting, IR_SHIFT_RIGHT, value, run.value_shift);
        bits = shift(rewriting, IR_SHIFT_LEFT, compute(rewriting, SCALAR_U8, IR_CONVERT, bits, 0), run.byte_shift);
        if (run.mask != UINT8_MAX) {
            IrReg others = compute(rewriting, SCALAR_U8, IR_LOAD, address, 0);
            others = mask(rewriting, others, UINT8_MAX & ~run.mask);
            bits = compute(rewriting, SCALAR_U8, IR_OR, others, mask(rewriting, bits, run.mask));
        }
        emit(rewriting, (IrInstruction){.op = IR_STORE, .a = address, .b = bits});
    }
}

// The address of a bitfield is that of a copy, and a store to the copy also goes to the bits. An unnamed one reads as
// 0.
static void rewrite_bitfield(Rewriting *rewriting, const IrInstruction *instruction, const Layout *layout) {
    Field *field = &rewriting->fields[instruction->r];
    TypeId type = layout->fields.items[instruction->c].type;
    if (!c_field_is_unnamed(rewriting->db, instruction->type, instruction->c)) {
        field->record = add_register(rewriting, (IrRegister){.kind = REGISTER_VARIABLE, .scalar = SCALAR_POINTER});
        field->offset = layout->fields.items[instruction->c].offset;
        field->bits = layout->bits.items[instruction->c];
        emit(rewriting, (IrInstruction){.op = IR_MOVE, .r = field->record, .a = instruction->a});
    }
    IrReg copy = add_register(rewriting, (IrRegister){.kind = REGISTER_SLOT, .scalar = SCALAR_POINTER, .type = type});
    emit(rewriting, (IrInstruction){.op = IR_RESERVE, .a = copy});
    emit(rewriting, (IrInstruction){.op = IR_STORE, .a = copy, .b = read_bits(rewriting, field, type)});
    emit(rewriting, (IrInstruction){.op = IR_MOVE, .r = instruction->r, .a = copy});
}

static bool is_special_field(Db *db, const IrInstruction *instruction) {
    if (instruction->op != IR_FIELD || type_kind(db, instruction->type) != TYPE_STRUCT) return false;
    const Shape *shape = shape_of(db, instruction->type);
    return shape->flags & SHAPE_FOREIGN &&
           (instruction->c == shape->parts.count || c_field_is_bitfield(db, instruction->type, instruction->c));
}

static bool has_signature(const IrInstruction *instruction) {
    return instruction->op == IR_CALL_FOREIGN || instruction->op == IR_FOREIGN_ENTRY;
}

static void rewrite(Rewriting *rewriting, IrInstruction instruction) {
    Db *db = rewriting->db;
    bool is_access = instruction.op == IR_LOAD || instruction.op == IR_STORE;
    const Field *accessed = &rewriting->fields[is_access ? instruction.a : 0];
    rewriting->node = instruction.node;
    if (has_signature(&instruction)) {
        Passings passings = abi_classify(db, instruction.type);
        instruction.immediate = rewriting->pool.count;
        for (size_t i = 0; i < passings.count * sizeof(Passing); i++)
            PUSH(db, &rewriting->pool, ((const uint8_t *)passings.items)[i]);
    } else if (is_special_field(db, &instruction) && target_layout(db, instruction.type)->kind != LAYOUT_FAILED) {
        const Layout *layout = target_layout(db, instruction.type);
        rewriting->fields[instruction.r].is_union_tag = instruction.c == layout->fields.count;
        if (instruction.c < layout->fields.count) rewrite_bitfield(rewriting, &instruction, layout);
        return;
    } else if (accessed->is_union_tag) {
        if (instruction.op == IR_STORE) return;
        instruction = (IrInstruction){.op = IR_MOVE, .r = instruction.r, .a = constant(rewriting, SCALAR_U32, 0)};
    } else if (accessed->record && instruction.op == IR_STORE) {
        write_bits(rewriting, accessed, instruction.b);
    }
    emit(rewriting, instruction);
}

const InstanceIr *foreign_apply_abi(Db *db, const InstanceIr *source) {
    const IrFunction *function = &source->function;
    bool concerns_c = false;
    FOR_EACH (instruction, function->code)
        concerns_c |= has_signature(instruction) || is_special_field(db, instruction);
    if (!concerns_c) return source;
    Rewriting rewriting = {.db = db, .fields = ARENA_NEW(db_scratch(db), Field, function->registers.count + 1)};
    FOR_EACH (reg, function->registers) PUSH(db, &rewriting.registers, *reg);
    FOR_EACH (byte, function->pool) PUSH(db, &rewriting.pool, *byte);
    FOR_EACH (instruction, function->code) rewrite(&rewriting, *instruction);
    InstanceIr *result = arena_copy(db_scratch(db), source, sizeof *source);
    result->function.registers.items = rewriting.registers.items;
    result->function.registers.count = rewriting.registers.count;
    result->function.code.items = rewriting.code.items;
    result->function.code.count = rewriting.code.count;
    result->function.pool.items = rewriting.pool.items;
    result->function.pool.count = rewriting.pool.count;
    return result;
}

#include "cte/machine/replay.h"

#include "core/base/invariant.h"
#include "cte/numbers/arithmetic.h"

// An offset that no later arithmetic can plausibly bring back into an object.
#define LOST_OFFSET ((uint64_t)1 << 63)

static const IrFunction *running(const Evaluation *evaluation) {
    return evaluation->call->routine->function;
}

static Cell *home_of(const Evaluation *evaluation, IrReg reg) {
    return evaluation->frame + evaluation->call->routine->bytecode->homes[reg];
}

static Scalar scalar_in(const Evaluation *evaluation, IrReg reg) {
    return running(evaluation)->registers.items[reg].scalar;
}

static Operand read_register(const Evaluation *evaluation, IrReg reg) {
    Operand operand = {.scalar = scalar_in(evaluation, reg)};
    if (running(evaluation)->registers.items[reg].kind == REGISTER_CONSTANT) {
        bytecode_constant(running(evaluation), reg, operand.bits.cells);
    } else {
        memcpy(operand.bits.cells, home_of(evaluation, reg), cells_of(operand.scalar) * sizeof(Cell));
    }
    return operand;
}

static void write_register(Evaluation *evaluation, IrReg reg, Bits bits) {
    memcpy(home_of(evaluation, reg), bits.cells, cells_of(scalar_in(evaluation, reg)) * sizeof(Cell));
}

static Pointer read_pointer(const Evaluation *evaluation, IrReg reg) {
    Bits bits = read_register(evaluation, reg).bits;
    return (Pointer){bits.cells[0], bits.cells[1]};
}

static Bits bits_of(Pointer pointer) {
    return (Bits){{pointer.handle, pointer.offset}};
}

static Exact read_integer(const Evaluation *evaluation, IrReg reg) {
    Operand operand = read_register(evaluation, reg);
    return exact_of(operand.bits, operand.scalar);
}

// A count that is negative or too large is the largest.
static uint64_t read_count(const Evaluation *evaluation, IrReg reg) {
    if (!reg) return 1;
    Exact count = read_integer(evaluation, reg);
    return exact_fits(&count, SCALAR_U64) ? count.limbs[0] : UINT64_MAX;
}

static uint64_t size_of_many(Evaluation *evaluation, TypeId type, uint64_t count) {
    uint64_t size = 0;
    return __builtin_mul_overflow(host_layout(evaluation, type)->size, count, &size) ? UINT64_MAX : size;
}

static Text pool_text(const Evaluation *evaluation, const IrInstruction *instruction) {
    if (!instruction->c) return TEXT("");
    return (Text){(const char *)running(evaluation)->pool.items + instruction->immediate, instruction->c};
}

static _Noreturn void panic(Evaluation *evaluation, PanicReason reason, Text message) {
    evaluation_stop(evaluation, (CteResult){.status = CTE_PANIC, .reason = reason, .text = message});
}

static Bits compute(Evaluation *evaluation, const IrInstruction *instruction) {
    Operand left = read_register(evaluation, instruction->a);
    bool is_unary = instruction->op == IR_NEGATE || instruction->op == IR_NOT;
    Operand right = is_unary ? left : read_register(evaluation, instruction->b);
    if (left.scalar == SCALAR_POINTER) left.scalar = right.scalar = SCALAR_U128;
    Bits result;
    PanicReason reason = arithmetic_apply(instruction, &left, &right, &result);
    if (reason) panic(evaluation, reason, TEXT(""));
    return result;
}

static Pointer target_address(const Evaluation *evaluation, uint64_t address) {
    address &= evaluation->word_mask;
    return (Pointer){address ? ADDRESS_HANDLE : NULL_HANDLE, address};
}

static Bits convert(Evaluation *evaluation, const IrInstruction *instruction) {
    Operand operand = read_register(evaluation, instruction->a);
    Scalar to = scalar_in(evaluation, instruction->r);
    if (operand.scalar == to) return operand.bits;
    if (to == SCALAR_POINTER) return bits_of(target_address(evaluation, operand.bits.cells[0]));
    if (operand.scalar == SCALAR_POINTER) {
        Pointer pointer = read_pointer(evaluation, instruction->a);
        if (pointer.handle != NULL_HANDLE && pointer.handle != ADDRESS_HANDLE) {
            evaluation_fail(evaluation, CTE_FORBIDDEN, TEXT("conversion of a pointer to an integer"));
        }
        operand = (Operand){SCALAR_U64, {{pointer.offset & evaluation->word_mask}}};
    }
    return arithmetic_convert(&operand, to);
}

static size_t size_in_memory(Scalar scalar) {
    return scalar == SCALAR_POINTER ? sizeof(Pointer) : scalar_bits(scalar) / 8;
}

static uint8_t *place_of(Evaluation *evaluation, const IrInstruction *instruction, Scalar scalar) {
    if (instruction->flags & IR_VOLATILE) evaluation_fail(evaluation, CTE_FORBIDDEN, TEXT("volatile access"));
    return memory_access(evaluation, read_pointer(evaluation, instruction->a), size_in_memory(scalar),
                         instruction->op == IR_STORE);
}

static Bits load(Evaluation *evaluation, const IrInstruction *instruction) {
    Scalar scalar = scalar_in(evaluation, instruction->r);
    Exact value = {0};
    memcpy(value.limbs, place_of(evaluation, instruction, scalar), size_in_memory(scalar));
    return exact_wrap(&value, scalar == SCALAR_POINTER ? SCALAR_U128 : scalar);
}

static void store(Evaluation *evaluation, const IrInstruction *instruction) {
    Operand value = read_register(evaluation, instruction->b);
    memcpy(place_of(evaluation, instruction, value.scalar), value.bits.cells, size_in_memory(value.scalar));
}

// A target address moves by the target's sizes.
static const Layout *layout_at(Evaluation *evaluation, Pointer pointer, TypeId type) {
    return pointer.handle == ADDRESS_HANDLE ? host_target_layout(evaluation, type) : host_layout(evaluation, type);
}

static Pointer moved(const Evaluation *evaluation, Pointer pointer, uint64_t distance) {
    pointer.offset += distance;
    return pointer.handle == ADDRESS_HANDLE ? target_address(evaluation, pointer.offset) : pointer;
}

uint64_t replay_field_offset(const Layout *layout, uint32_t field) {
    INVARIANT(field < layout->fields.count);
    return layout->fields.items[field].offset;
}

static Pointer field(Evaluation *evaluation, const IrInstruction *instruction) {
    Pointer base = read_pointer(evaluation, instruction->a);
    return moved(evaluation, base, replay_field_offset(layout_at(evaluation, base, instruction->type), instruction->c));
}

static void check_bounds(Evaluation *evaluation, const Exact *index, Exact length) {
    if (exact_is_negative(index) || exact_compare(index, &length) >= 0)
        panic(evaluation, PANIC_BOUNDS_FAILURE, TEXT(""));
}

static Pointer element(Evaluation *evaluation, const IrInstruction *instruction) {
    Pointer base = read_pointer(evaluation, instruction->a);
    Exact index = read_integer(evaluation, instruction->b);
    if (instruction->op == IR_SEQUENCE_ELEMENT) {
        size_t length_size = (size_t)__builtin_popcountll(evaluation->word_mask) / 8;
        const uint8_t *descriptor = memory_access(evaluation, base, sizeof base + length_size, false);
        Exact length = {0};
        memcpy(&base, descriptor, sizeof base);
        memcpy(length.limbs, descriptor + sizeof base, length_size);
        check_bounds(evaluation, &index, length);
    }
    if (instruction->c) check_bounds(evaluation, &index, read_integer(evaluation, instruction->c));
    Exact distance = exact_multiply(&index, &(Exact){{layout_at(evaluation, base, instruction->type)->size}});
    if (base.handle != ADDRESS_HANDLE && !exact_fits(&distance, SCALAR_I64)) return (Pointer){base.handle, LOST_OFFSET};
    return moved(evaluation, base, distance.limbs[0]);
}

static void fill(Evaluation *evaluation, const IrInstruction *instruction) {
    uint64_t count = read_count(evaluation, instruction->c);
    uint64_t size = size_of_many(evaluation, instruction->type, count);
    bool copies = instruction->op == IR_COPY;
    Pointer source = copies ? read_pointer(evaluation, instruction->b) : (Pointer){0};
    // A mutable static cannot be read even if it has no size.
    if (count) memory_read_static(evaluation, source);
    if (!size) return;
    const uint8_t *from = copies ? memory_access(evaluation, source, size, false) : NULL;
    uint8_t *to = memory_access(evaluation, read_pointer(evaluation, instruction->a), size, true);
    evaluation_charge_steps(evaluation, size / BYTES_PER_STEP);
    if (copies)
        memmove(to, from, size);
    else
        memset(to, 0, size);
}

static Pointer allocate(Evaluation *evaluation, const IrInstruction *instruction) {
    uint64_t size = size_of_many(evaluation, instruction->type, read_count(evaluation, instruction->a));
    return memory_allocate(evaluation, STORAGE_ALLOCATED, instruction->type, size);
}

static Pointer literal(Evaluation *evaluation, const IrInstruction *instruction) {
    Text text = pool_text(evaluation, instruction);
    return memory_new_literal(evaluation, (const uint8_t *)text.bytes, text.size);
}

static Bits size_of(Evaluation *evaluation, const IrInstruction *instruction) {
    Exact size = {{host_target_layout(evaluation, instruction->type)->size}};
    return exact_wrap(&size, scalar_in(evaluation, instruction->r));
}

static Bits difference(Evaluation *evaluation, const IrInstruction *instruction) {
    Pointer to = read_pointer(evaluation, instruction->a);
    Pointer from = read_pointer(evaluation, instruction->b);
    if (to.handle != from.handle) {
        evaluation_fail(evaluation, CTE_BAD_ACCESS, TEXT("a difference of pointers into two objects"));
    }
    uint64_t size = layout_at(evaluation, to, instruction->type)->size;
    bool is_negative = to.offset < from.offset;
    uint64_t elements = size ? (is_negative ? from.offset - to.offset : to.offset - from.offset) / size : 0;
    return exact_wrap(&(Exact){{is_negative ? -elements : elements}}, scalar_in(evaluation, instruction->r));
}

static void reserve(Evaluation *evaluation, IrReg slot) {
    uint64_t size = host_layout(evaluation, running(evaluation)->registers.items[slot].type)->size;
    memory_reserve(evaluation, home_of(evaluation, slot), size);
}

static void execute(Evaluation *evaluation, const IrInstruction *instruction) {
    Bits result = {0};
    switch ((IrOp)instruction->op) {
    case IR_MOVE:
    case IR_REINTERPRET: result = read_register(evaluation, instruction->a).bits; break;
    case IR_ADD ... IR_OVERFLOWS: result = compute(evaluation, instruction); break;
    case IR_CONVERT: result = convert(evaluation, instruction); break;
    case IR_LOAD: result = load(evaluation, instruction); break;
    case IR_FIELD: result = bits_of(field(evaluation, instruction)); break;
    case IR_ELEMENT:
    case IR_SEQUENCE_ELEMENT: result = bits_of(element(evaluation, instruction)); break;
    case IR_STATIC: result = bits_of(memory_name_static(evaluation, instruction->instance)); break;
    case IR_FUNCTION: result = bits_of(memory_name(evaluation, STORAGE_FUNCTION, instruction->instance)); break;
    case IR_LITERAL: result = bits_of(literal(evaluation, instruction)); break;
    case IR_SIZE_OF: result = size_of(evaluation, instruction); break;
    case IR_DIFFERENCE: result = difference(evaluation, instruction); break;
    case IR_ALLOCATE: result = bits_of(allocate(evaluation, instruction)); break;
    case IR_RESERVE: reserve(evaluation, instruction->a); return;
    case IR_STORE: store(evaluation, instruction); return;
    case IR_COPY:
    case IR_ZERO: fill(evaluation, instruction); return;
    case IR_FREE: memory_free(evaluation, read_pointer(evaluation, instruction->a)); return;
    case IR_CALL_FOREIGN:
    case IR_FOREIGN_ENTRY: evaluation_fail(evaluation, CTE_FORBIDDEN, TEXT("a foreign call"));
    case IR_ASSEMBLY: evaluation_fail(evaluation, CTE_FORBIDDEN, TEXT("inline assembly"));
    case IR_SYSTEM_CALL: evaluation_fail(evaluation, CTE_FORBIDDEN, TEXT("a system call"));
    case IR_FORBID: evaluation_fail(evaluation, CTE_FORBIDDEN, pool_text(evaluation, instruction));
    case IR_PANIC: panic(evaluation, instruction->detail, pool_text(evaluation, instruction));
    case IR_INVALID: evaluation_fail(evaluation, CTE_DEPENDENCY_FAILED, TEXT(""));
    case IR_CALL:
    case IR_CALL_POINTER:
    case IR_LABEL ... IR_RETURN: INVARIANT_FAIL("control flow cannot be replayed");
    }
    write_register(evaluation, instruction->r, result);
}

void replay_instruction(Evaluation *evaluation) {
    const Origin *origin = origin_of(evaluation->call->routine, evaluation->at);
    for (uint32_t index = origin->first; index < origin->end; index++) {
        evaluation->replaying = &running(evaluation)->code.items[index];
        execute(evaluation, evaluation->replaying);
    }
    evaluation->replaying = NULL;
}

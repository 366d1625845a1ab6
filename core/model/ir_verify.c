#include "core/model/ir_verify.h"

typedef struct {
    const IrFunction *function;
    bool residual;
    bool *is_written; // by register
    bool *is_placed;  // by label
    const char *fault;
} Verifier;

static void require(Verifier *verifier, bool holds, const char *fault) {
    if (!holds && !verifier->fault) verifier->fault = fault;
}

static bool within(uint64_t start, uint64_t count, uint64_t size) {
    return start <= size && count <= size - start;
}

static bool is_canonical(Scalar scalar, uint64_t bits) {
    if (scalar == SCALAR_BOOL) return bits <= 1;
    unsigned spare = 64 - scalar_bits(scalar);
    if (scalar_is_signed(scalar)) return (int64_t)(bits << spare) >> spare == (int64_t)bits;
    return bits << spare >> spare == bits;
}

static void verify_constant(Verifier *verifier, const IrRegister *constant) {
    unsigned bits = scalar_bits(constant->scalar);
    if (constant->scalar == SCALAR_POINTER) {
        require(verifier, verifier->residual || !constant->bits, "a pointer constant is not null");
    } else if (bits > 64) {
        require(verifier, within(constant->bits, bits / 8, verifier->function->pool.count),
                "a wide constant lies outside the pool");
    } else {
        require(verifier, is_canonical(constant->scalar, constant->bits), "a constant is not extended by its sign");
    }
}

static void verify_register(Verifier *verifier, IrReg index) {
    const IrRegister *entry = &verifier->function->registers.items[index];
    require(verifier, entry->kind <= REGISTER_SLOT, "its kind is unknown");
    require(verifier, entry->scalar > SCALAR_NONE && entry->scalar <= SCALAR_POINTER, "it has no scalar type");
    if (verifier->fault) return;
    bool is_parameter = index <= verifier->function->parameter_count;
    require(verifier, !is_parameter || entry->kind <= REGISTER_VARIABLE, "a parameter is a constant or a slot");
    require(verifier, entry->kind != REGISTER_SLOT || entry->scalar == SCALAR_POINTER, "a slot is not a pointer");
    if (entry->kind == REGISTER_CONSTANT) verify_constant(verifier, entry);
    verifier->is_written[index] = is_parameter || entry->kind != REGISTER_TEMPORARY;
}

// Checks that an operand may be read here, and gives its type.
static Scalar use(Verifier *verifier, IrReg operand) {
    bool exists = operand && operand < verifier->function->registers.count;
    require(verifier, exists, "an operand is absent or is no register");
    if (!exists) return SCALAR_NONE;
    require(verifier, verifier->is_written[operand], "a temporary is read before it is written");
    return verifier->function->registers.items[operand].scalar;
}

// Checks that a result may be written here, and gives its type. It comes after the instruction's uses.
static Scalar define(Verifier *verifier, IrReg result) {
    bool exists = result && result < verifier->function->registers.count;
    require(verifier, exists, "the result is absent or is no register");
    if (!exists) return SCALAR_NONE;
    const IrRegister *entry = &verifier->function->registers.items[result];
    require(verifier, entry->kind <= REGISTER_VARIABLE, "a constant or a slot is written");
    require(verifier, entry->kind != REGISTER_TEMPORARY || !verifier->is_written[result],
            "a temporary is written twice");
    verifier->is_written[result] = true;
    return entry->scalar;
}

static void use_pointer(Verifier *verifier, IrReg operand) {
    require(verifier, use(verifier, operand) == SCALAR_POINTER, "an address is not a pointer");
}

static void use_integer(Verifier *verifier, IrReg operand) {
    require(verifier, scalar_is_integer(use(verifier, operand)), "an index or a count is not an integer");
}

static Scalar use_pair(Verifier *verifier, const IrInstruction *instruction) {
    Scalar scalar = use(verifier, instruction->a);
    require(verifier, use(verifier, instruction->b) == scalar, "the operands differ in type");
    return scalar;
}

static void use_label(Verifier *verifier, uint32_t label) {
    require(verifier, label < verifier->function->label_count && verifier->is_placed[label], "a target has no block");
}

static void use_pool(Verifier *verifier, const IrInstruction *instruction) {
    require(verifier, within(instruction->immediate, instruction->c, verifier->function->pool.count),
            "its bytes lie outside the pool");
}

static void define_as(Verifier *verifier, IrReg result, Scalar scalar) {
    require(verifier, define(verifier, result) == scalar, "the result has the wrong type");
}

static bool is_number(Scalar scalar) {
    return scalar_is_integer(scalar) || scalar_is_float(scalar);
}

static bool can_overflow(unsigned op) {
    return op == IR_ADD || op == IR_SUBTRACT || op == IR_MULTIPLY;
}

static bool accepts(IrOp op, Scalar scalar) {
    if (op == IR_MOVE || op == IR_EQUAL || op == IR_NOT_EQUAL || scalar_is_integer(scalar)) return true;
    if (op >= IR_AND && op <= IR_NOT) return scalar == SCALAR_BOOL;
    return scalar_is_float(scalar) && op != IR_SHIFT_LEFT && op != IR_SHIFT_RIGHT && op != IR_OVERFLOWS;
}

static void verify_computation(Verifier *verifier, const IrInstruction *instruction) {
    IrOp op = instruction->op;
    bool is_shift = op == IR_SHIFT_LEFT || op == IR_SHIFT_RIGHT;
    bool is_pair = !is_shift && op != IR_MOVE && op != IR_NEGATE && op != IR_NOT;
    Scalar scalar = is_pair ? use_pair(verifier, instruction) : use(verifier, instruction->a);
    if (is_shift) use_integer(verifier, instruction->b);
    require(verifier, accepts(op, scalar), "it does not apply to its operands' type");
    require(verifier, op != IR_OVERFLOWS || can_overflow(instruction->detail), "it names no operation that overflows");
    define_as(verifier, instruction->r, op >= IR_EQUAL ? SCALAR_BOOL : scalar);
}

static bool converts(Scalar from, Scalar to) {
    if (from == to) return true;
    if (from == SCALAR_POINTER || to == SCALAR_POINTER) return scalar_is_integer(from) || scalar_is_integer(to);
    return is_number(to);
}

static bool is_pattern_of(Scalar integer, Scalar real) {
    return scalar_is_float(real) && integer == scalar_integer(scalar_bits(real), false);
}

static void verify_conversion(Verifier *verifier, const IrInstruction *instruction) {
    Scalar from = use(verifier, instruction->a);
    Scalar to = define(verifier, instruction->r);
    require(verifier,
            instruction->op == IR_CONVERT ? converts(from, to) : is_pattern_of(from, to) || is_pattern_of(to, from),
            "there is no such conversion");
}

static void verify_call(Verifier *verifier, const IrInstruction *instruction) {
    bool is_listed = within(instruction->a, instruction->b, verifier->function->arguments.count);
    require(verifier, is_listed, "its arguments lie outside the list");
    for (size_t i = 0; is_listed && i < instruction->b; i++) {
        use(verifier, verifier->function->arguments.items[instruction->a + i]);
    }
    if (instruction->op == IR_CALL_POINTER || instruction->op == IR_CALL_FOREIGN) use_pointer(verifier, instruction->c);
    if (instruction->op == IR_ASSEMBLY) use_pool(verifier, instruction);
    require(verifier, instruction->op != IR_SYSTEM_CALL || (instruction->b >= 1 && instruction->b <= 10),
            "it needs a number and at most nine arguments");
    if (instruction->r) define(verifier, instruction->r);
}

static void verify_operands(Verifier *verifier, const IrInstruction *instruction) {
    const IrFunction *function = verifier->function;
    switch ((IrOp)instruction->op) {
    case IR_MOVE ... IR_OVERFLOWS: verify_computation(verifier, instruction); break;
    case IR_CONVERT:
    case IR_REINTERPRET: verify_conversion(verifier, instruction); break;
    case IR_RESERVE:
        require(verifier,
                use(verifier, instruction->a) && function->registers.items[instruction->a].kind == REGISTER_SLOT,
                "its operand is not a slot");
        break;
    case IR_LOAD:
        use_pointer(verifier, instruction->a);
        define(verifier, instruction->r);
        break;
    case IR_STORE:
        use_pointer(verifier, instruction->a);
        use(verifier, instruction->b);
        break;
    case IR_FIELD:
        use_pointer(verifier, instruction->a);
        define_as(verifier, instruction->r, SCALAR_POINTER);
        break;
    case IR_ELEMENT:
    case IR_SEQUENCE_ELEMENT:
        use_pointer(verifier, instruction->a);
        use_integer(verifier, instruction->b);
        if (instruction->c) use_integer(verifier, instruction->c);
        define_as(verifier, instruction->r, SCALAR_POINTER);
        break;
    case IR_COPY:
    case IR_ZERO:
        use_pointer(verifier, instruction->a);
        if (instruction->op == IR_COPY) use_pointer(verifier, instruction->b);
        if (instruction->c) use_integer(verifier, instruction->c);
        break;
    case IR_LITERAL: use_pool(verifier, instruction); __attribute__((fallthrough));
    case IR_STATIC:
    case IR_FUNCTION: define_as(verifier, instruction->r, SCALAR_POINTER); break;
    case IR_SIZE_OF:
        require(verifier, scalar_is_integer(define(verifier, instruction->r)), "a size is not an integer");
        break;
    case IR_DIFFERENCE:
        use_pointer(verifier, instruction->a);
        use_pointer(verifier, instruction->b);
        require(verifier, scalar_is_signed(define(verifier, instruction->r)), "a difference is not a signed integer");
        break;
    case IR_ALLOCATE:
        use_integer(verifier, instruction->a);
        define_as(verifier, instruction->r, SCALAR_POINTER);
        break;
    case IR_FREE:
        use_pointer(verifier, instruction->a);
        use_integer(verifier, instruction->b);
        break;
    case IR_CALL ... IR_SYSTEM_CALL: verify_call(verifier, instruction); break;
    case IR_FOREIGN_ENTRY: require(verifier, instruction == function->code.items + 1, "it is not first"); break;
    case IR_FORBID: use_pool(verifier, instruction); break;
    case IR_JUMP: use_label(verifier, instruction->a); break;
    case IR_BRANCH:
        require(verifier, use(verifier, instruction->a) == SCALAR_BOOL, "the condition is not a bool");
        use_label(verifier, instruction->b);
        use_label(verifier, instruction->c);
        break;
    case IR_RETURN:
        require(verifier, (instruction->a ? use(verifier, instruction->a) : SCALAR_NONE) == function->result,
                "its operand is not of the function's result type");
        break;
    case IR_PANIC:
        use_pool(verifier, instruction);
        require(verifier, instruction->detail && instruction->detail <= PANIC_STRING_MATERIALIZATION_FAILURE,
                "its reason is unknown");
        break;
    case IR_LABEL:
    case IR_INVALID: break;
    }
}

static void verify_instruction(Verifier *verifier, size_t index) {
    const IrInstruction *instruction = &verifier->function->code.items[index];
    IrOp op = instruction->op;
    bool is_abstract = (op >= IR_SIZE_OF && op <= IR_FREE) || op == IR_FORBID;
    require(verifier, !verifier->residual || !is_abstract, "it cannot be in residual code");
    require(verifier, !(instruction->flags & IR_WRAPPING) || can_overflow(op), "it cannot wrap");
    verify_operands(verifier, instruction);
}

static void verify_place(Verifier *verifier, size_t index) {
    const IrFunction *function = verifier->function;
    const IrInstruction *instruction = &function->code.items[index];
    bool starts_block = index == 0 || ir_is_terminator(instruction[-1].op);
    require(verifier, instruction->op <= IR_INVALID, "the operation is unknown");
    require(verifier, !starts_block || instruction->op == IR_LABEL, "a block does not start with a label");
    require(verifier, index + 1 < function->code.count || ir_is_terminator(instruction->op),
            "the last block has no terminator");
    if (instruction->op != IR_LABEL) return;
    require(verifier, starts_block, "the block before it has no terminator");
    require(verifier, index || !instruction->a, "the code does not start with label 0");
    require(verifier, instruction->a < function->label_count, "the label is past the function's count");
    if (verifier->fault) return;
    require(verifier, !verifier->is_placed[instruction->a], "the label starts two blocks");
    verifier->is_placed[instruction->a] = true;
}

// Stops at the first fault, and gives its index.
static size_t verify_code(Verifier *verifier, void (*verify)(Verifier *, size_t)) {
    size_t index = 0;
    for (; index < verifier->function->code.count; index++) {
        verify(verifier, index);
        if (verifier->fault) break;
    }
    return index;
}

Text ir_verify(Arena *arena, const IrFunction *function, bool residual) {
    if (!function->code.count) return function->registers.count ? TEXT("the function has no code") : TEXT("");
    if (function->parameter_count && function->parameter_count >= function->registers.count) {
        return TEXT("the function has more parameters than registers");
    }
    ArenaMark mark = arena_mark(arena);
    Verifier verifier = {.function = function, .residual = residual};
    verifier.is_written = ARENA_NEW(arena, bool, function->registers.count + function->label_count);
    verifier.is_placed = verifier.is_written + function->registers.count;
    for (IrReg index = 1; index < function->registers.count; index++) {
        verify_register(&verifier, index);
        if (verifier.fault) return text_format(arena, "register %u: %s", index, verifier.fault);
    }
    size_t index = verify_code(&verifier, verify_place);
    if (!verifier.fault) index = verify_code(&verifier, verify_instruction);
    arena_rewind(arena, mark);
    if (!verifier.fault) return TEXT("");
    IrOp op = function->code.items[index].op;
    return text_format(arena, "instruction %zu (%s): %s", index, op <= IR_INVALID ? ir_op_name(op) : "?",
                       verifier.fault);
}

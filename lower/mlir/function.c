// Blocks, control flow and calls.
#include "lower/mlir/function.h"

#include "core/base/invariant.h"
#include "lower/symbol.h"

MlirType function_type(const Builder *builder, const IrFunction *ir) {
    INVARIANT(!ir->parameter_count || ir->parameter_count < ir->registers.count);
    MlirType *parameters = ARENA_NEW(builder->arena, MlirType, ir->parameter_count);
    for (size_t i = 0; i < ir->parameter_count; i++) {
        parameters[i] = stored_type(builder, ir->registers.items[i + 1].scalar);
        INVARIANT(parameters[i].ptr);
    }
    return builder_function_type(builder, stored_type(builder, (Scalar)ir->result), parameters, ir->parameter_count);
}

// Lines count from 1 here, since LLVM takes 0 for no line.
MlirLocation function_location(const Function *function, size_t position) {
    const CodeFunction *code = function->code;
    INVARIANT(position == 0 || position < code->positions.count);
    CodePosition place = code->positions.count ? code->positions.items[position] : (CodePosition){0};
    return mlirLocationFileLineColGet(function->builder->context, mlirStringRefCreateFromCString("item"),
                                      place.line + 1, place.column);
}

MlirOperation function_build_sec(Function *function, const Operation *operation) {
    MlirOperation made = build_operation(function->builder, operation);
    ARRAY_PUSH(function->builder->arena, &function->sec_operations, made);
    return made;
}

static Text symbol_of(const Function *function, const IrInstruction *instruction) {
    INVARIANT(instruction->immediate < function->code->symbols.count);
    return symbol_spelling(function->builder->arena, function->code->symbols.items[instruction->immediate].name);
}

static const IrReg *argument_registers(const Function *function, const IrInstruction *instruction) {
    const IrFunction *ir = &function->code->ir;
    INVARIANT((size_t)instruction->a + instruction->b <= ir->arguments.count);
    return instruction->b ? ir->arguments.items + instruction->a : NULL;
}

static void translate_call(Function *function, const IrInstruction *instruction) {
    Builder *builder = function->builder;
    const IrReg *registers = argument_registers(function, instruction);
    MlirValue *values = ARENA_NEW(builder->arena, MlirValue, instruction->b);
    for (size_t i = 0; i < instruction->b; i++) values[i] = register_read_stored(function, registers[i]);
    Values arguments = {values, instruction->b};
    MlirType type = stored_type(builder, instruction->r ? register_scalar(function, instruction->r) : SCALAR_NONE);
    MlirValue result = instruction->op == IR_CALL
                           ? build_call(builder, symbol_of(function, instruction), type, arguments)
                           : build_indirect_call(builder, register_read(function, instruction->c), type, arguments);
    if (instruction->r) register_write_stored(function, instruction->r, result);
}

static void translate_system_call(Function *function, const IrInstruction *instruction) {
    Builder *builder = function->builder;
    const Target *target = builder->target;
    INVARIANT(instruction->b >= 1 && instruction->b <= SYSTEM_CALL_OPERANDS);
    const IrReg *registers = argument_registers(function, instruction);
    MlirValue operands[SYSTEM_CALL_OPERANDS];
    TextBuffer constraints = {.arena = builder->arena};
    text_appendf(&constraints, "={%s},", target->system_call_result);
    for (size_t i = 0; i < instruction->b; i++) {
        operands[i] = register_read_as(function, registers[i], builder->word);
        text_appendf(&constraints, "{%s},", target->system_call_operands[i]);
    }
    text_append(&constraints, text_of(target->system_call_clobbers));
    MlirValue result = BUILD_VALUE(builder, "llvm.inline_asm", .result = builder->types[builder->word],
                                   .more_operands = {operands, instruction->b},
                                   .attributes = {{"asm_string", builder_string(builder, text_of(target->system_call))},
                                                  {"constraints", builder_string(builder, text_finish(&constraints))},
                                                  {"has_side_effects", builder_flag(builder, true)}});
    if (!instruction->r) return;
    Scalar signed_word = scalar_integer(scalar_bits(builder->word), true);
    register_write(function, instruction->r,
                   translate_conversion(builder, result, signed_word, register_scalar(function, instruction->r)));
}

static void translate_panic(Function *function, const IrInstruction *instruction) {
    Builder *builder = function->builder;
    MlirValue message = instruction->c ? translate_literal(function, instruction) : build_null(builder);
    Operation panic = {.name = "sec.panic",
                       .operands = {message, build_word(builder, instruction->c)},
                       .attributes = {{"reason", builder_integer(builder, instruction->detail)}}};
    function_build_sec(function, &panic);
    BUILD(builder, "llvm.unreachable");
}

static void build_trap(Builder *builder) {
    BUILD(builder, "llvm.intr.trap");
    BUILD(builder, "llvm.unreachable");
}

// The value for register `r`, or null if the instruction has none or has written it itself.
static MlirValue translate_instruction(Function *function, const IrInstruction *instruction) {
    Builder *builder = function->builder;
    IrReg a = instruction->a;
    switch ((IrOp)instruction->op) {
    case IR_MOVE: return register_read(function, a);
    case IR_ADD:
    case IR_SUBTRACT:
    case IR_MULTIPLY:
    case IR_DIVIDE:
    case IR_REMAINDER: return translate_arithmetic(function, instruction);
    case IR_NEGATE: return translate_negate(function, instruction);
    case IR_AND:
    case IR_OR:
    case IR_XOR:
    case IR_NOT: return translate_bitwise(function, instruction);
    case IR_SHIFT_LEFT:
    case IR_SHIFT_RIGHT: return translate_shift(function, instruction);
    case IR_EQUAL:
    case IR_NOT_EQUAL:
    case IR_LESS:
    case IR_LESS_EQUAL: return translate_comparison(function, instruction);
    case IR_OVERFLOWS: return translate_overflows(function, instruction);
    case IR_CONVERT: return register_read_as(function, a, register_scalar(function, instruction->r));
    case IR_REINTERPRET:
        return build_unary(builder, "llvm.bitcast", register_read(function, a),
                           builder->types[register_scalar(function, instruction->r)]);
    case IR_FIELD: return build_offset(builder, register_read(function, a), instruction->immediate);
    case IR_ELEMENT: return translate_element(function, instruction);
    case IR_SEQUENCE_ELEMENT: return translate_sequence_element(function, instruction);
    case IR_STATIC: return build_data_address(builder, symbol_of(function, instruction));
    case IR_FUNCTION: return build_function_address(builder, symbol_of(function, instruction));
    case IR_LITERAL: return translate_literal(function, instruction);
    case IR_RESERVE: break;
    case IR_LOAD: translate_load(function, instruction); break;
    case IR_STORE: translate_store(function, instruction); break;
    case IR_COPY: translate_copy(function, instruction); break;
    case IR_ZERO: translate_zero(function, instruction); break;
    case IR_CALL:
    case IR_CALL_POINTER: translate_call(function, instruction); break;
    case IR_SYSTEM_CALL: translate_system_call(function, instruction); break;
    case IR_LABEL: builder->block = function->blocks[a]; break;
    case IR_JUMP: build_jump(builder, function->blocks[a]); break;
    case IR_BRANCH:
        build_branch(builder, register_read(function, a), function->blocks[instruction->b],
                     function->blocks[instruction->c]);
        break;
    case IR_RETURN:
        BUILD(builder, "llvm.return", .operands = {a ? register_read_stored(function, a) : (MlirValue){0}});
        break;
    case IR_PANIC: translate_panic(function, instruction); break;
    case IR_INVALID: build_trap(builder); break;
    case IR_SIZE_OF:
    case IR_ALLOCATE:
    case IR_FREE:
    case IR_FORBID: INVARIANT_FAIL("an operation that is not residual reached the back end");
    }
    return (MlirValue){0};
}

typedef struct {
    const IrInstruction *first;
    const IrInstruction *terminator;
    bool is_reached;
} Label;

static Label *find_labels(const IrFunction *ir, Arena *arena) {
    Label *labels = ARENA_NEW(arena, Label, ir->label_count);
    Label *open = NULL;
    FOR_EACH (instruction, ir->code) {
        if (instruction->op == IR_LABEL) {
            INVARIANT(!open && instruction->a < ir->label_count && !labels[instruction->a].first);
            open = &labels[instruction->a];
            open->first = instruction;
        } else if (ir_is_terminator(instruction->op)) {
            INVARIANT(open);
            open->terminator = instruction;
            open = NULL;
        } else {
            INVARIANT(open);
        }
    }
    INVARIANT(!open);
    return labels;
}

// Blocks that cannot be reached are left out: they may name symbols that are not in the program.
static void mark_reached(const IrFunction *ir, Label *labels, Arena *arena) {
    Array(uint32_t) pending = {0};
    ARRAY_PUSH(arena, &pending, 0);
    while (pending.count) {
        uint32_t label = pending.items[--pending.count];
        INVARIANT(label < ir->label_count && labels[label].first);
        if (labels[label].is_reached) continue;
        labels[label].is_reached = true;
        const IrInstruction *terminator = labels[label].terminator;
        if (terminator->op == IR_JUMP) ARRAY_PUSH(arena, &pending, terminator->a);
        if (terminator->op != IR_BRANCH) continue;
        ARRAY_PUSH(arena, &pending, terminator->b);
        ARRAY_PUSH(arena, &pending, terminator->c);
    }
}

static void translate_blocks(Function *function, MlirRegion region) {
    Builder *builder = function->builder;
    const IrFunction *ir = &function->code->ir;
    Label *labels = find_labels(ir, builder->arena);
    mark_reached(ir, labels, builder->arena);
    function->blocks = ARENA_NEW(builder->arena, MlirBlock, ir->label_count);
    FOR_EACH (instruction, ir->code) {
        if (instruction->op != IR_LABEL || !labels[instruction->a].is_reached) continue;
        function->blocks[instruction->a] = build_block(region);
    }
    size_t position = SIZE_MAX;
    FOR_EACH (instruction, ir->code) {
        if (instruction->op != IR_LABEL && !builder->block.ptr) continue;
        if (instruction->op != IR_LABEL && instruction->node != position) {
            position = instruction->node;
            builder->location = function_location(function, position);
        }
        MlirValue result = translate_instruction(function, instruction);
        if (result.ptr) register_write(function, instruction->r, result);
    }
}

void function_translate(Function *function) {
    Builder *builder = function->builder;
    const IrFunction *ir = &function->code->ir;
    MlirRegion region = mlirOperationGetRegion(function->operation, 0);
    MlirLocation nowhere = mlirLocationUnknownGet(builder->context);
    function->values = ARENA_NEW(builder->arena, MlirValue, ir->registers.count);
    function->prologue = builder->block = build_block(region);
    builder->location = nowhere;
    for (IrReg reg = 1; reg <= ir->parameter_count; reg++) {
        MlirType type = stored_type(builder, register_scalar(function, reg));
        register_write_stored(function, reg, mlirBlockAddArgument(function->prologue, type, nowhere));
    }
    if (!ir->code.count) {
        build_trap(builder);
        return;
    }
    translate_blocks(function, region);
    builder->block = function->prologue;
    builder->location = nowhere;
    build_jump(builder, function->blocks[0]);
}

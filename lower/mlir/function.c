// Blocks, control flow and calls.
#include "lower/mlir/function.h"

#include "core/base/invariant.h"
#include "lower/mlir/descriptors.h"
#include "lower/mlir/flow.h"
#include "lower/mlir/foreign.h"
#include "lower/mlir/loop_limits.h"
#include "lower/mlir/recursion.h"
#include "lower/mlir/wasi.h"
#include "lower/symbol.h"

MlirType mlir_function_type(const Builder *builder, const IrFunction *ir) {

    MlirType *parameters = ARENA_NEW(builder->arena, MlirType, ir->parameter_count);
    for (size_t i = 0; i < ir->parameter_count; i++) {
        parameters[i] = stored_type(builder, ir->registers.items[i + 1].scalar);
    }
    return builder_function_type(builder, stored_type(builder, (Scalar)ir->result), parameters, ir->parameter_count);
}

CodePosition function_position(const Function *function, size_t index) {
    const CodeFunction *code = function->code;
    INVARIANT(index == 0 || index < code->positions.count);
    return code->positions.count ? code->positions.items[index] : (CodePosition){0};
}

// Lines count from 1 here, since LLVM takes 0 for no line.
MlirLocation function_location(const Function *function, CodePosition position) {
    return mlirLocationFileLineColGet(function->builder->context, mlirStringRefCreateFromCString("item"),
                                      position.line + 1, position.column);
}

MlirOperation function_build_sec(Function *function, const Operation *operation) {
    Builder *builder = function->builder;
    MlirLocation line = builder->location;
    builder->location = function_location(function, function->position);
    MlirOperation made = mlir_operation(builder, operation);
    builder->location = line;
    registers_forget_variables(function);
    ARRAY_PUSH(function->builder->arena, &function->sec_operations, made);
    return made;
}

static Text symbol_of(const Function *function, const IrInstruction *instruction) {
    INVARIANT(instruction->immediate < function->code->symbols.count);
    return symbol_spelling(function->builder->arena, function->code->symbols.items[instruction->immediate].name);
}

static const IrReg *argument_registers(const Function *function, const IrInstruction *instruction) {
    return instruction->b ? function->code->ir.arguments.items + instruction->a : NULL;
}

static Text callee_of(const Function *function, const IrInstruction *call) {
    return function->twin.size && recursion_is_self_call(function->code, call) ? function->twin
                                                                               : symbol_of(function, call);
}

static void translate_call(Function *function, const IrInstruction *instruction) {
    Builder *builder = function->builder;
    const IrReg *registers = argument_registers(function, instruction);
    MlirValue *values = ARENA_NEW(builder->arena, MlirValue, instruction->b);
    for (size_t i = 0; i < instruction->b; i++) values[i] = register_read_stored(function, registers[i]);
    Values arguments = {values, instruction->b};
    MlirType type = stored_type(builder, instruction->r ? register_scalar(function, instruction->r) : SCALAR_NONE);
    bool is_direct = instruction->op == IR_CALL;
    bool stays = is_direct && function->stays_a_call && function->stays_a_call[instruction->immediate];
    MlirValue result = is_direct
                           ? mlir_call_inlined_if(builder, !stays, callee_of(function, instruction), type, arguments)
                           : mlir_indirect_call(builder, register_read(function, instruction->c), type, arguments);
    registers_forget_variables(function);
    if (instruction->r) register_write_stored(function, instruction->r, result);
}

static MlirValue call_host(Function *function, const IrInstruction *instruction) {
    Builder *builder = function->builder;
    const IrReg *registers = argument_registers(function, instruction);
    const IrRegister *number = &function->code->ir.registers.items[registers[0]];
    INVARIANT(number->kind == REGISTER_CONSTANT);
    size_t count = instruction->b - 1;
    MlirValue *words = ARENA_NEW(builder->arena, MlirValue, count);
    for (size_t i = 0; i < count; i++) words[i] = register_read_as(function, registers[i + 1], builder->word);
    return wasi_call(builder, number->bits, (Values){words, count});
}

static MlirValue call_kernel(Function *function, const IrInstruction *instruction) {
    Builder *builder = function->builder;
    const Target *target = builder->target;
    INVARIANT(instruction->b <= SYSTEM_CALL_OPERANDS);
    const IrReg *registers = argument_registers(function, instruction);
    MlirValue operands[SYSTEM_CALL_OPERANDS];
    TextBuffer constraints = {.arena = builder->arena};
    text_appendf(&constraints, "={%s},", target->system_call_result);
    for (size_t i = 0; i < instruction->b; i++) {
        operands[i] = register_read_as(function, registers[i], builder->word);
        text_appendf(&constraints, "{%s},", target->system_call_operands[i]);
    }
    text_append(&constraints, text_of(target->system_call_clobbers));
    return BUILD_VALUE(builder, "llvm.inline_asm", .result = builder->types[builder->word],
                       .more_operands = {operands, instruction->b},
                       .attributes = {{"asm_string", builder_string(builder, text_of(target->system_call))},
                                      {"constraints", builder_string(builder, text_finish(&constraints))},
                                      {"has_side_effects", builder_flag(builder, true)}});
}

static void translate_system_call(Function *function, const IrInstruction *instruction) {
    Builder *builder = function->builder;
    MlirValue result = (builder->target->system == SYSTEM_WASI ? call_host : call_kernel)(function, instruction);
    if (!instruction->r) return;
    Scalar signed_word = scalar_integer(scalar_bits(builder->word), true);
    register_write(function, instruction->r,
                   translate_conversion(builder, result, signed_word, register_scalar(function, instruction->r)));
}

static void translate_panic(Function *function, const IrInstruction *instruction) {
    Builder *builder = function->builder;
    MlirValue message = instruction->c ? translate_literal(function, instruction) : mlir_null(builder);
    Operation panic = {.name = "sec.panic",
                       .operands = {message, mlir_word(builder, instruction->c)},
                       .attributes = {{"reason", builder_integer(builder, instruction->detail)}}};
    function_build_sec(function, &panic);
    BUILD(builder, "llvm.unreachable");
}

static void translate_return(Function *function, IrReg value) {
    if (foreign_entry(&function->code->ir)) {
        foreign_return(function, value);
        return;
    }
    BUILD(function->builder, "llvm.return",
          .operands = {value ? register_read_stored(function, value) : (MlirValue){0}});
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
    case IR_REMAINDER: return mlir_translate_arithmetic(function, instruction);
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
        return mlir_unary(builder, "llvm.bitcast", register_read(function, a),
                          builder->types[register_scalar(function, instruction->r)]);
    case IR_FIELD: return mlir_offset(builder, register_read(function, a), instruction->immediate);
    case IR_ELEMENT: return translate_element(function, instruction);
    case IR_SEQUENCE_ELEMENT: return translate_sequence_element(function, instruction);
    case IR_STATIC: return mlir_data_address(builder, symbol_of(function, instruction));
    case IR_FUNCTION: return mlir_function_address(builder, symbol_of(function, instruction));
    case IR_LITERAL: return translate_literal(function, instruction);
    case IR_RESERVE: break;
    case IR_LOAD: translate_load(function, instruction); break;
    case IR_STORE: translate_store(function, instruction); break;
    case IR_COPY: translate_copy(function, instruction); break;
    case IR_ZERO: translate_zero(function, instruction); break;
    case IR_CALL:
    case IR_CALL_POINTER: translate_call(function, instruction); break;
    case IR_CALL_FOREIGN: translate_foreign_call(function, instruction); break;
    case IR_ASSEMBLY: translate_assembly_statement(function, instruction); break;
    case IR_SYSTEM_CALL: translate_system_call(function, instruction); break;
    case IR_FOREIGN_ENTRY:
    case IR_LABEL: break;
    case IR_JUMP:
        if (function->blocks[a].ptr) mlir_jump(builder, function->blocks[a]);
        break;
    case IR_BRANCH:
        mlir_branch(builder, register_read(function, a), function->blocks[instruction->b],
                    function->blocks[instruction->c]);
        break;
    case IR_RETURN: translate_return(function, a); break;
    case IR_PANIC: translate_panic(function, instruction); break;
    case IR_INVALID: build_trap(builder); break;
    case IR_SIZE_OF:
    case IR_DIFFERENCE:
    case IR_ALLOCATE:
    case IR_FREE:
    case IR_FORBID: INVARIANT_FAIL("an operation that is not residual reached the back end");
    }
    return (MlirValue){0};
}

// Only the operations that can panic keep their columns. Debuggers go by lines, and a row of the line table for every
// expression would make debug code a tenth slower to compile.
static void set_position(Function *function, const IrInstruction *instruction, uint32_t *located_line) {
    function->position = function_position(function, instruction->node);
    if (function->position.line == *located_line) return;
    *located_line = function->position.line;
    function->builder->location = function_location(function, (CodePosition){.line = *located_line});
}

// Blocks that cannot be reached are left out, as they may name symbols that are not in the program.
static void translate_blocks(Function *function, MlirRegion region) {
    Builder *builder = function->builder;
    const IrFunction *ir = &function->code->ir;
    const FlowBlock *flow = flow_analyse(ir, builder->arena);
    function->blocks = ARENA_NEW(builder->arena, MlirBlock, ir->label_count);
    FOR_EACH (label, ir->code) {
        if (label->op != IR_LABEL || !flow[label->a].predecessor_count || flow[label->a].continues_previous) continue;
        function->blocks[label->a] = mlir_block(region);
    }
    if (function->blocks[0].ptr) mlir_jump(builder, function->blocks[0]);
    uint32_t located_line = UINT32_MAX;
    FOR_EACH (instruction, ir->code) {
        if (instruction->op == IR_LABEL && !flow[instruction->a].continues_previous) {
            builder->block = function->blocks[instruction->a];
            registers_forget_variables(function);
        }
        if (instruction->op == IR_LABEL || !builder->block.ptr) continue;
        set_position(function, instruction, &located_line);
        MlirValue result = translate_instruction(function, instruction);
        if (result.ptr) register_write(function, instruction->r, result);
    }
}

void function_translate(Function *function) {
    Builder *builder = function->builder;
    const IrFunction *ir = &function->code->ir;
    MlirRegion region = mlirOperationGetRegion(function->operation, 0);
    function->registers = ARENA_NEW(builder->arena, RegisterValue, ir->registers.count);
    function->entry = builder->block = mlir_block(region);
    builder->location = mlirLocationUnknownGet(builder->context);
    function->one = mlir_constant(builder, builder->types[SCALAR_I32], 1);
    function->last_hoisted = mlirOpResultGetOwner(function->one);
    if (foreign_entry(ir)) foreign_receive(function);
    for (IrReg reg = 1; reg <= ir->parameter_count && !foreign_entry(ir); reg++) {
        MlirType type = stored_type(builder, register_scalar(function, reg));
        register_write_stored(function, reg, mlirBlockAddArgument(function->entry, type, builder->location));
    }
    if (function->optimize) descriptors_copy_parameters(function);
    if (function->may_grow) loop_limits_find(function);
    if (ir->code.count) {
        translate_blocks(function, region);
    } else {
        build_trap(builder);
    }
}

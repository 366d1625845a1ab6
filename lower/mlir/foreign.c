// A value that does not travel as itself goes through scratch storage, which is large enough for its widened pieces.
#include "lower/mlir/foreign.h"

#include "core/model/foreign.h"

enum { SCRATCH_SLACK = 16 };

typedef struct {
    MlirType type;
    uint32_t offset;
} Part;

// What LLVM sees of one value.
typedef struct {
    Part items[2];
    size_t count;
} Parts;

static bool is_by_address(const Passing *passing) {
    return passing->mode == PASS_ADDRESS || passing->mode == PASS_STACK;
}

static bool is_aggregate(const Passing *passing) {
    return passing->alignment && !passing->scalar;
}

static MlirType piece_type(const Builder *builder, unsigned piece) {
    if (piece < PIECE_X87) return stored_type(builder, (Scalar)piece);
    return mlirTypeParseGet(builder->context, mlirStringRefCreateFromCString(piece == PIECE_X87 ? "f80" : "f128"));
}

static Parts parts_of(const Builder *builder, const Passing *passing) {
    MlirType first = piece_type(builder, passing->pieces[0]);
    switch ((PassingMode)passing->mode) {
    case PASS_NOTHING: break;
    case PASS_DIRECT: return (Parts){{{stored_type(builder, passing->scalar), 0}}, 1};
    case PASS_PIECES:
        return (Parts){{{first, passing->offsets[0]}, {piece_type(builder, passing->pieces[1]), passing->offsets[1]}},
                       passing->count};
    case PASS_ARRAY: return (Parts){{{mlirLLVMArrayTypeGet(first, passing->count), 0}}, 1};
    case PASS_ADDRESS:
    case PASS_STACK: return (Parts){{{builder->types[SCALAR_POINTER], 0}}, 1};
    }
    return (Parts){0};
}

static MlirType returned_type(const Builder *builder, const Passing *result) {
    Parts parts = is_by_address(result) ? (Parts){0} : parts_of(builder, result);
    if (parts.count < 2) return parts.items[0].type;
    return mlirLLVMStructTypeLiteralGet(builder->context, 2, (MlirType[]){parts.items[0].type, parts.items[1].type},
                                        false);
}

static void append_attributes(TextBuffer *out, const Passing *passing, bool is_result) {
    text_append(out, out->size ? TEXT(", {") : TEXT("{"));
    if (passing->extension) text_appendf(out, "llvm.%s", passing->extension == EXTEND_SIGN ? "signext" : "zeroext");
    if (passing->mode == PASS_STACK) {
        text_appendf(out, "llvm.byval = !llvm.array<%llu x i8>, llvm.align = %u", (unsigned long long)passing->size,
                     passing->stack_alignment);
    } else if (passing->mode == PASS_ADDRESS && is_result) {
        text_appendf(out, "llvm.sret = !llvm.array<%llu x i8>", (unsigned long long)passing->size);
    } else if (passing->stack_alignment && !is_result) {
        text_appendf(out, "llvm.alignstack = %u", passing->stack_alignment);
    }
    text_append(out, TEXT("}"));
}

static MlirAttribute attribute_list(const Builder *builder, const TextBuffer *items) {
    if (!items->size) return (MlirAttribute){0};
    Text list = text_format(builder->arena, "[%s]", text_finish(items).bytes);
    return mlirAttributeParseGet(builder->context, mlirStringRefCreate(list.bytes, list.size));
}

// The type of the callee. `count` is how many arguments the IR has, with the address of an aggregate result.
static MlirType describe(const Builder *builder, const IrFunction *ir, const IrInstruction *instruction, size_t count,
                         Operation *operation) {
    Passing result = foreign_passing(ir, instruction, 0);
    Array(MlirType) fixed = {0};
    TextBuffer arguments = {.arena = builder->arena};
    TextBuffer results = {.arena = builder->arena};
    for (size_t i = !is_by_address(&result); i <= count - is_aggregate(&result); i++) {
        Passing passing = foreign_passing(ir, instruction, i);
        Parts parts = parts_of(builder, &passing);
        for (size_t part = 0; part < parts.count; part++) {
            if (!i || !passing.is_variadic) ARRAY_PUSH(builder->arena, &fixed, parts.items[part].type);
            append_attributes(&arguments, &passing, !i);
        }
    }
    if (result.extension) append_attributes(&results, &result, true);
    operation_add_attribute(operation, "arg_attrs", attribute_list(builder, &arguments));
    operation_add_attribute(operation, "res_attrs", attribute_list(builder, &results));
    MlirType returned = returned_type(builder, &result);
    return mlirLLVMFunctionTypeGet(returned.ptr ? returned : mlirLLVMVoidTypeGet(builder->context),
                                   (intptr_t)fixed.count, fixed.items, result.is_variadic);
}

static MlirValue scratch_for(Function *function, const Passing *passing) {
    uint32_t alignment = passing->alignment > SCRATCH_SLACK ? passing->alignment : SCRATCH_SLACK;
    return function_scratch(function, passing->size + SCRATCH_SLACK, alignment);
}

static void copy_bytes(Builder *builder, MlirValue to, MlirValue from, uint64_t size) {
    BUILD(builder, "llvm.intr.memcpy", .operands = {to, from, mlir_word(builder, size)},
          .attributes = {{"isVolatile", mlirBoolAttrGet(builder->context, false)}});
}

// Puts the value of a register at an address.
static void spill(Function *function, const Passing *passing, IrReg reg, MlirValue address) {
    if (passing->scalar) {
        mlir_store(function->builder, address, register_read_stored(function, reg), IR_UNALIGNED);
    } else {
        copy_bytes(function->builder, address, register_read(function, reg), passing->size);
    }
}

// The value of a register as LLVM's values.
static Values take_apart(Function *function, const Passing *passing, IrReg reg) {
    Builder *builder = function->builder;
    Parts parts = parts_of(builder, passing);
    MlirValue *values = ARENA_NEW(builder->arena, MlirValue, COUNT_OF(parts.items));
    if (passing->mode == PASS_DIRECT) {
        values[0] = register_read_stored(function, reg);
    } else if (parts.count) {
        MlirValue scratch = values[0] = scratch_for(function, passing);
        spill(function, passing, reg, scratch);
        for (size_t i = 0; i < parts.count && !is_by_address(passing); i++) {
            MlirValue address = mlir_offset(builder, scratch, parts.items[i].offset);
            values[i] = mlir_load(builder, address, parts.items[i].type, IR_UNALIGNED);
        }
    }
    return (Values){values, parts.count};
}

// The reverse: a scalar as it is stored, or the address of an aggregate.
static MlirValue put_together(Function *function, const Passing *passing, const MlirValue *values) {
    Builder *builder = function->builder;
    if (passing->mode == PASS_DIRECT) return values[0];
    if (passing->scalar) return mlir_load(builder, values[0], stored_type(builder, passing->scalar), IR_UNALIGNED);
    MlirValue scratch = scratch_for(function, passing);
    Parts parts = parts_of(builder, passing);
    if (is_by_address(passing)) copy_bytes(builder, scratch, values[0], passing->size);
    for (size_t i = 0; i < parts.count && !is_by_address(passing); i++)
        mlir_store(builder, mlir_offset(builder, scratch, parts.items[i].offset), values[i], IR_UNALIGNED);
    return scratch;
}

static void take_result(Function *function, const IrInstruction *instruction, const Passing *result,
                        MlirValue returned) {
    Builder *builder = function->builder;
    if (result->mode == PASS_NOTHING) return;
    MlirValue values[2] = {returned};
    if (result->mode == PASS_PIECES && result->count == 2) {
        for (size_t i = 0; i < 2; i++) values[i] = mlir_member(builder, returned, i);
    }
    bool is_whole = is_by_address(result) && !result->scalar;
    MlirValue value = is_whole ? returned : put_together(function, result, values);
    if (!result->scalar) {
        IrReg into = function->code->ir.arguments.items[instruction->a];
        copy_bytes(builder, register_read(function, into), value, result->size);
    } else if (instruction->r) {
        register_write_stored(function, instruction->r, value);
    }
}

void translate_foreign_call(Function *function, const IrInstruction *instruction) {
    Builder *builder = function->builder;
    const IrFunction *ir = &function->code->ir;
    Passing result = foreign_passing(ir, instruction, 0);
    Operation call = {.name = "llvm.call", .operands = {register_read(function, instruction->c)}};
    MlirType type = describe(builder, ir, instruction, instruction->b, &call);
    if (result.is_variadic) operation_add_attribute(&call, "var_callee_type", mlirTypeAttrGet(type));
    Array(MlirValue) arguments = {0};
    MlirValue storage = is_by_address(&result) ? scratch_for(function, &result) : (MlirValue){0};
    if (storage.ptr) ARRAY_PUSH(builder->arena, &arguments, storage);
    for (size_t i = is_aggregate(&result); i < instruction->b; i++) {
        Passing passing = foreign_passing(ir, instruction, i + !is_aggregate(&result));
        Values values = take_apart(function, &passing, ir->arguments.items[instruction->a + i]);
        FOR_EACH (value, values) ARRAY_PUSH(builder->arena, &arguments, *value);
    }
    MlirValue returned =
        mlir_finish_call(builder, &call, returned_type(builder, &result), (Values){arguments.items, arguments.count});
    registers_forget_variables(function);
    take_result(function, instruction, &result, storage.ptr ? storage : returned);
}

const IrInstruction *foreign_entry(const IrFunction *ir) {
    return ir->code.count > 1 && ir->code.items[1].op == IR_FOREIGN_ENTRY ? &ir->code.items[1] : NULL;
}

MlirType foreign_entry_type(const Builder *builder, const IrFunction *ir, Operation *details) {
    return describe(builder, ir, foreign_entry(ir), ir->parameter_count, details);
}

void foreign_receive(Function *function) {
    Builder *builder = function->builder;
    const IrFunction *ir = &function->code->ir;
    Passing result = foreign_passing(ir, foreign_entry(ir), 0);
    if (is_by_address(&result))
        mlirBlockAddArgument(function->entry, builder->types[SCALAR_POINTER], builder->location);
    if (is_aggregate(&result)) register_write(function, 1, scratch_for(function, &result));
    for (IrReg reg = 1 + is_aggregate(&result); reg <= ir->parameter_count; reg++) {
        Passing passing = foreign_passing(ir, foreign_entry(ir), reg - is_aggregate(&result));
        Parts parts = parts_of(builder, &passing);
        MlirValue values[2] = {0};
        for (size_t i = 0; i < parts.count; i++)
            values[i] = mlirBlockAddArgument(function->entry, parts.items[i].type, builder->location);
        register_write_stored(function, reg, put_together(function, &passing, values));
    }
}

void foreign_return(Function *function, IrReg value) {
    Builder *builder = function->builder;
    const IrFunction *ir = &function->code->ir;
    Passing result = foreign_passing(ir, foreign_entry(ir), 0);
    if (is_aggregate(&result)) value = 1;
    if (is_by_address(&result)) spill(function, &result, value, mlirBlockGetArgument(function->entry, 0));
    Values values = is_by_address(&result) ? (Values){0} : take_apart(function, &result, value);
    MlirValue returned = values.count ? values.items[0] : (MlirValue){0};
    if (values.count == 2) {
        MlirType type = returned_type(builder, &result);
        returned = BUILD_VALUE(builder, "llvm.mlir.poison", .result = type);
        for (int64_t i = 0; i < 2; i++) {
            returned = BUILD_VALUE(builder, "llvm.insertvalue", .result = type, .operands = {returned, values.items[i]},
                                   .attributes = {{"position", mlirDenseI64ArrayGet(builder->context, 1, &i)}});
        }
    }
    BUILD(builder, "llvm.return", .operands = {returned});
}

#include "lower/mlir/builder.h"

static MlirStringRef string_ref(Text text) {
    return mlirStringRefCreate(text.bytes, text.size);
}

Builder builder_create(MlirContext context, const Target *target, Arena *arena) {
    Builder builder = {
        .context = context,
        .target = target,
        .arena = arena,
        .word = scalar_integer(8U * target->word_size, false),
        .location = mlirLocationUnknownGet(context),
    };
    for (Scalar scalar = SCALAR_I8; scalar <= SCALAR_U256; scalar++) {
        builder.types[scalar] = mlirIntegerTypeGet(context, scalar_bits(scalar));
    }
    builder.types[SCALAR_BOOL] = mlirIntegerTypeGet(context, 1);
    builder.types[SCALAR_F32] = mlirF32TypeGet(context);
    builder.types[SCALAR_F64] = mlirF64TypeGet(context);
    builder.types[SCALAR_POINTER] = mlirLLVMPointerTypeGet(context, 0);
    builder.module = mlirModuleCreateEmpty(builder.location);
    return builder;
}

static MlirIdentifier identifier_for(Builder *builder, const char *name) {
    size_t slot = (uintptr_t)name % COUNT_OF(builder->recent_names);
    if (builder->recent_names[slot].name != name) {
        builder->recent_names[slot].name = name;
        builder->recent_names[slot].identifier = mlirIdentifierGet(builder->context, string_ref(text_of(name)));
    }
    return builder->recent_names[slot].identifier;
}

static void add_attributes(Builder *builder, MlirOperationState *state, const Operation *operation) {
    MlirNamedAttribute named[COUNT_OF(operation->attributes)];
    intptr_t count = 0;
    for (size_t i = 0; i < COUNT_OF(named) && operation->attributes[i].name; i++) {
        const Attribute *attribute = &operation->attributes[i];
        if (!attribute->value.ptr) continue;
        named[count++] = (MlirNamedAttribute){identifier_for(builder, attribute->name), attribute->value};
    }
    if (count) mlirOperationStateAddAttributes(state, count, named);
}

static MlirOperation create_operation(Builder *builder, const Operation *operation) {
    MlirOperationState state = mlirOperationStateGet(string_ref(text_of(operation->name)), builder->location);
    if (operation->result.ptr) mlirOperationStateAddResults(&state, 1, &operation->result);
    size_t count = 0;
    while (count < COUNT_OF(operation->operands) && operation->operands[count].ptr) count++;
    if (count) mlirOperationStateAddOperands(&state, (intptr_t)count, operation->operands);
    if (operation->more_operands.count) {
        mlirOperationStateAddOperands(&state, (intptr_t)operation->more_operands.count, operation->more_operands.items);
    }
    if (operation->successors[0].ptr) {
        mlirOperationStateAddSuccessors(&state, operation->successors[1].ptr ? 2 : 1, operation->successors);
    }
    if (operation->has_region) mlirOperationStateAddOwnedRegions(&state, 1, &(MlirRegion){mlirRegionCreate().ptr});
    add_attributes(builder, &state, operation);
    return mlirOperationCreate(&state);
}

MlirOperation mlir_operation(Builder *builder, const Operation *operation) {
    MlirOperation made = create_operation(builder, operation);
    mlirBlockInsertOwnedOperationBefore(builder->block, builder->before, made);
    return made;
}

MlirOperation mlir_top_level(Builder *builder, const Operation *operation) {
    MlirOperation made = create_operation(builder, operation);
    mlirBlockAppendOwnedOperation(mlirModuleGetBody(builder->module), made);
    return made;
}

MlirBlock mlir_block(MlirRegion region) {
    MlirBlock block = mlirBlockCreate(0, NULL, NULL);
    mlirRegionAppendOwnedBlock(region, block);
    return block;
}

MlirAttribute builder_string(const Builder *builder, Text text) {
    return mlirStringAttrGet(builder->context, string_ref(text));
}

MlirAttribute builder_integer(const Builder *builder, int64_t value) {
    return mlirIntegerAttrGet(builder->types[SCALAR_I64], value);
}

MlirAttribute builder_flag(const Builder *builder, bool is_set) {
    return is_set ? mlirUnitAttrGet(builder->context) : (MlirAttribute){0};
}

MlirValue mlir_constant(Builder *builder, MlirType type, int64_t value) {

    unsigned width = mlirIntegerTypeGetWidth(type);
    if (width > 64) return mlir_resize(builder, mlir_constant(builder, builder->types[SCALAR_I64], value), true, type);
    int64_t extended = (int64_t)((uint64_t)value << (64 - width)) >> (64 - width);
    return BUILD_VALUE(builder, "llvm.mlir.constant", .result = type,
                       .attributes = {{"value", mlirIntegerAttrGet(type, extended)}});
}

MlirValue mlir_word(Builder *builder, uint64_t value) {
    return mlir_constant(builder, builder->types[builder->word], (int64_t)value);
}

MlirValue mlir_null(Builder *builder) {
    return BUILD_VALUE(builder, "llvm.mlir.zero", .result = builder->types[SCALAR_POINTER]);
}

MlirValue mlir_unary(Builder *builder, const char *name, MlirValue operand, MlirType result) {

    return BUILD_VALUE(builder, name, .result = result, .operands = {operand});
}

MlirValue mlir_binary(Builder *builder, const char *name, MlirValue left, MlirValue right) {
    return BUILD_VALUE(builder, name, .result = mlirValueGetType(left), .operands = {left, right});
}

MlirValue mlir_compare(Builder *builder, Predicate predicate, MlirValue left, MlirValue right) {
    return BUILD_VALUE(builder, mlirTypeIsAFloat(mlirValueGetType(left)) ? "llvm.fcmp" : "llvm.icmp",
                       .result = builder->types[SCALAR_BOOL], .operands = {left, right},
                       .attributes = {{"predicate", builder_integer(builder, predicate)}});
}

MlirValue mlir_resize(Builder *builder, MlirValue integer, bool is_signed, MlirType result) {
    MlirType type = mlirValueGetType(integer);
    if (type.ptr == result.ptr) return integer;

    const char *extension = is_signed ? "llvm.sext" : "llvm.zext";
    bool narrows = mlirIntegerTypeGetWidth(result) < mlirIntegerTypeGetWidth(type);
    return mlir_unary(builder, narrows ? "llvm.trunc" : extension, integer, result);
}

static MlirValue build_element_pointer(Builder *builder, MlirValue base, int32_t index, MlirValue dynamic_index) {
    return BUILD_VALUE(builder, "llvm.getelementptr", .result = builder->types[SCALAR_POINTER],
                       .operands = {base, dynamic_index},
                       .attributes = {{"elem_type", mlirTypeAttrGet(builder->types[SCALAR_U8])},
                                      {"rawConstantIndices", mlirDenseI32ArrayGet(builder->context, 1, &index)}});
}

MlirValue mlir_offset(Builder *builder, MlirValue base, uint64_t offset) {
    enum { CONSTANT_INDEX_LIMIT = 1 << 28 };
    if (!offset) return base;
    if (offset >= CONSTANT_INDEX_LIMIT) return mlir_dynamic_offset(builder, base, mlir_word(builder, offset));
    return build_element_pointer(builder, base, (int32_t)offset, (MlirValue){0});
}

MlirValue mlir_dynamic_offset(Builder *builder, MlirValue base, MlirValue offset) {
    return build_element_pointer(builder, base, INT32_MIN, offset); // that index stands for an operand
}

MlirValue mlir_member(Builder *builder, MlirValue record, size_t index) {
    int64_t position = (int64_t)index;
    return BUILD_VALUE(
        builder, "llvm.extractvalue", .result = mlirLLVMStructTypeGetElementType(mlirValueGetType(record), position),
        .operands = {record}, .attributes = {{"position", mlirDenseI64ArrayGet(builder->context, 1, &position)}});
}

void mlir_jump(Builder *builder, MlirBlock destination) {
    BUILD(builder, "llvm.br", .successors = {destination});
}

void mlir_branch(Builder *builder, MlirValue condition, MlirBlock if_true, MlirBlock if_false) {
    BUILD(builder, "llvm.cond_br", .operands = {condition}, .successors = {if_true, if_false},
          .attributes = {{"operandSegmentSizes", mlirDenseI32ArrayGet(builder->context, 3, (int32_t[]){1, 0, 0})}});
}

MlirValue mlir_exact(Builder *builder, const char *name, bool is_signed, MlirValue left, MlirValue right) {
    enum { NO_SIGNED_WRAP = 1, NO_UNSIGNED_WRAP = 2 };
    MlirAttribute flags = mlirIntegerAttrGet(builder->types[SCALAR_I32], is_signed ? NO_SIGNED_WRAP : NO_UNSIGNED_WRAP);
    return BUILD_VALUE(builder, name, .result = mlirValueGetType(left), .operands = {left, right},
                       .attributes = {{"overflowFlags", flags}});
}

MlirValue mlir_array_element(Builder *builder, MlirValue base, MlirValue index, uint32_t stride) {
    enum { IN_BOUNDS_AND_FORWARD = 7 };
    MlirType element = mlirLLVMArrayTypeGet(builder->types[SCALAR_U8], stride);
    return BUILD_VALUE(
        builder, "llvm.getelementptr", .result = builder->types[SCALAR_POINTER], .operands = {base, index},
        .attributes = {{"elem_type", mlirTypeAttrGet(element)},
                       {"noWrapFlags", mlirIntegerAttrGet(builder->types[SCALAR_I32], IN_BOUNDS_AND_FORWARD)},
                       {"rawConstantIndices", mlirDenseI32ArrayGet(builder->context, 1, (int32_t[]){INT32_MIN})}});
}

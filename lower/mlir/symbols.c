// The builder's functions and globals: defining, declaring, addressing and calling them.
#include "core/base/invariant.h"
#include "lower/mlir/builder.h"

static MlirAttribute reference_to(const Builder *builder, Text symbol) {
    return mlirFlatSymbolRefAttrGet(builder->context, mlirStringRefCreate(symbol.bytes, symbol.size));
}

static bool is_declared(const Builder *builder, MlirAttribute reference) {
    return map_get(&builder->symbols, (uintptr_t)reference.ptr) != 0;
}

bool builder_has_symbol(const Builder *builder, Text symbol) {
    return is_declared(builder, reference_to(builder, symbol));
}

void operation_add_attribute(Operation *operation, const char *name, MlirAttribute value) {
    size_t used = 0;
    while (used < COUNT_OF(operation->attributes) && operation->attributes[used].name) used++;
    INVARIANT(used < COUNT_OF(operation->attributes));
    operation->attributes[used] = (Attribute){name, value};
}

static MlirOperation build_symbol(Builder *builder, Text symbol, MlirType type, Operation *operation) {
    *map_slot(builder->arena, &builder->symbols, (uintptr_t)reference_to(builder, symbol).ptr) = (uintptr_t)type.ptr;
    operation->has_region = true;
    operation_add_attribute(operation, "sym_name", builder_string(builder, symbol));
    // Only Sec's own symbols have a dot. One of C's may be in a shared library.
    bool is_local = !builder->target->is_position_independent || memchr(symbol.bytes, '.', symbol.size);
    operation_add_attribute(operation, "dso_local", builder_flag(builder, is_local));
    return mlir_top_level(builder, operation);
}

MlirOperation mlir_function(Builder *builder, Text symbol, MlirType type, Operation details) {
    details.name = "llvm.func";
    operation_add_attribute(&details, "function_type", mlirTypeAttrGet(type));
    return build_symbol(builder, symbol, type, &details);
}

MlirOperation mlir_global(Builder *builder, Text symbol, MlirType type, MlirLLVMLinkage linkage, Operation details) {
    details.name = "llvm.mlir.global";
    operation_add_attribute(&details, "global_type", mlirTypeAttrGet(type));
    operation_add_attribute(&details, "linkage", mlirLLVMLinkageAttrGet(builder->context, linkage));
    return build_symbol(builder, symbol, type, &details);
}

MlirType builder_function_type(const Builder *builder, MlirType result, const MlirType *parameters, size_t count) {
    return mlirLLVMFunctionTypeGet(result.ptr ? result : mlirLLVMVoidTypeGet(builder->context), (intptr_t)count,
                                   parameters, false);
}

static MlirValue build_address(Builder *builder, MlirAttribute reference) {
    return BUILD_VALUE(builder, "llvm.mlir.addressof", .result = builder->types[SCALAR_POINTER],
                       .attributes = {{"global_name", reference}});
}

MlirValue mlir_function_address(Builder *builder, Text symbol) {
    MlirAttribute reference = reference_to(builder, symbol);
    if (!is_declared(builder, reference)) {
        mlir_function(builder, symbol, builder_function_type(builder, (MlirType){0}, NULL, 0), (Operation){0});
    }
    return build_address(builder, reference);
}

MlirValue mlir_data_address(Builder *builder, Text symbol) {
    MlirAttribute reference = reference_to(builder, symbol);
    if (!is_declared(builder, reference)) {
        MlirType of_unknown_size = mlirLLVMArrayTypeGet(builder->types[SCALAR_U8], 0);
        mlir_global(builder, symbol, of_unknown_size, MlirLLVMLinkageExternal, (Operation){0});
    }
    return build_address(builder, reference);
}

MlirValue mlir_finish_call(Builder *builder, Operation *call, MlirType result, Values arguments) {
    int32_t segments[] = {(int32_t)arguments.count + (call->operands[0].ptr != NULL), 0};
    call->result = result;
    call->more_operands.items = arguments.items;
    call->more_operands.count = arguments.count;
    operation_add_attribute(call, "op_bundle_sizes", mlirDenseI32ArrayGet(builder->context, 0, NULL));
    operation_add_attribute(call, "operandSegmentSizes", mlirDenseI32ArrayGet(builder->context, 2, segments));
    MlirOperation made = mlir_operation(builder, call);
    return result.ptr ? mlirOperationGetResult(made, 0) : (MlirValue){0};
}

MlirValue mlir_indirect_call(Builder *builder, MlirValue address, MlirType result, Values arguments) {
    return mlir_finish_call(builder, &(Operation){.name = "llvm.call", .operands = {address}}, result, arguments);
}

MlirValue mlir_intrinsic_call(Builder *builder, Text name, MlirType result, Values arguments) {
    Operation call = {.name = "llvm.call_intrinsic", .attributes = {{"intrin", builder_string(builder, name)}}};
    return mlir_finish_call(builder, &call, result, arguments);
}

MlirValue mlir_call(Builder *builder, Text symbol, MlirType result, Values arguments) {
    return mlir_call_inlined_if(builder, true, symbol, result, arguments);
}

MlirValue mlir_call_inlined_if(Builder *builder, bool may_inline, Text symbol, MlirType result, Values arguments) {
    MlirType *parameters = ARENA_NEW(builder->arena, MlirType, arguments.count);
    for (size_t i = 0; i < arguments.count; i++) parameters[i] = mlirValueGetType(arguments.items[i]);
    MlirType type = builder_function_type(builder, result, parameters, arguments.count);
    MlirAttribute reference = reference_to(builder, symbol);
    if (!is_declared(builder, reference)) mlir_function(builder, symbol, type, (Operation){0});
    // Taking its address declared it without knowing its type, or it is the panic function, whose words may be typed.
    if (map_get(&builder->symbols, (uintptr_t)reference.ptr) != (uintptr_t)type.ptr) {
        return mlir_indirect_call(builder, build_address(builder, reference), result, arguments);
    }
    Operation call = {.name = "llvm.call",
                      .attributes = {{"callee", reference}, {"no_inline", builder_flag(builder, !may_inline)}}};
    return mlir_finish_call(builder, &call, result, arguments);
}

// Static data as globals. Data that holds addresses is a packed structure of byte strings and pointers.
#include "core/base/invariant.h"
#include "core/base/order.h"
#include "lower/mlir/module.h"
#include "lower/symbol.h"

#include <stdlib.h>

// Bytes, or the pointer that a relocation gives.
typedef struct {
    uint64_t start;
    uint64_t size;
    const CodeRelocation *relocation;
} Field;

typedef struct {
    const CodeData *data;
    Array(Field) fields;
    MlirType type;
    MlirOperation global;
} Global;

static int compare_offsets(const void *left, const void *right) {
    uint64_t first = ((const CodeRelocation *)left)->offset;
    uint64_t second = ((const CodeRelocation *)right)->offset;
    return ORDER_OF(first, second);
}

static void add_bytes(const Builder *builder, Global *global, uint64_t start, uint64_t end) {
    INVARIANT(start <= end);
    while (start < end) {
        uint64_t size = end - start > UINT32_MAX ? UINT32_MAX : end - start;
        ARRAY_PUSH(builder->arena, &global->fields, (Field){start, size, NULL});
        start += size;
    }
}

static void split_into_fields(const Builder *builder, Global *global) {
    const CodeData *data = global->data;
    size_t count = data->relocations.count;
    CodeRelocation *sorted = arena_copy(builder->arena, data->relocations.items, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_offsets);
    uint64_t offset = 0;
    for (size_t i = 0; i < count; i++) {
        add_bytes(builder, global, offset, sorted[i].offset);
        ARRAY_PUSH(builder->arena, &global->fields, (Field){sorted[i].offset, builder->target->word_size, &sorted[i]});
        offset = sorted[i].offset + builder->target->word_size;
    }
    add_bytes(builder, global, offset, data->size);
}

static MlirType field_type(const Builder *builder, const Field *field) {
    if (field->relocation) return builder->types[SCALAR_POINTER];
    return mlirLLVMArrayTypeGet(builder->types[SCALAR_U8], (unsigned)field->size);
}

static Global declare_global(Builder *builder, const CodeData *data) {
    Global global = {.data = data};
    split_into_fields(builder, &global);
    Array(MlirType) types = {0};
    FOR_EACH (field, global.fields) ARRAY_PUSH(builder->arena, &types, field_type(builder, field));
    global.type = mlirLLVMStructTypeLiteralGet(builder->context, (intptr_t)types.count, types.items, true);
    Operation details = {
        .attributes = {{"constant", builder_flag(builder, !data->is_mutable)},
                       {"alignment", builder_integer(builder, data->alignment ? data->alignment : 1)}}};
    global.global = mlir_global(builder, symbol_spelling(builder->arena, data->name), global.type,
                                MlirLLVMLinkageExternal, details);
    return global;
}

static MlirValue field_value(Builder *builder, const CodeData *data, const Field *field) {
    if (field->relocation) {
        MlirValue address = mlir_data_address(builder, symbol_spelling(builder->arena, field->relocation->symbol));
        return mlir_offset(builder, address, field->relocation->addend);
    }
    INVARIANT(field->start + field->size <= data->bytes.count);
    Text bytes = {(const char *)data->bytes.items + field->start, field->size};
    return BUILD_VALUE(builder, "llvm.mlir.constant", .result = field_type(builder, field),
                       .attributes = {{"value", builder_string(builder, bytes)}});
}

static void initialize_global(Builder *builder, const Global *global) {
    builder->block = mlir_block(mlirOperationGetRegion(global->global, 0));
    MlirValue value = BUILD_VALUE(builder, "llvm.mlir.zero", .result = global->type);
    FOR_EACH (field, global->fields) {
        if (!field->relocation && !global->data->bytes.count) continue;
        int64_t index = field - global->fields.items;
        value = BUILD_VALUE(builder, "llvm.insertvalue", .result = global->type,
                            .operands = {value, field_value(builder, global->data, field)},
                            .attributes = {{"position", mlirDenseI64ArrayGet(builder->context, 1, &index)}});
    }
    BUILD(builder, "llvm.return", .operands = {value});
}

void module_define_data(Module *module) {
    Builder *builder = module->builder;
    builder->location = mlirLocationUnknownGet(builder->context);
    Array(Global) globals = {0};
    FOR_EACH (placed, module->source->data) ARRAY_PUSH(builder->arena, &globals, declare_global(builder, placed->data));
    FOR_EACH (global, globals) initialize_global(builder, global);
}

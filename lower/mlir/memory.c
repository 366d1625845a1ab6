// Loads, stores, indexing, copies and literals.
#include "lower/mlir/descriptors.h"
#include "lower/mlir/function.h"
#include "lower/mlir/loop_limits.h"
#include "lower/symbol.h"

// In debug code, a copy or clearing of up to this many words is done in place, and a larger one is a plain call: LLVM's
// intrinsics for them would leave the fast instruction selector.
enum { INLINE_WORDS = 4, MOST_CHUNKS = INLINE_WORDS + 2 };

static MlirOperation build_access(Builder *builder, Operation access, unsigned flags) {
    if (flags & IR_UNALIGNED) access.attributes[0].value = builder_integer(builder, 1);
    access.attributes[0].name = "alignment";
    access.attributes[1] = (Attribute){"volatile_", builder_flag(builder, flags & IR_VOLATILE)};
    return mlir_operation(builder, &access);
}

MlirValue mlir_load(Builder *builder, MlirValue address, MlirType type, unsigned flags) {
    Operation load = {.name = "llvm.load", .result = type, .operands = {address}};
    return mlirOperationGetResult(build_access(builder, load, flags), 0);
}

void mlir_store(Builder *builder, MlirValue address, MlirValue value, unsigned flags) {
    build_access(builder, (Operation){.name = "llvm.store", .operands = {value, address}}, flags);
}

void translate_load(Function *function, const IrInstruction *instruction) {
    MlirType type = stored_type(function->builder, register_scalar(function, instruction->r));
    MlirValue value = mlir_load(function->builder, register_read(function, instruction->a), type, instruction->flags);
    register_write_stored(function, instruction->r, value);
}

void translate_store(Function *function, const IrInstruction *instruction) {
    MlirValue address = register_read(function, instruction->a);
    mlir_store(function->builder, address, register_read_stored(function, instruction->b), instruction->flags);
}

static MlirValue scaled(Builder *builder, MlirValue count, uint64_t size) {
    return size == 1 ? count : mlir_binary(builder, "llvm.mul", count, mlir_word(builder, size));
}

// One unsigned comparison does it, because a negative index is then above the length of anything that fits in memory.
// Only elements of no size can be more numerous, and for them the comparison is wider.
static void check_bounds(Function *function, const IrInstruction *instruction, MlirValue length, Scalar length_scalar) {
    Builder *builder = function->builder;
    unsigned bits = scalar_bits(builder->word) * (instruction->immediate ? 1 : 2);
    unsigned index_bits = scalar_bits(register_scalar(function, instruction->b));
    if (index_bits > bits) bits = index_bits;
    if (scalar_bits(length_scalar) > bits) bits = scalar_bits(length_scalar);
    Scalar common = scalar_integer(bits, false);
    MlirValue index = register_read_as(function, instruction->b, common);
    length = translate_conversion(builder, length, length_scalar, common);
    if (scalar_is_signed(length_scalar)) {
        length = mlir_binary(builder, "llvm.intr.smax", length, mlir_constant(builder, builder->types[common], 0));
    }
    MlirBlock next = loop_limits_skip_check(function, instruction, index, length);
    function_build_sec(function, &(Operation){.name = "sec.check_bounds", .operands = {index, length}});
    if (!next.ptr) return;
    mlir_jump(builder, next);
    builder->block = next;
}

static MlirValue element_address(Function *function, const IrInstruction *instruction, MlirValue base) {
    Builder *builder = function->builder;
    int64_t known = 0;
    if (register_is_small_constant(function, instruction->b, &known)) {
        return mlir_offset(builder, base, (uint64_t)known * instruction->immediate);
    }
    MlirValue index = register_read_as(function, instruction->b, builder->word);
    bool is_bounded = instruction->c || instruction->op == IR_SEQUENCE_ELEMENT;
    if (function->optimize && is_bounded && instruction->immediate <= UINT32_MAX) {
        return mlir_array_element(builder, base, index, (uint32_t)instruction->immediate);
    }
    return mlir_dynamic_offset(builder, base, scaled(builder, index, instruction->immediate));
}

MlirValue translate_element(Function *function, const IrInstruction *instruction) {
    if (instruction->c && (instruction->flags & IR_CHECKED)) {
        check_bounds(function, instruction, register_read(function, instruction->c),
                     register_scalar(function, instruction->c));
    }
    return element_address(function, instruction, register_read(function, instruction->a));
}

MlirValue translate_sequence_element(Function *function, const IrInstruction *instruction) {
    Builder *builder = function->builder;
    MlirValue descriptor = descriptors_address(function, instruction->a);
    if (instruction->flags & IR_CHECKED) {
        MlirValue address = mlir_offset(builder, descriptor, builder->target->word_size);
        check_bounds(function, instruction, mlir_load(builder, address, builder->types[builder->word], 0),
                     builder->word);
    }
    return element_address(function, instruction, mlir_load(builder, descriptor, builder->types[SCALAR_POINTER], 0));
}

static MlirValue byte_count(Function *function, const IrInstruction *instruction) {
    Builder *builder = function->builder;
    if (!instruction->c) return mlir_word(builder, instruction->immediate);
    return scaled(builder, register_read_as(function, instruction->c, builder->word), instruction->immediate);
}

typedef struct {
    uint64_t offset;
    MlirType type;
} Chunk;

typedef struct {
    Chunk items[MOST_CHUNKS];
    size_t count;
} Chunks;

// False if the bytes are not to be handled in place.
static bool split_into_chunks(const Function *function, const IrInstruction *instruction, Chunks *chunks) {
    const Builder *builder = function->builder;
    uint64_t size = instruction->immediate;
    unsigned step = builder->target->word_size;
    if (function->optimize || instruction->c || size > (uint64_t)INLINE_WORDS * step) return false;
    chunks->count = 0;
    for (uint64_t offset = 0; offset < size; offset += step) {
        while (step > size - offset) step /= 2;
        chunks->items[chunks->count++] = (Chunk){offset, builder->types[scalar_integer(8 * step, false)]};
    }
    return true;
}

static void build_memory_intrinsic(Builder *builder, const char *name, Values operands) {
    BUILD(builder, name, .more_operands = {operands.items, operands.count},
          .attributes = {{"isVolatile", mlirBoolAttrGet(builder->context, false)}});
}

void translate_copy(Function *function, const IrInstruction *instruction) {
    Builder *builder = function->builder;
    MlirValue destination = register_read(function, instruction->a);
    MlirValue source = register_read(function, instruction->b);
    Chunks chunks;
    if (split_into_chunks(function, instruction, &chunks)) {
        MlirValue values[MOST_CHUNKS]; // all are read first, as the two may overlap
        for (size_t i = 0; i < chunks.count; i++) {
            MlirValue address = mlir_offset(builder, source, chunks.items[i].offset);
            values[i] = mlir_load(builder, address, chunks.items[i].type, IR_UNALIGNED);
        }
        for (size_t i = 0; i < chunks.count; i++) {
            mlir_store(builder, mlir_offset(builder, destination, chunks.items[i].offset), values[i], IR_UNALIGNED);
        }
        return;
    }
    MlirValue size = byte_count(function, instruction);
    if (function->optimize) {
        build_memory_intrinsic(builder, "llvm.intr.memmove", VALUES(destination, source, size));
    } else {
        mlir_call(builder, TEXT("memmove"), builder->types[SCALAR_POINTER], VALUES(destination, source, size));
    }
}

void translate_zero(Function *function, const IrInstruction *instruction) {
    Builder *builder = function->builder;
    MlirValue destination = register_read(function, instruction->a);
    Chunks chunks;
    if (split_into_chunks(function, instruction, &chunks)) {
        for (size_t i = 0; i < chunks.count; i++) {
            MlirValue address = mlir_offset(builder, destination, chunks.items[i].offset);
            mlir_store(builder, address, mlir_constant(builder, chunks.items[i].type, 0), IR_UNALIGNED);
        }
        return;
    }
    MlirValue size = byte_count(function, instruction);
    MlirValue zero = mlir_constant(builder, builder->types[function->optimize ? SCALAR_U8 : SCALAR_I32], 0);
    if (function->optimize) {
        build_memory_intrinsic(builder, "llvm.intr.memset", VALUES(destination, zero, size));
    } else {
        mlir_call(builder, TEXT("memset"), builder->types[SCALAR_POINTER], VALUES(destination, zero, size));
    }
}

// A function's literals share one constant, which is its whole pool.
MlirValue translate_literal(Function *function, const IrInstruction *instruction) {
    Builder *builder = function->builder;
    const IrFunction *ir = &function->code->ir;

    Text symbol = text_format(builder->arena, "%s%zu", SYMBOL_POOL_PREFIX, function->member);
    if (!builder_has_symbol(builder, symbol)) {
        Text bytes = ir->pool.count ? (Text){(const char *)ir->pool.items, ir->pool.count} : TEXT("\0");
        Operation details = {
            .attributes = {{"constant", builder_flag(builder, true)},
                           {"alignment", builder_integer(builder, 2 * (int64_t)builder->target->word_size)},
                           {"value", builder_string(builder, bytes)}}};
        MlirType type = mlirLLVMArrayTypeGet(builder->types[SCALAR_U8], (unsigned)bytes.size);
        mlir_global(builder, symbol, type, MlirLLVMLinkagePrivate, details);
    }
    return mlir_offset(builder, mlir_data_address(builder, symbol), instruction->immediate);
}

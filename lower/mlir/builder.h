// Makes operations of MLIR's LLVM dialect. The module owns every operation from the moment it is made.
#pragma once

#include "core/base/array.h"
#include "core/base/map.h"
#include "core/model/scalar.h"
#include "lower/target.h"

#include <mlir-c/BuiltinAttributes.h>
#include <mlir-c/BuiltinTypes.h>
#include <mlir-c/Dialect/LLVM.h>
#include <mlir-c/IR.h>

// The numbers are the LLVM dialect's.
typedef enum {
    INTEGER_EQUAL = 0,
    INTEGER_NOT_EQUAL = 1,
    SIGNED_LESS = 2,
    SIGNED_LESS_EQUAL = 3,
    UNSIGNED_LESS = 6,
    UNSIGNED_LESS_EQUAL = 7,
    UNSIGNED_GREATER_EQUAL = 9,
    FLOAT_EQUAL = 1,
    FLOAT_LESS = 4,
    FLOAT_LESS_EQUAL = 5,
    FLOAT_NOT_EQUAL = 13,
} Predicate;

typedef struct {
    const char *name;
    MlirAttribute value;
} Attribute;

// Its lists end at the first null item, and a null result is none.
typedef struct {
    const char *name;
    MlirType result;
    MlirValue operands[3];
    Span(MlirValue) more_operands;
    MlirBlock successors[2];
    Attribute attributes[10];
    bool has_region;
} Operation;

typedef struct {
    MlirContext context;
    const Target *target;
    Arena *arena;
    MlirType types[SCALAR_POINTER + 1]; // a bool is one bit, and SCALAR_NONE is null
    Scalar word;
    MlirModule module;
    Map symbols; // from a reference to the type of its function or global

    struct {
        const char *name;
        MlirIdentifier identifier;
    } recent_names[64]; // of attributes, by the address of their spelling

    // Where the next operation goes, and what it is said to come from.
    MlirBlock block;
    MlirOperation before; // null for the end of the block
    MlirLocation location;
} Builder;

#define BUILD(builder, ...) mlir_operation(builder, &(Operation){.name = __VA_ARGS__})
#define BUILD_VALUE(builder, ...) mlirOperationGetResult(BUILD(builder, __VA_ARGS__), 0)

// With a new, empty module, which the caller destroys.
Builder builder_create(MlirContext context, const Target *target, Arena *arena);
MlirOperation mlir_operation(Builder *builder, const Operation *operation);
void operation_add_attribute(Operation *operation, const char *name, MlirAttribute value);
// Adds it to the module instead of the current block.
MlirOperation mlir_top_level(Builder *builder, const Operation *operation);
MlirBlock mlir_block(MlirRegion region);

MlirAttribute builder_string(const Builder *builder, Text text);
MlirAttribute builder_integer(const Builder *builder, int64_t value);
// The dialect's name for a flag that is set, or the null attribute for one that is not.
MlirAttribute builder_flag(const Builder *builder, bool is_set);

// In a type wider than 64 bits, `value` is extended by its sign.
MlirValue mlir_constant(Builder *builder, MlirType type, int64_t value);
MlirValue mlir_word(Builder *builder, uint64_t value);
MlirValue mlir_null(Builder *builder);
MlirValue mlir_unary(Builder *builder, const char *name, MlirValue operand, MlirType result);
MlirValue mlir_binary(Builder *builder, const char *name, MlirValue left, MlirValue right);
// An addition, subtraction or multiplication that the optimiser may take to fit its type.
MlirValue mlir_exact(Builder *builder, const char *name, bool is_signed, MlirValue left, MlirValue right);
MlirValue mlir_compare(Builder *builder, Predicate predicate, MlirValue left, MlirValue right);
MlirValue mlir_resize(Builder *builder, MlirValue integer, bool is_signed, MlirType result);
// The byte at `offset` from `base`.
MlirValue mlir_offset(Builder *builder, MlirValue base, uint64_t offset);
MlirValue mlir_dynamic_offset(Builder *builder, MlirValue base, MlirValue offset);
// A member of a value of struct type.
MlirValue mlir_member(Builder *builder, MlirValue record, size_t index);
// An element that the optimiser may take to lie within its array.
MlirValue mlir_array_element(Builder *builder, MlirValue base, MlirValue index, uint32_t stride);
void mlir_jump(Builder *builder, MlirBlock destination);
void mlir_branch(Builder *builder, MlirValue condition, MlirBlock if_true, MlirBlock if_false);

// Symbols are given by their spelling. One that the module does not define is declared when it is first used.
MlirOperation mlir_function(Builder *builder, Text symbol, MlirType type, Operation details);
MlirOperation mlir_global(Builder *builder, Text symbol, MlirType type, MlirLLVMLinkage linkage, Operation details);
bool builder_has_symbol(const Builder *builder, Text symbol);
MlirValue mlir_function_address(Builder *builder, Text symbol);
MlirValue mlir_data_address(Builder *builder, Text symbol);

typedef struct {
    const MlirValue *items;
    size_t count;
} Values;

#define VALUES(...) ((Values){(MlirValue[]){__VA_ARGS__}, COUNT_OF(((MlirValue[]){__VA_ARGS__}))})

MlirType builder_function_type(const Builder *builder, MlirType result, const MlirType *parameters, size_t count);
// These give the null value if `result` is null.
MlirValue mlir_call(Builder *builder, Text symbol, MlirType result, Values arguments);
MlirValue mlir_call_inlined_if(Builder *builder, bool may_inline, Text symbol, MlirType result, Values arguments);
MlirValue mlir_indirect_call(Builder *builder, MlirValue address, MlirType result, Values arguments);
MlirValue mlir_finish_call(Builder *builder, Operation *call, MlirType result, Values arguments);
MlirValue mlir_intrinsic_call(Builder *builder, Text name, MlirType result, Values arguments);

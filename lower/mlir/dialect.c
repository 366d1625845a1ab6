#include "lower/mlir/dialect.h"

#include "core/base/invariant.h"

#include <mlir-c/Dialect/IRDL.h>

#define CHECKED_OPERATION(name, right)                                                                                 \
    "  irdl.operation @" name " {\n"                                                                                   \
    "    %integer = irdl.base \"!builtin.integer\"\n"                                                                  \
    "    %count = irdl.base \"!builtin.integer\"\n"                                                                    \
    "    %true = irdl.is true\n"                                                                                       \
    "    %false = irdl.is false\n"                                                                                     \
    "    %bool = irdl.any_of(%true, %false)\n"                                                                         \
    "    irdl.operands(left: %integer, right: " right ")\n"                                                            \
    "    irdl.attributes {\"signed\" = %bool}\n"                                                                       \
    "    irdl.results(result: %integer)\n"                                                                             \
    "  }\n"

// An operation defined in IRDL cannot end a block, so `llvm.unreachable` follows `sec.panic`. The place that a panic
// reports is its operation's location.
// clang-format off
static const char DEFINITION[] =
    "irdl.dialect @sec {\n"
    CHECKED_OPERATION("add", "%integer")
    CHECKED_OPERATION("subtract", "%integer")
    CHECKED_OPERATION("multiply", "%integer")
    CHECKED_OPERATION("divide", "%integer")
    CHECKED_OPERATION("remainder", "%integer")
    CHECKED_OPERATION("shift_left", "%count")
    CHECKED_OPERATION("shift_right", "%count")
    "  irdl.operation @check_bounds {\n"
    "    %integer = irdl.base \"!builtin.integer\"\n"
    "    irdl.operands(index: %integer, length: %integer)\n"
    "  }\n"
    "  irdl.operation @panic {\n"
    "    %pointer = irdl.is !llvm.ptr\n"
    "    %word = irdl.base \"!builtin.integer\"\n"
    "    %reason = irdl.base \"#builtin.integer\"\n"
    "    irdl.operands(message: %pointer, size: %word)\n"
    "    irdl.attributes {\"reason\" = %reason}\n"
    "  }\n"
    "}\n";
// clang-format on

static const struct {
    const char *checked;
    const char *unchecked[2]; // unsigned, then signed
    const char *with_overflow[2];
} NAMES[] = {
    [IR_ADD] = {"sec.add", {"llvm.add", "llvm.add"}, {"llvm.intr.uadd.with.overflow", "llvm.intr.sadd.with.overflow"}},
    [IR_SUBTRACT] = {"sec.subtract",
                     {"llvm.sub", "llvm.sub"},
                     {"llvm.intr.usub.with.overflow", "llvm.intr.ssub.with.overflow"}},
    [IR_MULTIPLY] = {"sec.multiply",
                     {"llvm.mul", "llvm.mul"},
                     {"llvm.intr.umul.with.overflow", "llvm.intr.smul.with.overflow"}},
    [IR_DIVIDE] = {"sec.divide", {"llvm.udiv", "llvm.sdiv"}, {0}},
    [IR_REMAINDER] = {"sec.remainder", {"llvm.urem", "llvm.srem"}, {0}},
    [IR_SHIFT_LEFT] = {"sec.shift_left", {"llvm.shl", "llvm.shl"}, {0}},
    [IR_SHIFT_RIGHT] = {"sec.shift_right", {"llvm.lshr", "llvm.ashr"}, {0}},
};

void dialect_load(MlirContext context) {
    mlirDialectHandleLoadDialect(mlirGetDialectHandle__llvm__(), context);
    mlirDialectHandleLoadDialect(mlirGetDialectHandle__irdl__(), context);
    MlirModule definition = mlirModuleCreateParse(context, mlirStringRefCreateFromCString(DEFINITION));
    INVARIANT(!mlirModuleIsNull(definition));
    MlirLogicalResult loaded = mlirLoadIRDLDialects(definition);
    mlirModuleDestroy(definition);
    INVARIANT(mlirLogicalResultIsSuccess(loaded));
}

const char *dialect_checked_name(IrOp op) {
    return NAMES[op].checked;
}

const char *dialect_unchecked_name(IrOp op, bool is_signed) {
    return NAMES[op].unchecked[is_signed];
}

static MlirValue build_field(Builder *builder, MlirValue structure, int64_t index, MlirType type) {
    return BUILD_VALUE(builder, "llvm.extractvalue", .result = type, .operands = {structure},
                       .attributes = {{"position", mlirDenseI64ArrayGet(builder->context, 1, &index)}});
}

MlirValue dialect_build_overflow(Builder *builder, IrOp op, bool is_signed, Values operands, MlirValue *wrapped) {

    MlirType fields[] = {mlirValueGetType(operands.items[0]), builder->types[SCALAR_BOOL]};
    MlirValue both = BUILD_VALUE(builder, NAMES[op].with_overflow[is_signed],
                                 .result = mlirLLVMStructTypeLiteralGet(builder->context, 2, fields, false),
                                 .more_operands = {operands.items, operands.count});
    if (wrapped) *wrapped = build_field(builder, both, 0, fields[0]);
    return build_field(builder, both, 1, fields[1]);
}

typedef struct {
    Builder *builder;
    PanicSymbols symbols;
    MlirValue left;
    MlirValue right;
    bool is_signed;
} Rewrite;

static void build_panic(const Rewrite *rewrite, uint64_t reason, MlirValue message, MlirValue size) {
    Builder *builder = rewrite->builder;
    MlirValue arguments[6];
    arguments[0] = mlir_word(builder, reason);
    arguments[1] = mlir_word(builder, (uint64_t)mlirLocationFileLineColRangeGetStartLine(builder->location) - 1);
    arguments[2] = mlir_word(builder, (uint64_t)mlirLocationFileLineColRangeGetStartColumn(builder->location));
    arguments[3] = mlir_data_address(builder, rewrite->symbols.origin);
    arguments[4] = message;
    arguments[5] = size;
    mlir_call(builder, rewrite->symbols.handler, (MlirType){0}, (Values){arguments, COUNT_OF(arguments)});
}

// The panic goes to the end of the function, out of the way of the code that runs.
static void panic_if(const Rewrite *rewrite, MlirValue condition, PanicReason reason) {
    Builder *builder = rewrite->builder;
    MlirRegion region = mlirBlockGetParentRegion(builder->block);
    MlirBlock passed = mlirBlockCreate(0, NULL, NULL);
    mlirRegionInsertOwnedBlockAfter(region, builder->block, passed);
    MlirBlock failed = mlir_block(region);
    mlir_branch(builder, condition, failed, passed);
    builder->block = failed;
    MlirValue no_message = mlir_null(builder);
    build_panic(rewrite, reason, no_message, mlir_word(builder, 0));
    BUILD(builder, "llvm.unreachable");
    builder->block = passed;
}

static MlirValue compare_with(Builder *builder, Predicate predicate, MlirValue value, int64_t constant) {
    return mlir_compare(builder, predicate, value, mlir_constant(builder, mlirValueGetType(value), constant));
}

static MlirValue rewrite_division(const Rewrite *rewrite, IrOp op) {
    Builder *builder = rewrite->builder;
    panic_if(rewrite, compare_with(builder, INTEGER_EQUAL, rewrite->right, 0), PANIC_DIVISION_BY_ZERO);
    if (rewrite->is_signed) {
        MlirType type = mlirValueGetType(rewrite->left);
        MlirValue one = mlir_constant(builder, type, 1);
        MlirValue minimum =
            mlir_binary(builder, "llvm.shl", one, mlir_constant(builder, type, mlirIntegerTypeGetWidth(type) - 1));
        MlirValue is_minimum = mlir_compare(builder, INTEGER_EQUAL, rewrite->left, minimum);
        MlirValue is_minus_one = compare_with(builder, INTEGER_EQUAL, rewrite->right, -1);
        panic_if(rewrite, mlir_binary(builder, "llvm.and", is_minimum, is_minus_one), PANIC_ARITHMETIC_OVERFLOW);
    }
    return mlir_binary(builder, dialect_unchecked_name(op, rewrite->is_signed), rewrite->left, rewrite->right);
}

// The count has at least 16 bits, so a negative one is above every width when it is read as unsigned.
static MlirValue rewrite_shift(const Rewrite *rewrite, IrOp op) {
    Builder *builder = rewrite->builder;
    MlirType type = mlirValueGetType(rewrite->left);
    panic_if(rewrite, compare_with(builder, UNSIGNED_GREATER_EQUAL, rewrite->right, mlirIntegerTypeGetWidth(type)),
             PANIC_INVALID_SHIFT);
    MlirValue count = mlir_resize(builder, rewrite->right, false, type);
    MlirValue result = mlir_binary(builder, dialect_unchecked_name(op, rewrite->is_signed), rewrite->left, count);
    if (op == IR_SHIFT_LEFT && rewrite->is_signed) {
        MlirValue restored = mlir_binary(builder, "llvm.ashr", result, count);
        panic_if(rewrite, mlir_compare(builder, INTEGER_NOT_EQUAL, restored, rewrite->left), PANIC_ARITHMETIC_OVERFLOW);
    }
    return result;
}

static MlirValue rewrite_checked(const Rewrite *rewrite, IrOp op) {
    if (op == IR_DIVIDE || op == IR_REMAINDER) return rewrite_division(rewrite, op);
    if (op == IR_SHIFT_LEFT || op == IR_SHIFT_RIGHT) return rewrite_shift(rewrite, op);
    // A plain comparison is one that the optimiser can learn from, and combine with a loop's own.
    if (op == IR_SUBTRACT && !rewrite->is_signed) {
        panic_if(rewrite, mlir_compare(rewrite->builder, UNSIGNED_LESS, rewrite->left, rewrite->right),
                 PANIC_ARITHMETIC_OVERFLOW);
        return mlir_exact(rewrite->builder, dialect_unchecked_name(op, false), false, rewrite->left, rewrite->right);
    }
    MlirValue result;
    MlirValue overflows = dialect_build_overflow(rewrite->builder, op, rewrite->is_signed,
                                                 VALUES(rewrite->left, rewrite->right), &result);
    panic_if(rewrite, overflows, PANIC_ARITHMETIC_OVERFLOW);
    return result;
}

static MlirAttribute attribute_of(MlirOperation operation, const char *name) {
    return mlirOperationGetAttributeByName(operation, mlirStringRefCreateFromCString(name));
}

static bool is_named(MlirOperation operation, const char *name) {
    MlirStringRef actual = mlirIdentifierStr(mlirOperationGetName(operation));
    return name && text_equal((Text){actual.data, actual.length}, text_of(name));
}

static void build_replacement(Rewrite *rewrite, MlirOperation operation) {
    if (is_named(operation, "sec.panic")) {
        uint64_t reason = (uint64_t)mlirIntegerAttrGetValueInt(attribute_of(operation, "reason"));
        build_panic(rewrite, reason, rewrite->left, rewrite->right);
    } else if (is_named(operation, "sec.check_bounds")) {
        panic_if(rewrite, mlir_compare(rewrite->builder, UNSIGNED_GREATER_EQUAL, rewrite->left, rewrite->right),
                 PANIC_BOUNDS_FAILURE);
    } else {
        size_t op = 0;
        while (op < COUNT_OF(NAMES) && !is_named(operation, NAMES[op].checked)) op++;
        INVARIANT(op < COUNT_OF(NAMES));
        rewrite->is_signed = mlirBoolAttrGetValue(attribute_of(operation, "signed"));
        mlirValueReplaceAllUsesOfWith(mlirOperationGetResult(operation, 0), rewrite_checked(rewrite, (IrOp)op));
    }
}

void dialect_rewrite(Builder *builder, MlirOperation operation, PanicSymbols symbols) {
    Array(MlirOperation) rest = {0};
    for (MlirOperation next = mlirOperationGetNextInBlock(operation); next.ptr;
         next = mlirOperationGetNextInBlock(operation)) {
        mlirOperationRemoveFromParent(next);
        ARRAY_PUSH(builder->arena, &rest, next);
    }
    builder->block = mlirOperationGetBlock(operation);
    builder->location = mlirOperationGetLocation(operation);
    Rewrite rewrite = {builder, symbols, mlirOperationGetOperand(operation, 0), mlirOperationGetOperand(operation, 1),
                       false};
    build_replacement(&rewrite, operation);
    mlirOperationDestroy(operation);
    FOR_EACH (moved, rest) mlirBlockAppendOwnedOperation(builder->block, *moved);
}

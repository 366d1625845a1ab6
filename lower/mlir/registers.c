// A temporary is an SSA value; a variable and a slot are allocas.
#include "core/base/invariant.h"
#include "lower/mlir/function.h"

static const IrRegister *register_at(const Function *function, IrReg reg) {
    return &function->code->ir.registers.items[reg];
}

Scalar register_scalar(const Function *function, IrReg reg) {
    return register_at(function, reg)->scalar;
}

bool register_is_small_constant(const Function *function, IrReg reg, int64_t *value) {
    const IrRegister *described = register_at(function, reg);
    Scalar scalar = register_scalar(function, reg);
    if (described->kind != REGISTER_CONSTANT || !scalar_is_integer(scalar) || scalar_bits(scalar) > 64) return false;
    *value = (int64_t)described->bits;
    return *value >= 0 || scalar_is_signed(scalar);
}

// The C API makes integer attributes of at most 64 bits, but it parses any.
static MlirAttribute wide_integer(const Function *function, Scalar scalar, uint64_t start) {
    const IrFunction *ir = &function->code->ir;
    size_t size = scalar_bits(scalar) / 8;

    TextBuffer text = {.arena = function->builder->arena};
    text_append(&text, TEXT("0x"));
    while (size--) text_appendf(&text, "%02X", ir->pool.items[start + size]);
    text_appendf(&text, " : i%u", scalar_bits(scalar));
    return mlirAttributeParseGet(function->builder->context, mlirStringRefCreateFromCString(text_finish(&text).bytes));
}

static MlirValue build_register_constant(Function *function, Scalar scalar, uint64_t bits) {
    Builder *builder = function->builder;
    MlirType type = builder->types[scalar];
    if (scalar == SCALAR_POINTER) {
        return bits ? mlir_unary(builder, "llvm.inttoptr", mlir_word(builder, bits), type) : mlir_null(builder);
    }
    if (scalar_is_float(scalar)) {
        MlirType pattern = builder->types[scalar_integer(scalar_bits(scalar), false)];
        return mlir_unary(builder, "llvm.bitcast", mlir_constant(builder, pattern, (int64_t)bits), type);
    }
    if (scalar_bits(scalar) <= 64) return mlir_constant(builder, type, (int64_t)bits);
    return BUILD_VALUE(builder, "llvm.mlir.constant", .result = type,
                       .attributes = {{"value", wide_integer(function, scalar, bits)}});
}

static MlirValue build_alloca(Function *function, MlirType type, MlirValue count, MlirAttribute alignment) {
    Builder *builder = function->builder;

    return BUILD_VALUE(builder, "llvm.alloca", .result = builder->types[SCALAR_POINTER],
                       .operands = {count.ptr ? count : function->one},
                       .attributes = {{"alignment", alignment}, {"elem_type", mlirTypeAttrGet(type)}});
}

static MlirValue build_slot(Function *function, const IrRegister *slot) {
    Builder *builder = function->builder;
    MlirType byte = builder->types[SCALAR_U8];
    MlirAttribute alignment = builder_integer(builder, slot->alignment ? slot->alignment : 1);
    if (slot->size > UINT32_MAX) return build_alloca(function, byte, mlir_word(builder, slot->size), alignment);
    return build_alloca(function, mlirLLVMArrayTypeGet(byte, (unsigned)slot->size), (MlirValue){0}, alignment);
}

static MlirValue build_definition(Function *function, const IrRegister *described) {
    Scalar scalar = described->scalar;
    switch ((RegisterKind)described->kind) {
    case REGISTER_CONSTANT: return build_register_constant(function, scalar, described->bits);
    case REGISTER_SLOT: return build_slot(function, described);
    case REGISTER_VARIABLE:
        return build_alloca(function, function->builder->types[scalar], (MlirValue){0}, (MlirAttribute){0});
    case REGISTER_TEMPORARY: break;
    }
    INVARIANT_FAIL("a temporary is read, but is written where nothing reaches");
}

static MlirValue hoist(Function *function, const IrRegister *described) {
    Builder *builder = function->builder;
    MlirBlock block = builder->block;
    MlirLocation location = builder->location;
    builder->block = function->entry;
    builder->before = mlirOperationGetNextInBlock(function->last_hoisted);
    builder->location = mlirOperationGetLocation(function->last_hoisted);
    MlirValue value = build_definition(function, described);
    function->last_hoisted = mlirOpResultGetOwner(value);
    builder->block = block;
    builder->before = (MlirOperation){0};
    builder->location = location;
    return value;
}

static MlirValue value_of(Function *function, IrReg reg) {
    MlirValue *value = &function->registers[reg].value;
    if (!value->ptr) *value = hoist(function, register_at(function, reg));
    return *value;
}

MlirValue function_scratch(Function *function, uint64_t size, uint32_t alignment) {
    return hoist(function, &(IrRegister){.kind = REGISTER_SLOT, .alignment = alignment, .size = size});
}

static void remember(Function *function, IrReg variable, MlirValue value) {
    function->registers[variable].known = value;
    function->registers[variable].stretch = function->stretch;
}

void registers_forget_variables(Function *function) {
    function->stretch++;
}

MlirValue register_read(Function *function, IrReg reg) {
    MlirValue value = value_of(function, reg);
    if (register_at(function, reg)->kind != REGISTER_VARIABLE) return value;
    const RegisterValue *variable = &function->registers[reg];
    if (!variable->known.ptr || variable->stretch != function->stretch) {
        Builder *builder = function->builder;
        remember(function, reg,
                 mlir_unary(builder, "llvm.load", value, builder->types[register_scalar(function, reg)]));
    }
    return variable->known;
}

MlirValue register_read_as(Function *function, IrReg reg, Scalar scalar) {
    return translate_conversion(function->builder, register_read(function, reg), register_scalar(function, reg),
                                scalar);
}

void register_write(Function *function, IrReg reg, MlirValue value) {
    if (register_at(function, reg)->kind != REGISTER_VARIABLE) {
        function->registers[reg].value = value;
        return;
    }
    BUILD(function->builder, "llvm.store", .operands = {value, value_of(function, reg)});
    remember(function, reg, value);
}

MlirType stored_type(const Builder *builder, Scalar scalar) {
    INVARIANT(scalar <= SCALAR_POINTER);
    return builder->types[scalar == SCALAR_BOOL ? SCALAR_U8 : scalar];
}

MlirValue register_read_stored(Function *function, IrReg reg) {
    Builder *builder = function->builder;
    return mlir_resize(builder, register_read(function, reg), false,
                       stored_type(builder, register_scalar(function, reg)));
}

void register_write_stored(Function *function, IrReg reg, MlirValue value) {
    Builder *builder = function->builder;
    register_write(function, reg, mlir_resize(builder, value, false, builder->types[register_scalar(function, reg)]));
}

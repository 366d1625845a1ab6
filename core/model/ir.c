#include "core/model/ir.h"

const char *ir_op_name(IrOp op) {
    static const char *const NAMES[] = {
#define IR_OP(name, text) text,
#include "core/model/ir_ops.def"
#undef IR_OP
    };
    return NAMES[op];
}

const char *panic_reason_name(PanicReason reason) {
    static const char *const NAMES[] = {
        "",
        "ArithmeticOverflow",
        "DivisionByZero",
        "InvalidShift",
        "BoundsFailure",
        "ContractFailure",
        "AssertionFailed",
        "UnreachableReached",
        "InvalidReferenceGeneration",
        "ExplicitPanic",
        "ForeignAbort",
        "StringMaterializationFailure",
    };
    return NAMES[reason];
}

void ir_fingerprint(Fingerprint *fingerprint, const IrFunction *function) {
    fingerprint_add(fingerprint, function, offsetof(IrFunction, registers));
    FINGERPRINT_SPAN(fingerprint, function->registers);
    FINGERPRINT_SPAN(fingerprint, function->code);
    FINGERPRINT_SPAN(fingerprint, function->arguments);
    FINGERPRINT_SPAN(fingerprint, function->pool);
}

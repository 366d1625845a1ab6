// Which blocks of a function can run, where branches are decided by constants alone: literals, sizes, plan facts and
// immutable scalar statics. Nothing is asked for on behalf of a dead block. The result is in scratch memory.
#pragma once

#include "queries/ir/instance_ir.h"

typedef struct {
    Array(IrRegister) registers; // the function's, with each temporary whose value is known made a constant
    Array(uint8_t) pool;
    bool *is_live; // by label
} Constants;

Constants constants_propagate(Db *db, const IrFunction *function);

static inline bool constants_know(const Constants *constants, IrReg reg) {
    return reg && constants->registers.items[reg].kind == REGISTER_CONSTANT;
}

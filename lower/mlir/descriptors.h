// A slice arrives as the address of its descriptor, which LLVM would read again after each store to an element, as it
// cannot tell the two apart. The callee owns that descriptor, so if it only reads it, it indexes a local copy instead.
#pragma once

#include "lower/mlir/function.h"

// The builder is at the end of the entry block.
void descriptors_copy_parameters(Function *function);
// The address to read for an IR_SEQUENCE_ELEMENT on this register.
MlirValue descriptors_address(Function *function, IrReg descriptor);

// System calls of a WebAssembly module, which are calls of functions that it imports from its host.
#pragma once

#include "lower/mlir/builder.h"

// `number` is as in stdlib/core/system_wasi.sec. The arguments and the result are words.
MlirValue wasi_call(Builder *builder, uint64_t number, Values arguments);

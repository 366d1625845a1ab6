// MLIR and LLVM for one thread at a time: contexts and target machines, and the steps from functions to object code.
#pragma once

#include "lower/codegen/runtime.h"
#include "lower/lower.h"
#include "lower/mlir/module.h"
#include "lower/object/reader.h"

typedef struct Toolchain Toolchain;

Toolchain *toolchain_create(void);
void toolchain_destroy(Toolchain *toolchain);
// Its MLIR context is replaced before it holds about this much.
void toolchain_limit_context(Toolchain *toolchain, size_t bytes);

typedef void ToolchainTask(Toolchain *toolchain, void *context);

// Runs a task, in which the functions below may be called; what they return lives until it ends. A broken invariant,
// a verifier's message or an error inside LLVM ends the task, and is returned with text that lives until the next one.
LowerResult toolchain_run(Toolchain *toolchain, ToolchainTask *task, void *context);

// Without optimisation, function N of the result is member N.
InputObject toolchain_compile(Toolchain *toolchain, const ModuleSource *source);
InputObject toolchain_compile_runtime(Toolchain *toolchain, const RuntimeSource *runtime);
Text toolchain_print(Toolchain *toolchain, const ModuleSource *source, EmitStage stage);

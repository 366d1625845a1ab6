#include "lower/codegen/toolchain.h"

#include "lower/mlir/dialect.h"
#include "lower/mlir/foreign.h"
#include "lower/symbol.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/ErrorHandling.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Support.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <mlir-c/Diagnostics.h>
#include <mlir-c/RegisterEverything.h>
#include <mlir-c/Target/LLVMIR.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

// An MLIR context never frees a name, location or constant, so it is replaced after this many functions.
enum { CONTEXT_LIFETIME = 1024, CONTEXT_BYTES_PER_FUNCTION = 2048 };

// What a task holds in MLIR and LLVM, kept here so that it can be freed wherever the task ends.
typedef struct {
    Builder builder;
    Module module;
    LLVMContextRef context;
    LLVMModuleRef translated;
    LLVMMemoryBufferRef object;
    LLVMTargetMachineRef *bound_machine; // one of the toolchain's, if it must end before `context` does
} Work;

struct Toolchain {
    MlirContext context;
    size_t context_age;
    size_t context_lifetime;
    LLVMTargetMachineRef machines[TARGET_COUNT][2]; // by whether they optimise
    Arena arena;
    Work work;
    TextBuffer messages;
    LowerResult blame; // what a failure would now mean, without its text
    jmp_buf escape;
};

// LLVM's registry of targets and its handler of fatal errors belong to the process.
static pthread_once_t llvm_initialized = PTHREAD_ONCE_INIT;
static _Thread_local bool left_llvm_abruptly;

static void on_fatal_error(const char *reason) {
    left_llvm_abruptly = true;
    invariant_fail("LLVM", 0, reason);
}

static void initialize_llvm(void) {
    for (size_t i = 0; i < TARGET_COUNT; i++) target_at(i)->initialize();
    LLVMInstallFatalErrorHandler(on_fatal_error);
    // The WebAssembly target sets this for all targets when first used. Code must not depend on whether it has been.
    const char *options[] = {"secd", "-min-jump-table-entries=2"};
    LLVMParseCommandLineOptions(COUNT_OF(options), options, "");
}

static void append_string(MlirStringRef string, void *buffer) {
    text_append(buffer, (Text){string.data, string.length});
}

static void begin_message(Toolchain *toolchain) {
    if (toolchain->messages.size) text_append(&toolchain->messages, TEXT("\n"));
    const CodeFunction *function = toolchain->work.module.current;
    if (function) text_appendf(&toolchain->messages, "in %.*s: ", TEXT_ARG(function->name));
}

static void take_llvm_message(Toolchain *toolchain, char *message) {
    if (message && *message) {
        begin_message(toolchain);
        text_append(&toolchain->messages, text_of(message));
    }
    LLVMDisposeMessage(message);
}

static MlirLogicalResult on_mlir_diagnostic(MlirDiagnostic diagnostic, void *context) {
    Toolchain *toolchain = context;
    if (mlirDiagnosticGetSeverity(diagnostic) == MlirDiagnosticError) {
        begin_message(toolchain);
        mlirDiagnosticPrint(diagnostic, append_string, &toolchain->messages);
    }
    return mlirLogicalResultSuccess();
}

static void on_llvm_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *toolchain) {
    if (LLVMGetDiagInfoSeverity(diagnostic) != LLVMDSError) return;
    take_llvm_message(toolchain, LLVMGetDiagInfoDescription(diagnostic));
}

// LLVM works on a whole batch at once, which is then known by its first function.
static void describe_work(void *context, char *phrase, size_t size) {
    const Toolchain *toolchain = context;
    const Module *module = &toolchain->work.module;
    size_t count = module->current ? 1 : module->functions.count;
    if (count) {
        Text name = (module->current ? module->current : module->functions.items->code)->name;
        snprintf(phrase, size, "in code generation, for `%.*s`%s", TEXT_ARG(name), count > 1 ? " or its batch" : "");
    } else if (toolchain->blame.status == LOWER_BROKEN) {
        snprintf(phrase, size, "in code generation");
    }
}

static _Noreturn void on_broken_invariant(void *context, const char *description) {
    Toolchain *toolchain = context;
    if (toolchain->messages.size) text_append(&toolchain->messages, TEXT("\n"));
    text_append(&toolchain->messages, text_of(description));
    longjmp(toolchain->escape, 1);
}

static const InvariantHandler INVARIANT_HANDLER = {describe_work, on_broken_invariant};

// Ends the task unless a step of MLIR or LLVM succeeded without a word.
static void require(Toolchain *toolchain, bool succeeded, const char *step) {
    if (succeeded && !toolchain->messages.size) return;
    if (!toolchain->messages.size) text_appendf(&toolchain->messages, "%s failed", step);
    longjmp(toolchain->escape, 1);
}

static MlirContext mlir_context(Toolchain *toolchain) {
    if (toolchain->context.ptr) return toolchain->context;
    toolchain->context = mlirContextCreateWithThreading(false);
    toolchain->context_age = 0;
    mlirContextAttachDiagnosticHandler(toolchain->context, on_mlir_diagnostic, toolchain, NULL);
    mlirRegisterAllLLVMTranslations(toolchain->context);
    dialect_load(toolchain->context);
    return toolchain->context;
}

static LLVMContextRef llvm_context(Toolchain *toolchain) {
    toolchain->work.context = LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(toolchain->work.context, on_llvm_diagnostic, toolchain);
    return toolchain->work.context;
}

static LLVMTargetMachineRef target_machine(Toolchain *toolchain, const Target *target, bool optimize) {
    LLVMTargetMachineRef *machine = &toolchain->machines[target_index(target)][optimize];
    if (*machine) return *machine;
    LLVMTargetRef generator = NULL;
    char *message = NULL;
    bool failed = LLVMGetTargetFromTriple(target->triple, &generator, &message);
    take_llvm_message(toolchain, message);
    require(toolchain, !failed, "finding the target");

    LLVMTargetMachineOptionsRef options = LLVMCreateTargetMachineOptions();
    LLVMTargetMachineOptionsSetCPU(options, target->cpu);
    LLVMTargetMachineOptionsSetFeatures(options, target->features);
    LLVMTargetMachineOptionsSetABI(options, target->abi);
    LLVMTargetMachineOptionsSetCodeGenOptLevel(options, optimize ? LLVMCodeGenLevelDefault : LLVMCodeGenLevelNone);
    LLVMTargetMachineOptionsSetRelocMode(options, target->is_position_independent ? LLVMRelocPIC : LLVMRelocStatic);
    *machine = LLVMCreateTargetMachineWithOptions(generator, target->triple, options);
    LLVMDisposeTargetMachineOptions(options);
    return *machine;
}

static Text data_layout(Toolchain *toolchain, LLVMTargetMachineRef machine) {
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
    char *spelling = LLVMCopyStringRepOfTargetData(layout);
    Text text = text_copy(&toolchain->arena, text_of(spelling));
    LLVMDisposeMessage(spelling);
    LLVMDisposeTargetData(layout);
    return text;
}

static MlirOperation module_operation(const Toolchain *toolchain) {
    return mlirModuleGetOperation(toolchain->work.builder.module);
}

// Function by function, a message can name the one at fault, and the symbol table is not walked a second time.
static void verify_functions(Toolchain *toolchain) {
    Module *module = &toolchain->work.module;
    FOR_EACH (function, module->functions) {
        module->current = function->code;
        require(toolchain, mlirOperationVerify(function->operation), "verification");
    }
    module->current = NULL;
}

static void build_sec_module(Toolchain *toolchain, const ModuleSource *source) {
    Work *work = &toolchain->work;
    work->builder = builder_create(mlir_context(toolchain), source->target, &toolchain->arena);
    work->module = (Module){.builder = &work->builder, .source = source};
    toolchain->context_age += source->members.count;
    module_translate(&work->module,
                     data_layout(toolchain, target_machine(toolchain, source->target, source->optimize)));
    verify_functions(toolchain);
}

// This comes first, as the usual passes would see that the conditions of loop_limits.h change nothing, and drop them.
static LLVMErrorRef version_loops(Toolchain *toolchain, LLVMTargetMachineRef machine,
                                  LLVMPassBuilderOptionsRef options) {
    static const char PASSES[] = "sroa,early-cse,loop-mssa(licm,simple-loop-unswitch<nontrivial>)";
    FOR_EACH (function, toolchain->work.module.functions) {
        if (!function->skips_checks) continue;
        Text symbol = symbol_spelling(&toolchain->arena, function->code->name);
        LLVMValueRef translated = LLVMGetNamedFunctionWithLength(toolchain->work.translated, symbol.bytes, symbol.size);
        LLVMErrorRef error = LLVMRunPassesOnFunction(translated, PASSES, machine, options);
        if (error) return error;
    }
    return NULL;
}

static void optimize(Toolchain *toolchain, LLVMTargetMachineRef machine) {
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMPassBuilderOptionsSetLoopVectorization(options, true);
    LLVMPassBuilderOptionsSetSLPVectorization(options, true);
    LLVMErrorRef error = version_loops(toolchain, machine, options);
    if (!error) error = LLVMRunPasses(toolchain->work.translated, "default<O2>", machine, options);
    LLVMDisposePassBuilderOptions(options);
    if (error) LLVMConsumeError(error);
    require(toolchain, !error, "optimisation");
}

static void translate_to_llvm(Toolchain *toolchain, const ModuleSource *source) {
    Work *work = &toolchain->work;
    work->translated = mlirTranslateModuleToLLVMIR(module_operation(toolchain), llvm_context(toolchain));
    require(toolchain, work->translated != NULL, "translation to LLVM");
    // Freed now, its memory is still in the processor's cache, for this and for code generation to use again.
    mlirModuleDestroy(work->builder.module);
    work->builder.module = (MlirModule){0};
    if (source->optimize) optimize(toolchain, target_machine(toolchain, source->target, true));
}

// This follows optimisation, which adds and removes functions.
static void assign_sections(LLVMModuleRef module) {
    char name[64];
    size_t number = 0;
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function; function = LLVMGetNextFunction(function)) {
        if (LLVMIsDeclaration(function) || LLVMGetLinkage(function) == LLVMAvailableExternallyLinkage) continue;
        unsigned size = 0;
        const char *file = LLVMGetDebugLocFilename(function, &size); // named for its member
        Text member = {file, size};
        snprintf(name, sizeof name, FUNCTION_SECTION_PREFIX "%zu.%.*s", number++, TEXT_ARG(member));
        LLVMSetSection(function, name);
    }
    for (LLVMValueRef global = LLVMGetFirstGlobal(module); global; global = LLVMGetNextGlobal(global)) {
        if (LLVMIsDeclaration(global)) continue;
        snprintf(name, sizeof name, ".rodata.%zu", number++);
        LLVMSetSection(global, name);
    }
}

static void emit_object(Toolchain *toolchain, const Target *target, bool optimized) {
    Work *work = &toolchain->work;
    // AArch64's instruction selector belongs to the machine, and keeps the last debug location that it saw.
    if (text_starts_with(text_of(target->triple), TEXT("aarch64")))
        work->bound_machine = &toolchain->machines[target_index(target)][optimized];
    char *message = NULL;
    bool failed = LLVMTargetMachineEmitToMemoryBuffer(target_machine(toolchain, target, optimized), work->translated,
                                                      LLVMObjectFile, &message, &work->object);
    take_llvm_message(toolchain, message);
    require(toolchain, !failed, "code generation");
}

static bool divides_widely_by_constant(LLVMValueRef instruction) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    return (opcode == LLVMSDiv || opcode == LLVMSRem) && LLVMIsAConstantInt(LLVMGetOperand(instruction, 1)) &&
           LLVMGetIntTypeWidth(LLVMTypeOf(instruction)) > 128;
}

// LLVM expands a division of over 128 bits itself, but leaves one by a power of two to the target, and WebAssembly's
// then has no way to do it. So there the divisor must not look constant.
static void hide_wide_divisors(const Work *work) {
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(work->context);
    for (LLVMValueRef function = LLVMGetFirstFunction(work->translated); function;
         function = LLVMGetNextFunction(function)) {
        for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block)) {
            for (LLVMValueRef step = LLVMGetFirstInstruction(block); step; step = LLVMGetNextInstruction(step)) {
                if (!divides_widely_by_constant(step)) continue;
                LLVMPositionBuilderBefore(builder, step);
                LLVMSetOperand(step, 1, LLVMBuildFreeze(builder, LLVMGetOperand(step, 1), ""));
            }
        }
    }
    LLVMDisposeBuilder(builder);
}

static bool has_only_small_switches(LLVMValueRef function) {
    enum { LLVM_DEFAULT_TABLE_ENTRIES = 4 };
    unsigned most_cases = 0;
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block)) {
        LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
        unsigned cases = LLVMIsASwitchInst(last) ? LLVMGetNumSuccessors(last) - 1 : 0;
        if (cases > most_cases) most_cases = cases;
    }
    return most_cases && most_cases < LLVM_DEFAULT_TABLE_ENTRIES;
}

// Two or three comparisons are quicker than the table that initialize_llvm allows.
static void avoid_small_jump_tables(const Work *work) {
    for (LLVMValueRef function = LLVMGetFirstFunction(work->translated); function;
         function = LLVMGetNextFunction(function)) {
        if (has_only_small_switches(function)) LLVMAddTargetDependentFunctionAttr(function, "no-jump-tables", "true");
    }
}

// For an executable rather than a shared library, so that LLVM gives no function a second, local symbol.
static void mark_position_independent(const Work *work) {
    LLVMMetadataRef level = LLVMValueAsMetadata(LLVMConstInt(LLVMInt32TypeInContext(work->context), 2, false));
    LLVMAddModuleFlag(work->translated, LLVMModuleFlagBehaviorError, "PIC Level", strlen("PIC Level"), level);
    LLVMAddModuleFlag(work->translated, LLVMModuleFlagBehaviorError, "PIE Level", strlen("PIE Level"), level);
}

static InputObject generate_code(Toolchain *toolchain, const Target *target, bool optimized) {
    Work *work = &toolchain->work;
    if (target->is_position_independent) mark_position_independent(work);
    if (target->system == SYSTEM_WASI) {
        hide_wide_divisors(work);
    } else {
        if (optimized) avoid_small_jump_tables(work);
        assign_sections(work->translated);
    }
    emit_object(toolchain, target, optimized);
    return reader_open(target, (Text){LLVMGetBufferStart(work->object), LLVMGetBufferSize(work->object)},
                       &toolchain->arena);
}

static void dispose_llvm_work(Work *work) {
    if (work->bound_machine) {
        LLVMDisposeTargetMachine(*work->bound_machine);
        *work->bound_machine = NULL;
        work->bound_machine = NULL;
    }
    if (work->object) LLVMDisposeMemoryBuffer(work->object);
    if (work->translated) LLVMDisposeModule(work->translated);
    if (work->context) LLVMContextDispose(work->context);
    work->object = NULL;
    work->translated = NULL;
    work->context = NULL;
}

// Assembles the text as the only code of a module.
static void assemble_alone(Toolchain *toolchain, const Target *target, Text template) {
    Work *work = &toolchain->work;
    LLVMContextRef context = llvm_context(toolchain);
    work->translated = LLVMModuleCreateWithNameInContext("assembly", context);
    LLVMSetTarget(work->translated, target->triple);
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(context), NULL, 0, false);
    LLVMValueRef function = LLVMAddFunction(work->translated, "assembly", type);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, function, ""));
    LLVMValueRef text =
        LLVMGetInlineAsm(type, template.bytes, template.size, "", 0, true, false, LLVMInlineAsmDialectATT, false);
    LLVMBuildCall2(builder, type, text, NULL, 0, "");
    LLVMBuildRetVoid(builder);
    LLVMDisposeBuilder(builder);
    emit_object(toolchain, target, false);
    dispose_llvm_work(work);
}

// Each statement is tried by itself first, as the assembler's messages do not say which one they are about.
static void check_assembly(Toolchain *toolchain, const Target *target, const CodeFunction *code) {
    FOR_EACH (instruction, code->ir.code) {
        if (instruction->op != IR_ASSEMBLY) continue;
        Text directive = assembly_unsupported_directive(&code->ir, instruction);
        toolchain->blame = (LowerResult){.status = directive.size ? LOWER_UNSUPPORTED : LOWER_BAD_ASSEMBLY,
                                         .function = code,
                                         .position = code->positions.items[instruction->node]};
        if (directive.size) {
            text_appendf(&toolchain->messages, "the directive `%.*s` in inline assembly is not implemented yet",
                         TEXT_ARG(directive));
        }
        require(toolchain, !directive.size, "assembly");
        assemble_alone(toolchain, target, assembly_template(&toolchain->arena, &code->ir, instruction));
        toolchain->blame = (LowerResult){.status = LOWER_BROKEN};
    }
}

InputObject toolchain_compile(Toolchain *toolchain, const ModuleSource *source) {
    FOR_EACH (member, source->members) check_assembly(toolchain, source->target, member->function);
    build_sec_module(toolchain, source);
    module_rewrite_sec_dialect(&toolchain->work.module);
    translate_to_llvm(toolchain, source);
    return generate_code(toolchain, source->target, source->optimize);
}

InputObject toolchain_compile_runtime(Toolchain *toolchain, const RuntimeSource *runtime) {
    const Target *target = runtime->target;
    Text layout = data_layout(toolchain, target_machine(toolchain, target, true));
    Text source = runtime_source(runtime, layout, &toolchain->arena);
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange(source.bytes, source.size, "runtime", true);
    char *message = NULL;
    bool failed = LLVMParseIRInContext2(llvm_context(toolchain), buffer, &toolchain->work.translated, &message);
    LLVMDisposeMemoryBuffer(buffer);
    take_llvm_message(toolchain, message);
    require(toolchain, !failed, "reading the runtime");
    return generate_code(toolchain, target, true);
}

Text toolchain_print(Toolchain *toolchain, const ModuleSource *source, EmitStage stage) {
    TextBuffer text = {.arena = &toolchain->arena};
    build_sec_module(toolchain, source);
    if (stage != EMIT_SEC_MLIR) {
        module_rewrite_sec_dialect(&toolchain->work.module);
        require(toolchain, mlirOperationVerify(module_operation(toolchain)), "verification");
    }
    if (stage == EMIT_LLVM) {
        translate_to_llvm(toolchain, source);
        char *printed = LLVMPrintModuleToString(toolchain->work.translated);
        text_append(&text, text_of(printed));
        LLVMDisposeMessage(printed);
    } else {
        mlirOperationPrint(module_operation(toolchain), append_string, &text);
    }
    return text_finish(&text);
}

static void end_work(Toolchain *toolchain) {
    Work *work = &toolchain->work;
    if (left_llvm_abruptly) {
        // Its objects were left half changed: leaking them is the only safe thing to do.
        left_llvm_abruptly = false;
        memset((void *)toolchain->machines, 0, sizeof toolchain->machines);
        toolchain->context = (MlirContext){0};
        *work = (Work){0};
    }
    dispose_llvm_work(work);
    if (work->builder.module.ptr) mlirModuleDestroy(work->builder.module);
    *work = (Work){0};
    if (toolchain->context.ptr && toolchain->context_age >= toolchain->context_lifetime) {
        mlirContextDestroy(toolchain->context);
        toolchain->context = (MlirContext){0};
    }
}

LowerResult toolchain_run(Toolchain *toolchain, ToolchainTask *task, void *context) {
    pthread_once(&llvm_initialized, initialize_llvm);
    arena_rewind(&toolchain->arena, (ArenaMark){0});
    toolchain->messages = (TextBuffer){.arena = &toolchain->arena};
    toolchain->blame = (LowerResult){.status = LOWER_BROKEN};
    invariant_set_handler(&INVARIANT_HANDLER, toolchain);
    if (!setjmp(toolchain->escape)) task(toolchain, context);
    invariant_set_handler(NULL, NULL);
    end_work(toolchain);
    toolchain->blame.text = text_finish(&toolchain->messages);
    return toolchain->messages.size ? toolchain->blame : (LowerResult){.status = LOWER_OK};
}

Toolchain *toolchain_create(void) {
    return heap_zeroed(1, sizeof(Toolchain));
}

void toolchain_limit_context(Toolchain *toolchain, size_t bytes) {
    size_t functions = bytes / CONTEXT_BYTES_PER_FUNCTION;
    toolchain->context_lifetime = functions < CONTEXT_LIFETIME ? functions : CONTEXT_LIFETIME;
}

void toolchain_destroy(Toolchain *toolchain) {
    for (size_t i = 0; i < TARGET_COUNT; i++) {
        for (size_t optimized = 0; optimized < 2; optimized++) {
            if (toolchain->machines[i][optimized]) LLVMDisposeTargetMachine(toolchain->machines[i][optimized]);
        }
    }
    if (toolchain->context.ptr) mlirContextDestroy(toolchain->context);
    arena_free(&toolchain->arena);
    free(toolchain);
}

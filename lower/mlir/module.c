#include "lower/mlir/module.h"

#include "core/base/invariant.h"
#include "core/model/ir_verify.h"
#include "lower/mlir/dialect.h"
#include "lower/mlir/foreign.h"
#include "lower/mlir/recursion.h"
#include "lower/object/dwarf.h"
#include "lower/symbol.h"

enum { SUBPROGRAM_IS_DEFINITION = 1 << 3 };

// What the functions of a module have in common.
typedef struct {
    MlirAttribute passthrough[2]; // by whether the function is known not to be reentrant
    MlirAttribute frame_pointer;
    MlirAttribute compile_unit;
    MlirAttribute subroutine_type;
} Shared;

static MlirAttribute parse_attribute(const Builder *builder, const char *text) {
    return mlirAttributeParseGet(builder->context, mlirStringRefCreateFromCString(text));
}

static MlirAttribute distinct_id(const Builder *builder) {
    return mlirDisctinctAttrCreate(builder_flag(builder, true));
}

// The debug information that LLVM writes is only read back for its rows, where a file's name tells whose line it is.
static MlirAttribute member_file(const Builder *builder, size_t member) {
    return mlirLLVMDIFileAttrGet(builder->context, builder_string(builder, text_format(builder->arena, "%zu", member)),
                                 builder_string(builder, TEXT("")));
}

#define COMMON_ATTRIBUTES "\"no-builtins\", [\"probe-stack\", \"inline-asm\"]"

static Shared shared_attributes(const Module *module) {
    const Builder *builder = module->builder;
    MlirAttribute nothing = builder_string(builder, TEXT(""));
    // There is no C library for LLVM to turn loops into calls of.
    Shared shared = {.passthrough = {parse_attribute(builder, "[" COMMON_ATTRIBUTES "]"),
                                     parse_attribute(builder, "[" COMMON_ATTRIBUTES ", \"norecurse\"]")}};
    if (!module->source->optimize) shared.frame_pointer = parse_attribute(builder, "#llvm.framePointerKind<all>");
    if (!module->source->debug_information) return shared;
    // Only rows and frames are read back, so LLVM is spared describing the functions.
    shared.compile_unit = mlirLLVMDICompileUnitAttrGet(
        builder->context, distinct_id(builder), DW_LANG_C99, member_file(builder, 0), nothing, module->source->optimize,
        MlirLLVMDIEmissionKindDebugDirectivesOnly, MlirLLVMDINameTableKindNone, nothing);
    shared.subroutine_type = mlirLLVMDISubroutineTypeAttrGet(builder->context, 0, 0, NULL);
    return shared;
}

static MlirLocation subprogram_location(const Function *function, const Shared *shared) {
    const Builder *builder = function->builder;
    MlirLocation location = function_location(function, function_position(function, 0));
    if (!shared->compile_unit.ptr) return location;
    // Without inlining, each function becomes object code of its own, of which it is member 0.
    MlirAttribute file = member_file(builder, function->optimize ? function->member : 0);
    MlirAttribute none = {0};
    unsigned line = (unsigned)mlirLocationFileLineColRangeGetStartLine(location);
    MlirAttribute subprogram =
        mlirLLVMDISubprogramAttrGet(builder->context, none, false, distinct_id(builder), shared->compile_unit, file,
                                    builder_string(builder, TEXT("f")), builder_string(builder, TEXT("")), file, line,
                                    line, SUBPROGRAM_IS_DEFINITION, shared->subroutine_type, 0, NULL, 0, NULL);
    return mlirLocationFusedGet(builder->context, 1, &location, subprogram);
}

static void define_function(Module *module, const Member *member, const Shared *shared) {
    static const MlirLLVMLinkage LINKAGES[] = {
        [MEMBER_EXPORTED] = MlirLLVMLinkageExternal,
        [MEMBER_INTERNAL] = MlirLLVMLinkageInternal,
        [MEMBER_IMPORTED] = MlirLLVMLinkageAvailableExternally,
    };
    Builder *builder = module->builder;
    const CodeFunction *code = module->current = member->function;
    Text fault = ir_verify(builder->arena, &code->ir, true);
    if (fault.size) INVARIANT_FAIL(fault.bytes);
    Function function = {.builder = builder,
                         .code = code,
                         .member = module->functions.count,
                         .optimize = module->source->optimize,
                         .may_grow = module->source->optimize && builder->target->system != SYSTEM_NONE,
                         .stays_a_call = member->stays_a_call};
    Operation details = {.attributes = {{"linkage", mlirLLVMLinkageAttrGet(builder->context, LINKAGES[member->role])},
                                        {"no_unwind", builder_flag(builder, true)},
                                        {"frame_pointer", shared->frame_pointer},
                                        {"passthrough", shared->passthrough[code->is_not_reentrant]}}};
    builder->location = subprogram_location(&function, shared);
    MlirType type = foreign_entry(&code->ir) ? foreign_entry_type(builder, &code->ir, &details)
                                             : mlir_function_type(builder, &code->ir);
    function.operation = mlir_function(builder, symbol_spelling(builder->arena, code->name), type, details);
    ARRAY_PUSH(builder->arena, &module->functions, function);
}

// Each twin is inlined into the one before, and the last calls the function itself.
static void define_twins(Module *module, size_t member, const Shared *shared) {
    Builder *builder = module->builder;
    const Member *source = &module->source->members.items[member];
    if (!module->functions.items[member].may_grow || source->role == MEMBER_IMPORTED || source->stays_a_call) return;
    const CodeFunction *code = source->function;
    size_t caller = member;
    for (size_t level = recursion_levels_to_inline(code, builder->arena); level > 0; level--) {
        Function twin = {.builder = builder, .code = code, .member = member, .optimize = true};
        Text symbol = text_format(builder->arena, "%s%zu", SYMBOL_TWIN_PREFIX, module->functions.count);
        Operation details = {
            .attributes = {{"linkage", mlirLLVMLinkageAttrGet(builder->context, MlirLLVMLinkageInternal)},
                           {"no_unwind", builder_flag(builder, true)},
                           {"always_inline", builder_flag(builder, true)},
                           {"passthrough", shared->passthrough[false]}}};
        builder->location = subprogram_location(&twin, shared);
        twin.operation = mlir_function(builder, symbol, mlir_function_type(builder, &code->ir), details);
        module->functions.items[caller].twin = symbol;
        caller = module->functions.count;
        ARRAY_PUSH(builder->arena, &module->functions, twin);
    }
}

static void declare_function(Builder *builder, const CodeFunction *code) {
    Text symbol = symbol_spelling(builder->arena, code->name);
    if (builder_has_symbol(builder, symbol)) return;
    Operation details = {0};
    MlirType type = foreign_entry(&code->ir) ? foreign_entry_type(builder, &code->ir, &details)
                                             : mlir_function_type(builder, &code->ir);
    mlir_function(builder, symbol, type, details);
}

static void set_module_attribute(const Builder *builder, const char *name, Text value) {
    mlirOperationSetAttributeByName(mlirModuleGetOperation(builder->module), mlirStringRefCreateFromCString(name),
                                    builder_string(builder, value));
}

void module_translate(Module *module, Text data_layout) {
    Builder *builder = module->builder;
    set_module_attribute(builder, "llvm.data_layout", data_layout);
    set_module_attribute(builder, "llvm.target_triple", text_of(builder->target->triple));
    Shared shared = shared_attributes(module);
    FOR_EACH (member, module->source->members) define_function(module, member, &shared);
    for (size_t i = 0; i < module->source->members.count; i++) define_twins(module, i, &shared);
    module->current = NULL;
    FOR_EACH (code, module->source->declared) declare_function(builder, *code);
    module_define_data(module);
    FOR_EACH (function, module->functions) {
        module->current = function->code;
        function_translate(function);
    }
    module->current = NULL;
}

void module_rewrite_sec_dialect(Module *module) {
    Builder *builder = module->builder;
    PanicSymbols symbols = {.handler = symbol_spelling(builder->arena, module->source->panic)};
    FOR_EACH (function, module->functions) {
        if (!function->sec_operations.count) continue;
        symbols.origin = text_format(builder->arena, "%s%zu", SYMBOL_ORIGIN_PREFIX, function->member);
        if (builder->target->system == SYSTEM_WASI)
            symbols.origin = symbol_spelling(builder->arena, symbol_origin_name(builder->arena, function->code->name));
        while (function->sec_operations.count) {
            dialect_rewrite(builder, function->sec_operations.items[--function->sec_operations.count], symbols);
        }
    }
}

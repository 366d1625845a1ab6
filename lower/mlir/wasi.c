#include "lower/mlir/wasi.h"

#include "core/base/invariant.h"

enum { MEMORY_GROW, PROC_EXIT = 19 };

static const struct {
    const char *name;
    const char *parameters; // `w` is a word, and `l` one that is extended by its sign to 64 bits
} IMPORTS[] = {
    [1] = {"args_get", "ww"},
    {"args_sizes_get", "ww"},
    {"environ_get", "ww"},
    {"environ_sizes_get", "ww"},
    {"clock_time_get", "wlw"},
    {"fd_close", "w"},
    {"fd_fdstat_get", "ww"},
    {"fd_prestat_get", "ww"},
    {"fd_prestat_dir_name", "www"},
    {"fd_read", "wwww"},
    {"fd_seek", "wlww"},
    {"fd_write", "wwww"},
    {"path_create_directory", "www"},
    {"path_filestat_get", "wwwww"},
    {"path_open", "wwwwwllww"},
    {"path_remove_directory", "www"},
    {"path_rename", "wwwwww"},
    {"path_unlink_file", "www"},
    {"proc_exit", "w"},
};

static void declare_import(Builder *builder, const char *name, Text symbol, MlirType result, Values arguments) {
    MlirType *types = ARENA_NEW(builder->arena, MlirType, arguments.count);
    for (size_t i = 0; i < arguments.count; i++) types[i] = mlirValueGetType(arguments.items[i]);
    Text attributes = text_format(
        builder->arena, "[[\"wasm-import-module\", \"wasi_snapshot_preview1\"], [\"wasm-import-name\", \"%s\"]]", name);
    MlirAttribute passthrough =
        mlirAttributeParseGet(builder->context, mlirStringRefCreate(attributes.bytes, attributes.size));
    mlir_function(builder, symbol, builder_function_type(builder, result, types, arguments.count),
                  (Operation){.attributes = {{"passthrough", passthrough}}});
}

MlirValue wasi_call(Builder *builder, uint64_t number, Values arguments) {
    MlirType word = builder->types[builder->word];
    if (number == MEMORY_GROW) {
        return mlir_intrinsic_call(builder, TEXT("llvm.wasm.memory.grow"), word,
                                   VALUES(mlir_word(builder, 0), arguments.items[0]));
    }
    INVARIANT(number < COUNT_OF(IMPORTS) && strlen(IMPORTS[number].parameters) == arguments.count);
    MlirValue *values = arena_copy(builder->arena, arguments.items, arguments.count * sizeof *values);
    for (size_t i = 0; i < arguments.count; i++) {
        if (IMPORTS[number].parameters[i] == 'l')
            values[i] = mlir_resize(builder, values[i], true, builder->types[SCALAR_I64]);
    }
    arguments.items = values;
    Text symbol = text_format(builder->arena, "__sec_wasi_%s", IMPORTS[number].name);
    MlirType result = number == PROC_EXIT ? (MlirType){0} : word;
    if (!builder_has_symbol(builder, symbol)) declare_import(builder, IMPORTS[number].name, symbol, result, arguments);
    MlirValue status = mlir_call(builder, symbol, result, arguments);
    return result.ptr ? status : mlir_word(builder, 0);
}

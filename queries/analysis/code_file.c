// What each source file contributes to the program. Only this reads the lines that items start on.
#include "queries/analysis/analysis.h"

#include "queries/declarations/declarations.h"
#include "queries/values/materialize.h"

static LiveKey live_key(Db *db, Optimization optimization) {
    return (LiveKey){module_entry(db), optimization.folds};
}

EmittedList compute_live_in_file(Db *db, CodeKey key) {
    const LiveSet *set = live_set(db, live_key(db, key.optimization));
    const LiveFile *file = live_find_file(db, set, key.file);
    if (!file) return (EmittedList){0};
    const Reentry *reentries =
        key.optimization.marks_reentrancy ? live_reentrancy(db, live_key(db, key.optimization))->items : NULL;
    Array(Emitted) emitted = {0};
    for (size_t i = file->first; i < file->first + file->count; i++) {
        const LiveMember *member = &set->members.items[i];
        bool is_not_reentrant = reentries && !reentry_is_possible(&reentries[i]) && !reentries[i].is_exposed;
        PUSH(db, &emitted,
             (Emitted){.key = {{member->instance, member->using}, is_not_reentrant},
                       .is_static = member->kind == REFERENCE_STATIC,
                       .is_written = (member->flags & (MEMBER_CHANGED | MEMBER_DESTROYED)) != 0});
    }
    EmittedList list;
    KEEP(db, list, emitted);
    return list;
}

static uint32_t first_line(Db *db, ItemId item) {
    if (!item.hash) return 1;
    const FileSyntax *syntax = file_syntax(db, item_of(db, item)->file);
    const FileItem *found = file_syntax_find(syntax, item);
    INVARIANT(found);
    return found->line;
}

// The copy owns its bytes: the original's are freed if it changes and changes back, which leaves this result standing.
static const CodeData *writable(Db *db, const CodeData *data) {
    CodeData *copy = engine_keep(db->engine, data, sizeof *data);
    KEEP(db, copy->bytes, data->bytes);
    KEEP(db, copy->relocations, data->relocations);
    copy->is_mutable = true;
    FINGERPRINT_VALUE(&copy->fingerprint, copy->is_mutable);
    return copy;
}

CodeFile compute_code_file(Db *db, CodeKey key) {
    CodeFile file = {.path = db_text(db, file_of(db, key.file)->path), .in_library = file_in_library(db, key.file)};
    Array(PlacedFunction) functions = {0};
    Array(PlacedData) data = {0};
    const EmittedList *members = live_in_file(db, key);
    FOR_EACH (member, *members) {
        if (member->is_static) {
            const StaticData *stored = static_data(db, member->key.variant.instance);
            PUSH(db, &data, (PlacedData){member->is_written ? writable(db, &stored->object) : &stored->object});
            if (stored->texts.name.size) PUSH(db, &data, (PlacedData){&stored->texts});
        } else {
            const Residual *residual = residual_function(db, member->key);
            PUSH(db, &functions, (PlacedFunction){&residual->function, first_line(db, residual->item)});
        }
    }
    FINGERPRINT_VALUE(&file.fingerprint, key.file);
    // Another instance may give the same code, and the pointers must then be to its result.
    FINGERPRINT_SPAN(&file.fingerprint, *members);
    FOR_EACH (placed, functions) {
        FINGERPRINT_VALUE(&file.fingerprint, placed->function->fingerprint);
        FINGERPRINT_VALUE(&file.fingerprint, placed->first_line);
    }
    FOR_EACH (placed, data) FINGERPRINT_VALUE(&file.fingerprint, placed->data->fingerprint);
    KEEP(db, file.functions, functions);
    KEEP(db, file.data, data);
    return file;
}

void code_file_fingerprint(Fingerprint *sum, const CodeFile *file) {
    FINGERPRINT_VALUE(sum, file->fingerprint);
}

static CodeHandler handler_of(Db *db, Arena *arena, InstanceId instance) {
    ItemId item = instance_of(db, instance)->item;
    int vector = handler_vector(db, item);
    return (CodeHandler){instance_symbol_text(db, instance), vector < 0 ? db_text(db, item_of(db, item)->name)
                                                                        : text_format(arena, "sec_vector_%d", vector)};
}

CodeProgram analysis_program(Db *db, Arena *arena, Optimization optimization) {
    const LiveSet *set = live_set(db, live_key(db, optimization));
    CodeFile *files = ARENA_NEW(arena, CodeFile, set->files.count);
    for (size_t i = 0; i < set->files.count; i++)
        files[i] = *code_file(db, (CodeKey){set->files.items[i].file, optimization});
    CodeProgram program = {
        .files = {files, set->files.count}, .calls_c = set->calls_c, .panic = instance_symbol_text(db, root_panic(db))};
    CodeSymbol *imports = ARENA_NEW(arena, CodeSymbol, set->imports.count);
    for (size_t i = 0; i < set->imports.count; i++) imports[i].name = instance_symbol_text(db, set->imports.items[i]);
    program.imports.items = imports;
    program.imports.count = set->imports.count;
    Array(CodeSymbol) exports = {0};
    Array(CodeSymbol) kept = {0};
    Array(CodeHandler) handlers = {0};
    const RootList *roots = program_roots(db, module_entry(db));
    FOR_EACH (root, *roots) {
        if (root->kind == ROOT_PUBLIC) ARRAY_PUSH(arena, &kept, (CodeSymbol){instance_symbol_text(db, root->instance)});
        if (root->kind == ROOT_HANDLER) ARRAY_PUSH(arena, &handlers, handler_of(db, arena, root->instance));
        if (root->kind == ROOT_START) program.start = instance_symbol_text(db, root_start(db, set->calls_c));
        if (root->kind == ROOT_EXPORT)
            ARRAY_PUSH(arena, &exports, (CodeSymbol){instance_symbol_text(db, root->instance)});
    }
    program.exports.items = exports.items;
    program.exports.count = exports.count;
    program.public_functions.items = kept.items;
    program.public_functions.count = kept.count;
    program.handlers.items = handlers.items;
    program.handlers.count = handlers.count;
    return program;
}

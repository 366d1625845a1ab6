// What one source file contributes to the program. Only this reads the lines that items start on.
#include "queries/analysis/analysis.h"

#include "queries/values/materialize.h"

static uint32_t first_line(Db *db, ItemId item) {
    if (!item.hash) return 1;
    const FileSyntax *syntax = file_syntax(db, item_of(db, item)->file);
    const FileItem *found = file_syntax_find(syntax, item);
    INVARIANT(found);
    return file_item_line(syntax, found);
}

CodeFile compute_code_file(Db *db, FileId key) {
    CodeFile file = {.path = db_text(db, file_of(db, key)->path), .in_library = file_in_library(db, key)};
    Array(PlacedFunction) functions = {0};
    Array(PlacedData) data = {0};
    const ReferenceList *members = live_in_file(db, key);
    FOR_EACH (member, *members) {
        if (member->kind == REFERENCE_FUNCTION) {
            const Residual *residual = residual_function(db, member->instance);
            PUSH(db, &functions, (PlacedFunction){&residual->function, first_line(db, residual->item)});
        } else {
            const StaticData *stored = static_data(db, member->instance);
            PUSH(db, &data, (PlacedData){&stored->object});
            if (stored->texts.name.size) PUSH(db, &data, (PlacedData){&stored->texts});
        }
    }
    FINGERPRINT_VALUE(&file.fingerprint, key);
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

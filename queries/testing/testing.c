#include "queries/testing/testing.h"

#include "queries/plan/plan.h"
#include "queries/report/findings.h"

#include <stdlib.h>

bool testing_is_test_file(Db *db, FileId file) {
    return file_of(db, file)->origin == ORIGIN_WORKSPACE && text_ends_with(file_name(db, file), TEXT("_test.sec"));
}

ModuleId testing_module(Db *db) {
    return (ModuleId){file_id(db, ORIGIN_LIBRARY, TEXT("internal/testing")).hash};
}

bool testing_declares(Db *db, ItemId item) {
    return plan_current(db)->testing && item_in_library(db, item) && SAME(module_of_item(db, item), testing_module(db));
}

InstanceId testing_function(Db *db, const char *name) {
    const ItemList *found =
        module_lookup(db, (NameKey){.module = testing_module(db), .name = db_symbol(db, text_of(name))});
    INVARIANT(found->count == 1);
    return instance_of_item(db, found->items[0], NO_TYPES);
}

static void visit_directory(Db *db, FileId directory, unsigned depth, void (*visit)(void *, ModuleId), void *context) {
    enum { DEEPEST = 32 }; // links can make a directory its own descendant
    const Listing *listing = directory_listing(db, directory);
    bool has_tests = false;
    FOR_EACH (entry, listing->entries) {
        has_tests |= !entry->is_directory && text_ends_with(db_text(db, entry->name), TEXT("_test.sec"));
    }
    if (has_tests) visit(context, (ModuleId){directory.hash});
    FOR_EACH (entry, listing->entries) {
        if (!entry->is_directory || depth == DEEPEST || (!depth && symbol_is(entry->name, "bin"))) continue;
        visit_directory(db, file_in_directory(db, directory, db_text(db, entry->name)), depth + 1, visit, context);
    }
}

void testing_visit_modules(Db *db, FileId root, void (*visit)(void *context, ModuleId module), void *context) {
    visit_directory(db, root, 0, visit, context);
}

static int compare_paths(const void *left, const void *right, void *context) {
    Db *db = context;
    return text_compare(db_text(db, file_of(db, *(const FileId *)left)->path),
                        db_text(db, file_of(db, *(const FileId *)right)->path));
}

ItemList compute_program_tests(Db *db, ModuleId key) {
    Array(FileId) files = {0};
    FOR_EACH (module, *program_modules(db, key)) {
        FOR_EACH (file, *module_files(db, *module)) {
            if (testing_is_test_file(db, *file)) PUSH(db, &files, *file);
        }
    }
    if (files.count) qsort_r(files.items, files.count, sizeof *files.items, compare_paths, db);
    Array(ItemId) tests = {0};
    FOR_EACH (file, files) {
        FOR_EACH (item, *active_items(db, *file)) {
            if (item_of(db, *item)->kind == ITEM_TEST) PUSH(db, &tests, *item);
        }
    }
    ItemList list;
    KEEP(db, list, tests);
    return list;
}

const char *testing_identity(Db *db, ItemId test) {
    return db_format(db, "%s :: %s", module_spelling(db, module_of_item(db, test)), item_spelling(db, test));
}

Symbol compute_site_text(Db *db, Site key) {
    FileId file = item_of(db, key.item)->file;
    const FileSyntax *syntax = file_syntax(db, file);
    CodePosition position = item_position(item_positions(db, key.item), (NodeRef)key.node);
    uint32_t line = file_syntax_find(syntax, key.item)->line + position.line;
    return db_symbol(
        db, text_of(db_format(db, "%s:%u:%u", db_spelling(db, file_of(db, file)->path), line, position.column)));
}

// What a name means at file level, and who may use it.
#include "queries/resolve/names.h"

#include "queries/plan/plan.h"
#include "queries/testing/testing.h"

// The file whose imports apply. An expression given to `eval` has those of the entry file, or of the file with `main`.
static FileId importing_file(Db *db, FileId file) {
    if (!origin_is_command_line(file_of(db, file)->origin)) return file;
    FileId named = *plan_named_file(db, 0);
    if (named.hash) return named;
    const ItemList *entry =
        module_lookup(db, (NameKey){.module = module_entry(db), .name = db_symbol(db, TEXT("main"))});
    if (entry->count) return item_of(db, entry->items[0])->file;
    const FileList *files = module_files(db, module_entry(db));
    return files->count ? files->items[0] : file;
}

FileName compute_file_lookup(Db *db, FileNameKey key) {
    FileName meaning = {0};
    const ItemList *items = module_lookup(db, (NameKey){.module = module_of_file(db, key.file), .name = key.name});
    if (!items->count) {
        const ImportList *imports = file_imports(db, importing_file(db, key.file));
        FOR_EACH (import, *imports) {
            if (SAME(import->qualifier, key.name)) return (FileName){.import = *import};
        }
        if (symbol_is(key.name, "testing") && testing_is_test_file(db, key.file))
            return (FileName){.import.module = testing_module(db)};
        if (name_visibility(db, key.name) != VISIBLE_EVERYWHERE && !file_in_library(db, key.file)) return meaning;
        items = module_lookup(db, (NameKey){.module = module_core(db), .name = key.name});
        meaning.from_core = true;
    }
    KEEP(db, meaning.items, *items);
    return meaning;
}

void file_name_fingerprint(Fingerprint *sum, const FileName *name) {
    FINGERPRINT_SPAN(sum, name->items);
    FINGERPRINT_VALUE(sum, name->import);
    FINGERPRINT_VALUE(sum, name->from_core);
}

Visibility name_visibility(Db *db, Symbol name) {
    Text text = db_text(db, name);
    if (text_starts_with(text, TEXT("__"))) return VISIBLE_IN_FILE;
    return text_starts_with(text, TEXT("_")) ? VISIBLE_IN_MODULE : VISIBLE_EVERYWHERE;
}

// The library is one unit inside: its modules stand on the internals of core.
static bool shares_module(Db *db, ItemId item, ItemId user) {
    if (item_in_library(db, item) && item_in_library(db, user)) return true;
    return SAME(module_of_item(db, item), module_of_item(db, user));
}

bool name_is_accessible(Db *db, ItemId item, ItemId user) {
    switch (name_visibility(db, item_of(db, item)->name)) {
    case VISIBLE_EVERYWHERE: return true;
    case VISIBLE_IN_MODULE: return shares_module(db, item, user);
    case VISIBLE_IN_FILE: return SAME(item_of(db, item)->file, importing_file(db, item_of(db, user)->file));
    }
    return false;
}

bool member_is_accessible(Db *db, ItemId owner, Symbol name, ItemId user) {
    Visibility visibility = name_visibility(db, name);
    if (visibility == VISIBLE_EVERYWHERE) return true;
    if (!shares_module(db, owner, user)) return false;
    if (visibility == VISIBLE_IN_MODULE) return true;
    for (ItemId around = user; around.hash; around = item_of(db, around)->parent) {
        if (SAME(item_of(db, around)->path, item_of(db, owner)->path)) return true;
    }
    return false;
}

void names_offer(Db *db, ModuleId module, Symbol owner, ItemId user, Nearest *nearest) {
    const ModuleIndex *index = module_index(db, module);
    FOR_EACH (entry, *index) {
        if (!SAME(entry->owner, owner) || !name_is_accessible(db, entry->item, user)) continue;
        nearest_offer(nearest, db_text(db, entry->name));
    }
}

void names_offer_file(Db *db, ItemId user, Nearest *nearest) {
    names_offer(db, module_of_item(db, user), (Symbol){0}, user, nearest);
    names_offer(db, module_core(db), (Symbol){0}, user, nearest);
    const ImportList *imports = file_imports(db, importing_file(db, item_of(db, user)->file));
    FOR_EACH (import, *imports) nearest_offer(nearest, db_text(db, import->qualifier));
}

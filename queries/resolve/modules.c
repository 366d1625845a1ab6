// Which files make a module, and the index of what they declare.
#include "core/base/order.h"
#include "queries/plan/plan.h"
#include "queries/resolve/names.h"

#include <stdlib.h>

ModuleId module_entry(Db *db) {
    return (ModuleId){plan_current(db)->entry.hash};
}

ModuleId module_core(Db *db) {
    return (ModuleId){file_id(db, ORIGIN_LIBRARY, TEXT("core")).hash};
}

ModuleId module_of_file(Db *db, FileId file) {
    if (SAME(file, plan_current(db)->entry) || origin_is_command_line(file_of(db, file)->origin))
        return module_entry(db);
    // The test files beside a lone entry file join it, as do the others that were named with it.
    const Plan *plan = plan_current(db);
    FileId directory = file_directory(db, file);
    bool joins = (plan->testing || plan->companions.hash) && !plan->entry_is_directory &&
                 SAME(directory, file_directory(db, plan->entry));
    return joins ? module_entry(db) : (ModuleId){directory.hash};
}

ModuleId module_of_item(Db *db, ItemId item) {
    return module_of_file(db, item_of(db, item)->file);
}

const char *module_spelling(Db *db, ModuleId module) {
    if (!SAME(module, module_entry(db))) return db_spelling(db, file_of(db, module_location(module))->path);
    const ItemList *declarations = module_lookup(db, (NameKey){.module = module});
    return declarations->count ? item_spelling(db, declarations->items[0]) : "main";
}

static bool is_companion(Db *db, Text name) {
    return strstr(db_spelling(db, plan_current(db)->companions), db_format(db, "/%s/", name.bytes));
}

FileList compute_module_files(Db *db, ModuleId key) {
    const Plan *plan = plan_current(db);
    FileId location = module_location(key);
    Array(FileId) files = {0};
    bool is_lone = SAME(location, plan->entry) && !plan->entry_is_directory;
    if (is_lone) PUSH(db, &files, location);
    if (!is_lone || plan->testing || plan->companions.hash) {
        FileId directory = is_lone ? file_directory(db, location) : location;
        FOR_EACH (entry, directory_listing(db, directory)->entries) {
            Text name = db_text(db, entry->name);
            if (entry->is_directory ||
                (text_ends_with(name, TEXT("_test.sec")) ? !plan->testing : is_lone && !is_companion(db, name)))
                continue;
            FileId file = file_in_directory(db, directory, name);
            if (!SAME(file, location)) PUSH(db, &files, file);
        }
    }
    FileList list;
    KEEP(db, list, files);
    return list;
}

// The `module` lines are filed under no owner and no name.
static bool index_entry(Db *db, ItemId id, IndexEntry *entry) {
    const Item *item = item_of(db, id);
    *entry = (IndexEntry){.name = item->name, .item = id};
    if (item->parent.hash) entry->owner = item_of(db, item->parent)->path;
    switch (item->kind) {
    case ITEM_IMPORT:
    case ITEM_GETTER:
    case ITEM_SETTER:
    case ITEM_TEST:
    case ITEM_EXPRESSION: return false;
    case ITEM_MODULE: entry->name = (Symbol){0}; return true;
    case ITEM_IMPL: entry->owner = item->path; return true;
    case ITEM_UNIT:
        entry->name = db_symbol(db, text_of(db_format(db, "<%s>", db_spelling(db, item->name))));
        return true;
    default: return item->name.hash != 0;
    }
}

static int compare_entries(const void *left_entry, const void *right_entry) {
    const IndexEntry *left = left_entry;
    const IndexEntry *right = right_entry;
    if (!SAME(left->owner, right->owner)) return ORDER_OF(left->owner.hash, right->owner.hash);
    if (!SAME(left->name, right->name)) return ORDER_OF(left->name.hash, right->name.hash);
    return ORDER_OF(left->order, right->order);
}

ModuleIndex compute_module_index(Db *db, ModuleId key) {
    Array(IndexEntry) entries = {0};
    const FileList *files = module_files(db, key);
    FOR_EACH (file, *files) {
        const ItemList *items = active_items(db, *file);
        FOR_EACH (item, *items) {
            IndexEntry entry;
            if (!index_entry(db, *item, &entry)) continue;
            entry.order = entries.count;
            PUSH(db, &entries, entry);
        }
    }
    if (entries.count) qsort(entries.items, entries.count, sizeof *entries.items, compare_entries);
    ModuleIndex index;
    KEEP(db, index, entries);
    return index;
}

ItemList compute_module_lookup(Db *db, NameKey key) {
    const ModuleIndex *index = module_index(db, key.module);
    IndexEntry wanted = {.owner = key.owner, .name = key.name};
    size_t low = 0;
    for (size_t high = index->count; low < high;) {
        size_t middle = low + ((high - low) / 2);
        if (compare_entries(&index->items[middle], &wanted) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    Array(ItemId) found = {0};
    for (; low < index->count && SAME(index->items[low].owner, key.owner) && SAME(index->items[low].name, key.name);
         low++) {
        PUSH(db, &found, index->items[low].item);
    }
    ItemList list;
    KEEP(db, list, found);
    return list;
}

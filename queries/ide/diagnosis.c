// An editor's diagnostics. Unlike a command, it goes on past a syntax error, to the items that have none.
#include "queries/ide/inquiry.h"
#include "queries/ide/programs.h"
#include "queries/plan/plan.h"

static bool is_in_program(Db *db, ModuleId module) {
    FOR_EACH (known, *program_modules(db, module_entry(db))) {
        if (SAME(*known, module)) return true;
    }
    return false;
}

void answer_membership(Inquiry *inquiry) {
    inquiry->answer->is_member = is_in_program(inquiry->db, module_of_file(inquiry->db, inquiry->file));
}

uint64_t compute_directory_programs(Db *db, FileId key) {
    uint64_t count = 0;
    FOR_EACH (entry, directory_listing(db, key)->entries) {
        if (entry->is_directory) continue;
        bool has_main = false;
        FOR_EACH (item, *file_items(db, file_in_directory(db, key, db_text(db, entry->name))))
            has_main |= item_of(db, *item)->kind == ITEM_FUNCTION && symbol_is(item_of(db, *item)->path, "main");
        if (has_main && ++count == 2) break;
    }
    return count;
}

void answer_programs(Inquiry *inquiry) {
    inquiry->answer->count = *directory_programs(inquiry->db, inquiry->file);
}

// What the checker makes of an item that does not parse is a guess.
static bool is_trusted(Db *db, const Finding *finding) {
    if (finding->kind != FINDING_REPORT) return true;
    ItemId item = finding_records(db, finding).items->site.item;
    return !item.hash || !locate_item(db, item)->has_errors;
}

void answer_diagnostics(Inquiry *inquiry) {
    Db *db = inquiry->db;
    Printing printing = {.db = db, .arena = inquiry->arena, .diagnostics = &inquiry->answer->diagnostics};
    Gathering all = {.db = db};
    FOR_EACH (module, *program_modules(db, module_entry(db))) print_source_errors(&printing, *module);
    gather_findings(&all, program_findings(db, module_entry(db)));
    ModuleId own = module_of_file(db, inquiry->file);
    if (!is_in_program(db, own)) {
        print_source_errors(&printing, own);
        gather_findings(&all, module_findings(db, own));
    }
    Gathering trusted = {.db = db};
    FOR_EACH (finding, all.found) {
        if (is_trusted(db, finding)) PUSH(db, &trusted.found, *finding);
    }
    print_findings(&printing, &trusted);
    diagnostics_sort(printing.diagnostics);
}

void answer_excluded(Inquiry *inquiry) {
    Db *db = inquiry->db;
    const ItemList *active = active_items(db, inquiry->file);
    size_t next = 0;
    for (size_t index = 0; index < inquiry->syntax->items.count; index++) {
        const FileItem *item = &inquiry->syntax->items.items[index];
        if (next < active->count && SAME(active->items[next], item->id)) {
            next++;
            continue;
        }
        ANSWER(inquiry, places, place_of_site(db, (Site){item->id, item->header.tree.count - 1}));
        index += item->descendants;
    }
}

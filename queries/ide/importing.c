// Which modules a file could import under a name, and the line that would do it.
#include "queries/ide/inquiry.h"
#include "queries/plan/plan.h"

// Outside a project the root may be any directory, such as a home.
enum { DEEPEST_IN_PROJECT = 8, DEEPEST_OUTSIDE = 2 };

static Text line_text(Place place, size_t line) {
    uint32_t start = place.line_starts.items[line];
    uint32_t end = line + 1 < place.line_starts.count ? place.line_starts.items[line + 1] : (uint32_t)place.source.size;
    return (Text){place.source.bytes + start, end - start};
}

static const char *ending_of(Text line) {
    return text_ends_with(line, TEXT("\r\n")) ? "\r\n" : text_ends_with(line, TEXT("\r")) ? "\r" : "\n";
}

static IdeEdit insertion(const Inquiry *inquiry, const char *at, Text text) {
    uint32_t offset = (uint32_t)(at - inquiry->source.bytes);
    return (IdeEdit){place_in_file(inquiry->db, inquiry->file, offset, offset), text};
}

// Beside the plain imports that have a line each, in their order and their form. Else after the `module` line.
static IdeEdit import_edit(const Inquiry *inquiry, Text path) {
    Db *db = inquiry->db;
    IdeEdit edit = {0};
    FOR_EACH (item, inquiry->syntax->items) {
        const Item *named = item_of(db, item->id);
        if (named->kind != ITEM_MODULE && (named->kind != ITEM_IMPORT || named->has_selector)) continue;
        const Node *part =
            node_child(tree_root(item->header.tree), named->kind == ITEM_MODULE ? ITEM_NAME : ITEM_PARTS);
        Place place = place_of_site(db, (Site){item->id, (NodeRef)(part - item->header.tree.items)});
        Text line = line_text(place, place_line_at(&place, place.start) - 1);
        const char *end = line.bytes + line.size;
        if (!line.size || !text_is_break(end[-1])) continue;
        if (named->kind == ITEM_MODULE) {
            edit = insertion(
                inquiry, end,
                text_format(inquiry->arena, "%simport \"%.*s\"%s", ending_of(line), TEXT_ARG(path), ending_of(line)));
            continue;
        }
        Text lead = {line.bytes, (size_t)(place_text(place).bytes - line.bytes)};
        bool is_plain = strspn(lead.bytes, " \t") == lead.size || text_equal(lead, TEXT("import "));
        if (!is_plain || memchr(line.bytes, ')', line.size)) continue;
        bool goes_before = text_compare(path, db_text(db, part->text)) < 0;
        edit =
            insertion(inquiry, goes_before ? line.bytes : end,
                      text_format(inquiry->arena, "%.*s\"%.*s\"%s", TEXT_ARG(lead), TEXT_ARG(path), ending_of(line)));
        if (goes_before) break;
    }
    return edit;
}

static void add_module(const Inquiry *inquiry, Importables *found, FileId directory) {
    Db *db = inquiry->db;
    ModuleId module = {directory.hash};
    if (!module_files(db, module)->count || !module_is_open_to(db, inquiry->file, module)) return;
    if (SAME(module, module_of_file(db, inquiry->file)) || SAME(module, module_core(db))) return;
    Text path = db_text(db, file_of(db, directory)->path);
    IdeEdit edit = import_edit(inquiry, path);
    if (edit.text.size) PUSH(db, found, (Importable){module, path, edit});
}

static void search(const Inquiry *inquiry, Importables *found, FileId directory, Text name, unsigned depth) {
    Db *db = inquiry->db;
    FOR_EACH (entry, directory_listing(db, directory)->entries) {
        if (!entry->is_directory) continue;
        FileId inner = file_in_directory(db, directory, db_text(db, entry->name));
        if (text_equal(db_text(db, entry->name), name)) add_module(inquiry, found, inner);
        if (depth > 1) search(inquiry, found, inner, name, depth - 1);
    }
}

Importables importing_find(const Inquiry *inquiry, Text name) {
    Db *db = inquiry->db;
    Importables found = {0};
    search(inquiry, &found, file_id(db, ORIGIN_LIBRARY, TEXT("")), name, DEEPEST_IN_PROJECT);
    if (!file_in_library(db, inquiry->file))
        search(inquiry, &found, file_id(db, ORIGIN_WORKSPACE, TEXT("")), name,
               plan_current(db)->in_project ? DEEPEST_IN_PROJECT : DEEPEST_OUTSIDE);
    return found;
}

// From import paths to modules: the standard library first, then the workspace.
#include "queries/plan/plan.h"
#include "queries/report/report.h"
#include "queries/resolve/names.h"

// Takes the first component off a path.
static Text take_component(Text *path) {
    const char *slash = memchr(path->bytes, '/', path->size);
    Text component = {path->bytes, slash ? (size_t)(slash - path->bytes) : path->size};
    size_t taken = component.size + (slash != NULL);
    *path = (Text){path->bytes + taken, path->size - taken};
    return component;
}

static const char *path_fault(Text path) {
    if (!path.size) return "it is empty";
    if (path.bytes[0] == '/') return "it is absolute";
    if (memchr(path.bytes, '\\', path.size)) return "its components must be separated by `/`";
    if (text_ends_with(path, TEXT("/"))) return "it has an empty component";
    if (text_equal(path, TEXT("bin")) || text_starts_with(path, TEXT("bin/"))) return "`bin` holds no source";
    while (path.size) {
        Text component = take_component(&path);
        if (!component.size) return "it has an empty component";
        if (text_equal(component, TEXT(".")) || text_equal(component, TEXT(".."))) {
            return "it starts at the root, never at the importing file, and cannot hold `.` or `..`";
        }
    }
    return NULL;
}

// Walks listings, so that a path is case-sensitive everywhere and creating a missing module is noticed.
static ModuleId find_module(Db *db, Origin origin, Text path, Nearest *nearest) {
    FileId directory = file_id(db, origin, TEXT(""));
    for (Text rest = path; rest.size;) {
        Text component = take_component(&rest);
        const Listing *listing = directory_listing(db, directory);
        bool found = false;
        FOR_EACH (entry, listing->entries) {
            if (!entry->is_directory) continue;
            Text name = db_text(db, entry->name);
            found |= text_equal(name, component);
            if (!nearest || rest.size) continue;
            nearest_offer(nearest, db_text(db, file_of(db, file_in_directory(db, directory, name))->path));
        }
        if (!found) return (ModuleId){0};
        directory = file_in_directory(db, directory, component);
    }
    ModuleId module = {directory.hash};
    return module_files(db, module)->count ? module : (ModuleId){0};
}

bool module_is_open_to(Db *db, FileId importer, ModuleId module) {
    const File *target = file_of(db, module_location(module));
    Text path = db_text(db, target->path);
    Text from = db_text(db, file_of(db, importer)->path);
    for (Text rest = path; rest.size;) {
        Text component = take_component(&rest);
        if (!text_equal(component, TEXT("internal"))) continue;
        Text owner = {path.bytes, (size_t)(component.bytes - path.bytes)};
        if (target->origin != file_of(db, importer)->origin || !text_starts_with(from, owner)) return false;
    }
    return true;
}

static bool is_under_tests(Text path) {
    return text_equal(take_component(&path), TEXT("tests"));
}

static bool is_test_code(Db *db, FileId file) {
    Text path = db_text(db, file_of(db, file)->path);
    return is_under_tests(path) || text_ends_with(path, TEXT("_test.sec"));
}

static void report_unresolved(Db *db, Site site, Text path) {
    Nearest nearest = {.wanted = path};
    find_module(db, ORIGIN_LIBRARY, path, &nearest);
    find_module(db, ORIGIN_WORKSPACE, path, &nearest);
    report(db, DIAG_UNRESOLVED_IMPORT, site, "there is no module `%.*s`", TEXT_ARG(path));
    report_label(db, "neither in the standard library nor a directory of `.sec` files under the root");
    if (nearest.best.size) report_help(db, "did you mean `%.*s`?", TEXT_ARG(nearest.best));
}

static ModuleId resolve_import(Db *db, FileId file, Site site, Text path) {
    const char *fault = path_fault(path);
    if (fault) {
        report(db, DIAG_INVALID_IMPORT, site, "this import path is not valid: %s", fault);
        return (ModuleId){0};
    }
    if (text_starts_with(path, TEXT("platform/"))) {
        report_gap(db, site, "importing a `platform` module");
        return (ModuleId){0};
    }
    ModuleId standard = text_equal(path, TEXT("core")) ? (ModuleId){0} : find_module(db, ORIGIN_LIBRARY, path, NULL);
    ModuleId own = file_in_library(db, file) ? (ModuleId){0} : find_module(db, ORIGIN_WORKSPACE, path, NULL);
    ModuleId module = standard.hash ? standard : own;
    if (standard.hash && own.hash) {
        report(db, DIAG_INVALID_IMPORT, site, "the directory `%.*s` has the path of a standard module", TEXT_ARG(path));
        report_help(db, "rename the directory; a project cannot replace part of the standard library");
    } else if (!module.hash) {
        report_unresolved(db, site, path);
    } else if (SAME(module, module_of_file(db, file))) {
        report(db, DIAG_INVALID_IMPORT, site, "a module cannot import itself");
    } else if (own.hash && plan_current(db)->in_project && is_under_tests(path) && !is_test_code(db, file)) {
        report(db, DIAG_INVALID_IMPORT, site, "`%.*s` is test code, which production code cannot import",
               TEXT_ARG(path));
    } else if (!module_is_open_to(db, file, module)) {
        report(db, DIAG_INVALID_IMPORT, site, "`%.*s` is internal to the directory that holds `internal`",
               TEXT_ARG(path));
    } else {
        return module;
    }
    return (ModuleId){0};
}

static void report_clash(Db *db, const Import *import, const Import *earlier) {
    bool repeats = import->module.hash && SAME(earlier->module, import->module);
    if (repeats) {
        report(db, DIAG_INVALID_IMPORT, site_of_item(import->item), "this module is imported twice");
    } else if (SAME(earlier->qualifier, import->qualifier)) {
        report(db, DIAG_INVALID_IMPORT, site_of_item(import->item), "two imports are both called `%s`",
               db_spelling(db, import->qualifier));
        report_help(db, "give one of them another name: `import other \"path\"`");
    } else {
        return;
    }
    report_related(db, site_of_item(earlier->item), "the first import");
}

static Import read_import(Db *db, FileId file, ItemId item) {
    const Node *written = node_child(item_root(db, item), ITEM_PARTS);
    Import import = {.qualifier = item_of(db, item)->name, .item = item};
    if (written->kind != NODE_STRING) return import;
    Text path = db_text(db, written->text);
    import.module = resolve_import(db, file, item_site(db, item, written), path);
    if (!import.qualifier.hash) import.qualifier = db_symbol(db, file_name(db, file_id(db, ORIGIN_WORKSPACE, path)));
    if (!import.qualifier.hash) return import;
    const ItemList *declared =
        module_lookup(db, (NameKey){.module = module_of_file(db, file), .name = import.qualifier});
    if (declared->count) {
        report(db, DIAG_SHADOWING, site_of_item(item), "the import `%s` has the name of a declaration of this module",
               db_spelling(db, import.qualifier));
        report_related(db, site_of_item(declared->items[0]), "declared here");
    }
    return import;
}

ImportList compute_file_imports(Db *db, FileId key) {
    Array(Import) imports = {0};
    Map seen = {0};
    const ItemList *items = active_items(db, key);
    FOR_EACH (item, *items) {
        if (item_of(db, *item)->kind != ITEM_IMPORT) continue;
        Import import = read_import(db, key, *item);
        if (!import.qualifier.hash) continue;
        uint64_t earlier = map_get(&seen, import.qualifier.hash);
        if (!earlier && import.module.hash) earlier = map_get(&seen, import.module.hash);
        if (earlier && imports.items) report_clash(db, &import, &imports.items[earlier - 1]);
        PUSH(db, &imports, import);
        *map_slot(db_scratch(db), &seen, import.qualifier.hash) = imports.count;
        if (import.module.hash) *map_slot(db_scratch(db), &seen, import.module.hash) = imports.count;
    }
    ImportList list;
    KEEP(db, list, imports);
    return list;
}

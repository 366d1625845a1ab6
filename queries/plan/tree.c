// Where in a project source may stand, and what its modules may be called.
#include "queries/plan/manifest/manifest.h"
#include "queries/plan/plan.h"
#include "queries/plan/policies.h"
#include "queries/report/report.h"

static Text path_of(Db *db, FileId file) {
    return db_text(db, file_of(db, file)->path);
}

static bool is_under(Text path, const char *directory) {
    size_t size = strlen(directory);
    return text_starts_with(path, text_of(directory)) && (path.size == size || path.bytes[size] == '/');
}

static const char *misplacement(Db *db, FileId directory) {
    Text path = path_of(db, directory);
    if (text_equal(path, TEXT("cmd"))) return "each entry module has a directory of its own under `cmd`";
    if (text_equal(file_name(db, directory), TEXT("internal"))) return "`internal` only marks the modules under it";
    if (is_under(path, "bin")) return "`bin` is for output";
    if (is_under(path, ".sec")) return "`.sec` is for the manifest";
    for (; path_of(db, directory).size; directory = file_directory(db, directory)) {
        if (file_text(db, manifest_file(db, directory))->error) continue;
        return db_format(db, "`%s` has a manifest of its own, and a project cannot hold another",
                         path_of(db, directory).bytes);
    }
    return NULL;
}

bool compute_module_is_well_placed(Db *db, ModuleId key) {
    FileId directory = module_location(key);
    const char *why = plan_current(db)->in_project ? misplacement(db, directory) : NULL;
    const FileList *files = why ? module_files(db, key) : NULL;
    if (!files || !files->count) return true;
    const ItemList *items = file_items(db, files->items[0]);
    report(db, DIAG_PROJECT_TREE, items->count ? site_of_item(items->items[0]) : (Site){0},
           "the directory `%s` cannot hold source", path_of(db, directory).bytes);
    report_note(db, "%s", why);
    return false;
}

Text project_root_module_name(Db *db) {
    const TomlValue *project = toml_get(&manifest_current(db)->root, "project");
    Text name = toml_get(project, toml_exists(toml_get(project, "module")) ? "module" : "name")->text;
    return manifest_is_identifier(name) ? name : TEXT("");
}

bool project_allows_module_name(Db *db, ModuleId module, Text name) {
    FileId directory = module_location(module);
    Text path = path_of(db, directory);
    if (!text_equal(name, TEXT("main"))) return !path.size && text_equal(name, project_root_module_name(db));
    if (!path.size || text_equal(path_of(db, file_directory(db, directory)), TEXT("cmd"))) return true;
    if (plan_current(db)->target.hash && SAME(module, module_entry(db))) return true;
    FOR_EACH (target, *toml_get(&manifest_current(db)->root, "target")) {
        if (text_equal(manifest_source(db_scratch(db), target), path)) return true;
    }
    return false;
}

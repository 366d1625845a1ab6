#include "daemon/project/init.h"

#include "daemon/job/path.h"
#include "daemon/project/changes.h"
#include "daemon/project/files.h"
#include "daemon/workspace/disk.h"
#include "queries/syntax/lexer/lexer.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>
#include <uv.h>

typedef struct {
    Job *job;
    Changes changes;
    Text manifest;       // empty for a new project
    TomlValue root;      // of that
    TextBuffer addition; // to it
} Init;

// TARGET_KIND_COUNT if the word names none.
static TargetKind kind_named(const char *word) {
    TargetKind kind = 0;
    while (kind < TARGET_KIND_COUNT && strcmp(word, target_kind_name(kind)) != 0) kind++;
    return kind;
}

static bool is_form(const char *word) {
    return strcmp(word, "module") == 0 || kind_named(word) != TARGET_KIND_COUNT;
}

const char *init_directory(const CommandLine *line) {
    return line->inputs.count == 1 && !is_form(line->inputs.items[0]) ? line->inputs.items[0] : ".";
}

static const char *new_uuid(Arena *arena) {
    uint8_t bytes[16];
    uv_random(NULL, NULL, bytes, sizeof bytes, 0, NULL);
    bytes[6] = (bytes[6] & 0x0F) | 0x40; // version 4
    bytes[8] = (bytes[8] & 0x3F) | 0x80; // the variant of RFC 9562
    TextBuffer text = {.arena = arena};
    for (size_t i = 0; i < sizeof bytes; i++)
        text_appendf(&text, "%s%02x", i >= 4 && i <= 10 && i % 2 == 0 ? "-" : "", bytes[i]);
    return text_finish(&text).bytes;
}

static const char *quoted(Arena *arena, const char *string) {
    TextBuffer text = {.arena = arena};
    for (; *string; string++) {
        bool is_plain = !iscntrl((unsigned char)*string) && *string != '"' && *string != '\\';
        text_appendf(&text, is_plain ? "%c" : "\\u%04X", *string);
    }
    return text_format(arena, "\"%s\"", text_finish(&text).bytes).bytes;
}

// The nearest name that a target may have: "Tide Tables" gives `tide-tables`.
static const char *target_name_for(Arena *arena, const char *project) {
    TextBuffer name = {.arena = arena};
    bool after_gap = false;
    for (const unsigned char *next = (const unsigned char *)project; *next; next++) {
        bool fits = isalpha(*next) || (name.size && (isdigit(*next) || *next == '_'));
        if (fits) text_appendf(&name, "%s%c", after_gap && name.size ? "-" : "", tolower(*next));
        after_gap = !fits;
    }
    Text nearest = text_finish(&name);
    return nearest.size && !text_equal(nearest, TEXT("internal")) ? nearest.bytes : "main";
}

static void write_head(Init *init, const char *name) {
    Job *job = init->job;
    text_appendf(&init->addition,
                 "[project]\nname = %s\nuuid = \"%s\"\n\n[version]\nmajor = 0\nminor = 1\nrevision = 0\nbuild = 0\n"
                 "format = \"[major].[minor].[revision].[build]\"\n",
                 quoted(&job->arena, name), new_uuid(&job->arena));
    if (!job->line.profile) return;
    if (manifest_preset(text_of(job->line.profile))) {
        text_appendf(&init->addition, "\n[build]\nprofile = \"%s\"\n", job->line.profile);
    } else {
        JOB_REPORT(job, DIAG_USAGE, "`--profile` cannot be `%s`", job->line.profile);
        JOB_HELP(job, "it is one of debug, release-safe, release-fast");
    }
}

// The name of a variant for the platform, which is declared if none is yet.
static const char *variant_for(Init *init, const Platform *platform) {
    const TomlValue *variants = toml_get(&init->root, "variant");
    FOR_EACH (variant, *variants) {
        if (platform_named(manifest_platform_name(&init->job->arena, variant)) == platform) return variant->key.bytes;
    }
    text_appendf(&init->addition, "\n[variant.%s]\nos = \"%s\"\narch = \"%s\"\n", platform->name, platform->os,
                 platform->arch);
    return platform->name;
}

static bool can_name_module(Arena *arena, const char *name) {
    Interner interner = {0};
    ErrorLog log = {.arena = arena, .interner = &interner};
    const Token *token = lex_file(&log, text_of(name)).tokens.items;
    bool is_name = token->kind == TOKEN_NAME && !(token->flags & TOKEN_IS_RESERVED) && symbol_is(token->text, name) &&
                   !log.errors.count;
    interner_free(&interner);
    return is_name;
}

static const char *identifier_for(Arena *arena, const char *name) {
    char *identifier = (char *)text_copy(arena, text_of(name)).bytes;
    for (char *hyphen = identifier; (hyphen = strchr(hyphen, '-'));) *hyphen = '_';
    return identifier;
}

// Adds the first file of a target, and returns its directory.
static const char *add_source(Init *init, TargetKind kind, const char *name) {
    Arena *arena = &init->job->arena;
    const char *module = identifier_for(arena, name);
    const char *directory = init->job->line.minimal ? "." : text_format(arena, "cmd/%s", name).bytes;
    const char *file = "main.sec";
    Text source = TEXT("module main\n\nfn main() void {\n}\n");
    if (kind == TARGET_COMMAND) {
        source = TEXT("module main\n\nimport \"fmt\"\n\n"
                      "fn main() int {\n    discard fmt.Println(\"Hello, world\")\n    return 0\n}\n");
    } else if (kind == TARGET_LIBRARY) {
        directory = module;
        file = text_format(arena, "%s.sec", module).bytes;
        source =
            text_format(arena, "module %s\n\nextern \"C\" fn %s_version() int32 {\n    return 1\n}\n", module, module);
    } else if (kind == TARGET_TEST) {
        directory = text_format(arena, "tests/%s", module).bytes;
        file = text_format(arena, "%s_test.sec", module).bytes;
        source = text_format(arena, "module %s\n\ntest \"addition\" {\n    testing.ExpectEqual(4, 2 + 2)\n}\n", module);
    }
    changes_add_file(&init->changes, strcmp(directory, ".") == 0 ? file : path_join(arena, directory, file), source);
    return directory;
}

static const char *module_path_fault(Job *job, const char *path) {
    Text enclosed = text_format(&job->arena, "/%s/", path);
    if (strstr(enclosed.bytes, "//") || strstr(enclosed.bytes, "/.") || strchr(path, '\\')) {
        return "it is written from the project's root with `/`, and no part is empty or starts with a dot";
    }
    if (!can_name_module(&job->arena, basename(path)))
        return "its last part is the module's name, an identifier that is no keyword";
    if (text_starts_with(enclosed, TEXT("/bin/")) || text_starts_with(enclosed, TEXT("/platform/")) ||
        text_equal(enclosed, TEXT("/cmd/")) || text_ends_with(enclosed, TEXT("/internal/"))) {
        return "`bin` and `platform` hold no source, and nor do `cmd` and `internal` themselves";
    }
    bool is_standard =
        strcmp(path, "core") != 0 && access(path_join(&job->arena, job->request.library, path), F_OK) == 0;
    return is_standard ? "the standard library has this path" : NULL;
}

// A library's module is a directory in the root, a test's is one under `tests`, and any other's is one under `cmd`.
static const char *target_module_fault(Job *job, TargetKind kind, const char *name) {
    if (strcmp(name, "internal") == 0) return "`internal` only marks the modules under it";
    if (kind != TARGET_LIBRARY && kind != TARGET_TEST) return NULL;
    const char *module = identifier_for(&job->arena, name);
    if (!can_name_module(&job->arena, module)) return "it is a word of Sec";
    if (kind == TARGET_TEST) return NULL;
    return strcmp(module, "tests") == 0 ? "`tests` is for test code" : module_path_fault(job, module);
}

static void add_target(Init *init, TargetKind kind, const char *name) {
    Job *job = init->job;
    const TomlValue *present = toml_get(toml_get(&init->root, "target"), name);
    const char *fault = toml_exists(present) ? NULL : target_module_fault(job, kind, name);
    if (!manifest_is_name(text_of(name))) {
        JOB_REPORT(job, DIAG_USAGE, "`%s` cannot be the name of a target", name);
        JOB_HELP(job, "a name is a lower-case letter, then lower-case letters, digits, `_` and `-`");
    } else if (fault) {
        JOB_REPORT(job, DIAG_USAGE, "`%s` cannot be the name of this target's module", name);
        JOB_HELP(job, "%s", fault);
    } else if (!toml_exists(present)) {
        bool needs_board = kind == TARGET_FIRMWARE && !job->line.given[OPTION_TARGET];
        const char *variant =
            variant_for(init, needs_board ? platform_named(TEXT("baremetal-cortex-m4")) : job->line.platform);
        text_appendf(&init->addition, "\n[target.%s]\nkind = \"%s\"\nsource = \"%s\"\nvariants = [%s]\n", name,
                     target_kind_name(kind), add_source(init, kind, name), quoted(&job->arena, variant));
    } else if (!toml_is(toml_get(present, "kind"), target_kind_name(kind))) {
        JOB_REPORT(job, DIAG_INIT_CONFLICT, "the manifest has a target `%s` of another kind", name);
    }
}

static bool declares_module(Job *job, const char *file, const char *name) {
    Arena *arena = &job->arena;
    Text text = {0};
    if (disk_read_file(AT_FDCWD, path_join(arena, job->root, file), arena, &text)) return false;
    Interner interner = {0};
    ErrorLog log = {.arena = arena, .interner = &interner};
    LexedFile lexed = lex_file(&log, text);
    bool is_declared = false;
    for (size_t i = 1; i < lexed.tokens.count; i++)
        is_declared |= lexed.tokens.items[i - 1].kind == TOKEN_MODULE && symbol_is(lexed.tokens.items[i].text, name);
    interner_free(&interner);
    return is_declared;
}

static void add_module(Init *init, const char *path) {
    Job *job = init->job;
    const char *fault = module_path_fault(job, path);
    if (fault) {
        JOB_REPORT(job, DIAG_USAGE, "`%s` cannot be the path of a module", path);
        JOB_HELP(job, "%s", fault);
        return;
    }
    const char *name = basename(path);
    const char *own = text_format(&job->arena, "%s/%s.sec", path, name).bytes;
    SourceEntries entries = {0};
    bool has_links;
    disk_list_directory(AT_FDCWD, path_join(&job->arena, job->root, path), &job->arena, &entries, &has_links);
    bool is_made = false;
    FOR_EACH (entry, entries) {
        if (entry->is_directory || entry->name.bytes[0] == '.' || !text_ends_with(entry->name, TEXT(".sec"))) continue;
        const char *file = path_join(&job->arena, path, entry->name.bytes);
        is_made |= strcmp(file, own) == 0;
        if (!declares_module(job, file, name)) changes_refuse(&init->changes, file, "is a file of another module");
    }
    if (!is_made) changes_add_file(&init->changes, own, text_format(&job->arena, "module %s\n", name));
}

static void add_project(Init *init) {
    Job *job = init->job;
    const char *name = job->line.project_name ? job->line.project_name : basename(job->root);
    if (!*name) JOB_REPORT(job, DIAG_USAGE, "a project needs a name; give one with `--name`");
    if (job_group(job)->in_project) {
        name = toml_get(toml_get(&init->root, "project"), "name")->text.bytes;
    } else {
        write_head(init, name);
    }
    if (!toml_get(&init->root, "target")->count) {
        bool is_bare = platform_is_bare(job->line.platform);
        add_target(init, is_bare ? TARGET_FIRMWARE : TARGET_COMMAND, target_name_for(&job->arena, name));
    }
    if (job->line.minimal) return;
    changes_add_directory(&init->changes, "bin");
    changes_add_directory(&init->changes, "internal");
}

static void add_operands(Init *init) {
    Job *job = init->job;
    Words words = job->line.inputs;
    if (!words.count || (words.count == 1 && !is_form(words.items[0]))) {
        add_project(init);
    } else if (words.count == 1 || !is_form(words.items[0]) || job->line.minimal || job->line.project_name ||
               job->line.profile) {
        JOB_REPORT(job, DIAG_USAGE, "this is no form of `secc init`");
        JOB_HELP(job, "they are `init [PATH]`, `init module PATH` and `init command|library|firmware|test NAME`, and "
                      "only the first takes `--name`, `--minimal` and `--profile`");
    } else if (!job_group(job)->in_project) {
        JOB_REPORT(job, DIAG_USAGE, "`secc init %s` adds to a project, and this directory is in none", words.items[0]);
        JOB_HELP(job, "make one with `secc init`");
    } else if (strcmp(words.items[0], "module") == 0) {
        add_module(init, words.items[1]);
    } else {
        add_target(init, kind_named(words.items[0]), words.items[1]);
    }
}

static bool read_manifest(Init *init) {
    Job *job = init->job;
    const char *path = path_join(&job->arena, job->root, MANIFEST_PATH);
    int cause = disk_read_file(AT_FDCWD, path, &job->arena, &init->manifest);
    TomlDocument document = toml_parse(&job->arena, init->manifest);
    init->root = document.root;
    if (!cause && !document.error.size) return true;
    JOB_REPORT(job, cause ? DIAG_UNREADABLE_FILE : DIAG_INVALID_MANIFEST, "cannot read `%s`: %s",
               files_shown(job, path), cause ? strerror(cause) : document.error.bytes);
    if (!cause) JOB_HELP(job, "`secc check` shows where");
    return false;
}

// The manifest comes last, so that a project never names source that is not there.
static void add_manifest(Init *init) {
    Job *job = init->job;
    if (!init->addition.size || job->diagnostics.count) return;
    Text addition = text_finish(&init->addition);
    Text error =
        toml_parse(&job->arena, text_format(&job->arena, "%.*s\n%s", TEXT_ARG(init->manifest), addition.bytes)).error;
    if (error.size) {
        JOB_REPORT(job, DIAG_INIT_CONFLICT, "the manifest would not be TOML with the new tables: %s", error.bytes);
    } else if (job_group(job)->in_project) {
        changes_extend_file(&init->changes, MANIFEST_PATH, init->manifest, addition);
    } else {
        changes_add_file(&init->changes, MANIFEST_PATH, addition);
    }
}

static void plan_changes(Init *init, Job *job) {
    *init = (Init){.job = job, .changes.job = job, .manifest = TEXT(""), .addition.arena = &job->arena};
    if (job_group(job)->in_project && !read_manifest(init)) return;
    add_operands(init);
    add_manifest(init);
}

void init_project(Job *job) {
    Init init;
    plan_changes(&init, job);
    bool edits_manifest =
        job_group(job)->in_project && init.addition.size && !job->line.dry_run && !job->diagnostics.count;
    int lock = edits_manifest ? files_lock(job, FILES_MANIFEST_LOCK) : -1;
    if (edits_manifest && lock < 0) return;
    // A build may have advanced its counter while this waited.
    if (edits_manifest) plan_changes(&init, job);
    changes_apply(&init.changes, job->line.dry_run);
    if (edits_manifest) close(lock);
}

#include "fixture.h"

#include "core/diagnostics/place.h"
#include "queries/types/instance.h"

#include <dirent.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

const char *format(Fixture *project, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Text text = text_vformat(&project->arena, format, arguments);
    va_end(arguments);
    return text.bytes;
}

static MemoryFile *find_file(Fixture *project, SourcePath path) {
    FOR_EACH (file, project->files) {
        if (file->in_library == path.in_library && text_equal(text_of(file->path), path.path)) return file;
    }
    return NULL;
}

static int read_file(void *context, SourcePath path, Arena *arena, Text *contents) {
    const MemoryFile *file = find_file(context, path);
    if (file && file->text) *contents = text_of(file->text);
    if (file || !path.in_library) return file && file->text ? 0 : ENOENT;
    FILE *stream = fopen(format(context, "%s/%.*s", LIBRARY_ROOT, TEXT_ARG(path.path)), "rb");
    if (!stream) return errno;
    TextBuffer buffer = {.arena = arena};
    char block[4096];
    while (!feof(stream) && !ferror(stream)) text_append(&buffer, (Text){block, fread(block, 1, sizeof block, stream)});
    fclose(stream);
    *contents = text_finish(&buffer);
    return 0;
}

static void add_entry(Arena *arena, SourceEntries *entries, Text name, bool is_directory) {
    FOR_EACH (entry, *entries) {
        if (text_equal(entry->name, name)) return;
    }
    ARRAY_PUSH(arena, entries, (SourceEntry){text_copy(arena, name), is_directory});
}

static int list_directory(void *context, SourcePath path, Arena *arena, SourceEntries *entries) {
    Fixture *project = context;
    if (path.in_library && project->hides_library) return ENOENT;
    DIR *directory = path.in_library ? opendir(format(project, "%s/%.*s", LIBRARY_ROOT, TEXT_ARG(path.path))) : NULL;
    for (const struct dirent *entry; directory && (entry = readdir(directory));) {
        add_entry(arena, entries, text_of(entry->d_name), !strchr(entry->d_name, '.'));
    }
    if (directory) closedir(directory);
    Text prefix = path.path.size ? text_format(arena, "%.*s/", TEXT_ARG(path.path)) : path.path;
    FOR_EACH (file, project->files) {
        if (!file->text || file->in_library != path.in_library || !text_starts_with(text_of(file->path), prefix))
            continue;
        const char *name = file->path + prefix.size;
        size_t size = strcspn(name, "/");
        add_entry(arena, entries, (Text){name, size}, name[size]);
    }
    return entries->count || !path.path.size ? 0 : ENOENT;
}

static void store(Fixture *project, MemoryFile written) {
    SourcePath path = {text_of(written.path), written.in_library};
    MemoryFile *file = find_file(project, path);
    if (file) *file = written;
    if (!file) ARRAY_PUSH(&project->arena, &project->files, written);
    compiler_invalidate(project->db, path);
    while (path.path.size) {
        const char *slash = memrchr(path.path.bytes, '/', path.path.size);
        path.path.size = slash ? (size_t)(slash - path.path.bytes) : 0;
        compiler_invalidate(project->db, path);
    }
}

void write_file(Fixture *project, const char *path, const char *text) {
    store(project, (MemoryFile){path, text, false});
}

void write_library_file(Fixture *project, const char *path, const char *text) {
    store(project, (MemoryFile){path, text, true});
}

void remove_file(Fixture *project, const char *path) {
    write_file(project, path, NULL);
}

void replace_text(Fixture *project, const char *old, const char *replacement) {
    FOR_EACH (file, project->files) {
        const char *at = file->text ? strstr(file->text, old) : NULL;
        if (!at) continue;
        const char *text =
            format(project, "%.*s%s%s", (int)(at - file->text), file->text, replacement, at + strlen(old));
        store(project, (MemoryFile){file->path, text, file->in_library});
        return;
    }
    cr_assert_fail("no file holds `%s`", old);
}

static Db *create_database(Fixture *project) {
    return compiler_create((SourceHost){project, read_file, list_directory});
}

static void observe(void *context, QueryRef query) {
    Fixture *project = context;
    if (query.query == QUERY_checked_body || query.query == QUERY_static_value) {
        ARRAY_PUSH(&project->arena, &project->executed, query);
    }
}

Fixture *open_lines(const char *const *lines) {
    Fixture *project = heap_zeroed(1, sizeof *project);
    project->db = create_database(project);
    engine_observe(project->db->engine, observe, project);
    project->request = (CompilerRequest){.entry_is_directory = true,
                                         .platform = platform_named(TEXT("linux-amd64")),
                                         .budgets = {10000000, 10000, 512 << 20, 64 << 20}};
    TextBuffer text = {.arena = &project->arena};
    text_append(&text, TEXT("module main\n"));
    for (; *lines; lines++) text_appendf(&text, "%s\n", *lines);
    write_file(project, "main.sec", text_finish(&text).bytes);
    return project;
}

void close_fixture(Fixture *project) {
    compiler_destroy(project->db);
    arena_free(&project->arena);
    free(project);
}

typedef struct {
    Fixture *project;
    Db *db;
    CompilerAnswer answer;
} Job;

static void *answer_job(void *argument) {
    Job *job = argument;
    job->answer = compiler_answer(job->db, &job->project->request, &job->project->arena);
    return NULL;
}

static int compare_names(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static const char *names_executed(Fixture *project, QueryId query) {
    Db *db = project->db;
    Array(const char *) names = {0};
    FOR_EACH (executed, project->executed) {
        if (executed->query != query) continue;
        ItemId item = instance_of(db, *(const InstanceId *)db_query_key(executed))->item;
        if (file_of(db, item_of(db, item)->file)->origin != ORIGIN_WORKSPACE) continue;
        ARRAY_PUSH(&project->arena, &names, item_spelling(db, item));
    }
    if (names.count) qsort((void *)names.items, names.count, sizeof *names.items, compare_names);
    TextBuffer text = {.arena = &project->arena};
    FOR_EACH (name, names) text_appendf(&text, "%s%s", text.size ? " " : "", *name);
    return text_finish(&text).bytes;
}

static const char *list_errors(Fixture *project, const Diagnostics *diagnostics) {
    TextBuffer text = {.arena = &project->arena};
    FOR_EACH (diagnostic, *diagnostics) {
        const Place *place = &diagnostic->place;
        text_appendf(&text, "%s%s", text.size ? " " : "", diagnostic_kind(diagnostic->code)->name);
        if (place->path.size) text_appendf(&text, "@%u", place_line_at(place, place->start));
    }
    return text_finish(&text).bytes;
}

static Text spell_analysis(Fixture *project, const ProgramAnalysis *analysis) {
    TextBuffer text = {.arena = &project->arena};
    FOR_EACH (symbol, analysis->symbols) {
        text_appendf(&text, "%s %s%s%s (%d %u %u", symbol->name.bytes, symbol->fate == FATE_LIVE ? "live" : "dead",
                     symbol->is_mutable ? " mutable" : "", symbol->is_reentrant ? " reentrant" : "", symbol->fate,
                     symbol->parent, symbol->next_on_cycle);
        FOR_EACH (writer, symbol->writers) text_appendf(&text, " %u", *writer);
        text_append(&text, TEXT(")\n"));
    }
    return text_finish(&text);
}

static Result ask(Fixture *project, Db *db) {
    Job job = {.project = project, .db = db};
    project->executed.count = 0;
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, COMPILER_STACK_SIZE);
    cr_assert_eq(pthread_create(&thread, &attributes, answer_job, &job), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);

    if (job.answer.analysis.symbols.count) job.answer.text = spell_analysis(project, &job.answer.analysis);
    TextBuffer printed = {.arena = &project->arena};
    diagnostics_print_human(&printed, &job.answer.diagnostics, (DiagnosticStyle){0});
    Result result = {.status = diagnostics_exit_status(&job.answer.diagnostics),
                     .diagnostics = text_finish(&printed).bytes,
                     .errors = list_errors(project, &job.answer.diagnostics),
                     .text = text_copy(&project->arena, job.answer.text).bytes,
                     .bodies = names_executed(project, QUERY_checked_body),
                     .values = names_executed(project, QUERY_static_value),
                     .answer = job.answer};
    cr_assert(!job.answer.broken, "%s", result.diagnostics);
    FOR_EACH (file, job.answer.program.files) {
        FINGERPRINT_VALUE(&result.program, file->fingerprint);
        FOR_EACH (placed, file->functions) ir_fingerprint(&result.program, &placed->function->ir);
        FOR_EACH (placed, file->data) FINGERPRINT_SPAN(&result.program, placed->data->bytes);
    }
    return result;
}

static Result ask_for(Fixture *project, Goal goal) {
    project->request.goal = goal;
    return ask(project, project->db);
}

Result check(Fixture *project) {
    return ask_for(project, GOAL_CHECK);
}

Result build(Fixture *project) {
    return ask_for(project, GOAL_PROGRAM);
}

Result evaluate(Fixture *project, const char *expression) {
    project->request.expression = text_of(expression);
    return ask_for(project, GOAL_EVALUATE);
}

Result emit_ir(Fixture *project) {
    return ask_for(project, GOAL_EMIT_IR);
}

Result analyse(Fixture *project) {
    return ask_for(project, GOAL_ANALYSE);
}

void assert_equals_cold(Fixture *project, Result warm) {
    Db *fresh = create_database(project);
    Result cold = ask(project, fresh);
    compiler_destroy(fresh);
    cr_assert_str_eq(warm.diagnostics, cold.diagnostics, "warm:\n%s\ncold:\n%s", warm.diagnostics, cold.diagnostics);
    cr_assert_str_eq(warm.text, cold.text);
    cr_assert(fingerprint_equal(warm.program, cold.program));
}

uint64_t times_run(Result result, QueryId query) {
    FOR_EACH (counts, result.answer.stats.by_query) {
        if (strcmp(counts->query, db_query_name(query)) == 0) return counts->executed;
    }
    cr_assert_fail("%s is not counted", db_query_name(query));
    return 0;
}

const CodeFunction *function_named(Result result, const char *name) {
    FOR_EACH (file, result.answer.program.files) {
        FOR_EACH (placed, file->functions) {
            if (text_equal(placed->function->name, text_of(name))) return placed->function;
        }
    }
    return NULL;
}

const CodeData *data_named(Result result, const char *name) {
    FOR_EACH (file, result.answer.program.files) {
        FOR_EACH (placed, file->data) {
            if (text_equal(placed->data->name, text_of(name))) return placed->data;
        }
    }
    return NULL;
}

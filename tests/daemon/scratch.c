#include "scratch.h"

#include "core/base/array.h"

#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>

// Criterion gives each test a process of its own.
static struct {
    Arena arena;
    const char *root;
    const char *build;
    json_t *documents;
} scratch;

const char ENDLESS_PROGRAM[] = "module main\n"
                               "fn Settle(start: int) int {\n"
                               "    let mut value := start\n"
                               "    while value != 0 {\n"
                               "        value = -value\n"
                               "    }\n"
                               "    return value\n"
                               "}\n"
                               "let Settled := Settle(1)\n";

const char *program_returning(const char *result) {
    return format("module main\nfn main() int {\n    return %s\n}\n", result);
}

const char *format(const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    Text text = text_vformat(&scratch.arena, pattern, arguments);
    va_end(arguments);
    return text.bytes;
}

const char *scratch_path(const char *name) {
    return format("%s/%s", scratch.root, name);
}

const char *built_path(const char *name) {
    return format("%s/%s", scratch.build, name);
}

void scratch_enter(void) {
    char path[PATH_MAX];
    // SECC names the client of another build, to test in place of this one's.
    const char *client = getenv("SECC");
    cr_assert(realpath(client ? client : "/proc/self/exe", path));
    scratch.build = format("%.*s%s", (int)(strrchr(path, '/') - path), path, client ? "" : "/..");
    scratch.documents = json_array();
    const char *temporary = getenv("TMPDIR");
    const char *made = mkdtemp((char *)format("%s/secd-test-XXXXXX", temporary ? temporary : "/tmp"));
    cr_assert(made && realpath(made, path) && chdir(path) == 0);
    scratch.root = format("%s", path);
    umask(022);
    setenv("SECD_DIR", scratch_path(".server"), true);
    setenv("SECD_CACHE", scratch_path(".cache"), true);
    setenv("SECD_IDLE", "120", true);
    unsetenv("SECD_MEMORY");
    unsetenv("SECD_CACHE_SIZE");
}

void scratch_leave(void) {
    secc("stop");
    remove_tree(scratch.root);
    json_decref(scratch.documents);
    arena_free(&scratch.arena);
}

void write_file(const char *path, const char *text) {
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        mkdir(format("%.*s", (int)(slash - path), path), ACCESSPERMS);
    }
    FILE *file = fopen(path, "w");
    cr_assert(file && fputs(text, file) >= 0 && fclose(file) == 0, "%s", path);
}

static const char *read_and_close(int file) {
    TextBuffer text = {.arena = &scratch.arena};
    char bytes[4096];
    for (ssize_t size; (size = pread(file, bytes, sizeof bytes, (off_t)text.size)) > 0;) {
        text_append(&text, (Text){bytes, (size_t)size});
    }
    close(file);
    return text_finish(&text).bytes;
}

const char *read_file(const char *path) {
    int file = open(path, O_RDONLY);
    return file < 0 ? NULL : read_and_close(file);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

void remove_tree(const char *path) {
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

json_t *parse_json(const char *text) {
    json_t *document = json_loads(text, 0, NULL);
    cr_assert(document, "not one JSON document: %s", text);
    json_array_append_new(scratch.documents, document);
    return document;
}

Process process_start(const char *program, const char *arguments) {
    Array(char *) words = {0};
    ARRAY_PUSH(&scratch.arena, &words, (char *)program);
    for (char *rest = (char *)format("%s", arguments); rest && *rest;) {
        ARRAY_PUSH(&scratch.arena, &words, strsep(&rest, " "));
    }
    ARRAY_PUSH(&scratch.arena, &words, NULL);

    Process process = {.output = memfd_create("output", MFD_CLOEXEC), .errors = memfd_create("errors", MFD_CLOEXEC)};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, process.output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, process.errors, STDERR_FILENO);
    cr_assert_eq(posix_spawnp(&process.pid, program, &actions, NULL, words.items, environ), 0, "%s", program);
    posix_spawn_file_actions_destroy(&actions);
    return process;
}

Result process_finish(Process process) {
    int status = 0;
    WAIT_UNTIL(waitpid(process.pid, &status, WNOHANG) == process.pid);
    return (Result){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_and_close(process.output),
                    read_and_close(process.errors)};
}

Process secc_start(const char *arguments) {
    return process_start(built_path("secc"), arguments);
}

Result secc(const char *arguments) {
    return process_finish(secc_start(arguments));
}

void expect(const char *arguments, int status, const char *mention) {
    Result result = secc(arguments);
    cr_assert(result.status == status && (mention ? strstr(result.errors, mention) != NULL : !*result.errors),
              "secc %s: exit %d\n%s", arguments, result.status, result.errors);
}

void expect_output(const char *arguments, const char *output) {
    Result result = secc(arguments);
    cr_assert(result.status == 0 && !*result.errors, "secc %s: exit %d\n%s", arguments, result.status, result.errors);
    cr_assert_str_eq(result.output, output, "secc %s printed %s", arguments, result.output);
}

json_int_t count_of(const char *arguments, int status, const char *counter) {
    const char *path = scratch_path(".stats");
    remove(path);
    Result result = secc(format("%s --stats-file %s", arguments, path));
    cr_assert_eq(result.status, status, "secc %s: exit %d\n%s", arguments, result.status, result.errors);
    json_t *count = json_object_get(parse_json(read_file(path)), counter);
    cr_assert(json_is_integer(count), "%s", counter);
    return json_integer_value(count);
}

json_t *server_status(void) {
    Result result = secc("status --json");
    return result.status == 0 ? parse_json(result.output) : NULL;
}

pid_t server_pid(void) {
    json_t *status = server_status();
    cr_assert(status, "no server runs");
    return (pid_t)json_integer_value(json_object_get(status, "pid"));
}

json_int_t requests_in_flight(void) {
    json_int_t count = 0;
    json_t *workspaces = json_object_get(server_status(), "workspaces");
    for (size_t i = 0; i < json_array_size(workspaces); i++) {
        count += json_integer_value(json_object_get(json_array_get(workspaces, i), "in_flight"));
    }
    return count;
}

bool is_running(pid_t pid) {
    // Unlike the rest of its entry in /proc, this link goes as soon as the process has ended.
    return access(format("/proc/%d/exe", pid), F_OK) == 0;
}

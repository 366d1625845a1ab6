#include "fixture.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static const struct {
    const char *platform;
    const char *emulator;
} EMULATORS[] = {
    {"linux-amd64", "/usr/bin/qemu-x86_64"},    {"linux-arm64", "/usr/bin/qemu-aarch64"},
    {"linux-riscv64", "/usr/bin/qemu-riscv64"}, {"linux-s390x", "/usr/bin/qemu-s390x"},
    {"linux-armv7", "/usr/bin/qemu-arm"},
};

void fixture_begin_for(Fixture *fixture, const Platform *platform, bool optimize) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    *fixture = (Fixture){.backend = lower_create(2)};
    program_begin(&fixture->program, platform);
    char directory[] = "/tmp/secd lowér-XXXXXX";
    cr_assert_not_null(mkdtemp(directory));
    fixture->directory = text_copy(&fixture->program.arena, text_of(directory)).bytes;
    fixture->output = text_format(&fixture->program.arena, "%s/-a \"program\"", directory).bytes;
    fixture->options =
        (LowerOptions){.platform = platform,
                       .optimize = optimize,
                       .debug_information = true,
                       .workspace_root = TEXT("/workspace"),
                       .library_root = TEXT("/library"),
                       .spare_directory = text_format(&fixture->program.arena, "%s/spare", directory).bytes};
}

void fixture_begin(Fixture *fixture) {
    fixture_begin_for(fixture, platform_host(), false);
}

void fixture_end(Fixture *fixture) {
    lower_destroy(fixture->backend);
    unlink(fixture->output);
    if (fixture->options.spare_directory) rmdir(fixture->options.spare_directory);
    cr_expect_eq(rmdir(fixture->directory), 0, "something was left in %s", fixture->directory);
    arena_free(&fixture->program.arena);
}

LowerResult fixture_try_build(Fixture *fixture) {
    CodeProgram program = program_finish(&fixture->program);
    return lower_build(fixture->backend, &program, &fixture->options, fixture->output, 0750, &fixture->program.arena);
}

LowerResult fixture_build(Fixture *fixture) {
    LowerResult result = fixture_try_build(fixture);
    cr_assert_eq(result.status, LOWER_OK, "%s: %.*s", fixture->options.platform->name, TEXT_ARG(result.text));
    return result;
}

static Text read_and_close(int descriptor, Arena *arena) {
    cr_assert_geq(descriptor, 0);
    TextBuffer text = {.arena = arena};
    char bytes[BUFSIZ];
    for (ssize_t size = 0; (size = read(descriptor, bytes, sizeof bytes)) > 0;) {
        text_append(&text, (Text){bytes, (size_t)size});
    }
    close(descriptor);
    return text_finish(&text);
}

Text fixture_read_output(Fixture *fixture) {
    return read_and_close(open(fixture->output, O_RDONLY | O_CLOEXEC), &fixture->program.arena);
}

Process process_start(const char *const *arguments) {
    int input[2];
    int output[2];
    cr_assert_eq(pipe2(input, O_CLOEXEC), 0);
    cr_assert_eq(pipe2(output, O_CLOEXEC), 0);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output[1], STDERR_FILENO);
    Process process = {.input = input[1], .output = output[0]};
    int error = posix_spawn(&process.id, arguments[0], &actions, NULL, (char *const *)arguments, (char *[]){NULL});
    posix_spawn_file_actions_destroy(&actions);
    cr_assert_eq(error, 0, "cannot run %s: %s", arguments[0], strerror(error));
    close(input[0]);
    close(output[1]);
    return process;
}

Outcome process_finish(Process process, Arena *arena) {
    close(process.input);
    Outcome outcome = {.output = read_and_close(process.output, arena)};
    int status = 0;
    cr_assert_eq(waitpid(process.id, &status, 0), process.id);
    outcome.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    return outcome;
}

Outcome fixture_run(Fixture *fixture, size_t argument_count) {
    Arena *arena = &fixture->program.arena;
    const Platform *platform = fixture->options.platform;
    Array(const char *) arguments = {0};
    for (size_t i = 0; i < COUNT_OF(EMULATORS) && platform != platform_host(); i++) {
        if (strcmp(EMULATORS[i].platform, platform->name) == 0) ARRAY_PUSH(arena, &arguments, EMULATORS[i].emulator);
    }
    ARRAY_PUSH(arena, &arguments, fixture->output);
    for (size_t i = 0; i < argument_count; i++) ARRAY_PUSH(arena, &arguments, "argument");
    ARRAY_PUSH(arena, &arguments, NULL);
    return process_finish(process_start(arguments.items), arena);
}

void for_each_configuration(void (*scenario)(Fixture *)) {
    for (size_t i = 0; i < COUNT_OF(EMULATORS); i++) {
        const Platform *platform = platform_named(text_of(EMULATORS[i].platform));
        if (platform != platform_host() && access(EMULATORS[i].emulator, X_OK) != 0) {
            cr_log_warn("%s is not tested: %s is missing", platform->name, EMULATORS[i].emulator);
            continue;
        }
        for (int optimize = 0; optimize < 2; optimize++) {
            Fixture fixture;
            fixture_begin_for(&fixture, platform, optimize);
            scenario(&fixture);
            fixture_end(&fixture);
        }
    }
}

bool text_contains(Text text, const char *part) {
    return memmem(text.bytes, text.size, part, strlen(part)) != NULL;
}

void expect_contains(Text text, const char *part) {
    cr_expect(text_contains(text, part), "`%s` is not in:\n%.*s", part, TEXT_ARG(text));
}

void expect_outcome(const Fixture *fixture, Outcome outcome, int status, Text output) {
    cr_expect(outcome.status == status && text_equal(outcome.output, output),
              "%s%s: got status %d and %zu bytes `%.*s`, not %d and %zu bytes `%.*s`", fixture->options.platform->name,
              fixture->options.optimize ? " optimised" : "", outcome.status, outcome.output.size,
              TEXT_ARG(outcome.output), status, output.size, TEXT_ARG(output));
}

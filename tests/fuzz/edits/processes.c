// Asks the real secc, with its server and with --no-daemon, and runs the programs that they build.
#include "history.h"

#include "core/base/invariant.h"
#include "daemon/workspace/disk.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIGNALLED = 128 };

typedef struct {
    History *history;
    const char *secc;
} Processes;

typedef Array(const char *) Arguments;

static Arguments command_of(Processes *processes, Words words) {
    Arguments arguments = {0};
    ARRAY_PUSH(&processes->history->arena, &arguments, processes->secc);
    FOR_EACH (word, words) ARRAY_PUSH(&processes->history->arena, &arguments, *word);
    return arguments;
}

// An edited program may never end, so it gets a second and a megabyte of output.
static pid_t start(Arena *arena, const char *program, Arguments arguments, bool is_confined) {
    ARRAY_PUSH(arena, &arguments, NULL);
    pid_t child = fork();
    INVARIANT(child >= 0);
    if (child) return child;
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    dup2(creat("output", S_IRWXU), STDOUT_FILENO);
    dup2(creat("errors", S_IRWXU), STDERR_FILENO);
    if (is_confined) {
        setrlimit(RLIMIT_CPU, &(struct rlimit){1, 2});
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){1 << 20, 1 << 20});
        setrlimit(RLIMIT_AS, &(struct rlimit){1 << 30, 1 << 30});
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    }
    if (is_confined || chdir(PROGRAM) == 0) execv(program, (char *const *)arguments.items);
    abort();
}

static Outcome finish(Arena *arena, pid_t child) {
    int status;
    INVARIANT(waitpid(child, &status, 0) == child);
    Outcome outcome = {.status = WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED + WTERMSIG(status)};
    if (outcome.status == SIGNALLED + SIGXCPU) return outcome;
    disk_read_file(AT_FDCWD, "output", arena, &outcome.output);
    disk_read_file(AT_FDCWD, "errors", arena, &outcome.errors);
    return outcome;
}

static Outcome ask(Processes *processes, Words words, bool is_cold) {
    Arena *arena = &processes->history->arena;
    Arguments arguments = command_of(processes, words);
    bool builds = strcmp(words.items[0], "build") == 0;
    if (builds) ARRAY_PUSH(arena, &arguments, is_cold ? "--output=../cold" : "--output=../warm");
    if (is_cold) ARRAY_PUSH(arena, &arguments, "--no-daemon");
    Outcome outcome = finish(arena, start(arena, processes->secc, arguments, false));
    if (!builds || outcome.status) return outcome;

    arguments.count = 1;
    Outcome run = finish(arena, start(arena, is_cold ? "./cold" : "./warm", arguments, true));
    outcome.output =
        text_format(arena, "status %d\n%.*s\n%.*s", run.status, TEXT_ARG(run.output), TEXT_ARG(run.errors));
    return outcome;
}

static Outcome ask_warm(void *context, Words arguments) {
    return ask(context, arguments, false);
}

static Outcome ask_cold(void *context, Words arguments) {
    return ask(context, arguments, true);
}

static void interrupt(void *context, Words words) {
    Processes *processes = context;
    Arena *arena = &processes->history->arena;
    Arguments arguments = command_of(processes, words);
    if (strcmp(words.items[0], "build") == 0) ARRAY_PUSH(arena, &arguments, "--output=../warm");
    pid_t client = start(arena, processes->secc, arguments, false);
    usleep((useconds_t)history_pick(processes->history, 8000));
    kill(client, SIGINT);
    finish(arena, client);
}

static void restart(void *context) {
    ask_warm(context, (Words){(Word[]){"stop"}, 1});
}

Subject subject_processes(History *history, const char *secc) {
    const char *scratch = realpath(".", NULL);
    setenv("SECD_DIR", text_format(&history->arena, "%s/run", scratch).bytes, true);
    setenv("SECD_CACHE", text_format(&history->arena, "%s/cache", scratch).bytes, true);
    setenv("SECD_IDLE", "60", true);
    Processes *processes = ARENA_NEW(&history->arena, Processes, 1);
    *processes = (Processes){history, secc};
    return (Subject){processes, true, ask_warm, ask_cold, interrupt, restart};
}

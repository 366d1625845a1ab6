// The edit fuzzer: warm equals cold. Each seed picks a program and a history of edits to it. See README.md.
#include "requests.h"

#include "core/base/invariant.h"
#include "daemon/workspace/deep_thread.h"
#include "daemon/workspace/disk.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <popt.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_CPU_SECONDS = 120, FOUND_A_FAULT = 10 };

typedef struct {
    Arena arena;
    Array(const char *) programs;
    int first;
    int seeds;
    int edits;
    char *secc;
    char library[PATH_MAX];
    Tally *tally; // shared with the histories' processes
    History history;
} Fuzzer;

static bool holds(Arena *arena, const char *directory, const char *name) {
    return access(text_format(arena, "%s/%s", directory, name).bytes, F_OK) == 0;
}

static void find_programs(Fuzzer *fuzzer, const char *path) {
    Arena *arena = &fuzzer->arena;
    SourceEntries entries = {0};
    bool has_links;
    if (text_ends_with(text_of(path), TEXT(".sec")) || holds(arena, path, "main.sec") || holds(arena, path, ".sec")) {
        ARRAY_PUSH(arena, &fuzzer->programs, path);
    } else if (!disk_list_directory(AT_FDCWD, path, arena, &entries, &has_links)) {
        FOR_EACH (entry, entries) find_programs(fuzzer, text_format(arena, "%s/%s", path, entry->name.bytes).bytes);
    }
}

static void *play(void *argument) {
    Fuzzer *fuzzer = argument;
    History *history = &fuzzer->history;
    tree_store(history, history->original);
    Subject subject =
        fuzzer->secc ? subject_processes(history, fuzzer->secc) : subject_embedded(history, fuzzer->library);
    bool agreed = requests_play(history, &subject, (size_t)fuzzer->edits, fuzzer->tally);
    if (fuzzer->secc) subject.restart(subject.context);
    if (!agreed) dprintf(STDOUT_FILENO, "%s\n", text_finish(&history->log).bytes);
    _exit(agreed ? EXIT_SUCCESS : FOUND_A_FAULT);
}

// Each history has a process, so that a crash or an endless loop is one more finding.
static bool try_seed(Fuzzer *fuzzer, int seed) {
    History *history = &fuzzer->history;
    *history = (History){.random = (uint64_t)seed << 32, .log.arena = &history->arena};
    const char *program = PICK(history, fuzzer->programs);
    const char *parent = getenv("TMPDIR");
    char *scratch = (char *)text_format(&fuzzer->arena, "%s/secd-fuzz-%d-XXXXXX", parent ? parent : "/tmp", seed).bytes;
    INVARIANT(mkdtemp(scratch) && fflush(stdout) == 0);
    pid_t child = fork();
    if (child == 0) {
        history->original = tree_load(&history->arena, program);
        setrlimit(RLIMIT_CPU, &(struct rlimit){MOST_CPU_SECONDS, MOST_CPU_SECONDS});
        DeepThread thread;
        INVARIANT(chdir(scratch) == 0 && deep_thread_start(&thread, COMPILER_STACK_SIZE, play, fuzzer) == 0);
        deep_thread_join(&thread);
    }
    int status;
    INVARIANT(waitpid(child, &status, 0) == child);
    if (WIFSIGNALED(status)) printf("the compiler died: %s\n", strsignal(WTERMSIG(status)));
    if (status) printf("  FAILED seed %d, %s: see %s\n", seed, program, scratch);
    if (!status) tree_remove(scratch);
    return !status;
}

static bool read_options(Fuzzer *fuzzer, int count, const char **arguments) {
    const struct poptOption options[] = {
        {"first", 0, POPT_ARG_INT, &fuzzer->first, 0, "the first seed (default: 1)", "N"},
        {"seeds", 0, POPT_ARG_INT, &fuzzer->seeds, 0, "how many histories (default: 20)", "N"},
        {"edits", 0, POPT_ARG_INT, &fuzzer->edits, 0, "edits in each (default: 25)", "N"},
        {"secc", 0, POPT_ARG_STRING, (void *)&fuzzer->secc, 0, "ask this client, and run what it builds", "PATH"},
        POPT_AUTOHELP POPT_TABLEEND};
    poptContext context = poptGetContext(NULL, count, arguments, options, 0);
    poptSetOtherOptionHelp(context, "[OPTION...] PATH..., in the directory that holds stdlib/");
    bool is_valid = poptGetNextOpt(context) == -1;
    for (const char *path; (path = poptGetArg(context));)
        find_programs(fuzzer, text_copy(&fuzzer->arena, text_of(path)).bytes);
    char *given = fuzzer->secc;
    if (given) is_valid &= (fuzzer->secc = realpath(given, NULL)) != NULL;
    free(given);
    is_valid &= realpath("stdlib", fuzzer->library) && fuzzer->programs.count && fuzzer->edits >= 0;
    if (!is_valid) poptPrintHelp(context, stderr, 0);
    poptFreeContext(context);
    return is_valid;
}

static bool try_seeds(Fuzzer *fuzzer) {
    Tally *tally = mmap(NULL, sizeof *tally, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    INVARIANT(tally != MAP_FAILED);
    fuzzer->tally = tally;
    int passed = 0;
    for (int i = 0; i < fuzzer->seeds; i++) passed += try_seed(fuzzer, fuzzer->first + i);
    printf("%" PRIu64 " edits, %" PRIu64 " cancellations, %" PRIu64 " restarts; %" PRIu64
           " requests agreed, of which %" PRIu64 " succeeded\n",
           tally->edits, tally->cancellations, tally->restarts, tally->compared, tally->accepted);
    printf("%d passed, %d failed\n", passed, fuzzer->seeds - passed);
    return passed == fuzzer->seeds;
}

int main(int count, const char **arguments) {
    Fuzzer fuzzer = {.first = 1, .seeds = 20, .edits = 25};
    bool passed = read_options(&fuzzer, count, arguments) && try_seeds(&fuzzer);
    free(fuzzer.secc);
    arena_free(&fuzzer.arena);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

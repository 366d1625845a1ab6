#include "requests.h"

#include <stdio.h>

typedef Array(Word) Arguments;

// The first HOST_PLANS make programs for this machine. An unchecked one is not run, as an edit may leave it undefined.
static const char *const PLANS[] = {
    "--safety=checked", "--safety=unchecked",   "--profile=release-safe",
    "--cte-steps=300",  "--target=linux-armv7", "--target=linux-s390x",
};
enum { UNCHECKED_PLAN = 1, HOST_PLANS = 4 };

static bool mentions(Text text, const char *words) {
    return text.size && memmem(text.bytes, text.size, words, strlen(words));
}

// An edit could turn a program that reaches outside itself into one that does harm, or behaves as it pleases.
static bool is_safe_to_run(const History *history) {
    static const char *const REACHING[] = {"unsafe", "extern", "\"io", "\"os", "\"net", "\"time", "\"platform"};
    FOR_EACH (file, history->files) {
        for (size_t i = 0; i < COUNT_OF(REACHING); i++) {
            if (mentions(file->text, REACHING[i])) return false;
        }
    }
    return true;
}

static Arguments pick_request(History *history, const Subject *subject, size_t plan) {
    static const char *const COMMANDS[] = {"check", "emit-ir", "eval", "eval", "emit-sec-mlir", "emit-sec-mlir"};
    Arena *arena = &history->arena;
    const char *command = PICK_FIXED(history, COMMANDS);
    Texts statics = edit_static_names(arena, PICK(history, history->files).text);
    if (strcmp(command, "eval") == 0 && !statics.count) command = "check";
    bool may_run = subject->runs_programs && plan < HOST_PLANS && plan != UNCHECKED_PLAN && is_safe_to_run(history);
    if (may_run && !history_one_in(history, 4)) command = "build";

    Arguments arguments = {0};
    ARRAY_PUSH(arena, &arguments, command);
    ARRAY_PUSH(arena, &arguments, history_one_in(history, 8) ? "main.sec" : ".");
    if (strcmp(command, "eval") == 0) ARRAY_PUSH(arena, &arguments, text_copy(arena, PICK(history, statics)).bytes);
    // An edited loop may never end.
    if (!mentions(text_of(PLANS[plan]), "steps")) ARRAY_PUSH(arena, &arguments, "--cte-steps=2000000");
    ARRAY_PUSH(arena, &arguments, PLANS[plan]);
    return arguments;
}

static Words log_request(History *history, const char *prefix, Arguments arguments) {
    text_append(&history->log, text_of(prefix));
    FOR_EACH (argument, arguments) text_appendf(&history->log, " %s", *argument);
    text_append(&history->log, TEXT("\n"));
    // Written now, as the request may end the process.
    FILE *log = fopen("log", "ae");
    if (log) {
        fputs(text_finish(&history->log).bytes, log);
        fclose(log);
    }
    history->log.size = 0;
    return (Words){arguments.items, arguments.count};
}

static void keep_outcome(const char *path, Outcome outcome) {
    FILE *file = fopen(path, "we");
    if (!file) return;
    fprintf(file, "status %d\n%.*s%.*s", outcome.status, TEXT_ARG(outcome.errors), TEXT_ARG(outcome.output));
    fclose(file);
}

static bool compare(History *history, Outcome warm, Outcome cold) {
    enum { COMPILER_AT_FAULT = 4 };
    if (warm.status > COMPILER_AT_FAULT || mentions(warm.errors, "internal error") ||
        mentions(warm.errors, "compiler died")) {
        text_appendf(&history->log, "the compiler broke: %.*s", (int)strcspn(warm.errors.bytes, "\n"),
                     warm.errors.bytes);
    } else if (warm.status != cold.status || !text_equal(warm.errors, cold.errors)) {
        text_append(&history->log, TEXT("the diagnostics differ"));
    } else if (!text_equal(warm.output, cold.output)) {
        text_append(&history->log, TEXT("the results differ"));
    } else {
        return true;
    }
    keep_outcome("warm.txt", warm);
    keep_outcome("cold.txt", cold);
    return false;
}

bool requests_play(History *history, const Subject *subject, size_t edits, Tally *tally) {
    size_t plan = 0;
    history->accepted = history->original;
    for (size_t step = 0; step <= edits; step++) {
        if (step) edit_randomly(history);
        tally->edits += step > 0;
        if (history_one_in(history, 6)) plan = history_one_in(history, 2) ? 0 : history_pick(history, COUNT_OF(PLANS));
        if (history_one_in(history, 40)) {
            text_append(&history->log, TEXT("restart\n"));
            subject->restart(subject->context);
            tally->restarts++;
        }
        if (history_one_in(history, 6)) {
            subject->interrupt(subject->context,
                               log_request(history, "  cancelled: secc", pick_request(history, subject, plan)));
            tally->cancellations++;
            if (step < edits && history_one_in(history, 2)) continue;
        }
        Words request = log_request(history, "  secc", pick_request(history, subject, plan));
        Outcome warm = subject->warm(subject->context, request);
        if (!compare(history, warm, subject->cold(subject->context, request))) return false;
        tally->compared++;
        history->is_refused = warm.status != 0;
        if (!history->is_refused) history->accepted = tree_snapshot(history);
        tally->accepted += warm.status == 0;
    }
    return true;
}

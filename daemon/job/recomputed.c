#include "daemon/job/recomputed.h"

#include "core/diagnostics/glyph.h"
#include "queries/history/history.h"

enum { MOST_LISTED = 200, MOST_LINKS = 12 };

static const struct {
    const char *verb;
    const char *object; // of one named thing
    const char *noun;
    const char *nouns;
} WORDS[WORK_KIND_COUNT] = {
    [WORK_PARSED] = {"parsed", "", "file", "files"},
    [WORK_SIGNATURE] = {"resolved", "the signature of ", "signature", "signatures"},
    [WORK_BODY] = {"checked", "", "body", "bodies"},
    [WORK_LAYOUT] = {"laid out", "", "type", "types"},
    [WORK_VALUE] = {"evaluated", "", "value", "values"},
    [WORK_CODE] = {"generated", "code for ", "function", "functions"},
};

uint64_t recomputed_account_name(const Job *job) {
    uint64_t name = 0;
    FOR_EACH (input, job_group(job)->inputs) {
        Text text = input->has_path ? input->path : input->name;
        name = hash_bytes(text.bytes, text.size, name);
    }
    return name;
}

// A long chain keeps its two ends.
static void print_recomputation(TextBuffer *out, const Recomputation *work) {
    text_appendf(out, "%s %s", WORDS[work->kind].verb, WORDS[work->kind].object);
    glyph_print_all(out, work->subject);
    for (size_t i = 0; i < work->chain.count; i++) {
        if (i == MOST_LINKS / 2 && work->chain.count > MOST_LINKS + 1) {
            text_appendf(out, "\n  <- (%zu more)", work->chain.count - MOST_LINKS);
            i = work->chain.count - MOST_LINKS / 2;
        }
        text_append(out, TEXT("\n  <- "));
        glyph_print_all(out, work->chain.items[i]);
    }
    text_append(out, TEXT("\n"));
}

// Returns their sum.
static size_t print_counts(TextBuffer *out, const char *title, const size_t counts[WORK_KIND_COUNT]) {
    size_t sum = 0;
    for (WorkKind kind = 0; kind < WORK_KIND_COUNT; kind++) {
        if (!counts[kind]) continue;
        text_appendf(out, "%s%s %zu %s", sum ? ", " : title, WORDS[kind].verb, counts[kind],
                     counts[kind] == 1 ? WORDS[kind].noun : WORDS[kind].nouns);
        sum += counts[kind];
    }
    if (sum) text_append(out, TEXT("\n"));
    return sum;
}

void recomputed_reply(Job *job, Db *db) {
    WorkAccount account = history_account(db, recomputed_account_name(job), MOST_LISTED, &job->arena);
    TextBuffer out = {.arena = &job->arena};
    FOR_EACH (work, account.caused) print_recomputation(&out, work);
    if (print_counts(&out, "\nbecause of edits: ", account.caused_counts) > MOST_LISTED) {
        text_appendf(&out, "only the first %d are listed\n", MOST_LISTED);
    }
    print_counts(&out, "for the first time: ", account.first_counts);
    if (!account.exists) text_append(&out, TEXT("the server remembers no request for this workspace\n"));
    if (!out.size) text_append(&out, TEXT("the last request recomputed nothing\n"));
    frame_append(&job->reply, FRAME_RESULT, text_finish(&out));
    job_conclude(job);
}

// After any edits, a file's syntax is what a new database finds, though only the edited stretches were parsed.
#include "fixture.h"
#include "queries/source/items.h"
#include "queries/syntax/reparse.h"

static const char SAMPLE[] = "module main\n"
                             "import \"fmt\"\n"
                             "let First := 1\n"
                             "// A comment.\n"
                             "type Pair[T] struct {\n    Left: T,\n    Right: <m/s>,\n}\n\n"
                             "fn Twin() int {\n    return First * (2 + 3)\n}\n"
                             "@noPanic\nfn Text(é: int) string {\n    return $\"a{é}\" /* b */\n}\n"
                             "impl Pair[T] {\n    fn Get() T { return self.Left }\n}\n"
                             "int[2] mut: a, b := [1, 2]\n"
                             "fn Twin() int {\n    let raw := `x\nfn y`\n    return 2\n}\r\n"
                             "impl Pair[T] {\n    fn Get() T { return self.Left }\n}\n"
                             "enum Color { Red, Green }\n"
                             "let mut c: Pair[int]\n"
                             "test \"runs\" { assert Twin() == 5 }\n"
                             "static fn Last() void {}";

// Each ends at a bar.
static const char INSERTIONS[] =
    "||q| |\n|\r|.|,|(|)|[|]|{|}|{}|\"|$\"{|`|/*|*/|//|@|#|<|*|:|;|\xFF|\uFEFF|fn |let |static\n|"
    "else |\nmodule main\n|\nimport \"io\"\n|\nfn Twin() int { return 0 }\n|"
    "\nimpl Pair[T] {}\n|\ntype\n|";

typedef struct {
    Db *db;
    const FileSyntax *syntax;
} Reading;

static int read_text(void *text, SourcePath path, Arena *arena, Text *contents) {
    (void)path;
    *contents = text_copy(arena, *(const Text *)text);
    return 0;
}

static void fetch_syntax(void *argument) {
    Reading *reading = argument;
    reading->syntax = file_syntax(reading->db, file_id(reading->db, ORIGIN_WORKSPACE, TEXT("main.sec")));
}

static Fingerprint summarize(Db *db) {
    Reading reading = {.db = db};
    compiler_invalidate(db, (SourcePath){.path = TEXT("main.sec")});
    cr_assert_eq(engine_run(db->engine, 0, NULL, fetch_syntax, &reading), ENGINE_FINISHED);
    Fingerprint sum = {0};
    FOR_EACH (item, reading.syntax->items) {
        uint64_t facts[] = {item->id.hash,    item->descendants,  item->line,
                            item->has_errors, item->header_nodes, item->body_nodes};
        FINGERPRINT_VALUE(&sum, facts);
        fingerprint_add(&sum, item->header.spans, item->header.tree.count * sizeof(NodeSpan));
        fingerprint_add(&sum, item->body.spans, item->body.tree.count * sizeof(NodeSpan));
    }
    FINGERPRINT_SPAN(&sum, reading.syntax->by_id);
    FINGERPRINT_SPAN(&sum, reading.syntax->errors);
    FINGERPRINT_SPAN(&sum, reading.syntax->line_starts);
    FINGERPRINT_SPAN(&sum, reading.syntax->stretches);
    return sum;
}

static bool equals_cold(Db *warm, Text *text) {
    Db *cold = compiler_create((SourceHost){text, .read_file = read_text});
    bool is_equal = fingerprint_equal(summarize(warm), summarize(cold));
    compiler_destroy(cold);
    return is_equal;
}

static size_t random_below(uint64_t *seed, size_t bound) {
    ++*seed;
    return hash_bytes(seed, sizeof *seed, 0) % bound;
}

static Text random_insertion(uint64_t *seed) {
    size_t count = 0;
    for (const char *byte = INSERTIONS; *byte; byte++) count += *byte == '|';
    const char *start = INSERTIONS;
    for (size_t skipped = random_below(seed, count); skipped; skipped--) start = strchr(start, '|') + 1;
    return (Text){start, strcspn(start, "|")};
}

static Text edited(Arena *arena, Text text, uint64_t *seed) {
    size_t start = random_below(seed, text.size + 1);
    if (random_below(seed, 2))
        while (start && text.bytes[start - 1] != '\n') start--;
    size_t removed = random_below(seed, 2) ? 0 : random_below(seed, random_below(seed, 4) ? 3 : 80);
    size_t end = start + removed < text.size ? start + removed : text.size;
    Text inserted = random_insertion(seed);
    return text_format(arena, "%.*s%.*s%s", (int)start, text.bytes, TEXT_ARG(inserted), text.bytes + end);
}

static Text as_windows_saves(Arena *arena, Text text) {
    TextBuffer saved = {.arena = arena};
    text_append(&saved, TEXT("\uFEFF"));
    for (size_t index = 0; index < text.size; index++)
        text_append(&saved, text.bytes[index] == '\n' ? TEXT("\r\n") : (Text){text.bytes + index, 1});
    return text_finish(&saved);
}

Test(reparse, any_history_of_edits_gives_the_syntax_of_a_first_parse) {
    enum { EDITS = 6000 };
    Arena arena = {0};
    Text text = text_of(SAMPLE);
    Db *warm = compiler_create((SourceHost){&text, .read_file = read_text});
    Text samples[] = {text, as_windows_saves(&arena, text)};
    for (uint64_t edit = 0, seed = 0; edit < EDITS; edit++) {
        Text before = text;
        text = random_below(&seed, 5) ? edited(&arena, text, &seed) : samples[edit >= EDITS / 2];
        if (!equals_cold(warm, &text)) cr_assert_fail("from\n%s\nto\n%s", before.bytes, text.bytes);
    }
    compiler_destroy(warm);
    arena_free(&arena);
}

Test(reparse, any_run_of_whole_stretches_may_be_removed_and_put_back) {
    Arena arena = {0};
    Interner interner = {0};
    Stretches stretches = parse_file(&interner, &arena, text_of(SAMPLE)).stretches;
    Text text = text_of(SAMPLE);
    Db *warm = compiler_create((SourceHost){&text, .read_file = read_text});
    Fingerprint whole = summarize(warm);
    FOR_EACH (first, stretches) {
        for (const Stretch *past = first + 1; past < first_end; past++) {
            text = text_format(&arena, "%.*s%s", (int)first->start, SAMPLE, SAMPLE + past->start);
            cr_assert(equals_cold(warm, &text), "%s", text.bytes);
            text = text_of(SAMPLE);
            cr_assert(fingerprint_equal(summarize(warm), whole));
        }
    }
    compiler_destroy(warm);
    interner_free(&interner);
    arena_free(&arena);
}

typedef struct {
    Text text;
    atomic_bool is_cancelled;
} Interruption;

static int read_and_cancel(void *context, SourcePath path, Arena *arena, Text *contents) {
    Interruption *interruption = context;
    interruption->is_cancelled = true;
    return read_text(&interruption->text, path, arena, contents);
}

Test(reparse, a_text_that_was_read_but_never_parsed_leaves_no_trace) {
    Arena arena = {0};
    Interruption source = {.text = text_of(SAMPLE)};
    Reading reading = {.db = compiler_create((SourceHost){&source, .read_file = read_and_cancel})};
    summarize(reading.db);
    source = (Interruption){.text = text_format(&arena, "// Above.\n%s", SAMPLE)};
    compiler_invalidate(reading.db, (SourcePath){.path = TEXT("main.sec")});
    cr_assert_eq(engine_run(reading.db->engine, 0, &source.is_cancelled, fetch_syntax, &reading), ENGINE_CANCELLED);
    source.text = text_format(&arena, "%s\nlet Below := 2", source.text.bytes);
    cr_assert(equals_cold(reading.db, &source.text));
    compiler_destroy(reading.db);
    arena_free(&arena);
}

Test(reparse, an_edit_parses_its_own_declaration_and_the_one_before) {
    Arena arena = {0};
    Interner interner = {0};
    ParsedFile old = parse_file(&interner, &arena, text_of(SAMPLE));
    cr_assert_eq(old.errors.count, 0);
    const char *place = strstr(SAMPLE, "return $");
    static const char *const TYPED[] = {"q()\n", "q.", "q(", "\"q"};
    for (size_t index = 0; index < COUNT_OF(TYPED); index++) {
        Text text = text_format(&arena, "%.*s%s%s", (int)(place - SAMPLE), SAMPLE, TYPED[index], place);
        Reparse reparse = reparse_file(&interner, &arena, text, &old);
        cr_assert_eq(reparse.file.items.count, 2, "%s", TYPED[index]);
        cr_assert_eq(reparse.items_before + reparse.items_after, old.items.count - 2);
    }
    interner_free(&interner);
    arena_free(&arena);
}

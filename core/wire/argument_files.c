#include "core/wire/argument_files.h"

enum { MOST_FILES = 64 }; // one may name others, or itself

typedef struct {
    Arena *arena;
    ArgumentReader reader;
    Diagnostics *diagnostics;
    Array(Word) words;
    size_t files_read;
    bool is_past_options;
} Expansion;

static bool add_word(Expansion *expansion, const char *word);

static bool add_lines(Expansion *expansion, Text text) {
    size_t start = text_bom_size(text);
    while (start < text.size) {
        const char *end = memchr(text.bytes + start, '\n', text.size - start);
        Text line = {text.bytes + start, end ? (size_t)(end - text.bytes) - start : text.size - start};
        start += line.size + 1;
        line.size -= text_ends_with(line, TEXT("\r"));
        if (!add_word(expansion, text_copy(expansion->arena, line).bytes)) return false;
    }
    return true;
}

static bool add_file(Expansion *expansion, const char *path) {
    Text text = {0};
    const char *cause = "more than 64 files of arguments are named";
    if (++expansion->files_read <= MOST_FILES) {
        int error = expansion->reader.read(expansion->reader.context, path, expansion->arena, &text);
        if (!error && !(text.size && memchr(text.bytes, '\0', text.size))) return add_lines(expansion, text);
        cause = error ? strerror(error) : "it holds a NUL";
    }
    diagnostics_add_unplaced(expansion->arena, expansion->diagnostics, DIAG_UNREADABLE_FILE,
                             "cannot read arguments from `%s`: %s", path, cause);
    return false;
}

static bool add_word(Expansion *expansion, const char *word) {
    if (!expansion->is_past_options && word[0] == '@' && word[1]) {
        if (*++word != '@') return add_file(expansion, word);
    }
    expansion->is_past_options |= strcmp(word, "--") == 0;
    ARRAY_PUSH(expansion->arena, &expansion->words, word);
    return true;
}

Words argument_files_expand(Arena *arena, Words words, ArgumentReader reader, Diagnostics *diagnostics) {
    Expansion expansion = {.arena = arena, .reader = reader, .diagnostics = diagnostics};
    FOR_EACH (word, words) {
        if (!add_word(&expansion, *word)) break;
    }
    return (Words){expansion.words.items, expansion.words.count};
}

#include "mutator.h"

#include "target.h"

#include "queries/syntax/parse.h"

#include <ctype.h>
#include <stdlib.h>

// libFuzzer's own mutations, which know the dictionary. Weak, as a build that only replays has none.
__attribute__((weak)) size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t largest);

enum { MOST_ATTEMPTS = 8, UNPARSED_ONE_IN = 8, MOST_LINES = 6 };

// Types, values at the edges of their ranges, and ways to wrap a word, which `@` stands for.
static const char *const REPLACEMENTS[] = {
    // clang-format off
    "int", "uint8", "int64", "uint128", "int256", "float", "float32", "decimal", "bool", "string", "rune", "void",
    "any", "error", "Self", "self", "_", "main", "null", "None", "true", "0", "-1", "64", "256", "65536", "4294967296",
    "9223372036854775807", "18446744073709551615", "0.0", "1e308", "''", "'a'", "\"\"", "[]", "@[0]", "@[2]", "@[]",
    "@[@]", "@[int]", "@[1..]", "@[4294967296]", "ref @", "ref mut @", "RawPtr[@]", "Option[@]", "Result[@, @]",
    "list[@]", "map[@, @]", "set[@]", "fn(@) @", "@()", "@(@)", "@ {}", "@.SizeOf", "@.Len", "@.@", "@.ToString()",
    "@.Max", "[@]", "[@, @]", "@...", "@, @", "(@)", "-@", "!@", "<-@", "try @", "new @()", "Some(@)", "Ok(@)",
    "Err(@)", "$\"{@}\"", "@ + @", "@ / @", "@ << @", "@ == @", "@ && @", "@ in @", "@..@", "int(@)", "@<m>",
    "fn() int { return @ }", "match @ { _ => @ }", "unsafe @",
    // clang-format on
};

size_t mutator_pick(Mutator *mutator, size_t count) {
    return (size_t)rand_r(&mutator->seed) % count;
}

static bool is_in_word(char byte) {
    return isalnum((unsigned char)byte) || byte == '_';
}

Text mutator_pick_lines(Mutator *mutator, Text text, size_t count) {
    size_t start = mutator_pick(mutator, text.size + 1);
    while (start && text.bytes[start - 1] != '\n') start--;
    size_t end = start;
    while (count && end < text.size) count -= text.bytes[end++] == '\n';
    return (Text){text.bytes + start, end - start};
}

static Text pick_word(Mutator *mutator, Text text) {
    size_t start = mutator_pick(mutator, text.size + 1);
    while (start < text.size && !is_in_word(text.bytes[start])) start++;
    size_t end = start;
    while (start && is_in_word(text.bytes[start - 1])) start--;
    while (end < text.size && is_in_word(text.bytes[end])) end++;
    return (Text){text.bytes + start, end - start};
}

static Text wrap(Mutator *mutator, Text word) {
    TextBuffer wrapped = {.arena = &mutator->arena};
    for (const char *next = REPLACEMENTS[mutator_pick(mutator, COUNT_OF(REPLACEMENTS))]; *next; next++)
        text_append(&wrapped, *next == '@' ? word : (Text){next, 1});
    return text_finish(&wrapped);
}

Text mutator_replace(Mutator *mutator, Text text, Text part, Text replacement) {
    TextBuffer result = {.arena = &mutator->arena};
    size_t start = (size_t)(part.bytes - text.bytes);
    text_append(&result, (Text){text.bytes, start});
    text_append(&result, replacement);
    text_append(&result, (Text){part.bytes + part.size, text.size - start - part.size});
    return text_finish(&result);
}

Text mutator_change_bytes(Mutator *mutator, Text text, size_t largest) {
    uint8_t *bytes = memcpy(arena_alloc(&mutator->arena, largest + text.size), text.bytes, text.size);
    return (Text){(const char *)bytes, LLVMFuzzerMutate(bytes, text.size, largest)};
}

static Text mutate_once(Mutator *mutator, Text text, Text donor, size_t largest) {
    Text word = pick_word(mutator, text);
    size_t lines = 1 + mutator_pick(mutator, MOST_LINES);
    switch (mutator_pick(mutator, 8)) {
    case 0: return mutator_replace(mutator, text, mutator_pick_lines(mutator, text, lines), TEXT(""));
    case 1:
        return mutator_replace(mutator, text, mutator_pick_lines(mutator, text, 0),
                               mutator_pick_lines(mutator, donor, lines));
    case 2:
    case 3: return mutator_replace(mutator, text, word, pick_word(mutator, donor));
    case 4: return mutator_change_bytes(mutator, text, largest);
    default: return mutator_replace(mutator, text, word, wrap(mutator, word));
    }
}

static bool parses(Mutator *mutator, Text text) {
    Interner interner = {0};
    bool is_sound = !parse_file(&interner, &mutator->arena, text).errors.count;
    interner_free(&interner);
    return is_sound;
}

Text mutator_change_program(Mutator *mutator, Text text, Text donor, size_t largest) {
    size_t attempts = mutator_pick(mutator, UNPARSED_ONE_IN) ? MOST_ATTEMPTS : 1;
    Text mutated;
    do mutated = mutate_once(mutator, text, donor, largest);
    while (--attempts && !parses(mutator, mutated));
    return mutated;
}

static size_t mutate(Text text, Text donor, uint8_t *out, size_t largest, unsigned seed) {
    Mutator mutator = {.seed = seed};
    Text mutated = target_mutate(&mutator, text, donor, largest);
    size_t size = mutated.size < largest ? mutated.size : largest;
    memcpy(out, mutated.bytes, size);
    arena_free(&mutator.arena);
    return size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t largest, unsigned seed) {
    Text text = {(const char *)data, size};
    return mutate(text, text, data, largest, seed);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *one, size_t one_size, const uint8_t *other, size_t other_size,
                                 uint8_t *out, size_t largest, unsigned seed) {
    return mutate((Text){(const char *)one, one_size}, (Text){(const char *)other, other_size}, out, largest, seed);
}

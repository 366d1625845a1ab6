// Names, keywords and reserved words.
#include "core/base/invariant.h"
#include "queries/syntax/lexer/scanner.h"

#include <stdlib.h>
#include <utf8proc.h>

typedef struct {
    const char *spelling;
    uint8_t size;
    uint8_t kind; // TOKEN_NAME for a reserved word
} Word;

static const Word words[] = {
    {0}, // what an empty slot of the index names
#define TOKEN(kind, description)
#define PUNCTUATION(kind, spelling)
#define KEYWORD(kind, spelling) {spelling, sizeof(spelling) - 1, kind},
#define RESERVED(spelling) KEYWORD(TOKEN_NAME, spelling)
#include "queries/syntax/lexer/reserved.def"
#include "queries/syntax/lexer/tokens.def"
#undef TOKEN
#undef PUNCTUATION
#undef KEYWORD
#undef RESERVED
};

static size_t first_slot(Text text) {
    const uint8_t *bytes = (const uint8_t *)text.bytes;
    return (bytes[0] * 73U + bytes[text.size / 2] * 29U + bytes[text.size - 1] * 7U + text.size) % SCANNER_WORD_SLOTS;
}

void scanner_index_words(Scanner *scanner) {
    for (size_t index = 1; index < COUNT_OF(words); index++) {
        size_t slot = first_slot((Text){words[index].spelling, words[index].size});
        while (scanner->words[slot]) slot = (slot + 1) % SCANNER_WORD_SLOTS;
        scanner->words[slot] = (uint8_t)index;
    }
}

static const Word *find_word(const Scanner *scanner, Text text) {
    for (size_t slot = first_slot(text); scanner->words[slot]; slot = (slot + 1) % SCANNER_WORD_SLOTS) {
        const Word *word = &words[scanner->words[slot]];
        if (text_equal((Text){word->spelling, word->size}, text)) return word;
    }
    return NULL;
}

// Marks and foreign digits are taken in too, so that the error is about the name that they spoil.
static bool continues_name(int32_t scalar) {
    utf8proc_category_t category = utf8proc_category(scalar);
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_ND;
}

bool scanner_skip_word(Scanner *scanner) {
    const uint8_t *source = (const uint8_t *)scanner->source;
    uint32_t at = scanner->at;
    bool is_ascii = true;
    while (at < scanner->limit) {
        uint8_t byte = source[at];
        if (byte_is_letter(byte) || byte_is_digit(byte) || byte == '_') {
            at++;
            continue;
        }
        if (byte < 0x80) break;
        int32_t scalar;
        utf8proc_ssize_t size = utf8proc_iterate(source + at, scanner->limit - at, &scalar);
        if (size < 0 || !continues_name(scalar)) break;
        at += (uint32_t)size;
        is_ascii = false;
    }
    scanner->at = at;
    return is_ascii;
}

static Text normalize(Arena *arena, Text text) {
    uint8_t *bytes;
    utf8proc_ssize_t size = utf8proc_map((const uint8_t *)text.bytes, (utf8proc_ssize_t)text.size, &bytes,
                                         UTF8PROC_STABLE | UTF8PROC_COMPOSE);
    INVARIANT(size >= 0);
    Text normal = text_copy(arena, (Text){(const char *)bytes, (size_t)size});
    free(bytes);
    return normal;
}

static void emit_unicode_name(Scanner *scanner, uint32_t start) {
    Text spelling = scanner_text_from(scanner, start);
    Text normal = normalize(scanner->arena, spelling);
    Flaw flaw = {0};
    for (size_t at = 0; at < normal.size;) {
        int32_t scalar;
        at +=
            (size_t)utf8proc_iterate((const uint8_t *)normal.bytes + at, (utf8proc_ssize_t)(normal.size - at), &scalar);
        if (scalar < 0x80 || utf8proc_category(scalar) <= UTF8PROC_CATEGORY_LO) continue;
        scanner_note_flaw(scanner, &flaw, DIAG_NAME_CHARACTER, "a name holds letters, the digits 0 to 9 and `_`",
                          "a name cannot hold the %s U+%04X",
                          utf8proc_category(scalar) == UTF8PROC_CATEGORY_ND ? "digit" : "combining mark",
                          (unsigned)scalar);
    }
    if (!text_equal(spelling, normal)) {
        scanner_note_flaw(scanner, &flaw, DIAG_NAME_NOT_NFC, "the two may look alike, but their code points differ",
                          "this name is not in Unicode normal form C, where it is `%.*s`", TEXT_ARG(normal));
    }
    scanner_emit_literal(scanner, TOKEN_NAME, start, normal, &flaw);
}

// Name = (letter | "_") { letter | "0".."9" | "_" }
void scan_word(Scanner *scanner) {
    uint32_t start = scanner->at;
    if (!scanner_skip_word(scanner)) {
        emit_unicode_name(scanner, start);
        return;
    }
    Text spelling = scanner_text_from(scanner, start);
    const Word *word = find_word(scanner, spelling);
    Token *token = scanner_emit(scanner, word ? word->kind : TOKEN_NAME, start);
    if (token->kind != TOKEN_NAME) return;
    token->text = symbol_intern(scanner->log->interner, spelling);
    if (word) token->flags |= TOKEN_IS_RESERVED;
}

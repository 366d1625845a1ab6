// The lexer's state, shared by the files that scan each family of tokens.
#pragma once

#include "queries/syntax/lexer/lexer.h"

enum { SCANNER_END = -1, SCANNER_BAD_BYTE = -2, SCANNER_WORD_SLOTS = 512 };

typedef struct {
    ErrorLog *log;
    Arena *arena;
    const char *source;
    uint32_t at;
    uint32_t limit;    // the end of the source or, in an interpolated string, of the line
    uint32_t line_end; // as last found by an interpolated string
    LexedFile file;
    bool at_line_start;
    bool swallowed_rest; // by a comment or raw string that never ends
    uint8_t indent;
    int interpolation_depth;
    bool too_deep;
    uint32_t first_bad_byte; // past the end if the text is UTF-8
    TextBuffer value;        // of the literal being scanned
    uint8_t words[SCANNER_WORD_SLOTS];
} Scanner;

// What is wrong with a token. Only its first flaw is kept, and is reported for the whole token.
typedef struct {
    DiagnosticCode code;
    Text message; // empty if nothing is wrong
    const char *help;
} Flaw;

static inline int scanner_peek(const Scanner *scanner, uint32_t ahead) {
    uint32_t at = scanner->at + ahead;
    return at < scanner->limit ? (unsigned char)scanner->source[at] : SCANNER_END;
}

static inline Text scanner_text_from(const Scanner *scanner, uint32_t start) {
    return (Text){scanner->source + start, scanner->at - start};
}

static inline bool byte_is_digit(int byte) {
    return byte >= '0' && byte <= '9';
}

static inline bool byte_is_letter(int byte) {
    return (unsigned)((byte | ' ') - 'a') < 26;
}

// The value of a hexadecimal digit, or -1.
static inline int byte_digit_value(int byte) {
    if (byte_is_digit(byte)) return byte - '0';
    return (unsigned)((byte | ' ') - 'a') < 6 ? (byte | ' ') - 'a' + 10 : -1;
}

// Adds the token from `start` to the current place.
static inline Token *scanner_emit(Scanner *scanner, TokenKind kind, uint32_t start) {
    ARRAY_RESERVE(scanner->arena, &scanner->file.tokens, 1);
    Token *token = &scanner->file.tokens.items[scanner->file.tokens.count++];
    *token = (Token){.kind = (uint8_t)kind,
                     .flags = scanner->at_line_start ? TOKEN_STARTS_LINE : 0,
                     .indent = scanner->indent,
                     .start = start,
                     .end = scanner->at};
    scanner->at_line_start = false;
    return token;
}

// Consumes one scalar, or one line break, which it returns as LF. There must be one.
int32_t scanner_take(Scanner *scanner);
void scanner_note_flaw(Scanner *scanner, Flaw *flaw, DiagnosticCode code, const char *help, const char *format, ...)
    __attribute__((format(printf, 5, 6)));
Token *scanner_emit_literal(Scanner *scanner, TokenKind kind, uint32_t start, Text value, const Flaw *flaw);

// Scans the next token, if there is one before the limit.
bool scan_token(Scanner *scanner);
void scan_number(Scanner *scanner);
void scan_quoted(Scanner *scanner);
void scan_raw_string(Scanner *scanner);
void scan_interpolation(Scanner *scanner);

void scanner_index_words(Scanner *scanner);
void scan_word(Scanner *scanner);
// Skips whatever may go on a name. Returns whether it was all ASCII.
bool scanner_skip_word(Scanner *scanner);

// Sets `reach` and TOKEN_IS_UNPAIRED on every bracket. Says whether the braces balance, and nothing is open at the end.
bool brackets_pair(Arena *arena, Token *tokens);

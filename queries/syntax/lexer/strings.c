// Character, string, raw and interpolated literals.
#include "queries/syntax/lexer/scanner.h"

#include <utf8proc.h>

enum { REPLACEMENT_CHARACTER = 0xFFFD, UNICODE_ESCAPE_DIGITS = 6 };

static bool at_line_end(const Scanner *scanner) {
    int byte = scanner_peek(scanner, 0);
    return byte == SCANNER_END || byte == '\n' || byte == '\r';
}

static void keep_scalar(Scanner *scanner, int32_t scalar) {
    uint8_t bytes[4];
    utf8proc_ssize_t size = utf8proc_encode_char(scalar < 0 ? REPLACEMENT_CHARACTER : scalar, bytes);
    text_append(&scanner->value, (Text){(const char *)bytes, (size_t)size});
}

static Text value_of(const Scanner *scanner) {
    return (Text){scanner->value.bytes, scanner->value.size};
}

// Reads up to `most` hexadecimal digits, and returns how many there were.
static int scan_hex_digits(Scanner *scanner, int most, int32_t *value) {
    int count = 0;
    for (*value = 0; count < most && byte_digit_value(scanner_peek(scanner, 0)) >= 0; count++, scanner->at++) {
        *value = *value * 16 + byte_digit_value(scanner_peek(scanner, 0));
    }
    return count;
}

static int32_t scan_unicode_escape(Scanner *scanner, Flaw *flaw) {
    int32_t value = 0;
    int digits = 0;
    bool closed = false;
    if (scanner_peek(scanner, 0) == '{') {
        scanner->at++;
        digits = scan_hex_digits(scanner, UNICODE_ESCAPE_DIGITS + 1, &value);
        while (byte_digit_value(scanner_peek(scanner, 0)) >= 0) scanner->at++;
        closed = scanner_peek(scanner, 0) == '}';
    }
    if (closed) scanner->at++;
    if (!closed || !digits || digits > UNICODE_ESCAPE_DIGITS) {
        scanner_note_flaw(scanner, flaw, closed ? DIAG_BAD_UNICODE_ESCAPE : DIAG_MALFORMED_ESCAPE,
                          "write it like `\\u{1F600}`", "`\\u` takes 1 to 6 hexadecimal digits in braces");
    } else if (!utf8proc_codepoint_valid(value)) {
        scanner_note_flaw(scanner, flaw, DIAG_BAD_UNICODE_ESCAPE,
                          "a scalar is at most 10FFFF, and is no surrogate (D800 to DFFF)",
                          "`\\u{%X}` is not a Unicode scalar", (unsigned)value);
    } else {
        return value;
    }
    return REPLACEMENT_CHARACTER;
}

// Escape = "\" ( "\" | '"' | "'" | "n" | "r" | "t" | "0" | "x" hex hex | "u{" hex {hex} "}" ), after its backslash
static int32_t scan_escape(Scanner *scanner, Flaw *flaw) {
    if (at_line_end(scanner)) {
        scanner_note_flaw(scanner, flaw, DIAG_MALFORMED_ESCAPE, "only a raw string, in backquotes, may span lines",
                          "the line ends in the middle of an escape");
        return REPLACEMENT_CHARACTER;
    }
    uint32_t start = scanner->at;
    int32_t scalar = scanner_take(scanner);
    switch (scalar) {
    case '\\':
    case '"':
    case '\'': return scalar;
    case 'n': return '\n';
    case 'r': return '\r';
    case 't': return '\t';
    case '0': return 0;
    case 'u': return scan_unicode_escape(scanner, flaw);
    case 'x':
        if (scan_hex_digits(scanner, 2, &scalar) < 2) {
            scanner_note_flaw(scanner, flaw, DIAG_MALFORMED_ESCAPE, "write it like `\\x0A`",
                              "`\\x` takes exactly two hexadecimal digits");
        }
        return scalar;
    default:
        scanner_note_flaw(scanner, flaw, DIAG_UNKNOWN_ESCAPE,
                          "the escapes are `\\\\`, `\\\"`, `\\'`, `\\n`, `\\r`, `\\t`, `\\0`, `\\xNN` and `\\u{N}`",
                          "unknown escape `\\%.*s`",
                          TEXT_ARG(scalar < ' ' ? TEXT("") : scanner_text_from(scanner, start)));
        return REPLACEMENT_CHARACTER;
    }
}

static void scan_content(Scanner *scanner, Flaw *flaw) {
    int32_t scalar = scanner_take(scanner);
    keep_scalar(scanner, scalar == '\\' ? scan_escape(scanner, flaw) : scalar);
}

// Char   = "'" ( scalar | Escape ) "'"
// String = '"' { scalar | Escape } '"'
void scan_quoted(Scanner *scanner) {
    uint32_t start = scanner->at;
    int quote = scanner_take(scanner);
    bool is_string = quote == '"';
    Flaw flaw = {0};
    size_t length = 0;
    scanner->value.size = 0;
    for (; !at_line_end(scanner) && scanner_peek(scanner, 0) != quote; length++) scan_content(scanner, &flaw);
    if (!at_line_end(scanner)) {
        scanner->at++;
    } else if (is_string) {
        scanner_note_flaw(scanner, &flaw, DIAG_UNTERMINATED_STRING,
                          "close it with `\"`; only a raw string, in backquotes, may span lines",
                          "this string is not closed on its line");
    } else {
        scanner_note_flaw(scanner, &flaw, DIAG_UNTERMINATED_CHARACTER, "close it with `'`",
                          "this character literal is not closed on its line");
    }
    if (!is_string && length != 1) {
        scanner_note_flaw(scanner, &flaw, DIAG_CHARACTER_LENGTH, "a string is written in double quotes",
                          "a character literal holds exactly one Unicode scalar, but this has %zu", length);
    }
    Text value = !is_string && length != 1 ? TEXT("?") : value_of(scanner);
    scanner_emit_literal(scanner, is_string ? TOKEN_STRING : TOKEN_CHARACTER, start, value, &flaw);
}

// Raw = "`" { any scalar but "`" } "`"
void scan_raw_string(Scanner *scanner) {
    uint32_t start = scanner->at++;
    Flaw flaw = {0};
    scanner->value.size = 0;
    while (scanner->at < scanner->limit && scanner_peek(scanner, 0) != '`') keep_scalar(scanner, scanner_take(scanner));
    if (scanner->at < scanner->limit) {
        scanner->at++;
    } else {
        scanner->swallowed_rest = !scanner->interpolation_depth;
        scanner_note_flaw(scanner, &flaw, DIAG_UNTERMINATED_RAW_STRING, "close it with a backquote",
                          "this raw string is never closed");
    }
    scanner_emit_literal(scanner, TOKEN_RAW_STRING, start, value_of(scanner), &flaw);
}

// The text up to the next hole or the closing quote.
static void scan_piece(Scanner *scanner, Flaw *flaw) {
    uint32_t start = scanner->at;
    scanner->value.size = 0;
    for (int byte; (byte = scanner_peek(scanner, 0)) != SCANNER_END && byte != '"';) {
        if ((byte == '{' || byte == '}') && scanner_peek(scanner, 1) == byte) {
            scanner->at++;
        } else if (byte == '{') {
            break;
        } else if (byte == '}') {
            scanner_note_flaw(scanner, flaw, DIAG_LONE_CLOSING_BRACE, "write `}}` for a brace in the text",
                              "a `}` in this interpolated string closes no hole");
        }
        scan_content(scanner, flaw);
    }
    if (scanner->at > start) scanner_emit_literal(scanner, TOKEN_STRING, start, value_of(scanner), &(Flaw){0});
}

// An empty token, in place of one that the line lacks.
static void supply(Scanner *scanner, TokenKind kind) {
    scanner_emit(scanner, kind, scanner->at)->flags |= TOKEN_IS_FLAWED;
}

static void scan_hole(Scanner *scanner) {
    uint32_t start = scanner->at++;
    scanner_emit(scanner, TOKEN_OPEN_BRACE, start);
    size_t depth = 1;
    while (depth && scan_token(scanner)) {
        const Token *token = &scanner->file.tokens.items[scanner->file.tokens.count - 1];
        if (token->kind == TOKEN_OPEN_BRACE) depth++;
        if (token->kind == TOKEN_CLOSE_BRACE) depth--;
    }
    for (; depth; depth--) supply(scanner, TOKEN_CLOSE_BRACE);
}

// Returns whether the closing quote was found.
static bool scan_pieces_and_holes(Scanner *scanner, Flaw *flaw) {
    if (scanner->interpolation_depth > PARSE_NESTING_LIMIT) {
        scanner->too_deep = true;
        scanner->at = scanner->limit;
    }
    for (;;) {
        scan_piece(scanner, flaw);
        if (scanner_peek(scanner, 0) != '{') break;
        scan_hole(scanner);
    }
    if (scanner->at == scanner->limit) return false;
    uint32_t quote = scanner->at++;
    scanner_emit(scanner, TOKEN_INTERPOLATION_END, quote);
    return true;
}

// Remembered, as a line may hold any number of strings.
static uint32_t find_line_end(Scanner *scanner) {
    uint32_t start = scanner->at;
    if (scanner->line_end > start) return scanner->line_end;
    while (!at_line_end(scanner)) scanner->at++;
    scanner->line_end = scanner->at;
    scanner->at = start;
    return scanner->line_end;
}

// Interp = '$"' { scalar | Escape | "{{" | "}}" | "{" Expr "}" } '"'
void scan_interpolation(Scanner *scanner) {
    uint32_t start = scanner->at;
    uint32_t outer_limit = scanner->limit;
    bool starts_line = scanner->at_line_start;
    size_t token_count = scanner->file.tokens.count;
    size_t error_count = scanner->log->errors.count;
    scanner->limit = find_line_end(scanner);
    scanner->at += 2;
    scanner_emit(scanner, TOKEN_INTERPOLATION_START, start);

    Flaw flaw = {0};
    scanner->interpolation_depth++;
    bool closed = scan_pieces_and_holes(scanner, &flaw);
    scanner->interpolation_depth--;
    scanner->limit = outer_limit;
    if (closed && !flaw.message.size) return;

    // A malformed literal has one error, whatever its holes held. It keeps their tokens, for an editor to work in.
    scanner->log->errors.count = error_count;
    if (scanner->too_deep) {
        scanner->file.tokens.count = token_count;
        scanner->at_line_start = starts_line;
        error_log_add_too_deep(scanner->log, start, scanner->at);
        scanner_emit(scanner, TOKEN_STRING, start)->flags |= TOKEN_IS_FLAWED;
        scanner->too_deep = scanner->interpolation_depth > 0;
        return;
    }
    if (!closed) supply(scanner, TOKEN_INTERPOLATION_END);
    scanner_note_flaw(scanner, &flaw, DIAG_UNTERMINATED_INTERPOLATION,
                      "close each hole with `}` and the string with `\"`; write `{{` for a brace in the text",
                      "this interpolated string is not closed on its line");
    scanner->file.tokens.items[token_count].flags |= TOKEN_IS_FLAWED;
    error_log_add(scanner->log, flaw.code, start, scanner->at, flaw.message, flaw.help);
}

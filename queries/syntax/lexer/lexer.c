// The main loop: spacing, comments and punctuation.
#include "queries/syntax/lexer/scanner.h"

#include <utf8proc.h>

enum { BYTE_ORDER_MARK = 0xFEFF, ZERO_WIDTH_SPACE = 0x200B, NEXT_LINE = 0x85, TAB_WIDTH = 4, BYTES_PER_TOKEN = 3 };

static void take_line_break(Scanner *scanner) {
    scanner->at += scanner_peek(scanner, 0) == '\r' && scanner_peek(scanner, 1) == '\n' ? 2 : 1;
    ARRAY_PUSH(scanner->arena, &scanner->file.line_starts, scanner->at);
}

int32_t scanner_take(Scanner *scanner) {
    int32_t scalar = scanner_peek(scanner, 0);
    if (scalar == '\n' || scalar == '\r') {
        take_line_break(scanner);
        return '\n';
    }
    utf8proc_ssize_t size = 1;
    if (scalar >= 0x80) {
        size = utf8proc_iterate((const uint8_t *)scanner->source + scanner->at, scanner->limit - scanner->at, &scalar);
    }
    if (size < 0) {
        if (scanner->at < scanner->first_bad_byte) scanner->first_bad_byte = scanner->at;
        scanner->at++;
        return SCANNER_BAD_BYTE;
    }
    if (scalar == BYTE_ORDER_MARK) {
        error_log_add(scanner->log, DIAG_MISPLACED_BOM, scanner->at, scanner->at + (uint32_t)size,
                      TEXT("a byte order mark (U+FEFF) may stand only at the start of a file"),
                      "remove it; in a literal, write `\\u{FEFF}`");
    }
    scanner->at += (uint32_t)size;
    return scalar;
}

void scanner_note_flaw(Scanner *scanner, Flaw *flaw, DiagnosticCode code, const char *help, const char *format, ...) {
    if (flaw->message.size) return;
    va_list arguments;
    va_start(arguments, format);
    *flaw = (Flaw){code, text_vformat(scanner->arena, format, arguments), help};
    va_end(arguments);
}

Token *scanner_emit_literal(Scanner *scanner, TokenKind kind, uint32_t start, Text value, const Flaw *flaw) {
    Token *token = scanner_emit(scanner, kind, start);
    token->text = symbol_intern(scanner->log->interner, value);
    if (flaw->message.size) {
        token->flags |= TOKEN_IS_FLAWED;
        error_log_add(scanner->log, flaw->code, start, scanner->at, flaw->message, flaw->help);
    }
    return token;
}

static void skip_line_comment(Scanner *scanner) {
    for (int byte; (byte = scanner_peek(scanner, 0)) != SCANNER_END && byte != '\n' && byte != '\r';) {
        if (byte < 0x80) {
            scanner->at++;
        } else {
            scanner_take(scanner);
        }
    }
}

static void skip_block_comment(Scanner *scanner) {
    uint32_t start = scanner->at;
    size_t depth = 0;
    while (scanner->at < scanner->limit) {
        int first = scanner_peek(scanner, 0);
        int second = scanner_peek(scanner, 1);
        if (first == '/' && second == '*') {
            scanner->at += 2;
            depth++;
        } else if (first == '*' && second == '/') {
            scanner->at += 2;
            if (--depth == 0) return;
        } else if (scanner_take(scanner) == '\n') {
            scanner->at_line_start = true;
        }
    }
    scanner->swallowed_rest = !scanner->interpolation_depth;
    error_log_add(scanner->log, DIAG_UNTERMINATED_COMMENT, start, scanner->at, TEXT("this comment is never closed"),
                  "comments nest, so each `/*` needs its own `*/`");
}

static void start_line(Scanner *scanner) {
    take_line_break(scanner);
    scanner->at_line_start = true;
    uint32_t indent = 0;
    for (int byte; (byte = scanner_peek(scanner, 0)) == ' ' || byte == '\t'; scanner->at++) {
        indent += byte == ' ' ? 1 : TAB_WIDTH;
    }
    scanner->indent = indent < UINT8_MAX ? (uint8_t)indent : UINT8_MAX;
}

static bool accept(Scanner *scanner, int byte) {
    if (scanner_peek(scanner, 0) != byte) return false;
    scanner->at++;
    return true;
}

static TokenKind if_equals(Scanner *scanner, TokenKind with, TokenKind without) {
    return accept(scanner, '=') ? with : without;
}

static TokenKind finish_colon(Scanner *scanner) {
    if (scanner_peek(scanner, 0) == '<' && scanner_peek(scanner, 1) == '-') {
        scanner->at += 2;
        return TOKEN_DEFINE_MOVE;
    }
    return accept(scanner, ':') ? TOKEN_DOUBLE_COLON : if_equals(scanner, TOKEN_DEFINE, TOKEN_COLON);
}

static TokenKind finish_dot(Scanner *scanner) {
    if (!accept(scanner, '.')) return TOKEN_DOT;
    if (accept(scanner, '.')) return TOKEN_ELLIPSIS;
    return accept(scanner, '<') ? TOKEN_UP_TO : TOKEN_THROUGH;
}

static TokenKind finish_less(Scanner *scanner) {
    if (accept(scanner, '<')) return if_equals(scanner, TOKEN_SHIFT_LEFT_ASSIGN, TOKEN_SHIFT_LEFT);
    return accept(scanner, '-') ? TOKEN_MOVE : if_equals(scanner, TOKEN_LESS_EQUAL, TOKEN_LESS);
}

static TokenKind finish_greater(Scanner *scanner) {
    if (accept(scanner, '>')) return if_equals(scanner, TOKEN_SHIFT_RIGHT_ASSIGN, TOKEN_SHIFT_RIGHT);
    return if_equals(scanner, TOKEN_GREATER_EQUAL, TOKEN_GREATER);
}

static TokenKind finish_minus(Scanner *scanner) {
    if (accept(scanner, '>')) return TOKEN_ARROW;
    return accept(scanner, '-') ? TOKEN_DECREMENT : if_equals(scanner, TOKEN_MINUS_ASSIGN, TOKEN_MINUS);
}

// The longest punctuation that begins with `first`, which has been consumed.
static TokenKind finish_punctuation(Scanner *scanner, int first) {
    switch (first) {
    case '(': return TOKEN_OPEN_PAREN;
    case ')': return TOKEN_CLOSE_PAREN;
    case '[': return TOKEN_OPEN_BRACKET;
    case ']': return TOKEN_CLOSE_BRACKET;
    case '{': return TOKEN_OPEN_BRACE;
    case '}': return TOKEN_CLOSE_BRACE;
    case ',': return TOKEN_COMMA;
    case '~': return TOKEN_TILDE;
    case '@': return TOKEN_AT;
    case '#': return TOKEN_HASH;
    case ';': return TOKEN_SEMICOLON;
    case '?': return TOKEN_QUESTION;
    case ':': return finish_colon(scanner);
    case '.': return finish_dot(scanner);
    case '<': return finish_less(scanner);
    case '>': return finish_greater(scanner);
    case '-': return finish_minus(scanner);
    case '+': return accept(scanner, '+') ? TOKEN_INCREMENT : if_equals(scanner, TOKEN_PLUS_ASSIGN, TOKEN_PLUS);
    case '&': return accept(scanner, '&') ? TOKEN_AND : if_equals(scanner, TOKEN_AMPERSAND_ASSIGN, TOKEN_AMPERSAND);
    case '|': return accept(scanner, '|') ? TOKEN_OR : if_equals(scanner, TOKEN_BAR_ASSIGN, TOKEN_BAR);
    case '=': return accept(scanner, '>') ? TOKEN_FAT_ARROW : if_equals(scanner, TOKEN_EQUAL, TOKEN_ASSIGN);
    case '*': return if_equals(scanner, TOKEN_STAR_ASSIGN, TOKEN_STAR);
    case '/': return if_equals(scanner, TOKEN_SLASH_ASSIGN, TOKEN_SLASH);
    case '%': return if_equals(scanner, TOKEN_PERCENT_ASSIGN, TOKEN_PERCENT);
    case '^': return if_equals(scanner, TOKEN_CARET_ASSIGN, TOKEN_CARET);
    case '!': return if_equals(scanner, TOKEN_NOT_EQUAL, TOKEN_BANG);
    default: return TOKEN_INVALID;
    }
}

static bool is_spacing(int32_t scalar) {
    utf8proc_category_t category = utf8proc_category(scalar);
    return (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP) || scalar == '\v' || scalar == '\f' ||
           scalar == NEXT_LINE || scalar == ZERO_WIDTH_SPACE;
}

static const char *help_for_character(int32_t scalar) {
    if (scalar == '$') return "an interpolated string begins with `$\"`";
    if (scalar == '\\') return "a statement goes on to the next line without any mark";
    bool is_curly_quote = scalar >= 0x2018 && scalar <= 0x201F;
    return is_curly_quote ? "write straight quotes: `\"` around a string, `'` around a character" : NULL;
}

// A run of invalid characters, such as a binary file holds, is one token and one error.
static void emit_invalid(Scanner *scanner, uint32_t start, int32_t scalar) {
    size_t count = scanner->file.tokens.count;
    Token *last = count ? &scanner->file.tokens.items[count - 1] : NULL;
    if (last && last->kind == TOKEN_INVALID && last->end == start) {
        last->end = scanner->at;
        return;
    }
    scanner_emit(scanner, TOKEN_INVALID, start)->flags |= TOKEN_IS_FLAWED;
    if (scalar == SCANNER_BAD_BYTE) return;
    Text message = utf8proc_category(scalar) >= UTF8PROC_CATEGORY_CC || utf8proc_charwidth(scalar) == 0
                       ? text_format(scanner->arena, "invalid character U+%04X", (unsigned)scalar)
                       : text_format(scanner->arena, "invalid character `%.*s` (U+%04X)",
                                     TEXT_ARG(scanner_text_from(scanner, start)), (unsigned)scalar);
    error_log_add(scanner->log, DIAG_INVALID_CHARACTER, start, scanner->at, message, help_for_character(scalar));
}

// What begins with no ASCII letter, digit, quote or punctuation. Returns whether it made a token.
static bool scan_other(Scanner *scanner) {
    uint32_t start = scanner->at;
    int32_t scalar = scanner_take(scanner);
    if (scalar == BYTE_ORDER_MARK) return false;
    utf8proc_category_t category = utf8proc_category(scalar);
    if (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO) {
        scanner->at = start;
        scan_word(scanner);
        return true;
    }
    if (is_spacing(scalar)) {
        error_log_add(scanner->log, DIAG_UNICODE_SPACE, start, scanner->at,
                      text_format(scanner->arena, "U+%04X is not whitespace in Sec", (unsigned)scalar),
                      "replace it with an ordinary space");
        return false;
    }
    emit_invalid(scanner, start, scalar);
    return true;
}

static bool scan_punctuation(Scanner *scanner, int first) {
    uint32_t start = scanner->at++;
    TokenKind kind = finish_punctuation(scanner, first);
    if (kind == TOKEN_INVALID) {
        scanner->at = start;
        return scan_other(scanner);
    }
    scanner_emit(scanner, kind, start);
    return true;
}

bool scan_token(Scanner *scanner) {
    for (;;) {
        int byte = scanner_peek(scanner, 0);
        switch (byte) {
        case SCANNER_END: return false;
        case ' ':
        case '\t': scanner->at++; continue;
        case '\n':
        case '\r': start_line(scanner); continue;
        case 'a' ... 'z':
        case 'A' ... 'Z':
        case '_': scan_word(scanner); return true;
        case '0' ... '9': scan_number(scanner); return true;
        case '"':
        case '\'': scan_quoted(scanner); return true;
        case '`': scan_raw_string(scanner); return true;
        case '$':
            if (scanner_peek(scanner, 1) != '"') break;
            scan_interpolation(scanner);
            return true;
        case '.':
            if (!byte_is_digit(scanner_peek(scanner, 1))) break;
            scan_number(scanner);
            return true;
        case '/':
            if (scanner_peek(scanner, 1) == '/') {
                skip_line_comment(scanner);
                continue;
            }
            if (scanner_peek(scanner, 1) != '*') break;
            skip_block_comment(scanner);
            continue;
        default: break;
        }
        if (scan_punctuation(scanner, byte)) return true;
    }
}

static void report_encoding(Scanner *scanner) {
    uint32_t at = scanner->first_bad_byte;
    error_log_add(scanner->log, DIAG_INVALID_UTF8, at, at + 1,
                  text_format(scanner->arena, "the byte 0x%02X is not valid UTF-8", (uint8_t)scanner->source[at]),
                  "save the file as UTF-8");
}

// Whether the file is worth scanning. If not, one error says why.
static bool check_source(Scanner *scanner, Text source) {
    if (source.size > PARSE_SIZE_LIMIT) {
        error_log_add(scanner->log, DIAG_SOURCE_TOO_LARGE, scanner->at, scanner->at,
                      text_format(scanner->arena, "this file is larger than %d MiB", PARSE_SIZE_LIMIT >> 20),
                      "split it into several files of the same module");
        return false;
    }
    if (text_starts_with(source, TEXT("\xFF\xFE")) || text_starts_with(source, TEXT("\xFE\xFF"))) {
        error_log_add(scanner->log, DIAG_INVALID_UTF8, 0, 1, TEXT("this file is UTF-16"), "save the file as UTF-8");
        return false;
    }
    return true;
}

LexedFile lex_file(ErrorLog *log, Text source) {
    return lex_part(log, source, 0, source.size);
}

LexedFile lex_part(ErrorLog *log, Text source, uint32_t start, size_t end) {
    Scanner scanner = {.log = log,
                       .arena = log->arena,
                       .source = source.bytes,
                       .at = start ? start : text_bom_size(source),
                       .at_line_start = true,
                       .first_bad_byte = UINT32_MAX,
                       .value = {.arena = log->arena}};
    ARRAY_PUSH(scanner.arena, &scanner.file.line_starts, scanner.at);
    if (check_source(&scanner, source)) {
        scanner.limit = (uint32_t)end;
        ARRAY_RESERVE(scanner.arena, &scanner.file.tokens, (end - start) / BYTES_PER_TOKEN + TOKEN_LOOKAHEAD);
        scanner_index_words(&scanner);
        while (scan_token(&scanner)) {
        }
        if (scanner.first_bad_byte < scanner.limit) report_encoding(&scanner);
    } else {
        scanner.swallowed_rest = true;
    }
    scanner.indent = 0;
    for (int count = 0; count < TOKEN_LOOKAHEAD; count++) {
        Token *last = scanner_emit(&scanner, TOKEN_END, scanner.at);
        last->flags = TOKEN_STARTS_LINE | (scanner.swallowed_rest ? TOKEN_IS_FLAWED : 0);
    }
    bool is_balanced = brackets_pair(scanner.arena, scanner.file.tokens.items);
    scanner.file.is_tangled = !is_balanced || scanner.swallowed_rest || scanner.first_bad_byte < scanner.limit;
    error_log_sort(log);
    return scanner.file;
}

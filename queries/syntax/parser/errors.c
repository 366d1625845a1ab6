// Wording and placing the parser's errors.
#include "queries/syntax/parser/lookahead.h"

enum { LONGEST_QUOTED_TOKEN = 40 };

// Counts a mistake at `token`, and says whether it is news.
static bool count_mistake(Parser *parser, const Token *token) {
    if (parser->halted_at) return false;
    parser->mistakes++;
    return !(token->flags & TOKEN_IS_FLAWED);
}

void parser_halt(Parser *parser) {
    if (parser->halted_at) return;
    parser->mistakes++;
    parser->halted_at = parser->token;
    parser->token = parser->halt_tokens;
}

void parser_report(Parser *parser, const Token *token, DiagnosticCode code, const char *help, const char *format, ...) {
    if (!count_mistake(parser, token)) return;
    va_list arguments;
    va_start(arguments, format);
    Text message = text_vformat(parser->scratch, format, arguments);
    va_end(arguments);
    error_log_add(parser->log, code, token->start, token->end, message, help);
}

void parser_reject(Parser *parser, DiagnosticCode code, const char *help, const char *message) {
    parser_report(parser, parser->token, code, help, "%s", message);
    parser_halt(parser);
}

void parser_skip_semicolon(Parser *parser) {
    while (parser_at(parser, TOKEN_SEMICOLON)) {
        parser_report(parser, parser->token, DIAG_SEMICOLON, "remove the `;`", "Sec has no semicolons");
        parser_advance(parser);
    }
}

static const char *describe(const Parser *parser, const Token *token) {
    Text spelling = parser_spelling(parser, token);
    bool is_quoted =
        token->kind >= TOKEN_NAME && token->kind <= TOKEN_FRACTION && spelling.size <= LONGEST_QUOTED_TOKEN;
    if (is_quoted) return text_format(parser->scratch, "`%.*s`", TEXT_ARG(spelling)).bytes;
    return text_format(parser->scratch, "%s%s", token_is_keyword(token) ? "the keyword " : "",
                       token_kind_description(token->kind))
        .bytes;
}

// Whether the mistake is that the previous line stops short, rather than what this line begins with.
static bool previous_line_is_unfinished(const Parser *parser) {
    const Token *token = parser->token;
    if (!token_starts_line(token) || token == parser->member_start || !parser->previous_end) return false;
    bool element_is_due = token[-1].kind == TOKEN_COMMA || token_opens(&token[-1]);
    return !element_is_due || token->indent <= parser->member_start->indent;
}

static SyntaxError *add_expected(Parser *parser, DiagnosticCode code, const char *what, const char *help,
                                 bool after_previous) {
    const Token *token = parser->token;
    Text message = text_format(parser->scratch, "expected %s, found %s", what, describe(parser, token));
    if (after_previous)
        return error_log_add(parser->log, code, parser->previous_end, parser->previous_end, message, help);
    return error_log_add(parser->log, code, token->start, token->end, message, help);
}

// The tokens that are wrong wherever they stand have messages of their own.
static bool reject_foreign_token(Parser *parser) {
    if (parser_at(parser, TOKEN_QUESTION)) {
        parser_reject(
            parser, DIAG_QUESTION_MARK,
            "pass an error on with `try`, write an optional type as `Option[T]`, and choose with `if` or `match`",
            "Sec has no `?` operator");
    } else if (parser_at(parser, TOKEN_SEMICOLON)) {
        parser_reject(parser, DIAG_SEMICOLON, NULL, "Sec has no semicolons");
    }
    return parser->halted_at != NULL;
}

void parser_expected(Parser *parser, const char *what, const char *help) {
    if (reject_foreign_token(parser)) return;
    if (count_mistake(parser, parser->token)) {
        add_expected(parser, DIAG_SYNTAX, what, help, previous_line_is_unfinished(parser));
    }
    parser_halt(parser);
}

bool parser_expect(Parser *parser, TokenKind kind) {
    if (parser_accept(parser, kind)) return true;
    parser_expected(parser, token_kind_description(kind), NULL);
    return false;
}

void parser_report_unclosed(Parser *parser, const Token *opener, const char *expected) {
    bool is_brace = opener->kind == TOKEN_OPEN_BRACE;
    if (!is_brace && reject_foreign_token(parser)) return;
    if (count_mistake(parser, parser->token)) {
        SyntaxError *error =
            add_expected(parser, DIAG_UNCLOSED_BRACKET, expected, NULL, token_starts_line(parser->token));
        Text related = text_format(parser->scratch, "this %s is never closed", token_kind_description(opener->kind));
        error->related = symbol_intern(parser->log->interner, related);
        error->related_start = opener->start;
        error->related_end = opener->end;
    }
    if (!is_brace) parser_halt(parser);
}

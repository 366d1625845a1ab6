// Names, paths and the other small rules.
#include "queries/syntax/parser/grammar.h"

void parse_missing(Parser *parser, const char *what, const char *help) {
    parser_expected(parser, what, help);
    builder_push_blank(parser, NODE_ERROR);
}

void parse_rejected(Parser *parser, DiagnosticCode code, const char *help, const char *message) {
    parser_reject(parser, code, help, message);
    builder_push_blank(parser, NODE_ERROR);
}

void parse_name(Parser *parser, const char *what) {
    if (parser_at(parser, TOKEN_NAME)) {
        builder_token(parser, NODE_NAME);
        return;
    }
    bool is_keyword = token_is_keyword(parser->token) && !token_starts_line(parser->token);
    parse_missing(parser, what, is_keyword ? "a keyword cannot be used as a name" : NULL);
}

void parse_declared_name(Parser *parser, const char *what) {
    if (parser->token->flags & TOKEN_IS_RESERVED) {
        parser_report(parser, parser->token, DIAG_RESERVED_NAME, "choose another name",
                      "`%.*s` is a reserved word, and cannot be declared",
                      TEXT_ARG(parser_spelling(parser, parser->token)));
    }
    if (parser_at(parser, TOKEN_BLANK)) {
        parse_missing(parser, what, "`_` is not a name; to drop a value, write `discard value`");
    } else {
        parse_name(parser, what);
    }
}

void parse_declared_name_or_blank(Parser *parser, const char *what) {
    if (parser_at(parser, TOKEN_BLANK)) {
        parse_word(parser);
    } else {
        parse_declared_name(parser, what);
    }
}

void parse_word(Parser *parser) {
    Mark mark = builder_mark(parser);
    const Token *token = parser_advance(parser);
    Node *name = &builder_leaf(parser, mark, NODE_NAME, parser_spelling(parser, token))->node;
    if (token->kind == TOKEN_SELF) name->flags = NODE_IS_SELF;
    if (token->kind == TOKEN_BLANK) name->flags = NODE_IS_BLANK;
}

// Path = Name {"." Name}
void parse_path(Parser *parser, const char *what) {
    Mark mark = builder_mark(parser);
    parse_name(parser, what);
    while (parser_accept(parser, TOKEN_DOT)) {
        parse_name(parser, "a name after `.`");
        builder_finish(parser, mark, NODE_MEMBER, 0);
    }
}

void parse_string(Parser *parser, const char *what) {
    if (parser_at(parser, TOKEN_STRING)) {
        builder_token(parser, NODE_STRING);
        return;
    }
    bool is_other_string = parser_at(parser, TOKEN_RAW_STRING) || parser_at(parser, TOKEN_INTERPOLATION_START);
    parse_missing(parser, what, is_other_string ? "only a plain string literal may stand here" : NULL);
}

unsigned parse_borrow(Parser *parser) {
    if (!parser_accept(parser, TOKEN_REF)) return 0;
    return NODE_BY_REF | (parser_accept(parser, TOKEN_MUT) ? NODE_MUTABLE : 0);
}

// Bracketed lists, the nesting limit, and resuming after an error.
#include "core/base/invariant.h"
#include "queries/syntax/parser/parser.h"

void parser_descend(Parser *parser) {
    if (++parser->depth <= PARSE_NESTING_LIMIT || parser->halted_at) return;
    if (!parser->limit_reported) error_log_add_too_deep(parser->log, parser->token->start, parser->token->end);
    parser->limit_reported = true;
    parser_halt(parser);
}

Group parser_open(Parser *parser, TokenKind opener) {
    Group group = {.outer_member = parser->member_start, .outer_mode = parser->mode};
    parser_descend(parser);
    const Token *token = parser->token;
    if (parser_expect(parser, opener)) {
        group.opener = token;
        group.end = token + token->reach;
    }
    parser->mode = opener == TOKEN_OPEN_BRACE ? 0 : MODE_IN_BRACKETS;
    // A block is more likely than a literal to follow a forgotten `)` or `]`.
    if (opener != TOKEN_OPEN_BRACE && (token->flags & TOKEN_IS_UNPAIRED)) parser->mode |= MODE_NO_BRACE;
    return group;
}

Group parser_open_file(Parser *parser) {
    Group group = {.end = parser->token};
    while (group.end->kind != TOKEN_END) group.end = token_skip(group.end);
    return group;
}

static TokenKind closer_of(const Group *group) {
    return (TokenKind)(group->opener->kind + 1);
}

static void leave(Parser *parser, const Group *group) {
    parser->mode = group->outer_mode;
    parser->member_start = group->outer_member;
    parser_ascend(parser);
}

static void expect_closer(Parser *parser, const Group *group, const char *alternative) {
    if (parser->halted_at || parser_accept(parser, closer_of(group))) return;
    Text expected = text_format(parser->scratch, "%s%s", alternative, token_kind_description(closer_of(group)));
    if (group->opener->flags & TOKEN_IS_UNPAIRED) {
        parser_report_unclosed(parser, group->opener, expected.bytes);
    } else {
        parser_expected(parser, expected.bytes, NULL);
    }
}

void parser_close(Parser *parser, const Group *group) {
    expect_closer(parser, group, "");
    leave(parser, group);
}

Group parser_open_list(Parser *parser, TokenKind opener, const char *element) {
    Group group = parser_open(parser, opener);
    if (token_closes(parser->token)) parser_expected(parser, element, NULL);
    return group;
}

// In a bracket that is never closed, a line that is not indented has left it.
static bool has_left_unclosed(const Parser *parser, const Group *group) {
    return (group->opener->flags & TOKEN_IS_UNPAIRED) && token_starts_line(parser->token) &&
           parser->token->indent <= group->opener->indent;
}

bool parser_next_element(Parser *parser, Group *group) {
    bool separated = !group->member || parser_accept(parser, TOKEN_COMMA);
    if (separated && !parser->halted_at && !token_closes(parser->token) && !has_left_unclosed(parser, group)) {
        group->member = parser->token;
        return true;
    }
    expect_closer(parser, group, separated ? "" : "`,` or ");
    leave(parser, group);
    return false;
}

// A line that is indented further than the broken member, or that cannot begin one, is still part of it.
static bool begins_next_member(const Token *token, const Token *broken) {
    if (!token_starts_line(token) || token_closes(token)) return false;
    if (token->kind == TOKEN_ELSE || token->kind == TOKEN_OPEN_BRACE || token->kind == TOKEN_DOT) return false;
    bool is_label = token->kind == TOKEN_CASE || token->kind == TOKEN_DEFAULT;
    if (is_label && broken->kind == TOKEN_SWITCH) return token->indent < broken->indent;
    return token->indent <= broken->indent;
}

static void resume(Parser *parser, const Group *group) {
    const Token *next = token_skip(group->member);
    while (next < group->end && (next < parser->halted_at || !begins_next_member(next, group->member))) {
        next = token_skip(next);
    }
    if (next > group->end) next = group->end;
    parser->token = parser->halted_at;
    parser->halted_at = NULL;
    if (next <= parser->token) return;
    parser->token += next - parser->token;
    parser->previous_end = next[-1].end;
}

bool parser_next_member(Parser *parser, Group *group) {
    if (group->member) {
        parser_skip_semicolon(parser);
        if (parser->halted_at) resume(parser, group);
        INVARIANT(parser->token > group->member);
    }
    if (!parser->halted_at && parser->token < group->end) {
        parser->member_start = group->member = parser->token;
        return true;
    }
    if (group->opener && (group->opener->flags & TOKEN_IS_UNPAIRED)) {
        parser_report_unclosed(parser, group->opener, "`}`");
    } else if (group->opener && parser->token == group->end) {
        parser_advance(parser);
    }
    leave(parser, group);
    return false;
}

void parser_end_member(Parser *parser, const Group *group, Separator separator) {
    if (parser->halted_at || parser_accept(parser, TOKEN_COMMA) || parser->token >= group->end) return;
    if (separator == SEPARATOR_COMMA) {
        parser_expected(parser, "`,` or `}`", "declared fields are separated by commas, also at the end of a line");
    } else if (!token_starts_line(parser->token)) {
        parser_expected(parser, "`,`, a new line or `}`", NULL);
    }
}

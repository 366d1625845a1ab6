// Attributes. Which ones exist, and what they take, is the checker's to say.
#include "queries/syntax/parser/grammar.h"

// Attr = "@" Name [ "(" [List([Name ":"] Expr)] ")" ]
static void parse_attribute(Parser *parser) {
    Mark mark = builder_mark(parser);
    parser_advance(parser);
    parse_name(parser, "an attribute's name");
    if (parser_at_on_line(parser, TOKEN_OPEN_PAREN)) {
        for (Group group = parser_open(parser, TOKEN_OPEN_PAREN); parser_next_element(parser, &group);) {
            if (lookahead_is_label(parser->token)) {
                parse_entry(parser, parse_expression);
            } else {
                parse_expression(parser);
            }
        }
    }
    builder_finish(parser, mark, NODE_ATTRIBUTE, 0);
}

static void parse_target_value(Parser *parser) {
    parse_string(parser, "a string");
}

// OldTarget = "#" "target" "(" List(("os"|"arch") ":" String) ")"
static void parse_old_target(Parser *parser) {
    const char *what = "`os` or `arch`";
    Mark mark = builder_mark(parser);
    parser_advance(parser);
    if (!parser_at_word(parser, "target")) parser_expected(parser, "`target` after `#`", "a comment begins with `//`");
    parse_name(parser, "`target`");
    bool seen[2] = {0};
    for (Group group = parser_open_list(parser, TOKEN_OPEN_PAREN, what); parser_next_element(parser, &group);) {
        bool is_os = parser_at_word(parser, "os");
        if (!is_os && !parser_at_word(parser, "arch")) parser_expected(parser, what, NULL);
        if (seen[is_os]) {
            parser_report(parser, parser->token, DIAG_MODULE_LINE, NULL, "`%s` is given twice", is_os ? "os" : "arch");
        }
        seen[is_os] = true;
        parse_entry(parser, parse_target_value);
    }
    builder_finish(parser, mark, NODE_ATTRIBUTE, 0);
}

// [OldTarget] {Attr}, where OldTarget is for the very start of a file. `@cAlias` is no attribute but an item.
void parse_attributes(Parser *parser) {
    Mark mark = builder_mark(parser);
    if (parser_at(parser, TOKEN_HASH) && !parser->previous_end) parse_old_target(parser);
    while (parser_at(parser, TOKEN_AT) && !parser_is_word(parser, parser->token + 1, "cAlias")) parse_attribute(parser);
    builder_finish(parser, mark, NODE_LIST, 0);
}

// Branches and loops.
#include "queries/syntax/parser/grammar.h"

static void parse_condition(Parser *parser) {
    Operator op;
    parse_open_expression(parser);
    if (lookahead_is_assignment(parser->token, &op)) {
        parser_reject(parser, DIAG_ASSIGNMENT_IN_CONDITION,
                      op == OP_MOVE ? "to compare with a negative number, write `< -`" : "to compare, write `==`",
                      "a condition cannot be an assignment");
    }
    parse_value_end(parser);
}

// If = "if" Head Block {"else" "if" Head Block} ["else" Block]
// A chain is read in a loop and nested afterwards, as it may be of any length.
void parse_if(Parser *parser) {
    Mark first = builder_mark(parser);
    Array(Mark) links = {0};
    for (;;) {
        parser_advance(parser);
        parse_head(parser, parse_condition);
        parse_block(parser);
        if (!parser_accept(parser, TOKEN_ELSE)) {
            builder_push_blank(parser, NODE_ABSENT);
            break;
        }
        if (!parser_at(parser, TOKEN_IF)) {
            parse_block(parser);
            break;
        }
        ARRAY_PUSH(parser->scratch, &links, builder_mark(parser));
    }
    while (links.count) builder_finish(parser, links.items[--links.count], NODE_IF, 0);
    builder_finish(parser, first, NODE_IF, 0);
}

// While = "while" Head Block
void parse_while(Parser *parser) {
    Mark mark = builder_mark(parser);
    parser_advance(parser);
    parse_head(parser, parse_condition);
    parse_block(parser);
    builder_finish(parser, mark, NODE_WHILE, 0);
}

static void reject_foreign_for(Parser *parser) {
    const Token *token = parser->token;
    if (token->kind == TOKEN_REF || token[1].kind == TOKEN_IN || token[1].kind == TOKEN_COMMA) return;
    bool is_c_style = token->kind == TOKEN_OPEN_PAREN && token[1].kind != TOKEN_NAME;
    for (; !token_starts_line(token) && token->kind != TOKEN_OPEN_BRACE; token++) {
        if (token->kind == TOKEN_IN) return;
        if (token->kind == TOKEN_SEMICOLON) is_c_style = true;
    }
    if (is_c_style) {
        parser_reject(parser, DIAG_UNSUPPORTED_CONTROL_FLOW, "count with `for i in 0..<n`, or use `while`",
                      "Sec has no C-style `for`");
    } else if (token != parser->token) {
        parser_reject(parser, DIAG_UNSUPPORTED_CONTROL_FLOW, "write `while condition`, or `for name in values`",
                      "`for` does not take a condition");
    }
}

// For    = "for" [ForVar {"," ForVar} "in" (Head | Range) ["step" Head]] Block
// ForVar = "_" | ["ref" ["mut"]] Name
void parse_for(Parser *parser) {
    Mark mark = builder_mark(parser);
    parser_advance(parser);
    bool is_endless = parser_at(parser, TOKEN_OPEN_BRACE);
    if (is_endless) {
        builder_push_blank(parser, NODE_LIST);
        builder_push_blank(parser, NODE_ABSENT);
    } else {
        reject_foreign_for(parser);
        Mark variables = builder_mark(parser);
        do parse_bind(parser);
        while (parser_accept(parser, TOKEN_COMMA));
        builder_finish(parser, variables, NODE_LIST, 0);
        parser_expect(parser, TOKEN_IN);
        parse_head(parser, parse_expression_or_range);
    }
    if (parser_accept_word(parser, "step")) {
        parse_head(parser, parse_expression);
    } else {
        builder_push_blank(parser, NODE_ABSENT);
    }
    parse_block(parser);
    builder_finish(parser, mark, NODE_FOR, 0);
}

static Operator relation_of(const Token *token) {
    switch (token->kind) {
    case TOKEN_LESS: return OP_LESS;
    case TOKEN_LESS_EQUAL: return OP_LESS_EQUAL;
    case TOKEN_GREATER: return OP_GREATER;
    case TOKEN_GREATER_EQUAL: return OP_GREATER_EQUAL;
    default: return OP_NONE;
    }
}

// Case = Expr | Range | ("<"|"<="|">"|">=") Expr
static void parse_case_value(Parser *parser) {
    Operator op = relation_of(parser->token);
    if (op == OP_NONE) {
        parse_expression_or_range(parser);
        return;
    }
    Mark mark = builder_mark(parser);
    const Token *token = parser_advance(parser);
    parse_expression(parser);
    builder_finish_operator(parser, mark, NODE_RELATION, op, token);
}

// ("case" Case {"," Case} | "default") ":"
static void parse_case_label(Parser *parser) {
    if (parser_accept(parser, TOKEN_DEFAULT)) {
        builder_push_blank(parser, NODE_ABSENT);
    } else {
        if (!parser_accept(parser, TOKEN_CASE)) parser_expected(parser, "`case` or `default`", NULL);
        Mark values = builder_mark(parser);
        do parse_case_value(parser);
        while (parser_accept(parser, TOKEN_COMMA));
        builder_finish(parser, values, NODE_LIST, 0);
    }
    parser_expect(parser, TOKEN_COLON);
}

static void check_default_is_last(Parser *parser, const Token *first, bool *seen_default) {
    if (*seen_default) {
        parser_report(parser, first, DIAG_STATEMENT_FORM, NULL, "nothing may follow `default`, which must be last");
    }
    *seen_default = first->kind == TOKEN_DEFAULT;
}

// Labels and statements are all members of the braces, so that parsing can resume at any of them.
static void parse_cases(Parser *parser) {
    Group group = parser_open(parser, TOKEN_OPEN_BRACE);
    bool seen_default = false;
    for (bool more = parser_next_member(parser, &group); more;) {
        Mark label = builder_mark(parser);
        check_default_is_last(parser, parser->token, &seen_default);
        parse_case_label(parser);
        uint32_t end = parser->previous_end;
        more = parser_next_member(parser, &group);
        Mark block = builder_mark(parser);
        while (more && !parser_at(parser, TOKEN_CASE) && !parser_at(parser, TOKEN_DEFAULT)) {
            parse_statement(parser);
            end = parser->previous_end;
            more = parser_next_member(parser, &group);
        }
        // The last case does not hold the closing brace.
        uint32_t consumed = parser->previous_end;
        parser->previous_end = end;
        builder_finish(parser, block, NODE_BLOCK, 0);
        builder_finish(parser, label, NODE_CASE, 0);
        parser->previous_end = consumed;
    }
}

// Switch = "switch" [Head] "{" {"case" Case {"," Case} ":" {Stmt}} ["default" ":" {Stmt}] "}"
void parse_switch(Parser *parser) {
    Mark mark = builder_mark(parser);
    parser_advance(parser);
    if (parser_at(parser, TOKEN_OPEN_BRACE)) {
        builder_push_blank(parser, NODE_ABSENT);
    } else {
        parse_head(parser, parse_expression);
    }
    parse_cases(parser);
    builder_finish(parser, mark, NODE_SWITCH, 0);
}

// Branch "=>" Block
// Branch = [Name ":="] Expr | "join" Name | "after" Expr | "default"
static void parse_select_branch(Parser *parser) {
    Mark mark = builder_mark(parser);
    const Token *first = parser->token;
    bool joins = parser_at_word(parser, "join") && first[1].kind == TOKEN_NAME && !token_starts_line(first + 1);
    if (joins || first->kind == TOKEN_AFTER || first->kind == TOKEN_DEFAULT) {
        parse_word(parser);
    } else {
        builder_push_blank(parser, NODE_ABSENT);
    }
    if (first->kind == TOKEN_NAME && first[1].kind == TOKEN_DEFINE) {
        parse_declared_name(parser, "a name");
        parser_advance(parser);
    } else {
        builder_push_blank(parser, NODE_ABSENT);
    }
    if (first->kind == TOKEN_DEFAULT) {
        builder_push_blank(parser, NODE_ABSENT);
    } else if (joins) {
        parse_name(parser, "a handle");
    } else {
        parse_expression(parser);
    }
    parser_expect(parser, TOKEN_FAT_ARROW);
    parse_block(parser);
    builder_finish(parser, mark, NODE_SELECT_BRANCH, 0);
}

// Select = "select" "{" {Branch "=>" Block} "}"
void parse_select(Parser *parser) {
    Mark mark = builder_mark(parser);
    parser_advance(parser);
    bool seen_default = false;
    for (Group group = parser_open(parser, TOKEN_OPEN_BRACE); parser_next_member(parser, &group);) {
        check_default_is_last(parser, parser->token, &seen_default);
        parse_select_branch(parser);
    }
    builder_finish(parser, mark, NODE_SELECT, 0);
}

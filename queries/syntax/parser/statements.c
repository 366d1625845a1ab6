// Blocks and simple statements.
#include "queries/syntax/parser/grammar.h"

// Block = "{" {Stmt} "}"
void parse_block(Parser *parser) {
    if (!parser_at(parser, TOKEN_OPEN_BRACE)) {
        parse_missing(parser, "`{`", NULL);
        return;
    }
    Mark mark = builder_mark(parser);
    for (Group group = parser_open(parser, TOKEN_OPEN_BRACE); parser_next_member(parser, &group);) {
        parse_statement(parser);
        if (parser->halted_at && parser->halted_at->kind == TOKEN_FAT_ARROW) parser_distrust(parser, &group);
    }
    builder_finish(parser, mark, NODE_BLOCK, 0);
}

// Assign = Unary AssignOp Expr | Unary ("++"|"--")
bool parse_assignment(Parser *parser, Mark mark) {
    Operator op;
    if (!lookahead_is_assignment(parser->token, &op)) return false;
    const Node *place = &builder_top(parser)->node;
    if (place->kind == NODE_BINARY || place->kind == NODE_IS) {
        parser_report(parser, parser->token, DIAG_STATEMENT_FORM, "to compare, write `==`",
                      "the result of an operator cannot be assigned to");
    }
    Mark one = builder_mark(parser);
    const Token *token = parser_advance(parser);
    if (token->kind == TOKEN_INCREMENT || token->kind == TOKEN_DECREMENT) {
        builder_leaf(parser, one, NODE_INTEGER, TEXT("1"));
    } else {
        parse_expression(parser);
    }
    builder_finish_operator(parser, mark, NODE_ASSIGN, op, token);
    return true;
}

static bool is_operand_on_line(const Token *token) {
    return !token_starts_line(token) && token->kind != TOKEN_CLOSE_BRACE && token->kind != TOKEN_SEMICOLON &&
           token->kind != TOKEN_CASE && token->kind != TOKEN_DEFAULT && token->kind != TOKEN_COMMA;
}

// Return = "return" [Expr]
void parse_return(Parser *parser) {
    Mark mark = builder_mark(parser);
    parser_advance(parser);
    if (is_operand_on_line(parser->token)) {
        parse_expression(parser);
    } else {
        builder_push_blank(parser, NODE_ABSENT);
    }
    if (parser_at(parser, TOKEN_COMMA) && is_operand_on_line(parser->token + 1)) {
        parser_reject(parser, DIAG_SEVERAL_RESULTS, "group the values in a struct, or use `Result[T, E]` for an error",
                      "a function returns one value");
    }
    builder_finish(parser, mark, NODE_RETURN, 0);
}

// "panic" [String]
static void parse_panic(Parser *parser) {
    Mark mark = builder_mark(parser);
    parser_advance(parser);
    if (parser_at_on_line(parser, TOKEN_OPEN_PAREN)) {
        parse_rejected(parser, DIAG_STATEMENT_FORM, "write `panic \"message\"`", "`panic` is a statement, not a call");
    } else if (is_operand_on_line(parser->token)) {
        parse_string(parser, "a string literal");
    } else {
        builder_push_blank(parser, NODE_ABSENT);
    }
    builder_finish(parser, mark, NODE_PANIC, 0);
}

// "assert" Expr ["," String]
static void parse_assert(Parser *parser) {
    Mark mark = builder_mark(parser);
    parser_advance(parser);
    parse_expression(parser);
    if (parser_accept(parser, TOKEN_COMMA)) {
        parse_string(parser, "a string literal");
    } else {
        builder_push_blank(parser, NODE_ABSENT);
    }
    builder_finish(parser, mark, NODE_ASSERT, 0);
}

// "defer" Block | "discard" Expr | "join" Name
static void parse_keyword_and(Parser *parser, void (*operand)(Parser *), NodeKind kind) {
    Mark mark = builder_mark(parser);
    parser_advance(parser);
    operand(parser);
    builder_finish(parser, mark, kind, 0);
}

static void parse_handle(Parser *parser) {
    parse_name(parser, "a handle");
}

// "detach" Expr ["discard"]
static void parse_detach(Parser *parser) {
    Mark mark = builder_mark(parser);
    parser_advance(parser);
    parse_expression(parser);
    bool discards = parser_at_on_line(parser, TOKEN_DISCARD) && parser_accept(parser, TOKEN_DISCARD);
    builder_finish(parser, mark, NODE_DETACH, discards ? NODE_DISCARDS : 0);
}

// Assign | "try" Assign [Handlers] | Expr
static void parse_expression_statement(Parser *parser) {
    Mark mark = builder_mark(parser);
    const Token *first = parser->token;
    if (first->kind == TOKEN_TRY) {
        if (parse_try(parser, true)) return;
        parse_operators(parser, mark);
    } else {
        parse_open_expression(parser);
    }
    if (parse_assignment(parser, mark)) return;
    parse_value_end(parser);
    if (parser_at(parser, TOKEN_DEFINE) || parser_at(parser, TOKEN_DEFINE_MOVE)) {
        parser_reject(parser, DIAG_BINDING_FORM, "declare with `let name := value`, or assign with `=`",
                      "a declaration begins with `let` or with its type");
    }
    const Node *node = &builder_top(parser)->node;
    if (node->kind == NODE_NAME && !node->flags && parser_is_word(parser, first, "unreachable")) {
        builder_pop(parser);
        builder_finish(parser, mark, NODE_UNREACHABLE, 0);
    }
}

// The statements of other languages that begin with a name.
static bool parse_foreign_statement(Parser *parser) {
    const Token *next = parser->token + 1;
    if (next->kind == TOKEN_OPEN_BRACE && parser_at_word(parser, "do")) {
        const Token *after = token_skip(next);
        parse_rejected(parser, DIAG_UNSUPPORTED_CONTROL_FLOW, "use `while`, or `for { ... }` with `break`",
                       "Sec has no `do` loop");
        if (after->kind == TOKEN_WHILE) parser->halted_at += after + 1 - parser->halted_at;
    } else if (next->kind == TOKEN_NAME && !token_starts_line(next) && parser_at_word(parser, "goto")) {
        parse_rejected(parser, DIAG_UNSUPPORTED_CONTROL_FLOW, "use a loop, `break`, `continue` or `return`",
                       "Sec has no `goto`");
    } else if (next->kind == TOKEN_COLON &&
               (next[1].kind == TOKEN_FOR || next[1].kind == TOKEN_WHILE || next[1].kind == TOKEN_SWITCH ||
                (token_starts_line(next + 1) && (next[1].kind != TOKEN_NAME || token_opens(next + 2))))) {
        parse_rejected(parser, DIAG_UNSUPPORTED_CONTROL_FLOW,
                       "to leave nested loops, move them to a function and `return`", "Sec has no labels");
    }
    return parser->halted_at != NULL;
}

// The statements that begin with a contextual word, when a name follows it on its line.
static bool parse_word_statement(Parser *parser) {
    const Token *next = parser->token + 1;
    if (token_starts_line(next) || (next->kind != TOKEN_NAME && next->kind != TOKEN_SELF)) return false;
    if (parser_at_word(parser, "detach")) {
        parse_detach(parser);
    } else if (parser_at_word(parser, "join")) {
        parse_keyword_and(parser, parse_handle, NODE_JOIN);
    } else {
        return false;
    }
    return true;
}

// "break" | "continue"
static void parse_jump(Parser *parser, NodeKind kind) {
    builder_token(parser, kind);
    if (parser_at_on_line(parser, TOKEN_NAME)) {
        parser_reject(parser, DIAG_UNSUPPORTED_CONTROL_FLOW,
                      "to leave nested loops, move them to a function and `return`", "Sec has no labels");
    }
}

static void parse_misplaced_item(Parser *parser) {
    const Token *keyword = parser->token;
    while (keyword->kind == TOKEN_STATIC || keyword->kind == TOKEN_MUT || keyword->kind == TOKEN_UNSAFE) keyword++;
    if (keyword->kind == TOKEN_FN) {
        parse_rejected(parser, DIAG_MISPLACED_DECLARATION,
                       "move it to the module's level, or bind a lambda: `let name := fn(...) T { ... }`",
                       "a named function cannot be declared inside a function");
        return;
    }
    Text message =
        text_format(parser->scratch, "%s cannot stand inside a function", token_kind_description(keyword->kind));
    parse_rejected(parser, DIAG_MISPLACED_DECLARATION, "move it to the module's level", message.bytes);
}

// Whether the `@` here begins an Attr rather than the expression `"@" Path Args`.
static bool at_attribute(const Parser *parser) {
    const Token *after = parser->token + 2;
    if (after->kind != TOKEN_OPEN_PAREN) return after->kind != TOKEN_DOT;
    after = token_skip(after);
    return after->kind == TOKEN_LET || after->kind == TOKEN_STATIC || token_starts_item(after) ||
           (after->kind == TOKEN_AT && after[2].kind != TOKEN_DOT);
}

// Attr {Attr} Let
static void parse_attributed_let(Parser *parser) {
    Mark mark = builder_mark(parser);
    const Token *first = parser->token;
    parse_attributes(parser);
    if (token_starts_item(parser->token)) {
        builder_drop(parser, mark);
        parse_misplaced_item(parser);
        return;
    }
    bool is_let = parser_at(parser, TOKEN_LET);
    if (is_let) parse_local_bindings(parser, mark);
    const Node *let = &builder_top(parser)->node;
    if (is_let && let->count == 2) {
        const Node *binder = &parser->nodes.items[let->children];
        if (node_child(binder, 2)->kind == NODE_LAMBDA) return;
    }
    parser_report(parser, first, DIAG_STATEMENT_FORM, NULL,
                  "in a function, an attribute may stand only on a `let` that binds one lambda");
    if (is_let) return;
    parser_halt(parser);
    builder_drop(parser, mark);
    builder_push_blank(parser, NODE_ERROR);
}

static void parse_bindings(Parser *parser) {
    Mark mark = builder_mark(parser);
    builder_push_blank(parser, NODE_ABSENT);
    parse_local_bindings(parser, mark);
}

// A statement that no keyword of its own announces.
static void parse_unmarked_statement(Parser *parser) {
    if (parser_at(parser, TOKEN_NAME) && (parse_foreign_statement(parser) || parse_word_statement(parser))) return;
    if (token_starts_item(parser->token)) {
        parse_misplaced_item(parser);
    } else if (parser_at(parser, TOKEN_STATIC) || lookahead_at_typed_declaration(parser)) {
        parse_bindings(parser);
    } else if (parser_at(parser, TOKEN_AT) && at_attribute(parser)) {
        parse_attributed_let(parser);
    } else if (parser_at(parser, TOKEN_UNSAFE) && parser->token[1].kind == TOKEN_OPEN_BRACE) {
        parse_unary(parser);
    } else if (lookahead_starts_expression(parser->token) || parser_at(parser, TOKEN_BLANK)) {
        parse_expression_statement(parser);
    } else {
        parse_missing(parser, "a statement", token_closes(parser->token) ? "no bracket is open for it to close" : NULL);
    }
}

// Stmt = ["static"] Let | TypedDecl | TypedGroup | Attr {Attr} Let | Assign | "try" Assign [Handlers] | Expr | Block
//      | Return | If | While | For | Switch | Select | "break" | "continue" | "fallthrough" | "cancel"
//      | "unreachable" | "defer" Block | "discard" Expr | Detach | "join" Name | Panic | Assert | Asm
void parse_statement(Parser *parser) {
    switch (parser->token->kind) {
    case TOKEN_LET: parse_bindings(parser); break;
    case TOKEN_OPEN_BRACE: parse_block(parser); break;
    case TOKEN_RETURN: parse_return(parser); break;
    case TOKEN_IF: parse_if(parser); break;
    case TOKEN_WHILE: parse_while(parser); break;
    case TOKEN_FOR: parse_for(parser); break;
    case TOKEN_SWITCH: parse_switch(parser); break;
    case TOKEN_SELECT: parse_select(parser); break;
    case TOKEN_BREAK: parse_jump(parser, NODE_BREAK); break;
    case TOKEN_CONTINUE: parse_jump(parser, NODE_CONTINUE); break;
    case TOKEN_FALLTHROUGH: builder_token(parser, NODE_FALLTHROUGH); break;
    case TOKEN_CANCEL: builder_token(parser, NODE_CANCEL); break;
    case TOKEN_DEFER: parse_keyword_and(parser, parse_block, NODE_DEFER); break;
    case TOKEN_DISCARD: parse_keyword_and(parser, parse_expression, NODE_DISCARD); break;
    case TOKEN_PANIC: parse_panic(parser); break;
    case TOKEN_ASSERT: parse_assert(parser); break;
    case TOKEN_ASM: parse_asm(parser); break;
    default: parse_unmarked_statement(parser);
    }
}

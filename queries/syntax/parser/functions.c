// Signatures, and everything that has one: functions, constructors and lambdas.
#include "queries/syntax/parser/items.h"

static bool at_more_elements(const Parser *parser) {
    return parser_at(parser, TOKEN_COMMA) && !token_closes(parser->token + 1);
}

// Name [":" Type {"&" Type}] | "..." Name
static void parse_generic(Parser *parser, bool allows_pack) {
    Mark mark = builder_mark(parser);
    const Token *first = parser->token;
    bool is_pack = parser_accept(parser, TOKEN_ELLIPSIS);
    parse_declared_name(parser, "a type parameter");
    if (is_pack && (!allows_pack || at_more_elements(parser))) {
        parser_report(parser, first, DIAG_PARAMETER_FORM, NULL,
                      allows_pack ? "a type pack must be the last type parameter"
                                  : "only a function takes a type pack");
    }
    if (!is_pack && parser_accept(parser, TOKEN_COLON)) {
        do parse_type(parser);
        while (parser_accept(parser, TOKEN_AMPERSAND));
    }
    builder_finish(parser, mark, NODE_GENERIC, is_pack ? NODE_VARIADIC : 0);
}

// Generics = "[" List(Name [":" Type {"&" Type}] | "..." Name) "]"
void parse_generics(Parser *parser, bool allows_pack) {
    Mark mark = builder_mark(parser);
    if (parser_at(parser, TOKEN_OPEN_BRACKET)) {
        Group group = parser_open_list(parser, TOKEN_OPEN_BRACKET, "a type parameter");
        while (parser_next_element(parser, &group)) parse_generic(parser, allows_pack);
    } else if (parser_at(parser, TOKEN_LESS) && allows_pack) {
        parser_expected(parser, "`(` or `[`", "type parameters stand in square brackets");
    }
    builder_finish(parser, mark, NODE_LIST, 0);
}

static bool at_self_parameter(const Parser *parser) {
    const Token *token = parser->token;
    if (token->kind == TOKEN_REF || token->kind == TOKEN_AMPERSAND || token->kind == TOKEN_ARROW) token++;
    if (token->kind == TOKEN_MUT) token++;
    return token->kind == TOKEN_SELF;
}

// Param = ["->"] Name ":" Type | Name ":" "..." Type
static void parse_named_parameter(Parser *parser) {
    Mark mark = builder_mark(parser);
    const Token *first = parser->token;
    if (at_self_parameter(parser)) {
        parser_reject(parser, DIAG_PARAMETER_FORM, "remove it; a function without a receiver is a `static fn`",
                      "`self` is implicit in a method, and is never listed as a parameter");
    }
    unsigned flags = parser_accept(parser, TOKEN_ARROW) ? NODE_MOVES : 0;
    parse_declared_name(parser, "a parameter's name");
    if (!parser_accept(parser, TOKEN_COLON)) parser_expected(parser, "`:`", "a parameter is written `name: Type`");
    if (flags && (parser_at(parser, TOKEN_REF) || parser_at(parser, TOKEN_ELLIPSIS))) {
        parser_report(parser, first, DIAG_PARAMETER_FORM, "remove the `->`", "a %s parameter cannot be consuming",
                      parser_at(parser, TOKEN_REF) ? "`ref`" : "variadic");
    }
    if (parser_accept(parser, TOKEN_ELLIPSIS)) flags |= NODE_VARIADIC;
    parse_type(parser);
    if (parser_at(parser, TOKEN_ASSIGN) || parser_at(parser, TOKEN_DEFINE)) {
        parser_reject(parser, DIAG_PARAMETER_FORM, "declare an overload without it",
                      "a parameter cannot have a default value");
    }
    parse_no_contract(parser, "parameter");
    builder_finish(parser, mark, NODE_PARAMETER, flags);
}

// C's bare "..."
static void parse_c_ellipsis(Parser *parser, bool is_allowed) {
    Mark mark = builder_mark(parser);
    if (!is_allowed) {
        parser_report(parser, parser->token, DIAG_PARAMETER_FORM, "a variadic parameter of Sec is `name: ...Type`",
                      "a bare `...` may only follow the parameters of an `unsafe extern \"C\"` function");
    }
    parser_advance(parser);
    builder_push_blank(parser, NODE_ABSENT);
    builder_push_blank(parser, NODE_ABSENT);
    builder_finish(parser, mark, NODE_PARAMETER, NODE_VARIADIC);
}

// Params = "(" [List(Param)] ")". Returns whether the last is variadic.
static bool parse_parameters(Parser *parser, bool allows_c_ellipsis) {
    Mark mark = builder_mark(parser);
    bool is_variadic = false;
    for (Group group = parser_open(parser, TOKEN_OPEN_PAREN); parser_next_element(parser, &group);) {
        if (parser_at(parser, TOKEN_ELLIPSIS)) {
            parse_c_ellipsis(parser, allows_c_ellipsis && parser->stack.count > mark.stack);
        } else {
            parse_named_parameter(parser);
        }
        is_variadic = builder_top(parser)->node.flags & NODE_VARIADIC;
        if (is_variadic && at_more_elements(parser)) {
            parser_report(parser, group.member, DIAG_PARAMETER_FORM, NULL, "a variadic parameter must be the last");
        }
    }
    builder_finish(parser, mark, NODE_LIST, 0);
    return is_variadic;
}

static void parse_result(Parser *parser) {
    if (lookahead_starts_type(parser->token) || parser_at_on_line(parser, TOKEN_OPEN_BRACKET)) {
        parse_type(parser);
    } else if (parser_at(parser, TOKEN_OPEN_BRACE)) {
        parser_report(parser, parser->token - 1, DIAG_DECLARATION_FORM, "write `void` if it returns nothing",
                      "a function needs a result type after its parameters");
        builder_push_blank(parser, NODE_ERROR);
    } else if (parser_at_on_line(parser, TOKEN_ARROW) || parser_at_on_line(parser, TOKEN_COLON)) {
        parser_report(parser, parser->token, DIAG_DECLARATION_FORM, "write it like `fn Area() int`",
                      "the result type follows the parameters directly");
        parser_advance(parser);
        parse_type(parser);
    } else {
        parse_missing(parser, "a result type", "write `void` if the function returns nothing");
    }
}

// The receiver's marks: ["mut"|"static"] in an interface, ["static"] elsewhere.
static unsigned parse_receiver(Parser *parser, ItemPlace place) {
    const Token *token = parser->token;
    if (parser_accept(parser, TOKEN_STATIC)) return NODE_STATIC;
    if (parser_accept(parser, TOKEN_ARROW)) {
        parser_report(parser, token, DIAG_DECLARATION_FORM, "write `fn` or `mut fn`",
                      "a method cannot be declared with `-> fn`, which is for function types");
    } else if (parser_accept(parser, TOKEN_MUT)) {
        if (place == PLACE_INTERFACE) return NODE_MUTABLE;
        parser_report(parser, token, place == PLACE_IMPL ? DIAG_MUT_FN_IN_IMPL : DIAG_DECLARATION_FORM,
                      "write `fn`; whether a method changes `self` is inferred from its body",
                      "`mut fn` may be declared only in an interface");
    }
    return 0;
}

// Func      = ["unsafe"] "fn" Signature Block, without the Block in an interface
// Signature = Name [Generics] Params Type [Require]
void parse_function(Parser *parser, Item *item, ItemPlace place) {
    unsigned flags = parse_receiver(parser, place);
    if (parser_accept(parser, TOKEN_UNSAFE)) flags |= NODE_UNSAFE_FN;
    parser_expect(parser, TOKEN_FN);
    parse_declared_name(parser, "a function's name");
    parse_generics(parser, true);
    parse_parameters(parser, false);
    parse_result(parser);
    parse_requirements(parser);
    builder_push_blank(parser, NODE_ABSENT);
    if (place == PLACE_INTERFACE && parser_at(parser, TOKEN_OPEN_BRACE)) {
        parser_reject(parser, DIAG_DECLARATION_FORM, "put it in the `impl` of each type",
                      "a function of an interface has no body");
    }
    item_finish_with_body(parser, item, ITEM_FUNCTION, flags, place == PLACE_INTERFACE ? NULL : parse_block);
}

Pending parse_abi(Parser *parser) {
    parser_advance(parser);
    parse_string(parser, "an ABI, such as \"C\"");
    return builder_pop(parser);
}

// ["unsafe"] "extern" String "fn" Name "(" [Param {"," Param} ["," "..."] [","]] ")" Type [Block]
void parse_extern_function(Parser *parser, Item *item) {
    bool is_unsafe = parser_accept(parser, TOKEN_UNSAFE);
    Pending abi = parse_abi(parser);
    bool is_c = symbol_is(abi.node.text, "C");
    if (!parser_accept(parser, TOKEN_FN)) parser_expected(parser, is_unsafe ? "`fn`" : "`fn` or `type`", NULL);
    parse_declared_name(parser, "a function's name");
    if (parser_at(parser, TOKEN_OPEN_BRACKET)) {
        parser_reject(parser, DIAG_DECLARATION_FORM, NULL, "an `extern` function cannot be generic");
    }
    builder_push_blank(parser, NODE_LIST);
    bool is_variadic = parse_parameters(parser, is_unsafe && is_c);
    parse_result(parser);
    builder_push_blank(parser, NODE_ABSENT);
    builder_push(parser, abi);
    bool has_body = parser_at(parser, TOKEN_OPEN_BRACE);
    if (has_body && (is_variadic || !is_c)) {
        parser_report(parser, parser->token, DIAG_DECLARATION_FORM, "a body exports the function to C", "%s",
                      is_c ? "a variadic `extern` function cannot have a body"
                           : "only an `extern \"C\"` function may have a body");
    }
    item_finish_with_body(parser, item, ITEM_FUNCTION, is_unsafe ? NODE_UNSAFE_FN : 0, has_body ? parse_block : NULL);
}

// "init" Params [Type] Block
void parse_init(Parser *parser, Item *item) {
    parse_word(parser);
    builder_push_blank(parser, NODE_LIST);
    parse_parameters(parser, false);
    if (lookahead_starts_type(parser->token)) {
        parse_type(parser);
    } else {
        builder_push_blank(parser, NODE_ABSENT);
    }
    item_finish_with_body(parser, item, ITEM_INIT, 0, parse_block);
}

// ["<-" | "ref" ["mut"]] (Name|"self")
static void parse_capture(Parser *parser) {
    Mark mark = builder_mark(parser);
    if (parser_at(parser, TOKEN_ARROW)) {
        parser_reject(parser, DIAG_EXPRESSION_FORM, "write `capture(<-name)`", "a capture moves with `<-`, not `->`");
    }
    unsigned flags = parser_accept(parser, TOKEN_MOVE) ? NODE_MOVES : parse_borrow(parser);
    if (parser_at(parser, TOKEN_SELF)) {
        parse_word(parser);
    } else {
        parse_name(parser, "a variable to capture");
    }
    builder_finish(parser, mark, NODE_CAPTURE, flags);
}

// Lambda = ["capture" "(" [List(Capture)] ")"] "fn" Params Type [Require] Block
void parse_lambda(Parser *parser) {
    Mark mark = builder_mark(parser);
    if (parser_accept(parser, TOKEN_CAPTURE)) {
        for (Group group = parser_open(parser, TOKEN_OPEN_PAREN); parser_next_element(parser, &group);) {
            parse_capture(parser);
        }
        builder_finish(parser, mark, NODE_LIST, 0);
    } else {
        builder_push_blank(parser, NODE_ABSENT);
    }
    parser_expect(parser, TOKEN_FN);
    parse_parameters(parser, false);
    parse_result(parser);
    parse_requirements(parser);
    parse_block(parser);
    builder_finish(parser, mark, NODE_LAMBDA, 0);
}

// Variables: `let` and the two type-first forms, in a function and as items.
#include "queries/syntax/parser/items.h"

typedef enum { FORM_LET, FORM_TYPED, FORM_GROUP } Form;

// What the variables of one declaration share.
typedef struct {
    Form form;
    unsigned flags;
    Fragment type; // of the type-first forms
    Group group;   // of FORM_GROUP
} Declaration;

typedef struct {
    unsigned flags;
    bool has_initializer;
} Binder;

void parse_no_contract(Parser *parser, const char *owner) {
    if (token_starts_line(parser->token) || !parser_at_contract(parser)) return;
    Text message = text_format(parser->scratch, "a %s cannot have a contract or a default of its own", owner);
    parser_reject(parser, DIAG_DECLARATION_FORM, "declare a named type with it, like `type Percent int range 0..100`",
                  message.bytes);
}

// Let        = "let" ["mut"] Binder {"," Binder}
// TypedDecl  = Type ["mut"] ":" Typed {"," Typed}
// TypedGroup = Type "(" List(Name ":=" Expr) ")"
// Reads up to the first name.
static Declaration begin_declaration(Parser *parser) {
    Declaration declaration = {.flags = parser_accept(parser, TOKEN_STATIC) ? NODE_STATIC : 0};
    if (declaration.flags || parser_at(parser, TOKEN_LET)) {
        parser_expect(parser, TOKEN_LET);
        if (parser_accept(parser, TOKEN_MUT)) declaration.flags |= NODE_MUTABLE;
        return declaration;
    }
    Mark mark = builder_mark(parser);
    parse_type(parser);
    declaration.type = builder_cut(parser, mark);
    if (parser_at(parser, TOKEN_OPEN_PAREN)) {
        declaration.form = FORM_GROUP;
        declaration.group = parser_open(parser, TOKEN_OPEN_PAREN);
        declaration.group.member = parser->token;
        return declaration;
    }
    declaration.form = FORM_TYPED;
    if (parser_accept(parser, TOKEN_MUT)) declaration.flags |= NODE_MUTABLE;
    parser_expect(parser, TOKEN_COLON);
    return declaration;
}

static bool next_binder(Parser *parser, Declaration *declaration) {
    if (declaration->form == FORM_GROUP) return parser_next_element(parser, &declaration->group);
    return parser_accept(parser, TOKEN_COMMA);
}

// Pushes the type of the variable whose name has been read, and returns whether it has one.
static bool parse_binder_type(Parser *parser, const Declaration *declaration) {
    if (declaration->form != FORM_LET) {
        builder_paste(parser, &declaration->type);
    } else if (parser_accept(parser, TOKEN_COLON)) {
        parse_type(parser);
    } else {
        builder_push_blank(parser, NODE_ABSENT);
        return false;
    }
    parse_no_contract(parser, "variable");
    return true;
}

// Binder = Name (":="|":<-") Expr | Name ":" Type [(":="|"<-") Expr]
// Typed  = Name [(":="|"<-") Expr]
// Reads from after the name up to the initializer, and pushes the type.
static Binder parse_binder(Parser *parser, const Declaration *declaration) {
    bool is_typed = parse_binder_type(parser, declaration);
    const Token *token = parser->token;
    bool moves = token->kind == TOKEN_DEFINE_MOVE || parser_at_on_line(parser, TOKEN_MOVE);
    Binder binder = {declaration->flags | (moves ? NODE_MOVES : 0),
                     moves || token->kind == TOKEN_DEFINE || token->kind == TOKEN_ASSIGN};
    if (token->kind == TOKEN_ASSIGN) {
        parser_report(parser, token, DIAG_BINDING_FORM, "write `:=`", "a variable is initialized with `:=`, not `=`");
    } else if (declaration->form == FORM_GROUP && token->kind != TOKEN_DEFINE) {
        parser_expected(parser, "`:=`", NULL);
    } else if (moves && is_typed == (token->kind == TOKEN_DEFINE_MOVE)) {
        parser_report(parser, token, DIAG_BINDING_FORM, "write `let name :<- source` or `let name: Type <- source`",
                      "a variable %s a written type is moved into with `%s`", is_typed ? "with" : "without",
                      is_typed ? "<-" : ":<-");
    } else if (!is_typed && token->kind == TOKEN_COMMA) {
        parser_reject(parser, DIAG_SEVERAL_RESULTS, "write `let a := 1, b := 2`",
                      "each variable needs a value of its own, as no expression has several");
    } else if (!is_typed && !binder.has_initializer) {
        parser_expected(parser, "`:=` and a value, or `:` and a type", NULL);
    }
    if (binder.has_initializer) parser_advance(parser);
    return binder;
}

void parse_local_bindings(Parser *parser, Mark mark) {
    Declaration declaration = begin_declaration(parser);
    do {
        Mark start = builder_mark(parser);
        parse_declared_name(parser, "a variable's name");
        Binder binder = parse_binder(parser, &declaration);
        if (binder.has_initializer) {
            parse_expression(parser);
        } else {
            builder_push_blank(parser, NODE_ABSENT);
        }
        builder_finish(parser, start, NODE_BINDER, binder.flags);
    } while (next_binder(parser, &declaration));
    builder_finish(parser, mark, NODE_LET, 0);
}

void parse_binding_items(Parser *parser, Item *item) {
    Fragment attributes = builder_cut(parser, item->mark);
    Declaration declaration = begin_declaration(parser);
    for (;;) {
        builder_paste(parser, &attributes);
        parse_declared_name(parser, "a variable's name");
        builder_push_blank(parser, NODE_LIST);
        Binder binder = parse_binder(parser, &declaration);
        item_finish_with_body(parser, item, ITEM_BINDING, binder.flags,
                              binder.has_initializer ? parse_expression : NULL);
        if (!next_binder(parser, &declaration)) return;
        *item = item_begin(parser, item->parent);
    }
}

// A file: its module line, its imports and its top-level declarations.
#include "queries/syntax/parser/items.h"
#include "queries/syntax/parser/stretches.h"

// How far the file has come.
typedef enum { SECTION_START, SECTION_IMPORTS, SECTION_DECLARATIONS } Section;

typedef struct {
    Section section;
    const Token *module; // the first `module` keyword at the top level, or TOKEN_END; NULL if it came earlier
} Outline;

// "module" Name
static void parse_module(Parser *parser, Item *item, const Outline *outline) {
    bool is_repeated = parser->token != outline->module;
    if (is_repeated) {
        parser_reject(parser, DIAG_MODULE_LINE, "a module is a directory, and each of its files names it once",
                      "this file already has a `module` line");
    } else if (outline->section != SECTION_START) {
        parser_report(parser, parser->token, DIAG_MODULE_LINE, "move it to the top of the file",
                      "the `module` line must come before imports and declarations");
    }
    parser_advance(parser);
    if (parser_at_word(parser, "process")) {
        builder_token(parser, NODE_NAME); // the one reserved word that names a module, the standard `os/process`
    } else {
        parse_declared_name(parser, "the module's name");
    }
    builder_push_blank(parser, NODE_LIST);
    if (parser_at_on_line(parser, TOKEN_DOT) || parser_at_on_line(parser, TOKEN_SLASH)) {
        parser_reject(parser, DIAG_MODULE_LINE, "write only the last part; the directories give the path",
                      "a module's name is a single identifier");
    }
    item_finish_header(parser, item, ITEM_MODULE, 0);
}

// [Name] String
static void parse_import_entry(Parser *parser, Item *item) {
    if (!parser_at(parser, TOKEN_NAME)) {
        builder_push_blank(parser, NODE_ABSENT);
    } else if (parser->token[1].kind == TOKEN_STRING) {
        parse_declared_name(parser, "an alias");
    } else {
        parse_missing(parser, "a module's path in quotes", "write it like `import \"os/process\"`");
    }
    builder_push_blank(parser, NODE_LIST);
    parse_string(parser, "a module's path in quotes");
    if (parser->halted_at) {
        builder_drop(parser, item->mark);
    } else {
        item_finish_header(parser, item, ITEM_IMPORT, 0);
    }
}

// Import = "import" ( [Name] String | "(" { [Name] String } ")" )
static void parse_import(Parser *parser, Item *item, const Outline *outline) {
    if (outline->section == SECTION_DECLARATIONS) {
        parser_report(parser, parser->token, DIAG_MISPLACED_DECLARATION, "move it up, to after the `module` line",
                      "imports must come before every declaration");
    }
    parser_advance(parser);
    if (!parser_at(parser, TOKEN_OPEN_PAREN)) {
        parse_import_entry(parser, item);
        return;
    }
    Fragment attributes = builder_cut(parser, item->mark);
    Group group = parser_open(parser, TOKEN_OPEN_PAREN);
    while (parser_at(parser, TOKEN_NAME) || parser_at(parser, TOKEN_STRING)) {
        Item entry = item_begin(parser, NO_ITEM);
        builder_paste(parser, &attributes);
        parse_import_entry(parser, &entry);
        if (parser_at(parser, TOKEN_COMMA)) {
            parser_report(parser, parser->token, DIAG_SYNTAX, "remove the `,`", "imports are not separated by commas");
            parser_advance(parser);
        }
    }
    parser_close(parser, &group);
}

static void expect_label(Parser *parser, const char *label) {
    if (!parser_accept_word(parser, label)) {
        parser_expected(parser, text_format(parser->scratch, "`%s:`", label).bytes,
                        "write it like `@cAlias(name: \"c::size_t\", target: c::ulong)`");
    }
    parser_expect(parser, TOKEN_COLON);
}

// "@" "cAlias" "(" "name" ":" String "," "target" ":" Type [","] ")"
static void parse_c_alias(Parser *parser, Item *item) {
    if (builder_top(parser)->node.count) {
        parser_report(parser, parser->token, DIAG_DECLARATION_FORM, NULL,
                      "`@cAlias` stands alone, without other attributes");
    }
    parser_advance(parser);
    parser_advance(parser);
    builder_push_blank(parser, NODE_ABSENT);
    builder_push_blank(parser, NODE_LIST);
    Group group = parser_open(parser, TOKEN_OPEN_PAREN);
    expect_label(parser, "name");
    parse_string(parser, "the C name, as a string");
    parser_expect(parser, TOKEN_COMMA);
    expect_label(parser, "target");
    parse_type(parser);
    parser_accept(parser, TOKEN_COMMA);
    parser_close(parser, &group);
    item_finish_header(parser, item, ITEM_C_ALIAS, 0);
}

// Test = "test" String Block
static void parse_test(Parser *parser, Item *item) {
    parser_advance(parser);
    builder_token(parser, NODE_NAME);
    builder_push_blank(parser, NODE_LIST);
    item_finish_with_body(parser, item, ITEM_TEST, 0, parse_block);
}

static bool at_statement(const Parser *parser) {
    switch (parser->token->kind) {
    case TOKEN_IF:
    case TOKEN_WHILE:
    case TOKEN_FOR:
    case TOKEN_SWITCH:
    case TOKEN_SELECT:
    case TOKEN_RETURN:
    case TOKEN_BREAK:
    case TOKEN_CONTINUE:
    case TOKEN_DEFER:
    case TOKEN_DISCARD:
    case TOKEN_PANIC:
    case TOKEN_ASSERT:
    case TOKEN_ASM: return true;
    case TOKEN_NAME: return parser->token[1].kind != TOKEN_NAME && !token_is_keyword(parser->token + 1);
    default: return lookahead_starts_expression(parser->token);
    }
}

static const char *help_for_declaration(const Parser *parser) {
    static const char *const for_function[] = {"func", "function", "def", "fun", NULL};
    static const char *const for_variable[] = {"const", "var", "val", NULL};
    static const char *const for_public[] = {"pub", "public", "private", "export", NULL};
    if (parser_at_any_word(parser, for_function)) return "a function is declared with `fn`";
    if (parser_at_any_word(parser, for_variable)) return "declare it with `let`, or `let mut` if it changes";
    if (parser_at_any_word(parser, for_public)) return "a name is public unless it begins with `_`";
    if (parser_at(parser, TOKEN_HASH)) return "`#target` must be the first thing in its file";
    if (parser_at(parser, TOKEN_PROPERTY)) return "a property belongs in an `impl`";
    return token_closes(parser->token) ? "no bracket is open for it to close" : NULL;
}

static void reject_declaration(Parser *parser, const Item *item) {
    if (parser_at(parser, TOKEN_STRUCT) || parser_at(parser, TOKEN_UNION)) {
        parser_reject(parser, DIAG_DECLARATION_FORM, "write `type Name struct { ... }` or `type Name union { ... }`",
                      "a struct or union is declared with `type`");
    } else if (parser_at(parser, TOKEN_OPEN_BRACKET) && token_skip(parser->token)->kind == TOKEN_NAME) {
        parse_type(parser); // which explains that `[]T` is `T[]`
    } else if (at_statement(parser)) {
        parser_reject(parser, DIAG_MISPLACED_STATEMENT, "move it into a function; a variable is declared with `let`",
                      "a statement cannot stand at the module's level");
    }
    item_abandon(parser, item, "a declaration", help_for_declaration(parser));
}

// The declarations that no keyword of their own announces.
static void parse_unmarked_declaration(Parser *parser, Item *item) {
    const Token *next = parser->token + 1;
    if (parser_at_word(parser, "test") && next->kind == TOKEN_STRING) {
        parse_test(parser, item);
    } else if (parser_at_word(parser, "hardware") && next->kind == TOKEN_NAME) {
        parse_hardware(parser, item);
    } else if (lookahead_at_typed_declaration(parser)) {
        parse_binding_items(parser, item);
    } else if (parser_at(parser, TOKEN_FN) || parser_at(parser, TOKEN_STATIC) ||
               (token_is_keyword(parser->token) && token_starts_item(parser->token) && next->kind != TOKEN_NAME)) {
        parse_function(parser, item, PLACE_MODULE);
    } else {
        reject_declaration(parser, item);
    }
}

// TopDecl = {Attr} ( TypeDecl | EnumDecl | UnitDecl | Interface | Impl | ["static"] Func | Extern | ["static"] Let
//                  | TypedDecl | TypedGroup | Test | Hardware ) | CAlias
static void parse_declaration(Parser *parser, Item *item) {
    const Token *token = parser->token;
    if (token->kind == TOKEN_STATIC && token[1].kind == TOKEN_LET) token++;
    if (token->kind == TOKEN_UNSAFE && token[1].kind == TOKEN_EXTERN) token++;
    switch (token->kind) {
    case TOKEN_TYPE: parse_type_declaration(parser, item); break;
    case TOKEN_ENUM: parse_enum_declaration(parser, item); break;
    case TOKEN_UNIT: parse_unit_declaration(parser, item); break;
    case TOKEN_INTERFACE: parse_interface(parser, item); break;
    case TOKEN_IMPL: parse_impl(parser, item); break;
    case TOKEN_LET: parse_binding_items(parser, item); break;
    case TOKEN_AT: parse_c_alias(parser, item); break;
    case TOKEN_EXTERN:
        if (token == parser->token && token[2].kind == TOKEN_TYPE) {
            parse_extern_type(parser, item);
        } else {
            parse_extern_function(parser, item);
        }
        break;
    default: parse_unmarked_declaration(parser, item);
    }
}

static const Token *find_module(const Token *token) {
    while (token->kind != TOKEN_MODULE && token->kind != TOKEN_END) token = token_skip(token);
    return token;
}

static Outline begin_outline(Parser *parser) {
    if (parser->start) return (Outline){.section = SECTION_DECLARATIONS};
    Outline outline = {.module = find_module(parser->token)};
    if (outline.module->kind == TOKEN_END && !(outline.module->flags & TOKEN_IS_FLAWED)) {
        parser_report(parser, parser->token, DIAG_MODULE_LINE,
                      "begin the file with `module main`, or the module's name", "this file has no `module` line");
    }
    return outline;
}

// File = [OldTarget] {Attr} "module" Name { {Attr} Import } {TopDecl}
void parse_items(Parser *parser) {
    Outline outline = begin_outline(parser);
    Divider divider = stretches_begin(parser);
    for (Group group = parser_open_file(parser); parser_next_member(parser, &group);) {
        bool has_module = !outline.module || outline.module < parser->token;
        stretches_divide(parser, &divider, has_module && outline.section == SECTION_DECLARATIONS);
        Item item = item_begin(parser, NO_ITEM);
        size_t item_count = parser->items.count;
        parse_attributes(parser);
        Section reached = SECTION_IMPORTS;
        if (parser_at(parser, TOKEN_MODULE)) {
            parse_module(parser, &item, &outline);
        } else if (parser_at(parser, TOKEN_IMPORT)) {
            parse_import(parser, &item, &outline);
        } else {
            parse_declaration(parser, &item);
            // What could not be read puts no later line out of order.
            reached = parser->items.count > item_count ? SECTION_DECLARATIONS : SECTION_START;
        }
        if (reached > outline.section) outline.section = reached;
    }
    stretches_divide(parser, &divider, false);
}

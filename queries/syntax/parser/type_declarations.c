// Named types, structs, unions, enums and units.
#include "queries/syntax/parser/items.h"

// StructMod = ("pack"|"minAlign") "(" Const ")"
// FieldMod  = ("minAlign"|"byteOffset") "(" Const ")"
// Any number of `minAlign` and the `other` kind, but each at most once.
static void parse_layout_modifiers(Parser *parser, const char *other) {
    Mark list = builder_mark(parser);
    bool seen[2] = {0};
    while (parser->token[1].kind == TOKEN_OPEN_PAREN) {
        bool is_other = parser_at_word(parser, other);
        if (!is_other && !parser_at_word(parser, "minAlign")) break;
        if (seen[is_other]) {
            parser_report(parser, parser->token, DIAG_DECLARATION_FORM, NULL, "`%s` is given twice",
                          is_other ? other : "minAlign");
        }
        seen[is_other] = true;
        Mark mark = builder_mark(parser);
        builder_token(parser, NODE_NAME);
        Group group = parser_open(parser, TOKEN_OPEN_PAREN);
        parse_expression(parser);
        parser_close(parser, &group);
        builder_finish(parser, mark, NODE_MODIFIER, 0);
    }
    builder_finish(parser, list, NODE_LIST, 0);
}

typedef enum { FIELDS_OF_STRUCT, FIELDS_OF_C_TYPE, FIELDS_OF_VARIANT } FieldOwner;

// Name ":" Type {FieldMod} [Raw] in a struct, (Name|"_") ":" Type [Bits] {FieldMod} in a C type, Name ":" Type in a
// variant
static void parse_field(Parser *parser, FieldOwner owner) {
    Mark mark = builder_mark(parser);
    if (owner == FIELDS_OF_C_TYPE) {
        parse_declared_name_or_blank(parser, "a field's name");
    } else {
        parse_declared_name(parser, "a field's name");
    }
    if (!parser_accept(parser, TOKEN_COLON)) parser_expected(parser, "`:`", "a field is written `Name: Type`");
    parse_type(parser);
    Pending bits = builder_blank(parser, NODE_ABSENT);
    if (owner == FIELDS_OF_C_TYPE && parser_at_word(parser, "bit") && !lookahead_is_label(parser->token)) {
        parse_bits(parser);
        bits = builder_pop(parser);
    }
    if (owner == FIELDS_OF_VARIANT) {
        builder_push_blank(parser, NODE_LIST);
    } else {
        parse_layout_modifiers(parser, "byteOffset");
    }
    if (owner == FIELDS_OF_STRUCT && parser_at(parser, TOKEN_RAW_STRING)) {
        builder_token(parser, NODE_STRING);
    } else {
        builder_push_blank(parser, NODE_ABSENT);
    }
    builder_push(parser, bits);
    builder_finish(parser, mark, NODE_FIELD, 0);
    parse_no_contract(parser, "field");
    if (parser_at(parser, TOKEN_ASSIGN) || parser_at(parser, TOKEN_DEFINE)) {
        parser_reject(parser, DIAG_DECLARATION_FORM, "give it a named type with a `default`, or set it in an `init`",
                      "a field cannot have a default value");
    }
}

// Opens the braces of a declaration that needs at least one member.
static Group open_members(Parser *parser, const char *rule) {
    Group group = parser_open(parser, TOKEN_OPEN_BRACE);
    if (rule && parser_at(parser, TOKEN_CLOSE_BRACE)) {
        parser_report(parser, group.opener, DIAG_DECLARATION_FORM, NULL, "%s", rule);
    }
    return group;
}

// Fields = "{" [List(Field)] "}", or "{" SepList(Field) "}" in a variant
static void parse_fields(Parser *parser, FieldOwner owner) {
    Mark mark = builder_mark(parser);
    bool is_variant = owner == FIELDS_OF_VARIANT;
    Group group = open_members(parser, is_variant ? "a variant with braces needs at least one field" : NULL);
    while (parser_next_member(parser, &group)) {
        parse_field(parser, owner);
        parser_end_member(parser, &group, is_variant ? SEPARATOR_COMMA_OR_LINE : SEPARATOR_COMMA);
    }
    builder_finish(parser, mark, NODE_LIST, 0);
}

// "struct" {StructMod} Fields, where a C type may leave out the fields
static void parse_struct(Parser *parser, Item *item, Pending abi) {
    bool is_foreign = node_present(&abi.node);
    parser_advance(parser);
    parse_layout_modifiers(parser, "pack");
    Pending modifiers = builder_pop(parser);
    parse_no_implements(parser);
    if (is_foreign && !parser_at(parser, TOKEN_OPEN_BRACE)) {
        builder_push_blank(parser, NODE_ABSENT);
    } else {
        parse_fields(parser, is_foreign ? FIELDS_OF_C_TYPE : FIELDS_OF_STRUCT);
    }
    builder_push(parser, modifiers);
    builder_push(parser, abi);
    item_finish_header(parser, item, ITEM_STRUCT, 0);
}

// Variant = Name [ "(" Type ")" | "{" SepList(Name ":" Type) "}" ] ["default"]
static void parse_variant(Parser *parser) {
    Mark mark = builder_mark(parser);
    parse_declared_name(parser, "a variant's name");
    if (parser_at(parser, TOKEN_OPEN_PAREN)) {
        Group group = parser_open(parser, TOKEN_OPEN_PAREN);
        parse_type(parser);
        if (parser_at(parser, TOKEN_COMMA)) {
            parser_expected(parser, "`)`", "a variant with several values names them: `Name { A: T, B: U }`");
        }
        parser_close(parser, &group);
    } else if (parser_at(parser, TOKEN_OPEN_BRACE)) {
        parse_fields(parser, FIELDS_OF_VARIANT);
    } else {
        builder_push_blank(parser, NODE_ABSENT);
    }
    unsigned flags = parser_accept(parser, TOKEN_DEFAULT) ? NODE_DEFAULT : 0;
    builder_finish(parser, mark, NODE_VARIANT, flags);
}

// "union" ["error"] "{" Variant {[","] Variant} [","] "}"
static void parse_union(Parser *parser, Item *item) {
    parser_advance(parser);
    unsigned flags = parser_accept_word(parser, "error") ? NODE_IS_ERROR : 0;
    parse_no_implements(parser);
    Mark variants = builder_mark(parser);
    for (Group group = open_members(parser, "a union needs at least one variant");
         parser_next_member(parser, &group);) {
        parse_variant(parser);
        parser_accept(parser, TOKEN_COMMA);
    }
    builder_finish(parser, variants, NODE_LIST, 0);
    builder_push_blank(parser, NODE_ABSENT);
    item_finish_header(parser, item, ITEM_UNION, flags);
}

// Name ["default"] ["=" Const]
static void parse_enum_member(Parser *parser) {
    Mark mark = builder_mark(parser);
    parse_declared_name(parser, "a member's name");
    unsigned flags = parser_accept(parser, TOKEN_DEFAULT) ? NODE_DEFAULT : 0;
    if (parser_at(parser, TOKEN_COLON) || parser_at(parser, TOKEN_DEFINE)) {
        parser_reject(parser, DIAG_DECLARATION_FORM, "write `Member = 1`", "an enum member's value follows `=`");
    } else if (parser_at_on_line(parser, TOKEN_OPEN_PAREN)) {
        parser_reject(parser, DIAG_DECLARATION_FORM, "declare a union: `type Name union { ... }`",
                      "an enum member cannot carry a payload");
    }
    if (parser_accept(parser, TOKEN_ASSIGN)) {
        parse_expression(parser);
    } else {
        builder_push_blank(parser, NODE_ABSENT);
    }
    builder_finish(parser, mark, NODE_ENUM_MEMBER, flags);
}

// EnumTail = [[":"] (Type | Bits)] ["error"] "{" SepList(Name ["default"] ["=" Const]) "}"
static void parse_enum_tail(Parser *parser, Item *item, Pending abi) {
    bool has_colon = parser_accept(parser, TOKEN_COLON);
    if (parser_at_word(parser, "bit")) {
        parse_bits(parser);
    } else if (has_colon && parser_at_word(parser, "error")) {
        parse_missing(parser, "the type of the values", "an error enum is written `enum Name error { ... }`");
    } else if (has_colon || (lookahead_starts_type(parser->token) && !parser_at_word(parser, "error"))) {
        parse_type(parser);
    } else {
        builder_push_blank(parser, NODE_ABSENT);
    }
    Pending backing = builder_pop(parser);
    unsigned flags = parser_accept_word(parser, "error") ? NODE_IS_ERROR : 0;
    parse_no_implements(parser);
    Mark members = builder_mark(parser);
    for (Group group = open_members(parser, "an enum needs at least one member"); parser_next_member(parser, &group);) {
        parse_enum_member(parser);
        parser_end_member(parser, &group, SEPARATOR_COMMA_OR_LINE);
    }
    builder_finish(parser, members, NODE_LIST, 0);
    builder_push(parser, backing);
    builder_push(parser, abi);
    item_finish_header(parser, item, ITEM_ENUM, flags);
}

// EnumDecl = "enum" Name [Generics] EnumTail
void parse_enum_declaration(Parser *parser, Item *item) {
    parser_advance(parser);
    parse_declared_name(parser, "an enum's name");
    parse_generics(parser, false);
    parse_enum_tail(parser, item, builder_blank(parser, NODE_ABSENT));
}

// Type {Contract} ["default" Const]
static void parse_named_type(Parser *parser, Item *item) {
    if (parser_at(parser, TOKEN_ASSIGN)) {
        parser_report(parser, parser->token, DIAG_DECLARATION_FORM, "`type Name Base` declares a distinct type",
                      "Sec has no type aliases");
        parser_advance(parser);
    } else if (parser_at(parser, TOKEN_COMMA)) {
        parser_reject(parser, DIAG_DECLARATION_FORM, "give each type a declaration of its own",
                      "`type` declares one name");
    } else if (parser_at(parser, TOKEN_INTERFACE)) {
        parser_expected(parser, "a type", "an interface is declared as `interface Name { ... }`");
    }
    parse_type(parser);
    parse_no_implements(parser);
    parse_contracts(parser);
    item_finish_header(parser, item, ITEM_NAMED_TYPE, 0);
}

// `type Name [4]T` is a misplaced array suffix, not Generics.
static bool at_generics(const Parser *parser) {
    return parser->token[1].kind == TOKEN_NAME || parser->token[1].kind == TOKEN_ELLIPSIS;
}

// TypeDecl = "type" Name [Generics] ( NamedType | Struct | Union | "enum" EnumTail ) | "type" Name Register
void parse_type_declaration(Parser *parser, Item *item) {
    parser_advance(parser);
    parse_declared_name(parser, "a type's name");
    if (at_generics(parser)) {
        parse_generics(parser, false);
    } else {
        builder_push_blank(parser, NODE_LIST);
    }
    Pending no_abi = builder_blank(parser, NODE_ABSENT);
    if (parser_at(parser, TOKEN_STRUCT)) {
        parse_struct(parser, item, no_abi);
    } else if (parser_at(parser, TOKEN_UNION)) {
        parse_union(parser, item);
    } else if (parser_accept(parser, TOKEN_ENUM)) {
        parse_enum_tail(parser, item, no_abi);
    } else if (parser_at_word(parser, "register") && parser->token[1].kind == TOKEN_OPEN_BRACKET) {
        parse_register(parser, item);
    } else {
        parse_named_type(parser, item);
    }
}

// "extern" String "type" Name ( "struct" {StructMod} [CFields] | "union" CFields | "enum" EnumTail )
void parse_extern_type(Parser *parser, Item *item) {
    Pending abi = parse_abi(parser);
    parser_advance(parser);
    parse_declared_name(parser, "a type's name");
    builder_push_blank(parser, NODE_LIST);
    if (parser_accept(parser, TOKEN_ENUM)) {
        parse_enum_tail(parser, item, abi);
    } else if (parser_accept(parser, TOKEN_UNION)) {
        parse_fields(parser, FIELDS_OF_C_TYPE);
        builder_push(parser, abi);
        item_finish_header(parser, item, ITEM_UNION, 0);
    } else {
        if (!parser_at(parser, TOKEN_STRUCT)) parser_expected(parser, "`struct`, `union` or `enum`", NULL);
        parse_struct(parser, item, abi);
    }
}

// UnitDecl = "unit" Name [Type] ["physical"|"currency"|"information"|"ratio"|"other"]
void parse_unit_declaration(Parser *parser, Item *item) {
    static const char *const categories[] = {"physical", "currency", "information", "ratio", "other", NULL};
    parser_advance(parser);
    parse_declared_name(parser, "a unit's name");
    builder_push_blank(parser, NODE_LIST);
    if (!token_starts_line(parser->token) && lookahead_starts_type(parser->token) &&
        !parser_at_any_word(parser, categories)) {
        parse_type(parser);
    } else {
        builder_push_blank(parser, NODE_ABSENT);
    }
    if (!parser_at_on_line(parser, TOKEN_NAME)) {
        builder_push_blank(parser, NODE_ABSENT);
    } else if (parser_at_any_word(parser, categories)) {
        Mark mark = builder_mark(parser);
        builder_token(parser, NODE_NAME);
        builder_finish(parser, mark, NODE_MODIFIER, 0);
    } else {
        parse_missing(parser, "`physical`, `currency`, `information`, `ratio` or `other`", NULL);
    }
    item_finish_header(parser, item, ITEM_UNIT, 0);
}

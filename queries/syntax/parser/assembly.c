// Inline assembly.
#include "queries/syntax/parser/grammar.h"

typedef enum { PART_INPUTS, PART_OUTPUTS, PART_CLOBBERS, PART_COUNT } Part;

// The parts may come in any order, and more than once, so their operands are gathered aside.
typedef struct {
    Array(Pending) operands[PART_COUNT];
} Parts;

// Name "(" Expr ")" for an input, Name ["(" Name ")"] for an output, Name for a clobber
static void parse_operand(Parser *parser, Part part) {
    Mark mark = builder_mark(parser);
    parse_name(parser, "a register");
    if (part == PART_CLOBBERS) return;
    if (part == PART_OUTPUTS && !parser_at(parser, TOKEN_OPEN_PAREN)) {
        builder_push_blank(parser, NODE_ABSENT);
    } else {
        Group group = parser_open(parser, TOKEN_OPEN_PAREN);
        if (part == PART_INPUTS) {
            parse_expression(parser);
        } else {
            parse_declared_name(parser, "a name for the output");
        }
        parser_close(parser, &group);
    }
    builder_finish(parser, mark, NODE_ENTRY, 0);
}

// AsmPart = "inputs" ":" {Name "(" Expr ")" [","]} | "outputs" ":" {Name ["(" Name ")"] [","]}
//         | "clobbers" ":" {Name [","]}
static void parse_part(Parser *parser, Parts *parts) {
    static const char *const labels[PART_COUNT] = {"inputs", "outputs", "clobbers"};
    Part part = 0;
    while (part < PART_COUNT && !parser_at_word(parser, labels[part])) part++;
    if (part == PART_COUNT) {
        parser_expected(parser, "`inputs:`, `outputs:`, `clobbers:` or `}`", NULL);
        return;
    }
    parser_advance(parser);
    parser_expect(parser, TOKEN_COLON);
    while (parser_at(parser, TOKEN_NAME) && !lookahead_is_label(parser->token)) {
        parse_operand(parser, part);
        ARRAY_PUSH(parser->scratch, &parts->operands[part], builder_pop(parser));
        parser_accept(parser, TOKEN_COMMA);
    }
}

// Asm = "asm" ( String | "(" String ")" | "{" String {AsmPart} "}" )
void parse_asm(Parser *parser) {
    const char *what = "the assembly text, as a string";
    Mark mark = builder_mark(parser);
    parser_advance(parser);
    Parts parts = {0};
    if (parser_at(parser, TOKEN_OPEN_PAREN)) {
        Group group = parser_open(parser, TOKEN_OPEN_PAREN);
        parse_string(parser, what);
        parser_close(parser, &group);
    } else if (parser_at(parser, TOKEN_OPEN_BRACE)) {
        Group group = parser_open(parser, TOKEN_OPEN_BRACE);
        parse_string(parser, what);
        while (parser_next_member(parser, &group)) parse_part(parser, &parts);
    } else {
        parse_string(parser, what);
    }
    for (Part part = 0; part < PART_COUNT; part++) {
        Mark list = builder_mark(parser);
        list.start = parts.operands[part].count ? parts.operands[part].items[0].span.start : parser->previous_end;
        FOR_EACH (operand, parts.operands[part]) builder_push(parser, *operand);
        builder_finish(parser, list, NODE_LIST, 0);
    }
    builder_finish(parser, mark, NODE_ASM, 0);
}

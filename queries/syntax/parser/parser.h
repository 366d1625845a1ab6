// The parser's state and tools: the token cursor, errors and recovery, and the tree builder.
//
// The parser never backtracks; lookahead.h settles each ambiguity first. Every parse_ function leaves its node on the
// builder's stack, also after an error. An error *halts* the parser, which then sees only TOKEN_END, so the rules in
// progress complete their nodes with NODE_ERROR, until the nearest list of members resumes at its next one.
#pragma once

#include "queries/syntax/lexer/lexer.h"

// A node that has no parent yet. Until it has, `node.children` is 1 + the index of its first child.
typedef struct {
    Node node;
    NodeSpan span;
} Pending;

// What the enclosing construct forbids an expression. Brackets lift it.
enum {
    MODE_NO_BRACE = 1 << 0,    // a `{` ends the expression
    MODE_NO_IN = 1 << 1,       // so does `in`
    MODE_IN_BRACKETS = 1 << 2, // a range's upper bound may be on a later line
};

// The nodes that repeating a type or attributes for several variables may add, so that memory stays linear.
enum { PASTED_NODES_PER_FILE = 1 << 20, PASTED_NODES_PER_TOKEN = 16 };

typedef struct {
    Text source;
    uint32_t start; // not 0 if the module line and some declarations come before it
    ErrorLog *log;
    Arena *scratch;
    Arena *arena; // of the result

    Token *token;
    uint32_t previous_end;
    const Token *member_start; // of the innermost statement, member or item
    unsigned mode;
    int depth;

    Token *halted_at; // NULL while running
    Token halt_tokens[TOKEN_LOOKAHEAD];
    size_t lexer_errors; // how many of the log's first errors are the lexer's
    size_t mistakes;     // counts the parser's errors, those not worth reporting too
    bool limit_reported;
    size_t paste_budget;
    bool is_tangled; // as of a LexedFile

    Array(Pending) stack;
    Array(Node) nodes;
    Array(NodeSpan) spans;
    Array(ParsedItem) items;
    Array(Stretch) stretches;
} Parser;

// The cursor

static inline bool parser_at(const Parser *parser, TokenKind kind) {
    return parser->token->kind == kind;
}

static inline bool parser_at_on_line(const Parser *parser, TokenKind kind) {
    return parser_at(parser, kind) && !token_starts_line(parser->token);
}

static inline const Token *parser_advance(Parser *parser) {
    if (parser_at(parser, TOKEN_END)) return parser->token;
    parser->previous_end = parser->token->end;
    return parser->token++;
}

static inline bool parser_accept(Parser *parser, TokenKind kind) {
    if (!parser_at(parser, kind)) return false;
    parser_advance(parser);
    return true;
}

static inline Text parser_spelling(const Parser *parser, const Token *token) {
    return (Text){parser->source.bytes + token->start, token->end - token->start};
}

// Whether `token` is the contextual word.
static inline bool parser_is_word(const Parser *parser, const Token *token, const char *word) {
    return token->kind == TOKEN_NAME && text_equal(parser_spelling(parser, token), text_of(word));
}

static inline bool parser_at_word(const Parser *parser, const char *word) {
    return parser_is_word(parser, parser->token, word);
}

static inline bool parser_accept_word(Parser *parser, const char *word) {
    if (!parser_at_word(parser, word)) return false;
    parser_advance(parser);
    return true;
}

// Whether the parser is at one of the words of a list that ends in NULL.
static inline bool parser_at_any_word(const Parser *parser, const char *const *words) {
    while (*words && !parser_at_word(parser, *words)) words++;
    return *words != NULL;
}

// Errors (errors.c). `help` may be NULL.

// Reports a mistake that leaves the parser knowing where it is.
void parser_report(Parser *parser, const Token *token, DiagnosticCode code, const char *help, const char *format, ...)
    __attribute__((format(printf, 5, 6)));
// Reports a mistake at the current token, and halts.
void parser_reject(Parser *parser, DiagnosticCode code, const char *help, const char *message);
// Reports "expected WHAT, found ...", and halts.
void parser_expected(Parser *parser, const char *what, const char *help);
bool parser_expect(Parser *parser, TokenKind kind);
void parser_halt(Parser *parser);
// Reports that `opener` is not closed here. Halts unless it is a brace, whose end is known.
void parser_report_unclosed(Parser *parser, const Token *opener, const char *expected);
// Reports and skips a `;`.
void parser_skip_semicolon(Parser *parser);

// Brackets, nesting and recovery (groups.c)

// Every recursion of the grammar passes through a group, or through this pair. Past the limit, the parser halts.
void parser_descend(Parser *parser);
static inline void parser_ascend(Parser *parser) {
    parser->depth--;
}

// An open bracket. If it was missing, `opener` is NULL and the group is empty.
typedef struct {
    const Token *opener;
    const Token *end;    // of a group of members: the token after the last
    const Token *member; // the first token of the current element or member
    const Token *outer_member;
    unsigned outer_mode;
} Group;

Group parser_open(Parser *parser, TokenKind opener);
void parser_close(Parser *parser, const Group *group);
// Steps through `[List(element)]` in parentheses or square brackets, and closes the group after the last.
bool parser_next_element(Parser *parser, Group *group);
// The same for `List(element)`, which cannot be empty.
Group parser_open_list(Parser *parser, TokenKind opener, const char *element);
// Steps through the members between braces, resuming after an error in one, and closes the group after the last.
bool parser_next_member(Parser *parser, Group *group);
// If the parser has halted, the braces were probably taken for the wrong construct: does not resume inside them.
static inline void parser_distrust(const Parser *parser, Group *group) {
    if (parser->halted_at) group->member = NULL;
}
// The whole file, as a group of members.
Group parser_open_file(Parser *parser);

typedef enum { SEPARATOR_COMMA, SEPARATOR_COMMA_OR_LINE } Separator;
void parser_end_member(Parser *parser, const Group *group, Separator separator);

// The builder (builder.c)

// Where a node begins: its children are those pushed since.
typedef struct {
    uint32_t stack;
    uint32_t nodes;
    uint32_t start;
} Mark;

// A subtree cut out of the builder, to be pasted any number of times. It lives in the scratch arena.
typedef struct {
    Pending root;
    const Node *nodes;
    const NodeSpan *spans;
    size_t count;
} Fragment;

static inline Mark builder_mark(const Parser *parser) {
    uint32_t start = parser->halted_at ? parser->previous_end : parser->token->start;
    return (Mark){(uint32_t)parser->stack.count, (uint32_t)parser->nodes.count, start};
}

// The results of these are valid until the next push.
static inline Pending *builder_push(Parser *parser, Pending pending) {
    ARRAY_PUSH(parser->scratch, &parser->stack, pending);
    return &parser->stack.items[parser->stack.count - 1];
}

static inline Pending *builder_top(const Parser *parser) {
    return &parser->stack.items[parser->stack.count - 1];
}

// Takes the top node, to push it again later in the same tree.
static inline Pending builder_pop(Parser *parser) {
    return parser->stack.items[--parser->stack.count];
}

// A node that stands for no text: NODE_ABSENT, NODE_ERROR or an empty NODE_LIST.
static inline Pending builder_blank(const Parser *parser, NodeKind kind) {
    uint32_t at = parser->previous_end;
    return (Pending){.node.kind = (uint8_t)kind, .span = {at, at, at}};
}

static inline void builder_push_blank(Parser *parser, NodeKind kind) {
    builder_push(parser, builder_blank(parser, kind));
}

// Consumes the current token as a node without children.
Pending *builder_token(Parser *parser, NodeKind kind);
// A leaf with the given text, for what has been consumed since `mark`.
Pending *builder_leaf(Parser *parser, Mark mark, NodeKind kind, Text text);
// Makes a node of everything pushed and consumed since `mark`.
Pending *builder_finish(Parser *parser, Mark mark, NodeKind kind, unsigned flags);
void builder_finish_operator(Parser *parser, Mark mark, NodeKind kind, Operator op, const Token *focus);
// Forgets every node since `mark`.
void builder_drop(Parser *parser, Mark mark);
// Cuts out the one node pushed since `mark`.
Fragment builder_cut(Parser *parser, Mark mark);
void builder_paste(Parser *parser, const Fragment *fragment);
// Empties the builder, whose stack holds one root, into the result's arena.
ParsedTree builder_take_tree(Parser *parser);

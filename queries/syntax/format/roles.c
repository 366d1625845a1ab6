#include "queries/syntax/format/roles.h"

typedef struct {
    const LexedFile *lexed;
    ParsedTree tree;
    uint8_t *roles;
} Marking;

// The first token that starts at or after the offset.
static size_t token_from(const Marking *marking, uint32_t offset) {
    size_t low = 0;
    size_t high = marking->lexed->tokens.count - 1;
    while (low < high) {
        size_t middle = low + ((high - low) / 2);
        if (marking->lexed->tokens.items[middle].start < offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static NodeSpan span_of(const Marking *marking, const Node *node) {
    return marking->tree.spans[node - marking->tree.tree.items];
}

static void mark(const Marking *marking, uint32_t offset, uint8_t role) {
    marking->roles[token_from(marking, offset)] |= role;
}

static void mark_between(const Marking *marking, uint32_t start, uint32_t end, uint8_t role) {
    size_t last = token_from(marking, end);
    for (size_t index = token_from(marking, start); index < last; index++) marking->roles[index] |= role;
}

// The first token after a node and the parentheses around it.
static size_t token_after(const Marking *marking, const Node *node) {
    size_t index = token_from(marking, span_of(marking, node).end);
    while (marking->lexed->tokens.items[index].kind == TOKEN_CLOSE_PAREN) index++;
    return index;
}

static void mark_node(const Marking *marking, const Node *node) {
    NodeSpan span = span_of(marking, node);
    switch (node->kind) {
    case NODE_BINARY:
    case NODE_ASSIGN: marking->roles[token_after(marking, node_child(node, 0))] |= ROLE_INFIX; break;
    case NODE_CALL: marking->roles[token_after(marking, node_child(node, 0))] |= ROLE_ARGUMENTS; break;
    case NODE_UNARY: mark(marking, span.start, ROLE_PREFIX); break;
    case NODE_BLOCK: mark(marking, span.start, ROLE_BLOCK); break;
    case NODE_CASE: mark(marking, span.start, ROLE_CASE); break;
    case NODE_MODIFIER: mark(marking, span.start, ROLE_CONTINUES); break;
    case NODE_INTERPOLATION: mark_between(marking, span.start + 1, span.end, ROLE_VERBATIM); break;
    case NODE_WITH_UNIT: {
        NodeSpan unit = span_of(marking, node_child(node, 1));
        mark_between(marking, unit.start, unit.end, ROLE_IN_UNIT);
        break;
    }
    case ITEM_UNIT_KEY: {
        NodeSpan rest = span_of(marking, node_child(node, ITEM_PARTS));
        mark_between(marking, rest.start + 1, rest.end, ROLE_VERBATIM);
        break;
    }
    default: break;
    }
}

static void mark_tree(Marking *marking, ParsedTree tree) {
    marking->tree = tree;
    FOR_EACH (node, tree.tree) mark_node(marking, node);
}

uint8_t *roles_find(Arena *arena, const LexedFile *lexed, const ParsedFile *parsed) {
    Marking marking = {.lexed = lexed, .roles = ARENA_NEW(arena, uint8_t, lexed->tokens.count)};
    FOR_EACH (item, parsed->items) {
        mark_tree(&marking, item->header);
        mark_tree(&marking, item->body);
    }
    for (size_t index = 0; index < lexed->tokens.count; index++) {
        TokenKind kind = lexed->tokens.items[index].kind;
        bool is_postfix = kind == TOKEN_INCREMENT || kind == TOKEN_DECREMENT;
        if (is_postfix || marking.roles[index] & ROLE_IN_UNIT) marking.roles[index] &= ~ROLE_INFIX;
    }
    return marking.roles;
}

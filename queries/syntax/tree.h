// Syntax trees. A tree is one array of nodes with no position in it, so it is equal after a comment or a blank line.
// nodes.def lists the kinds of node and their children.
#pragma once

#include "core/base/array.h"
#include "core/base/hash.h"
#include "core/base/intern.h"

typedef enum {
#define NODE(name) name,
#define LEAF(name) name,
#include "queries/syntax/nodes.def"
#undef NODE
#undef LEAF
} NodeKind;

typedef enum {
    OP_NONE,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_REMAINDER,
    OP_BIT_AND,
    OP_BIT_OR,
    OP_BIT_XOR,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_EQUAL,
    OP_NOT_EQUAL,
    OP_LESS,
    OP_LESS_EQUAL,
    OP_GREATER,
    OP_GREATER_EQUAL,
    OP_AND,
    OP_OR,
    OP_IN,
    OP_NOT_IN,
    OP_MATRIX_PRODUCT,
    OP_PLUS,
    OP_NEGATE,
    OP_NOT,
    OP_COMPLEMENT,
    OP_DEREFERENCE,
    OP_MOVE,
    OP_AWAIT,
} Operator;

// Flags that never meet on one kind of node share a bit.
enum {
    NODE_PARENTHESIZED = 1 << 0,
    NODE_MUTABLE = 1 << 1,
    NODE_STATIC = 1 << 2,
    NODE_MOVES = 1 << 3, // `<-`, `:<-` or `->`
    NODE_BY_REF = 1 << 4,
    NODE_VARIADIC = 1 << 5,
    NODE_NEGATED = 1 << 6,
    NODE_EXCLUSIVE = 1 << 7,
    NODE_DEFAULT = 1 << 8,
    NODE_UNSAFE_FN = 1 << 9,
    NODE_FOREIGN = 1 << 10,
    NODE_IS_ERROR = 1 << 11,
    NODE_HAS_BODY = 1 << 12, // on an item
    NODE_IS_SELF = 1 << 13,
    NODE_HAS_PAYLOAD = 1 << 13,
    NODE_EXTENDS = 1 << 13,
    NODE_FALLIBLE = 1 << 13,
    NODE_DISCARDS = 1 << 13,
    NODE_IS_BLANK = 1 << 14,
    NODE_HAS_FIELDS = 1 << 14,
};

// The children that every item's header starts with, and the index of the first that depends on its kind.
enum { ITEM_ATTRIBUTES, ITEM_NAME, ITEM_GENERICS, ITEM_PARTS };

HASHED_BEGIN
typedef struct {
    uint8_t kind; // NodeKind
    uint8_t op;   // Operator, or a literal's suffix
    uint16_t flags;
    int32_t children; // how many nodes away the first child is; the others follow it. 0 if there is none
    union {
        Symbol text;    // of a leaf
        uint64_t count; // of any other node's children
    };
} Node;

// Byte offsets in the file. `focus` is where a panic or a line table points: an operator, an index's `[`, an item's
// name, else `start`. A span leaves out the node's own parentheses, and an item's covers its body and members. It holds
// those of its children, except for the type and attributes that are repeated for each name of one declaration.
typedef struct {
    uint32_t start;
    uint32_t end;
    uint32_t focus;
} NodeSpan;
HASHED_END

// The root is the last node. A node's index in its tree is its name in every later result.
typedef Span(Node) Tree;

static inline const Node *tree_root(Tree tree) {
    return &tree.items[tree.count - 1];
}

static inline size_t node_count(const Node *node) {
    return node->children ? node->count : 0;
}

static inline const Node *node_child(const Node *node, size_t index) {
    return node + node->children + index;
}

static inline bool node_present(const Node *node) {
    return node->kind != NODE_ABSENT;
}

// Visits the children of `parent` from index `first` on. An absent list has none.
// NOLINTBEGIN(bugprone-macro-parentheses): `child` is the name being declared
#define FOR_CHILDREN(child, parent, first)                                                                             \
    for (const Node *child = node_child(parent, first), *child##_end = node_child(parent, node_count(parent));         \
         child < child##_end; child++)
// NOLINTEND(bugprone-macro-parentheses)

const char *node_kind_name(NodeKind kind);
const char *operator_spelling(Operator op);

#include "queries/syntax/tree.h"

const char *node_kind_name(NodeKind kind) {
    static const char *const names[] = {
#define NODE(name) #name,
#define LEAF(name) #name,
#include "queries/syntax/nodes.def"
#undef NODE
#undef LEAF
    };
    return names[kind];
}

const char *operator_spelling(Operator op) {
    switch (op) {
    case OP_NONE: return "";
    case OP_ADD:
    case OP_PLUS: return "+";
    case OP_SUBTRACT:
    case OP_NEGATE: return "-";
    case OP_MULTIPLY:
    case OP_DEREFERENCE: return "*";
    case OP_DIVIDE: return "/";
    case OP_REMAINDER: return "%";
    case OP_BIT_AND: return "&";
    case OP_BIT_OR: return "|";
    case OP_BIT_XOR: return "^";
    case OP_SHIFT_LEFT: return "<<";
    case OP_SHIFT_RIGHT: return ">>";
    case OP_EQUAL: return "==";
    case OP_NOT_EQUAL: return "!=";
    case OP_LESS: return "<";
    case OP_LESS_EQUAL: return "<=";
    case OP_GREATER: return ">";
    case OP_GREATER_EQUAL: return ">=";
    case OP_AND: return "&&";
    case OP_OR: return "||";
    case OP_IN: return "in";
    case OP_NOT_IN: return "not in";
    case OP_MATRIX_PRODUCT: return "x";
    case OP_NOT: return "!";
    case OP_COMPLEMENT: return "~";
    case OP_MOVE: return "<-";
    case OP_AWAIT: return "await";
    }
    return "";
}

#include "queries/syntax/dump.h"

#include <ctype.h>

// The names of the two flags that several kinds of node share.
static const char *shared_flag_name(NodeKind kind, unsigned flag) {
    bool is_first = flag == NODE_IS_SELF;
    switch (kind) {
    case NODE_NAME: return is_first ? "self" : "blank";
    case NODE_PATTERN: return is_first ? "payload" : "fields";
    case NODE_DETACH: return "discards";
    case ITEM_IMPL: return "extends";
    default: return "fallible";
    }
}

static void dump_flags(TextBuffer *out, const Node *node) {
    static const char *const names[] = {"parenthesized", "mutable", "static", "moves",   "ref",   "variadic", "negated",
                                        "exclusive",     "default", "unsafe", "foreign", "error", "body"};
    for (unsigned bit = 0; node->flags >> bit; bit++) {
        if (!(node->flags >> bit & 1U)) continue;
        text_appendf(out, ":%s", bit < COUNT_OF(names) ? names[bit] : shared_flag_name(node->kind, 1U << bit));
    }
}

static void dump_quoted(TextBuffer *out, Text text, char quote) {
    text_appendf(out, "%c", quote);
    for (size_t index = 0; index < text.size; index++) {
        char byte = text.bytes[index];
        if ((unsigned char)byte < ' ') {
            text_appendf(out, "\\x%02X", byte);
        } else {
            text_appendf(out, "%s%c", byte == quote || byte == '\\' ? "\\" : "", byte);
        }
    }
    text_appendf(out, "%c", quote);
}

// Writes a node up to its children, and returns what closes it.
static const char *dump_opening(TextBuffer *out, const Interner *interner, const Node *node) {
    switch (node->kind) {
    case NODE_ABSENT: text_append(out, TEXT("-")); return "";
    case NODE_LIST: text_append(out, TEXT("[")); return "]";
    case NODE_STRING:
    case NODE_CHARACTER:
        dump_quoted(out, symbol_text(interner, node->text), node->kind == NODE_STRING ? '"' : '\'');
        dump_flags(out, node);
        return "";
    case NODE_NAME:
    case NODE_INTEGER:
    case NODE_FRACTION:
        text_append(out, symbol_text(interner, node->text));
        if (node->op) text_appendf(out, "%c", node->op);
        dump_flags(out, node);
        return "";
    default:
        text_append(out, TEXT("("));
        for (const char *letter = strchr(node_kind_name(node->kind), '_') + 1; *letter; letter++) {
            text_appendf(out, "%c", tolower(*letter));
        }
        dump_flags(out, node);
        if (node->op) text_appendf(out, " %s", operator_spelling(node->op));
        return ")";
    }
}

typedef struct {
    const Node *node;
    size_t next_child;
    const char *closing;
} Frame;

// With a stack of its own, as a chain of operators makes a tree of any depth.
void syntax_dump_node(TextBuffer *out, const Interner *interner, const Node *node) {
    Arena arena = {0};
    Array(Frame) stack = {0};
    ARRAY_PUSH(&arena, &stack, (Frame){node, 0, dump_opening(out, interner, node)});
    while (stack.count) {
        Frame *frame = &stack.items[stack.count - 1];
        if (frame->next_child == node_count(frame->node)) {
            text_append(out, text_of(frame->closing));
            stack.count--;
            continue;
        }
        if (frame->next_child || frame->node->kind != NODE_LIST) text_append(out, TEXT(" "));
        const Node *child = node_child(frame->node, frame->next_child++);
        ARRAY_PUSH(&arena, &stack, (Frame){child, 0, dump_opening(out, interner, child)});
    }
    arena_free(&arena);
}

void syntax_dump_file(TextBuffer *out, const Interner *interner, const ParsedFile *file) {
    FOR_EACH (item, file->items) {
        for (int32_t parent = item->parent; parent >= 0; parent = file->items.items[parent].parent) {
            text_append(out, TEXT("  "));
        }
        syntax_dump_node(out, interner, tree_root(item->header.tree));
        if (item->body.tree.count) {
            text_append(out, TEXT(" = "));
            syntax_dump_node(out, interner, tree_root(item->body.tree));
        }
        text_append(out, TEXT("\n"));
    }
}

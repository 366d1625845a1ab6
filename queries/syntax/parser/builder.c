// Nodes wait on a stack until their parent is finished, and then move into the tree side by side.
#include "core/base/invariant.h"
#include "queries/syntax/parser/parser.h"

Pending *builder_token(Parser *parser, NodeKind kind) {
    const Token *token = parser_advance(parser);
    return builder_push(parser, (Pending){{.kind = (uint8_t)kind, .op = token->suffix, .text = token->text},
                                          {token->start, token->end, token->start}});
}

static NodeSpan span_since(const Parser *parser, Mark mark) {
    uint32_t start = mark.start < parser->previous_end ? mark.start : parser->previous_end;
    return (NodeSpan){start, parser->previous_end, start};
}

Pending *builder_leaf(Parser *parser, Mark mark, NodeKind kind, Text text) {
    Node node = {.kind = (uint8_t)kind, .text = symbol_intern(parser->log->interner, text)};
    return builder_push(parser, (Pending){node, span_since(parser, mark)});
}

// Moves the stack from `first` on into the tree. A node that stands for no text is placed inside its parent.
static void settle(Parser *parser, size_t first, uint32_t parent_start) {
    size_t count = parser->stack.count - first;
    ARRAY_RESERVE(parser->scratch, &parser->nodes, count);
    ARRAY_RESERVE(parser->scratch, &parser->spans, count);
    size_t index = parser->nodes.count;
    for (size_t child = first; child < parser->stack.count; child++, index++) {
        Pending pending = parser->stack.items[child];
        if (pending.node.children) pending.node.children -= (int32_t)index + 1;
        if (pending.span.start == pending.span.end && pending.span.start < parent_start) {
            pending.span = (NodeSpan){parent_start, parent_start, parent_start};
        }
        parser->nodes.items[index] = pending.node;
        parser->spans.items[index] = pending.span;
    }
    parser->nodes.count = parser->spans.count = index;
    parser->stack.count = first;
}

Pending *builder_finish(Parser *parser, Mark mark, NodeKind kind, unsigned flags) {
    size_t count = parser->stack.count - mark.stack;
    Pending parent = {{.kind = (uint8_t)kind, .flags = (uint16_t)flags, .count = count}, span_since(parser, mark)};
    if (count) parent.node.children = (int32_t)parser->nodes.count + 1;
    settle(parser, mark.stack, parent.span.start);
    return builder_push(parser, parent);
}

void builder_finish_operator(Parser *parser, Mark mark, NodeKind kind, Operator op, const Token *focus) {
    Pending *pending = builder_finish(parser, mark, kind, 0);
    pending->node.op = (uint8_t)op;
    if (focus->kind != TOKEN_END && focus->start < pending->span.end) pending->span.focus = focus->start;
}

void builder_drop(Parser *parser, Mark mark) {
    parser->stack.count = mark.stack;
    parser->nodes.count = parser->spans.count = mark.nodes;
}

Fragment builder_cut(Parser *parser, Mark mark) {
    Fragment fragment = {.root = builder_pop(parser), .count = parser->nodes.count - mark.nodes};
    if (fragment.count) {
        fragment.root.node.children -= (int32_t)mark.nodes;
        fragment.nodes = arena_copy(parser->scratch, parser->nodes.items + mark.nodes, fragment.count * sizeof(Node));
        fragment.spans =
            arena_copy(parser->scratch, parser->spans.items + mark.nodes, fragment.count * sizeof(NodeSpan));
    }
    builder_drop(parser, mark);
    return fragment;
}

void builder_paste(Parser *parser, const Fragment *fragment) {
    if (fragment->count > parser->paste_budget) {
        if (!parser->limit_reported) {
            parser_reject(parser, DIAG_SYNTAX_LIMIT, "give the type a name, or split the declaration",
                          "too many variables share a type or attributes this large");
        }
        parser->limit_reported = true;
        parser_halt(parser);
        builder_push_blank(parser, NODE_ERROR);
        return;
    }
    parser->paste_budget -= fragment->count;
    Pending root = fragment->root;
    if (fragment->count) {
        root.node.children += (int32_t)parser->nodes.count;
        ARRAY_RESERVE(parser->scratch, &parser->nodes, fragment->count);
        ARRAY_RESERVE(parser->scratch, &parser->spans, fragment->count);
        memcpy(parser->nodes.items + parser->nodes.count, fragment->nodes, fragment->count * sizeof(Node));
        memcpy(parser->spans.items + parser->spans.count, fragment->spans, fragment->count * sizeof(NodeSpan));
        parser->spans.count = parser->nodes.count += fragment->count;
    }
    builder_push(parser, root);
}

ParsedTree builder_take_tree(Parser *parser) {
    INVARIANT(parser->stack.count == 1);
    settle(parser, 0, 0);
    size_t count = parser->nodes.count;
    parser->nodes.count = parser->spans.count = 0;
    return (ParsedTree){{arena_copy(parser->arena, parser->nodes.items, count * sizeof(Node)), count},
                        arena_copy(parser->arena, parser->spans.items, count * sizeof(NodeSpan))};
}

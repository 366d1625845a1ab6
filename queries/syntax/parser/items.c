// Turns the builder's trees into the items of the result.
#include "queries/syntax/parser/items.h"

Item item_begin(const Parser *parser, int32_t parent) {
    return (Item){.mark = builder_mark(parser), .parent = parent, .mistakes = parser->mistakes, .index = NO_ITEM};
}

static bool is_damaged(const Parser *parser, const Item *item) {
    return parser->mistakes != item->mistakes ||
           error_log_has_between(parser->log, parser->lexer_errors, item->mark.start, parser->previous_end);
}

// A lost member may be the one that some other code names, so its parent counts as broken.
static void forget(Parser *parser, const Item *item) {
    builder_drop(parser, item->mark);
    if (item->parent != NO_ITEM) parser->items.items[item->parent].has_errors = true;
}

void item_abandon(Parser *parser, const Item *item, const char *what, const char *help) {
    parser_expected(parser, what, help);
    forget(parser, item);
}

void item_finish_header(Parser *parser, Item *item, NodeKind kind, unsigned flags) {
    Pending name = parser->stack.items[ITEM_NAME];
    if (name.node.kind == NODE_ERROR) {
        item->index = NO_ITEM;
        forget(parser, item);
        return;
    }
    Pending *root = builder_finish(parser, item->mark, kind, flags);
    if (node_present(&name.node)) root->span.focus = name.span.start;
    item->index = (int32_t)parser->items.count;
    ARRAY_PUSH(parser->scratch, &parser->items,
               (ParsedItem){item->parent, is_damaged(parser, item), .header = builder_take_tree(parser)});
}

void item_finish_members(Parser *parser, const Item *item) {
    if (item->index == NO_ITEM) return;
    ParsedTree header = parser->items.items[item->index].header;
    ((NodeSpan *)header.spans)[header.tree.count - 1].end = parser->previous_end;
}

void item_finish_body(Parser *parser, const Item *item) {
    ParsedItem *parsed = &parser->items.items[item->index];
    parsed->body = builder_take_tree(parser);
    parsed->has_errors = is_damaged(parser, item);
    item_finish_members(parser, item);
}

void item_finish_with_body(Parser *parser, Item *item, NodeKind kind, unsigned flags, void (*rule)(Parser *)) {
    item_finish_header(parser, item, kind, flags | (rule ? NODE_HAS_BODY : 0));
    if (!rule || item->index == NO_ITEM) return;
    rule(parser);
    item_finish_body(parser, item);
}

// From nodes back to positions, for printing and for line tables.
#include "queries/source/items.h"

NodeSpan file_item_span(const FileItem *item, NodeRef node) {
    if (node & NODE_IN_BODY) {
        INVARIANT(node - NODE_IN_BODY < item->body.tree.count);
        return item->body.spans[node - NODE_IN_BODY];
    }
    if (node == NODE_OF_NAME) {
        const Node *root = tree_root(item->header.tree);
        const Node *name = node_child(root, root->kind == ITEM_IMPL ? ITEM_PARTS : ITEM_NAME);
        node = (NodeRef)((node_present(name) ? name : root) - item->header.tree.items);
    }
    INVARIANT(node < item->header.tree.count);
    return item->header.spans[node];
}

static uint32_t line_index(const FileSyntax *syntax, uint32_t offset) {
    size_t low = 0;
    size_t high = syntax->line_starts.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (syntax->line_starts.items[middle] <= offset) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return (uint32_t)low;
}

static uint32_t item_start(const FileItem *item) {
    return item->header.spans[item->header.tree.count - 1].start;
}

uint32_t file_item_find_line(const FileSyntax *syntax, const FileItem *item) {
    return line_index(syntax, item_start(item)) + 1;
}

// The position of every byte of an item, so that each node costs the same however long its line is.
typedef struct {
    uint32_t start;
    uint32_t end;
    CodePosition *at;
} PositionTable;

static PositionTable tabulate(Db *db, Text text, const FileSyntax *syntax, const FileItem *item) {
    uint32_t first_line = item->line - 1;
    PositionTable table = {.start = syntax->line_starts.items[first_line], .end = item_start(item)};
    const ParsedTree *trees[] = {&item->header, &item->body};
    for (size_t tree = 0; tree < COUNT_OF(trees); tree++) {
        for (size_t i = 0; i < trees[tree]->tree.count; i++) {
            if (trees[tree]->spans[i].focus > table.end) table.end = trees[tree]->spans[i].focus;
        }
    }
    if (table.end < table.start) table.end = table.start;
    table.at = ARENA_NEW(db_scratch(db), CodePosition, table.end - table.start + 1);
    CodePosition position = {0, 1};
    for (uint32_t offset = table.start; offset <= table.end; offset++) {
        size_t next_line = (size_t)first_line + position.line + 1;
        if (next_line < syntax->line_starts.count && syntax->line_starts.items[next_line] == offset) {
            position = (CodePosition){position.line + 1, 1};
        }
        table.at[offset - table.start] = position;
        position.column += offset < text.size && !text_is_continuation(text.bytes[offset]);
    }
    return table;
}

static const CodePosition *keep_positions(Db *db, const PositionTable *table, const ParsedTree *tree) {
    CodePosition *positions = engine_keep(db->engine, NULL, tree->tree.count * sizeof *positions);
    for (size_t i = 0; i < tree->tree.count; i++) {
        uint32_t focus = tree->spans[i].focus;
        // An absent node stands wherever the next token does, which may be past a comment.
        bool placed = node_present(&tree->tree.items[i]) && focus >= table->start;
        positions[i] = table->at[placed ? focus - table->start : 0];
    }
    return positions;
}

ItemPositions compute_item_positions(Db *db, ItemId key) {
    FileId file = item_of(db, key)->file;
    const FileSyntax *syntax = file_syntax(db, file);
    const FileItem *item = file_syntax_find(syntax, key);
    if (!item) return (ItemPositions){0};
    PositionTable table = tabulate(db, file_text(db, file)->text, syntax, item);
    return (ItemPositions){{keep_positions(db, &table, &item->header), item->header.tree.count},
                           {keep_positions(db, &table, &item->body), item->body.tree.count}};
}

void item_positions_fingerprint(Fingerprint *sum, const ItemPositions *positions) {
    FINGERPRINT_SPAN(sum, positions->header);
    FINGERPRINT_SPAN(sum, positions->body);
}

CodePosition item_position(const ItemPositions *positions, NodeRef node) {
    if (node & NODE_IN_BODY) {
        INVARIANT(node - NODE_IN_BODY < positions->body.count);
        return positions->body.items[node - NODE_IN_BODY];
    }
    if (node == NODE_OF_NAME) node = (NodeRef)positions->header.count - 1;
    INVARIANT(node < positions->header.count);
    return positions->header.items[node];
}

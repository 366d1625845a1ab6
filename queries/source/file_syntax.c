// Parses a file and gives each of its items an identity that survives edits to the others.
#include "core/base/order.h"
#include "queries/source/items.h"

#include <stdlib.h>

static void hash_subtree(Fingerprint *sum, const Node *node) {
    Node copy = *node;
    copy.children = 0;
    FINGERPRINT_VALUE(sum, copy);
    FOR_CHILDREN (child, node, 0) hash_subtree(sum, child);
}

// Type parameters of a library impl: `impl[T: _Integer] T`.
static bool names_generic(const Node *root, const Node *name) {
    FOR_CHILDREN (generic, node_child(root, ITEM_GENERICS), 0) {
        if (generic->kind == NODE_GENERIC && SAME(node_child(generic, 0)->text, name->text)) return true;
    }
    return false;
}

static const char *target_path(Db *db, const Node *root, const Node *target) {
    switch (target->kind) {
    case NODE_NAME: return names_generic(root, target) ? "*" : db_spelling(db, target->text);
    case NODE_MEMBER:
        return db_format(db, "%s.%s", target_path(db, root, node_child(target, 0)),
                         target_path(db, root, node_child(target, 1)));
    case NODE_REF: return "[]";
    case NODE_WITH_UNIT: return db_format(db, "<%s>", target_path(db, root, node_child(target, 1)));
    case NODE_INDEX: {
        const char *subject = target_path(db, root, node_child(target, 0));
        return strcmp(subject, "*") == 0 ? "[N]" : subject;
    }
    default: return "?";
    }
}

static Symbol path_of(Db *db, const Node *root, const Item *item) {
    if (!item->parent.hash && item->kind != ITEM_IMPL && item->kind != ITEM_UNIT) return item->name;
    const char *own = db_spelling(db, item->name);
    if (item->kind == ITEM_IMPL) own = target_path(db, root, node_child(root, ITEM_PARTS));
    if (item->kind == ITEM_UNIT) own = db_format(db, "<%s>", own);
    if (item->parent.hash) own = db_format(db, "%s.%s", item_spelling(db, item->parent), own);
    return db_symbol(db, text_of(own));
}

static ItemId identify(Db *db, FileId file, ItemId parent, const Node *root, Map *ordinals) {
    const Node *name = node_child(root, ITEM_NAME);
    Item item = {.file = file, .parent = parent, .kind = root->kind};
    if (name->kind == NODE_NAME) item.name = name->text;
    item.path = path_of(db, root, &item);

    Fingerprint tokens = {0};
    FOR_CHILDREN (attribute, node_child(root, ITEM_ATTRIBUTES), 0) {
        if (attribute->kind != NODE_ATTRIBUTE) continue;
        Symbol word = node_child(attribute, 0)->text;
        if (!symbol_is(word, "target") && !symbol_is(word, "when")) continue;
        item.has_selector = true;
        hash_subtree(&tokens, attribute);
    }
    if (root->kind == ITEM_FUNCTION || root->kind == ITEM_INIT || root->kind == ITEM_IMPORT) {
        hash_subtree(&tokens, node_child(root, ITEM_PARTS));
    }
    item.tokens = tokens.low;
    item.ordinal = (uint32_t)(*map_slot(db_scratch(db), ordinals, hash_bytes(&item, sizeof item, 0) | 1))++;
    return (ItemId){db_intern(db, &item, sizeof item)};
}

// The nodes are interned, so the item's firewalls outlive this result without a copy of their own.
static ParsedTree pack_tree(Db *db, ParsedTree parsed, NodeSpan **spans) {
    size_t count = parsed.tree.count;
    if (!count) return (ParsedTree){0};
    const Node *nodes = db_interned(db, db_intern(db, parsed.tree.items, count * sizeof *nodes));
    ParsedTree packed = {{nodes, count}, memcpy(*spans, parsed.spans, count * sizeof **spans)};
    *spans += count;
    return packed;
}

static int compare_ids(const void *left, const void *right) {
    uint64_t left_id = ((const FileItemIndex *)left)->id.hash;
    uint64_t right_id = ((const FileItemIndex *)right)->id.hash;
    return ORDER_OF(left_id, right_id);
}

FileSyntax compute_file_syntax(Db *db, FileId key) {
    const FileText *text = file_text(db, key);
    if (text->error) return (FileSyntax){0};
    uint64_t origin = file_of(db, key)->origin;
    ParsedFile parsed = (origin == ORIGIN_EXPRESSION ? parse_expression_text
                         : origin == ORIGIN_TYPE     ? parse_type_text
                                                     : parse_file)(&db->interner, db_scratch(db), text->text);

    size_t count = parsed.items.count;
    size_t node_total = 0;
    FOR_EACH (item, parsed.items) node_total += item->header.tree.count + item->body.tree.count;
    NodeSpan *spans = engine_keep(db->engine, NULL, node_total * sizeof *spans);
    FileItem *items = engine_keep(db->engine, NULL, count * sizeof *items);
    FileItemIndex *by_id = engine_keep(db->engine, NULL, count * sizeof *by_id);
    Map ordinals = {0};
    for (size_t i = 0; i < count; i++) {
        const ParsedItem *item = &parsed.items.items[i];
        ItemId parent = item->parent < 0 ? (ItemId){0} : items[item->parent].id;
        items[i].id = identify(db, key, parent, tree_root(item->header.tree), &ordinals);
        items[i].has_errors = item->has_errors;
        items[i].header = pack_tree(db, item->header, &spans);
        items[i].body = pack_tree(db, item->body, &spans);
        by_id[i] = (FileItemIndex){items[i].id, i};
        for (int32_t up = item->parent; up >= 0; up = parsed.items.items[up].parent) items[up].descendants++;
    }
    if (count) qsort(by_id, count, sizeof *by_id, compare_ids);

    FileSyntax syntax = {.text = text->fingerprint, .items = {items, count}, .by_id = {by_id, count}};
    KEEP(db, syntax.errors, parsed.errors);
    KEEP(db, syntax.line_starts, parsed.line_starts);
    for (size_t i = 0; i < count; i++) items[i].line = file_item_find_line(&syntax, &items[i]);
    return syntax;
}

void file_syntax_fingerprint(Fingerprint *sum, const FileSyntax *syntax) {
    FINGERPRINT_VALUE(sum, syntax->text);
    FINGERPRINT_VALUE(sum, syntax->line_starts.count);
}

const FileItem *file_syntax_find(const FileSyntax *syntax, ItemId item) {
    if (!syntax->by_id.count) return NULL;
    const FileItemIndex *found =
        bsearch(&(FileItemIndex){.id = item}, syntax->by_id.items, syntax->by_id.count, sizeof *found, compare_ids);
    return found ? &syntax->items.items[found->index] : NULL;
}

// Parses a file and gives each of its items an identity that survives edits to the others.
#include "core/base/order.h"
#include "queries/source/items.h"
#include "queries/syntax/reparse.h"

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

static ItemId number_among_equals(Db *db, Item item, Map *ordinals) {
    item.ordinal = 0;
    item.ordinal = (uint32_t)(*map_slot(db_scratch(db), ordinals, hash_bytes(&item, sizeof item, 0) | 1))++;
    return (ItemId){db_intern(db, &item, sizeof item)};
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
    return number_among_equals(db, item, ordinals);
}

// The nodes are interned, so the item's firewalls outlive this result without a copy of their own.
static uint64_t intern_nodes(Db *db, Tree *tree) {
    if (!tree->count) return 0;
    uint64_t id = db_intern(db, tree->items, tree->count * sizeof(Node));
    tree->items = db_interned(db, id);
    return id;
}

static void take_new_items(Db *db, FileId file, const ParsedFile *parsed, FileItem *items, Map *ordinals) {
    for (size_t i = 0; i < parsed->items.count; i++) {
        const ParsedItem *item = &parsed->items.items[i];
        ItemId parent = item->parent < 0 ? (ItemId){0} : items[item->parent].id;
        items[i] = (FileItem){identify(db, file, parent, tree_root(item->header.tree), ordinals),
                              .has_errors = item->has_errors, .header = item->header, .body = item->body};
        items[i].header_nodes = intern_nodes(db, &items[i].header.tree);
        items[i].body_nodes = intern_nodes(db, &items[i].body.tree);
        for (int32_t up = item->parent; up >= 0; up = parsed->items.items[up].parent) items[up].descendants++;
    }
}

// The edit may have added or removed an item's equal, which changes its ordinal and the ids of its members.
static void take_old_items(Db *db, const FileItem *old, size_t count, FileItem *items, ItemId parent, Map *ordinals) {
    for (size_t i = 0; i < count; i += 1 + old[i].descendants) {
        Item item = *item_of(db, old[i].id);
        item.parent = parent;
        items[i] = old[i];
        items[i].id = number_among_equals(db, item, ordinals);
        take_old_items(db, old + i + 1, old[i].descendants, items + i + 1, items[i].id, ordinals);
    }
}

static NodeSpan *move_spans(ParsedTree *tree, NodeSpan *restrict to, uint32_t shift) {
    const NodeSpan *restrict from = tree->spans;
    size_t count = tree->tree.count;
    for (size_t i = 0; i < count; i++)
        to[i] = (NodeSpan){from[i].start + shift, from[i].end + shift, from[i].focus + shift};
    tree->spans = count ? to : NULL;
    return to + count;
}

static void keep_spans(Db *db, FileItem *items, size_t count, const Reparse *reparse) {
    size_t total = 0;
    for (size_t i = 0; i < count; i++) total += items[i].header.tree.count + items[i].body.tree.count;
    NodeSpan *spans = engine_keep(db->engine, NULL, total * sizeof *spans);
    for (size_t i = 0; i < count; i++) {
        uint32_t shift = i < count - reparse->items_after ? 0 : reparse->shift;
        spans = move_spans(&items[i].body, move_spans(&items[i].header, spans, shift), shift);
    }
}

static int compare_ids(const void *left, const void *right) {
    uint64_t left_id = ((const FileItemIndex *)left)->id.hash;
    uint64_t right_id = ((const FileItemIndex *)right)->id.hash;
    return ORDER_OF(left_id, right_id);
}

static Reparse parse_changes(Db *db, FileId file, Text text, const FileSyntax *old) {
    uint64_t origin = file_of(db, file)->origin;
    if (origin_is_command_line(origin)) {
        return (Reparse){.file = (origin == ORIGIN_TYPE ? parse_type_text
                                                        : parse_expression_text)(&db->interner, db_scratch(db), text)};
    }
    ParsedFile before = {.errors = {old->errors.items, old->errors.count},
                         .line_starts = {old->line_starts.items, old->line_starts.count},
                         .stretches = old->stretches};
    return reparse_file(&db->interner, db_scratch(db), text, &before);
}

// Items that lie apart from the edit are copied from the last result.
FileSyntax compute_file_syntax(Db *db, FileId key) {
    const FileText *text = file_text(db, key);
    if (text->error) return (FileSyntax){0};
    const FileSyntax *old = engine_previous(db->engine);
    Reparse reparse = parse_changes(db, key, text->text, old);
    size_t after = reparse.items_after;
    size_t count = reparse.items_before + reparse.file.items.count + after;
    FileItem *items = engine_keep(db->engine, NULL, count * sizeof *items);
    FileItemIndex *by_id = engine_keep(db->engine, NULL, count * sizeof *by_id);
    FileSyntax syntax = {.text = text->fingerprint, .items = {items, count}, .by_id = {by_id, count}};
    KEEP(db, syntax.errors, reparse.file.errors);
    KEEP(db, syntax.line_starts, reparse.file.line_starts);
    KEEP(db, syntax.stretches, reparse.file.stretches);
    if (!count) return syntax;

    Map ordinals = {0};
    take_old_items(db, old->items.items, reparse.items_before, items, (ItemId){0}, &ordinals);
    take_new_items(db, key, &reparse.file, items + reparse.items_before, &ordinals);
    if (after)
        take_old_items(db, old->items.items + old->items.count - after, after, items + count - after, (ItemId){0},
                       &ordinals);
    keep_spans(db, items, count, &reparse);
    for (size_t i = 0; i < count; i++) {
        by_id[i] = (FileItemIndex){items[i].id, i};
        items[i].line = file_item_find_line(&syntax, &items[i]);
    }
    qsort(by_id, count, sizeof *by_id, compare_ids);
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

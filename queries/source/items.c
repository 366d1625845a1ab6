// The firewalls between a file's syntax and everything that reads one item of it.
#include "queries/source/items.h"

const Item *item_of(Db *db, ItemId item) {
    return db_interned(db, item.hash);
}

bool item_is_type(Db *db, ItemId item) {
    NodeKind kind = item_of(db, item)->kind;
    return kind == ITEM_STRUCT || kind == ITEM_UNION || kind == ITEM_ENUM || kind == ITEM_NAMED_TYPE ||
           kind == ITEM_REGISTER || kind == ITEM_INTERFACE;
}

ItemList compute_file_items(Db *db, FileId key) {
    const FileSyntax *syntax = file_syntax(db, key);
    Array(ItemId) ids = {0};
    FOR_EACH (item, syntax->items) PUSH(db, &ids, item->id);
    ItemList list;
    KEEP(db, list, ids);
    return list;
}

static const FileItem *find_item(Db *db, ItemId item) {
    return file_syntax_find(file_syntax(db, item_of(db, item)->file), item);
}

ItemList compute_item_children(Db *db, ItemId key) {
    const FileItem *parent = find_item(db, key);
    Array(ItemId) ids = {0};
    for (size_t i = 1; parent && i <= parent->descendants; i += 1 + parent[i].descendants) PUSH(db, &ids, parent[i].id);
    ItemList list;
    KEEP(db, list, ids);
    return list;
}

ItemTree compute_item_header(Db *db, ItemId key) {
    const FileItem *item = find_item(db, key);
    if (!item) return (ItemTree){0};
    bool has_errors = false;
    FOR_EACH (node, item->header.tree) has_errors |= node->kind == NODE_ERROR;
    return (ItemTree){item->header.tree, has_errors, item->header_nodes};
}

ItemTree compute_item_body(Db *db, ItemId key) {
    const FileItem *item = find_item(db, key);
    return item ? (ItemTree){item->body.tree, item->has_errors, item->body_nodes} : (ItemTree){0};
}

void item_tree_fingerprint(Fingerprint *sum, const ItemTree *tree) {
    uint64_t words[] = {tree->nodes, tree->has_errors};
    FINGERPRINT_VALUE(sum, words);
}

const Node *item_root(Db *db, ItemId item) {
    enum { MOST_PARTS = 8 };
    static const Node MISSING[MOST_PARTS + 1] = {{.kind = NODE_ERROR, .children = 1, .count = MOST_PARTS}};
    Tree tree = item_header(db, item)->tree;
    return tree.count ? tree_root(tree) : MISSING;
}

Site item_site(Db *db, ItemId item, const Node *header_node) {
    Tree tree = item_header(db, item)->tree;
    return tree.count ? (Site){item, (NodeRef)(header_node - tree.items)} : site_of_item(item);
}

const Node *item_attribute(Db *db, ItemId item, const char *name) {
    const Node *attributes = node_child(item_root(db, item), ITEM_ATTRIBUTES);
    FOR_CHILDREN (attribute, attributes, 0) {
        if (attribute->kind == NODE_ATTRIBUTE && symbol_is(node_child(attribute, 0)->text, name)) return attribute;
    }
    return NULL;
}

#include "queries/ide/mentions.h"

#include "core/base/order.h"
#include "queries/layout/modifiers.h"
#include "queries/types/check/checker.h"

#include <stdlib.h>

static void declare(Db *db, NameLog *name_log, Tree header, const Node *name, MentionKind kind, Site target) {
    if (name->kind != NODE_NAME || name->flags & NODE_IS_BLANK) return;
    name_log_add(db, name_log, (Mention){(NodeRef)(name - header.items), kind, MENTION_DECLARES, .target = target});
}

// The names that a header introduces, which the checker has no reason to look up.
static void declare_header(Db *db, NameLog *name_log, Tree header) {
    ItemId item = name_log->item;
    FOR_EACH (node, header) {
        Site site = {item, (uint64_t)(node - header.items)};
        const Node *name = node_child(node, 0);
        if (node->kind == NODE_FIELD || node->kind == NODE_VARIANT || node->kind == NODE_ENUM_MEMBER)
            declare(db, name_log, header, name, MENTION_PART, site);
        if (node->kind == NODE_GENERIC) declare(db, name_log, header, name, MENTION_GENERIC, site);
        if (node->kind == NODE_PARAMETER)
            declare(db, name_log, header, name, MENTION_LOCAL, (Site){item, (uint64_t)(name - header.items)});
    }
    const Node *root = tree_root(header);
    MentionKind kind = root->kind == ITEM_IMPORT ? MENTION_MODULE : MENTION_ITEM;
    if (root->kind != ITEM_MODULE) declare(db, name_log, header, node_child(root, ITEM_NAME), kind, site_of_item(item));
}

static void rehearse(Db *db, QueryRef query) {
    engine_rehearse(db->engine, query);
}

// A function with a pack is checked only for its instances. Any of them resolves its names.
static void rehearse_with_pack(Db *db, ItemId function) {
    TypeArray arguments = {0};
    FOR_EACH (generic, item_generics(db, function)->parameters) {
        TypeId sample = type_make(db, (Type){.kind = TYPE_PACK}, TYPES(PRIMITIVE(TYPE_INT)));
        PUSH(db, &arguments, generic->is_pack ? sample : generic->type);
    }
    InstanceId instance = instance_of_item(db, function, (TypeList){arguments.items, arguments.count});
    if (instance.hash) rehearse(db, checked_body_ref(db, instance));
}

static int by_node(const void *left_item, const void *right_item) {
    const Mention *left = left_item;
    const Mention *right = right_item;
    return ORDER_OF(left->node, right->node);
}

Mentions compute_item_mentions(Db *db, ItemId item) {
    NameLog name_log = {.item = item};
    db->name_log = &name_log;
    Tree header = item_header(db, item)->tree;
    if (!header.count) return (Mentions){0};
    declare_header(db, &name_log, header);
    types_visit_item(db, item, rehearse);
    const Node *root = tree_root(header);
    if (root->kind == ITEM_STRUCT) rehearse(db, layout_modifiers_ref(db, item));
    if (root->kind == ITEM_IMPL && node_present(node_child(root, ITEM_PARTS))) {
        Checker checker = checker_for_header(db, item);
        resolve_type(&checker, node_child(root, ITEM_PARTS));
    }
    if (root->kind == ITEM_FUNCTION && root->flags & NODE_HAS_BODY && item_signature(db, item)->flags & SIGNATURE_PACK)
        rehearse_with_pack(db, item);
    if (name_log.mentions.count) qsort(name_log.mentions.items, name_log.mentions.count, sizeof(Mention), by_node);
    Mentions mentions;
    KEEP(db, mentions, name_log.mentions);
    return mentions;
}

const Mention *mention_of(Db *db, Site site) {
    const Mentions *all = item_mentions(db, site.item);
    Mention wanted = {.node = (NodeRef)site.node};
    return all->count ? bsearch(&wanted, all->items, all->count, sizeof wanted, by_node) : NULL;
}

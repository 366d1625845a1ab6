#include "queries/types/check/checker.h"

NameLog *name_log_for(Db *db, ItemId item) {
    return engine_is_running(db->engine, QUERY_item_mentions) && SAME(db->name_log->item, item) ? db->name_log : NULL;
}

static Mention *find(const NameLog *name_log, NodeRef node) {
    size_t position = map_get(&name_log->by_node, (uint64_t)node + 1);
    return position ? &name_log->mentions.items[position - 1] : NULL;
}

void name_log_add(Db *db, NameLog *name_log, Mention mention) {
    Mention *earlier = find(name_log, mention.node);
    if (earlier) {
        *earlier = mention;
    } else if (mention.node != NODE_OF_NAME) {
        PUSH(db, &name_log->mentions, mention);
        *map_slot(db_scratch(db), &name_log->by_node, (uint64_t)mention.node + 1) = name_log->mentions.count;
    }
}

void name_log_target(const Checker *checker, const Node *name, MentionKind kind, Site target, TypeId type) {
    if (!checker->name_log || (kind < MENTION_VALUE_SUBJECT && name->kind != NODE_NAME)) return;
    name_log_add(checker->db, checker->name_log,
                 (Mention){node_ref(checker, name), kind, .target = target, .type = type});
}

void name_log_item(const Checker *checker, const Node *name, ItemId item) {
    name_log_target(checker, name, MENTION_ITEM, site_of_item(item), NO_HINT);
}

void name_log_part(const Checker *checker, const Node *name, TypeId owner, size_t index) {
    if (!checker->name_log) return;
    Db *db = checker->db;
    const Shape *shape = shape_of(db, owner);
    if (index >= shape->parts.count) return;
    const Part *part = &shape->parts.items[index];
    TypeKind kind = type_kind(db, owner);
    TypeId type = kind == TYPE_STRUCT || kind == TYPE_PAYLOAD ? type_part_lazily(db, owner, index) : owner;
    if (part->binding.hash) {
        name_log_target(checker, name, MENTION_ITEM, site_of_item(part->binding), type);
    } else {
        name_log_target(checker, name, MENTION_PART, (Site){type_of(db, owner)->item, part->node}, type);
    }
}

void name_log_function(const Checker *checker, const Node *callee, ItemId function, bool is_called) {
    if (!checker->name_log) return;
    if (callee->kind == NODE_INDEX) callee = node_child(callee, 0);
    if (callee->kind == NODE_MEMBER) callee = node_child(callee, 1);
    Mention *mention = find(checker->name_log, node_ref(checker, callee));
    // A `new` names the type, and a call that the compiler writes names nothing.
    if (!mention || mention->kind != MENTION_ITEM || item_of(checker->db, mention->target.item)->kind != ITEM_FUNCTION)
        return;
    mention->target = site_of_item(function);
    mention->flags = is_called ? MENTION_CALLS : 0;
}

// A capture declares its name again, and both stand for the first declaration.
void name_log_local(const Checker *checker, const Node *name, const Node *declaration, TypeId type) {
    if (!checker->name_log || name->flags & NODE_IS_SELF) return;
    const Mention *declared = find(checker->name_log, node_ref(checker, declaration));
    if (declared && declared->kind == MENTION_LOCAL)
        name_log_target(checker, name, MENTION_LOCAL, declared->target, type);
}

void name_log_declaration(const Checker *checker, const Binding *binding) {
    const Node *name = binding->declaration;
    if (!checker->name_log || name->kind != NODE_NAME || !SAME(name->text, binding->name) || name->flags & NODE_IS_SELF)
        return;
    bool is_mutable = checker->locals.items[binding->local].flags & LOCAL_MUTABLE;
    NodeRef node = node_ref(checker, name);
    const Mention *earlier = find(checker->name_log, node);
    if (earlier && (earlier->kind != MENTION_LOCAL || !(earlier->flags & MENTION_DECLARES))) return;
    uint16_t flags = MENTION_DECLARES | (is_mutable ? MENTION_IS_MUTABLE : 0);
    name_log_add(checker->db, checker->name_log,
                 (Mention){node, MENTION_LOCAL, flags, {checker->item, node}, binding->type});
}

void name_log_type(const Checker *checker, const Node *name, TypeId type, bool names_type) {
    if (!checker->name_log || !type.hash || name->kind != NODE_NAME) return;
    const Mention *earlier = find(checker->name_log, node_ref(checker, name));
    Mention mention = earlier ? *earlier : (Mention){.node = node_ref(checker, name)};
    mention.type = type;
    if (names_type) mention.flags |= MENTION_NAMES_TYPE;
    name_log_add(checker->db, checker->name_log, mention);
}

// Constructing the variants of unions, `Option` and `Result` among them.
#include "queries/types/check/checker.h"

Meaning builtin_variant(Checker *checker, Symbol word) {
    bool is_option = symbol_is(word, "Some") || symbol_is(word, "None");
    uint32_t index = symbol_is(word, "Some") ? VARIANT_SOME : symbol_is(word, "Err") ? VARIANT_ERR : 0;
    return (Meaning){
        .kind = MEANING_VARIANT, .index = index, .item = core_item(checker->db, is_option ? "Option" : "Result")};
}

static const char *variant_name(Checker *checker, ItemId item, uint32_t index) {
    return db_spelling(checker->db, type_shape(checker->db, (PartKey){.item = item})->parts.items[index].name);
}

// The union that a payload of this type fixes; none if it leaves a parameter open.
static TypeId infer_union(Checker *checker, Meaning variant, TypeId payload) {
    Db *db = checker->db;
    TypeList arguments;
    TypeId *bindings = start_bindings(checker, (Member){variant.item, variant.arguments}, NO_TYPES, &arguments);
    TypeId pattern = *declared_part_type(db, (PartKey){.item = variant.item, .index = variant.index});
    if (!bindings || !type_match(db, pattern, payload, bindings)) return NO_HINT;
    return type_declared(db, variant.item, arguments);
}

typedef enum { EVIDENCE_TYPED, EVIDENCE_LITERAL, EVIDENCE_DOUBTFUL, EVIDENCE_KINDS } Evidence;

// An array or a `Type.Variant` may need the very type that is being inferred.
static Evidence evidence_of(Checker *checker, const Node *value) {
    if (literal_class(checker, value)) return EVIDENCE_LITERAL;
    return names_open_variant(checker, value) || value->kind == NODE_ARRAY ? EVIDENCE_DOUBTFUL : EVIDENCE_TYPED;
}

// The fields that are written are the evidence, the surest first. Their trees are built again once the union is known.
static TypeId infer_from_fields(Checker *checker, const Node *node, Meaning variant) {
    Db *db = checker->db;
    TypeList arguments;
    TypeId *bindings = start_bindings(checker, (Member){variant.item, variant.arguments}, NO_TYPES, &arguments);
    const Shape *fields = type_shape(db, (PartKey){variant.item, variant.index + 1, 0});
    for (Evidence evidence = 0; bindings && evidence < EVIDENCE_KINDS; evidence++) {
        FOR_CHILDREN (entry, node, 1) {
            int field = entry->kind == NODE_ENTRY ? shape_find(fields, node_child(entry, 0)->text) : -1;
            if (field < 0 || evidence_of(checker, node_child(entry, 1)) != evidence) continue;
            TypeId pattern = *declared_part_type(db, (PartKey){variant.item, variant.index + 1, (uint32_t)field});
            if (!pattern.hash || type_substitute(db, pattern, arguments).hash) continue;
            const Node *value = node_child(entry, 1);
            TypeId type = evidence == EVIDENCE_LITERAL ? literal_default(checker, value)
                                                       : check_operand(checker, value, NO_HINT)->type;
            if (type.hash) type_match(db, pattern, type, bindings);
        }
    }
    return type_declared(db, variant.item, arguments);
}

static Draft *report_form(Checker *checker, const Node *node, const char *name, TypeId payload) {
    const char *form = SAME(payload, VOID)                               ? ""
                       : type_kind(checker->db, payload) == TYPE_PAYLOAD ? " { field: value }"
                                                                         : "(value)";
    return check_error(checker, node, DIAG_INVALID_LITERAL, "this variant is written `%s%s`", name, form);
}

static Draft *build(Checker *checker, const Node *node, TypeId type, uint32_t index, Draft *operand) {
    Db *db = checker->db;
    const char *name = variant_name(checker, type_of(db, type)->item, index);
    TypeId payload = type_part(db, type, index);
    if (!payload.hash) return check_failed(checker, node);
    bool has_fields = type_kind(db, payload) == TYPE_PAYLOAD;
    if (node->kind == NODE_LITERAL) {
        return has_fields ? draft_variant(checker, node, type, index, check_record(checker, node, payload))
                          : report_form(checker, node, name, payload);
    }
    bool is_bare = SAME(*declared_part_type(db, (PartKey){.item = type_of(db, type)->item, .index = index}), VOID);
    size_t given = node->kind == NODE_CALL ? node_count(node) - 1 : 0;
    if (is_bare != (node->kind != NODE_CALL) || has_fields || given > 1 || (!given && !SAME(payload, VOID))) {
        if (!is_bare && SAME(payload, VOID))
            return check_error(checker, node, DIAG_INVALID_LITERAL, "this variant is written `%s()`", name);
        return report_form(checker, node, name, payload);
    }
    if (!given) return draft_variant(checker, node, type, index, NULL);
    if (!operand) operand = check_operand(checker, node_child(node, 1), payload);
    return draft_variant(checker, node, type, index, coerce(checker, operand, payload, false));
}

Draft *check_variant(Checker *checker, const Node *node, Meaning variant, TypeId hint) {
    Db *db = checker->db;
    if (variant.type.hash) return build(checker, node, variant.type, variant.index, NULL);
    TypeId underlying = type_underlying(db, hint);
    if (type_kind(db, underlying) == TYPE_UNION && SAME(type_of(db, underlying)->item, variant.item)) {
        Draft *value = build(checker, node, underlying, variant.index, NULL);
        return SAME(underlying, hint) ? value : constrain(checker, value, hint);
    }
    Draft *operand = NULL;
    TypeId type = NO_HINT;
    if (node->kind == NODE_LITERAL) {
        type = infer_from_fields(checker, node, variant);
    } else if (node->kind == NODE_CALL && node_count(node) == 2) {
        operand = check_operand(checker, node_child(node, 1), NO_HINT);
        if (draft_failed(operand)) return operand;
        type = infer_union(checker, variant, operand->type);
    }
    if (type.hash) return build(checker, node, type, variant.index, operand);
    const char *name = variant_name(checker, variant.item, variant.index);
    if (!hint.hash) return check_needs_type(checker, node, db_format(db, "`%s`", name));
    return check_error(checker, node, DIAG_TYPE_MISMATCH, "expected `%s`, but `%s` makes a value of `%s`",
                       show(checker, hint), name, item_spelling(db, variant.item));
}

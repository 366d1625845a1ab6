// `=`, `<-` and `op=`, on places, map entries and properties.
#include "queries/types/check/checker.h"
#include "queries/types/check/foreign.h"

static bool is_compound(const Node *node) {
    return node->op != OP_NONE && node->op != OP_MOVE;
}

// The value to store. `current` is what the target holds now, for `op=`.
static Draft *check_stored(Checker *checker, const Node *node, TypeId type, Draft *current) {
    const Node *written = node_child(node, 1);
    if (node->op == OP_MOVE)
        return coerce(checker, draft_move(checker, written, check_written(checker, written, type)), type, false);
    if (!is_compound(node)) return check_value(checker, written, type);
    Draft *value = check_arithmetic(checker, node, node->op, current, written);
    if (draft_failed(value) || !SAME(value->type, type)) return coerce(checker, value, type, false);
    // On a constrained target `try` is for the contract alone, and the operator itself still panics.
    if (value->kind == EXPR_ARITHMETIC && type_has_contracts(checker->db, type)) value->handler = 0;
    return constrain(checker, value, type);
}

static Draft *assign_property(Checker *checker, const Node *node, PropertyUse use, TypeId type) {
    Drafts prelude = {0};
    if (is_compound(node) && use.receiver && !draft_is_simple_place(use.receiver))
        PUSH(checker->db, &prelude, make_alias(checker, &use.receiver));
    Draft *current = is_compound(node) ? call_accessor(checker, node, use, NULL) : NULL;
    Draft *call = call_accessor(checker, node, use, check_stored(checker, node, type, current));
    if (is_core(checker, call->type, CORE_RESULT)) {
        if (checker->attempt) return with_prelude(checker, prelude, unwrap(checker, call));
        Draft *failed = check_error(checker, node, DIAG_TRY_REQUIRED, "the setter of this property may fail");
        report_help(checker->db, "write `try` before the assignment");
        return failed;
    }
    return with_prelude(checker, prelude, call);
}

static Draft *insert_entry(Checker *checker, const Node *node, Draft *map, const Node *key) {
    Db *db = checker->db;
    Draft *key_value = check_value(checker, key, type_argument(db, map->type, 0));
    Draft *value = check_stored(checker, node, type_argument(db, map->type, 1), NULL);
    if (checker->attempt)
        return may_fail(checker, DRAFT(checker, EXPR_INSERT, node, VOID, map, key_value, value), CORE_COLLECTION_ERROR);
    Draft *failed = check_error(checker, node, DIAG_TRY_REQUIRED, "storing into a map may need room, which can fail");
    report_help(db, "write `try` before the assignment");
    return failed;
}

static bool require_place(Checker *checker, const Draft *target) {
    if (draft_failed(target)) return false;
    if (draft_is_lasting(checker, target)) return true;
    check_error(checker, target->at, DIAG_INVALID_ASSIGNMENT, "this is a temporary value, so it cannot be assigned");
    if (draft_is_place(target))
        report_note(checker->db, "a call or a property gives a copy, and changing a part of that would be lost");
    return false;
}

static Draft *assign_bits(Checker *checker, const Node *node, Draft *target) {
    BitField access = *target->bit_field;
    Drafts prelude = {0};
    if (access.place && !require_place(checker, access.place)) return check_failed(checker, node);
    if (access.place && !draft_is_simple_place(access.place)) {
        PUSH(checker->db, &prelude, make_alias(checker, &access.place));
        Draft *bits =
            draft_retype(checker, node, as_value(checker, access.place), type_base(checker->db, access.whole));
        target = with_bit_field(checker, field_from_bits(checker, node, bits, access.field), target->bit_field);
    }
    return with_prelude(checker, prelude,
                        assign_bit_field(checker, node, access, check_stored(checker, node, target->type, target)));
}

static const Draft *outermost(const Draft *place) {
    while (draft_is_place(place) && place->count && place->kind != EXPR_TEMPORARY) place = place->children[0];
    return place;
}

// Whether the place is in a collection that can move or remove its elements.
static bool is_in_collection(Checker *checker, const Draft *place) {
    for (; place != outermost(place); place = place->children[0]) {
        TypeKind whole = type_kind(checker->db, place->children[0]->type);
        if (place->kind == EXPR_ENTRY || (place->kind == EXPR_ELEMENT && whole == TYPE_STRUCT)) return true;
    }
    return false;
}

static bool may_restructure(const Draft *value, const Draft *root) {
    if (root->kind == EXPR_STATIC && (value->kind == EXPR_CALL || value->kind == EXPR_CALL_VALUE)) return true;
    bool borrows = value->kind == EXPR_BORROW && value->flags & (EXPR_MUTABLE | EXPR_RECEIVER);
    if (borrows || value->kind == EXPR_ASSIGN || value->kind == EXPR_INSERT) {
        const Draft *changed = outermost(value->children[0]);
        if (changed->kind == root->kind && changed->index == root->index) return true;
    }
    for (size_t i = 0; i < value->count; i++) {
        if (may_restructure(value->children[i], root)) return true;
    }
    return false;
}

// Evaluates the indexes and keys on the way to a place in the prelude, so that the place can be found twice.
static void name_selectors(Checker *checker, Draft *place, Drafts *prelude) {
    if (place == outermost(place)) return;
    name_selectors(checker, place->children[0], prelude);
    if (place->kind == EXPR_ENTRY) PUSH(checker->db, prelude, make_alias(checker, &place->children[1]));
    if (place->kind != EXPR_ELEMENT || place->children[1]->kind == EXPR_INTEGER) return;
    Draft *index = place->children[1];
    uint32_t local = hidden_local(checker, index->at, index->type, 0);
    PUSH(checker->db, prelude, draft_let(checker, index->at, local, index));
    place->children[1] = as_value(checker, draft_local(checker, index->at, local));
}

// In `self.items[i] = self.Next()` the value may move the element. So the element is found before it, for its check,
// and again after it, for the store.
static Draft *assign_found_twice(Checker *checker, const Node *node, Draft *target, Draft *alias, Draft *value) {
    Drafts prelude = {0};
    name_selectors(checker, target, &prelude);
    Draft *named = target;
    PUSH(checker->db, &prelude, alias ? alias : make_alias(checker, &named));
    uint32_t local = hidden_local(checker, node, target->type, 0);
    PUSH(checker->db, &prelude, draft_let(checker, node, local, value));
    Draft *stored = draft_move(checker, node, draft_local(checker, node, local));
    return with_prelude(checker, prelude, DRAFT(checker, EXPR_ASSIGN, node, VOID, target, stored));
}

static Draft *assign_place(Checker *checker, const Node *node, Draft *target) {
    if (target->bit_field) return assign_bits(checker, node, target);
    if (!require_place(checker, target)) {
        check_meaning(checker, node_child(node, 1), NO_HINT, false);
        return check_failed(checker, node);
    }
    Draft *named = target;
    Draft *alias = is_compound(node) && !draft_is_simple_place(target) ? make_alias(checker, &named) : NULL;
    Draft *value = check_stored(checker, node, target->type, named);
    if (target->kind == EXPR_FIELD) value = fit_c_field(checker, target->children[0]->type, target->index, value);
    const Draft *root = outermost(target);
    if (root->kind != EXPR_TEMPORARY && is_in_collection(checker, target) && may_restructure(value, root))
        return assign_found_twice(checker, node, target, alias, value);
    Drafts prelude = {0};
    if (alias) PUSH(checker->db, &prelude, alias);
    Draft *assignment = DRAFT(checker, EXPR_ASSIGN, node, VOID, named, value);
    return with_prelude(checker, prelude, with_flags(assignment, is_compound(node) ? EXPR_COMPOUND : 0));
}

Draft *check_assignment(Checker *checker, const Node *node) {
    const Node *written = node_child(node, 0);
    PropertyUse use = {0};
    Meaning target;
    if (written->kind == NODE_MEMBER) {
        target = check_member(checker, written, false, &use);
    } else if (written->kind == NODE_NAME && !bindings_find(checker, written->text) &&
               is_bare_member(checker, written)) {
        target = bare_member(checker, written, &use);
    } else if (written->kind == NODE_INDEX && node_count(written) == 2 && !is_compound(node)) {
        Draft *subject = as_indexable(checker, check_operand(checker, node_child(written, 0), NO_HINT));
        if (type_is_map(checker->db, subject->type))
            return insert_entry(checker, node, subject, node_child(written, 1));
        target = means_value(check_index(checker, written, subject));
    } else {
        target = check_meaning(checker, written, NO_HINT, false);
    }
    if (target.kind != MEANING_VALUE) {
        return check_error(checker, written, DIAG_INVALID_ASSIGNMENT, "%s cannot be assigned",
                           describe_meaning(checker, target));
    }
    return use.property.item.hash && !draft_failed(target.value)
               ? assign_property(checker, node, use, target.value->type)
               : assign_place(checker, node, target.value);
}

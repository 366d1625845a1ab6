// `=`, `<-` and `op=`, on places, map entries and properties.
#include "queries/types/check/checker.h"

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

static Draft *assign_place(Checker *checker, const Node *node, Draft *target) {
    if (target->bit_field) return assign_bits(checker, node, target);
    if (!require_place(checker, target)) {
        check_meaning(checker, node_child(node, 1), NO_HINT, false);
        return check_failed(checker, node);
    }
    Drafts prelude = {0};
    if (is_compound(node) && !draft_is_simple_place(target)) PUSH(checker->db, &prelude, make_alias(checker, &target));
    Draft *assignment =
        DRAFT(checker, EXPR_ASSIGN, node, VOID, target, check_stored(checker, node, target->type, target));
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

// `==`, ordering, and `in`.
#include "queries/types/check/checker.h"
#include "queries/types/dependent.h"

// A scalar is compared by value, and anything else where it lies.
static Draft *as_compared(Checker *checker, Draft *operand) {
    if (type_scalar(checker->db, operand->type) == SCALAR_NONE) return as_place(checker, operand);
    bool is_exclusive =
        type_kind(checker->db, operand->type) == TYPE_REFERENCE && type_is_mutable(checker->db, operand->type);
    return is_exclusive ? draft_borrow(checker, draft_dereference(checker, operand->at, operand), false)
                        : as_value(checker, operand);
}

static bool require_trait(Checker *checker, const Node *at, TypeId type, bool needs_order) {
    Db *db = checker->db;
    Traits traits = *type_traits(db, type);
    if (traits & (needs_order ? TRAIT_ORDERED : TRAIT_COMPARABLE) && type.hash != TYPE_VOID) return true;
    if (!(traits & TRAIT_VALID)) return !check_failed(checker, at);
    check_error(checker, at, needs_order ? DIAG_NOT_ORDERED : DIAG_NOT_COMPARABLE, "values of type `%s` %s",
                show(checker, type), needs_order ? "have no order" : "cannot be compared");
    if (type_kind(db, type) == TYPE_PARAMETER)
        report_note(db, "a generic body is checked against its constraints, and none grants operators");
    if (type_kind(db, type) == TYPE_REFERENCE) report_help(db, "to compare the values, write `*` before each");
    return false;
}

static bool require_same(Checker *checker, const Node *at, const Draft *left, const Draft *right) {
    if (draft_failed(left) || draft_failed(right)) return false;
    if (SAME(left->type, right->type)) return true;
    Db *db = checker->db;
    check_error(checker, at, DIAG_TYPE_MISMATCH, "`%s` cannot be compared with `%s`", show(checker, left->type),
                show(checker, right->type));
    if (type_kind(db, left->type) == TYPE_REFERENCE || type_kind(db, right->type) == TYPE_REFERENCE) {
        report_help(db, "a reference is never read implicitly: write `*` before it");
    } else {
        report_note(db, "both operands must have one type");
    }
    return false;
}

Draft *compare(Checker *checker, const Node *at, Operator op, Draft *left, Draft *right) {
    if (left->kind == EXPR_NULL || right->kind == EXPR_NULL) {
        Draft *failed = check_error(checker, at, DIAG_NOT_COMPARABLE, "a pointer is not compared with `null`");
        report_help(checker->db, "write `pointer is null`");
        return failed;
    }
    if (!SAME(left->type, right->type) && is_core(checker, left->type, CORE_QUANTITY) &&
        is_core(checker, right->type, CORE_QUANTITY)) {
        right = coerce(checker, right, left->type, false);
    }
    left = as_compared(checker, left);
    right = as_compared(checker, right);
    bool is_open = !SAME(left->type, right->type) && types_may_agree(checker->db, left->type, right->type);
    if (!(is_open || require_same(checker, at, left, right)) ||
        !require_trait(checker, at, left->type, op > OP_NOT_EQUAL))
        return check_failed(checker, at);
    return with_flags(with_op(DRAFT(checker, EXPR_COMPARE, at, BOOL, left, right), op), is_open ? EXPR_OPEN : 0);
}

Draft *check_in_range(Checker *checker, const Node *at, Draft *subject, const Node *range) {
    Draft *bounds[2] = {0};
    bool is_valid = !draft_failed(subject) && require_trait(checker, at, subject->type, true);
    for (size_t i = 0; i < COUNT_OF(bounds); i++) {
        if (!node_present(node_child(range, i))) continue;
        bounds[i] = as_compared(checker, check_beside(checker, node_child(range, i), subject->type));
        is_valid = is_valid && require_same(checker, bounds[i]->at, subject, bounds[i]);
    }
    Draft *test = DRAFT(checker, EXPR_IN_RANGE, at, is_valid ? BOOL : NO_HINT, as_compared(checker, subject), bounds[0],
                        bounds[1]);
    return with_flags(test, range->flags & NODE_EXCLUSIVE ? EXPR_EXCLUSIVE : 0);
}

static Draft *check_range_membership(Checker *checker, const Node *node) {
    const Node *subject = node_child(node, 0);
    const Node *range = node_child(node, 1);
    TypeId hint = NO_HINT;
    // A literal subject takes the type of a bound that has one. That bound is checked again below, for the tree.
    for (size_t i = 0; i < 2 && !hint.hash && literal_class(checker, subject); i++) {
        const Node *bound = node_child(range, i);
        if (node_present(bound) && !literal_class(checker, bound)) hint = check_operand(checker, bound, NO_HINT)->type;
    }
    if (!hint.hash && literal_class(checker, subject)) {
        SharedLiterals shared = {0};
        literals_share(checker, &shared, subject);
        FOR_CHILDREN (bound, range, 0) {
            if (literal_class(checker, bound)) literals_share(checker, &shared, bound);
        }
        hint = shared.type;
    }
    return check_in_range(checker, node, check_beside(checker, subject, hint), range);
}

static Draft *check_element_membership(Checker *checker, const Node *node) {
    Db *db = checker->db;
    const Node *written = node_child(node, 0);
    Draft *wanted = literal_class(checker, written) ? NULL : check_operand(checker, written, NO_HINT);
    TypeId hint = wanted ? type_slice(db, wanted->type, false) : NO_HINT;
    Draft *items = as_indexable(checker, check_operand(checker, node_child(node, 1), hint));
    TypeKind kind = type_kind(db, items->type);
    if (draft_failed(items)) return items;
    if (kind != TYPE_ARRAY && kind != TYPE_SLICE && !is_core(checker, items->type, CORE_DYNAMIC_ARRAY)) {
        Draft *failed =
            check_error(checker, node, DIAG_INVALID_MEMBERSHIP, "`in` cannot search `%s`", show(checker, items->type));
        report_help(db, "it takes a range, an array or a slice; strings and collections have `Contains`");
        return failed;
    }
    TypeId element = type_sequence_element(db, items->type);
    if (!wanted) wanted = check_beside(checker, written, element);
    if (!SAME(wanted->type, element)) return report_mismatch(checker, written, element, wanted->type);
    if (!require_trait(checker, node, element, false)) return check_failed(checker, node);
    return call_instance(
        checker, node, instance_of_core(db, "_Contains", TYPES(element)),
        DRAFTS(draft_borrow(checker, as_place(checker, wanted), false), whole_slice(checker, items, false)));
}

Draft *check_membership(Checker *checker, const Node *node) {
    Draft *test = node_child(node, 1)->kind == NODE_RANGE ? check_range_membership(checker, node)
                                                          : check_element_membership(checker, node);
    return node->op == OP_NOT_IN && !draft_failed(test) ? draft_not(checker, test) : test;
}

// Prefix operators, arithmetic, and `ref`.
#include "queries/declarations/declarations.h"
#include "queries/types/check/checker.h"
#include "queries/types/dependent.h"

Draft *check_beside(Checker *checker, const Node *node, TypeId other) {
    LiteralClass class = literal_class(checker, node);
    bool is_named = type_kind(checker->db, other) == TYPE_NAMED;
    if (is_quantity_literal(node) && type_has_contracts(checker->db, other)) {
        Draft *quantity = check_operand(checker, node, type_underlying(checker->db, other));
        bool suits =
            !draft_failed(quantity) && SAME(type_unit(checker->db, quantity->type), type_unit(checker->db, other));
        return suits ? draft_retype(checker, node, quantity, other) : quantity;
    }
    if (!is_named || class == LITERAL_NONE || class == LITERAL_CONSTRUCTED || !literal_suits(checker, node, other)) {
        return check_operand(checker, node, other);
    }
    // An operand is no value of the named type, so its contracts do not apply: `level + 1` is fine for `range 10..20`.
    Draft *value = check_operand(checker, node, type_underlying(checker->db, other));
    return draft_failed(value) ? value : with_flags(DRAFT(checker, EXPR_RETYPE, node, other, value), EXPR_IMPLICIT);
}

void check_pair(Checker *checker, const Node *left, const Node *right, TypeId hint, Draft *pair[2]) {
    bool left_is_literal = literal_class(checker, left) != LITERAL_NONE;
    bool left_waits = left_is_literal || names_open_variant(checker, left) ||
                      (is_quantity_literal(left) && !is_quantity_literal(right));
    if (left_waits && literal_class(checker, right) == LITERAL_NONE) {
        pair[1] =
            check_operand(checker, right,
                          literal_class(checker, left) == LITERAL_CONSTRUCTED ? literal_default(checker, left) : hint);
        pair[0] = check_beside(checker, left, pair[1]->type);
        return;
    }
    if (left_is_literal && !(hint.hash && literal_suits(checker, left, hint) && literal_suits(checker, right, hint))) {
        hint = literal_shared_default(checker, left, right);
    }
    // Beside `None` or `Ok(..)`, a carrier is compared and not unwrapped.
    pair[0] =
        (literal_class(checker, right) == LITERAL_CONSTRUCTED ? check_written : check_operand)(checker, left, hint);
    pair[1] = check_beside(checker, right, pair[0]->type);
}

static Draft *report_operand(Checker *checker, const Node *at, Operator op, TypeId type, const char *wanted) {
    Db *db = checker->db;
    Draft *failed = check_error(checker, at, DIAG_INVALID_OPERAND, "`%s` needs %s, not `%s`", operator_spelling(op),
                                wanted, show(checker, type));
    if (type_kind(db, type) == TYPE_REFERENCE)
        report_help(db, "a reference is never read implicitly: write `*` before it");
    if (type_kind(db, type) == TYPE_PARAMETER)
        report_note(db, "a generic body is checked against its constraints, and none grants operators");
    return failed;
}

static Draft *checked(Checker *checker, Draft *operation) {
    bool is_bitwise = operation->op >= OP_BIT_AND && operation->op <= OP_BIT_XOR;
    if (is_bitwise || type_number_class(checker->db, operation->type) == NUMBER_FLOAT) return operation;
    if (type_is_long_double(checker->db, operation->type)) return operation;
    return may_fail(checker, operation, CORE_ARITHMETIC_ERROR);
}

Draft *check_operation(Checker *checker, const Node *at, Operator op, Draft *left, Draft *right) {
    Db *db = checker->db;
    if (draft_failed(left) || draft_failed(right)) return check_failed(checker, at);
    if (op == OP_ADD && (is_text(checker, left->type) || is_text(checker, right->type)))
        return concatenate(checker, at, left, right);
    bool on_bits = op >= OP_BIT_AND;
    bool is_shift = op >= OP_SHIFT_LEFT;
    const Draft *operands[] = {left, right};
    for (size_t i = 0; i < COUNT_OF(operands); i++) {
        TypeId own = operands[i]->type;
        if (on_bits ? number_is_integer(type_number_class(db, own)) : type_has_arithmetic(db, own)) continue;
        Draft *failed = report_operand(checker, at, op, operands[i]->type, on_bits ? "integers" : "numbers");
        if (on_bits && operands[i]->kind == EXPR_COMPARE)
            report_help(db, "`==` binds tighter than `%s`: add parentheses", operator_spelling(op));
        return failed;
    }
    TypeId type = left->type;
    if (!on_bits && (type_unit(db, left->type).hash || type_unit(db, right->type).hash)) {
        Draft *pair[] = {left, right};
        type = quantity_result(checker, at, op, pair);
        left = pair[0];
        right = pair[1];
    } else if (!is_shift && types_may_agree(db, left->type, right->type)) {
        right = coerce(checker, right, type, false);
    } else if (!is_shift) {
        Draft *failed = check_error(checker, at, DIAG_TYPE_MISMATCH, "the operands of `%s` are `%s` and `%s`",
                                    operator_spelling(op), show(checker, left->type), show(checker, right->type));
        report_help(db, "both must have one type, and nothing is promoted: convert one, as in `%s(...)`",
                    show(checker, left->type));
        return failed;
    }
    return checked(
        checker,
        with_op(DRAFT(checker, EXPR_ARITHMETIC, at, type, as_value(checker, left), as_value(checker, right)), op));
}

Draft *check_arithmetic(Checker *checker, const Node *at, Operator op, Draft *left, const Node *right) {
    TypeId beside = op >= OP_SHIFT_LEFT || is_text(checker, left->type) ? NO_HINT : left->type;
    return check_operation(checker, at, op, left, check_beside(checker, right, beside));
}

// A result that leaves a fixed scale's grid is a failure of the arithmetic, and not of a contract.
Draft *constrain_number(Checker *checker, Draft *result, TypeId named) {
    Db *db = checker->db;
    if (!named_fixes_scale(db, named)) return constrain(checker, result, named);
    Draft *plain = as_underlying(checker, result);
    Draft *places = draft_fixed_scale(checker, result->at, named);
    Draft *placed = call_instance(checker, result->at, instance_of_core(db, "_DecimalOnGrid", TYPES(plain->type)),
                                  DRAFTS(plain, places));
    placed = unwrap_or_panic(checker, placed, PANIC_ARITHMETIC_OVERFLOW, "");
    bool has_more = type_has_contract(db, named, "range") || type_has_contract(db, named, "in");
    return has_more ? constrain(checker, placed, named) : draft_retype(checker, result->at, placed, named);
}

static Draft *constrain_result(Checker *checker, Draft *result) {
    return (result->kind == EXPR_ARITHMETIC ? constrain_number : constrain)(checker, result, result->type);
}

Draft *check_binary(Checker *checker, const Node *node, TypeId hint) {
    const Node *left = node_child(node, 0);
    const Node *right = node_child(node, 1);
    Operator op = node->op;
    if (op == OP_IN || op == OP_NOT_IN) return check_membership(checker, node);
    if (op == OP_MATRIX_PRODUCT) return check_matrix_product(checker, node);
    if (op == OP_AND || op == OP_OR) {
        Draft *first = check_condition(checker, left);
        return with_op(DRAFT(checker, EXPR_LOGICAL, node, BOOL, first, check_condition(checker, right)), op);
    }
    if (op >= OP_EQUAL || !type_has_arithmetic(checker->db, hint)) hint = NO_HINT;
    Draft *result = NULL;
    if (op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT) {
        result = check_arithmetic(checker, node, op, check_operand(checker, left, hint), right);
    } else {
        Draft *pair[2];
        check_pair(checker, left, right, hint, pair);
        if (op >= OP_EQUAL) return compare(checker, node, op, pair[0], pair[1]);
        result = check_operation(checker, node, op, pair[0], pair[1]);
    }
    return constrain_result(checker, result);
}

static Draft *check_sign(Checker *checker, const Node *node, TypeId hint) {
    const Node *inner = node_child(node, 0);
    bool is_number = inner->kind == NODE_INTEGER || inner->kind == NODE_FRACTION;
    if (node->op == OP_NEGATE && is_number && literal_class(checker, node)) return check_constant(checker, node, hint);
    Draft *operand = as_value(checker, check_operand(checker, inner, hint));
    if (draft_failed(operand)) return operand;
    NumberClass class = type_number_class(checker->db, operand->type);
    if (node->op == OP_COMPLEMENT && !number_is_integer(class))
        return report_operand(checker, node, node->op, operand->type, "an integer");
    if (!type_has_arithmetic(checker->db, operand->type))
        return report_operand(checker, node, node->op, operand->type, "a number");
    if (node->op == OP_NEGATE && class == NUMBER_UNSIGNED)
        return report_operand(checker, node, node->op, operand->type, "a signed number");
    if (node->op == OP_PLUS) return operand;
    Draft *result = with_op(DRAFT(checker, EXPR_UNARY, node, operand->type, operand), node->op);
    return constrain(checker, node->op == OP_NEGATE ? checked(checker, result) : result, result->type);
}

static Draft *check_dereference(Checker *checker, const Node *node) {
    Db *db = checker->db;
    Draft *operand = check_operand(checker, node_child(node, 0), NO_HINT);
    if (draft_failed(operand)) return operand;
    Draft *device = through_loan(checker, node, operand);
    if (device) return device;
    if (type_kind(db, operand->type) == TYPE_REFERENCE &&
        type_kind(db, type_argument(db, operand->type, 0)) != TYPE_INTERFACE) {
        return draft_dereference(checker, node, operand);
    }
    Draft *failed = check_error(checker, node, DIAG_INVALID_OPERAND, "`*` needs a `ref T` or a `ref mut T`, not `%s`",
                                show(checker, operand->type));
    if (type_kind(db, operand->type) == TYPE_POINTER) report_help(db, "a raw pointer has `Read()` and `Write(value)`");
    return failed;
}

Draft *check_unary(Checker *checker, const Node *node, TypeId hint) {
    const Node *inner = node_child(node, 0);
    switch (node->op) {
    case OP_NOT: return with_op(DRAFT(checker, EXPR_UNARY, node, BOOL, check_condition(checker, inner)), OP_NOT);
    case OP_DEREFERENCE: return check_dereference(checker, node);
    case OP_MOVE: return draft_move(checker, node, check_written(checker, inner, hint));
    case OP_AWAIT: return check_await(checker, node);
    default: return check_sign(checker, node, hint);
    }
}

static bool is_range_index(const Node *node) {
    return node->kind == NODE_INDEX && node_count(node) == 2 && node_child(node, 1)->kind == NODE_RANGE;
}

bool require_addressable(Checker *checker, const Draft *operand) {
    if (draft_failed(operand)) return false;
    if (draft_is_lasting(checker, operand)) return true;
    check_error(checker, operand->at, DIAG_NOT_ADDRESSABLE, "this is a temporary value, which has no address to take");
    report_help(checker->db, "bind it to a name first");
    return false;
}

Draft *check_reference(Checker *checker, const Node *node, TypeId hint) {
    Db *db = checker->db;
    const Node *inner = node_child(node, 0);
    bool is_mutable = node->flags & NODE_MUTABLE;
    if (is_range_index(inner)) {
        Draft *source = as_indexable(checker, check_operand(checker, node_child(inner, 0), NO_HINT));
        if (type_kind(db, source->type) != TYPE_SLICE && !require_addressable(checker, source))
            return check_failed(checker, node);
        return check_slice(checker, inner, source, is_mutable);
    }
    Draft *place = check_written(checker, inner, NO_HINT);
    if (place->bit_field && lent_device(checker, place).hash) {
        place = as_place(checker, place);
    } else if (!require_addressable(checker, place)) {
        return check_failed(checker, node);
    }
    TypeKind kind = type_kind(db, place->type);
    bool wants_owner = type_kind(db, hint) == TYPE_REFERENCE && SAME(type_argument(db, hint, 0), place->type);
    Draft *borrow = NULL;
    if (!wants_owner && (kind == TYPE_SLICE || is_core(checker, place->type, CORE_DYNAMIC_ARRAY))) {
        borrow = whole_slice(checker, place, is_mutable);
    } else {
        borrow = draft_borrow(checker,
                              kind == TYPE_REFERENCE && !wants_owner ? draft_dereference(checker, inner, place) : place,
                              is_mutable);
    }
    borrow->at = node;
    return borrow;
}

// What each outcome of a test shows.
#include "queries/proofs/flow/walk.h"
#include "queries/proofs/operations/constants.h"
#include "queries/proofs/operations/fractions.h"

// Only a whole local is narrowed, and the length of any path.
static void narrow(Walk *walk, State *state, const Expr *value, Operator op, const Expr *other) {
    bool is_length = value->kind == EXPR_LENGTH;
    const Expr *place = is_length ? expr_child(value, 0) : expr_read_place(value);
    if (!place) return;
    bool is_local = place->kind == EXPR_LOCAL && !(walk->prover->body->locals.items[place->index].flags & LOCAL_HIDDEN);
    uint32_t path = is_length || is_local ? path_of(walk, place) : 0;
    if (path) state_learn(walk->db, state, path, (Fact){.kind = FACT_COMPARED, .op = op, .other = other});
}

static void assume(Walk *walk, State *state, const Expr *left, Operator op, const Expr *right) {
    narrow(walk, state, left, op, right);
    narrow(walk, state, right, comparison_mirrored(op), left);
}

// A NaN fails every comparison but `!=`, so of floats only one that holds shows anything.
static void assume_not(Walk *walk, State *state, const Expr *left, Operator op, const Expr *right) {
    if (type_number_class(walk->db, left->type) != NUMBER_FLOAT)
        assume(walk, state, left, comparison_negated(op), right);
}

static bool is_narrowed_by(Db *db, const Expr *test) {
    if (test->kind != EXPR_COMPARE && test->kind != EXPR_IN_RANGE) return false;
    return type_is_discrete(db, expr_child(test, 0)->type) || type_is_fraction(db, expr_child(test, 0)->type);
}

static void assume_membership(Walk *walk, Branches *branches, const Expr *test) {
    const Operator ops[] = {OP_GREATER_EQUAL, test->flags & EXPR_EXCLUSIVE ? OP_LESS : OP_LESS_EQUAL};
    for (size_t side = 0; side < COUNT_OF(ops); side++) {
        const Expr *bound = expr_optional(test, 1 + side);
        if (!bound) continue;
        assume(walk, &branches->yes, expr_child(test, 0), ops[side], bound);
        if (!expr_optional(test, 2 - side)) assume_not(walk, &branches->no, expr_child(test, 0), ops[side], bound);
    }
}

static void assume_variant(Walk *walk, Branches *branches, const Expr *test) {
    const Expr *place = expr_child(test, 0);
    uint32_t path = path_of(walk, place);
    if (!path) return;
    if (test->kind == EXPR_IS_EMPTY) {
        state_learn(walk->db, &branches->yes, path, (Fact){.kind = FACT_EMPTY});
        path_fill(walk, &branches->no, place);
        return;
    }
    state_learn(walk->db, &branches->yes, path, (Fact){.kind = FACT_VARIANT, .op = OP_EQUAL, .variant = test->index});
    state_learn(walk->db, &branches->no, path,
                (Fact){.kind = FACT_VARIANT, .op = OP_NOT_EQUAL, .variant = test->index});
    path_fill(walk, &branches->yes, place);
}

static Branches walk_simple_test(Walk *walk, const Expr *test) {
    size_t changes = walk->changes;
    walk_node(walk, test);
    Branches branches = {walk->state, walk->state};
    const Expr *left = expr_child(test, 0);
    if (constant_grade(walk->prover, test) >= GRADE_FIXED) {
        state_presume(walk->db, &branches.yes, test, true);
        state_presume(walk->db, &branches.no, test, false);
    } else if (test->kind == EXPR_IS_VARIANT || test->kind == EXPR_IS_EMPTY) {
        assume_variant(walk, &branches, test);
    } else if (changes != walk->changes || !is_narrowed_by(walk->db, test)) {
        return branches; // one operand may have changed the other after it was read
    } else if (test->kind == EXPR_COMPARE) {
        assume(walk, &branches.yes, left, test->op, left + 1);
        assume_not(walk, &branches.no, left, test->op, left + 1);
    } else {
        assume_membership(walk, &branches, test);
    }
    return branches;
}

Branches walk_test(Walk *walk, const Expr *test) {
    if (test->kind == EXPR_UNARY) {
        Branches operand = walk_test(walk, expr_child(test, 0));
        return (Branches){operand.no, operand.yes};
    }
    if (test->kind != EXPR_LOGICAL) return walk_simple_test(walk, test);
    Branches left = walk_test(walk, expr_child(test, 0));
    walk->state = test->op == OP_AND ? left.yes : left.no;
    Branches right = walk_test(walk, expr_child(test, 1));
    if (test->op == OP_AND) return (Branches){right.yes, state_merge(walk->db, left.no, right.no)};
    return (Branches){state_merge(walk->db, left.yes, right.yes), right.no};
}

Branches walk_condition(Walk *walk, const Expr *condition) {
    Branches branches = walk_test(walk, condition);
    Integer value;
    if (constant_grade(walk->prover, condition) == GRADE_LITERAL && constant_integer(walk->prover, condition, &value))
        *(value.magnitude[0] ? &branches.no : &branches.yes) = (State){.stopper = condition};
    return branches;
}

// A `c::fn` must be shown not to be null before it is called. One walk follows the places that are known to hold a
// function: those that were tested, and those that were given a callback. The call also checks at run time, for what
// changes a place behind the walk's back.
#include "queries/foreign/foreign.h"

#include "queries/report/report.h"

// A local or a static, and a hash of the fields and references that lead from it. The root is 0 for any other place.
typedef struct {
    uint64_t root;
    uint64_t path;
} Spot;

// States share their older facts.
typedef struct Fact {
    Spot spot;
    const struct Fact *older;
    size_t depth;
} Fact;

typedef struct {
    bool is_reached;
    const Fact *facts;
} State;

typedef struct {
    Db *db;
    const Body *body;
    State state;
    Map aliases; // from a local to the place that it stands for
} Walk;

typedef struct {
    State yes, no;
} Outcomes;

static Spot spot_within(Spot spot, uint64_t step) {
    return (Spot){spot.root, hash_bytes(&step, sizeof step, spot.path)};
}

static Spot spot_of(const Walk *walk, const Expr *place) {
    switch (place->kind) {
    case EXPR_LOCAL: {
        uint64_t alias = map_get(&walk->aliases, place->index);
        Spot aliased = alias ? spot_of(walk, &walk->body->nodes.items[alias]) : (Spot){0};
        return aliased.root ? aliased : (Spot){.root = place->index};
    }
    case EXPR_STATIC: return (Spot){.root = place->instance.hash};
    case EXPR_COPY:
    case EXPR_TAKE:
    case EXPR_MOVE:
    case EXPR_RETYPE:
    case EXPR_TEMPORARY:
    case EXPR_DEREFERENCE:
    case EXPR_UNDERLYING: return spot_of(walk, expr_child(place, 0));
    case EXPR_FIELD:
    case EXPR_PAYLOAD: return spot_within(spot_of(walk, expr_child(place, 0)), place->index);
    case EXPR_ELEMENT: {
        const Expr *index = expr_child(place, 1);
        bool is_fixed = index->kind == EXPR_COPY && expr_child(index, 0)->kind == EXPR_LOCAL &&
                        !(walk->body->locals.items[expr_child(index, 0)->index].flags & LOCAL_MUTABLE);
        if (!is_fixed && index->kind != EXPR_INTEGER) return (Spot){0};
        uint64_t step = is_fixed ? ~(uint64_t)expr_child(index, 0)->index : index->bits;
        return spot_within(spot_of(walk, expr_child(place, 0)), step);
    }
    default: return (Spot){0};
    }
}

static size_t depth_of(const Fact *facts) {
    return facts ? facts->depth : 0;
}

static bool knows(const Fact *facts, Spot spot) {
    while (facts && (facts->spot.root != spot.root || facts->spot.path != spot.path)) facts = facts->older;
    return facts != NULL;
}

static void learn(Walk *walk, State *state, Spot spot) {
    Fact fact = {spot, state->facts, depth_of(state->facts) + 1};
    if (spot.root) state->facts = arena_copy(db_scratch(walk->db), &fact, sizeof fact);
}

static State merge(Walk *walk, State left, State right) {
    if (!left.is_reached || !right.is_reached) return left.is_reached ? left : right;
    State both = left;
    for (const Fact *other = right.facts; both.facts != other;) {
        const Fact **deeper = depth_of(both.facts) > depth_of(other) ? &both.facts : &other;
        *deeper = (*deeper)->older;
    }
    const Fact *shared = both.facts;
    for (const Fact *fact = left.facts; fact != shared; fact = fact->older) {
        if (knows(right.facts, fact->spot)) learn(walk, &both, fact->spot);
    }
    return both;
}

static void forget(Walk *walk, Spot spot, bool is_whole_root) {
    const Fact *oldest = NULL;
    for (const Fact *fact = walk->state.facts; fact; fact = fact->older) {
        if (fact->spot.root == spot.root && (is_whole_root || fact->spot.path == spot.path)) oldest = fact;
    }
    if (!oldest) return;
    const Fact *newest = walk->state.facts;
    walk->state.facts = oldest->older;
    for (const Fact *fact = newest; fact != oldest; fact = fact->older) {
        if (fact->spot.root != spot.root || (!is_whole_root && fact->spot.path != spot.path))
            learn(walk, &walk->state, fact->spot);
    }
}

// What the node itself may overwrite.
static void forget_change(Walk *walk, const Expr *expr) {
    bool lends = (expr->kind == EXPR_BORROW || expr->kind == EXPR_SLICE) && expr->flags & EXPR_MUTABLE;
    if (expr->kind != EXPR_ASSIGN && expr->kind != EXPR_ADDRESS && !lends) return;
    const Expr *place = expr_child(expr, 0);
    bool is_exact = spot_of(walk, place).root && (c_signature_of_pointer(walk->db, place->type).hash ||
                                                  type_kind(walk->db, place->type) < TYPE_STRUCT);
    while (!spot_of(walk, place).root && place->count) place = expr_child(place, 0);
    forget(walk, spot_of(walk, place), !is_exact);
}

static void forget_changes_within(Walk *walk, const Expr *expr) {
    if (!walk->state.facts) return;
    forget_change(walk, expr);
    FOR_OPERANDS (child, expr, 0) forget_changes_within(walk, child);
}

// An immutable static was computed at compile time, so it did not come from C.
static bool holds_function(Walk *walk, const Fact *facts, const Expr *value) {
    while (value->kind == EXPR_BLOCK && value->count) value = expr_child(value, value->count - 1);
    const Expr *root = value;
    while (root->count && (expr_kind_is_place(root->kind) || root->kind == EXPR_COPY || root->kind == EXPR_RETYPE))
        root = expr_child(root, 0);
    if (root->kind == EXPR_FUNCTION || root->kind == EXPR_LAMBDA) return true;
    if (root->kind == EXPR_STATIC && static_is_constant(walk->db, root->instance)) return true;
    return knows(facts, spot_of(walk, value));
}

static void learn_stored(Walk *walk, const Fact *before, Spot spot, const Expr *value) {
    if (value->kind == EXPR_RECORD) {
        FOR_OPERANDS (entry, value, 0) {
            if (entry->kind != EXPR_INITIALIZE) continue;
            learn_stored(walk, before, spot_within(spot, entry->index), expr_child(entry, 0));
        }
    } else if (c_signature_of_pointer(walk->db, value->type).hash && holds_function(walk, before, value)) {
        learn(walk, &walk->state, spot);
    }
}

static void visit(Walk *walk, const Expr *expr);

static Outcomes visit_test(Walk *walk, const Expr *test) {
    if (test->kind == EXPR_UNARY && test->op == OP_NOT) {
        Outcomes inner = visit_test(walk, expr_child(test, 0));
        return (Outcomes){inner.no, inner.yes};
    }
    if (test->kind == EXPR_LOGICAL) {
        Outcomes left = visit_test(walk, expr_child(test, 0));
        walk->state = test->op == OP_AND ? left.yes : left.no;
        Outcomes right = visit_test(walk, expr_child(test, 1));
        return test->op == OP_AND ? (Outcomes){right.yes, merge(walk, left.no, right.no)}
                                  : (Outcomes){merge(walk, left.yes, right.yes), right.no};
    }
    if (test->kind == EXPR_BLOCK && test->count == 1) return visit_test(walk, expr_child(test, 0));
    visit(walk, test);
    Outcomes outcomes = {walk->state, walk->state};
    if (test->kind == EXPR_COMPARE && expr_child(test, 1)->kind == EXPR_NULL)
        learn(walk, test->op == OP_EQUAL ? &outcomes.no : &outcomes.yes, spot_of(walk, expr_child(test, 0)));
    return outcomes;
}

static State visit_from(Walk *walk, State state, const Expr *expr) {
    walk->state = state;
    visit(walk, expr);
    return walk->state;
}

// Each part may run any number of times, or not at all, so it starts from what none of them changes.
static void visit_in_any_order(Walk *walk, const Expr *expr) {
    forget_changes_within(walk, expr);
    State unchanged = walk->state;
    if (expr->kind == EXPR_LOOP) {
        visit_from(walk, visit_test(walk, expr_child(expr, 0)).yes, expr_child(expr, 1));
    } else {
        FOR_OPERANDS (child, expr, 0) visit_from(walk, unchanged, child);
    }
    walk->state = unchanged;
}

static void visit_arm(Walk *walk, const Expr *arm) {
    FOR_OPERANDS (binding, arm, 3) visit(walk, binding);
    visit_from(walk, visit_test(walk, expr_child(arm, 1)).yes, expr_child(arm, 2));
}

static void visit_lambda(Walk *walk, const Expr *lambda) {
    FOR_OPERANDS (capture, lambda, 2) visit(walk, capture);
    State outer = walk->state;
    visit(walk, expr_child(lambda, 0));
    walk->state = outer;
}

static void check_call(Walk *walk, const Expr *call) {
    const Expr *callee = expr_child(call, 0);
    if (!walk->state.is_reached || !c_signature_of_pointer(walk->db, callee->type).hash) return;
    if (holds_function(walk, walk->state.facts, callee)) return;
    report(walk->db, DIAG_MAY_BE_NULL, body_site(walk->body, callee), "this C function pointer may be null");
    report_help(walk->db, spot_of(walk, callee).root ? "test it with `is not null`, in `unsafe`, before the call"
                                                     : "bind it with `let`, and test that with `is not null`");
}

static void visit_operation(Walk *walk, const Expr *expr) {
    if (expr->kind == EXPR_CALL_VALUE) check_call(walk, expr);
    FOR_OPERANDS (child, expr, 0) visit(walk, child);
    const Fact *before = walk->state.facts;
    forget_change(walk, expr);
    if (expr->kind == EXPR_ALIAS) {
        *map_slot(db_scratch(walk->db), &walk->aliases, expr->index) =
            (uint64_t)(expr_child(expr, 0) - walk->body->nodes.items);
    } else if (expr->kind == EXPR_LET && expr->count) {
        learn_stored(walk, before, (Spot){.root = expr->index}, expr_child(expr, 0));
    } else if (expr->kind == EXPR_ASSIGN) {
        learn_stored(walk, before, spot_of(walk, expr_child(expr, 0)), expr_child(expr, 1));
    }
    if (expr->type.hash == TYPE_NEVER) walk->state = (State){0};
}

static void visit(Walk *walk, const Expr *expr) {
    switch (expr->kind) {
    case EXPR_IF:
    case EXPR_LOGICAL: {
        bool is_if = expr->kind == EXPR_IF;
        Outcomes outcomes = visit_test(walk, is_if ? expr_child(expr, 0) : expr);
        if (is_if) outcomes.yes = visit_from(walk, outcomes.yes, expr_child(expr, 1));
        if (is_if && expr->count > 2) outcomes.no = visit_from(walk, outcomes.no, expr_child(expr, 2));
        walk->state = merge(walk, outcomes.yes, outcomes.no);
        break;
    }
    case EXPR_ASSERT: walk->state = visit_test(walk, expr_child(expr, 0)).yes; break;
    case EXPR_ARM: visit_arm(walk, expr); break;
    case EXPR_LAMBDA: visit_lambda(walk, expr); break;
    case EXPR_LOOP:
    case EXPR_FOR_RANGE:
    case EXPR_FOR_EACH:
    case EXPR_UNROLLED:
    case EXPR_SWITCH:
    case EXPR_MATCH:
    case EXPR_TRY:
    case EXPR_DEFER: visit_in_any_order(walk, expr); break;
    default: visit_operation(walk, expr);
    }
}

void c_check_null_tests(Db *db, const Body *body) {
    Walk walk = {.db = db, .body = body, .state.is_reached = true};
    visit(&walk, &body->nodes.items[0]);
}

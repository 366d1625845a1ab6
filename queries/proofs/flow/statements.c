// The walk itself: blocks, branches, loops and jumps, and the operations on the way.
#include "core/model/ir.h"
#include "queries/proofs/flow/flow.h"
#include "queries/proofs/flow/items.h"
#include "queries/proofs/flow/walk.h"

State walk_from(Walk *walk, State state, const Expr *expr) {
    walk->state = state;
    walk_node(walk, expr);
    return walk->state;
}

static void walk_operands(Walk *walk, const Expr *expr) {
    FOR_OPERANDS (operand, expr, 0) walk_node(walk, operand);
}

static void stop(Walk *walk, const Expr *statement) {
    walk->state = (State){.stopper = statement};
}

static void add_operation(Walk *walk, const Expr *expr) {
    PUSH(walk->db, &walk->operations, (Operation){expr, walk->state.premise, walk->lambda});
    if (!expr->handler) return;
    Arrivals **arrivals = &walk->arrivals[expr->handler];
    if (!*arrivals) *arrivals = ARENA_NEW(db_scratch(walk->db), Arrivals, 1);
    (*arrivals)->state = state_merge(walk->db, (*arrivals)->state, walk->state);
    PUSH(walk->db, &(*arrivals)->sources, expr);
}

static bool may_be_unreachable(const Expr *statement) {
    return statement->flags & EXPR_IMPLICIT || statement->kind == EXPR_NO_VALUE ||
           (statement->kind == EXPR_PANIC && statement->index == PANIC_UNREACHABLE_REACHED);
}

static void report_unreachable(Walk *walk, const Expr *statement) {
    Db *db = walk->db;
    const Expr *stopper = walk->state.stopper;
    report(db, DIAG_UNREACHABLE_STATEMENT, prover_site(walk->prover, statement), "this statement can never run");
    if (!stopper || stopper->flags & EXPR_IMPLICIT) return;
    report_related(db, prover_site(walk->prover, stopper),
                   stopper->type.hash == TYPE_BOOL ? "this condition is constant" : "control never gets past this");
}

// Only the first statement of a dead run is reported, and the rest are checked like any other.
static void walk_block(Walk *walk, const Expr *block) {
    bool is_dead = false;
    FOR_OPERANDS (statement, block, 0) {
        if (walk->state.reach == REACH_NEVER && !may_be_unreachable(statement)) {
            if (!is_dead) report_unreachable(walk, statement);
            is_dead = true;
            walk->state.reach = REACH_DOUBTFUL;
        }
        walk_node(walk, statement);
        if (walk->state.reach == REACH_NEVER && !walk->state.stopper) walk->state.stopper = statement;
    }
    if (is_dead) walk->state = (State){0};
}

static void walk_if(Walk *walk, const Expr *statement) {
    Branches branches = walk_condition(walk, expr_child(statement, 0));
    State taken = walk_from(walk, branches.yes, expr_child(statement, 1));
    const Expr *otherwise = expr_optional(statement, 2);
    walk->state = state_merge(walk->db, taken, otherwise ? walk_from(walk, branches.no, otherwise) : branches.no);
}

static void walk_switch(Walk *walk, const Expr *statement) {
    Db *db = walk->db;
    walk_node(walk, expr_child(statement, 0));
    State *outer = walk->fallthrough;
    State fallen = {0};
    State after = {0};
    walk->fallthrough = &fallen;
    FOR_OPERANDS (clause, statement, 1) {
        Branches branches = {.yes = clause->count == 1 ? walk->state : (State){0}};
        FOR_OPERANDS (item, clause, 1) {
            Branches tested = walk_test(walk, item);
            branches.yes = state_merge(db, branches.yes, tested.yes);
            walk->state = branches.no = tested.no;
        }
        branches.yes = state_merge(db, branches.yes, fallen);
        fallen = (State){0};
        after = state_merge(db, after, walk_from(walk, branches.yes, expr_child(clause, 0)));
        walk->state = branches.no;
    }
    walk->fallthrough = outer;
    Reach unmatched = expr_optional(statement, 0) ? items_check(walk->prover, statement) : REACH_SURELY;
    if (unmatched < walk->state.reach) walk->state.reach = unmatched;
    walk->state = state_merge(db, after, walk->state);
}

// Gives the state at the `break`s of the pass.
static State walk_pass(Walk *walk, State start, const Expr *block) {
    State breaks = {0};
    State *outer = walk->breaks;
    walk->breaks = &breaks;
    walk_from(walk, start, block);
    walk->breaks = outer;
    return breaks;
}

// What no pass changes holds at the start of every pass, so one walk serves for all of them.
static void walk_while(Walk *walk, const Expr *loop) {
    path_forget_changes_within(walk, loop);
    const Expr *condition = expr_optional(loop, 0);
    Branches branches = condition ? walk_condition(walk, condition) : (Branches){.yes = walk->state};
    walk->state = state_merge(walk->db, branches.no, walk_pass(walk, branches.yes, expr_child(loop, 1)));
}

static void walk_for(Walk *walk, const Expr *loop) {
    const Expr *block = expr_child(loop, loop->count - 1);
    for (const Expr *header = expr_child(loop, 0); header != block; header++) walk_node(walk, header);
    if (loop->kind == EXPR_FOR_RANGE) add_operation(walk, loop);
    path_forget_changes_within(walk, block);
    State after = walk->state;
    if (loop->kind == EXPR_FOR_RANGE && expr_child(loop, 1)->kind == EXPR_LENGTH) {
        Operator op = loop->flags & EXPR_EXCLUSIVE ? OP_LESS : OP_LESS_EQUAL;
        state_learn(walk->db, &walk->state, path_of_local(walk, loop->index),
                    (Fact){.kind = FACT_COMPARED, .op = op, .other = expr_child(loop, 1)});
    }
    walk_pass(walk, walk->state, block);
    walk->state = after;
}

static void walk_unrolled(Walk *walk, const Expr *loop) {
    path_forget_changes_within(walk, loop);
    State after = walk->state;
    FOR_OPERANDS (block, loop, 0) walk_pass(walk, after, block);
    walk->state = after;
}

// The block of a `defer` or a lambda runs at another time, and has no bearing on what follows it.
static void walk_apart(Walk *walk, const Expr *block, uint32_t lambda) {
    State after = walk->state;
    uint32_t outer = walk->lambda;
    if (lambda == outer) path_forget_for_later(walk, block);
    if (walk->state.reach == REACH_NEVER) walk->state.reach = REACH_DOUBTFUL;
    walk->lambda = lambda;
    walk_node(walk, block);
    walk->lambda = outer;
    walk->state = after;
}

static void walk_assert(Walk *walk, const Expr *statement) {
    const Expr *condition = expr_child(statement, 0);
    add_operation(walk, statement);
    walk->state = walk_test(walk, condition).yes;
    if (condition->kind == EXPR_INTEGER && condition->flags & EXPR_LITERAL && !condition->bits) stop(walk, statement);
}

static void report_no_value(Walk *walk, const Expr *end) {
    Db *db = walk->db;
    Site site = prover_site(walk->prover, end);
    if (!(end->flags & EXPR_IMPLICIT)) {
        report(db, DIAG_MISSING_VALUE, site, "this block can end without a value");
        report_help(db, "end it with an expression, or leave it with `return`, `break`, `continue` or `panic`");
    } else if (walk->lambda) {
        report(db, DIAG_MISSING_RETURN, site, "this lambda can reach its end without returning a value");
    } else {
        const Body *body = walk->prover->body;
        report(db, DIAG_MISSING_RETURN, site, "`%s` can reach its end without returning a value",
               item_spelling(db, body->item));
        report_label(db, "every path must return `%s`", type_show(db, body->result));
        if (type_is(db, body->result, CORE_RESULT) && type_argument(db, body->result, 0).hash == TYPE_VOID)
            report_help(db, "success is not implied: end it with `return Ok()`");
    }
}

// A length starts a list of facts if there is none, by which a later access can tell that nothing has changed.
static void note_sequence(Walk *walk, const Expr *expr) {
    const Expr *place = expr_child(expr, 0);
    Fact *facts = path_facts(walk, place);
    uint32_t path = !facts && expr->kind == EXPR_LENGTH ? path_of(walk, place) : 0;
    if (path) facts = state_learn(walk->db, &walk->state, path, (Fact){.kind = FACT_MEASURED});
    prover_notes(walk->prover, expr)->facts = facts;
}

// What a node does once its operands have run.
static void finish_node(Walk *walk, const Expr *expr) {
    switch (expr->kind) {
    case EXPR_LOCAL: prover_notes(walk->prover, expr)->facts = path_facts(walk, expr); break;
    case EXPR_LENGTH: note_sequence(walk, expr); break;
    case EXPR_ELEMENT:
    case EXPR_SLICE: note_sequence(walk, expr); __attribute__((fallthrough));
    case EXPR_ENTRY:
    case EXPR_UNARY:
    case EXPR_ARITHMETIC:
    case EXPR_CONCATENATE:
    case EXPR_CONVERT:
    case EXPR_TO_ENUM:
    case EXPR_CONSTRAIN:
    case EXPR_UNWRAP:
    case EXPR_INSERT:
    case EXPR_CALL_VALUE: add_operation(walk, expr); break;
    case EXPR_CALL: add_operation(walk, expr); __attribute__((fallthrough));
    case EXPR_BORROW:
    case EXPR_ADDRESS: path_forget_change(walk, expr); break;
    case EXPR_ASSIGN:
        path_forget_change(walk, expr);
        path_fill(walk, &walk->state, expr_child(expr, 0));
        break;
    case EXPR_LET:
        if (!expr_optional(expr, 0) && !(expr->flags & EXPR_IMPLICIT))
            state_learn(walk->db, &walk->state, path_of_local(walk, expr->index), (Fact){.kind = FACT_EMPTY});
        break;
    case EXPR_BREAK:
    case EXPR_FALLTHROUGH: {
        State *target = expr->kind == EXPR_BREAK ? walk->breaks : walk->fallthrough;
        *target = state_merge(walk->db, *target, walk->state);
        stop(walk, expr);
        break;
    }
    case EXPR_NO_VALUE:
        if (walk->state.reach == REACH_SURELY && !walk->prover->body->is_partial) report_no_value(walk, expr);
        walk->state = (State){.reach = walk->state.reach ? REACH_DOUBTFUL : REACH_NEVER};
        break;
    case EXPR_PANIC:
        if (walk->state.reach == REACH_SURELY) add_operation(walk, expr);
        stop(walk, expr);
        break;
    case EXPR_CONTINUE:
    case EXPR_RETURN:
    case EXPR_UNHANDLED: stop(walk, expr); break;
    default: break;
    }
}

void walk_node(Walk *walk, const Expr *expr) {
    switch (expr->kind) {
    case EXPR_BLOCK: walk_block(walk, expr); break;
    case EXPR_IF: walk_if(walk, expr); break;
    case EXPR_LOOP: walk_while(walk, expr); break;
    case EXPR_FOR_RANGE:
    case EXPR_FOR_EACH: walk_for(walk, expr); break;
    case EXPR_UNROLLED: walk_unrolled(walk, expr); break;
    case EXPR_SWITCH: walk_switch(walk, expr); break;
    case EXPR_MATCH: walk_match(walk, expr); break;
    case EXPR_TRY: walk_try(walk, expr); break;
    case EXPR_ASSERT: walk_assert(walk, expr); break;
    case EXPR_DEFER: walk_apart(walk, expr_child(expr, 0), walk->lambda); break;
    case EXPR_LAMBDA:
        FOR_OPERANDS (capture, expr, 2) walk_node(walk, capture);
        walk_apart(walk, expr_child(expr, 0), expr->index);
        break;
    case EXPR_LOGICAL: {
        Branches branches = walk_test(walk, expr);
        walk->state = state_merge(walk->db, branches.yes, branches.no);
        break;
    }
    default:
        walk_operands(walk, expr);
        finish_node(walk, expr);
        break;
    }
}

Operations flow_follow(Prover *prover) {
    Walk walk = {.db = prover->db,
                 .prover = prover,
                 .state = {.reach = REACH_SURELY},
                 .arrivals = (Arrivals **)ARENA_NEW(db_scratch(prover->db), Arrivals *, prover->body->locals.count)};
    walk.mark.first = &walk.mark;
    walk_node(&walk, prover->body->nodes.items);
    return walk.operations;
}

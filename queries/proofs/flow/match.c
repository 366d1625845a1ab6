// `match`: its arms must cover what the subject can hold, and none may be covered by those before it.
#include "queries/ownership/places/guards.h"
#include "queries/proofs/flow/coverage.h"
#include "queries/proofs/flow/flow.h"
#include "queries/proofs/flow/walk.h"

typedef struct {
    Walk *walk;
    const Expr *subject;
    Coverage *coverage;
    bool is_narrowed; // some variant is proven absent
    bool needs_empty;
    bool covers_empty;
    const Expr *rest; // the `_` without a guard
} Match;

static void allow_only(Match *match, const Alternative *held) {
    Coverage *coverage = match->coverage;
    match->is_narrowed = true;
    coverage->has_unnamed = false;
    for (size_t variant = 0; variant < coverage->count; variant++)
        coverage->alternatives[variant].is_impossible |= &coverage->alternatives[variant] != held;
}

static void exclude_impossible(Match *match) {
    const Prover *prover = match->walk->prover;
    Coverage *coverage = match->coverage;
    const Expr *source = match->subject->kind == EXPR_LOCAL ? prover_source(prover, match->subject->index) : NULL;
    if (source && (source->kind == EXPR_VARIANT || source->kind == EXPR_ENUM_MEMBER))
        allow_only(match, coverage_alternative(coverage, source->index));
    for (const Fact *fact = path_facts(match->walk, match->subject); fact; fact = fact->previous) {
        if (fact->kind == FACT_VARIANT && fact->op == OP_NOT_EQUAL) {
            coverage_alternative(coverage, fact->variant)->is_impossible = match->is_narrowed = true;
        } else if (fact->kind == FACT_VARIANT || fact->kind == FACT_EMPTY) {
            allow_only(match, fact->kind == FACT_EMPTY ? NULL : coverage_alternative(coverage, fact->variant));
            return;
        }
    }
}

// What an expression denotes, whatever it takes to read it.
static const Expr *denoted(const Expr *expr) {
    while (expr->kind == EXPR_COPY || expr->kind == EXPR_TAKE || expr->kind == EXPR_TEMPORARY ||
           expr->kind == EXPR_BORROW || expr->kind == EXPR_DEREFERENCE || expr->kind == EXPR_RETYPE) {
        expr = expr_child(expr, 0);
    }
    return expr;
}

// `V(x) where x == Enum.Member` covers one member of the payload.
static void sum_guard(Match *match, const Expr *arm) {
    const Expr *test = expr_child(arm, 0);
    const Expr *guard = expr_child(arm, 1);
    if (test->kind != EXPR_IS_VARIANT || guard->kind != EXPR_COMPARE || guard->op != OP_EQUAL || arm->count != 4)
        return;
    const Expr *binding = expr_child(arm, 3);
    const Expr *bound = denoted(expr_child(binding, 0));
    for (size_t side = 0; side < 2 && bound->kind == EXPR_PAYLOAD; side++) {
        const Expr *name = denoted(expr_child(guard, side));
        const Expr *member = denoted(expr_child(guard, 1 - side));
        if (name->kind != EXPR_LOCAL || name->index != binding->index || member->kind != EXPR_ENUM_MEMBER) continue;
        Coverage *payload = coverage_payload(match->coverage, test->index);
        if (SAME(payload->type, member->type)) coverage_alternative(payload, member->index)->is_summed = true;
    }
}

static bool is_covered(Match *match, const Expr *test) {
    if (match->rest) return true;
    if (test && test->kind == EXPR_IS_EMPTY) return match->covers_empty;
    bool may_take_empty = !test && !match->covers_empty && path_unfilled_local(match->walk, match->subject);
    return !may_take_empty && coverage_includes(match->coverage, test);
}

static void cover(Match *match, const Expr *arm, const Expr *test) {
    if (!test) match->rest = arm;
    if (!test || test->kind == EXPR_IS_EMPTY) match->covers_empty = true;
    if (test && test->kind == EXPR_IS_EMPTY) return;
    bool spares_errors = !test && type_is(match->walk->db, match->coverage->type, CORE_RESULT);
    if (spares_errors && !(arm->flags & EXPR_IMPLICIT)) {
        coverage_add_variant(match->coverage, VARIANT_OK);
    } else {
        coverage_add(match->coverage, test);
    }
}

static Missing find_missing(const Match *match) {
    Missing missing = {0};
    coverage_find_missing(match->coverage, &missing);
    if (match->needs_empty && !match->covers_empty) missing_add(&missing, "empty");
    return missing;
}

static bool is_possible(const Match *match, const Expr *test) {
    if (!test) return !match->is_narrowed || match->coverage->is_unknown || find_missing(match).count;
    if (test->kind == EXPR_IS_EMPTY) return match->needs_empty;
    return !coverage_alternative(match->coverage, coverage_first_test(test)->index)->is_impossible;
}

// Gives whether the arm can run.
static bool check_arm(Match *match, const Expr *arm, bool is_written) {
    Db *db = match->walk->db;
    Site site = prover_site(match->walk->prover, arm);
    const Expr *test = expr_optional(arm, 0);
    bool can_run = is_possible(match, test);
    if (is_written && is_covered(match, test)) {
        report(db, DIAG_COVERED_ARM, site, "this arm can never run");
        report_label(db, "the arms before it cover all that it matches");
        if (match->rest) report_related(db, prover_site(match->walk->prover, match->rest), "no arm may follow `_`");
    } else if (is_written && !can_run) {
        report(db, DIAG_IMPOSSIBLE_ARM, site, "the subject is known not to match this arm");
    }
    if (expr_optional(arm, 1)) {
        sum_guard(match, arm);
    } else {
        cover(match, arm, test);
    }
    return can_run;
}

static bool has_guard(const Expr *match) {
    FOR_OPERANDS (arm, match, 1) {
        if (expr_optional(arm, 1)) return true;
    }
    return false;
}

static void require_exhaustive(const Match *match, const Expr *node) {
    Db *db = match->walk->db;
    Missing missing = find_missing(match);
    if (!missing.count) return;
    report(db, DIAG_NOT_EXHAUSTIVE, prover_site(match->walk->prover, node), "this `match` does not cover %s",
           missing_show(db, &missing));
    if (match->rest) {
        report_note(db, "`_` never covers an `Err`: match it as `Err(_)` before that arm");
    } else if (match->coverage->has_unnamed) {
        report_note(db, "`%s` is open: it has values that are not among its members",
                    type_show(db, match->coverage->type));
    } else if (has_guard(node)) {
        report_note(db, "an arm with a guard covers nothing");
    }
}

// From the last arm backwards, so that the coverage is that of the arms which follow a guard.
bool match_may_panic(Prover *prover, const Expr *node) {
    BodyView view = body_view(prover->db, prover->body);
    const Expr *subject = expr_child(expr_child(node, 0), 0);
    Match later = {.coverage = coverage_of(prover->db, subject->type)};
    for (const Expr *arm = expr_child(node, node->count - 1); arm > expr_child(node, 0); arm--) {
        const Expr *test = expr_optional(arm, 0);
        GuardChange change = guard_change(&view, subject, arm);
        if (change == GUARD_CHANGES_COLLECTION) return true;
        bool stays_covered = change == GUARD_CHANGES_PAYLOAD && coverage_includes(later.coverage, test);
        if (change && !stays_covered && find_missing(&later).count) return true;
        if (expr_optional(arm, 1))
            sum_guard(&later, arm);
        else if (!test || test->kind != EXPR_IS_EMPTY)
            coverage_add(later.coverage, test);
    }
    return false;
}

void walk_arms(Walk *walk, const Expr *match, const bool *is_possible) {
    if (has_guard(match)) PUSH(walk->db, &walk->operations, (Operation){match, walk->state.premise, walk->lambda});
    State after = {0};
    FOR_OPERANDS (arm, match, 1) {
        const Expr *test = expr_optional(arm, 0);
        Branches branches = {walk->state, {.reach = walk->state.reach ? REACH_DOUBTFUL : REACH_NEVER}};
        if (test) branches = walk_test(walk, test);
        walk->state = branches.yes;
        if (is_possible && !is_possible[arm - expr_child(match, 1)] && walk->state.reach)
            walk->state.reach = REACH_DOUBTFUL;
        FOR_OPERANDS (binding, arm, 3) walk_node(walk, binding);
        if (expr_optional(arm, 1)) {
            Branches guarded = walk_test(walk, expr_child(arm, 1));
            walk->state = guarded.yes;
            branches.no = state_merge(walk->db, branches.no, guarded.no);
        }
        after = state_merge(walk->db, after, walk_from(walk, walk->state, expr_child(arm, 2)));
        walk->state = branches.no;
    }
    walk->state = after;
}

void walk_match(Walk *walk, const Expr *node) {
    const Expr *subject = expr_child(expr_child(node, 0), 0);
    walk_node(walk, subject);
    Match match = {.walk = walk,
                   .subject = subject,
                   .coverage = coverage_of(walk->db, subject->type),
                   .needs_empty = path_may_be_empty(walk, subject)};
    exclude_impossible(&match);
    bool is_written = node->count == 1 || !(expr_child(node, node->count - 1)->flags & EXPR_IMPLICIT);
    bool *possible = ARENA_NEW(db_scratch(walk->db), bool, node->count);
    for (size_t i = 1; i < node->count; i++)
        possible[i - 1] = check_arm(&match, expr_child(node, i), is_written) || !is_written;
    require_exhaustive(&match, node);
    walk_arms(walk, node, possible);
}

// `try`: what cannot propagate must be handled or proven absent, and no handler may be covered by those before it.
#include "queries/proofs/flow/coverage.h"
#include "queries/proofs/flow/walk.h"
#include "queries/proofs/operations/failures.h"

// One written handler is an arm in the catch of every error type that it applies to, so it is judged over them all.
enum { HANDLER_COVERED = 1 << 0, HANDLER_IMPOSSIBLE = 1 << 1, HANDLER_USEFUL = 1 << 2, HANDLER_REPORTED = 1 << 3 };

static Failures arriving(Walk *walk, const Expr *catch, Failures (*failures_of)(Prover *, const Expr *)) {
    const Arrivals *arrivals = walk->arrivals[catch->index];
    Failures failures = 0;
    for (size_t i = 0; arrivals && i < arrivals->sources.count && failures != ANY_FAILURE; i++)
        failures |= failures_of(walk->prover, arrivals->sources.items[i]);
    return failures;
}

static bool has_variant(Failures failures, size_t variant) {
    return failures == ANY_FAILURE || (variant < 8 * sizeof failures && failures >> variant & 1);
}

static bool has_handlers(const Expr *catch) {
    return expr_child(catch, 0)->kind == EXPR_MATCH && expr_child(catch, 0)->flags & EXPR_HANDLERS;
}

static uint64_t *verdict_of(Walk *walk, Map *verdicts, const Expr *arm) {
    return map_slot(db_scratch(walk->db), verdicts, (uint64_t)arm->node + 1);
}

static void judge_handlers(Walk *walk, const Expr *catch, Coverage *coverage, Map *verdicts) {
    Failures producible = arriving(walk, catch, failures_by_type);
    FOR_OPERANDS (arm, expr_child(catch, 0), 1) {
        if (arm->flags & EXPR_IMPLICIT) continue;
        const Expr *test = expr_optional(arm, 0);
        bool is_impossible = test && test->kind == EXPR_IS_VARIANT && !has_variant(producible, test->index);
        *verdict_of(walk, verdicts, arm) |= coverage_includes(coverage, test) ? HANDLER_COVERED
                                            : is_impossible                   ? HANDLER_IMPOSSIBLE
                                                                              : HANDLER_USEFUL;
        if (!expr_optional(arm, 1)) coverage_add(coverage, test);
    }
}

static void report_handlers(Walk *walk, const Expr *catch, Map *verdicts) {
    Db *db = walk->db;
    FOR_OPERANDS (arm, expr_child(catch, 0), 1) {
        if (arm->flags & EXPR_IMPLICIT) continue;
        uint64_t *verdict = verdict_of(walk, verdicts, arm);
        if (*verdict == HANDLER_COVERED) {
            report(db, DIAG_COVERED_ARM, prover_site(walk->prover, arm), "this handler can never run");
            report_label(db, "the handlers before it cover all that it matches");
        } else if (*verdict == HANDLER_IMPOSSIBLE) {
            report(db, DIAG_IMPOSSIBLE_ARM, prover_site(walk->prover, arm),
                   "nothing under this `try` fails in this way");
        }
        *verdict |= HANDLER_REPORTED;
    }
}

static void require_handled(Walk *walk, const Expr *catch, Coverage *coverage, const Expr *last_resort) {
    Db *db = walk->db;
    if (coverage_includes(coverage, NULL)) return;
    Failures failures = arriving(walk, catch, failures_unproven);
    for (size_t variant = 0; variant < coverage->count; variant++)
        coverage->alternatives[variant].is_impossible = !has_variant(failures, variant);
    Missing missing = {0};
    if (failures) coverage_find_missing(coverage, &missing);
    if (!missing.count) return;
    report(db, DIAG_UNHANDLED_FAILURE, prover_site(walk->prover, last_resort), "%s",
           db_spelling(db, last_resort->text));
    if (coverage->count) report_label(db, "no handler takes %s", missing_show(db, &missing));
    FOR_EACH (source, walk->arrivals[catch->index]->sources) {
        if (!failures_unproven(walk->prover, *source)) continue;
        report_related(db, prover_site(walk->prover, *source), "this may fail");
        break;
    }
    report_help(db, "add a handler, as in `try ... { %s => ... }`",
                coverage->type.hash == TYPE_VOID ? "None" : "Err(_)");
}

static void check_catch(Walk *walk, const Expr *catch, Map *verdicts) {
    const Expr *handler = expr_child(catch, 0);
    if (!has_handlers(catch) && handler->kind != EXPR_UNHANDLED) return;
    Coverage *coverage = coverage_of(walk->db, walk->prover->body->locals.items[catch->index].type);
    if (has_handlers(catch)) {
        judge_handlers(walk, catch, coverage, verdicts);
        handler = expr_child(expr_child(handler, handler->count - 1), 2);
    }
    if (handler->kind == EXPR_UNHANDLED) require_handled(walk, catch, coverage, handler);
}

// A handler stays legal when its failure is proven away, so proofs have no say in where control goes.
void walk_try(Walk *walk, const Expr *try) {
    State nowhere = {.reach = walk->state.reach ? REACH_DOUBTFUL : REACH_NEVER};
    State after = walk_from(walk, walk->state, expr_child(try, 0));
    Map verdicts = {0};
    FOR_OPERANDS (catch, try, 1) {
        check_catch(walk, catch, &verdicts);
        const Arrivals *arrivals = walk->arrivals[catch->index];
        walk->state = arrivals ? state_merge(walk->db, nowhere, arrivals->state) : after;
        if (has_handlers(catch)) {
            walk_arms(walk, expr_child(catch, 0), NULL);
        } else {
            walk_node(walk, expr_child(catch, 0));
        }
        after = state_merge(walk->db, after, walk->state);
    }
    FOR_OPERANDS (catch, try, 1) {
        if (has_handlers(catch)) report_handlers(walk, catch, &verdicts);
    }
    walk->state = after;
}

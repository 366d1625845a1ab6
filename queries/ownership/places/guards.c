#include "queries/ownership/places/guards.h"

#include "queries/ownership/places/holding.h"
#include "queries/ownership/summaries/receivers.h"
#include "queries/ownership/summaries/touches.h"
#include "queries/types/declared.h"

static bool is_rooted_at(const BodyView *view, const Expr *place, uint32_t local) {
    const Expr *root = place ? place_standing(view, place).root : NULL;
    return root && root->kind == EXPR_LOCAL && root->index == local;
}

static bool changes_local(const BodyView *view, const Expr *expr, uint32_t local) {
    const Expr *changed =
        expr_transfer(view, expr) == TRANSFER_MOVE ? expr_child(expr, 0) : expr_changed_place(view, expr);
    if (is_rooted_at(view, changed, local)) return true;
    if (is_rooted_at(view, call_receiver_place(expr), local) && call_changes_receiver(view->db, expr)) return true;
    FOR_OPERANDS (child, expr, 0) {
        if (changes_local(view, child, local)) return true;
    }
    return false;
}

bool copy_waits_for_guard(const BodyView *view, const Expr *binding, TypeId type, const Expr *guard) {
    if (binding->kind != EXPR_LET || !expr_present(guard) || expr_child(binding, 0)->kind != EXPR_TAKE) return false;
    Standing source = place_standing(view, expr_child(expr_child(binding, 0), 0));
    if (source.fixed || source.in_self || !(type_holding(view->db, type) & HOLDS_FUNCTION)) return false;
    if (source.root->kind == EXPR_LOCAL && changes_local(view, guard, source.root->index)) return false;
    return !changes_local(view, guard, binding->index);
}

typedef Array(const Expr *) Steps;

// From the root to the place.
static void add_steps(const BodyView *view, Steps *steps, const Expr *place) {
    const Expr *binder = place->kind == EXPR_LOCAL && view->binders ? view->binders[place->index] : NULL;
    if (binder || expr_kind_is_projection(place->kind) || place->kind == EXPR_ELEMENT || place->kind == EXPR_ENTRY)
        add_steps(view, steps, expr_child(binder ? binder : place, 0));
    if (place->kind != EXPR_UNDERLYING && (!binder || binder->kind == EXPR_FOR_EACH)) PUSH(view->db, steps, place);
}

// The change of the place that the first `depth` steps lead to.
static GuardChange change_at(Db *db, Steps subject, size_t depth) {
    for (; depth < subject.count; depth++) {
        const Expr *step = subject.items[depth];
        if (step->kind != EXPR_ELEMENT && step->kind != EXPR_ENTRY) continue;
        if (type_kind(db, type_underlying(db, expr_child(step, 0)->type)) == TYPE_STRUCT)
            return GUARD_CHANGES_COLLECTION;
    }
    return GUARD_CHANGES_SUBJECT;
}

static bool have_one_root(const Expr *one, const Expr *other) {
    if (one->kind != other->kind) return false;
    if (one->kind == EXPR_LOCAL) return one->index == other->index;
    return one->kind == EXPR_STATIC && SAME(one->instance, other->instance);
}

static GuardChange change_of_place(const BodyView *view, Steps subject, const Expr *place) {
    Steps changed = {0};
    add_steps(view, &changed, place);
    if (!have_one_root(subject.items[0], changed.items[0])) return GUARD_CHANGES_NOTHING;
    for (size_t depth = 1; depth < subject.count && depth < changed.count; depth++) {
        const Expr *one = subject.items[depth];
        const Expr *other = changed.items[depth];
        if (one->kind == EXPR_FIELD && other->kind == EXPR_FIELD && one->index != other->index)
            return GUARD_CHANGES_NOTHING;
    }
    return change_at(view->db, subject, changed.count);
}

// What lies behind a reference in a static may be part of any other.
static bool run_may_change(Db *db, Run run, const Expr *root, bool is_indirect) {
    if (!run.kind) return false;
    if (run_is_generic(db, run)) return true;
    FOR_EACH (use, touched_statics(db, run)->statics) {
        bool is_root = SAME(instance_definition(db, use->instance), instance_definition(db, root->instance));
        if (use->flags & USE_CHANGES && (is_root || is_indirect)) return true;
    }
    return false;
}

static bool runs_change(const BodyView *view, const Expr *subject, const Expr *expr) {
    Db *db = view->db;
    Standing standing = place_standing(view, subject);
    const Expr *root = standing.root;
    if (root->kind != EXPR_STATIC || !(standing.is_indirect || static_is_mutable(db, root->instance))) return false;
    if (expr->kind == EXPR_TEMPORARY)
        return run_may_change(db, run_of_type(db, RUN_DESTRUCTION, expr->type), root, standing.is_indirect);
    Runs runs = expr->kind == EXPR_CALL || expr->kind == EXPR_CALL_VALUE ? call_runs(db, expr) : (Runs){0};
    FOR_EACH (run, runs) {
        if (run_may_change(db, *run, root, standing.is_indirect)) return true;
    }
    return false;
}

static GuardChange change_within(const BodyView *view, const Expr *subject, Steps steps, const Expr *expr) {
    if (runs_change(view, subject, expr)) return change_at(view->db, steps, 1);
    const Expr *receiver = call_receiver_place(expr);
    const Expr *changed = receiver ? receiver : expr_changed_place(view, expr);
    GuardChange most = changed ? change_of_place(view, steps, changed) : GUARD_CHANGES_NOTHING;
    if (most && receiver && !call_changes_receiver(view->db, expr)) most = GUARD_CHANGES_NOTHING;
    FOR_OPERANDS (child, expr, expr->kind == EXPR_LAMBDA ? 2 : 0) {
        GuardChange change = change_within(view, subject, steps, child);
        if (change > most) most = change;
    }
    return most;
}

GuardChange guard_change(const BodyView *view, const Expr *subject, const Expr *arm) {
    const Expr *guard = expr_child(arm, 1);
    if (!expr_present(guard)) return GUARD_CHANGES_NOTHING;
    Steps steps = {0};
    add_steps(view, &steps, subject);
    GuardChange change = change_within(view, subject, steps, guard);
    FOR_OPERANDS (binding, arm, 3) {
        bool is_lent = binding->count && expr_changed_place(view, expr_child(binding, 0));
        if (!change && is_lent && changes_local(view, guard, binding->index)) change = GUARD_CHANGES_PAYLOAD;
    }
    return change;
}

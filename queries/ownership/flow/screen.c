#include "queries/ownership/flow/screen.h"

#include "queries/ownership/places/holders.h"
#include "queries/ownership/summaries/summary.h"

// How many nodes of one call's arguments are searched before giving up.
enum { SEARCH_BUDGET = 256 };

static bool is_borrow(const Expr *expr) {
    return expr->kind == EXPR_BORROW || expr->kind == EXPR_SLICE;
}

static bool is_inert_static(const BodyView *view, const Expr *root) {
    return root->kind == EXPR_STATIC && !static_is_mutable(view->db, root->instance) &&
           !type_holding(view->db, root->type);
}

// Whether the subtree may use the local in a way that excludes a borrow of it.
static bool may_disturb(const BodyView *view, const Expr *expr, uint32_t local, bool is_exclusive, int *budget) {
    if (--*budget < 0) return true;
    if (expr->kind == EXPR_LOCAL && is_exclusive) {
        const Expr *root = place_standing(view, expr).root;
        return root->kind == EXPR_LOCAL && root->index == local;
    }
    if (expr_changed_place(view, expr) || call_receiver_place(expr)) is_exclusive = true;
    FOR_OPERANDS (child, expr, 0) {
        if (may_disturb(view, child, local, is_exclusive, budget)) return true;
    }
    return false;
}

// Whether each borrow is plainly compatible with the other arguments.
static bool is_quiet_call(const BodyView *view, const Expr *call) {
    if (call_has_effects(view->db, call)) return false;
    int budget = SEARCH_BUDGET;
    FOR_OPERANDS (argument, call, 0) {
        if (!is_borrow(argument)) continue;
        const Expr *root = place_standing(view, expr_child(argument, 0)).root;
        if (root->kind == EXPR_TEMPORARY || is_inert_static(view, root)) continue;
        if (root->kind != EXPR_LOCAL) return false;
        bool is_receiver = argument->flags & EXPR_RECEIVER;
        for (const Expr *later = argument + 1; later < expr_child(call, call->count); later++) {
            bool is_exclusive = is_receiver ? is_borrow(later) : argument->flags & EXPR_MUTABLE;
            if (may_disturb(view, later, root->index, is_exclusive, &budget)) return false;
        }
    }
    return true;
}

static bool needs_flow(const BodyView *view, const Expr *expr) {
    switch (expr->kind) {
    case EXPR_MOVE:
    case EXPR_IS_AVAILABLE:
    case EXPR_IS_EMPTY:
    case EXPR_FOR_EACH: return true;
    case EXPR_TAKE:
    case EXPR_DISCARD: return expr_transfer(view, expr) == TRANSFER_MOVE;
    case EXPR_STATIC: return type_holding(view->db, expr->type);
    case EXPR_LET: return expr->count == 0 || !expr_present(expr_child(expr, 0));
    case EXPR_CALL:
    case EXPR_CALL_VALUE: return !is_quiet_call(view, expr);
    default: return false;
    }
}

bool body_needs_flow(const BodyView *view) {
    // Any body may use what is lent to a static.
    if (statics_may(view->db, STATICS_LEND)) return true;
    // Every value that can hold a borrow must be an argument that is borrowed or copied on the spot. Then no local
    // holds a borrow but the parameters, whose borrows are the caller's concern.
    ptrdiff_t unexplained = 0;
    FOR_EACH (expr, view->body->nodes) {
        if (needs_flow(view, expr)) return true;
        if (!expr_kind_is_place(expr->kind) && type_holding(view->db, expr->type)) unexplained++;
        if (expr->kind != EXPR_CALL) continue;
        FOR_OPERANDS (argument, expr, 0) {
            if (is_borrow(argument) || argument->kind == EXPR_COPY)
                unexplained -= type_holding(view->db, argument->type) != 0;
        }
    }
    return unexplained != 0;
}

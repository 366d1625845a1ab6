#include "queries/ownership/places/guards.h"

#include "queries/ownership/places/holding.h"
#include "queries/ownership/summaries/receivers.h"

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

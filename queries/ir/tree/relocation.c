// Places whose address is in hand while other code runs. In `rows[0][Grow(rows)]` the index may move `rows[0]`, and a
// guard or a case may do the same to its subject. No borrow forbids that, so such a place is found again.
#include "queries/ir/tree/translator.h"
#include "queries/types/declared.h"

static bool is_step(const Expr *place) {
    return expr_kind_is_projection(place->kind) || place->kind == EXPR_ELEMENT || place->kind == EXPR_ENTRY;
}

static const Expr *outermost(const Translator *t, const Expr *place) {
    for (place = survey_resolve(t, place); is_step(place);) place = survey_resolve(t, expr_child(place, 0));
    return place;
}

static bool is_in_collection(Translator *t, const Expr *place) {
    for (place = survey_resolve(t, place); is_step(place); place = survey_resolve(t, expr_child(place, 0))) {
        if (place->kind == EXPR_ENTRY) return true;
        if (place->kind != EXPR_ELEMENT) continue;
        TypeId whole = type_representation(t->db, type_of_expr(t, expr_child(place, 0)));
        if (type_kind(t->db, whole) == TYPE_STRUCT) return true;
    }
    return false;
}

static bool may_change(const Translator *t, const Expr *expr, const Expr *root) {
    if (root->kind != EXPR_LOCAL) return root->kind == EXPR_STATIC;
    bool borrows =
        (expr->kind == EXPR_BORROW || expr->kind == EXPR_SLICE) && expr->flags & (EXPR_MUTABLE | EXPR_RECEIVER);
    if (borrows || expr->kind == EXPR_ASSIGN || expr->kind == EXPR_INSERT) {
        const Expr *changed = outermost(t, expr_child(expr, 0));
        if (changed->kind == EXPR_LOCAL && changed->index == root->index) return true;
    }
    FOR_OPERANDS (child, expr, expr->kind == EXPR_LAMBDA ? 2 : 0) {
        if (may_change(t, child, root)) return true;
    }
    return false;
}

static void remember_selectors(Translator *t, const Expr *place) {
    for (place = survey_resolve(t, place); is_step(place); place = survey_resolve(t, expr_child(place, 0)))
        t->notes[place - t->nodes.items] |= NOTE_REMEMBERED;
}

// Whether `later` may change the place. If it may move it too, the way there is remembered and `holder` is noted.
static bool survey_hold(Translator *t, const Expr *holder, const Expr *place, const Expr *later) {
    if (!noted(t, later, NOTE_CALLS | NOTE_ASSIGNS) || !may_change(t, later, outermost(t, place))) return false;
    if (!is_in_collection(t, place)) return true;
    remember_selectors(t, place);
    t->notes[holder - t->nodes.items] |= NOTE_FINDS_AGAIN;
    return true;
}

static bool may_change_payload(const Translator *t, const Expr *arm) {
    FOR_OPERANDS (binding, arm, 3) {
        const Expr *value = expr_child(binding, 0);
        if (binding->count && value->kind == EXPR_BORROW && value->flags & EXPR_MUTABLE)
            return noted(t, expr_child(arm, 1), NOTE_CALLS | NOTE_ASSIGNS);
    }
    return false;
}

static void survey_subject(Translator *t, const Expr *choice) {
    const Expr *alias = expr_child(choice, 0);
    if (!choice->count || alias->kind != EXPR_ALIAS) return;
    FOR_OPERANDS (branch, choice, 1) {
        if (choice->kind == EXPR_MATCH && may_change_payload(t, branch))
            t->notes[choice - t->nodes.items] |= NOTE_MUTATED;
        uint32_t end = choice->kind == EXPR_MATCH ? 2 : branch->count;
        for (uint32_t test = 1; test < end; test++) {
            if (survey_hold(t, alias, expr_child(alias, 0), expr_child(branch, test)))
                t->notes[choice - t->nodes.items] |= NOTE_MUTATED;
        }
    }
    variable_at(t, alias->index)->is_found_again = noted(t, alias, NOTE_FINDS_AGAIN);
}

// The register in `timers[0].Count = Grow(timers)` has an alias, through which it is read and then written.
static void survey_aliases(Translator *t, const Expr *block) {
    FOR_OPERANDS (alias, block, 0) {
        if (alias->kind != EXPR_ALIAS) continue;
        for (const Expr *later = alias + 1; later < expr_child(block, block->count); later++)
            survey_hold(t, alias, expr_child(alias, 0), later);
        variable_at(t, alias->index)->is_found_again = noted(t, alias, NOTE_FINDS_AGAIN);
    }
}

void relocation_survey(Translator *t, const Expr *expr) {
    ExprKind kind = expr->kind;
    if (kind == EXPR_BLOCK) survey_aliases(t, expr);
    if (kind == EXPR_MATCH || kind == EXPR_SWITCH) survey_subject(t, expr);
    if (kind != EXPR_ELEMENT && kind != EXPR_ENTRY && kind != EXPR_SLICE && kind != EXPR_INSERT) return;
    FOR_OPERANDS (later, expr, 1) survey_hold(t, expr, expr_child(expr, 0), later);
}

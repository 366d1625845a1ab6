#include "queries/ownership/places/rules.h"
#include "queries/ownership/summaries/receivers.h"
#include "queries/report/report.h"
#include "queries/types/declared.h"

static void explain_local(const BodyView *view, const Expr *place) {
    Db *db = view->db;
    const Local *local = &view->body->locals.items[place->index];
    const char *name = place_show(view, place);
    if (local->flags & (LOCAL_PARAMETER | LOCAL_CAPTURE)) {
        report_label(db, "`%s` is a borrow, and cannot be rebound", name);
        return;
    }
    report_label(db, "`%s` is not mutable", name);
    report_related(db, (Site){view->body->item, local->node}, "`%s` is declared here", name);
    report_help(db, "only a variable declared with `let mut` can be changed; a loop or a pattern can bind `ref mut`");
}

static void explain(const BodyView *view, Standing standing) {
    Db *db = view->db;
    const char *name = place_show(view, standing.frozen_by);
    const char *type = type_show(db, standing.frozen_by->type);
    switch (standing.frozen) {
    case FROZEN_NOT: break;
    case FROZEN_LOCAL: explain_local(view, standing.frozen_by); break;
    case FROZEN_STATIC:
    case FROZEN_BINDING:
        report_label(db, "`%s` is not mutable", name);
        report_help(db, "declare it with `let mut`");
        break;
    case FROZEN_SHARED:
        report_label(db, "`%s` is a `%s`, which only allows reading", name, type);
        report_help(db, "borrow it with `ref mut`");
        break;
    case FROZEN_CONSTRAINED:
        report_label(db, "`%s` has contracts", type);
        report_help(db, "a constrained value cannot be changed in place: build a new one, and assign that");
        break;
    case FROZEN_PACK: report_label(db, "the pack `%s` is read-only", name); break;
    case FROZEN_KEY: report_label(db, "keys of maps, elements of sets and runes of strings are read-only"); break;
    }
}

static const char *describe_change(const BodyView *view, const Expr *expr, const Expr *place) {
    Db *db = view->db;
    const char *name = place_show(view, place);
    switch (expr->kind) {
    case EXPR_ASSIGN: return db_format(db, "assign to `%s`", name);
    case EXPR_INSERT: return db_format(db, "insert into `%s`", name);
    case EXPR_CALL_VALUE: return db_format(db, "call the `mut fn` `%s`", name);
    case EXPR_CALL: {
        const Item *callee = item_of(db, instance_of(db, expr->instance)->item);
        Symbol member = callee->kind == ITEM_FUNCTION ? callee->name : item_of(db, callee->parent)->name;
        return db_format(db, "use `%s` as the receiver of `%s`, which changes it", name, db_spelling(db, member));
    }
    default: return db_format(db, "borrow `%s` as mutable", name);
    }
}

void mutability_check(const BodyView *view, const Expr *expr) {
    Db *db = view->db;
    const Expr *receiver = call_receiver_place(expr);
    const Expr *place = receiver ? receiver : expr_changed_place(view, expr);
    if (!place) return;
    Standing standing = place_standing(view, place);
    // A slice is a reference itself, so what matters is the authority that it carries.
    if (expr->kind == EXPR_SLICE) standing = elements_standing(view, place);
    if (!standing.frozen) return;
    if (receiver && !call_changes_receiver(db, expr)) return;
    report(db, DIAG_IMMUTABLE_PLACE, body_site(view->body, expr), "cannot %s", describe_change(view, expr, place));
    explain(view, standing);
}

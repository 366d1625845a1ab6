// The rules about C that concern a whole checked body.
#include "queries/foreign/foreign.h"

#include "queries/report/report.h"
#include "queries/types/declared.h"

// The library's methods never change a number, so they can be given a copy.
static bool only_reads(Db *db, const Expr *borrow) {
    const Type *type = type_of(db, expr_child(borrow, 0)->type);
    return borrow->flags & EXPR_RECEIVER && (type->kind < TYPE_STRUCT || type->core);
}

static void check_address(Db *db, const Body *body, const Expr *expr) {
    const Expr *place = expr_child(expr, 0);
    while (place->kind == EXPR_UNDERLYING) place = expr_child(place, 0);
    if (place->kind != EXPR_FIELD) return;
    TypeId record = expr_child(place, 0)->type;
    if (!c_field_is_bitfield(db, record, place->index) || only_reads(db, expr)) return;
    report(db, DIAG_BITFIELD_ADDRESS, body_site(body, expr), "`%s` is a bitfield, so it has no address",
           db_spelling(db, shape_of(db, record)->parts.items[place->index].name));
    report_help(db, "copy it into a local, and refer to that");
}

void c_check_body(Db *db, const Body *body) {
    bool calls_c_pointer = false;
    FOR_EACH (expr, body->nodes) {
        if (expr->kind == EXPR_BORROW || expr->kind == EXPR_ADDRESS) check_address(db, body, expr);
        calls_c_pointer |= expr->kind == EXPR_CALL_VALUE && c_signature_of_pointer(db, expr_child(expr, 0)->type).hash;
    }
    if (calls_c_pointer) c_check_null_tests(db, body);
}

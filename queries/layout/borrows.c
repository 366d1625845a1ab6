// A field that `pack` has misaligned may be read and written, but not referred to.
#include "queries/layout/modifiers.h"

#include "queries/report/report.h"
#include "queries/types/declared.h"

bool layout_misaligns(Db *db, const Layout *record, size_t field) {
    uint32_t needed = target_layout(db, record->fields.items[field].type)->alignment;
    return needed > record->alignment || record->fields.items[field].offset % needed;
}

static bool lies_within_its_operand(Db *db, const Expr *place) {
    if (place->kind == EXPR_ELEMENT)
        return type_kind(db, type_underlying(db, expr_child(place, 0)->type)) == TYPE_ARRAY;
    return place->kind == EXPR_FIELD || place->kind == EXPR_PAYLOAD || place->kind == EXPR_UNDERLYING;
}

static bool is_packed(Db *db, TypeId type) {
    if (type_kind(db, type) != TYPE_STRUCT) return false;
    const LayoutModifiers *modifiers = layout_modifiers(db, type_of(db, type)->item);
    return modifiers->written.count && modifiers->written.items[0].arguments[MODIFIER_PACK].hash;
}

// NULL if the type is still generic, or has no layout.
static const Layout *concrete_layout(Db *db, TypeId written, TypeList arguments) {
    if (!arguments.count && type_is_generic(db, written)) return NULL;
    const Layout *layout = target_layout(db, type_substitute(db, written, arguments));
    return layout->kind == LAYOUT_FAILED ? NULL : layout;
}

static void check_borrow(Db *db, const Body *body, const Expr *borrow, TypeList arguments) {
    const Expr *referent = expr_child(borrow, 0);
    for (const Expr *place = referent; lies_within_its_operand(db, place); place = expr_child(place, 0)) {
        TypeId owner = expr_child(place, 0)->type;
        if (place->kind != EXPR_FIELD || !is_packed(db, owner)) continue;
        const Layout *record = concrete_layout(db, owner, arguments);
        const Layout *referred = concrete_layout(db, referent->type, arguments);
        if (!record || !referred) return;
        uint32_t needed = referred->alignment;
        if (record->alignment >= needed && record->fields.items[place->index].offset % needed == 0) continue;
        report(db, DIAG_MISALIGNED_REFERENCE, body_site(body, borrow), "cannot refer to the misaligned field `%s`",
               db_spelling(db, shape_of(db, owner)->parts.items[place->index].name));
        report_label(db, "a reference to `%s` must be aligned to %u", type_show(db, referent->type), needed);
        report_related(db, site_of_item(type_of(db, owner)->item), "`%s` is packed", type_show(db, owner));
        report_help(db, "copy the field into a local, and refer to that");
        return;
    }
}

void layout_check_borrows(Db *db, const Body *body, TypeList arguments) {
    FOR_EACH (expr, body->nodes) {
        if (expr->kind == EXPR_BORROW || expr->kind == EXPR_SLICE) check_borrow(db, body, expr, arguments);
    }
}

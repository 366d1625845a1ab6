#include "queries/ownership/places/rules.h"
#include "queries/report/report.h"
#include "queries/types/declared.h"

enum { CHAIN_LIMIT = 8 };

static bool is_move_only(Db *db, TypeId type) {
    if (type.hash < INTERN_RESERVED_IDS) return false;
    return (*type_traits(db, type) & (TRAIT_VALID | TRAIT_COPYABLE | TRAIT_PERHAPS_COPYABLE)) == TRAIT_VALID;
}

// Why a type is move-only by itself, or NULL if that comes from a part.
static const char *own_cause(Db *db, TypeId type) {
    TypeKind kind = type_kind(db, type);
    if (kind == TYPE_REFERENCE || kind == TYPE_SLICE) return "is an exclusive borrow";
    if (kind == TYPE_FUNCTION) return "is consumed by its call";
    const Shape *shape = shape_of(db, type);
    if (!shape->destructor.hash && !(shape->flags & SHAPE_NO_COPY)) return NULL;
    if (item_in_library(db, type_of(db, type)->item)) return "owns its storage";
    return shape->destructor.hash ? "has a `free`" : "is marked `@noCopy`";
}

// Notes which part is move-only, and gives its type.
static TypeId explain_part(Db *db, TypeId type) {
    TypeKind kind = type_kind(db, type);
    if (kind == TYPE_ARRAY) return type_argument(db, type, 0);
    if (kind == TYPE_NAMED) return type_base(db, type);
    const Shape *shape = shape_of(db, type);
    for (size_t index = 0; kind != TYPE_ENUM && index < shape->parts.count; index++) {
        TypeId part = type_part_lazily(db, type, index);
        if (!is_move_only(db, part)) continue;
        report_note(db, "`%s` holds a `%s` in `%s`", type_show(db, type), type_show(db, part),
                    db_spelling(db, shape->parts.items[index].name));
        return part;
    }
    return (TypeId){0};
}

static void explain_move_only(Db *db, TypeId type) {
    for (int depth = 0; type.hash && depth < CHAIN_LIMIT; depth++) {
        const char *cause = own_cause(db, type);
        if (cause) {
            report_note(db, "`%s` %s", type_show(db, type), cause);
            return;
        }
        type = explain_part(db, type);
    }
}

TypeId expr_copied_type(const BodyView *view, const Expr *expr) {
    if (expr->kind == EXPR_FILL) return expr_child(expr, 0)->type;
    if (expr->kind == EXPR_SPREAD) return type_sequence_element(view->db, expr_child(expr, 0)->type);
    Transfer transfer = expr_transfer(view, expr);
    bool only_reads =
        expr->kind == EXPR_DISCARD && transfer == TRANSFER_NONE && expr_kind_is_place(expr_child(expr, 0)->kind);
    return transfer == TRANSFER_COPY || only_reads ? expr_child(expr, 0)->type : (TypeId){0};
}

void report_copy(const BodyView *view, const Expr *expr, TypeId type) {
    Db *db = view->db;
    const Expr *source = expr_child(expr, 0);
    Site site = body_site(view->body, expr);
    bool is_whole = expr->kind != EXPR_FILL && expr->kind != EXPR_SPREAD;
    if (is_whole)
        report(db, DIAG_NOT_COPYABLE, site, "cannot copy `%s`", place_show(view, source));
    else
        report(db, DIAG_NOT_COPYABLE, site, "cannot copy these elements");
    report_label(db, "`%s` is not copyable", type_show(db, type));
    explain_move_only(db, type);
    if (!is_whole) return;
    if (place_standing(view, source).fixed)
        report_help(db, "nothing can be moved from there either; borrow it with `ref`");
    else
        report_help(db, "move it with `<-%s`, or borrow it with `ref`", place_show(view, source));
}

static void report_refused_move(const BodyView *view, const Expr *expr) {
    Db *db = view->db;
    const Expr *place = expr_child(expr, 0);
    Standing standing = place_standing(view, place);
    report(db, DIAG_ILLEGAL_MOVE, body_site(view->body, expr), "cannot %s `%s`",
           expr->kind == EXPR_DISCARD ? "discard" : "move out of", place_show(view, place));
    const char *name = place_show(view, standing.fixed_by);
    switch (standing.fixed) {
    case FIXED_NOT: break;
    case FIXED_SELF: report_label(db, "a method borrows `self`, and never consumes it"); break;
    case FIXED_REFERENT: report_label(db, "it is behind the reference `%s`", name); break;
    case FIXED_STATIC: report_label(db, "`%s` is a static, which always keeps its value", name); break;
    case FIXED_ELEMENT: report_label(db, "it is in an element of `%s`", name); break;
    case FIXED_FOREIGN: report_label(db, "`%s` is a foreign union", name); break;
    case FIXED_PACK: report_label(db, "the pack `%s` is read-only", name); break;
    case FIXED_FREE:
        report_label(db, "`%s` has a `free`, which needs all of it", type_show(db, standing.fixed_by->type));
        break;
    }
    if (expr->kind == EXPR_TAKE) explain_move_only(db, place->type);
    if (standing.fixed == FIXED_ELEMENT)
        report_help(db, "borrow it with `ref`, or take it out with a method such as `RemoveAt`");
    else if (expr->kind != EXPR_DISCARD)
        report_help(db, "borrow it with `ref`");
}

static bool is_pack(Db *db, TypeId type) {
    return type_kind(db, type) == TYPE_VARIADIC || type_kind(db, type) == TYPE_PACK;
}

void transfer_check(const BodyView *view, const Expr *expr) {
    switch (expr->kind) {

    case EXPR_MOVE:
    case EXPR_TAKE:
    case EXPR_DISCARD:
        if (expr_transfer(view, expr) == TRANSFER_REFUSED) report_refused_move(view, expr);
        return;
    case EXPR_COPY:
    case EXPR_SPREAD:
    case EXPR_FILL: {
        TypeId type = expr_copied_type(view, expr);
        if (is_move_only(view->db, type) && !is_pack(view->db, type)) report_copy(view, expr, type);
        return;
    }
    default: return;
    }
}

void packs_check(const BodyView *view) {
    Db *db = view->db;
    bool has_pack = false;
    FOR_EACH (local, view->body->locals) has_pack |= local->flags & LOCAL_PARAMETER && is_pack(db, local->type);
    if (!has_pack) return;
    FOR_EACH (parent, view->body->nodes) {
        bool is_call = parent->kind == EXPR_CALL || parent->kind == EXPR_CALL_VALUE || parent->kind == EXPR_VARIADIC;
        FOR_OPERANDS (expr, parent, 0) {
            bool is_transfer = expr->kind == EXPR_COPY || expr->kind == EXPR_TAKE || expr->kind == EXPR_MOVE;
            if (!is_transfer || is_call || !is_pack(db, expr->type)) continue;
            report(db, DIAG_PACK_ESCAPES, body_site(view->body, expr), "the pack `%s` cannot be stored or returned",
                   place_show(view, expr_child(expr, 0)));
            report_help(db, "a pack offers `Len`, indexing, `for` and spreading");
        }
    }
}

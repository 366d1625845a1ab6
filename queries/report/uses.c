#include "queries/report/uses.h"

#include "queries/layout/layout.h"
#include "queries/ownership/ownership.h"
#include "queries/report/depth.h"
#include "queries/types/declared.h"
#include "queries/types/dependent.h"
#include "queries/types/signature.h"
#include "queries/values/values.h"

static bool is_new(UseScan *scan, uint64_t id) {
    return map_add(db_scratch(scan->db), &scan->seen, id);
}

static bool is_declared(TypeKind kind) {
    return kind >= TYPE_STRUCT && kind <= TYPE_REGISTER;
}

// What a parameter stands for has been scanned where it was given as an argument.
static void use_type(UseScan *scan, TypeId written, Site site) {
    Db *db = scan->db;
    if (written.hash < INTERN_RESERVED_IDS) return;
    const Type *type = type_of(db, written);
    bool is_generic = type->flags & TYPE_HAS_PARAMETER;
    if ((!type->count && !is_generic) || !is_new(scan, written.hash)) return;
    for (size_t i = 0; i < type->count; i++) use_type(scan, type->arguments[i], site);
    if (is_generic && !scan->arguments.count) return;
    // Substituting adopts the query that evaluates it.
    if (type->kind == TYPE_DEFERRED) type_substitute(db, written, scan->arguments);
    if (type->kind != TYPE_ARRAY && !is_declared(type->kind)) return;

    TypeId concrete = type_substitute(db, written, scan->arguments);
    if (!concrete.hash) return;
    if (is_generic) layout_adopt_use(db, concrete, site);
    if (type->kind == TYPE_ARRAY || item_in_library(db, type->item)) return;
    if (type_of(db, concrete)->depth > TYPE_NESTING_LIMIT) {
        report_too_deep(db, type->item, site);
    } else {
        PUSH(db, &scan->uses, (Use){{SUBJECT_TYPE, concrete.hash}, site});
    }
}

// A call of a requirement runs its implementation, unless it is dispatched on a view.
static InstanceId callee_of(Db *db, InstanceId instance) {
    const Instance *named = instance_of(db, instance);
    ItemId outermost = named->item;
    while (item_of(db, outermost)->parent.hash && item_of(db, outermost)->kind != ITEM_INTERFACE) {
        outermost = item_of(db, outermost)->parent;
    }
    if (named->kind != INSTANCE_ITEM || item_of(db, outermost)->kind != ITEM_INTERFACE) return instance;
    size_t self = item_generics(db, outermost)->parameters.count;
    if (self >= named->count || type_kind(db, named->arguments[self]) == TYPE_INTERFACE) return (InstanceId){0};
    return requirement_implementation(db, instance);
}

void uses_add_instance(UseScan *scan, InstanceId written, Site site) {
    Db *db = scan->db;
    if (!written.hash || !instance_of(db, written)->count || !is_new(scan, written.hash)) return;
    TypeList arguments = instance_arguments(db, written);
    FOR_EACH (argument, arguments) use_type(scan, *argument, site);
    if (!scan->arguments.count && instance_is_generic(db, written)) return;

    InstanceId instance = instance_substitute(db, written, scan->arguments);
    if (instance.hash) instance = callee_of(db, instance);
    if (!instance.hash || !instance_of(db, instance)->count) return;
    if (item_in_library(db, instance_of(db, instance)->item)) return;
    if (instance_is_too_deep(db, instance)) {
        report_too_deep(db, instance_of(db, instance)->item, site);
    } else {
        PUSH(db, &scan->uses, (Use){{SUBJECT_INSTANCE, instance.hash}, site});
    }
}

static void settle(const UseScan *scan, const Body *body, const Expr *expr) {
    const char *fault = expr_instance_fault(scan->db, expr, scan->arguments);
    if (!fault) return;
    report(scan->db, expr->kind == EXPR_INTEGER ? DIAG_LITERAL_RANGE : DIAG_TYPE_MISMATCH, body_site(body, expr), "%s",
           fault);
    report_note(scan->db, "what depends on a generic parameter's value is settled for each instance");
}

static void use_unnamed(UseScan *scan, const Body *body, const Expr *expr, TypeList arguments) {
    InstanceList methods = expr_unnamed_methods(scan->db, expr, arguments);
    FOR_EACH (method, methods) uses_add_instance(scan, *method, body_site(body, expr));
}

void uses_in_body(UseScan *scan, const Body *body) {
    FOR_EACH (local, body->locals) use_type(scan, local->type, (Site){body->item, local->node});
    FOR_EACH (expr, body->nodes) {
        use_type(scan, expr->type, body_site(body, expr));
        if (expr->kind == EXPR_SIZE_OF || expr->kind == EXPR_SEGMENT)
            use_type(scan, expr->operand, body_site(body, expr));
        if (expr->flags & EXPR_OPEN && scan->arguments.count) settle(scan, body, expr);
        if (expr->kind == EXPR_CALL || expr->kind == EXPR_FUNCTION || expr->kind == EXPR_STATIC) {
            uses_add_instance(scan, expr->instance, body_site(body, expr));
        }
        if (!expr_kind_reaches_code(expr->kind)) continue;
        use_unnamed(scan, body, expr, NO_TYPES);
        if (scan->arguments.count) use_unnamed(scan, body, expr, scan->arguments);
    }
    FOR_EACH (declared, body->statics) uses_add_instance(scan, *declared, value_site(scan->db, *declared));
    use_type(scan, body->result, site_of_item(body->item));
}

static void uses_in_parts(UseScan *scan, ItemId item, uint32_t variant) {
    Db *db = scan->db;
    const Shape *shape = type_shape(db, (PartKey){item, variant, 0});
    for (uint32_t i = 0; i < shape->parts.count; i++) {
        const Part *part = &shape->parts.items[i];
        TypeId type = *declared_part_type(db, (PartKey){item, variant, i});
        if (type_kind(db, type) == TYPE_PAYLOAD) {
            uses_in_parts(scan, item, i + 1);
        } else {
            use_type(scan, type, part->binding.hash ? site_of_item(part->binding) : (Site){item, part->node});
        }
    }
}

void uses_in_declaration(UseScan *scan, ItemId item) {
    NodeKind kind = item_of(scan->db, item)->kind;
    if (kind == ITEM_STRUCT || kind == ITEM_UNION) uses_in_parts(scan, item, 0);
    if (kind == ITEM_NAMED_TYPE || kind == ITEM_ENUM)
        use_type(scan, declared_base(scan->db, item)->type, site_of_item(item));
}

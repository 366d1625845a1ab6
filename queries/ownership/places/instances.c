#include "queries/ownership/places/instances.h"

#include "queries/ownership/places/rules.h"
#include "queries/report/report.h"
#include "queries/types/declared.h"
#include "queries/types/signature.h"

static void check_copy(const BodyView *view, const Expr *expr, InstanceId instance) {
    Db *db = view->db;
    TypeId written = expr_copied_type(view, expr);
    if (!written.hash || !type_is_generic(db, written) || !type_has(db, written, TRAIT_PERHAPS_COPYABLE)) return;
    TypeId type = type_substitute_lazily(db, written, instance_arguments(db, instance));
    if ((*type_traits(db, type) & (TRAIT_VALID | TRAIT_COPYABLE)) != TRAIT_VALID) return;
    report_copy(view, expr, type);
    report_note(db, "in the instance `%s`", instance_show_briefly(db, instance));
}

// A user's parameter passes some of the library's bounds on trust.
static void check_bounds(const BodyView *view, const Expr *use, InstanceId instance) {
    Db *db = view->db;
    const Instance *callee = instance_of(db, use->instance);
    if (callee->kind != INSTANCE_ITEM || !item_in_library(db, callee->item)) return;
    const Generics *generics = item_generics(db, callee->item);
    for (size_t index = 0; index < callee->count && index < generics->parameters.count; index++) {
        uint64_t bounds = parameter_constraints(db, generics->parameters.items[index].type)->bounds;
        if (!(bounds & (BOUND_COPYABLE | BOUND_DEFAULTABLE | BOUND_TRIVIAL | BOUND_HASHABLE))) continue;
        if (!type_is_generic(db, callee->arguments[index])) continue;
        InstanceId concrete = instance_substitute(db, use->instance, instance_arguments(db, instance));
        if (!concrete.hash) return;
        const char *violation = constraint_violation(db, callee->item, instance_arguments(db, concrete), index);
        if (!violation) continue;
        report(db, DIAG_INSTANCE_LACKS_BOUND, body_site(view->body, use), "cannot use `%s`: %s",
               instance_show_briefly(db, concrete), violation);
        report_note(db, "in the instance `%s`", instance_show_briefly(db, instance));
    }
}

static void check_key(const BodyView *view, const Expr *access, InstanceId instance) {
    Db *db = view->db;
    TypeId written = expr_child(access, 1)->type;
    if (!type_is_generic(db, written)) return;
    TypeId key = type_substitute_lazily(db, written, instance_arguments(db, instance));
    if ((*type_traits(db, key) & (TRAIT_VALID | TRAIT_HASHABLE)) != TRAIT_VALID) return;
    report(db, DIAG_INSTANCE_LACKS_BOUND, body_site(view->body, access), "`%s` is not usable as a key",
           type_show(db, key));
    report_note(db, "in the instance `%s`", instance_show_briefly(db, instance));
}

// A declaration cannot spell a variable or a field of type `void`, but a type argument can put one there.
static bool becomes_void(Db *db, TypeId written, TypeList arguments) {
    return type_kind(db, written) == TYPE_PARAMETER && type_substitute_lazily(db, written, arguments).hash == TYPE_VOID;
}

static void check_variable(const BodyView *view, uint32_t index, InstanceId instance) {
    Db *db = view->db;
    const Local *local = &view->body->locals.items[index];
    if (local->flags & LOCAL_HIDDEN || !local->name.hash) return;
    if (!becomes_void(db, local->type, instance_arguments(db, instance))) return;
    report(db, DIAG_INSTANCE_LACKS_BOUND, (Site){view->body->item, local->node},
           "the %s `%s` would have the type `void`", local->flags & LOCAL_PARAMETER ? "parameter" : "variable",
           db_spelling(db, local->name));
    report_note(db, "in the instance `%s`", instance_show_briefly(db, instance));
}

void instances_check_node(const BodyView *view, const Expr *expr, InstanceId instance) {
    check_copy(view, expr, instance);
    if (expr->kind == EXPR_CALL || expr->kind == EXPR_FUNCTION) check_bounds(view, expr, instance);
    if (expr->kind == EXPR_ENTRY || expr->kind == EXPR_INSERT) check_key(view, expr, instance);
    if (expr->kind == EXPR_LET) check_variable(view, expr->index, instance);
}

void instances_check_parameters(const BodyView *view, InstanceId instance) {
    for (uint32_t index = 1; index < view->body->locals.count; index++) {
        if (view->body->locals.items[index].flags & LOCAL_PARAMETER) check_variable(view, index, instance);
    }
}

static void check_fields(Db *db, TypeId type, uint32_t variant) {
    ItemId item = type_of(db, type)->item;
    const Shape *shape = type_shape(db, (PartKey){item, variant, 0});
    bool has_fields = variant || type_kind(db, type) == TYPE_STRUCT;
    for (uint32_t index = 0; index < shape->parts.count; index++) {
        const Part *part = &shape->parts.items[index];
        TypeId written = *declared_part_type(db, (PartKey){item, variant, index});
        if (type_kind(db, written) == TYPE_PAYLOAD) check_fields(db, type, index + 1);
        if (!has_fields || !becomes_void(db, written, type_arguments(db, type))) continue;
        report(db, DIAG_INSTANCE_LACKS_BOUND,
               part->binding.hash ? site_of_item(part->binding) : (Site){item, part->node},
               "the field `%s` of `%s` would have the type `void`", db_spelling(db, part->name), type_show(db, type));
    }
}

bool compute_type_instance_rules(Db *db, TypeId type) {
    if (type_kind(db, type) == TYPE_STRUCT || type_kind(db, type) == TYPE_UNION) check_fields(db, type, 0);
    return true;
}

#include "queries/ownership/checks.h"

#include "queries/ownership/borrows/borrows.h"
#include "queries/ownership/borrows/lent.h"
#include "queries/ownership/flow/availability.h"
#include "queries/ownership/flow/screen.h"
#include "queries/ownership/ownership.h"
#include "queries/ownership/places/rules.h"
#include "queries/ownership/summaries/vacancies.h"
#include "queries/report/report.h"
#include "queries/types/declared.h"
#include "queries/types/signature.h"

// `x <- x`, and any other move whose source and destination overlap.
static void check_self_moves(const Graph *graph) {
    const Event *events = graph->events.items;
    for (size_t index = 1; index < graph->events.count; index++) {
        const Event *move = &events[index - 1];
        const Event *write = &events[index];
        if (write->kind != EVENT_WRITE || move->kind != EVENT_MOVE || write->flags & EVENT_IN_CLEANUP) continue;
        if (move->expr != expr_child(write->expr, 1) || !places_overlap(&graph->places, move->place, write->place))
            continue;
        report(graph->view->db, DIAG_ILLEGAL_MOVE, body_site(graph->view->body, write->expr), "cannot move %s into %s",
               graph_show(graph, move), graph_show(graph, write));
        report_label(graph->view->db, "the source and the destination overlap");
    }
}

static void check_flow(const BodyView *view, const Expr *lambda) {
    Graph *graph = graph_build(view, lambda);
    Liveness *liveness = liveness_create(graph);
    if (graph->has_absence) {
        check_self_moves(graph);
        availability_check(graph, liveness);
    }
    if (graph->has_holders) borrows_check(graph, liveness);
    lent_check(graph);
}

static void check_formatted(const BodyView *view, const Expr *call, TypeId type) {
    Db *db = view->db;
    if (type.hash < INTERN_RESERVED_IDS || type_is_generic(db, type)) return;
    if (type_kind(db, type) == TYPE_PACK || type_kind(db, type) == TYPE_REFERENCE) {
        FOR_EACH (part, type_arguments(db, type)) check_formatted(view, call, *part);
        return;
    }
    Members members = members_find(db, type, db_symbol(db, TEXT("ToString")), false);
    FOR_EACH (member, members) {
        if (item_of(db, member->item)->kind != ITEM_FUNCTION || item_in_library(db, member->item)) continue;
        const Signature *signature = item_signature(db, member->item);
        if (!signature->receiver.hash || signature->parameters.count || !receiver_is_mutable(db, member->item))
            continue;
        report(db, DIAG_IMMUTABLE_PLACE, body_site(view->body, call), "generic code cannot format a `%s`",
               type_show(db, type));
        report_label(db, "this has only a shared borrow of it");
        report_related(db, site_of_item(member->item), "its `ToString` changes its receiver");
    }
}

// The library calls the `ToString` of a type argument in its own `ToString`, and where it prints a pack.
static void check_formatting(const BodyView *view, const Expr *call, InstanceId callee) {
    Db *db = view->db;
    if (!callee.hash) return;
    const Instance *named = instance_of(db, callee);
    if (!named->count || named->kind != INSTANCE_ITEM || !item_in_library(db, named->item)) return;
    if (item_signature(db, named->item)->flags & SIGNATURE_PACK)
        check_formatted(view, call, named->arguments[named->count - 1]);
    else if (call->count == 1 && symbol_is(item_of(db, named->item)->name, "ToString") &&
             item_signature(db, named->item)->flags & SIGNATURE_INTRINSIC)
        check_formatted(view, call, named->arguments[0]);
}

// A declaration cannot spell a field of type `void`, but a type argument can put one there.
static void check_void_fields(const BodyView *view, const Expr *expr, TypeId type) {
    Db *db = view->db;
    if (type_kind(db, type) != TYPE_STRUCT || item_in_library(db, type_of(db, type)->item)) return;
    bool has_void = false;
    FOR_EACH (argument, type_arguments(db, type)) has_void |= argument->hash == TYPE_VOID;
    for (size_t index = 0; has_void && index < type_part_count(db, type); index++) {
        if (type_part_lazily(db, type, index).hash != TYPE_VOID) continue;
        report(db, DIAG_INSTANCE_LACKS_BOUND, body_site(view->body, expr),
               "the field `%s` of `%s` would have the type `void`",
               db_spelling(db, shape_of(db, type)->parts.items[index].name), type_show(db, type));
        return;
    }
}

static bool makes_value(const Expr *expr) {
    return expr->kind == EXPR_RECORD || expr->kind == EXPR_DEFAULT;
}

bool compute_definition_ownership(Db *db, InstanceId definition) {
    Body body = body_of(db, definition);
    if (!body_has_tree(&body)) return false;
    BodyView view = body_view(db, &body);
    FOR_EACH (expr, body.nodes) {
        mutability_check(&view, expr);
        transfer_check(&view, expr);
        promises_check(&view, expr);
        vacancies_check_call(&view, expr);
        if (makes_value(expr)) check_void_fields(&view, expr, expr->type);
        if (expr->kind == EXPR_CALL) check_formatting(&view, expr, expr->instance);
    }
    packs_check(&view);
    vacancies_check_definition(&view, definition);
    bool is_static = body.requirement == REQUIRED_STATIC || body.requirement == REQUIRED_MUTABLE_STATIC;
    if (is_static && type_holding(db, body.result) & HOLDS_EXCLUSIVE)
        report_adopt(db, module_static_loans_ref(db, module_of_item(db, body.item)));
    if (!body_needs_flow(&view)) return true;
    check_flow(&view, NULL);
    FOR_EACH (expr, body.nodes) {
        if (expr->kind == EXPR_LAMBDA) check_flow(&view, expr);
    }
    return true;
}

static void check_instance_copy(const BodyView *view, const Expr *expr, InstanceId instance) {
    Db *db = view->db;
    TypeId written = expr_copied_type(view, expr);
    if (!written.hash || !type_is_generic(db, written) || !type_has(db, written, TRAIT_PERHAPS_COPYABLE)) return;
    TypeId type = type_substitute_lazily(db, written, instance_arguments(db, instance));
    if ((*type_traits(db, type) & (TRAIT_VALID | TRAIT_COPYABLE)) != TRAIT_VALID) return;
    report_copy(view, expr, type);
    report_note(db, "in the instance `%s`", instance_show_briefly(db, instance));
}

// A user's parameter passes some of the library's bounds on trust.
static void check_instance_bounds(const BodyView *view, const Expr *use, InstanceId instance) {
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

static void check_instance_key(const BodyView *view, const Expr *access, InstanceId instance) {
    Db *db = view->db;
    TypeId written = expr_child(access, 1)->type;
    if (!type_is_generic(db, written)) return;
    TypeId key = type_substitute_lazily(db, written, instance_arguments(db, instance));
    if ((*type_traits(db, key) & (TRAIT_VALID | TRAIT_HASHABLE)) != TRAIT_VALID) return;
    report(db, DIAG_INSTANCE_LACKS_BOUND, body_site(view->body, access), "`%s` is not usable as a key",
           type_show(db, key));
    report_note(db, "in the instance `%s`", instance_show_briefly(db, instance));
}

static void check_instance_dispatch(const BodyView *view, const Expr *call, InstanceId instance) {
    Db *db = view->db;
    const Instance *callee = instance_of(db, called_function(db, call));
    if (callee->kind != INSTANCE_ITEM || !(item_signature(db, callee->item)->flags & SIGNATURE_REQUIREMENT)) return;
    InstanceId concrete = instance_substitute(db, call->instance, instance_arguments(db, instance));
    if (!concrete.hash || type_kind(db, instance_arguments(db, concrete).items[callee->count - 1]) == TYPE_INTERFACE)
        return;
    vacancies_check_indirect(view, call, requirement_implementation(db, concrete), "an interface");
}

static void check_instance_void(const BodyView *view, const Expr *expr, InstanceId instance) {
    Db *db = view->db;
    TypeList arguments = instance_arguments(db, instance);
    if (makes_value(expr) && type_is_generic(db, expr->type))
        check_void_fields(view, expr, type_substitute_lazily(db, expr->type, arguments));
    if (expr->kind != EXPR_LET) return;
    const Local *local = &view->body->locals.items[expr->index];
    if (local->flags & LOCAL_HIDDEN || !local->name.hash || type_kind(db, local->type) != TYPE_PARAMETER) return;
    if (type_substitute_lazily(db, local->type, arguments).hash != TYPE_VOID) return;
    report(db, DIAG_INSTANCE_LACKS_BOUND, body_site(view->body, expr), "the variable `%s` would have the type `void`",
           db_spelling(db, local->name));
    report_note(db, "in the instance `%s`", instance_show_briefly(db, instance));
}

bool compute_instance_ownership(Db *db, InstanceId instance) {
    Body body = body_of(db, instance);
    BodyView view = body_view(db, &body);
    FOR_EACH (expr, body.nodes) {
        check_instance_copy(&view, expr, instance);
        check_instance_void(&view, expr, instance);
        if (expr->kind == EXPR_CALL || expr->kind == EXPR_FUNCTION) check_instance_bounds(&view, expr, instance);
        if (expr->kind == EXPR_ENTRY || expr->kind == EXPR_INSERT) check_instance_key(&view, expr, instance);
        if (expr->kind == EXPR_CALL) check_instance_dispatch(&view, expr, instance);
        if (expr->kind == EXPR_CALL && instance_is_generic(db, expr->instance))
            check_formatting(&view, expr, instance_substitute(db, expr->instance, instance_arguments(db, instance)));
    }
    return body_is_valid(&body);
}

// The library is trusted, and the compiler writes the tests of contracts.
static bool is_checked(Db *db, InstanceId id) {
    if (!id.hash) return false;
    const Instance *instance = instance_of(db, id);
    return instance->kind <= INSTANCE_REQUIRED && !instance->lambda && !item_in_library(db, instance->item);
}

void ownership_adopt_definition(Db *db, InstanceId definition) {
    if (is_checked(db, definition)) report_adopt(db, definition_ownership_ref(db, definition));
}

void ownership_adopt_instance(Db *db, InstanceId instance) {
    if (is_checked(db, instance) && instance_of(db, instance)->count && !instance_is_generic(db, instance))
        report_adopt(db, instance_ownership_ref(db, instance));
}

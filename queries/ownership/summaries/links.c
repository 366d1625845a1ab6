#include "queries/ownership/summaries/links.h"

#include "queries/ownership/places/standing.h"
#include "queries/ownership/summaries/indirect.h"
#include "queries/ownership/summaries/summary.h"
#include "queries/plan/plan.h"
#include "queries/types/signature.h"

typedef struct {
    Array(StaticUse) list;
    Map positions; // from 1
} UseSet;

typedef struct {
    Array(InstanceId) list;
    Map seen;
} InstanceSet;

static void add_use(Db *db, UseSet *uses, StaticUse use) {
    uint64_t *position = map_slot(db_scratch(db), &uses->positions, use.instance.hash);
    if (!*position) {
        PUSH(db, &uses->list, use);
        *position = uses->list.count;
    }
    uses->list.items[*position - 1].is_changed |= use.is_changed;
}

static void add_instance(Db *db, InstanceSet *set, InstanceId instance) {
    if (map_add(db_scratch(db), &set->seen, instance.hash)) PUSH(db, &set->list, instance);
}

static void note_static(const BodyView *view, UseSet *uses, const Expr *expr) {
    Db *db = view->db;
    if (expr->kind == EXPR_STATIC && static_is_mutable(db, expr->instance))
        add_use(db, uses, (StaticUse){expr->instance, false});
    const Expr *receiver = call_receiver_place(expr);
    const Expr *changed = receiver ? receiver : expr_changed_place(view, expr);
    const Expr *root = changed ? place_standing(view, changed).root : NULL;
    if (!root || root->kind != EXPR_STATIC || !static_is_mutable(db, root->instance)) return;
    if (!receiver || call_changes_receiver(db, expr)) add_use(db, uses, (StaticUse){root->instance, true});
}

// What some code does itself, and whom it calls.
typedef struct {
    UseSet uses;
    InstanceSet callees;
    bool is_indirect;
} Reach;

static void note_destruction(Db *db, Reach *reach, TypeId type) {
    if (type.hash < INTERN_RESERVED_IDS) return;
    FOR_EACH (destructor, *type_destructors(db, type)) add_instance(db, &reach->callees, *destructor);
}

static void note_call(Db *db, Reach *reach, const Expr *call) {
    reach->is_indirect |= call_is_indirect(db, call);
    if (call->kind != EXPR_CALL) return;
    InstanceId callee = call_summarized_callee(db, call);
    if (callee.hash) add_instance(db, &reach->callees, callee);
    // Generic code may destroy values of its type arguments, but the library none that it only reads.
    TypeList arguments = instance_arguments(db, call->instance);
    if (!arguments.count || (!callee.hash && call_receiver_place(call) && !call_changes_receiver(db, call))) return;
    FOR_EACH (argument, arguments) {
        if (callee.hash || type_kind(db, *argument) != TYPE_PACK) note_destruction(db, reach, *argument);
    }
}

static void note_node(const BodyView *view, Reach *reach, const Expr *expr) {
    Db *db = view->db;
    note_static(view, &reach->uses, expr);
    switch (expr->kind) {
    case EXPR_CALL:
    case EXPR_CALL_VALUE: note_call(db, reach, expr); break;
    case EXPR_LET: note_destruction(db, reach, view->body->locals.items[expr->index].type); break;
    case EXPR_BLOCK:
        FOR_OPERANDS (statement, expr, 0) note_destruction(db, reach, statement->type);
        break;
    case EXPR_INSERT: note_destruction(db, reach, expr_child(expr, 2)->type); break;
    case EXPR_TEMPORARY:
    case EXPR_ASSIGN:
    case EXPR_DISCARD: note_destruction(db, reach, expr_child(expr, 0)->type); break;
    default: break;
    }
}

Links compute_body_links(Db *db, InstanceId definition) {
    BodyView view = body_view(db, checked_body(db, definition));
    InstanceSet summarized = {0};
    Reach reach = {0};
    FOR_EACH (local, view.body->locals) {
        if (local->flags & LOCAL_PARAMETER) note_destruction(db, &reach, local->type);
    }
    FOR_EACH (expr, view.body->nodes) {
        note_node(&view, &reach, expr);
        InstanceId callee = call_summarized_callee(db, expr);
        if (callee.hash && call_has_effects(db, expr)) add_instance(db, &summarized, callee);
    }
    Links links = {.touches.is_indirect = reach.is_indirect};
    KEEP(db, links.callees, reach.callees.list);
    KEEP(db, links.summarized, summarized.list);
    KEEP(db, links.touches.statics, reach.uses.list);
    return links;
}

void links_fingerprint(Fingerprint *sum, const Links *links) {
    FINGERPRINT_SPAN(sum, links->callees);
    FINGERPRINT_SPAN(sum, links->summarized);
    touches_fingerprint(sum, &links->touches);
}

static void add_touches(Db *db, Reach *reach, const Touches *touches) {
    FOR_EACH (use, touches->statics) add_use(db, &reach->uses, *use);
    reach->is_indirect |= touches->is_indirect;
}

static Touches keep_touches(Db *db, Touches touches) {
    Touches kept = {.is_indirect = touches.is_indirect};
    KEEP(db, kept.statics, touches.statics);
    return kept;
}

static Touches own_touches(const Reach *reach) {
    return (Touches){{reach->uses.list.items, reach->uses.list.count}, reach->is_indirect};
}

static Touches all_touches(Db *db, Reach *reach) {
    FOR_EACH (callee, reach->callees.list) add_touches(db, reach, touched_statics(db, *callee));
    return own_touches(reach);
}

Touches compute_touched_statics(Db *db, InstanceId definition) {
    Reach reach = {0};
    add_instance(db, &reach.callees, definition);
    for (size_t next = 0; next < reach.callees.list.count; next++) {
        InstanceId reached = reach.callees.list.items[next];
        if (definition_precedes(reached, definition)) {
            add_touches(db, &reach, touched_statics(db, reached));
            continue;
        }
        const Links *links = body_links(db, reached);
        add_touches(db, &reach, &links->touches);
        FOR_EACH (callee, links->callees) add_instance(db, &reach.callees, *callee);
    }
    return keep_touches(db, own_touches(&reach));
}

Touches call_touches(Db *db, const Expr *call) {
    Reach reach = {0};
    note_call(db, &reach, call);
    return all_touches(db, &reach);
}

Touches destruction_touches(Db *db, TypeId type) {
    Reach reach = {0};
    note_destruction(db, &reach, type);
    return all_touches(db, &reach);
}

static bool has_users_body(Db *db, ItemId function) {
    return !item_in_library(db, function) &&
           !(item_signature(db, function)->flags & (SIGNATURE_REQUIREMENT | SIGNATURE_FOREIGN));
}

static void note_target(Db *db, Reach *reach, InstanceId function) {
    if (!function.hash) return;
    const Instance *target = instance_of(db, function);
    if (target->kind == INSTANCE_ITEM && has_users_body(db, target->item))
        add_instance(db, &reach->callees, instance_definition(db, function));
}

static void note_lambda(const BodyView *view, Reach *reach, const Expr *lambda) {
    Array(const Expr *) pending = {0};
    PUSH(view->db, &pending, expr_child(lambda, 0));
    FOR_OPERANDS (parameter, expr_child(lambda, 1), 0) note_destruction(view->db, reach, parameter->type);
    while (pending.count) {
        const Expr *expr = pending.items[--pending.count];
        note_node(view, reach, expr);
        FOR_OPERANDS (child, expr, 0) PUSH(view->db, &pending, child);
    }
}

static void note_targets(Db *db, Reach *reach, ItemId item) {
    NodeKind kind = item_of(db, item)->kind;
    bool is_function =
        kind == ITEM_FUNCTION || kind == ITEM_GETTER || kind == ITEM_SETTER || kind == ITEM_INIT || kind == ITEM_FREE;
    if (!is_function && kind != ITEM_BINDING && kind != ITEM_TEST) return;
    if (is_function && (!has_users_body(db, item) || item_signature(db, item)->flags & SIGNATURE_PACK)) return;
    InstanceId instance = instance_of_item(db, item, generics_identity(db, item));
    if (!instance.hash) return;
    Body body = body_of(db, instance);
    BodyView view = body_view(db, &body);
    FOR_EACH (expr, body.nodes) {
        if (expr->kind == EXPR_FUNCTION) note_target(db, reach, expr->instance);
        if (expr->kind == EXPR_LAMBDA) note_lambda(&view, reach, expr);
        if (expr->kind != EXPR_VIEW) continue;
        InstanceList methods = view_methods(db, expr);
        FOR_EACH (method, methods) note_target(db, reach, *method);
    }
}

static void note_item(Db *db, Reach *reach, ItemId item) {
    note_targets(db, reach, item);
    FOR_EACH (member, *item_children(db, item)) {
        if (*item_is_selected(db, *member)) note_item(db, reach, *member);
    }
}

Touches compute_module_indirect_touches(Db *db, ModuleId module) {
    Reach reach = {0};
    FOR_EACH (file, *module_files(db, module)) {
        FOR_EACH (item, *active_items(db, *file)) note_item(db, &reach, *item);
    }
    return keep_touches(db, all_touches(db, &reach));
}

void touches_fingerprint(Fingerprint *sum, const Touches *touches) {
    FINGERPRINT_SPAN(sum, touches->statics);
    FINGERPRINT_VALUE(sum, touches->is_indirect);
}

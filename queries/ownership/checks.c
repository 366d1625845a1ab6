#include "queries/ownership/checks.h"

#include "queries/ownership/borrows/borrows.h"
#include "queries/ownership/borrows/promises.h"
#include "queries/ownership/flow/availability.h"
#include "queries/ownership/flow/screen.h"
#include "queries/ownership/ownership.h"
#include "queries/ownership/places/rules.h"
#include "queries/ownership/places/specialized.h"
#include "queries/ownership/summaries/vacancies.h"
#include "queries/report/report.h"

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

// Gives whether the instances of a template have more to check.
static bool check_flow(const BodyView *view, const Expr *lambda, InstanceId definition) {
    Graph *graph = graph_build(view, lambda);
    Liveness *liveness = liveness_create(graph);
    if (graph->has_absence) {
        check_self_moves(graph);
        availability_check(graph, liveness);
    }
    return (graph->has_holders || statics_may(view->db, STATICS_HOLD)) && borrows_check(graph, liveness, definition);
}

Recheck compute_definition_ownership(Db *db, InstanceId definition) {
    Body body = body_of(db, definition);
    if (!body_has_tree(&body)) return RECHECK_NONE;
    BodyView view = body_view(db, &body);
    bool vacates = false;
    FOR_EACH (expr, body.nodes) {
        mutability_check(&view, expr);
        transfer_check(&view, expr);
        if (!expr_kind_reaches_code(expr->kind)) continue;
        promises_check(&view, expr, (InstanceId){0});
        vacates |= vacancies_check_call(&view, expr);
    }
    packs_check(&view);
    vacancies_check_definition(&view, definition);
    bool is_static = body.requirement == REQUIRED_STATIC || body.requirement == REQUIRED_MUTABLE_STATIC;
    if (is_static && type_holding(db, body.result) & HOLDS_EXCLUSIVE)
        report_adopt(db, program_lenders_ref(db, module_entry(db)));
    bool depends_on_instance = false;
    if (vacates || body_needs_flow(&view)) {
        depends_on_instance = check_flow(&view, NULL, definition);
        FOR_EACH (expr, body.nodes) {
            if (expr->kind == EXPR_LAMBDA) depends_on_instance |= check_flow(&view, expr, definition);
        }
    }
    return report_size(db) ? RECHECK_NONE : depends_on_instance ? RECHECK_ALL : RECHECK_SPECIALIZED;
}

static void check_borrows(const BodyView *view, const Expr *lambda, InstanceId instance) {
    Graph *graph = graph_build(view, lambda);
    borrows_check(graph, liveness_create(graph), instance);
}

static void recheck(Db *db, InstanceId instance) {
    InstanceId definition = instance_definition(db, instance);
    Recheck wanted = SAME(definition, instance) ? RECHECK_NONE : *definition_ownership(db, definition);
    if (wanted == RECHECK_NONE || (wanted == RECHECK_SPECIALIZED && !instance_is_specialized(db, instance))) return;
    Body body = body_specialize(db, instance);
    if (!body_is_valid(&body)) return;
    BodyView view = body_view(db, &body);
    check_borrows(&view, NULL, instance);
    FOR_EACH (expr, body.nodes) {
        if (expr->kind == EXPR_LAMBDA) check_borrows(&view, expr, instance);
    }
}

bool compute_instance_ownership(Db *db, InstanceId instance) {
    Body body = body_of(db, instance);
    BodyView view = body_view(db, &body);
    instances_check_parameters(&view, instance);
    FOR_EACH (expr, body.nodes) {
        instances_check_node(&view, expr, instance);
        promises_check(&view, expr, instance);
    }
    if (!report_size(db)) recheck(db, instance);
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

void ownership_adopt_type(Db *db, TypeId type) {
    FOR_EACH (argument, type_arguments(db, type)) {
        if (argument->hash == TYPE_VOID) report_adopt(db, type_instance_rules_ref(db, type));
    }
}

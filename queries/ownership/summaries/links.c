#include "queries/ownership/summaries/links.h"

#include "queries/ownership/places/standing.h"
#include "queries/ownership/summaries/summary.h"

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
    if (!(*map_slot(db_scratch(db), &set->seen, instance.hash))++) PUSH(db, &set->list, instance);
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

Links compute_body_links(Db *db, InstanceId definition) {
    BodyView view = body_view(db, checked_body(db, definition));
    InstanceSet callees = {0};
    InstanceSet summarized = {0};
    UseSet uses = {0};
    FOR_EACH (expr, view.body->nodes) {
        note_static(&view, &uses, expr);
        InstanceId callee = expr->kind == EXPR_CALL ? call_summarized_callee(db, expr) : (InstanceId){0};
        if (!callee.hash) continue;
        add_instance(db, &callees, callee);
        if (call_has_effects(db, expr)) add_instance(db, &summarized, callee);
    }
    Links links = {0};
    KEEP(db, links.callees, callees.list);
    KEEP(db, links.summarized, summarized.list);
    KEEP(db, links.statics, uses.list);
    return links;
}

void links_fingerprint(Fingerprint *sum, const Links *links) {
    FINGERPRINT_SPAN(sum, links->callees);
    FINGERPRINT_SPAN(sum, links->summarized);
    FINGERPRINT_SPAN(sum, links->statics);
}

StaticUses compute_touched_statics(Db *db, InstanceId definition) {
    InstanceSet reached = {0};
    UseSet uses = {0};
    add_instance(db, &reached, definition);
    for (size_t next = 0; next < reached.list.count; next++) {
        if (definition_precedes(reached.list.items[next], definition)) {
            FOR_EACH (use, *touched_statics(db, reached.list.items[next])) add_use(db, &uses, *use);
            continue;
        }
        const Links *links = body_links(db, reached.list.items[next]);
        FOR_EACH (use, links->statics) add_use(db, &uses, *use);
        FOR_EACH (callee, links->callees) add_instance(db, &reached, *callee);
    }
    StaticUses touched = {0};
    KEEP(db, touched, uses.list);
    return touched;
}

void static_uses_fingerprint(Fingerprint *sum, const StaticUses *uses) {
    FINGERPRINT_SPAN(sum, *uses);
}
